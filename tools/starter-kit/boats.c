/* Boats stand on their keels, bow toward -Z. */
#include "joinery.h"
#include "themes.h"

typedef struct hull {
    double length, beam, depth;
    double sheer; /* how much higher the bow is than the waist */
    double deck;  /* its height above the keel */
    colour bottom, side, stripe, rail;
} hull;

/* The plan of every hull, from transom to stem: half-breadth, rise and place along the keel. */
static const ens_vec3 stations[] = {
    {0.72, 0.55, 0.5},  {0.9, 0.25, 0.36},  {0.98, 0.05, 0.18},  {1, 0, 0},
    {0.94, 0.1, -0.16}, {0.74, 0.35, -0.3}, {0.42, 0.68, -0.42}, {0.04, 1, -0.5},
};
enum { STATIONS = ENS_COUNT(stations) };

/* The outline at `height`, from 0 at the keel to 1 at the rail, and `inset` metres inboard. */
static ring waterline(const hull *h, colour paint, double height, double inset) {
    double below = 1 - fmin(height, 1);
    double breadth = h->beam / 2 * (1 - 0.7 * below * below) - inset;
    double length = h->length * (1 - 0.2 * below) - 3 * inset;
    ring outline = {.paint = paint};
    for (int i = 0; i < STATIONS; i++) {
        ens_vec3 at = V(stations[i].x * breadth, height * (h->depth + h->sheer * stations[i].y),
                        stations[i].z * length);
        outline.points[i] = at;
        outline.points[2 * STATIONS - 1 - i] = V(-at.x, at.y, at.z);
    }
    return outline;
}

static void make_hull(model *m, const hull *h) {
    double plank = 0.04 * h->beam;
    ring deck = waterline(h, PLANK, h->deck / (h->depth + h->sheer), 1.5 * plank);
    for (int i = 0; i < 2 * STATIONS; i++) deck.points[i].y = h->deck;
    ring rings[] = {waterline(h, h->bottom, 0, 0),
                    waterline(h, h->bottom, 0.22, 0),
                    waterline(h, h->side, 0.42, 0),
                    waterline(h, vary(h->side, 1), 0.58, 0),
                    waterline(h, h->stripe, 0.74, 0),
                    waterline(h, h->side, 0.87, 0),
                    waterline(h, h->rail, 0.95, 0),
                    waterline(h, h->rail, 0.95, -plank / 2),
                    waterline(h, h->rail, 1, -plank / 2),
                    waterline(h, WOOD, 1, plank),
                    deck};
    loft(m, 2 * STATIONS, rings, (int)ENS_COUNT(rings));
    beam(m, h->rail, V(0, 0.15, -0.4 * h->length),
         V(0, 1.08 * (h->depth + h->sheer), -0.508 * h->length), 1.6 * plank);
}

static void rope(model *m, ens_vec3 from, ens_vec3 to) {
    rod(m, ROPE, from, to, 0.028);
}

static void rowboat(model *m) {
    make_hull(m, &(hull){3.6, 1.5, 0.7, 0.2, 0.36, TIMBER, WOOD, WHITE, PLANK});
    box(m, WHITE, V(0, 0.5, 0.9), V(1.2, 0.06, 0.32));
    box(m, WHITE, V(0, 0.5, -0.3), V(1.3, 0.06, 0.32));
    for (int hand = -1; hand <= 1; hand += 2) {
        push(m, V(hand * 0.35, 0.72, 0.3), V(-6, hand * 9, 0));
        rod(m, PLANK, V(0, 0, -1.2), V(0, 0, 1.2), 0.035);
        box(m, RED, V(0, -0.02, 1.45), V(0.2, 0.04, 0.55));
        pop(m);
    }
}

static void sailboat(model *m) {
    make_hull(m, &(hull){5.6, 2.1, 1.05, 0.3, 0.7, NAVY, WHITE, TEAL, WOOD});
    bevelled_box(m, WHITE, V(0, 0.65, -0.4), V(1.1, 0.65, 1.5), 0.12);
    box(m, WOOD, V(0, 0.85, 1.6), V(1.6, 0.07, 0.4));
    ens_vec3 head = V(0, 7, -0.8), tack = V(0, 1.8, -0.8), clew = V(0.8, 1.9, 2.5);
    ens_vec3 stem = V(0, 1.45, -2.8), hounds = V(0, 6.1, -0.85);
    rod(m, WOOD, V(0, 0.7, -0.8), head, 0.07);
    rod(m, WOOD, tack, clew, 0.055);
    cloth(m, WHITE, V(0.35, 0, 0), (ens_vec3[]){V(0, 1.9, -0.75), clew, head, head});
    cloth(m, CORAL, V(0.3, 0, 0), (ens_vec3[]){stem, V(0.55, 1.6, -0.95), hounds, hounds});
    rope(m, clew, V(0, 1.2, 2.75));
    rope(m, hounds, V(-1, 1.05, -0.4));
    rope(m, hounds, V(1, 1.05, -0.9));
    pennant(m, RED, head, 0.55);
}

static void wheelhouse(model *m) {
    shell cabin = {.width = 1.7, .depth = 1.9};
    push(m, V(0, 1.1, 1.3), ORIGIN);
    bevelled_box(m, WHITE, ORIGIN, V(1.7, 2, 1.9), 0.06);
    bevelled_box(m, RED, V(0, 1.97, -0.05), V(2.05, 0.16, 2.4), 0.06);
    for (side which = FRONT; which <= LEFT; which++) {
        push_wall(m, &cabin, which);
        box(m, GLASS, V(-0.36, 1.15, 0), V(0.56, 0.56, 0.06));
        box(m, GLASS, V(0.36, 1.15, 0), V(0.56, 0.56, 0.06));
        pop(m);
    }
    lathe(m, V(0, 2.1, 0.4), 8,
          LIST(level, {0.25, 0, OCHRE}, {0.25, 0.6, IRON}, {0.25, 0.85, IRON}));
    pop(m);
}

