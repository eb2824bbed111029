/* Listing all that can be inserted. */
#include "base/path.h"
#include "base/text.h"
#include "editor/model/commands/libraries.h"
#include "editor/model/commands/neighbours.h"
#include "editor/model/commands/tiles.h"

#include <string.h>

typedef struct thing_listing {
    ens_job job;
    ens_arena *arena; /* the caller's */
    ENS_ARRAY(ens_thing) things;
    size_t sorted_count;
} thing_listing;

static void add_thing(thing_listing *listing, ens_thing thing) {
    ens_arena *arena = listing->arena;
    thing.family = ens_arena_string(arena, thing.family);
    thing.name = ens_arena_string(arena, thing.name);
    thing.path = ens_arena_string(arena, thing.path);
    if (!arena->failed) ens_job_push(&listing->job, &listing->things, thing);
}

static int compare_names(const char *a, const char *b) {
    size_t i = 0;
    while (a[i] && ens_lower(a[i]) == ens_lower(b[i])) i++;
    int order = (unsigned char)ens_lower(a[i]) - (unsigned char)ens_lower(b[i]);
    return order != 0 ? order : strcmp(a, b);
}

static int compare_things(const void *first, const void *second) {
    const ens_thing *a = first, *b = second;
    int order = compare_names(a->family, b->family);
    return order != 0 ? order : compare_names(a->name, b->name);
}

static void end_library(thing_listing *listing) {
    size_t first = listing->sorted_count, count = listing->things.count - first;
    if (count > 0)
        ens_sort(listing->things.items + first, count, sizeof(ens_thing), compare_things);
    listing->sorted_count += count;
}

/* ---- Meshes ---- */

/* "wall" of "wall-corner", "wall_2", "wall3" and "wallCorner". */
static const char *first_word(ens_job *job, const char *name) {
    name = ens_path_name(name);
    size_t length = 0;
    while (ens_is_letter(name[length]) || (unsigned char)name[length] > 0x7F) {
        bool is_capital = ens_lower(name[length]) != name[length];
        if (length > 0 && is_capital && ens_lower(name[length - 1]) == name[length - 1]) break;
        length++;
    }
    return ens_job_text(job, "%.*s", (int)length, name);
}

/* A category that every mesh shares, such as a lone folder, tells none apart. */
static bool has_categories(const ens_library *library) {
    const char *first = NULL;
    for (size_t i = 0; i < library->entries.count; i++) {
        const ens_library_entry *entry = &library->entries.items[i];
        if (!entry->is_listed) continue;
        if (!first) first = entry->category;
        if (!ens_same(first, entry->category)) return true;
    }
    return false;
}

/* From a mesh's name to the index of the family that lists it. */
static ens_map index_families(ens_job *job, const ens_json *families) {
    ens_map by_mesh = {.alloc = job->scratch};
    uint32_t index = 0;
    ENS_JSON_EACH (family, families) {
        ENS_JSON_EACH (mesh, family) {
            if (family->key) ens_map_put(&by_mesh, ens_as_string(mesh, ""), index);
        }
        index++;
    }
    return by_mesh;
}

static void add_meshes(thing_listing *listing, ens_kit_use *kit) {
    ens_job *job = &listing->job;
    const ens_library *library = ens_kit_listing(job, kit);
    bool goes_by_category = has_categories(library);
    ens_map word_counts = {.alloc = job->scratch};
    for (size_t i = 0; i < library->entries.count; i++) {
        const ens_library_entry *entry = &library->entries.items[i];
        if (!entry->is_listed || (goes_by_category && entry->category[0])) continue;
        ens_map_entry *word = ens_map_claim(&word_counts, first_word(job, entry->name));
        if (word) word->value = word->value == ENS_NONE ? 1 : word->value + 1;
    }
    const ens_json_doc *notes = ens_kit_notes(job, kit);
    const ens_json *families = notes ? ens_json_get(&notes->root, "families") : NULL;
    ens_map family_of = index_families(job, families);
    const char *name = ens_arena_string(listing->arena, kit->name);
    for (size_t i = 0; i < library->entries.count; i++) {
        const ens_library_entry *entry = &library->entries.items[i];
        if (!entry->is_listed) continue;
        const char *family = goes_by_category ? entry->category : "";
        const char *word = first_word(job, entry->name);
        if (!family[0] && ens_map_get(&word_counts, word) > 1) family = word;
        uint32_t stated = ens_map_get(&family_of, entry->name);
        if (stated != ENS_NONE) family = ens_json_key(ens_json_at(families, stated));
        add_thing(listing, (ens_thing){ENS_THING_MESH, name, family, entry->name, entry->path});
    }
    end_library(listing);
}

