/* What a field's list offers, going by its schema's x-widget or x-suggest. */
#include "editor/panels/inspection.h"

#include "base/text.h"
#include "format/registry.h"

#include <string.h>

static bool suits(const ens_json *schema, const ens_piece_info *piece) {
    const ens_json *roles = ens_json_get(schema, "x-roles");
    const ens_json *features = ens_json_get(schema, "x-features");
    if (ens_json_lists(roles, piece->role)) return true;
    ENS_JSON_EACH (feature, piece->features) {
        if (ens_json_lists(features, feature->key)) return true;
    }
    return !roles && !features;
}

static void list_pieces(ens_workspace *workspace, const ens_json *schema, ens_ui_choices *choices) {
    ens_scene *scene = ens_workspace_scene(workspace);
    for (size_t i = 0; i < ens_piece_count(scene); i++) {
        ens_piece_info piece = ens_describe(scene, ens_piece_at(scene, i));
        ens_ui_option option = {.value = ens_local_id(workspace, piece.id), .note = piece.role};
        if (option.value && suits(schema, &piece)) ens_ui_add_choice(choices, &option);
    }
    /* A generator's own piece is never built, but one generator can name another. */
    const ens_json *features = ens_json_get(schema, "x-features");
    for (size_t i = 0; features && i < ens_item_count(workspace, ENS_ITEM_PIECE); i++) {
        ens_item item = ens_item_at(workspace, ENS_ITEM_PIECE, i);
        const ens_json *json = ens_item_json(workspace, item);
        ens_piece_info written = {.features = ens_json_get(json, "features")};
        ens_ui_option option = {.value = ens_get_string(json, "id", NULL)};
        if (option.value && ens_item_has_inside(workspace, item) && !ens_json_get(json, "group") &&
            suits(schema, &written)) {
            ens_ui_add_choice(choices, &option);
        }
    }
}

static void offer_marker(ens_workspace *workspace, const ens_json *schema, const char *id,
                         const char *kind, ens_ui_choices *choices) {
    const ens_json *kinds = ens_json_get(schema, "x-kinds");
    ens_ui_option option = {.value = ens_local_id(workspace, id), .note = kind};
    if (option.value && (!kinds || ens_json_lists(kinds, kind)))
        ens_ui_add_choice(choices, &option);
}

static void list_markers(ens_workspace *workspace, const ens_json *schema, const char *widget,
                         ens_ui_choices *choices) {
    ens_scene *scene = ens_workspace_scene(workspace);
    for (size_t i = 0; ens_same(widget, "point") && i < ens_point_count(scene); i++) {
        const ens_point *point = ens_point_at(scene, i);
        offer_marker(workspace, schema, point->id, point->kind, choices);
    }
    for (size_t i = 0; ens_same(widget, "zone") && i < ens_zone_count(scene); i++) {
        const ens_zone *zone = ens_zone_at(scene, i);
        offer_marker(workspace, schema, zone->id, zone->kind, choices);
    }
    for (size_t i = 0; ens_same(widget, "path") && i < ens_path_count(scene); i++) {
        const ens_path *path = ens_path_at(scene, i);
        offer_marker(workspace, schema, path->id, path->kind, choices);
    }
}

static void list_things(ens_editor *editor, ens_thing_kind kind, const char *library,
                        ens_ui_choices *choices) {
    ens_thing_list things = ens_palette_things(editor);
    for (size_t i = 0; i < things.count; i++) {
        const ens_thing *thing = &things.items[i];
        if (thing->kind != kind || (library && !ens_same(thing->library, library))) continue;
        const char *note = kind == ENS_THING_MESH ? thing->library : NULL;
        ens_ui_add_choice(choices, &(ens_ui_option){.value = thing->name, .note = note});
    }
}

