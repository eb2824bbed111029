/* A lamp is a Light on an entity of its own, since each part of a piece can have one. */
#include "base/math.h"
#include "base/text.h"
#include "json/value.h"
#include "presets/scene/features.h"
#include "world/attachment.h"

#include <stdio.h>

typedef struct lamp {
    ens_attachment on;
    ens_entity bulb;
    ens_light_source steady; /* as `settings` has it */
    const ens_json *brightness_curve, *hue_curve, *envelope;
    double saturation, period;
    bool varies;
} lamp;

/* One sRGB channel of a colour at full value. `sixths` is the hue, past that channel's phase. */
static unsigned channel(double sixths, double saturation) {
    double k = fmod(sixths, 6);
    return (unsigned)lround(255 * (1 - saturation * ens_clamp(fmin(k, 4 - k), 0, 1)));
}

static ens_vec3 color_of(double hue, double saturation) {
    double sixths = fmod(hue, 360) / 60 + 6;
    saturation = ens_clamp(saturation, 0, 1);
    char hex[32];
    snprintf(hex, sizeof hex, "#%02x%02x%02x", channel(sixths + 5, saturation),
             channel(sixths + 3, saturation), channel(sixths + 1, saturation));
    ens_vec3 linear = {1, 1, 1};
    ens_parse_color(hex, &linear);
    return linear;
}

/* Only top-level defaults are filled in, so those of `settings` are repeated here. */
static double saturation_of(const ens_json *settings) {
    return ens_get_number(settings, "saturation", 0.25);
}

static ens_light_source source_of(const ens_json *settings) {
    bool spot = ens_same(ens_get_string(settings, "kind", "point"), "spot");
    double cone = ens_clamp(ens_get_number(settings, "angle", 46), 0, 180) / 360 * ENS_PI;
    return (ens_light_source){
        .kind = spot ? ENS_SOURCE_SPOT : ENS_SOURCE_POINT,
        .color = color_of(ens_get_number(settings, "hue", 40), saturation_of(settings)),
        .intensity = ens_get_number(settings, "intensity", 2),
        .range = ens_get_number(settings, "range", 15),
        .inner_cone = 0.75 * cone,
        .outer_cone = cone,
        .cast_shadow = ens_get_bool(settings, "shadows", false),
    };
}

/* From the clock's zero it rises for `attack`, holds for `sustain`, and falls for `decay`. With no
 * `sustain` it holds for ever. */
static double envelope_at(const ens_json *envelope, double time) {
    double attack = ens_get_number(envelope, "attack", 0);
    if (time < attack) return time / attack;
    double fading = time - attack - ens_get_number(envelope, "sustain", INFINITY);
    if (fading <= 0) return 1;
    double decay = ens_get_number(envelope, "decay", 0);
    return fading < decay ? 1 - fading / decay : 0;
}

static ens_light_source source_at(const lamp *self, double time) {
    double phase = self->period > 0 ? fmod(time, self->period) / self->period : 0;
    ens_light_source source = self->steady;
    source.intensity *=
        ens_curve_at(self->brightness_curve, phase, 1) * envelope_at(self->envelope, time);
    if (self->hue_curve) {
        source.color = color_of(360 * ens_curve_at(self->hue_curve, phase, 0), self->saturation);
    }
    return source;
}

/* Where the subsystem's node rests in its piece. */
static ens_vec3 position_of(const ens_mesh *mesh, const ens_part *part) {
    const ens_model *model = mesh ? mesh->model : NULL;
    if (!model || !part) return (ens_vec3){0};
    ens_vec3 at = ens_mat4_column(&model->nodes[part->node].matrix, 3);
    if (mesh->node != ENS_WHOLE_SCENE) {
        at = ens_vec3_sub(at, ens_mat4_column(&model->nodes[mesh->node].matrix, 3));
    }
    return ens_vec3_scale(at, mesh->scale);
}

static void remove_bulb(void *handle) {
    const lamp *self = handle;
    ens_host_remove(self->on.world, self->bulb);
}

void *ens_bind_lamp(ens_context *context) {
    const ens_json *settings = ens_json_get(context->settings, "settings");
    lamp *self = ens_bind_to_world(context, sizeof *self);
    if (!self) return NULL;

    ens_world *world = self->on.world;
    const ens_mesh *mesh = ens_describe(context->scene, context->piece).mesh;
    ens_pose pose = {position_of(mesh, context->part), ENS_QUAT_IDENTITY, {1, 1, 1}};
    const char *refusal = ens_host_add_helper(world, self->on.entity, &pose, &self->bulb);
    if (!ens_finish_bind(context, refusal, remove_bulb, self)) return NULL;

    if (context->part) {
        world->hosted.items[self->bulb.slot].on_part = context->part->node + 1;
        world->hosted.items[self->on.entity.slot].has_lamps = true;
    }

    self->steady = source_of(settings);
    self->brightness_curve = ens_json_get(context->settings, "brightnessCurve");
    self->hue_curve = ens_json_get(context->settings, "hueCurve");
    self->envelope = ens_json_get(context->settings, "envelope");
    self->saturation = saturation_of(settings);
    self->period = ens_get_number(context->settings, "period", 1);
    if (!mesh) {
        refusal = ens_host_add_lamp_body(world, self->bulb, self->steady.kind == ENS_SOURCE_SPOT);
    }
    if (!refusal && ens_get_bool(settings, "on", true)) {
        self->varies = self->brightness_curve || self->hue_curve || self->envelope;
        ens_light_source source = source_at(self, context->clock->time);
        refusal = ens_host_set(world, self->bulb, ENS_LIGHT, &source);
    }
    if (refusal) ens_fail(context, refusal);
    return self;
}

void ens_update_lamp(ens_context *context, void *handle) {
    const lamp *self = handle;
    ens_light_source shown;
    /* One that has vanished with an item has no Light. */
    if (!self || !self->varies || !ens_get_component(self->on.world, self->bulb, ENS_LIGHT, &shown))
        return;
    ens_light_source source = source_at(self, context->clock->time);
    if (source.intensity == shown.intensity && ens_vec3_equal(source.color, shown.color)) return;
    ens_host_set(self->on.world, self->bulb, ENS_LIGHT, &source);
}
