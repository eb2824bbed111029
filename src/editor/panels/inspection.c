/* Between the inspector's forms and the model: values and problems in, changes out. */
#include "editor/panels/inspection.h"

#include "base/text.h"

#include <string.h>

enum { MOST_PROBLEMS_SHOWN = 64, MOST_OVERRIDES_MARKED = 256 };

/* ---- What is shown ---- */

static void find_problems(ens_inspection *inspection) {
    ens_inspector *inspector = &inspection->editor->inspector;
    uint64_t revision = ens_workspace_revisions(inspection->workspace).any;
    if (revision == inspector->problem_revision) return;
    inspector->problem_revision = revision;
    inspector->problems.count = 0;
    ens_arena_free(&inspector->problem_arena);
    const ens_report *report = ens_workspace_problems(inspection->workspace);
    for (size_t i = 0; i < report->count && inspector->problems.count < MOST_PROBLEMS_SHOWN; i++) {
        const char *field = NULL;
        ens_item item = ens_problem_item(inspection->workspace, &report->problems[i], &field);
        if (!ens_item_equal(item, inspection->item)) continue;
        ens_field_problem found = {i,
                                   ens_arena_string(&inspector->problem_arena, field ? field : "")};
        if (found.field && !ens_array_push(&inspector->alloc, &inspector->problems, found)) return;
    }
}

static ens_item_list items_to_show(ens_workspace *workspace, ens_arena *scratch) {
    static const ens_item document = {.kind = ENS_ITEM_DOCUMENT};
    ens_item_list selection = ens_selection(workspace);
    size_t alike = 0;
    for (size_t i = 0; i < selection.count; i++) {
        alike += selection.items[i].kind == selection.items[selection.count - 1].kind;
    }
    if (alike == 0) return (ens_item_list){&document, 1};
    ens_item *items = alike < selection.count ? ENS_NEW(scratch, ens_item, alike) : NULL;
    if (!items) return selection;
    for (size_t i = 0, count = 0; i < selection.count; i++) {
        ens_item item = selection.items[i];
        if (item.kind == selection.items[selection.count - 1].kind) items[count++] = item;
    }
    return (ens_item_list){items, alike};
}

ens_inspection ens_begin_inspection(ens_editor *editor, ens_ui *ui) {
    ens_inspector *inspector = &editor->inspector;
    if (!inspector->fields) {
        const char *text = ens_field_schemas();
        inspector->fields = ens_json_parse(&inspector->alloc, "", text, strlen(text), NULL);
    }
    ens_inspection inspection = {editor, editor->workspace, ui,
                                 .items = items_to_show(editor->workspace, ens_ui_scratch(ui))};
    inspection.item = inspection.items.items[inspection.items.count - 1];
    inspection.json = ens_item_json(editor->workspace, inspection.item);
    find_problems(&inspection);
    return inspection;
}

const char *ens_field_at(ens_inspection *inspection, const char *base, const char *key) {
    ens_buffer pointer = {.alloc = inspection->editor->alloc};
    ens_pointer_add_key(&pointer, key);
    const char *field = ens_pass_text(inspection->ui, "%s%s", base, ens_buffer_text(&pointer));
    ens_buffer_free(&pointer);
    return field;
}

/* The rest of a pointer that lies at or below `base`; else NULL. */
static const char *below(const char *pointer, const char *base) {
    const char *rest = ens_starts_with(pointer, base) ? pointer + strlen(base) : NULL;
    return rest && (rest[0] == '\0' || rest[0] == '/') ? rest : NULL;
}

static const ens_problem *problem_of(ens_inspection *inspection, const ens_field_problem *found) {
    return &ens_workspace_problems(inspection->workspace)->problems[found->index];
}

ens_ui_color ens_problem_color(ens_inspection *inspection, const char *field) {
    const ens_inspector *inspector = &inspection->editor->inspector;
    ens_log_level worst = ENS_LOG_NOTE;
    for (size_t i = 0; i < inspector->problems.count; i++) {
        ens_log_level level =
            ens_problem_level(problem_of(inspection, &inspector->problems.items[i]));
        if (below(inspector->problems.items[i].field, field) && level > worst) worst = level;
    }
    return worst == ENS_LOG_NOTE ? 0 : ens_log_color(inspection->ui, worst);
}

