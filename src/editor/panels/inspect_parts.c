/* The sections for a piece's subsystems, its points and zones, and its links. */
#include "editor/panels/inspection.h"

#include "base/text.h"

enum { MOST_LISTED = 40 };

static const char *count_note(ens_ui *ui, size_t count) {
    return count > 0 ? ens_pass_text(ui, "%zu", count) : NULL;
}

/* ---- Subsystems ---- */

typedef struct match_report {
    ens_scene *scene;
    const char *label;
    ens_buffer names;
} match_report;

static void list_matches(void *user, ens_piece piece) {
    match_report *report = user;
    ens_piece_info info = ens_describe(report->scene, piece);
    for (size_t i = 0; i < info.subsystem_count; i++) {
        const ens_subsystem *subsystem = &info.subsystems[i];
        if (!ens_same(subsystem->label, report->label)) continue;
        for (size_t k = 0; k < subsystem->part_count && k < MOST_LISTED; k++) {
            ens_buffer_format(&report->names, "%s%s", report->names.size ? ", " : "",
                              subsystem->parts[k].name);
        }
        return;
    }
}

static void show_matches(ens_inspection *inspection, const char *label) {
    ens_ui *ui = inspection->ui;
    match_report report = {
        ens_workspace_scene(inspection->workspace), label, {.alloc = inspection->editor->alloc}};
    ens_item_each_piece(inspection->workspace, inspection->item, list_matches, &report);
    ens_ui_property(ui, "Hits", &(ens_ui_property_options){.tooltip = "The nodes that it takes."});
    ens_ui_paragraph(ui, report.names.size ? report.names.bytes : "nothing",
                     &(ens_ui_style){.color = ens_ui_theme_of(ui)->text_dim});
    ens_ui_end(ui);
    ens_buffer_free(&report.names);
}

static void inspect_subsystem(ens_inspection *inspection, const ens_json *subsystem, size_t index) {
    static const char *const keys[] = {"label", "match", "node", "values", NULL};
    ens_ui *ui = inspection->ui;
    const char *base = ens_pass_text(ui, "/subsystems/%zu", index);
    const char *label = ens_get_string(subsystem, "label", "");
    bool is_removed = false;
    ens_ui_section_options options = {
        .note = label, .action = "Remove", .action_icon = ENS_ICON_DELETE, .acted = &is_removed};
    if (ens_ui_section(ui, ens_pass_text(ui, "Subsystem %zu", index + 1), &options)) {
        ens_show_problems(inspection, base);
        ens_inspect_fields(inspection, "subsystem", base, keys);
        show_matches(inspection, label);
        ens_inspect_features(inspection, base);
        ens_ui_end(ui);
    }
    if (!is_removed) return;
    bool is_last = ens_json_count(ens_json_get(inspection->json, "subsystems")) == 1;
    ens_change_remove(ens_inspection_change(inspection, "Remove subsystem"), inspection->item,
                      is_last ? "/subsystems" : base);
}

void ens_inspect_subsystems(ens_inspection *inspection) {
    ens_ui *ui = inspection->ui;
    const ens_json *subsystems = ens_json_get(inspection->json, "subsystems");
    size_t count = ens_json_count(subsystems);
    ens_ui_section_options options = {.icon = ENS_ICON_LAYERS,
                                      .starts_closed = true,
                                      .note = count_note(ui, count),
                                      .note_color = ens_problem_color(inspection, "/subsystems")};
    if (!ens_ui_section(ui, "Subsystems", &options)) return;
    for (size_t i = 0; i < count; i++) inspect_subsystem(inspection, ens_json_at(subsystems, i), i);
    if (ens_ui_button(ui, "Add subsystem", &(ens_ui_button_options){.icon = ENS_ICON_PLUS})) {
        const char *json = ens_pass_text(ui, "{\"match\":\".\",\"label\":\"part %zu\"}", count + 1);
        ens_change_insert(ens_inspection_change(inspection, "Add subsystem"), inspection->item,
                          "/subsystems/-", json);
    }
    ens_ui_end(ui);
}

/* ---- Points, zones and links, which are edited once they are selected ---- */

static void offer_item(ens_inspection *inspection, ens_item item) {
    ens_ui_button_options options = {.icon = ens_item_icon(inspection->workspace, item),
                                     .is_flat = true};
    if (ens_ui_button(inspection->ui, ens_item_label(inspection->workspace, item), &options)) {
        inspection->to_select = item;
    }
}

void ens_inspect_markers(ens_inspection *inspection) {
    static const ens_item_kind kinds[] = {ENS_ITEM_POINT, ENS_ITEM_ZONE};
    static const char *const adders[] = {"Add point", "Add zone"};
    ens_ui *ui = inspection->ui;
    size_t count = ens_json_count(ens_json_get(inspection->json, "points")) +
                   ens_json_count(ens_json_get(inspection->json, "zones"));
    ens_ui_section_options options = {
        .icon = ENS_ICON_MARKER, .starts_closed = true, .note = count_note(ui, count)};
    if (!ens_ui_section(ui, "Points and zones", &options)) return;
    for (size_t k = 0; k < ENS_COUNT(kinds); k++) {
        for (size_t i = 0; i < MOST_LISTED; i++) {
            ens_item marker = ens_item_owned(inspection->workspace, inspection->item, kinds[k], i);
            if (marker.kind != ENS_NO_ITEM) offer_item(inspection, marker);
        }
    }
    ens_ui_row(ui, NULL);
    for (size_t k = 0; k < ENS_COUNT(kinds); k++) {
        if (ens_ui_button(ui, adders[k], &(ens_ui_button_options){.icon = ENS_ICON_PLUS})) {
            ens_add_own_marker(inspection->workspace, ens_inspection_change(inspection, adders[k]),
                               inspection->item, kinds[k]);
        }
    }
    ens_ui_end(ui);
    ens_ui_end(ui);
}

static bool touches(const ens_inspection *inspection, const ens_json *link, const char *end) {
    const char *id = ens_get_string(inspection->json, "id", "");
    const char *named = ens_get_string(link, end, "");
    return ens_same(named, id) || ens_starts_with(named, ens_pass_text(inspection->ui, "%s/", id));
}

void ens_inspect_links(ens_inspection *inspection) {
    ens_ui *ui = inspection->ui;
    ens_workspace *workspace = inspection->workspace;
    ens_ui_section_options options = {.icon = ENS_ICON_LINK, .starts_closed = true};
    if (!ens_ui_section(ui, "Links", &options)) return;
    size_t listed = 0;
    for (size_t i = 0; i < ens_item_count(workspace, ENS_ITEM_LINK) && listed < MOST_LISTED; i++) {
        ens_item link = ens_item_at(workspace, ENS_ITEM_LINK, i);
        const ens_json *json = ens_item_json(workspace, link);
        if (!touches(inspection, json, "from") && !touches(inspection, json, "to")) continue;
        offer_item(inspection, link);
        listed++;
    }
    if (ens_ui_button(ui, "Add link", &(ens_ui_button_options){.icon = ENS_ICON_PLUS})) {
        ens_tools_set_mode(inspection->editor->tools, ENS_TOOL_LINK);
    }
    ens_ui_end(ui);
}
