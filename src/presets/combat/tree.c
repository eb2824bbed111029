#include "tree.h"

#include "vector.h"

enum { LEAVES_A_TWIG = 4, DEEPEST_SPLIT_IN_SPACE = 40 };

void ens_combat_empty_tree(tree *self) {
    self->leaves.count = self->branches.count = 0;
}

void ens_combat_free_tree(heap *memory, tree *self) {
    release(memory, self->leaves.items);
    release(memory, self->branches.items);
}

void ens_combat_add_leaf(heap *memory, tree *self, leaf added) {
    added.rank = self->leaves.count;
    leaf *room =
        RESERVE(memory, &self->branches, 2 * added.rank + 1) ? APPEND(memory, &self->leaves) : NULL;
    if (!room) return;
    *room = added;
    self->side = added.rank == 0 || self->side == added.side ? added.side : 0;
}

/* Brings the leaves below the middle of the longest axis to the front, and counts them. */
static size_t partition(leaf *leaves, size_t count) {
    ens_bounds spread = box_about(leaves[0].at, 0);
    for (size_t i = 1; i < count; i++) spread = both(spread, box_about(leaves[i].at, 0));
    ens_vec3 size = minus(spread.max, spread.min);
    int axis = size.x >= most(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    double middle = axis_of(centre_of(spread), axis);
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        if (axis_of(leaves[i].at, axis) >= middle) continue;
        leaf swapped = leaves[i];
        leaves[i] = leaves[below];
        leaves[below++] = swapped;
    }
    return below;
}

static void grow(tree *self, branch *grown_branch, size_t first, size_t count, int depth) {
    leaf *leaves = &self->leaves.items[first];
    *grown_branch = (branch){leaves[0].box, leaves[0].side, first, count, 0};
    for (size_t i = 1; i < count; i++) {
        grown_branch->box = both(grown_branch->box, leaves[i].box);
        if (leaves[i].side != grown_branch->side) grown_branch->side = 0;
    }
    if (count <= LEAVES_A_TWIG) return;
    size_t below = depth < DEEPEST_SPLIT_IN_SPACE ? partition(leaves, count) : 0;
    if (below == 0 || below == count) below = count / 2;
    grown_branch->children = self->branches.count;
    self->branches.count += 2;
    branch *children = &self->branches.items[grown_branch->children];
    grow(self, &children[0], first, below, depth + 1);
    grow(self, &children[1], first + below, count - below, depth + 1);
}

/* Both searches look for the least score: a distance, or a share of a motion. */
typedef struct hunt {
    const tree *tree;
    search wanted;
    bool (*suits)(const void *item, const void *user);
    double (*meet)(const void *item, const void *user);
    ens_vec3 motion;
    double margin;
    double score;
    const leaf *best;
} hunt;

/* Nothing inside the box scores less. */
static double score_box(const hunt *h, ens_bounds box) {
    ens_vec3 from = h->wanted.from;
    if (h->meet) {
        ens_vec3 margin = {h->margin, h->margin, h->margin};
        return meet_box(from, h->motion,
                        (ens_bounds){minus(box.min, margin), plus(box.max, margin)});
    }
    ens_vec3 nearest = {clamp(from.x, box.min.x, box.max.x), clamp(from.y, box.min.y, box.max.y),
                        clamp(from.z, box.min.z, box.max.z)};
    return distance(from, nearest);
}

static bool is_shunned(const hunt *h, side of) {
    return of != 0 && of == h->wanted.shunned;
}

static void try_leaf(hunt *h, const leaf *tried) {
    if (is_shunned(h, tried->side)) return;
    double score =
        h->meet ? h->meet(tried->item, h->wanted.user) : distance(h->wanted.from, tried->at);
    if (!(score <= h->score) || (score == h->score && h->best && h->best->rank < tried->rank))
        return;
    if (h->suits && !h->suits(tried->item, h->wanted.user)) return;
    h->score = score;
    h->best = tried;
}

static void visit(hunt *h, const branch *visited) {
    if (is_shunned(h, visited->side)) return;
    if (!visited->children) {
        for (size_t i = 0; i < visited->count; i++)
            try_leaf(h, &h->tree->leaves.items[visited->first + i]);
        return;
    }
    const branch *children = &h->tree->branches.items[visited->children];
    double scores[] = {score_box(h, children[0].box), score_box(h, children[1].box)};
    int likelier = scores[1] < scores[0];
    if (scores[likelier] <= h->score) visit(h, &children[likelier]);
    if (scores[!likelier] <= h->score) visit(h, &children[!likelier]);
}

static void *run_hunt(tree *self, hunt *h) {
    if (self->leaves.count == 0 || is_shunned(h, self->side)) return NULL;
    if (self->branches.count == 0) {
        self->branches.count = 1;
        grow(self, &self->branches.items[0], 0, self->leaves.count, 0);
    }
    visit(h, &self->branches.items[0]);
    return h->best ? h->best->item : NULL;
}

void *ens_combat_nearest(tree *self, search wanted, double reach,
                         bool (*suits)(const void *item, const void *user)) {
    return run_hunt(self, &(hunt){self, wanted, .suits = suits, .score = reach});
}

void *ens_combat_first_met(tree *self, search wanted, ens_vec3 motion, double margin,
                           double (*meet)(const void *item, const void *user), double *share) {
    hunt h = {self, wanted, .meet = meet, .motion = motion, .margin = margin, .score = 1};
    void *met = run_hunt(self, &h);
    *share = h.score;
    return met;
}
