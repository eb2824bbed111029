/* All that a scene has and glTF has no word for. Each adds "extras" to an object that is open. */
#ifndef ENS_KIT_EXTRAS_H
#define ENS_KIT_EXTRAS_H

#include "json/writer.h"

void ens_write_piece_extras(ens_json_writer *writer, const ens_piece_info *piece);
void ens_write_scene_extras(ens_json_writer *writer, ens_scene *scene, const ens_level *level);

#endif
