#include "editor/panels/actions.h"

#include "base/text.h"
#include "format/registry.h"
#include "ui/choice.h"
#include "ui/form.h"

#include <string.h>

ens_palette ens_palette_make(ens_allocator alloc) {
    return (ens_palette){.search.alloc = alloc,
                         .library.alloc = alloc,
                         .listing.alloc = alloc,
                         .sifting.alloc = alloc};
}

void ens_palette_free(ens_palette *palette) {
    ens_buffer_free(&palette->search);
    ens_buffer_free(&palette->library);
    ens_arena_free(&palette->listing);
    ens_arena_free(&palette->sifting);
}

static uint64_t hash_text(const char *text, uint64_t seed) {
    return ens_hash(text, strlen(text) + 1, seed);
}

ens_thing_list ens_palette_things(ens_editor *editor) {
    ens_palette *palette = &editor->palette;
    ens_workspace *workspace = editor->workspace;
    size_t depth = ens_context_count(workspace);
    const char *path = depth > 0 ? ens_context_at(workspace, depth - 1).path : NULL;
    uint64_t key = hash_text(path ? path : "", ens_workspace_revisions(workspace).libraries);
    if (key != palette->listing_key) {
        ens_arena_free(&palette->listing);
        palette->things = ens_list_things(workspace, &palette->listing);
        palette->listing_key = key;
    }
    return palette->things;
}

/* The newest is the last that the document names. One that has gone gives way to all of them. */
static void settle_library(ens_editor *editor) {
    ens_palette *palette = &editor->palette;
    if (palette->shows_newest_library) {
        const ens_json *document = ens_item_json(editor->workspace, ENS_DOCUMENT_ITEM);
        const ens_json *libraries = ens_json_get(document, "libraries");
        size_t count = ens_json_count(libraries);
        const ens_json *newest = count > 1 ? ens_json_at(libraries, count - 1) : NULL;
        ens_show_library(palette, ens_get_string(newest, "name", NULL));
        palette->shows_newest_library = false;
    }
    for (size_t i = 0; i < palette->things.count; i++) {
        if (ens_same(palette->things.items[i].library, palette->library.bytes)) return;
    }
    ens_set_text(&palette->library, NULL);
}

static uint64_t sifting_key_of(const ens_palette *palette) {
    uint64_t key = hash_text(ens_buffer_text(&palette->search), palette->listing_key);
    return hash_text(ens_buffer_text(&palette->library), key);
}

/* The "title" or the "description" that the registry has for a utility. */
static const char *annotation_of(ens_workspace *workspace, const ens_thing *thing, const char *key,
                                 const char *fallback) {
    ens_table_id table = ENS_FEATURES;
    if (thing->kind == ENS_THING_POINT) table = ENS_POINT_KINDS;
    if (thing->kind == ENS_THING_ZONE) table = ENS_ZONE_KINDS;
    if (table == ENS_FEATURES && thing->kind != ENS_THING_FEATURE) return fallback;
    const ens_entry *entry =
        ens_registry_find(ens_workspace_registry(workspace), table, thing->name);
    return ens_get_string(entry ? entry->json : NULL, key, fallback);
}

static const char *heading_of(ens_palette *palette, const ens_thing *thing) {
    if (palette->library.size > 0 && palette->search.size == 0 && thing->family[0])
        return thing->family;
    if (!thing->family[0]) return thing->library;
    return ens_arena_format(&palette->sifting, "%s › %s", thing->library, thing->family);
}

/* A search looks through every library, whichever is chosen. */
static void sift(ens_editor *editor) {
    ens_palette *palette = &editor->palette;
    ens_thing_list things = ens_palette_things(editor);
    if (sifting_key_of(palette) == palette->sifting_key && !palette->shows_newest_library) return;
    settle_library(editor);
    palette->sifting_key = sifting_key_of(palette);
    ens_arena_free(&palette->sifting);
    palette->shown = ENS_NEW(&palette->sifting, const ens_thing *, things.count);
    palette->groups = ENS_NEW(&palette->sifting, ens_ui_grid_group, things.count);
    palette->shown_count = palette->group_count = 0;
    const char *search = ens_buffer_text(&palette->search);
    const ens_thing *last = NULL;
    for (size_t i = 0; palette->shown && palette->groups && i < things.count; i++) {
        const ens_thing *thing = &things.items[i];
        const char *texts[] = {thing->name, thing->family,
                               annotation_of(editor->workspace, thing, "title", "")};
        if (search[0]
                ? !ens_has_words(texts, ENS_COUNT(texts), search)
                : palette->library.size && !ens_same(thing->library, palette->library.bytes)) {
            continue;
        }
        if (!last || !ens_same(last->library, thing->library) ||
            !ens_same(last->family, thing->family)) {
            palette->groups[palette->group_count++].heading = heading_of(palette, thing);
        }
        palette->groups[palette->group_count - 1].count++;
        palette->shown[palette->shown_count++] = last = thing;
    }
}

