/* With a number for its argument, it tries that many random cases. */
#include "capsule_judge.h"

#include "physics/nearby.h"

static size_t case_count = 400;

static const face floor_face = {{0, 0, 0}, {0, 0, 10}, {10, 0, 0}};

static ens_placed_triangle placed(const face *f) {
    return (ens_placed_triangle){{f->a, f->b, f->c}, .normal = normal_of(f)};
}

static ens_capsule upright(double x, double y, double z) {
    return (ens_capsule){{x, y, z}, {x, y + 1, z}, 0.5};
}

/* Its distance is INFINITY for a miss. */
static ens_contact swept(ens_capsule capsule, ens_vec3 motion, const face *f) {
    ens_placed_triangle triangle = placed(f);
    ens_contact contact = {.distance = ens_vec3_length(motion)};
    bool hits = ens_sweep_triangle(&capsule, ens_vec3_normalize(motion), &triangle, &contact);
    return hits ? contact : (ens_contact){.distance = INFINITY};
}

static void a_sweep_stops_at_a_face_an_edge_and_a_corner(void **state) {
    (void)state;
    ens_contact contact = swept(upright(2, 1e6, 3), (ens_vec3){0, -3e6, 0}, &floor_face);
    assert_near(contact.distance, 1e6 - 0.5, 1e-9);
    assert_vector(contact.point, 2, 0, 3, 1e-9);
    assert_vector(contact.normal, 0, 1, 0, 0);

    contact = swept(upright(2, -9, 3), (ens_vec3){0, 20, 0}, &floor_face);
    assert_near(contact.distance, 7.5, 1e-12);
    assert_vector(contact.normal, 0, -1, 0, 0);
    assert_vector(contact.face_normal, 0, 1, 0, 0);

    contact = swept(upright(-0.3, 5, 3), (ens_vec3){0, -9, 0}, &floor_face);
    assert_near(contact.distance, 4.6, 1e-8);
    assert_vector(contact.point, 0, 0, 3, 1e-12);
    assert_vector(contact.normal, -0.6, 0.8, 0, 1e-7);

    contact = swept(upright(-3, -0.5, -4), (ens_vec3){6, 0, 8}, &floor_face);
    assert_near(contact.distance, 4.5, 1e-12);
    assert_vector(contact.point, 0, 0, 0, 1e-12);
    assert_vector(contact.normal, -0.6, 0, -0.8, 1e-12);

    ens_capsule lying = {{-2, 0, 1}, {-2, 0, 4}, 0.5}, point = {{1, 2, 1}, {1, 2, 1}, 0};
    assert_near(swept(lying, (ens_vec3){9, 0, 0}, &floor_face).distance, 1.5, 1e-12);
    assert_near(swept(point, (ens_vec3){0, -9, 0}, &floor_face).distance, 2, 1e-7);
    assert_true(isinf(swept(upright(2, 5, 3), (ens_vec3){0, -4.4, 0}, &floor_face).distance));
    assert_true(isinf(swept(upright(-0.51, 5, 3), (ens_vec3){0, -9, 0}, &floor_face).distance));
}

static void what_it_touches_already_counts_only_if_it_goes_deeper(void **state) {
    (void)state;
    const double heights[] = {0.5, 0.2, 0, -0.2};
    for (size_t i = 0; i < ENS_COUNT(heights); i++) {
        ens_capsule capsule = upright(2, heights[i], 3);
        assert_near(swept(capsule, (ens_vec3){1, -0.001, 0}, &floor_face).distance, 0, 0);
        assert_true(isinf(swept(capsule, (ens_vec3){30, 0, 1}, &floor_face).distance));
        assert_true(isinf(swept(capsule, (ens_vec3){0, 1, 0}, &floor_face).distance));
    }
}

