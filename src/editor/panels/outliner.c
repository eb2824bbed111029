#include "editor/panels/actions.h"

#include "base/text.h"
#include "ui/list.h"

enum { LOCK_TOGGLE, HIDE_TOGGLE };
enum { MOST_PROBLEMS_MARKED = 256 };

static const char *const headings[] = {[ENS_ITEM_PREVIEW] = "Preview",
                                       [ENS_ITEM_POINT] = "Points",
                                       [ENS_ITEM_ZONE] = "Zones",
                                       [ENS_ITEM_PATH] = "Paths",
                                       [ENS_ITEM_LINK] = "Links"};

/* What it is, unless its id says so already. */
static const char *note_of(const ens_json *json, const char *label) {
    static const char *const keys[] = {"mesh", "ensemble", "kind"};
    for (size_t i = 0; i < ENS_COUNT(keys); i++) {
        const char *note = ens_get_string(json, keys[i], NULL);
        if (note) return ens_starts_with(label, note) ? NULL : note;
    }
    return NULL;
}

static void find_faulty(ens_outliner *outliner, ens_workspace *workspace) {
    uint64_t revision = ens_workspace_revisions(workspace).any;
    if (revision == outliner->faulty_revision) return;
    outliner->faulty_revision = revision;
    ens_map_free(&outliner->faulty);
    const ens_report *report = ens_workspace_problems(workspace);
    for (size_t i = 0; i < report->count && i < MOST_PROBLEMS_MARKED; i++) {
        ens_item item = ens_problem_item(workspace, &report->problems[i], NULL);
        if (item.kind != ENS_ITEM_PIECE ||
            ens_map_get(&outliner->faulty, item.key) == ENS_LOG_ERROR)
            continue;
        ens_map_put(&outliner->faulty, item.key, ens_problem_level(&report->problems[i]));
    }
}

static void describe_item(ens_editor *editor, ens_item item, ens_ui_list_row *row) {
    ens_workspace *workspace = editor->workspace;
    const ens_json *json = ens_item_json(workspace, item);
    unsigned flags = ens_item_flags(workspace, item);
    bool is_hidden = flags & ENS_HIDDEN, is_locked = flags & ENS_LOCKED;
    row->label = ens_item_label(workspace, item);
    row->note = note_of(json, row->label);
    row->icon = ens_item_icon(workspace, item);
    row->is_selected = ens_is_selected(workspace, item);
    row->is_dim = is_hidden || !ens_get_bool(json, "enabled", true);
    if (ens_json_get(json, "ensemble")) row->icon_color = ens_ui_theme_of(editor->ui)->focus;
    if (ens_item_override(workspace, item)) {
        row->note = "overridden";
        row->icon_color = ens_ui_theme_of(editor->ui)->success;
    }
    uint32_t level =
        item.kind == ENS_ITEM_PIECE ? ens_map_get(&editor->outliner.faulty, item.key) : ENS_NONE;
    if (level != ENS_NONE) row->icon_color = ens_log_color(editor->ui, (ens_log_level)level);
    row->toggles[LOCK_TOGGLE] =
        (ens_ui_row_toggle){"Lock", is_locked ? ENS_ICON_LOCK : ENS_ICON_UNLOCK, is_locked};
    row->toggles[HIDE_TOGGLE] =
        (ens_ui_row_toggle){"Hide", is_hidden ? ENS_ICON_EYE_OFF : ENS_ICON_EYE, is_hidden};
}

static void describe_row(void *user, size_t index, ens_ui_list_row *row) {
    ens_editor *editor = user;
    const ens_outline_row *outlined = &editor->outliner.rows.items[index];
    ens_item item = outlined->item;
    const uintptr_t identity[] = {item.kind, (uintptr_t)item.key, (uintptr_t)item.owner};
    row->key = ens_hash(identity, sizeof identity, 0);
    row->depth = outlined->depth;
    row->has_children = outlined->has_children;
    row->is_open = outlined->is_open;
    if (item.key) {
        describe_item(editor, item, row);
    } else if (item.kind == ENS_ITEM_DOCUMENT) {
        row->label = ens_item_label(editor->workspace, item);
        row->icon = ENS_ICON_DOCUMENT;
    } else {
        row->label = headings[item.kind];
        row->icon = ENS_ICON_FOLDER;
        if (item.kind == ENS_ITEM_PREVIEW) row->note = "never built into a game";
    }
}

/* The clicked one goes last, since that is the one that the others align to. */
static void select_rows(ens_editor *editor, ens_ui *ui, const ens_ui_list_result *result) {
    const ens_outline_row *rows = editor->outliner.rows.items;
    bool spans = result->modifiers & ENS_SHIFT && result->anchor < editor->outliner.rows.count;
    size_t from = spans ? result->anchor : result->index, to = result->index;
    size_t span = (from < to ? to - from : from - to) + 1, count = 0;
    ens_item *items = ENS_NEW(ens_ui_scratch(ui), ens_item, span);
    for (size_t i = 0; items && i < span; i++) {
        ens_item item = rows[from < to ? from + i : from - i].item;
        if (item.key) items[count++] = item;
    }
    ens_select_mode mode = spans ? ENS_SELECT_ADD : ENS_SELECT_ONLY;
    if (!spans && result->modifiers & ENS_CTRL) mode = ENS_SELECT_TOGGLE;
    ens_select(editor->workspace, (ens_item_list){items, count}, mode);
}

