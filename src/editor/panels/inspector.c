/* Which sections each kind of item has. */
#include "editor/panels/inspection.h"

#include "base/math.h"
#include "base/number.h"
#include "base/text.h"

enum { MARGIN = 6 };

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

ens_inspector ens_inspector_make(ens_allocator alloc) {
    return (ens_inspector){.alloc = alloc,
                           .picking.alloc = alloc,
                           .problem_arena.alloc = alloc,
                           .problem_revision = UINT64_MAX};
}

void ens_inspector_free(ens_inspector *inspector) {
    ens_json_free(inspector->fields);
    ens_buffer_free(&inspector->picking);
    ens_arena_free(&inspector->problem_arena);
    ens_array_free(&inspector->alloc, &inspector->problems);
}

static bool has(const ens_inspection *inspection, const char *key) {
    return ens_json_get(inspection->json, key) != NULL;
}

static void section_of_fields(ens_inspection *inspection, const char *title, ens_ui_icon icon,
                              const char *schema, const char *const *keys) {
    if (!ens_ui_section(inspection->ui, title, &(ens_ui_section_options){.icon = icon})) return;
    ens_inspect_fields(inspection, schema, "", keys);
    ens_ui_end(inspection->ui);
}

/* A section for one member that holds others, closed until it is wanted. */
static void section_of_member(ens_inspection *inspection, const char *title, ens_ui_icon icon,
                              const char *schema, const char *field) {
    size_t count = ens_json_count(ens_json_find(inspection->json, field));
    ens_ui_section_options options = {
        .icon = icon,
        .starts_closed = true,
        .note = count > 0 ? ens_pass_text(inspection->ui, "%zu", count) : NULL,
        .note_color = ens_problem_color(inspection, field)};
    if (!ens_ui_section(inspection->ui, title, &options)) return;
    ens_inspect_fields(inspection, schema, field, NULL);
    ens_ui_end(inspection->ui);
}

/* The members that no other section shows, which stay as they are written. */
static void section_of_others(ens_inspection *inspection, const char *const *known) {
    ens_ui_form_desc desc = {.hidden.items = known};
    while (known[desc.hidden.count]) desc.hidden.count++;
    bool has_others = false;
    ENS_JSON_EACH (member, inspection->json) {
        has_others |= member->key && !ens_is_among(member->key, known, desc.hidden.count);
    }
    const ens_json_doc *fields = inspection->editor->inspector.fields;
    ens_ui_section_options options = {.icon = ENS_ICON_CODE};
    if (!has_others || !fields || !ens_ui_section(inspection->ui, "Other fields", &options)) return;
    desc.schema = ens_json_get(&fields->root, "map");
    ens_inspect(inspection, "Fields", "", desc);
    ens_ui_end(inspection->ui);
}

static void inspect_piece(ens_inspection *inspection) {
    section_of_fields(inspection, "Transform", ENS_ICON_MOVE, "piece", KEYS("at", "rot", "scale"));
    /* A lamp or a sky is its features, so those come first. */
    bool is_utility =
        has(inspection, "features") && !has(inspection, "mesh") && !has(inspection, "ensemble");
    if (has(inspection, "ensemble")) {
        section_of_fields(inspection, "Piece", ENS_ICON_PACKAGE, "piece",
                          KEYS("ensemble", "group", "role", "parent", "grounded", "enabled"));
    } else if (!is_utility) {
        section_of_fields(inspection, "Piece", ENS_ICON_CUBE, "piece",
                          KEYS("mesh", "library", "role", "parent", "grounded", "enabled"));
    }
    ens_inspect_features(inspection, "");
    if (is_utility) {
        bool expands = has(inspection, "group") ||
                       ens_item_has_inside(inspection->workspace, inspection->item);
        section_of_fields(inspection, "Piece", ENS_ICON_CUBE, "piece",
                          expands ? KEYS("group", "role", "parent", "enabled")
                                  : KEYS("mesh", "role", "parent", "enabled"));
    }
    if (inspection->items.count == 1) {
        if (has(inspection, "overrides")) {
            section_of_member(inspection, "Overrides", ENS_ICON_PENCIL, "map", "/overrides");
        }
        if (has(inspection, "mesh")) ens_inspect_subsystems(inspection);
        ens_inspect_markers(inspection);
        if (inspection->item.kind == ENS_ITEM_PIECE) ens_inspect_links(inspection);
    }
    section_of_member(inspection, "Values", ENS_ICON_TAG, "map", "/values");
    section_of_others(inspection, KEYS("id", "at", "rot", "scale", "mesh", "library", "ensemble",
                                       "group", "role", "parent", "grounded", "enabled", "features",
                                       "overrides", "subsystems", "points", "zones", "values"));
}

