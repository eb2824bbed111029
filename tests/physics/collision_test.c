#include "capsule_judge.h"
#include "colliders.h"

#include "physics/collide/collision.h"
#include "world/shapes.h"

typedef struct yard {
    ens_world *world;
    ens_collision *collision;
} yard;

static bool define_shapes(ens_world *world) {
    for (ens_solid_shape shape = 0; shape <= ENS_SOLID_PLANE; shape++) {
        ens_mesh_desc desc = {.shape = shape};
        if (!ens_define_mesh(world, ens_solid_shape_name(shape), &desc, NULL)) return false;
    }
    ens_mesh_desc hanging = {.shape = ENS_SOLID_CONE, .scale = 2, .mirror_y = true};
    return ens_define_mesh(world, "hanging cone", &hanging, NULL);
}

static yard open_yard(ens_allocator alloc) {
    yard made = {.world = ens_world_make(&(ens_world_desc){.alloc = alloc})};
    made.collision = ens_collision_make(made.world, NULL);
    assert_true(made.collision && define_shapes(made.world));
    return made;
}

static void close_yard(yard *y) {
    ens_collision_free(y->collision);
    ens_world_free(y->world);
}

static bool try_to_add(ens_world *world, const char *id, const char *mesh, ens_pose pose) {
    ens_collider collider = collider_with("");
    ens_op ops[] = {
        {ENS_OP_CREATE, .id = id},
        {ENS_OP_SET, ENS_TRANSFORM, .value = &pose},
        {ENS_OP_SET, ENS_PLACE_MEMBERSHIP, .value = &(ens_place_membership){"scene"}},
        {ENS_OP_SET, ENS_RENDER_MESH, .value = &(ens_render_mesh){.asset_id = mesh}},
        {ENS_OP_SET, ENS_COLLIDER, .value = &collider},
    };
    return ens_transact(world, ops, ENS_COUNT(ops), NULL);
}

static ens_entity add(const yard *y, const char *id, const char *mesh, ens_pose pose) {
    assert_true(try_to_add(y->world, id, mesh, pose));
    return ens_find_entity(y->world, id);
}

static void update(const yard *y) {
    assert_true(ens_collision_update(y->collision, NULL, NULL));
}

static const char *id_of(const yard *y, const ens_contact *contact) {
    return ens_entity_id(y->world, contact->entity);
}

static test_path numbered(size_t number) {
    test_path id;
    snprintf(id.text, sizeof id.text, "e%04zu", number);
    return id;
}

static void primitives_and_proxies_are_hit_where_they_are(void **state) {
    (void)state;
    yard y = open_yard((ens_allocator){0});
    static const struct {
        const char *mesh, *proxy;
        double top;
    } cases[] = {{"box", "", 0.5},          {"cylinder", "", 0.5},   {"cone", "", 0},
                 {"plane", "", 0},          {"hanging cone", "", 1}, {"cone", "bounds", 0.5},
                 {"plane", "bounds", 0},    {"box", "cone", 0},      {"nothing", "box", 0.5},
                 {"box", "hanging cone", 1}};
    for (size_t i = 0; i < ENS_COUNT(cases); i++) {
        add(&y, numbered(i).text, cases[i].mesh, pose_at(5 * (double)i, 2, 0));
        set_collider(y.world, numbered(i).text, collider_with(cases[i].proxy));
        ens_contact contact = drop_on(y.collision, 5 * (double)i, 0.25);
        assert_near(contact.point.y, 2 + cases[i].top, 1e-7);
        assert_near(contact.distance, 998 - cases[i].top, 1e-7);
        assert_true(contact.normal.y > 0.4);
        assert_string_equal(id_of(&y, &contact), numbered(i).text);
    }
    assert_int_equal(y.collision->hulls.all.count, 6); /* the two cones are one */

    add(&y, "late", "nothing", pose_at(-9, 0, 0));
    assert_true(isnan(drop_on(y.collision, -9, 0).point.y));
    set_collider(y.world, "late", collider_with("later"));
    assert_true(isnan(drop_on(y.collision, -9, 0).point.y));
    assert_true(ens_define_mesh(y.world, "later", &(ens_mesh_desc){.scale = 6}, NULL));
    assert_near(drop_on(y.collision, -9, 0).point.y, 3, 0);
    close_yard(&y);
}

