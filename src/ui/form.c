#include "ui/form.h"

#include "base/text.h"
#include "json/document.h"
#include "ui/form_field.h"

#include <math.h>
#include <string.h>

enum {
    DEEPEST_GROUP = 8,
    MOST_SHOWN_AT_FIRST = 8, /* items or members of a group that starts open */
    MOST_VALUES_AS_TEXT = 400,
    LEAST_COMPONENT_WIDTH = 76
};

/* The row of a field: its label, its buttons and, unless it is wide, its control. */
typedef struct field_head {
    ens_ui_id id;
    bool is_wide, is_group;
    bool is_overridden, has_reset, has_remove, has_moves, has_link, has_kinds;
    ens_form_schema variants[ENS_FORM_MOST_VARIANTS];
    size_t variant_count, variant;
    ens_ui_rect buttons;
} field_head;

typedef struct field_memory {
    bool is_known, is_open;
    bool is_unlinked;
} field_memory;

static bool is_upper_letter(char character) {
    return character >= 'A' && character <= 'Z';
}

const char *ens_ui_readable(ens_arena *arena, const char *key) {
    char *text = ens_arena_zeroed(arena, 2 * strlen(key) + 1, 1);
    if (!text) return NULL;
    size_t length = 0;
    for (size_t i = 0; key[i]; i++) {
        char character = key[i];
        bool follows_upper = i > 0 && is_upper_letter(key[i - 1]);
        bool starts_word = ens_is_letter(key[i + 1]) && !is_upper_letter(key[i + 1]);
        if (character == '_' || character == '-') character = ' ';
        if (is_upper_letter(character) && length > 0) {
            if (text[length - 1] != ' ' && (!follows_upper || starts_word)) text[length++] = ' ';
            if (starts_word) character = ens_lower(character);
        }
        if (length > 0 || character != ' ') text[length++] = character;
    }
    if (ens_is_letter(text[0])) text[0] = (char)(ens_lower(text[0]) - 'a' + 'A');
    return length ? text : ens_arena_string(arena, key);
}

/* ---- What a field holds ---- */

static void find_fallback(const ens_form *form, ens_form_field *field) {
    field->fallback = ens_form_keyword(&field->schema, "default");
    if (field->depth != 1 || !field->key) return;
    for (size_t i = 0; i < form->desc->source_count; i++) {
        const ens_json *given = ens_json_get(form->desc->sources[i].value, field->key);
        if (!given) continue;
        field->fallback = given;
        field->source = form->desc->sources[i].name;
        return;
    }
}

static void gather_values(ens_form *form, ens_form_field *field) {
    const ens_form_field *parent = field->parent;
    field->values = ENS_NEW(form->arena, ens_form_value, parent->value_count);
    field->value_count = field->values ? parent->value_count : 0;
    for (size_t i = 0; i < field->value_count; i++) {
        const ens_form_value *above = &parent->values[i];
        const ens_json *held = field->key ? ens_json_get(above->shown, field->key)
                                          : ens_json_at(above->shown, field->index);
        if (ens_json_is(above->shown, ENS_JSON_NUMBER)) held = above->shown;
        field->values[i] = (ens_form_value){held ? held : field->fallback, held && above->is_own};
        field->is_set |= field->values[i].is_own;
        if (held && !above->is_own) field->source = parent->source;
        if (!field->first) field->first = field->values[i].shown;
    }
}

size_t ens_form_enter(ens_form *form, const ens_form_field *parent, const char *key, size_t index,
                      ens_form_field *field) {
    size_t mark = form->pointer.size;
    *field = (ens_form_field){.parent = parent, .key = key, .index = index};
    field->depth = parent->depth + 1;
    if (key) {
        ens_pointer_add_key(&form->pointer, key);
        field->schema = ens_form_member_schema(&parent->schema, key);
        field->is_declared = ens_form_declarer(&parent->schema, key) < parent->schema.count;
        field->label = key;
    } else {
        ens_pointer_add_index(&form->pointer, index);
        field->schema = ens_form_item_schema(&parent->schema, index);
        field->is_declared =
            index < ens_json_count(ens_form_keyword(&parent->schema, "prefixItems"));
        field->label = ens_arena_format(form->arena, "Item %llu", (unsigned long long)index + 1);
    }
    if (field->is_declared) {
        const char *title = ens_as_string(ens_form_keyword(&field->schema, "title"), NULL);
        if (title || key) field->label = title ? title : ens_ui_readable(form->arena, key);
    }
    if (!field->label) field->label = "";
    find_fallback(form, field);
    gather_values(form, field);
    return mark;
}

