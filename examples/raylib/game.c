#include "game.h"

#include <stdio.h>
#include <stdlib.h>

static void *bind_beacon(ens_context *context) {
    beacon *self = malloc(sizeof *self);
    if (!self) ens_fail(context, "out of memory");
    if (!self || !ens_on_dispose(context, free, self)) return NULL;

    ens_mat4 world = ens_describe(context->scene, context->piece).matrix;
    self->settings = feature_beacon_read(context->settings);
    self->at = (ens_vec3){world.m[12], world.m[13], world.m[14]};
    self->is_lit = true;
    return self;
}

static void update_beacon(ens_context *context, void *handle) {
    beacon *self = handle;
    if (self->settings.signal == FEATURE_BEACON_SIGNAL_BLINKING)
        self->is_lit = context->clock->tick / 60 % 2 == 0;
}

/* Empties the report. False if it had errors. */
static bool print_problems(ens_report *report) {
    for (size_t i = 0; i < report->count; i++) fprintf(stderr, "%s\n", report->problems[i].summary);
    bool is_sound = report->errors == 0;
    ens_report_free(report);
    return is_sound;
}

bool game_open(game *self, const char *path) {
    *self = (game){.registry = ens_registry_make(NULL)};
    if (!self->registry) return false;

    ens_report report = {0};
    ens_feature_desc feature = {.name = "beacon", /* its schema is the project file's */
                                .behaviour = {.bind = bind_beacon, .update = update_beacon}};
    ens_register_feature(self->registry, &feature, &report);
    self->level = ens_load(&(ens_load_desc){.path = path, .registry = self->registry}, &report);
    self->scene = ens_build(self->level, &(ens_build_desc){.by_rows = true}, &report);
    return print_problems(&report);
}

bool game_update(game *self, double seconds) {
    ens_report report = {0};
    bool is_reloaded = ens_level_is_stale(self->level) && ens_reload(self->scene, NULL, &report);
    print_problems(&report);
    ens_advance(self->scene, seconds);
    return is_reloaded;
}

const beacon *game_beacon(const game *self, size_t index) {
    return ens_find_handle(self->scene, ens_piece_at(self->scene, index), NULL, "beacon");
}

void game_close(game *self) {
    ens_dispose(self->scene);
    ens_unload(self->level);
    ens_registry_free(self->registry);
}
