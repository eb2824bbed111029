/* Telling the relay what has changed here, and hearing what became of it. */
#include "base/report.h"
#include "base/text.h"
#include "room/client.h"
#include "world/state.h"

#include <string.h>

#define PHASE_SECONDS 0.5
#define LEAST_WRITE_SECONDS 0.012
enum {
    FRAMING = 4096, /* bytes of a write that are no value: its own members, an id and a name */
    MOST_UNANSWERED_WRITES = 256
};

/* ---- What has changed ---- */

static bool make_due(ens_room *room, ens_ledger_entry *entry) {
    if (!entry->is_due && !ens_array_push(&room->alloc, &room->due, entry->cell)) return false;
    entry->is_due = true;
    return true;
}

static bool collect(ens_room *room, ens_cell cell, ens_cells *foreign) {
    ens_pace pace = ens_pace_of(room, cell);
    if (pace == ENS_NEVER) return true;
    ens_ledger_entry *entry = ens_ledger_claim(&room->ledger, cell, "null");
    if (!entry) return false;
    bool is_ours = ens_may_write(room, cell);
    if (pace == ENS_NOW_AND_THEN) return !is_ours || make_due(room, entry);

    const char *text = ens_ledger_read(&room->ledger, cell);
    if (!text) return false;
    if (ens_ledger_hash(text) == entry->seen) return true;
    return is_ours ? make_due(room, entry) : ens_array_push(&room->alloc, foreign, cell);
}

bool ens_collect_changes(ens_room *room, ens_cells *foreign) {
    const ens_store *store = &room->world->store;
    for (uint32_t slot = 0; (slot = ens_store_next_change(store, room->revision, slot));) {
        ens_entity entity = ens_store_at(store, slot);
        for (ens_component kind = 1; entity.slot != 0 && kind < store->tables.count; kind++) {
            const ens_dense_table *table = &store->tables.items[kind];
            bool was_written =
                slot < table->revisions.count && table->revisions.items[slot] > room->revision;
            if (was_written && !collect(room, (ens_cell){entity, kind}, foreign)) return false;
        }
    }
    room->revision = store->revision;
    return true;
}

bool ens_resend_players_components(ens_room *room) {
    for (ens_component kind = ENS_FIRST_OWN_COMPONENT; kind < room->world->store.tables.count;
         kind++) {
        ens_ledger_entry *entry = ens_ledger_find(&room->ledger, (ens_cell){room->player, kind});
        if (entry && ens_may_write(room, entry->cell) && !make_due(room, entry)) return false;
    }
    return true;
}

/* ---- Writes ---- */

/* A write is refused whole, and a player may leave at any time. So no write holds both the world's
 * entities and a player's, or those of two players. */
typedef struct draft {
    ens_room *room;
    bool is_open;
    ens_entity player; /* whose it is, or no entity */
    bool is_pose;      /* the player's own, which gets no answer */
    ens_json_writer json;
    ens_change_writer changes;
} draft;

static void open_write(draft *write, ens_entity player, bool is_pose) {
    ens_room *room = write->room;
    *write = (draft){room, true, player, is_pose, ens_uplink_begin(room, "write"), {0}};
    if (!is_pose) {
        ens_write_number(&write->json, "id", (double)++room->last_write);
        ens_write_epoch(&write->json, "epoch", room->epoch);
    }
    write->changes = ens_begin_changes(&write->json, "changes", room->world);
}

static bool send_write(draft *write, uint64_t settles) {
    if (!write->is_open) return true;
    write->is_open = false;
    ens_end_changes(&write->changes);
    if (settles) ens_write_number(&write->json, "settles", (double)settles);
    return ens_uplink_send(write->room, &write->json);
}

static bool await_answer(ens_room *room, ens_ledger_entry *entry, const char *text) {
    ens_unanswered value = {room->last_write, 0, entry->cell, ens_copy_string(&room->alloc, text)};
    entry->last_write = room->last_write;
    entry->is_refused = false;
    if (value.text && ens_array_push(&room->alloc, &room->unanswered, value)) return true;
    ens_free(&room->alloc, value.text);
    return false;
}

