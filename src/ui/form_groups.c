/* The insides of a form's arrays and objects. Long ones come a page at a time. */
#include "ui/form_field.h"

#include "base/map.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

enum { FORM_PAGE_SIZE = 20 };

typedef struct form_page {
    size_t first, end;
    size_t *number;
} form_page;

static form_page page_of(ens_form *form, size_t count) {
    size_t *number = ENS_UI_STATE(form->ui, ens_ui_id_of(form->ui, "page"), size_t);
    size_t last = count ? (count - 1) / FORM_PAGE_SIZE : 0;
    if (*number > last + 1) *number = last; /* one more is where an added item is about to be */
    size_t first = (*number < last ? *number : last) * FORM_PAGE_SIZE;
    return (form_page){first, count - first > FORM_PAGE_SIZE ? first + FORM_PAGE_SIZE : count,
                       number};
}

static void begin_indented_row(ens_form *form, const ens_form_field *field) {
    ens_ui_row(form->ui, NULL);
    float indent = (float)field->depth * ENS_FORM_INDENT - form->theme->gap;
    if (indent > 0) ens_ui_space(form->ui, indent);
}

static void build_pager(ens_form *form, const ens_form_field *field, form_page page, size_t count) {
    if (count <= FORM_PAGE_SIZE) return;
    ens_ui *ui = form->ui;
    size_t number = page.first / FORM_PAGE_SIZE, last = (count - 1) / FORM_PAGE_SIZE;
    begin_indented_row(form, field);
    ens_ui_next_disabled(ui, number == 0);
    if (ens_ui_icon_button(ui, "Previous page", ENS_ICON_CHEVRON_LEFT, NULL)) {
        *page.number = number - 1;
    }
    const char *unit = ens_arena_format(form->arena, "of %llu", (unsigned long long)last + 1);
    double shown = (double)number + 1;
    ens_ui_number_options options = {
        .min = 1, .max = (double)last + 1, .is_integer = true, .prefix = "Page", .unit = unit};
    if (ens_ui_number(ui, "Page", &shown, &options)) *page.number = (size_t)shown - 1;
    ens_ui_next_disabled(ui, number == last);
    if (ens_ui_icon_button(ui, "Next page", ENS_ICON_CHEVRON_RIGHT, NULL))
        *page.number = number + 1;
    ens_ui_end(ui);
}

/* ---- Arrays ---- */

void ens_form_swap_items(ens_form *form, const ens_form_field *array, size_t index) {
    size_t count = ens_json_count(array->first);
    if (index + 1 >= count) return;
    ens_json *items = ens_arena_copy(form->arena, array->first->items, count, sizeof *items);
    if (!items) return;
    items[index] = array->first->items[index + 1];
    items[index + 1] = array->first->items[index];
    ens_form_report_value(form, array, ENS_UI_FINISHED,
                          ens_json_container(ENS_JSON_ARRAY, items, count));
}

void ens_form_build_items(ens_form *form, const ens_form_field *field) {
    size_t count = ens_json_count(field->first);
    form_page page = page_of(form, count);
    build_pager(form, field, page, count);
    for (size_t i = page.first; i < page.end; i++) ens_form_build_child(form, field, NULL, i);
    if ((double)count >= ens_as_number(ens_form_keyword(&field->schema, "maxItems"), INFINITY))
        return;

    begin_indented_row(form, field);
    ens_ui_button_options options = {
        .icon = ENS_ICON_PLUS, .is_flat = true, .color = form->theme->text_dim};
    if (ens_ui_button(form->ui, "Add", &options)) {
        ens_form_schema item = ens_form_item_schema(&field->schema, count);
        ens_json value = ens_form_first_value(&item, form->arena);
        ens_form_report(form, field, ENS_UI_FORM_APPEND, ENS_UI_FINISHED,
                        ens_form_json_text(form, &value));
        *page.number = count / FORM_PAGE_SIZE;
    }
    ens_ui_end(form->ui);
}

/* ---- Objects ---- */

