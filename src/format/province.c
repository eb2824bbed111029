#include "format/province.h"

#include "base/math.h"
#include "format/shapes.h"

#include <string.h>

typedef struct province {
    ens_bounds bounds;
    double start; /* of its bounds, along the axis that provinces are sorted on */
    const ens_content_piece *piece;
    const char *feature;
    ens_vec3 origin; /* its y is the uncarved ground's */
    double to_local[2][2];
    double amplitude;
    const ens_json *footprint, *shape, *falloff;
} province;

/* Sorted along the axis that they spread on most, so that those over a position lie together. */
struct ens_provinces {
    const province *items;
    size_t count;
    const ens_bounds *tree; /* a binary one over the items' bounds, with its root at 1 */
    size_t first_leaf;
};

static bool describe_province(province *made, const ens_json *settings, const ens_mat4 *matrix) {
    ens_vec3 x = ens_mat4_column(matrix, 0), z = ens_mat4_column(matrix, 2);
    double area = x.x * z.z - z.x * x.z;
    made->feature = settings->key;
    made->origin = ens_mat4_column(matrix, 3);
    made->amplitude =
        ens_get_number(settings, "amplitude", 0) * ens_vec3_length(ens_mat4_column(matrix, 1));
    made->footprint = ens_json_get(settings, "footprint");
    made->shape = ens_json_get(settings, "shape");
    made->falloff = ens_json_get(settings, "falloff");
    if (!isnormal(area) || !isfinite(made->amplitude) || ens_footprint_fault(made->footprint))
        return false;
    const double to_local[2][2] = {{z.z / area, -z.x / area}, {-x.z / area, x.x / area}};
    memcpy(made->to_local, to_local, sizeof to_local);
    made->bounds = ens_footprint_bounds(made->footprint, matrix);
    return isfinite(made->bounds.max.x - made->bounds.min.x);
}

/* Ties go by id, so that the sums of a blend never depend on the order of the file. */
static int compare_provinces(const void *a, const void *b) {
    const province *left = a, *right = b;
    if (left->start != right->start) return left->start < right->start ? -1 : 1;
    int order = strcmp(left->piece->id, right->piece->id);
    return order != 0 ? order : strcmp(left->feature, right->feature);
}

static bool sort_provinces(ens_arena *arena, ens_provinces *provinces, province *items) {
    size_t count = provinces->count, first_leaf = 1;
    ens_bounds all = ENS_BOUNDS_EMPTY;
    for (size_t i = 0; i < count; i++) all = ens_bounds_union(all, items[i].bounds);
    bool along_z = all.max.z - all.min.z > all.max.x - all.min.x;
    for (size_t i = 0; i < count; i++)
        items[i].start = along_z ? items[i].bounds.min.z : items[i].bounds.min.x;
    ens_sort(items, count, sizeof *items, compare_provinces);

    while (first_leaf < count) first_leaf *= 2;
    ens_bounds *tree = ENS_NEW(arena, ens_bounds, 2 * first_leaf);
    if (!tree) return false;
    for (size_t i = 0; i < first_leaf; i++)
        tree[first_leaf + i] = i < count ? items[i].bounds : ENS_BOUNDS_EMPTY;
    for (size_t i = first_leaf - 1; i > 0; i--)
        tree[i] = ens_bounds_union(tree[2 * i], tree[2 * i + 1]);
    *provinces = (ens_provinces){items, count, tree, first_leaf};
    return true;
}

const ens_provinces *ens_provinces_make(ens_arena *arena, const ens_content *content,
                                        const ens_mat4 *root, const ens_samplers *ground) {
    if (content->provinces.count == 0) return NULL;
    ens_provinces *provinces = ENS_NEW(arena, ens_provinces, 1);
    province *items = ENS_NEW(arena, province, content->provinces.count);
    if (!provinces || !items) return NULL;
    for (size_t i = 0; i < content->provinces.count; i++) {
        const ens_shaper *shaper = &content->provinces.items[i];
        province *made = &items[provinces->count];
        made->piece = &content->pieces[shaper->piece];
        ens_mat4 matrix = ens_piece_matrix(content->pieces, made->piece);
        matrix = ens_mat4_mul_affine(root, &matrix);
        if (!describe_province(made, shaper->settings, &matrix)) continue;
        ens_vec3 *origin = &made->origin;
        if (ground->ground && !ground->ground(ground->user, origin->x, origin->z, &origin->y))
            continue;
        made->bounds.min.y = origin->y - made->amplitude / 2;
        made->bounds.max.y = origin->y + made->amplitude / 2;

        provinces->count++;
    }
    return sort_provinces(arena, provinces, items) ? provinces : NULL;
}

