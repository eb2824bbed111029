#include "joinery.h"

void walls(model *m, const shell *s) {
    double x = s->width / 2, z = s->depth / 2;
    prism(
        m, s->wall, -z, z,
        LIST(point2, {-x, 0.5}, {x, 0.5}, {x, s->eaves}, {0, s->eaves + s->rise}, {-x, s->eaves}));
    box(m, STONE, ORIGIN, V(s->width + 0.12, 0.6, s->depth + 0.12));
}

/* The slope toward +X: staggered courses of tiles, each lapping over the one below. */
static void roof_slope(model *m, const shell *s, int seed) {
    double pitch = s->rise / (s->width / 2), ridge = s->eaves + s->rise;
    double run = s->width / 2 + s->overhang, z = s->depth / 2 + s->verge;
    int courses = (int)(sqrt(1 + pitch * pitch) * run / 0.65), tiles = (int)z + 1;
    for (int course = 0; course < courses; course++) {
        double inner = run * course / courses, outer = run * (course + 1) / courses;
        double high = ridge - pitch * inner, low = ridge - pitch * outer;
        double stagger = course % 2 * 0.5;
        for (int i = 0; i < tiles + course % 2; i++) {
            double from = fmax((i - stagger) / tiles, 0), to = fmin((i + 1 - stagger) / tiles, 1);
            prism(m, vary(s->roof, seed + course * 16 + i), z * (2 * from - 1), z * (2 * to - 1),
                  LIST(point2, {inner, high}, {outer, low}, {outer, low + 0.26},
                       {inner, high + 0.14}));
        }
    }
    double edge = run + 0.03, low = ridge - pitch * edge;
    for (int end = -1; end <= 1 && s->verge > 0; end += 2) {
        prism(m, s->trim, end * z - 0.07, end * z + 0.07,
              LIST(point2, {0, ridge - 0.22}, {edge, low - 0.12}, {edge, low + 0.32},
                   {0, ridge + 0.3}));
    }
}

void roof(model *m, const shell *s) {
    for (int half = 0; half < 2; half++) {
        push_yaw(m, 180 * half);
        roof_slope(m, s, 200 * half);
        pop(m);
    }
    double z = s->depth / 2 + s->verge - 0.02, y = s->eaves + s->rise + 0.1;
    rod(m, vary(s->roof, 7), V(0, y, -z), V(0, y, z), 0.17);
}

void push_wall(model *m, const shell *s, side which) {
    double out = (which == FRONT || which == BACK ? s->depth : s->width) / 2;
    double degrees = 90 * (int)which;
    push(m, around(out, degrees, 0), V(0, degrees, 0));
}

void window(model *m, double x, double y, double width, double height) {
    box(m, WHITE, V(x, y, 0), V(width, height, 0.12));
    box(m, GLASS, V(x, y + 0.08, 0), V(width - 0.2, height - 0.18, 0.16));
    box(m, WHITE, V(x, y + 0.04, 0), V(0.06, height - 0.08, 0.2));
    box(m, WHITE, V(x, y + height * 0.55, 0), V(width - 0.08, 0.06, 0.2));
    box(m, WHITE, V(x, y - 0.08, 0), V(width + 0.16, 0.1, 0.3));
}

void shuttered_window(model *m, colour shutters, double x, double y) {
    window(m, x, y, 0.8, 1.1);
    for (int hand = -1; hand <= 1; hand += 2)
        box(m, shutters, V(x + hand * 0.58, y + 0.04, 0), V(0.32, 1.04, 0.1));
}

void round_window(model *m, colour pane, double x, double y, double radius) {
    push(m, V(x, y, 0), V(90, 0, 0));
    lathe(m, ORIGIN, 10,
          LIST(level, {radius, -0.1, WHITE}, {radius, 0.1, WHITE}, {radius * 0.75, 0.1, WHITE},
               {radius * 0.75, 0.04, pane}));
    pop(m);
}

