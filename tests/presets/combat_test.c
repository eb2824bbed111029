/* What a fight does to its world: what is drawn, rebuilds, snapshots, places and memory. */
#include "presets/fight.h"

#include "base/math.h"
#include "base/sha256.h"
#include "ensemble/preset_combat.h"
#include "ensemble/simulation.h"
#include "ensemble/world_pack.h"
#include "world/state.h"

#define assert_close(a, b) assert_near(ens_vec3_length(ens_vec3_sub(a, b)), 0, 1e-6)
#define V(x, y, z) ((ens_vec3){x, y, z})

static const char plant[] =
    "{'name':'plant','pieces':["
    "{'id':'reactor','mesh':'crate','role':'power'},"
    "{'id':'flag','mesh':'crate','parent':'reactor','at':[0,1,0],"
    " 'features':{'lamp':{'brightnessCurve':[[0,0.5],[1,1]]}}},"
    "{'id':'pump','mesh':'crate','at':[8,0,6],'role':'generator',"
    " 'features':{'destroyable':{'explode':false}}},"
    "{'id':'ghost','mesh':'crate','at':[9,0,0],'features':{'destroyable':{'collidable':false}}},"
    "{'id':'rock','mesh':'crate','at':[20,0,0]}],"
    "'links':[{'from':'reactor','to':'pump','kind':'power','delay':0.5}]}";

/* Two sides that fight by themselves, with one of everything. */
#define SKIRMISH(name)                                                                             \
    "{'name':'" name "','pieces':["                                                                \
    "{'id':'" name                                                                                 \
    "-gun','mesh':'turret','at':[0,0,0],'rot':[0,40,0],'features':{'turret':{'fireRate':4}}},"     \
    "{'id':'" name "-pad','at':[9,0,0],'role':'target','features':{'destroyable':{'hp':99},"       \
    " 'launchpad':{'craft':'jet','interval':0.3,'maxAlive':2}},"                                   \
    " 'zones':[{'id':'cover','at':[0,15,0],'radius':20,'kind':'escort'}]},"                        \
    "{'id':'" name "-plant','mesh':'crate','at':[0,0,-20],'role':'power'},"                        \
    "{'id':'" name "-field','at':[5,0,9],'role':'shield','features':{'protector':{'radius':11}}}," \
    "{'id':'" name "-foe','mesh':'turret','at':[0,0,-70],'rot':[0,170,0],'features':{"             \
    " 'destroyable':{'hp':60},'blip':{'faction':'friendly'},'launcher':{'reload':0.7}},"           \
    " 'subsystems':[{'match':'^Swivel$','label':'cannon','features':{'turret':{'smart':true}}}]}]" \
    ","                                                                                            \
    "'links':[{'from':'" name "-plant','to':'" name "-field','kind':'power','delay':1}]}"

static ens_entity entity_of(const fight *f, const char *id) {
    return ens_find_entity(f->world, id);
}

static bool is_visible(const fight *f, const char *id) {
    ens_render_mesh mesh;
    assert_true(ens_get_component(f->world, entity_of(f, id), ENS_RENDER_MESH, &mesh));
    return mesh.visible;
}

static bool is_solid(const ens_world *world, const char *id) {
    ens_collider collider;
    return ens_get_component(world, ens_find_entity(world, id), ENS_COLLIDER, &collider) &&
           collider.enabled;
}

static ens_entity only_conduit(const fight *f) {
    ens_entity conduit;
    ens_entity_query query = {.with = {ens_find_component(f->world, "CombatConduit")}};
    assert_int_equal(ens_find_entities(f->world, &query, &conduit, 1), 1);
    return conduit;
}

/* What a renderer would be told now. */
typedef struct picture {
    size_t draws, glowing, geometries;
    double light;
    ens_mat4 matrices[8];
} picture;

static picture look_at(ens_world *world) {
    ens_feed *feed = ens_feed_make(world, NULL);
    ens_feed_update update;
    assert_true(ens_feed_next(feed, &update, NULL));
    picture seen = {.geometries = update.catalog.count};
    for (size_t i = 0; i < update.envelope.draw_count; i++) {
        const ens_draw *draw = &update.envelope.draws[i];
        if (seen.draws < ENS_COUNT(seen.matrices)) seen.matrices[seen.draws] = draw->matrix;
        seen.draws++;
        seen.glowing += draw->surface.emissive[2] > 0;
    }
    for (size_t i = 0; i < update.envelope.environment->light_count; i++)
        seen.light += update.envelope.environment->lights[i].intensity;
    ens_feed_free(feed);
    return seen;
}

