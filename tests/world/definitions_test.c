/* A game's own entities, meshes and materials: beside a scene's, and as feeds show them. */
#include "world/entities.h"
#include "world/shapes.h"
#include "world/stage.h"

#include "kit/model.h"

static void draw_as(ens_world *world, ens_entity entity, const char *asset_id) {
    ens_render_mesh mesh = {asset_id, true, true, true, 0};
    assert_true(ens_set_component(world, entity, ENS_RENDER_MESH, &mesh, NULL));
}

static const ens_model *model_of(stage *s, const char *id) {
    return ens_describe(s->scene, ens_find_piece(s->scene, id)).mesh->model;
}

static const seen_draw *shown(stage *s, const char *id, size_t part) {
    assert_true(watch(&s->seen, NULL));
    assert_like_a_baseline(s);
    return draw_of(s, id, part);
}

static ens_vec3 corner_of(stage *s, const char *id, size_t part) {
    const seen_draw *draw = shown(s, id, part);
    assert_non_null(draw);
    return draw->corner;
}

static void shapes_face_outward_and_have_their_volumes(void **state) {
    (void)state;
    const double volumes[] = {1, ENS_PI / 6, ENS_PI / 4, ENS_PI / 12, 0};
    for (size_t shape = 0; shape < ENS_COUNT(volumes); shape++) {
        ens_model_primitive *made = ens_solid_shape_make(NULL, (ens_solid_shape)shape);
        assert_non_null(made);
        ens_bounds bounds = ENS_BOUNDS_EMPTY;
        double volume = 0;
        for (size_t i = 0; i < made->triangle_count; i++) {
            const uint32_t *corners = &made->indices[3 * i];
            ens_vec3 p[3];
            for (size_t j = 0; j < 3; j++) {
                p[j] = ens_load_vec3(&made->positions[(size_t)3 * corners[j]]);
                ens_bounds_add(&bounds, p[j]);
            }
            ens_vec3 face = ens_vec3_cross(ens_vec3_sub(p[1], p[0]), ens_vec3_sub(p[2], p[0]));
            ens_vec3 normal = ens_load_vec3(&made->normals[(size_t)3 * corners[0]]);
            assert_true(ens_vec3_dot(ens_vec3_normalize(face), normal) > 0.98);
            volume += ens_vec3_dot(p[0], face) / 6;
        }
        double half_height = shape == ENS_SOLID_PLANE ? 0 : 0.5;
        assert_at(bounds.min, -0.5, -half_height, -0.5);
        assert_at(bounds.max, 0.5, half_height, 0.5);
        assert_near(volume, volumes[shape], 0.01);
        ens_free(NULL, made);
    }
}

static void a_mesh_can_be_defined_late_and_again(void **state) {
    (void)state;
    stage s = {0};
    show(&s, "{'id':'a','mesh':'mill'}", "");
    draw_as(s.world, add_node(s.world, "shot", "a", AT_REST), "thing");
    assert_null(shown(&s, "shot", 0));

    ens_mesh_desc sails = {model_of(&s, "a"), .has_node = true, .node = 1, .scale = 2,
                           .mirror_x = true};
    assert_true(ens_define_mesh(s.world, "thing", &sails, NULL));
    assert_at(corner_of(&s, "shot", 0), -2, 0, 0);
    assert_true(ens_define_mesh(s.world, "thing", &(ens_mesh_desc){.model = sails.model}, NULL));
    assert_non_null(shown(&s, "shot", 2));
    assert_true(ens_define_mesh(s.world, "thing", &(ens_mesh_desc){.shape = ENS_SOLID_CONE}, NULL));
    assert_at(corner_of(&s, "shot", 0), 0, -0.5, 0);
    assert_null(draw_of(&s, "shot", 1));
    assert_int_equal(s.seen.last.envelope.format, 2);
    assert_true(ens_define_mesh(s.world, "thing", NULL, NULL));
    assert_null(shown(&s, "shot", 0));

    ens_render_mesh piece;
    assert_true(ens_get_component(s.world, ens_find_entity(s.world, "a"), ENS_RENDER_MESH, &piece));
    assert_refused(ens_define_mesh(s.world, piece.asset_id, NULL, &report), "scene-owned");
    sails.node = 4;
    assert_refused(ens_define_mesh(s.world, "thing", &sails, &report), "invalid-value");
    assert_refused(ens_define_mesh(s.world, "", NULL, &report), "invalid-value");
    assert_refused(ens_define_material(s.world, "m", &(ens_surface){.roughness = NAN}, &report),
                   "invalid-value");
    close_stage(&s);
}

