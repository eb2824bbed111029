/* Land, rocks and trees. */
#include "themes.h"

/* A flat meadow above low cliffs. Several overlap into any coast. */
static void land(model *m) {
    crag(m, (crag_desc){ORIGIN, V(12, 1, 12), 26, 4, 0.1},
         LIST(level, {1.16, 0, WEED}, {1.09, 1.5, ROCK}, {1.02, 2.45, ROCK}, {1.025, 2.7, GRASS},
              {0.97, SHORE, GRASS}));
}

/* A rise with a top flat enough to build on. */
static void hill(model *m) {
    crag(m, (crag_desc){ORIGIN, V(13, 1, 13), 17, 9, 0.13},
         LIST(level, {1, 0, GRASS}, {0.86, 1.1, GRASS}, {0.73, 2.6, GRASS}, {0.6, 4.2, GRASS},
              {0.47, 5.5, GRASS}, {0.33, 6, GRASS}));
}

static void mountain(model *m) {
    crag(m, (crag_desc){ORIGIN, V(20, 1, 20), 13, 6, 0.25},
         LIST(level, {1, 0, GRASS}, {0.76, 2.4, LEAF}, {0.55, 5.6, LEAF}, {0.37, 9.4, ROCK},
              {0.19, 13, ROCK}, {0, 16, ROCK}));
}

static void beach(model *m) {
    crag(m, (crag_desc){ORIGIN, V(10, 1, 10), 18, 2, 0.12},
         LIST(level, {1.2, 0, SAND}, {0.95, 1.5, SAND}, {0.7, 2.1, SAND}, {0.4, 2.4, SAND}));
}

static void rock(model *m) {
    boulder(m, ROCK, ORIGIN, V(3.6, 3, 3.1), 3);
    boulder(m, vary(ROCK, 1), V(1.7, 0, 0.8), V(2.1, 1.7, 2), 8);
    boulder(m, vary(ROCK, 2), V(-1.3, 0, 1.3), V(1.5, 1.1, 1.4), 5);
}

static void broadleaf(model *m, colour leaves, int seed) {
    lathe(m, ORIGIN, 6, LIST(level, {0.4, 0, TIMBER}, {0.24, 0.45, TIMBER}, {0.18, 2.8, TIMBER}));
    rod(m, TIMBER, V(0, 1.3, 0), V(1.1, 2.4, 0.3), 0.1);
    rod(m, TIMBER, V(0, 1.6, 0), V(-1, 2.6, 0.4), 0.1);
    puff(m, leaves, V(0, 2.4, -0.1), V(3.3, 3.1, 3.3), seed);
    puff(m, vary(leaves, 1), V(1.25, 2, 0.4), V(2.1, 1.9, 2.1), seed + 1);
    puff(m, vary(leaves, 2), V(-1.15, 2.3, 0.55), V(1.9, 1.7, 1.9), seed + 2);
}

static void tree(model *m) {
    broadleaf(m, LEAF, 1);
}

static void tree_autumn(model *m) {
    broadleaf(m, AUTUMN, 11);
}

static void pine(model *m) {
    lathe(m, ORIGIN, 6, LIST(level, {0.32, 0, TIMBER}, {0.2, 0.4, TIMBER}, {0.18, 1.6, TIMBER}));
    for (int tier = 0; tier < 4; tier++) {
        double radius = 1.8 - 0.34 * tier;
        colour needles = vary(PINE, tier);
        crag(m, (crag_desc){V(0, 1.1 + 1.2 * tier, 0), V(radius, 1, radius), 7, tier, 0.1},
             LIST(level, {0.6, 0, needles}, {1, 0.15, needles},
                  {tier < 3 ? 0.25 : 0, 2.1, needles}));
    }
}

static void bush(model *m) {
    puff(m, LEAF, ORIGIN, V(1.6, 1.2, 1.5), 21);
    puff(m, vary(LEAF, 3), V(0.8, 0, 0.3), V(1.1, 0.8, 1.1), 22);
    puff(m, PINE, V(-0.7, 0, 0.3), V(0.9, 0.7, 0.9), 23);
}

static void cloud(model *m) {
    static const ens_vec3 billows[][2] = {{{0, 0, 0}, {9, 5.5, 7}},
                                          {{-5, 0, 0.5}, {7, 3.6, 5.5}},
                                          {{4.6, 0, 0.8}, {6.5, 4, 5}},
                                          {{8.4, 0, 0}, {5.5, 2, 4}},
                                          {{-9, 0, 0}, {5, 1.8, 3.6}}};
    for (int i = 0; i < (int)ENS_COUNT(billows); i++) {
        crag(m, (crag_desc){billows[i][0], billows[i][1], 9, i, 0.08},
             LIST(level, {0.44, 0, CLOUD}, {0.5, 0.2, CLOUD}, {0.43, 0.56, CLOUD},
                  {0.26, 0.87, CLOUD}, {0, 1, CLOUD}));
    }
}

const recipe nature_recipes[] = {
    {"land", "shore", land},
    {"beach", "shore", beach},
    {"hill", "nature", hill},
    {"mountain", "nature", mountain},
    {"rock", "nature", rock},
    {"tree", "nature", tree},
    {"tree-autumn", "nature", tree_autumn},
    {"pine", "nature", pine},
    {"bush", "nature", bush},
    {"cloud", "nature", cloud},
    {0},
};
