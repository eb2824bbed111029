/* The document's own fields, and the order in which the rest is checked. */
#include "format/check.h"

#include "base/math.h"
#include "base/number.h"
#include "base/report.h"
#include "format/placement.h"
#include "format/province.h"
#include "format/shapes.h"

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
        ens_current_source(check)->scale = scale;
    } else {
        ens_fault(&check->checker, (ens_json_fault){.code = "bad-scale", .value = value},
                  "a document's scale must be above 0, not %s", ens_number(scale).text);
    }
}

static void check_placement(ens_checker *checker, const ens_json *placement,
                            ens_placement_rule *rule) {
    static const char *const names[] = {"mode", "offset", "at", "from"};
    ens_json_fault fault = {.code = "bad-placement", .value = placement};
    rule->from = INFINITY;
    if (!placement) return;
    if (placement->type != ENS_JSON_OBJECT) {
        ens_fault(checker, fault, "\"placement\" must be an object such as {\"mode\": \"ground\"}");
        return;
    }
    const ens_json *fields[ENS_COUNT(names)];
    ens_read_fields(checker, placement, names, fields, ENS_COUNT(names));
    ens_read_finite(checker, fields[1], fault.code, &rule->offset);
    ens_read_finite(checker, fields[3], fault.code, &rule->from);
    ens_vec3 site;
    if (ens_read_vec3(checker, fields[2], fault.code, &site)) {
        const ens_nest_frame *encounter = checker->instance->frame;
        rule->site = ens_vec3_add(rule->site,
                                  encounter ? ens_mat4_direction(&encounter->matrix, site) : site);
    }

    ens_suggestion nearest = {.wanted = ens_as_string(fields[0], "")};
    for (ens_placement_mode mode = ENS_PLACE_FREE; mode <= ENS_PLACE_SOLID; mode++) {
        ens_suggest(&nearest, ens_placement_mode_name(mode));
        if (!ens_same(ens_placement_mode_name(mode), nearest.wanted)) continue;
        rule->mode = mode;
        return;
    }
    fault.below = "/mode";
    ens_fault(checker, fault, "a placement's mode must be ground, surface, solid or free%s",
              ens_did_you_mean(checker, nearest.best));
}

