/* The ensemble that --on names: what a level lands on, and what stands behind it in a picture. */
#include "cli/backdrop.h"

#include "ensemble/physics.h"
#include "world/backdrop.h"

typedef struct cli_backdrop {
    ens_report *report;
    ens_registry *registry;
    ens_level *level;
    ens_scene *scene;
    ens_samplers own;
    bool has_made_solids;
    ens_solids *solids;
} cli_backdrop;

static bool sample_ground(void *user, double x, double z, double *y) {
    const cli_backdrop *backdrop = user;
    return backdrop->own.ground(backdrop->own.user, x, z, y);
}

static bool sample_water(void *user, double x, double z, double *y) {
    const cli_backdrop *backdrop = user;
    return backdrop->own.water(backdrop->own.user, x, z, y);
}

static bool sample_solid(void *user, ens_vec3 from, double *y) {
    cli_backdrop *backdrop = user;
    if (!backdrop->has_made_solids) {
        backdrop->solids = ens_solids_make(backdrop->scene, NULL, backdrop->report);
        backdrop->has_made_solids = true;
    }
    return ens_solid_below(backdrop->solids, from, y);
}

bool cli_open_backdrop(cli_call *call, ens_level *level, ens_build_desc *build) {
    const char *path = cli_value(call, "--on");
    if (!path) return true;
    cli_close_backdrop(call);
    cli_backdrop *backdrop = call->backdrop = ENS_NEW(&call->arena, cli_backdrop, 1);
    ens_load_desc desc;
    if (!backdrop || !cli_load_desc(call, path, &desc)) return false;
    backdrop->report = &call->report;
    bool is_drawn = build->host.make_node != NULL;
    if (is_drawn) backdrop->registry = ens_backdrop_registry(level, NULL, &call->report);
    if (is_drawn && !backdrop->registry) return false;
    desc.registry = backdrop->registry;

    cli_progress(call, "reading %s", path);
    ens_report problems = {0};
    backdrop->level = ens_load(&desc, &problems);
    if (backdrop->level) {
        backdrop->scene =
            ens_build(backdrop->level, &(ens_build_desc){.host = build->host}, &problems);
    }
    ens_report_backdrop(&call->report, &problems);
    ens_report_free(&problems);
    if (!backdrop->scene) return false;

    backdrop->own = ens_scene_samplers(backdrop->scene);
    build->samplers = (ens_samplers){.ground = backdrop->own.ground ? sample_ground : NULL,
                                     .water = backdrop->own.water ? sample_water : NULL,
                                     .solid = sample_solid,
                                     .user = backdrop};
    return true;
}

ens_scene *cli_backdrop_scene(const cli_call *call) {
    return call->backdrop ? call->backdrop->scene : NULL;
}

void cli_close_backdrop(cli_call *call) {
    cli_backdrop *backdrop = call->backdrop;
    if (!backdrop) return;
    ens_solids_free(backdrop->solids);
    ens_dispose(backdrop->scene);
    ens_unload(backdrop->level);
    ens_registry_free(backdrop->registry);
    call->backdrop = NULL;
}
