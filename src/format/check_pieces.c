/* Pieces: their fields, ids and parents. */
#include "format/check.h"

#include "base/math.h"
#include "base/path.h"

/* The commonest come first, because they are looked for in this order. */
enum {
    PIECE_ID,
    PIECE_MESH,
    PIECE_AT,
    PIECE_ROT,
    PIECE_SCALE,
    PIECE_FEATURES,
    PIECE_VALUES,
    PIECE_ROLE,
    PIECE_LIBRARY,
    PIECE_PARENT,
    PIECE_ENABLED,
    PIECE_POINTS,
    PIECE_ZONES,
    PIECE_ENSEMBLE,
    PIECE_OVERRIDES,
    PIECE_GROUP,
    PIECE_SUBSYSTEMS,
    PIECE_FIELD_COUNT
};

static const char *const piece_fields[PIECE_FIELD_COUNT] = {
    "id",     "mesh",     "at",        "rot",    "scale",     "features",
    "values", "role",     "library",   "parent", "enabled",   "points",
    "zones",  "ensemble", "overrides", "group",  "subsystems"};

static uint32_t find_any_piece(const ens_level_check *check, const char *id) {
    uint32_t index = ens_map_get(&check->content->piece_by_id, id);
    return index != ENS_NONE ? index : ens_map_get(&check->preview_by_id, id);
}

uint32_t ens_check_piece_id(ens_level_check *check, const char *id, ens_json_fault fault) {
    uint32_t index = find_any_piece(check, id);
    if (index == ENS_NONE) {
        ens_fault(
            &check->checker, fault, "no piece has the id \"%s\"%s", id,
            ens_hint(&check->checker, "piece", id, ens_offer_keys, &check->content->piece_by_id));
    }
    return index;
}

/* ---- The first pass ---- */

static const char *claim_id(ens_level_check *check, const ens_json *value, uint32_t index) {
    const char *id = ens_as_string(value, "");
    if (!id[0]) return NULL;
    /* A piece of the preview may stand in for one of the level, so their ids may be the same. */
    ens_map *ids = check->checker.only_warns ? &check->preview_by_id : &check->content->piece_by_id;
    ens_map_entry *entry = ens_map_claim(ids, id);
    if (!ens_allocated(&check->checker, entry)) return NULL;
    if (entry->value == ENS_NONE) {
        entry->value = index;
        return id;
    }
    ens_fault(&check->checker, (ens_json_fault){.code = "duplicate-piece-id", .value = value},
              "an earlier piece has the id \"%s\"", id);
    return NULL;
}

static void check_piece_scale(ens_checker *checker, const ens_json *value,
                              ens_content_piece *piece) {
    if (!value) return;
    double all;
    if (value->type == ENS_JSON_ARRAY) {
        ens_read_vec3(checker, value, "bad-scale", &piece->scale);
    } else if (ens_read_finite(checker, value, "bad-scale", &all)) {
        piece->scale = (ens_vec3){all, all, all};
    }
    ens_vec3 scale = piece->scale;
    if (scale.x > 0 && scale.y > 0 && scale.z > 0) return;
    piece->is_flat = scale.x == 0 || scale.y == 0 || scale.z == 0;
    ens_fault(checker, (ens_json_fault){ENS_WARNING, "non-positive-scale", .value = value}, "%s",
              piece->is_flat ? "with a scale of zero, the piece is not drawn"
                             : "a negative scale mirrors the piece");
}

static const char *check_piece_library(ens_level_check *check, const ens_json *value) {
    const char *name = ens_expect_string(&check->checker, value);
    if (name && ens_map_get(&check->library_by_name, name) == ENS_NONE) {
        ens_fault(
            &check->checker, (ens_json_fault){.code = "undeclared-library", .value = value},
            "\"libraries\" has none named \"%s\"%s", name,
            ens_hint(&check->checker, "library", name, ens_offer_keys, &check->library_by_name));
    }
    return name;
}

/* Returns the mesh's name as it should be. */
static const char *check_piece_body(ens_level_check *check, const ens_json *const *fields,
                                    ens_content_piece *piece) {
    ens_checker *checker = &check->checker;
    const char *library = check_piece_library(check, fields[PIECE_LIBRARY]);
    const char *mesh = ens_expect_string(checker, fields[PIECE_MESH]);
    ens_json_fault fault = {.code = "mesh-and-ensemble", .value = fields[PIECE_ENSEMBLE]};
    if (ens_expect_string(checker, fields[PIECE_ENSEMBLE])) {
        if (!mesh) fault.code = "unsupported";
        ens_fault(checker, fault, "%s",
                  mesh ? "a piece has a \"mesh\" or an \"ensemble\", not both"
                       : "this release cannot nest one ensemble in another");
    }
    if (!mesh) return NULL;
    fault.value = fields[PIECE_MESH];
    piece->mesh_index = ens_check_mesh(check, mesh, library, fault, &mesh);
    if (piece->mesh_index != ENS_NONE)
        piece->mesh = check->content->meshes.items[piece->mesh_index];
    return mesh;
}