void ens_form_leave(ens_form *form, size_t mark) {
    if (!form->pointer.failed) ens_buffer_truncate(&form->pointer, mark);
}

bool ens_form_is_mixed(const ens_form_field *field) {
    for (size_t i = 0; i < field->value_count; i++) {
        const ens_json *shown = field->values[i].shown;
        if (shown != field->first && (!shown || !ens_json_equal(shown, field->first))) return true;
    }
    return false;
}

/* How much of the budget is left once every value inside is counted. */
static size_t count_down(const ens_json *value, size_t budget) {
    for (size_t i = 0; i < ens_json_count(value) && budget > 0; i++) {
        budget = count_down(&value->items[i], budget - 1);
    }
    return budget;
}

static bool shows_every_value(const ens_form_field *field, bool takes_numbers) {
    for (size_t i = 0; i < field->value_count; i++) {
        const ens_json *shown = field->values[i].shown;
        if (field->kind == ENS_FORM_ARRAY &&
            ens_json_count(shown) != ens_json_count(field->first)) {
            return false;
        }
        if (!shown || (takes_numbers && isfinite(ens_as_number(shown, NAN)))) continue;
        if (ens_form_fit(&field->schema, shown) == 0) return false;
    }
    return true;
}

static void choose_kind(ens_form_field *field, field_head *head) {
    head->variant_count = ens_form_variants(&field->schema, head->variants);
    int best = 0;
    for (size_t i = 0; head->variant_count > 1 && i < head->variant_count; i++) {
        int fit = field->first ? ens_form_fit(&head->variants[i], field->first) : 0;
        if (fit > best) head->variant = i;
        if (fit > best) best = fit;
    }
    for (size_t i = 0; head->variant_count == 2 && i < 2; i++) {
        if (ens_form_kind_of(&head->variants[i]) != ENS_FORM_NUMBERS) continue;
        head->has_link = ens_form_kind_of(&head->variants[1 - i]) == ENS_FORM_NUMBER;
        if (head->has_link) head->variant = i;
    }
    field->schema = head->variants[head->variant];
    field->kind = ens_form_kind_of(&field->schema);
    if (!shows_every_value(field, head->has_link)) {
        field->kind = ENS_FORM_JSON;
        head->has_link = false;
    } else if (field->kind == ENS_FORM_JSON && !ens_form_is_mixed(field) && field->first &&
               count_down(field->first, MOST_VALUES_AS_TEXT) == 0) {
        field->kind = field->first->type == ENS_JSON_ARRAY ? ENS_FORM_ARRAY : ENS_FORM_OBJECT;
    }
    if (field->kind >= ENS_FORM_ARRAY && field->depth > DEEPEST_GROUP) field->kind = ENS_FORM_JSON;
    head->has_kinds = head->variant_count > 1 && !head->has_link;
}

/* ---- The head of a field ---- */

static bool is_overridden(const ens_form *form, bool is_group) {
    for (size_t i = 0; i < form->desc->overridden.count; i++) {
        const char *pointer = form->desc->overridden.items[i];
        if (ens_form_leads_to(form, pointer) && (!is_group || !pointer[form->pointer.size]))
            return true;
    }
    return false;
}

/* As in a property row. */
static float label_width(const ens_form *form, float row_width) {
    return fminf(fmaxf(row_width * form->theme->label_share, 48), 180);
}