static void a_peaceful_world_hears_nothing_of_combat(void **state) {
    (void)state;
    fight f = {0};
    open_fight(&f, "{'name':'park','pieces':[{'id':'bench','role':'structure'}]}");
    ens_advance(f.scene, 1);
    ens_world *fresh = ens_world_make(NULL);
    assert_string_equal(ens_catalog_fingerprint(f.world), ens_catalog_fingerprint(fresh));
    assert_int_equal(ens_entity_count(f.world), 2);
    ens_world_free(fresh);
    close_fight(&f);
}

static void with_no_world_it_does_nothing(void **state) {
    (void)state;
    fight f = {0};
    f.level = load_text(plant, &f.report);
    f.scene = ens_build(f.level, NULL, &f.report);
    start_run(&f, "{'name':'n','seconds':1,'steps':[{'at':0,'do':'spawn'},"
                  "{'at':0,'do':'damage','piece':'pump','amount':1}]}");
    assert_false(finish_run(&f));
    ens_buffer log = log_of(&f);
    assert_contains(ens_buffer_text(&log), "built into a world");
    ens_buffer_free(&log);
    close_fight(&f);
}

static void at_rest_there_are_only_conduits(void **state) {
    (void)state;
    fight f = {.insertion = {.at = {100, 5, 0}, .rot = {0, 90, 0}, .scale = 2}};
    open_fight(&f, plant);
    edit_fight(&f, ENS_EDIT_REMOVE, "/pieces/1/features", NULL);
    assert_int_equal(look_at(f.world).draws, 5 + 1);
    assert_int_equal(look_at(f.world).glowing, 1);
    assert_int_equal(count_with(f.world, "CombatHealth"), 3);
    assert_true(is_solid(f.world, "reactor"));
    assert_false(is_solid(f.world, "ghost") || is_solid(f.world, "rock"));

    /* (8, 0, 6) is at (112, 5, -16), and the conduit is lifted by its width. */
    ens_mat4 matrix;
    assert_true(ens_entity_matrix(f.world, only_conduit(&f), &matrix));
    assert_close(ens_mat4_point(&matrix, V(0, -0.5, 0)), V(100, 5.44, 0));
    assert_close(ens_mat4_point(&matrix, V(0, 0.5, 0)), V(112, 5.44, -16));

    ens_change_cursor cursor = {0};
    ens_entity changed[32];
    while (ens_read_changes(f.world, &cursor, changed, ENS_COUNT(changed)) > 0) continue;
    ens_advance(f.scene, 1);
    assert_int_equal(ens_read_changes(f.world, &cursor, changed, ENS_COUNT(changed)), 0);
    close_fight(&f);
}

static void the_dead_vanish_and_their_conduits_go_dark(void **state) {
    (void)state;
    fight f = {0};
    open_fight(&f, plant);
    assert_true(look_at(f.world).light > 0);
    start_run(&f, "{'name':'n','seconds':0.4,'steps':["
                  "{'at':0,'do':'damage','piece':'reactor','amount':99}]}");
    assert_true(finish_run(&f));
    assert_false(is_visible(&f, "reactor") || is_visible(&f, "flag") ||
                 is_solid(f.world, "reactor"));
    assert_true(is_visible(&f, "pump"));
    picture seen = look_at(f.world);
    assert_near(seen.light, 0, 0);
    assert_int_equal(seen.glowing, 1);
    assert_true(seen.draws > 20);

    ens_advance(f.scene, 0.2);
    assert_false(is_visible(&f, "pump"));
    assert_int_equal(look_at(f.world).glowing, 0);
    close_fight(&f);
}

static void an_explosion_burns_out_and_can_be_declined(void **state) {
    (void)state;
    fight f = {0};
    open_fight(&f, plant);
    start_run(&f, "{'name':'n','seconds':0,'steps':["
                  "{'at':0,'do':'damage','piece':'pump','amount':99}]}");
    assert_true(finish_run(&f));
    assert_int_equal(count_with(f.world, "CombatEffect"), 0);
    dispose_fight(&f);

    build_fight(&f);
    start_run(&f, "{'name':'n','seconds':0,'steps':["
                  "{'at':0,'do':'damage','piece':'ghost','amount':99}]}");
    assert_true(finish_run(&f));
    assert_true(count_with(f.world, "CombatEffect") > 20);
    ens_advance(f.scene, 19);
    assert_int_equal(count_with(f.world, "CombatEffect"), 0);
    close_fight(&f);
}

