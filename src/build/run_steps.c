/* Reading a scenario: all that could be wrong with it is found before it starts. */
#include "build/run.h"

#include "base/report.h"
#include "json/merge.h"

#include <math.h>
#include <string.h>

#define JSON(...) #__VA_ARGS__

/* ---- The runner's own actions ---- */

// clang-format off
#define ACTOR_SETTINGS JSON(                                                                       \
    "mesh": {"type": "string", "x-widget": "mesh",                                                 \
        "description": "From the level's libraries. With none, an actor is a box."},               \
    "scale": {"type": "number", "exclusiveMinimum": 0, "maximum": 1e6, "default": 1},              \
    "count": {"type": "integer", "minimum": 1, "maximum": 10000,                                   \
        "description": "How many: 1, or as many as there are ids."},                               \
    "id": {"type": "string", "minLength": 1, "maxLength": 100,                                     \
        "description": "The actor's. Several get it with -1, -2 and so on."},                      \
    "ids": {"type": "array", "minItems": 1, "maxItems": 10000,                                     \
        "items": {"type": "string", "minLength": 1, "maxLength": 100}},                            \
    "center": {"description": "[x, y, z] in the level, or the id of a piece, point, zone or actor.",\
        "anyOf": [{"type": "string", "x-widget": "place"},                                         \
            {"type": "array", "minItems": 3, "maxItems": 3,                                        \
                "items": {"type": "number", "minimum": -1e9, "maximum": 1e9}}]},                   \
    "values": {"type": "object", "description": "Data of your own, which features can read."})

static const char *const own_actions[ENS_STEP_ACTION][2] = {
    [ENS_STEP_SPAWN] = {"spawn", "{\"properties\":{" ACTOR_SETTINGS JSON(,
        "radius": {"type": "number", "minimum": 0, "maximum": 1e9, "default": 0, "x-unit": "m"},
        "height": {"type": "number", "minimum": -1e9, "maximum": 1e9, "default": 0, "x-unit": "m",
            "description": "Above the centre."}},
        "description": "Brings in actors at rest, evenly around a circle that the seed turns."})},
    [ENS_STEP_FLYBY] = {"flyby", "{\"properties\":{" ACTOR_SETTINGS JSON(,
        "speed": {"type": "number", "exclusiveMinimum": 0, "maximum": 1e6, "default": 60,
            "x-unit": "m/s"},
        "offset": {"type": "number", "minimum": -1e9, "maximum": 1e9, "default": 0, "x-unit": "m",
            "description": "How far to the right of the centre it passes."},
        "height": {"type": "number", "minimum": -1e9, "maximum": 1e9, "default": 30, "x-unit": "m",
            "description": "Above the centre."},
        "heading": {"type": "number", "minimum": -360, "maximum": 360, "default": 0,
            "description": "In degrees: 0 flies north (-Z), and 90 east (+X)."},
        "distance": {"type": "number", "minimum": 0, "maximum": 1e9, "default": 400, "x-unit": "m",
            "description": "It starts this far before its nearest point, and is gone as far past."},
        "spacing": {"type": "number", "minimum": 0, "maximum": 1e6, "default": 20, "x-unit": "m",
            "description": "How far each one follows the one before."}},
        "description": "Brings in actors that fly past in a straight line."})},
    [ENS_STEP_LOG] = {"log", JSON({"required": ["text"], "properties": {"text": {"type": "string"}},
        "description": "Adds a line to the log."})}};
// clang-format on

ens_registry *ens_runner_registry(const ens_env *env) {
    ens_registry *registry = ens_registry_make(env);
    bool is_whole = registry && ens_add_runner_facts(registry);
    for (size_t i = 0; is_whole && i < ENS_COUNT(own_actions); i++)
        is_whole = ens_registry_declare_action(registry, own_actions[i][0], own_actions[i][1]);
    if (is_whole) return registry;
    ens_registry_free(registry);
    return NULL;
}

/* ---- Names ---- */

typedef enum name_kind {
    NAMES_POINT = 1 << ENS_POINTS,
    NAMES_ZONE = 1 << ENS_ZONES,
    NAMES_PATH = 1 << ENS_PATHS,
    NAMES_PIECE = 1 << ENS_MARKER_LIST_COUNT,
    NAMES_ACTOR = NAMES_PIECE << 1,
    NAMES_ROLE = NAMES_PIECE << 2,
    NAMES_MESH = NAMES_PIECE << 3
} name_kind;

