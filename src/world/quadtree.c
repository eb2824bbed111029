#include "world/quadtree.h"

#include "base/math.h"

/* The root holds every position that a piece can have, and floats hold every corner exactly. */
#define ROOT_SIZE 4194304.0f
#define SMALLEST_SIZE 1.0

/* A square splits when the eye is nearer than its size times the detail, which starts here and
 * falls in steps until the squares fit. Out of sight, the detail counts for less. */
#define MOST_DETAIL 6.0
#define LEAST_DETAIL 0.2
#define DETAIL_STEP 0.9
#define DETAIL_OUT_OF_SIGHT 0.35

/* What the interests may take of ENS_MAX_SQUARES. They come first and never depend on the eye. */
enum { MOST_FOR_INTERESTS = 330 };

typedef struct planner {
    ens_quadtree *tree;
    const ens_quadtree_desc *desc;
    size_t leaves, most_leaves; /* inside the region */
    int coarseness;             /* how often the interests' sizes are doubled */
    double detail;
} planner;

static ens_area area_of(const ens_quadtree_node *node) {
    return (ens_area){node->x, node->z, node->x + node->size, node->z + node->size};
}

static bool is_wanted(const planner *plan, const ens_quadtree_node *node) {
    return ens_areas_overlap(area_of(node), plan->desc->region);
}

static uint32_t leaf_at(const ens_quadtree *tree, double x, double z) {
    uint32_t index = 0;
    while (tree->nodes[index].children) {
        const ens_quadtree_node *node = &tree->nodes[index];
        double half = node->size / 2;
        index = node->children + (x >= node->x + half ? 1u : 0u) + (z >= node->z + half ? 2u : 0u);
    }
    return index;
}

/* The leaf under the middle of a neighbour of this node's size; 0 if that is not drawn. */
static uint32_t leaf_beside(const planner *plan, const ens_quadtree_node *node, int dx, int dz) {
    double x = node->x + (dx + 0.5) * node->size, z = node->z + (dz + 0.5) * node->size;
    if (fabs(x) > ROOT_SIZE / 2 || fabs(z) > ROOT_SIZE / 2) return 0;
    uint32_t leaf = leaf_at(plan->tree, x, z);
    const ens_quadtree_node *found = &plan->tree->nodes[leaf];
    return found->size < node->size || is_wanted(plan, found) ? leaf : 0;
}

