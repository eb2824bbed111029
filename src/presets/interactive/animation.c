/* Plays one of a model's clips. Its time is a function of the clock alone, so a piece that a
 * rebuild binds anew carries on where it was. */
#include "base/math.h"
#include "base/text.h"
#include "presets/interactive/features.h"
#include "world/attachment.h"

typedef struct animation {
    ens_attachment on;
    ens_animation_state state;
    double seconds;
} animation;

/* A file of many meshes has clips for all of them: this finds the first that moves this one. */
static int32_t default_clip(const ens_model *model, int32_t node) {
    for (size_t i = 0; node != ENS_WHOLE_SCENE && i < model->clip_count; i++) {
        for (size_t j = 0; j < model->clips[i].channel_count; j++) {
            int32_t moved = model->clips[i].channels[j].node;
            if (moved >= node && moved < model->nodes[node].end) return (int32_t)i;
        }
    }
    return model->clip_count > 0 ? 0 : -1;
}

static void warn_of_clip(ens_context *context, const ens_world *world, const ens_mesh *mesh,
                         const char *name) {
    const ens_model *model = mesh->model;
    ens_buffer message = {.alloc = world->alloc};
    if (model->clip_count == 0) {
        ens_buffer_format(&message, "the mesh \"%s\" has no clips", mesh->name);
    } else {
        ens_suggestion suggestion = {.wanted = name};
        for (size_t i = 0; i < model->clip_count; i++) {
            ens_suggest(&suggestion, model->clips[i].name);
        }
        ens_buffer_format(&message, "the mesh \"%s\" has no clip \"%s\"; ", mesh->name, name);
        if (suggestion.best) {
            ens_buffer_format(&message, "did you mean \"%s\"?", suggestion.best);
        } else {
            ens_buffer_format(&message, "its first is \"%s\"", model->clips[0].name);
        }
    }
    if (message.failed) {
        ens_fail(context, ENS_NO_MEMORY);
    } else {
        ens_warn(context, *name ? "clip" : NULL, "unknown-clip", ens_buffer_text(&message));
    }
    ens_buffer_free(&message);
}

/* Backwards, a clip starts from its end. */
static double time_in_clip(const animation *self, double now) {
    if (self->seconds <= 0) return 0;
    double played = now * fabs(self->state.speed);
    played = self->state.loop ? fmod(played, self->seconds) : fmin(played, self->seconds);
    return self->state.speed < 0 ? self->seconds - played : played;
}

static void stop(void *handle) {
    const ens_attachment *on = handle;
    ens_store_remove(&on->world->store, on->entity, ENS_ANIMATION_STATE, NULL);
}

void *ens_bind_animation(ens_context *context) {
    ens_world *world = ens_world_of(context->host);
    if (!world) return NULL;
    const ens_mesh *mesh = ens_describe(context->scene, context->piece).mesh;
    if (!mesh) ens_warn(context, NULL, "unknown-clip", "a piece with no mesh has no clips");
    if (!mesh || !mesh->model) return NULL;

    const ens_model *model = mesh->model;
    const char *name = ens_get_string(context->settings, "clip", "");
    int32_t clip = *name ? ens_model_find_clip(model, name)
                         : default_clip(model, context->part ? context->part->node : mesh->node);
    if (clip < 0) {
        warn_of_clip(context, world, mesh, name);
        return NULL;
    }

    animation *self = ens_bind_to_world(context, sizeof *self);
    if (!self) return NULL;
    bool playing = ens_get_bool(context->settings, "autoplay", true);
    self->seconds = model->clips[clip].seconds;
    self->state = (ens_animation_state){
        .clip = model->clips[clip].name,
        .speed = playing ? ens_get_number(context->settings, "speed", 1) : 0,
        .loop = ens_get_bool(context->settings, "loop", true),
    };
    self->state.time = time_in_clip(self, context->clock->time);
    const char *refusal = ens_host_set(world, self->on.entity, ENS_ANIMATION_STATE, &self->state);
    return ens_finish_bind(context, refusal, stop, self);
}

void ens_update_animation(ens_context *context, void *handle) {
    animation *self = handle;
    if (!self) return;
    /* The store is asked, since a checkpoint may have taken it back. */
    ens_animation_state shown = self->state;
    ens_get_component(self->on.world, self->on.entity, ENS_ANIMATION_STATE, &shown);
    self->state.time = time_in_clip(self, context->clock->time);
    if (self->state.time == shown.time) return;
    ens_host_set(self->on.world, self->on.entity, ENS_ANIMATION_STATE, &self->state);
}
