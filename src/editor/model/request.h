/* What a change asks for, and how that becomes splices of documents. */
#ifndef ENS_EDITOR_MODEL_REQUEST_H
#define ENS_EDITOR_MODEL_REQUEST_H

#include "editor/model/state.h"

typedef enum ens_verb {
    ENS_VERB_SET = ENS_EDIT_SET,
    ENS_VERB_INSERT = ENS_EDIT_INSERT,
    ENS_VERB_REMOVE = ENS_EDIT_REMOVE,
    ENS_VERB_SET_VEC3,
    ENS_VERB_REVERT,
    ENS_VERB_CREATE_FILE /* `field` is its path */
} ens_verb;

typedef struct ens_request {
    ens_verb verb;
    ens_item item;
    const char *field, *json;
    ens_vec3 vector;
    ens_document *document; /* in place of an item: `field` starts at its root */
} ens_request;

typedef struct ens_request_list {
    const ens_request *items;
    size_t count;
} ens_request_list;

typedef struct ens_revision_list {
    const ens_revision *items;
    size_t count;
} ens_revision_list;

ens_reach ens_request_reach(const ens_request *request);

/* In the arena, and none for a document that stays as it is. False after a line in the log. */
bool ens_resolve_requests(ens_workspace *workspace, ens_request_list requests, ens_arena *arena,
                          ens_revision_list *revisions);

#endif
