/* Points, zones, paths and links. One with an error is left out of the build. */
#include "format/check.h"

#include "json/merge.h"

#include <string.h>

static bool check_marker_position(ens_checker *checker, const ens_json *source, const ens_json *at,
                                  const char *what) {
    ens_vec3 position;
    if (at) return ens_read_vec3(checker, at, "bad-position", &position);
    ens_fault(checker, (ens_json_fault){.code = "bad-position", .value = source, .below = "/at"},
              "%s needs \"at\": [x, y, z]", what);
    return false;
}

static bool check_marker_rotation(ens_checker *checker, const ens_json *rot) {
    ens_vec3 degrees;
    return !rot || ens_read_vec3(checker, rot, "bad-rotation", &degrees);
}

static bool check_point(ens_checker *checker, const ens_json *source) {
    enum { ID, AT, KIND, META, FACING, FIELD_COUNT };
    static const char *const names[FIELD_COUNT] = {"id", "at", "kind", "meta", "facing"};
    const ens_json *fields[FIELD_COUNT];
    ens_read_fields(checker, source, names, fields, FIELD_COUNT);
    ens_expect(checker, fields[META], ENS_JSON_OBJECT);
    bool has_position = check_marker_position(checker, source, fields[AT], "a point");
    return check_marker_rotation(checker, fields[FACING]) && has_position;
}

static bool check_zone_shape(ens_checker *checker, const ens_json *source, const ens_json *radius,
                             const ens_json *size) {
    ens_json_fault fault = {.code = "bad-radius", .value = source, .below = "/radius"};
    if (!radius == !size) {
        ens_fault(checker, fault,
                  "a zone needs a \"radius\" for a sphere or a \"size\" for a box%s",
                  radius ? ", not both" : "");
        return false;
    }
    ens_vec3 extent = {1, 1, 1};
    bool is_read = radius ? ens_read_finite(checker, radius, fault.code, &extent.x)
                          : ens_read_vec3(checker, size, fault.code, &extent);
    if (!is_read || (extent.x > 0 && extent.y > 0 && extent.z > 0)) return is_read;
    if (size) fault.below = "/size";
    ens_fault(checker, fault, "a zone's %s must be above 0", fault.below + 1);
    return false;
}

static bool check_zone(ens_checker *checker, const ens_json *source) {
    enum { ID, AT, KIND, VALUES, META, ROT, SIZE, RADIUS, FIELD_COUNT };
    static const char *const names[FIELD_COUNT] = {"id",   "at",  "kind", "values",
                                                   "meta", "rot", "size", "radius"};
    const ens_json *fields[FIELD_COUNT];
    ens_read_fields(checker, source, names, fields, FIELD_COUNT);
    ens_expect(checker, fields[META], ENS_JSON_OBJECT);
    bool has_position = check_marker_position(checker, source, fields[AT], "a zone");
    bool has_shape = check_zone_shape(checker, source, fields[RADIUS], fields[SIZE]);
    return check_marker_rotation(checker, fields[ROT]) && has_position && has_shape;
}

static bool check_path(ens_checker *checker, const ens_json *source) {
    enum { ID, POINTS, KIND, VALUES, CLOSED, FIELD_COUNT };
    static const char *const names[FIELD_COUNT] = {"id", "points", "kind", "values", "closed"};
    const ens_json *fields[FIELD_COUNT];
    ens_read_fields(checker, source, names, fields, FIELD_COUNT);
    ens_expect(checker, fields[CLOSED], ENS_JSON_BOOL);
    if (!ens_json_is(fields[POINTS], ENS_JSON_ARRAY) || fields[POINTS]->count < 2) {
        ens_fault(checker,
                  (ens_json_fault){.code = "bad-path", .value = source, .below = "/points"},
                  "a path needs two or more \"points\": [[x, y, z], ...]");
        return false;
    }
    bool is_whole = true;
    ENS_JSON_EACH (point, fields[POINTS]) {
        ens_vec3 position;
        is_whole &= ens_read_vec3(checker, point, "bad-path", &position);
    }
    return is_whole;
}

static const struct marker_rules {
    const char *what, *missing_id, *duplicate_id;
    bool (*check)(ens_checker *checker, const ens_json *source);
} marker_rules[ENS_LINKS] = {{"a point", "no-point-id", "duplicate-point-id", check_point},
                             {"a zone", "no-zone-id", "duplicate-zone-id", check_zone},
                             {"a path", "bad-path", "bad-path", check_path}};

static const char *claim_marker_id(ens_level_check *check, ens_marker_list list,
                                   const ens_json *source, uint32_t piece) {
    const struct marker_rules *rules = &marker_rules[list];
    const char *id =
        ens_require_text(&check->checker, source, "id", rules->missing_id, rules->what);
    if (id && piece != ENS_NONE) {
        const char *owner = check->content->pieces[piece].id;
        id = owner ? ens_arena_format(check->arena, "%s/%s", owner, id) : NULL;
    } else if (id) {
        id = ens_full_id(check, check->arena, id);
    }
    ens_map_entry *entry = id ? ens_map_claim(&check->marker_ids[list], id) : NULL;
    if (!id || !ens_allocated(&check->checker, entry)) return NULL;
    if (entry->value == ENS_NONE) {
        entry->value = 0;
        return id;
    }
    ens_fault(&check->checker,
              (ens_json_fault){.code = rules->duplicate_id, .value = source, .below = "/id"},
              "there is already %s with the id \"%s\"", rules->what,
              id + strlen(check->checker.instance->prefix));
    return NULL;
}