static void plan_head(ens_form *form, const ens_form_field *field, field_head *head) {
    head->is_group = field->kind >= ENS_FORM_ARRAY;
    head->is_wide = head->is_group || (field->kind >= ENS_FORM_CURVE && field->first);
    if (field->kind == ENS_FORM_NUMBERS) {
        float width = ens_ui_width_ahead(form->ui), room = width - label_width(form, width);
        size_t count = ens_form_component_count(&field->schema);
        head->is_wide = room < (float)count * LEAST_COMPONENT_WIDTH;
    }
    head->is_overridden = is_overridden(form, head->is_group);
    const ens_form_field *parent = field->parent;
    if (!parent) return;
    head->has_remove = !field->is_declared && !head->is_overridden &&
                       (field->is_set || parent->parent) && !form->desc->only_reverts;
    head->has_moves = !field->key && !field->is_declared && field->value_count == 1;
    head->has_reset = field->key && field->is_declared && field->is_set && !head->is_overridden &&
                      !form->desc->only_reverts && !ens_form_requires(&parent->schema, field->key);
    if (!field->key && !field->is_declared) {
        double least = ens_as_number(ens_form_keyword(&parent->schema, "minItems"), 0);
        head->has_remove = (double)ens_json_count(parent->first) > least;
    }
}

static const char *origin_of(ens_form *form, const ens_form_field *field, const field_head *head) {
    if (head->is_overridden) return "Overridden";
    if (field->is_set) return "Set";
    if (!field->first) return "Not set";
    const char *from =
        field->source ? ens_arena_format(form->arena, "From %s", field->source) : NULL;
    return from ? from : "Default";
}

static void explain_field(ens_form *form, const ens_form_field *field, const field_head *head,
                          bool is_cut) {
    const char *about = ens_as_string(ens_form_keyword(&field->schema, "description"), "");
    bool has_origin = !field->is_set || head->is_overridden;
    const char *text = ens_arena_format(form->arena, "%s%s%s%s%s", is_cut ? field->label : "",
                                        is_cut && about[0] ? "\n" : "", about,
                                        has_origin && (is_cut || about[0]) ? "\n" : "",
                                        has_origin ? origin_of(form, field, head) : "");
    if (text && text[0]) ens_ui_tooltip_for(form->ui, head->id, true, text, NULL);
}

static void build_group_label(ens_form *form, const ens_form_field *field, field_memory *memory,
                              ens_ui_rect *rect) {
    ens_ui *ui = form->ui;
    const ens_ui_theme *theme = form->theme;
    if (!memory->is_known) {
        size_t count = ens_json_count(field->first);
        memory->is_open =
            count <= MOST_SHOWN_AT_FIRST && (field->is_set || field->depth <= 1) &&
            (field->first || field->kind == ENS_FORM_ARRAY || ens_form_is_map(&field->schema));
        memory->is_known = true;
    }
    ens_ui_touch touch = ens_ui_interact(ui, ens_ui_new_id(ui, "Expand"), *rect, ENS_UI_FOCUSABLE);
    if (touch.clicked) memory->is_open = !memory->is_open;
    if (touch.hovered) ens_ui_fill(ui, *rect, theme->radius, theme->hover);
    if (touch.shows_focus) ens_ui_focus_ring(ui, *rect);
    ens_ui_record(ui, "section", field->label, *rect, memory->is_open ? "open" : "closed");
    ens_ui_draw_icon(ui, ens_ui_cut_left(rect, theme->icon_size + 2),
                     memory->is_open ? ENS_ICON_CHEVRON_DOWN : ENS_ICON_CHEVRON_RIGHT, 0,
                     theme->text_dim);
    size_t count = ens_json_count(field->first);
    if (field->kind == ENS_FORM_OBJECT && !ens_form_is_map(&field->schema)) return;
    const char *note = ens_arena_format(form->arena, "%llu", (unsigned long long)count);
    if (!note || field->value_count > 1) return;
    ens_ui_rect beside = *rect;
    ens_ui_cut_left(&beside, ens_ui_text_width(ui, field->label, NULL) + theme->padding);
    ens_ui_draw_text(ui, beside, note,
                     &(ens_ui_style){.size = theme->small_size, .color = theme->text_faint});
}

