#include "support/levels.h"

#include "base/files.h"
#include "base/math.h"
#include "base/number.h"
#include "base/text.h"
#include "format/flatten.h"
#include "format/level.h"
#include "json/edit.h"

#include <unistd.h>

#define KIT "'libraries': [{'name': 'kit', 'url': 'kit'}]"

/* A game's own generator: `count` crates in a row, or ensembles. */
static void expand_row(ens_expansion *expansion, const ens_json *settings, void *user) {
    (void)user;
    const char *nested = ens_get_string(settings, "of", NULL);
    for (int i = 0; i < (int)ens_get_number(settings, "count", 0); i++) {
        ens_number_text id = ens_number(i);
        ens_emitted piece = {.id = id.text, .at.x = i, .rot.y = 30 * i, .ensemble = nested};
        if (!nested) piece.mesh = ens_get_string(settings, "mesh", "crate");
        if (!ens_emit(expansion, &piece)) return;
    }
}

/* One crate, where the peer `of` stands. */
static void expand_echo(ens_expansion *expansion, const ens_json *settings, void *user) {
    (void)user;
    ens_mat4 matrix;
    if (!ens_expansion_peer(expansion, ens_get_string(settings, "of", NULL), &matrix)) return;
    ens_emit(expansion,
             &(ens_emitted){.id = "echo", .mesh = "crate", .at = ens_mat4_column(&matrix, 3)});
}

static double count_row(const ens_json *settings, void *user) {
    (void)user;
    return ens_get_number(settings, "count", 0);
}

static ens_registry *make_registry(const ens_env *env, ens_report *report) {
    ens_registry *registry = ens_registry_make(env);
    const ens_feature_desc features[] = {
        {.name = "row",
         .schema =
             "{\"properties\": {\"count\": {\"type\": \"number\"}, \"of\": {}, \"mesh\": {}}}",
         .generator = {expand_row, count_row, NULL}},
        {.name = "echo", .generator.expand = expand_echo},
        {.name = "sun", .schema = "{\"x-direction\": true}"},
        {.name = "hose",
         .schema =
             "{\"properties\": {\"flow\": {\"default\": 4, \"maximum\": 9},"
             "\"tap\": {\"x-widget\": \"ref\"}, \"aim\": {\"items\": {\"x-widget\": \"point\"}},"
             "\"bend\": {\"x-widget\": \"curve\"}}}"}};
    for (size_t i = 0; i < ENS_COUNT(features); i++)
        ens_register_feature(registry, &features[i], report);
    ens_register_role(registry, "bed", "{\"features\": {\"hose\": {\"tap\": \"p0\"}}}", report);
    return registry;
}

typedef struct built {
    ens_registry *registry;
    ens_level *level;
    ens_scene *scene;
    ens_report report;
} built;

static built build_file(const char *path) {
    built b = {.registry = make_registry(NULL, NULL)};
    ens_load_desc desc = {.path = path, .registry = b.registry, .models = test_loader(NULL)};
    b.level = ens_load(&desc, &b.report);
    b.scene = ens_build(b.level, NULL, &b.report);
    return b;
}

static void free_built(built *b) {
    ens_dispose(b->scene);
    ens_unload(b->level);
    ens_registry_free(b->registry);
    ens_report_free(&b->report);
}

static ens_piece_info piece_of(built *b, const char *id) {
    ens_piece_info piece = ens_describe(b->scene, ens_find_piece(b->scene, id));
    if (!piece.id) fail_msg("there is no piece %s", id);
    return piece;
}

static void assert_position(ens_vec3 at, double x, double y, double z) {
    assert_near(ens_vec3_length(ens_vec3_sub(at, (ens_vec3){x, y, z})), 0, 1e-6);
}

static ens_vec3 position_of(built *b, const char *id) {
    ens_mat4 matrix = piece_of(b, id).matrix;
    return ens_mat4_column(&matrix, 3);
}

