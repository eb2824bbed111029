/* The tall buildings that make a skyline. */
#include "joinery.h"
#include "themes.h"

/* Enters the frame of a round tower's wall. */
static void push_round_wall(model *m, double radius, double degrees) {
    push(m, around(radius, degrees, 0), V(0, degrees, 0));
}

static void lighthouse(model *m) {
    lathe(m, ORIGIN, 12,
          LIST(level, {2.9, 0, STONE}, {2.8, 0.7, STONE}, {2.45, 0.8, WHITE}, {2.23, 3.5, RED},
               {2.06, 5.6, WHITE}, {1.89, 7.7, RED}, {1.72, 9.8, WHITE}, {1.6, 11.3, WHITE},
               {2.35, 12, NAVY}, {2.4, 12.25, STONE}));
    railing(m, NAVY, 12.25, 2.25, 12);
    lathe(m, V(0, 12.25, 0), 8,
          LIST(level, {1.3, 0, WHITE}, {1.3, 0.8, WHITE}, {1.15, 0.8, LAMPLIGHT}, {1.15, 2.4, NAVY},
               {1.6, 2.4, RED}, {1.6, 2.55, RED}, {0.9, 3.3, RED}, {0.2, 3.7, NAVY},
               {0.12, 3.9, NAVY}, {0.26, 4.1, NAVY}, {0.06, 4.35, NAVY}, {0, 5, NAVY}));
    for (int i = 0; i < 8; i++) {
        double degrees = 22.5 + 45 * i;
        beam(m, NAVY, around(1.17, degrees, 13), around(1.17, degrees, 14.7), 0.1);
    }
    push_round_wall(m, 2.32, 0);
    door(m, NAVY, 0, 0.4);
    tapered_box(m, STONE, V(0, 0, 0.5), V(1.8, 0.4, 1.1), 0.04);
    pop(m);
    for (int i = 0; i < 8; i++) {
        int storey = i / 2;
        push_round_wall(m, 2.08 - 0.165 * storey, 60 * (storey % 2) + 180 * (i % 2));
        window(m, 0, 4.1 + 2.05 * storey, 0.6, 0.9);
        pop(m);
    }
}

static void clock_face(model *m, double y) {
    round_window(m, NAVY, 0, y, 0.95);
    beam(m, OCHRE, V(0, y, 0.07), V(0.35, y + 0.45, 0.07), 0.08);
    beam(m, OCHRE, V(0, y, 0.07), V(-0.36, y + 0.2, 0.07), 0.1);
}

static void tower(model *m) {
    shell shaft = {.width = 3.6, .depth = 3.6};
    tapered_box(m, STONE, ORIGIN, V(4, 0.8, 4), 0.08);
    box(m, PLASTER, V(0, 0.8, 0), V(3.6, 12.2, 3.6));
    bevelled_box(m, STONE, V(0, 4, 0), V(3.95, 0.3, 3.95), 0.06);
    bevelled_box(m, STONE, V(0, 9.8, 0), V(4.05, 0.3, 4.05), 0.06);
    bevelled_box(m, WHITE, V(0, 12.8, 0), V(4.2, 0.35, 4.2), 0.08);
    for (side which = FRONT; which <= LEFT; which++) {
        push_wall(m, &shaft, which);
        for (int i = 0; i < 15; i++) { /* corner stones, long and short by turns */
            double size = i % 2 ? 0.45 : 0.7, inset = size / 2 - 0.05;
            box(m, vary(STONE, i), V(1.8 - inset, 0.8 + 0.6 * i, -inset), V(size, 0.6, size));
        }
        if (which == FRONT) door(m, TIMBER, 0, 0.4);
        window(m, 0, 5.1, 0.7, 1.3);
        clock_face(m, 8.4);
        for (int hand = -1; hand <= 1; hand += 2) {
            arch(m, WHITE, V(hand * 0.7, 10.4, 0), V(1.1, 2.1, 0.14));
            arch(m, IRON, V(hand * 0.7, 10.5, 0), V(0.8, 1.85, 0.2));
        }
        pop(m);
    }
    tapered_box(m, STONE, V(0, 0, 2.2), V(1.8, 0.4, 0.9), 0.04);
    lathe(m, V(0, 13.15, 0), 4,
          LIST(level, {3.1, 0, TEAL}, {1.9, 0.9, TEAL}, {0.15, 5, OCHRE}, {0.3, 5.25, OCHRE},
               {0, 5.6, OCHRE}));
    pennant(m, RED, V(0, 18.6, 0), 1.1);
}

/* One sail, pointing up from the hub. */
static void mill_sail(model *m) {
    beam(m, TIMBER, ORIGIN, V(0, 5.45, 0), 0.2);
    box(m, WHITE, V(0.78, 1.35, -0.04), V(1.3, 3.95, 0.04));
    beam(m, WOOD, V(1.45, 1.3, 0), V(1.45, 5.35, 0), 0.09);
    for (int bar = 0; bar < 7; bar++)
        beam(m, WOOD, V(-0.3, 1.35 + 0.66 * bar, 0.01), V(1.5, 1.35 + 0.66 * bar, 0.01), 0.07);
}

static void windmill(model *m) {
    lathe(m, ORIGIN, 8,
          LIST(level, {3, 0, STONE}, {2.8, 2.8, TIMBER}, {3.7, 3, WOOD}, {3.7, 3.15, PLANK},
               {2.6, 3.15, WHITE}, {1.75, 8.6, TIMBER}, {2.1, 8.7, TIMBER}, {2.15, 9, TILE},
               {1.9, 10, TILE}, {1.15, 10.9, TILE}, {0, 11.4, TILE}));
    railing(m, WOOD, 3.15, 3.55, 8);
    push_round_wall(m, 2.72, 0);
    door(m, TEAL, 0, 0);
    pop(m);
    for (int i = 0; i < 4; i++) {
        push_round_wall(m, 2.15, 90 * i);
        window(m, 0, 4.6, 0.7, 1);
        pop(m);
        push_round_wall(m, 1.84, 45 + 90 * i);
        window(m, 0, 6.8, 0.55, 0.8);
        pop(m);
    }
    rod(m, TIMBER, V(0, 9.6, 1), V(0, 9.6, 2.7), 0.28);
    begin_part(m, "Sails", V(0, 9.6, 2.75));
    spin_part(m, "turn", V(0, 0, 1), 8);
    rod(m, RED, V(0, 0, -0.2), V(0, 0, 0.3), 0.45);
    for (int i = 0; i < 4; i++) {
        push(m, ORIGIN, V(0, 0, 35 + 90 * i));
        mill_sail(m);
        pop(m);
    }
    end_part(m);
}

const recipe landmark_recipes[] = {
    {"lighthouse", "buildings", lighthouse},
    {"tower", "buildings", tower},
    {"windmill", "buildings", windmill},
    {0},
};