static void check_piece(ens_level_check *check, const ens_json *source, uint32_t index) {
    ens_checker *checker = &check->checker;
    ens_content_piece *piece = &check->content->pieces[index];
    *piece = (ens_content_piece){.scale = {1, 1, 1}, .parent = ENS_NONE};
    if (!ens_expect_object(checker, source, "a piece")) return;
    const ens_json *fields[PIECE_FIELD_COUNT];
    ens_read_fields(checker, source, piece_fields, fields, PIECE_FIELD_COUNT);

    piece->source = source;
    piece->id = claim_id(check, fields[PIECE_ID], index);
    ens_read_vec3(checker, fields[PIECE_AT], "bad-position", &piece->at);
    ens_read_vec3(checker, fields[PIECE_ROT], "bad-rotation", &piece->rot);
    check_piece_scale(checker, fields[PIECE_SCALE], piece);
    const char *mesh = check_piece_body(check, fields, piece);
    piece->role = ens_expect_string(checker, fields[PIECE_ROLE]);
    piece->features = ens_expect(checker, fields[PIECE_FEATURES], ENS_JSON_OBJECT);
    piece->values = ens_expect(checker, fields[PIECE_VALUES], ENS_JSON_OBJECT);
    ens_expect(checker, fields[PIECE_OVERRIDES], ENS_JSON_OBJECT);
    ens_expect(checker, fields[PIECE_GROUP], ENS_JSON_BOOL);
    bool is_enabled = ens_as_bool(ens_expect(checker, fields[PIECE_ENABLED], ENS_JSON_BOOL), true);
    piece->is_built = is_enabled && piece->id && !checker->only_warns;
    ens_check_markers(check, ENS_POINTS, fields[PIECE_POINTS], index);
    ens_check_markers(check, ENS_ZONES, fields[PIECE_ZONES], index);

    bool lacks_id = !ens_as_string(fields[PIECE_ID], "")[0];
    bool has_own_body = fields[PIECE_MESH] || fields[PIECE_ENSEMBLE] || fields[PIECE_ROLE] ||
                        ens_json_count(piece->features) > 0 ||
                        (fields[PIECE_FEATURES] && !piece->features);
    if (lacks_id || !has_own_body || piece->role || piece->features || fields[PIECE_PARENT] ||
        fields[PIECE_SUBSYSTEMS]) {
        ens_pending_piece pending = {.index = index,
                                     .mesh = mesh,
                                     .parent =
                                         ens_expect(checker, fields[PIECE_PARENT], ENS_JSON_STRING),
                                     .subsystems = fields[PIECE_SUBSYSTEMS],
                                     .lacks_id = lacks_id,
                                     .has_own_body = has_own_body};
        ens_allocated(checker, ens_array_push(&check->arena->alloc, &check->pending, pending));
    }
}

void ens_check_piece_fields(ens_level_check *check, const ens_json *sources, size_t first) {
    check->pending.count = 0;
    for (size_t i = 0, count = ens_json_count(sources); i < count; i++) {
        /* A piece nearly always begins with its id. */
        const ens_json *coming = i + 4 < count ? ens_json_first(&sources->items[i + 4]) : NULL;
        ens_map_expect(&check->content->piece_by_id, ens_as_string(coming, ""));
        check_piece(check, &sources->items[i], (uint32_t)(first + i));
    }
}

/* ---- The second pass ---- */

/* The mesh's name, with -2, -3 and so on until no piece has it. */
static const char *invent_id(ens_level_check *check, const char *mesh) {
    const char *stem = ens_path_name(mesh), *id = stem;
    uint32_t number = ens_map_get(&check->invented_ids, stem);
    if (number == ENS_NONE) number = 1;
    while (id && (find_any_piece(check, id) != ENS_NONE ||
                  ens_map_get(&check->invented_ids, id) != ENS_NONE)) {
        id = ens_arena_format(&check->checker.scratch, "%s-%u", stem, (unsigned)++number);
    }
    ens_allocated(&check->checker, id && ens_map_put(&check->invented_ids, id, 1) &&
                                       ens_map_put(&check->invented_ids, stem, number));
    return id;
}

static void report_missing_id(ens_level_check *check, const ens_json *source, const char *mesh) {
    const ens_json *id = ens_json_get(source, "id");
    ens_json_fault fault = {.code = "no-piece-id", .value = source, .below = "/id"};
    if (id && id->type != ENS_JSON_STRING && id->type != ENS_JSON_NULL) {
        ens_fault(&check->checker, fault, "a piece's id must be text in quotes, not %s",
                  ens_json_type_name(id));
        return;
    }
    if (mesh && ens_path_name(mesh)[0])
        fault.fix = ens_quote(&check->checker, invent_id(check, mesh));
    ens_fault(&check->checker, fault, "a piece needs an \"id\"");
}

