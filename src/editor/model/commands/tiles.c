/* Painting the cells of a generator, and choosing what stands on their sides. */
#include "editor/model/commands/tiles.h"

#include "base/math.h"
#include "base/text.h"
#include "editor/model/commands/cells.h"
#include "editor/model/commands/libraries.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool lays_tiles(const ens_entry *entry) {
    return entry && ens_json_is(ens_json_get(entry->json, "x-cells"), ENS_JSON_OBJECT);
}

const ens_entry *ens_tile_feature(const ens_registry *registry) {
    const ens_table *features = &registry->tables[ENS_FEATURES];
    for (size_t i = 0; i < features->entries.count; i++) {
        if (lays_tiles(&features->entries.items[i])) return &features->entries.items[i];
    }
    return NULL;
}

const char *ens_tile_setting(const ens_entry *feature, const char *part) {
    return ens_get_string(ens_json_get(feature->json, "x-cells"), part, part);
}

/* ---- A piece's cells ---- */

typedef struct tiled_piece {
    const ens_entry *feature; /* NULL if it has no cells */
    const ens_json *own, *given;
} tiled_piece;

static tiled_piece find_tiles(ens_workspace *workspace, ens_item piece) {
    const ens_registry *registry = ens_workspace_registry(workspace);
    const ens_json *json = ens_is_piece(piece) ? ens_item_json(workspace, piece) : NULL;
    if (!json) return (tiled_piece){0};
    const ens_json *layers[] = {ens_json_get(json, "features"), ens_role_features(workspace, json)};
    for (size_t i = 0; i < ENS_COUNT(layers); i++) {
        ENS_JSON_EACH (settings, layers[i]) {
            if (!settings->key) break;
            tiled_piece found = {ens_registry_find(registry, ENS_FEATURES, settings->key),
                                 ens_json_get(layers[0], settings->key),
                                 ens_json_get(layers[1], settings->key)};
            if (lays_tiles(found.feature) && ens_as_bool(found.own ? found.own : found.given, true))
                return found;
        }
    }
    return (tiled_piece){0};
}

static const ens_json *setting_of(const tiled_piece *tiles, const char *part) {
    const char *key = ens_tile_setting(tiles->feature, part);
    const ens_json *value = ens_json_get(tiles->own, key);
    if (!value) value = ens_json_get(tiles->given, key);
    return value ? value : ens_json_get(ens_schema_defaults(tiles->feature->schema), key);
}

static const char *field_of(ens_job *job, const tiled_piece *tiles, const char *part) {
    return ens_job_pointer(job, ens_job_pointer(job, "/features", tiles->feature->name),
                           ens_tile_setting(tiles->feature, part));
}

static const ens_json *set_of(ens_job *job, const tiled_piece *tiles, ens_kit_use **kit) {
    ens_home home = ens_own_home(job);
    const char *name;
    *kit = ens_kit_with_set(job, &home, ens_as_string(setting_of(tiles, "set"), ""), &name);
    return *kit ? ens_json_get(ens_kit_tile_sets(job, *kit), name) : NULL;
}

ens_tile_grid ens_tile_grid_of(ens_workspace *workspace, ens_item piece) {
    tiled_piece tiles = find_tiles(workspace, piece);
    ens_job job;
    if (!tiles.feature || !ens_job_join(&job, workspace, NULL)) return (ens_tile_grid){0};
    double size = ens_as_number(setting_of(&tiles, "grid"), 0);
    if (!(size > 0)) {
        ens_kit_use *kit;
        size = ens_get_number(set_of(&job, &tiles, &kit), "grid", 1);
        if (kit) size *= ens_get_number(kit->entry, "scale", 1);
    }
    ens_job_end(&job);
    ens_mat4 matrix = ens_item_matrix(workspace, piece);
    for (size_t i = 0; i < 12; i++) matrix.m[i] *= size > 0 ? size : 1;
    return (ens_tile_grid){tiles.feature->name, matrix, setting_of(&tiles, "area")};
}

/* ---- Painting ---- */

