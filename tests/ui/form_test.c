#include "ui/driver.h"

#include "ensemble/vocab_combat.h"
#include "ensemble/vocab_interactive.h"
#include "ensemble/vocab_scene.h"
#include "format/registry.h"
#include "ui/edited.h"
#include "ui/form_schema.h"

typedef struct inspector {
    ens_json_doc *schema, *docs[2];
    size_t count;
    ens_ui_form_desc desc;
    size_t edits, listings;
    ens_ui_form_edit last;
    char pointer[64];
} inspector;

static void list_pieces(void *user, const ens_json *schema, const char *pointer,
                        ens_ui_choices *choices) {
    ((inspector *)user)->listings++;
    assert_string_equal(ens_get_string(schema, "x-widget", ""), "ref");
    assert_string_equal(pointer, "/source");
    ens_ui_add_choice(choices, &(ens_ui_option){.value = "reactor"});
    ens_ui_add_choice(choices, &(ens_ui_option){.value = "tower"});
}

static void build(ens_ui *ui, void *user) {
    inspector *in = user;
    const ens_json *values[2];
    for (size_t i = 0; i < in->count; i++) values[i] = &in->docs[i]->root;
    ens_ui_form_desc desc = in->desc;
    desc.schema = &in->schema->root;
    desc.values = values;
    desc.value_count = in->count;
    desc.choices = list_pieces;
    desc.user = in;
    ens_ui_scroll(ui, "Inspector",
                  &(ens_ui_scroll_options){.padding = 8, .background = ens_ui_theme_of(ui)->panel});
    ens_ui_form_edit edit = ens_ui_form(ui, "Form", &desc);
    ens_ui_end(ui);
    if (!edit.op) return;
    in->edits++;
    in->last = edit;
    snprintf(in->pointer, sizeof in->pointer, "%s", edit.pointer);
    ens_json_doc *edited[2] = {NULL, NULL};
    for (size_t i = 0; i < in->count && edit.phase == ENS_UI_FINISHED; i++) {
        edited[i] = test_apply_edit(in->docs[i], &edit);
    }
    for (size_t i = 0; i < ENS_COUNT(edited); i++) {
        if (!edited[i]) continue;
        ens_json_free(in->docs[i]);
        in->docs[i] = edited[i];
    }
}

static void hold(inspector *in, const char *schema, const char *value, const char *other) {
    in->schema = test_json(schema);
    in->docs[in->count++] = test_json(value);
    if (other) in->docs[in->count++] = test_json(other);
}

static test_ui *start(inspector *in, const char *schema, const char *value, const char *other) {
    hold(in, schema, value, other);
    return test_ui_make(&(test_ui_desc){build, in, .width = 300, .height = 700});
}

static void finish(inspector *in, test_ui *t) {
    if (t) test_ui_free(t);
    ens_json_free(in->schema);
    for (size_t i = 0; i < in->count; i++) ens_json_free(in->docs[i]);
}

static void assert_holds(const ens_json_doc *doc, const char *expected) {
    ens_json_doc *wanted = test_json(expected);
    if (!ens_json_equal(&doc->root, &wanted->root)) assert_string_equal(doc->text.bytes, expected);
    ens_json_free(wanted);
}

static const char piece_schema[] =
    "{'type': 'object', 'required': ['id'], '$defs': {'vector': {'type': 'array', 'minItems': 3,"
    " 'maxItems': 3, 'items': {'type': 'number'}}}, 'properties': {"
    "'id': {'type': 'string'},"
    "'at': {'$ref': '#/$defs/vector', 'title': 'Position', 'default': [0, 0, 0], 'x-unit': 'm'},"
    "'scale': {'anyOf': [{'type': 'number'}, {'$ref': '#/$defs/vector'}], 'default': 1},"
    "'timeOfDay': {'type': 'number', 'minimum': 0, 'maximum': 24, 'x-step': 0.25, 'x-unit': 'h',"
    " 'default': 11, 'description': '12 is noon.'},"
    "'count': {'allOf': [{'type': 'integer', 'minimum': 1}, {'maximum': 5000}]},"
    "'enabled': {'type': 'boolean', 'default': true},"
    "'mode': {'oneOf': [{'const': 1, 'title': 'Once'}, {'const': 2, 'title': 'Loop'}]},"
    "'color': {'type': 'string', 'x-widget': 'color', 'default': '#8fa6b2'},"
    "'source': {'type': 'string', 'x-widget': 'ref'},"
    "'biome': {'type': ['boolean', 'string']},"
    "'light': {'type': 'object', 'default': {'hue': 40, 'on': true}, 'properties': {"
    " 'hue': {'type': 'number'}, 'on': {'type': 'boolean'}}},"
    "'joins': {'type': 'array', 'items': {'type': 'string'}},"
    "'values': {'type': 'object'}}}";

