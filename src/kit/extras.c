#include "kit/extras.h"

static void write_text(ens_json_writer *writer, const char *key, const char *text) {
    if (text && text[0]) ens_write_string(writer, key, text);
}

static void write_map(ens_json_writer *writer, const char *key, const ens_json *map) {
    if (ens_json_count(map) > 0) ens_write_value(writer, key, map);
}

static void write_subsystem(ens_json_writer *writer, const ens_subsystem *subsystem) {
    ens_write_object(writer, NULL);
    ens_write_string(writer, "label", subsystem->label);
    ens_write_array(writer, "nodes");
    for (size_t i = 0; i < subsystem->part_count; i++) {
        ens_write_string(writer, NULL, subsystem->parts[i].name);
    }
    ens_write_array_end(writer);
    write_map(writer, "features", subsystem->features);
    write_map(writer, "values", subsystem->values);
    ens_write_object_end(writer);
}

void ens_write_piece_extras(ens_json_writer *writer, const ens_piece_info *piece) {
    ens_write_object(writer, "extras");
    ens_write_string(writer, "id", piece->id); /* importers shorten and change names */
    if (piece->mesh) {
        write_text(writer, "mesh", piece->mesh->name);
        write_text(writer, "library", piece->mesh->library);
    }
    write_text(writer, "role", piece->role);
    write_map(writer, "features", piece->features);
    write_map(writer, "values", piece->values);
    if (piece->subsystem_count > 0) {
        ens_write_array(writer, "subsystems");
        for (size_t i = 0; i < piece->subsystem_count; i++) {
            write_subsystem(writer, &piece->subsystems[i]);
        }
        ens_write_array_end(writer);
    }
    ens_write_object_end(writer);
}

static void write_point(ens_json_writer *writer, ens_scene *scene, size_t index) {
    const ens_point *point = ens_point_at(scene, index);
    ens_write_string(writer, "id", point->id);
    write_text(writer, "kind", point->kind);
    ens_write_vec3(writer, "at", point->at);
    ens_write_vec3(writer, "forward", point->forward);
    write_map(writer, "meta", point->meta);
}

static void write_zone(ens_json_writer *writer, ens_scene *scene, size_t index) {
    const ens_zone *zone = ens_zone_at(scene, index);
    ens_write_string(writer, "id", zone->id);
    write_text(writer, "kind", zone->kind);
    ens_write_vec3(writer, "at", zone->at);
    if (zone->radius > 0) {
        ens_write_number(writer, "radius", zone->radius);
    } else {
        ens_write_vec3(writer, "size", zone->size);
        ens_write_numbers(writer, "matrix", zone->matrix.m, 16);
    }
    write_map(writer, "values", zone->values);
    write_map(writer, "meta", zone->meta);
}

static void write_path(ens_json_writer *writer, ens_scene *scene, size_t index) {
    const ens_path *path = ens_path_at(scene, index);
    ens_write_string(writer, "id", path->id);
    write_text(writer, "kind", path->kind);
    ens_write_array(writer, "points");
    for (size_t i = 0; i < path->point_count; i++) ens_write_vec3(writer, NULL, path->points[i]);
    ens_write_array_end(writer);
    ens_write_bool(writer, "closed", path->closed);
    write_map(writer, "values", path->values);
}

static void write_link(ens_json_writer *writer, ens_scene *scene, size_t index) {
    const ens_link *link = ens_link_at(scene, index);
    ens_write_string(writer, "from", link->from);
    ens_write_string(writer, "to", link->to);
    write_text(writer, "kind", link->kind);
    write_map(writer, "values", link->values);
}

static void write_list(ens_json_writer *writer, const char *key, ens_scene *scene, size_t count,
                       void (*write)(ens_json_writer *, ens_scene *, size_t)) {
    ens_write_array(writer, key);
    for (size_t i = 0; i < count; i++) {
        ens_write_object(writer, NULL);
        write(writer, scene, i);
        ens_write_object_end(writer);
    }
    ens_write_array_end(writer);
}

void ens_write_scene_extras(ens_json_writer *writer, ens_scene *scene, const ens_level *level) {
    ens_write_object(writer, "extras");
    write_text(writer, "kind", ens_get_string(ens_level_document(level), "kind", NULL));
    write_map(writer, "values", ens_level_values(level));
    write_list(writer, "points", scene, ens_point_count(scene), write_point);
    write_list(writer, "zones", scene, ens_zone_count(scene), write_zone);
    write_list(writer, "paths", scene, ens_path_count(scene), write_path);
    write_list(writer, "links", scene, ens_link_count(scene), write_link);
    ens_write_object_end(writer);
}
