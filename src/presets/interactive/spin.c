/* Turns a piece, or a subsystem's node, about an axis of its own, on top of the authored pose. */
#include "base/math.h"
#include "base/text.h"
#include "presets/interactive/features.h"
#include "world/live/simulated.h"

/* A name or a direction. One that points nowhere is Y. */
static ens_vec3 axis_of(const ens_json *settings) {
    const char *name = ens_get_string(settings, "axis", "");
    if (ens_same(name, "x")) return (ens_vec3){1, 0, 0};
    if (ens_same(name, "z")) return (ens_vec3){0, 0, 1};
    ens_vec3 axis = ens_vec3_normalize(ens_get_vec3(settings, "axis", (ens_vec3){0}));
    return ens_vec3_length(axis) > 0.5 ? axis : (ens_vec3){0, 1, 0};
}

static void stop_piece(void *handle) {
    const ens_spin *self = handle;
    ens_host_move(self->on.world, self->on.entity, &self->authored);
}

static void stop_part(void *handle) {
    const ens_spin *self = handle;
    ens_host_remove_turn(self->on.world, self->on.entity, &self->turn);
}

void *ens_bind_spin(ens_context *context) {
    ens_spin *self = ens_bind_to_world(context, sizeof *self);
    if (!self) return NULL;
    self->clock = context->clock;
    self->axis = axis_of(context->settings);
    self->degrees_per_second = ens_get_number(context->settings, "degreesPerSecond", 0);
    if (context->part) {
        self->turn.node = context->part->node;
        ens_host_add_turn(self->on.world, self->on.entity, &self->turn);
    }
    ens_update_spin(context, self);
    return ens_finish_bind(context, NULL, context->part ? stop_part : stop_piece, self);
}

void ens_update_spin(ens_context *context, void *handle) {
    ens_spin *self = handle;
    if (!self) return;
    ens_quat turn = ens_spin_turn(self, 0);
    if (context->part) {
        self->turn.rotation = turn;
        ens_store_touch(&self->on.world->store, self->on.entity.slot);
        return;
    }
    self->authored = ens_describe(context->scene, context->piece).pose;
    ens_pose pose = self->authored;
    pose.rotation = ens_quat_mul(pose.rotation, turn);
    ens_host_move(self->on.world, self->on.entity, &pose);
}
