#include "generated.h"

#include "base/map.h"
#include "base/math.h"

#define SCATTER(settings) "{'id': 's', 'features': {'scatter': {" settings "}}},"

/* An L of 1,200 square metres: a square 40 across, less the quarter with x and z above 1. */
#define ELL "'footprint': [[-19, -19], [21, -19], [21, 1], [1, 1], [1, 21], [-19, 21]]"

static ens_piece_info piece_at(const generated *made, size_t index) {
    return ens_describe(made->scene, ens_piece_at(made->scene, index));
}

static void pieces_fill_the_footprint_evenly(void **state) {
    (void)state;
    generated made =
        generate("", SCATTER("'meshes': ['a', 'b', 'a'], 'count': 3000, 'scale': [2, 3], " ELL));
    assert_codes(&made.report, "");
    assert_int_equal(ens_piece_count(made.scene), 3000);
    size_t quarters[2][2] = {0};
    size_t facings[2][2] = {0};
    size_t large = 0;
    for (size_t i = 0; i < 3000; i++) {
        ens_piece_info piece = generated_piece(&made, "s/%zu", i);
        ens_vec3 at = piece.pose.at;
        assert_true(fabs(at.x - 1) <= 20 && fabs(at.z - 1) <= 20 && at.y == 0);
        assert_near(piece.pose.scale.y, 2.5, 0.5);
        quarters[at.x > 1][at.z > 1]++;
        facings[piece.matrix.m[0] > 0][piece.matrix.m[2] > 0]++;
        large += piece.pose.scale.x > 2.5;
    }
    /* Each range is about four deviations either way. */
    assert_int_equal(quarters[1][1], 0);
    for (int i = 0; i < 3; i++) assert_in_range(quarters[i / 2][i % 2], 900, 1100);
    for (int i = 0; i < 4; i++) assert_in_range(facings[i / 2][i % 2], 650, 850);
    assert_in_range(large, 1390, 1610);
    assert_in_range(generated_count(&made, "b"), 900, 1100);
    generated_free(&made);
}

/* With no spacing every candidate is made, so the spaced ones can be picked again by brute force.
 */
static void spacing_keeps_exactly_the_candidates_with_room(void **state) {
    (void)state;
    generated all = generate("", SCATTER("'meshes': ['a', 'b'], 'count': 3000, 'seed': 5, " ELL));
    generated spaced =
        generate("", SCATTER("'meshes': ['a', 'b'], 'count': 100, 'seed': 5, 'spacing': 4, " ELL));
    assert_codes(&spaced.report, "scatter-short");
    assert_int_equal(spaced.report.errors, 0);
    ens_vec3 kept[100];
    size_t count = 0;
    for (size_t i = 0; i < 3000; i++) {
        ens_piece_info candidate = generated_piece(&all, "s/%zu", i);
        bool has_room = true;
        for (size_t j = 0; j < count; j++) {
            has_room &= ens_vec3_length(ens_vec3_sub(kept[j], candidate.pose.at)) >= 4;
        }
        ens_piece_info piece = generated_piece(&spaced, "s/%zu", i);
        assert_int_equal(piece.mesh != NULL, has_room);
        if (!piece.mesh) continue;
        assert_string_equal(piece.mesh->name, candidate.mesh->name);
        assert_memory_equal(&piece.matrix, &candidate.matrix, sizeof piece.matrix);
        assert_true(count < ENS_COUNT(kept));
        kept[count++] = piece.pose.at;
    }
    assert_int_equal(ens_piece_count(spaced.scene), count);
    generated_free(&all);
    generated_free(&spaced);
}

/* Of the first 50 pieces. */
static uint64_t digest_of(int count, int seed) {
    generated made = generate("",
                              SCATTER("'meshes': ['a', 'b'], 'count': %d, 'seed': %d,"
                                      "'spacing': 2, 'scale': [0.8, 1.3], " ELL),
                              count, seed);
    assert_int_equal(ens_piece_count(made.scene), count);
    uint64_t digest = 0;
    for (size_t i = 0; i < 50; i++) {
        ens_piece_info piece = piece_at(&made, i);
        digest = ens_hash(piece.id, strlen(piece.id), digest);
        digest = ens_hash(piece.mesh->name, 1, digest);
        for (size_t j = 0; j < 16; j++) {
            int64_t micrometres = llround(piece.matrix.m[j] * 1e6);
            digest = ens_hash(&micrometres, sizeof micrometres, digest);
        }
    }
    generated_free(&made);
    return digest;
}

static void a_seed_gives_the_same_pieces_whatever_the_count(void **state) {
    (void)state;
    const uint64_t pinned = 0xF6FB58CB6C551D96;
    assert_int_equal(digest_of(50, 1), pinned);
    assert_int_equal(digest_of(120, 1), pinned);
    assert_int_not_equal(digest_of(50, 2), pinned);
}

static void pieces_stand_on_the_ground(void **state) {
    (void)state;
    generated made = generate(
        "",
        SCATTER("'meshes': ['a'], 'count': 5, 'scale': 2, " ELL) "{'id': 'land', 'at': [0, 7, 0], "
                                                                 "'features': {'ground': {}}}");
    for (size_t i = 0; i < 5; i++) {
        assert_near(generated_piece(&made, "s/%zu", i).matrix.m[13], 7, 1e-9);
        assert_near(generated_piece(&made, "s/%zu", i).matrix.m[5], 2, 1e-9);
    }
    generated_free(&made);
}

static void faults_are_named_once(void **state) {
    (void)state;
    static const struct {
        const char *settings, *codes;
    } cases[] = {{"'meshes': ['a'], 'count': 1e12, " ELL, "nested-too-large"},
                 {"'meshes': ['a'], 'footprint': [[0, 1], [1, 1]]", "bad-footprint"},
                 {"'meshes': [], " ELL, "bad-feature-value"},
                 {"'meshes': ['flor'], " ELL, "unknown-mesh"},
                 {"'meshes': ['a'], 'spacing': 1e-300, " ELL, ""}};
    for (size_t i = 0; i < ENS_COUNT(cases); i++) {
        generated made = generate("", SCATTER("%s"), cases[i].settings);
        assert_codes(&made.report, cases[i].codes);
        generated_free(&made);
    }
}

static void a_bad_mesh_is_shown_where_it_is_named(void **state) {
    (void)state;
    generated made = generate("", SCATTER("'meshes': ['a', 'A'], " ELL));
    assert_codes(&made.report, "unknown-mesh");
    assert_string_equal(made.report.problems[0].path, "/pieces/0/features/scatter/meshes/1");
    assert_string_equal(made.report.problems[0].fix, "\"a\"");
    generated_free(&made);
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    generated_write("", SCATTER("'meshes': ['a'], 'count': 20, 'spacing': 15, " ELL));
    generated_fail_each_allocation();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(pieces_fill_the_footprint_evenly),
        test_in_folder(spacing_keeps_exactly_the_candidates_with_room),
        test_in_folder(a_seed_gives_the_same_pieces_whatever_the_count),
        test_in_folder(pieces_stand_on_the_ground),
        test_in_folder(faults_are_named_once),
        test_in_folder(a_bad_mesh_is_shown_where_it_is_named),
        test_in_folder(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