static void build_label(ens_form *form, const ens_form_field *field, field_head *head,
                        field_memory *memory, ens_ui_rect rect) {
    ens_ui *ui = form->ui;
    const ens_ui_theme *theme = form->theme;
    ens_ui_cut_left(&rect, ens_form_indent(field->depth));
    int buttons = (head->has_reset || head->is_overridden) + head->has_remove + head->has_link +
                  head->has_kinds + 2 * head->has_moves;
    head->buttons = ens_ui_cut_right(&rect, fminf((float)buttons * ENS_FORM_BUTTON, rect.width));
    ens_ui_record(ui, "label", "Origin", rect, origin_of(form, field, head));
    if (head->is_overridden) {
        ens_ui_rect mark = ens_ui_cut_left(&rect, 7);
        ens_ui_fill(ui, (ens_ui_rect){mark.x, mark.y + 4, 3, mark.height - 8}, 1, theme->focus);
    }
    bool is_hovered = ens_ui_pointer_in(ui, rect) && !ens_ui_is_busy(ui);
    if (head->is_group) build_group_label(form, field, memory, &rect);
    ens_ui_style style = {.color = field->is_set ? theme->text : theme->text_dim};
    if (head->is_overridden) style.color = theme->focus;
    if (field->outline) style.color = field->outline;
    const char *text = field->label;
    if (field->parent && !field->key && ens_starts_with(text, "Item ") &&
        ens_ui_text_width(ui, text, &style) > rect.width) {
        text += strlen("Item ");
    }
    const char *name = field->parent && !field->key ? ens_get_string(field->first, "name", "") : "";
    bool is_cut = ens_ui_draw_text(ui, rect, name[0] && head->is_group ? name : text, &style);
    if (is_hovered) explain_field(form, field, head, is_cut);
}

static bool head_button(ens_form *form, field_head *head, const char *label, ens_ui_icon icon,
                        ens_ui_color color) {
    float width = fminf(ENS_FORM_BUTTON, head->buttons.width);
    ens_ui_next_rect(form->ui, ens_ui_inset(ens_ui_cut_left(&head->buttons, width), 0, 2));
    return ens_ui_button(
        form->ui, label,
        &(ens_ui_button_options){
            .icon = icon, .icon_only = true, .color = color ? color : form->theme->text_faint});
}

static const char *name_of_variant(const ens_form_schema *whole, const ens_form_schema *variant) {
    static const char *const names[] = {"JSON",  "Number",    "On or off", "Text",
                                        "Name",  "Colour",    "Choice",    "Numbers",
                                        "Curve", "Footprint", "List",      "Fields"};
    for (size_t i = whole->count; i < variant->count; i++) {
        const char *title = ens_get_string(variant->layers[i], "title", NULL);
        if (title) return title;
    }
    const char *type = ens_as_string(ens_form_keyword(variant, "type"), variant->type);
    return ens_same(type, "null") ? "Nothing" : names[ens_form_kind_of(variant)];
}

static void build_kinds(ens_form *form, const ens_form_field *field, field_head *head,
                        const ens_form_schema *whole) {
    ens_ui *ui = form->ui;
    if (head_button(form, head, "Kind", ENS_ICON_DOTS, 0)) ens_ui_open_popup(ui, "Kinds");
    if (!ens_ui_popup(ui, "Kinds", &(ens_ui_popup_options){.is_menu = true})) return;
    for (size_t i = 0; i < head->variant_count; i++) {
        const ens_form_schema *variant = &head->variants[i];
        bool is_current = i == head->variant && field->first && ens_form_fit(variant, field->first);
        if (ens_ui_menu_item(ui, name_of_variant(whole, variant),
                             &(ens_ui_item_options){.is_checked = is_current}) &&
            !is_current) {
            ens_form_report_value(form, field, ENS_UI_FINISHED,
                                  ens_form_first_value(variant, form->arena));
        }
    }
    ens_ui_end(ui);
}