static void each_fault_is_told_once_in_the_file_that_has_it(void **state) {
    (void)state;
    test_write_json("ok.json", "{'name': 'ok', " KIT
                               ", 'pieces': [{'id': 'a', 'mesh': 'crate', 'rot': [0, 30, 0]}]}");
    test_write_json("curve.json", "{'name': 'c', 'pieces': [\n\n{'id': 'a', 'features': {'hose': "
                                  "{'bend': [[0, 0], [0.5, 2], [1, 0]]}}}]}");
    test_write_json("gap.json", "{'name': 'g', 'pieces': [\n{'id': 'a', 'ensemble': 'nowhere'}]}");
    test_write_json("ref.json",
                    "{'name': 'r', 'pieces': [\n{'id': 'a', 'features': {'hose': {'tap': 'x'}}}]}");
    test_write_json("loop.json",
                    "{'name': 'l', 'pieces': [\n\n\n{'id': 'a', 'ensemble': 'alias'}]}");
    test_write_json("raid.json", "{'name': 'r', 'encounter': 'ok'}");
    test_write("torn.json", "{\n\"name\": ");
    assert_int_equal(symlink("level.json", "alias.json"), 0);
    static const struct {
        const char *fields, *code, *file;
        int line;
        const char *message;
    } cases[] = {
        {"'ensemble': 'curve'", "bad-curve", "curve.json", 3, "from 0 to 1"},
        {"'ensemble': 'gap.json'", "nested-missing", "gap.json", 2, "nowhere.json"},
        {"'ensemble': 'ref'", "unknown-ref", "ref.json", 2, "\"x\""},
        {"'ensemble': 'loop'", "nested-cycle", "loop.json", 4,
         "level.json -> loop.json -> level.json"},
        {"'ensemble': 'torn'", "syntax", "torn.json", 2, "ends"},
        {"'ensemble': 'raid'", "bad-field", "raid.json", 1, "encounter"},
        {"'ensemble': 'ok', 'overrides': {'b': {}}", "unknown-override", "level.json", 2, "\"a\"?"},
        {"'ensemble': 'ok', 'overrides': {'a': {'mesh': 'crat'}}", "unknown-mesh", "level.json", 2,
         "crate"},
        {"'ensemble': 'ok', 'overrides': {'a': {'features': {'hose': {'flow': 10}}}}",
         "bad-feature-value", "level.json", 2, "9"},
        {"'ensemble': 'ok', 'scale': [1, 1, 2]", "nested-shear", "level.json", 2, "group"},
        {"'ensemble': 'ok', 'features': {'hose': {}}", "nested-features-ignored", "level.json", 2,
         "group"},
        {"'features': {'row': {'count': 50, 'mesh': 'crat'}}", "unknown-mesh", "level.json", 2,
         "crate"},
        {"'features': {'row': {'count': 1e12}}", "nested-too-large", "level.json", 2, "2,000,000"},
        {"'features': {'row': {'count': 3, 'of': 'level'}}", "nested-cycle", "level.json", 2,
         "level.json -> level.json"},
    };
    for (size_t i = 0; i < ENS_COUNT(cases); i++) {
        /* A fault in a child is told once, however often the child is used. */
        const char *second =
            ens_same(cases[i].file, "level.json") ? "'mesh': 'crate'" : cases[i].fields;
        test_write_level("'pieces': [{'id': 'x', %s},\n{'id': 'y', %s}]", cases[i].fields, second);
        built b = build_file("level.json");
        assert_codes(&b.report, cases[i].code);
        assert_string_equal(b.report.problems[0].file, cases[i].file);
        assert_int_equal(b.report.problems[0].line, cases[i].line);
        assert_contains(b.report.problems[0].message, cases[i].message);
        free_built(&b);
    }
}

static void write_chain(int length, int width, const char *last) {
    for (int i = 0; i < length; i++) {
        ens_buffer pieces = {0}, name = {0};
        for (int j = 0; j < width; j++)
            ens_buffer_format(&pieces, "{'id': '%d', 'ensemble': 'n%d'},", j, i + 1);
        ens_buffer_format(&name, "n%d.json", i);
        test_write_json(name.bytes, "{'name': 'n', 'pieces': [%s]}",
                        i + 1 < length ? pieces.bytes : last);
        ens_buffer_free(&pieces);
        ens_buffer_free(&name);
    }
}

