/* The preset's searches, against looking at everything; and how much they look at. */
#include "support/support.h"

#include "presets/combat/tree.h"
#include "presets/combat/vector.h"

typedef struct ball {
    ens_vec3 at;
    side side;
    bool suits;
} ball;

typedef struct probe {
    ens_vec3 from, motion;
    size_t *asked;
} probe;

static bool suits(const void *item, const void *user) {
    ++*((const probe *)user)->asked;
    return ((const ball *)item)->suits;
}

static double meet(const void *item, const void *user) {
    const probe *p = user;
    ++*p->asked;
    return meet_ball(minus(p->from, ((const ball *)item)->at), p->motion, 2);
}

/* On whole metres, so that there are ties. */
static ens_vec3 somewhere(test_random *random, size_t width) {
    ens_vec3 at;
    at.x = (double)test_below(random, width);
    at.y = (double)test_below(random, 8);
    at.z = (double)test_below(random, width);
    return at;
}

/* Returns how many balls a search looked at, on average. */
static double search_among(size_t count, size_t width) {
    enum { SEARCHES = 100 };
    test_random random = {count};
    heap memory = {0};
    tree balls = {0};
    ball *all = calloc(count, sizeof *all);
    assert_non_null(all);
    for (size_t i = 0; i < count; i++) {
        all[i] = (ball){somewhere(&random, width), 1 + i % 3, i % 5 != 0};
        leaf added = {&all[i], all[i].at, box_about(all[i].at, 2), all[i].side, 0};
        ens_combat_add_leaf(&memory, &balls, added);
    }
    size_t asked = 0, unasked = 0;
    for (size_t round = 0; round < SEARCHES; round++) {
        probe p = {.from = somewhere(&random, width), .asked = &unasked};
        p.motion = minus(somewhere(&random, 60), (ens_vec3){30, 4, 30});
        const ball *nearest = NULL, *first = NULL;
        double least_distance = 1e4, least_share = 1.0000001, share;
        for (size_t i = 0; i < count; i++) {
            if (all[i].side == 1) continue;
            if (all[i].suits && distance(p.from, all[i].at) < least_distance) {
                least_distance = distance(p.from, all[i].at);
                nearest = &all[i];
            }
            if (meet(&all[i], &p) < least_share) {
                least_share = meet(&all[i], &p);
                first = &all[i];
            }
        }
        p.asked = &asked;
        search wanted = {p.from, 1, &p};
        assert_ptr_equal(ens_combat_nearest(&balls, wanted, 1e4, suits), nearest);
        assert_ptr_equal(ens_combat_first_met(&balls, wanted, p.motion, 0, meet, &share), first);
    }
    ens_combat_free_tree(&memory, &balls);
    free(all);
    return (double)asked / SEARCHES;
}

static void it_finds_what_looking_at_everything_finds(void **state) {
    (void)state;
    static const size_t counts[] = {1, 2, 5, 40, 300};
    for (size_t i = 0; i < COUNT(counts); i++) search_among(counts[i], 30);
    search_among(100, 1); /* heaped on eight spots */
}

static void a_search_looks_at_few_however_many_there_are(void **state) {
    (void)state;
    assert_true(search_among(400, 200) < 25);
    assert_true(search_among(6400, 800) < 25);
}

static void swinging_agrees_with_trigonometry(void **state) {
    (void)state;
    for (int tenths = 1; tenths < 31; tenths++) {
        double angle = tenths / 10.0;
        ens_vec3 swung = swing(FORWARD, (ens_vec3){sin(3.1), 0, -cos(3.1)}, angle);
        assert_near(distance(swung, (ens_vec3){sin(angle), 0, -cos(angle)}), 0, 1e-12);
        ens_vec3 way = {sin(2 * angle) * cos(angle), sin(angle), cos(2 * angle) * cos(angle)};
        assert_near(distance(turned(facing(way), FORWARD), way), 0, 1e-12);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_finds_what_looking_at_everything_finds),
        cmocka_unit_test(a_search_looks_at_few_however_many_there_are),
        cmocka_unit_test(swinging_agrees_with_trigonometry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
