/* Getting about: all of it moves, turns or scales the room in the world. */
#include "editor/headset/inside.h"

/* The metres of the world in one of the room. */
#define LEAST_SCALE 0.1
#define MOST_SCALE 5000.0
#define LEAST_TABLE_SCALE 4.0

/* From the head, in the room's metres. */
#define TABLE_WIDTH 1.6
#define TABLE_AHEAD 1.0
#define TABLE_BELOW 0.55

/* A throw, in the room's metres and seconds, and the cosine of the steepest slope to land on. */
#define ARC_SPEED 10.0
#define ARC_GRAVITY 9.8
#define ARC_STEP 0.08
#define STEEPEST 0.64

void ens_look_from_head(ens_editor *editor) {
    ens_studio_look(editor, editor->studio.head);
    editor->wearer.view = editor->view;
}

ens_station ens_in_world(const ens_editor *editor, ens_station in_room) {
    const ens_pose *room = &editor->studio.room;
    in_room.at = ens_vec3_scale(in_room.at, room->scale.x);
    return ens_carried(ens_station_of(room), in_room);
}

static ens_vec3 world_place(const ens_editor *editor, ens_vec3 in_room) {
    return ens_in_world(editor, (ens_station){.at = in_room}).at;
}

static double room_heading(const ens_editor *editor) {
    return ens_heading_of(ens_way_of(ens_station_of(&editor->studio.room)));
}

/* So that a place in the room lies on one in the world. */
static void lay_room(ens_editor *editor, ens_vec3 in_room, ens_vec3 in_world, double heading,
                     double scale) {
    ens_pose *room = &editor->studio.room;
    if (ens_is_life_size(editor) && scale != 1) editor->wearer.life_room = *room;
    *room = (ens_pose){{0}, ens_about_y(heading), {scale, scale, scale}};
    room->at = ens_vec3_sub(in_world, world_place(editor, in_room));
    ens_look_from_head(editor);
}

static ens_vec3 feet_of(const ens_editor *editor) {
    return (ens_vec3){editor->studio.head.at.x, 0, editor->studio.head.at.z};
}

static ens_vec3 level_gaze(const ens_editor *editor) {
    return ens_turned(ens_about_y(ens_heading_of(ens_way_of(editor->studio.head))), ENS_AHEAD);
}

/* The meshes that stand within a ball. */
typedef struct crowd {
    size_t count;
    ens_vec3 middle;
    double spread; /* their mean distance from the ball's middle */
    ens_bounds bounds;
} crowd;

static crowd crowd_within(ens_scene *scene, ens_vec3 middle, double radius) {
    crowd found = {.bounds = ENS_BOUNDS_EMPTY};
    for (size_t i = 0; i < ens_piece_count(scene); i++) {
        ens_piece_info info = ens_describe(scene, ens_piece_at(scene, i));
        double distance = ens_distance(ens_origin(&info.matrix), middle);
        if (!info.mesh || !(distance <= radius)) continue;
        double share = 1 / (double)++found.count;
        found.middle = ens_between(found.middle, ens_origin(&info.matrix), share);
        found.spread += (distance - found.spread) * share;
        found.bounds =
            ens_bounds_union(found.bounds, ens_bounds_transform(&info.matrix, info.mesh->bounds));
    }
    return found;
}

/* A few far islands and clouds must not make a speck of the town. */
static ens_bounds without_outliers(ens_scene *scene, ens_bounds bounds) {
    enum { ROUNDS = 2, FEWEST = 24 };
    const double spreads = 2.2;
    crowd town = crowd_within(scene, ens_middle(bounds), INFINITY);
    town = crowd_within(scene, town.middle, INFINITY);
    for (int i = 0; i < ROUNDS; i++) town = crowd_within(scene, town.middle, spreads * town.spread);
    return town.count >= FEWEST ? town.bounds : bounds;
}

static ens_bounds level_bounds(ens_editor *editor) {
    ens_scene *scene = ens_workspace_scene(editor->workspace);
    ens_bounds bounds = scene ? ens_tools_bounds(editor->tools, false) : ENS_BOUNDS_EMPTY;
    if (!ens_bounds_is_empty(bounds)) bounds = without_outliers(scene, bounds);
    bool is_of_use = !ens_bounds_is_empty(bounds) && isfinite(ens_distance(bounds.min, bounds.max));
    return is_of_use ? bounds : (ens_bounds){{-5, 0, -5}, {5, 1, 5}};
}

