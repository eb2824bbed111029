/* Small things that furnish a street. */
#include "joinery.h"
#include "themes.h"

static void lamp(model *m) {
    lathe(m, ORIGIN, 6,
          LIST(level, {0.24, 0, IRON}, {0.2, 0.15, IRON}, {0.12, 0.3, IRON}, {0.12, 0.8, IRON},
               {0.065, 0.95, IRON}, {0.055, 2.6, IRON}, {0.16, 2.75, IRON}));
    lathe(m, V(0, 2.75, 0), 4,
          LIST(level, {0.2, 0, LAMPLIGHT}, {0.32, 0.5, IRON}, {0.42, 0.5, IRON}, {0.08, 0.78, IRON},
               {0, 0.98, IRON}));
    for (int i = 0; i < 4; i++)
        rod(m, IRON, around(0.2, 45 + 90 * i, 2.75), around(0.32, 45 + 90 * i, 3.25), 0.025);
}

static void crate(model *m) {
    box(m, PLANK, V(0, 0.04, 0), V(0.9, 0.92, 0.9));
    for (int i = 0; i < 4; i++) {
        push_yaw(m, 90 * i);
        box(m, WOOD, V(0.43, 0, 0.43), V(0.14, 1, 0.14));
        box(m, WOOD, V(0, 0, 0.43), V(0.72, 0.14, 0.14));
        box(m, WOOD, V(0, 0.86, 0.43), V(0.72, 0.14, 0.14));
        beam(m, WOOD, V(-0.38, 0.12, 0.425), V(0.38, 0.88, 0.425), 0.12);
        pop(m);
    }
}

static void barrel(model *m) {
    lathe(m, ORIGIN, 10,
          LIST(level, {0.33, 0, WOOD}, {0.38, 0.15, IRON}, {0.405, 0.25, WOOD}, {0.43, 0.5, WOOD},
               {0.405, 0.75, IRON}, {0.38, 0.85, WOOD}, {0.33, 1, WOOD}, {0.28, 1, TIMBER},
               {0.28, 0.95, PLANK}));
}

static void stall(model *m) {
    static const colour wares[] = {RED, LEAF, AUTUMN};
    box(m, WOOD, V(0, 0, 0.3), V(2.2, 0.8, 0.8));
    box(m, PLANK, V(0, 0.8, 0.3), V(2.4, 0.08, 1));
    for (int i = 0; i < 3; i++) {
        box(m, TIMBER, V(0.72 * (i - 1), 0.88, 0.35), V(0.62, 0.12, 0.7));
        puff(m, wares[i], V(0.72 * (i - 1), 0.92, 0.35), V(0.56, 0.3, 0.62), i);
    }
    for (int half = 0; half < 2; half++) {
        push_yaw(m, 180 * half);
        awning(m, RED, V(0, 2.7, 0), 2.7, 1.1);
        box(m, TIMBER, V(-1.2, 0, 0.8), V(0.1, 2.25, 0.1));
        box(m, TIMBER, V(1.2, 0, 0.8), V(0.1, 2.25, 0.1));
        pop(m);
    }
}

const recipe prop_recipes[] = {
    {"lamp", "props", lamp},
    {"crate", "props", crate},
    {"barrel", "props", barrel},
    {"stall", "props", stall},
    {0},
};
