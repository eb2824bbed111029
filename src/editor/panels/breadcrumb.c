/* The strip that says where one is in the nesting. */
#include "editor/panels/panels.h"

#include "base/path.h"
#include "format/level.h"

float ens_button_width(ens_ui *ui, const char *label) {
    return label ? ens_ui_text_width(ui, label, NULL) + 4 * ens_ui_theme_of(ui)->padding : 0;
}

/* Begins another row if this one has too little left. */
static void wrap_for(ens_ui *ui, float width, float room, float *left) {
    if (width > *left && *left < room) {
        ens_ui_end(ui);
        ens_ui_row(ui, &(ens_ui_box){.gap = 2});
        *left = room;
    }
    *left -= width;
}

void ens_build_breadcrumb(ens_editor *editor, ens_ui *ui) {
    static const char *const ways[] = {"Definition", "This instance"};
    ens_workspace *workspace = editor->workspace;
    const ens_ui_theme *theme = ens_ui_theme_of(ui);
    size_t count = ens_context_count(workspace), chosen = count;
    if (count == 0) return;
    ens_edit_context inner = ens_context_at(workspace, count - 1);
    bool is_encounter =
        ens_json_get(ens_level_document(ens_workspace_level(workspace)), "encounter");
    if (count == 1 && !is_encounter) return;

    ens_ui_color tint = ens_ui_mix(theme->panel, theme->accent, 0.2F);
    float room = ens_ui_width_ahead(ui), left = room;
    ens_ui_column(ui,
                  &(ens_ui_box){.name = "Breadcrumb", .padding = 3, .gap = 2, .background = tint});
    ens_ui_row(ui, &(ens_ui_box){.gap = 2});
    for (size_t i = 0; i < count; i++) {
        wrap_for(ui, ens_button_width(ui, ens_context_at(workspace, i).label) + theme->icon_size,
                 room, &left);
        ens_ui_button_options options = {.icon = i ? ENS_ICON_CHEVRON_RIGHT : ENS_ICON_DOCUMENT,
                                         .is_flat = true};
        if (ens_ui_button(ui, ens_context_at(workspace, i).label, &options)) chosen = i;
    }
    wrap_for(ui, ens_button_width(ui, ways[0]) + ens_button_width(ui, ways[1]), room, &left);
    ens_ui_space(ui, ENS_UI_FILL);
    bool edits_instance = inner.edits_instance;
    for (size_t way = inner.is_generator ? 1 : 0; way < ENS_COUNT(ways); way++) {
        ens_ui_button_options options = {.is_flat = true, .is_on = inner.edits_instance == way};
        if (ens_ui_button(ui, ways[way], &options)) edits_instance = way;
        ens_ui_tooltip(ui,
                       way ? "Edits are kept as overrides, which can be reverted"
                           : ens_pass_text(ui, "Edits go to %s, and reach every use of it",
                                           ens_path_name(inner.path)),
                       NULL);
    }
    ens_ui_end(ui);
    ens_ui_end(ui);
    if (edits_instance != inner.edits_instance) ens_edit_instance(workspace, edits_instance);
    if (chosen + 1 < count) ens_drill_out_to(workspace, chosen);
}
