#include "presets/fight.h"

#include "ensemble/preset_combat.h"
#include "ensemble/preset_interactive.h"
#include "ensemble/preset_scene.h"

static ens_registry *registry;

int make_registry(void **state) {
    (void)state;
    registry = ens_registry_make(NULL);
    return !(ens_add_scene_preset(registry, NULL) && ens_add_interactive_preset(registry, NULL) &&
             ens_add_combat_preset(registry, NULL));
}

int free_registry(void **state) {
    (void)state;
    ens_registry_free(registry);
    return 0;
}

const ens_registry *fight_registry(void) {
    return registry;
}

/* Text that has its quotes already may have apostrophes too. */
static ens_buffer as_json(const char *json) {
    bool is_quoted = strchr(json, '"') != NULL;
    ens_buffer text = {0};
    for (; *json; json++)
        ens_buffer_add_char(&text, (char)(*json == '\'' && !is_quoted ? '"' : *json));
    return text;
}

static ens_level *load(const char *json, ens_allocator alloc, ens_report *report) {
    ens_buffer text = as_json(json);
    ens_library_desc kit = {"starter", STARTER_FOLDER "/kits/starter"};
    ens_load_desc desc = {.text = text.bytes,
                          .text_size = text.size,
                          .registry = registry,
                          .models = ens_kit_loader(),
                          .project = "",
                          .libraries = &kit,
                          .library_count = strstr(json, "mesh") != NULL,
                          .env.alloc = alloc};
    ens_level *level = ens_load(&desc, report);
    ens_buffer_free(&text);
    return level;
}

ens_level *load_text(const char *json, ens_report *report) {
    return load(json, (ens_allocator){0}, report);
}

ens_level *load_rig(ens_report *report) {
    ens_load_desc desc = {.path = STARTER_FOLDER "/ocean-rig/ocean-rig.json",
                          .registry = registry,
                          .models = ens_kit_loader()};
    return ens_load(&desc, report);
}

static void assert_no_errors(const ens_report *report) {
    for (size_t i = 0; i < report->count; i++) {
        if (report->problems[i].severity == ENS_ERROR) fail_msg("%s", report->problems[i].summary);
    }
}

void build_fight(fight *f) {
    if (!f->world) f->world = ens_world_make(&(ens_world_desc){.alloc = f->alloc});
    ens_build_desc desc = {f->insertion, .host = ens_world_host(f->world)};
    f->scene = ens_build(f->level, &desc, &f->report);
    assert_no_errors(&f->report);
    assert_non_null(f->scene);
}

void open_fight(fight *f, const char *level) {
    f->level = load(level, f->alloc, &f->report);
    assert_codes(&f->report, "");
    build_fight(f);
}

void start_run(fight *f, const char *scenario) {
    ens_buffer text = as_json(scenario);
    ens_scenario_desc desc = {.text = text.bytes, .text_size = text.size};
    f->run = ens_run_start(f->scene, &desc, &f->report);
    ens_buffer_free(&text);
    assert_no_errors(&f->report);
    assert_non_null(f->run);
}

void edit_fight(fight *f, ens_edit_op op, const char *path, const char *json) {
    ens_buffer text = as_json(json ? json : "");
    ens_edit edit = {op, path, json ? ens_buffer_text(&text) : NULL};
    assert_true(ens_level_edit(f->level, &edit, 1, &f->report));
    ens_buffer_free(&text);
    if (f->scene) assert_true(ens_rebuild(f->scene, NULL, &f->report));
    assert_no_errors(&f->report);
}

bool finish_run(fight *f) {
    while (ens_run_step(f->run)) continue;
    return ens_run_describe(f->run).passed;
}

ens_buffer log_of(const fight *f) {
    ens_buffer text = {0};
    ens_string_list log = ens_run_describe(f->run).log;
    for (size_t i = 0; i < log.count; i++) ens_buffer_format(&text, "%s\n", log.items[i]);
    return text;
}

void dispose_fight(fight *f) {
    ens_run_free(f->run);
    ens_dispose(f->scene);
    f->run = NULL;
    f->scene = NULL;
    assert_int_equal(ens_entity_count(f->world), 0);
}

void close_fight(fight *f) {
    dispose_fight(f);
    ens_world_free(f->world);
    ens_unload(f->level);
    ens_report_free(&f->report);
    *f = (fight){0};
}

size_t count_with(const ens_world *world, const char *component) {
    ens_entity_query query = {.with = {ens_find_component(world, component)}};
    return query.with[0] ? ens_find_entities(world, &query, NULL, 0) : 0;
}
