/* A simulation in which a fight goes on. */
#include "course.h"
#include "presets/fight.h"

#include "ensemble/world_pack.h"

/* It takes the level. */
static ens_world_doc *pack(ens_level *level) {
    ens_report report = {0};
    ens_world_doc *doc = ens_pack(&(ens_pack_desc){&level, .level_count = 1}, &report);
    assert_codes(&report, "");
    ens_unload(level);
    return doc;
}

static void open_battle(course *c, ens_world_doc *doc) {
    c->live = ens_live_open(doc, &(ens_live_desc){.registry = fight_registry()}, &c->report);
    c->world = ens_live_world(c->live);
    c->sim = ens_sim_make(c->live, NULL, &c->report);
    assert_codes(&c->report, "");
}

static void restore(course *c, const char *text) {
    assert_true(ens_sim_restore(c->sim, text, strlen(text), &c->report));
}

static void a_checkpoint_resumes_a_raid_on_the_rig(void **state) {
    (void)state;
    fight f = {.level = load_rig(NULL)};
    edit_fight(&f, ENS_EDIT_INSERT, "/pieces/-",
               "{'id':'raider','mesh':'turret','at':[22,14,40],'features':{"
               "'destroyable':{'hp':900},'blip':{'faction':'friendly'},'launcher':{'reload':0.4},"
               "'launchpad':{'craft':'craft','interval':0.5},"
               "'turret':{'fireRate':9,'damage':20,'traverseRate':20}}}");
    ens_report_free(&f.report);
    ens_world_doc *doc = pack(f.level);
    course straight = {0}, fresh = {0};
    open_battle(&straight, doc);
    stand(&straight, 15, 11, -2);
    rest(&straight, 50);
    char *during = strdup(ens_sim_checkpoint(straight.sim));
    assert_contains(during, "CombatShot");
    assert_contains(during, "CombatCraft");
    assert_contains(during, "CombatWreck");
    const ens_input input = {.move_x = 0.2, .jump = true};
    run(&straight, 40, input);
    char *after = strdup(ens_sim_checkpoint(straight.sim));

    /* In a new world, and in the one that has fought on. */
    open_battle(&fresh, doc);
    course *const resumed[] = {&fresh, &straight};
    for (size_t i = 0; i < ENS_COUNT(resumed); i++) {
        restore(resumed[i], during);
        assert_string_equal(ens_sim_checkpoint(resumed[i]->sim), during);
        run(resumed[i], 40, input);
        assert_string_equal(ens_sim_checkpoint(resumed[i]->sim), after);
        close_course(resumed[i]);
    }
    free(during);
    free(after);
    ens_world_doc_free(doc);
}

static double height_at(const course *c, double x, double z) {
    ens_contact contact = {0};
    ens_collide_ray(ens_sim_collision(c->sim), &(ens_filter){.place = "duel"},
                    &(ens_ray){.from = {x, 50, z}, .direction = {0, -1, 0}}, &contact);
    return contact.point.y;
}

static const char duel[] =
    "{'name':'duel','pieces':["
    "{'id':'gun','mesh':'turret','at':[9,0,-20],'features':{'blip':{'faction':'friendly'},"
    " 'turret':{'fireRate':9,'damage':20,'traverseRate':20}}},"
    "{'id':'mount','mesh':'turret','features':{'blip':{}},'subsystems':["
    " {'match':'^Swivel$','label':'top','features':{'destroyable':{},'blip':{}}}]}]}";

static void a_part_that_is_shot_off_is_solid_no_more(void **state) {
    (void)state;
    ens_world_doc *doc = pack(load_text(duel, NULL));
    course c = {0};
    open_battle(&c, doc);
    char *before = strdup(ens_sim_checkpoint(c.sim));
    double whole = height_at(&c, 0, 0);
    rest(&c, 40);
    assert_true(height_at(&c, 0, 0) > 0 && height_at(&c, 0, 0) < whole - 0.3);
    restore(&c, before);
    rest(&c, 1);
    assert_true(height_at(&c, 0, 0) == whole);
    free(before);
    close_course(&c);
    ens_world_doc_free(doc);
}

/* Earlier versions packed it so. */
static void a_turret_that_was_packed_as_triangles_turns(void **state) {
    (void)state;
    ens_world_doc *packed = pack(load_text(duel, NULL));
    char *text = strdup(ens_world_doc_text(packed, NULL));
    char *box = strstr(text, "\"collider\": \"box\"");
    assert_non_null(box);
    static const char triangles[] = "\"collider\": true ";
    for (size_t i = 0; triangles[i]; i++) box[i] = triangles[i];
    ens_world_doc *doc =
        ens_world_doc_load(&(ens_world_doc_desc){.text = text, .text_size = strlen(text)}, NULL);
    course c = {0};
    open_battle(&c, doc);
    ens_vec3 ahead = point_of(&c, "gun", 0, 0, -1);
    rest(&c, 10);
    assert_true(ens_vec3_length(ens_vec3_sub(point_of(&c, "gun", 0, 0, -1), ahead)) > 1);
    close_course(&c);
    ens_world_doc_free(doc);
    ens_world_doc_free(packed);
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_checkpoint_resumes_a_raid_on_the_rig),
        cmocka_unit_test(a_part_that_is_shot_off_is_solid_no_more),
        cmocka_unit_test(a_turret_that_was_packed_as_triangles_turns),
    };
    return cmocka_run_group_tests(tests, make_registry, free_registry);
}