/* The id that all three queries meet, straight down from above the origin; "" for none. */
static const char *met_by(const yard *y, ens_filter filter) {
    ens_contact ray = {0}, sweep = {0}, overlap = {0};
    ens_capsule ball = {{0, 50, 0}, {0, 50, 0}, 0.1}, pole = {{0, 50, 0}, {0, -50, 0}, 0.1};
    ens_collide_ray(y->collision, &filter, &(ens_ray){ball.a, .direction = {0, -1, 0}}, &ray);
    ens_collide_sweep(y->collision, &filter, &ball, (ens_vec3){0, -100, 0}, &sweep);
    ens_collide_overlap(y->collision, &filter, &pole, &overlap, 1);
    assert_true(ray.entity.slot == sweep.entity.slot && ray.entity.slot == overlap.entity.slot);
    return ray.entity.slot ? id_of(y, &ray) : "";
}

static void a_filter_chooses_by_group_mask_sensor_and_place(void **state) {
    (void)state;
    yard y = open_yard((ens_allocator){0});
    static const ens_collider colliders[] = {{"", .enabled = false, .groups = 7, .mask = 7},
                                             {"", true, .sensor = true, .groups = 1, .mask = 1},
                                             {"", true, .groups = 2, .mask = 1},
                                             {"", true, .groups = 1, .mask = 4},
                                             {"", true, .groups = 3, .mask = 3}};
    for (size_t i = 0; i < ENS_COUNT(colliders); i++) {
        add(&y, numbered(i).text, "box", pose_at(0, -2 * (double)i, 0));
        set_collider(y.world, numbered(i).text, colliders[i]);
    }
    assert_string_equal(met_by(&y, (ens_filter){0}), "");
    update(&y);
    ens_entity second = ens_find_entity(y.world, "e0002");
    assert_string_equal(met_by(&y, (ens_filter){0}), "e0002");
    assert_string_equal(met_by(&y, (ens_filter){.sensors = true}), "e0001");
    assert_string_equal(met_by(&y, (ens_filter){.sensors = true, .mask = 2}), "");
    assert_string_equal(met_by(&y, (ens_filter){.mask = 1}), "e0003");
    assert_string_equal(met_by(&y, (ens_filter){.groups = 2}), "e0004");
    assert_string_equal(met_by(&y, (ens_filter){.groups = 4, .mask = 2}), "");
    assert_string_equal(met_by(&y, (ens_filter){.ignored = second}), "e0003");

    assert_true(ens_set_place(y.world, second, "cellar", NULL));
    assert_true(ens_collision_update(y.collision, "cellar", NULL));
    assert_string_equal(met_by(&y, (ens_filter){.place = "cellar"}), "e0002");
    assert_string_equal(met_by(&y, (ens_filter){0}), "e0002"); /* as of its last update */
    update(&y);
    assert_string_equal(met_by(&y, (ens_filter){0}), "e0003");
    set_collider(y.world, "e0000", collider_with(""));
    update(&y);
    assert_string_equal(met_by(&y, (ens_filter){0}), "e0000");
    assert_int_equal(y.collision->hulls.all.count, 1);
    close_yard(&y);
}

static void a_primitive_or_a_box_overlaps_what_is_inside_it(void **state) {
    (void)state;
    yard y = open_yard((ens_allocator){0});
    const char *const meshes[] = {"box", "sphere", "cylinder", "hanging cone", "plane"};
    for (size_t i = 0; i < ENS_COUNT(meshes); i++) {
        add(&y, numbered(i).text, meshes[i], (ens_pose){{0}, ENS_QUAT_IDENTITY, {20, 10, 20}});
    }
    update(&y);
    ens_contact found[5];
    ens_capsule capsule = {{0, 2, 0}, {0, 3, 0}, 0.25};
    assert_int_equal(ens_collide_overlap(y.collision, NULL, &capsule, found, 5), 4);
    assert_near(found[0].distance, 3.25, 1e-12);
    assert_vector(found[0].normal, 0, 1, 0, 0);
    assert_vector(found[0].point, 0, 5, 0, 1e-12);
    for (size_t i = 0; i < 4; i++) assert_string_equal(id_of(&y, &found[i]), numbered(i).text);

    ens_capsule corner = {{9, 4, 9}, {9, 4.5, 9}, 0.25};
    assert_int_equal(ens_collide_overlap(y.collision, NULL, &corner, found, 5), 2);
    assert_string_equal(id_of(&y, &found[1]), "e0003");
    close_yard(&y);
}