static void assert_chain(const char *codes, size_t piece_count) {
    built b = build_file("n0.json");
    assert_codes(&b.report, codes);
    assert_int_equal(ens_piece_count(b.scene), piece_count);
    free_built(&b);
}

static void limits_hold_at_their_edges(void **state) {
    (void)state;
    const char *leaf = "{'id': 'a', 'features': {'hose': {}}}";
    write_chain(33, 1, leaf);
    assert_chain("", 1);
    write_chain(34, 1, leaf);
    assert_chain("nested-too-deep", 0);
    write_chain(22, 2, leaf);
    assert_chain("nested-too-large", 0);
    for (int length = 1024; length <= 1025; length++) {
        test_write_json("n0.json", "{'name': 'n', 'pieces': [{'id': '%0*d', 'ensemble': 'n21'}]}",
                        length, 0);
        assert_chain(length == 1024 ? "" : "limit-exceeded", length == 1024);
    }
    /* Nothing at all, a billion times over, is refused too. */
    write_chain(10, 10, "");
    assert_chain("nested-too-large", 0);
}

static ens_file_status count_reads(void *count, const char *path, void *bytes, size_t size) {
    *(int *)count += strstr(path, "child") != NULL;
    return ens_disk_files().read(NULL, path, bytes, size);
}

static void ten_thousand_instances_read_their_file_once(void **state) {
    (void)state;
    test_write_json("child.json",
                    "{'name': 'c', " KIT ", 'pieces': [{'id': 'a', 'mesh': 'crate'}]}");
    ens_buffer pieces = {0};
    for (int i = 0; i < 10000; i++) {
        ens_buffer_format(&pieces, "{'id': '%d', 'ensemble': '%s'},", i,
                          i % 2 ? "child" : "kit/../child.json");
    }
    test_write_level("'pieces': [%s]", pieces.bytes);
    ens_buffer_free(&pieces);
    int reads = 0;
    ens_load_desc desc = {.path = "level.json", .env.files = ens_disk_files()};
    desc.env.files.read = count_reads;
    desc.env.files.user = &reads;
    ens_level *level = ens_load(&desc, NULL);
    ens_scene *scene = ens_build(level, NULL, NULL);
    assert_int_equal(reads, 1);
    assert_int_equal(ens_batches(scene).count, 1);
    assert_int_equal(ens_batches(scene).items[0].count, 10000);
    ens_dispose(scene);
    ens_unload(level);
}

static void write_nest(void) {
    test_write("parts/kit/crate.glb", "+crate");
    test_write_json("parts/bed.json",
                    "{'name': 'bed', 'scale': 2, " KIT ", 'placement': 'ignored', 'pieces': ["
                    "{'id': 'p0', 'mesh': 'crate', 'at': [1, 0, 0], 'points': [{'id': 'tip', 'at': "
                    "[0, 1, 0]}]},"
                    "{'id': 'rose', 'role': 'bed', 'parent': 'p0', 'at': [0, 0, 1], 'features': "
                    "{'hose': {'aim': ['p0/tip']}}},"
                    "{'id': 'sun', 'at': [1, 2, 3], 'features': {'sun': {}}},"
                    "{'id': 'fence', 'at': [0, 0, 5], 'features': {'row': {'count': 3}}, "
                    "'overrides': {'1': {'at': [0, 7, 0], 'rot': null}}}],"
                    "'links': [{'from': 'p0', 'to': 'rose'}], 'zones': [{'id': 'z', 'at': [1, 0, "
                    "0], 'radius': 1}],"
                    "'paths': [{'id': 'way', 'points': [[0, 0, 0], [1, 0, 0]]}]}");
    test_write_level("'values': {'a': 1, 'b': 1}, 'pieces': [{'id': 'p0', 'mesh': 'crate'},"
                     "{'id': 'x', 'ensemble': 'parts/bed', 'at': [10, 0, 0], 'rot': [0, 90, 0], "
                     "'points': [{'id': 'gate', 'at': [1, 0, 0]}],"
                     " 'overrides': {'fence/1': {'at': [0, 8, 0]}, 'fence/2': null}},"
                     "{'id': 'g', 'ensemble': 'parts/bed', 'group': true, 'at': [0, 50, 0], "
                     "'features': {'hose': {'tap': 'x/rose'}}}]");
    test_write_json(
        "raid.json",
        "{'name': 'raid', 'encounter': 'level', 'at': [0, 0, 100], 'values': {'b': 2},"
        "'objectives': ['x/rose'], 'activeZones': ['g/z'], 'multiply': {'hose.flow': 3},"
        "'overrides': {'x/fence/1': {'at': [0, 9, 0]}}}");
}

