/* Generators that lay tiles, which say so with `x-cells`. */
#ifndef ENS_EDITOR_MODEL_COMMANDS_TILES_H
#define ENS_EDITOR_MODEL_COMMANDS_TILES_H

#include "format/registry.h"

/* The first such feature; NULL if there is none. */
const ens_entry *ens_tile_feature(const ens_registry *registry);

/* What the feature calls its "set", "area", "sides" or "grid". */
const char *ens_tile_setting(const ens_entry *feature, const char *part);

#endif
