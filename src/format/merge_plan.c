#include "format/merge_plan.h"

#include "base/number.h"
#include "base/text.h"
#include "format/cells.h"

#include <string.h>

typedef struct merge_planner {
    ens_merge_plan *plan;
    ens_arena *arena;
    ens_pairing with_base[2];  /* the base first */
    ens_pairing added;         /* ours first */
    ens_merge_slot **slots[2]; /* for each entry of a side */
} merge_planner;

static const ens_json_entry *planned_entry(const merge_planner *planner, size_t version,
                                           size_t index) {
    return index == ENS_NONE ? NULL : &planner->plan->versions[version].entries.items[index];
}

static size_t planned_count(const merge_planner *planner, size_t version) {
    return planner->plan->versions[version].entries.count;
}

/* ---- Which entries are the same ---- */

/* Whether a side wrote or rewrote a comment above an item, and the other side has no such comment.
 */
static bool is_newly_explained(const merge_planner *planner, size_t side, size_t index) {
    while (index-- > 0 && !planned_entry(planner, side, index)->value) {
        size_t base = planner->with_base[side].partners[1][index].index;
        if (base == ENS_NONE) {
            if (planner->added.partners[side][index].index == ENS_NONE) return true;
        } else if (planner->with_base[!side].partners[0][base].index == ENS_NONE &&
                   !ens_same_body(planned_entry(planner, side, index),
                                  planned_entry(planner, ENS_BASE, base))) {
            return true;
        }
    }
    return false;
}

/* Whether a side changed what an entry says by what it stands next to: an item by a comment above
 * it, or a comment by putting it between other items. */
static bool has_new_context(const merge_planner *planner, size_t side, size_t index) {
    if (planned_entry(planner, side, index)->value) return is_newly_explained(planner, side, index);
    const ens_version *versions = planner->plan->versions;
    size_t base = planner->with_base[side].partners[1][index].index;
    const ens_entry_marks *now = &versions[side].marks[index],
                          *was = &versions[ENS_BASE].marks[base];
    return now->above != was->above && now->below != was->below;
}

/* Where the other side touched a renamed item too, its id is a conflict, lest the item come out
 * twice, or come back. */
static void pair_contested_renames(merge_planner *planner, size_t side) {
    ens_pairing *pairing = &planner->with_base[side];
    for (size_t i = 0; i < planned_count(planner, ENS_BASE); i++) {
        if (pairing->partners[0][i].likeness != ENS_UNPAIRED) continue;
        size_t index = planner->with_base[!side].partners[0][i].index;
        const ens_json_entry *other = planned_entry(planner, !side, index);
        if (other && ens_same_entry(other, planned_entry(planner, ENS_BASE, i)) &&
            !has_new_context(planner, !side, index)) {
            pairing->partners[0][i].likeness = ENS_PUT_OFF;
        }
    }
    ens_pair_renamed(pairing, ENS_RENAMED);
}

/* The other renames are edits like any, so those items keep their neighbours. */
static void pair_plain_renames(merge_planner *planner, size_t side) {
    ens_pairing *pairing = &planner->with_base[side];
    for (size_t i = 0; i < planned_count(planner, ENS_BASE); i++) {
        ens_likeness *likeness = &pairing->partners[0][i].likeness;
        if (*likeness == ENS_UNPAIRED) *likeness = ENS_LEFT_OUT;
        if (*likeness == ENS_PUT_OFF) *likeness = ENS_UNPAIRED;
    }
    ens_pair_renamed(pairing, ENS_CERTAIN);
}

/* Two people may mend a repeated id or key, each by removing the entry that the other keeps. What
 * they kept is then compared like two additions, lest both go. Links are free to repeat. */
static bool may_be_added(const merge_planner *planner, size_t side, size_t index) {
    size_t base = planner->with_base[side].partners[1][index].index;
    if (base == ENS_NONE) return true;
    const ens_version *version = &planner->plan->versions[side];
    bool must_be_unique = version->entries.items[index].value && version->marks[index].identity &&
                          (!version->kind || ens_list_has_ids(version->kind));
    return must_be_unique && planner->with_base[!side].partners[0][base].index == ENS_NONE;
}

