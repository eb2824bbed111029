#include "generated.h"

#include "base/buffer.h"
#include "base/math.h"

#define POSED(id, pose, settings)                                                                  \
    "{'id': '" id "', " pose " 'features': {'tiles': {" settings "}}},"
#define TILES(id, settings) POSED(id, "", settings)

static const char sets[] =
    "'tilesets': {"
    "'road': {'tiles': [{'mesh': 'a', 'connects': ''}, {'mesh': 'b', 'connects': 'E'},"
    "  {'mesh': 'c', 'connects': 'EW'}, {'mesh': 'd', 'connects': 'SW'},"
    "  {'mesh': 'e', 'connects': 'ESW'}, {'mesh': 'f', 'connects': 'NESW'}]},"
    "'lane': {'tiles': [{'mesh': 'c', 'connects': 'WE'}]},"
    "'mixed': {'tiles': [{'mesh': 'a', 'connects': '*', 'weight': 3},"
    "  {'mesh': 'b', 'connects': '*'}, {'mesh': 'c', 'connects': '*', 'weight': 0},"
    "  {'mesh': 'd', 'connects': 'E'}],"
    "  'edges': [{'mesh': 'wall', 'side': 'N'}, {'mesh': 'door', 'side': 'E'}]},"
    "'room': {'grid': 4, 'tiles': [{'mesh': 'floor', 'connects': '*'}],"
    "  'edges': [{'mesh': 'wall', 'side': 'N', 'at': [0, 1, -2]},"
    "    {'mesh': 'door', 'side': 'E', 'at': [2, 0, 0], 'rot': [0, 10, 0], 'weight': 0}],"
    "  'corners': [{'mesh': 'post', 'side': 'NE', 'at': [2, 0, -2]}],"
    "  'innerCorners': [{'mesh': 'nook', 'side': 'SW'}]},"
    "'cave': {'tiles': [{'mesh': 'floor', 'connects': '*'}],"
    "  'edges': [{'mesh': 'wall', 'side': 'N', 'at': [0, 0, -1]}],"
    "  'corners': [{'mesh': 'wall', 'side': 'NE', 'at': [1, 0, -1]}]}}";

static bool has(const generated *made, const char *id) {
    return generated_piece(made, "%s", id).mesh != NULL;
}

static void every_mask_gets_its_tile_at_the_smallest_yaw(void **state) {
    (void)state;
    static const struct {
        const char *neighbours, *mesh;
        double yaw;
    } cases[] = {{"", "a", 0},     {"E", "b", 0},     {"N", "b", 90},    {"W", "b", 180},
                 {"S", "b", 270},  {"EW", "c", 0},    {"NS", "c", 90},   {"SW", "d", 0},
                 {"ES", "d", 90},  {"NE", "d", 180},  {"NW", "d", 270},  {"ESW", "e", 0},
                 {"NES", "e", 90}, {"NEW", "e", 180}, {"NSW", "e", 270}, {"NESW", "f", 0}};
    for (size_t i = 0; i < ENS_COUNT(cases); i++) {
        const char *sides = cases[i].neighbours;
        generated made = generate(
            sets, TILES("r", "'set': 'kit/road', 'grid': 4, 'area': [[2, -1, 1, 1], %s%s%s%s]"),
            strchr(sides, 'N') ? "[2, -2, 1, 1]," : "", strchr(sides, 'E') ? "[3, -1, 1, 1]," : "",
            strchr(sides, 'S') ? "[2, 0, 1, 1]," : "", strchr(sides, 'W') ? "[1, -1, 1, 1]," : "");
        assert_codes(&made.report, "");
        assert_int_equal(ens_piece_count(made.scene), 1 + strlen(sides));
        assert_piece(&made, "r/2_-1", cases[i].mesh, (ens_vec3){8, 0, -4}, cases[i].yaw);
        generated_free(&made);
    }
}

#define FIELD 24

/* Adds a rectangle inside the field's margin, as text and as marked cells. */
static void paint(test_random *random, ens_buffer *text, bool cells[FIELD][FIELD]) {
    int x = 1 + (int)test_below(random, 16);
    int z = 1 + (int)test_below(random, 16);
    int width = 1 + (int)test_below(random, 6);
    int depth = 1 + (int)test_below(random, 6);
    ens_buffer_format(text, "[%d, %d, %d, %d],", x - 10, z - 10, width, depth);
    for (int i = 0; i < width * depth; i++) cells[x + i % width][z + i / width] = true;
}