/* Its phase stands still here, and may be running on for someone who was a moment ahead. */
static bool is_held_up(const ens_room *room, ens_cell cell) {
    ens_kinematic_platform platform;
    ens_place_membership place;
    if (cell.component != ENS_PLATFORM_ROUTE ||
        !ens_get_component(room->world, cell.entity, ENS_KINEMATIC_PLATFORM, &platform) ||
        !ens_get_component(room->world, cell.entity, ENS_PLACE_MEMBERSHIP, &place)) {
        return false;
    }
    for (size_t i = 0; platform.blocked && i < room->members.count; i++) {
        if (ens_same(room->members.items[i]->place, place.place_id)) return true;
    }
    return false;
}

static bool add_value(draft *write, ens_ledger_entry *entry, ens_cells *too_large) {
    ens_room *room = write->room;
    ens_cell cell = entry->cell;
    const char *text = ens_ledger_read(&room->ledger, cell);
    const char *id = ens_id_in_room(room, cell.entity);
    if (!text) return false;
    entry->is_due = is_held_up(room, cell);
    entry->seen = ens_ledger_hash(text);
    size_t size = strlen(text) + FRAMING;
    if (size > ENS_MAX_CLIENT_MESSAGE) {
        ens_report_warning(room->report, "refused", NULL,
                           "the %s of \"%s\" is too large to share: the limit is 60 KiB of JSON",
                           ens_descriptor_of(room->world, cell.component)->name, id);
        return ens_array_push(&room->alloc, too_large, cell);
    }

    ens_entity player = ens_is_a_player(room, cell.entity) ? cell.entity : (ens_entity){0};
    bool is_pose = ens_is_players_own(room, cell);
    bool fits = ens_same_entity(write->player, player) && write->is_pose == is_pose &&
                room->link.message.size + size <= ENS_MAX_CLIENT_MESSAGE;
    if (!fits && !send_write(write, 0)) return false;
    if (!write->is_open) open_write(write, player, is_pose);
    ens_write_change_text(&write->changes, id, cell.component, text);
    return is_pose || await_answer(room, entry, text);
}

/* The write that holds the outcome settles the requests, so that both happen or neither. */
static bool finish(draft *write) {
    ens_room *room = write->room;
    uint64_t ticket = room->ticket;
    if (ticket == 0) return send_write(write, 0);
    if (write->player.slot != 0 && !send_write(write, 0)) return false;
    if (!write->is_open) {
        open_write(write, (ens_entity){0}, false);
    } else {
        room->unanswered.items[room->unanswered.count - 1].settles = ticket;
    }
    room->ticket = 0;
    return send_write(write, ticket);
}

/* ---- What is due ---- */

/* One entity's cells come together, and players, who were made last, before the world's. */
static int compare_cells(const void *first, const void *second) {
    const ens_cell *a = first, *b = second;
    if (a->entity.slot != b->entity.slot) return a->entity.slot > b->entity.slot ? -1 : 1;
    return (a->component > b->component) - (a->component < b->component);
}

/* Drops what was sent, taken back or destroyed since it became due. */
static void tidy_due(ens_room *room) {
    ens_cells *due = &room->due;
    ens_sort(due->items, due->count, sizeof *due->items, compare_cells);
    size_t kept = 0;
    for (size_t i = 0; i < due->count; i++) {
        ens_ledger_entry *entry = ens_ledger_find(&room->ledger, due->items[i]);
        if (!entry || !entry->is_due) continue;
        if (kept > 0 && compare_cells(&due->items[kept - 1], &entry->cell) == 0) continue;
        entry->is_due =
            ens_entity_id(room->world, entry->cell.entity) && ens_may_write(room, entry->cell);
        if (entry->is_due) due->items[kept++] = entry->cell;
    }
    due->count = kept;
}

static bool is_congested(const ens_room *room) {
    return room->link.allowance <= 0 ||
           (room->unanswered.count > 0 &&
            room->last_write - room->unanswered.items[0].write >= MOST_UNANSWERED_WRITES);
}

