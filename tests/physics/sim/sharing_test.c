/* Two simulations, between which the test copies components as a room would. */
#include "course.h"

static const char hall[] = BOX(
    "key", "5,1,0",
    "0.2,0.2,0.2") ",'hideWithItem':'key','interaction':{'action':'take-item','item':'key'"
                   "}}," BOX(
                       "door", "0,1,-5",
                       "2,2,0.2") ",'hinge':{'motion':'slide','seconds':0.1,'key':'"
                                  "key'}}," BOX(
                                      "hatch", "-9,1,-5",
                                      "2,2,0.2") ",'hinge':{'motion':'"
                                                 "slide','seconds':0.1,'"
                                                 "openOn':'approach'}}"
                                                 "," BOX(
                                                     "urn", "15,1,0",
                                                     "1,1,1") ",'"
                                                              "interac"
                                                              "tion':{"
                                                              "'action"
                                                              "':'set-"
                                                              "materia"
                                                              "l','"
                                                              "materia"
                                                              "l':{'"
                                                              "color':"
                                                              "[1,0,0]"
                                                              "}}}"
                                                              "," BOX(
                                                                  "press", "-20,3,0",
                                                                  "2,0.2,2") ",'motion':{'"
                                                                             "route':[[0,0,"
                                                                             "0],[0,-2.8,0]"
                                                                             "],'speed':4}}"
                                                                             "," BOX(
                                                                                 "out",
                                                                                 "25,1,"
                                                                                 "0",
                                                                                 "1,1,"
                                                                                 "1") ",'"
                                                                                      "interaction'"
                                                                                      ":{'action':'"
                                                                                      "travel','"
                                                                                      "place':'"
                                                                                      "hall'}}";

typedef struct pair {
    course host, guest;
    ens_entity guest_there, host_there;
} pair;

static void open_pair(pair *p) {
    open_hall(&p->host, hall);
    open_hall(&p->guest, hall);
    assert_true(ens_sim_set_player_id(p->host.sim, "h", NULL) &&
                ens_sim_set_player_id(p->guest.sim, "g", NULL));
    ens_sim_set_guest(p->guest.sim, true);
    p->guest_there = ens_sim_add_visitor(p->host.sim, "g", NULL);
    p->host_there = ens_sim_add_visitor(p->guest.sim, "h", NULL);
}

static void close_pair(pair *p) {
    close_course(&p->host);
    close_course(&p->guest);
}

static void copy(course *from, ens_entity source, course *to, ens_entity target,
                 ens_component component) {
    ens_op op = {ENS_OP_SET, component, .entity = target,
                 .json = ens_component_json(from->world, source, component)};
    assert_true(ens_transact(to->world, &op, 1, NULL));
}

/* Returns how many components were of that kind. */
static int send(pair *p, ens_sharing kind) {
    ens_entity all[32];
    size_t count = ens_find_entities(p->host.world, NULL, all, ENS_COUNT(all));
    int sent = 0;
    for (size_t i = 0; i < count; i++) {
        for (ens_component component = 1; component <= ENS_PLATFORM_ROUTE; component++) {
            if (ens_sim_sharing(p->host.sim, all[i], component) != kind) continue;
            copy(&p->host, all[i], &p->guest,
                 entity(&p->guest, ens_entity_id(p->host.world, all[i])), component);
            sent++;
        }
    }
    return sent;
}

static void place_guest(pair *p, double x, double z) {
    stand(&p->guest, x, 0, z);
    ens_entity own = ens_sim_player(p->guest.sim).entity;
    copy(&p->guest, own, &p->host, p->guest_there, ENS_TRANSFORM);
    copy(&p->guest, own, &p->host, p->guest_there, ENS_CHARACTER_MOTOR);
}

static bool ask(pair *p, const char *id) {
    return ens_sim_use_for(p->host.sim, p->guest_there, entity(&p->host, id), NULL);
}

static void catch_up(pair *p, int ticks) {
    rest(&p->host, ticks);
    assert_int_equal(send(p, ENS_SHARED_FACT), 4);
    rest(&p->guest, ticks);
}