static void build_link(ens_form *form, const ens_form_field *field, field_head *head,
                       field_memory *memory) {
    ens_ui_color color = field->is_linked ? form->theme->focus : 0;
    if (!head_button(form, head, field->is_linked ? "Unlink" : "Link", ENS_ICON_LINK, color))
        return;
    memory->is_unlinked = field->is_linked;
    const ens_json *first = ens_json_at(field->first, 0);
    if (!field->is_linked && first) ens_form_report_value(form, field, ENS_UI_FINISHED, *first);
}

static void build_moves(ens_form *form, const ens_form_field *field, field_head *head) {
    size_t swapped = SIZE_MAX;
    ens_ui_next_disabled(form->ui, field->index == 0);
    if (head_button(form, head, "Move up", ENS_ICON_CHEVRON_UP, 0)) swapped = field->index - 1;
    ens_ui_next_disabled(form->ui, field->index + 1 >= ens_json_count(field->parent->first));
    if (head_button(form, head, "Move down", ENS_ICON_CHEVRON_DOWN, 0)) swapped = field->index;
    if (swapped == SIZE_MAX || form->pointer.failed) return;
    ens_buffer_truncate(&form->pointer,
                        (size_t)(strrchr(form->pointer.bytes, '/') - form->pointer.bytes));
    ens_form_swap_items(form, field->parent, swapped);
    ens_pointer_add_index(&form->pointer, field->index);
}

static void build_last_buttons(ens_form *form, const ens_form_field *field, field_head *head) {
    if (head->has_moves) build_moves(form, field, head);
    if (head->has_remove && head_button(form, head, "Remove", ENS_ICON_CLOSE, 0)) {
        ens_form_report(form, field, ENS_UI_FORM_UNSET, ENS_UI_FINISHED, NULL);
    }
    if (head->has_reset && head_button(form, head, "Reset", ENS_ICON_RESET, 0)) {
        ens_form_report_reset(form, field);
    }
    if (head->is_overridden &&
        head_button(form, head, "Revert", ENS_ICON_RESET, form->theme->focus)) {
        ens_form_report(form, field, ENS_UI_FORM_REVERT, ENS_UI_FINISHED, NULL);
    }
}

/* ---- A field ---- */

static void build_wide_control(ens_form *form, const ens_form_field *field) {
    ens_ui_row(form->ui, &(ens_ui_box){.gap = 2});
    if (field->depth > 1) ens_ui_space(form->ui, ens_form_indent(field->depth) - 2);
    ens_form_build_control(form, field);
    ens_ui_end(form->ui);
}

static bool is_one_number(const ens_form_field *field) {
    for (size_t i = 0; i < field->value_count; i++) {
        if (ens_json_is(field->values[i].shown, ENS_JSON_ARRAY)) return false;
    }
    return true;
}

static void build_field(ens_form *form, ens_form_field *field) {
    ens_ui *ui = form->ui;
    field_head head = {0};
    ens_form_schema whole = field->schema;
    choose_kind(field, &head);
    plan_head(form, field, &head);
    field->outline = ens_form_problem_color(form);

    ens_ui_scope_disabled(ui, ens_as_bool(ens_form_keyword(&whole, "readOnly"), false));
    ens_ui_column(
        ui, &(ens_ui_box){.name = field->label, .gap = head.is_wide && !head.is_group ? 1 : 0});
    head.id = ens_ui_id_of(ui, "field");
    field_memory plain = {0}, *memory = &plain;
    if (head.is_group || head.has_link) memory = ens_ui_lasting_state(ui, head.id, sizeof *memory);
    if (!memory) memory = &plain;
    field->is_linked = head.has_link && !memory->is_unlinked && is_one_number(field);

    ens_ui_rect row = ens_ui_row(ui, NULL);
    float width = head.is_wide ? ENS_UI_FILL : label_width(form, row.width);
    ens_ui_next_size(ui, width, head.is_wide ? form->theme->row_height : 0);
    build_label(form, field, &head, memory, ens_ui_place(ui, (ens_ui_want){0}));
    if (field->kind == ENS_FORM_JSON) {
        ens_form_build_json(form, field, head.id);
    } else if (!head.is_wide) {
        ens_form_build_control(form, field);
    }
    if (head.has_kinds) build_kinds(form, field, &head, &whole);
    if (head.has_link) build_link(form, field, &head, memory);
    build_last_buttons(form, field, &head);
    ens_ui_end(ui);

    if (head.is_wide && !head.is_group) build_wide_control(form, field);
    if (field->kind == ENS_FORM_JSON) ens_form_build_refusal(form, field, head.id);
    ens_form_build_problems(form, field, false);
    if (memory->is_open && field->kind == ENS_FORM_ARRAY) ens_form_build_items(form, field);
    if (memory->is_open && field->kind == ENS_FORM_OBJECT) ens_form_build_members(form, field);
    ens_form_build_problems(form, field, true);
    ens_ui_end(ui);
    ens_ui_end(ui);
}

