#include "world/stage.h"

#include "capsule_judge.h"
#include "colliders.h"

#include "ensemble/preset_scene.h"
#include "physics/nearby.h"

#define HILLS "{'id':'land','at':[30,-4,10],'features':{'terrain':{'seed':5}}}"
#define GROUND "{'id':'g','at':[7,2,0],'features':{'ground':{'width':61.5,'height':50}}}"

/* A square 26 m across, whose inner half is 4 m above the land at its middle. */
#define MOUND(at)                                                                                  \
    "{'id':'p','at':" at ",'features':{'province':{'amplitude':10,"                                \
    "'footprint':[[13,13],[-13,13],[-13,-13],[13,-13]],'falloff':[[0,1],[0.5,1],[1,0]],"           \
    "'shape':[[0,0.9],[1,0.9]]}}}"

typedef ENS_ARRAY(face) face_list;

static ens_collision *open_land(stage *s, const char *pieces) {
    s->place = "elsewhere"; /* drawing terrain is slow, so it waits until it is wanted */
    s->presets[0] = ens_add_scene_preset;
    show(s, pieces, "");
    ens_collision *collision = ens_collision_make(s->world, NULL);
    assert_true(ens_collision_update(collision, NULL, NULL));
    return collision;
}

static void close_land(stage *s, ens_collision *collision) {
    ens_collision_free(collision);
    close_stage(s);
}

static void a_ground_is_a_rectangle_in_group_one(void **state) {
    (void)state;
    stage s = {0};
    ens_collision *collision = open_land(&s, GROUND);
    ens_contact contact = drop_on(collision, 37.7, -24.9);
    assert_vector(contact.point, 37.7, 2, -24.9, 1e-12);
    assert_vector(contact.normal, 0, 1, 0, 0);
    assert_int_equal(contact.entity.slot, 0);
    assert_true(isnan(drop_on(collision, 37.8, 0).point.y));

    ens_capsule capsule = {{7, 2.25, 0}, {7, 3, 0}, 0.5};
    assert_int_equal(ens_collide_overlap(collision, NULL, &capsule, &contact, 1), 1);
    assert_near(contact.distance, 0.25, 1e-12);
    assert_int_equal(ens_collide_overlap(collision, &(ens_filter){.mask = 2}, &capsule, NULL, 0),
                     0);
    assert_int_equal(
        ens_collide_overlap(collision, &(ens_filter){.sensors = true}, &capsule, NULL, 0), 0);

    assert_true(ens_move_root(s.scene, &(ens_insertion){.at = {0, 5, 0}}, NULL));
    assert_near(drop_on(collision, 0, 0).point.y, 7, 0);
    close_land(&s, collision);
}

/* Drops a ray on the middle of each drawn triangle that is wholly within `reach` of (x, z). */
static void assert_hit_as_drawn(stage *s, ens_collision *collision, double x, double z,
                                double reach) {
    ens_vec3 eye = {x, drop_on(collision, x, z).point.y + 2, z};
    ens_feed_free(s->seen.feed);
    s->seen.count = 0;
    s->seen.feed = ens_feed_make(s->world, NULL);
    ens_feed_focus(s->seen.feed, eye, eye);
    assert_true(watch(&s->seen, NULL));
    size_t count = 0;
    for (const seen_draw *seen = s->seen.draws; seen < s->seen.draws + s->seen.count; seen++) {
        if (fabs(seen->corner.x - x) > 32 || fabs(seen->corner.z - z) > 32) continue;
        const ens_model_primitive *mesh = primitive_of(s->seen.last.catalog, seen->geometry);
        for (size_t i = 0; i < mesh->triangle_count; i += 3) {
            ens_vec3 at[3], middle = {0};
            for (size_t j = 0; j < 3; j++) {
                const float *p = &mesh->positions[(size_t)3 * mesh->indices[3 * i + j]];
                at[j] = ens_mat4_point(&seen->draw.matrix, (ens_vec3){p[0], p[1], p[2]});
                middle = point_along(middle, at[j], 1.0 / 3);
            }
            if (fabs(middle.x - x) > reach || fabs(middle.z - z) > reach) continue;
            ens_contact contact = drop_on(collision, middle.x, middle.z);
            assert_near(contact.point.y, middle.y, 2e-5);
            assert_near(ens_vec3_dot(contact.normal, normal_of(&(face){at[0], at[1], at[2]})), 1,
                        1e-6);
            count++;
        }
    }
    assert_true(count > 100);
}

static void it_is_hit_where_it_is_drawn(void **state) {
    (void)state;
    stage s = {0};
    ens_collision *collision = open_land(&s, HILLS "," MOUND("[-300.3,0,200.7]"));
    assert_hit_as_drawn(&s, collision, -300, 260, 12);
    assert_hit_as_drawn(&s, collision, -305, 205, 4);

    reshow(&s, GROUND "," MOUND("[30.3,0,0.7]"));
    assert_hit_as_drawn(&s, collision, 35, 8, 4);
    assert_near(drop_on(collision, 30, 0).point.y, 6, 1e-12);
    assert_near(drop_on(collision, 17, 0).point.y, 2, 0);
    assert_near(drop_on(collision, -20, 20).point.y, 2, 0);
    assert_true(isnan(drop_on(collision, 37.8, 0).point.y));
    close_land(&s, collision);
}