static double light_of_update(ens_feed *feed) {
    ens_feed_update update;
    assert_true(ens_feed_next(feed, &update, NULL));
    const ens_environment *environment = update.envelope.environment;
    assert_non_null(environment);
    double light = 0;
    for (size_t i = 0; i < environment->light_count; i++) light += environment->lights[i].intensity;
    return light;
}

/* The barrel lies below the swivel. The piece's own lamp stays lit. */
static void a_lamp_goes_out_with_its_subsystem(void **state) {
    (void)state;
    fight f = {0};
    open_fight(&f,
               "{'name':'n','pieces':[{'id':'gun','mesh':'turret',"
               "'features':{'lamp':{'settings':{'intensity':1}}},'subsystems':["
               "{'match':'^Swivel$','label':'mount','features':{'destroyable':{'explode':false},"
               " 'lamp':{'settings':{'intensity':2}}}},"
               "{'match':'^Barrel$','label':'sight','features':{'lamp':{'settings':{'intensity':4}}"
               "}}]}]}");
    ens_feed *feed = ens_feed_make(f.world, NULL);
    assert_near(light_of_update(feed), 1 + 2 + 4, 0);
    start_run(&f, "{'steps':[{'do':'damage','piece':'gun','subsystem':'mount','amount':99}]}");
    assert_true(finish_run(&f));
    assert_near(light_of_update(feed), 1, 0);
    edit_fight(&f, ENS_EDIT_SET, "/pieces/0/at", "[0,1,0]");
    assert_near(light_of_update(feed), 1 + 2 + 4, 0);
    ens_feed_free(feed);
    close_fight(&f);
}

/* The wheel is mirrored, so its +X starts at -X, which a quarter turn about Y takes to +Z. */
static void a_scenario_finds_a_piece_where_it_is_now(void **state) {
    (void)state;
    fight f = {.insertion.at = {100, 0, 0}};
    open_fight(
        &f, "{'name':'n','pieces':[{'id':'wheel',"
            " 'features':{'spin':{'degreesPerSecond':900}},'points':[{'id':'hook','at':[5,0,0]}],"
            " 'zones':[{'id':'bay','at':[20,0,0],'size':[30,1,1]}]},"
            "{'id':'car','mesh':'crate','parent':'wheel','at':[10,0,0]},"
            "{'id':'post','mesh':'crate','at':[0,0,30]}]}");
    edit_fight(&f, ENS_EDIT_SET, "/pieces/0/scale", "[-1,1,1]");
    start_run(&f, "{'steps':[{'expect':{'piece':'car','x':90,'z':0}},"
                  "{'expect':{'zone':'wheel/bay','x':80,'pieces':1}},"
                  "{'at':0.1,'expect':{'piece':'car','x':100,'z':10,'distance':20,'to':'post'}},"
                  "{'at':0.1,'expect':{'piece':'post','distance':25,'to':'wheel/hook'}},"
                  "{'at':0.1,'do':'spawn','id':'guest','center':'car'},"
                  "{'at':0.1,'expect':{'actor':'guest','z':10}},"
                  "{'at':0.1,'expect':{'zone':'wheel/bay','z':20,'pieces':2,'actors':1}}]}");
    bool passed = finish_run(&f);
    ens_buffer log = log_of(&f);
    if (!passed) fail_msg("\n%s", ens_buffer_text(&log));
    ens_buffer_free(&log);
    close_fight(&f);
}