/* Sends each entity that has something of that pace or a quicker one, with all that it has due: a
 * door's phase belongs with the news that it opens. */
static bool send_due(draft *write, ens_pace slowest, ens_cells *too_large) {
    ens_room *room = write->room;
    const ens_cells *due = &room->due;
    tidy_due(room);
    for (size_t first = 0, end = 0; first < due->count; first = end) {
        ens_pace pace = ENS_NOW_AND_THEN;
        for (; end < due->count && due->items[end].entity.slot == due->items[first].entity.slot;
             end++) {
            ens_pace own = ens_pace_of(room, due->items[end]);
            if (own < pace) pace = own;
        }
        if (pace > slowest) continue;
        /* It may run into debt, or the last entities would never get a turn. */
        if (room->link.allowance < -2 * ENS_MOST_ALLOWANCE) break;
        for (size_t i = first; i < end; i++) {
            ens_ledger_entry *entry = ens_ledger_find(&room->ledger, due->items[i]);
            if (!add_value(write, entry, too_large)) return false;
        }
    }
    return true;
}

static bool has_facts_due(const ens_room *room) {
    for (size_t i = 0; i < room->due.count; i++) {
        ens_cell cell = room->due.items[i];
        bool is_due = ens_ledger_find(&room->ledger, cell)->is_due;
        if (is_due && ens_pace_of(room, cell) == ENS_AT_ONCE) return true;
    }
    return false;
}

static bool send_all_due(ens_room *room, ens_cells *too_large) {
    if (is_congested(room) || room->now < room->next_write) return true;
    ens_pace slowest = ENS_AT_ONCE;
    if (ens_is_time_for(room, &room->next_steady, ENS_POSE_SECONDS)) slowest = ENS_STEADILY;
    if (ens_is_time_for(room, &room->next_phases, PHASE_SECONDS)) slowest = ENS_NOW_AND_THEN;

    draft write = {.room = room};
    if (!send_due(&write, slowest, too_large)) return false;
    if (write.is_open || room->ticket) room->next_write = room->now + LEAST_WRITE_SECONDS;
    return has_facts_due(room) ? send_write(&write, 0) : finish(&write);
}

bool ens_publish(ens_room *room) {
    ens_cells unwanted = {0};
    bool ok = ens_collect_changes(room, &unwanted) && send_all_due(room, &unwanted) &&
              ens_take_back(room, &unwanted);
    ens_array_free(&room->alloc, &unwanted);
    return ok;
}

/* ---- Answers ---- */

bool ens_hear_answer(ens_room *room, uint64_t write, bool is_stored) {
    ens_cells refused = {0};
    bool ok = true;
    size_t kept = 0;
    for (size_t i = 0; i < room->unanswered.count; i++) {
        ens_unanswered value = room->unanswered.items[i];
        if (value.write != write) {
            room->unanswered.items[kept++] = value;
            continue;
        }
        ens_ledger_entry *entry = ens_ledger_find(&room->ledger, value.cell);
        if (entry && is_stored) ok = ok && ens_ledger_store(&room->ledger, entry, value.text);
        if (entry && !is_stored && entry->last_write == write) entry->is_refused = true;
        /* A refusal may overtake the answer to an earlier write, which then has the last word. */
        if (entry && entry->is_refused) {
            ok = ok && ens_array_push(&room->alloc, &refused, value.cell);
        }
        /* Nothing came of those requests, and they still wait to be told so. */
        if (!is_stored && value.settles > room->ticket) room->ticket = value.settles;
        ens_free(&room->alloc, value.text);
    }
    room->unanswered.count = kept;
    ok = ok && ens_take_back(room, &refused);
    ens_array_free(&room->alloc, &refused);
    return ok;
}

void ens_forget_writes(ens_room *room) {
    for (size_t i = 0; i < room->unanswered.count; i++) {
        ens_free(&room->alloc, room->unanswered.items[i].text);
    }
    room->unanswered.count = 0;
    room->ticket = 0;
}