static void a_part_can_be_turned(void **state) {
    (void)state;
    stage s = {0};
    show(&s, "{'id':'a','mesh':'mill'}", "");
    ens_entity a = ens_find_entity(s.world, "a");
    for (int turns = 1; turns <= 2; turns++) {
        ens_quat turn = ens_quat_about((ens_vec3){0, 0, 1}, 90 * turns);
        assert_true(ens_turn_part(s.world, a, 1, &turn, NULL));
        assert_at(corner_of(&s, "a", 1), 1 - turns, 7 - turns, 0);
    }
    assert_true(ens_turn_part(s.world, a, 1, NULL, NULL));
    assert_at(corner_of(&s, "a", 1), 1, 5, 0);
    assert_refused(ens_turn_part(s.world, a, 1, &(ens_quat){0}, &report), "invalid-value");
    assert_true(ens_turn_part(s.world, a, 0, &ENS_QUAT_IDENTITY, NULL));
    close_stage(&s);
}

static const char *keeps_all(const ens_world *world, ens_entity entity, void *user) {
    (void)user;
    return ens_entity_id(world, entity) ? NULL : "nothing may go";
}

static void pieces_belong_to_their_scene(void **state) {
    (void)state;
    stage s = {0};
    show(&s, "{'id':'a','mesh':'wedge'},{'id':'b','mesh':'wedge'}", "");
    ens_entity b = ens_find_entity(s.world, "b");
    assert_refused(ens_destroy_entity(s.world, b, &report), "scene-owned");
    const char *empty = "{\"format\": \"snapshot.1\", \"entities\": []}";
    assert_refused(ens_restore(s.world, empty, strlen(empty), &report), "scene-owned");

    add_node(s.world, "flag", "a", AT_REST);
    ens_entity tip = add_node(s.world, "tip", "flag", AT_REST);
    assert_true(ens_set_parent(s.world, b, tip, ENS_KEEP_LOCAL_POSE, NULL));
    assert_true(ens_add_invariant(s.world, "kept", keeps_all, NULL, NULL));
    reshow(&s, "{'id':'b','mesh':'wedge'}");
    assert_int_equal(ens_entity_count(s.world), 2);
    assert_false(ens_get_component(s.world, b, ENS_PARENT, NULL));
    assert_non_null(shown(&s, "b", 0));
    close_stage(&s);
}

static void a_snapshot_fits_the_same_level_built_again(void **state) {
    (void)state;
    stage first = {0}, second = {0};
    show(&first, "{'id':'a','mesh':'wedge'}", "");
    ens_dispose(first.scene);
    first.scene =
        ens_build(first.level, &(ens_build_desc){.host = ens_world_host(first.world)}, NULL);
    ens_pose moved = {{3, 0, 0}, ENS_QUAT_IDENTITY, {1, 1, 1}};
    assert_true(ens_set_component(first.world, ens_find_entity(first.world, "a"), ENS_TRANSFORM,
                                  &moved, NULL));
    assert_true(open_stage(&second));
    const char *text = ens_snapshot(first.world);
    assert_true(text && ens_restore(second.world, text, strlen(text), NULL));
    assert_at(corner_of(&second, "a", 0), 4, 0, 0);
    close_stage(&first);
    close_stage(&second);
}

/* ---- Deltas in two places ---- */

