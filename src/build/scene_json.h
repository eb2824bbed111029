/* The parts of a scene as JSON, in world space. Each adds members to an object that is open. */
#ifndef ENS_BUILD_SCENE_JSON_H
#define ENS_BUILD_SCENE_JSON_H

#include "json/writer.h"

/* An absent map is {} in the first, and an empty one is left out in the second. */
void ens_write_map(ens_json_writer *writer, const char *key, const ens_json *map);
void ens_write_any_map(ens_json_writer *writer, const char *key, const ens_json *map);

void ens_write_subsystems(ens_json_writer *writer, const ens_piece_info *piece);

/* "points", "zones", "paths" and "links". */
void ens_write_markers(ens_json_writer *writer, ens_scene *scene);

#endif
