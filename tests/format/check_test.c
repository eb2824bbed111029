#include "support/levels.h"

#include "base/buffer.h"

#define CRATE "{'id': 'a', 'mesh': 'crate'}"
#define PIECE(fields) "'pieces': [{'id': 'a', 'mesh': 'crate', " fields "}]"
#define LEVEL(fields) "'pieces': [" CRATE "], " fields

static void write_garden_project(void) {
    test_write_json("ensemble.project.json",
                    "{'features': {'note': {'x-editor-only': true}, 'hose': {'type': 'object',"
                    " 'properties': {'reach': {'type': 'number', 'maximum': 30, 'default': 6},"
                    " 'tap': {'type': 'string', 'x-widget': 'ref'},"
                    " 'aim': {'type': 'string', 'x-widget': 'point'},"
                    " 'beds': {'type': 'array', 'items': {'x-widget': 'zone'}},"
                    " 'route': {'x-widget': 'path'}, 'nozzle': {'x-widget': 'mesh'}}}},"
                    " 'roles': {'lawn': {'features': {'hose': {}}},"
                    " 'field': {'features': {'hose': {'reach': 99}}}}}");
}

typedef struct fault_case {
    const char *code;
    ens_severity severity;
    const char *path, *members;
    const char *message; /* a part of it */
} fault_case;

#define E ENS_ERROR
#define W ENS_WARNING

