/* Coming to a value that was heard without a jump. */
#include "base/math.h"
#include "base/text.h"
#include "physics/sim/sharing.h"
#include "room/client.h"
#include "world/components.h"

#include <string.h>

#define BLEND_SECONDS (2 * ENS_POSE_SECONDS)
#define MOST_SLEW 1.  /* seconds by which a route is off, beyond which it jumps if it is empty */
#define SLEW_RATE 0.2 /* how much faster or slower it runs meanwhile */

static ens_easing *find_easing(const ens_room *room, ens_cell cell) {
    for (size_t i = 0; i < room->easings.count; i++) {
        ens_easing *easing = &room->easings.items[i];
        if (ens_same_entity(easing->cell.entity, cell.entity) &&
            easing->cell.component == cell.component) {
            return easing;
        }
    }
    return NULL;
}

void ens_stop_easing(ens_room *room, ens_cell cell) {
    ens_easing *easing = find_easing(room, cell);
    if (easing) *easing = room->easings.items[--room->easings.count];
}

/* The entry's truth as a struct, in the arena of `source->doc`, which is to be freed either way.
 * NULL if memory runs out. */
static void *read_truth(const ens_room *room, const ens_ledger_entry *entry,
                        ens_json_source *source) {
    const ens_descriptor *descriptor = ens_descriptor_of(room->world, entry->cell.component);
    const char *text = ens_ledger_truth(entry);
    *source = (ens_json_source){.code = "invalid-value"};
    if (!ens_source_parse(source, &room->alloc, text, strlen(text))) return NULL;
    void *value = ens_arena_zeroed(&source->doc->arena, 1, descriptor->value.size);
    return value && ens_value_from_json(source, descriptor, &source->doc->root, value) ? value
                                                                                       : NULL;
}

/* ---- Routes: they run a little faster or slower ---- */

static bool carries_the_player(const ens_room *room, ens_entity platform) {
    ens_parent parent;
    ens_entity entity = room->frame;
    while (!ens_same_entity(entity, platform)) {
        if (!ens_get_component(room->world, entity, ENS_PARENT, &parent)) return false;
        entity = ens_find_entity(room->world, parent.parent_id);
    }
    return true;
}

static bool plan_slew(ens_room *room, const ens_ledger_entry *entry, double *behind, bool *eases) {
    ens_json_source source;
    ens_platform_route ours;
    const ens_platform_route *theirs = read_truth(room, entry, &source);
    if (theirs && ens_get_component(room->world, entry->cell.entity, ENS_PLATFORM_ROUTE, &ours)) {
        double cycle = ens_sim_cycle(room->sim, entry->cell.entity);
        *behind = theirs->time - ours.time;
        if (cycle > 0) *behind = remainder(*behind, cycle);
        *eases =
            (*eases && fabs(*behind) <= MOST_SLEW) || carries_the_player(room, entry->cell.entity);
    }
    ens_json_free(source.doc);
    return theirs != NULL;
}

static void slew(ens_room *room, ens_easing *easing, ens_report *found) {
    ens_platform_route route;
    if (!ens_get_component(room->world, easing->cell.entity, ENS_PLATFORM_ROUTE, &route)) {
        easing->left = 0;
        return;
    }
    double most = SLEW_RATE * (double)room->ticks_passed / 60;
    double step = ens_clamp(easing->left, -most, most);
    easing->left -= step;
    route.time += step;
    if (route.time < 0) {
        route.time = fmax(route.time + ens_sim_cycle(room->sim, easing->cell.entity), 0);
    }
    ens_set_component(room->world, easing->cell.entity, ENS_PLATFORM_ROUTE, &route, found);
}

/* ---- A game's interpolated components: their numbers glide ---- */

static void blend_field(const ens_field *field, const char *from, char *to, double part) {
    size_t count = field->type == ENS_FIELD_NUMBER ? 1
                   : field->type == ENS_FIELD_VEC3 ? 3
                   : field->type == ENS_FIELD_QUAT ? 4
                                                   : 0;
    double a[4] = {0}, b[4] = {0};
    memcpy(a, from + field->offset, count * sizeof a[0]);
    memcpy(b, to + field->offset, count * sizeof b[0]);
    bool is_opposed = count == 4 && a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3] < 0;
    for (size_t i = 0; i < count; i++) {
        double start = is_opposed ? -a[i] : a[i];
        b[i] = ens_clamp(start * (1 - part) + b[i] * part, fmin(start, b[i]), fmax(start, b[i]));
    }
    if (count == 4) {
        ens_quat unit = ens_quat_normalize((ens_quat){b[0], b[1], b[2], b[3]});
        memcpy(b, &unit, sizeof unit);
    }
    memcpy(to + field->offset, b, count * sizeof b[0]);
}

static bool blend(ens_room *room, ens_easing *easing, ens_report *found) {
    ens_cell cell = easing->cell;
    ens_ledger_entry *entry = ens_ledger_find(&room->ledger, cell);
    const ens_record *record = &ens_descriptor_of(room->world, cell.component)->value;
    /* Whoever may write it now goes on from all of what was heard. */
    double part = room->passed / easing->left;
    if (part >= 1 || ens_may_write(room, cell)) part = 1;
    easing->left = part == 1 ? 0 : easing->left - room->passed;

    ens_json_source source;
    char *to = read_truth(room, entry, &source);
    char *from = to ? ens_arena_zeroed(&source.doc->arena, 1, record->size) : NULL;
    const char *text = NULL;
    if (from) {
        bool is_between =
            part < 1 && ens_get_component(room->world, cell.entity, cell.component, from);
        for (size_t i = 0; is_between && i < record->field_count; i++) {
            blend_field(&record->fields[i], from, to, part);
        }
        ens_set_component(room->world, cell.entity, cell.component, to, found);
        text = ens_ledger_read(&room->ledger, cell);
    }
    if (text) entry->seen = ens_ledger_hash(text);
    ens_json_free(source.doc);
    return text != NULL;
}

/* ---- Both ---- */

bool ens_begin_easing(ens_room *room, const ens_ledger_entry *entry, bool *eases) {
    ens_cell cell = entry->cell;
    double left = BLEND_SECONDS;
    if (ens_same(ens_ledger_truth(entry), "null") ||
        !ens_get_component(room->world, cell.entity, cell.component, NULL)) {
        *eases = false;
        return true;
    }
    if (cell.component == ENS_PLATFORM_ROUTE) {
        if (!plan_slew(room, entry, &left, eases)) return false;
    } else {
        *eases = *eases && ens_pace_of(room, cell) == ENS_STEADILY;
    }
    if (!*eases) return true;
    ens_stop_easing(room, cell);
    return ens_array_push(&room->alloc, &room->easings, (ens_easing){cell, left});
}

bool ens_ease(ens_room *room) {
    ens_report found = {.alloc = room->alloc};
    bool ok = true;
    size_t kept = 0;
    for (size_t i = 0; i < room->easings.count; i++) {
        ens_easing easing = room->easings.items[i];
        if (!ens_entity_id(room->world, easing.cell.entity)) continue;
        if (easing.cell.component == ENS_PLATFORM_ROUTE) {
            slew(room, &easing, &found);
        } else {
            ok = ok && blend(room, &easing, &found);
        }
        if (easing.left != 0) room->easings.items[kept++] = easing;
    }
    room->easings.count = kept;
    return ens_room_pass_on(room, &found) && ok;
}
