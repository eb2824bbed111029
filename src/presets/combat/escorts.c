/* Escort zones, and which craft each one has. */
#include "combat.h"

static const double LEAVING_SECONDS = 20;
enum { LONGEST_ID = 256 }; /* that a record holds */

void ens_combat_list_zones(arena *self) {
    for (size_t i = 0, count = ens_zone_count(self->scene); i < count; i++) {
        const ens_zone *zone = ens_zone_at(self->scene, i);
        if (strcmp(zone->kind, "escort") != 0 || strlen(zone->id) > LONGEST_ID) continue;
        escort_zone *listed = APPEND(&self->memory, &self->zones);
        if (!listed) return;
        const ens_json *blip =
            ens_json_get(ens_describe(self->scene, zone->piece).features, "blip");
        const char *usual = ens_get_string(blip, "faction", self->faction.text);
        label faction = ens_combat_label(ens_get_string(zone->values, "faction", usual));
        double capacity = ens_get_number(zone->values, "capacity", -1);
        bool is_box = zone->radius == 0;
        *listed = (escort_zone){
            .id = zone->id,
            .anchor = ens_combat_anchor(self, zone->piece, zone->at),
            .side = ens_combat_side(faction.text),
            .radius = is_box ? least(zone->size.x, zone->size.z) / 2 : zone->radius,
            .half_height = is_box ? zone->size.y / 2 : zone->radius,
            .capacity = capacity < 0 ? INFINITY : capacity,
        };
    }
}

static int compare_to_zone(const void *id, const void *zone) {
    return strcmp(id, ((const escort_zone *)zone)->id);
}

escort_zone *ens_combat_zone(const arena *self, const char *id) {
    if (!*id || self->zones.count == 0) return NULL;
    return bsearch(id, self->zones.items, self->zones.count, sizeof(escort_zone), compare_to_zone);
}

void ens_combat_survey_zones(arena *self) {
    for (size_t i = 0; i < self->zones.count; i++) {
        escort_zone *zone = &self->zones.items[i];
        zone->at = ens_combat_follow(self, zone->anchor);
        zone->is_alive = !ens_combat_is_dead(self, zone->anchor.entity);
        zone->claims = zone->arrivals = 0;
    }
    for (size_t i = 0; i < self->craft.count; i++) {
        const craft *each = &self->craft.items[i];
        escort_zone *zone = ens_combat_zone(self, each->record.zone);
        if (!zone || !zone->is_alive || !each->body.is_alive) continue;
        zone->claims++;
        if (each->record.duty == DUTY_ESCORTING) zone->arrivals++;
    }
}

static bool has_room(const escort_zone *zone) {
    return zone->is_alive && (double)zone->claims + 1 <= zone->capacity;
}

static bool would_take(const void *item, const void *user) {
    const escort_zone *zone = item;
    return has_room(zone) && !ens_combat_are_foes(zone->side, ((const body *)user)->side);
}

static bool join_zone(arena *self, craft *joiner) {
    search wanted = {joiner->body.at, .user = &joiner->body};
    escort_zone *zone = ens_combat_nearest(&self->open_zones, wanted, INFINITY, would_take);
    if (!zone) return false;
    zone->claims++;
    joiner->record.zone = zone->id;
    joiner->record.duty = DUTY_JOINING;
    LOG(self, "% heads for %", joiner->body.name.text, zone->id);
    return true;
}

static void assign(arena *self, craft *each) {
    craft_record *record = &each->record;
    const escort_zone *zone = ens_combat_zone(self, record->zone);
    bool is_stranded = false;
    if (*record->zone && (!zone || !zone->is_alive)) {
        LOG(self, "% leaves %", each->body.name.text, record->zone);
        record->zone = "";
        record->duty = DUTY_IDLE;
        is_stranded = true;
    } else if (zone && record->duty == DUTY_JOINING &&
               length_of(level_part(minus(each->body.at, zone->at))) <= zone->radius &&
               fabs(each->body.at.y - zone->at.y) <= zone->half_height &&
               distance(each->body.at, zone->at) <= most(zone->radius, zone->half_height)) {
        LOG(self, "% escorts %", each->body.name.text, zone->id);
        record->duty = DUTY_ESCORTING;
    }
    if (record->duty != DUTY_IDLE || join_zone(self, each)) return;
    if (is_stranded || (*record->home && !ens_combat_living(self, record->home))) {
        LOG(self, "% flies off", each->body.name.text);
        record->duty = DUTY_LEAVING;
        record->wait = ticks_in(LEAVING_SECONDS);
    }
}

void ens_combat_assign_escorts(arena *self) {
    if (self->craft.count == 0) return;
    ens_combat_empty_tree(&self->open_zones);
    for (size_t i = 0; i < self->zones.count; i++) {
        escort_zone *zone = &self->zones.items[i];
        leaf added = {zone, zone->at, box_about(zone->at, 0), zone->side, 0};
        if (has_room(zone)) ens_combat_add_leaf(&self->memory, &self->open_zones, added);
    }
    for (size_t i = 0; i < self->craft.count; i++) {
        if (self->craft.items[i].body.is_alive) assign(self, &self->craft.items[i]);
    }
}
