/* A workspace for the commands' tests. In all of their JSON, ' stands for ". */
#ifndef TEST_EDITOR_WORKBENCH_H
#define TEST_EDITOR_WORKBENCH_H

#include "support/levels.h"

#include "base/math.h"
#include "editor/model/commands.h"
#include "editor/model/files.h"

/* The member that declares the kit, which test_with_kit finds written. Each mesh of it
 * is a unit cube that stands on its origin: crate, wall, wall-door, floor and tree. It has the tile
 * sets "room" and "road". The project has the feature "watcher" and the role "guard". */
#define KIT "'libraries': [{ 'name': 'kit', 'url': 'kit' }]"

#define test_with_kit(test) cmocka_unit_test_setup_teardown(test, workbench_enter, workbench_leave)
int workbench_enter(void **state);
int workbench_leave(void **state);

void write_cube(const char *path);

/* Each closes the workspace before it. The second writes level.json, with the kit and these
 * pieces, a line each, and whatever members follow them. */
ens_workspace *open_file(const char *path);
ens_workspace *open_pieces(const char *pieces, const char *members);

ens_item piece_of(const char *id);
void select_ids(const char *ids); /* parted by spaces; "point:", "zone:" or "path:" may begin one */
const char *selected_ids(void);
const char *last_log(void);

/* Of the innermost document, or of any file as the workspace sees it; with ' for ". Valid until the
 * test ends. */
const char *shown_text(void);
const char *text_of(const char *path);
const char *with_double_quotes(const char *text);

#define assert_shows(part) assert_contains(shown_text(), part)
#define assert_lacks(part) assert_null(strstr(shown_text(), part))
#define assert_sound() assert_codes(level_errors(), "")
const ens_report *level_errors(void);

/* All that a scene has, a sorted line a thing, with numbers rounded and `prefix` taken out of every
 * id. The first is of the workspace's own scene, the second of one built anew from its texts. */
const char *built_lines(int decimals, const char *prefix);
const char *fresh_lines(int decimals, const char *prefix);

/* As assert_string_equal, but it shows just the first line that differs. */
#define assert_lines(actual, expected) assert_same_lines((actual), (expected), __FILE__, __LINE__)
void assert_same_lines(const char *actual, const char *expected, const char *file, int line);

#endif