static void a_child_keeps_its_own_names_frames_and_libraries(void **state) {
    (void)state;
    write_nest();
    built b = build_file("level.json");
    assert_codes(&b.report, "");
    assert_position(position_of(&b, "x/p0"), 10, 0, -2);
    assert_position(position_of(&b, "x/rose"), 12, 0, -2);
    assert_position(position_of(&b, "x/sun"), 1, 2, 3);
    assert_position(position_of(&b, "x/fence/1"), 20, 16, 0);
    assert_position(position_of(&b, "g/fence/1"), 0, 64, 10);
    assert_position(ens_find_point(b.scene, "x/gate")->at, 10, 0, -1);
    assert_position(ens_find_point(b.scene, "x/p0/tip")->at, 10, 2, -2);
    assert_position(ens_find_zone(b.scene, "g/z")->at, 2, 50, 0);
    assert_position(ens_find_path(b.scene, "x/way")->points[1], 10, 0, -2);
    assert_int_equal(ens_find_piece(b.scene, "x").slot + ens_find_piece(b.scene, "x/fence/2").slot,
                     0);
    assert_string_equal(ens_describe(b.scene, piece_of(&b, "g/fence/0").parent).id, "g");
    assert_string_equal(ens_describe(b.scene, ens_find_zone(b.scene, "g/z")->piece).id, "g");

    const ens_json *hose = ens_json_get(piece_of(&b, "x/rose").features, "hose");
    assert_string_equal(ens_get_string(hose, "tap", ""), "x/p0");
    assert_string_equal(ens_as_string(ens_json_at(ens_json_get(hose, "aim"), 0), ""), "x/p0/tip");
    assert_string_equal(ens_link_at(b.scene, 0)->to, "g/rose");
    assert_string_equal(piece_of(&b, "x/p0").mesh->library, "x/kit");
    assert_string_equal(piece_of(&b, "g/p0").mesh->path, "parts/kit/crate.glb");

    test_write_json("parts/bed.json", "{'name': 'bed', 'pieces': [{'id': 'rose', 'features': "
                                      "{'row': {}, 'hose': {}}, 'group': true},"
                                      "{'id': 'fence', 'features': {'row': {'count': 3}}}]}");
    ens_changes changes;
    assert_true(ens_level_is_stale(b.level));
    assert_false(ens_reload(b.scene, &changes, NULL));
    test_write_json("parts/bed.json",
                    "{'name': 'bed', " KIT ", 'pieces': [{'id': 'rose', 'mesh': 'crate'},"
                    "{'id': 'fence', 'features': {'row': {'count': 3}}}]}");
    assert_true(ens_reload(b.scene, &changes, NULL));
    assert_string_equal(test_joined(changes.removed).text, "x/p0 x/sun g/p0 g/sun");
    free_built(&b);
}