bool ens_is_life_size(const ens_editor *editor) {
    return editor->studio.room.scale.x == 1;
}

void ens_go_to_table(ens_editor *editor) {
    ens_bounds bounds = level_bounds(editor);
    ens_vec3 middle = ens_middle(bounds);
    middle.y = ens_clamp(0, bounds.min.y, bounds.max.y);
    ens_vec3 table = ens_along(editor->studio.head.at, level_gaze(editor), TABLE_AHEAD);
    double scale = ens_distance(bounds.min, bounds.max) / TABLE_WIDTH;
    lay_room(editor, ens_along(table, ENS_UP, -TABLE_BELOW), middle, room_heading(editor),
             ens_clamp(scale, LEAST_TABLE_SCALE, MOST_SCALE));
}

void ens_teleport(ens_editor *editor, ens_vec3 to) {
    lay_room(editor, feet_of(editor), to, room_heading(editor), 1);
}

/* Back to where the user last stood; at first, at the near edge of the level. */
void ens_go_life_size(ens_editor *editor) {
    const double standoff = 2;
    if (ens_is_life_size(editor)) return;
    if (editor->wearer.life_room.scale.x == 1) {
        editor->studio.room = editor->wearer.life_room;
        ens_look_from_head(editor);
        return;
    }
    ens_bounds bounds = level_bounds(editor);
    ens_vec3 way = ens_turned(editor->studio.room.rotation, level_gaze(editor));
    ens_vec3 half = ens_vec3_sub(bounds.max, ens_middle(bounds)), normal;
    double to_edge = fabs(way.x) * half.x + fabs(way.z) * half.z;
    ens_vec3 feet = ens_along(ens_middle(bounds), way, -to_edge - standoff);
    feet.y = ens_clamp(0, bounds.min.y, bounds.max.y);
    const double depth = 1000;
    ens_tools_cross(editor->tools, ens_along(feet, ENS_UP, depth), ens_along(feet, ENS_UP, -depth),
                    &feet, &normal);
    ens_teleport(editor, feet);
}

void ens_go_to_view(ens_editor *editor, const ens_view *view) {
    ens_lens lens = ens_view_lens(view);
    double heading = ens_heading_of(ens_vec3_cross(ENS_UP, lens.right));
    lay_room(editor, editor->studio.head.at, lens.eye, heading - ens_heading_of(level_gaze(editor)),
             editor->studio.room.scale.x);
}

void ens_turn_room(ens_editor *editor, double degrees) {
    ens_vec3 head = editor->studio.head.at;
    lay_room(editor, head, world_place(editor, head), room_heading(editor) + degrees,
             editor->studio.room.scale.x);
}

void ens_drag_world(ens_editor *editor, const ens_vec3 *before, const ens_vec3 *now, size_t count) {
    const double closest_hands = 0.05;
    const size_t last = count - 1;
    double heading = room_heading(editor), scale = editor->studio.room.scale.x;
    ens_vec3 span_before = ens_vec3_sub(before[last], before[0]);
    ens_vec3 span = ens_vec3_sub(now[last], now[0]);
    if (fmin(ens_vec3_length(span_before), ens_vec3_length(span)) > closest_hands) {
        scale *= ens_vec3_length(span_before) / ens_vec3_length(span);
    }
    if (fmin(hypot(span_before.x, span_before.z), hypot(span.x, span.z)) > closest_hands) {
        heading += ens_heading_of(span_before) - ens_heading_of(span);
    }
    lay_room(editor, ens_between(now[0], now[last], 0.5),
             world_place(editor, ens_between(before[0], before[last], 0.5)), heading,
             ens_clamp(scale, LEAST_SCALE, MOST_SCALE));
}

void ens_throw_arc(ens_editor *editor, ens_station from, ens_arc *arc) {
    ens_vec3 normal;
    arc->points[0] = world_place(editor, from.at);
    arc->can_land = false;
    for (arc->count = 1; arc->count < ENS_MOST_ARC_POINTS;) {
        double seconds = ARC_STEP * (double)arc->count;
        ens_vec3 flown = ens_along(from.at, ens_way_of(from), ARC_SPEED * seconds);
        flown.y -= ARC_GRAVITY * seconds * seconds / 2;
        ens_vec3 *point = &arc->points[arc->count++];
        *point = world_place(editor, flown);
        if (!ens_tools_cross(editor->tools, point[-1], *point, point, &normal)) continue;
        arc->can_land = normal.y >= STEEPEST;
        return;
    }
}