static void keys_become_labels(void **state) {
    (void)state;
    static const char *const pairs[][2] = {
        {"timeOfDay", "Time of day"}, {"time_of_day", "Time of day"}, {"maxHP", "Max HP"},
        {"HTTPPort", "HTTP port"},    {"offsetX", "Offset X"},        {"__", "__"}};
    ens_arena arena = {0};
    for (size_t i = 0; i < ENS_COUNT(pairs); i++) {
        assert_string_equal(ens_ui_readable(&arena, pairs[i][0]), pairs[i][1]);
    }
    ens_arena_free(&arena);
}

static void each_kind_is_edited(void **state) {
    (void)state;
    inspector in = {0};
    test_ui *t = start(&in, piece_schema, "{'id': 'a'}", NULL);
    test_ui_fill_in(t, "Id", "b\"c");
    test_ui_fill_in(t, "Position/Y", "2,5");
    test_ui_fill_in(t, "Scale/Z", "3");
    test_ui_fill_in(t, "Count", "99999");
    test_ui_click(t, "Enabled");
    test_ui_click(t, "Mode");
    test_ui_click(t, "Options/Loop");
    assert_string_equal(test_ui_value(t, "Mode"), "Loop");
    test_ui_click(t, "Color");
    test_ui_fill_in(t, "Hex", "#f80");
    test_ui_key(t, ENS_KEY_ESCAPE, 0);
    test_ui_click(t, "Biome/Kind");
    test_ui_click(t, "Text");
    test_ui_fill_in(t, "Biome", "snow");
    test_ui_fill_in(t, "Light/Hue", "7");
    assert_holds(in.docs[0], "{'id': 'b\\'c', 'at': [0, 2.5, 0], 'scale': 3, 'count': 5000,"
                             " 'enabled': false, 'mode': 2, 'color': '#ff8800', 'biome': 'snow',"
                             " 'light': {'hue': 7, 'on': true}}");
    finish(&in, t);
}

static void a_shape_is_added_and_edited(void **state) {
    (void)state;
    inspector in = {0};
    test_ui *t = start(&in, "{'properties': {'area': {'x-widget': 'footprint'}}}", "{}", NULL);
    test_ui_click(t, "Area/Add");
    test_ui_drag(t, "Area/Point 1", 12, 0);
    assert_holds(in.docs[0], "{'area': [[-4, -5], [5, -5], [5, 5], [-5, 5]]}");
    finish(&in, t);
}

static void a_drag_has_phases(void **state) {
    (void)state;
    inspector in = {0};
    test_ui *t = start(&in, piece_schema, "{}", NULL);
    assert_string_equal(test_ui_get(t, "Time of day").kind, "slider");
    assert_string_equal(test_ui_get(t, "Count").kind, "number");
    test_ui_hover(t, "Time of day");
    test_ui_press(t, ENS_PRIMARY);
    test_ui_move_by(t, 400, 300);
    assert_int_equal(in.last.phase, ENS_UI_CHANGING);
    test_ui_key(t, ENS_KEY_ESCAPE, 0);
    assert_int_equal(in.last.phase, ENS_UI_CANCELLED);
    test_ui_release(t, ENS_PRIMARY);
    assert_holds(in.docs[0], "{}");
    test_ui_drag(t, "Time of day", 400, 0);
    test_ui_key(t, ENS_PAD_LEFT, 0);
    assert_holds(in.docs[0], "{'timeOfDay': 23.75}");
    finish(&in, t);
}