static const fault_case faults[] = {
    {"no-pieces", E, "/pieces", "'kind': 'x'", "needs"},
    {"no-pieces", E, "/pieces", "'pieces': {}", "array"},
    {"no-pieces", W, "/pieces", "'pieces': []", "no pieces"},
    {"duplicate-key", E, "/pieces/0/at", PIECE("'at': [0,0,0], 'at': [1,1,1]"), "twice"},
    {"not-an-object", E, "/pieces/1", "'pieces': [" CRATE ", 7]", "a piece"},
    {"unknown-field", W, "/pieces/0/scael", PIECE("'scael': 2"), "\"scale\"?"},
    {"unknown-field", W, "/pieces/0/position", PIECE("'position': [1,2,3]"), "\"at\"?"},
    {"unknown-field", W, "/a~1b~0", LEVEL("'a/b~': 1"), "a/b~"},
    {"bad-field", E, "/pieces/0/enabled", PIECE("'enabled': 'no'"), "true or false"},
    {"bad-field", E, "/values", LEVEL("'values': []"), "an object"},
    {"bad-scale", E, "/scale", LEVEL("'scale': 0"), "above 0"},
    {"bad-scale", E, "/scale", LEVEL("'scale': [1,1,1]"), "a number"},
    {"bad-placement", E, "/placement/mode", LEVEL("'placement': {'mode': 'grund'}"), "ground\"?"},
    {"bad-placement", E, "/placement/offset", LEVEL("'placement': {'mode': 'free', 'offset': []}"),
     ""},
    {"bad-footprint", E, "/footprint", LEVEL("'footprint': [[0,0],[1,1]]"), "corners"},
    {"below-origin", W, "/placement",
     PIECE("'at': [0,-0.6,0]") ", 'scale': 2, 'placement': {'mode': 'surface'}", "1.2 m"},
    {"no-piece-id", E, "/pieces/0/id", "'pieces': [{'mesh': 'crate'}]", "needs"},
    {"no-piece-id", E, "/pieces/0/id", "'pieces': [{'id': 4, 'mesh': 'crate'}]", "a number"},
    {"duplicate-piece-id", E, "/pieces/1/id", "'pieces': [" CRATE "," CRATE "]", "earlier"},
    {"empty-piece", E, "/pieces/0", "'pieces': [{'id': 'a', 'features': {}}]", "needs"},
    {"mesh-and-ensemble", E, "/pieces/0/ensemble", PIECE("'ensemble': 'x'"), "both"},
    {"unknown-mesh", E, "/pieces/0/mesh", "'pieces': [{'id': 'a', 'mesh': 'pmup'}]", "\"pump\"?"},
    {"unknown-mesh", E, "/pieces/0/mesh", "'pieces': [{'id': 'a', 'mesh': 'pump.glb'}]",
     "\"pump\"?"},
    {"undeclared-library", E, "/pieces/0/library", PIECE("'library': 'kti'"), "\"kit\"?"},
    {"unknown-parent", E, "/pieces/0/parent", PIECE("'parent': 'nobody'"), "nobody"},
    {"parent-cycle", E, "/pieces/0/parent", PIECE("'parent': 'a'"), "a -> a"},
    {"parent-cycle", E, "/pieces/2/parent",
     "'pieces': [{'id': 'tail', 'mesh': 'crate', 'parent': 'x'}, {'id': 'x', 'parent': 'y'},"
     " {'id': 'y', 'parent': 'x'}]",
     "x -> y -> x"},
    {"bad-position", E, "/pieces/0/at", PIECE("'at': [1, 1e999, 0]"), "y is a number too large"},
    {"bad-position", E, "/pieces/0/at", PIECE("'at': [1,5, 2,5, 0]"), "not 5"},
    {"bad-rotation", E, "/pieces/0/rot", PIECE("'rot': null"), "not null"},
    {"bad-scale", E, "/pieces/0/scale", PIECE("'scale': [1, 2]"), "three"},
    {"non-positive-scale", W, "/pieces/0/scale", PIECE("'scale': [1, -1, 1]"), "mirrors"},
    {"non-positive-scale", W, "/pieces/0/scale", PIECE("'scale': 0"), "not drawn"},
    {"unknown-role", W, "/pieces/0/role", PIECE("'role': 'lwan'"), "\"lawn\"?"},
    {"bad-subsystem-match", E, "/pieces/0/subsystems/0/match",
     PIECE("'subsystems': [{'match': '[', 'label': 'x'}]"), "regex"},
    {"bad-subsystem-match", E, "/pieces/0/subsystems/0/match",
     PIECE("'subsystems': [{'label': 'x'}]"), "needs"},
    {"unmatched-subsystem", W, "/pieces/0/subsystems/0/node",
     PIECE("'subsystems': [{'node': 'crat', 'label': 'x'}]"), "\"crate\"?"},
    {"bad-feature-value", E, "/pieces/0/subsystems/0/features/hose/reach",
     PIECE("'subsystems': [{'node': 'crate', 'label': 'x', 'features': {'hose': {'reach': 31}}}]"),
     "30"},
    {"unknown-feature", W, "/pieces/0/features/hoes", PIECE("'features': {'hoes': {}}"),
     "\"hose\"?"},
    {"unknown-feature-key", W, "/pieces/0/features/hose/raech",
     PIECE("'features': {'hose': {'raech': 1}}"), "\"reach\"?"},
    {"bad-feature-value", E, "/pieces/0/features/hose", PIECE("'features': {'hose': 3}"), "object"},
    {"bad-feature-value", E, "/pieces/0/features/hose/reach",
     PIECE("'features': {'hose': {'reach': null}}"), "null"},
    {"bad-feature-value", E, "/pieces/0/role", PIECE("'role': 'field'"), "from the role"},
    {"editor-only-feature", W, "/pieces/0/features/note", PIECE("'features': {'note': {}}"),
     "editor"},
    {"unknown-ref", E, "/pieces/0/features/hose/tap", PIECE("'features': {'hose': {'tap': 'b'}}"),
     "piece"},
    {"unknown-ref", E, "/pieces/0/features/hose/aim",
     PIECE("'features': {'hose': {'aim': 'tip'}}, 'points': [{'id': 'tip', 'at': [0,0,0]}]"),
     "\"a/tip\"?"},
    {"unknown-ref", E, "/pieces/0/features/hose/beds/0",
     PIECE("'features': {'hose': {'beds': ['z']}}"), "zone"},
    {"unknown-ref", E, "/pieces/0/features/hose/route",
     PIECE("'features': {'hose': {'route': 'r'}}"), "path"},
    {"unknown-mesh", E, "/pieces/0/features/hose/nozzle",
     PIECE("'features': {'hose': {'nozzle': 'pimp'}}"), "\"pump\"?"},
    {"no-point-id", E, "/points/0/id", LEVEL("'points': [{'at': [0,0,0]}]"), "a point"},
    {"bad-position", E, "/points/0/at", LEVEL("'points': [{'id': 'p'}]"), "a point"},
    {"bad-rotation", E, "/points/0/facing",
     LEVEL("'points': [{'id': 'p', 'at': [0,0,0], 'facing': 90}]"), ""},
    {"duplicate-point-id", E, "/pieces/0/points/0/id",
     "'points': [{'id': 'a/p', 'at': [0,0,0]}], " PIECE("'points': [{'id': 'p', 'at': [0,0,0]}]"),
     "a/p"},
    {"duplicate-point-id", E, "/points/0/id",
     PIECE("'points': [{'id': 'p', 'at': [0,0,0]}]") ", 'points': [{'id': 'a/p', 'at': [0,0,0]}]",
     "a/p"},
    {"no-zone-id", E, "/zones/0/id", LEVEL("'zones': [{'id': '', 'at': [0,0,0], 'radius': 1}]"),
     "empty"},
    {"duplicate-zone-id", E, "/zones/1/id",
     LEVEL("'zones': [{'id': 'z', 'at': [0,0,0], 'radius': 1}, {'id': 'z', 'at': [0,0,0], "
           "'radius': 1}]"),
     "z"},
    {"bad-radius", E, "/zones/0/radius", LEVEL("'zones': [{'id': 'z', 'at': [0,0,0]}]"), "box"},
    {"bad-radius", E, "/zones/0/size",
     LEVEL("'zones': [{'id': 'z', 'at': [0,0,0], 'size': [1,0,1]}]"), "above 0"},
    {"bad-path", E, "/paths/0/points", LEVEL("'paths': [{'id': 'r', 'points': [[0,0,0]]}]"), "two"},
    {"bad-path", E, "/paths/0/points/1", LEVEL("'paths': [{'id': 'r', 'points': [[0,0,0], [1]]}]"),
     "three"},
    {"unknown-link-source", E, "/links/0/from", LEVEL("'links': [{'to': 'a'}]"), "needs"},
    {"unknown-link-target", E, "/links/0/to", LEVEL("'links': [{'from': 'a', 'to': 'A'}]"),
     "\"a\"?"},
    {"unknown-mesh", W, "/preview/pieces/0/mesh",
     LEVEL("'preview': {'pieces': [{'id': 'b', 'mesh': 'x'}]}"), "x"},
    {"unknown-parent", E, "/pieces/0/parent",
     PIECE("'parent': 'b'") ", 'preview': {'pieces': [{'id': 'b', 'mesh': 'crate'}]}", "b"},
    {"unknown-mesh", E, "/pieces/0/mesh", "'pieces': [{'id': 'a', 'mesh': 'x', 'enabled': false}]",
     "x"},
};

