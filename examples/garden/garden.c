/* Features of your own: sprinklers that water the beds within their reach.
 *
 *     garden examples/garden/level.json [examples/garden/scenarios/dry-day.json]
 *
 * A feature is a schema, which checks the level and fills in defaults, and up to three callbacks.
 * An action and a fact let scenarios test them.
 */
#include <ensemble/core.h>
#include <ensemble/scenario.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_NEIGHBOURS = 64 };

/* Memory that lives as long as the feature does. */
static void *make_state(ens_context *context, size_t size) {
    void *state = calloc(1, size);
    if (!state) {
        ens_fail(context, "out of memory");
        return NULL;
    }
    return ens_on_dispose(context, free, state) ? state : NULL;
}

/* ---- A bed only holds water, so bind is all that it needs. ---- */

static const char bed_schema[] =
    "{\"type\": \"object\", \"properties\": {"
    "  \"needs\": {\"type\": \"number\", \"minimum\": 0, \"default\": 10, \"x-unit\": \"l\"}}}";

typedef struct bed {
    double needs, litres;
} bed;

static void *bind_bed(ens_context *context) {
    bed *self = make_state(context, sizeof *self);
    if (self) self->needs = ens_get_number(context->settings, "needs", 0);
    return self;
}

/* ---- A sprinkler finds its beds in link, and shares its flow among them in update. ---- */

static const char sprinkler_schema[] =
    "{\"type\": \"object\", \"properties\": {"
    "  \"reach\": {\"type\": \"number\", \"minimum\": 1, \"default\": 3, \"x-unit\": \"m\","
    "            \"x-range\": true},"
    "  \"flow\": {\"type\": \"number\", \"minimum\": 0, \"default\": 0.5, \"x-unit\": \"l/s\"}}}";

typedef struct sprinkler {
    double reach, flow;
    bed *beds[MAX_NEIGHBOURS];
    size_t bed_count;
} sprinkler;

static void *bind_sprinkler(ens_context *context) {
    sprinkler *self = make_state(context, sizeof *self);
    if (!self) return NULL;
    self->reach = ens_get_number(context->settings, "reach", 0);
    self->flow = ens_get_number(context->settings, "flow", 0);
    return self;
}

/* Every bed is bound by now, wherever it stands in the file. This runs again whenever a reload
 * changes what it found, so the pointers that it keeps never dangle. */
static void link_sprinkler(ens_context *context, void *handle) {
    sprinkler *self = handle;
    ens_piece near[MAX_NEIGHBOURS];
    size_t count =
        ens_pieces_near(context->scene, context->piece, self->reach, near, MAX_NEIGHBOURS);
    self->bed_count = 0;
    if (count > MAX_NEIGHBOURS) {
        ens_fail(context, "too many pieces are within its reach");
        return;
    }
    for (size_t i = 0; i < count; i++) {
        bed *found = ens_find_handle(context->scene, near[i], NULL, "bed");
        if (found) self->beds[self->bed_count++] = found;
    }
    if (self->bed_count == 0) ens_warn(context, "reach", "idle-sprinkler", "it reaches no bed");
}

static void update_sprinkler(ens_context *context, void *handle) {
    const sprinkler *self = handle;
    for (size_t i = 0; i < self->bed_count; i++) {
        self->beds[i]->litres += self->flow * context->clock->step / (double)self->bed_count;
    }
}

/* ---- Scenarios can shut a sprinkler, and ask how wet a bed is. ---- */

static const char shut_schema[] =
    "{\"required\": [\"piece\"],"
    " \"properties\": {\"piece\": {\"type\": \"string\", \"x-widget\": \"ref\"}}}";

static void shut(ens_run *run, const ens_json *step, void *user) {
    (void)user;
    ens_scene *scene = ens_run_scene(run);
    ens_piece piece = ens_find_piece(scene, ens_get_string(step, "piece", NULL));
    sprinkler *found = ens_find_handle(scene, piece, NULL, "sprinkler");
    if (found) {
        found->flow = 0;
    } else {
        ens_run_fail(run, "that piece has no sprinkler");
    }
}

static ens_fact find_litres(ens_run *run, const ens_subject *subject, void *user) {
    (void)user;
    const bed *found = ens_find_handle(ens_run_scene(run), subject->piece, NULL, "bed");
    return found ? (ens_fact){.type = ENS_JSON_NUMBER, .number = found->litres} : (ens_fact){0};
}

/* ---- The game ---- */

static bool register_garden(ens_registry *registry, ens_report *report) {
    const ens_feature_desc bed_feature = {
        .name = "bed", .schema = bed_schema, .behaviour = {.bind = bind_bed}};
    const ens_feature_desc sprinkler_feature = {
        .name = "sprinkler",
        .schema = sprinkler_schema,
        .behaviour = {.bind = bind_sprinkler, .link = link_sprinkler, .update = update_sprinkler}};
    const char *thirsty = "{\"label\": \"Thirsty bed\", \"features\": {\"bed\": {\"needs\": 25}}}";
    const ens_action_desc action = {.name = "shut", .schema = shut_schema, .act = shut};
    const ens_fact_desc fact = {.name = "litres", .type = ENS_JSON_NUMBER, .find = find_litres};
    return ens_register_action(registry, &action, report) &&
           ens_register_fact(registry, &fact, report) &&
           ens_register_feature(registry, &bed_feature, report) &&
           ens_register_feature(registry, &sprinkler_feature, report) &&
           ens_register_role(registry, "thirsty", thirsty, report);
}

static void print_beds(ens_scene *scene) {
    for (size_t i = 0; i < ens_piece_count(scene); i++) {
        ens_piece piece = ens_piece_at(scene, i);
        const bed *found = ens_find_handle(scene, piece, NULL, "bed");
        if (!found) continue;
        printf("%s: %.0f of %.0f litres%s\n", ens_describe(scene, piece).id, found->litres,
               found->needs, found->litres < found->needs ? ", too dry" : "");
    }
}

/* A minute of play, at 30 frames a second. */
static void play(ens_scene *scene) {
    for (int frame = 0; frame < 60 * 30; frame++) ens_advance(scene, 1.0 / 30);
    print_beds(scene);
}

static bool passes(ens_scene *scene, const char *scenario, ens_report *report) {
    ens_run *run = ens_run_start(scene, &(ens_scenario_desc){.path = scenario}, report);
    while (ens_run_step(run)) continue;
    ens_run_info info = ens_run_describe(run);
    for (size_t i = 0; i < info.log.count; i++) puts(info.log.items[i]);
    ens_run_free(run);
    return info.passed;
}

int main(int argc, char **argv) {
    if (argc != 2 && argc != 3) {
        fputs("usage: garden LEVEL [SCENARIO]\n", stderr);
        return 2;
    }
    ens_report report = {0};
    ens_registry *registry = ens_registry_make(NULL);
    ens_level *level = NULL;
    if (registry && register_garden(registry, &report)) {
        level = ens_load(&(ens_load_desc){.path = argv[1], .registry = registry}, &report);
    }
    ens_scene *scene = ens_build(level, NULL, &report);
    if (argc == 2) play(scene);
    bool has_failed = argc == 3 && !passes(scene, argv[2], &report);
    for (size_t i = 0; i < report.count; i++) fprintf(stderr, "%s\n", report.problems[i].summary);

    int status = !level || has_failed || report.errors > 0;
    ens_dispose(scene);
    ens_unload(level);
    ens_registry_free(registry);
    ens_report_free(&report);
    return status;
}
