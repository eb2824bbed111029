/* Things with named parts that turn. */
#include "joinery.h"
#include "themes.h"

/* Four chords that meet at the tip, laced with diagonals. */
static void lattice(model *m, colour paint, ens_vec3 tip) {
    const ens_vec3 heels[] = {V(-0.6, 0, 0), V(0.6, 0, 0), V(0.6, 0.8, 0.4), V(-0.6, 0.8, 0.4)};
    for (int i = 0; i < 4; i++) {
        beam(m, paint, heels[i], tip, 0.15);
        for (int bay = 0; bay < 6; bay++) {
            beam(m, paint, between(heels[(i + bay % 2) % 4], tip, bay / 7.0),
                 between(heels[(i + 1 - bay % 2) % 4], tip, (bay + 1) / 7.0), 0.08);
        }
    }
}

/* A pallet in slings, whose boards are 4 m below the pivot. */
static void crane_hook(model *m) {
    rod(m, IRON, ORIGIN, V(0, -1.6, 0), 0.035);
    bevelled_box(m, RED, V(0, -2, 0), V(0.3, 0.5, 0.36), 0.08);
    box(m, WOOD, V(0, -4.14, 0), V(1.7, 0.14, 1.7));
    for (int i = 0; i < 4; i++) {
        double degrees = 45 + 90 * i;
        rod(m, ROPE, around(0.8, degrees, -2.9), V(0, -1.95, 0), 0.03);
        rod(m, ROPE, around(0.8, degrees, -2.9), around(1.1, degrees, -4), 0.03);
    }
}

static void crane(model *m) {
    lathe(m, ORIGIN, 8,
          LIST(level, {1.5, 0, STONE}, {1.4, 0.6, STONE}, {1, 0.6, IRON}, {0.75, 1.9, IRON},
               {1.15, 2, IRON}, {1.15, 2.2, IRON}));
    begin_part(m, "Cab", V(0, 2.2, 0));
    shell cab = {2, 2.2, 2, 0.5, TEAL, SLATE, WHITE, 0.15, 0.15};
    box(m, IRON, V(0, 0, 0.2), V(2.2, 0.2, 3.4));
    bevelled_box(m, STONE, V(0, 0.2, 1.6), V(1.8, 0.9, 0.6), 0.08);
    push(m, V(0, 0, 0.2), ORIGIN);
    prism(m, TEAL, -1.1, 1.1, LIST(point2, {-1, 0.2}, {1, 0.2}, {1, 2}, {0, 2.5}, {-1, 2}));
    roof(m, &cab);
    for (side which = RIGHT; which <= LEFT; which++) {
        push_wall(m, &cab, which);
        window(m, 0, 0.9, 1.2, 0.8);
        pop(m);
    }
    pop(m);
    ens_vec3 mast = V(0, 4.8, 0.7), heel = V(0, 0.3, -1.4), tip = V(0, 6.7, -5.1);
    for (int hand = -1; hand <= 1; hand += 2) beam(m, OCHRE, V(hand * 0.7, 2.1, 0.4), mast, 0.16);
    rod(m, IRON, mast, V(0, 1.1, 1.8), 0.035);
    begin_part(m, "Jib", heel);
    lattice(m, OCHRE, tip);
    rod(m, IRON, tip, ens_vec3_sub(mast, heel), 0.035);
    rod(m, IRON, V(-0.14, tip.y, tip.z), V(0.14, tip.y, tip.z), 0.34);
    begin_part(m, "Hook", tip);
    crane_hook(m);
    end_part(m);
    end_part(m);
    end_part(m);
}

static void pump(model *m) {
    lathe(m, ORIGIN, 8, LIST(level, {0.55, 0, STONE}, {0.5, 0.25, STONE}));
    lathe(m, V(0, 0.25, 0), 8,
          LIST(level, {0.26, 0, TEAL}, {0.16, 0.2, TEAL}, {0.16, 0.8, OCHRE}, {0.22, 0.86, TEAL},
               {0.22, 1.35, OCHRE}, {0.28, 1.4, TEAL}, {0.06, 1.6, OCHRE}, {0, 1.8, OCHRE}));
    rod(m, TEAL, V(0, 1.25, 0), V(0, 1.25, 0.65), 0.08);
    rod(m, OCHRE, V(0, 1.33, 0.65), V(0, 1.02, 0.65), 0.095);
    lathe(
        m, V(0, 0, 0.9), 8,
        LIST(level, {0.5, 0, STONE}, {0.62, 0.55, PAVING}, {0.5, 0.55, STONE}, {0.48, 0.42, BLUE}));
    begin_part(m, "Handle", V(0, 1.55, -0.2));
    beam(m, IRON, ORIGIN, V(0, 0, -0.25), 0.06);
    beam(m, IRON, V(0, 0, -0.25), V(0, -0.55, -0.6), 0.06);
    rod(m, WOOD, V(0, -0.5, -0.57), V(0, -0.8, -0.76), 0.055);
    end_part(m);
}