/* An empty one for anything but four whole numbers. */
static ens_rect read_rect(const ens_json *json) {
    double numbers[4];
    if (!ens_json_numbers(json, numbers, 4)) return (ens_rect){0};
    for (size_t i = 0; i < 4; i++) {
        if (fabs(numbers[i]) > 1e15 || numbers[i] != floor(numbers[i])) return (ens_rect){0};
    }
    int64_t x = (int64_t)numbers[0], z = (int64_t)numbers[1];
    return (ens_rect){x, z, x + (int64_t)numbers[2], z + (int64_t)numbers[3]};
}

static ens_rects read_area(ens_job *job, const ens_json *json) {
    ens_rects area = {0};
    ENS_JSON_EACH (item, json) {
        if (!ens_rect_is_empty(read_rect(item))) ens_job_push(job, &area, read_rect(item));
    }
    return area;
}

static const char *rect_text(ens_job *job, ens_rect rect) {
    return ens_job_text(job, "[%" PRId64 ", %" PRId64 ", %" PRId64 ", %" PRId64 "]", rect.west,
                        rect.north, rect.east - rect.west, rect.south - rect.north);
}

static bool are_equal(ens_rect a, ens_rect b) {
    return a.west == b.west && a.north == b.north && a.east == b.east && a.south == b.south;
}

static bool comes_from(const ens_rects *area, size_t first, ens_rect rect) {
    while (first < area->count && !are_equal(area->items[first], rect)) first++;
    return first < area->count;
}

static void write_whole_area(ens_job *job, ens_item piece, const char *field,
                             const ens_rects *area) {
    ens_buffer text = {.alloc = job->scratch};
    for (size_t i = 0; i < area->count; i++)
        ens_buffer_format(&text, "%s%s", i ? ", " : "", rect_text(job, area->items[i]));
    ens_change_set(job->change, piece, field, ens_job_text(job, "[%s]", ens_buffer_text(&text)));
}

/* Edits only the entries of `shown` that differ from the new area. */
static void write_area(ens_job *job, ens_item piece, const char *field, const ens_json *shown,
                       const ens_rects *area) {
    ens_rects old = {0};
    ENS_JSON_EACH (item, shown) ens_job_push(job, &old, read_rect(item));
    for (size_t from = 0, to = 0; from < old.count || to < area->count;) {
        bool has_old = from < old.count, has_new = to < area->count;
        if (has_old && has_new && are_equal(old.items[from], area->items[to])) {
            from++;
            to++;
            continue;
        }
        const char *place =
            has_old ? ens_job_text(job, "%s/%zu", field, from) : ens_job_text(job, "%s/-", field);
        if (!has_old || comes_from(area, to, old.items[from])) {
            ens_change_insert(job->change, piece, place, rect_text(job, area->items[to++]));
            continue;
        }
        if (has_new && !comes_from(&old, from, area->items[to])) {
            ens_change_set(job->change, piece, place, rect_text(job, area->items[to++]));
        } else {
            ens_change_remove(job->change, piece, place);
        }
        from++;
    }
}

static ens_rect rect_of(ens_cells cells) {
    return (ens_rect){cells.x, cells.z, (int64_t)cells.x + cells.width,
                      (int64_t)cells.z + cells.depth};
}

void ens_change_paint(ens_workspace *workspace, ens_change *change, ens_item piece,
                      const ens_json *area, ens_cells cells, bool erases) {
    tiled_piece tiles = find_tiles(workspace, piece);
    ens_job job;
    if (!change || !ens_job_join(&job, workspace, change)) return;
    if (tiles.feature) {
        ens_rects painted = read_area(&job, area);
        (erases ? ens_area_erase : ens_area_add)(&job.scratch, &painted, rect_of(cells));
        const ens_json *shown = ens_json_get(tiles.own, ens_tile_setting(tiles.feature, "area"));
        if (ens_json_is(shown, ENS_JSON_ARRAY)) {
            write_area(&job, piece, field_of(&job, &tiles, "area"), shown, &painted);
        } else {
            write_whole_area(&job, piece, field_of(&job, &tiles, "area"), &painted);
        }
    } else {
        ens_job_refuse(&job, "\"%s\" has no cells to paint.", ens_item_label(workspace, piece));
    }
    ens_job_end(&job);
}

/* Sets `sides` whole, as the piece's setting replaces the role's, without those that are dropped.
 */