static void each_fault_is_one_problem_on_its_field(void **state) {
    (void)state;
    write_garden_project();
    for (size_t i = 0; i < ENS_COUNT(faults); i++) {
        test_write_level("%s", faults[i].members);
        ens_report report = {0};
        ens_level *level = test_load(NULL, &report);
        assert_non_null(level);
        assert_codes(&report, faults[i].code);
        assert_string_equal(report.problems[0].path, faults[i].path);
        assert_int_equal(report.problems[0].severity, faults[i].severity);
        assert_contains(report.problems[0].message, faults[i].message);
        ens_scene *scene = ens_build(level, NULL, NULL);
        assert_non_null(scene);
        ens_batches(scene);
        ens_point_count(scene);
        ens_dispose(scene);
        ens_unload(level);
        ens_report_free(&report);
    }
}

static void problems_come_in_the_order_of_the_text(void **state) {
    (void)state;
    test_write_level("'links': [{'from': 'x', 'to': 'é'}],\n"
                     "'pieces': [{'id': 'é', 'parent': 'x', 'mesh': 'crate', 'ro': 1}]");
    ens_report report = {0};
    ens_unload(test_load(NULL, &report));
    assert_codes(&report, "unknown-link-source unknown-parent unknown-field");
    assert_string_equal(report.problems[1].summary,
                        "level.json:3:34: error: no piece has the id \"x\" [unknown-parent]");
    assert_int_equal(report.problems[2].column, 56);
    assert_int_equal(report.errors, 2);
    ens_report_free(&report);
}

static void fixes_are_offered_where_one_answer_is_right(void **state) {
    (void)state;
    write_garden_project();
    test_write_level("'scale': '2.50', 'pieces': [\n"
                     "{'mesh': 'Crate'},\n"
                     "{'mesh': 'crate', 'at': [1.0, ' +2', '3e1']},\n"
                     "{'id': 'crate-2', 'mesh': 'pump_collideBox.model', 'scale': '1,5'},\n"
                     "{'id': 'b', 'mesh': 'pumq', 'features': {'hose': {'reach': '7'}}}]");
    const char *expected[] = {
        "2.50", "\"crate\"", "\"crate\"", "\"crate-3\"", "[1.0, 2, 3e1]", "\"pump\"",
        NULL,   NULL,        "7"};
    ens_report report = {0};
    ens_unload(test_load(NULL, &report));
    assert_int_equal(report.count, ENS_COUNT(expected));
    for (size_t i = 0; i < report.count; i++) {
        const char *fix = report.problems[i].fix;
        assert_string_equal(fix ? fix : "none", expected[i] ? expected[i] : "none");
    }
    ens_report_free(&report);
}

