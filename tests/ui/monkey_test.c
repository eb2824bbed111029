/* Random events over every widget. The screen shows a few at a time, and changes under the monkey's
 * hands: while it drags, types, or has a popup open. */
#include "ui/driver.h"

#include "format/shapes.h"
#include "ui/color.h"
#include "ui/dock.h"
#include "ui/edited.h"
#include "ui/file_dialog.h"
#include "ui/keyboard.h"
#include "ui/list.h"
#include "ui/shape.h"

enum { EVENTS = 100000, EVENTS_A_SCENE = 250, SIDE = 200 };

typedef struct cage {
    size_t scene, rows, tab, field;
    size_t reactions; /* of the scene */
    bool is_on, is_asking, is_floating;
    double number;
    float split;
    char text[64];
    ens_ui_rect panel;
    ens_ui_color color;
    ens_ui_dock dock;
    ens_json_doc *schema, *value, *curve, *footprint;
} cage;

static void show_buttons(ens_ui *ui, cage *c) {
    static const char *const tabs[] = {"A", "B"};
    c->reactions += ens_ui_tabs(ui, "Tabs", tabs, 2, &c->tab);
    if (!ens_ui_section(ui, "More", NULL)) return;
    ens_ui_next_disabled(ui, c->tab == 1);
    c->reactions += ens_ui_button(ui, "Go", NULL);
    ens_ui_tooltip(ui, "Tip", "G");
    ens_ui_drag_source(ui, "thing", "x", 1, "Thing");
    c->reactions += ens_ui_toggle(ui, "On", &c->is_on, NULL);
    ens_ui_drop_target(ui, "thing");
    ens_ui_progress(ui, "Done", 0.5);
    ens_ui_end(ui);
}

static void show_fields(ens_ui *ui, cage *c) {
    c->reactions += ens_ui_number(ui, "Number", &c->number, NULL) != 0;
    c->reactions += ens_ui_slider(ui, "Slider", &c->number, NULL) != 0;
    ens_ui_text_options options = {.lines = c->rows % 2 ? 3 : 1, .has_clear_button = true};
    ens_ui_text_result typed = ens_ui_text_field(ui, "Text", c->text, &options);
    if (typed.change == ENS_UI_FINISHED) snprintf(c->text, sizeof c->text, "%s", typed.text);
}

static void show_menus(ens_ui *ui, cage *c) {
    ens_ui_menu_bar(ui);
    if (ens_ui_menu(ui, "File")) {
        c->is_asking |= ens_ui_menu_item(ui, "Ask", NULL);
        if (ens_ui_menu(ui, "Sub")) {
            c->reactions += ens_ui_menu_item(ui, "Deep", NULL);
            ens_ui_end(ui);
        }
        ens_ui_end(ui);
    }
    ens_ui_end(ui);
    c->reactions += ens_ui_icon_button(ui, "Save", ENS_ICON_SAVE, NULL);
    if (ens_ui_context_menu(ui, "Menu")) {
        ens_ui_menu_item(ui, "Item", NULL);
        ens_ui_end(ui);
    }
    if (!ens_ui_dialog(ui, "Sure", &c->is_asking, NULL)) return;
    if (ens_ui_button(ui, "OK", &(ens_ui_button_options){.is_default = true})) c->is_asking = false;
    ens_ui_end(ui);
}

static void show_panels(ens_ui *ui, cage *c) {
    ens_ui_next_size(ui, 0, c->split);
    c->is_floating |= ens_ui_canvas(ui, "View").buttons != 0;
    c->reactions += ens_ui_splitter(ui, "Split", &c->split, NULL);
    if (!ens_ui_floating(ui, "Tools", &c->panel, &c->is_floating)) return;
    ens_ui_paragraph(ui, "a b", NULL);
    ens_ui_end(ui);
}

static void get_row(void *user, size_t index, ens_ui_list_row *row) {
    const cage *c = user;
    assert_true(index < c->rows);
    *row = (ens_ui_list_row){"r",
                             .key = index + 1,
                             .depth = index % 3,
                             .is_open = c->is_on,
                             .has_children = index % 3 < 2,
                             .toggles = {{"Hide", .icon = ENS_ICON_EYE}}};
}

