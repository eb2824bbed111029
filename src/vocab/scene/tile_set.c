#include "vocab/scene/tile_set.h"

#include "base/text.h"
#include "vocab/scene/chance.h"
#include "vocab/scene/generators.h"

#include <string.h>

#define LARGEST_NUMBER 1e9

const char *const ens_side_names[4] = {"N", "W", "S", "E"};
const char *const ens_corner_names[4] = {"NW", "SW", "SE", "NE"};

/* ---- Finding -------------------------------------------------------------------------------- */

/* What follows "library/" in `name`, or NULL. */
static const char *name_within(const char *name, const char *library) {
    size_t length = strlen(library);
    return ens_starts_with(name, library) && name[length] == '/' ? name + length + 1 : NULL;
}

static void report_unknown(ens_expansion *expansion, const char *name) {
    ens_suggestion suggestion = {.wanted = name};
    const char *namesake = NULL; /* the same set in another library */
    const char *slash = strrchr(name, '/');
    bool has_any = false;
    for (size_t i = 0;; i++) {
        ens_library_info library = ens_expansion_library(expansion, i);
        if (!library.name) break;
        if (!library.is_loaded && (!slash || name_within(name, library.name))) return;
        for (size_t j = 0; j < ens_json_count(library.tilesets); j++) {
            const char *key = ens_json_key(ens_json_at(library.tilesets, j));
            if (!key) break;
            const char *whole = ens_scratch_text(expansion, "%s/%s", library.name, key);
            ens_suggest(&suggestion, slash ? whole : key);
            if (slash && !namesake && ens_same(key, slash + 1)) namesake = whole;
            has_any = true;
        }
    }
    const char *best = suggestion.best ? suggestion.best : namesake;
    const char *hint = has_any ? "" : "; no library declares any `tilesets`";
    if (best) hint = ens_scratch_text(expansion, "; did you mean \"%s\"?", best);
    ens_expansion_report(expansion, "/set", ENS_ERROR, "unknown-tileset",
                         ens_scratch_text(expansion, "no tile set \"%s\"%s", name, hint));
}

bool ens_tile_set_find(ens_tile_set *set, ens_expansion *expansion, const char *name,
                       bool reports) {
    for (size_t i = 0;; i++) {
        ens_library_info library = ens_expansion_library(expansion, i);
        if (!library.name) break;
        const char *key = strchr(name, '/') ? name_within(name, library.name) : name;
        const ens_json *json = key ? ens_json_get(library.tilesets, key) : NULL;
        if (!json) continue;
        *set = (ens_tile_set){.library = library.name,
                              .json = json,
                              .grid = ens_get_number(json, "grid", 1),
                              .scale = library.scale};
        return true;
    }
    if (reports) report_unknown(expansion, name);
    return false;
}

/* ---- Reading -------------------------------------------------------------------------------- */

typedef struct set_reader {
    ens_tile_set *set;
    ens_expansion *expansion;
    ens_allocator scratch;
    bool reports, failed;
    const char *list; /* the entry being read; NULL for the set itself */
    size_t index;
} set_reader;

static void report(set_reader *reader, ens_severity severity, const char *code, const char *what) {
    if (!reader->reports) return;
    ens_expansion *expansion = reader->expansion;
    const char *entry =
        reader->list ? ens_scratch_text(expansion, ", %s[%zu]", reader->list, reader->index) : "";
    ens_expansion_report(expansion, "/set", severity, code,
                         ens_scratch_text(expansion, "in the tile set \"%s/%s\"%s: %s",
                                          reader->set->library, ens_json_key(reader->set->json),
                                          entry, what));
}

static void refuse_set(set_reader *reader, const char *why) {
    reader->failed = true;
    report(reader, ENS_ERROR, "bad-field", why);
}

static void check_keys(set_reader *reader, const ens_json *object, const char *const known[5]) {
    for (size_t i = 0; reader->reports && i < ens_json_count(object); i++) {
        ens_suggestion suggestion = {.wanted = ens_json_key(ens_json_at(object, i))};
        bool is_known = false;
        for (size_t j = 0; j < 5; j++) is_known |= ens_same(known[j], suggestion.wanted);
        if (is_known) continue;
        for (size_t j = 0; j < 5; j++) ens_suggest(&suggestion, known[j]);
        const char *what =
            ens_scratch_text(reader->expansion, "unknown field \"%s\"", suggestion.wanted);
        if (suggestion.best) {
            what = ens_scratch_text(reader->expansion, "%s; did you mean \"%s\"?", what,
                                    suggestion.best);
        }
        report(reader, ENS_WARNING, "unknown-field", what);
    }
}

static bool is_between(const ens_json *value, double low, double high) {
    double number = ens_as_number(value, NAN);
    return number >= low && number <= high;
}

static ens_vec3 read_vec3(set_reader *reader, const ens_json *value, const char *fault) {
    bool is_valid = ens_json_type_of(value) == ENS_JSON_ARRAY && ens_json_count(value) == 3;
    for (size_t i = 0; is_valid && i < 3; i++) {
        is_valid = is_between(ens_json_at(value, i), -LARGEST_NUMBER, LARGEST_NUMBER);
    }
    if (value && !is_valid) refuse_set(reader, fault);
    return is_valid ? ens_as_vec3(value, (ens_vec3){0}) : (ens_vec3){0};
}