static void flip(ens_editor *editor, ens_item item, ens_item_flag flag) {
    bool is_on = ens_item_flags(editor->workspace, item) & flag;
    ens_set_item_flag(editor->workspace, item, flag, !is_on);
    if (flag == ENS_HIDDEN) editor->look.hidings++;
}

/* A row of the selection brings the rest along. Anywhere but on a piece is the top. */
static void drop_row(ens_editor *editor, ens_item dragged, ens_item onto) {
    ens_workspace *workspace = editor->workspace;
    if (!dragged.key) return;
    bool is_selected = ens_is_selected(workspace, dragged);
    ens_item parent = onto.key ? onto : (ens_item){0};
    ens_item_list moved = is_selected ? ens_selection(workspace) : (ens_item_list){&dragged, 1};
    if (ens_reparent(workspace, moved, parent) && parent.key) {
        ens_outline_open(&editor->outliner, parent, true);
    }
}

static void act(ens_editor *editor, ens_ui *ui, const ens_ui_list_result *result) {
    ens_outliner *outliner = &editor->outliner;
    ens_workspace *workspace = editor->workspace;
    bool is_on_row = result->index < outliner->rows.count;
    ens_item item = is_on_row ? outliner->rows.items[result->index].item : (ens_item){0};
    switch (result->action) {
    case ENS_UI_LIST_NOTHING: break;
    case ENS_UI_LIST_SELECT: select_rows(editor, ui, result); break;
    case ENS_UI_LIST_DESELECT: ens_select(workspace, (ens_item_list){0}, ENS_SELECT_ONLY); break;
    case ENS_UI_LIST_OPEN: ens_outline_open(outliner, item, true); break;
    case ENS_UI_LIST_CLOSE: ens_outline_open(outliner, item, false); break;
    case ENS_UI_LIST_TOGGLE:
        flip(editor, item, result->toggle == HIDE_TOGGLE ? ENS_HIDDEN : ENS_LOCKED);
        break;
    case ENS_UI_LIST_ACTIVATE:
        ens_do(editor, item.key && ens_item_has_inside(workspace, item) ? ENS_DO_DRILL_IN
                                                                        : ENS_DO_FRAME_SELECTION);
        break;
    case ENS_UI_LIST_CONTEXT:
        if (item.key && !ens_is_selected(workspace, item)) {
            ens_select(workspace, (ens_item_list){&item, 1}, ENS_SELECT_ONLY);
        }
        ens_ui_open_popup(ui, "Selection");
        break;
    case ENS_UI_LIST_DROP:
        if (result->dragged < outliner->rows.count) {
            drop_row(editor, outliner->rows.items[result->dragged].item, item);
        }
        break;
    }
}

static void build_filter(ens_outliner *outliner, ens_ui *ui) {
    ens_ui_text_options options = {
        .placeholder = "Filter", .icon = ENS_ICON_FILTER, .has_clear_button = true};
    ens_ui_row(ui, &(ens_ui_box){.padding = 6});
    ens_ui_text_result typed =
        ens_ui_text_field(ui, "Filter", ens_buffer_text(&outliner->filter), &options);
    ens_ui_end(ui);
    if (!typed.text) return;
    ens_set_text(&outliner->filter, typed.text);
    outliner->seen.selection = 0; /* so that it comes into view again */
    outliner->is_stale = true;
}

void ens_build_outliner(void *user, ens_ui *ui) {
    ens_editor *editor = user;
    ens_outliner *outliner = &editor->outliner;
    ens_workspace *workspace = editor->workspace;
    /* What was sought in one ensemble would hide all of another. */
    if (outliner->context_count != ens_context_count(workspace))
        ens_set_text(&outliner->filter, NULL);
    outliner->context_count = ens_context_count(workspace);
    build_filter(outliner, ui);
    ens_outline_update(outliner, workspace);
    find_faulty(outliner, workspace);

    /* What was selected elsewhere comes into view. */
    ens_item_list selection = ens_selection(workspace);
    size_t revealed = outliner->wants_top ? 0 : SIZE_MAX;
    outliner->wants_top = false;
    if (selection.count > 0 &&
        ens_workspace_revisions(workspace).selection != outliner->seen.selection) {
        revealed = ens_outline_reveal(outliner, workspace, selection.items[selection.count - 1]);
    }
    ens_ui_list_desc desc = {.count = outliner->rows.count,
                             .row = describe_row,
                             .user = editor,
                             .is_tree = true,
                             .leaves_ends = true,
                             .empty = "Nothing has that name.",
                             .drag_type = "item",
                             .reveals = revealed != SIZE_MAX,
                             .reveal = revealed};
    ens_ui_list_result result = ens_ui_list(ui, "Items", &desc);
    act(editor, ui, &result);
    outliner->seen.selection = ens_workspace_revisions(workspace).selection;
    if (ens_ui_popup(ui, "Selection",
                     &(ens_ui_popup_options){.at_pointer = true, .is_menu = true})) {
        ens_build_selection_menu(editor, ui);
        ens_ui_end(ui);
    }
}
