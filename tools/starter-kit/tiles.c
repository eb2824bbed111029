/* What is laid on the grid: roads, rooms, quays and piers. North is -Z and east is +X. */
#include "joinery.h"
#include "themes.h"

#define HALF (GRID / 2)
#define KERB 1.3 /* from the middle of a road */
#define ROADWAY 0.1

enum { SOUTH = 1, EAST = 2, NORTH = 4, WEST = 8 }; /* a quarter turn apart, in this order */

static void flagstones(model *m, ens_vec3 foot, ens_vec3 size, int across, int deep) {
    double width = size.x / across, depth = size.z / deep;
    for (int i = 0; i < across * deep; i++) {
        int column = i % across, row = i / across;
        ens_vec3 at = V(foot.x + width * (column + 0.5) - size.x / 2, foot.y,
                        foot.z + depth * (row + 0.5) - size.z / 2);
        tapered_box(m, vary(PAVING, i), at, V(width, size.y, depth), 0.03);
    }
}

/* A whole tile of roadway, with some of its setts standing proud. */
static void roadway(model *m, int seed) {
    box(m, COBBLE, ORIGIN, V(GRID, ROADWAY, GRID));
    for (int i = 0; i < 64; i++) {
        int column = i % 8, row = i / 8;
        if (noise(seed, i) < 0.3) continue;
        ens_vec3 at = V(0.46 * (column - 3.5) + 0.1 * noise(seed, -i), ROADWAY, 0.48 * (row - 3.5));
        tapered_box(m, vary(i % 3 ? COBBLE : STONE, i), at, V(0.38, 0.03, 0.32), 0.04);
    }
}

/* Pavement along the south side, or only its south-east corner where a road leaves there. */
static void pavement(model *m, bool open) {
    double width = HALF - KERB, middle = (HALF + KERB) / 2, height = PAVEMENT - ROADWAY;
    flagstones(m, V(middle, ROADWAY, middle), V(width, height, width), 1, 1);
    if (!open) flagstones(m, V(0, ROADWAY, middle), V(2 * KERB, height, width), 3, 1);
}

static void road(model *m, int connects) {
    roadway(m, connects);
    for (int quarter = 0; quarter < 4; quarter++) {
        push_yaw(m, 90 * quarter);
        pavement(m, connects >> quarter & 1);
        pop(m);
    }
}

static void road_straight(model *m) {
    road(m, EAST | WEST);
}

static void road_junction(model *m) {
    road(m, EAST | SOUTH | WEST);
}

static void road_crossing(model *m) {
    road(m, NORTH | EAST | SOUTH | WEST);
}

static void road_end(model *m) {
    road(m, SOUTH);
}

/* The bend is a quarter circle about the tile's south-west corner. */
static void road_bend(model *m) {
    roadway(m, SOUTH | WEST);
    push(m, V(-HALF, ROADWAY, HALF), ORIGIN);
    for (int i = 0; i < 6; i++) {
        ens_vec3 inner[2], kerb[2], edge[2];
        for (int end = 0; end < 2; end++) {
            ens_vec3 out = around(1, 90 + 15 * (i + end), 0);
            inner[end] = ens_vec3_scale(out, HALF - KERB);
            kerb[end] = ens_vec3_scale(out, HALF + KERB);
            edge[end] = ens_vec3_scale(out, GRID / fmax(out.x, -out.z));
        }
        double height = PAVEMENT - ROADWAY;
        slab(m, PAVING, height, LIST(ens_vec3, ORIGIN, inner[0], inner[1]));
        slab(m, vary(PAVING, i), height, LIST(ens_vec3, kerb[0], edge[0], edge[1], kerb[1]));
    }
    pop(m);
}

static void plaza(model *m) {
    box(m, STONE, ORIGIN, V(GRID, PAVEMENT - 0.04, GRID));
    flagstones(m, V(0, PAVEMENT - 0.04, 0), V(GRID, 0.04, GRID), 4, 4);
}

static void room_floor(model *m) {
    box(m, TIMBER, ORIGIN, V(GRID, PAVEMENT - 0.03, GRID));
    for (int i = 0; i < 8; i++) {
        double z = 0.5 * (i - 3.5), joint = i % 2 ? 0.8 : -0.8;
        for (int end = -1; end <= 1; end += 2) {
            ens_vec3 at = V((joint + end * HALF) / 2, PAVEMENT - 0.03, z);
            tapered_box(m, vary(PLANK, 3 * i + end), at, V(HALF - end * joint, 0.03, 0.5), 0.015);
        }
    }
}

/* Wall pieces stand at the middle of their cell, with the wall on its north edge. */
static void wall_span(model *m, double from, double to) {
    double x = (from + to) / 2, width = to - from;
    box(m, STONE, V(x, 0, -HALF), V(width, 0.8, 0.3));
    box(m, WOOD, V(x, 0.8, -HALF), V(width, 0.1, 0.36));
    box(m, PLASTER, V(x, 0.9, -HALF), V(width, STOREY - 1.1, 0.24));
    box(m, TIMBER, V(x, STOREY - 0.2, -HALF), V(width, 0.2, 0.36));
}

static void room_wall(model *m) {
    wall_span(m, -HALF, HALF);
    push(m, V(0, 0, -HALF), ORIGIN);
    box(m, TIMBER, V(0, 0.9, 0), V(0.18, STOREY - 1.1, 0.32));
    for (int hand = -1; hand <= 1; hand += 2)
        prism(m, TIMBER, -0.15, 0.15,
              LIST(point2, {0, 1.8}, {hand * 0.9 + 0.1, 2.8}, {hand * 0.9 - 0.1, 2.8}));
    pop(m);
}

