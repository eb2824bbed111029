/* Homes, shops and the warehouse. */
#include "joinery.h"
#include "themes.h"

static void dormer(model *m, const shell *house, double z, double y) {
    shell s = {1.3, 1.8, 1.3, 0.5, house->wall, house->roof, house->trim, 0.15, 0.1};
    push(m, V(house->width / 2 - 1.25, y, z), V(0, 90, 0));
    prism(m, s.wall, -0.9, 0.9,
          LIST(point2, {-0.65, 0}, {0.65, 0}, {0.65, 1.3}, {0, 1.8}, {-0.65, 1.3}));
    roof(m, &s);
    push_wall(m, &s, FRONT);
    window(m, 0, 0.55, 0.7, 0.75);
    pop(m);
    pop(m);
}

static void cottage(model *m) {
    shell s = {4.4, 6.2, 2.9, 2.1, WHITE, TILE, TIMBER, 0.3, 0.3};
    push_yaw(m, -90); /* its long side is its front */
    walls(m, &s);
    roof(m, &s);
    dormer(m, &s, 0, 3.1);
    chimney(m, V(-0.3, 4.2, 2.1), 1.6);
    for (side which = FRONT; which <= LEFT; which++) {
        push_wall(m, &s, which);
        if (which == FRONT || which == BACK) {
            shuttered_window(m, TEAL, 0, 1.2);
            round_window(m, GLASS, 0, 3.7, 0.38);
        } else {
            shuttered_window(m, TEAL, -1.9, 1.2);
            shuttered_window(m, TEAL, 1.9, 1.2);
        }
        if (which == RIGHT) {
            door(m, TEAL, 0, 0);
            flower_box(m, -1.9, 1.2);
            flower_box(m, 1.9, 1.2);
        }
        pop(m);
    }
    pop(m);
}

static void timber_frame(model *m, double width, double sill, double plate) {
    double x = width / 2;
    box(m, TIMBER, V(0, sill - 0.12, 0), V(width + 0.2, 0.26, 0.2));
    box(m, TIMBER, V(0, plate - 0.2, 0), V(width, 0.2, 0.14));
    box(m, TIMBER, V(x - 0.04, sill, -0.04), V(0.24, plate - sill, 0.24));
    box(m, TIMBER, V(0, sill, 0), V(0.16, plate - sill, 0.12));
    for (int hand = -1; hand <= 1; hand += 2) {
        box(m, TIMBER, V(hand * 1.5, sill, 0), V(0.16, plate - sill, 0.12));
        beam(m, TIMBER, V(hand * (x - 0.1), sill, -0.02), V(hand * 1.55, plate - 0.15, -0.02),
             0.14);
        window(m, hand * 0.75, sill + 0.75, 0.9, 1.15);
    }
}

static void inn(model *m) {
    shell lower = {.width = 5.2, .depth = 5.6};
    shell upper = {5.8, 6.2, 5.4, 3.1, PLASTER, TILE, TIMBER, 0.35, 0.4};
    box(m, STONE, ORIGIN, V(lower.width, 3, lower.depth));
    prism(m, upper.wall, -3.1, 3.1,
          LIST(point2, {-2.9, 3}, {2.9, 3}, {2.9, 5.4}, {0, 8.5}, {-2.9, 5.4}));
    roof(m, &upper);
    dormer(m, &upper, 0.6, 5.6);
    chimney(m, V(-1.2, 6.6, -1.4), 2.2);
    for (side which = FRONT; which <= LEFT; which++) {
        bool gable = which == FRONT || which == BACK;
        push_wall(m, &upper, which);
        timber_frame(m, gable ? upper.width : upper.depth, 3, upper.eaves);
        if (gable) {
            window(m, 0, 5.85, 0.9, 1);
            box(m, TIMBER, V(0, 7.05, 0), V(2.4, 0.16, 0.14));
            box(m, TIMBER, V(-0.8, 5.4, 0), V(0.16, 1.7, 0.12));
            box(m, TIMBER, V(0.8, 5.4, 0), V(0.16, 1.7, 0.12));
        }
        pop(m);
        push_wall(m, &lower, which);
        shuttered_window(m, RED, 1.2, 1.15);
        if (which == FRONT) door(m, RED, -1.2, 0);
        if (which != FRONT) shuttered_window(m, RED, -1.2, 1.15);
        pop(m);
    }
    beam(m, IRON, V(2.75, 4.2, 3.1), V(2.75, 4.2, 4.2), 0.06);
    bevelled_box(m, OCHRE, V(2.75, 3.45, 3.75), V(0.1, 0.72, 0.72), 0.03);
}

/* Town houses are one tile wide and stand wall to wall, so their roofs stop at the party wall. */
static void town_house(model *m, const shell *s, int floors, colour accent) {
    walls(m, s);
    roof(m, s);
    chimney(m, V(0.8, s->eaves + 0.6, -1.5), s->rise);
    for (side which = FRONT; which <= LEFT; which++) {
        bool gable = which == FRONT || which == BACK;
        push_wall(m, s, which);
        for (int floor = which == FRONT ? 1 : 0; floor < floors; floor++) {
            for (int hand = -1; hand <= 1; hand += 2)
                window(m, hand * (gable ? 0.85 : 1.4), 1.3 + 2.3 * floor, 0.9, 1.25);
        }
        if (gable) box(m, WHITE, V(0, 2.85, 0), V(s->width + 0.1, 0.14, 0.2));
        if (gable) round_window(m, GLASS, 0, s->eaves + 0.65, 0.4);
        if (which == FRONT) door(m, accent, -0.95, 0);
        if (which == FRONT) window(m, 0.85, 1, 1.3, 1.3);
        pop(m);
    }
}

