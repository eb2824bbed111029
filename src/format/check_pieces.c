/* The first pass over the pieces: their own fields. */
#include "format/check.h"

#include "base/math.h"

#include <string.h>

enum { FEWEST_PIECES_RECALLED = 32 };

/* The commonest come first, because they are looked for in this order. */
enum {
    PIECE_ID,
    PIECE_MESH,
    PIECE_AT,
    PIECE_ROT,
    PIECE_SCALE,
    PIECE_ROLE,
    PIECE_FEATURES,
    PIECE_VALUES,
    PIECE_LIBRARY,
    PIECE_PARENT,
    PIECE_ENABLED,
    PIECE_POINTS,
    PIECE_ZONES,
    PIECE_ENSEMBLE,
    PIECE_OVERRIDES,
    PIECE_GROUP,
    PIECE_GROUNDED,
    PIECE_SUBSYSTEMS,
    PIECE_FIELD_COUNT
};

static const char *const piece_fields[PIECE_FIELD_COUNT] = {
    "id",       "mesh",     "at",        "rot",    "scale",    "role",
    "features", "values",   "library",   "parent", "enabled",  "points",
    "zones",    "ensemble", "overrides", "group",  "grounded", "subsystems"};

/* For 64 to 192 bytes. Given more than 64 at once, GCC uses an instruction that is slow to start.
 */
static inline void clear_quickly(void *block, size_t size) {
    memset(block, 0, 64);
    memset((char *)block + size / 2 - 32, 0, 64);
    memset((char *)block + size - 64, 0, 64);
}

static const char *claim_id(ens_level_check *check, const char *id, const ens_json *value,
                            uint32_t index) {
    /* A piece of the preview may stand in for one of the level, so their ids may be the same. */
    ens_map *ids =
        check->checker.is_in_preview ? &check->preview_by_id : &check->content->piece_by_id;
    ens_map_entry *entry = ens_map_claim(ids, id);
    if (!ens_allocated(&check->checker, entry)) return NULL;
    if (entry->value == ENS_NONE) {
        entry->value = index;
        return id;
    }
    bool is_own_twin = check->content->pieces[entry->value].instance == check->checker.instance;
    ens_fault(&check->checker, (ens_json_fault){.code = "duplicate-piece-id", .value = value},
              "an earlier piece has the id \"%s\"", is_own_twin ? value->string : id);
    return NULL;
}

static void check_piece_scale(ens_checker *checker, const ens_json *value, ens_vec3 *scale) {
    if (!value) return;
    double all;
    if (value->type == ENS_JSON_ARRAY) {
        ens_read_vec3(checker, value, "bad-scale", scale);
    } else if (ens_read_finite(checker, value, "bad-scale", &all)) {
        *scale = (ens_vec3){all, all, all};
    }
    if (scale->x > 0 && scale->y > 0 && scale->z > 0) return;
    bool is_flat = scale->x == 0 || scale->y == 0 || scale->z == 0;
    ens_fault(checker, (ens_json_fault){ENS_WARNING, "non-positive-scale", .value = value}, "%s",
              is_flat ? "with a scale of zero, the piece is not drawn"
                      : "a negative scale mirrors the piece");
}

static void check_piece_pose(ens_checker *checker, const ens_json *const *fields,
                             ens_content_piece *piece) {
    piece->scale = (ens_vec3){1, 1, 1};
    ens_read_vec3(checker, fields[PIECE_AT], "bad-position", &piece->at);
    ens_read_vec3(checker, fields[PIECE_ROT], "bad-rotation", &piece->rot);
    check_piece_scale(checker, fields[PIECE_SCALE], &piece->scale);
}

/* A piece with a parent of its own is local to that, wherever their document is nested. */
bool ens_stays_put(const ens_content_piece *piece) {
    return piece->vanishes || (piece->traits & ENS_TRAIT_DIRECTION) ||
           ens_get_string(piece->source, "parent", NULL);
}

