/* Features on a subsystem's nodes, and what collides as what. */
#include "course.h"

#include "ensemble/preset_interactive.h"
#include "json/writer.h"

#define HOUSE(pose, node, features)                                                                \
    "{'id':'house','mesh':'house'," pose "'subsystems':[{'node':'" node                            \
    "','label':'p','features':{" features "}}]}"
#define SPAWN "'points':[{'id':'s','kind':'spawn','at':[20,0.1,20]}]"

enum { WEST, EAST, DOOR, KNOB, COIN, SLAB };

/* Where a part of the house is drawn: the matrix of its unit cube. False if it is not. */
static bool drawn_at(const course *c, int part, ens_mat4 *matrix) {
    ens_feed *feed = ens_feed_make(c->world, "hall");
    ens_feed_update update;
    assert_true(ens_feed_next(feed, &update, NULL));
    bool is_found = false;
    for (size_t i = 0; i < update.envelope.draw_count; i++) {
        const ens_draw *draw = &update.envelope.draws[i];
        if (draw->id != ((uint64_t)entity(c, "house").slot << 32 | (uint64_t)part)) continue;
        *matrix = draw->matrix;
        is_found = true;
    }
    ens_feed_free(feed);
    return is_found;
}

static ens_vec3 drawn_centre(const course *c, int part) {
    ens_mat4 matrix = {0};
    assert_true(drawn_at(c, part, &matrix));
    return ens_mat4_column(&matrix, 3);
}

/* The entity that a ray meets, or "". */
static const char *hit_by(const course *c, ens_vec3 from, ens_vec3 direction, ens_vec3 *point) {
    ens_contact contact = {0};
    ens_collide_ray(ens_sim_collision(c->sim), &(ens_filter){.place = "hall"},
                    &(ens_ray){.from = from, .direction = direction}, &contact);
    if (point) *point = contact.point;
    return contact.entity.slot ? ens_entity_id(c->world, contact.entity) : "";
}

/* The top of a part is hit just where it is drawn, near each of its corners. */
static void assert_hit_where_drawn(const course *c, int part) {
    ens_mat4 matrix = {0};
    assert_true(drawn_at(c, part, &matrix));
    for (int corner = 0; corner < 4; corner++) {
        ens_vec3 top = ens_mat4_point(
            &matrix, (ens_vec3){corner & 1 ? 0.49 : -0.3, 0.5, corner & 2 ? 0.49 : -0.49});
        ens_vec3 point;
        assert_contains(
            hit_by(c, (ens_vec3){top.x, top.y + 0.001, top.z}, (ens_vec3){0, -1, 0}, &point),
            "box:");
        assert_about(point, top.x, top.y, top.z, 1e-5);
    }
}

static void a_doorway_is_passable_once_its_door_is_open(void **state) {
    (void)state;
    course c = {0};
    open_level(&c,
               HOUSE("'features':{'lockable':{'locked':false}},", "Door", "'door':{'seconds':0.1}"),
               SPAWN);
    stand(&c, 0, 0, 1.5);
    run(&c, 30, (ens_input){.move_z = -1});
    assert_true(feet(&c).z > 0.39);
    assert_prompt(&c, "Open");
    use(&c);
    rest(&c, 8);
    assert_about(drawn_centre(&c, DOOR), -1, 1.5, -1, 1e-6);
    assert_about(drawn_centre(&c, KNOB), -0.8, 1.5, -1.8, 1e-6);
    assert_about(drawn_centre(&c, WEST), -3, 1.5, 0, 1e-6);
    run(&c, 60, (ens_input){.move_z = -1});
    assert_true(feet(&c).z < -3);

    /* The rest is still its triangles, and stays where it is. */
    assert_string_equal(hit_by(&c, (ens_vec3){3, 2, 9}, (ens_vec3){0, 0, -1}, NULL), "house");
    ens_pose moved = {{1, 0, 0}, ENS_QUAT_IDENTITY, {1, 1, 1}};
    assert_false(ens_set_component(c.world, entity(&c, "house"), ENS_TRANSFORM, &moved, &c.report));
    assert_codes(&c.report, "moving-collider");
    close_course(&c);
}