static bool is_hidden_key(const ens_form *form, const ens_form_field *field, const char *key) {
    for (size_t i = 0; !field->parent && i < form->desc->hidden.count; i++) {
        if (ens_same(form->desc->hidden.items[i], key)) return true;
    }
    return false;
}

static void build_declared(ens_form *form, const ens_form_field *field) {
    for (size_t i = 0; i < field->schema.count; i++) {
        ENS_JSON_EACH (property, ens_json_get(field->schema.layers[i], "properties")) {
            const char *key = property->key;
            if (!key || is_hidden_key(form, field, key)) continue;
            if (i == 0 || ens_form_declarer(&field->schema, key) == i) {
                ens_form_build_child(form, field, key, 0);
            }
        }
    }
}

/* The objects that have keys to show: the values, and at the top the sources too. */
static const ens_json *holder_at(const ens_form *form, const ens_form_field *field, size_t index) {
    const ens_json *holder = index < field->value_count
                                 ? field->values[index].shown
                                 : form->desc->sources[index - field->value_count].value;
    return ens_json_is(holder, ENS_JSON_OBJECT) ? holder : NULL;
}

/* Counts the keys that no schema declares, and builds those of the page. */
static size_t visit_others(ens_form *form, const ens_form_field *field, form_page page) {
    size_t holders = field->value_count + (field->parent ? 0 : form->desc->source_count);
    bool declares = ens_form_keyword(&field->schema, "properties") != NULL;
    if (holders == 1 && !declares && (field->parent || form->desc->hidden.count == 0)) {
        const ens_json *only = holder_at(form, field, 0);
        for (size_t i = page.first; only && i < page.end; i++) {
            ens_form_build_child(form, field, only->items[i].key, 0);
        }
        return ens_json_count(only);
    }
    ens_map seen = {.alloc = *ens_ui_allocator(form->ui)};
    for (size_t h = 0; h < holders; h++) {
        ENS_JSON_EACH (member, holder_at(form, field, h)) {
            const char *key = member->key;
            if (ens_form_declarer(&field->schema, key) < field->schema.count) continue;
            if (is_hidden_key(form, field, key) || ens_map_get(&seen, key) != ENS_NONE) continue;
            if (seen.count >= page.first && seen.count < page.end) {
                ens_form_build_child(form, field, key, 0);
            }
            if (!ens_map_put(&seen, key, 0)) ens_ui_out_of_memory(form->ui);
        }
    }
    size_t count = seen.count;
    ens_map_free(&seen);
    return count;
}

static void build_new_key(ens_form *form, const ens_form_field *field, form_page page,
                          size_t count) {
    begin_indented_row(form, field);
    ens_ui_text_options options = {.placeholder = "Add a key", .icon = ENS_ICON_PLUS};
    ens_ui_text_result typed = ens_ui_text_field(form->ui, "Add a key", "", &options);
    ens_ui_end(form->ui);
    if (typed.change != ENS_UI_FINISHED || !typed.text || !typed.text[0]) return;
    ens_form_field member;
    size_t mark = ens_form_enter(form, field, typed.text, 0, &member);
    if (!member.is_set) {
        ens_form_report_value(form, &member, ENS_UI_FINISHED,
                              member.first ? *member.first
                                           : ens_form_first_value(&member.schema, form->arena));
        *page.number = count / FORM_PAGE_SIZE;
    }
    ens_form_leave(form, mark);
}

void ens_form_build_members(ens_form *form, const ens_form_field *field) {
    if (!field->parent && form->desc->only.count > 0) {
        for (size_t i = 0; i < form->desc->only.count; i++) {
            ens_form_build_child(form, field, form->desc->only.items[i], 0);
        }
        return;
    }
    build_declared(form, field);
    size_t count = visit_others(form, field, (form_page){0});
    bool is_map = ens_form_is_map(&field->schema);
    if (count == 0 && !is_map) return;
    form_page page = page_of(form, count);
    build_pager(form, field, page, count);
    visit_others(form, field, page);
    if (is_map) build_new_key(form, field, page, count);
}