static void a_guest_asks_and_the_host_decides(void **state) {
    (void)state;
    pair p = {0};
    open_pair(&p);
    place_guest(&p, 5, 1);
    run(&p.guest, 1, (ens_input){.use = true});
    assert_string_equal(ens_entity_id(p.guest.world, ens_sim_request(p.guest.sim)), "key");
    assert_items(&p.guest, "");
    assert_false(ask(&p, "urn"));
    assert_true(ask(&p, "key"));
    assert_false(ask(&p, "key"));
    catch_up(&p, 1);
    assert_int_equal(ens_sim_request(p.guest.sim).slot, 0);
    assert_events(&p.guest, "used key take-item;took key key;");
    assert_items(&p.guest, "key");
    assert_items(&p.host, "");
    assert_false(is_drawn(&p.host, "key") || is_drawn(&p.guest, "key"));

    stand(&p.host, 0, 0, -4);
    assert_prompt(&p.host, "Locked: needs key");
    place_guest(&p, 0, -4);
    assert_true(ask(&p, "door"));
    place_guest(&p, 15, 1);
    assert_true(ask(&p, "urn"));
    catch_up(&p, 8);
    assert_about(origin_of(&p.guest, "door"), 1, 1, -5, 1e-9);
    assert_contains(ens_component_json(p.guest.world, entity(&p.guest, "urn"), ENS_MATERIAL_REF),
                    "material:");

    place_guest(&p, 25, 1);
    run(&p.guest, 1, (ens_input){.use = true});
    assert_int_equal(ens_sim_request(p.guest.sim).slot, 0);
    assert_about(feet(&p.guest), 0, 0.1, 10, 0);
    close_pair(&p);
}

static void two_who_grab_an_item_end_with_one_owner(void **state) {
    (void)state;
    pair p = {0};
    open_pair(&p);
    place_guest(&p, 5, 1);
    stand(&p.host, 5, 0, -1);
    use(&p.guest);
    use(&p.host);
    assert_false(ask(&p, "key"));
    catch_up(&p, 1);
    assert_items(&p.host, "key");
    assert_items(&p.guest, "");
    place_guest(&p, 0, -4);
    assert_false(ask(&p, "door"));

    /* Its holder leaves, and the key still opens the door. */
    assert_prompt(&p.guest, "Locked: needs key");
    ens_sim_remove_visitor(p.guest.sim, p.host_there);
    rest(&p.guest, 1);
    assert_prompt(&p.guest, "Open");
    close_pair(&p);
}

static void a_rooms_facts_undo_what_was_done_alone(void **state) {
    (void)state;
    pair p = {0};
    open_pair(&p);
    ens_sim_set_guest(p.guest.sim, false);
    stand(&p.guest, 5, 0, 1);
    use(&p.guest);
    assert_items(&p.guest, "key");
    catch_up(&p, 1);
    assert_items(&p.guest, "");
    assert_true(is_drawn(&p.guest, "key"));
    assert_prompt(&p.guest, "Take key");
    close_pair(&p);
}

static void a_visitor_opens_doors_and_is_not_crushed(void **state) {
    (void)state;
    pair p = {0};
    open_pair(&p);
    size_t alone = strlen(ens_sim_checkpoint(p.host.sim));
    ens_entity third = ens_sim_add_visitor(p.host.sim, "a", NULL);
    assert_int_equal(strlen(ens_sim_checkpoint(p.host.sim)), alone);
    assert_int_equal(ens_sim_add_visitor(p.host.sim, "a", NULL).slot, 0);
    const char *text = ens_sim_checkpoint(p.host.sim);
    assert_true(ens_sim_restore(p.host.sim, text, alone, NULL));
    assert_non_null(ens_entity_id(p.host.world, third));

    place_guest(&p, -20, 0);
    rest(&p.host, 40);
    assert_true(is_blocked(&p.host, "press"));
    assert_near(origin_of(&p.host, "press").y, 1.9, 0.1);

    place_guest(&p, -9, -4);
    rest(&p.guest, 8);
    assert_about(origin_of(&p.guest, "hatch"), -9, 1, -5, 0);
    catch_up(&p, 8);
    assert_about(origin_of(&p.guest, "hatch"), -8, 1, -5, 1e-9);
    assert_int_equal(send(&p, ENS_SHARED_PHASE), 3);
    rest(&p.host, 1);
    rest(&p.guest, 1);
    assert_about(origin_of(&p.guest, "press"), -20, origin_of(&p.host, "press").y, 0, 0);
    close_pair(&p);
}

static void a_corrected_platform_takes_its_rider_along(void **state) {
    (void)state;
    course c = {0};
    open_hall(&c,
              BOX("lift", "0,0.1,0", "2,0.2,2") ",'motion':{'route':[[0,0,0],[3,4,0]],'speed':5}}");
    stand(&c, 0, 0.3, 0);
    ens_vec3 foothold = ens_vec3_sub(feet(&c), origin_of(&c, "lift"));
    assert_true(ens_set_component(c.world, entity(&c, "lift"), ENS_PLATFORM_ROUTE,
                                  &(ens_platform_route){0.5}, NULL));
    rest(&c, 6);
    assert_about(feet(&c), 1.8 + foothold.x, 2.6, 0, 0.02);
    close_course(&c);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(a_guest_asks_and_the_host_decides),
        test_in_folder(two_who_grab_an_item_end_with_one_owner),
        test_in_folder(a_rooms_facts_undo_what_was_done_alone),
        test_in_folder(a_visitor_opens_doors_and_is_not_crushed),
        test_in_folder(a_corrected_platform_takes_its_rider_along),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