static void a_part_is_hit_where_it_is_drawn_in_any_pose(void **state) {
    (void)state;
#define POSED(node, features)                                                                      \
    {                                                                                              \
        HOUSE("'rot':[0,35,0],'scale':1.5,", node, features),                                      \
            HOUSE("'rot':[0,35,0],'scale':[-1,2,1],", node, features)                              \
    }
    static const struct {
        int part;
        const char *pieces[2];
    } cases[] = {
        {DOOR, POSED("Door", "'door':{'openOn':'approach','openDegrees':70,'seconds':0.2}")},
        {DOOR, POSED("Door", "'door':{'openOn':'approach','motion':'slide','slideDistance':0.1}")},
        {SLAB, POSED("Slab", "'spin':{},'platform':{'route':'way'}")},
    };
    for (size_t i = 0; i < 2 * ENS_COUNT(cases); i++) {
        course c = {0};
        int part = cases[i / 2].part;
        open_level(&c, cases[i / 2].pieces[i % 2],
                   SPAWN ",'paths':[{'id':'way','points':[[0,0,0],[0,0,9]]}]");
        ens_vec3 before = drawn_centre(&c, part);
        assert_true(ens_sim_travel(c.sim, "hall", &(ens_vec3){1, 0, 1.5}, NULL));
        rest(&c, 15);
        ens_vec3 moved = ens_vec3_sub(drawn_centre(&c, part), before);
        assert_true(ens_vec3_length(moved) > 0.02);
        if (part == SLAB) assert_about(moved, 0, 0, 0.25, 1e-6);
        assert_hit_where_drawn(&c, part);
        close_course(&c);
    }
}

static void a_part_carries_the_player(void **state) {
    (void)state;
    course c = {0};
    open_level(&c, HOUSE("", "Slab", "'platform':{'route':'way','speed':4,'mode':'one-way'}"),
               SPAWN ",'paths':[{'id':'way','points':[[0,0,0],[0,2,0]]}]");
    stand(&c, -4, 0.3, 3);
    rest(&c, 40);
    assert_about(feet(&c), -4, 2.2, 3, 0.02);
    close_course(&c);
}

static void a_part_vanishes_alone(void **state) {
    (void)state;
    course c = {0};
    open_level(&c, HOUSE("", "Coin", "'pickup':{}"), SPAWN);
    ens_feed *feed = ens_feed_make(c.world, "hall");
    ens_feed_update update;
    assert_true(ens_feed_next(feed, &update, NULL));
    stand(&c, 3, 0, 3);
    assert_hit_where_drawn(&c, COIN);
    char *before = strdup(ens_sim_checkpoint(c.sim));
    use(&c);
    assert_items(&c, "Coin");
    ens_mat4 matrix;
    assert_true(!drawn_at(&c, COIN, &matrix) && drawn_at(&c, SLAB, &matrix));
    assert_true(ens_feed_next(feed, &update, NULL));
    assert_int_equal(update.envelope.removed_count, 1);
    assert_string_equal(hit_by(&c, (ens_vec3){3, 9, 2}, (ens_vec3){0, -1, 0}, NULL), "ground");

    assert_true(ens_sim_restore(c.sim, before, strlen(before), NULL));
    assert_hit_where_drawn(&c, COIN);
    free(before);
    ens_feed_free(feed);
    close_course(&c);
}

static void collidable_reaches_parts_and_groups(void **state) {
    (void)state;
    course c = {0};
    open_level(&c,
               "{'id':'house','mesh':'house','subsystems':["
               " {'node':'East','label':'a','features':{'collidable':{'enabled':false}}},"
               " {'node':'Coin','label':'b','features':{'collidable':false}}]},"
               "{'id':'whole','mesh':'house','at':[0,0,-9]},"
               "{'id':'mist','features':{'collidable':{'enabled':false}}},"
               "{'id':'wisp','mesh':'cube','at':[10,1,0],'parent':'mist'},"
               "{'id':'rock','mesh':'cube','at':[12,1,0],'parent':'mist',"
               " 'features':{'collidable':{}}}",
               SPAWN);
    static const struct {
        double x, z;
        const char *id;
    } drops[] = {{3, 0, "ground"}, {3, 2, "ground"},  {-3, 0, "house"},
                 {3, -9, "whole"}, {10, 0, "ground"}, {12, 0, "rock"}};
    for (size_t i = 0; i < ENS_COUNT(drops); i++)
        assert_string_equal(
            hit_by(&c, (ens_vec3){drops[i].x, 9, drops[i].z}, (ens_vec3){0, -1, 0}, NULL),
            drops[i].id);
    close_course(&c);
}

