/* It starts from the flattened level, and leaves out what the objects hold. Settings are written
 * with their defaults, and positions as they landed, so that neither can change afterwards. */
#include "world/pack/packer.h"

#include "base/math.h"
#include "base/text.h"
#include "format/file_settings.h"
#include "format/flatten.h"

/* A level with errors may have a value of another type there. */
static void copy_member(ens_json_writer *writer, const ens_json *object, const char *key,
                        ens_json_type type) {
    const ens_json *member = ens_json_get(object, key);
    bool fits = ens_json_is(member, type);
    if (type == ENS_JSON_ARRAY) {
        ENS_JSON_EACH (item, member) fits &= item->type == ENS_JSON_OBJECT;
    }
    if (fits) ens_write_value(writer, key, member);
}

static void write_extras(ens_json_writer *writer, const ens_json *object, const char *const *known,
                         size_t count) {
    size_t written = 0;
    ENS_JSON_EACH (member, object) {
        if (ens_is_among(member->key, known, count)) continue;
        if (written++ == 0) ens_write_object(writer, "extras");
        ens_write_value(writer, member->key, member);
    }
    if (written > 0) ens_write_object_end(writer);
}

/* ---- Features ---- */

/* The checks have looked up each mesh that a setting names, so only those have a `use`. */
static void note_meshes(ens_packed_place *place, const ens_json *value) {
    ENS_JSON_EACH (item, value) note_meshes(place, item);
    if (value->type != ENS_JSON_STRING) return;
    for (size_t i = 0; i < place->content->libraries.count; i++) {
        const ens_library_entry *entry =
            ens_library_find(&place->content->libraries.items[i], value->string);
        if (entry && entry->use > 0) place->named_meshes[entry->use - 1] = true;
    }
}

static void write_settings(ens_packed_place *place, const ens_content_piece *piece,
                           const ens_json *settings) {
    ens_arena scratch = {.alloc = place->packer->arena.alloc};
    const ens_json *packed = settings;
    if (piece->is_built)
        packed = ens_rename_files(&scratch, place->content, piece, settings, ens_pack_file, place);
    note_meshes(place, settings);
    ens_write_value(&place->packer->writer, settings->key, packed);
    place->packer->arena.failed |= scratch.failed;
    ens_arena_free(&scratch);
}

static void write_features(ens_packed_place *place, const ens_content_piece *piece,
                           const ens_json *resolved, const ens_json *flat) {
    ens_json_writer *writer = &place->packer->writer;
    if (ens_json_count(resolved) + ens_json_count(flat) == 0) return;
    ens_write_object(writer, "features");
    ENS_JSON_EACH (settings, resolved) write_settings(place, piece, settings);
    /* These switch off what its role gives. */
    ENS_JSON_EACH (settings, flat) {
        if (!ens_json_get(resolved, settings->key))
            ens_write_value(writer, settings->key, settings);
    }
    ens_write_object_end(writer);
}

/* A piece's bare `false` is in its object's `collider`. A subsystem has only its features. */
static void write_part_features(ens_packed_place *place, const ens_content_piece *piece,
                                size_t index) {
    ens_json_writer *writer = &place->packer->writer;
    const ens_json *resolved = piece->subsystems[index].features;
    const ens_json *source = ens_json_at(ens_json_get(piece->source, "subsystems"), index);
    if (ens_get_bool(ens_json_get(source, "features"), "collidable", true)) {
        write_features(place, piece, resolved, NULL);
        return;
    }
    ens_write_object(writer, "features");
    ENS_JSON_EACH (settings, resolved) write_settings(place, piece, settings);
    ens_write_object(writer, "collidable");
    ens_write_bool(writer, "enabled", false);
    ens_write_object_end(writer);
    ens_write_object_end(writer);
}

static void write_subsystems(ens_packed_place *place, const ens_content_piece *piece,
                             const ens_json *flat) {
    ens_json_writer *writer = &place->packer->writer;
    if (piece->subsystem_count == 0) return;
    ens_write_array(writer, "subsystems");
    for (size_t i = 0; i < piece->subsystem_count; i++) {
        const ens_json *subsystem = ens_json_at(flat, i);
        ens_write_object(writer, NULL);
        ENS_JSON_EACH (member, subsystem) {
            if (!ens_same(member->key, "features")) ens_write_value(writer, member->key, member);
        }
        write_part_features(place, piece, i);
        ens_write_object_end(writer);
    }
    ens_write_array_end(writer);
}

/* ---- Pieces ---- */

static void write_own_pose(ens_packed_place *place, const ens_content_piece *piece) {
    ens_json_writer *writer = &place->packer->writer;
    ens_euler_pose pose = ens_packed_pose(place, piece);
    if (piece->parent != ENS_NONE)
        ens_write_string(writer, "parent", place->content->pieces[piece->parent].id);
    ens_write_vec3(writer, "at", pose.at);
    if (!ens_vec3_equal(pose.rot, (ens_vec3){0})) ens_write_vec3(writer, "rot", pose.rot);
    if (!ens_vec3_equal(pose.scale, (ens_vec3){1, 1, 1}))
        ens_write_vec3(writer, "scale", pose.scale);
}

