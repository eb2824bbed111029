#include "editor/tools/state.h"

#include "format/registry.h"

#include <stdio.h>

static const ens_vec3 zero = {0, 0, 0}, one = {1, 1, 1};

ens_item_list ens_items_to_move(ens_tools *tools, ens_arena *arena) {
    ens_workspace *workspace = tools->workspace;
    ens_item_list movable = ens_movable_items(workspace, ens_selection(workspace), arena);
    ens_item *items = ens_arena_alloc(arena, movable.count, sizeof *items);
    size_t count = 0;
    for (size_t i = 0; items && i < movable.count; i++) {
        ens_item item = movable.items[i];
        if (item.kind == ENS_ITEM_DOCUMENT || item.kind == ENS_ITEM_LINK) continue;
        if (!(ens_shown_flags(tools, item) & ENS_LOCKED)) items[count++] = item;
    }
    return (ens_item_list){items, count};
}

ens_movers ens_movers_of(ens_tools *tools, ens_arena *arena) {
    ens_item_list items = ens_items_to_move(tools, arena);
    ens_movers movers = {ens_arena_alloc(arena, items.count, sizeof(ens_mover)), 0};
    for (size_t i = 0; movers.items && i < items.count; i++) {
        ens_item item = items.items[i];
        ens_mover mover = {.item = item, .frame = ens_item_frame(tools->workspace, item)};
        ens_mat4 inverse, matrix = ens_item_matrix(tools->workspace, item);
        if (!ens_mat4_invert_affine(&mover.frame, &inverse)) continue;
        mover.local = ens_mat4_mul_affine(&inverse, &matrix);
        mover.is_direction = ens_item_traits(tools, item) & ENS_TRAIT_DIRECTION;
        if (item.kind == ENS_ITEM_ZONE || item.kind == ENS_ITEM_PATH || mover.is_direction) {
            mover.shape = ens_json_copy(arena, ens_item_json(tools->workspace, item));
        }
        movers.items[movers.count++] = mover;
    }
    return arena->failed ? (ens_movers){0} : movers;
}

static ens_mat4 turn_about(ens_vec3 axis, double degrees) {
    return ens_mat4_from_pose(&(ens_pose){zero, ens_quat_about(axis, degrees), one});
}

/* From a mover's frame to the same. */
static ens_vec3 carry(const ens_mover *mover, const ens_transform *transform, ens_vec3 local) {
    ens_vec3 before = ens_vec3_sub(ens_mat4_point(&mover->frame, local), transform->pivot);
    ens_vec3 after = before;
    for (size_t i = 0; transform->scales && i < 3; i++) {
        ens_vec3 axis = transform->scale_axes[i];
        after = ens_along(after, axis, ens_vec3_dot(before, axis) * (transform->factors[i] - 1));
    }
    if (transform->degrees != 0) {
        ens_mat4 turn = turn_about(transform->turn_axis, transform->degrees);
        after = ens_mat4_direction(&turn, after);
    }
    ens_mat4 inverse = ens_inverse(&mover->frame);
    ens_vec3 step = ens_vec3_add(ens_vec3_sub(after, before), transform->shift);
    return ens_vec3_add(local, ens_mat4_direction(&inverse, step));
}

/* A scale cannot shear, so each of an item's axes takes the factor of the axis most like it. */
static double factor_for(const ens_mover *mover, const ens_transform *transform, size_t axis) {
    ens_vec3 own = ens_mat4_direction(&mover->frame, ens_mat4_column(&mover->local, axis));
    size_t best = axis;
    for (size_t i = 0; i < 3; i++) {
        if (fabs(ens_vec3_dot(own, transform->scale_axes[i])) >
            fabs(ens_vec3_dot(own, transform->scale_axes[best]))) {
            best = i;
        }
    }
    return transform->factors[best];
}

/* The turn is made in the item's frame, where it is a true rotation whatever the frame's scale. */
static void turn_local(const ens_mover *mover, const ens_transform *transform, ens_mat4 *local) {
    ens_mat4 inverse = ens_inverse(&mover->frame);
    ens_vec3 axis = ens_vec3_normalize(ens_mat4_direction(&inverse, transform->turn_axis));
    bool mirrors = ens_mat4_determinant(&mover->frame) < 0;
    ens_mat4 turn = turn_about(axis, mirrors ? -transform->degrees : transform->degrees);
    *local = ens_mat4_mul_affine(&turn, local);
}

