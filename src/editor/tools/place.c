/* Placing things from the palette. The ghost is a scene of its own in the workspace's world, so the
 * level never hears of it. */
#include "editor/tools/state.h"

#include "format/frame.h"
#include "format/registry.h"
#include "world/land.h"

/* A surface whose normal rises less than this is a wall, and more than LEVEL, a floor. */
#define WALL 0.5
#define LEVEL 0.9999

#define WALL_CLEARANCE 0.2 /* of a lamp, which inside a wall would light nothing */
#define FINEST 1e-4        /* of a coordinate that a surface decides */

/* ---- The ghost ---- */

/* Features act only under the world's own host. So a ghost has its meshes, and no sun or sea; and
 * with no ids, it takes none that the level may want. */
static const char *make_ghost_node(void *world, ens_node parent, const ens_piece_info *piece,
                                   ens_node *node) {
    ens_piece_info nameless = *piece;
    nameless.id = NULL;
    return ens_world_host(world).make_node(world, parent, &nameless, node);
}

static void hide_ghost(ens_placing *placing) {
    ens_dispose(placing->ghost);
    placing->ghost = NULL;
}

static void drop_sample(ens_placing *placing) {
    hide_ghost(placing);
    ens_unload(placing->level);
    placing->level = NULL;
    placing->bounds = ENS_BOUNDS_EMPTY;
}

static void load_sample(ens_tools *tools) {
    ens_placing *placing = &tools->placing;
    ens_thing_kind kind = placing->thing.kind;
    drop_sample(placing);
    placing->libraries = ens_workspace_revisions(tools->workspace).libraries;
    if (kind != ENS_THING_MESH && kind != ENS_THING_ENSEMBLE && kind != ENS_THING_TILE_SET) return;
    ens_buffer text = {.alloc = tools->alloc};
    ens_load_desc desc;
    if (ens_thing_sample(tools->workspace, &placing->thing, &text, &desc)) {
        desc.text = text.bytes;
        desc.text_size = text.size;
        placing->level = ens_load(&desc, NULL);
        placing->bounds = ens_level_footprint(placing->level);
    }
    ens_buffer_free(&text);
}

static bool has_body(const ens_placing *placing) {
    return !ens_bounds_is_empty(placing->bounds) &&
           !ens_vec3_equal(placing->bounds.min, placing->bounds.max);
}

/* Such as a lamp, which goes above a floor, but onto a wall where it is pointed at. */
static bool is_raised(const ens_placing *placing) {
    return !placing->traits && !ens_vec3_equal(placing->offset, (ens_vec3){0});
}

static ens_mat4 pose_of(ens_tools *tools, ens_vec3 at) {
    ens_mat4 context = ens_context_matrix(tools->workspace);
    ens_mat4 own =
        ens_mat4_from_degrees(at, (ens_vec3){0, tools->placing.degrees, 0}, (ens_vec3){1, 1, 1});
    return ens_mat4_mul_affine(&context, &own);
}

static void show_ghost(ens_tools *tools) {
    ens_placing *placing = &tools->placing;
    ens_mat4 context = ens_context_matrix(tools->workspace);
    ens_nest_frame frame = ens_frame_of(&context);
    ens_euler_pose pose = {placing->at, {0, placing->degrees, 0}, {1, 1, 1}};
    ens_frame_place(&frame, &pose);
    ens_build_desc desc = {.insertion = {pose.at, pose.rot, fabs(pose.scale.y)},
                           .host = ens_world_host(ens_workspace_world(tools->workspace))};
    desc.host.make_node = make_ghost_node;
    desc.host.carve = NULL;
    const ens_insertion *now = &placing->shown_at;
    if (!placing->ghost) {
        placing->ghost = placing->level ? ens_build(placing->level, &desc, NULL) : NULL;
    } else if (!ens_vec3_equal(now->at, pose.at) || !ens_vec3_equal(now->rot, pose.rot)) {
        ens_move_root(placing->ghost, &desc.insertion, NULL);
    }
    placing->shown_at = desc.insertion;
}

/* ---- Where it lands ---- */

