#include "ensemble/vocab_combat.h"

#include "vocab/table.h"

#include <stdlib.h>
#include <string.h>

// clang-format off
static const vocab_entry combat_entries[] = {
    {VOCAB_FEATURE, "destroyable", JSON(
        {"type": "object", "title": "Destroyable", "x-icon": "heart-broken", "x-moves": true,
            "description": "Takes damage, and dies. A piece without it cannot be hurt.",
            "properties": {
                "hp": {"type": "number", "title": "Hit points", "default": 12,
                    "exclusiveMinimum": 0, "maximum": 1000000000,
                    "description": "How much damage it takes to destroy."},
                "armor": {"type": "number", "title": "Armor", "default": 0, "minimum": 0,
                    "maximum": 1000000000,
                    "description": "Taken off each hit."},
                "explode": {"type": "boolean", "title": "Explodes", "default": true,
                    "description": "Whether it blows up when it dies."},
                "collidable": {"type": "boolean", "title": "Solid", "default": true,
                    "description": "Whether shots, craft and the player hit it."}}})},

    {VOCAB_FEATURE, "turret", JSON(
        {"type": "object", "title": "Turret", "x-icon": "crosshairs", "x-moves": true,
            "description": "Aims at enemies in range, and fires.",
            "properties": {
                "range": {"type": "number", "title": "Range", "default": 260, "minimum": 0,
                    "maximum": 1000000, "x-unit": "m", "x-range": true,
                    "description": "How far it shoots."},
                "fireRate": {"type": "number", "title": "Fire rate", "default": 1.1, "minimum": 0,
                    "maximum": 1000, "x-unit": "1/s", "x-step": 0.1,
                    "description": "Shots a second."},
                "damage": {"type": "number", "title": "Damage", "default": 4, "minimum": 0,
                    "maximum": 1000000000,
                    "description": "Of each shot."},
                "muzzleSpeed": {"type": "number", "title": "Muzzle speed", "default": 240,
                    "exclusiveMinimum": 0, "maximum": 1000000, "x-unit": "m/s",
                    "description": "How fast its shots fly."},
                "traverseRate": {"type": "number", "title": "Traverse rate", "default": 1.2,
                    "minimum": 0, "maximum": 1000, "x-unit": "rad/s", "x-step": 0.1,
                    "description": "How fast it turns."},
                "smart": {"type": "boolean", "title": "Smart", "default": false,
                    "description": "Aims ahead of a moving target."}}})},

    {VOCAB_FEATURE, "launcher", JSON(
        {"type": "object", "title": "Launcher", "x-icon": "rocket",
            "description": "Fires missiles at enemies in range.",
            "properties": {
                "range": {"type": "number", "title": "Range", "default": 600, "minimum": 0,
                    "maximum": 1000000, "x-unit": "m", "x-range": true,
                    "description": "How far it shoots."},
                "reload": {"type": "number", "title": "Reload", "default": 3, "minimum": 0,
                    "maximum": 86400, "x-unit": "s", "x-step": 0.1,
                    "description": "The time between missiles."},
                "reloadRate": {"type": "number", "title": "Reload (other name)", "minimum": 0,
                    "maximum": 86400, "x-unit": "s", "x-step": 0.1,
                    "deprecated": true, "description": "The same as reload, and used in its place."},
                "damage": {"type": "number", "title": "Damage", "default": 30, "minimum": 0,
                    "maximum": 1000000000,
                    "description": "Of each missile."}}})},

    {VOCAB_FEATURE, "radar", JSON(
        {"type": "object", "title": "Radar", "x-icon": "access-point",
            "description": "Improves the turrets near it, while it lives.",
            "properties": {
                "range": {"type": "number", "title": "Range", "default": 700, "minimum": 0,
                    "maximum": 1000000, "x-unit": "m", "x-range": true,
                    "description": "How far it sees."},
                "boostRadius": {"type": "number", "title": "Boost radius", "default": 90,
                    "minimum": 0, "maximum": 1000000, "x-unit": "m", "x-range": true,
                    "description": "Turrets within it are improved."},
                "boost": {"type": "object", "title": "Boost",
                    "description": "What those turrets gain.",
                    "properties": {
                        "smart": {"type": "boolean", "title": "Smart",
                            "description": "Makes them aim ahead."},
                        "range": {"type": "number", "title": "Range", "minimum": 0,
                            "maximum": 1000000,
                            "description": "Multiplies their range."},
                        "fireRate": {"type": "number", "title": "Fire rate", "minimum": 0,
                            "maximum": 1000, "x-step": 0.1,
                            "description": "Multiplies their fire rate."}}}}})},

    {VOCAB_FEATURE, "launchpad", JSON(
        {"type": "object", "title": "Launch pad", "x-icon": "airplane-takeoff",
            "description": "Sends out craft.",
            "properties": {
                "craft": {"type": "string", "title": "Craft", "x-widget": "mesh",
                    "description": "The mesh of each craft."},
                "interval": {"type": "number", "title": "Interval", "default": 20,
                    "exclusiveMinimum": 0, "maximum": 86400, "x-unit": "s",
                    "description": "The time between launches."},
                "maxAlive": {"type": "integer", "title": "Most alive", "default": 4, "minimum": 0,
                    "maximum": 10000,
                    "description": "It waits while so many of its craft live."},
                "point": {"type": "string", "title": "Launch point", "x-widget": "point",
                    "description": "Where the craft appear."}}})},

    {VOCAB_FEATURE, "protector", JSON(
        {"type": "object", "title": "Protector", "x-icon": "shield",
            "description": "Lowers each hit, while its source lives.",
            "properties": {
                "protection": {"type": "number", "title": "Protection", "default": 12, "minimum": 0,
                    "maximum": 1000000000,
                    "description": "Taken off each hit."},
                "source": {"type": "string", "title": "Source", "x-widget": "ref",
                    "description": "The piece that keeps it up."},
                "radius": {"type": "number", "title": "Radius", "minimum": 0, "maximum": 1000000,
                    "x-unit": "m", "x-range": true,
                    "description": "It also covers the pieces of its side within this."}}})},

    {VOCAB_FEATURE, "blip", JSON(
        {"type": "object", "title": "Blip", "x-icon": "target",
            "description": "Shows on radar.",
            "properties": {
                "faction": {"type": "string", "title": "Faction", "default": "hostile",
                    "examples": ["hostile", "friendly", "neutral"],
                    "description": "Whose side it is on."},
                "profile": {"type": "number", "title": "Profile", "default": 1, "minimum": -1000,
                    "maximum": 1000, "x-step": 0.1,
                    "description": "How large it looks on radar."}}})},

    {VOCAB_ROLE, "structure", JSON(
        {"label": "Structure",
            "description": "Scenery that cannot be hurt."})},

    {VOCAB_ROLE, "target", JSON(
        {"label": "Target",
            "description": "Something to shoot at.",
            "features": {"destroyable": {"hp": 12}, "blip": {}}})},

    {VOCAB_ROLE, "power", JSON(
        {"label": "Power source",
            "description": "What it feeds by power links dies with it.",
            "features": {"destroyable": {"hp": 16}, "blip": {}}})},

    {VOCAB_ROLE, "generator", JSON(
        {"label": "Generator",
            "description": "Passes power on, as to a shield.",
            "features": {"destroyable": {"hp": 14}, "blip": {}}})},

    {VOCAB_ROLE, "critical", JSON(
        {"label": "Critical",
            "description": "What the attack is for.",
            "features": {"destroyable": {"hp": 20}, "blip": {}}})},

    {VOCAB_ROLE, "shield", JSON(
        {"label": "Shield",
            "description": "Too tough to shoot down: cut its power.",
            "features": {"destroyable": {"hp": 120, "armor": 25}, "protector": {}}})},

    {VOCAB_LINK_KIND, "power", JSON(
        {"label": "Power",
            "description":
                "Destroys its target `delay` seconds after its source, whatever its armor."})},

    {VOCAB_ZONE_KIND, "escort", JSON(
        {"label": "Escort",
            "description": "Idle craft gather here, up to its `capacity`."})},
};
// clang-format on