static void resize_zone(ens_change *change, const ens_mover *mover,
                        const ens_transform *transform) {
    if (ens_is_ball(mover->shape)) {
        const double *factors = transform->factors;
        double factor = factors[0] != 1 ? factors[0] : factors[1] != 1 ? factors[1] : factors[2];
        double radius = ens_get_number(mover->shape, "radius", 0) * factor;
        ens_change_set(change, mover->item, "/radius", ens_short_number(radius).text);
        return;
    }
    ens_vec3 size = ens_get_vec3(mover->shape, "size", one);
    ens_change_set_vec3(change, mover->item, "/size",
                        (ens_vec3){size.x * factor_for(mover, transform, 0),
                                   size.y * factor_for(mover, transform, 1),
                                   size.z * factor_for(mover, transform, 2)});
}

static void carry_path(ens_change *change, const ens_mover *mover, const ens_transform *transform) {
    const ens_json *points = ens_json_get(mover->shape, "points");
    for (size_t i = 0; ens_json_is(points, ENS_JSON_ARRAY) && i < ens_json_count(points); i++) {
        char field[40];
        snprintf(field, sizeof field, "/points/%zu", i);
        ens_vec3 point = ens_as_vec3(ens_json_at(points, i), zero);
        ens_change_set_vec3(change, mover->item, field, carry(mover, transform, point));
    }
}

void ens_change_transform(ens_tools *tools, ens_change *change, const ens_mover *mover,
                          const ens_transform *transform) {
    ens_item item = mover->item;
    if (item.kind == ENS_ITEM_PATH) {
        carry_path(change, mover, transform);
        return;
    }
    if (mover->is_direction) {
        if (transform->degrees == 0) return;
        ens_mat4 turn = turn_about(transform->turn_axis, transform->degrees);
        ens_vec3 toward = ens_get_vec3(mover->shape, "at", ENS_UP);
        ens_change_set_vec3(change, item, "/at", ens_mat4_direction(&turn, toward));
        return;
    }
    ens_vec3 at = carry(mover, transform, ens_origin(&mover->local));
    bool is_zone = item.kind == ENS_ITEM_ZONE;
    bool turns = transform->degrees != 0 && !(is_zone && ens_is_ball(mover->shape));
    bool scales = transform->scales && ens_is_piece(item);
    if (transform->scales && is_zone) resize_zone(change, mover, transform);

    ens_mat4 local = mover->local;
    for (size_t axis = 0; scales && axis < 3; axis++) {
        double factor = factor_for(mover, transform, axis);
        ens_set_column(&local, axis, ens_vec3_scale(ens_mat4_column(&local, axis), factor));
    }
    if (turns) turn_local(mover, transform, &local);
    ens_set_column(&local, 3, at);
    /* Through the frame that it has now, which the ground may have lifted since the start. */
    ens_mat4 frame = ens_item_frame(tools->workspace, item);
    ens_mat4 matrix = ens_mat4_mul_affine(&frame, &local);
    ens_change_set_matrix(tools->workspace, change, item, &matrix);
}

static bool does_nothing(const ens_transform *transform) {
    const double *factors = transform->factors;
    return ens_vec3_length(transform->shift) < 1e-9 && fmod(transform->degrees, 360) == 0 &&
           (!transform->scales || (factors[0] == 1 && factors[1] == 1 && factors[2] == 1));
}

void ens_draft_transform(ens_tools *tools, const char *name, ens_movers movers,
                         const ens_transform *transform) {
    if (does_nothing(transform)) {
        ens_discard_draft(tools->workspace);
        return;
    }
    ens_change *change = ens_change_begin(tools->workspace, name);
    for (size_t i = 0; i < movers.count; i++) {
        ens_change_transform(tools, change, &movers.items[i], transform);
    }
    ens_draft_step(tools, change);
}