static void many_overlaps_come_in_the_order_of_their_ids(void **state) {
    (void)state;
    enum { COUNT = 700 };
    yard y = open_yard((ens_allocator){0});
    for (size_t i = 0; i < COUNT; i++) {
        add(&y, numbered(i * 337 % COUNT).text, "plane", pose_at(0, (double)i, 0));
    }
    update(&y);
    ens_contact found[COUNT];
    ens_capsule pole = {{0, -1, 0}, {0, COUNT, 0}, 0.1};
    const size_t capacities[] = {0, 3, 256, 600, COUNT};
    for (size_t i = 0; i < ENS_COUNT(capacities); i++) {
        assert_int_equal(ens_collide_overlap(y.collision, NULL, &pole, found, capacities[i]),
                         COUNT);
        for (size_t j = 0; j < capacities[i]; j++) {
            assert_string_equal(id_of(&y, &found[j]), numbered(j).text);
        }
    }
    close_yard(&y);
}

static void a_capsule_slides_over_tiles_and_never_falls_between_them(void **state) {
    (void)state;
    const double distances[] = {0, 999000.1};
    for (size_t far = 0; far < ENS_COUNT(distances); far++) {
        yard y = open_yard((ens_allocator){0});
        ens_pose pose = {{distances[far], distances[far], -distances[far]},
                         ens_quat_from_degrees((ens_vec3){11, 33, 7}),
                         {0.7, 1, 1.3}};
        ens_entity floor = add_node(y.world, "floor", NULL, pose);
        for (size_t i = 0; i < 36; i++) {
            size_t row = i / 6;
            ens_entity tile =
                add(&y, numbered(i).text, "box", pose_at((double)(i % 6), -0.5, (double)row));
            assert_true(ens_set_parent(y.world, tile, floor, ENS_KEEP_LOCAL_POSE, NULL));
        }
        update(&y);
        ens_mat4 frame = ens_mat4_from_pose(&pose);
        ens_vec3 up = ens_mat4_column(&frame, 1);
        test_random random = {3};
        for (size_t i = 0; i < 150; i++) {
            ens_vec3 seam = {0.5 + (double)test_below(&random, 5), 0, 0.5 * (double)(i % 10)};
            ens_vec3 foot = point_along(ens_mat4_point(&frame, seam), up, 5);
            ens_capsule capsule = {foot, point_along(foot, up, 1), i % 3 ? 0.3 : 0};
            ens_contact contact;
            assert_true(
                ens_collide_sweep(y.collision, NULL, &capsule, ens_vec3_scale(up, -1e5), &contact));
            assert_near(contact.distance, 5 - capsule.radius, 1e-7);
            if (capsule.radius == 0) continue;
            assert_near(ens_vec3_dot(contact.normal, up), 1, 1e-9);

            capsule = moved_by(capsule, up, -contact.distance);
            ens_vec3 across = random_point(&random, 9);
            across = ens_mat4_direction(&frame, (ens_vec3){across.x, 0, across.z});
            assert_false(ens_collide_sweep(y.collision, NULL, &capsule, across, &contact));
        }
        close_yard(&y);
    }
}

static ens_pose random_pose(test_random *random, double reach) {
    ens_pose pose = {.at = random_point(random, reach)};
    pose.rotation = ens_quat_from_degrees(random_point(random, 180));
    pose.scale = ens_vec3_add((ens_vec3){2, 2, 2}, random_point(random, 1.5));
    return pose;
}