static int compare_ids(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* A check is handed no allocator but the report's. */
static void *resize(ens_report *report, void *block, size_t size) {
    if (report->alloc.resize) return report->alloc.resize(report->alloc.user, block, size);
    if (size > 0) return realloc(block, size);
    free(block);
    return NULL;
}

static void check_shields(ens_scene *scene, ens_report *report, void *user) {
    (void)user;
    size_t shield_count = ens_pieces_with_role(scene, "shield", NULL, 0);
    if (shield_count == 0 || !report) return;
    size_t link_count = ens_link_count(scene);
    const char **fed =
        resize(report, NULL, link_count * sizeof *fed + shield_count * sizeof(ens_piece));
    if (!fed) {
        report->out_of_memory = true;
        report->errors++;
        return;
    }
    for (size_t i = 0; i < link_count; i++) fed[i] = ens_link_at(scene, i)->to;
    qsort(fed, link_count, sizeof *fed, compare_ids);

    ens_piece *shields = (ens_piece *)(fed + link_count);
    ens_pieces_with_role(scene, "shield", shields, shield_count);
    for (size_t i = 0; i < shield_count; i++) {
        const char *id = ens_describe(scene, shields[i]).id;
        if (bsearch(&id, fed, link_count, sizeof *fed, compare_ids)) continue;
        ens_report_piece(scene, shields[i], "/role", ENS_ERROR, "unreachable-shield",
                         "no link leads to this shield, so nothing can bring it down; add a "
                         "\"power\" link from the piece that feeds it",
                         report);
    }
    resize(report, fed, 0);
}

static bool is_other_than(const ens_json *values, const char *key, ens_json_type type) {
    ens_json_type found = ens_json_type_of(ens_json_get(values, key));
    return found != ENS_JSON_ABSENT && found != ENS_JSON_NULL && found != type;
}

static bool is_no_amount(const ens_json *values, const char *key) {
    return is_other_than(values, key, ENS_JSON_NUMBER) || ens_get_number(values, key, 0) < 0;
}

/* Values are an open map, so a wrong one is only a warning. */
static void check_values(ens_scene *scene, ens_report *report, void *user) {
    (void)user;
    const char *code = "ignored-value";
    for (size_t i = 0; i < ens_link_count(scene); i++) {
        const ens_link *link = ens_link_at(scene, i);
        if (strcmp(link->kind, "power") != 0) continue;
        if (is_no_amount(link->values, "delay")) {
            ens_report_link(scene, link, "delay", ENS_WARNING, code,
                            "\"delay\" must be a number of seconds, 0 or more, with no quotes; "
                            "as it is, the target dies at once",
                            report);
        }
        if (is_other_than(link->values, "beam", ENS_JSON_BOOL)) {
            ens_report_link(scene, link, "beam", ENS_WARNING, code,
                            "\"beam\" must be true or false, with no quotes", report);
        }
    }
    for (size_t i = 0; i < ens_zone_count(scene); i++) {
        const ens_zone *zone = ens_zone_at(scene, i);
        if (strcmp(zone->kind, "escort") != 0) continue;
        if (is_no_amount(zone->values, "capacity")) {
            ens_report_zone(scene, zone, "capacity", ENS_WARNING, code,
                            "\"capacity\" must be a number, 0 or more, with no quotes; as it is, "
                            "the zone takes any number of craft",
                            report);
        }
        if (is_other_than(zone->values, "faction", ENS_JSON_STRING)) {
            ens_report_zone(scene, zone, "faction", ENS_WARNING, code,
                            "\"faction\" must be a name, such as \"hostile\"", report);
        }
    }
}

bool ens_add_combat_vocab(ens_registry *registry, ens_report *report) {
    size_t count = sizeof combat_entries / sizeof combat_entries[0];
    return register_entries(registry, combat_entries, count, report) &&
           ens_register_check(registry, "unreachable-shield", check_shields, NULL, report) &&
           ens_register_check(registry, "combat-values", check_values, NULL, report);
}
