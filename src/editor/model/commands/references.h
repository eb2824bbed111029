/* All that an entry of a document names, found by the registry's schemas; and giving ids anew. */
#ifndef ENS_EDITOR_MODEL_COMMANDS_REFERENCES_H
#define ENS_EDITOR_MODEL_COMMANDS_REFERENCES_H

#include "editor/model/commands/job.h"

typedef enum ens_named {
    ENS_NAMES_ITEM,
    /* In `overrides`, where ids are those of the nested document. The text is the id as it would be
     * written outside; it is never rewritten. */
    ENS_NAMES_INNER_ITEM,
    ENS_NAMES_MESH,
    ENS_NAMES_TILE_SET,
    ENS_NAMES_ENSEMBLE,
    ENS_NAMES_FILE /* or just a word: such a setting may be either */
} ens_named;

typedef struct ens_reference {
    ens_named names;
    const char *text;
    const char *field;    /* a pointer from the entry; the role or a default may be what fills it */
    ens_item_kind target; /* of an item: a piece, point, zone or path */
    bool is_peer;         /* a generator's, which can only name a piece of the same document */
    const char *library, *library_field; /* of a mesh: what it is in, and where that can be said */
} ens_reference;

typedef ENS_ARRAY(ens_reference) ens_references;

/* Those of the document itself are an encounter's. */
ens_references ens_references_of(ens_job *job, ens_item_kind kind, const ens_json *entry);

/* The ens_trait bits of the features that a piece has. */
unsigned ens_piece_traits(ens_job *job, const ens_json *piece);

/* The item of the document that an id is, or lies in: the owner of "ship/helm", or the piece that
 * nests "pier/crane". `from` is the kind of entry that gives the id. */
ens_item ens_holder_of(ens_job *job, ens_item_kind from, ens_item_kind target, const char *id);

/* ---- Renaming ---- */

/* Start with {0}. */
typedef struct ens_renaming {
    ens_map by_id[ENS_ITEM_LINK]; /* by kind, into `new_ids` */
    ENS_ARRAY(const char *) new_ids;
    bool is_of_document; /* the old ids are those of the document that is edited */
} ens_renaming;

void ens_renaming_add(ens_job *job, ens_renaming *renaming, ens_item_kind kind, const char *id,
                      const char *new_id);

/* What an id becomes, also if it lies in a piece that is renamed. NULL if it is not concerned. */
const char *ens_renamed(ens_job *job, const ens_renaming *renaming, ens_item_kind from,
                        ens_item_kind target, const char *id);

/* Says whether a reference of an entry of the document is to be rewritten. */
typedef bool ens_reference_filter(void *user, ens_item item, const ens_reference *reference,
                                  const char *new_id);

/* Rewrites the document's references in the job's change. `filter` may be NULL. */
void ens_rewrite_references(ens_job *job, const ens_renaming *renaming,
                            ens_reference_filter *filter, void *user);

/* Logs the project's other files that name what is renamed. */
void ens_log_mentions(ens_job *job, const ens_renaming *renaming);

#endif