static void many_values_get_one_component(void **state) {
    (void)state;
    inspector in = {0};
    test_ui *t = start(&in, piece_schema, "{'at': [1, 2, 3], 'scale': [4, 5, 6]}",
                       "{'at': [1, 9, 8], 'scale': 2, 'extra': 1}");
    assert_string_equal(test_ui_value(t, "Position/X"), "1");
    assert_string_equal(test_ui_value(t, "Position/Y"), "mixed");
    test_ui_fill_in(t, "Position/Y", "0");
    assert_string_equal(in.pointer, "/at/1");
    test_ui_fill_in(t, "Scale/X", "7");
    test_ui_click(t, "extra/Remove");
    assert_holds(in.docs[0], "{'at': [1, 0, 3], 'scale': [7, 5, 6]}");
    assert_holds(in.docs[1], "{'at': [1, 0, 8], 'scale': [7, 2, 2]}");
    test_ui_click(t, "Scale/Link");
    test_ui_click(t, "Scale/Unlink");
    test_ui_fill_in(t, "Scale/Z", "1");
    assert_holds(in.docs[1], "{'at': [1, 0, 8], 'scale': [7, 7, 1]}");
    finish(&in, t);
}

static void inherited_values_say_where_they_come_from(void **state) {
    (void)state;
    ens_json_doc *role = test_json("{'count': 3, 'light': {'hue': 200}}");
    ens_ui_form_source source = {"the role lamp", &role->root};
    inspector in = {.desc = {.sources = &source,
                             .source_count = 1,
                             .overridden = {(const char *[]){"/at/1"}, 1}}};
    test_ui *t = start(&in, piece_schema, "{'id': 'a', 'count': 8, 'at': [0, 1, 0]}", NULL);
    assert_false(test_ui_shows(t, "Id/Reset") || test_ui_shows(t, "Enabled/Reset"));
    assert_string_equal(test_ui_value(t, "Enabled/Origin"), "Default");
    assert_string_equal(test_ui_value(t, "Hue/Origin"), "From the role lamp");
    test_ui_click(t, "Count/Reset");
    assert_string_equal(test_ui_value(t, "Count"), "3");
    assert_string_equal(test_ui_value(t, "Count/Origin"), "From the role lamp");
    test_ui_click(t, "Light/On");
    assert_holds(in.docs[0], "{'id': 'a', 'at': [0, 1, 0], 'light': {'hue': 200, 'on': true}}");
    test_ui_click(t, "Position/Revert");
    assert_int_equal(in.last.op, ENS_UI_FORM_REVERT);
    assert_string_equal(in.pointer, "/at");
    finish(&in, t);
    ens_json_free(role);
}

static void references_are_listed_only_when_asked_for(void **state) {
    (void)state;
    inspector in = {0};
    test_ui *t = start(&in, piece_schema, "{}", NULL);
    assert_int_equal(in.listings, 0);
    test_ui_click(t, "Source");
    test_ui_type(t, "TOW");
    test_ui_key(t, ENS_KEY_DOWN, 0);
    test_ui_key(t, ENS_KEY_ENTER, 0);
    assert_int_equal(in.listings, 1);
    assert_holds(in.docs[0], "{'source': 'tower'}");
    test_ui_click(t, "Source/Pick");
    assert_int_equal(in.last.op, ENS_UI_FORM_PICK);
    assert_string_equal(in.pointer, "/source");
    finish(&in, t);
}

static void arrays_and_maps_grow_and_shrink(void **state) {
    (void)state;
    inspector in = {.desc.only = {(const char *[]){"joins", "values"}, 2}};
    test_ui *t = start(&in, piece_schema, "{}", NULL);
    for (int i = 0; i < 3; i++) test_ui_click(t, "Joins/Add");
    test_ui_fill_in(t, "Item 1", "a");
    test_ui_fill_in(t, "Item 3", "c");
    test_ui_click(t, "Item 2/Remove");
    test_ui_click(t, "Item 2/Move up");
    test_ui_fill_in(t, "Add a key", "a/b~");
    test_ui_fill_in(t, "Values/a/b~", "plain text");
    test_ui_fill_in(t, "Add a key", "n");
    test_ui_fill_in(t, "Values/n", "[1, true]");
    test_ui_fill_in(t, "Add a key", "n");
    assert_holds(in.docs[0],
                 "{'joins': ['c', 'a'], 'values': {'a/b~': 'plain text', 'n': [1, true]}}");
    test_ui_fill_in(t, "Values/n", "\"12\"");
    assert_string_equal(test_ui_value(t, "Values/n"), "\"12\"");
    test_ui_click(t, "n/Remove");
    test_ui_click(t, "Joins/Reset");
    assert_holds(in.docs[0], "{'values': {'a/b~': 'plain text'}}");
    finish(&in, t);
}

