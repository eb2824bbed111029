#include "build/scene_json.h"

void ens_write_map(ens_json_writer *writer, const char *key, const ens_json *map) {
    if (ens_json_is(map, ENS_JSON_OBJECT)) {
        ens_write_value(writer, key, map);
    } else {
        ens_write_raw(writer, key, "{}");
    }
}

void ens_write_any_map(ens_json_writer *writer, const char *key, const ens_json *map) {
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
    ens_write_any_map(writer, "features", subsystem->features);
    ens_write_any_map(writer, "values", subsystem->values);
    ens_write_object_end(writer);
}

void ens_write_subsystems(ens_json_writer *writer, const ens_piece_info *piece) {
    ens_write_array(writer, "subsystems");
    for (size_t i = 0; i < piece->subsystem_count; i++)
        write_subsystem(writer, &piece->subsystems[i]);
    ens_write_array_end(writer);
}

static void write_point(ens_json_writer *writer, ens_scene *scene, size_t index) {
    const ens_point *point = ens_point_at(scene, index);
    ens_write_string(writer, "id", point->id);
    ens_write_string(writer, "kind", point->kind);
    ens_write_vec3(writer, "at", point->at);
    ens_write_vec3(writer, "forward", point->forward);
    ens_write_any_map(writer, "meta", point->meta);
}

static void write_zone(ens_json_writer *writer, ens_scene *scene, size_t index) {
    const ens_zone *zone = ens_zone_at(scene, index);
    ens_write_string(writer, "id", zone->id);
    ens_write_string(writer, "kind", zone->kind);
    ens_write_vec3(writer, "at", zone->at);
    if (zone->radius > 0) {
        ens_write_number(writer, "radius", zone->radius);
    } else {
        ens_write_vec3(writer, "size", zone->size);
        ens_write_numbers(writer, "matrix", zone->matrix.m, 16);
    }
    ens_write_any_map(writer, "values", zone->values);
    ens_write_any_map(writer, "meta", zone->meta);
}

static void write_path(ens_json_writer *writer, ens_scene *scene, size_t index) {
    const ens_path *path = ens_path_at(scene, index);
    ens_write_string(writer, "id", path->id);
    ens_write_string(writer, "kind", path->kind);
    ens_write_array(writer, "points");
    for (size_t i = 0; i < path->point_count; i++) ens_write_vec3(writer, NULL, path->points[i]);
    ens_write_array_end(writer);
    ens_write_bool(writer, "closed", path->closed);
    ens_write_any_map(writer, "values", path->values);
}

static void write_link(ens_json_writer *writer, ens_scene *scene, size_t index) {
    const ens_link *link = ens_link_at(scene, index);
    ens_write_string(writer, "from", link->from);
    ens_write_string(writer, "to", link->to);
    ens_write_string(writer, "kind", link->kind);
    ens_write_map(writer, "values", link->values);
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

void ens_write_markers(ens_json_writer *writer, ens_scene *scene) {
    write_list(writer, "points", scene, ens_point_count(scene), write_point);
    write_list(writer, "zones", scene, ens_zone_count(scene), write_zone);
    write_list(writer, "paths", scene, ens_path_count(scene), write_path);
    write_list(writer, "links", scene, ens_link_count(scene), write_link);
}
