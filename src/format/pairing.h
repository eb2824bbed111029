/* Which entry of one version of an array or object is which entry of another. */
#ifndef ENS_FORMAT_PAIRING_H
#define ENS_FORMAT_PAIRING_H

#include "base/map.h"
#include "json/entries.h"

/* An array whose items are told apart by some of their fields; with none, rectangles of cells. */
typedef struct ens_list_kind {
    const char *key;
    const char *noun; /* "zone"; NULL where the id says enough */
    const char *fields[3];
} ens_list_kind;

/* The kind of these versions of an array, of which some may be NULL; NULL if it is one value.
 * `owner` is the key of the object that holds it. */
const ens_list_kind *ens_list_kind_of(const char *owner, const ens_json *const *versions,
                                      size_t count);

static inline bool ens_list_is_cells(const ens_list_kind *kind) {
    return kind && !kind->fields[0];
}

/* Whether one field names each item, which links and rectangles lack. */
static inline bool ens_list_has_ids(const ens_list_kind *kind) {
    return kind && kind->fields[0] && !kind->fields[1];
}

/* Whether it is a member such as "features", which means the same absent as empty. */
bool ens_is_open_map(const ens_json *member);

typedef struct ens_entry_marks {
    uint64_t identity;     /* of an item's id or key, or a comment's text; 0 with no id */
    uint64_t above, below; /* for a comment, those of the items around it */
} ens_entry_marks;

/* One version of a container. {0} is one that is absent. */
typedef struct ens_version {
    const ens_list_kind *kind; /* NULL for an object, or a whole text */
    ens_json_entries entries;
    ens_entry_marks *marks;
} ens_version;

/* `container` is as for ens_json_cut. The version lies in the arena. */
bool ens_version_read(ens_version *version, ens_arena *arena, const ens_json_doc *doc,
                      const ens_json *container, const ens_list_kind *kind);

typedef enum ens_likeness {
    ENS_UNPAIRED,
    ENS_LEFT_OUT, /* set by the caller, for an entry that must get no partner */
    ENS_PUT_OFF,  /* likewise, for one that must get none yet */
    ENS_CERTAIN,  /* the one entry of its id; or one of several, with an equal value */
    ENS_GUESSED,  /* by their order alone, among those with no id or a repeated one */
    ENS_RENAMED   /* equal but for their ids */
} ens_likeness;

typedef struct ens_partner {
    uint32_t index; /* ENS_NONE if there is none */
    ens_likeness likeness;
} ens_partner;

typedef struct ens_pairing {
    ens_arena *arena; /* ask whether it failed, after any of the functions below */
    const ens_version *versions[2];
    ens_partner *partners[2]; /* for each entry */
} ens_pairing;

/* With nothing paired yet. */
bool ens_pairing_begin(ens_pairing *pairing, ens_arena *arena, const ens_version *first,
                       const ens_version *second);

/* Each pairs what it can of the entries that are still unpaired: where the second version was made
 * from the first; where each side added its own; and those equal but for their ids. */
void ens_pair_successors(ens_pairing *pairing);
void ens_pair_additions(ens_pairing *pairing);
void ens_pair_renamed(ens_pairing *pairing, ens_likeness likeness);

#endif
