/* Making the world hold what the relay does. */
#include "base/report.h"
#include "base/text.h"
#include "room/client.h"
#include "world/state.h"

bool ens_note_originals(ens_room *room) {
    const ens_store *store = &room->world->store;
    for (ens_component component = 1; component < store->tables.count; component++) {
        const ens_dense_table *table = &store->tables.items[component];
        for (size_t row = 0; row < table->slots.count; row++) {
            ens_cell cell = {ens_store_at(store, table->slots.items[row]), component};
            if (ens_pace_of(room, cell) == ENS_NEVER) continue;
            const char *text = ens_ledger_read(&room->ledger, cell);
            if (!text || !ens_ledger_claim(&room->ledger, cell, text)) return false;
        }
    }
    room->revision = store->revision;
    return true;
}

/* ---- Setting the world ---- */

typedef ENS_ARRAY(ens_op) op_list;

/* All in one transaction, since values may depend on each other; or failing that, all that the
 * world takes singly. */
static bool run_ops(ens_room *room, const op_list *ops) {
    if (ops->count == 0) return true;
    ens_report found = {.alloc = room->alloc};
    bool is_done = ens_transact(room->world, ops->items, ops->count, &found);
    if (!is_done && !found.out_of_memory) {
        ens_report_free(&found);
        for (size_t i = 0; i < ops->count; i++)
            ens_transact(room->world, &ops->items[i], 1, &found);
    }
    if (!ens_room_pass_on(room, &found)) return false;

    for (size_t i = 0; i < ops->count; i++) {
        ens_cell cell = {ops->items[i].entity, ops->items[i].component};
        const char *text = ens_ledger_read(&room->ledger, cell);
        if (!text) return false;
        ens_ledger_find(&room->ledger, cell)->seen = ens_ledger_hash(text);
    }
    return true;
}

static bool plan_op(ens_room *room, ens_ledger_entry *entry, op_list *ops) {
    const char *held = ens_ledger_read(&room->ledger, entry->cell);
    const char *truth = ens_ledger_truth(entry);
    if (!held) return false;
    ens_stop_easing(room, entry->cell);
    entry->seen = ens_ledger_hash(held);
    if (ens_same(held, truth)) return true;
    ens_op op = {ENS_OP_SET, entry->cell.component, .entity = entry->cell.entity, .json = truth};
    if (ens_same(truth, "null")) op = (ens_op){ENS_OP_REMOVE, op.component, .entity = op.entity};
    return ens_array_push(&room->alloc, ops, op);
}

typedef enum occasion { IS_NEWS, IS_WELCOME, IS_TAKEN_BACK } occasion;

static bool show(ens_room *room, const ens_cells *cells, occasion why) {
    op_list ops = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < cells->count; i++) {
        ens_cell cell = cells->items[i];
        ens_ledger_entry *entry = ens_ledger_find(&room->ledger, cell);
        if (!entry || !ens_entity_id(room->world, cell.entity) || ens_is_players_own(room, cell)) {
            continue;
        }
        entry->is_due = false;
        bool stays = why == IS_NEWS;
        if (why != IS_TAKEN_BACK) {
            ok = ens_begin_easing(room, entry, &stays);
        } else {
            stays = ens_pace_of(room, cell) == ENS_NOW_AND_THEN;
        }
        if (ok && !stays) ok = plan_op(room, entry, &ops);
    }
    ok = ok && run_ops(room, &ops);
    ens_array_free(&room->alloc, &ops);
    return ok;
}

bool ens_take_back(ens_room *room, const ens_cells *cells) {
    return show(room, cells, IS_TAKEN_BACK);
}

/* With an entry for all that has changed here, too. */
static bool list_all(ens_room *room, ens_cells *cells) {
    if (!ens_collect_changes(room, cells)) return false;
    cells->count = 0;
    return ens_ledger_list(&room->ledger, cells);
}

bool ens_take_back_all(ens_room *room) {
    ens_cells cells = {0};
    bool ok = list_all(room, &cells) && ens_take_back(room, &cells);
    ens_array_free(&room->alloc, &cells);
    return ok;
}

/* ---- Hearing ---- */

static bool note(ens_room *room, ens_cell cell, const void *value) {
    ens_ledger *ledger = &room->ledger;
    /* Whatever is shared and was there from the start has an entry already. */
    ens_ledger_entry *entry = ens_ledger_claim(ledger, cell, "null");
    const char *text = entry ? ens_ledger_spell(ledger, cell.component, value) : NULL;
    return text && ens_ledger_store(ledger, entry, text);
}

/* The changes of one entity. Their cells are appended to `heard`, which may be NULL. */
static bool hear_entity(ens_room *room, ens_room_change_list changes, ens_cells *heard) {
    const char *id = changes.items[0].entity;
    ens_entity entity = ens_entity_in_room(room, id);
    ens_member *member = ens_find_member(room, id);
    if (member && !ens_hear_pose(room, member, changes)) return false;
    if (entity.slot == 0) return true;

    for (size_t i = 0; i < changes.count; i++) {
        ens_cell cell = {entity, changes.items[i].component};
        /* We follow only what we would write as the host. Anything else, such as a floor's Collider
         * or a Parent, could break the world for all who come later, and none could mend it. */
        if (ens_pace_of(room, cell) == ENS_NEVER) continue;
        if (!note(room, cell, changes.items[i].value)) return false;
        if (heard && !ens_array_push(&room->alloc, heard, cell)) return false;
    }
    return true;
}

static bool hear_entities(ens_room *room, ens_room_change_list changes, ens_cells *heard) {
    for (size_t first = 0, end = 0; first < changes.count; first = end) {
        const char *id = changes.items[first].entity;
        while (end < changes.count && changes.items[end].entity == id) end++;
        ens_room_change_list of_one = {changes.items + first, end - first};
        if (!hear_entity(room, of_one, heard)) return false;
    }
    return true;
}

static bool hear_state(ens_room *room, ens_room_change_list state, ens_cells *cells) {
    if (!list_all(room, cells)) return false;
    for (size_t i = 0; i < cells->count; i++) {
        ens_ledger_store(&room->ledger, ens_ledger_find(&room->ledger, cells->items[i]), NULL);
    }
    return hear_entities(room, state, NULL) && list_all(room, cells);
}

bool ens_hear_changes(ens_room *room, ens_room_change_list changes, bool is_whole) {
    ens_cells cells = {0};
    bool ok = is_whole ? hear_state(room, changes, &cells) : hear_entities(room, changes, &cells);
    ok = ok && show(room, &cells, is_whole ? IS_WELCOME : IS_NEWS);
    ens_array_free(&room->alloc, &cells);
    return ok;
}