static void take_over_sides(ens_job *job, ens_item piece, const tiled_piece *tiles,
                            const ens_map *dropped) {
    const ens_json *sides = setting_of(tiles, "sides");
    ens_json *kept = ENS_NEW(&job->arena, ens_json, ens_json_count(sides));
    size_t count = 0;
    ENS_JSON_EACH (side, sides) {
        if (kept && side->key && ens_map_get(dropped, side->key) == ENS_NONE) kept[count++] = *side;
    }
    ens_json others = ens_json_container(ENS_JSON_OBJECT, kept, count);
    ens_change_set(job->change, piece, field_of(job, tiles, "sides"), ens_job_json(job, &others));
}

/* ---- What a stroke leaves behind ---- */

/* The cell that an id such as "3_-1_E" begins with, if it lies in the rectangle. */
static bool names_cell_in(const char *id, ens_rect cells, int64_t *x, int64_t *z) {
    char *middle, *end;
    *x = strtoll(id, &middle, 10);
    if (middle == id || *middle != '_') return false;
    *z = strtoll(middle + 1, &end, 10);
    return end > middle + 1 && *x >= cells.west && *x < cells.east && *z >= cells.north &&
           *z < cells.south;
}

static void drop_lost_sides(ens_job *job, ens_item piece, const tiled_piece *tiles,
                            ens_rect stroke) {
    const ens_json *sides = setting_of(tiles, "sides");
    ens_rects area = read_area(job, setting_of(tiles, "area"));
    ens_map lost = {.alloc = job->scratch};
    ENS_JSON_EACH (side, sides) {
        int64_t x, z;
        if (side->key && names_cell_in(side->key, stroke, &x, &z) && !ens_area_has(&area, x, z))
            ens_map_put(&lost, side->key, 0);
    }
    if (lost.count == 0) return;
    const char *field = field_of(job, tiles, "sides");
    if (!ens_json_get(tiles->own, ens_tile_setting(tiles->feature, "sides"))) {
        take_over_sides(job, piece, tiles, &lost);
    } else if (lost.count == ens_json_count(sides) && !tiles->given) {
        ens_change_remove(job->change, piece, field);
    } else {
        ENS_JSON_EACH (side, sides) {
            if (ens_map_get(&lost, side->key) != ENS_NONE)
                ens_change_remove(job->change, piece, ens_job_pointer(job, field, side->key));
        }
    }
}

/* Only the generator knows which pieces it no longer makes, so this goes by the problems. A stroke
 * also takes walls and corners from the cells around it. */
static void drop_lost_overrides(ens_job *job, ens_item piece, ens_rect stroke) {
    static const char overrides[] = "/overrides/";
    size_t count = ens_json_count(ens_json_get(ens_item_json(job->workspace, piece), "overrides"));
    if (count == 0) return;
    const ens_report *report = ens_workspace_problems(job->workspace);
    ENS_ARRAY(const char *) lost = {0};
    for (size_t i = 0; i < report->count; i++) {
        const ens_problem *problem = &report->problems[i];
        const char *field;
        int64_t x, z;
        if (ens_same(problem->code, "unknown-override") &&
            ens_item_equal(ens_problem_item(job->workspace, problem, &field), piece) &&
            ens_starts_with(field, overrides) &&
            names_cell_in(field + strlen(overrides), ens_rect_grow(stroke, 1), &x, &z) &&
            !ens_is_among(field, lost.items, lost.count))
            ens_job_push(job, &lost, field);
    }
    if (lost.count == count) {
        ens_change_remove(job->change, piece, "/overrides");
        return;
    }
    for (size_t i = 0; i < lost.count; i++) ens_change_remove(job->change, piece, lost.items[i]);
}

bool ens_keep_painting(ens_workspace *workspace, ens_item piece, ens_cells cells) {
    tiled_piece tiles = find_tiles(workspace, piece);
    ens_job job;
    if (tiles.feature && ens_has_draft(workspace) &&
        ens_job_begin(&job, workspace, "Paint tiles")) {
        drop_lost_sides(&job, piece, &tiles, rect_of(cells));
        drop_lost_overrides(&job, piece, rect_of(cells));
        if (ens_job_commit(&job)) return true;
    }
    return ens_keep_draft(workspace);
}

