/* The Log panel. */
#include "editor/panels/panels.h"

#include "ui/list.h"

static void describe_line(void *user, size_t index, ens_ui_list_row *row) {
    ens_editor *editor = user;
    ens_log_line line = ens_log_at(editor->workspace, index);
    row->key = line.number;
    row->label = line.text;
    row->icon = ens_log_icon(line.level);
    row->icon_color = ens_log_color(editor->ui, line.level);
}

void ens_build_log(void *user, ens_ui *ui) {
    ens_editor *editor = user;
    ens_ui_list_desc desc = {.count = ens_log_count(editor->workspace),
                             .row = describe_line,
                             .user = editor,
                             .empty = "Nothing yet.",
                             .follows_end = true};
    ens_ui_list(ui, "Lines", &desc);
}
