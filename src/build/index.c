#include "build/index.h"

#include "base/math.h"
#include "base/text.h"

#include <string.h>

static ens_indexed_piece index_piece(const ens_landing *landing, uint32_t index) {
    const ens_content_piece *piece = ens_landed_piece(landing, index);
    ens_vec3 at = piece->at;
    if (piece->parent != ENS_NONE)
        at = ens_mat4_point(ens_landed_piece(landing, piece->parent)->frame, at);
    return (ens_indexed_piece){piece->id, piece->role, {at.x, at.y, at.z}, index, 0};
}

static int compare_roles(const void *a, const void *b) {
    const ens_indexed_piece *left = a, *right = b;
    int order = strcmp(left->role, right->role);
    return order != 0 ? order : strcmp(left->id, right->id);
}

/* The first piece whose role compares at least so to `role`: 0 for the start, 1 for the end. */
static size_t find_role_edge(const ens_piece_index *index, const char *role, int least) {
    size_t low = 0, high = index->role_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(index->by_role[middle].role, role) < least) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

ens_found_pieces ens_index_by_role(ens_piece_index *index, const ens_landing *landing,
                                   ens_arena *arena, const char *role) {
    const ens_content *content = landing->content;
    if (!index->by_role) {
        index->by_role = ens_arena_alloc(arena, content->built_count, sizeof(ens_indexed_piece));
        if (!index->by_role) return (ens_found_pieces){0};
        for (size_t i = 0; i < content->built_count; i++) {
            if (!landing->pieces[content->built[i]].role) continue;
            index->by_role[index->role_count++] = index_piece(landing, content->built[i]);
        }
        ens_sort(index->by_role, index->role_count, sizeof(ens_indexed_piece), compare_roles);
    }
    size_t first = find_role_edge(index, role, 0);
    return (ens_found_pieces){index->by_role + first, find_role_edge(index, role, 1) - first};
}

static void swap_pieces(ens_indexed_piece *a, ens_indexed_piece *b) {
    ens_indexed_piece kept = *a;
    *a = *b;
    *b = kept;
}

/* Quickselect. Its three-way split keeps a level whose pieces all share one height linear. */
static void select_median(ens_indexed_piece *items, size_t count, size_t axis) {
    size_t low = 0, high = count, wanted = count / 2;
    while (high - low > 1) {
        uint64_t range = (uint64_t)low << 32 | high;
        double pivot = items[low + ens_hash(&range, sizeof range, 0) % (high - low)].at[axis];
        size_t below = low, above = high;
        for (size_t at = low; at < above;) {
            if (items[at].at[axis] < pivot) {
                swap_pieces(&items[at++], &items[below++]);
            } else if (items[at].at[axis] > pivot) {
                swap_pieces(&items[at], &items[--above]);
            } else {
                at++;
            }
        }
        if (wanted >= below && wanted < above) return;
        if (wanted < below) {
            high = below;
        } else {
            low = above;
        }
    }
}

static uint32_t widest_axis(const ens_indexed_piece *items, size_t count) {
    ens_bounds bounds = ENS_BOUNDS_EMPTY;
    for (size_t i = 0; i < count; i++) {
        ens_bounds_add(&bounds, (ens_vec3){items[i].at[0], items[i].at[1], items[i].at[2]});
    }
    ens_vec3 size = ens_vec3_sub(bounds.max, bounds.min);
    if (size.x >= size.y && size.x >= size.z) return 0;
    return size.y >= size.z ? 1 : 2;
}

static void build_tree(ens_indexed_piece *items, size_t count) {
    if (count < 2) return;
    uint32_t axis = widest_axis(items, count);
    size_t middle = count / 2;
    select_median(items, count, axis);
    items[middle].axis = axis;
    build_tree(items, middle);
    build_tree(items + middle + 1, count - middle - 1);
}

typedef struct near_search {
    ens_indexed_piece centre;
    double radius;
    const bool *is_stray;
    ens_indexed_piece *found;
    size_t count;
} near_search;

static void try_piece(near_search *search, const ens_indexed_piece *piece) {
    const double *from = search->centre.at;
    ens_vec3 away = {piece->at[0] - from[0], piece->at[1] - from[1], piece->at[2] - from[2]};
    if (ens_vec3_length(away) <= search->radius && piece->index != search->centre.index)
        search->found[search->count++] = *piece;
}

static void search_tree(near_search *search, const ens_indexed_piece *items, size_t count) {
    if (count == 0) return;
    size_t middle = count / 2;
    const ens_indexed_piece *piece = &items[middle];
    if (!search->is_stray[piece->index]) try_piece(search, piece);
    double away = piece->at[piece->axis] - search->centre.at[piece->axis];
    if (away >= -search->radius) search_tree(search, items, middle);
    if (away <= search->radius) search_tree(search, piece + 1, count - middle - 1);
}

static void fill_tree(ens_piece_index *index, const ens_landing *landing) {
    const ens_content *content = landing->content;
    for (size_t i = 0; i < content->built_count; i++)
        index->by_place[i] = index_piece(landing, content->built[i]);
    build_tree(index->by_place, content->built_count);
    while (index->stray_count > 0) index->is_stray[index->strays[--index->stray_count]] = false;
}

ens_found_pieces ens_index_near(ens_piece_index *index, const ens_landing *landing,
                                ens_arena *arena, uint32_t centre, double radius) {
    const ens_content *content = landing->content;
    size_t count = content->built_count;
    if (!index->by_place) {
        index->strays = ens_arena_alloc(arena, ENS_MOST_STRAYS, sizeof(uint32_t));
        index->is_stray = ENS_NEW(arena, bool, content->piece_count);
        if (index->strays && index->is_stray)
            index->by_place = ens_arena_alloc(arena, 2 * count, sizeof(ens_indexed_piece));
        if (!index->by_place) return (ens_found_pieces){0};
        index->answer = index->by_place + count;
        fill_tree(index, landing);
    }
    near_search search = {index_piece(landing, centre), radius, index->is_stray, index->answer, 0};
    search_tree(&search, index->by_place, count);
    for (size_t i = 0; i < index->stray_count; i++) {
        ens_indexed_piece stray = index_piece(landing, index->strays[i]);
        try_piece(&search, &stray);
    }
    ens_sort(search.found, search.count, sizeof(ens_indexed_piece), ens_compare_strings);
    return (ens_found_pieces){search.found, search.count};
}

void ens_index_let_stray(ens_piece_index *index, const ens_landing *landing, const uint32_t *pieces,
                         size_t count) {
    if (!index->by_place) return;
    size_t total = index->stray_count;
    for (size_t i = 0; i < count; i++) total += !index->is_stray[pieces[i]];
    if (total > ENS_MOST_STRAYS) fill_tree(index, landing);
    for (size_t i = 0; i < count; i++) {
        if (!index->is_stray[pieces[i]]) index->strays[index->stray_count++] = pieces[i];
        index->is_stray[pieces[i]] = true;
    }
}