static void pair_what_both_added(merge_planner *planner) {
    const ens_partner left_out = {ENS_NONE, ENS_LEFT_OUT};
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < planned_count(planner, side); i++) {
            if (!may_be_added(planner, side, i)) planner->added.partners[side][i] = left_out;
        }
    }
    ens_pair_additions(&planner->added);
    for (size_t side = 0; side < 2; side++) {
        ens_partner **with_base = planner->with_base[side].partners;
        for (size_t i = 0; i < planned_count(planner, side); i++) {
            if (planner->added.partners[side][i].index == ENS_NONE) continue;
            if (with_base[1][i].index != ENS_NONE) with_base[0][with_base[1][i].index] = left_out;
            with_base[1][i] = left_out;
        }
    }
}

static bool pair_versions(merge_planner *planner) {
    const ens_version *versions = planner->plan->versions;
    ens_arena *arena = planner->arena;
    if (!ens_pairing_begin(&planner->added, arena, &versions[0], &versions[1])) return false;
    for (size_t side = 0; side < 2; side++) {
        ens_pairing *pairing = &planner->with_base[side];
        if (!ens_pairing_begin(pairing, arena, &versions[ENS_BASE], &versions[side])) return false;
        ens_pair_successors(pairing);
    }
    pair_what_both_added(planner);
    for (size_t side = 0; side < 2; side++) pair_contested_renames(planner, side);
    for (size_t side = 0; side < 2; side++) pair_plain_renames(planner, side);
    return !arena->failed;
}

static ens_merge_slot *fill_slot(merge_planner *planner, size_t side, size_t index) {
    ens_partner base = planner->with_base[side].partners[1][index];
    ens_partner other = base.index == ENS_NONE ? planner->added.partners[side][index]
                                               : planner->with_base[!side].partners[0][base.index];
    if (side == ENS_THEIRS && other.index != ENS_NONE) return planner->slots[ENS_OURS][other.index];
    ens_merge_slot *slot = ENS_NEW(planner->arena, ens_merge_slot, 1);
    if (!slot) return NULL;
    slot->entries[side] = planned_entry(planner, side, index);
    slot->entries[!side] = planned_entry(planner, !side, other.index);
    slot->entries[ENS_BASE] = planned_entry(planner, ENS_BASE, base.index);
    slot->has_new_context =
        base.index != ENS_NONE && other.index == ENS_NONE && has_new_context(planner, side, index);
    slot->is_renamed = base.likeness == ENS_RENAMED || other.likeness == ENS_RENAMED;
    /* Two people who each add a "crate" have made two things, while their "features" are one. */
    bool is_new_item = base.index == ENS_NONE && planner->plan->versions[side].kind &&
                       planner->plan->base_state != ENS_BASE_IN_THE_MAKING;
    slot->is_one_value =
        is_new_item || base.likeness == ENS_GUESSED || other.likeness == ENS_GUESSED;
    return slot;
}

/* ---- What stays ---- */

/* Whether leaving the member out means the same as leaving it empty. Then one side's removing the
 * last link does not conflict with the other's adding one. */
static bool is_collection(const ens_merge_plan *plan, const ens_json *base, const ens_json *kept) {
    if (!base || !base->key || base->type != kept->type) return false;
    if (base->type == ENS_JSON_OBJECT) return ens_is_open_map(base);
    if (plan->is_patch) return false;
    return ens_same(base->key, "holes") ||
           ens_list_kind_of(NULL, (const ens_json *[]){base, kept}, 2);
}

static unsigned sides_that_keep(const ens_merge_plan *plan, const ens_merge_slot *slot) {
    const ens_json_entry *base = slot->entries[ENS_BASE], *kept = ens_slot_entry(slot);
    if (slot->entries[ENS_OURS] && slot->entries[ENS_THEIRS]) return ENS_BOTH_SIDES;
    unsigned holder = slot->entries[ENS_OURS] ? ENS_ONLY_OURS : ENS_ONLY_THEIRS;
    if (plan->base_state == ENS_BASE_IN_THE_MAKING) return kept->value ? ENS_BOTH_SIDES : 0;
    if (!base) return plan->base_state == ENS_BASE_LOST && kept->value ? holder : ENS_BOTH_SIDES;
    if (!slot->has_new_context && ens_same_entry(base, kept)) return 0;
    if (slot->is_one_value || ens_json_equal(base->value, kept->value)) return holder;
    return is_collection(plan, base->value, kept->value) ? ENS_BOTH_SIDES : holder;
}