static void an_encounter_lies_over_its_ensemble(void **state) {
    (void)state;
    write_nest();
    built b = build_file("raid.json");
    assert_codes(&b.report, "");
    assert_position(position_of(&b, "x/fence/1"), 20, 18, 100);
    assert_near(ens_get_number(ens_json_get(piece_of(&b, "x/rose").features, "hose"), "flow", 0),
                12, 0);
    assert_near(ens_get_number(ens_level_values(b.level), "a", 0) +
                    ens_get_number(ens_level_values(b.level), "b", 0),
                3, 0);
    assert_string_equal(test_joined(ens_level_objectives(b.level)).text, "x/rose");
    assert_int_equal(ens_zone_count(b.scene), 1);
    free_built(&b);

    test_write_json(
        "raid.json",
        "{'name': 'raid', 'encounter': 'level', 'objectives': ['x'], 'activeZones': ['z'],"
        "'multiply': {'hose.flwo': 3}, 'overrides': {'x/nope': {}}}");
    b = build_file("raid.json");
    assert_codes(&b.report, "unknown-objective unknown-ref unknown-feature-key unknown-override");
    free_built(&b);
}

static void a_generator_finds_its_peer_through_their_parents(void **state) {
    (void)state;
    test_write_level(
        "'pieces': [{'id': 'ship', 'at': [10, 0, 0], 'rot': [0, 90, 0]}, {'id': 'quay', 'at': [0, "
        "5, 0], 'scale': 2},"
        "{'id': 'a', 'parent': 'quay', 'at': [1, 0, 0], 'features': {'echo': {'of': 'b'}}},"
        "{'id': 'b', 'parent': 'ship', 'at': [3, 0, 0], 'features': {'echo': {'of': 'quay'}}}]");
    built b = build_file("level.json");
    assert_position(position_of(&b, "a/echo"), 10, 0, -3);
    assert_int_equal(ens_find_piece(b.scene, "b/echo").slot, 0);
    free_built(&b);
}

static bool load_and_flatten(ens_allocator alloc, void *user) {
    (void)user;
    ens_env env = {.alloc = alloc};
    ens_report report = {.alloc = alloc};
    ens_registry *registry = make_registry(&env, &report);
    ens_load_desc desc = {
        .path = "raid.json", .registry = registry, .models = test_loader(NULL), .env = env};
    ens_level *level = report.errors == 0 ? ens_load(&desc, &report) : NULL;
    ens_dispose(ens_build(level, NULL, &report));
    ens_buffer text = {.alloc = alloc};
    if (level) ens_flatten(level->content, "parts", &text);
    bool succeeded = report.errors == 0 && !text.failed;
    assert_true(report.errors == 0 || report.out_of_memory);
    ens_buffer_free(&text);
    ens_unload(level);
    ens_registry_free(registry);
    ens_report_free(&report);
    return succeeded;
}

static void failing_each_allocation_leaks_nothing(void **state) {
    (void)state;
    write_nest();
    test_fail_each_allocation(load_and_flatten, NULL);
}

/* ---- Flattening a random tree builds the same ---- */

enum { DOCUMENT_COUNT = 4, PIECES_EACH = 4 };

typedef struct random_piece {
    ens_mat4 matrix;
    int child, parent; /* or -1 */
    bool is_group;
} random_piece;

static ens_mat4 add_pose(test_random *random, ens_buffer *text, bool may_be_uneven) {
    ens_vec3 parts[3];
    for (size_t i = 0; i < 2; i++) {
        double v[3];
        for (size_t j = 0; j < 3; j++) v[j] = test_between(random, -180, 180);
        parts[i] = (ens_vec3){v[0], v[1], v[2]};
    }
    size_t style = test_below(random, 4);
    if (style == 0) parts[1].x = parts[1].z = 0;
    if (style == 1) parts[1] = (ens_vec3){90, 90.0 * (double)test_below(random, 4), 0};
    double size = test_between(random, 0.5, 2);
    parts[2] = (ens_vec3){size, test_below(random, 4) ? size : -size, may_be_uneven ? 1.25 : size};
    static const char *const keys[] = {"at", "rot", "scale"};
    for (size_t i = 0; i < 3; i++) {
        ens_buffer_format(text, "'%s': [%s, %s, %s],", keys[i], ens_number(parts[i].x).text,
                          ens_number(parts[i].y).text, ens_number(parts[i].z).text);
    }
    return ens_mat4_from_degrees(parts[0], parts[1], parts[2]);
}