static void house_red(model *m) {
    shell s = {3.7, 6, 7.5, 2.1, CORAL, SLATE, WHITE, 0.12, 0};
    town_house(m, &s, 3, NAVY);
    for (int end = -1; end <= 1; end += 2) { /* crow-stepped gables */
        for (int step = 0; step < 4; step++) {
            double width = 3.86 - 0.98 * step, y = s.eaves + 0.05 + 0.62 * step;
            box(m, CORAL, V(0, y, end * 2.87), V(width, 0.62, 0.3));
            for (int hand = -1; hand <= 1; hand += 2)
                box(m, WHITE, V(hand * (width / 2 - 0.2), y + 0.62, end * 2.87), V(0.52, 0.1, 0.4));
        }
    }
}

static void house_yellow(model *m) {
    shell s = {3.7, 6, 5.4, 2.3, OCHRE, TILE, WHITE, 0.12, 0.3};
    town_house(m, &s, 2, TEAL);
    push_wall(m, &s, FRONT);
    awning(m, TEAL, V(0.85, 2.8, 0), 1.8, 0.9);
    flower_box(m, -0.85, 3.6);
    flower_box(m, 0.85, 3.6);
    pop(m);
}

static void house_blue(model *m) {
    shell s = {3.7, 6, 7.4, 2, BLUE, TILE, WHITE, 0.12, 0.3};
    town_house(m, &s, 3, RED);
    push_wall(m, &s, FRONT);
    box(m, WHITE, V(0, 3, 0.35), V(3.1, 0.14, 0.7));
    box(m, WHITE, V(0, 3.85, 0.64), V(3.1, 0.08, 0.1));
    for (int i = -4; i <= 4; i++) box(m, WHITE, V(0.37 * i, 3.14, 0.64), V(0.06, 0.72, 0.06));
    pop(m);
}

static void loading_door(model *m, double y, double width, double height) {
    box(m, WHITE, V(0, y, 0), V(width + 0.3, height + 0.15, 0.24));
    box(m, TEAL, V(0, y + 0.05, 0), V(width, height - 0.05, 0.3));
    box(m, WHITE, V(0, y + 0.02, 0), V(0.1, height, 0.38));
    for (int hand = -1; hand <= 1; hand += 2) {
        beam(m, WHITE, V(hand * (width / 2 - 0.05), y + 0.1, 0.13), V(0, y + height - 0.1, 0.13),
             0.1);
    }
}

static void warehouse(model *m) {
    shell s = {7.2, 8, 5, 3, RED, SLATE, WHITE, 0.35, 0.4};
    walls(m, &s);
    roof(m, &s);
    for (side which = FRONT; which <= LEFT; which++) {
        bool gable = which == FRONT || which == BACK;
        double half = (gable ? s.width : s.depth) / 2;
        push_wall(m, &s, which);
        for (int i = -5; i <= 5; i++) { /* battens over the joints of the boards */
            double x = half * i / 6, top = s.eaves + (gable ? s.rise * (1 - fabs(x) / half) : 0);
            box(m, vary(RED, i), V(x, 0.6, 0), V(0.1, top - 0.7, 0.08));
        }
        box(m, WHITE, V(half - 0.06, 0.6, -0.06), V(0.28, s.eaves - 0.6, 0.28));
        box(m, WHITE, V(0, 3.4, 0), V(2 * half, 0.16, 0.14));
        window(m, -2.5, 1.6, 0.9, 1.1);
        window(m, 2.5, 1.6, 0.9, 1.1);
        if (which == FRONT) {
            loading_door(m, 0.1, 2.8, 2.9);
            loading_door(m, 4, 1.6, 1.9);
            beam(m, TIMBER, V(0, 6.9, 0), V(0, 6.9, 1.5), 0.24);
            rod(m, ROPE, V(0, 6.8, 1.3), V(0, 5.4, 1.3), 0.03);
            bevelled_box(m, IRON, V(0, 5.1, 1.3), V(0.2, 0.34, 0.2), 0.06);
        } else {
            window(m, 0, 1.6, 0.9, 1.1);
        }
        pop(m);
    }
    box(m, WHITE, V(0, 7.6, 0), V(1.1, 1.3, 1.1));
    box(m, IRON, V(0, 8.35, 0), V(1.16, 0.4, 0.7));
    box(m, IRON, V(0, 8.35, 0), V(0.7, 0.4, 1.16));
    tapered_box(m, SLATE, V(0, 8.9, 0), V(1.6, 0.7, 1.6), 0.75);
}

const recipe house_recipes[] = {
    {"cottage", "buildings", cottage},
    {"house-blue", "buildings", house_blue},
    {"house-red", "buildings", house_red},
    {"house-yellow", "buildings", house_yellow},
    {"inn", "buildings", inn},
    {"warehouse", "buildings", warehouse},
    {0},
};
