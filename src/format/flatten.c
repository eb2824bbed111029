#include "format/flatten.h"

#include "base/math.h"
#include "base/path.h"
#include "base/text.h"
#include "format/file_settings.h"
#include "json/index.h"
#include "json/writer.h"

#include <string.h>

typedef struct flattening {
    const ens_content *content;
    const char *folder;
    ens_json_writer writer;
    ens_arena scratch;
} flattening;

static void copy_members(flattening *flat, const ens_json *object, const char *const *left_out,
                         size_t count) {
    ENS_JSON_EACH (member, object) {
        if (member->key && !ens_is_among(member->key, left_out, count))
            ens_write_value(&flat->writer, member->key, member);
    }
}

static const char *path_from_output(flattening *flat, const char *path) {
    const ens_env *env = &flat->content->shelf.env;
    char folder[ENS_MAX_PATH], target[ENS_MAX_PATH];
    /* The last step keeps its name, even if it is a link: a one-file library is asked for by it. */
    const char *name = ens_path_name(path), *around = ens_path_folder(&flat->scratch, path);
    if (ens_same(name, ".") || ens_same(name, "..")) {
        around = path;
        name = "";
    }
    if (!around ||
        ens_file_resolve(env, flat->folder[0] ? flat->folder : ".", folder) != ENS_IO_OK ||
        ens_file_resolve(env, around[0] ? around : ".", target) != ENS_IO_OK) {
        return path;
    }
    const char *way = ens_path_between(&flat->scratch, folder, target);
    return way ? ens_path_join(&flat->scratch, way, name) : NULL;
}

static void write_libraries(flattening *flat) {
    ens_json_writer *writer = &flat->writer;
    if (flat->content->libraries.count == 0) return;
    ens_write_array(writer, "libraries");
    for (size_t i = 0; i < flat->content->libraries.count; i++) {
        const ens_library *library = &flat->content->libraries.items[i];
        bool stays = !library->path || ens_url_scheme_length(library->url) > 0;
        ens_write_object(writer, NULL);
        ens_write_string(writer, "name", library->name);
        ens_write_string(writer, "url",
                         stays ? library->url : path_from_output(flat, library->path));
        if (library->scale != 1) ens_write_number(writer, "scale", library->scale);
        if (library->own_tilesets) ens_write_value(writer, "tilesets", library->own_tilesets);
        ens_write_object_end(writer);
    }
    ens_write_array_end(writer);
}

/* ---- Points, zones, paths and links ---- */

static void write_unless_zero(flattening *flat, const char *key, ens_vec3 v) {
    if (!ens_vec3_equal(v, (ens_vec3){0, 0, 0})) ens_write_vec3(&flat->writer, key, v);
}

static void write_marker_shape(flattening *flat, ens_marker_list list, const ens_json *source,
                               const ens_nest_frame *frame) {
    ens_json_writer *writer = &flat->writer;
    const ens_vec3 zero = {0, 0, 0}, one = {1, 1, 1};
    if (list == ENS_PATHS) {
        const ens_json *points = ens_json_get(source, "points");
        ens_write_array(writer, "points");
        ENS_JSON_EACH (point, points) {
            ens_euler_pose pose = {ens_as_vec3(point, zero), zero, one};
            ens_frame_place(frame, &pose);
            ens_write_vec3(writer, NULL, pose.at);
        }
        ens_write_array_end(writer);
        return;
    }
    const char *turn = list == ENS_POINTS ? "facing" : "rot";
    double radius = list == ENS_ZONES ? ens_get_number(source, "radius", 0) : 0;
    ens_euler_pose pose = {ens_get_vec3(source, "at", zero),
                           radius > 0 ? zero : ens_get_vec3(source, turn, zero),
                           list == ENS_ZONES ? ens_get_vec3(source, "size", one) : one};
    ens_mat4 written = ens_mat4_from_degrees(zero, pose.rot, one);
    if (!ens_frame_place(frame, &pose) && list == ENS_POINTS) {
        /* A facing needs only its forward, which has an exact answer under shear too. */
        ens_vec3 back = ens_mat4_direction(&frame->matrix, ens_mat4_column(&written, 2));
        pose.rot = (ens_vec3){ens_atan2_degrees(-back.y, sqrt(back.x * back.x + back.z * back.z)),
                              ens_atan2_degrees(back.x, back.z), 0};
    }
    ens_write_vec3(writer, "at", pose.at);
    ens_vec3 size = {fabs(pose.scale.x), pose.scale.y, pose.scale.z};
    if (radius > 0) {
        ens_write_number(writer, "radius", radius * fmax(size.x, fmax(size.y, size.z)));
        return;
    }
    if (list == ENS_ZONES) ens_write_vec3(writer, "size", size);
    write_unless_zero(flat, turn, pose.rot);
}

