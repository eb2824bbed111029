/* A form's edits: reporting one, and working out what it means for a value. */
#include "ui/form_field.h"

#include "base/text.h"
#include "json/document.h"

/* Below its open levels, a writer puts spaces and no line ends. */
static ens_json_writer one_line_writer(ens_buffer *out) {
    return (ens_json_writer){.out = out, .open_levels = 1, .depth = 2};
}

const char *ens_form_json_text(ens_form *form, const ens_json *value) {
    ens_buffer_truncate(&form->text, 0);
    ens_json_writer writer = one_line_writer(&form->text);
    ens_write_value(&writer, NULL, value);
    const char *text = ens_arena_string(form->arena, ens_buffer_text(&form->text));
    return text && !form->text.failed ? text : "";
}

static ens_ui_form_step step_from(ens_form *form, const ens_form_field *container, const char *key,
                                  size_t index) {
    ens_ui_form_step step = {.key = key, .index = index};
    if (container->kind == ENS_FORM_NUMBERS) {
        step.components = ens_form_component_count(&container->schema);
    }
    const ens_json *fallback = container->fallback;
    bool spreads = step.components && ens_json_is(fallback, ENS_JSON_NUMBER);
    if (!container->parent && key) {
        step.base = ens_json_container(ENS_JSON_OBJECT, NULL, 0);
    } else if (fallback && (spreads || ens_form_fit(&container->schema, fallback) > 0)) {
        step.base = *fallback;
    } else if (container->kind == ENS_FORM_ARRAY) {
        step.base = ens_json_container(ENS_JSON_ARRAY, NULL, 0);
    } else {
        step.base = ens_form_first_value(&container->schema, form->arena);
    }
    return step;
}

static void report_steps(ens_form *form, const ens_form_field *field, ens_ui_form_edit edit,
                         bool is_reset) {
    size_t count = field->depth + (edit.op == ENS_UI_FORM_APPEND);
    ens_ui_form_step *steps = ENS_NEW(form->arena, ens_ui_form_step, count);
    if (!steps) return;
    if (edit.op == ENS_UI_FORM_APPEND) steps[field->depth] = step_from(form, field, NULL, SIZE_MAX);
    for (const ens_form_field *at = field; at->parent; at = at->parent) {
        const char *key = ens_arena_string(form->arena, at->key);
        steps[at->depth - 1] = step_from(form, at->parent, key, at->index);
        steps[at->depth - 1].is_reset = is_reset;
    }
    bool is_component = field->parent && field->parent->kind == ENS_FORM_NUMBERS;
    edit.label = ens_arena_string(form->arena, is_component ? field->parent->label : field->label);
    edit.pointer = ens_arena_string(form->arena, ens_buffer_text(&form->pointer));
    edit.schema = ens_form_layer_with(&field->schema, "x-widget");
    if (!edit.schema) edit.schema = ens_form_layer_with(&field->schema, "x-suggest");
    edit.steps = steps;
    edit.step_count = count;
    form->edit = edit;
}

void ens_form_report(ens_form *form, const ens_form_field *field, ens_ui_form_op op,
                     ens_ui_change phase, const char *json) {
    /* Of two in a pass, the end of a run must not be the one that is lost. */
    if (phase == ENS_UI_UNCHANGED || form->edit.phase > ENS_UI_CHANGING) return;
    report_steps(form, field, (ens_ui_form_edit){.op = op, .phase = phase, .json = json}, false);
}

void ens_form_report_value(ens_form *form, const ens_form_field *field, ens_ui_change phase,
                           ens_json value) {
    if (phase == ENS_UI_UNCHANGED) return;
    ens_form_report(form, field, ENS_UI_FORM_SET, phase, ens_form_json_text(form, &value));
}

void ens_form_report_reset(ens_form *form, const ens_form_field *field) {
    report_steps(form, field, (ens_ui_form_edit){.op = ENS_UI_FORM_UNSET, .phase = ENS_UI_FINISHED},
                 true);
}

