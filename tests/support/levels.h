/* Levels for tests of the core alone. */
#ifndef TEST_LEVELS_H
#define TEST_LEVELS_H

#include "support/support.h"

/* Reads a "model" that is a line a node, indented a space a level: "+name" has a mesh, "-name" has
 * none, and "*name" has a mesh and a category. Each measures one unit, standing on the ground.
 * `open_count`, if given, counts the models that are open. */
ens_model_loader test_loader(int *open_count);

/* Writes JSON in which ' stands for ", so that tests need no backslashes. */
void test_write_json(const char *path, const char *format, ...) ENS_PRINTF(2, 3);

/* Writes level.json with these members and a library "kit", a folder with "crate" and "pump". */
void test_write_level(const char *format, ...) ENS_PRINTF(1, 2);

/* Loads level.json with the loader above. */
ens_level *test_load(const ens_registry *registry, ens_report *report);

/* The strings parted by spaces. */
test_path test_joined(ens_string_list list);

#endif