static void list_libraries(ens_editor *editor, ens_ui_choices *choices) {
    ens_thing_list things = ens_palette_things(editor);
    for (size_t i = 0; i < things.count && things.items[i].kind == ENS_THING_MESH; i++) {
        const char *library = things.items[i].library;
        if (i > 0 && ens_same(library, things.items[i - 1].library)) continue;
        ens_ui_add_choice(choices, &(ens_ui_option){.value = library});
    }
}

static void list_entries(ens_workspace *workspace, ens_table_id id, ens_ui_choices *choices) {
    const ens_table *table = &ens_workspace_registry(workspace)->tables[id];
    for (size_t i = 0; i < table->entries.count; i++) {
        const ens_entry *entry = &table->entries.items[i];
        ens_ui_option option = {.value = entry->name,
                                .note = ens_get_string(entry->json, "label", NULL),
                                .tooltip = ens_get_string(entry->json, "description", NULL)};
        ens_ui_add_choice(choices, &option);
    }
}

typedef struct mesh_listing {
    ens_scene *scene;
    ens_ui_choices *choices;
} mesh_listing;

static void list_nodes(void *user, ens_piece piece) {
    const mesh_listing *listing = user;
    const ens_mesh *mesh = ens_describe(listing->scene, piece).mesh;
    for (size_t i = 0; mesh && i < mesh->part_count; i++) {
        ens_ui_add_choice(listing->choices, &(ens_ui_option){.value = mesh->parts[i].name});
    }
}

static void list_clips(void *user, ens_piece piece) {
    const mesh_listing *listing = user;
    const ens_mesh *mesh = ens_describe(listing->scene, piece).mesh;
    const ens_model *model = mesh ? mesh->model : NULL;
    for (size_t i = 0; model && i < model->clip_count; i++) {
        ens_ui_add_choice(listing->choices, &(ens_ui_option){.value = model->clips[i].name});
    }
}

static void list_suggestions(const ens_inspection *inspection, const char *of,
                             ens_ui_choices *choices) {
    static const char *const tables[] = {[ENS_POINT_KINDS] = "pointKind",
                                         [ENS_ZONE_KINDS] = "zoneKind",
                                         [ENS_LINK_KINDS] = "linkKind",
                                         [ENS_FEATURES] = "feature",
                                         [ENS_ROLES] = "role"};
    ens_editor *editor = inspection->editor;
    ens_workspace *workspace = inspection->workspace;
    mesh_listing listing = {ens_workspace_scene(workspace), choices};
    for (size_t i = 0; i < ENS_COUNT(tables); i++) {
        if (ens_same(of, tables[i])) list_entries(workspace, (ens_table_id)i, choices);
    }
    if (ens_same(of, "library")) list_libraries(editor, choices);
    if (ens_same(of, "ensemble")) list_things(editor, ENS_THING_ENSEMBLE, NULL, choices);
    if (ens_same(of, "tileSet")) list_things(editor, ENS_THING_TILE_SET, NULL, choices);
    if (ens_same(of, "node"))
        ens_item_each_piece(workspace, inspection->item, list_nodes, &listing);
    if (ens_same(of, "clip"))
        ens_item_each_piece(workspace, inspection->item, list_clips, &listing);
}

void ens_list_field_choices(void *user, const ens_json *schema, const char *pointer,
                            ens_ui_choices *choices) {
    const ens_inspection *inspection = user;
    const char *widget = ens_get_string(schema, "x-widget", NULL);
    if (!widget) {
        list_suggestions(inspection, ens_get_string(schema, "x-suggest", NULL), choices);
    } else if (ens_same(widget, "mesh")) {
        const char *own =
            ens_same(pointer, "/mesh") ? ens_get_string(inspection->json, "library", NULL) : NULL;
        list_things(inspection->editor, ENS_THING_MESH, ens_get_string(schema, "x-library", own),
                    choices);
    } else if (ens_same(widget, "ref")) {
        list_pieces(inspection->workspace, schema, choices);
    } else {
        list_markers(inspection->workspace, schema, widget, choices);
    }
}