static void a_house_that_moves_has_a_doorway_too(void **state) {
    (void)state;
    course c = {0};
    open_level(&c,
               HOUSE("'features':{'platform':{'route':'way','speed':6,'mode':'one-way'}},", "Door",
                     "'door':{'seconds':0.1}"),
               SPAWN ",'paths':[{'id':'way','points':[[0,0,0],[1,0,0]]}]");
    rest(&c, 10);
    assert_hit_where_drawn(&c, WEST);
    assert_hit_where_drawn(&c, COIN);
    stand(&c, 1, 0, 1.5);
    use(&c);
    run(&c, 70, (ens_input){.move_z = -1});
    assert_true(feet(&c).z < -2);
    close_course(&c);
}

static void only_what_a_clip_moves_is_a_box(void **state) {
    (void)state;
    course c = {0};
    open_level(&c,
               "{'id':'house','mesh':'mill','features':{'animation':{'autoplay':false}}},"
               "{'id':'all','mesh':'cube','at':[9,1,0],'features':{'animation':{}}}",
               SPAWN);
    const ens_vec3 down = {0, -1, 0};
    assert_contains(hit_by(&c, (ens_vec3){3, 9, 0}, down, NULL), "box:");
    assert_string_equal(hit_by(&c, (ens_vec3){-3, 9, 0}, down, NULL), "house");
    assert_string_equal(hit_by(&c, (ens_vec3){0, 9, 0}, down, NULL), "ground");
    ens_collider collider;
    assert_true(ens_get_component(c.world, entity(&c, "all"), ENS_COLLIDER, &collider));
    assert_string_equal(collider.proxy_asset_id, "bounds");
    close_course(&c);
}

/* Packs a house, and gives its world this object and these pieces in place of its own. */
static bool open_with_house(course *c, const char *object, const char *pieces) {
    open_level(c, "{'id':'house','mesh':'house'}", "");
    const ens_world_doc *doc = c->live->doc;
    ens_buffer model = {0};
    ens_write_value(&(ens_json_writer){.out = &model}, NULL,
                    doc->models[ens_map_get(&doc->model_by_alias, "house")].source);
    close_course(c);
    test_write_json("world.json",
                    "{'format':3,'id':'w','revision':0,'start':'hall','models':{'house':%s},'"
                    "places':[{'id':'hall',"
                    "'spawn':[20,1,20],'objects':[" FLOOR(
                        "floor") ",{'entityId':'top','mesh':'none'},"
                                 "{'entityId':'house','mesh':'model','model':'house','parent':'top'"
                                 ",'collider':true,%s}],"
                                 "'ensemble':{'pieces':[%s],'paths':[{'id':'way','points':[[0,0,0],"
                                 "[0,9,0]]}]}}]}",
                    ens_buffer_text(&model), object, pieces);
    ens_buffer_free(&model);
    return open_file(c, "world.json");
}

static void a_model_that_collides_as_triangles_has_no_motion(void **state) {
    (void)state;
    static const char *const fields[] = {"'motion':{'route':[[0,0,0],[1,0,0]]}", "'hinge':{}",
                                         "'hideWithItem':'k'"};
    for (size_t i = 0; i < ENS_COUNT(fields); i++) {
        course c = {0};
        assert_false(open_with_house(&c, fields[i], ""));
        assert_codes(&c.report, "moving-collider");
        close_course(&c);
    }
}

static void a_model_that_collides_as_triangles_stays_in_play(void **state) {
    (void)state;
    course c = {0};
    assert_true(open_with_house(&c, "", ""));
    ens_entity house = entity(&c, "house");
    ens_pose moved = {{1, 0, 0}, ENS_QUAT_IDENTITY, {1, 1, 1}};
    ens_render_mesh other = {"other", .visible = true};
    assert_false(ens_set_component(c.world, house, ENS_TRANSFORM, &moved, &c.report));
    assert_false(ens_set_component(c.world, entity(&c, "top"), ENS_TRANSFORM, &moved, &c.report));
    assert_false(
        ens_set_parent(c.world, house, entity(&c, "floor"), ENS_KEEP_LOCAL_POSE, &c.report));
    assert_false(ens_set_component(c.world, house, ENS_RENDER_MESH, &other, &c.report));
    assert_codes(&c.report, "moving-collider moving-collider moving-collider moving-collider");
    assert_string_equal(hit_by(&c, (ens_vec3){0, 9, 2}, (ens_vec3){0, -1, 0}, NULL), "floor");
    close_course(&c);
}