static void collect(void *user, const ens_placed_triangle *triangle) {
    const ens_vec3 *at = triangle->corners;
    assert_true(ens_array_push(NULL, (face_list *)user, (face){at[0], at[1], at[2]}));
}

static void slanting_queries_agree_with_trying_every_triangle(void **state) {
    (void)state;
    stage s = {0};
    ens_collision *collision = open_land(&s, HILLS "," MOUND("[-300.3,0,200.7]"));
    ens_vec3 middle = drop_on(collision, -312, 214).point;
    face_list faces = {0};
    ens_vec3 half = {3, 50, 3};
    ens_visit_triangles(collision, NULL,
                        (ens_bounds){ens_vec3_sub(middle, half), ens_vec3_add(middle, half)},
                        collect, &faces);
    test_random random = {8};
    size_t hits = 0;
    for (size_t i = 0; i < 80; i++) {
        ens_vec3 from = ens_vec3_add(middle, random_point(&random, 2.5));
        ens_vec3 motion = ens_vec3_sub(ens_vec3_add(middle, random_point(&random, 2.5)), from);
        ens_ray ray = {from, ens_vec3_normalize(motion), .max_distance = ens_vec3_length(motion)};
        ens_capsule capsule = {from, ens_vec3_add(from, (ens_vec3){0, 0.5, 0}), 0.3};
        ens_contact by_ray = {.distance = ray.max_distance}, by_sweep = by_ray, wanted = by_ray;
        double nearest = ray.max_distance;
        for (const face *f = faces.items; f < faces.items + faces.count; f++) {
            nearest = fmin(nearest, distance_to(f, from, ray.direction, false));
            ens_placed_triangle triangle = {{f->a, f->b, f->c}, .normal = normal_of(f)};
            ens_sweep_triangle(&capsule, ray.direction, &triangle, &wanted);
        }
        hits += ens_collide_ray(collision, NULL, &ray, &by_ray);
        ens_collide_sweep(collision, NULL, &capsule, motion, &by_sweep);
        assert_near(by_ray.distance, nearest, 1e-9);
        assert_near(by_sweep.distance, wanted.distance, 1e-7);
    }
    assert_in_range(hits, 20, 70);
    ens_array_free(NULL, &faces);
    close_land(&s, collision);
}

static void no_crack_opens_around_a_province(void **state) {
    (void)state;
    stage s = {0};
    ens_collision *collision = open_land(&s, HILLS "," MOUND("[-300,0,200.7]"));
    test_random random = {6};
    for (int i = 0; i < 600; i++) {
        double x = -316 + i % 6, z = 185 + i % 5, along = test_between(&random, -16, 16);
        assert_near(drop_on(collision, x - 1e-7, 200 + along).point.y,
                    drop_on(collision, x + 1e-7, 200 + along).point.y, 1e-5);
        assert_near(drop_on(collision, -300 + along, z - 1e-7).point.y,
                    drop_on(collision, -300 + along, z + 1e-7).point.y, 1e-5);
    }
    close_land(&s, collision);
}

static void a_query_over_endless_terrain_ends(void **state) {
    (void)state;
    stage s = {0};
    ens_collision *collision = open_land(&s, HILLS);
    const ens_ray misses[] = {{{0, 290, 0}, .direction = {1, 0, 0.3}},
                              {{0, 200, 0}, .direction = {0.1, 1, 0}},
                              {{0, -9, 0}, .direction = {0, -1, 0}},
                              {{1e300, 500, 0}, .direction = {0, -1, 0}}};
    for (size_t i = 0; i < ENS_COUNT(misses); i++) {
        assert_false(ens_collide_ray(collision, NULL, &misses[i], NULL));
    }
    ens_capsule high = {{0, 400, 0}, {0, 401, 0}, 0.3};
    assert_false(ens_collide_sweep(collision, NULL, &high, (ens_vec3){1e300, 0, 0}, NULL));

    const ens_ray hits[] = {{{9e5, 1e6, -9e5}, .direction = {0, -1, 0}},
                            {{0, 9000, 0}, .direction = {-1, -0.2, 0.4}}};
    for (size_t i = 0; i < ENS_COUNT(hits); i++) {
        ens_contact contact;
        double height;
        assert_true(ens_collide_ray(collision, NULL, &hits[i], &contact));
        assert_true(ens_world_ground_height(s.world, contact.point.x, contact.point.z, &height));
        assert_near(contact.point.y, height, 0.05);
    }

    /* With no update since, it must not read the terrain that is gone. */
    reshow(&s, "{'id':'rock','mesh':'wedge'}");
    assert_false(ens_collide_ray(collision, NULL, &hits[0], NULL));
    close_land(&s, collision);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(a_ground_is_a_rectangle_in_group_one),
        test_in_folder(it_is_hit_where_it_is_drawn),
        test_in_folder(slanting_queries_agree_with_trying_every_triangle),
        test_in_folder(no_crack_opens_around_a_province),
        test_in_folder(a_query_over_endless_terrain_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