static void write_random_document(test_random *random, int number, random_piece *pieces) {
    ens_buffer text = {0}, name = {0};
    for (int i = 0; i < PIECES_EACH; i++) {
        random_piece *piece = &pieces[i];
        bool nests = i > 0 && number + 1 < DOCUMENT_COUNT && test_below(random, 2);
        piece->child =
            nests ? number + 1 + (int)test_below(random, (size_t)(DOCUMENT_COUNT - number - 1))
                  : -1;
        piece->parent = i > 0 && test_below(random, 3) == 0 ? 0 : -1;
        piece->is_group = nests && test_below(random, 3) == 0;
        ens_buffer_format(&text, "{'id': 'p%d',", i);
        piece->matrix = add_pose(random, &text, i > 0 && !nests);
        if (piece->parent == 0) ens_buffer_add_string(&text, "'parent': 'p0',");
        if (nests)
            ens_buffer_format(&text, "'ensemble': 'd%d', 'group': %s,", piece->child,
                              piece->is_group ? "true" : "false");
        if (!nests) ens_buffer_add_string(&text, "'mesh': 'crate', 'role': 'bed',");
        ens_buffer_add_string(
            &text, "'points': [{'id': 'tip', 'at': [1, 2, 3], 'facing': [10, 20, 30]}]},");
    }
    ens_buffer_format(&name, "tree/d%d.json", number);
    test_write_json(
        name.bytes,
        "{'name': 'd', 'scale': 1.5, 'libraries': [{'name': 'kit', 'url': '../kit'}], 'pieces': [%s"
        "{'id': 'row', 'features': {'row': {'count': 2}}, 'rot': [5, 0, 0]}], 'links': [{'from': "
        "'p0', 'to': 'row/1', 'n': 1}],"
        "'zones': [{'id': 'ball', 'at': [1, 0, 0], 'radius': 2}, {'id': 'box', 'at': [0, 1, 0], "
        "'size': [1, 2, 3], 'rot': [0, 40, 0]}],"
        "'paths': [{'id': 'way', 'points': [[0, 0, 0], [1, 0, 4]]}]}",
        text.bytes);
    ens_buffer_free(&text);
    ens_buffer_free(&name);
}

static void assert_same_matrix(const ens_mat4 *a, const ens_mat4 *b) {
    for (size_t i = 0; i < 16; i++) assert_near(a->m[i], b->m[i], 1e-4);
}

/* The tree's matrices by plain multiplication, which knows nothing of frames or angles. */
static void assert_tree(built *b, random_piece (*tree)[PIECES_EACH], int number, ens_mat4 frame,
                        const char *prefix) {
    ens_mat4 scale = ens_mat4_from_degrees((ens_vec3){0}, (ens_vec3){0}, (ens_vec3){1.5, 1.5, 1.5});
    frame = ens_mat4_mul_affine(&frame, &scale);
    for (int i = 0; i < PIECES_EACH; i++) {
        const random_piece *piece = &tree[number][i];
        ens_mat4 matrix =
            piece->parent == 0 ? ens_mat4_mul_affine(&frame, &tree[number][0].matrix) : frame;
        matrix = ens_mat4_mul_affine(&matrix, &piece->matrix);
        char id[64];
        snprintf(id, sizeof id, "%sp%d%s", prefix, i, piece->child >= 0 ? "/" : "");
        if (piece->child >= 0) {
            assert_tree(b, tree, piece->child, matrix, id);
        } else {
            ens_piece_info found = piece_of(b, id);
            assert_same_matrix(&found.matrix, &matrix);
        }
    }
}

