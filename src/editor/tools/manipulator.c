/* The universal manipulator's handles. Shafts and pads are in the ensemble's frame; rings and cubes
 * are in that of the latest item. */
#include "editor/tools/state.h"

#include "format/registry.h"

/* In points from the pivot. The rings run through the gap in the shafts. */
#define SHAFT_START 18.0
#define GAP_START (ENS_RING_RADIUS - 9)
#define GAP_END (ENS_RING_RADIUS + 9)
#define CONE_START 94.0
#define CONE_END 113.0
#define CONE_RADIUS 6.0
#define PAD_START 22.0
#define PAD_END 42.0
#define CUBE_PLACE 130.0
#define CUBE_HALF 4.5

/* The sines of the angles below which a line is seen end-on, and a plane edge-on. */
#define END_ON 0.26
#define EDGE_ON 0.14

#define UNUSABLE_OPACITY 0.25

enum { CONE_SIDES = 14, MOST_SHOWN_AT_ONCE = 13 };

/* ---- Where it stands ---- */

static void take_in(ens_tools *tools, ens_manipulator *made, ens_item item, ens_bounds *places) {
    const ens_json *json = ens_item_json(tools->workspace, item);
    made->lead = item;
    made->moves = true;
    made->turns |= !(item.kind == ENS_ITEM_ZONE && ens_is_ball(json));
    if (item.kind == ENS_ITEM_PATH) {
        for (size_t i = 0; i < ens_json_count(ens_json_get(json, "points")); i++) {
            ens_bounds_add(places, ens_path_point(tools, item, i));
        }
        made->scales = true;
        return;
    }
    ens_mat4 matrix = ens_item_matrix(tools->workspace, item);
    ens_bounds_add(places, ens_origin(&matrix));
    if (!ens_is_piece(item)) return;
    bool has_body = ens_json_get(json, "mesh") || ens_item_has_inside(tools->workspace, item);
    made->scales |= has_body || !(ens_item_traits(tools, item) & ENS_TRAIT_WORLD_WIDE);
    made->scales_all |= has_body;
}

const ens_manipulator *ens_manipulator_of(ens_tools *tools) {
    ens_manipulator *made = &tools->manipulator;
    uint64_t revision = ens_workspace_revisions(tools->workspace).any + 1;
    if (made->revision == revision) return made;
    *made = (ens_manipulator){.revision = revision};
    ens_item_list items = ens_items_to_move(tools, &tools->scratch);
    ens_bounds places = ENS_BOUNDS_EMPTY;
    for (size_t i = 0; i < items.count; i++) {
        if (ens_item_traits(tools, items.items[i]) & ENS_TRAIT_DIRECTION) continue;
        take_in(tools, made, items.items[i], &places);
    }
    if (ens_bounds_is_empty(places)) {
        *made = (ens_manipulator){.revision = revision};
        return made;
    }
    if (items.count > 1) made->turns = made->scales = made->scales_all = true;
    made->pivot = ens_middle(places);
    ens_mat4 context = ens_context_matrix(tools->workspace);
    ens_mat4 own = ens_item_matrix(tools->workspace, made->lead);
    for (size_t axis = 0; axis < 3; axis++) {
        made->frame_axes[axis] = ens_axis_of(&context, axis);
        made->own_axes[axis] = ens_axis_of(&own, axis);
    }
    return made;
}

/* ---- One handle ---- */

typedef struct handle {
    ens_target_kind kind;
    size_t index;
    ens_vec3 pivot, sight;
    ens_vec3 axis, first, second; /* a point long; the two others span a pad or a ring */
    double half_sweep;            /* of a ring, about `first` */
    bool is_usable;
    double depth;
} handle;