static void get_cell(void *user, size_t index, ens_ui_grid_cell *cell) {
    assert_true(index < ((cage *)user)->rows);
    *cell = (ens_ui_grid_cell){"c", .key = index + 1, .has_texture = index % 2};
}

static void check_result(cage *c, ens_ui_list_result result) {
    if (!result.action) return;
    assert_true(result.index < c->rows || result.index == ENS_UI_NO_ROW);
    c->reactions++;
    c->is_on = !c->is_on;
}

static void show_tree(ens_ui *ui, cage *c) {
    ens_ui_list_desc desc = {c->rows, get_row, c, true, .height = 70, .drag_type = "row"};
    check_result(c, ens_ui_list(ui, "Tree", &desc));
}

static void show_grid(ens_ui *ui, cage *c) {
    ens_ui_grid_group groups[] = {{"G", c->rows / 3}, {NULL, c->rows - c->rows / 3}};
    ens_ui_grid_desc desc = {groups, 2, get_cell, c, .height = 110, .drag_type = "row"};
    check_result(c, ens_ui_grid(ui, "Grid", &desc));
}

static void show_pickers(ens_ui *ui, cage *c) {
    static const char *const names[] = {"a", "b", "ab"};
    ens_ui_choice_desc desc = {.values = {names, c->rows % 4}, .allows_any = c->rows % 3};
    c->reactions += ens_ui_choice(ui, "Choice", "a", &desc) != NULL;
    c->reactions += ens_ui_color_field(ui, "Tint", &c->color, NULL) != 0;
}

static void show_shape(ens_ui *ui, cage *c) {
    bool is_curve = c->field % 2;
    ens_json_doc **doc = is_curve ? &c->curve : &c->footprint;
    ens_ui_shape_result result =
        (is_curve ? ens_ui_curve : ens_ui_footprint)(ui, "Shape", &(*doc)->root, NULL);
    if (!result.change) return;
    ens_json_free(*doc);
    *doc = test_json(result.json);
    assert_null((is_curve ? ens_curve_fault : ens_footprint_fault)(&(*doc)->root));
    c->reactions++;
}

static void show_dock(ens_ui *ui, cage *c) {
    c->reactions += ens_ui_dock_build(ui, &c->dock, NULL, NULL);
}

static void show_keyboard(ens_ui *ui, cage *c) {
    c->reactions += ens_ui_text_field(ui, "Name", "", NULL).change != 0;
    if (c->rows % 2) ens_ui_keyboard_overlay(ui);
}

static void show_files(ens_ui *ui, cage *c) {
    c->is_asking = true;
    ens_env env = {.root = "."};
    ens_ui_file_desc desc = {(ens_ui_file_mode)(c->rows % 4), .env = &env};
    ens_ui_file_dialog(ui, "Files", &c->is_asking, &desc);
    c->reactions += !c->is_asking;
}

static void show_form(ens_ui *ui, cage *c) {
    const ens_json *value = &c->value->root, *fields = ens_json_get(&c->schema->root, "properties");
    const char *key = fields->items[c->field % fields->count].key;
    ens_ui_form_edit edit = ens_ui_form(
        ui, "Form", &(ens_ui_form_desc){&c->schema->root, NULL, &value, 1, .only = {&key, 1}});
    ens_json_doc *edited = edit.op ? test_apply_edit(c->value, &edit) : NULL;
    if (!edited) return;
    ens_json_free(c->value);
    c->value = edited;
    c->reactions++;
}

static void (*const scenes[])(ens_ui *ui, cage *c) = {
    show_buttons, show_fields, show_menus, show_panels,   show_tree,  show_grid, show_pickers,
    show_shape,   show_dock,   show_form,  show_keyboard, show_files, show_form};

static void build(ens_ui *ui, void *user) {
    cage *c = user;
    if (c->scene < ENS_COUNT(scenes)) scenes[c->scene](ui, c);
}