/* The new shape just holds the old. */
static void reshape_zones(ens_inspection *inspection, bool to_box) {
    ens_change *change = ens_inspection_change(inspection, "Shape");
    for (size_t i = 0; i < inspection->items.count; i++) {
        ens_item item = inspection->items.items[i];
        const ens_json *zone = ens_item_json(inspection->workspace, item);
        if (to_box == (ens_json_get(zone, "size") != NULL)) continue;
        double across = 2 * ens_get_number(zone, "radius", 1);
        ens_vec3 size = ens_get_vec3(zone, "size", (ens_vec3){across, across, across});
        const char *dropped = to_box ? "/radius" : "/size";
        if (ens_json_find(zone, dropped)) ens_change_remove(change, item, dropped);
        if (to_box) {
            ens_change_set_vec3(change, item, "/size", size);
        } else {
            double radius = fmax(size.x, fmax(size.y, size.z)) / 2;
            ens_change_set(change, item, "/radius", ens_number(radius).text);
        }
    }
}

static void inspect_zone(ens_inspection *inspection) {
    static const char *const shapes[] = {"sphere", "box"};
    ens_ui *ui = inspection->ui;
    bool is_box = has(inspection, "size");
    if (ens_ui_section(ui, "Zone", &(ens_ui_section_options){.icon = ENS_ICON_ZONE})) {
        ens_ui_property(ui, "Shape", NULL);
        ens_ui_choice_desc desc = {.values = {shapes, ENS_COUNT(shapes)}};
        const char *chosen = ens_ui_choice(ui, "Shape", shapes[is_box], &desc);
        ens_ui_end(ui);
        if (chosen) reshape_zones(inspection, ens_same(chosen, "box"));
        ens_inspect_fields(inspection, "zone", "",
                           is_box ? KEYS("kind", "at", "size", "rot")
                                  : KEYS("kind", "at", "radius"));
        ens_ui_end(ui);
    }
    section_of_member(inspection, "Values", ENS_ICON_TAG, "map", "/values");
    section_of_member(inspection, "Meta", ENS_ICON_INFO, "map", "/meta");
    section_of_others(inspection,
                      KEYS("id", "kind", "at", "radius", "size", "rot", "values", "meta"));
}

static void inspect_libraries(ens_inspection *inspection) {
    const ens_json_doc *fields = inspection->editor->inspector.fields;
    ens_ui_section_options options = {.icon = ENS_ICON_LIBRARY};
    if (!fields || !ens_ui_section(inspection->ui, "Libraries", &options)) return;
    const ens_json *schema = ens_json_find(&fields->root, "/document/properties/libraries");
    ens_inspect(inspection, "Fields", "/libraries",
                (ens_ui_form_desc){.schema = schema, .is_bare = true});
    ens_ui_end(inspection->ui);
}

static void inspect_document(ens_inspection *inspection) {
    ens_ui *ui = inspection->ui;
    if (has(inspection, "encounter")) {
        section_of_fields(
            inspection, "Encounter", ENS_ICON_FLAG, "document",
            KEYS("name", "encounter", "at", "rot", "objectives", "activeZones", "multiply"));
        section_of_member(inspection, "Overrides", ENS_ICON_PENCIL, "map", "/overrides");
    } else {
        section_of_fields(inspection, "Level", ENS_ICON_DOCUMENT, "document",
                          KEYS("name", "kind", "scale", "footprint"));
        inspect_libraries(inspection);
        ens_ui_section_options options = {.icon = ENS_ICON_EARTH};
        if (ens_ui_section(ui, "Placement", &options)) {
            ens_inspect_fields(inspection, "placement", "/placement", NULL);
            ens_ui_end(ui);
        }
    }
    section_of_member(inspection, "Values", ENS_ICON_TAG, "map", "/values");
    section_of_others(inspection, KEYS("$schema", "name", "kind", "scale", "footprint", "placement",
                                       "libraries", "values", "pieces", "links", "points", "zones",
                                       "paths", "preview", "encounter", "at", "rot", "objectives",
                                       "activeZones", "multiply", "overrides"));
}

static void build_id_field(ens_inspection *inspection) {
    ens_ui *ui = inspection->ui;
    ens_inspector *inspector = &inspection->editor->inspector;
    ens_ui_text_options options = {.placeholder = "It needs an id",
                                   .icon = ens_item_icon(inspection->workspace, inspection->item),
                                   .outline = ens_problem_color(inspection, "/id")};
    if (inspector->wants_id_focus) ens_ui_next_focus(ui);
    ens_ui_text_result typed =
        ens_ui_text_field(ui, "Id", ens_get_string(inspection->json, "id", ""), &options);
    if (typed.change == ENS_UI_FINISHED) inspection->new_id = typed.text;
    ens_show_problems(inspection, "/id");
}

