#include "play/source.h"

#include "base/path.h"
#include "base/report.h"
#include "base/text.h"
#include "ensemble/render.h"
#include "format/level.h"
#include "physics/footing.h"
#include "world/backdrop.h"
#include "world/pack/pack.h"

#include <string.h>

ens_source ens_source_make(const ens_load_desc *load) {
    ens_source source = {.load = *load, .seen = ens_stamp_set_make(load->env.alloc)};
    source.load.models = ens_kit_loader();
    return source;
}

void ens_source_free(ens_source *source) {
    for (size_t i = 0; i < source->levels.count; i++) ens_unload(source->levels.items[i]);
    ens_array_free(&source->load.env.alloc, &source->levels);
    ens_array_free(&source->load.env.alloc, &source->paths);
    ens_stamp_set_free(&source->seen);
}

/* ---- What to watch ---- */

static void add_stamp(ens_source *source, ens_stamp stamp) {
    if (stamp.path && stamp.path[0] && !ens_stamp_set_add(&source->seen, stamp)) {
        source->seen.arena.failed = true;
    }
}

static ens_stamp look_at(ens_source *source, const char *path) {
    ens_stamp stamp = ens_stamp_of(&source->load.env, path);
    add_stamp(source, stamp);
    return stamp;
}

void ens_source_watch(ens_source *source, const ens_level *level, const char *path) {
    if (path) look_at(source, path);
    if (!level) return;
    bool was_refused = level->refused.stamps.count > 0;
    const ens_stamp_set *files = was_refused ? &level->refused : &level->content->shelf.files;
    for (size_t i = 0; i < files->stamps.count; i++) add_stamp(source, files->stamps.items[i]);
}

size_t ens_source_geometry_budget(const ens_source *source, const ens_world_doc *doc) {
    if (!source->is_world) return 0;
    bool is_large = ens_world_doc_describe(doc).limits == ENS_LARGE_LIMITS;
    return is_large ? ENS_LARGE_GEOMETRY_BYTES : ENS_STANDARD_GEOMETRY_BYTES;
}

bool ens_source_is_stale(const ens_source *source) {
    return source->seen.arena.failed || ens_stamp_set_is_stale(&source->seen, &source->load.env);
}

ens_string_list ens_source_paths(ens_source *source) {
    source->paths.count = 0;
    for (size_t i = 0; i < source->seen.stamps.count; i++) {
        const char *path = source->seen.stamps.items[i].path;
        if (!ens_array_push(&source->load.env.alloc, &source->paths, path)) break;
    }
    return (ens_string_list){source->paths.items, source->paths.count};
}

/* ---- Levels ---- */

/* One reading. The levels before `count` are its own, and the rest are left from earlier ones. */
typedef struct reading {
    ens_source *source;
    ens_report *report;
    ens_arena arena;
    ens_map places; /* that it has, or has looked for */
    size_t count;
    bool has_failed;
} reading;

static const char *name_of(const ens_level *level) {
    return ens_get_string(ens_level_document(level), "name", "");
}

/* Leaves it at `count`, for the caller to keep. */
static ens_level *read_level(reading *read, const ens_load_desc *desc, ens_report *report) {
    ens_source *source = read->source;
    /* A reload would read the path, so a level that was given as text is loaded anew. */
    size_t at = desc->text ? source->levels.count : read->count;
    while (at < source->levels.count &&
           !ens_same(source->levels.items[at]->desc.path, desc->path)) {
        at++;
    }
    bool is_known = at < source->levels.count;
    ens_source_watch(source, NULL, desc->path);
    ens_level *level = is_known ? source->levels.items[at] : ens_load(desc, report);
    bool is_read = is_known ? ens_level_reload(level, report) : level != NULL;
    ens_source_watch(source, level, desc->path);
    if (level && !is_known && !ens_array_push(&desc->env.alloc, &source->levels, level)) {
        ens_unload(level);
        is_read = ens_report_out_of_memory(report);
    }
    if (!is_read) return NULL;
    source->levels.items[at] = source->levels.items[read->count];
    source->levels.items[read->count] = level;
    return level;
}

static bool is_new_place(reading *read, const char *place) {
    if (ens_map_get(&read->places, place) != ENS_NONE) return false;
    const char *key = ens_arena_string(&read->arena, place);
    read->arena.failed |= !key || !ens_map_put(&read->places, key, 0);
    return !read->arena.failed;
}