typedef struct name_search {
    ens_run *run;
    unsigned kinds;
} name_search;

static void offer_names(const void *names, ens_suggestion *suggestion) {
    const name_search *search = names;
    const ens_content *content = search->run->scene->layout.content;
    for (unsigned list = 0; list < ENS_LINKS; list++) {
        for (size_t i = 0; search->kinds & 1u << list && i < content->markers[list].count; i++)
            ens_suggest(suggestion, content->markers[list].items[i].id);
    }
    for (size_t i = 0; search->kinds & NAMES_PIECE && i < content->built_count; i++)
        ens_suggest(suggestion, content->pieces[content->built[i]].id);
    if (search->kinds & NAMES_ACTOR) ens_offer_keys(&search->run->cast_by_id, suggestion);
    if (search->kinds & NAMES_ROLE)
        ens_offer_keys(&content->project.registry->tables[ENS_ROLES].by_name, suggestion);
    for (size_t i = 0; search->kinds & NAMES_MESH && i < content->libraries.count; i++)
        ens_offer_keys(&content->libraries.items[i].by_name, suggestion);
}

static bool exists(ens_run *run, unsigned kinds, const char *name) {
    const ens_content *content = run->scene->layout.content;
    for (unsigned list = 0; list < ENS_LINKS; list++) {
        if (kinds & 1u << list && ens_content_find_marker(content, list, name)) return true;
    }
    if (kinds & NAMES_ROLE) {
        return ens_registry_find(content->project.registry, ENS_ROLES, name) ||
               ens_pieces_with_role(run->scene, name, NULL, 0) > 0;
    }
    return kinds & NAMES_PIECE && ens_content_find(content, name) != ENS_NONE;
}

/* Tells what a piece with this mesh would be told. False if there is no such mesh. */
static bool check_mesh(ens_run *run, ens_checker *checker, const ens_json *name) {
    bool is_known;
    if (!ens_run_mesh(run, name->string, &is_known)) return true;
    const ens_model_file *model = ens_content_model(run->content, name->string);
    for (size_t i = 0; model && i < model->problems.count; i++) {
        const ens_problem *problem = &model->problems.problems[i];
        if (problem->severity != ENS_ERROR) continue;
        ens_fault(checker, (ens_json_fault){.code = problem->code, .value = name}, "%s: %s",
                  model->path, problem->message);
    }
    if (is_known || !ens_content_lacks_a_library(run->content)) return is_known;
    ens_fault(checker, (ens_json_fault){ENS_WARNING, "meshes-unchecked", .value = name},
              "\"%s\" will be a box: a library that could hold it is not loaded", name->string);
    return true;
}

bool ens_check_name(ens_run *run, ens_checker *checker, const char *widget, const ens_json *name) {
    static const struct {
        const char *widget, *noun, *code;
        unsigned kinds;
    } widgets[] = {{"ref", "piece", "unknown-piece", NAMES_PIECE},
                   {"actor", "actor", "unknown-actor", NAMES_ACTOR},
                   {"point", "point", "unknown-ref", NAMES_POINT},
                   {"zone", "zone", "unknown-ref", NAMES_ZONE},
                   {"path", "path", "unknown-ref", NAMES_PATH},
                   {"role", "role", "unknown-role", NAMES_ROLE},
                   {"mesh", "mesh", "unknown-mesh", NAMES_MESH},
                   {"place", "piece, point, zone or actor", "unknown-ref",
                    NAMES_PIECE | NAMES_POINT | NAMES_ZONE | NAMES_ACTOR}};
    size_t i = 0;
    while (i < ENS_COUNT(widgets) && !ens_same(widgets[i].widget, widget)) i++;
    if (i == ENS_COUNT(widgets)) return true;
    const char *text = ens_expect_string(checker, name);
    if (!text) return false;
    bool is_mesh = widgets[i].kinds == NAMES_MESH;
    if (is_mesh ? check_mesh(run, checker, name) : exists(run, widgets[i].kinds, text)) return true;

    ens_json_fault fault = {.code = widgets[i].code, .value = name};
    uint32_t actor = ens_map_get(&run->cast_by_id, text);
    if (widgets[i].kinds & NAMES_ACTOR && actor != ENS_NONE) {
        if (run->cast.items[actor]->is_due) return true;
        ens_fault(checker, fault, "the actor \"%s\" only comes in a later step, at %s s", text,
                  ens_run_time_text(run, run->cast.items[actor]->tick).text);
        return false;
    }
    const char *hint =
        ens_hint(checker, widget, text, offer_names, &(name_search){run, widgets[i].kinds});
    if (widgets[i].kinds == NAMES_PIECE && actor != ENS_NONE) hint = ": that is an actor";
    ens_fault(checker, fault, "there is no %s \"%s\"%s", widgets[i].noun, text, hint);
    return false;
}