/* ---- Sides ---- */

/* An edge that the set never lays by itself, or else a mesh of its library with a telling name. */
static const char *door_of(ens_job *job, const tiled_piece *tiles) {
    static const char *const words[] = {"doorway", "opening", "door", "gate"};
    ens_kit_use *kit;
    const ens_json *edges = ens_json_get(set_of(job, tiles, &kit), "edges");
    ENS_JSON_EACH (edge, edges) {
        if (ens_get_number(edge, "weight", 1) == 0) return ens_get_string(edge, "mesh", NULL);
    }
    const ens_library *library = kit && edges ? ens_kit_listing(job, kit) : NULL;
    for (size_t word = 0; library && word < ENS_COUNT(words); word++) {
        for (size_t i = 0; i < library->entries.count; i++) {
            const ens_library_entry *entry = &library->entries.items[i];
            if (entry->is_listed && strstr(entry->name, words[word])) return entry->name;
        }
    }
    return NULL;
}

/* The JSON that follows `now`; NULL for nothing. An outer side has a wall unless it says otherwise,
 * and an inner one is open. */
static const char *next_side(ens_job *job, const ens_json *now, bool is_inner, const char *door) {
    bool is_door = ens_json_is(now, ENS_JSON_STRING);
    if (!is_door && !ens_as_bool(now, !is_inner)) return is_inner ? "true" : NULL;
    if (!is_door && door) return ens_job_quoted(job, door);
    return is_inner ? NULL : "false";
}

static void write_side(ens_job *job, ens_item piece, const tiled_piece *tiles, const char *key,
                       const char *json) {
    const char *field = field_of(job, tiles, "sides");
    const ens_json *sides = setting_of(tiles, "sides");
    bool is_own = ens_json_get(tiles->own, ens_tile_setting(tiles->feature, "sides")) != NULL;
    if (sides && !is_own) {
        ens_map dropped = {.alloc = job->scratch};
        ens_map_put(&dropped, key, 0);
        take_over_sides(job, piece, tiles, &dropped);
    }
    if (json) {
        ens_change_set(job->change, piece, ens_job_pointer(job, field, key), json);
    } else if (is_own) {
        bool is_last = ens_json_count(sides) == 1 && !tiles->given;
        ens_change_remove(job->change, piece, is_last ? field : ens_job_pointer(job, field, key));
    }
}

bool ens_cycle_side(ens_workspace *workspace, ens_item piece, int x, int z, char side,
                    const char *mesh) {
    ens_job job;
    if (!ens_job_begin(&job, workspace, "Change side")) return false;
    tiled_piece tiles = find_tiles(workspace, piece);
    static const char sides[] = "NESW";
    const char *letter = side ? strchr(sides, side) : NULL;
    ens_rects area = tiles.feature ? read_area(&job, setting_of(&tiles, "area")) : (ens_rects){0};
    int64_t far_x = (int64_t)x + (side == 'E') - (side == 'W');
    int64_t far_z = (int64_t)z + (side == 'S') - (side == 'N');
    bool has_near = ens_area_has(&area, x, z), has_far = ens_area_has(&area, far_x, far_z);
    if (!tiles.feature || !letter || (!has_near && !has_far)) {
        ens_job_refuse(&job, "\"%s\" has no such side.", ens_item_label(workspace, piece));
        return ens_job_commit(&job);
    }
    /* The cells on its two hands each have a name for it. */
    const char *key = ens_job_text(&job, "%d_%d_%c", x, z, side);
    const char *far_key = ens_job_text(&job, "%" PRId64 "_%" PRId64 "_%c", far_x, far_z,
                                       sides[(letter - sides + 2) % 4]);
    const ens_json *written = setting_of(&tiles, "sides");
    if (!has_near || (has_far && !ens_json_get(written, key) && ens_json_get(written, far_key)))
        key = far_key;
    write_side(&job, piece, &tiles, key,
               next_side(&job, ens_json_get(written, key), has_near && has_far,
                         mesh ? mesh : door_of(&job, &tiles)));
    return ens_job_commit(&job);
}