/* ---- Ensembles ---- */

static void add_ensembles(thing_listing *listing) {
    ens_job *job = &listing->job;
    ens_paths paths = ens_json_files_in(job, job->folder);
    ens_map seen = {.alloc = job->scratch};
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        const ens_json_doc *doc = ens_job_load(job, path);
        if (!doc || !ens_is_ensemble(&doc->root) || ens_would_hold_itself(job, path, &seen))
            continue;
        const char *way = ens_job_way_to_ensemble(job, job->folder, path);
        add_thing(listing, (ens_thing){ENS_THING_ENSEMBLE, "ensembles", ens_job_folder_of(job, way),
                                       ens_path_name(way), path});
    }
    end_library(listing);
}

/* ---- Utilities ---- */

static void add_utility(thing_listing *listing, ens_thing_kind kind, const char *family,
                        const char *name) {
    add_thing(listing, (ens_thing){kind, "utilities", family, name, NULL});
}

static void add_kinds(thing_listing *listing, ens_table_id table, ens_thing_kind kind,
                      const char *family, const char *plain) {
    const ens_table *kinds = &listing->job.registry->tables[table];
    add_utility(listing, kind, family, plain);
    for (size_t i = 0; i < kinds->entries.count; i++) {
        const char *name = kinds->entries.items[i].name;
        if (!ens_same(name, plain)) add_utility(listing, kind, family, name);
    }
}

static void add_utilities(thing_listing *listing, const ens_home *home) {
    ens_job *job = &listing->job;
    const ens_table *features = &job->registry->tables[ENS_FEATURES];
    for (size_t i = 0; i < features->entries.count; i++) {
        const ens_entry *entry = &features->entries.items[i];
        const ens_json *utility = ens_json_get(entry->json, "x-utility");
        if (ens_json_is(utility, ENS_JSON_OBJECT))
            add_utility(listing, ENS_THING_FEATURE, ens_get_string(utility, "family", ""),
                        entry->name);
    }
    for (size_t i = 0; ens_tile_feature(job->registry) && i < home->kits.count; i++) {
        ens_kit_use *kit = &home->kits.items[i];
        const ens_json *sets = ens_kit_tile_sets(job, kit);
        ENS_JSON_EACH (set, sets) {
            add_utility(listing, ENS_THING_TILE_SET, "tile sets",
                        ens_job_text(job, "%s/%s", kit->name, set->key));
        }
    }
    add_kinds(listing, ENS_POINT_KINDS, ENS_THING_POINT, "points", "point");
    add_kinds(listing, ENS_ZONE_KINDS, ENS_THING_ZONE, "zones", "zone");
    add_utility(listing, ENS_THING_PATH, "paths", "path");
    end_library(listing);
}

ens_thing_list ens_list_things(ens_workspace *workspace, ens_arena *arena) {
    thing_listing listing = {.arena = arena};
    if (!ens_job_join(&listing.job, workspace, NULL)) return (ens_thing_list){0};
    ens_home home = ens_own_home(&listing.job);
    for (size_t i = 0; i < home.kits.count; i++) add_meshes(&listing, &home.kits.items[i]);
    add_ensembles(&listing);
    add_utilities(&listing, &home);
    ens_thing_list list = {
        ens_arena_copy(arena, listing.things.items, listing.things.count, sizeof(ens_thing)),
        listing.things.count};
    return ens_job_end(&listing.job) && !arena->failed ? list : (ens_thing_list){0};
}