static void turret(model *m) {
    lathe(m, ORIGIN, 8,
          LIST(level, {1.4, 0, STONE}, {1.25, 0.5, PAVING}, {0.9, 0.5, IRON}, {0.9, 0.65, IRON}));
    begin_part(m, "Swivel", V(0, 0.65, 0));
    cylinder(m, WOOD, ORIGIN, 8, 1, 0.15);
    push_yaw(m, 90);
    for (int hand = -1; hand <= 1; hand += 2) {
        prism(m, RED, hand * 0.46 - 0.1, hand * 0.46 + 0.1,
              LIST(point2, {-0.75, 0.15}, {0.65, 0.15}, {0.3, 1.05}, {-0.2, 1.05}));
    }
    pop(m);
    begin_part(m, "Barrel", V(0, 0.85, 0));
    rod(m, OCHRE, V(-0.64, 0, 0), V(0.64, 0, 0), 0.12);
    push(m, ORIGIN, V(-90, 0, 0));
    lathe(m, ORIGIN, 8,
          LIST(level, {0.1, -0.95, IRON}, {0.08, -0.8, IRON}, {0.35, -0.6, IRON},
               {0.33, 0.4, OCHRE}, {0.32, 0.55, IRON}, {0.22, 1.6, OCHRE}, {0.3, 1.7, OCHRE},
               {0.3, 1.82, IRON}, {0.17, 1.82, IRON}, {0.17, 1.4, IRON}));
    pop(m);
    end_part(m);
    end_part(m);
}

static void wing(model *m, colour paint, ens_vec3 middle, double span, double chord) {
    double x = span / 2, z = chord / 2;
    push(m, middle, ORIGIN);
    slab(m, paint, 0.1,
         LIST(ens_vec3, V(x - z, 0, z), V(x, 0, z / 3), V(x, 0, -z / 2), V(x - z, 0, -z),
              V(z - x, 0, -z), V(-x, 0, -z / 2), V(-x, 0, z / 3), V(z - x, 0, z)));
    pop(m);
}

/* A seaplane on floats. */
static void craft(model *m) {
    push(m, V(0, 1.5, 0), V(-90, 0, 0));
    lathe(m, ORIGIN, 8,
          LIST(level, {0.1, -2.8, OCHRE}, {0.36, -1.3, TEAL}, {0.43, -0.9, OCHRE}, {0.56, 0, OCHRE},
               {0.56, 1.1, TEAL}, {0.5, 1.6, IRON}, {0.3, 1.7, IRON}));
    pop(m);
    tapered_box(m, GLASS, V(0, 1.9, -0.2), V(0.75, 0.45, 1.3), 0.12);
    wing(m, OCHRE, V(0, 2.35, -0.4), 6.4, 1.3);
    wing(m, OCHRE, V(0, 1.55, 2.4), 2.2, 0.7);
    push_yaw(m, -90);
    prism(m, TEAL, -0.05, 0.05, LIST(point2, {1.8, 1.6}, {2.8, 1.5}, {2.9, 2.5}, {2.5, 2.5}));
    pop(m);
    for (int hand = -1; hand <= 1; hand += 2) {
        box(m, TEAL, V(hand * 2.2, 2.33, -0.4), V(0.5, 0.14, 1.34));
        beam(m, IRON, V(hand * 0.45, 1.3, -0.4), V(hand * 1.8, 2.35, -0.4), 0.06);
        beam(m, IRON, V(hand * 0.3, 1.2, -0.9), V(hand * 0.9, 0.4, -1), 0.07);
        beam(m, IRON, V(hand * 0.3, 1.2, 0.2), V(hand * 0.9, 0.4, 0.3), 0.07);
        bevelled_box(m, WHITE, V(hand * 0.9, 0, -0.3), V(0.5, 0.46, 3), 0.17);
    }
    begin_part(m, "Propeller", V(0, 1.5, -1.78));
    spin_part(m, "fly", V(0, 0, 1), 0.25);
    rod(m, OCHRE, V(0, 0, 0.1), V(0, 0, -0.18), 0.14);
    push(m, ORIGIN, V(0, 0, 30));
    bevelled_box(m, TIMBER, V(0, -0.9, 0), V(0.18, 1.8, 0.06), 0.02);
    pop(m);
    end_part(m);
}