static void place_in_frame(ens_checker *checker, ens_content_piece *piece) {
    ens_euler_pose pose = {piece->at, piece->rot, piece->scale};
    if (!ens_frame_place(checker->instance->frame, &pose)) {
        /* The fault is that of the innermost piece whose scale is uneven. */
        const ens_instance *instance = checker->instance, *uneven = instance;
        while (uneven->outer && !ens_json_is(ens_json_get(uneven->place, "scale"), ENS_JSON_ARRAY))
            uneven = uneven->outer;
        if (!uneven->outer) uneven = instance;
        checker->instance = uneven->outer;
        ens_fault(checker,
                  (ens_json_fault){ENS_WARNING, "nested-shear", uneven->place, .below = "/scale"},
                  "an uneven scale would shear the turned pieces inside, so each is only "
                  "stretched; \"group\": true keeps the shear");
        checker->instance = instance;
    }
    piece->at = pose.at;
    piece->rot = pose.rot;
    piece->scale = pose.scale;
}

static const char *check_piece_library(ens_level_check *check, const ens_json *value) {
    const char *name = ens_expect_string(&check->checker, value);
    const ens_map *declared = &ens_current_source(check)->library_by_name;
    if (name && ens_map_get(declared, name) == ENS_NONE) {
        ens_fault(&check->checker, (ens_json_fault){.code = "undeclared-library", .value = value},
                  "\"libraries\" has none named \"%s\"%s", name,
                  ens_hint_at_id(&check->checker, "library", name, declared, ""));
    }
    return name;
}

/* Returns the mesh's name as it should be. */
static const char *check_piece_mesh(ens_level_check *check, const ens_json *const *fields,
                                    ens_content_piece *piece) {
    const char *library = check_piece_library(check, fields[PIECE_LIBRARY]);
    const char *mesh = ens_expect_string(&check->checker, fields[PIECE_MESH]);
    if (!mesh) return NULL;
    piece->mesh_index =
        ens_check_mesh(check, mesh, library, (ens_json_fault){.value = fields[PIECE_MESH]}, &mesh);
    if (piece->mesh_index != ENS_NONE)
        piece->mesh = check->content->meshes.items[piece->mesh_index];
    return mesh;
}

static bool read_switch(ens_checker *checker, const ens_json *value, bool fallback) {
    return value ? ens_as_bool(ens_expect(checker, value, ENS_JSON_BOOL), fallback) : fallback;
}

static void warn_of_lost_fields(ens_level_check *check, const ens_json *const *fields,
                                const ens_content_piece *piece) {
    const ens_json *lost = fields[PIECE_MESH] ? fields[PIECE_MESH] : fields[PIECE_SUBSYSTEMS];
    if (!lost && fields[PIECE_ROLE] &&
        !(ens_traits_of(check, NULL, piece->role) & ENS_TRAIT_GENERATOR))
        lost = fields[PIECE_ROLE];
    ENS_JSON_EACH (feature, piece->features) {
        ens_json alone = ens_json_container(ENS_JSON_OBJECT, feature, 1);
        if (!(ens_traits_of(check, &alone, NULL) & ENS_TRAIT_GENERATOR))
            lost = fields[PIECE_FEATURES];
    }
    if (!lost) return;
    ens_fault(&check->checker,
              (ens_json_fault){ENS_WARNING, "nested-features-ignored", lost, .on_key = true},
              "this piece expands and disappears, and its \"%s\" with it; \"group\": true keeps it",
              lost->key);
}

/* Whether the piece nests or generates, and how. */
static bool check_nesting_fields(ens_level_check *check, const ens_json *const *fields,
                                 ens_content_piece *piece, ens_nester *nester) {
    ens_checker *checker = &check->checker;
    *nester = (ens_nester){.index = (uint32_t)(piece - check->content->pieces),
                           .pose = {piece->at, piece->rot, piece->scale},
                           .parent = ens_as_string(fields[PIECE_PARENT], NULL),
                           .is_disabled = piece->is_disabled,
                           .is_grounded = piece->is_grounded};
    nester->ensemble = ens_expect(checker, fields[PIECE_ENSEMBLE], ENS_JSON_STRING);
    nester->overrides = ens_expect(checker, fields[PIECE_OVERRIDES], ENS_JSON_OBJECT);
    nester->is_group = read_switch(checker, fields[PIECE_GROUP], false);
    if (nester->ensemble && piece->mesh) {
        ens_fault(checker, (ens_json_fault){.code = "mesh-and-ensemble", .value = nester->ensemble},
                  "a piece has a \"mesh\" or an \"ensemble\", not both");
        return false;
    }
    if (!nester->ensemble && !(piece->traits & ENS_TRAIT_GENERATOR)) {
        ENS_JSON_EACH (patch, nester->overrides) {
            ens_fault(checker,
                      (ens_json_fault){.code = "unknown-override", .value = patch, .on_key = true},
                      "there is no \"%s\" to override: this piece nests and generates nothing",
                      patch->key);
        }
        return false;
    }
    piece->vanishes = !nester->is_group;
    if (piece->vanishes) warn_of_lost_fields(check, fields, piece);
    return true;
}