/* The mask of letters such as "SW", in any order; -1 for any other text. */
static int mask_of(const char *letters) {
    if (!letters) return -1;
    int mask = 0;
    for (; *letters; letters++) {
        int side = 0;
        while (side < 4 && ens_side_names[side][0] != *letters) side++;
        if (side == 4 || mask & (1 << side)) return -1;
        mask |= 1 << side;
    }
    return mask;
}

static int turned(int mask, int turns) {
    return (mask << turns | mask >> (4 - turns)) % ENS_MASK_COUNT;
}

static void add(set_reader *reader, ens_tile_list *list, ens_tile tile) {
    if (list->count) tile.weight += list->items[list->count - 1].weight;
    if (!ens_array_push(&reader->scratch, list, tile)) reader->failed = true;
}

static void add_tile(set_reader *reader, ens_tile tile, const char *connects) {
    if (ens_same(connects, "*")) {
        add(reader, &reader->set->anywhere, tile);
        return;
    }
    int mask = mask_of(connects);
    if (mask < 0) {
        refuse_set(reader, "`connects` must be some of the letters N, E, S and W, or \"*\"");
        return;
    }
    do {
        add(reader, &reader->set->fitting[turned(mask, tile.turns)], tile);
    } while (turned(mask, ++tile.turns) != mask);
}

static void add_edge_or_corner(set_reader *reader, ens_tile_list *list, ens_tile tile,
                               const char *side) {
    bool is_edge = list == &reader->set->edges;
    int mask = mask_of(side);
    while (tile.side < 4 && turned(is_edge ? 1 : 3, tile.side) != mask) tile.side++;
    if (tile.side == 4) {
        refuse_set(reader,
                   is_edge ? "`side` must be N, E, S or W" : "`side` must be NE, SE, SW or NW");
        return;
    }
    if (is_edge && ens_map_get(&reader->set->edge_by_mesh, tile.mesh) == ENS_NONE &&
        !ens_map_put(&reader->set->edge_by_mesh, tile.mesh, (uint32_t)list->count)) {
        reader->failed = true;
    }
    double reach = fmax(fabs(tile.at.x), fabs(tile.at.z)) / reader->set->grid;
    reader->set->reach = fmax(reader->set->reach, reach);
    add(reader, list, tile);
}

/* `list` is NULL for the tiles themselves, which go into a list for each mask. */
static void read_entry(set_reader *reader, ens_tile_list *list, const ens_json *entry) {
    ens_tile tile = {.mesh = ens_get_string(entry, "mesh", ""),
                     .weight = ens_get_number(entry, "weight", 1)};
    if (!*tile.mesh) {
        refuse_set(reader, "it must be an object with the name of a `mesh`");
        return;
    }
    const char *fit = list ? "side" : "connects";
    check_keys(reader, entry, (const char *const[]){"mesh", fit, "weight", "at", "rot"});
    tile.at = read_vec3(reader, ens_json_get(entry, "at"), "`at` must be three numbers");
    tile.rot = read_vec3(reader, ens_json_get(entry, "rot"), "`rot` must be three numbers");
    const ens_json *weight = ens_json_get(entry, "weight");
    if (weight && !is_between(weight, 0, LARGEST_NUMBER)) {
        refuse_set(reader, "`weight` must be a number from 0 to 1000000000");
    }
    if (list) {
        add_edge_or_corner(reader, list, tile, ens_get_string(entry, fit, NULL));
    } else {
        add_tile(reader, tile, ens_get_string(entry, fit, NULL));
    }
}

static size_t read_list(set_reader *reader, const char *key, ens_tile_list *list) {
    const ens_json *entries = ens_json_get(reader->set->json, key);
    if (entries && ens_json_type_of(entries) != ENS_JSON_ARRAY) {
        refuse_set(reader, ens_scratch_text(reader->expansion, "`%s` must be a list", key));
        return 0;
    }
    reader->list = key;
    for (reader->index = 0; reader->index < ens_json_count(entries); reader->index++) {
        read_entry(reader, list, ens_json_at(entries, reader->index));
    }
    reader->list = NULL;
    return ens_json_count(entries);
}

bool ens_tile_set_read(ens_tile_set *set, ens_expansion *expansion, bool reports) {
    set_reader reader = {
        .set = set, .expansion = expansion, .scratch = ens_scratch(expansion), .reports = reports};
    if (ens_json_type_of(set->json) != ENS_JSON_OBJECT) {
        refuse_set(&reader, "it must be an object");
        return false;
    }
    check_keys(&reader, set->json,
               (const char *const[]){"grid", "tiles", "edges", "corners", "innerCorners"});
    const ens_json *grid = ens_json_get(set->json, "grid");
    if (grid && !is_between(grid, 1e-6, 1e6)) {
        refuse_set(&reader, "`grid` must be a number from 0.000001 to 1000000");
    }
    set->edge_by_mesh.alloc = reader.scratch;
    size_t count = read_list(&reader, "tiles", NULL);
    count += read_list(&reader, "edges", &set->edges);
    count += read_list(&reader, "corners", &set->corners);
    count += read_list(&reader, "innerCorners", &set->inner_corners);
    if (count == 0 && !reader.failed)
        refuse_set(&reader, "it has no `tiles`, `edges` or `corners`");
    return !reader.failed;
}

const ens_tile *ens_tile_choose(const ens_tile_list *list, uint64_t bits) {
    if (list->count == 0) return NULL;
    double draw = chance_unit(bits) * list->items[list->count - 1].weight;
    size_t low = 0;
    for (size_t high = list->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (list->items[middle].weight <= draw) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < list->count ? &list->items[low] : NULL;
}