/* ---- Resolving ---- */

static bool can_take_step(const ens_json *container, const ens_ui_form_step *step) {
    if (step->key) return ens_json_is(container, ENS_JSON_OBJECT);
    return ens_json_is(container, ENS_JSON_ARRAY) &&
           (step->index == SIZE_MAX || step->index < ens_json_count(container));
}

static void write_edited(ens_json_writer *writer, const char *key, const ens_json *value,
                         const ens_ui_form_edit *edit, size_t depth) {
    if (depth == edit->step_count) {
        if (edit->op != ENS_UI_FORM_UNSET) ens_write_raw(writer, key, edit->json);
        return;
    }
    const ens_ui_form_step *step = &edit->steps[depth];
    bool spreads = step->components && ens_json_is(value, ENS_JSON_NUMBER);
    if (!spreads && !can_take_step(value, step)) value = &step->base;
    if (step->key) {
        ens_write_object(writer, key);
        const ens_json *edited = ens_json_get(value, step->key);
        ENS_JSON_EACH (member, value) {
            if (member == edited) write_edited(writer, step->key, member, edit, depth + 1);
            if (member != edited) ens_write_value(writer, member->key, member);
        }
        if (!edited) write_edited(writer, step->key, NULL, edit, depth + 1);
        ens_write_object_end(writer);
        return;
    }
    spreads = ens_json_is(value, ENS_JSON_NUMBER);
    size_t count = spreads ? step->components : ens_json_count(value);
    ens_write_array(writer, key);
    for (size_t i = 0; i < count; i++) {
        const ens_json *item = spreads ? value : ens_json_at(value, i);
        if (i == step->index) write_edited(writer, NULL, item, edit, depth + 1);
        if (i != step->index) ens_write_value(writer, NULL, item);
    }
    if (step->index == SIZE_MAX) write_edited(writer, NULL, NULL, edit, depth + 1);
    ens_write_array_end(writer);
}

static const char *keep_text(ens_buffer *text, ens_arena *arena) {
    const char *kept = text->failed ? NULL : ens_arena_string(arena, ens_buffer_text(text));
    if (!kept) arena->failed = true;
    ens_buffer_free(text);
    return kept;
}

bool ens_ui_form_resolve(const ens_ui_form_edit *edit, const ens_json *value, ens_arena *arena,
                         ens_edit *plain) {
    bool unsets = edit->op == ENS_UI_FORM_UNSET, appends = edit->op == ENS_UI_FORM_APPEND;
    if (edit->op != ENS_UI_FORM_SET && !unsets && !appends) return false;
    ens_buffer path = {.alloc = arena->alloc}, json = {.alloc = arena->alloc};
    size_t depth = 0;
    for (; depth < edit->step_count && can_take_step(value, &edit->steps[depth]); depth++) {
        const ens_ui_form_step *step = &edit->steps[depth];
        if (step->key || step->index == SIZE_MAX) {
            ens_pointer_add_key(&path, step->key ? step->key : "-");
        } else {
            ens_pointer_add_index(&path, step->index);
        }
        value = step->key ? ens_json_get(value, step->key) : ens_json_at(value, step->index);
    }
    *plain = (ens_edit){.op = ENS_EDIT_SET, .path = keep_text(&path, arena)};
    if (!plain->path) return false;
    if (depth == edit->step_count && unsets) {
        plain->op = ENS_EDIT_REMOVE;
        return value != NULL;
    }
    if (unsets && edit->steps[depth].is_reset) return false;
    if (depth == edit->step_count && appends) plain->op = ENS_EDIT_INSERT;
    ens_json_writer writer = one_line_writer(&json);
    write_edited(&writer, NULL, value, edit, depth);
    plain->json = keep_text(&json, arena);
    return plain->json != NULL;
}