static void only_the_first_hundred_names_get_a_suggestion(void **state) {
    (void)state;
    ens_buffer pieces = {0};
    for (int i = 0; i <= 101; i++) {
        ens_buffer_format(&pieces, "{'id': 'p%d', 'mesh': 'crate%c%c'},", i, 'a' + i % 101 / 26,
                          'a' + i % 101 % 26);
    }
    test_write_level("'pieces': [%s]", pieces.bytes);
    ens_buffer_free(&pieces);
    ens_report report = {0};
    ens_unload(test_load(NULL, &report));
    assert_int_equal(report.count, 102);
    assert_contains(report.problems[99].message, "did you mean");
    assert_null(strstr(report.problems[100].message, "did you mean"));
    assert_contains(report.problems[101].message, "did you mean");
    ens_report_free(&report);
}

static void a_users_text_cannot_drive_the_terminal(void **state) {
    (void)state;
    test_write_level("'pieces': [{'id': 'a', 'mesh': '\\u001b[2J%%s\\n\xC2\x9B'}]");
    ens_report report = {0};
    ens_unload(test_load(NULL, &report));
    assert_codes(&report, "unknown-mesh");
    assert_contains(report.problems[0].summary, "\xEF\xBF\xBD[2J%s\xEF\xBF\xBD\xEF\xBF\xBD");
    assert_null(strstr(report.problems[0].excerpt, "\xC2\x9B"));
    ens_report_free(&report);
}

static void too_many_pieces_are_refused_before_any_is_checked(void **state) {
    (void)state;
    ens_buffer text = {0};
    ens_buffer_add_string(&text, "{\"pieces\":[");
    for (int i = 0; i < 2000000; i++) ens_buffer_add(&text, "0,", 2);
    ens_buffer_add_string(&text, "0]}");
    ens_report report = {0};
    assert_null(ens_load(&(ens_load_desc){.text = text.bytes, .text_size = text.size}, &report));
    assert_codes(&report, "limit-exceeded");
    ens_report_free(&report);
    ens_buffer_free(&text);
}

/* "lawn" is a role, "hose" a feature, "crate" a mesh and "at" a field, and none is anything else.
 */
static void among_many_pieces_a_name_means_what_its_place_says(void **state) {
    (void)state;
    write_garden_project();
    ens_buffer pieces = {0};
    for (int i = 0; i < 40; i++) {
        ens_buffer_format(&pieces,
                          "{'id': 'p%d', 'mesh': 'crate', 'at': [0, 0, 0], 'role': 'lawn',"
                          " 'features': {'hose': {'reach': %d}}},",
                          i, i % 30);
    }
    for (int i = 0; i < 2; i++) {
        ens_buffer_format(&pieces,
                          "{'id': 'q%d', 'mesh': 'lawn', 'role': 'hose', 'crate': 1,"
                          " 'features': {'at': {}, 'hose': {'reach': 31}}},",
                          i);
    }
    test_write_level("'pieces': [%s]", pieces.bytes);
    ens_buffer_free(&pieces);
    ens_report report = {0};
    ens_unload(test_load(NULL, &report));
    assert_codes(&report,
                 "unknown-mesh unknown-role unknown-field unknown-feature bad-feature-value "
                 "unknown-mesh unknown-role unknown-field unknown-feature bad-feature-value");
    ens_report_free(&report);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(each_fault_is_one_problem_on_its_field),
        test_in_folder(problems_come_in_the_order_of_the_text),
        test_in_folder(fixes_are_offered_where_one_answer_is_right),
        test_in_folder(only_the_first_hundred_names_get_a_suggestion),
        test_in_folder(a_users_text_cannot_drive_the_terminal),
        test_in_folder(among_many_pieces_a_name_means_what_its_place_says),
        test_in_folder(too_many_pieces_are_refused_before_any_is_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
