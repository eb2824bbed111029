/* The ensemble that --on names: what a level lands on, and what stands behind it in a picture. */
#include "cli/backdrop.h"

#include "ensemble/physics.h"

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

static void *bind_nothing(ens_context *context) {
    (void)context;
    return NULL;
}

static bool silence(cli_backdrop *backdrop, const char *feature) {
    ens_feature_desc desc = {feature, .behaviour = {.bind = bind_nothing}};
    return ens_register_feature(backdrop->registry, &desc, backdrop->report);
}

/* A world has one camera, one sun and so on. The backdrop's camera looks at the backdrop, so it is
 * never wanted; the rest give way where the level has its own. */
static bool give_way_to(cli_backdrop *backdrop, ens_level *level) {
    static const struct {
        const char *name, *alias;
    } features[] = {{"sun", NULL}, {"light", NULL},         {"skybox", NULL},
                    {"fog", NULL}, {"clouds", "cloudDeck"}, {"cloudDeck", "clouds"}};
    backdrop->registry = ens_registry_make(NULL);
    ens_scene *scene = ens_build(level, NULL, NULL);
    bool is_right = backdrop->registry && scene ? silence(backdrop, "camera")
                                                : ens_report_out_of_memory(backdrop->report);
    bool has_own[ENS_COUNT(features)] = {false};
    for (size_t i = 0; i < ens_piece_count(scene); i++) {
        const ens_json *own = ens_describe(scene, ens_piece_at(scene, i)).features;
        for (size_t j = 0; j < ENS_COUNT(features); j++) {
            has_own[j] |= ens_json_get(own, features[j].name) ||
                          (features[j].alias && ens_json_get(own, features[j].alias));
        }
    }
    ens_dispose(scene);
    for (size_t i = 0; is_right && i < ENS_COUNT(features); i++) {
        if (has_own[i]) is_right = silence(backdrop, features[i].name);
    }
    return is_right;
}

/* Its warnings are its own business, and would pass for the level's. */
static void report_errors(ens_report *report, const ens_report *problems) {
    for (size_t i = 0; i < problems->count; i++) {
        const ens_problem *problem = &problems->problems[i];
        if (problem->severity == ENS_ERROR) ens_report_add(report, problem);
    }
    if (problems->out_of_memory && !report->out_of_memory) ens_report_out_of_memory(report);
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
    if (is_drawn && !give_way_to(backdrop, level)) return false;
    desc.registry = backdrop->registry;

    cli_progress(call, "reading %s", path);
    ens_report problems = {0};
    backdrop->level = ens_load(&desc, &problems);
    if (backdrop->level) {
        backdrop->scene =
            ens_build(backdrop->level, &(ens_build_desc){.host = build->host}, &problems);
    }
    report_errors(&call->report, &problems);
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