/* Against a wall, a thing with a body stands beside it and not inside it. */
static ens_vec3 clear_of_wall(ens_tools *tools, const ens_spot *spot) {
    ens_vec3 outward = ens_vec3_normalize(ens_across(spot->normal, ENS_UP));
    ens_mat4 pose = pose_of(tools, (ens_vec3){0});
    ens_mat4 box = ens_box_matrix(&pose, tools->placing.bounds);
    double back = -ens_vec3_dot(ens_vec3_sub(ens_origin(&box), ens_origin(&pose)), outward);
    for (size_t axis = 0; axis < 3; axis++) {
        back += fabs(ens_vec3_dot(ens_mat4_column(&box, axis), outward)) / 2;
    }
    return ens_along(spot->point, outward, back);
}

bool ens_find_landing(ens_tools *tools, bool has_size, ens_vec3 *at) {
    ens_mat4 context = ens_context_matrix(tools->workspace), inverse = ens_inverse(&context);
    ens_vec3 point;
    if (tools->pointer.snaps_to_vertex && ens_find_vertex(tools, 0, &point)) {
        *at = ens_mat4_point(&inverse, point);
        return true;
    }
    ens_spot spot;
    if (!ens_find_surface(tools, tools->ray, 0, &spot)) {
        /* It looks along the floor, or away from it. */
        spot.normal = ens_view_lens(&tools->view).forward;
        if (!ens_meet_plane(tools->ray, tools->view.target, spot.normal, &spot.point)) return false;
        spot.normal = ENS_UP;
    }
    bool is_wall = spot.normal.y < WALL;
    tools->placing.is_on_wall = is_wall;
    point = is_wall && has_size ? clear_of_wall(tools, &spot) : spot.point;
    double step = ens_step_at(tools, point);
    ens_vec3 exact = ens_mat4_point(&inverse, point);
    *at = (ens_vec3){ens_round_to(exact.x, step), exact.y, ens_round_to(exact.z, step)};
    if (is_wall && !has_size) {
        /* A lamp or a point hangs on the wall itself. */
        ens_vec3 normal = ens_vec3_normalize(ens_mat4_direction(&inverse, spot.normal));
        at->y = ens_round_to(exact.y, step);
        *at = ens_along(*at, normal, ens_vec3_dot(ens_vec3_sub(exact, *at), normal));
        if (tools->mode == ENS_TOOL_PLACE && is_raised(&tools->placing)) {
            *at = ens_vec3_sub(ens_along(*at, normal, WALL_CLEARANCE), tools->placing.offset);
        }
        at->x = ens_round_to(at->x, FINEST);
        at->z = ens_round_to(at->z, FINEST);
    } else if (spot.normal.y < LEVEL) {
        /* The height is that of where the grid has taken it. */
        ens_line down = {ens_mat4_point(&context, *at), {0, -1, 0}};
        if (!is_wall) down.from.y += 2 * ens_distance(down.from, point) + 1e-3;
        if (ens_find_surface(tools, down, ENS_SKIP_BACKS, &spot)) {
            at->y = ens_mat4_point(&inverse, spot.point).y;
        }
    }
    at->y = ens_round_to(at->y, FINEST);
    return true;
}

/* ---- The mode ---- */

static void hover(ens_tools *tools) {
    ens_placing *placing = &tools->placing;
    if (placing->libraries != ens_workspace_revisions(tools->workspace).libraries)
        load_sample(tools);
    placing->has_place =
        tools->pointer.is_present && ens_find_landing(tools, has_body(placing), &placing->at);
    if (placing->has_place) {
        show_ghost(tools);
    } else {
        hide_ghost(placing);
    }
}

static ens_item_kind kind_of(const ens_thing *thing) {
    switch (thing->kind) {
    case ENS_THING_POINT: return ENS_ITEM_POINT;
    case ENS_THING_ZONE: return ENS_ITEM_ZONE;
    case ENS_THING_PATH: return ENS_ITEM_PATH;
    default: return ENS_ITEM_PIECE;
    }
}

/* In a province, heights are written from the ground. A trial shows whether this one would be. */
static ens_vec3 less_lift(ens_tools *tools, ens_vec3 at) {
    ens_workspace *workspace = tools->workspace;
    const ens_thing *thing = &tools->placing.thing;
    ens_area everywhere = {-INFINITY, -INFINITY, INFINITY, INFINITY};
    if (ens_carving_version(ens_workspace_world(workspace), ENS_SCENE_PLACE, everywhere) == 0)
        return at;
    ens_change *change = ens_change_begin(workspace, "Insert");
    const char *id = ens_arena_string(&tools->scratch,
                                      ens_add_thing(workspace, change, thing, at, (ens_vec3){0}));
    if (!ens_change_draft(change)) return at;
    if (id)
        at = ens_vec3_sub(at, ens_lift_of(tools, ens_item_find(workspace, kind_of(thing), id), 0));
    ens_discard_draft(workspace);
    return at;
}

