/* The second pass over the pieces: their references and parents, and the order of building. */
#include "format/check.h"

#include "base/math.h"
#include "base/path.h"

#include <float.h>
#include <string.h>

static uint32_t find_full_id(const ens_level_check *check, const char *id) {
    uint32_t index = id ? ens_map_get(&check->content->piece_by_id, id) : ENS_NONE;
    if (check->is_amending && index >= check->content->preview_start) return ENS_NONE;
    return index != ENS_NONE || !id ? index : ens_map_get(&check->preview_by_id, id);
}

static uint32_t find_any_piece(ens_level_check *check, const char *id) {
    return find_full_id(check, ens_full_id(check, &check->checker.scratch, id));
}

static bool may_be_unread(ens_level_check *check, const char *id) {
    char *full =
        ens_arena_format(&check->checker.scratch, "%s%.1024s", check->checker.instance->prefix, id);
    for (char *slash; full && (slash = strrchr(full, '/'));) {
        *slash = '\0';
        uint32_t index = find_full_id(check, full);
        if (index != ENS_NONE) return check->content->pieces[index].hides_unknown_pieces;
    }
    return false;
}

uint32_t ens_check_piece_id(ens_level_check *check, const char *id, ens_json_fault fault) {
    uint32_t index = find_any_piece(check, id);
    if (index == ENS_NONE) {
        if (may_be_unread(check, id)) return ENS_NONE;
        ens_fault(&check->checker, fault, "no piece has the id \"%s\"%s", id,
                  ens_hint_at_id(&check->checker, "piece", id, &check->content->piece_by_id,
                                 check->checker.instance->prefix));
    } else if (check->content->pieces[index].vanishes) {
        ens_fault(&check->checker, fault,
                  "\"%s\" expands into other pieces and disappears: name one of those, as in "
                  "\"%s/...\", or give it \"group\": true",
                  id, id);
        return ENS_NONE;
    }
    return index;
}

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
    check->checker.instance = pieces[last].instance;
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

static uint32_t find_parent(ens_level_check *check, const ens_json *written) {
    if (written) {
        ens_json_fault fault = {.code = "unknown-parent", .value = written};
        return ens_check_piece_id(check, written->string, fault);
    }
    /* One that came with the instance has had its problem on the piece that nests. */
    uint32_t index = find_full_id(check, check->checker.instance->parent);
    return index != ENS_NONE && !check->content->pieces[index].vanishes ? index : ENS_NONE;
}

static void resolve_piece(ens_level_check *check, const ens_pending_piece *pending) {
    ens_content_piece *piece = &check->content->pieces[pending->index];
    check->checker.instance = piece->instance;
    if (pending->lacks_id) report_missing_id(check, piece->source, pending->mesh);
    piece->parent = find_parent(check, pending->parent);
    if (piece->vanishes) return;
    piece->features = ens_check_features(check, piece->source, piece->features, piece->role);
    ens_check_subsystems(check, piece, pending->subsystems);
}

/* Each step leads to the next, so they are fetched in turn, some pieces ahead. */
static void prefetch_pending(const ens_level_check *check, size_t at) {
    enum { FOR_PIECE = 12, FOR_FEATURES = 6 };
    if (at + FOR_PIECE >= check->pending.count) return;
    const ens_content_piece *pieces = check->content->pieces;
    ens_prefetch(&pieces[check->pending.items[at + FOR_PIECE].index], 0, sizeof *pieces);
    ens_prefetch(pieces[check->pending.items[at + FOR_FEATURES].index].features, -384, 64);
}

void ens_check_piece_references(ens_level_check *check) {
    ens_checker *checker = &check->checker;
    const ens_instance *current = checker->instance;
    ens_content_piece *pieces = check->content->pieces;
    if (check->pending.count == 0 || ens_check_has_stopped(check)) return;
    uint32_t *reached_from = ENS_NEW(&checker->scratch, uint32_t, check->content->piece_count);
    bool *has_children = ENS_NEW(&checker->scratch, bool, check->content->piece_count);
    if (!reached_from || !has_children) return;

    for (size_t i = 0; i < check->pending.count; i++) {
        prefetch_pending(check, i);
        resolve_piece(check, &check->pending.items[i]);
        uint32_t parent = pieces[check->pending.items[i].index].parent;
        if (parent != ENS_NONE) has_children[parent] = check->has_parents = true;
    }
    if (check->has_parents) cut_cycles(check, reached_from);
    for (size_t i = 0; i < check->pending.count; i++) {
        const ens_pending_piece *pending = &check->pending.items[i];
        if (pending->has_own_body || has_children[pending->index]) continue;
        checker->instance = pieces[pending->index].instance;
        ens_fault(checker,
                  (ens_json_fault){.code = "empty-piece", .value = pieces[pending->index].source},
                  "a piece needs a mesh, an ensemble, a role, features or children");
    }
    check->pending.count = 0;
    checker->instance = current;
}

/* ---- The order of building ---- */

static bool settle_under_parent(ens_level_check *check, ens_content_piece *piece) {
    ens_content_piece *parent = &check->content->pieces[piece->parent];
    piece->is_built &= parent->is_built;
    piece->is_flat |= parent->is_flat;
    if (!parent->frame) {
        ens_mat4 frame = ens_piece_matrix(check->content->pieces, parent);
        parent->frame = ens_arena_copy(check->arena, &frame, 1, sizeof frame);
    }
    return parent->frame != NULL;
}