size_t ens_province_count(const ens_provinces *provinces) {
    return provinces ? provinces->count : 0;
}

ens_bounds ens_province_bounds(const ens_provinces *provinces, size_t index) {
    return index < ens_province_count(provinces) ? provinces->items[index].bounds
                                                 : ENS_BOUNDS_EMPTY;
}

typedef struct province_search {
    const ens_provinces *provinces;
    double x, z;
    size_t next;  /* a node of the tree; 0 at the end */
    double reach; /* of the one that was found last */
} province_search;

static province_search search_at(const ens_provinces *provinces, double x, double z) {
    return (province_search){provinces, x, z, provinces ? 1 : 0, 0};
}

/* In the order of the items. */
static const province *next_holder(province_search *search) {
    const ens_provinces *provinces = search->provinces;
    while (search->next) {
        size_t node = search->next;
        const ens_bounds *box = &provinces->tree[node];
        bool holds = search->x >= box->min.x && search->x <= box->max.x &&
                     search->z >= box->min.z && search->z <= box->max.z;
        if (holds && node < provinces->first_leaf) {
            search->next = 2 * node;
            continue;
        }
        while (search->next % 2) search->next /= 2;
        if (search->next) search->next++;
        if (!holds) continue;
        const province *at = &provinces->items[node - provinces->first_leaf];
        double x = search->x - at->origin.x, z = search->z - at->origin.z;
        search->reach =
            ens_footprint_reach(at->footprint, at->to_local[0][0] * x + at->to_local[0][1] * z,
                                at->to_local[1][0] * x + at->to_local[1][1] * z);
        if (search->reach <= 1) return at;
    }
    return NULL;
}

double ens_carve(const ens_provinces *provinces, double x, double z, double height) {
    double weights = 0, change = 0;
    province_search search = search_at(provinces, x, z);
    for (const province *at; (at = next_holder(&search));) {
        double base = at->origin.y, target = base;
        if (at->amplitude > 0) {
            double part = ens_clamp((height - base) / at->amplitude + 0.5, 0, 1);
            target += at->amplitude * (ens_curve_at(at->shape, part, 0.5) - 0.5);
        }
        double weight = ens_curve_at(at->falloff, search.reach, 1 - search.reach);
        weights += weight;
        change += weight * (target - height);
    }
    return height + change / fmax(weights, 1);
}

bool ens_provinces_hold(const ens_provinces *provinces, double x, double z) {
    province_search search = search_at(provinces, x, z);
    return next_holder(&search) != NULL;
}

static bool is_within(const ens_instance *instance, const ens_instance *scope) {
    while (instance && instance != scope) instance = instance->outer;
    return instance != NULL;
}

void ens_ground_piece(ens_content *content, ens_content_piece *piece) {
    if (!content->own_provinces) return;
    if (piece->is_grounded_by_province) piece->is_grounded = false;
    piece->is_grounded_by_province = piece->is_in_province = false;
    bool rides = piece->parent != ENS_NONE && content->pieces[piece->parent].is_lifted;
    ens_mat4 matrix = ens_piece_matrix(content->pieces, piece);
    province_search search = search_at(content->own_provinces, matrix.m[12], matrix.m[14]);
    bool is_free = rides || (piece->traits & (ENS_TRAIT_WORLD_WIDE | ENS_TRAIT_DIRECTION));
    for (const province *at; !is_free && (at = next_holder(&search));) {
        piece->is_in_province = true;
        if (piece->is_grounded || piece->chose_grounding) break;
        if (!is_within(piece->instance, at->piece->instance)) continue;
        piece->is_grounded = piece->is_grounded_by_province = content->has_grounded_pieces = true;
    }
    piece->is_lifted = rides || piece->is_grounded;
}

void ens_find_grounded_pieces(ens_content *content) {
    content->own_provinces =
        ens_provinces_make(&content->doc->arena, content, &ENS_MAT4_IDENTITY, &(ens_samplers){0});
    for (size_t i = 0; content->own_provinces && i < content->built_count; i++)
        ens_ground_piece(content, &content->pieces[content->parents_first[i]]);
}