static void an_overlap_gives_its_depth_and_the_way_out(void **state) {
    (void)state;
    static const struct {
        ens_vec3 a;
        double depth;
        ens_vec3 normal;
    } cases[] = {{{2, 0.4, 3}, 0.1, {0, 1, 0}},
                 {{2, -0.2, 3}, 0.7, {0, 1, 0}},
                 {{2, -0.9, 3}, 0.6, {0, -1, 0}},
                 {{-0.25, -0.5, 3}, 0.25, {-1, 0, 0}},
                 {{-0.15, 0.2, 3}, 0.25, {-0.6, 0.8, 0}}};
    ens_placed_triangle triangle = placed(&floor_face);
    ens_contact contact;
    for (size_t i = 0; i < ENS_COUNT(cases); i++) {
        ens_capsule capsule = upright(cases[i].a.x, cases[i].a.y, cases[i].a.z);
        assert_true(ens_overlap_triangle(&capsule, &triangle, &contact));
        assert_near(contact.distance, cases[i].depth, 1e-12);
        assert_near(distance_between(contact.normal, cases[i].normal), 0, 1e-12);
    }
    ens_capsule beside = upright(-0.4, 0.4, 3);
    assert_false(ens_overlap_triangle(&beside, &triangle, &contact));
}

/* Whole numbers make edges parallel to the axis and to the motion, and contacts that just graze. */
static ens_vec3 some_point(test_random *random, bool is_whole, double reach) {
    ens_vec3 point = random_point(random, reach);
    return is_whole ? (ens_vec3){round(point.x), round(point.y), round(point.z)} : point;
}

static void assert_touches(ens_capsule capsule, const ens_contact *contact, const face *f,
                           double gap) {
    assert_near(point_to_face(contact->point, f), 0, 1e-6);
    assert_near(
        point_to_line(point_along(contact->point, contact->normal, gap), capsule.a, capsule.b), 0,
        1e-6);
}

static void random_cases_agree_with_a_blind_search(void **state) {
    (void)state;
    test_random random = {7};
    size_t hits = 0, misses = 0, overlaps = 0;
    for (size_t i = 0; i < case_count; i++) {
        bool is_whole = i % 2;
        ens_vec3 origin = some_point(&random, true, i % 3 ? 0 : 1e6), at[5];
        for (size_t j = 0; j < 4; j++)
            at[j] = ens_vec3_add(origin, some_point(&random, is_whole, 2));
        at[4] = ens_vec3_add(at[3], some_point(&random, is_whole, i % 5 ? 1 : 0));
        face f = {at[0], at[1], at[2]};
        ens_vec3 motion = some_point(&random, is_whole, 2);
        if (ens_vec3_length(normal_of(&f)) == 0 || ens_vec3_length(motion) == 0) continue;
        ens_capsule capsule = {at[3], at[4], is_whole ? 1 : test_between(&random, 0.01, 1)};

        ens_placed_triangle triangle = placed(&f);
        ens_contact contact;
        double gap = axis_to_face(capsule, &f);
        if (ens_overlap_triangle(&capsule, &triangle, &contact)) {
            overlaps++;
            assert_near(fmin(contact.distance, capsule.radius), capsule.radius - gap, 1e-6);
            assert_touches(capsule, &contact, &f, gap);
        } else {
            assert_true(gap > capsule.radius - 1e-6);
        }

        capsule = moved_by(capsule, motion, -2);
        motion = ens_vec3_scale(motion, 3);
        double allowed = fmin(axis_to_face(capsule, &f), capsule.radius) - 1e-6;
        ens_vec3 direction = ens_vec3_normalize(motion);
        contact = swept(capsule, motion, &f);
        if (contact.distance < INFINITY) motion = ens_vec3_scale(direction, contact.distance);
        assert_true(nearest_approach(capsule, motion, &f) > allowed);
        misses += contact.distance == INFINITY;
        if (contact.distance == INFINITY || contact.distance == 0) continue;
        hits++;
        capsule = moved_by(capsule, direction, contact.distance);
        assert_near(axis_to_face(capsule, &f), capsule.radius, 1e-6);
        assert_touches(capsule, &contact, &f, capsule.radius);
        assert_true(ens_vec3_dot(contact.normal, direction) < 0);
    }
    assert_true(hits > case_count / 5 && misses > case_count / 5 && overlaps > case_count / 5);
}

int main(int count, char **words) {
    if (count > 1) case_count = strtoul(words[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sweep_stops_at_a_face_an_edge_and_a_corner),
        cmocka_unit_test(what_it_touches_already_counts_only_if_it_goes_deeper),
        cmocka_unit_test(an_overlap_gives_its_depth_and_the_way_out),
        cmocka_unit_test(random_cases_agree_with_a_blind_search),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