static void furnish(cage *c) {
    static const ens_ui_panel panels[] = {
        {"A", .is_tab = false}, {"B", .is_tab = true}, {"C", .side = ENS_UI_DOCK_BOTTOM}};
    c->split = 60;
    c->panel = (ens_ui_rect){90, 90, 100, 100};
    c->is_asking = false;
    c->dock = ens_ui_dock_make(panels, ENS_COUNT(panels));
    c->value = test_json("{'list': [1], 'map': {'k': 1}, 'odd': [1]}");
    c->curve = test_json("[[0, 0], [1, 1]]");
    c->footprint = test_json("[[0, 1], [1, -1], [-1, -1]]");
}

static void unfurnish(cage *c) {
    ens_json_free(c->value);
    ens_json_free(c->curve);
    ens_json_free(c->footprint);
}

static ens_json_doc *monkey_schema(void) {
    return test_json(
        "{'properties': {'scale': {'anyOf': [{'type': 'number'}, {'x-widget': 'vec3'}]},"
        " 'list': {'items': {'type': 'integer'}}, 'map': {'type': 'object'}, 'odd': {},"
        " 'any': {'anyOf': [{'enum': ['x', 2]}, {'type': ['boolean', 'string', 'null']}]},"
        " 'ref': {'x-widget': 'ref'}, 'tint': {'x-widget': 'color'},"
        " 'deep': {'properties': {'n': {'type': 'number', 'minimum': 0, 'maximum': 1}}},"
        " 'curve': {'x-widget': 'curve'}}}");
}

#define ANY_OF(random, array) ((array)[test_below((random), ENS_COUNT(array))])

/* Half of the time it aims at a widget, and it also strays off the screen. */
static ens_ui_point random_place(test_ui *t, test_random *random) {
    size_t count = ens_ui_entry_count(t->ui);
    float side = (float)t->screen.width;
    ens_ui_rect rect = {-20, -20, side + 40, side + 40};
    if (count && test_below(random, 3))
        rect = ens_ui_entry_at(t->ui, test_below(random, count)).rect;
    return (ens_ui_point){rect.x + (float)test_between(random, 0, 1) * rect.width,
                          rect.y + (float)test_between(random, 0, 1) * rect.height};
}

static void send_random_event(test_ui *t, test_random *random) {
    static const char *const texts[] = {"a", "7",        "-1,5",         "{", "\"", "..",
                                        "/", "\xFF\xC3", "\xE2\x82\xAC", "\n"};
    static const char letters[] = "acvxzy ";
    static const unsigned modifiers[] = {0, 0, 0, 0, 0, ENS_SHIFT, ENS_CTRL, ENS_ALT};
    static const ens_button buttons[] = {ENS_PRIMARY, ENS_PRIMARY, ENS_PRIMARY, ENS_SECONDARY,
                                         ENS_MIDDLE};
    static const ens_event_kind rare[] = {ENS_EVENT_LEAVE, ENS_EVENT_BLUR,  ENS_EVENT_COMPOSE,
                                          ENS_EVENT_DROP,  ENS_EVENT_CLOSE, ENS_EVENT_KEY_UP};
    t->modifiers = ANY_OF(random, modifiers);
    ens_event event = {.button = ANY_OF(random, buttons),
                       .modifiers = t->modifiers,
                       .text = ANY_OF(random, texts)};
    bool is_held = ens_ui_stats_of(t->ui).captured != 0;
    size_t roll = test_below(random, 100);
    if (roll < 50) {
        t->modifiers = 0;
        test_ui_move(t, random_place(t, random));
        return;
    }
    if (roll < 74) {
        event.kind = roll < (is_held ? 54 : 64) ? ENS_EVENT_PRESS : ENS_EVENT_RELEASE;
    } else if (roll < 90) {
        int keys[] = {ENS_KEY_ESCAPE + (int)test_below(random, 14),
                      ENS_KEY_ESCAPE + (int)test_below(random, 14),
                      ENS_PAD_LEFT + (int)test_below(random, 9), letters[test_below(random, 7)]};
        event.kind = ENS_EVENT_KEY_DOWN;
        event.key = ANY_OF(random, keys);
    } else if (roll < 95) {
        event.kind = ENS_EVENT_TEXT;
    } else {
        event.kind = roll < 98 ? ENS_EVENT_WHEEL : ANY_OF(random, rare);
        event.dy = (float)test_between(random, -3, 3);
    }
    test_ui_send(t, event);
}