static void assert_same(const generated *a, const generated *b, int x, int z, const char *side) {
    ens_piece_info old = generated_piece(a, "r/%d_%d%s", x - 10, z - 10, side);
    ens_piece_info new = generated_piece(b, "r/%d_%d%s", x - 10, z - 10, side);
    assert_true(old.mesh && new.mesh);
    assert_string_equal(old.mesh->name, new.mesh->name);
    assert_memory_equal(&old.matrix, &new.matrix, sizeof old.matrix);
}

static void growing_an_area_keeps_the_old_choices(void **state) {
    (void)state;
    static const struct {
        const char *name;
        int x, z;
    } sides[] = {{"_N", 0, -1}, {"_E", 1, 0}, {"_S", 0, 1}, {"_W", -1, 0}};
    test_random random = {7};
    for (int round = 0; round < 20; round++) {
        ens_buffer area = {0};
        bool before[FIELD][FIELD] = {0};
        bool after[FIELD][FIELD];
        for (int i = 0; i <= round; i++) paint(&random, &area, before);
        generated old = generate(sets, TILES("r", "'set': 'mixed', 'seed': %d, 'area': [%s]"),
                                 round, area.bytes);
        memcpy(after, before, sizeof after);
        for (int i = 0; i < 3; i++) paint(&random, &area, after);
        generated new = generate(sets, TILES("r", "'set': 'mixed', 'seed': %d, 'area': [%s]"),
                                 round, area.bytes);

        size_t pieces = 0;
        for (int i = 0; i < FIELD * FIELD; i++) {
            int x = i % FIELD;
            int z = i / FIELD;
            if (!after[x][z]) continue;
            bool is_as_it_was = before[x][z];
            pieces++;
            for (size_t s = 0; s < ENS_COUNT(sides); s++) {
                bool has_neighbour = after[x + sides[s].x][z + sides[s].z];
                is_as_it_was &= has_neighbour == before[x + sides[s].x][z + sides[s].z];
                pieces += !has_neighbour;
                if (before[x][z] && !has_neighbour) assert_same(&old, &new, x, z, sides[s].name);
            }
            if (is_as_it_was) assert_same(&old, &new, x, z, "");
        }
        assert_int_equal(ens_piece_count(new.scene), pieces);
        generated_free(&old);
        generated_free(&new);
        ens_buffer_free(&area);
    }
}

static void weights_and_the_seed_choose(void **state) {
    (void)state;
    generated a = generate(sets, TILES("r", "'set': 'kit/mixed', 'area': [[0, 0, 40, 40]]"));
    generated b =
        generate(sets, TILES("r", "'set': 'kit/mixed', 'area': [[0, 0, 40, 40]], 'seed': 1"));
    assert_in_range(generated_count(&a, "a"), 1130, 1270); /* 1200, and four deviations */
    assert_int_equal(generated_count(&a, "a") + generated_count(&a, "b"), 1600);
    size_t differing = 0;
    for (int x = 0; x < 40; x++) {
        differing += strcmp(generated_piece(&a, "r/%d_5", x).mesh->name,
                            generated_piece(&b, "r/%d_5", x).mesh->name) != 0;
    }
    assert_in_range(differing, 3, 27);
    generated_free(&a);
    generated_free(&b);

    generated fitted = generate(sets, TILES("r", "'set': 'kit/mixed', 'area': [[0, 0, 2, 1]]"));
    assert_int_equal(generated_count(&fitted, "d"), 2);
    generated_free(&fitted);
}