static void assert_same_markers(ens_scene *a, ens_scene *b) {
    assert_true(ens_point_count(a) == ens_point_count(b) && ens_zone_count(a) == ens_zone_count(b));
    assert_true(ens_path_count(a) == ens_path_count(b) && ens_link_count(a) == ens_link_count(b));
    for (size_t i = 0; i < ens_point_count(a); i++) {
        const ens_point *one = ens_point_at(a, i), *other = ens_point_at(b, i);
        assert_string_equal(one->id, other->id);
        assert_near(ens_vec3_length(ens_vec3_sub(one->at, other->at)), 0, 1e-4);
        assert_near(ens_vec3_length(ens_vec3_sub(one->forward, other->forward)), 0, 1e-6);
    }
    for (size_t i = 0; i < ens_zone_count(a); i++) {
        const ens_zone *one = ens_zone_at(a, i), *other = ens_zone_at(b, i);
        ens_bounds unit = {{-1, -1, -1}, {1, 1, 1}};
        ens_bounds first = ens_bounds_transform(&one->matrix, unit),
                   second = ens_bounds_transform(&other->matrix, unit);
        assert_near(ens_vec3_length(ens_vec3_sub(first.min, second.min)), 0, 1e-4);
        assert_near(ens_vec3_length(ens_vec3_sub(one->size, other->size)), 0, 1e-4);
    }
    for (size_t i = 0; i < ens_path_count(a); i++) {
        assert_near(ens_vec3_length(
                        ens_vec3_sub(ens_path_at(a, i)->points[1], ens_path_at(b, i)->points[1])),
                    0, 1e-4);
    }
    for (size_t i = 0; i < ens_link_count(a); i++) {
        assert_string_equal(ens_link_at(a, i)->to, ens_link_at(b, i)->to);
        assert_true(ens_json_equal(ens_link_at(a, i)->values, ens_link_at(b, i)->values));
    }
}

static void assert_flattens_the_same(built *source) {
    ens_buffer text = {0};
    ens_flatten(source->level->content, "kit", &text);
    assert_null(strstr(text.bytes, "\"ensemble\""));
    test_write("kit/flat.json", text.bytes);
    ens_buffer_free(&text);
    built flat = build_file("kit/flat.json");
    assert_int_equal(flat.report.errors, 0);
    assert_int_equal(ens_piece_count(flat.scene), ens_piece_count(source->scene));
    for (size_t i = 0; i < ens_piece_count(flat.scene); i++) {
        ens_piece_info mine = ens_describe(flat.scene, ens_piece_at(flat.scene, i));
        ens_piece_info theirs = piece_of(source, mine.id);
        assert_same_matrix(&mine.matrix, &theirs.matrix);
        assert_true(ens_json_equal(mine.features, theirs.features));
        assert_true(ens_same(mine.mesh ? mine.mesh->library : NULL,
                             theirs.mesh ? theirs.mesh->library : NULL));
        assert_true(ens_same(ens_describe(flat.scene, mine.parent).id,
                             ens_describe(source->scene, theirs.parent).id));
    }
    assert_same_markers(flat.scene, source->scene);
    free_built(&flat);
}

static void flattening_builds_the_same_as_its_source(void **state) {
    (void)state;
    write_nest();
    built b = build_file("level.json");
    assert_flattens_the_same(&b);
    free_built(&b);
    for (uint64_t seed = 1; seed <= 60; seed++) {
        test_random random = {seed};
        random_piece tree[DOCUMENT_COUNT][PIECES_EACH];
        for (int i = 0; i < DOCUMENT_COUNT; i++) write_random_document(&random, i, tree[i]);
        b = build_file("tree/d0.json");
        assert_int_equal(b.report.errors, 0);
        assert_tree(&b, tree, 0, ENS_MAT4_IDENTITY, "");
        assert_flattens_the_same(&b);
        free_built(&b);
    }
}