static ens_ui_icon icon_of(ens_workspace *workspace, const ens_thing *thing) {
    switch (thing->kind) {
    case ENS_THING_MESH: return ENS_ICON_CUBE;
    case ENS_THING_ENSEMBLE: return ENS_ICON_PACKAGE;
    case ENS_THING_FEATURE: return ens_feature_icon(workspace, thing->name);
    case ENS_THING_TILE_SET: return ENS_ICON_TILES;
    case ENS_THING_POINT: return ENS_ICON_MARKER;
    case ENS_THING_ZONE: return ENS_ICON_ZONE;
    default: return ENS_ICON_PATH;
    }
}

/* Under the heading "road", "road-bend" is "bend". A letter or two would say too little. */
static const char *caption_of(const ens_thing *thing) {
    size_t length = strlen(thing->family);
    if (thing->kind != ENS_THING_MESH || length == 0 ||
        !ens_starts_with(thing->name, thing->family))
        return NULL;
    const char *rest = thing->name + length;
    return (rest[0] == '-' || rest[0] == '_') && strlen(rest + 1) > 2 ? rest + 1 : NULL;
}

static void describe_thing(void *user, size_t index, ens_ui_grid_cell *cell) {
    ens_editor *editor = user;
    const ens_thing *thing = editor->palette.shown[index];
    const ens_thing *placing = ens_tools_placing(editor->tools);
    cell->key = index + 1;
    cell->label = thing->name;
    cell->caption = annotation_of(editor->workspace, thing, "title", caption_of(thing));
    cell->tooltip = annotation_of(editor->workspace, thing, "description", NULL);
    cell->icon = icon_of(editor->workspace, thing);
    cell->has_texture = ens_thumbnail_of(editor->thumbnails, thing, &cell->texture);
    cell->is_selected = placing && placing->kind == thing->kind &&
                        ens_same(placing->name, thing->name) &&
                        ens_same(placing->library, thing->library);
}

static void list_libraries(void *user, ens_ui_choices *choices) {
    const ens_palette *palette = user;
    ens_ui_add_choice(choices, &(ens_ui_option){.value = "", .label = "All libraries"});
    for (size_t i = 0; i < palette->things.count; i++) {
        const char *library = palette->things.items[i].library;
        if (i > 0 && ens_same(library, palette->things.items[i - 1].library)) continue;
        ens_ui_add_choice(choices, &(ens_ui_option){.value = library});
    }
}

/* True if Enter was pressed in the search field. */
static bool build_controls(ens_editor *editor, ens_ui *ui) {
    ens_palette *palette = &editor->palette;
    ens_ui_column(ui, &(ens_ui_box){.padding = 6});
    ens_ui_row(ui, NULL);
    ens_ui_choice_desc libraries = {
        .list = list_libraries, .user = palette, .icon = ENS_ICON_LIBRARY};
    if (palette->library.size == 0) libraries.shown = "All libraries";
    const char *chosen =
        ens_ui_choice(ui, "Library", ens_buffer_text(&palette->library), &libraries);
    if (chosen) ens_show_library(palette, chosen);
    ens_action_button(editor, ui, ENS_DO_ADD_LIBRARY);
    ens_ui_end(ui);

    if (palette->wants_search_focus) ens_ui_next_focus(ui);
    palette->wants_search_focus = false;
    ens_ui_text_options options = {
        .placeholder = "Search", .icon = ENS_ICON_SEARCH, .has_clear_button = true};
    ens_ui_text_result typed =
        ens_ui_text_field(ui, "Search", ens_buffer_text(&palette->search), &options);
    if (typed.text) ens_set_text(&palette->search, typed.text);
    if (palette->things.count == 0 || palette->things.items[0].kind != ENS_THING_MESH) {
        ens_ui_paragraph(ui, "For models, drop a kit's folder on this window.",
                         &(ens_ui_style){.color = ens_ui_theme_of(ui)->text_dim});
    }
    ens_ui_end(ui);
    return typed.entered;
}