static void report_cycle(ens_level_check *check, uint32_t start) {
    ens_content_piece *pieces = check->content->pieces;
    ens_buffer loop = {.alloc = check->arena->alloc};
    uint32_t last = start, at = start;
    do {
        ens_buffer_format(&loop, "%s -> ", pieces[at].id);
        if (at > last) last = at;
        uint32_t parent = pieces[at].parent;
        pieces[at].parent = ENS_NONE;
        at = parent;
    } while (at != start);
    ens_json_fault fault = {
        .code = "parent-cycle", .value = pieces[last].source, .below = "/parent"};
    ens_fault(&check->checker, fault, "these pieces are each other's parents: %s%s",
              ens_buffer_text(&loop), pieces[start].id);
    ens_allocated(&check->checker, !loop.failed);
    ens_buffer_free(&loop);
}

/* Climbs from each child, marking the way with its own number: meeting that number is a loop. */
static void cut_cycles(ens_level_check *check, uint32_t *reached_from) {
    const ens_content_piece *pieces = check->content->pieces;
    for (uint32_t i = 0; i < check->pending.count; i++) {
        uint32_t at = check->pending.items[i].index;
        while (pieces[at].parent != ENS_NONE && reached_from[at] == 0) {
            reached_from[at] = i + 1;
            at = pieces[at].parent;
        }
        if (reached_from[at] == i + 1) report_cycle(check, at);
    }
}

void ens_check_piece_references(ens_level_check *check, size_t piece_count) {
    ens_checker *checker = &check->checker;
    ens_content_piece *pieces = check->content->pieces;
    if (check->pending.count == 0) return;
    uint32_t *reached_from = ENS_NEW(&checker->scratch, uint32_t, piece_count);
    bool *has_children = ENS_NEW(&checker->scratch, bool, piece_count);
    if (checker->scratch.failed) return;

    for (size_t i = 0; i < check->pending.count; i++) {
        const ens_pending_piece *pending = &check->pending.items[i];
        ens_content_piece *piece = &pieces[pending->index];
        if (pending->lacks_id) report_missing_id(check, piece->source, pending->mesh);
        if (pending->parent) {
            ens_json_fault fault = {.code = "unknown-parent", .value = pending->parent};
            piece->parent = ens_check_piece_id(check, pending->parent->string, fault);
            if (piece->parent != ENS_NONE) has_children[piece->parent] = true;
        }
        piece->features = ens_check_features(check, piece->source, piece->features, piece->role);
        ens_check_subsystems(check, piece, pending->subsystems);
    }
    cut_cycles(check, reached_from);
    for (size_t i = 0; i < check->pending.count; i++) {
        const ens_pending_piece *pending = &check->pending.items[i];
        if (pending->has_own_body || has_children[pending->index]) continue;
        ens_fault(checker,
                  (ens_json_fault){.code = "empty-piece", .value = pieces[pending->index].source},
                  "a piece needs a mesh, an ensemble, a role, features or children");
    }
}

/* ---- The order of building ---- */

static bool settle_under_parent(ens_level_check *check, ens_content_piece *piece) {
    ens_content_piece *parent = &check->content->pieces[piece->parent];
    piece->is_built &= parent->is_built;
    piece->is_flat |= parent->is_flat;
    if (!parent->frame) {
        ens_mat4 frame = ens_content_matrix(check->content, parent);
        parent->frame = ens_arena_copy(check->arena, &frame, 1, sizeof frame);
    }
    return ens_allocated(&check->checker, parent->frame);
}

void ens_order_pieces(ens_level_check *check) {
    ens_content *content = check->content;
    ens_content_piece *pieces = content->pieces;
    size_t count = content->piece_count, ordered = 0;
    content->built = ens_arena_alloc(check->arena, count, sizeof(uint32_t));
    content->parents_first = ens_arena_alloc(check->arena, count, sizeof(uint32_t));
    uint32_t *ancestors = ens_arena_alloc(&check->checker.scratch, count, sizeof(uint32_t));
    bool *is_settled = ENS_NEW(&check->checker.scratch, bool, count);
    ens_allocated(&check->checker, content->built && content->parents_first);
    if (check->checker.scratch.failed) return;

    for (uint32_t i = 0; i < count; i++) {
        size_t depth = 0;
        for (uint32_t at = i; at != ENS_NONE && !is_settled[at]; at = pieces[at].parent) {
            is_settled[at] = true;
            ancestors[depth++] = at;
        }
        while (depth > 0) {
            uint32_t at = ancestors[--depth];
            if (pieces[at].parent != ENS_NONE && !settle_under_parent(check, &pieces[at])) return;
            if (pieces[at].is_built) content->parents_first[ordered++] = at;
        }
        if (pieces[i].is_built) content->built[content->built_count++] = i;
    }
}