static void a_room_gets_walls_and_corners(void **state) {
    (void)state;
    generated made =
        generate(sets, TILES("h", "'set': 'kit/room', 'area': [[0, 0, 2, 1], [0, 0, 1, 2]]"));
    assert_codes(&made.report, "");
    assert_int_equal(generated_count(&made, "floor"), 3);
    assert_int_equal(generated_count(&made, "wall"), 8);
    assert_int_equal(generated_count(&made, "post"), 5);
    assert_int_equal(generated_count(&made, "nook"), 1);
    assert_piece(&made, "h/1_0_N", "wall", (ens_vec3){4, 1, -2}, 0);
    assert_piece(&made, "h/1_0_E", "wall", (ens_vec3){6, 1, 0}, 270);
    assert_piece(&made, "h/0_1_S", "wall", (ens_vec3){0, 1, 6}, 180);
    assert_piece(&made, "h/0_1_W", "wall", (ens_vec3){-2, 1, 4}, 90);
    assert_piece(&made, "h/0_0_NW", "post", (ens_vec3){-2, 0, -2}, 90);
    assert_piece(&made, "h/1_0_SE", "post", (ens_vec3){6, 0, 2}, 270);
    assert_piece(&made, "h/0_0_SE", "nook", (ens_vec3){0, 0, 0}, 90);
    generated_free(&made);
}

static void the_grid_and_the_librarys_scale_size_the_tiles(void **state) {
    (void)state;
    char library[sizeof sets + 16];
    snprintf(library, sizeof library, "'scale': 3, %s", sets);
    generated made =
        generate(library, TILES("own", "'set': 'kit/room', 'area': [[1, 0, 1, 1]]")
                              TILES("set", "'set': 'kit/room', 'area': [[1, 0, 1, 1]], 'grid': 6"));
    assert_piece(&made, "own/1_0_N", "wall", (ens_vec3){12, 3, -6}, 0);
    assert_piece(&made, "set/1_0_N", "wall", (ens_vec3){6, 1.5, -3}, 0);
    assert_near(generated_piece(&made, "own/1_0").matrix.m[5], 1, 1e-12);
    assert_near(generated_piece(&made, "set/1_0").matrix.m[5], 0.5, 1e-12);
    generated_free(&made);
}

static void sides_say_what_stands_on_them(void **state) {
    (void)state;
    generated made =
        generate(sets, TILES("h", "'set': 'kit/room', 'area': [[0, -1, 3, 1]], 'sides': {"
                                  "'2_-1_N': 'door', '0_-1_W': false, '0_-1_E': 'a',"
                                  "'1_-1_E': true, '7_7_N': 'door', '01_-1_N': 'door'}"));
    assert_codes(&made.report, "bad-feature-value bad-feature-value");
    assert_int_equal(made.report.errors, 1);
    assert_piece(&made, "h/2_-1_N", "door", (ens_vec3){8, 0, -6}, 100);
    assert_piece(&made, "h/0_-1_E", "a", (ens_vec3){2, 1, -4}, 270);
    assert_piece(&made, "h/1_-1_E", "wall", (ens_vec3){6, 1, -4}, 270);
    assert_false(has(&made, "h/0_-1_W"));
    assert_int_equal(generated_count(&made, "wall"), 7);
    generated_free(&made);
}

static void holes_have_no_floor_and_no_new_walls(void **state) {
    (void)state;
    generated made = generate(sets, TILES("h", "'set': 'kit/room', 'area': [[0, 0, 3, 3]],"
                                               "'holes': [[1, 1, 1000000000000, 1]]"));
    assert_int_equal(generated_count(&made, "floor"), 7);
    assert_int_equal(generated_count(&made, "wall"), 12);
    assert_false(has(&made, "h/1_1") || has(&made, "h/2_1"));
    assert_true(has(&made, "h/2_1_E"));
    generated_free(&made);
}

/* A cave's floors and blocks seen from above: '.', '#', 'D' for a door, '!' for two blocks. */
static void assert_plan(const generated *made, const char *expected) {
    char plan[256];
    size_t width = strcspn(expected, "\n") + 1;
    size_t size = strlen(expected);
    for (size_t i = 0; i <= size; i++) plan[i] = (char)(expected[i] > '\n' ? ' ' : expected[i]);
    for (size_t i = 0; i < ens_piece_count(made->scene); i++) {
        ens_piece_info piece = ens_describe(made->scene, ens_piece_at(made->scene, i));
        size_t at =
            (size_t)lround(piece.matrix.m[12] + 1 + (piece.matrix.m[14] + 1) * (double)width);
        assert_true(at < size);
        if (strcmp(piece.mesh->name, "floor") == 0) {
            plan[at] = plan[at] == ' ' ? '.' : '!';
        } else if (strcmp(piece.mesh->name, "door") == 0) {
            plan[at] = plan[at] == ' ' ? 'D' : '!';
        } else {
            plan[at] = plan[at] == ' ' ? '#' : '!';
        }
    }
    assert_string_equal(plan, expected);
}

