#include "kit/extras.h"

#include "build/scene_json.h"

static void write_text(ens_json_writer *writer, const char *key, const char *text) {
    if (text && text[0]) ens_write_string(writer, key, text);
}

void ens_write_piece_extras(ens_json_writer *writer, const ens_piece_info *piece) {
    ens_write_object(writer, "extras");
    ens_write_string(writer, "id", piece->id); /* importers shorten and change names */
    if (piece->mesh) {
        write_text(writer, "mesh", piece->mesh->name);
        write_text(writer, "library", piece->mesh->library);
    }
    write_text(writer, "role", piece->role);
    ens_write_any_map(writer, "features", piece->features);
    ens_write_any_map(writer, "values", piece->values);
    if (piece->subsystem_count > 0) ens_write_subsystems(writer, piece);
    ens_write_object_end(writer);
}

void ens_write_scene_extras(ens_json_writer *writer, ens_scene *scene, const ens_level *level) {
    ens_write_object(writer, "extras");
    write_text(writer, "kind", ens_get_string(ens_level_document(level), "kind", NULL));
    ens_write_any_map(writer, "values", ens_level_values(level));
    ens_write_markers(writer, scene);
    ens_write_object_end(writer);
}