bool ens_check_subsystem(ens_run *run, ens_checker *checker, const ens_json *piece,
                         const ens_json *label) {
    ens_suggestion nearest = {.wanted = ens_expect_string(checker, label)};
    ens_piece_info info =
        ens_describe(run->scene, ens_find_piece(run->scene, ens_as_string(piece, NULL)));
    if (!piece) {
        ens_fault(checker, (ens_json_fault){.code = "bad-field", .value = label},
                  "a subsystem needs its \"piece\"");
    }
    if (!nearest.wanted || !info.id) return false;
    for (size_t i = 0; i < info.subsystem_count; i++) {
        if (ens_same(info.subsystems[i].label, nearest.wanted)) return true;
        if (info.subsystems[i].label) ens_suggest(&nearest, info.subsystems[i].label);
    }
    ens_fault(checker, (ens_json_fault){.code = "unknown-ref", .value = label},
              "the piece \"%s\" has no subsystem \"%s\"%s", info.id, nearest.wanted,
              ens_did_you_mean(checker, nearest.best));
    return false;
}

/* ---- Actions ---- */

typedef struct action_check {
    ens_run *run;
    ens_checker *checker;
    const ens_step *step;
    bool is_of_names; /* the second pass, once every actor has its id */
} action_check;

static void offer_setting_choices(const void *choices, ens_suggestion *suggestion) {
    ENS_JSON_EACH (choice, (const ens_json *)choices) {
        const char *name = choice->key ? choice->key : ens_as_string(choice, NULL);
        if (name) ens_suggest(suggestion, name);
    }
}

static void check_named_setting(const action_check *check, const ens_finding *finding) {
    const ens_json *source = check->step->source;
    const ens_json *written = ens_json_find(source, finding->pointer);
    const char *widget = ens_get_string(finding->schema, "x-widget", "");
    if (!ens_json_is(written, ENS_JSON_STRING)) return;
    if (ens_same(widget, "subsystem")) {
        ens_check_subsystem(check->run, check->checker, ens_json_get(source, "piece"), written);
    } else {
        ens_check_name(check->run, check->checker, widget, written);
    }
}

static void report_setting(void *user, const ens_finding *finding) {
    const action_check *check = user;
    ens_checker *checker = check->checker;
    if (check->is_of_names != (finding->kind == ENS_FOUND_WIDGET)) return;
    if (check->is_of_names) {
        check_named_setting(check, finding);
        return;
    }
    char *subject =
        ens_arena_format(&checker->scratch, "%s%s", check->step->action->name, finding->pointer);
    if (!subject) return;
    for (char *slash = strchr(subject, '/'); slash; slash = strchr(slash, '/')) *slash = '.';
    bool is_unknown = finding->kind == ENS_FOUND_UNKNOWN_KEY;
    bool is_key = finding->on_key || is_unknown;
    const char *wanted =
        is_key ? ens_json_key(finding->value) : ens_as_string(finding->value, NULL);
    const char *hint =
        finding->choices && wanted
            ? ens_hint(checker, subject, wanted, offer_setting_choices, finding->choices)
            : "";
    ens_json_fault fault = {.code = is_unknown ? "unknown-field" : "bad-field",
                            .value = check->step->source,
                            .below = finding->pointer,
                            .on_key = is_key};
    ens_fault(checker, fault, "%s %s%s", subject,
              is_unknown ? "is no known setting" : finding->message, hint);
}

static bool validate_settings(ens_run *run, ens_checker *checker, const ens_step *step,
                              bool is_of_names) {
    size_t faults = checker->fault_count;
    action_check check = {run, checker, step, is_of_names};
    ens_schema_visitor visitor = {report_setting, &check, run->arena.alloc};
    ens_validity validity = ens_schema_validate(step->action->schema, &step->settings, &visitor);
    ens_allocated(checker, validity != ENS_VALIDITY_OUT_OF_MEMORY);
    return validity == ENS_VALID && checker->fault_count == faults;
}