static void fishing_boat(model *m) {
    make_hull(m, &(hull){7.6, 3, 1.55, 0.65, 1.15, RED, TEAL, WHITE, WHITE});
    wheelhouse(m);
    ens_vec3 head = V(0, 5.8, -1.6), derrick = V(0, 4.3, 0.5);
    rod(m, WOOD, V(0, 1.1, -1.6), head, 0.09);
    rod(m, WOOD, V(0, 2, -1.6), derrick, 0.06);
    rod(m, WOOD, V(-0.7, 4.8, -1.6), V(0.7, 4.8, -1.6), 0.045);
    rope(m, head, derrick);
    rope(m, head, V(0, 2.3, -3.8));
    pennant(m, OCHRE, head, 0.6);
    box(m, WOOD, V(0.4, 1.15, -0.6), V(0.9, 0.5, 0.7));
    puff(m, NAVY, V(-0.5, 1.15, -0.7), V(0.9, 0.5, 1.2), 4); /* a heap of nets */
    for (int hand = -1; hand <= 1; hand += 2) {
        rope(m, head, V(hand * 1.4, 1.6, -1.1));
        for (int i = 0; i < 3; i++)
            puff(m, AUTUMN, V(hand * 1.6, 0.95, 0.9 * i - 0.6), V(0.32, 0.5, 0.32), i);
    }
}

/* Shrouds from the rail to the top, with ratlines across them. */
static void shrouds(model *m, double x, double top) {
    ens_vec3 head = V(0.1 * x, top, 0), fore = V(x, 2.9, 0.2), aft = V(x, 2.9, 1.4);
    for (int i = 0; i < 3; i++) rope(m, between(fore, aft, i / 2.0), head);
    for (int i = 1; i < 7; i++) rope(m, between(fore, head, i / 8.0), between(aft, head, i / 8.0));
}

static void square_rig(model *m, double z, double height, double width) {
    push(m, V(0, 0, z), ORIGIN);
    lathe(m, ORIGIN, 6, LIST(level, {0.2, 2, WOOD}, {0.08, height, WOOD}));
    double yards[] = {4.3, 0.56 * height, 0.78 * height, 0.94 * height};
    cylinder(m, TIMBER, V(0, yards[1] + 0.15, 0.1), 8, 0.55, 0.14);
    shrouds(m, 2.05, yards[1]);
    shrouds(m, -2.05, yards[1]);
    push_yaw(m, 25); /* the yards are braced round to the wind */
    for (int i = 1; i < 4; i++) {
        double low = width / 2 * (1.2 - 0.2 * i), high = width / 2 * (1 - 0.2 * i + 0.02);
        double foot = yards[i - 1] + 0.3, head = yards[i];
        rod(m, TIMBER, V(-high - 0.3, head, -0.25), V(high + 0.3, head, -0.25), 0.07);
        cloth(m, WHITE, V(0, 0, -0.25 * (head - foot)),
              (ens_vec3[]){V(-low, foot, -0.35), V(low, foot, -0.35), V(high, head, -0.3),
                           V(-high, head, -0.3)});
    }
    pop(m);
    pennant(m, RED, V(0, height, 0), 1.2);
    pop(m);
}

static void stern_cabin(model *m) {
    shell cabin = {.width = 3.1, .depth = 2.8};
    push(m, V(0, 2.3, 5.2), ORIGIN);
    box(m, RED, ORIGIN, V(3.1, 2, 2.8));
    bevelled_box(m, PLANK, V(0, 2, 0), V(3.5, 0.18, 3.2), 0.05);
    for (side which = FRONT; which <= LEFT; which++) {
        push_wall(m, &cabin, which);
        window(m, -0.7, 1.15, 0.7, 0.65);
        window(m, 0.7, 1.15, 0.7, 0.65);
        box(m, OCHRE, V(0, 2.7, 0), V(which == FRONT || which == BACK ? 3.2 : 2.7, 0.1, 0.1));
        for (int i = 0; i < 5; i++) box(m, TIMBER, V(0.68 * i - 1.4, 2.18, 0), V(0.08, 0.52, 0.08));
        pop(m);
    }
    pop(m);
}

static void ship(model *m) {
    make_hull(m, &(hull){14.5, 4.4, 2.9, 0.9, 2.3, RED, NAVY, OCHRE, WOOD});
    stern_cabin(m);
    box(m, TIMBER, V(0, 2.3, -0.8), V(1.5, 0.25, 1.7));
    square_rig(m, 1.6, 14.5, 7);
    square_rig(m, -3.2, 12.8, 6.2);
    ens_vec3 bowsprit = V(0, 5, -10.6), fore_top = V(0, 11, -3.9), clew = V(-1.7, 4.7, -6.8);
    rod(m, WOOD, V(0, 3.3, -6), bowsprit, 0.11);
    cloth(m, WHITE, V(-0.5, 0, -0.3), (ens_vec3[]){V(0, 5.05, -10.2), clew, fore_top, fore_top});
    rope(m, clew, V(-1.75, 3.15, -4));
    rope(m, bowsprit, V(0, 11.7, -3.2));
    rope(m, bowsprit, V(0, 1.8, -6.6));
    rope(m, V(0, 12.6, -3.2), V(0, 14.2, 1.6));
    rope(m, V(0, 14.2, 1.6), V(0, 5, 6.6));
}

const recipe boat_recipes[] = {
    {"rowboat", "boats", rowboat},
    {"sailboat", "boats", sailboat},
    {"fishing-boat", "boats", fishing_boat},
    {"ship", "boats", ship},
    {0},
};