/* Sets a value somewhere in the file, or a field beside one, to something that may not fit. */
static void spoil(test_random *random, const char *path) {
    static const char *const junk[] = {"null",
                                       "true",
                                       "0",
                                       "-1",
                                       "1e308",
                                       "\"\"",
                                       "\"x\"",
                                       "\"p0\"",
                                       "\"level\"",
                                       "\"parts/bed\"",
                                       "[]",
                                       "[null]",
                                       "[1e308, 0, -1e308]",
                                       "{}",
                                       "{\"p0\": {\"parent\": \"rose\"}}",
                                       "{\"row\": {\"count\": 2}}",
                                       "[{\"id\": \"p0\"}]"};
    static const char *const keys[] = {
        "ensemble", "parent", "group",  "overrides", "features",   "enabled", "scale",
        "grounded", "points", "pieces", "preview",   "subsystems", "role",    "mesh"};
    ens_json_doc *doc = ens_json_load(NULL, path, NULL);
    assert_non_null(doc);
    const ens_json *value = &doc->root;
    while (ens_json_count(value) > 0 && (value == &doc->root || test_below(random, 3) > 0)) {
        value = ens_json_at(value, test_below(random, ens_json_count(value)));
    }
    ens_buffer pointer = {0}, text = {0};
    if (value) ens_json_pointer_to(doc, value, &pointer);
    if (ens_json_is(value, ENS_JSON_OBJECT))
        ens_pointer_add_key(&pointer, keys[test_below(random, ENS_COUNT(keys))]);
    ens_edit edit = {ENS_EDIT_SET, pointer.bytes, junk[test_below(random, ENS_COUNT(junk))]};
    assert_true(ens_json_edit(doc, &edit, 1, &text, NULL));
    test_write(path, text.bytes);
    ens_buffer_free(&pointer);
    ens_buffer_free(&text);
    ens_json_free(doc);
}

static void wrong_values_anywhere_are_problems_with_places(void **state) {
    (void)state;
    static const char *const files[] = {"raid.json", "level.json", "level.json", "parts/bed.json",
                                        "parts/bed.json"};
    test_random random = {4};
    size_t problem_count = 0;
    for (int round = 0; round < 1200; round++) {
        if (round % 4 == 0) write_nest();
        spoil(&random, files[test_below(&random, ENS_COUNT(files))]);
        built b = build_file("raid.json");
        ens_batches(b.scene);
        ens_point_count(b.scene);
        for (size_t i = 0; i < b.report.count; i++) assert_true(b.report.problems[i].line > 0);
        problem_count += b.report.count;
        ens_buffer text = {0};
        if (b.level && b.report.errors == 0) ens_flatten(b.level->content, "", &text);
        ens_buffer_free(&text);
        free_built(&b);
    }
    assert_true(problem_count > 500);
}

static void a_preview_is_built_only_when_asked_for(void **state) {
    (void)state;
    test_write_json(
        "child.json",
        "{'name': 'c', " KIT
        ", 'pieces': [{'id': 'a', 'mesh': 'crate'}], 'points': [{'id': 'p', 'at': [0, 0, 0]}]}");
    test_write_level(
        "'pieces': [{'id': 'a', 'mesh': 'crate'}], 'preview': {'pieces': [{'id': 'a', 'mesh': "
        "'pump'},"
        "{'id': 'v', 'ensemble': 'child'}, {'id': 'w', 'mesh': 'pump', 'parent': 'a'}]}");
    for (size_t preview = 0; preview < 2; preview++) {
        ens_report report = {0};
        ens_level *level =
            ens_load(&(ens_load_desc){.path = "level.json", .preview = preview}, &report);
        ens_scene *scene = ens_build(level, NULL, &report);
        assert_codes(&report, "");
        assert_int_equal(ens_piece_count(scene), 1 + 2 * preview);
        assert_int_equal(ens_point_count(scene), preview);
        assert_int_equal(ens_find_piece(scene, "v/a").slot != 0, preview);
        ens_dispose(scene);
        ens_unload(level);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(each_fault_is_told_once_in_the_file_that_has_it),
        test_in_folder(limits_hold_at_their_edges),
        test_in_folder(ten_thousand_instances_read_their_file_once),
        test_in_folder(a_child_keeps_its_own_names_frames_and_libraries),
        test_in_folder(an_encounter_lies_over_its_ensemble),
        test_in_folder(a_generator_finds_its_peer_through_their_parents),
        test_in_folder(failing_each_allocation_leaks_nothing),
        test_in_folder(flattening_builds_the_same_as_its_source),
        test_in_folder(wrong_values_anywhere_are_problems_with_places),
        test_in_folder(a_preview_is_built_only_when_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