/* Two rails on posts, round a square deck. */
static void guard_rail(model *m, double half, double y) {
    for (int quarter = 0; quarter < 4; quarter++) {
        push_yaw(m, 90 * quarter);
        for (int i = 0; i < 8; i++)
            box(m, WHITE, V(half * (i / 4.0 - 1), y, half), V(0.14, 1.1, 0.14));
        beam(m, OCHRE, V(-half, y + 1.1, half), V(half, y + 1.1, half), 0.14);
        beam(m, WHITE, V(-half, y + 0.55, half), V(half, y + 0.55, half), 0.08);
        pop(m);
    }
}

/* A steel deck, 24 m square and 14 m up, on four braced legs. */
static void rig(model *m) {
    for (int quarter = 0; quarter < 4; quarter++) {
        push_yaw(m, 90 * quarter);
        lathe(m, V(8.5, 0, 8.5), 10,
              LIST(level, {2.3, 0, IRON}, {2.3, 5, RED}, {1.6, 6, OCHRE}, {1.6, 10.8, WHITE},
                   {2.2, 11.6, WHITE}, {2.2, 12.2, WHITE}));
        rod(m, OCHRE, V(-8.5, 6.6, 8.5), V(8.5, 6.6, 8.5), 0.4);
        for (int hand = -1; hand <= 1; hand += 2)
            rod(m, WHITE, V(hand * 8.5, 6.6, 8.5), V(0, 12.2, 8.5), 0.3);
        for (int i = -2; i <= 2; i++) box(m, WHITE, V(4.4 * i, 12.75, 11.75), V(2.2, 0.5, 0.2));
        pop(m);
    }
    box(m, TEAL, V(0, 12.2, 0), V(23.5, 1.4, 23.5));
    box(m, OCHRE, V(0, 13.6, 0), V(24, 0.3, 24));
    for (int i = 0; i < 16; i++) {
        int column = i % 4, row = i / 4;
        box(m, vary(COBBLE, i), V(5.8 * column - 8.7, 13.9, 5.8 * row - 8.7), V(5.7, 0.1, 5.7));
    }
    guard_rail(m, 11.8, 13.9);
}

static void derrick(model *m) {
    enum { BAYS = 6 };
    box(m, IRON, ORIGIN, V(6, 0.8, 6));
    for (int quarter = 0; quarter < 4; quarter++) {
        const ens_vec3 feet[] = {V(-2.5, 0.8, 2.5), V(2.5, 0.8, 2.5)};
        const ens_vec3 heads[] = {V(-0.7, 18, 0.7), V(0.7, 18, 0.7)};
        push_yaw(m, 90 * quarter);
        for (int bay = 0; bay < BAYS; bay++) {
            colour paint = bay % 2 ? WHITE : RED;
            double low = (double)bay / BAYS, high = (bay + 1.0) / BAYS;
            ens_vec3 left = between(feet[0], heads[0], high);
            ens_vec3 right = between(feet[1], heads[1], high);
            beam(m, paint, between(feet[0], heads[0], low), left, 0.34);
            beam(m, paint, left, right, 0.2);
            beam(m, paint, between(feet[bay % 2], heads[bay % 2], low), bay % 2 ? left : right,
                 0.18);
        }
        pop(m);
    }
    rod(m, IRON, V(0, 0.8, 0), V(0, 18, 0), 0.25);
    box(m, OCHRE, V(0, 18, 0), V(2.6, 0.3, 2.6));
    bevelled_box(m, RED, V(0, 18.3, 0), V(1.5, 1.3, 1.5), 0.15);
    cylinder(m, LAMPLIGHT, V(0, 19.6, 0), 6, 0.3, 0.5);
}

static void reactor(model *m) {
    lathe(m, ORIGIN, 12,
          LIST(level, {2.6, 0, IRON}, {2.6, 0.6, IRON}, {2.1, 0.6, WHITE}, {2.1, 1.8, LAMPLIGHT},
               {2.1, 2.3, WHITE}, {2.1, 3.2, TEAL}, {1.8, 4.1, TEAL}, {1.1, 4.7, OCHRE},
               {0.5, 4.9, OCHRE}, {0.5, 5.4, OCHRE}));
    for (int i = 0; i < 4; i++) {
        double degrees = 45 + 90 * i;
        rod(m, OCHRE, around(2.5, degrees, 0.3), around(2.5, degrees, 3), 0.28);
        rod(m, OCHRE, around(2.7, degrees, 3), around(1.8, degrees, 3), 0.28);
    }
}