static void write_piece(ens_packed_place *place, size_t index, const ens_json *flat) {
    /* A piece that is not built keeps the last two as extras. */
    static const char *const known[] = {"role",     "values",   "points",     "zones", "id",
                                        "parent",   "at",       "rot",        "scale", "enabled",
                                        "grounded", "features", "subsystems", "mesh",  "library"};
    const ens_content_piece *piece = &place->content->pieces[index];
    const char *entity_id = place->entity_ids[index];
    bool has_model = ens_packs_model(place, piece->mesh);
    ens_json_writer *writer = &place->packer->writer;
    ens_write_object(writer, NULL);
    ens_write_string(writer, "id", piece->id);
    if (!entity_id) {
        write_own_pose(place, piece);
    } else if (!has_model || !ens_same(entity_id, piece->id)) {
        ens_write_string(writer, "entityId", entity_id);
    }
    if (entity_id && has_model) {
        ens_write_string(writer, "mesh", piece->mesh->name);
        ens_write_string(writer, "library", piece->mesh->library);
    }
    if (!piece->is_built) ens_write_bool(writer, "enabled", false);
    write_features(place, piece, piece->features, ens_json_get(flat, "features"));
    write_subsystems(place, piece, ens_json_get(flat, "subsystems"));
    copy_member(writer, flat, "role", ENS_JSON_STRING);
    copy_member(writer, flat, "values", ENS_JSON_OBJECT);
    copy_member(writer, flat, "points", ENS_JSON_ARRAY);
    copy_member(writer, flat, "zones", ENS_JSON_ARRAY);
    write_extras(writer, flat, known, ENS_COUNT(known) - (piece->is_built ? 0 : 2));
    ens_write_object_end(writer);
}

static void write_pieces(ens_packed_place *place, const ens_json *flat) {
    ENS_JSON_EACH (piece, flat) {
        uint32_t index = ens_map_get(&place->content->piece_by_id, ens_get_string(piece, "id", ""));
        if (index < place->piece_count) write_piece(place, index, piece);
    }
}

/* ---- Points, zones and paths that belong to no piece ---- */

static void write_landed(ens_packed_place *place, ens_marker_list list, const char *id,
                         const ens_json *member) {
    ens_json_writer *writer = &place->packer->writer;
    double scale = place->is_moved ? place->root.scale : place->content->scale;
    const char *key = member->key;
    const ens_point *point = list == ENS_POINTS ? ens_find_point(place->scene, id) : NULL;
    const ens_zone *zone = list == ENS_ZONES ? ens_find_zone(place->scene, id) : NULL;
    const ens_path *path = list == ENS_PATHS ? ens_find_path(place->scene, id) : NULL;
    if ((point || zone) && ens_same(key, "at")) {
        ens_write_vec3(writer, key, point ? point->at : zone->at);
    } else if (zone && ens_same(key, "radius")) {
        ens_write_number(writer, key, member->number * scale);
    } else if (zone && ens_same(key, "size")) {
        ens_write_vec3(writer, key, ens_vec3_scale(ens_as_vec3(member, zone->size), scale));
    } else if (path && ens_same(key, "points")) {
        ens_write_array(writer, key);
        for (size_t i = 0; i < path->point_count; i++)
            ens_write_vec3(writer, NULL, path->points[i]);
        ens_write_array_end(writer);
    } else {
        ens_write_value(writer, key, member);
    }
}

static const char *turn_key(ens_marker_list list, const ens_json *marker) {
    if (list == ENS_POINTS) return "facing";
    return list == ENS_ZONES && ens_json_get(marker, "size") ? "rot" : NULL;
}

static void write_moved_turn(ens_packed_place *place, const ens_json *marker, const char *key) {
    ens_euler_pose pose = {.rot = ens_get_vec3(marker, key, (ens_vec3){0}), .scale = {1, 1, 1}};
    ens_frame_place(&place->root, &pose);
    ens_write_vec3(&place->packer->writer, key, pose.rot);
}

static void write_markers(ens_packed_place *place, ens_marker_list list, const ens_json *markers) {
    ens_json_writer *writer = &place->packer->writer;
    if (!markers) return;
    ens_write_array(writer, markers->key);
    ENS_JSON_EACH (marker, markers) {
        const char *id = ens_get_string(marker, "id", "");
        ens_write_object(writer, NULL);
        const char *turn = place->is_moved ? turn_key(list, marker) : NULL;
        ENS_JSON_EACH (member, marker) {
            if (!ens_same(member->key, turn)) write_landed(place, list, id, member);
        }
        if (turn) write_moved_turn(place, marker, turn);
        ens_write_object_end(writer);
    }
    ens_write_array_end(writer);
}

/* ---- The level's own fields ---- */