static void a_slip_in_a_step_fails_the_run(void **state) {
    (void)state;
    static const struct {
        const char *scenario, *line;
        bool passes;
    } runs[] = {{"{'seconds':0.05,'steps':[{'do':'spawn','id':'f','values':{'hp':'60'}}]}",
                 "FAILED: hp of f must be a number", false},
                {"{'steps':[{'do':'spawn','id':'bomber'},{'do':'attack','craft':'bombr'}]}",
                 "FAILED: \"bombr\" begins the id of no actor", false},
                {"{'steps':[{'do':'attack','craft':'pad#1'},{'do':'attack','craft':'pa'}]}",
                 "no craft is there to attack", true},
                {"{'steps':[{'do':'flyby','id':'f','distance':0},"
                 "{'at':0.05,'expect':{'actor':'f','gone':true,'alive':true}}]}",
                 "ok: alive of \"f\" is true", true}};
    for (size_t i = 0; i < ENS_COUNT(runs); i++) {
        fight f = {0};
        open_fight(&f, "{'name':'n','pieces':[{'id':'pad','features':{'launchpad':{}}}]}");
        start_run(&f, runs[i].scenario);
        assert_int_equal(finish_run(&f), runs[i].passes);
        ens_buffer log = log_of(&f);
        assert_contains(ens_buffer_text(&log), runs[i].line);
        ens_buffer_free(&log);
        close_fight(&f);
    }
}

static ens_vec3 forward_of(const ens_mat4 *matrix) {
    return ens_vec3_normalize(ens_mat4_direction(matrix, V(0, 0, -1)));
}

/* The draws are the base, the swivel and the barrel. Each sign of X and Z mirrors them. */
static void a_turret_is_seen_to_point_at_its_target(void **state) {
    (void)state;
    static const char *const scales[] = {"[2,2,2]", "[-2,2,2]", "[2,2,-2]"};
    for (size_t i = 0; i < 2 * ENS_COUNT(scales); i++) {
        bool is_part = i % 2;
        fight f = {.insertion.rot = {0, 25, 0}};
        open_fight(&f, "{'name':'n','pieces':[{'id':'gun','mesh':'turret','rot':[0,10,0],"
                       "'features':{'turret':{'fireRate':0,'traverseRate':20}}}]}");
        edit_fight(&f, ENS_EDIT_SET, "/pieces/0/scale", scales[i / 2]);
        if (is_part) {
            edit_fight(&f, ENS_EDIT_REMOVE, "/pieces/0/features", NULL);
            edit_fight(&f, ENS_EDIT_SET, "/pieces/0/subsystems",
                       "[{'match':'^Swivel$','label':'cannon','features':{'destroyable':"
                       "{'explode':false},'turret':{'fireRate':0,'traverseRate':20}}}]");
        }
        picture rest = look_at(f.world);
        start_run(&f, "{'name':'n','seconds':1,'steps':[{'at':0,'do':'spawn','id':'foe',"
                      "'center':[150,100,60],'values':{'faction':'friendly'}}]}");
        for (int tick = 0; tick < 15; tick++) ens_run_step(f.run);
        ens_vec3 wanted = ens_actor_at(f.run, 0)->at;
        picture seen = look_at(f.world);
        ens_vec3 level = ens_vec3_normalize(V(wanted.x, 0, wanted.z));
        assert_true(ens_vec3_dot(forward_of(&seen.matrices[1]), level) > 0.999);
        if (is_part) {
            assert_memory_equal(&seen.matrices[0], &rest.matrices[0], sizeof(ens_mat4));
            assert_true(ens_vec3_dot(forward_of(&seen.matrices[2]), ens_vec3_normalize(wanted)) >
                        0.999);
            ens_run_do(
                f.run,
                "{\"do\":\"damage\",\"piece\":\"gun\",\"subsystem\":\"cannon\",\"amount\":99}");
            assert_int_equal(look_at(f.world).draws, seen.draws - 2);
        }
        ens_run_free(f.run);
        f.run = NULL;

        /* An edit puts it back at rest, and whole. */
        edit_fight(&f, ENS_EDIT_SET, "/pieces/0/at", "[0,1,0]");
        picture moved = look_at(f.world);
        assert_int_equal(moved.draws, 3);
        assert_close(forward_of(&moved.matrices[2]), forward_of(&rest.matrices[2]));
        close_fight(&f);
    }
}

