/* The document's own fields, and the order in which the rest is checked. */
#include "format/check.h"

#include "base/math.h"
#include "base/number.h"

enum {
    DOCUMENT_NAME,
    DOCUMENT_PIECES,
    DOCUMENT_KIND,
    DOCUMENT_SCALE,
    DOCUMENT_LIBRARIES,
    DOCUMENT_PLACEMENT,
    DOCUMENT_LINKS,
    DOCUMENT_POINTS,
    DOCUMENT_ZONES,
    DOCUMENT_PATHS,
    DOCUMENT_VALUES,
    DOCUMENT_FOOTPRINT,
    DOCUMENT_PREVIEW,
    DOCUMENT_SCHEMA,
    DOCUMENT_RECOMMENDS,
    DOCUMENT_FIELD_COUNT
};

static const char *const document_fields[DOCUMENT_FIELD_COUNT] = {
    "name",  "pieces", "kind",   "scale",     "libraries", "placement", "links",     "points",
    "zones", "paths",  "values", "footprint", "preview",   "$schema",   "recommends"};

static void check_document_scale(ens_level_check *check, const ens_json *value) {
    double scale;
    if (!ens_read_finite(&check->checker, value, "bad-scale", &scale)) return;
    if (scale > 0) {
        check->content->scale = scale;
    } else {
        ens_fault(&check->checker, (ens_json_fault){.code = "bad-scale", .value = value},
                  "a document's scale must be above 0, not %s", ens_number(scale).text);
    }
}

/* Returns the mode, if it is a right one. */
static const char *check_placement(ens_checker *checker, const ens_json *placement) {
    static const char *const names[] = {"mode", "offset", "from"};
    static const char *const modes[] = {"ground", "surface", "solid", "free"};
    ens_json_fault fault = {.code = "bad-placement", .value = placement};
    if (!placement) return NULL;
    if (placement->type != ENS_JSON_OBJECT) {
        ens_fault(checker, fault, "\"placement\" must be an object such as {\"mode\": \"ground\"}");
        return NULL;
    }
    const ens_json *fields[ENS_COUNT(names)];
    ens_read_fields(checker, placement, names, fields, ENS_COUNT(names));
    double height;
    ens_read_finite(checker, fields[1], fault.code, &height);
    ens_read_finite(checker, fields[2], fault.code, &height);

    ens_suggestion nearest = {.wanted = ens_as_string(fields[0], "")};
    for (size_t i = 0; i < ENS_COUNT(modes); i++) ens_suggest(&nearest, modes[i]);
    if (ens_same(nearest.best, nearest.wanted)) return nearest.best;
    fault.below = "/mode";
    ens_fault(checker, fault, "a placement's mode must be ground, surface, solid or free%s",
              ens_did_you_mean(checker, nearest.best));
    return NULL;
}

static void check_depth_below_origin(ens_level_check *check, const ens_json *placement) {
    const ens_content *content = check->content;
    const char *lowest_id = NULL;
    double lowest = -1;
    for (size_t i = 0; i < content->built_count; i++) {
        const ens_content_piece *piece = &content->pieces[content->built[i]];
        if (!piece->mesh || piece->is_flat) continue;
        ens_mat4 matrix = ens_content_matrix(content, piece);
        double y = ens_bounds_is_empty(piece->mesh->bounds)
                       ? matrix.m[13]
                       : ens_bounds_transform(&matrix, piece->mesh->bounds).min.y;
        if (y * content->scale < lowest) {
            lowest = y * content->scale;
            lowest_id = piece->id;
        }
    }
    if (!lowest_id) return;
    ens_fault(&check->checker, (ens_json_fault){ENS_WARNING, "below-origin", .value = placement},
              "the origin rests on the %s, but \"%s\" reaches %s m below it",
              ens_get_string(placement, "mode", ""), lowest_id,
              ens_number(round(-lowest * 100) / 100).text);
}

static void check_footprint(ens_checker *checker, const ens_json *footprint) {
    bool is_polygon = ens_json_is(footprint, ENS_JSON_ARRAY) && footprint->count >= 3;
    ENS_JSON_EACH (corner, footprint) {
        double position[2];
        is_polygon &= ens_json_numbers(corner, position, 2);
    }
    if (!footprint || is_polygon) return;
    ens_fault(checker, (ens_json_fault){.code = "bad-footprint", .value = footprint},
              "a footprint must be three or more corners: [[x, z], ...]");
}

static const ens_json *check_piece_list(ens_checker *checker, const ens_json *pieces) {
    ens_json_fault fault = {.code = "no-pieces", .below = "/pieces"};
    if (!pieces) {
        ens_fault(checker, fault, "an ensemble needs \"pieces\": [ ... ]");
    } else if (pieces->type != ENS_JSON_ARRAY) {
        ens_fault(checker, fault, "\"pieces\" must be an array, not %s",
                  ens_json_type_name(pieces));
        return NULL;
    } else if (pieces->count == 0) {
        fault.severity = ENS_WARNING;
        ens_fault(checker, fault, "this ensemble has no pieces yet");
    }
    return pieces;
}