/* A place on it; 0 is the most natural one, and -1 and 1 are its ends. */
static ens_vec3 place_on(const handle *self, double part) {
    if (self->kind == ENS_TARGET_SHAFT) {
        return ens_along(self->pivot, self->axis, part <= 0 ? 101 + 70 * part : 101 + 10 * part);
    }
    if (self->kind == ENS_TARGET_PAD) {
        double middle = (PAD_START + PAD_END) / 2, aside = 0.8 * part * (PAD_END - middle);
        return ens_along(ens_along(self->pivot, self->first, middle + aside), self->second,
                         middle + aside);
    }
    if (self->kind == ENS_TARGET_RING) {
        ens_sin_cos angle = ens_sin_cos_degrees(part * 80);
        return ens_along(ens_along(self->pivot, self->first, ENS_RING_RADIUS * angle.cos),
                         self->second, ENS_RING_RADIUS * angle.sin);
    }
    return ens_along(self->pivot, self->axis, (self->index < 3 ? CUBE_PLACE : 0) + part * 5);
}

static handle make_handle(const ens_manipulator *manipulator, const ens_lens *lens,
                          ens_target_kind kind, size_t index) {
    bool moves = kind == ENS_TARGET_SHAFT || kind == ENS_TARGET_PAD;
    const ens_vec3 *axes = moves ? manipulator->frame_axes : manipulator->own_axes;
    double point = ens_lens_point_size(lens, manipulator->pivot);
    ens_vec3 sight = ens_lens_sight(lens, manipulator->pivot), axis = axes[index % 3];
    ens_vec3 first = axes[(index + 1) % 3], second = axes[(index + 2) % 3];
    double facing = fabs(ens_vec3_dot(axis, sight));
    bool is_flat = kind == ENS_TARGET_PAD || kind == ENS_TARGET_RING;
    if (kind == ENS_TARGET_RING) {
        first = facing > 0.999 ? ens_vec3_normalize(ens_across(ens_vec3_add(first, second), axis))
                               : ens_vec3_normalize(ens_across(ens_vec3_scale(sight, -1), axis));
        second = ens_vec3_cross(axis, first);
    }
    handle made = {
        .kind = kind,
        .index = index,
        .pivot = manipulator->pivot,
        .sight = sight,
        .axis = ens_vec3_scale(axis, point),
        .first = ens_vec3_scale(first, point),
        .second = ens_vec3_scale(second, point),
        /* The near half, which closes as the ring comes to face the eye. */
        .half_sweep = 95 + 85 * ens_clamp((facing - 0.88) / 0.1, 0, 1),
        .is_usable =
            index == 3 || (is_flat ? facing > EDGE_ON : 1 - facing * facing > END_ON * END_ON),
    };
    made.depth = ens_lens_depth(lens, place_on(&made, 0));
    return made;
}

static void sketch_cone(ens_pen *pen, const handle *self) {
    ens_vec3 base = ens_along(self->pivot, self->axis, CONE_START);
    ens_vec3 tip = ens_along(self->pivot, self->axis, CONE_END);
    double point = ens_vec3_length(self->axis);
    ens_vec3 axis = ens_vec3_normalize(self->axis);
    ens_vec3 side = ens_vec3_normalize(ens_vec3_cross(axis, ens_lens_sight(&pen->lens, base)));
    ens_vec3 other = ens_vec3_cross(axis, side), rim[CONE_SIDES];
    for (size_t i = 0; i < CONE_SIDES; i++) {
        ens_sin_cos angle = ens_sin_cos_degrees(360.0 * (double)i / CONE_SIDES);
        rim[i] = ens_along(ens_along(base, side, CONE_RADIUS * point * angle.cos), other,
                           CONE_RADIUS * point * angle.sin);
    }
    const ens_vec3 outline[3] = {tip, rim[0], rim[CONE_SIDES / 2]};
    pen->width = 1;
    ens_pen_fill(pen, outline, 3, pen->ink);
    ens_pen_loop(pen, outline, 3);
    if (ens_vec3_dot(axis, self->sight) > 0) pen->ink = ens_ink_shaded(pen->ink, -0.3);
    ens_pen_fill(pen, rim, CONE_SIDES, pen->ink);
    ens_pen_loop(pen, rim, CONE_SIDES);
}