static void write_marker(flattening *flat, ens_marker_list list, const ens_marker *marker,
                         const char *id, const ens_nest_frame *frame) {
    static const char *const ends[] = {"from", "to"};
    static const char *const placed[] = {"id", "at", "facing", "rot", "radius", "size", "points"};
    ens_write_object(&flat->writer, NULL);
    if (list == ENS_LINKS) {
        ens_write_string(&flat->writer, "from", marker->id);
        ens_write_string(&flat->writer, "to", marker->to);
        copy_members(flat, marker->source, ends, ENS_COUNT(ends));
    } else {
        ens_write_string(&flat->writer, "id", id);
        write_marker_shape(flat, list, marker->source, frame);
        copy_members(flat, marker->source, placed, ENS_COUNT(placed));
    }
    ens_write_object_end(&flat->writer);
}

/* Whether it can be written as its owner's own, which takes an id that starts with the owner's. */
static bool fits_in_owner(const ens_content *content, ens_marker_list list,
                          const ens_marker *marker) {
    if (list >= ENS_PATHS || marker->piece == ENS_NONE) return false;
    const char *owner = content->pieces[marker->piece].id;
    return ens_starts_with(marker->id, owner) && marker->id[strlen(owner)] == '/';
}

static const char *const marker_list_names[] = {"points", "zones", "paths", "links"};

/* Markers are in id order, so those that start with the owner's id lie together. */
static void write_own_markers(flattening *flat, ens_marker_list list, uint32_t index) {
    const ens_markers *markers = &flat->content->markers[list];
    const char *owner = flat->content->pieces[index].id;
    const char *prefix = markers->count ? ens_arena_format(&flat->scratch, "%s/", owner) : NULL;
    size_t written = 0;
    for (size_t i = prefix ? ens_markers_from(markers, prefix) : markers->count;
         i < markers->count && ens_starts_with(markers->items[i].id, prefix); i++) {
        const ens_marker *marker = &markers->items[i];
        if (marker->piece != index) continue;
        if (written++ == 0) ens_write_array(&flat->writer, marker_list_names[list]);
        write_marker(flat, list, marker, marker->id + strlen(prefix), marker->frame);
    }
    if (written > 0) ens_write_array_end(&flat->writer);
}

static void write_loose_markers(flattening *flat, ens_marker_list list) {
    const ens_content *content = flat->content;
    size_t written = 0;
    for (size_t i = 0; i < content->markers[list].count; i++) {
        const ens_marker *marker = &content->markers[list].items[i];
        if (fits_in_owner(content, list, marker)) continue;
        const ens_nest_frame *frame = marker->frame;
        ens_nest_frame under_root;
        if (marker->piece != ENS_NONE) {
            ens_mat4 matrix = ens_piece_matrix(content->pieces, &content->pieces[marker->piece]);
            if (frame) matrix = ens_mat4_mul_affine(&matrix, &frame->matrix);
            under_root = ens_frame_of(&matrix);
            frame = &under_root;
        }
        if (written++ == 0) ens_write_array(&flat->writer, marker_list_names[list]);
        write_marker(flat, list, marker, marker->id, frame);
    }
    if (written > 0) ens_write_array_end(&flat->writer);
}

/* ---- Pieces ---- */

static const char *rename_from_output(void *flat, const char *path) {
    return path_from_output(flat, path);
}

