/* A level whose libraries are meshes that its caller already holds, such as a packed one. */
#ifndef ENS_FORMAT_BUNDLE_H
#define ENS_FORMAT_BUNDLE_H

#include "base/map.h"

typedef struct ens_bundled_library {
    const char *name;
    ENS_ARRAY(const ens_mesh *) meshes;
} ens_bundled_library;

/* The document declares each library by name, with any url. */
typedef struct ens_bundle {
    ENS_ARRAY(ens_bundled_library) libraries;
    ens_map library_by_name;
} ens_bundle;

/* ens_load, which is this with no bundle. The bundle must outlive the level and its scenes. */
ens_level *ens_load_bundled(const ens_load_desc *desc, const ens_bundle *bundle,
                            ens_report *report);

#endif