static void change_at_random(stage *s, test_random *random, char **saved) {
    static const char *const ids[] = {"p", "q", "r", "s", "t", "u"};
    static const char *const words[] = {"scene", "annex", "turn", "wood", ""};
    ens_world *world = s->world;
    const char *id = ids[test_below(random, ENS_COUNT(ids))], *word = words[test_below(random, 2)];
    ens_entity entity = ens_find_entity(world, id);
    if (!entity.slot) draw_as(world, entity = add_node(world, id, NULL, AT_REST), word);
    double amount = test_between(random, 0.5, 3);
    size_t choice = test_below(random, 4);
    ens_pose pose = {
        {amount, 0, 1}, ens_quat_about((ens_vec3){0, 1, 0}, 90 * amount), {amount, 1, 1}};
    ens_render_mesh mesh = {word, choice > 0, amount > 1, amount > 2, 0};
    ens_material_ref ref = {{&(ens_material_slot){words[3 + choice % 2], word}, 1}};
    ens_mesh_desc desc = {choice == 1 ? model_of(s, "a") : NULL, (ens_solid_shape)choice,
                          .scale = amount};
    ens_entity other = ens_find_entity(world, ids[test_below(random, ENS_COUNT(ids))]);

    /* Many of these are refused. */
    switch (test_below(random, 13)) {
    case 0: ens_set_component(world, entity, ENS_TRANSFORM, &pose, NULL); break;
    case 1: ens_set_component(world, entity, ENS_RENDER_MESH, &mesh, NULL); break;
    case 2: ens_set_component(world, entity, ENS_MATERIAL_REF, &ref, NULL); break;
    case 3:
        ens_set_component(world, entity, ENS_LIGHT,
                          &(ens_light_source){.inner_cone = 1, .outer_cone = amount}, NULL);
        break;
    case 4:
        ens_set_component(world, entity, ENS_ANIMATION_STATE,
                          &(ens_animation_state){"turn", amount, 1, choice > 1}, NULL);
        break;
    case 5: ens_set_parent(world, entity, other, (ens_kept_pose)(choice % 2), NULL); break;
    case 6: ens_set_place(world, entity, word, NULL); break;
    case 7: ens_destroy_entity(world, entity, NULL); break;
    case 8: assert_true(ens_define_mesh(world, word, choice ? &desc : NULL, NULL)); break;
    case 9:
        assert_true(
            ens_define_material(world, word, &(ens_surface){.emission = (float)amount}, NULL));
        break;
    case 10:
        assert_true(ens_turn_part(world, entity, 1, choice ? &pose.rotation : NULL, NULL));
        break;
    case 11: assert_true(ens_restore(world, *saved, strlen(*saved), NULL)); break;
    default: free(*saved); *saved = copy_snapshot(world);
    }
}

static size_t parts_in(const ens_world *world, const char *place) {
    ens_entity found[16];
    ens_entity_query query = {.with = {ENS_RENDER_MESH}, .place = place};
    size_t parts = 0;
    for (size_t i = ens_find_entities(world, &query, found, ENS_COUNT(found)); i-- > 0;) {
        ens_render_mesh mesh;
        ens_get_component(world, found[i], ENS_RENDER_MESH, &mesh);
        const ens_mesh_asset *asset = ens_asset_find(&world->assets, mesh.asset_id);
        if (asset && mesh.visible) parts += asset->part_count;
    }
    return parts;
}

static void any_run_of_deltas_equals_a_baseline_in_each_place(void **state) {
    (void)state;
    test_random random = {21};
    stage s = {0};
    show(&s, "{'id':'a','mesh':'mill'}", "");
    stage annex = {
        .world = s.world, .place = "annex", .seen.feed = ens_feed_make(s.world, "annex")};
    char *empty = copy_snapshot(s.world), *saved = copy_snapshot(s.world);
    size_t draws_in_annex = 0;
    for (int round = 0; round < 1500; round++) {
        change_at_random(&s, &random, &saved);
        if (test_below(&random, 2)) continue;
        stage *watched = test_below(&random, 2) ? &s : &annex;
        shown(watched, "a", 0);
        assert_int_equal(watched->seen.count, parts_in(s.world, watched == &s ? "scene" : "annex"));
        draws_in_annex += annex.seen.count;
    }
    assert_true(draws_in_annex > 100);
    assert_true(ens_restore(s.world, empty, strlen(empty), NULL));
    free(empty);
    free(saved);
    ens_feed_free(annex.seen.feed);
    close_stage(&s);
}

static bool define_things(ens_allocator alloc, void *user) {
    (void)user;
    ens_world *world = ens_world_make(&(ens_world_desc){.alloc = alloc});
    bool works = ens_define_mesh(world, "m", &(ens_mesh_desc){0}, NULL) &&
                 ens_define_mesh(world, "m", &(ens_mesh_desc){.shape = ENS_SOLID_PLANE}, NULL) &&
                 ens_define_material(world, "m", &(ens_surface){0}, NULL) &&
                 ens_transact(world, &(ens_op){ENS_OP_CREATE, .id = "x"}, 1, NULL) &&
                 ens_turn_part(world, ens_find_entity(world, "x"), 0, &ENS_QUAT_IDENTITY, NULL);
    ens_world_free(world);
    return works;
}

static void memory_can_run_out_anywhere(void **state) {
    (void)state;
    test_fail_each_allocation(define_things, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_face_outward_and_have_their_volumes),
        test_in_folder(a_mesh_can_be_defined_late_and_again),
        test_in_folder(a_part_can_be_turned),
        test_in_folder(pieces_belong_to_their_scene),
        test_in_folder(a_snapshot_fits_the_same_level_built_again),
        test_in_folder(any_run_of_deltas_equals_a_baseline_in_each_place),
        cmocka_unit_test(memory_can_run_out_anywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
