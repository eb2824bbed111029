/* The ensemble that --on names: what a level lands on, and what stands behind it in a picture. */
#include "cli/backdrop.h"

#include "physics/footing.h"
#include "world/backdrop.h"

typedef struct cli_backdrop {
    ens_registry *registry;
    ens_level *level;
    ens_scene *scene;
    ens_footing footing;
} cli_backdrop;

bool cli_open_backdrop(cli_call *call, ens_level *level, ens_build_desc *build) {
    const char *path = cli_value(call, "--on");
    if (!path) return true;
    cli_close_backdrop(call);
    cli_backdrop *backdrop = call->backdrop = ENS_NEW(&call->arena, cli_backdrop, 1);
    ens_load_desc desc;
    if (!backdrop || !cli_load_desc(call, path, &desc)) return false;
    bool is_drawn = build->host.make_node != NULL;
    if (is_drawn) backdrop->registry = ens_backdrop_registry(level, NULL, &call->report);
    if (is_drawn && !backdrop->registry) return false;
    desc.registry = backdrop->registry;

    cli_progress(call, "reading %s", path);
    ens_report problems = {0};
    backdrop->level = ens_load(&desc, &problems);
    if (backdrop->level && cli_spares(call, "-o", ens_level_files(backdrop->level))) {
        backdrop->scene =
            ens_build(backdrop->level, &(ens_build_desc){.host = build->host}, &problems);
    }
    ens_report_backdrop(&call->report, &problems);
    ens_report_free(&problems);
    if (!backdrop->scene) return false;

    backdrop->footing = (ens_footing){backdrop->scene, .report = &call->report};
    build->samplers = ens_footing_samplers(&backdrop->footing);
    return true;
}

ens_scene *cli_backdrop_scene(const cli_call *call) {
    return call->backdrop ? call->backdrop->scene : NULL;
}

void cli_close_backdrop(cli_call *call) {
    cli_backdrop *backdrop = call->backdrop;
    if (!backdrop) return;
    ens_footing_free(&backdrop->footing);
    ens_dispose(backdrop->scene);
    ens_unload(backdrop->level);
    ens_registry_free(backdrop->registry);
    call->backdrop = NULL;
}
