/* The other documents around the one that is edited. */
#ifndef ENS_EDITOR_MODEL_COMMANDS_NEIGHBOURS_H
#define ENS_EDITOR_MODEL_COMMANDS_NEIGHBOURS_H

#include "editor/model/commands/job.h"

typedef ENS_ARRAY(const char *) ens_paths;

/* The paths of the JSON files in a folder and below it, less the edited document. The search is
 * bounded in depth, entries and bytes, and looks at the nearest first. */
ens_paths ens_json_files_in(ens_job *job, const char *folder);

static inline bool ens_is_ensemble(const ens_json *root) {
    return ens_json_is(ens_json_get(root, "pieces"), ENS_JSON_ARRAY) &&
           !ens_json_get(root, "encounter");
}

/* Whether nesting this file here would make an ensemble hold itself. `seen` starts empty, and
 * spares reading a file twice. */
bool ens_would_hold_itself(ens_job *job, const char *path, ens_map *seen);

#endif