void ens_show_problems(ens_inspection *inspection, const char *field) {
    const ens_inspector *inspector = &inspection->editor->inspector;
    ens_ui *ui = inspection->ui;
    for (size_t i = 0; i < inspector->problems.count; i++) {
        const ens_field_problem *found = &inspector->problems.items[i];
        if (!ens_same(found->field, field)) continue;
        const ens_problem *problem = problem_of(inspection, found);
        if (ens_ui_notice(ui, 0, problem->severity, problem->message,
                          problem->fix ? "Fix" : NULL)) {
            inspection->to_fix = found->index + 1;
        }
    }
}

static bool names_first_step(ens_inspection *inspection, ens_string_list keys,
                             const char *pointer) {
    for (size_t i = 0; i < keys.count; i++) {
        if (below(pointer, ens_field_at(inspection, "", keys.items[i]))) return true;
    }
    return false;
}

/* Gives the form its problems, and returns the index of each in the level's report. */
static const size_t *add_problems(ens_inspection *inspection, const char *base,
                                  ens_ui_form_desc *desc) {
    const ens_inspector *inspector = &inspection->editor->inspector;
    ens_arena *scratch = ens_ui_scratch(inspection->ui);
    ens_ui_form_problem *shown = ENS_NEW(scratch, ens_ui_form_problem, inspector->problems.count);
    size_t *indices = ENS_NEW(scratch, size_t, inspector->problems.count);
    for (size_t i = 0; shown && indices && i < inspector->problems.count; i++) {
        const ens_field_problem *found = &inspector->problems.items[i];
        const char *pointer = below(found->field, base);
        if (!pointer || !found->field[0] || names_first_step(inspection, desc->hidden, pointer)) {
            continue;
        }
        if (desc->only.count && !names_first_step(inspection, desc->only, pointer)) continue;
        const ens_problem *problem = problem_of(inspection, found);
        indices[desc->problem_count] = found->index;
        shown[desc->problem_count++] = (ens_ui_form_problem){
            pointer, problem->severity, problem->message, problem->fix ? "Fix" : NULL};
    }
    desc->problems = shown;
    return indices;
}

/* The leaves of a merge patch. */
static void list_overridden(ens_inspection *inspection, const ens_json *patch, const char *pointer,
                            const char **fields, size_t *count) {
    if (!ens_json_is(patch, ENS_JSON_OBJECT)) {
        if (patch && *count < MOST_OVERRIDES_MARKED) fields[(*count)++] = pointer;
        return;
    }
    ENS_JSON_EACH (member, patch) {
        list_overridden(inspection, member, ens_field_at(inspection, pointer, member->key), fields,
                        count);
    }
}

static void add_overrides(ens_inspection *inspection, const char *base, ens_ui_form_desc *desc) {
    ens_workspace *workspace = inspection->workspace;
    desc->only_reverts = inspection->item.kind == ENS_ITEM_PIECE &&
                         ens_context_at(workspace, ens_context_count(workspace) - 1).edits_instance;
    const ens_json *patch = ens_json_find(ens_item_override(workspace, inspection->item), base);
    const char **fields =
        patch ? ENS_NEW(ens_ui_scratch(inspection->ui), const char *, MOST_OVERRIDES_MARKED) : NULL;
    if (fields) list_overridden(inspection, patch, "", fields, &desc->overridden.count);
    desc->overridden.items = fields;
}

/* ---- What is changed ---- */

ens_change *ens_inspection_change(ens_inspection *inspection, const char *name) {
    if (!inspection->change) inspection->change = ens_change_begin(inspection->workspace, name);
    inspection->phase = ENS_UI_FINISHED;
    return inspection->change;
}