static void click(ens_tools *tools, bool is_double) {
    ens_placing *placing = &tools->placing;
    /* The second click would only put another on top of the first. */
    if (is_double || !placing->has_place) return;
    ens_thing_kind kind = placing->thing.kind;
    ens_vec3 at = less_lift(tools, placing->at), rot = {0, placing->degrees, 0};
    if (!ens_insert_thing(tools->workspace, &placing->thing, at, rot)) return;
    if (kind == ENS_THING_TILE_SET) {
        ens_enter_mode(tools, ENS_TOOL_TILES);
    } else if (kind == ENS_THING_PATH) {
        ens_enter_mode(tools, ENS_TOOL_PATH);
        tools->path_is_new = true;
    } else if (placing->traits) {
        ens_enter_mode(tools, ENS_TOOL_SELECT);
    }
}

/* ---- Rows ---- */

typedef struct row_drag {
    ens_vec3 step; /* in the ensemble */
    int count;
    ens_vec3 grip; /* in the world */
} row_drag;

static bool makes_rows(const ens_placing *placing) {
    return has_body(placing) && placing->thing.kind != ENS_THING_TILE_SET;
}

/* Its size along an axis of the ensemble. On the grid, a trim that juts out a little overlaps. */
static double pitch_along(ens_tools *tools, size_t axis, ens_vec3 where) {
    const double overlap = 0.25;
    ens_mat4 turn = ens_mat4_from_degrees((ens_vec3){0}, (ens_vec3){0, tools->placing.degrees, 0},
                                          (ens_vec3){1, 1, 1});
    ens_bounds bounds = ens_bounds_transform(&turn, tools->placing.bounds);
    double size = ens_part_of(ens_vec3_sub(bounds.max, bounds.min), axis);
    double step = ens_is_snapping(tools) ? ens_step_at(tools, where) : 10 * FINEST;
    return step * fmax(ceil(size / step - overlap), 1);
}

static void stretch_row(ens_tools *tools) {
    const int longest = 200;
    row_drag *row = tools->drag;
    ens_mat4 context = ens_context_matrix(tools->workspace), inverse = ens_inverse(&context);
    ens_vec3 point;
    if (!ens_meet_plane(tools->ray, row->grip, ens_axis_of(&context, 1), &point)) return;
    ens_vec3 way = ens_mat4_direction(&inverse, ens_vec3_sub(point, row->grip));
    size_t axis = fabs(way.x) > fabs(way.z) ? 0 : 2;
    double length = ens_part_of(way, axis), pitch = pitch_along(tools, axis, row->grip);
    row->step = ens_vec3_scale(ens_unit(axis), copysign(pitch, length));
    row->count = 1 + (int)fmin(round(fabs(length) / pitch), longest - 1);
    ens_say_amount(tools, "%d in a row, %s apart. ", row->count, ens_short_number(pitch).text);
}

static void end_row(ens_tools *tools, bool keeps) {
    const row_drag *row = tools->drag;
    const ens_placing *placing = &tools->placing;
    if (!keeps) return;
    ens_insert_row(tools->workspace, &placing->thing, less_lift(tools, placing->at),
                   (ens_vec3){0, placing->degrees, 0}, row->step, row->count);
}

static void sketch_row(ens_tools *tools, ens_pen *pen) {
    const row_drag *row = tools->drag;
    ens_pen_take(pen, ENS_LAYER_WIRES, ENS_INK_GUIDE, 1.5);
    for (int i = 1; i < row->count; i++) {
        ens_mat4 pose = pose_of(tools, ens_along(tools->placing.at, row->step, i));
        ens_mat4 box = ens_box_matrix(&pose, tools->placing.bounds);
        ens_pen_box(pen, &box, 0.5);
    }
}