static void blocks_that_come_to_one_spot_are_made_once(void **state) {
    (void)state;
    generated made = generate(
        sets, TILES("c", "'set': 'kit/cave', 'sides': {'3_0_W': 'door', '3_2_W': false},"
                         "'area': [[0, 0, 2, 3], [3, 0, 1, 3], [4, 0, 1, 1], [5, 1, 1, 1]]"));
    assert_codes(&made.report, "");
    assert_plan(&made, "####### \n"
                       "#..D..##\n"
                       "#..#.#.#\n"
                       "#.. .###\n"
                       "######  \n");
    generated_free(&made);
}

static void joined_pieces_share_their_cells_and_walls(void **state) {
    (void)state;
    generated made = generate(
        sets, "%s%s%s", TILES("hall", "'set': 'cave', 'area': [[0, 0, 2, 3]], 'joins': ['way']"),
        POSED("way", "'at': [2, 0, 1], 'rot': [0, 90, 0],",
              "'set': 'cave', 'area': [[0, 0, 1, 2]], 'joins': ['hall', 'cell']"),
        POSED("cell", "'at': [4, 0, 0],",
              "'set': 'cave', 'area': [[0, 0, 1, 2]], 'joins': ['way']"));
    assert_codes(&made.report, "");
    assert_plan(&made, "#######\n"
                       "#..##.#\n"
                       "#.....#\n"
                       "#..####\n"
                       "####   \n");
    generated_free(&made);
}

static void a_door_stands_between_joined_rooms(void **state) {
    (void)state;
    generated made = generate(
        sets, "%s%s",
        TILES("a",
              "'set': 'room', 'area': [[0, 0, 1, 1]], 'joins': ['b'], 'sides': {'0_0_E': 'door'}"),
        TILES("b",
              "'set': 'room', 'area': [[1, 0, 1, 1]], 'joins': ['a'], 'sides': {'1_0_W': 'door'}"));
    assert_int_equal(generated_count(&made, "door"), 1);
    assert_int_equal(generated_count(&made, "wall"), 6);
    assert_int_equal(generated_count(&made, "post"), 4);
    assert_piece(&made, "a/0_0_E", "door", (ens_vec3){2, 0, 0}, 10);
    generated_free(&made);
}

static void faults_are_named(void **state) {
    (void)state;
    static const struct {
        const char *set, *settings, *codes, *message;
    } cases[] = {
        {"{}", "'set': 'kit/rood'", "unknown-tileset", "did you mean \"kit/road\"?"},
        {"{}", "'set': 'elsewhere/road'", "unknown-tileset", "did you mean \"kit/road\"?"},
        {"3", "'set': 'kit/road'", "bad-field", "must be an object"},
        {"{}", "'set': 'kit/road'", "bad-field", "has no `tiles`"},
        {"{'tiles': {}}", "'set': 'kit/road'", "bad-field", "`tiles` must be a list"},
        {"{'grid': 0}", "'set': 'kit/road'", "bad-field", "`grid`"},
        {"{'tiles': [3]}", "'set': 'kit/road'", "bad-field", "\"kit/road\", tiles[0]"},
        {"{'tiles': [{'mesh': 'a', 'connects': 'NN'}]}", "'set': 'road'", "bad-field",
         "`connects`"},
        {"{'edges': [{'mesh': 'a', 'side': 'NE'}]}", "'set': 'road'", "bad-field", "N, E, S or W"},
        {"{'corners': [{'mesh': 'a', 'side': 'NS'}]}", "'set': 'road'", "bad-field", "SW or NW"},
        {"{'edges': [{'mesh': 'a', 'side': 'N', 'at': [1]}]}", "'set': 'road'", "bad-field",
         "`at`"},
        {"{'edges': [{'mesh': 'a', 'side': 'N', 'weight': -1}]}", "'set': 'road'", "bad-field",
         "`weight`"},
        {"{'edges': [{'mesh': 'a', 'side': 'N', 'wieght': 2}]}", "'set': 'road'", "unknown-field",
         "did you mean \"weight\"?"},
        {"{'tiles': [{'mesh': 'a', 'connects': 'E'}]}", "'set': 'road'", "no-tile-for-mask",
         "connects \"EW\", so the cell 1_0 and 1 more are bare"},
        {"{'edges': [{'mesh': 'a', 'side': 'N'}]}", "'set': 'road', 'joins': ['nobody']",
         "unknown-ref", "\"nobody\""}};
    for (size_t i = 0; i < ENS_COUNT(cases); i++) {
        char library[256];
        snprintf(library, sizeof library, "'tilesets': {'road': %s}", cases[i].set);
        generated made =
            generate(library, TILES("r", "'area': [[0, 0, 4, 1]], %s"), cases[i].settings);
        assert_codes(&made.report, cases[i].codes);
        assert_contains(made.report.problems[0].message, cases[i].message);
        assert_contains(made.report.problems[0].path, "/pieces/0/features/tiles/");
        generated_free(&made);
    }
}

