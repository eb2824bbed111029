/* The next revision of a document while a transaction makes it: values of either, in any state. */
#ifndef ENS_WORLD_DOCUMENT_DRAFT_H
#define ENS_WORLD_DOCUMENT_DRAFT_H

#include "world/document/document.h"

typedef struct ens_draft_item {
    ens_json value;     /* ENS_JSON_ABSENT once it is removed */
    const ens_json *op; /* the last operation on it, or NULL */
    uint32_t next;      /* of an object: the next one of its place */
    uint32_t place;     /* of an object */
} ens_draft_item;

/* Objects, or artifacts with their aliases as keys. */
typedef struct ens_draft_list {
    ens_draft_item *items;
    uint32_t count;
    ens_map by_name;
} ens_draft_list;

typedef struct ens_draft_place {
    uint32_t first, last; /* objects */
} ens_draft_place;

typedef struct ens_draft {
    const ens_world_doc *base;
    ens_arena *arena; /* holds all of it; `failed` stands for the draft */
    ens_draft_list objects, models;
    ens_draft_place *places;
    int format;
    ens_map op_by_pointer; /* from a place in the written text to an index in `operations` */
    const ens_json *operations;
} ens_draft;

/* With room for one more object and model an operation. Free it either way. */
bool ens_draft_begin(ens_draft *draft, const ens_world_doc *base, const ens_json *operations,
                     ens_arena *arena);
void ens_draft_free(ens_draft *draft);

/* NULL if there is none of that name now. */
ens_draft_item *ens_draft_find(const ens_draft_list *list, const char *name);

void ens_draft_add_object(ens_draft *draft, uint32_t place, const char *id, const ens_json *object,
                          const ens_json *op);
void ens_draft_put_model(ens_draft *draft, const char *alias, const ens_json *artifact,
                         const ens_json *op);

/* Appends its text: a line an object, or with `is_compact` no white space at all. */
void ens_draft_write(ens_draft *draft, bool is_compact, ens_buffer *text);

/* The last operation on the object or artifact that a pointer into that text leads to, or NULL. */
const ens_json *ens_draft_blame(ens_draft *draft, const char *pointer);

#endif