typedef ENS_ARRAY(face) face_list;

static void add_cone(face_list *faces, const ens_mat4 *matrix) {
    ens_model_primitive *cone = ens_solid_shape_make(NULL, ENS_SOLID_CONE);
    assert_non_null(cone);
    for (size_t i = 0; i < cone->triangle_count; i++) {
        ens_vec3 at[3];
        for (size_t j = 0; j < 3; j++) {
            const float *p = &cone->positions[(size_t)3 * cone->indices[3 * i + j]];
            at[j] = ens_mat4_point(matrix, (ens_vec3){2 * p[0], -2 * p[1], 2 * p[2]});
        }
        assert_true(ens_array_push(NULL, faces, (face){at[0], at[2], at[1]}));
    }
    ens_free(NULL, cone);
}

/* Each triangle alone has had its own judge. This is about which of them a query looks at. */
static void queries_agree_with_trying_every_triangle(void **state) {
    (void)state;
    yard y = open_yard((ens_allocator){0});
    test_random random = {11};
    face_list faces = {0};
    ens_entity shear = add_node(y.world, "shear", NULL, random_pose(&random, 1));
    for (size_t i = 0; i < 8; i++) {
        ens_entity cone = add(&y, numbered(i).text, "hanging cone", random_pose(&random, 4));
        assert_true(ens_set_parent(y.world, cone, shear, ENS_KEEP_LOCAL_POSE, NULL));
        ens_mat4 matrix;
        ens_entity_matrix(y.world, cone, &matrix);
        add_cone(&faces, &matrix);
    }
    update(&y);
    size_t hits = 0;
    for (size_t i = 0; i < 200; i++) {
        ens_vec3 from = random_point(&random, 14);
        ens_capsule capsule = {from, ens_vec3_add(from, random_point(&random, 2)), 0.6};
        ens_vec3 motion = ens_vec3_sub(random_point(&random, 10), from);
        ens_contact wanted = {.distance = ens_vec3_length(motion)}, got = wanted;
        ens_vec3 direction = ens_vec3_normalize(motion);
        for (size_t j = 0; j < faces.count; j++) {
            const face *f = &faces.items[j];
            ens_placed_triangle triangle = {{f->a, f->b, f->c}, .normal = normal_of(f)};
            ens_sweep_triangle(&capsule, direction, &triangle, &wanted);
        }
        bool is_hit = ens_collide_sweep(y.collision, NULL, &capsule, motion, &got);
        assert_near(got.distance, wanted.distance, 1e-7);
        if (!is_hit || ens_collide_overlap(y.collision, NULL, &capsule, NULL, 0) > 0) continue;
        hits++;
        assert_true(ens_vec3_dot(got.normal, got.face_normal) > -1 + 1e-6);
        ens_capsule before = moved_by(capsule, direction, got.distance - 1e-4);
        ens_capsule after = moved_by(capsule, direction, got.distance + 1e-4);
        assert_int_equal(ens_collide_overlap(y.collision, NULL, &before, NULL, 0), 0);
        assert_int_equal(ens_collide_overlap(y.collision, NULL, &after, &wanted, 1), 1);
        assert_string_equal(id_of(&y, &wanted), id_of(&y, &got));
        assert_near(wanted.distance, -1e-4 * ens_vec3_dot(got.normal, direction), 1e-6);
    }
    assert_in_range(hits, 40, 180);
    ens_array_free(NULL, &faces);
    close_yard(&y);
}

typedef struct digest {
    const yard *y;
    uint64_t hash;
} digest;

static void digest_entity(digest *self, ens_entity entity) {
    const char *id = entity.slot ? ens_entity_id(self->y->world, entity) : "";
    self->hash = ens_hash(id, strlen(id), self->hash);
}

static void digest_triangle(void *user, const ens_placed_triangle *triangle) {
    digest *self = user;
    self->hash = ens_hash(triangle->corners, sizeof triangle->corners, self->hash);
    digest_entity(self, triangle->entity);
}