static void a_skewed_join_warns(void **state) {
    (void)state;
    generated made =
        generate(sets, "%s%s", TILES("a", "'set': 'road', 'area': [[0, 0, 1, 1]], 'joins': ['b']"),
                 POSED("b", "'rot': [0, 30, 0],", "'set': 'road', 'area': [[1, 0, 1, 1]]"));
    assert_codes(&made.report, "bad-feature-value");
    assert_int_equal(made.report.errors, 0);
    assert_piece(&made, "a/0_0", "a", (ens_vec3){0}, 0);
    generated_free(&made);
}

static void a_missing_library_is_the_only_problem(void **state) {
    (void)state;
    generated made = generate("}, {'name': 'gone', 'url': 'gone'",
                              TILES("r", "'set': 'gone/road', 'area': [[0, 0, 1, 1]]"));
    assert_codes(&made.report, "library-unavailable");
    generated_free(&made);
}

static void only_the_union_counts_against_the_limit(void **state) {
    (void)state;
    static const char *const huge[] = {"[0, 0, 100000, 100000]", "[0, 0, 1e300, 1e300]",
                                       "[0, 0, 1200, 1200], [600, 600, 1200, 1200]"};
    for (size_t i = 0; i < ENS_COUNT(huge); i++) {
        generated made = generate(sets, TILES("r", "'set': 'road', 'area': [%s]"), huge[i]);
        assert_codes(&made.report, "nested-too-large");
        assert_int_equal(ens_piece_count(made.scene), 0);
        generated_free(&made);
    }
    ens_buffer area = {0};
    for (int i = 0; i < 5000; i++) ens_buffer_format(&area, "[%d, %d, 30, 30],", i % 11, i % 7);
    generated made =
        generate(sets, TILES("r", "'set': 'road', 'area': [%s [-1000000000, 1000000000, 1, 1]]"),
                 area.bytes);
    assert_codes(&made.report, "");
    assert_int_equal(ens_piece_count(made.scene), 40 * 36 + 1);
    generated_free(&made);
    ens_buffer_free(&area);
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    generated_write(sets,
                    TILES("a", "'set': 'kit/cave', 'area': [[0, 0, 9, 3]], 'joins': ['b'],"
                               "'holes': [[1, 1, 1, 1]], 'sides': {'0_0_N': 'door'}")
                        TILES("b", "'set': 'kit/cave', 'area': [[9, 0, 2, 1]], 'joins': ['a']")
                            TILES("c", "'set': 'kit/lane', 'area': [[0, 0, 3, 1]]")
                                TILES("d", "'set': 'kit/lame', 'area': []"));
    generated_fail_each_allocation();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(every_mask_gets_its_tile_at_the_smallest_yaw),
        test_in_folder(growing_an_area_keeps_the_old_choices),
        test_in_folder(weights_and_the_seed_choose),
        test_in_folder(a_room_gets_walls_and_corners),
        test_in_folder(the_grid_and_the_librarys_scale_size_the_tiles),
        test_in_folder(sides_say_what_stands_on_them),
        test_in_folder(holes_have_no_floor_and_no_new_walls),
        test_in_folder(blocks_that_come_to_one_spot_are_made_once),
        test_in_folder(joined_pieces_share_their_cells_and_walls),
        test_in_folder(a_door_stands_between_joined_rooms),
        test_in_folder(faults_are_named),
        test_in_folder(a_skewed_join_warns),
        test_in_folder(a_missing_library_is_the_only_problem),
        test_in_folder(only_the_union_counts_against_the_limit),
        test_in_folder(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