static void offer_actions(const void *names, ens_suggestion *suggestion) {
    const ens_run *run = names;
    ens_offer_keys(&run->own->tables[ENS_ACTIONS].by_name, suggestion);
    ens_offer_keys(&run->content->project.registry->tables[ENS_ACTIONS].by_name, suggestion);
}

static bool read_action(ens_run *run, ens_checker *checker, ens_step *step) {
    const char *name = ens_require_text(checker, step->source, "do", "bad-field", "a step");
    if (!name) return false;
    uint32_t own = ens_map_get(&run->own->tables[ENS_ACTIONS].by_name, name);
    step->kind = own == ENS_NONE ? ENS_STEP_ACTION : (ens_step_kind)own;
    step->action = ens_registry_find(own == ENS_NONE ? run->content->project.registry : run->own,
                                     ENS_ACTIONS, name);
    if (!step->action) {
        const char *hint = ens_hint(checker, "action", name, offer_actions, run);
        ens_json_fault fault = {.code = "unknown-action", .value = step->source, .below = "/do"};
        ens_fault(checker, fault, "there is no action \"%s\"%s", name,
                  hint[0] ? hint : "; is its preset on?");
        return false;
    }
    const ens_json *defaults = ens_schema_defaults(step->action->schema);
    ens_members members;
    if (!ens_members_begin(&members, &checker->instance->doc->arena,
                           ens_json_count(defaults) + ens_json_count(step->source)))
        return ens_allocated(checker, false);
    ENS_JSON_EACH (member, defaults) *ens_members_claim(&members, member->key) = *member;
    ENS_JSON_EACH (member, step->source) {
        if (!ens_same(member->key, "at") && !ens_same(member->key, "do"))
            *ens_members_claim(&members, member->key) = *member;
    }
    step->settings = ens_members_end(&members);
    return validate_settings(run, checker, step, false) && !checker->instance->doc->arena.failed;
}

/* ---- Steps ---- */

/* The first pass: all but the names in it. */
static bool read_step(ens_run *run, ens_checker *checker, ens_step *step) {
    const ens_json *expectation = ens_json_get(step->source, "expect");
    if (!expectation) return read_action(run, checker, step);
    ENS_JSON_EACH (member, step->source) {
        if (member == expectation || ens_same(member->key, "at")) continue;
        ens_fault(checker,
                  (ens_json_fault){.code = "unknown-field", .value = member, .on_key = true},
                  "a step with \"expect\" has only its \"at\" besides, and no \"%s\"", member->key);
    }
    step->kind = ENS_STEP_EXPECT;
    step->settings = *expectation;
    return ens_expect_object(checker, expectation, "an expectation");
}

static void check_names(ens_run *run, ens_checker *checker, const ens_step *step) {
    if (step->kind == ENS_STEP_EXPECT) {
        ens_check_expectation(run, checker, ens_json_get(step->source, "expect"));
    } else {
        validate_settings(run, checker, step, true);
    }
}

static void mark_due(ens_run *run, const ens_step *step, bool is_due) {
    for (size_t i = 0; i < step->actor_count; i++)
        run->cast.items[step->first_actor + i]->is_due = is_due;
}

static bool read_seconds(ens_checker *checker, const ens_json *value, double *seconds) {
    double number;
    if (!ens_read_finite(checker, value, "bad-field", &number)) return false;
    if (number >= 0 && number <= ENS_RUN_MOST_SECONDS) {
        *seconds = number;
        return true;
    }
    ens_fault(checker,
              (ens_json_fault){.code = number < 0 ? "bad-field" : "limit-exceeded", .value = value},
              "\"%s\" must be from 0 to %d seconds", value->key, ENS_RUN_MOST_SECONDS);
    return false;
}

static int compare_steps(const void *a, const void *b) {
    const ens_step *left = a, *right = b;
    if (left->tick != right->tick) return left->tick < right->tick ? -1 : 1;
    return (left->index > right->index) - (left->index < right->index);
}