static size_t vertices_for_items(size_t count) {
    ens_buffer value = {0};
    for (size_t i = 0; i < count; i++) ens_buffer_add_string(&value, i ? ", 1" : "{'odd': [1");
    ens_buffer_add_string(&value, "]}");
    inspector in = {0};
    test_ui *t = start(&in, "{'properties': {}}", value.bytes, NULL);
    test_ui_click(t, "odd");
    test_ui_fill_in(t, "Page", "42");
    assert_true(test_ui_shows(t, "Item 821") && !test_ui_shows(t, "Item 841"));
    size_t vertices = ens_ui_stats_of(t->ui).vertices;
    finish(&in, t);
    ens_buffer_free(&value);
    return vertices;
}

static void a_long_array_comes_in_pages(void **state) {
    (void)state;
    assert_in_range(vertices_for_items(100000), 1, vertices_for_items(1000) + 100);
}

static void text_that_is_no_json_is_refused(void **state) {
    (void)state;
    inspector in = {0};
    test_ui *t = start(&in, piece_schema, "{'count': 'many', 'odd': {'a': 1}}", NULL);
    assert_string_equal(test_ui_value(t, "Count"), "\"many\"");
    test_ui_fill_in(t, "odd", "{\"a\": ");
    assert_int_equal(in.edits, 0);
    assert_contains(test_ui_value(t, "odd/Problem"), "Not JSON");
    assert_string_equal(test_ui_value(t, "odd"), "{\"a\": ");
    test_ui_fill_in(t, "odd", "{\"a\": 2} // mended");
    assert_false(test_ui_shows(t, "odd/Problem"));
    test_ui_fill_in(t, "Count", "4");
    assert_string_equal(test_ui_get(t, "Count").kind, "number");
    assert_holds(in.docs[0], "{'count': 4, 'odd': {'a': 2}}");
    finish(&in, t);
}

static const ens_ui_form_problem some_problems[] = {
    {"/at/2", ENS_WARNING, .message = "it lies far below the ground"},
    {"/source", ENS_ERROR, "no piece \"towr\"; did you mean \"tower\"?", "Fix"},
    {"/gone/deep", ENS_ERROR, .message = "is required"}};

static void problems_sit_on_their_fields(void **state) {
    (void)state;
    inspector in = {.desc = {.problems = some_problems, .problem_count = 3}};
    test_ui *t = start(&in, piece_schema, "{'source': 'towr'}", NULL);
    assert_contains(test_ui_value(t, "Position/Problem"), "far below");
    size_t shown = 0;
    for (size_t i = 0; i < ens_ui_entry_count(t->ui); i++) {
        shown += strcmp(ens_ui_entry_at(t->ui, i).label, "Problem") == 0;
    }
    assert_int_equal(shown, 3);
    test_ui_click(t, "Source/Fix");
    assert_int_equal(in.last.op, ENS_UI_FORM_FIX);
    assert_int_equal(in.last.problem, 1);
    finish(&in, t);
}

static void typing_survives_300_rebuilds(void **state) {
    (void)state;
    static const char *const schemas[] = {
        "{'properties': {'id': {'type': 'string'}}}",
        "{'properties': {'before': {'type': 'number'}, 'id': {'type': 'string'}}}"};
    inspector in = {0};
    test_ui *t = start(&in, schemas[0], "{}", NULL);
    test_ui_click(t, "Id");
    for (int i = 0; i < 300; i++) {
        finish(&in, NULL);
        in.count = 0;
        hold(&in, schemas[i % 2], i % 3 ? "{}" : "{'id': 'other'}", NULL);
        test_ui_type(t, "x");
    }
    test_ui_key(t, ENS_KEY_ENTER, 0);
    assert_int_equal(in.edits, 1);
    assert_int_equal(strspn(ens_get_string(&in.docs[0]->root, "id", ""), "x"), 300);
    finish(&in, t);
}

static void schemas_that_hold_themselves_end(void **state) {
    (void)state;
    inspector in = {0};
    test_ui *t = start(&in,
                       "{'required': ['next'], 'allOf': [{'$ref': '#'}], 'properties': {"
                       "'next': {'$ref': '#'}, 'any': {'anyOf': [{'$ref': '#/properties/any'}, 7]},"
                       "'all': {'items': {'$ref': '#'}}, 'junk': {'type': 5, 'enum': {}}}}",
                       "{}", NULL);
    test_ui_click(t, "All/Add");
    assert_non_null(ens_json_find(&in.docs[0]->root, "/all/0/next/next"));
    finish(&in, t);
}

