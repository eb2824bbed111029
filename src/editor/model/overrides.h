/* Editing an instance: the edits of its pieces become merge patches in an `overrides`. */
#ifndef ENS_EDITOR_MODEL_OVERRIDES_H
#define ENS_EDITOR_MODEL_OVERRIDES_H

#include "editor/model/documents.h"
#include "editor/model/edit_tree.h"

/* Where the innermost context's overrides go: to the first document, going outward, that is edited
 * as itself. */
typedef struct ens_override_site {
    ens_document *document;
    const ens_json *holder; /* the nesting piece as written, or an encounter; NULL if it is gone */
    char pointer[48];       /* of the holder */
    size_t prefix_length;   /* of an id in the flat level, before the holder's key for it */
} ens_override_site;

ens_override_site ens_find_override_site(ens_workspace *workspace);

/* Makes a patch turn `shown` into `wanted`, as well as all that it does already. `beneath` is the
 * value without the patch, or NULL if that is not known. */
void ens_write_override(ens_edit_tree *tree, ens_edit_node *patch, const ens_json *beneath,
                        const ens_json *shown, const ens_json *wanted);

/* Takes a field out of a patch. An array is overridden whole, so it goes whole. */
void ens_revert_override(ens_edit_tree *tree, ens_edit_node *patch, const ens_json *written,
                         const char *field);

/* A piece of the innermost context as it is without the site's patch; NULL if that is not known. */
const ens_json *ens_beneath_override(ens_workspace *workspace, ens_item piece);

#endif