/* What the author wrote, and whatever nesting or an encounter changed of the defaults. */
static void write_feature(flattening *flat, const ens_content_piece *piece,
                          const ens_json *settings, const ens_json *own, const ens_json *given) {
    const ens_entry *entry =
        ens_registry_find(flat->content->project.registry, ENS_FEATURES, settings->key);
    const ens_json *defaults = entry && entry->schema ? ens_schema_defaults(entry->schema) : NULL;
    const ens_json *renamed =
        ens_rename_files(&flat->scratch, flat->content, piece, settings, rename_from_output, flat);
    if (settings->type != ENS_JSON_OBJECT) {
        ens_write_value(&flat->writer, settings->key, renamed);
        return;
    }
    const ens_allocator *alloc = &flat->scratch.alloc;
    ens_json_index of_piece = ens_json_index_of(alloc, own),
                   of_role = ens_json_index_of(alloc, given);
    ens_json_index of_schema = ens_json_index_of(alloc, defaults);
    size_t written = 0;
    if (own) ens_write_object(&flat->writer, settings->key);
    ENS_JSON_EACH (setting, renamed) {
        const ens_json *usual = ens_json_index_get(&of_role, setting->key);
        if (!usual) usual = ens_json_index_get(&of_schema, setting->key);
        if (ens_json_equal(setting, usual) && !ens_json_index_get(&of_piece, setting->key))
            continue;
        if (!own && written++ == 0) ens_write_object(&flat->writer, settings->key);
        ens_write_value(&flat->writer, setting->key, setting);
    }
    if (own || written > 0) ens_write_object_end(&flat->writer);
    ens_json_index_free(&of_schema);
    ens_json_index_free(&of_role);
    ens_json_index_free(&of_piece);
}

static void write_flat_features(flattening *flat, const ens_content_piece *piece,
                                const ens_json *resolved, const ens_json *own, const char *role) {
    const ens_entry *entry =
        role ? ens_registry_find(flat->content->project.registry, ENS_ROLES, role) : NULL;
    const ens_json *given = entry ? ens_json_get(entry->json, "features") : NULL;
    const ens_allocator *alloc = &flat->scratch.alloc;
    ens_json_index of_piece = ens_json_index_of(alloc, own),
                   of_role = ens_json_index_of(alloc, given);
    ens_json_index in_effect = ens_json_index_of(alloc, resolved);
    ens_json_writer before = flat->writer;
    size_t size_before = before.out->size;
    ens_write_object(&flat->writer, "features");
    ENS_JSON_EACH (settings, resolved) {
        write_feature(flat, piece, settings, ens_json_index_get(&of_piece, settings->key),
                      ens_json_index_get(&of_role, settings->key));
    }
    /* What the role gives and the piece has not got was switched off, or was a generator. */
    ENS_JSON_EACH (feature, given) {
        if (!ens_json_index_get(&in_effect, feature->key))
            ens_write_bool(&flat->writer, feature->key, false);
    }
    /* A `false` can mean something with no role too, where a feature's absence means "on". */
    ENS_JSON_EACH (feature, own) {
        if (!ens_as_bool(feature, true) && !ens_json_index_get(&of_role, feature->key))
            ens_write_bool(&flat->writer, feature->key, false);
    }
    ens_json_index_free(&in_effect);
    ens_json_index_free(&of_role);
    ens_json_index_free(&of_piece);
    if (flat->writer.has_items) {
        ens_write_object_end(&flat->writer);
    } else {
        flat->writer = before;
        ens_buffer_truncate(before.out, size_before);
    }
}

static void write_subsystems(flattening *flat, const ens_content_piece *piece) {
    static const char *const rewritten[] = {"features"};
    const ens_json *sources = ens_json_get(piece->source, "subsystems");
    if (piece->subsystem_count == 0) return;
    ens_write_array(&flat->writer, "subsystems");
    for (size_t i = 0; i < piece->subsystem_count; i++) {
        const ens_json *source = ens_json_at(sources, i);
        ens_write_object(&flat->writer, NULL);
        copy_members(flat, source, rewritten, ENS_COUNT(rewritten));
        write_flat_features(flat, piece, piece->subsystems[i].features,
                            ens_json_get(source, "features"), NULL);
        ens_write_object_end(&flat->writer);
    }
    ens_write_array_end(&flat->writer);
}

static void write_pose(flattening *flat, const ens_content_piece *piece) {
    ens_vec3 scale = piece->scale;
    ens_write_vec3(&flat->writer, "at", piece->at);
    write_unless_zero(flat, "rot", piece->rot);
    if (scale.x != scale.y || scale.x != scale.z) {
        ens_write_vec3(&flat->writer, "scale", scale);
    } else if (scale.x != 1) {
        ens_write_number(&flat->writer, "scale", scale.x);
    }
}