static const ens_gesture *begin(ens_tools *tools) {
    static const ens_gesture gesture = {stretch_row, end_row, sketch_row,
                                        "Ctrl switches snapping, and Esc cancels."};
    if (!makes_rows(&tools->placing)) return NULL;

    /* The ghost goes back to where the button went down. */
    ens_line ray = tools->ray;
    tools->ray = tools->press.ray;
    hover(tools);
    tools->ray = ray;
    row_drag *row = ENS_NEW_DRAG(tools, row_drag);
    if (!row || !tools->placing.has_place) return NULL;
    ens_mat4 pose = pose_of(tools, tools->placing.at);
    row->count = 1;
    row->grip = ens_origin(&pose);
    ens_meet_plane(tools->press.ray, ens_origin(&pose), ens_axis_of(&pose, 1), &row->grip);
    return &gesture;
}

/* ---- Showing it ---- */

static void sketch(ens_tools *tools, ens_pen *pen) {
    const ens_placing *placing = &tools->placing;
    if (!placing->has_place) return;
    ens_mat4 pose = pose_of(tools, placing->at);
    ens_vec3 at = ens_origin(&pose);
    ens_pen_take(pen, ENS_LAYER_GLYPHS, ENS_INK_GUIDE, 1.5);
    if (has_body(placing)) {
        ens_mat4 box = ens_box_matrix(&pose, placing->bounds);
        ens_pen_box(pen, &box, 0.15);
        ens_pen_dot(pen, at, 2.5, 10, pen->ink);
        return;
    }
    if (is_raised(placing)) {
        pose = pose_of(tools, ens_vec3_add(placing->at, placing->offset));
        if (!placing->is_on_wall) ens_pen_line(pen, at, ens_origin(&pose));
        at = ens_origin(&pose);
    }
    if (placing->thing.kind == ENS_THING_ZONE) {
        double radius = 2 * ens_vec3_length(ens_mat4_column(&pose, 0));
        ens_sketch_zone(pen, &(ens_zone){.at = at, .radius = radius});
    }
    if (placing->thing.kind == ENS_THING_POINT) {
        ens_sketch_point(pen, at, ens_vec3_scale(ens_axis_of(&pose, 2), -1));
    } else {
        ens_sketch_badge(pen, at, placing->traits);
    }
    ens_pen_label(pen, at, placing->thing.name, true);
}

static const char *hint(ens_tools *tools) {
    const ens_placing *placing = &tools->placing;
    const char *keys = "R turns it, Ctrl switches snapping, and Esc ends.";
    if (!placing->has_place) {
        return ens_arena_format(&tools->scratch, "Point at where %s should go. %s",
                                placing->thing.name, keys);
    }
    ens_vec3 at = ens_vec3_add(placing->at, placing->offset);
    return ens_arena_format(&tools->scratch, "Click to place %s at %s, %s, %s. %s%s",
                            placing->thing.name, ens_short_number(at.x).text,
                            ens_short_number(at.y).text, ens_short_number(at.z).text,
                            makes_rows(placing) ? "Drag for a row. " : "", keys);
}

static void leave(ens_tools *tools) {
    drop_sample(&tools->placing);
    ens_arena_free(&tools->placing.arena);
    tools->placing.has_place = false;
}

bool ens_start_placing(ens_tools *tools, const ens_thing *thing) {
    /* It may be the one that is being placed, so it is copied before that is freed. */
    ens_arena arena = {.alloc = tools->alloc};
    ens_thing copy = {thing->kind, ens_arena_string(&arena, thing->library),
                      ens_arena_string(&arena, thing->family),
                      ens_arena_string(&arena, thing->name), ens_arena_string(&arena, thing->path)};
    if (arena.failed || !copy.name) {
        ens_arena_free(&arena);
        return false;
    }
    double degrees = tools->mode == ENS_TOOL_PLACE ? tools->placing.degrees : 0;
    ens_enter_mode(tools, ENS_TOOL_PLACE);
    const ens_entry *feature =
        copy.kind == ENS_THING_FEATURE
            ? ens_registry_find(ens_workspace_registry(tools->workspace), ENS_FEATURES, copy.name)
            : NULL;
    tools->placing = (ens_placing){
        .arena = arena, .thing = copy, .traits = feature ? feature->traits : 0, .degrees = degrees};
    const ens_json *utility = feature ? ens_json_get(feature->json, "x-utility") : NULL;
    tools->placing.offset = ens_get_vec3(utility, "offset", (ens_vec3){0});
    load_sample(tools);
    hover(tools);
    return true;
}

const ens_mode ens_place_tool = {
    .hover = hover, .begin = begin, .click = click, .sketch = sketch, .hint = hint, .leave = leave};