/* The shortest name that starts with what was typed, or else the first. */
static const ens_thing *best_match(const ens_palette *palette) {
    const ens_thing *best = NULL;
    for (size_t i = 0; i < palette->shown_count; i++) {
        const ens_thing *thing = palette->shown[i];
        if (!ens_starts_with_nocase(thing->name, palette->search.bytes)) continue;
        if (!best || strlen(thing->name) < strlen(best->name)) best = thing;
    }
    return best ? best : palette->shown[0];
}

void ens_build_palette(void *user, ens_ui *ui) {
    ens_editor *editor = user;
    ens_palette *palette = &editor->palette;
    uint64_t key_before = palette->sifting_key, listing_before = palette->listing_key;
    ens_palette_things(editor);
    bool is_entered = build_controls(editor, ui);
    sift(editor);
    ens_ui_grid_desc desc = {.groups = palette->groups,
                             .group_count = palette->group_count,
                             .cell = describe_thing,
                             .user = editor,
                             .cell_width = 66,
                             .has_two_lines = true,
                             .empty = "Nothing has that name.",
                             .drag_type = ENS_DRAGGED_THING,
                             .reveals = palette->sifting_key != key_before &&
                                        palette->listing_key == listing_before};
    ens_ui_list_result result = ens_ui_grid(ui, "Things", &desc);
    if (result.action == ENS_UI_LIST_SELECT || result.action == ENS_UI_LIST_ACTIVATE) {
        ens_tools_place(editor->tools, palette->shown[result.index]);
    } else if (is_entered && palette->search.size > 0 && palette->shown_count > 0) {
        ens_tools_place(editor->tools, best_match(palette));
    }
}

static bool is_utility(const ens_thing *thing) {
    return thing->kind != ENS_THING_MESH && thing->kind != ENS_THING_ENSEMBLE;
}

static void add_family_menu(ens_editor *editor, ens_ui *ui, const ens_thing *things, size_t count) {
    const char *family = things->family[0] ? things->family : "other";
    const char *label = ens_ui_readable(ens_ui_scratch(ui), family);
    if (!ens_ui_menu(ui, label ? label : family)) return;
    for (const ens_thing *thing = things; thing < things + count; thing++) {
        ens_ui_item_options options = {.icon = icon_of(editor->workspace, thing)};
        const char *name = ens_ui_readable(ens_ui_scratch(ui), thing->name);
        if (!name || thing->kind == ENS_THING_TILE_SET) name = thing->name;
        if (ens_ui_menu_item(ui, annotation_of(editor->workspace, thing, "title", name), &options))
            ens_tools_place(editor->tools, thing);
    }
    ens_ui_end(ui);
}

void ens_build_utility_menus(ens_editor *editor, ens_ui *ui) {
    if (ens_workspace_state(editor->workspace) != ENS_LEVEL_OPEN) return;
    ens_thing_list things = ens_palette_things(editor);
    for (size_t first = 0, end = 1; first < things.count; first = end++) {
        const ens_thing *thing = &things.items[first];
        if (!is_utility(thing)) continue;
        while (end < things.count && ens_same(things.items[end].family, thing->family)) end++;
        add_family_menu(editor, ui, thing, end - first);
    }
    ens_ui_separator(ui);
}

void ens_show_library(ens_palette *palette, const char *library) {
    ens_set_text(&palette->library, library);
    ens_set_text(&palette->search, NULL);
}

bool ens_place_dragged(ens_editor *editor, const void *dragged) {
    ens_ui_dragged_row row;
    memcpy(&row, dragged, sizeof row);
    sift(editor);
    return row.index < editor->palette.shown_count &&
           ens_tools_place(editor->tools, editor->palette.shown[row.index]);
}