static void a_rebuild_starts_only_what_it_touches_afresh(void **state) {
    (void)state;
    fight f = {0};
    open_fight(&f, plant);
    start_run(&f, "{'name':'n','seconds':0.6,'steps':["
                  "{'at':0,'do':'damage','piece':'reactor','amount':99}]}");
    assert_true(finish_run(&f));
    ens_run_free(f.run);
    f.run = NULL;

    edit_fight(&f, ENS_EDIT_INSERT, "/pieces/-", "{'id':'late','mesh':'crate','parent':'reactor'}");
    assert_false(is_visible(&f, "late") || is_visible(&f, "reactor"));
    assert_int_equal(look_at(f.world).glowing, 0);

    edit_fight(&f, ENS_EDIT_SET, "/pieces/0/at", "[8,0,0]");
    assert_true(is_visible(&f, "reactor") && is_visible(&f, "late") &&
                is_solid(f.world, "reactor"));
    assert_false(is_visible(&f, "pump"));
    assert_true(look_at(f.world).light > 0);
    assert_int_equal(look_at(f.world).glowing, 1);
    ens_mat4 matrix;
    assert_true(ens_entity_matrix(f.world, only_conduit(&f), &matrix));
    assert_close(ens_mat4_column(&matrix, 3), V(8, 0.22, 3));

    edit_fight(&f, ENS_EDIT_REMOVE, "/pieces/0/role", NULL);
    assert_int_equal(count_with(f.world, "CombatHealth"), 2);
    assert_false(is_solid(f.world, "reactor"));
    edit_fight(&f, ENS_EDIT_REMOVE, "/links/0", NULL);
    assert_int_equal(count_with(f.world, "CombatConduit"), 0);
    close_fight(&f);
}

static void pieces_can_be_taken_out_of_a_fight(void **state) {
    (void)state;
    fight f = {0};
    open_fight(&f, SKIRMISH("a"));
    ens_advance(f.scene, 0.8);
    assert_true(count_with(f.world, "CombatShot") > 0 && count_with(f.world, "CombatCraft") == 2);
    edit_fight(&f, ENS_EDIT_REMOVE, "/pieces/1", NULL);
    ens_advance(f.scene, 0.1);
    edit_fight(&f, ENS_EDIT_REMOVE, "/pieces/3", NULL);
    ens_advance(f.scene, 21);
    assert_int_equal(count_with(f.world, "CombatShot") + count_with(f.world, "CombatCraft"), 0);
    close_fight(&f);
}

static void a_snapshot_resumes_a_fight_bit_for_bit(void **state) {
    (void)state;
    fight first = {0}, second = {0};
    open_fight(&first, SKIRMISH("a"));
    open_fight(&second, SKIRMISH("a"));
    ens_advance(first.scene, 0.9);
    const char *saved = ens_snapshot(first.world);
    static const char *const states[] = {"\"failing\"", "CombatShot", "CombatCraft", "CombatWreck",
                                         "\"isMissile\": true"};
    for (size_t i = 0; i < ENS_COUNT(states); i++) assert_contains(saved, states[i]);
    ens_advance(second.scene, 0.4); /* so that it has entities of its own to lose */
    assert_true(ens_restore(second.world, saved, strlen(saved), &second.report));
    ens_advance(first.scene, 1.2);
    ens_advance(second.scene, 1.2);
    assert_contains(ens_snapshot(first.world), "\"dark\"");
    assert_true(strcmp(ens_snapshot(second.world), ens_snapshot(first.world)) == 0);
    close_fight(&first);
    close_fight(&second);
}

typedef struct game {
    ens_live *live;
    ens_sim *sim;
} game;

static game start_game(ens_world_doc *doc) {
    ens_report report = {0};
    game made = {.live =
                     ens_live_open(doc, &(ens_live_desc){.registry = fight_registry()}, &report)};
    made.sim = ens_sim_make(
        made.live, &(ens_sim_desc){.has_position = true, .position = {0, 1, -20}}, &report);
    assert_codes(&report, "");
    return made;
}

static void play(const game *played, int ticks) {
    for (int i = 0; i < ticks; i++) assert_true(ens_sim_tick(played->sim, NULL, NULL));
}

