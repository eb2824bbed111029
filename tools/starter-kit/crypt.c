/* Rooms of stone, and the things in them that a player uses. Walls fit those of tiles.c. */
#include "joinery.h"
#include "themes.h"

#define HALF (GRID / 2)

/* A stretch of the north wall, from `y` up to the coping, with stones on both faces. */
static void stonework(model *m, double from, double to, double y, int courses, int stones) {
    ens_vec3 size = V(to - from, STOREY - 0.2 - y, 0.05);
    push(m, V((from + to) / 2, y, -HALF), ORIGIN);
    box(m, COBBLE, ORIGIN, V(size.x, size.y, 0.24));
    for (int half = 0; half < 2; half++) {
        push_yaw(m, 180 * half);
        masonry(m, ROCK, V(0, 0, 0.12), size, courses, stones);
        pop(m);
    }
    pop(m);
}

static void coping(model *m) {
    for (int i = 0; i < 4; i++)
        tapered_box(m, vary(STONE, i), V(i - 1.5, STOREY - 0.2, -HALF), V(1, 0.2, 0.38), 0.02);
}

static void stone_wall(model *m) {
    stonework(m, -HALF, HALF, 0, 5, 4);
    coping(m);
}

static void stone_doorway(model *m) {
    stonework(m, -HALF, -1, 0, 5, 1);
    stonework(m, 1, HALF, 0, 5, 1);
    for (int hand = -1; hand <= 1; hand += 2) {
        for (int i = 0; i < 4; i++) {
            bevelled_box(m, vary(STONE, hand + 3 * i), V(hand * 0.85, 0.6 * i, -HALF),
                         V(0.3, 0.6, 0.44), 0.02);
        }
    }
    bevelled_box(m, STONE, V(0, 2.4, -HALF), V(2, 0.4, 0.44), 0.02);
    coping(m);
}

static void stone_post(model *m) {
    tapered_box(m, STONE, V(HALF, 0, -HALF), V(0.8, 0.7, 0.8), 0.06);
    for (int i = 0; i < 3; i++)
        bevelled_box(m, vary(STONE, i), V(HALF, 0.7 + 0.7 * i, -HALF), V(0.6, 0.7, 0.6), 0.03);
    bevelled_box(m, PAVING, V(HALF, 2.8, -HALF), V(0.8, 0.3, 0.8), 0.05);
}

/* It hangs from its origin, and fills a doorway when that is on the floor. */
static void door_leaf(model *m) {
    for (int i = 0; i < 5; i++)
        box(m, vary(WOOD, 7 * i), V(0.14 + 0.28 * i, 0, 0), V(0.27, 2.2, 0.08));
    for (int i = 0; i < 2; i++) box(m, IRON, V(0.6, 0.35 + 1.4 * i, 0), V(1.2, 0.12, 0.11));
    box(m, OCHRE, V(1.18, 0.95, 0), V(0.22, 0.3, 0.12));
    box(m, IRON, V(1.18, 1.03, 0), V(0.05, 0.14, 0.13));
}

/* A column that sinks into the floor, so nobody can be under it. */
static void lift(model *m) {
    box(m, COBBLE, ORIGIN, V(3.4, STOREY, 3.4));
    for (int i = 0; i < 4; i++) {
        push_yaw(m, 90 * i);
        box(m, IRON, V(1.65, 0, 1.65), V(0.3, STOREY, 0.3));
        for (int band = 0; band < 3; band++) box(m, TIMBER, V(0, 0.3 + band, 1.7), V(3, 0.3, 0.1));
        box(m, OCHRE, V(-0.1, STOREY, 1.7), V(3.4, PAVEMENT, 0.2));
        pop(m);
    }
    for (int i = 0; i < 8; i++)
        box(m, vary(PLANK, i), V(0.4 * (i - 3.5), STOREY, 0), V(0.4, PAVEMENT, 3.2));
}