/* The comments that only the holder of a disputed item has above it are part of its dispute. */
static void settle_slots(ens_merge_plan *plan) {
    ens_merge_slot *opener = NULL;
    for (size_t i = plan->count; i-- > 0;) {
        ens_merge_slot *slot = plan->order[i];
        slot->sides = sides_that_keep(plan, slot);
        bool is_comment = !ens_slot_entry(slot)->value;
        unsigned holder = slot->entries[ENS_OURS] ? ENS_ONLY_OURS : ENS_ONLY_THEIRS;
        bool is_shared = slot->entries[ENS_OURS] && slot->entries[ENS_THEIRS];
        if (is_comment && opener && !is_shared && holder == opener->sides) {
            slot->sides = holder;
            slot->opens_dispute = true;
            opener->opens_dispute = false;
            opener = slot;
        } else if (slot->sides == holder) {
            slot->opens_dispute = slot->closes_dispute = true;
            opener = slot;
        } else if (!is_comment) {
            opener = NULL;
        }
    }
}

/* ---- Order ---- */

/* What a side moved is all but the longest run of its entries that is in the base's order. */
static bool find_moved_slots(merge_planner *planner, size_t side) {
    size_t count = planned_count(planner, side), longest = 0;
    const ens_partner *bases = planner->with_base[side].partners[1];
    uint32_t *run_ends = ENS_NEW(planner->arena, uint32_t, count);
    uint32_t *previous = ENS_NEW(planner->arena, uint32_t, count);
    if (!run_ends || !previous) return false;
    for (uint32_t i = 0; i < count; i++) {
        if (bases[i].index == ENS_NONE) continue;
        planner->slots[side][i]->is_moved[side] = true;
        size_t low = 0;
        for (size_t high = longest; low < high;) {
            size_t middle = low + (high - low) / 2;
            if (bases[run_ends[middle]].index < bases[i].index) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        previous[i] = low > 0 ? run_ends[low - 1] : ENS_NONE;
        run_ends[low] = i;
        longest += low == longest;
    }
    for (uint32_t i = longest ? run_ends[longest - 1] : ENS_NONE; i != ENS_NONE; i = previous[i]) {
        planner->slots[side][i]->is_moved[side] = false;
    }
    return true;
}

static bool slot_is_anchor(const ens_merge_slot *slot) {
    return slot->entries[ENS_OURS] && slot->entries[ENS_THEIRS] && slot->entries[ENS_BASE] &&
           !slot->is_moved[ENS_OURS] && !slot->is_moved[ENS_THEIRS];
}

static bool slot_is_new_comment(const ens_merge_slot *slot) {
    return !ens_slot_entry(slot)->value && !slot->entries[ENS_BASE];
}

static size_t side_that_places(const ens_merge_slot *slot) {
    bool only_theirs_moved = slot->is_moved[ENS_THEIRS] && !slot->is_moved[ENS_OURS];
    return !slot->entries[ENS_OURS] || only_theirs_moved ? ENS_THEIRS : ENS_OURS;
}

static void place_once(ens_merge_plan *plan, ens_merge_slot *slot) {
    if (!slot->is_placed) plan->order[plan->count++] = slot;
    slot->is_placed = true;
}

static void place_new_comments_before(merge_planner *planner, size_t side, size_t index) {
    size_t first = index;
    while (first > 0 && slot_is_new_comment(planner->slots[side][first - 1])) first--;
    for (; first < index; first++) place_once(planner->plan, planner->slots[side][first]);
}

/* A new comment stays above its entry, wherever that goes. */
static void place_with_comments(merge_planner *planner, ens_merge_slot *slot) {
    for (size_t side = 0; side < 2; side++) {
        if (!slot->entries[side]) continue;
        size_t index = (size_t)(slot->entries[side] - planner->plan->versions[side].entries.items);
        place_new_comments_before(planner, side, index);
    }
    place_once(planner->plan, slot);
}

/* The entries that nobody moved or removed are in the same order on both sides. Between two of them
 * comes what ours has there, then what theirs has. */
static void order_slots(merge_planner *planner) {
    for (size_t next[2] = {0, 0};; next[0]++, next[1]++) {
        for (size_t side = 0; side < 2; side++) {
            for (; next[side] < planned_count(planner, side); next[side]++) {
                ens_merge_slot *slot = planner->slots[side][next[side]];
                if (slot_is_anchor(slot)) break;
                if (slot_is_new_comment(slot) || side_that_places(slot) != side) continue;
                place_with_comments(planner, slot);
            }
        }
        if (next[ENS_OURS] == planned_count(planner, ENS_OURS)) break;
        place_with_comments(planner, planner->slots[ENS_OURS][next[ENS_OURS]]);
    }
    for (size_t side = 0; side < 2; side++) {
        place_new_comments_before(planner, side, planned_count(planner, side));
    }
}

bool ens_plan_merge(ens_merge_plan *plan, ens_arena *arena) {
    merge_planner planner = {.plan = plan, .arena = arena};
    if (!pair_versions(&planner)) return false;
    for (size_t side = 0; side < 2; side++) {
        size_t count = planned_count(&planner, side);
        planner.slots[side] = ENS_NEW(arena, ens_merge_slot *, count);
        if (!planner.slots[side]) return false;
        for (size_t i = 0; i < count; i++) {
            planner.slots[side][i] = fill_slot(&planner, side, i);
            if (!planner.slots[side][i]) return false;
        }
        if (!find_moved_slots(&planner, side)) return false;
    }
    size_t most = planned_count(&planner, ENS_OURS) + planned_count(&planner, ENS_THEIRS);
    plan->order = ENS_NEW(arena, ens_merge_slot *, most);
    if (!plan->order) return false;
    order_slots(&planner);
    settle_slots(plan);
    return true;
}

/* ---- Tile areas ---- */

/* A rectangle that holds a cell too many goes, and leaves the comment of its line behind. */
static bool drop_rectangle(ens_merge_slot *slot, ens_arena *arena) {
    size_t side = slot->entries[ENS_OURS] ? ENS_OURS : ENS_THEIRS;
    const ens_json_entry *rectangle = slot->entries[side];
    if (ens_has_comment(rectangle->body) || ens_has_comment(rectangle->gap)) return false;
    ens_json_entry *comment = ENS_NEW(arena, ens_json_entry, 1);
    if (!comment) return false;
    size_t spaces = rectangle->trail.size > 0 ? strspn(rectangle->trail.at, " \t") : 0;
    comment->body = (ens_slice){rectangle->trail.at + spaces, rectangle->trail.size - spaces};
    *slot = (ens_merge_slot){.sides = comment->body.size > 0 ? ENS_BOTH_SIDES : 0};
    slot->entries[side] = comment;
    return true;
}

static ens_merge_slot *new_rectangle(const ens_merge_plan *plan, ens_arena *arena,
                                     const double numbers[4]) {
    static const ens_json an_item = {.type = ENS_JSON_ARRAY};
    ens_merge_slot *slot = ENS_NEW(arena, ens_merge_slot, 1);
    ens_json_entry *entry = ENS_NEW(arena, ens_json_entry, 1);
    const char *text = ens_arena_format(arena, "[%s, %s, %s, %s]", ens_number(numbers[0]).text,
                                        ens_number(numbers[1]).text, ens_number(numbers[2]).text,
                                        ens_number(numbers[3]).text);
    if (!slot || !entry || !text) return NULL;
    *entry = (ens_json_entry){.value = &an_item, .body = {text, strlen(text)}};
    slot->entries[plan->versions[ENS_OURS].entries.count > 0 ? ENS_OURS : ENS_THEIRS] = entry;
    slot->sides = ENS_BOTH_SIDES;
    return slot;
}

bool ens_plan_cells(ens_merge_plan *plan, ens_arena *arena, const ens_json *const areas[3]) {
    ens_cell_grid grid;
    if (!ens_cell_grid_begin(&grid, arena, areas)) return false;
    for (size_t i = 0; i < plan->count; i++) {
        ens_merge_slot *slot = plan->order[i];
        if (!slot->sides) continue;
        slot->sides = ENS_BOTH_SIDES;
        slot->opens_dispute = slot->closes_dispute = false;
        const ens_json *rectangle = ens_slot_entry(slot)->value;
        if (rectangle && !ens_cell_grid_take(&grid, rectangle) && !drop_rectangle(slot, arena)) {
            return false;
        }
    }
    size_t capacity = plan->count;
    for (double numbers[4]; ens_cell_grid_take_rest(&grid, numbers);) {
        if (plan->count == capacity) {
            capacity = 2 * capacity + 1;
            ens_merge_slot **order = ENS_NEW(arena, ens_merge_slot *, capacity);
            if (!order) return false;
            plan->order = memcpy(order, plan->order, plan->count * sizeof *order);
        }
        plan->order[plan->count++] = new_rectangle(plan, arena, numbers);
    }
    return !arena->failed;
}