/* Larger neighbours split first. False if that makes too many. */
static bool split(planner *plan, uint32_t index) {
    static const int sides[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    ens_quadtree *tree = plan->tree;
    ens_quadtree_node *node = &tree->nodes[index];
    if (node->children) return true;
    for (size_t i = 0; i < 4; i++) {
        uint32_t beside = leaf_beside(plan, node, sides[i][0], sides[i][1]);
        if (beside && tree->nodes[beside].size > node->size && !split(plan, beside)) return false;
    }
    if (tree->node_count + 4 > ENS_MAX_QUADTREE_NODES) return false;
    node->children = (uint32_t)tree->node_count;
    float half = node->size / 2;
    for (int i = 0; i < 4; i++) {
        ens_quadtree_node child = {
            .x = node->x + (i & 1 ? half : 0), .z = node->z + (i & 2 ? half : 0), .size = half};
        tree->nodes[tree->node_count++] = child;
        plan->leaves += is_wanted(plan, &child);
    }
    return --plan->leaves <= plan->most_leaves;
}

/* Moves those of the first `count` interests that want the node split to the front. */
static size_t select_interests(const planner *plan, const ens_quadtree_node *node, size_t count) {
    ens_interest *interests = plan->desc->interests;
    const double sizes[] = {ldexp(node->size, -plan->coarseness),
                            ldexp(node->size, -plan->coarseness / 2)};
    size_t selected = 0;
    for (size_t i = 0; i < count; i++) {
        ens_interest interest = interests[i];
        if (sizes[interest.comes_first] > interest.size &&
            ens_areas_overlap(interest.area, area_of(node))) {
            interests[i] = interests[selected];
            interests[selected++] = interest;
        }
    }
    return selected;
}

static bool refine_for_interests(planner *plan, uint32_t index, size_t count) {
    const ens_quadtree_node *node = &plan->tree->nodes[index];
    if (node->size <= SMALLEST_SIZE || !is_wanted(plan, node)) return true;
    count = select_interests(plan, node, count);
    if (count == 0) return true;
    if (!split(plan, index)) return false;
    for (uint32_t i = 0; i < 4; i++) {
        if (!refine_for_interests(plan, node->children + i, count)) return false;
    }
    return true;
}

static bool is_too_near(const planner *plan, const ens_quadtree_node *node) {
    ens_vec3 eye = plan->desc->eye, facing = plan->desc->facing;
    ens_area area = area_of(node);
    ens_vec3 nearest = {ens_clamp(eye.x, area.min_x, area.max_x), 0,
                        ens_clamp(eye.z, area.min_z, area.max_z)};
    ens_vec3 middle = {node->x + node->size / 2 - eye.x, 0, node->z + node->size / 2 - eye.z};
    /* In sight is within 45 degrees of straight ahead, with the node's own width to spare. */
    double ahead = ens_vec3_dot(middle, facing), aside = fabs(ens_vec3_cross(middle, facing).y);
    double detail = aside <= ahead + node->size ? plan->detail : plan->detail * DETAIL_OUT_OF_SIGHT;
    return ens_vec3_length(ens_vec3_sub(eye, nearest)) < node->size * detail;
}

static bool refine_for_eye(planner *plan, uint32_t index) {
    const ens_quadtree_node *node = &plan->tree->nodes[index];
    if (node->size <= fmax(plan->desc->finest, SMALLEST_SIZE) || !is_wanted(plan, node) ||
        !is_too_near(plan, node)) {
        return true;
    }
    if (!split(plan, index)) return false;
    for (uint32_t i = 0; i < 4; i++) {
        if (!refine_for_eye(plan, node->children + i)) return false;
    }
    return true;
}

/* Undoes every split since the tree had `count` nodes. */
static void prune(ens_quadtree *tree, size_t count) {
    tree->node_count = count;
    for (size_t i = 0; i < count; i++) {
        if (tree->nodes[i].children >= count) tree->nodes[i].children = 0;
    }
}

static void list_squares(const planner *plan) {
    ens_quadtree *tree = plan->tree;
    tree->square_count = 0;
    for (const ens_quadtree_node *node = tree->nodes; node < tree->nodes + tree->node_count;
         node++) {
        if (node->children || !is_wanted(plan, node)) continue;
        ens_square *square = &tree->squares[tree->square_count++];
        *square = (ens_square){node->x, node->z, .size = node->size};
        for (int i = 0; i < 9; i++) {
            uint32_t beside = leaf_beside(plan, node, i % 3 - 1, i / 3 - 1);
            double ratio = beside ? tree->nodes[beside].size / node->size : 1;
            square->around[i / 3][i % 3] = (uint8_t)ens_clamp(ratio, 1, 4);
        }
    }
}

void ens_quadtree_plan(ens_quadtree *tree, const ens_quadtree_desc *desc) {
    tree->nodes[0] = (ens_quadtree_node){-ROOT_SIZE / 2, -ROOT_SIZE / 2, .size = ROOT_SIZE};
    planner plan = {tree, desc, .most_leaves = MOST_FOR_INTERESTS, .coarseness = -1};
    do {
        prune(tree, 1);
        plan.leaves = 1;
        plan.coarseness++;
    } while (!refine_for_interests(&plan, 0, desc->interest_count));

    size_t nodes = tree->node_count, leaves = plan.leaves;
    plan.most_leaves = ENS_MAX_SQUARES;
    plan.detail = MOST_DETAIL;
    while (plan.detail > LEAST_DETAIL && !refine_for_eye(&plan, 0)) {
        prune(tree, nodes);
        plan.leaves = leaves;
        plan.detail *= DETAIL_STEP;
    }
    list_squares(&plan);
}