static void write_project(ens_packed_place *place) {
    static const char *const kept[] = {"features",  "roles",     "pointKinds",
                                       "zoneKinds", "linkKinds", "player"};
    ens_json_writer *writer = &place->packer->writer;
    const ens_load_desc *desc = &place->level->desc;
    const ens_json *project =
        place->content->project.doc ? &place->content->project.doc->root : NULL;
    const ens_json *listed = ens_json_get(project, "presets");
    ens_write_object(writer, "project");
    if (desc->preset_count > 0) {
        ens_write_array(writer, "presets");
        for (size_t i = 0; i < desc->preset_count; i++) {
            if (ens_preset_is_on(&desc->presets[i], listed))
                ens_write_string(writer, NULL, desc->presets[i].name);
        }
        ens_write_array_end(writer);
    } else if (listed) {
        ens_write_value(writer, "presets", listed);
    }
    for (size_t i = 0; i < ENS_COUNT(kept); i++)
        copy_member(writer, project, kept[i], ENS_JSON_OBJECT);
    ens_write_object_end(writer);
}

static void write_libraries(ens_packed_place *place) {
    ens_json_writer *writer = &place->packer->writer;
    ens_write_array(writer, "libraries");
    for (size_t i = 0; i < place->content->libraries.count; i++) {
        const ens_library *library = &place->content->libraries.items[i];
        ens_write_object(writer, NULL);
        ens_write_string(writer, "name", library->name);
        if (library->scale != 1) ens_write_number(writer, "scale", library->scale);
        size_t written = 0;
        for (size_t j = 0; j < library->entries.count; j++) {
            const ens_library_entry *entry = &library->entries.items[j];
            if (entry->use == 0 || !place->named_meshes[entry->use - 1] ||
                !ens_packs_model(place, place->content->meshes.items[entry->use - 1]))
                continue;
            if (written++ == 0) ens_write_object(writer, "meshes");
            ens_write_string(writer, entry->name, ens_pack_model(place, entry->use - 1));
        }
        if (written > 0) ens_write_object_end(writer);
        ens_write_object_end(writer);
    }
    ens_write_array_end(writer);
}

static void write_footprint(ens_packed_place *place, const ens_json *footprint) {
    ens_json_writer *writer = &place->packer->writer;
    if (!footprint) return;
    ens_write_array(writer, "footprint");
    ENS_JSON_EACH (corner, footprint) {
        double scale = place->content->scale;
        double at[2] = {corner->items[0].number * scale, corner->items[1].number * scale};
        ens_write_numbers(writer, NULL, at, 2);
    }
    ens_write_array_end(writer);
}

static void write_objectives(ens_packed_place *place) {
    ens_string_list ids = place->content->objectives;
    if (ids.count == 0) return;
    ens_write_array(&place->packer->writer, "objectives");
    for (size_t i = 0; i < ids.count; i++)
        ens_write_string(&place->packer->writer, NULL, ids.items[i]);
    ens_write_array_end(&place->packer->writer);
}

static void write_level(ens_packed_place *place, const ens_json *flat) {

    static const char *const known[] = {"name",      "kind",      "values", "placement", "scale",
                                        "footprint", "libraries", "pieces", "points",    "zones",
                                        "paths",     "links",     "preview"};
    static const char *const lists[ENS_MARKER_LIST_COUNT] = {"points", "zones", "paths", "links"};
    ens_json_writer *writer = &place->packer->writer;
    copy_member(writer, flat, "name", ENS_JSON_STRING);
    copy_member(writer, flat, "kind", ENS_JSON_STRING);
    copy_member(writer, flat, "values", ENS_JSON_OBJECT);
    copy_member(writer, flat, "placement", ENS_JSON_OBJECT);
    write_footprint(place, ens_json_get(flat, "footprint"));
    write_objectives(place);
    write_extras(writer, flat, known, ENS_COUNT(known));
    write_project(place);
    ens_write_array(writer, "pieces");
    write_pieces(place, ens_json_get(flat, "pieces"));
    if (place->piece_count > place->content->preview_start)
        write_pieces(place, ens_json_get(ens_json_get(flat, "preview"), "pieces"));
    ens_write_array_end(writer);
    write_libraries(place);
    for (ens_marker_list list = 0; list < ENS_MARKER_LIST_COUNT; list++) {
        write_markers(place, list, ens_json_get(flat, lists[list]));
    }
}

void ens_pack_remainder(ens_packed_place *place) {
    ens_packer *packer = place->packer;
    ens_buffer text = {.alloc = packer->arena.alloc};
    ens_flatten(place->content, "", &text);
    ens_json_doc *flat = ens_json_adopt(place->content->doc->file, &text, &packer->problems);
    if (!flat) return;
    /* Its lists lie one level deeper than the objects, and get a line an item too. */
    packer->writer.open_levels++;
    ens_write_object(&packer->writer, "ensemble");
    write_level(place, &flat->root);
    ens_write_object_end(&packer->writer);
    packer->writer.open_levels--;
    ens_json_free(flat);
}