static ens_marker begin_marker(ens_checker *checker, const ens_json *source, uint32_t piece) {
    const char *kind = ens_expect_string(checker, ens_json_get(source, "kind"));
    const ens_json *values = ens_expect(checker, ens_json_get(source, "values"), ENS_JSON_OBJECT);
    return (ens_marker){.to = "",
                        .kind = kind ? kind : "",
                        .source = source,
                        .values = values,
                        .instance = checker->instance,
                        .frame = piece == ENS_NONE ? checker->instance->frame : NULL,
                        .piece = piece};
}

static void add_marker(ens_level_check *check, ens_marker_list list, ens_marker marker) {
    ens_allocated(&check->checker,
                  ens_array_push(&check->arena->alloc, &check->content->markers[list], marker));
}

void ens_check_markers(ens_level_check *check, ens_marker_list list, const ens_json *sources,
                       uint32_t piece) {
    ens_checker *checker = &check->checker;
    if (!sources || !ens_expect(checker, sources, ENS_JSON_ARRAY)) return;
    const ens_content_piece *owner = piece == ENS_NONE ? NULL : &check->content->pieces[piece];
    if (owner && owner->id && !ens_can_be_prefix(check, owner)) return;
    check->made.others += sources->count;
    ENS_JSON_EACH (source, sources) {
        if (!ens_expect_object(checker, source, marker_rules[list].what)) continue;
        ens_marker marker = begin_marker(checker, source, piece);
        marker.id = claim_marker_id(check, list, source, piece);
        if (marker_rules[list].check(checker, source) && marker.id) add_marker(check, list, marker);
    }
}

static const char *check_link_end(ens_level_check *check, const ens_json *link, const char *key,
                                  const char *code) {
    const char *id = ens_require_text(&check->checker, link, key, code, "a link");
    if (!id) return NULL;
    ens_json_fault fault = {.code = code, .value = ens_json_get(link, key)};
    uint32_t index = ens_check_piece_id(check, id, fault);
    return index != ENS_NONE ? check->content->pieces[index].id : NULL;
}

/* A link's other keys count as values; those in "values" win. */
static const ens_json *gather_link_values(ens_level_check *check, const ens_marker *link) {
    ens_json *items = ENS_NEW(check->arena, ens_json, link->source->count + 1);
    if (!items) return NULL;
    size_t count = 0;
    ENS_JSON_EACH (member, link->source) {
        const char *key = member->key;
        bool is_field = ens_same(key, "from") || ens_same(key, "to") || ens_same(key, "kind") ||
                        ens_same(key, "values");
        if (!is_field) items[1 + count++] = *member;
    }
    if (count == 0) return link->values;
    items[0] = ens_json_container(ENS_JSON_OBJECT, items + 1, count);
    const ens_json *layers[] = {items, link->values};
    items[0] = ens_json_overlay(check->arena, layers, ENS_COUNT(layers));
    return items;
}

void ens_check_links(ens_level_check *check, const ens_json *links) {
    links = ens_expect(&check->checker, links, ENS_JSON_ARRAY);
    ENS_JSON_EACH (source, links) {
        if (!ens_expect_object(&check->checker, source, "a link")) continue;
        ens_marker link = begin_marker(&check->checker, source, ENS_NONE);
        link.id = check_link_end(check, source, "from", "unknown-link-source");
        link.to = check_link_end(check, source, "to", "unknown-link-target");
        link.values = gather_link_values(check, &link);
        if (link.id && link.to) add_marker(check, ENS_LINKS, link);
    }
}

static int compare_markers(const void *a, const void *b) {
    const ens_marker *left = a, *right = b;
    int order = strcmp(left->id, right->id);
    if (order == 0) order = strcmp(left->to, right->to);
    if (order == 0) order = strcmp(left->kind, right->kind);
    return order != 0 ? order : (left->source > right->source) - (left->source < right->source);
}

/* What a nested document itself holds belongs to the piece that the document hangs from. */
static bool settle_marker(const ens_content *content, ens_marker_list list, ens_marker *marker) {
    if (list == ENS_LINKS) {
        return ens_content_find(content, marker->id) != ENS_NONE &&
               ens_content_find(content, marker->to) != ENS_NONE;
    }
    if (marker->piece != ENS_NONE) return content->pieces[marker->piece].is_built;
    const char *owner = marker->instance->parent;
    marker->piece = ens_content_find(content, owner);
    return !marker->instance->is_disabled && (!owner || marker->piece != ENS_NONE);
}

static void note_what_places(ens_content *content, const ens_marker *marker) {
    if (marker->piece != ENS_NONE) content->pieces[marker->piece].owns_markers = true;
    for (const ens_instance *at = marker->instance; marker->frame && at != content->top;
         at = at->outer)
        content->pieces[at->nester].frames_markers = true;
}

void ens_order_markers(ens_content *content) {
    for (ens_marker_list list = 0; list < ENS_MARKER_LIST_COUNT; list++) {
        ens_markers *markers = &content->markers[list];
        size_t kept = 0;
        for (size_t i = 0; i < markers->count; i++) {
            ens_marker *marker = &markers->items[i];
            if (!settle_marker(content, list, marker)) continue;
            if (list != ENS_LINKS) note_what_places(content, marker);
            markers->items[kept++] = *marker;
        }
        markers->count = kept;
        ens_sort(markers->items, kept, sizeof(ens_marker), compare_markers);
    }
}