static uint64_t digest_of(const yard *y) {
    test_random random = {2};
    digest all = {y, 0};
    for (size_t i = 0; i < 12; i++) {
        ens_vec3 from = random_point(&random, 4), down = {0, -9, 0};
        ens_capsule capsule = {from, ens_vec3_add(from, (ens_vec3){0, 1, 0}), 0.4};
        ens_contact found[6] = {0};
        ens_collide_ray(y->collision, NULL, &(ens_ray){from, .direction = down}, &found[0]);
        ens_collide_sweep(y->collision, NULL, &capsule, down, &found[1]);
        all.hash += ens_collide_overlap(y->collision, NULL, &capsule, &found[2], 4);
        for (size_t j = 0; j < ENS_COUNT(found); j++) {
            digest_entity(&all, found[j].entity);
            found[j].entity = (ens_entity){0};
        }
        all.hash = ens_hash(found, sizeof found, all.hash);
        ens_visit_triangles(y->collision, NULL, (ens_bounds){capsule.a, capsule.b}, digest_triangle,
                            &all);
    }
    return all.hash;
}

/* Wide boxes at whole numbers, so that many are met at the very same distance. */
static void change_something(const yard *y, test_random *random) {
    test_path id = numbered(test_below(random, 80));
    ens_vec3 at = random_point(random, 4);
    ens_pose pose = {{round(at.x), round(at.y), round(at.z)}, ENS_QUAT_IDENTITY, {4, 1, 4}};
    ens_entity entity = ens_find_entity(y->world, id.text);
    if (!entity.slot) {
        add(y, id.text, "box", pose);
    } else if (test_below(random, 3) == 0) {
        assert_true(ens_destroy_entity(y->world, entity, NULL));
    } else {
        set_pose(y->world, id.text, pose, "");
    }
}

static void results_do_not_depend_on_history(void **state) {
    (void)state;
    yard y = open_yard((ens_allocator){0});
    test_random random = {9};
    uint64_t last = 0;
    for (size_t round = 0; round < 12; round++) {
        for (size_t i = 0; i < 20; i++) {
            for (size_t n = test_below(&random, 6); n > 0; n--) change_something(&y, &random);
            update(&y);
        }
        yard fresh = open_yard((ens_allocator){0});
        const char *snapshot = ens_snapshot(y.world);
        assert_true(ens_restore(fresh.world, snapshot, strlen(snapshot), NULL));
        update(&fresh);
        uint64_t now = digest_of(&y);
        assert_true(now == digest_of(&fresh) && now != last);
        last = now;
        close_yard(&fresh);
    }
    close_yard(&y);
}

static void an_update_rebuilds_only_what_moves(void **state) {
    (void)state;
    test_heap heap = {0};
    yard y = open_yard(test_allocator(&heap));
    for (size_t i = 0; i < 2000; i++)
        add(&y, numbered(i).text, "box", pose_at(2 * (double)i, 0, 0));
    update(&y);
    for (int tick = 1; tick <= 30; tick++) {
        for (size_t i = 0; i < 5; i++)
            set_pose(y.world, numbered(i).text, pose_at(2 * (double)i, tick, 0), "");
        size_t before = heap.peak_bytes = heap.live_bytes;
        assert_near(drop_on(y.collision, 8, 0).point.y, tick + 0.5, 0);
        assert_true(heap.peak_bytes - before < 10000);
    }
    size_t calls = heap.calls;
    assert_near(drop_on(y.collision, 10, 0).point.y, 0.5, 0);
    digest_of(&y);
    assert_int_equal(heap.calls, calls);
    close_yard(&y);
}

