/* A workspace on the files of the working folder, for tests declared with test_in_folder.
 *
 * It has the scene and interactive presets, and keeps its journal in state/. In JSON, ' stands
 * for ". The kit has "crate" and "pump": each a cube one unit across that stands on its origin. */
#ifndef TEST_EDITOR_DESK_H
#define TEST_EDITOR_DESK_H

#include "support/levels.h"

#include "editor/model/change.h"
#include "editor/model/files.h"

/* Of a level's members: the library that desk_write_kit("kit") makes. */
#define DESK_KIT "'libraries': [{ 'name': 'kit', 'url': 'kit' }]"

void desk_write_kit(const char *folder);
void desk_write_cube(const char *path, float size);
void desk_write_box(const char *path, float width, float height, float depth);

ens_workspace_desc desk_desc(void);
ens_workspace *desk_make(void); /* with nothing open */
ens_workspace *desk_open(const char *path);

/* Writes the kit, and level.json with it and these members, and opens that. */
ens_workspace *desk_level(const char *members);

/* It must be there. */
ens_item desk_piece(ens_workspace *workspace, const char *id);
void desk_select(ens_workspace *workspace, ens_item item);

/* Each is a whole step, which must succeed. A NULL `json` removes the field. */
void desk_set(ens_workspace *workspace, ens_item item, const char *field, const char *json);
void desk_move(ens_workspace *workspace, const char *id, double x, double y, double z);

/* JSON with each ' made a ". */
test_path desk_json(const char *text);

const char *desk_last_log(const ens_workspace *workspace); /* "" if there is none */

/* Of the innermost context's document. */
#define assert_text_has(workspace, part)                                                           \
    assert_contains(ens_workspace_text((workspace), NULL), desk_json(part).text)

/* Where the built piece stands in the world. */
#define assert_piece_at(workspace, id, x, y, z)                                                    \
    desk_assert_piece_at((workspace), (id), (ens_vec3){(x), (y), (z)}, __FILE__, __LINE__)
void desk_assert_piece_at(ens_workspace *workspace, const char *id, ens_vec3 at, const char *file,
                          int line);

#endif