void ens_form_build_child(ens_form *form, const ens_form_field *parent, const char *key,
                          size_t index) {
    ens_form_field field;
    size_t mark = ens_form_enter(form, parent, key, index, &field);
    bool is_shown = field.is_set || field.source ||
                    !ens_as_bool(ens_form_keyword(&field.schema, "deprecated"), false);
    ens_ui_scope(form->ui, key ? key : field.label);
    if (is_shown) build_field(form, &field);
    ens_ui_end(form->ui);
    ens_form_leave(form, mark);
}

static void build_root(ens_form *form, const char *name) {
    const ens_ui_form_desc *desc = form->desc;
    ens_form_field root = {.label = name,
                           .schema = {.root = desc->root ? desc->root : desc->schema}};
    ens_form_add_layer(&root.schema, desc->schema);
    root.fallback = ens_form_keyword(&root.schema, "default");
    root.value_count = desc->value_count ? desc->value_count : 1;
    root.values = ENS_NEW(form->arena, ens_form_value, root.value_count);
    if (!root.values) return;
    bool has_only_objects = true;
    for (size_t i = 0; i < root.value_count; i++) {
        const ens_json *value = i < desc->value_count ? desc->values[i] : NULL;
        root.values[i] = (ens_form_value){value ? value : root.fallback, value != NULL};
        root.is_set |= value != NULL;
        if (!root.first) root.first = root.values[i].shown;
        has_only_objects &= !value || value->type == ENS_JSON_OBJECT;
    }
    ens_form_field flat = root;
    field_head head = {0};
    choose_kind(&flat, &head);
    if (has_only_objects && flat.schema.count == 0) flat.kind = ENS_FORM_OBJECT;
    if (flat.kind == ENS_FORM_ARRAY && desc->is_bare) {
        ens_form_build_problems(form, &flat, false);
        ens_form_build_items(form, &flat);
        ens_form_build_problems(form, &flat, true);
        return;
    }
    if (flat.kind != ENS_FORM_OBJECT || head.has_kinds) {
        build_field(form, &root);
        return;
    }
    ens_form_build_problems(form, &flat, false);
    ens_form_build_members(form, &flat);
    if (desc->only.count == 0 && desc->hidden.count == 0)
        ens_form_build_problems(form, &flat, true);
}

ens_ui_form_edit ens_ui_form(ens_ui *ui, const char *name, const ens_ui_form_desc *desc) {
    ens_form form = {.ui = ui,
                     .theme = ens_ui_theme_of(ui),
                     .desc = desc,
                     .arena = ens_ui_scratch(ui),
                     .pointer = {.alloc = *ens_ui_allocator(ui)},
                     .text = {.alloc = *ens_ui_allocator(ui)}};
    form.is_problem_shown = ENS_NEW(form.arena, bool, desc->problem_count);
    ens_ui_column(ui, &(ens_ui_box){.name = name});
    build_root(&form, name);
    ens_ui_end(ui);
    if (form.pointer.failed || form.text.failed || form.arena->failed) {
        ens_ui_out_of_memory(ui);
        form.edit = (ens_ui_form_edit){0};
    }
    ens_buffer_free(&form.pointer);
    ens_buffer_free(&form.text);
    return form.edit;
}