static void portal(model *m) {
    enum { STONES = 7 };
    for (int hand = -1; hand <= 1; hand += 2) {
        tapered_box(m, STONE, V(hand * 1.25, 0, 0), V(0.8, 0.5, 0.9), 0.06);
        for (int i = 0; i < 2; i++) {
            bevelled_box(m, vary(SLATE, hand + i), V(hand * 1.25, 0.5 + 0.7 * i, 0),
                         V(0.5, 0.7, 0.6), 0.03);
        }
    }
    for (int i = 0; i < STONES; i++) {
        ens_sin_cos a = ens_sin_cos_degrees(180.0 * i / STONES);
        ens_sin_cos b = ens_sin_cos_degrees(180.0 * (i + 1) / STONES);
        bool is_keystone = i == STONES / 2;
        double outer = is_keystone ? 1.7 : 1.5, depth = 0.3 + 0.04 * (i % 2);
        prism(m, is_keystone ? OCHRE : vary(SLATE, 5 * i), -depth, depth,
              LIST(point2, {a.cos, 1.9 + a.sin}, {outer * a.cos, 1.9 + outer * a.sin},
                   {outer * b.cos, 1.9 + outer * b.sin}, {b.cos, 1.9 + b.sin}));
    }
    arch(m, LAMPLIGHT, ORIGIN, V(2.2, 3, 0.1));
}

static void tomb(model *m) {
    bevelled_box(m, COBBLE, ORIGIN, V(2.4, 0.2, 1.2), 0.04);
    box(m, STONE, V(0, 0.2, 0), V(2.2, 0.6, 1));
    for (int i = -1; i <= 1; i++) box(m, SLATE, V(0.68 * i, 0.32, 0), V(0.5, 0.36, 1.04));
    tapered_box(m, PAVING, V(0, 0.8, 0), V(2.4, 0.2, 1.2), 0.1);
}

static void brazier(model *m) {
    lathe(m, ORIGIN, 8,
          LIST(level, {0.34, 0, STONE}, {0.3, 0.2, STONE}, {0.15, 0.3, IRON}, {0.1, 0.9, IRON},
               {0.4, 1.1, IRON}, {0.44, 1.25, IRON}, {0.36, 1.25, RED}, {0, 1.3, RED}));
    lathe(m, V(0, 1.25, 0), 5,
          LIST(level, {0.15, 0, LAMPLIGHT}, {0.22, 0.15, LAMPLIGHT}, {0, 0.6, LAMPLIGHT}));
    for (int i = 0; i < 3; i++) {
        lathe(m, around(0.22, 120 * i, 1.25), 4,
              LIST(level, {0.08, 0, LAMPLIGHT}, {0.12, 0.1, LAMPLIGHT}, {0, 0.34, LAMPLIGHT}));
    }
}

/* On its tip, to be seen from afar. */
static void key(model *m) {
    box(m, OCHRE, ORIGIN, V(0.06, 0.46, 0.06));
    for (int i = 0; i < 2; i++) box(m, OCHRE, V(0.09, 0.02 + 0.11 * i, 0), V(0.12, 0.06, 0.04));
    push(m, V(0, 0.57, 0), V(90, 0, 0));
    for (int i = 0; i < 6; i++)
        beam(m, OCHRE, around(0.13, 60 * i, 0), around(0.13, 60 * (i + 1), 0), 0.05);
    pop(m);
}

static void chalice(model *m) {
    lathe(m, ORIGIN, 8,
          LIST(level, {0.17, 0, OCHRE}, {0.04, 0.08, OCHRE}, {0.04, 0.16, RED}, {0.07, 0.2, RED},
               {0.04, 0.24, OCHRE}, {0.17, 0.34, OCHRE}, {0.21, 0.52, OCHRE}, {0.18, 0.52, OCHRE},
               {0.16, 0.44, RED}));
}

const recipe crypt_recipes[] = {
    {"stone-wall", "crypt", stone_wall},
    {"stone-doorway", "crypt", stone_doorway},
    {"stone-post", "crypt", stone_post},
    {"door", "crypt", door_leaf},
    {"lift", "crypt", lift},
    {"portal", "crypt", portal},
    {"tomb", "crypt", tomb},
    {"brazier", "crypt", brazier},
    {"key", "crypt", key},
    {"chalice", "crypt", chalice},
    {0},
};