static void follow_portal(reading *read, const ens_level *from, const ens_json *features) {
    const char *place = ens_get_string(ens_json_get(features, "portal"), "place", "");
    if (!place[0] || !is_new_place(read, place)) return;
    const char *file = from->desc.path;
    const char *folder = ens_path_folder(&read->arena, file ? file : "");
    const char *name = ens_arena_format(&read->arena, "%s.json", place);
    ens_load_desc desc = read->source->load;
    desc.path = folder && name ? ens_path_join(&read->arena, folder, name) : NULL;
    desc.text = NULL;
    desc.preview = false;
    if (!desc.path) return;
    if (strpbrk(place, "/\\:") || look_at(read->source, desc.path).status == ENS_IO_MISSING) {
        ens_report_warning(read->report, "missing-place", file,
                           "a portal leads to \"%s\", but there is no %s beside this level", place,
                           name);
        return;
    }
    ens_level *level = read_level(read, &desc, read->report);
    read->has_failed |= !level;
    if (level && ens_same(name_of(level), place)) {
        read->count++;
    } else if (level) {
        ens_report_warning(read->report, "missing-place", desc.path,
                           "a portal leads to \"%s\", but this level's name is \"%s\"", place,
                           name_of(level));
    }
}

static void follow_portals(reading *read, const ens_level *level) {
    const ens_content *content = level->content;
    for (size_t i = 0; i < content->built_count; i++) {
        const ens_content_piece *piece = &content->pieces[content->built[i]];
        follow_portal(read, level, piece->features);
        for (size_t j = 0; j < piece->subsystem_count; j++) {
            follow_portal(read, level, piece->subsystems[j].features);
        }
    }
}

static bool says_world(const ens_report *report) {
    for (size_t i = 0; i < report->count; i++) {
        if (ens_same(report->problems[i].code, "not-an-ensemble")) return true;
    }
    return false;
}

static bool read_first(reading *read) {
    ens_source *source = read->source;
    ens_report found = {.alloc = read->arena.alloc};
    ens_level *level = read_level(read, &source->load, &found);
    source->is_world = !level && says_world(&found);
    if (!source->is_world) ens_report_append(read->report, &found);
    ens_report_free(&found);
    if (level && is_new_place(read, name_of(level))) read->count++;
    return level || source->is_world;
}

bool ens_source_read(ens_source *source, ens_report *report) {
    ens_allocator alloc = source->load.env.alloc;
    ens_stamp_set_free(&source->seen);
    source->seen = ens_stamp_set_make(alloc);
    reading read = {source, report, .arena.alloc = alloc, .places.alloc = alloc};
    read.has_failed = !read_first(&read);
    for (size_t i = 0; i < read.count; i++) follow_portals(&read, source->levels.items[i]);
    if (read.arena.failed || source->seen.arena.failed) {
        read.has_failed = !ens_report_out_of_memory(report);
    }
    while (!read.has_failed && source->levels.count > read.count) {
        ens_unload(source->levels.items[--source->levels.count]);
    }
    ens_map_free(&read.places);
    ens_arena_free(&read.arena);
    return !read.has_failed;
}

/* ---- The world ---- */

ens_world_doc *ens_source_world(ens_source *source, const ens_site *site, ens_report *report) {
    const ens_load_desc *load = &source->load;
    if (source->is_world) {
        ens_world_doc_desc desc = {load->path, load->text, load->text_size, load->env};
        return ens_world_doc_load(&desc, report);
    }
    ens_pack_desc desc = {source->levels.items, source->levels.count, .alloc = load->env.alloc};
    ens_build_desc build = {.insertion = site->insertion};
    ens_report found = {.alloc = desc.alloc};
    ens_footing footing = {ens_build(site->backdrop, NULL, &found), desc.alloc, .report = &found};
    if (footing.scene) build.samplers = ens_footing_samplers(&footing);
    ens_world_doc *doc =
        footing.scene || !site->backdrop ? ens_pack_at(&desc, &build, report) : NULL;
    ens_report_backdrop(report, &found);
    ens_report_free(&found);
    ens_footing_free(&footing);
    ens_dispose(footing.scene);
    return doc;
}
