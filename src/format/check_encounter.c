/* Encounters: one ensemble, adapted to a mission. */
#include "format/check.h"

#include "base/math.h"
#include "json/merge.h"

enum {
    ENCOUNTER_NAME,
    ENCOUNTER_ENSEMBLE,
    ENCOUNTER_AT,
    ENCOUNTER_ROT,
    ENCOUNTER_VALUES,
    ENCOUNTER_OBJECTIVES,
    ENCOUNTER_ACTIVE_ZONES,
    ENCOUNTER_OVERRIDES,
    ENCOUNTER_KIND,
    ENCOUNTER_SCHEMA,
    ENCOUNTER_MULTIPLY,
    ENCOUNTER_FIELD_COUNT
};

static const char *const encounter_fields[ENCOUNTER_FIELD_COUNT] = {
    "name",        "encounter", "at",   "rot",     "values",  "objectives",
    "activeZones", "overrides", "kind", "$schema", "multiply"};

static void check_multipliers(ens_level_check *check, const ens_json *multiply) {
    check->multiply = ens_expect(&check->checker, multiply, ENS_JSON_OBJECT);
    check->multiplied = ENS_NEW(&check->checker.scratch, bool, ens_json_count(check->multiply));
    ENS_JSON_EACH (factor, check->multiply) {
        double number;
        ens_read_finite(&check->checker, factor, "bad-field", &number);
    }
}

ens_instance *ens_enter_encounter(ens_level_check *check) {
    ens_checker *checker = &check->checker;
    ens_content *content = check->content;
    const ens_instance *outer = checker->instance;
    const ens_json *root = &outer->doc->root, *fields[ENCOUNTER_FIELD_COUNT];
    checker->is_repeating = true;
    ens_read_fields(checker, root, encounter_fields, fields, ENCOUNTER_FIELD_COUNT);
    ens_require_text(checker, root, "name", "no-name", "an encounter");
    ens_euler_pose pose = {.scale = {1, 1, 1}};
    ens_read_vec3(checker, fields[ENCOUNTER_AT], "bad-position", &pose.at);
    ens_read_vec3(checker, fields[ENCOUNTER_ROT], "bad-rotation", &pose.rot);
    check_multipliers(check, fields[ENCOUNTER_MULTIPLY]);
    ens_open_overrides(check, ens_expect(checker, fields[ENCOUNTER_OVERRIDES], ENS_JSON_OBJECT),
                       "");
    const ens_json *values = ens_expect(checker, fields[ENCOUNTER_VALUES], ENS_JSON_OBJECT);
    if (!ens_require_text(checker, root, "encounter", "nested-missing", "an encounter"))
        return NULL;

    ens_source *source = ens_find_nested(check, fields[ENCOUNTER_ENSEMBLE]);
    ens_instance *inner = source ? ENS_NEW(check->arena, ens_instance, 1) : NULL;
    if (!inner) return NULL;
    *inner = (ens_instance){outer, fields[ENCOUNTER_ENSEMBLE], source->doc, source, .prefix = ""};
    checker->instance = inner;
    ens_check_source(check);

    /* The ensemble's scale is on the root, so the pose that goes outside it is brought inside. */
    content->placement.site = pose.at;
    pose.at = ens_vec3_scale(pose.at, 1 / source->scale);
    ens_nest_frame frame = ens_frame_enter(NULL, &pose, 1);
    inner->frame = ens_arena_copy(check->arena, &frame, 1, sizeof frame);
    const ens_json *layers[] = {ens_json_get(&source->doc->root, "values"), values};
    ens_json merged = ens_json_overlay(check->arena, layers, ENS_COUNT(layers));
    content->values = ens_arena_copy(check->arena, &merged, 1, sizeof merged);
    return inner;
}

static void check_objectives(ens_level_check *check, const ens_json *objectives) {
    objectives = ens_expect(&check->checker, objectives, ENS_JSON_ARRAY);
    const char **ids = ENS_NEW(check->arena, const char *, ens_json_count(objectives));
    if (!ids) return;
    size_t count = 0;
    ENS_JSON_EACH (objective, objectives) {
        const char *id = ens_expect_string(&check->checker, objective);
        ens_json_fault fault = {.code = "unknown-objective", .value = objective};
        if (id && ens_check_piece_id(check, id, fault) != ENS_NONE) ids[count++] = id;
    }
    check->content->objectives = (ens_string_list){ids, count};
}

static void keep_active_zones(ens_level_check *check, const ens_json *active) {
    if (!ens_expect(&check->checker, active, ENS_JSON_ARRAY)) return;
    ens_map *ids = &check->marker_ids[ENS_ZONES];
    ENS_JSON_EACH (zone, active) {
        const char *id = ens_expect_string(&check->checker, zone);
        if (id && ens_map_get(ids, id) != ENS_NONE) {
            ens_map_put(ids, id, 1);
        } else if (id) {
            ens_fault(&check->checker, (ens_json_fault){.code = "unknown-ref", .value = zone},
                      "no zone has the id \"%s\"%s", id,
                      ens_hint(&check->checker, "zone", id, ens_offer_keys, ids));
        }
    }
    ens_markers *zones = &check->content->markers[ENS_ZONES];
    size_t kept = 0;
    for (size_t i = 0; i < zones->count; i++) {
        if (ens_map_get(ids, zones->items[i].id) == 1) zones->items[kept++] = zones->items[i];
    }
    zones->count = kept;
}

void ens_finish_encounter(ens_level_check *check) {
    const ens_json *root = &check->checker.instance->doc->root;
    const ens_json *overrides = ens_json_get(root, "overrides");
    ens_close_overrides(check, ens_json_is(overrides, ENS_JSON_OBJECT) ? overrides : NULL, 0, "");
    check_objectives(check, ens_json_get(root, "objectives"));
    keep_active_zones(check, ens_json_get(root, "activeZones"));
    for (size_t i = 0; i < ens_json_count(check->multiply); i++) {
        if (check->multiplied[i]) continue;
        const ens_json *factor = &check->multiply->items[i];
        ens_fault(&check->checker,
                  (ens_json_fault){ENS_WARNING, "unknown-feature-key", factor, .on_key = true},
                  "no piece has a number at \"%s\" to multiply; write \"feature.setting\"",
                  factor->key);
    }
}