static void each_place_of_a_packed_world_fights_and_a_checkpoint_resumes_it(void **state) {
    (void)state;
    ens_report report = {0};
    ens_level *levels[] = {load_text(SKIRMISH("a"), &report), load_text(SKIRMISH("b"), &report),
                           load_text(plant, &report)};
    ens_world_doc *doc = ens_pack(&(ens_pack_desc){levels, .level_count = 3}, &report);
    assert_codes(&report, "");
    game first = start_game(doc), second = start_game(doc);
    ens_world *world = ens_live_world(first.live);
    assert_true(is_solid(world, "reactor") && is_solid(world, "rock"));
    assert_false(is_solid(world, "ghost"));

    /* The player stands on the plant until that is shot away. */
    play(&first, 15);
    assert_string_equal(ens_sim_player(first.sim).support_id, "a-plant");
    play(&first, 40);
    assert_true(ens_sim_player(first.sim).position.y < 0.9);
    ens_pose gun;
    assert_true(ens_get_component(world, ens_find_entity(world, "a-gun"), ENS_TRANSFORM, &gun));
    assert_near(gun.rotation.y, 0, 0.01);
    ens_entity_query craft = {.with = {ens_find_component(world, "CombatCraft")}, .place = "b"};
    assert_int_equal(ens_find_entities(world, &craft, NULL, 0), 2);
    assert_false(is_solid(world, "b-plant"));
    assert_true(is_solid(world, "reactor")); /* where the foes of other places stand too */

    const char *saved = ens_sim_checkpoint(first.sim);
    assert_true(ens_sim_restore(second.sim, saved, strlen(saved), &report));
    play(&first, 50);
    play(&second, 50);
    assert_string_equal(ens_sim_digest(second.sim), ens_sim_digest(first.sim));

    const game games[] = {first, second};
    for (size_t i = 0; i < ENS_COUNT(games); i++) {
        ens_sim_free(games[i].sim);
        ens_live_close(games[i].live);
    }
    ens_world_doc_free(doc);
    for (size_t i = 0; i < ENS_COUNT(levels); i++) ens_unload(levels[i]);
}

static ens_digest rig_log(ens_level *level, uint64_t seed, double seconds) {
    fight f = {.level = level};
    build_fight(&f);
    ens_scenario_desc desc = {
        .path = STARTER_FOLDER "/ocean-rig/scenarios/attack.json", .has_seed = true, .seed = seed};
    f.run = ens_run_start(f.scene, &desc, &f.report);
    assert_codes(&f.report, "");
    while (ens_run_describe(f.run).time < seconds) ens_run_step(f.run);
    ens_buffer log = log_of(&f);
    ens_sha256 hash = ens_sha256_begin();
    ens_sha256_add(&hash, log.bytes, log.size);
    for (size_t i = 0; i < ens_actor_count(f.run); i++)
        ens_sha256_add(&hash, &ens_actor_at(f.run, i)->at, sizeof(ens_vec3));
    ens_buffer_free(&log);
    f.level = NULL;
    close_fight(&f);
    return ens_sha256_end(&hash);
}

/* When you change a rule or the rig, put the new digest here: every compiler must then agree. */
static void every_compiler_fights_the_same_fight(void **state) {
    (void)state;
    ens_level *rig = load_rig(NULL);
    assert_string_equal(rig_log(rig, 1, 7).hex,
                        "613e2d999bde72888db8543a7904fc64bb61655f58756b2547a5a106fd2f248a");
    assert_string_not_equal(rig_log(rig, 1, 1).hex, rig_log(rig, 2, 1).hex);
    ens_unload(rig);
}

static const char raid[] =
    "{'name':'raid','seconds':0.1,'steps':["
    "{'at':0,'do':'spawn','center':[0,9,-40],'values':{'faction':'friendly','missiles':1}},"
    "{'at':0,'do':'attack'},{'at':0,'do':'damage','piece':'a-field','amount':5},"
    "{'at':0,'do':'damageRole','role':'power','amount':99}]}";

static size_t cycles = 6;

/* Free slots come back in another order each time, so a table that is indexed by slot may yet grow
 * to reach the last of them. It ends there, and the slots do not grow. */
static size_t bytes_by_slot(const ens_world *world) {
    const ens_store *store = &world->store;
    assert_true(world->hosted.count <= store->slots.count + 1);
    size_t bytes = world->hosted.capacity * sizeof *world->hosted.items;
    for (size_t i = 0; i < store->tables.count; i++) {
        const ens_dense_table *table = &store->tables.items[i];
        assert_true(table->rows.count <= store->slots.count);
        assert_true(table->revisions.count <= store->slots.count);
        bytes += table->rows.capacity * sizeof *table->rows.items +
                 table->revisions.capacity * sizeof *table->revisions.items;
    }
    return bytes;
}

