#include "vocab/interactive/checks.h"

#include "base/math.h"
#include "base/report.h"
#include "base/text.h"

#include <stdio.h>

/* Each costs a look at every item, and checking must stay linear. */
enum { MOST_ITEM_HINTS = 100 };

typedef struct checker {
    const ens_content *content;
    ens_report *report;
    ens_map items, keys; /* sets of names */
    size_t suggestions;
    bool has_locks;
} checker;

/* The features of a piece, or of one of its subsystems. */
typedef struct holder {
    const ens_content_piece *piece;
    const ens_subsystem *subsystem;
    const ens_json *features;
} holder;

/* The message is `before`, a name in quotes, and `after`. */
static void warn(const checker *c, const holder *h, const char *setting, const char *code,
                 const char *before, const char *name, const char *after) {
    char below[96];
    if (h->subsystem) {
        snprintf(below, sizeof below, "/subsystems/%td/features/%s",
                 h->subsystem - h->piece->subsystems, setting);
    } else {
        snprintf(below, sizeof below, "/features/%s", setting);
    }
    ens_json_fault fault = {ENS_WARNING, code, h->piece->source, .below = below};
    ens_instance_report(h->piece->instance, c->report, fault, "%s\"%s\"%s", before, name, after);
}

/* Features lie scattered through the document, and each edit of one comes by here. */
static void expect_features(const ens_content *content, size_t i) {
    const size_t step = 16;
    if (i + 2 * step >= content->built_count) return;
    ens_prefetch(content->pieces[content->built[i + 2 * step]].features, 0, sizeof(ens_json));
    ens_prefetch(ens_json_first(content->pieces[content->built[i + step]].features), 0, 1);
}

static void each_holder(checker *c, void (*visit)(checker *c, const holder *h)) {
    for (size_t i = 0; i < c->content->built_count; i++) {
        expect_features(c->content, i);
        const ens_content_piece *piece = &c->content->pieces[c->content->built[i]];
        if (piece->features) visit(c, &(holder){piece, NULL, piece->features});
        for (size_t j = 0; j < piece->subsystem_count; j++)
            visit(c, &(holder){piece, &piece->subsystems[j], piece->subsystems[j].features});
    }
}

/* ---- Locks ---- */

static bool has_door(const ens_content *content, const ens_content_piece *piece) {
    if (ens_json_get(piece->features, "door")) return true;
    for (size_t i = 0; i < piece->subsystem_count; i++) {
        if (ens_json_get(piece->subsystems[i].features, "door")) return true;
    }
    uint32_t child = ens_kin_of(content, (size_t)(piece - content->pieces)).first_child;
    for (; child != ENS_NONE; child = ens_kin_of(content, child).next_sibling) {
        if (has_door(content, &content->pieces[child])) return true;
    }
    return false;
}

static void note_names(checker *c, const holder *h) {
    const ens_json *pickup = ens_json_get(h->features, "pickup");
    const char *item = ens_get_string(pickup, "item", "");
    const char *key = ens_get_string(ens_json_get(h->features, "lockable"), "key", "");
    if ((pickup && !ens_map_put(&c->items, *item ? item : h->piece->id, 0)) ||
        (*key && !ens_map_put(&c->keys, key, 0))) {
        ens_report_out_of_memory(c->report);
    }
}

/* A key may lie in another level, so only a near miss of an item that opens nothing is told. */
static void check_key(checker *c, const holder *h) {
    const char *key = ens_get_string(ens_json_get(h->features, "lockable"), "key", "");
    if (!*key || ens_map_get(&c->items, key) != ENS_NONE || c->suggestions++ >= MOST_ITEM_HINTS)
        return;
    ens_suggestion nearest = {.wanted = key};
    for (size_t i = 0; i < c->items.capacity; i++) {
        const char *item = c->items.entries[i].key;
        if (item && ens_map_get(&c->keys, item) == ENS_NONE) ens_suggest(&nearest, item);
    }
    if (!nearest.best) return;
    warn(c, h, "lockable/key", "unknown-item",
         "no pickup in this level gives this key; did you mean ", nearest.best, "?");
}

static void check_lock(const checker *c, const holder *h, const ens_json *lock) {
    /* A subsystem's door may be another subsystem of the same nodes. */
    if (!has_door(c->content, h->piece)) {
        warn(c, h, "lockable", "lock-without-door", "", h->piece->id,
             " has no door on it or below it, so there is nothing to lock");
    } else if (ens_get_bool(lock, "locked", true) && !*ens_get_string(lock, "key", "")) {
        warn(c, h, "lockable/key", "lock-without-key", "the lock of ", h->piece->id,
             " names no key, so the player can never open it");
    }
}

/* ---- Platforms and portals ---- */

static bool has_length(const ens_json *points) {
    ens_vec3 first = ens_as_vec3(ens_json_at(points, 0), (ens_vec3){0});
    ENS_JSON_EACH (point, points) {
        if (!ens_vec3_equal(ens_as_vec3(point, first), first)) return true;
    }
    return false;
}

static void check_platform(const checker *c, const holder *h, const ens_json *platform) {
    const char *route = ens_get_string(platform, "route", "");
    const ens_marker *path = ens_content_find_marker(c->content, ENS_PATHS, route);
    if (!*route) {
        warn(c, h, "platform/route", "no-route", "the platform ", h->piece->id,
             " names no path as its route, so it stands still");
    } else if (path && !has_length(ens_json_get(path->source, "points"))) {
        warn(c, h, "platform/route", "no-route", "the path ", route,
             " has no length, so the platform stands still");
    }
}

static void check_portal(const checker *c, const holder *h, const ens_json *portal) {
    const char *place = ens_get_string(portal, "place", "");
    const char *point = ens_get_string(portal, "point", "");
    if (!*place && !*point) {
        warn(c, h, "portal", "no-destination", "the portal ", h->piece->id,
             " names no place and no point, so it leads back to the spawn");
    } else if (!*place && !ens_content_find_marker(c->content, ENS_POINTS, point)) {
        warn(c, h, "portal/point", "no-destination", "this level has no point ", point,
             "; for one of another level, name that as the portal's place");
    }
}

static void check_holder(checker *c, const holder *h) {
    const ens_content_piece *piece = h->piece;
    bool is_empty =
        !piece->mesh &&
        ens_kin_of(c->content, (size_t)(piece - c->content->pieces)).first_child == ENS_NONE;
    ENS_JSON_EACH (settings, h->features) {
        const char *name = settings->key;
        if (ens_same(name, "lockable")) check_lock(c, h, settings);
        if (ens_same(name, "platform")) check_platform(c, h, settings);
        if (ens_same(name, "portal")) check_portal(c, h, settings);
        if (is_empty && (ens_same(name, "door") || ens_same(name, "platform"))) {
            warn(c, h, name, "nothing-to-move", "", piece->id,
                 " has no mesh and no piece below it, so nothing is seen to move");
        }
        c->has_locks |= ens_same(name, "lockable");
    }
}

void ens_check_interactive(const ens_content *content, ens_report *report) {
    ens_allocator alloc = content->shelf.env.alloc;
    checker c = {content, report, .items.alloc = alloc, .keys.alloc = alloc};
    each_holder(&c, check_holder);
    if (!c.has_locks) return;
    each_holder(&c, note_names);
    each_holder(&c, check_key);
    ens_map_free(&c.items);
    ens_map_free(&c.keys);
}