static void edit_item(ens_inspection *inspection, ens_item item, const char *base,
                      const ens_ui_form_edit *edit) {
    ens_change *change = inspection->change;
    ens_arena *arena = ens_change_arena(change);
    const ens_json *value = ens_json_find(ens_item_json(inspection->workspace, item), base);
    ens_edit plain = {.path = edit->pointer};
    if (edit->op != ENS_UI_FORM_REVERT && !ens_ui_form_resolve(edit, value, arena, &plain)) return;
    const char *field = ens_arena_format(arena, "%s%s", base, plain.path);
    if (!field) return;
    if (edit->op == ENS_UI_FORM_REVERT) {
        ens_change_revert(change, item, field);
    } else if (plain.op == ENS_EDIT_REMOVE) {
        ens_change_remove(change, item, field);
    } else {
        (plain.op == ENS_EDIT_SET ? ens_change_set : ens_change_insert)(change, item, field,
                                                                        plain.json);
    }
}

static void start_picking(ens_inspection *inspection, const char *field, const ens_json *schema) {
    ens_editor *editor = inspection->editor;
    const char *widget = ens_get_string(schema, "x-widget", NULL);
    ens_item_kind kind = ENS_ITEM_PIECE;
    if (ens_same(widget, "point")) kind = ENS_ITEM_POINT;
    if (ens_same(widget, "zone")) kind = ENS_ITEM_ZONE;
    if (ens_same(widget, "path")) kind = ENS_ITEM_PATH;
    if (ens_same(field, editor->inspector.picking.bytes)) {
        ens_tools_cancel(editor->tools);
    } else {
        ens_set_text(&editor->inspector.picking, field);
        ens_tools_pick(editor->tools, kind);
    }
}

/* A new parent is no plain edit: the piece keeps its place. */
static bool is_parent_field(const ens_inspection *inspection, const char *field) {
    return ens_same(field, "/parent") && ens_is_piece(inspection->item);
}

static const char *string_of(ens_inspection *inspection, const char *json) {
    ens_json_doc *doc = ens_json_parse(&inspection->editor->alloc, "", json, strlen(json), NULL);
    const char *text =
        ens_pass_text(inspection->ui, "%s", doc ? ens_as_string(&doc->root, "") : "");
    ens_json_free(doc);
    return text;
}

static void take_edit(ens_inspection *inspection, const char *base, const ens_ui_form_edit *edit) {
    const char *field = ens_pass_text(inspection->ui, "%s%s", base, edit->pointer);
    if (edit->op == ENS_UI_FORM_PICK) {
        start_picking(inspection, field, edit->schema);
    } else if (edit->phase == ENS_UI_CANCELLED) {
        inspection->phase = ENS_UI_CANCELLED;
    } else if (is_parent_field(inspection, field) && edit->op != ENS_UI_FORM_REVERT) {
        inspection->new_parent = edit->json ? string_of(inspection, edit->json) : "";
    } else if (ens_inspection_change(inspection, edit->label ? edit->label : "Edit")) {
        for (size_t i = 0; i < inspection->items.count; i++) {
            edit_item(inspection, inspection->items.items[i], base, edit);
        }
        if (edit->phase == ENS_UI_CHANGING) inspection->phase = ENS_UI_CHANGING;
    }
}

void ens_inspect(ens_inspection *inspection, const char *name, const char *base,
                 ens_ui_form_desc desc) {
    const ens_json *values[ENS_MOST_COMPARED];
    for (size_t i = inspection->items.count; i-- > 0 && desc.value_count < ENS_COUNT(values);) {
        const ens_json *json = ens_item_json(inspection->workspace, inspection->items.items[i]);
        values[desc.value_count++] = ens_json_find(json, base);
    }
    desc.values = values;
    desc.choices = ens_list_field_choices;
    desc.user = inspection;
    const ens_buffer *picking = &inspection->editor->inspector.picking;
    desc.picking = picking->size > 0 ? below(picking->bytes, base) : NULL;
    add_overrides(inspection, base, &desc);
    const size_t *problem_indices = add_problems(inspection, base, &desc);

    ens_ui_form_edit edit = ens_ui_form(inspection->ui, name, &desc);
    if (edit.op == ENS_UI_FORM_FIX) {
        inspection->to_fix = problem_indices[edit.problem] + 1;
    } else if (edit.op != ENS_UI_FORM_NOTHING) {
        take_edit(inspection, base, &edit);
    }
}