static void assert_lets_go(test_ui *t) {
    t->modifiers = 0;
    for (ens_button button = ENS_PRIMARY; button <= ENS_MIDDLE; button++)
        test_ui_release(t, button);
    test_ui_frame(t);
    ens_ui_stats stats = ens_ui_stats_of(t->ui);
    assert_true(!stats.captured && !stats.is_dragging);
}

static void play_scene(test_ui *t, cage *c, test_random *random) {
    for (int i = 0; i < EVENTS_A_SCENE; i++) {
        if (test_below(random, 60) == 0)
            c->rows = test_below(random, test_below(random, 2) ? 5 : 100000);
        send_random_event(t, random);
        if (test_below(random, 40) == 0) test_ui_wait(t, test_between(random, 0, 0.6));
    }
}

static void a_monkey_breaks_nothing(void **state) {
    (void)state;
    test_write("a/b.json", "{}");
    test_heap heap = {0};
    test_random random = {4};
    cage c = {.schema = monkey_schema()};
    furnish(&c);
    test_ui *t =
        test_ui_make(&(test_ui_desc){build, &c, SIDE, SIDE, .alloc = test_allocator(&heap)});
    t->batches = true;
    size_t reactions[ENS_COUNT(scenes)] = {0}, half_way = 0, rounds = EVENTS / EVENTS_A_SCENE;
    for (size_t round = 0; round < rounds; round++) {
        c.scene = round % ENS_COUNT(scenes);
        c.field = test_below(&random, 1000);
        c.reactions = 0;
        play_scene(t, &c, &random);
        if (round % 2) assert_lets_go(t);
        test_ui_frame(t);
        reactions[c.scene] += c.reactions;
        unfurnish(&c);
        furnish(&c);
        if (round != rounds / 2 && round != rounds - 1) continue;

        c.scene = SIZE_MAX;
        test_ui_frame(t);
        test_ui_frame(t);
        assert_false(ens_ui_is_modal(t->ui) || ens_ui_is_typing(t->ui));
        if (!half_way) half_way = heap.live_bytes;
    }
    /* An array may still double once; a leak of even two bytes an event is more. */
    assert_in_range(heap.live_bytes, 1, half_way + 65536);
    for (size_t i = 0; i < ENS_COUNT(scenes); i++) assert_in_range(reactions[i], 10, SIZE_MAX);
    test_ui_free(t);
    assert_int_equal(heap.live_bytes, 0);
    unfurnish(&c);
    ens_json_free(c.schema);
}

static void widgets_survive_failing_allocations(void **state) {
    (void)state;
    test_write("a/b.json", "{}");
    test_heap heap = {0};
    test_random random = {9};
    cage c = {.schema = monkey_schema()};
    furnish(&c);
    test_ui *t =
        test_ui_make(&(test_ui_desc){build, &c, SIDE, SIDE, .alloc = test_allocator(&heap)});
    for (size_t i = 0; i < 200 * ENS_COUNT(scenes); i++) {
        c.scene = i / 200;
        if (i % 20 == 0) c.field++, c.rows++;
        if (heap.calls >= heap.fail_at) heap.fail_at = heap.calls + 1 + test_below(&random, 30);
        send_random_event(t, &random);
    }
    assert_true(t->ran_out);
    heap.fail_at = 0;
    assert_lets_go(t);
    test_ui_free(t);
    assert_int_equal(heap.live_bytes, 0);
    unfurnish(&c);
    ens_json_free(c.schema);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(a_monkey_breaks_nothing),
        test_in_folder(widgets_survive_failing_allocations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