static const ens_json *check_preview_list(ens_checker *checker, const ens_json *preview) {
    static const char *const names[] = {"pieces"};
    const ens_json *pieces = NULL;
    checker->only_warns = true;
    if (ens_expect(checker, preview, ENS_JSON_OBJECT)) {
        ens_read_fields(checker, preview, names, &pieces, 1);
        pieces = ens_expect(checker, pieces, ENS_JSON_ARRAY);
    }
    checker->only_warns = false;
    return pieces;
}

static bool make_room_for_pieces(ens_level_check *check, size_t count, size_t preview_count) {
    ens_content *content = check->content;
    size_t all = count + preview_count;
    if (all > ENS_MAX_PIECES) {
        ens_fault(&check->checker, (ens_json_fault){.code = "limit-exceeded", .below = "/pieces"},
                  "there are %lu pieces, and the limit is 2,000,000", (unsigned long)all);
        return false;
    }
    content->pieces = ens_arena_alloc(check->arena, all, sizeof(ens_content_piece));
    content->piece_count = count;
    size_t role_count = content->project.registry->tables[ENS_ROLES].entries.count;
    check->role_features = ENS_NEW(&check->checker.scratch, const ens_json *, role_count);
    return ens_allocated(&check->checker, content->pieces && check->role_features &&
                                              ens_map_reserve(&content->piece_by_id, count));
}

static bool check_all(ens_level_check *check, const ens_load_desc *desc) {
    ens_checker *checker = &check->checker;
    const ens_json *root = &checker->doc->root, *fields[DOCUMENT_FIELD_COUNT];
    if (!ens_expect_object(checker, root, "an ensemble")) return false;
    if (ens_json_get(root, "encounter")) {
        ens_fault(checker, (ens_json_fault){.code = "unsupported", .below = "/encounter"},
                  "this release cannot read encounters");
        return false;
    }
    ens_read_fields(checker, root, document_fields, fields, DOCUMENT_FIELD_COUNT);
    const ens_json *pieces = check_piece_list(checker, fields[DOCUMENT_PIECES]);
    const ens_json *preview = check_preview_list(checker, fields[DOCUMENT_PREVIEW]);
    size_t count = ens_json_count(pieces), preview_count = ens_json_count(preview);
    if (!make_room_for_pieces(check, count, preview_count)) return false;

    ens_require_text(checker, root, "name", "no-name", "an ensemble");
    ens_expect_string(checker, fields[DOCUMENT_KIND]);
    ens_expect_string(checker, fields[DOCUMENT_SCHEMA]);
    ens_expect(checker, fields[DOCUMENT_VALUES], ENS_JSON_OBJECT);
    check_document_scale(check, fields[DOCUMENT_SCALE]);
    check_footprint(checker, fields[DOCUMENT_FOOTPRINT]);
    const char *mode = check_placement(checker, fields[DOCUMENT_PLACEMENT]);
    ens_check_libraries(check, desc, fields[DOCUMENT_LIBRARIES]);
    if (checker->scratch.failed) return false;

    /* In the order of the text, so that the later of two duplicates is the one at fault. */
    ENS_JSON_EACH (member, root) {
        if (member == pieces) ens_check_piece_fields(check, pieces, 0);
        if (member == fields[DOCUMENT_POINTS])
            ens_check_markers(check, ENS_POINTS, member, ENS_NONE);
        if (member == fields[DOCUMENT_ZONES]) ens_check_markers(check, ENS_ZONES, member, ENS_NONE);
        if (member == fields[DOCUMENT_PATHS]) ens_check_markers(check, ENS_PATHS, member, ENS_NONE);
    }
    ens_check_piece_references(check, count);
    ens_order_pieces(check);
    if (checker->scratch.failed) return false;
    ens_check_links(check, fields[DOCUMENT_LINKS]);
    if (ens_same(mode, "ground") || ens_same(mode, "surface")) {
        check_depth_below_origin(check, fields[DOCUMENT_PLACEMENT]);
    }

    /* The preview comes last, so that nothing that is built can refer to it. */
    checker->only_warns = true;
    ens_check_piece_fields(check, preview, count);
    ens_check_piece_references(check, count + preview_count);
    ens_order_markers(check->content);
    return true;
}

bool ens_check_document(ens_content *content, const ens_load_desc *desc, ens_report *report) {
    ens_level_check check = {.checker = ens_checker_make(content->doc, report),
                             .content = content,
                             .arena = &content->doc->arena};
    ens_map *maps[] = {&check.preview_by_id,         &check.marker_ids[ENS_POINTS],
                       &check.marker_ids[ENS_ZONES], &check.marker_ids[ENS_PATHS],
                       &check.invented_ids,          &check.library_by_name,
                       &check.match_by_key};
    const ens_allocator *alloc = &check.arena->alloc;
    for (size_t i = 0; i < ENS_COUNT(maps); i++) maps[i]->alloc = *alloc;

    bool is_checked = check_all(&check, desc);

    for (size_t i = 0; i < ENS_COUNT(maps); i++) ens_map_free(maps[i]);
    for (size_t i = 0; check.entry_by_lower && i <= content->libraries.count; i++) {
        ens_map_free(&check.choice_by_name[i]);
        ens_map_free(&check.entry_by_lower[i]);
    }
    ens_array_free(alloc, &check.pending);
    ens_array_free(alloc, &check.choices);
    ens_array_free(alloc, &check.matches);
    return ens_checker_finish(&check.checker) && is_checked;
}
