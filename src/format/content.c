#include "format/content.h"

#include "base/math.h"
#include "base/report.h"
#include "format/check.h"

#include <string.h>

int ens_compare_places(const void *a, const void *b) {
    const ens_problem *left = a, *right = b;
    int order = strcmp(left->file, right->file);
    if (order != 0) return order;
    if (left->line != right->line) return left->line < right->line ? -1 : 1;
    if (left->column != right->column) return left->column < right->column ? -1 : 1;
    return strcmp(left->summary, right->summary);
}

static bool is_a_world(const ens_json *root) {
    return ens_json_get(root, "format") && ens_json_get(root, "places") &&
           !ens_json_get(root, "pieces") && !ens_json_get(root, "encounter");
}

ens_content *ens_content_make(const ens_load_desc *desc, const ens_bundle *bundle,
                              ens_json_doc *doc, const ens_content *previous, ens_stamp_set *seen,
                              ens_report *report) {
    if (is_a_world(&doc->root)) {
        ens_report_error(report, "not-an-ensemble", doc->file,
                         "this is a world document, where an ensemble is needed; \"ensemble "
                         "render\" and \"ensemble world\" take those");
        ens_json_free(doc);
        return NULL;
    }
    ens_content *content = ENS_NEW(&doc->arena, ens_content, 1);
    if (!content) {
        ens_json_free(doc);
        ens_report_out_of_memory(report);
        return NULL;
    }
    *content = (ens_content){.references = 1,
                             .doc = doc,
                             .shelf = ens_shelf_make(&desc->env, desc->models),
                             .scale = 1,
                             .piece_by_id.alloc = desc->env.alloc};
    content->shelf.bundle = bundle;
    content->shelf.previous = previous ? &previous->shelf : NULL;
    bool is_read = ens_project_open(&content->project, desc, &content->shelf, report) &&
                   ens_check_document(content, desc, report);
    content->shelf.previous = NULL;
    for (size_t i = 0; seen && i < content->shelf.files.stamps.count; i++) {
        if (!ens_stamp_set_add(seen, content->shelf.files.stamps.items[i]))
            doc->arena.failed = true;
    }
    if (content->shelf.arena.failed || doc->arena.failed) ens_report_out_of_memory(report);
    if (!is_read || report->out_of_memory) {
        ens_content_release(content);
        return NULL;
    }
    /* Checking makes several passes, and people read a file from the top. */
    ens_sort(report->problems, report->count, sizeof(ens_problem), ens_compare_places);
    content->checked_count = report->count;
    return content;
}

void ens_content_release(ens_content *content) {
    if (!content || --content->references > 0) return;
    const ens_allocator *alloc = &content->doc->arena.alloc;
    for (size_t i = 0; i < ENS_MARKER_LIST_COUNT; i++) ens_array_free(alloc, &content->markers[i]);
    for (size_t i = 0; i < content->libraries.count; i++) {
        ens_library_free(&content->shelf, &content->libraries.items[i]);
    }
    for (size_t i = 0; i < content->other_docs.count; i++)
        ens_json_free(content->other_docs.items[i]);
    ens_array_free(alloc, &content->other_docs);
    ens_array_free(alloc, &content->provinces);
    ens_array_free(alloc, &content->surfaces);
    ens_free(alloc, content->pieces);
    ens_array_free(alloc, &content->libraries);
    ens_array_free(alloc, &content->library_uses);
    ens_array_free(alloc, &content->meshes);
    ens_map_free(&content->piece_by_id);
    ens_report_free(&content->problems);
    ens_project_free(&content->project);
    ens_shelf_free(&content->shelf);
    ens_json_free(content->doc);
}

uint32_t ens_content_find(const ens_content *content, const char *id) {
    uint32_t index = content && id ? ens_map_get(&content->piece_by_id, id) : ENS_NONE;
    return index != ENS_NONE && content->pieces[index].is_built ? index : ENS_NONE;
}

size_t ens_markers_from(const ens_markers *markers, const char *id) {
    size_t low = 0, high = markers->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(markers->items[middle].id, id) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

const ens_marker *ens_content_find_marker(const ens_content *content, ens_marker_list list,
                                          const char *id) {
    const ens_markers *markers = &content->markers[list];
    size_t at = id ? ens_markers_from(markers, id) : markers->count;
    return at < markers->count && strcmp(markers->items[at].id, id) == 0 ? &markers->items[at]
                                                                         : NULL;
}

size_t ens_content_path_points(const ens_content *content) {
    const ens_markers *paths = &content->markers[ENS_PATHS];
    size_t count = 0;
    for (size_t i = 0; i < paths->count; i++)
        count += ens_json_count(ens_json_get(paths->items[i].source, "points"));
    return count;
}

ens_json_doc *ens_content_keep(ens_content *content, ens_json_doc *doc) {
    if (!doc || ens_array_push(&content->doc->arena.alloc, &content->other_docs, doc)) return doc;
    ens_json_free(doc);
    content->doc->arena.failed = true;
    return NULL;
}

ens_json_doc *ens_content_load(ens_content *content, const char *path, ens_report *report) {
    return ens_content_keep(content, ens_json_load(&content->shelf.env, path, report));
}

void ens_instance_report(const ens_instance *instance, ens_report *report, ens_json_fault fault,
                         const char *format, ...) {
    ens_json_doc *doc = ens_instance_locate(instance, &fault);
    va_list arguments;
    va_start(arguments, format);
    ens_json_vreport(doc, report, fault, format, arguments);
    va_end(arguments);
}

const ens_json *ens_written_values(const ens_content_piece *piece) {
    const ens_json *values = ens_json_get(piece->source, "values");
    return ens_json_is(values, ENS_JSON_OBJECT) ? values : NULL;
}

ens_mat4 ens_piece_local(const ens_content_piece *piece) {
    return ens_mat4_from_degrees(piece->at, piece->rot, piece->scale);
}

ens_mat4 ens_piece_matrix(const ens_content_piece *pieces, const ens_content_piece *piece) {
    ens_mat4 local = ens_piece_local(piece);
    return piece->parent == ENS_NONE ? local
                                     : ens_mat4_mul_affine(pieces[piece->parent].frame, &local);
}

ens_bounds ens_piece_bounds(const ens_content *content, const ens_content_piece *piece) {
    if (!piece->mesh || piece->is_flat) return ENS_BOUNDS_EMPTY;
    ens_mat4 matrix = ens_piece_matrix(content->pieces, piece);
    bool is_known = !ens_bounds_is_empty(piece->mesh->bounds);
    return ens_bounds_transform(&matrix, is_known ? piece->mesh->bounds : (ens_bounds){0});
}

bool ens_same_signs(ens_vec3 a, ens_vec3 b) {
    return (a.x > 0) == (b.x > 0) && (a.y > 0) == (b.y > 0) && (a.z > 0) == (b.z > 0) &&
           (a.x < 0) == (b.x < 0) && (a.y < 0) == (b.y < 0) && (a.z < 0) == (b.z < 0);
}