/* A mast of coils, with a glowing ball in a claw. */
static void emitter(model *m) {
    lathe(m, ORIGIN, 8,
          LIST(level, {1.7, 0, IRON}, {1.5, 0.6, NAVY}, {0.8, 1.6, WHITE}, {0.4, 7, WHITE}));
    for (int i = 0; i < 4; i++) cylinder(m, BLUE, V(0, 2.6 + i, 0), 8, 1.35 - 0.14 * i, 0.3);
    for (int i = 0; i < 3; i++) {
        beam(m, NAVY, V(0, 6.6, 0), around(1.4, 120 * i, 7.8), 0.22);
        beam(m, NAVY, around(1.4, 120 * i, 7.8), around(0.8, 120 * i, 9.3), 0.22);
    }
    lathe(m, V(0, 7.3, 0), 8,
          LIST(level, {0.3, 0, LAMPLIGHT}, {0.8, 0.45, LAMPLIGHT}, {0.8, 1.05, LAMPLIGHT},
               {0.3, 1.5, LAMPLIGHT}));
}

static void radar(model *m) {
    bevelled_box(m, WHITE, ORIGIN, V(3, 2, 3), 0.2);
    lathe(m, V(0, 2, 0), 8, LIST(level, {1, 0, TEAL}, {0.4, 3.2, IRON}, {0.7, 3.4, IRON}));
    begin_part(m, "Dish", V(0, 5.4, 0));
    box(m, IRON, ORIGIN, V(0.6, 1.5, 0.6));
    push(m, V(0, 1.6, -0.2), V(-65, 0, 0));
    lathe(m, ORIGIN, 12,
          LIST(level, {0.5, 0, WHITE}, {1.6, 0.3, WHITE}, {2.4, 0.85, RED}, {2.25, 0.9, WHITE},
               {1.4, 0.45, WHITE}, {0.2, 0.25, WHITE}));
    rod(m, IRON, V(0, 0.2, 0), V(0, 1.7, 0), 0.07);
    cylinder(m, RED, V(0, 1.7, 0), 6, 0.22, 0.35);
    pop(m);
    end_part(m);
}

static void launcher(model *m) {
    lathe(m, ORIGIN, 8,
          LIST(level, {1.6, 0, IRON}, {1.4, 0.5, SLATE}, {0.8, 0.5, SLATE}, {0.7, 1.6, SLATE}));
    push(m, V(0, 1.1, 0.9), V(-45, 0, 0));
    bevelled_box(m, NAVY, ORIGIN, V(2.5, 2.8, 1.7), 0.12);
    box(m, OCHRE, V(0, 2, 0), V(2.56, 0.3, 1.76));
    for (int i = 0; i < 6; i++) {
        lathe(m, V(0.78 * (i % 3 - 1), 2.8, i < 3 ? -0.4 : 0.4), 6,
              LIST(level, {0.3, 0, WHITE}, {0.3, 0.35, RED}, {0.04, 0.95, RED}));
    }
    pop(m);
}

/* A delta wing with two fins. */
static void jet(model *m) {
    push(m, V(0, 0.6, 0), V(-90, 0, 0));
    lathe(m, ORIGIN, 8,
          LIST(level, {0.35, -3.2, LAMPLIGHT}, {0.5, -3, IRON}, {0.6, -2.4, RED}, {0.6, 0.8, RED},
               {0.45, 2.3, WHITE}, {0.04, 4, WHITE}));
    pop(m);
    box(m, IRON, ORIGIN, V(0.9, 0.4, 2.4));
    tapered_box(m, GLASS, V(0, 1, -1.3), V(0.7, 0.45, 1.8), 0.18);
    slab(m, RED, 0.14,
         LIST(ens_vec3, V(3.3, 0.5, 2.5), V(3.3, 0.5, 1.8), V(0, 0.5, -1.8), V(-3.3, 0.5, 1.8),
              V(-3.3, 0.5, 2.5)));
    for (int hand = -1; hand <= 1; hand += 2) {
        box(m, WHITE, V(hand * 3.2, 0.46, 1.9), V(0.3, 0.22, 1.6));
        push(m, V(hand * 0.8, 0, 0), V(0, -90, 0));
        prism(m, WHITE, -0.06, 0.06, LIST(point2, {1.1, 0.6}, {2.6, 0.6}, {3, 2}, {2.5, 2}));
        pop(m);
    }
}

const recipe machine_recipes[] = {
    {"crane", "machines", crane},     {"pump", "machines", pump},
    {"turret", "machines", turret},   {"craft", "machines", craft},
    {"rig", "machines", rig},         {"derrick", "machines", derrick},
    {"reactor", "machines", reactor}, {"emitter", "machines", emitter},
    {"radar", "machines", radar},     {"launcher", "machines", launcher},
    {"jet", "machines", jet},         {0},
};