static void sketch_shaft(ens_pen *pen, const handle *self, bool has_gap) {
    const double stops[] = {SHAFT_START, has_gap ? GAP_START : GAP_END, GAP_END, CONE_START};
    for (size_t i = 0; i < 4; i += 2) {
        ens_pen_line(pen, ens_along(self->pivot, self->axis, stops[i]),
                     ens_along(self->pivot, self->axis, stops[i + 1]));
    }
    sketch_cone(pen, self);
}

static void sketch_pad(ens_pen *pen, const handle *self) {
    ens_vec3 corners[4];
    for (size_t i = 0; i < 4; i++) {
        corners[i] = ens_along(self->pivot, self->first, i == 1 || i == 2 ? PAD_END : PAD_START);
        corners[i] = ens_along(corners[i], self->second, i >= 2 ? PAD_END : PAD_START);
    }
    pen->width = 1.25;
    ens_pen_fill(pen, corners, 4, ens_ink_faded(pen->ink, 0.5));
    ens_pen_loop(pen, corners, 4);
}

static void sketch_cube(ens_pen *pen, const handle *self) {
    const ens_vec3 edges[3] = {self->axis, self->first, self->second};
    ens_vec3 middle = place_on(self, 0), sight = ens_lens_sight(&pen->lens, middle);
    ens_ink ink = pen->ink;
    if (!pen->canvas) {
        ens_pen_dot(pen, middle, self->index < 3 ? CUBE_HALF : 1, 4, ink);
        return;
    }
    pen->width = 1;
    for (size_t face = 0; face < 3; face++) {
        double outward = ens_vec3_dot(edges[face], sight) < 0 ? CUBE_HALF : -CUBE_HALF;
        ens_vec3 corners[4];
        for (size_t i = 0; i < 4; i++) {
            corners[i] = ens_along(middle, edges[face], outward);
            corners[i] = ens_along(corners[i], edges[(face + 1) % 3],
                                   i == 1 || i == 2 ? CUBE_HALF : -CUBE_HALF);
            corners[i] =
                ens_along(corners[i], edges[(face + 2) % 3], i >= 2 ? CUBE_HALF : -CUBE_HALF);
        }
        ens_vec3 normal = ens_vec3_normalize(ens_vec3_scale(edges[face], outward));
        pen->ink = ens_ink_shaded(ink, 0.3 * ens_vec3_dot(normal, pen->lens.up) +
                                           0.15 * ens_vec3_dot(normal, pen->lens.right) - 0.05);
        ens_pen_fill(pen, corners, 4, pen->ink);
        ens_pen_loop(pen, corners, 4);
    }
}

ens_ink ens_handle_ink(ens_tools *tools, const ens_target *target, ens_ink ink) {
    const ens_target *lit = tools->gesture ? &tools->press.target : &tools->hover;
    return ens_same_target(target, lit) ? ENS_INK_ACTIVE : ink;
}

static void sketch_handle(ens_tools *tools, ens_pen *pen, const handle *self, bool has_gap) {
    ens_target target = {.kind = self->kind, .index = self->index};
    if (tools->gesture && !ens_same_target(&target, &tools->press.target)) return;
    bool is_usable = self->is_usable || tools->gesture;
    ens_ink ink = ens_handle_ink(tools, &target, ens_axis_ink(self->index));
    ens_pen_take(pen, ENS_LAYER_MANIPULATOR, ens_ink_faded(ink, is_usable ? 1 : UNUSABLE_OPACITY),
                 ens_same_target(&target, &tools->hover) ? 3.25 : 2.25);
    pen->has_rim = is_usable;
    if (is_usable) pen->target = target;
    double sweep = tools->gesture ? 180 : self->half_sweep;
    switch (self->kind) {
    case ENS_TARGET_SHAFT: sketch_shaft(pen, self, has_gap); break;
    case ENS_TARGET_PAD: sketch_pad(pen, self); break;
    case ENS_TARGET_RING:
        ens_pen_arc(pen, self->pivot, ens_vec3_scale(self->first, ENS_RING_RADIUS),
                    ens_vec3_scale(self->second, ENS_RING_RADIUS), -sweep, sweep);
        break;
    default: sketch_cube(pen, self); break;
    }
}