static const ens_json *check_footprint(ens_checker *checker, const ens_json *footprint) {
    const char *fault = footprint ? ens_footprint_fault(footprint) : NULL;
    if (!fault) return footprint;
    ens_fault(checker, (ens_json_fault){.code = "bad-footprint", .value = footprint},
              "a footprint %s", fault);
    return NULL;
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

void ens_check_source(ens_level_check *check) {
    ens_checker *checker = &check->checker;
    ens_source *source = ens_current_source(check);
    if (source->is_checked) return;
    source->is_checked = true;
    const ens_json *root = &source->doc->root, *fields[DOCUMENT_FIELD_COUNT];
    ens_read_fields(checker, root, document_fields, fields, DOCUMENT_FIELD_COUNT);
    source->pieces = check_piece_list(checker, fields[DOCUMENT_PIECES]);
    size_t count = ens_json_count(source->pieces);
    if (count > ENS_MAX_PIECES) {
        ens_fault(checker, (ens_json_fault){.code = "limit-exceeded", .below = "/pieces"},
                  "there are %lu pieces, and the limit is 2,000,000", (unsigned long)count);
        check->is_too_large = true;
        return;
    }
    ens_require_text(checker, root, "name", "no-name", "an ensemble");
    ens_expect_string(checker, fields[DOCUMENT_KIND]);
    ens_expect_string(checker, fields[DOCUMENT_SCHEMA]);
    ens_expect(checker, fields[DOCUMENT_VALUES], ENS_JSON_OBJECT);
    check_document_scale(check, fields[DOCUMENT_SCALE]);
    ens_check_libraries(check, fields[DOCUMENT_LIBRARIES]);
}

void ens_check_instance(ens_level_check *check) {
    const ens_instance *instance = check->checker.instance;
    const ens_source *source = instance->source;
    /* In the order of the text, so that the later of two duplicates is the one at fault. */
    ENS_JSON_EACH (member, &source->doc->root) {
        if (ens_check_has_stopped(check)) return;
        if (member == source->pieces) ens_check_pieces(check, member);
        if (ens_same(member->key, "points")) ens_check_markers(check, ENS_POINTS, member, ENS_NONE);
        if (ens_same(member->key, "zones")) ens_check_markers(check, ENS_ZONES, member, ENS_NONE);
        if (ens_same(member->key, "paths")) ens_check_markers(check, ENS_PATHS, member, ENS_NONE);
    }
    const ens_json *links = ens_json_get(&source->doc->root, "links");
    if (!links) return;
    check->made.others += (double)ens_json_count(links);
    ens_allocated(&check->checker, ens_array_push(&check->arena->alloc, &check->linkers, instance));
}

static void check_all_links(ens_level_check *check) {
    const ens_instance *current = check->checker.instance;
    for (size_t i = 0; i < check->linkers.count && !ens_check_has_stopped(check); i++) {
        check->checker.instance = check->linkers.items[i];
        ens_check_links(check, ens_json_get(&check->checker.instance->doc->root, "links"));
    }
    check->linkers.count = 0;
    check->checker.instance = current;
}

static void hand_over_as_warnings(ens_report *found, ens_report *report) {
    for (size_t i = 0; i < found->count; i++) found->problems[i].severity = ENS_WARNING;
    ens_report_append(report, found);
    ens_report_free(found);
}

/* It comes after all else, so that nothing that a game builds can refer to it. */
static void check_preview(ens_level_check *check, const ens_json *preview) {
    static const char *const names[] = {"pieces"};
    ens_checker *checker = &check->checker;
    ens_content *content = check->content;
    size_t marker_counts[ENS_MARKER_LIST_COUNT];
    for (size_t i = 0; i < ENS_MARKER_LIST_COUNT; i++) marker_counts[i] = content->markers[i].count;
    content->preview_start = content->piece_count;
    ens_report *report = checker->report, found = {.alloc = check->arena->alloc};
    checker->report = &found;
    checker->is_in_preview = true;
    const ens_json *pieces = NULL;
    if (ens_expect(checker, preview, ENS_JSON_OBJECT))
        ens_read_fields(checker, preview, names, &pieces, 1);
    ens_check_pieces(check, ens_expect(checker, pieces, ENS_JSON_ARRAY));
    ens_check_piece_references(check);
    check_all_links(check);
    checker->is_in_preview = false;
    checker->report = report;
    hand_over_as_warnings(&found, report);
    bool is_built = check->desc->preview && !check->is_too_large;
    if (check->is_too_large) content->piece_count = content->preview_start;
    check->is_too_large = false;

    for (size_t i = content->preview_start; i < content->piece_count; i++) {
        ens_content_piece *piece = &content->pieces[i];
        piece->is_built &=
            is_built && ens_map_get(&content->piece_by_id, piece->id ? piece->id : "") == ENS_NONE;
        if (piece->is_built)
            ens_allocated(checker, ens_map_put(&content->piece_by_id, piece->id, (uint32_t)i));
    }
    for (size_t i = 0; !is_built && i < ENS_MARKER_LIST_COUNT; i++) {
        content->markers[i].count = marker_counts[i];
    }
}

static bool check_all(ens_level_check *check) {
    ens_checker *checker = &check->checker;
    ens_content *content = check->content;
    const ens_instance *whole = checker->instance;
    if (!ens_expect_object(checker, &whole->doc->root, "an ensemble")) return false;
    bool is_encounter = ens_json_get(&whole->doc->root, "encounter") != NULL;
    content->top = is_encounter ? ens_enter_encounter(check) : whole;
    if (!content->top) return false;
    check->top = content->top->source;
    ens_check_source(check);
    if (ens_check_has_stopped(check) ||
        !ens_reserve_pieces(check, ens_json_count(check->top->pieces)))
        return false;

    const ens_json *root = &content->top->doc->root, *values = ens_json_get(root, "values");
    if (!is_encounter && ens_json_is(values, ENS_JSON_OBJECT)) content->values = values;
    content->scale = check->top->scale;
    content->footprint = check_footprint(checker, ens_json_get(root, "footprint"));
    check_placement(checker, ens_json_get(root, "placement"), &content->placement);
    ens_check_instance(check);
    ens_check_piece_references(check);
    check_all_links(check);
    if (ens_check_has_stopped(check)) return false;
    if (is_encounter) {
        checker->instance = whole;
        ens_finish_encounter(check);
        checker->instance = content->top;
    }
    check_preview(check, ens_json_get(root, "preview"));
    ens_order_pieces(check);
    if (ens_check_has_stopped(check)) return false;
    ens_order_markers(content);
    ens_find_grounded_pieces(content);
    ens_find_lowest_piece(content);
    ens_warn_of_depth(content, checker->report);
    return true;
}

bool ens_check_document(ens_content *content, const ens_load_desc *desc, ens_report *report) {
    ens_arena *arena = &content->doc->arena;
    ens_instance *whole = ENS_NEW(arena, ens_instance, 1);
    if (!whole) return false;
    *whole = (ens_instance){.doc = content->doc, .prefix = ""};
    ens_level_check check = {.checker = ens_checker_make(whole, report),
                             .content = content,
                             .arena = arena,
                             .desc = desc};
    ens_map *maps[] = {
        &check.source_by_path,         &check.override_by_id,        &check.preview_by_id,
        &check.marker_ids[ENS_POINTS], &check.marker_ids[ENS_ZONES], &check.marker_ids[ENS_PATHS],
        &check.invented_ids,           &check.library_by_name,       &check.match_by_key};
    for (size_t i = 0; i < ENS_COUNT(maps); i++) maps[i]->alloc = arena->alloc;
    size_t role_count = content->project.registry->tables[ENS_ROLES].entries.count;
    check.role_features = ENS_NEW(&check.checker.scratch, const ens_json *, role_count);
    whole->source = ens_add_source(&check, content->doc);

    bool is_checked = whole->source && check.role_features && check_all(&check);

    for (size_t i = 0; i < ENS_COUNT(maps); i++) ens_map_free(maps[i]);
    for (size_t i = 0; i < check.sources.count; i++)
        ens_free_source(&check, check.sources.items[i]);
    ens_listings_free(&check.listings);
    ens_array_free(&arena->alloc, &check.sources);
    ens_array_free(&arena->alloc, &check.nested_files);
    ens_array_free(&arena->alloc, &check.linkers);
    ens_array_free(&arena->alloc, &check.overrides);
    ens_array_free(&arena->alloc, &check.pending);
    ens_array_free(&arena->alloc, &check.choices);
    ens_array_free(&arena->alloc, &check.matches);
    return ens_checker_finish(&check.checker) && is_checked;
}
