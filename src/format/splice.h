/* Editing a level as runs of bytes, which can be taken back exactly. An edit within a few pieces
 * costs in proportion to them, here and in the rebuild that follows. */
#ifndef ENS_FORMAT_SPLICE_H
#define ENS_FORMAT_SPLICE_H

#include "json/edit.h"

/* Applies all of the splices to the level's own text or none, and checks the result. It fails only
 * where ens_level_edit would. `report` gets the cause of a failure, and nothing else. */
bool ens_level_splice(ens_level *level, const ens_splice *splices, size_t count,
                      ens_report *report);

/* Every problem that checking found in the level as it is now, as ens_load would list them. Valid
 * until the level next changes. */
const ens_report *ens_level_problems(ens_level *level);

/* ens_level_reload, but it takes a level that gains errors too. */
bool ens_level_reread(ens_level *level, ens_report *report);

#endif