void ens_inspect_fields(ens_inspection *inspection, const char *schema, const char *base,
                        const char *const *keys) {
    const ens_json_doc *fields = inspection->editor->inspector.fields;
    if (!fields) return;
    ens_ui_form_desc desc = {
        .schema = ens_json_get(&fields->root, schema), .root = &fields->root, .only.items = keys};
    while (keys && keys[desc.only.count]) desc.only.count++;
    ens_inspect(inspection, "Fields", base, desc);
}

static void take_pick(ens_inspection *inspection) {
    ens_editor *editor = inspection->editor;
    ens_buffer *picking = &editor->inspector.picking;
    if (picking->size == 0) return;
    const char *id = ens_tools_take_pick(editor->tools);
    if (id && is_parent_field(inspection, picking->bytes)) {
        inspection->new_parent = ens_pass_text(inspection->ui, "%s", id);
    } else if (id) {
        ens_change *change = ens_inspection_change(inspection, "Pick");
        for (size_t i = 0; i < inspection->items.count; i++) {
            ens_change_set_string(change, inspection->items.items[i], picking->bytes, id);
        }
    }
    if (id || ens_tools_mode(editor->tools) != ENS_TOOL_PICK) ens_set_text(picking, NULL);
}

static void change_parent(ens_inspection *inspection) {
    const char *id = inspection->new_parent;
    ens_item parent = ens_item_find(inspection->workspace, inspection->item.kind, id);
    if (parent.kind != ENS_NO_ITEM || !id[0]) {
        ens_reparent(inspection->workspace, inspection->items, parent);
        return;
    }
    /* Such as a piece inside a nested ensemble. */
    ens_change *change = ens_inspection_change(inspection, "Parent");
    for (size_t i = 0; i < inspection->items.count; i++) {
        ens_change_set_string(change, inspection->items.items[i], "/parent", id);
    }
}

static void settle_change(ens_inspection *inspection) {
    ens_inspector *inspector = &inspection->editor->inspector;
    if (inspection->phase == ENS_UI_CHANGING) {
        inspector->has_draft |= ens_change_draft(inspection->change);
        return;
    }
    if (inspection->phase == ENS_UI_FINISHED) ens_change_commit(inspection->change);
    if (inspection->phase == ENS_UI_CANCELLED) ens_discard_draft(inspection->workspace);
    /* Also for a field that went away in the middle of a drag. */
    if (inspector->has_draft && !ens_ui_is_busy(inspection->ui)) {
        ens_keep_draft(inspection->workspace);
    }
    inspector->has_draft &= ens_has_draft(inspection->workspace);
}

void ens_end_inspection(ens_inspection *inspection) {
    ens_workspace *workspace = inspection->workspace;
    uint64_t revision = ens_workspace_revisions(workspace).any;
    if (inspection->phase == ENS_UI_UNCHANGED) take_pick(inspection);
    if (inspection->new_parent && !inspection->change) change_parent(inspection);
    settle_change(inspection);
    if (inspection->new_id) ens_rename(workspace, inspection->item, inspection->new_id);
    if (inspection->to_select.kind != ENS_NO_ITEM) {
        ens_select(workspace, (ens_item_list){&inspection->to_select, 1}, ENS_SELECT_ONLY);
    }
    const ens_report *problems = ens_workspace_problems(workspace);
    if (inspection->to_fix > 0 && inspection->to_fix <= problems->count) {
        ens_fix_problem(workspace, &problems->problems[inspection->to_fix - 1]);
    }
    if (inspection->to_do != ENS_NO_ACTION) ens_do(inspection->editor, inspection->to_do);
    if (revision != ens_workspace_revisions(workspace).any) ens_ui_again(inspection->ui);
}
