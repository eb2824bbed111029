/* Editing a level as runs of bytes, which can be taken back exactly. An edit of the poses, features
 * or values of a few pieces costs in proportion to them, here and in the rebuild that follows. */
#ifndef ENS_FORMAT_SPLICE_H
#define ENS_FORMAT_SPLICE_H

#include "json/edit.h"

/* Applies all of the splices to the level's own text or none, and checks the result. It fails only
 * where ens_level_edit would. `report` gets the cause of a failure, and nothing else. Unlike
 * ens_level_edit, it may not notice that another file has changed: ens_level_is_stale does.
 *
 * The level may keep its `content`, changed in place: see format/content.h. */
bool ens_level_splice(ens_level *level, const ens_splice *splices, size_t count,
                      ens_report *report);

/* The level's own text, in UTF-8. Read it through these, and never through `doc->text` or a value's
 * `start`. The whole ends in a NUL, and is valid until the level next changes. It may cost a copy,
 * and is NULL if memory runs out, so where a part will do, ask for that: it is appended to `out`.
 */
const char *ens_level_text(ens_level *level, size_t *size);
size_t ens_level_text_size(const ens_level *level);
void ens_level_text_range(const ens_level *level, size_t at, size_t size, ens_buffer *out);

/* ens_json_splices for the level's own text. */
bool ens_level_splices(ens_level *level, const ens_edit *edits, size_t count, ens_arena *arena,
                       ens_splice_list *splices, ens_report *report);

/* Every problem that checking found in the level as it is now, as ens_load would list them. Valid
 * until the level next changes. */
const ens_report *ens_level_problems(ens_level *level);

/* ens_level_reload, but it takes a level that gains errors too. */
bool ens_level_reread(ens_level *level, ens_report *report);

#endif
