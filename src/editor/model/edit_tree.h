/* Edits as people mean them: one may lead through what is missing, or into what another has just
 * set. A tree gathers them, and gives the JSON editor the fewest that do not overlap. */
#ifndef ENS_EDITOR_MODEL_EDIT_TREE_H
#define ENS_EDITOR_MODEL_EDIT_TREE_H

#include "base/buffer.h"
#include "base/map.h"
#include "json/value.h"

typedef struct ens_edit_node ens_edit_node;
typedef ENS_ARRAY(ens_edit) ens_edits;

/* Start with the arena, and its allocator in the map. Free the map at the end. The arena's `failed`
 * says that memory ran out, and every function takes the NULL that it then gets. */
typedef struct ens_edit_tree {
    ens_arena *arena;
    ens_map by_step;
    ENS_ARRAY(ens_edit_node *) nodes;
    const char *fault; /* why an edit could not be made */
} ens_edit_tree;

void ens_edit_tree_free(ens_edit_tree *tree);

ens_edit_node *ens_edit_root(ens_edit_tree *tree, const ens_json *value);

/* Indices are those from before all of the edits. Removing what is not there does nothing. */
void ens_edit_at(ens_edit_tree *tree, ens_edit_node *from, ens_edit edit);

/* The member of that name, which becomes an object once something is set in it. With
 * `goes_when_empty`, it is removed along with its last member. */
ens_edit_node *ens_edit_member(ens_edit_tree *tree, ens_edit_node *object, const char *key,
                               bool goes_when_empty);

/* What is there already. */
ens_edit_node *ens_edit_find(ens_edit_tree *tree, ens_edit_node *from, const char *pointer);

/* The value with its edits made; ENS_JSON_ABSENT if it is removed. */
ens_json ens_edited_value(ens_edit_tree *tree, const ens_edit_node *node);

/* Appends the edits of the document whose root this is. Their strings lie in the arena. */
void ens_list_edits(ens_edit_tree *tree, const ens_edit_node *root, ens_edits *edits);

/* On one line, spaced as the house layout has it. */
const char *ens_json_line(ens_arena *arena, const ens_json *value);

#endif