/* ---- All of them ---- */

typedef struct handle_set {
    handle items[MOST_SHOWN_AT_ONCE]; /* the farthest first */
    size_t count;
    bool has_rings;
} handle_set;

static void add_handle(handle_set *set, handle added) {
    size_t at = set->count++;
    for (; at > 0 && set->items[at - 1].depth < added.depth; at--)
        set->items[at] = set->items[at - 1];
    set->items[at] = added;
}

/* The points between a place on one handle and the nearest of the others. */
static double clearance(ens_tools *tools, const ens_pen *pen, const handle_set *set,
                        const handle *self, ens_vec3 at) {
    ens_vec3 sight = ens_lens_sight(&pen->lens, at);
    ens_pen probe = {.lens = pen->lens,
                     .ray = {ens_pen_step(pen, at, sight, -2 * CUBE_PLACE), sight}};
    ens_sketch_outlines(tools, &probe);
    ens_sketch_faces(tools, &probe);
    if (probe.found.kind) return 0;
    for (size_t i = 0; i < set->count; i++) {
        if (&set->items[i] != self) sketch_handle(tools, &probe, &set->items[i], set->has_rings);
    }
    return probe.found.kind ? probe.found_miss : INFINITY;
}

/* At the first of some places on it where a click cannot mean anything else. */
static void label_handle(ens_tools *tools, ens_pen *pen, const handle_set *set,
                         const handle *self) {
    static const char *const names[][4] = {{"move x", "move y", "move z"},
                                           {"move yz", "move xz", "move xy"},
                                           {"turn x", "turn y", "turn z"},
                                           {"scale x", "scale y", "scale z", "scale all"}};
    static const double parts[] = {0, -0.25, 0.25, -0.5, 0.5, -0.75, 0.75, -1, 1};
    for (size_t i = 0; self->is_usable && i < ENS_COUNT(parts); i++) {
        ens_vec3 at = place_on(self, parts[i]);
        if (clearance(tools, pen, set, self, at) < (self->kind == ENS_TARGET_PAD ? 4 : 2)) continue;
        ens_pen_take(pen, ENS_LAYER_MANIPULATOR, ens_axis_ink(self->index), 1);
        ens_pen_label(pen, at, names[self->kind - ENS_TARGET_SHAFT][self->index], false);
        return;
    }
}

void ens_sketch_manipulator(ens_tools *tools, ens_pen *pen) {
    /* While a vertex is being chosen, handles would only be in the way. */
    if (tools->pointer.snaps_to_vertex && !tools->gesture) return;
    const ens_manipulator *manipulator = ens_manipulator_of(tools);
    const ens_tool_options *options = &tools->options;
    if (!manipulator->moves || ens_lens_depth(&pen->lens, manipulator->pivot) < pen->lens.nearest) {
        return;
    }
    handle_set set = {.has_rings = options->turns && manipulator->turns};
    bool scales = options->scales && manipulator->scales;
    const bool is_shown[] = {options->moves, options->moves, set.has_rings, scales};
    for (ens_target_kind kind = ENS_TARGET_SHAFT; kind <= ENS_TARGET_CUBE; kind++) {
        size_t count = kind == ENS_TARGET_CUBE && manipulator->scales_all ? 4 : 3;
        for (size_t i = 0; is_shown[kind - ENS_TARGET_SHAFT] && i < count; i++) {
            add_handle(&set, make_handle(manipulator, &pen->lens, kind, i));
        }
    }
    for (size_t i = 0; i < set.count; i++) sketch_handle(tools, pen, &set.items[i], set.has_rings);
    for (size_t i = 0; pen->canvas && !tools->gesture && i < set.count; i++) {
        label_handle(tools, pen, &set, &set.items[i]);
    }
}