static void keep_for_second_pass(ens_level_check *check, const ens_json *const *fields,
                                 const ens_content_piece *piece, ens_pending_piece pending) {
    pending.subsystems = fields[PIECE_SUBSYSTEMS];
    pending.has_own_body =
        fields[PIECE_MESH] || fields[PIECE_ENSEMBLE] || fields[PIECE_ROLE] ||
        (piece->features ? piece->features->count > 0 : fields[PIECE_FEATURES] != NULL);
    if (pending.lacks_id || !pending.has_own_body || piece->role || piece->features ||
        pending.parent || piece->instance->parent || pending.subsystems) {
        ens_allocated(&check->checker,
                      ens_array_push(&check->arena->alloc, &check->pending, pending));
    }
}

/* It grows by a new block and a copy: a tree is counted after its first few pieces, and only a new
 * block gets large pages. */
bool ens_reserve_pieces(ens_level_check *check, size_t count) {
    if (count <= check->piece_capacity) return true;
    ens_content *content = check->content;
    size_t capacity = count > 2 * check->piece_capacity ? count : 2 * check->piece_capacity;
    ens_content_piece *pieces = ens_alloc(&check->arena->alloc, capacity, sizeof *pieces);
    if (!pieces) return ens_allocated(&check->checker, false);
    if (content->piece_count > 0)
        memcpy(pieces, content->pieces, content->piece_count * sizeof *pieces);
    ens_free(&check->arena->alloc, content->pieces);
    content->pieces = pieces;
    check->piece_capacity = capacity;
    if (ENS_RECALLS_NAMES && !check->recalled && capacity >= FEWEST_PIECES_RECALLED)
        check->recalled =
            ENS_NEW(&check->checker.scratch, ens_recalled_name, (size_t)1 << ENS_RECALL_BITS);
    return ens_allocated(&check->checker, ens_map_reserve(&content->piece_by_id, count));
}

static void sort_piece_fields(ens_level_check *check, const ens_json *piece,
                              const ens_json **fields) {
    clear_quickly(fields, PIECE_FIELD_COUNT * sizeof *fields);
    size_t recalled = 0;
    for (; recalled < piece->count; recalled++) {
        uint32_t field = ens_recall(check, piece_fields, piece->items[recalled].key);
        if (field == ENS_NONE) break;
        fields[field] = &piece->items[recalled];
    }
    if (recalled == piece->count) return;
    ens_read_fields(&check->checker, piece, piece_fields, fields, PIECE_FIELD_COUNT);
    for (uint32_t i = 0; i < PIECE_FIELD_COUNT; i++) {
        if (fields[i]) ens_remember(check, piece_fields, fields[i]->key, i);
    }
}

/* Returns the piece's full id, if it has one, and puts any overrides into `fields` and `source`. */
static const char *read_piece_fields(ens_level_check *check, const ens_json **source,
                                     const ens_json **fields) {
    sort_piece_fields(check, *source, fields);
    const char *id = ens_as_string(fields[PIECE_ID], "");
    id = id[0] ? ens_full_id(check, check->arena, id) : NULL;
    const ens_json *patched =
        id && check->overrides.count > 0 ? ens_apply_overrides(check, id, *source) : *source;
    if (patched != *source)
        ens_read_fields(&check->checker, patched, piece_fields, fields, PIECE_FIELD_COUNT);
    *source = patched;
    return id;
}