static void it_fits_300_points_at_every_scale(void **state) {
    (void)state;
    for (int percent = 100; percent <= 200; percent += 50) {
        inspector in = {.desc = {.problems = some_problems,
                                 .problem_count = 2,
                                 .overridden = {(const char *[]){"/count"}, 1}}};
        hold(&in, piece_schema,
             "{'id': 'lamp', 'at': [12.5, 0, -104.25], 'count': 12, 'source': 'towr', 'mode': 1,"
             " 'joins': ['hall', 'yard'], 'values': {'gold': 40}, 'odd': [1, 2]}",
             NULL);
        float scale = (float)percent / 100;
        test_ui *t = test_ui_make(&(test_ui_desc){build, &in, 300, 780, .scale = scale});
        char name[24];
        snprintf(name, sizeof name, "form%d", percent);
        test_ui_picture(t, name);
        for (size_t i = 0; i < ens_ui_entry_count(t->ui); i++) {
            ens_ui_entry entry = ens_ui_entry_at(t->ui, i);
            if (strcmp(entry.kind, "scroll") == 0) continue;
            assert_true(entry.rect.width >= 16 * scale);
            assert_true(entry.rect.x + entry.rect.width <= 292 * scale + 1);
        }
        finish(&in, t);
    }
}

static void build_feature(ens_ui *ui, void *desc) {
    ens_ui_scroll(ui, "Inspector",
                  &(ens_ui_scroll_options){.padding = 8, .background = ens_ui_theme_of(ui)->panel});
    ens_ui_form(ui, "Form", desc);
    ens_ui_end(ui);
}

static void every_setting_of_the_presets_has_a_field(void **state) {
    (void)state;
    ens_registry *registry = ens_registry_make(NULL);
    assert_true(ens_add_scene_vocab(registry, NULL) && ens_add_interactive_vocab(registry, NULL) &&
                ens_add_combat_vocab(registry, NULL));
    ens_ui_form_desc desc = {0};
    test_ui *t = test_ui_make(&(test_ui_desc){build_feature, &desc, 300, 520, .scale = 1.5F});
    const ens_table *features = &registry->tables[ENS_FEATURES];
    assert_true(features->entries.count > 20);
    for (size_t i = 0; i < features->entries.count; i++) {
        const ens_entry *feature = &features->entries.items[i];
        desc.schema = feature->json;
        test_ui_frame(t);
        ens_form_schema whole = {.root = feature->json}, variants[ENS_FORM_MOST_VARIANTS];
        ens_form_add_layer(&whole, feature->json);
        ENS_JSON_EACH (property, ens_json_get(feature->json, "properties")) {
            ens_form_schema setting = ens_form_member_schema(&whole, property->key);
            ens_form_variants(&setting, variants);
            assert_int_not_equal(ens_form_kind_of(&variants[0]), ENS_FORM_JSON);
            const char *title = ens_get_string(property, "title", "");
            if (ens_get_bool(property, "deprecated", false)) {
                assert_false(test_ui_shows(t, title));
            } else {
                test_ui_get(t, title);
            }
        }
        if (strstr("lamp sun tiles scatter", feature->name)) test_ui_picture(t, feature->name);
    }
    test_ui_free(t);
    ens_registry_free(registry);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_become_labels),
        cmocka_unit_test(each_kind_is_edited),
        cmocka_unit_test(a_shape_is_added_and_edited),
        cmocka_unit_test(a_drag_has_phases),
        cmocka_unit_test(many_values_get_one_component),
        cmocka_unit_test(inherited_values_say_where_they_come_from),
        cmocka_unit_test(references_are_listed_only_when_asked_for),
        cmocka_unit_test(arrays_and_maps_grow_and_shrink),
        cmocka_unit_test(a_long_array_comes_in_pages),
        cmocka_unit_test(text_that_is_no_json_is_refused),
        cmocka_unit_test(problems_sit_on_their_fields),
        cmocka_unit_test(typing_survives_300_rebuilds),
        cmocka_unit_test(schemas_that_hold_themselves_end),
        cmocka_unit_test(every_setting_of_the_presets_has_a_field),
        cmocka_unit_test(it_fits_300_points_at_every_scale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
