/* What the merge of one array or object holds, and in which order. */
#ifndef ENS_FORMAT_MERGE_PLAN_H
#define ENS_FORMAT_MERGE_PLAN_H

#include "format/pairing.h"
#include "json/proposal.h"

/* One item or comment, through the three versions. */
typedef struct ens_merge_slot {
    const ens_json_entry *entries[3]; /* NULL where a version lacks it */
    /* Who has it in the result: both; none; or one, if that changed it and the other removed it. */
    unsigned sides;
    bool opens_dispute, closes_dispute;
    bool is_one_value; /* the entries may not be the same thing, so their fields must not mix */
    bool is_renamed;
    bool has_new_context; /* the one side that has it changed the comments or items around it */

    bool is_moved[2], is_placed;
} ens_merge_slot;

typedef enum ens_base_state {
    ENS_BASE_KNOWN,
    ENS_BASE_LOST, /* so an item that one side lacks may be new, or may have been removed */
    /* The sides are those of a base that holds conflicts, and the result is to stand in for it.
     * What they differ in comes out unlike either, so that any later choice counts as a change. */
    ENS_BASE_IN_THE_MAKING
} ens_base_state;

typedef struct ens_merge_plan {
    ens_version versions[3];
    ens_base_state base_state;
    bool is_patch; /* in "overrides", an array that is left out is that of another file */
    ens_merge_slot **order;
    size_t count;
} ens_merge_plan;

/* Fills `order` from the versions, in the arena. False if that fails. */
bool ens_plan_merge(ens_merge_plan *plan, ens_arena *arena);

/* Turns the plan of a tile area into one with just the merged cells. False if the arena fails, or
 * if the area has to be merged as one value: see ens_cell_grid_begin. */
bool ens_plan_cells(ens_merge_plan *plan, ens_arena *arena, const ens_json *const areas[3]);

/* The entry of ours, or else that of theirs. */
static inline const ens_json_entry *ens_slot_entry(const ens_merge_slot *slot) {
    return slot->entries[ENS_OURS] ? slot->entries[ENS_OURS] : slot->entries[ENS_THEIRS];
}

#endif
