/* The handles that resize one selected zone: a ball's radius, or a box's faces, each on its own. */
#include "editor/tools/state.h"

#define SMALLEST_ZONE_POINTS 14.0 /* from its middle: nearer handles would hide its glyph */

typedef struct face_drag {
    ens_line track; /* from the zone's middle, outward through the handle */
    double grip;    /* along that, at the press */
    double unit;    /* the metres of one written unit */
    bool is_ball;
    double radius;
    ens_vec3 size, at, outward; /* as written */
} face_drag;

static const ens_zone *built_zone(ens_tools *tools, ens_item item) {
    if (item.kind != ENS_ITEM_ZONE) return NULL;
    const char *id =
        item.owner ? ens_arena_format(&tools->scratch, "%s/%s", item.owner, item.key) : item.key;
    return ens_find_zone(ens_workspace_scene(tools->workspace), ens_id_in_level(tools, id));
}

/* A ball has one, at the upper right of its outline, clear of the manipulator's usual shafts. */
static ens_vec3 face_of(const ens_lens *lens, const ens_zone *zone, size_t face) {
    if (zone->radius > 0) {
        ens_vec3 toward = ens_vec3_normalize(ens_along(lens->right, lens->up, 0.5));
        return ens_along(zone->at, toward, zone->radius);
    }
    return ens_mat4_point(&zone->matrix, ens_vec3_scale(ens_unit(face / 2), face % 2 ? -0.5 : 0.5));
}

void ens_sketch_faces(ens_tools *tools, ens_pen *pen) {
    static const char *const names[] = {"size x",  "size -x", "size y",
                                        "size -y", "size z",  "size -z"};
    ens_item item = ens_latest_selected(tools);
    const ens_zone *zone =
        ens_selection(tools->workspace).count == 1 ? built_zone(tools, item) : NULL;
    if (!zone || ens_shown_flags(tools, item)) return;
    ens_line sight = {zone->at, ens_lens_sight(&pen->lens, zone->at)};
    double least = SMALLEST_ZONE_POINTS * ens_lens_point_size(&pen->lens, zone->at);
    for (size_t face = 0; face < (zone->radius > 0 ? 1 : ENS_COUNT(names)); face++) {
        ens_target target = {ENS_TARGET_FACE, item, .index = face};
        ens_vec3 at = face_of(&pen->lens, zone, face);
        if (tools->gesture ? !ens_same_target(&target, &tools->press.target)
                           : ens_line_distance(sight, at) < least) {
            continue;
        }
        ens_pen_take(pen, ENS_LAYER_CORNERS, ens_handle_ink(tools, &target, ENS_INK_WHITE), 1.5);
        pen->target = target;
        ens_pen_dot(pen, at, 4.5, 12, ens_handle_ink(tools, &target, ENS_INK_SELECTED));
        ens_pen_label(pen, at, zone->radius > 0 ? "radius" : names[face], false);
    }
}

static void move(ens_tools *tools) {
    const face_drag *drag = tools->drag;
    const ens_target *target = &tools->press.target;
    double distance;
    if (!ens_meet_line(tools->ray, drag->track, &distance)) return;
    double before = drag->is_ball ? drag->radius : ens_part_of(drag->size, target->index / 2);
    double step = ens_step_at(tools, target->at);
    double after = fmax(ens_round_to(before + (distance - drag->grip) / drag->unit, step), step);
    ens_say_amount(tools, "%s %s. ", drag->is_ball ? "Radius" : "Size",
                   ens_short_number(after).text);

    ens_change *change = ens_change_begin(tools->workspace, "Resize");
    if (drag->is_ball) {
        ens_change_set(change, target->item, "/radius", ens_short_number(after).text);
    } else {
        ens_change_set_vec3(change, target->item, "/size",
                            ens_along(drag->size, ens_unit(target->index / 2), after - before));
        ens_change_set_vec3(change, target->item, "/at",
                            ens_along(drag->at, drag->outward, (after - before) / 2));
    }
    ens_draft_step(tools, change);
}

const ens_gesture *ens_begin_face(ens_tools *tools) {
    static const ens_gesture gesture = {.move = move,
                                        .hint = "Ctrl switches snapping, and Esc cancels."};
    const ens_target *target = &tools->press.target;
    const ens_json *json = ens_item_json(tools->workspace, target->item);
    const ens_zone *zone = built_zone(tools, target->item);
    face_drag *drag = ENS_NEW_DRAG(tools, face_drag);
    if (!drag || !zone) return NULL;
    const ens_vec3 zero = {0};
    ens_mat4 turn =
        ens_mat4_from_degrees(zero, ens_get_vec3(json, "rot", zero), (ens_vec3){1, 1, 1});
    size_t axis = target->index / 2;
    *drag = (face_drag){
        .track = {zone->at, ens_vec3_normalize(ens_vec3_sub(target->at, zone->at))},
        .is_ball = zone->radius > 0,
        .radius = ens_get_number(json, "radius", 0),
        .size = ens_get_vec3(json, "size", zero),
        .at = ens_get_vec3(json, "at", zero),
        .outward = ens_vec3_scale(ens_mat4_column(&turn, axis), target->index % 2 ? -1 : 1)};
    drag->unit = drag->is_ball ? zone->radius / drag->radius
                               : ens_part_of(zone->size, axis) / ens_part_of(drag->size, axis);
    return isnormal(drag->unit) && ens_meet_line(tools->press.ray, drag->track, &drag->grip)
               ? &gesture
               : NULL;
}