void arch(model *m, colour paint, ens_vec3 foot, ens_vec3 size) {
    double radius = size.x / 2, spring = foot.y + size.y - radius;
    point2 outline[9] = {{foot.x - radius, foot.y}, {foot.x + radius, foot.y}};
    for (int i = 0; i <= 6; i++) {
        ens_sin_cos angle = ens_sin_cos_degrees(30 * i);
        outline[2 + i] = (point2){foot.x + radius * angle.cos, spring + radius * angle.sin};
    }
    prism(m, paint, foot.z - size.z / 2, foot.z + size.z / 2, outline, 9);
}

void door(model *m, colour paint, double x, double y) {
    arch(m, WHITE, V(x, y + 0.1, 0), V(1.3, 2.4, 0.2));
    arch(m, paint, V(x, y + 0.3, 0), V(1, 2.05, 0.26));
    box(m, OCHRE, V(x + 0.3, y + 1.2, 0.15), V(0.09, 0.09, 0.08));
    tapered_box(m, STONE, V(x, y, 0.2), V(1.5, 0.32, 0.6), 0.03);
}

void flower_box(model *m, double x, double y) {
    box(m, WOOD, V(x, y - 0.3, 0.2), V(0.9, 0.22, 0.26));
    for (int i = -1; i <= 1; i++)
        boulder(m, i ? RED : LEAF, V(x + 0.28 * i, y - 0.1, 0.22), V(0.34, 0.2, 0.28), i);
}

void chimney(model *m, ens_vec3 foot, double height) {
    box(m, STONE, foot, V(0.65, height, 0.65));
    bevelled_box(m, PAVING, V(foot.x, foot.y + height, foot.z), V(0.85, 0.2, 0.85), 0.04);
    lathe(m, V(foot.x, foot.y + height + 0.2, foot.z), 6,
          LIST(level, {0.2, 0, TILE}, {0.16, 0.35, IRON}));
}

void awning(model *m, colour stripe, ens_vec3 top, double width, double reach) {
    int stripes = 2 * (int)(width / 0.8) + 1;
    double step = width / stripes, drop = -0.45 * reach;
    push(m, top, V(0, -90, 0));
    for (int i = 0; i < stripes; i++) {
        double from = i * step - width / 2;
        prism(m, i % 2 ? WHITE : stripe, from, from + step,
              LIST(point2, {0, -0.06}, {reach, drop - 0.2}, {reach, drop}, {0, 0}));
    }
    pop(m);
}

void masonry(model *m, colour paint, ens_vec3 foot, ens_vec3 size, int courses, int stones) {
    double height = size.y / courses;
    push(m, foot, V(90, 0, 0));
    for (int course = 0; course < courses; course++) {
        double stagger = course % 2 * 0.5;
        for (int i = 0; i < stones + course % 2; i++) {
            double from = fmax((i - stagger) / stones, 0), to = fmin((i + 1 - stagger) / stones, 1);
            ens_vec3 middle = V(size.x * (from + to - 1) / 2, 0, -height * (course + 0.5));
            tapered_box(m, vary(paint, course * 16 + i), middle,
                        V(size.x * (to - from), size.z, height), 0.05);
        }
    }
    pop(m);
}

void railing(model *m, colour paint, double y, double radius, int posts) {
    for (int i = 0; i < posts; i++) {
        double from = (i + 0.5) * 360 / posts, to = (i + 1.5) * 360 / posts;
        beam(m, paint, around(radius, from, y), around(radius, from, y + 1), 0.09);
        beam(m, paint, around(radius, from, y + 0.92), around(radius, to, y + 0.92), 0.07);
        beam(m, paint, around(radius, from, y + 0.5), around(radius, to, y + 0.5), 0.04);
    }
}

void pennant(model *m, colour paint, ens_vec3 foot, double height) {
    push(m, foot, ORIGIN);
    rod(m, IRON, ORIGIN, V(0, height, 0), 0.035);
    ens_vec3 tip = V(-1.2 * height, 0.7 * height, 0);
    cloth(m, paint, V(0, 0, 0.12 * height),
          (ens_vec3[]){V(0, 0.5 * height, 0), V(0, 0.95 * height, 0), tip, tip});
    pop(m);
}