static void a_mover_that_holds_triangles_stays(void **state) {
    (void)state;
    course c = {0};
    assert_true(open_with_house(
        &c, "", "{'id':'top','entityId':'top','features':{'platform':{'route':'way'}}}"));
    ens_collider triangles = {"", true, .groups = 1, .mask = 1};
    assert_true(ens_set_component(c.world, entity(&c, "house"), ENS_COLLIDER, &triangles, NULL));
    rest(&c, 3);
    assert_codes(&c.report, "moving-collider");
    assert_about(origin_of(&c, "house"), 0, 0, 0, 0);
    close_course(&c);
}

static void a_stored_world_gets_boxes_where_features_move_it(void **state) {
    (void)state;
    static const char *const features[] = {"'spin':{}", "'door':{}", "'platform':{'route':'way'}",
                                           "'pickup':{}"};
    for (size_t i = 0; i < ENS_COUNT(features); i++) {
        char piece[128];
        const char *id = i % 2 ? "house" : "top";
        snprintf(piece, sizeof piece, "{'id':'%s','entityId':'%s','features':{%s}}", id, id,
                 features[i]);
        course c = {0};
        assert_true(open_with_house(&c, "", piece));
        rest(&c, 2);
        assert_string_equal(hit_by(&c, (ens_vec3){0, 9, 2}, (ens_vec3){0, -1, 0}, NULL), "house");
        close_course(&c);
    }
}

static void a_door_with_another_schema_still_opens(void **state) {
    (void)state;
    course c = {0};
    assert_true(
        open_with_house(&c, "", "{'id':'house','entityId':'house','features':{'door':{}}}"));
    close_course(&c);
    c.registry = ens_registry_make(NULL);
    ens_feature_desc door = {"door", .schema = "{\"type\": \"object\"}"};
    assert_true(ens_add_interactive_preset(c.registry, NULL) &&
                ens_register_feature(c.registry, &door, NULL));
    assert_true(open_file(&c, "world.json"));
    stand(&c, 0, 0, 5);
    use(&c);
    rest(&c, 5);
    assert_codes(&c.report, "");
    assert_true(origin_of(&c, "house").z < 0);
    close_course(&c);
}

static void the_gate_of_a_real_kit_lets_the_player_through(void **state) {
    (void)state;
    test_path kit = test_data("kits/kenney-mini-dungeon");
    write_course_kit();
    test_write_json("hall.json",
                    "{'name':'hall','libraries':[{'name':'kit','url':'kit'},{'name':'dungeon','url'"
                    ":'%s','scale':3}],"
                    "'pieces':[" GROUND ",{'id':'arch','mesh':'wall-opening'},{'id':'gate','mesh':'"
                    "gate','features':{'door':{}}}]," SPAWN "}",
                    kit.text);
    pack_levels((const char *[]){"hall.json"}, 1);
    course c = {0};
    assert_true(open_file(&c, "world.json"));
    stand(&c, 0, 0, 2.5);
    run(&c, 60, (ens_input){.move_z = -1});
    assert_true(feet(&c).z > 0);
    use(&c);
    run(&c, 120, (ens_input){.move_z = -1});
    assert_true(feet(&c).z < -3);
    close_course(&c);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(a_doorway_is_passable_once_its_door_is_open),
        test_in_folder(a_part_is_hit_where_it_is_drawn_in_any_pose),
        test_in_folder(a_part_carries_the_player),
        test_in_folder(a_part_vanishes_alone),
        test_in_folder(collidable_reaches_parts_and_groups),
        test_in_folder(a_house_that_moves_has_a_doorway_too),
        test_in_folder(only_what_a_clip_moves_is_a_box),
        test_in_folder(a_model_that_collides_as_triangles_has_no_motion),
        test_in_folder(a_model_that_collides_as_triangles_stays_in_play),
        test_in_folder(a_mover_that_holds_triangles_stays),
        test_in_folder(a_stored_world_gets_boxes_where_features_move_it),
        test_in_folder(a_door_with_another_schema_still_opens),
        test_in_folder(the_gate_of_a_real_kit_lets_the_player_through),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