void ens_check_piece(ens_level_check *check, const ens_json *source) {
    ens_checker *checker = &check->checker;
    ens_content *content = check->content;
    const ens_instance *instance = checker->instance;
    if (!ens_expect_object(checker, source, "a piece") ||
        !ens_reserve_pieces(check, content->piece_count + 1))
        return;
    const ens_json *fields[PIECE_FIELD_COUNT];
    const char *id = read_piece_fields(check, &source, fields);
    uint32_t index = (uint32_t)content->piece_count++;
    ens_content_piece *piece = &content->pieces[index];
    clear_quickly(piece, sizeof *piece);
    piece->source = source;
    piece->instance = instance;
    piece->parent = ENS_NONE;
    if (id) piece->id = claim_id(check, id, fields[PIECE_ID], index);

    ens_pending_piece pending = {.index = index,
                                 .lacks_id = !id,
                                 .mesh = check_piece_mesh(check, fields, piece),
                                 .parent =
                                     ens_expect(checker, fields[PIECE_PARENT], ENS_JSON_STRING)};
    piece->role = ens_expect_string(checker, fields[PIECE_ROLE]);
    piece->features = ens_expect(checker, fields[PIECE_FEATURES], ENS_JSON_OBJECT);
    ens_expect(checker, fields[PIECE_VALUES], ENS_JSON_OBJECT);
    if (piece->role || piece->features)
        piece->traits = (uint8_t)ens_traits_of(check, piece->features, piece->role);
    piece->is_disabled =
        !read_switch(checker, fields[PIECE_ENABLED], true) || instance->is_disabled;
    bool follows_instance =
        instance->is_grounded && !pending.parent && !(piece->traits & ENS_TRAIT_WORLD_WIDE);
    piece->is_grounded = read_switch(checker, fields[PIECE_GROUNDED], follows_instance);
    piece->chose_grounding = fields[PIECE_GROUNDED] != NULL;

    check_piece_pose(checker, fields, piece);
    bool may_expand = fields[PIECE_ENSEMBLE] || fields[PIECE_OVERRIDES] || fields[PIECE_GROUP] ||
                      (piece->traits & ENS_TRAIT_GENERATOR);
    ens_nester nester;
    bool expands = may_expand && check_nesting_fields(check, fields, piece, &nester);
    if (instance->frame && !ens_stays_put(piece)) place_in_frame(checker, piece);
    piece->is_flat = piece->scale.x == 0 || piece->scale.y == 0 || piece->scale.z == 0;
    piece->is_built = piece->id && !piece->is_disabled && !piece->vanishes;
    keep_for_second_pass(check, fields, piece, pending);
    if (piece->vanishes) {
        check->made.others++;
    } else {
        check->made.pieces++;
        if (fields[PIECE_POINTS]) ens_check_markers(check, ENS_POINTS, fields[PIECE_POINTS], index);
        if (fields[PIECE_ZONES]) ens_check_markers(check, ENS_ZONES, fields[PIECE_ZONES], index);
    }
    if (instance->outer && !ens_has_room(check, (ens_tally){0})) return;
    if (expands && piece->id) ens_expand_piece(check, &nester);
}

/* Has the table of ids fetch a coming piece's entry. A piece nearly always begins with its id. */
static void expect_id(const ens_level_check *check, const ens_json *piece) {
    const char *prefix = check->checker.instance->prefix,
               *id = ens_as_string(ens_json_first(piece), "");
    char full[128];
    if (prefix[0]) {
        size_t prefix_length = strlen(prefix), size = strlen(id) + 1;
        if (prefix_length + size > sizeof full) return;
        memcpy(full, prefix, prefix_length + 1);
        memcpy(full + prefix_length, id, size);
        id = full;
    }
    ens_map_expect(&check->content->piece_by_id, id);
}

void ens_check_pieces(ens_level_check *check, const ens_json *sources) {
    enum { LOOK_AHEAD = 4 };
    const ens_json *items = ens_json_first(sources);
    size_t count = items ? sources->count : 0, expected = 0;
    for (size_t i = 0; i < count && !ens_check_has_stopped(check); i++) {
        while (expected < count && expected <= i + LOOK_AHEAD) expect_id(check, &items[expected++]);
        if (i + 3 * (size_t)LOOK_AHEAD < count)
            ens_json_prefetch(&items[i + 3 * (size_t)LOOK_AHEAD]);
        ens_check_piece(check, &items[i]);
    }
}