static void room_doorway(model *m) {
    wall_span(m, -HALF, -0.9);
    wall_span(m, 0.9, HALF);
    for (int hand = -1; hand <= 1; hand += 2)
        box(m, WOOD, V(hand * 0.8, 0, -HALF), V(0.2, 2.4, 0.36));
    box(m, WOOD, V(0, 2.4, -HALF), V(1.8, 0.2, 0.36));
    box(m, PLASTER, V(0, 2.6, -HALF), V(1.8, 0.2, 0.24));
    box(m, TIMBER, V(0, STOREY - 0.2, -HALF), V(1.8, 0.2, 0.36));
}

static void room_post(model *m) {
    tapered_box(m, STONE, V(HALF, 0, -HALF), V(0.6, 0.95, 0.6), 0.04);
    box(m, TIMBER, V(HALF, 0.95, -HALF), V(0.42, STOREY - 1.25, 0.42));
    bevelled_box(m, WOOD, V(HALF, STOREY - 0.3, -HALF), V(0.6, 0.34, 0.6), 0.06);
}

/* Climbs northward from one floor to the next. */
static void room_stairs(model *m) {
    enum { STEPS = 12 };
    double tread = GRID / STEPS;
    for (int i = 0; i < STEPS; i++) {
        double z = HALF - tread * (i + 0.5), top = PAVEMENT + STOREY * (i + 1) / STEPS;
        box(m, STONE, V(0, 0, z), V(GRID - 0.8, top - 0.06, tread));
        box(m, vary(PAVING, i), V(0, top - 0.06, z), V(GRID - 0.8, 0.06, tread));
    }
    push_yaw(m, 90);
    for (int hand = -1; hand <= 1; hand += 2) {
        prism(m, STONE, hand * (HALF - 0.2) - 0.2, hand * (HALF - 0.2) + 0.2,
              LIST(point2, {-HALF, 0}, {HALF, 0}, {HALF, STOREY + 0.8}, {-HALF, 0.8}));
    }
    pop(m);
}

/* The south face of a quay, between two values of x. */
static void quay_wall(model *m, double from, double to) {
    double x = (from + to) / 2, width = to - from;
    masonry(m, WEED, V(x, 0, HALF - 0.3), V(width, 1.9, 0.1), 3, 3);
    masonry(m, STONE, V(x, 1.9, HALF - 0.3), V(width, 1, 0.1), 2, 3);
    box(m, TIMBER, V(0, 0.8, HALF - 0.13), V(0.28, 2.1, 0.22));
    lathe(m, V(0, SHORE + PAVEMENT, HALF - 0.4), 6,
          LIST(level, {0.17, 0, IRON}, {0.12, 0.3, IRON}, {0.22, 0.38, IRON}, {0.15, 0.5, IRON}));
}

static void coping(model *m, int stones) {
    for (int i = 0; i < stones; i++)
        bevelled_box(m, vary(STONE, i), V(0.8 * (i - 2), 2.9, HALF - 0.4), V(0.8, 0.3, 0.8), 0.04);
}

static void quay(model *m) {
    box(m, STONE, V(0, 0, -0.15), V(GRID, SHORE + 0.16, GRID - 0.3));
    flagstones(m, V(0, SHORE + 0.16, -0.4), V(GRID, 0.04, GRID - 0.8), 4, 3);
    quay_wall(m, -HALF, HALF);
    coping(m, 5);
}

/* Water lies to the south and the east. */
static void quay_corner(model *m) {
    box(m, STONE, V(-0.15, 0, -0.15), V(GRID - 0.3, SHORE + 0.16, GRID - 0.3));
    flagstones(m, V(-0.4, SHORE + 0.16, -0.4), V(GRID - 0.8, 0.04, GRID - 0.8), 3, 3);
    quay_wall(m, -HALF, HALF - 0.3);
    coping(m, 4);
    push_yaw(m, 90);
    quay_wall(m, 0.3 - HALF, HALF);
    coping(m, 5);
    pop(m);
}

static void trestle(model *m, double z) {
    push(m, V(0, 0, z), ORIGIN);
    box(m, TIMBER, V(0, SHORE - 0.54, 0), V(2.6, 0.2, 0.26));
    for (int hand = -1; hand <= 1; hand += 2) {
        lathe(
            m, V(hand * 1.3, 0, 0), 6,
            LIST(level, {0.17, 0, WEED}, {0.17, 2, WOOD}, {0.16, 3.25, PLANK}, {0.1, 3.32, PLANK}));
        beam(m, TIMBER, V(hand * 1.3, 1.3, hand * 0.06), V(-hand * 1.2, 2.5, hand * 0.06), 0.12);
    }
    pop(m);
}

/* Runs north to south. */
static void pier(model *m) {
    for (int i = 0; i < 10; i++) {
        box(m, vary(PLANK, i), V(0.06 * noise(1, i), SHORE - 0.1, 0.4 * (i - 4.5)),
            V(2.6, 0.1, 0.36));
    }
    for (int hand = -1; hand <= 1; hand += 2) {
        box(m, TIMBER, V(hand * 0.95, SHORE - 0.34, 0), V(0.2, 0.24, GRID));
        trestle(m, hand * GRID / 4);
    }
}

const recipe tile_recipes[] = {
    {"road-straight", "roads", road_straight},
    {"road-bend", "roads", road_bend},
    {"road-junction", "roads", road_junction},
    {"road-crossing", "roads", road_crossing},
    {"road-end", "roads", road_end},
    {"plaza", "roads", plaza},
    {"floor", "rooms", room_floor},
    {"wall", "rooms", room_wall},
    {"doorway", "rooms", room_doorway},
    {"post", "rooms", room_post},
    {"stairs", "rooms", room_stairs},
    {"quay", "shore", quay},
    {"quay-corner", "shore", quay_corner},
    {"pier", "shore", pier},
    {0},
};
