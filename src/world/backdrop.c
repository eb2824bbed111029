#include "world/backdrop.h"

#include "base/report.h"

static void *bind_nothing(ens_context *context) {
    (void)context;
    return NULL;
}

static bool silence(ens_registry *registry, const char *feature, ens_report *report) {
    ens_feature_desc desc = {feature, .behaviour = {.bind = bind_nothing}};
    return ens_register_feature(registry, &desc, report);
}

ens_registry *ens_backdrop_registry(ens_level *level, const ens_env *env, ens_report *report) {
    static const struct {
        const char *name, *alias;
    } features[] = {{"sun", NULL}, {"light", NULL},         {"skybox", NULL},
                    {"fog", NULL}, {"clouds", "cloudDeck"}, {"cloudDeck", "clouds"}};
    ens_registry *registry = ens_registry_make(env);
    ens_scene *scene = ens_build(level, NULL, NULL);
    bool is_right =
        registry && scene ? silence(registry, "camera", report) : ens_report_out_of_memory(report);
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
        if (has_own[i]) is_right = silence(registry, features[i].name, report);
    }
    if (is_right) return registry;
    ens_registry_free(registry);
    return NULL;
}

void ens_report_backdrop(ens_report *report, const ens_report *problems) {
    for (size_t i = 0; i < problems->count; i++) {
        const ens_problem *problem = &problems->problems[i];
        if (problem->severity == ENS_ERROR) ens_report_add(report, problem);
    }
    if (problems->out_of_memory) ens_report_out_of_memory(report);
}