static void read_steps(ens_run *run, ens_checker *checker, const ens_json *sources, bool has_end) {
    if (ens_json_count(sources) > ENS_RUN_MOST_STEPS) {
        ens_fault(checker, (ens_json_fault){.code = "limit-exceeded", .value = sources},
                  "a scenario has %d steps at most", ENS_RUN_MOST_STEPS);
        return;
    }
    ENS_JSON_EACH (source, sources) {
        if (!ens_expect_object(checker, source, "a step")) continue;
        double at = 0;
        read_seconds(checker, ens_json_get(source, "at"), &at);
        ens_step step = {ens_run_tick_at(run, at), run->steps.count, .source = source};
        if (has_end && step.tick > run->last_tick) {
            ens_fault(checker,
                      (ens_json_fault){.code = "bad-field", .value = source, .below = "/at"},
                      "this step would never be done: the scenario ends at %s s",
                      ens_run_time_text(run, run->last_tick).text);
        } else if (step.tick > run->last_tick) {
            run->last_tick = step.tick;
        }
        if (read_step(run, checker, &step))
            ens_allocated(checker, ens_array_push(&run->arena.alloc, &run->steps, step));
    }
    ens_step *steps = run->steps.items;
    ens_sort(steps, run->steps.count, sizeof *steps, compare_steps);
    for (size_t i = 0; i < run->steps.count; i++) ens_cast_actors(run, checker, &steps[i]);
    for (size_t i = 0; i < run->steps.count; i++) {
        check_names(run, checker, &steps[i]);
        mark_due(run, &steps[i], true);
    }
    for (size_t i = 0; i < run->steps.count; i++) mark_due(run, &steps[i], false);
}

static void read_seed(ens_run *run, ens_checker *checker, const ens_json *value) {
    double seed;
    if (!ens_read_finite(checker, value, "bad-field", &seed)) return;
    if (seed < 0 || seed >= 0x1p53 || seed != floor(seed)) {
        ens_fault(checker, (ens_json_fault){.code = "bad-field", .value = value},
                  "\"seed\" must be a whole number, from 0 to below 2^53");
    } else if (!run->desc.has_seed) {
        run->desc.seed = (uint64_t)seed;
    }
}

static void read_scenario(ens_run *run, ens_checker *checker, const ens_json *root) {
    enum { SCHEMA, NAME, DESCRIPTION, SEED, SECONDS, STEPS, FIELD_COUNT };
    static const char *const names[FIELD_COUNT] = {"$schema", "name",    "description",
                                                   "seed",    "seconds", "steps"};
    const ens_json *fields[FIELD_COUNT];
    if (!ens_expect_object(checker, root, "a scenario")) return;
    if (!ens_json_get(root, "steps")) {
        ens_fault(checker, (ens_json_fault){.code = "bad-field", .below = "/steps"},
                  "a scenario needs \"steps\"%s",
                  ens_json_get(root, "pieces") ? "; this looks like an ensemble" : "");
        return;
    }
    ens_read_fields(checker, root, names, fields, FIELD_COUNT);
    const char *name = ens_expect_string(checker, fields[NAME]);
    if (name && name[0]) run->desc.name = name;
    ens_expect_string(checker, fields[DESCRIPTION]);
    read_seed(run, checker, fields[SEED]);
    double seconds = 0;
    bool has_end = read_seconds(checker, fields[SECONDS], &seconds);
    run->last_tick = ens_run_tick_at(run, seconds);
    read_steps(run, checker, ens_expect(checker, fields[STEPS], ENS_JSON_ARRAY), has_end);
}

static bool finish(const ens_run *run, ens_checker *checker) {
    ens_allocated(checker, !run->arena.failed && !checker->instance->doc->arena.failed);
    return ens_checker_finish(checker) && checker->report->errors == 0;
}

bool ens_run_read(ens_run *run, ens_report *report) {
    ens_instance whole = {.doc = run->doc, .prefix = ""};
    ens_checker checker = ens_checker_make(&whole, report);
    read_scenario(run, &checker, &run->doc->root);
    return finish(run, &checker);
}

bool ens_run_read_step(ens_run *run, ens_json_doc *doc, ens_step *step, ens_report *report) {
    ens_instance whole = {.doc = doc, .prefix = ""};
    ens_checker checker = ens_checker_make(&whole, report);
    size_t first_actor = run->cast.count;
    *step = (ens_step){.tick = run->tick, .source = &doc->root};
    if (ens_json_get(step->source, "at")) {
        ens_fault(&checker, (ens_json_fault){.code = "unknown-field"},
                  "a step that is done now has no \"at\"");
    } else if (ens_expect_object(&checker, step->source, "a step") &&
               read_step(run, &checker, step)) {
        ens_cast_actors(run, &checker, step);
        check_names(run, &checker, step);
    }
    if (finish(run, &checker)) return true;
    ens_uncast_actors(run, first_actor);
    return false;
}
