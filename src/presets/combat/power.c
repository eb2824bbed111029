/* Power links: their conduits, and the failures that run down them. */
#include "combat.h"

static const double CONDUIT_WIDTH = 0.22, BEAM_WIDTH = 0.45;

/* It runs from foot to foot, and so lies on a deck that both ends stand on. */
static appearance look_of(const arena *self, const conduit *laid) {
    double width = laid->width * length_of(self->root_frame.x);
    ens_vec3 from = ens_combat_frame(self, laid->from).origin;
    ens_vec3 run = minus(ens_combat_frame(self, laid->to).origin, from);
    return (appearance){.mesh = "rod",
                        .material = "combat/live",
                        .at = along(along(from, run, 0.5), UP, width),
                        .heading = run,
                        .size = {width, length_of(run), width}};
}

static void set_state(arena *self, const conduit *changed, conduit_record record) {
    ens_combat_write(self, changed->entity, CONDUIT_RECORD, &record);
    ens_combat_paint(self, changed->entity,
                     record.state == CONDUIT_DARK ? "combat/dark" : "combat/live");
}

/* ---- After a build ---- */

static ens_entity entity_of(const arena *self, const char *id) {
    ens_piece_info info = ens_describe(self->scene, ens_find_piece(self->scene, id));
    return info.id ? ens_node_entity(info.node) : (ens_entity){0};
}

static void lay(arena *self, const ens_link *link, uint64_t repeat) {
    conduit laid = {.from = entity_of(self, link->from),
                    .to = entity_of(self, link->to),
                    .from_name = ens_combat_label(link->from),
                    .delay = ticks_in(ens_get_number(link->values, "delay", 0)),
                    .width =
                        ens_get_bool(link->values, "beam", false) ? BEAM_WIDTH : CONDUIT_WIDTH};
    if (!laid.from.slot || !laid.to.slot) return;
    uint64_t hash = ens_combat_hash(ens_combat_hash(repeat, link->from), link->to);
    label id = ens_combat_id(self, "/conduit", hash);
    laid.entity = ens_combat_child(self, self->entity, id.text, NOWHERE);
    if (!laid.entity.slot || !ens_combat_hint(self, laid.entity) ||
        !ens_combat_hint(self, laid.from) ||
        !RESERVE(&self->memory, &self->conduits, self->conduits.count + 1)) {
        return;
    }
    size_t index = self->conduits.count++;
    self->conduits.items[index] = laid;
    self->hints.items[laid.entity.slot].conduit = index;
    if (index == 0 || !is_same(self->conduits.items[index - 1].from, laid.from))
        self->hints.items[laid.from.slot].first_conduit = index;

    conduit_record record;
    bool is_new = !ens_combat_read(self, laid.entity, CONDUIT_RECORD, &record);
    bool is_cut = ens_combat_is_dead(self, laid.from);
    (is_new ? ens_combat_dress : ens_combat_place)(self, laid.entity, look_of(self, &laid));
    if (is_new || (!is_cut && record.state != CONDUIT_LIVE))
        set_state(self, &laid, (conduit_record){is_cut ? CONDUIT_DARK : CONDUIT_LIVE, 0});
}

static bool is_laid(const arena *self, ens_entity entity) {
    size_t index = entity.slot < self->hints.capacity ? self->hints.items[entity.slot].conduit : 0;
    return index < self->conduits.count && is_same(self->conduits.items[index].entity, entity);
}

void ens_combat_lay_conduits(arena *self) {
    const ens_link *last = NULL;
    uint64_t repeat = 0;
    for (size_t i = 0, count = ens_link_count(self->scene); i < count; i++) {
        const ens_link *link = ens_link_at(self->scene, i);
        if (strcmp(link->kind, "power") != 0) continue;
        bool is_repeat = last && !strcmp(last->from, link->from) && !strcmp(last->to, link->to);
        repeat = is_repeat ? repeat + 1 : 0;
        lay(self, link, repeat);
        last = link;
    }
    ens_combat_list(self, CONDUIT_RECORD);
    for (size_t i = 0; i < self->found.count; i++) {
        if (!is_laid(self, self->found.items[i])) ens_combat_destroy(self, self->found.items[i]);
    }
}

/* ---- Failing ---- */

static void go_dark(arena *self, const conduit *failed) {
    set_state(self, failed, (conduit_record){CONDUIT_DARK, 0});
    const unit *fed = ens_combat_unit(self, failed->to);
    if (!fed || !fed->body.is_destroyable || !fed->body.is_alive) return;
    LOG(self, "% loses its power from %", fed->body.name.text, failed->from_name.text);
    ens_combat_doom(self, failed->to);
}

void ens_combat_cut_power(arena *self, ens_entity source) {
    if (source.slot >= self->hints.capacity) return;
    for (size_t i = self->hints.items[source.slot].first_conduit;
         i < self->conduits.count && is_same(self->conduits.items[i].from, source); i++) {
        const conduit *cut = &self->conduits.items[i];
        conduit_record record;
        if (!ens_combat_read(self, cut->entity, CONDUIT_RECORD, &record) ||
            record.state != CONDUIT_LIVE) {
            continue;
        }
        if (cut->delay == 0) {
            go_dark(self, cut);
        } else {
            set_state(self, cut, (conduit_record){CONDUIT_FAILING, cut->delay});
        }
    }
}

void ens_combat_run_power(arena *self) {
    for (size_t i = 0; i < self->conduits.count; i++) {
        const conduit *each = &self->conduits.items[i];
        conduit_record record;
        ens_combat_place(self, each->entity, look_of(self, each));
        if (!ens_combat_read(self, each->entity, CONDUIT_RECORD, &record) ||
            record.state != CONDUIT_FAILING) {
            continue;
        }
        if (record.wait <= 1) {
            go_dark(self, each);
        } else {
            set_state(self, each, (conduit_record){CONDUIT_FAILING, record.wait - 1});
        }
    }
    /* Only now, so that a wait that one of these deaths starts loses no tick. */
    ens_combat_kill(self, (ens_entity){0});
}
