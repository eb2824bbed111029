/* The controllers, the ray and the teleport's arc, drawn with the tools' pen. */
#include "editor/headset/inside.h"

#define IDLE_RAY_METRES 2.0

enum { SIDES = 10 };

static const ens_ink LANDS = {110, 235, 170, 255};

typedef struct section {
    double z, radius;
} section;

static ens_vec3 place_on(const ens_editor *editor, ens_station station, section at, int side) {
    ens_sin_cos angle = ens_sin_cos_degrees(360.0 * side / SIDES);
    ens_station own = {.at = {at.radius * angle.cos, at.radius * angle.sin, at.z}};
    return ens_in_world(editor, ens_carried(station, own)).at;
}

/* It is convex, so it needs no depth: only the faces that are turned away come first. */
static void draw_controller(const ens_editor *editor, ens_pen *pen, const ens_hand *hand) {
    static const section outline[] = {{0, 0},       {0.004, 0.009}, {0.025, 0.019},
                                      {0.05, 0.02}, {0.115, 0.013}, {0.122, 0}};
    static const ens_ink body = {88, 95, 112, 255};
    ens_station ray = ens_station_of(&hand->now.ray);
    ens_ink tip = hand->now.buttons ? ENS_INK_ACTIVE : ENS_INK_GUIDE;
    ens_pen_take(pen, ENS_LAYER_MANIPULATOR, body, 1);
    for (int is_front = 0; is_front < 2; is_front++) {
        for (size_t i = 0; i < (ENS_COUNT(outline) - 1) * SIDES; i++) {
            const section *first = &outline[i / SIDES];
            int side = (int)(i % SIDES);
            const ens_vec3 face[] = {
                place_on(editor, ray, first[0], side), place_on(editor, ray, first[0], side + 1),
                place_on(editor, ray, first[1], side + 1), place_on(editor, ray, first[1], side)};
            ens_vec3 normal = ens_vec3_normalize(
                ens_vec3_cross(ens_vec3_sub(face[2], face[0]), ens_vec3_sub(face[3], face[1])));
            if ((ens_vec3_dot(normal, ens_lens_sight(&pen->lens, face[0])) < 0) != is_front)
                continue;
            ens_pen_fill(pen, face, 4,
                         ens_ink_shaded(i / SIDES < 2 ? tip : body, 0.4 * normal.y - 0.15));
        }
    }
}

static void draw_ray(const ens_editor *editor, ens_pen *pen) {
    enum { PIECES = 8 };
    const ens_wearer *wearer = &editor->wearer;
    const ens_hand *lead = &wearer->hands[ENS_MAIN_HAND];
    if (!lead->now.is_tracked || wearer->arc.hand || wearer->hold == ENS_HOLDS_WORLD) return;
    double scale = editor->studio.room.scale.x;
    bool has_end = isfinite(wearer->reach);
    ens_station aim = ens_in_world(editor, wearer->aim);
    ens_vec3 from = ens_in_world(editor, ens_station_of(&lead->now.ray)).at;
    ens_vec3 to =
        ens_along(aim.at, ens_way_of(aim), (has_end ? wearer->reach : IDLE_RAY_METRES) * scale);
    ens_ink ink = lead->now.buttons ? ENS_INK_ACTIVE : (ens_ink){130, 195, 255, 255};

    /* It fades on the way, so that it hides nothing of what it is on. */
    for (int i = 0; i < PIECES; i++) {
        double opacity = 0.9 - (has_end ? 0.5 : 0.9) * i / PIECES;
        ens_pen_take(pen, ENS_LAYER_CORNERS, ens_ink_faded(ink, opacity), 2);
        ens_pen_line(pen, ens_between(from, to, (double)i / PIECES),
                     ens_between(from, to, (i + 1.0) / PIECES));
    }
    ens_pen_take(pen, ENS_LAYER_CORNERS, ink, 1);
    if (has_end) ens_pen_dot(pen, to, 3, 12, ink);
}

static void draw_arc(const ens_editor *editor, ens_pen *pen) {
    enum { CORNERS = 24 };
    const ens_arc *arc = &editor->wearer.arc;
    if (!arc->hand) return;
    ens_ink ink = arc->can_land ? LANDS : ENS_INK_REMOVE;
    ens_pen_take(pen, ENS_LAYER_WIRES, ink, 4);
    for (size_t i = 1; i < arc->count; i++) ens_pen_line(pen, arc->points[i - 1], arc->points[i]);
    if (!arc->can_land) return;

    /* A ring to stand in, and a post as tall as the user will be there. */
    ens_vec3 feet = arc->points[arc->count - 1], ring[CORNERS];
    double radius = fmax(0.35, 12 * ens_lens_point_size(&pen->lens, feet));
    for (int i = 0; i < CORNERS; i++) {
        ens_sin_cos angle = ens_sin_cos_degrees(360.0 * i / CORNERS);
        ring[i] = ens_along(feet, (ens_vec3){angle.cos, 0, angle.sin}, radius);
    }
    ens_pen_take(pen, ENS_LAYER_GLYPHS, ink, 2.5);
    ens_pen_fill(pen, ring, CORNERS, ens_ink_faded(ink, 0.25));
    ens_pen_loop(pen, ring, CORNERS);
    if (ens_is_life_size(editor)) return;
    ens_vec3 head = ens_along(feet, ENS_UP, editor->studio.head.at.y);
    ens_pen_line(pen, feet, head);
    ens_pen_dot(pen, head, 5, 12, ink);
}

ens_tool_picture ens_draw_marks(ens_editor *editor) {
    ens_wearer *wearer = &editor->wearer;
    ens_pen pen = {.lens = ens_view_lens(&wearer->view), .canvas = &wearer->canvas};
    ens_canvas_clear(&wearer->canvas, pen.lens.eye);
    draw_arc(editor, &pen);
    for (size_t i = ENS_HANDS; i-- > 0;) {
        if (wearer->hands[i].now.is_tracked) draw_controller(editor, &pen, &wearer->hands[i]);
    }
    draw_ray(editor, &pen);
    return ens_canvas_picture(&wearer->canvas, &pen.lens);
}