static void a_failed_update_leaves_the_place_as_it_was(void **state) {
    (void)state;
    test_heap heap = {0};
    yard y = open_yard(test_allocator(&heap));
    test_random random = {1};
    size_t failures = 0;
    for (size_t round = 0; round < 4; round++) {
        uint64_t before = digest_of(&y);
        add(&y, ens_solid_shape_name(round), ens_solid_shape_name(round), pose_at(0, 0, 0));
        for (size_t i = 0; i < 9; i++)
            add(&y, numbered(100 * round + i).text, "box", pose_at((double)i, 0, 0));
        for (size_t i = 0; i < 9; i++)
            set_pose(y.world, numbered(i).text, random_pose(&random, 3), "");
        for (size_t n = 1;; n++, failures++) {
            ens_report report = {0};
            heap.fail_at = heap.calls + n;
            if (ens_collision_update(y.collision, NULL, &report)) break;
            assert_codes(&report, "out-of-memory");
            ens_report_free(&report);
            assert_true(digest_of(&y) == before);
        }
        assert_true(heap.calls < heap.fail_at && digest_of(&y) != before);
        heap.fail_at = 0;
    }
    assert_true(failures > 30);
    close_yard(&y);
    assert_int_equal(heap.live_blocks, 0);
}

static bool make_and_update(ens_allocator alloc, void *user) {
    (void)user;
    yard y = {.world = ens_world_make(&(ens_world_desc){.alloc = alloc})};
    bool is_whole = ens_define_mesh(y.world, "box", &(ens_mesh_desc){0}, NULL) &&
                    try_to_add(y.world, "a", "box", pose_at(0, 0, 0));
    if (is_whole) y.collision = ens_collision_make(y.world, NULL);
    for (size_t i = 0; i < 20; i++) {
        is_whole = is_whole && y.collision && try_to_add(y.world, numbered(i).text, "box", AT_REST);
    }
    is_whole = is_whole && ens_collision_update(y.collision, NULL, NULL);
    close_yard(&y);
    return is_whole;
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    test_fail_each_allocation(make_and_update, NULL);
}

static void senseless_queries_meet_nothing(void **state) {
    (void)state;
    yard y = open_yard((ens_allocator){0});
    add(&y, "a", "box", AT_REST);
    update(&y);
    assert_refused(ens_collision_make(y.world, &report), "invalid-value");
    ens_contact contact = {.distance = -7};
    const ens_vec3 ways[] = {{0, 0, 0}, {0, NAN, 0}, {0, -INFINITY, 0}}, down = {0, -9, 0};
    ens_capsule ball = {{0, 2, 0}, {0, 2, 0}, 1};
    for (size_t i = 0; i < ENS_COUNT(ways); i++) {
        assert_false(
            ens_collide_ray(y.collision, NULL, &(ens_ray){ball.a, .direction = ways[i]}, &contact));
        assert_false(ens_collide_sweep(y.collision, NULL, &ball, ways[i], &contact));
    }
    const ens_capsule capsules[] = {
        {.radius = -1}, {.radius = NAN}, {.radius = INFINITY}, {.b.x = NAN, .radius = 1}};
    for (size_t i = 0; i < ENS_COUNT(capsules); i++) {
        assert_false(ens_collide_sweep(y.collision, NULL, &capsules[i], down, &contact));
        assert_int_equal(ens_collide_overlap(y.collision, NULL, &capsules[i], &contact, 1), 0);
    }
    assert_false(ens_collide_sweep(NULL, NULL, &ball, down, &contact));
    assert_false(
        ens_collide_sweep(y.collision, &(ens_filter){.place = "x"}, &ball, down, &contact));
    assert_near(contact.distance, -7, 0);
    assert_true(ens_collide_sweep(y.collision, NULL, &ball, (ens_vec3){0, -1e300, 0}, &contact));
    assert_near(contact.distance, 0.5, 1e-12);
    close_yard(&y);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(primitives_and_proxies_are_hit_where_they_are),
        cmocka_unit_test(a_filter_chooses_by_group_mask_sensor_and_place),
        cmocka_unit_test(a_primitive_or_a_box_overlaps_what_is_inside_it),
        cmocka_unit_test(many_overlaps_come_in_the_order_of_their_ids),
        cmocka_unit_test(a_capsule_slides_over_tiles_and_never_falls_between_them),
        cmocka_unit_test(queries_agree_with_trying_every_triangle),
        cmocka_unit_test(results_do_not_depend_on_history),
        cmocka_unit_test(an_update_rebuilds_only_what_moves),
        cmocka_unit_test(a_failed_update_leaves_the_place_as_it_was),
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(senseless_queries_meet_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