static void note_shapers(ens_level_check *check, uint32_t index) {
    ens_content *content = check->content;
    ENS_JSON_EACH (settings, content->pieces[index].features) {
        const ens_entry *entry =
            ens_registry_find(content->project.registry, ENS_FEATURES, settings->key);
        if (!entry || !(entry->traits & (ENS_TRAIT_PROVINCE | ENS_TRAIT_SURFACE))) continue;
        ens_shapers *list =
            entry->traits & ENS_TRAIT_PROVINCE ? &content->provinces : &content->surfaces;
        content->pieces[index].is_ground |= entry->height.at && !entry->height.is_water;
        ens_shaper shaper = {index, settings, entry};
        ens_allocated(&check->checker, ens_array_push(&check->arena->alloc, list, shaper));
    }
}

static double size_of_vector(ens_vec3 v) {
    return fabs(v.x) + fabs(v.y) + fabs(v.z);
}

const char *ens_magnitude_fault(const ens_content *content, const ens_content_piece *piece) {
    double place = size_of_vector(piece->at), size = size_of_vector(piece->scale);
    if (piece->parent != ENS_NONE) {
        ens_mat4 matrix = ens_piece_matrix(content->pieces, piece);
        place = size_of_vector(ens_mat4_column(&matrix, 3));
        size = 0;
        for (size_t i = 0; i < 3; i++) size += size_of_vector(ens_mat4_column(&matrix, i));
    }
    if (!(size * content->scale < FLT_MAX)) return "/scale";
    return place * content->scale < FLT_MAX ? NULL : "/at";
}

static void check_magnitude(ens_level_check *check, ens_content_piece *piece) {
    const char *field = ens_magnitude_fault(check->content, piece);
    if (!field) return;
    piece->is_built = false;
    ens_json_fault fault = {.code = ens_same(field, "/at") ? "bad-position" : "bad-scale",
                            .value = piece->source,
                            .below = field};
    ens_instance_report(piece->instance, check->checker.report, fault,
                        "with the scales above it, this is too large for a float");
}

/* Its parent has been noted. */
static void note_kin(ens_content *content, uint32_t index, uint32_t rank) {
    uint32_t parent = content->pieces[index].parent;
    content->kin[index] = (ens_kin){ENS_NONE, ENS_NONE, rank};
    if (parent == ENS_NONE) return;
    content->kin[index].next_sibling = content->kin[parent].first_child;
    content->kin[parent].first_child = index;
}

/* Adds the piece to the built ones, if it is one, in the order of the file. */
static void list_piece(ens_level_check *check, uint32_t index) {
    ens_content *content = check->content;
    const ens_content_piece *piece = &content->pieces[index];
    if (!piece->is_built) return;
    content->built[content->built_count++] = index;
    content->has_grounded_pieces |= piece->is_grounded;
    if (piece->traits & (ENS_TRAIT_PROVINCE | ENS_TRAIT_SURFACE)) note_shapers(check, index);
    if (!ens_piece_is_drawn(piece)) return;
    content->mesh_users[piece->mesh_index].count++;
    content->mesh_users[piece->mesh_index].have_parents |= piece->parent != ENS_NONE;
}

static void order_families(ens_level_check *check) {
    ens_content *content = check->content;
    ens_content_piece *pieces = content->pieces;
    size_t count = content->piece_count, ordered = 0;
    content->parents_first = ens_arena_alloc(check->arena, count, sizeof(uint32_t));
    content->kin = ens_arena_alloc(check->arena, count, sizeof(ens_kin));
    uint32_t *ancestors = ens_arena_alloc(&check->checker.scratch, count, sizeof(uint32_t));
    bool *is_settled = ENS_NEW(&check->checker.scratch, bool, count);
    if (ens_check_has_stopped(check)) return;

    for (uint32_t i = 0, rank = 0; i < count; i++) {
        size_t depth = 0;
        for (uint32_t at = i; at != ENS_NONE && !is_settled[at]; at = pieces[at].parent) {
            is_settled[at] = true;
            ancestors[depth++] = at;
        }
        while (depth > 0) {
            uint32_t at = ancestors[--depth];
            note_kin(content, at, rank++);
            if (pieces[at].parent != ENS_NONE && !settle_under_parent(check, &pieces[at])) return;
            if (pieces[at].is_built) check_magnitude(check, &pieces[at]);
            if (pieces[at].is_built) content->parents_first[ordered++] = at;
        }
        list_piece(check, i);
    }
}

void ens_order_pieces(ens_level_check *check) {
    ens_content *content = check->content;
    content->built = ens_arena_alloc(check->arena, content->piece_count, sizeof(uint32_t));
    content->mesh_users = ENS_NEW(check->arena, ens_mesh_users, content->meshes.count);
    if (ens_check_has_stopped(check)) return;
    if (check->has_parents) {
        order_families(check);
        return;
    }
    content->parents_first = content->built;
    for (uint32_t i = 0; i < content->piece_count; i++) {
        if (content->pieces[i].is_built) check_magnitude(check, &content->pieces[i]);
        list_piece(check, i);
    }
}
