#include "format/content.h"

#include "base/math.h"
#include "base/report.h"
#include "format/check.h"

#include <string.h>

static int compare_places(const void *a, const void *b) {
    const ens_problem *left = a, *right = b;
    int order = strcmp(left->file, right->file);
    if (order != 0) return order;
    if (left->line != right->line) return left->line < right->line ? -1 : 1;
    if (left->column != right->column) return left->column < right->column ? -1 : 1;
    return strcmp(left->summary, right->summary);
}

ens_content *ens_content_make(const ens_load_desc *desc, ens_json_doc *doc,
                              const ens_content *previous, ens_stamp_set *seen,
                              ens_report *report) {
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
    ens_sort(report->problems, report->count, sizeof(ens_problem), compare_places);
    return content;
}

void ens_content_release(ens_content *content) {
    if (!content || --content->references > 0) return;
    const ens_allocator *alloc = &content->doc->arena.alloc;
    for (size_t i = 0; i < ENS_MARKER_LIST_COUNT; i++) ens_array_free(alloc, &content->markers[i]);
    for (size_t i = 0; i < content->libraries.count; i++) {
        ens_library_free(&content->shelf, &content->libraries.items[i]);
    }
    ens_array_free(alloc, &content->libraries);
    ens_array_free(alloc, &content->meshes);
    ens_map_free(&content->piece_by_id);
    ens_project_free(&content->project);
    ens_shelf_free(&content->shelf);
    ens_json_free(content->doc);
}

uint32_t ens_content_find(const ens_content *content, const char *id) {
    uint32_t index = content && id ? ens_map_get(&content->piece_by_id, id) : ENS_NONE;
    return index != ENS_NONE && content->pieces[index].is_built ? index : ENS_NONE;
}

const ens_marker *ens_content_find_marker(const ens_content *content, ens_marker_list list,
                                          const char *id) {
    const ens_markers *markers = &content->markers[list];
    size_t low = 0, high = id ? markers->count : 0;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        int order = strcmp(markers->items[middle].id, id);
        if (order == 0) return &markers->items[middle];
        if (order < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return NULL;
}

ens_mat4 ens_content_local(const ens_content_piece *piece) {
    return ens_mat4_from_degrees(piece->at, piece->rot, piece->scale);
}

ens_mat4 ens_content_matrix(const ens_content *content, const ens_content_piece *piece) {
    ens_mat4 local = ens_content_local(piece);
    if (piece->parent == ENS_NONE) return local;
    return ens_mat4_mul_affine(content->pieces[piece->parent].frame, &local);
}