static void write_piece(flattening *flat, uint32_t index) {
    static const char *const rewritten[] = {"points",   "zones",     "id",       "mesh",
                                            "library",  "at",        "rot",      "scale",
                                            "parent",   "enabled",   "features", "subsystems",
                                            "ensemble", "overrides", "group",    "grounded"};
    const ens_content *content = flat->content;
    const ens_content_piece *piece = &content->pieces[index];
    ens_json_writer *writer = &flat->writer;
    ens_write_object(writer, NULL);
    ens_write_string(writer, "id", piece->id);
    if (piece->mesh) ens_write_string(writer, "mesh", ens_get_string(piece->source, "mesh", ""));
    if (piece->mesh && piece->mesh->library && content->libraries.count > 1) {
        ens_write_string(writer, "library", piece->mesh->library);
    }
    if (piece->parent != ENS_NONE)
        ens_write_string(writer, "parent", content->pieces[piece->parent].id);
    write_pose(flat, piece);
    if (piece->is_disabled) ens_write_bool(writer, "enabled", false);
    if (piece->is_grounded != piece->is_in_province)
        ens_write_bool(writer, "grounded", piece->is_grounded);
    write_flat_features(flat, piece, piece->features, ens_json_get(piece->source, "features"),
                        piece->role);
    /* A piece that is not built has no markers in the content, so it keeps those that it was given.
     */
    size_t kept = piece->is_built ? 0 : 2;
    copy_members(flat, piece->source, rewritten + kept, ENS_COUNT(rewritten) - kept);
    write_subsystems(flat, piece);
    if (piece->is_built) {
        write_own_markers(flat, ENS_POINTS, index);
        write_own_markers(flat, ENS_ZONES, index);
    }
    ens_write_object_end(writer);
}

static void write_pieces(flattening *flat, size_t first, size_t end) {
    ens_write_array(&flat->writer, "pieces");
    for (size_t i = first; i < end; i++) {
        const ens_content_piece *piece = &flat->content->pieces[i];
        if (piece->id && !piece->vanishes) write_piece(flat, (uint32_t)i);
        flat->writer.out->failed |= flat->scratch.failed;
        ens_arena_free(&flat->scratch);
    }
    ens_write_array_end(&flat->writer);
}

/* An encounter's pose goes into the pieces, so the placement must say where it rests. */
static void write_placement(flattening *flat) {
    static const char *const rewritten[] = {"at"};
    const ens_json *placement = ens_json_get(&flat->content->top->doc->root, "placement");
    if (!placement) return;
    ens_write_object(&flat->writer, "placement");
    copy_members(flat, placement, rewritten, ENS_COUNT(rewritten));
    write_unless_zero(flat, "at", flat->content->placement.site);
    ens_write_object_end(&flat->writer);
}

static void write_footprint(flattening *flat) {
    if (!flat->content->footprint) return;
    ens_write_array(&flat->writer, "footprint");
    ENS_JSON_EACH (corner, flat->content->footprint) {
        /* It stays about the origin, as it must, so an encounter only turns it. */
        const ens_nest_frame *frame = flat->content->top->frame;
        ens_vec3 at = {corner->items[0].number, 0, corner->items[1].number};
        if (frame) at = ens_mat4_direction(&frame->matrix, at);
        ens_write_numbers(&flat->writer, NULL, (const double[]){at.x, at.z}, 2);
    }
    ens_write_array_end(&flat->writer);
}

void ens_flatten(const ens_content *content, const char *folder, ens_buffer *text) {
    static const char *const rewritten[] = {"name",   "$schema",   "values",  "libraries",
                                            "pieces", "points",    "zones",   "paths",
                                            "links",  "footprint", "preview", "placement"};
    flattening flat = {content, folder, {.out = text}, {.alloc = text->alloc}};
    ens_json_writer *writer = &flat.writer;
    ens_write_object(writer, NULL);
    ens_write_string(writer, "name", ens_get_string(&content->doc->root, "name", ""));
    copy_members(&flat, &content->top->doc->root, rewritten, ENS_COUNT(rewritten));
    if (ens_json_count(content->values) > 0) ens_write_value(writer, "values", content->values);
    write_placement(&flat);
    write_footprint(&flat);
    write_libraries(&flat);
    write_pieces(&flat, 0, content->preview_start);
    for (ens_marker_list list = 0; list < ENS_MARKER_LIST_COUNT; list++)
        write_loose_markers(&flat, list);
    if (content->preview_start < content->piece_count) {
        ens_write_object(writer, "preview");
        write_pieces(&flat, content->preview_start, content->piece_count);
        ens_write_object_end(writer);
    }
    ens_write_object_end(writer);
    text->failed |= flat.scratch.failed;
    ens_arena_free(&flat.scratch);
}