/* What one is most likely to do next with such a selection, which the menus hold too. */
static void offer_actions(ens_inspection *inspection) {
    ens_workspace *workspace = inspection->workspace;
    ens_item item = inspection->item;
    ens_action_id ids[2] = {ENS_NO_ACTION, ENS_NO_ACTION};
    if (ens_selection(workspace).count > 1) {
        if (item.kind == ENS_ITEM_PIECE) ids[0] = ENS_DO_MAKE_ENSEMBLE;
    } else if (item.kind == ENS_ITEM_PATH) {
        ids[0] = ENS_DO_PATH_TOOL;
    } else if (item.kind == ENS_ITEM_PIECE && ens_item_has_inside(workspace, item)) {
        ids[0] = ens_tile_grid_of(workspace, item).feature ? ENS_DO_TILE_TOOL : ENS_DO_DRILL_IN;
        ids[1] = ENS_DO_UNPACK;
    }
    if (ids[0] == ENS_NO_ACTION) return;
    ens_ui_row(inspection->ui, NULL);
    for (size_t i = 0; i < ENS_COUNT(ids) && ids[i] != ENS_NO_ACTION; i++) {
        if (ens_action_offer(inspection->editor, inspection->ui, ids[i]))
            inspection->to_do = ids[i];
    }
    ens_ui_end(inspection->ui);
}

static void build_header(ens_inspection *inspection) {
    static const char *const plurals[] = {
        [ENS_ITEM_PIECE] = "pieces", [ENS_ITEM_PREVIEW] = "pieces", [ENS_ITEM_POINT] = "points",
        [ENS_ITEM_ZONE] = "zones",   [ENS_ITEM_PATH] = "paths",     [ENS_ITEM_LINK] = "links"};
    ens_ui *ui = inspection->ui;
    const ens_ui_theme *theme = ens_ui_theme_of(ui);
    ens_item item = inspection->item;
    ens_ui_style title = {ENS_UI_STRONG, .icon = ens_item_icon(inspection->workspace, item)};
    ens_ui_column(ui, &(ens_ui_box){.padding = MARGIN});
    if (inspection->items.count > 1) {
        ens_ui_label(ui, ens_pass_text(ui, "%zu %s", inspection->items.count, plurals[item.kind]),
                     &title);
    } else if (item.kind == ENS_ITEM_DOCUMENT || item.kind == ENS_ITEM_LINK) {
        ens_ui_label(ui, ens_item_label(inspection->workspace, item), &title);
    } else {
        build_id_field(inspection);
    }
    inspection->editor->inspector.wants_id_focus = false;
    if (item.kind == ENS_ITEM_PREVIEW) {
        ens_ui_paragraph(ui, "Part of the preview: it is shown here, and no game builds it.",
                         &(ens_ui_style){.size = theme->small_size, .color = theme->accent_hover});
    }
    size_t selected = ens_selection(inspection->workspace).count;
    if (selected > inspection->items.count) {
        ens_ui_paragraph(ui,
                         ens_pass_text(ui, "Of the %zu selected, these fields edit only the %s.",
                                       selected, plurals[item.kind]),
                         &(ens_ui_style){.size = theme->small_size, .color = theme->text_dim});
    }
    ens_show_problems(inspection, "");
    offer_actions(inspection);
    ens_ui_end(ui);
}

static void build_sections(ens_inspection *inspection) {
    switch (inspection->item.kind) {
    case ENS_NO_ITEM: break;
    case ENS_ITEM_DOCUMENT: inspect_document(inspection); break;
    case ENS_ITEM_PIECE:
    case ENS_ITEM_PREVIEW: inspect_piece(inspection); break;
    case ENS_ITEM_ZONE: inspect_zone(inspection); break;
    case ENS_ITEM_POINT:
        section_of_fields(inspection, "Point", ENS_ICON_MARKER, "point",
                          KEYS("kind", "at", "facing"));
        section_of_member(inspection, "Meta", ENS_ICON_INFO, "map", "/meta");
        section_of_others(inspection, KEYS("id", "kind", "at", "facing", "meta"));
        break;
    case ENS_ITEM_PATH:
        section_of_fields(inspection, "Path", ENS_ICON_PATH, "path",
                          KEYS("kind", "closed", "points"));
        section_of_member(inspection, "Values", ENS_ICON_TAG, "map", "/values");
        section_of_others(inspection, KEYS("id", "kind", "closed", "points", "values"));
        break;
    case ENS_ITEM_LINK:
        section_of_fields(inspection, "Link", ENS_ICON_LINK, "link", KEYS("from", "to", "kind"));
        section_of_member(inspection, "Values", ENS_ICON_TAG, "map", "/values");
        section_of_others(inspection, KEYS("from", "to", "kind", "values"));
        break;
    }
}

void ens_build_inspector(void *user, ens_ui *ui) {
    ens_inspection inspection = ens_begin_inspection(user, ui);
    build_header(&inspection);
    ens_ui_scroll(ui, "Sections", &(ens_ui_scroll_options){.padding = MARGIN});
    build_sections(&inspection);
    ens_ui_end(ui);
    ens_end_inspection(&inspection);
}