static void building_running_and_disposing_leaves_every_count(void **state) {
    (void)state;
    test_heap heap = {0};
    size_t blocks = 0, bytes = 0, slots = 0;
    fight f = {.alloc = test_allocator(&heap)};
    open_fight(&f, SKIRMISH("a"));
    for (size_t i = 0; i < cycles; i++) {
        start_run(&f, raid);
        assert_true(finish_run(&f));
        ens_advance(f.scene, 0.3);
        dispose_fight(&f);
        assert_int_equal(look_at(f.world).geometries, 0);
        if (i == 0) {
            blocks = heap.live_blocks;
            bytes = heap.live_bytes - bytes_by_slot(f.world);
            slots = f.world->store.slots.count;
        }
        assert_int_equal(f.world->store.slots.count, slots);
        assert_int_equal(heap.live_blocks, blocks);
        assert_int_equal(heap.live_bytes - bytes_by_slot(f.world), bytes);
        build_fight(&f);
    }
    close_fight(&f);
    assert_int_equal(heap.live_blocks, 0);
}

/* Only the build and the run are failed, since loading is slow and has its own tests. */
static bool try_raid(ens_level *level, ens_allocator alloc) {
    char text[sizeof raid];
    for (size_t i = 0; i < sizeof raid; i++) text[i] = (char)(raid[i] == '\'' ? '"' : raid[i]);
    ens_report report = {0};
    ens_world *world = ens_world_make(&(ens_world_desc){.alloc = alloc});
    ens_scene *scene = ens_build(level, &(ens_build_desc){.host = ens_world_host(world)}, &report);
    ens_scenario_desc desc = {.text = text, .text_size = strlen(text)};
    ens_run *run = scene && report.errors == 0 ? ens_run_start(scene, &desc, &report) : NULL;
    while (ens_run_step(run)) continue;
    bool passed = run && ens_run_describe(run).passed;
    ens_run_free(run);
    ens_dispose(scene);
    ens_world_free(world);
    ens_report_free(&report);
    return passed;
}

static size_t failure_stride = 29;

static void running_out_of_memory_fails_the_run_and_leaks_nothing(void **state) {
    (void)state;
    test_heap heap = {0};
    fight f = {.alloc = test_allocator(&heap)};
    open_fight(&f, SKIRMISH("a"));
    edit_fight(&f, ENS_EDIT_SET, "/pieces/1/features/launchpad/interval", "0.02");
    dispose_fight(&f);
    assert_true(try_raid(f.level, f.alloc));
    size_t before = heap.calls, blocks = heap.live_blocks;
    assert_true(try_raid(f.level, f.alloc));
    size_t needed = heap.calls - before;
    for (size_t n = 1; n <= needed; n += failure_stride) {
        heap.fail_at = heap.calls + n;
        if (try_raid(f.level, f.alloc))
            fail_msg("allocation %zu of %zu failed unnoticed", n, needed);
        assert_int_equal(heap.live_blocks, blocks);
    }
    heap.fail_at = 0;
    close_fight(&f);
}

/* With "soak", it runs 500 times over, and fails every allocation in turn. */
int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "soak") == 0) {
        cycles = 500;
        failure_stride = 1;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_peaceful_world_hears_nothing_of_combat),
        cmocka_unit_test(with_no_world_it_does_nothing),
        cmocka_unit_test(at_rest_there_are_only_conduits),
        cmocka_unit_test(the_dead_vanish_and_their_conduits_go_dark),
        cmocka_unit_test(an_explosion_burns_out_and_can_be_declined),
        cmocka_unit_test(a_lamp_goes_out_with_its_subsystem),
        cmocka_unit_test(a_scenario_finds_a_piece_where_it_is_now),
        cmocka_unit_test(a_slip_in_a_step_fails_the_run),
        cmocka_unit_test(a_turret_is_seen_to_point_at_its_target),
        cmocka_unit_test(a_rebuild_starts_only_what_it_touches_afresh),
        cmocka_unit_test(pieces_can_be_taken_out_of_a_fight),
        cmocka_unit_test(a_snapshot_resumes_a_fight_bit_for_bit),
        cmocka_unit_test(each_place_of_a_packed_world_fights_and_a_checkpoint_resumes_it),
        cmocka_unit_test(every_compiler_fights_the_same_fight),
        cmocka_unit_test(building_running_and_disposing_leaves_every_count),
        cmocka_unit_test(running_out_of_memory_fails_the_run_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, make_registry, free_registry);
}
