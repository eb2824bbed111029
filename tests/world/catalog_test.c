#include "world/entities.h"

#include "world/components.h"
#include "world/descriptor_json.h"

#define METADATA                                                                                   \
    "'persistence': 'durable', 'visibility': 'owner', 'authority': 'host', 'prediction': 'held'"
#define DESCRIPTOR(name, fields)                                                                   \
    "{'name': '" name "', 'version': 2, " METADATA ", 'fields': [" fields "]}"

typedef struct wound {
    bool is_deep;
    double size;
} wound;

typedef struct health {
    bool is_alive;
    uint64_t serial;
    uint32_t points;
    const char *name;
    ens_list wounds;
    bool is_hurt;
} health;

static const char health_json[] = DESCRIPTOR(
    "Health",
    "{'name': 'alive', 'type': 'bool'}, {'name': 'serial', 'type': 'uint64'},"
    "{'name': 'points', 'type': 'uint32', 'min': 0, 'max': 100},"
    "{'name': 'name', 'type': 'string', 'minLength': 2, 'maxLength': 4},"
    "{'name': 'wounds', 'type': 'list', 'maxItems': 2, 'items': {'fields': ["
    "{'name': 'deep', 'type': 'bool'}, {'name': 'size', 'type': 'number', 'min': 0, 'max': 1}]}},"
    "{'name': 'hurt', 'type': 'bool'}");

/* Version 1 was the points alone. */
static bool migrate_health(void *user, uint32_t version, const ens_json *old, void *value) {
    double points = ens_as_number(old, -1);
    *(health *)value = (health){.points = (uint32_t)ens_clamp(points, 0, 999), .name = user};
    return version == 1 && points >= 0;
}

static ens_component add_component(ens_world *world, const char *json, size_t size,
                                   ens_report *report) {
    quoted_text text = quoted(json);
    ens_component_desc desc = {text.text, size, migrate_health, (void *)"old"};
    return ens_register_component(world, &desc, report);
}

static bool restore_health(ens_world *world, int points, ens_report *report) {
    char json[256];
    snprintf(json, sizeof json,
             "{\"format\": \"snapshot.1\", \"entities\": [{\"id\": \"x\", \"components\": "
             "{\"Health\": {\"version\": 1, \"value\": %d}}}]}",
             points);
    return ens_restore(world, json, strlen(json), report);
}

static void a_game_has_components_of_its_own(void **state) {
    ens_world *world = *state;
    ens_entity x = add_bare(world, "x");
    const char *behaviour = "{'module': 'm', 'enabled': true, 'stateComponent': 'Health'}";
    expect_json(world, "x", ENS_BEHAVIOR_STATE, behaviour, "invalid-value");
    quoted_text plain = quoted(ens_catalog_fingerprint(world));

    assert_refused(add_component(world, health_json, sizeof(health) + 8, &report),
                   "invalid-descriptor");
    ens_component component = add_component(world, health_json, sizeof(health), NULL);
    assert_int_equal(component, ENS_FIRST_OWN_COMPONENT);
    assert_int_equal(add_component(world, health_json, 0, NULL), component);
    assert_int_equal(ens_find_component(world, "Health"), component);
    assert_refused(add_component(world, DESCRIPTOR("Health", ""), 0, &report),
                   "duplicate-component");
    assert_refused(add_component(world, DESCRIPTOR("Light", ""), 0, &report),
                   "duplicate-component");
    assert_string_not_equal(ens_catalog_fingerprint(world), plain.text);
    expect_json(world, "x", ENS_BEHAVIOR_STATE, behaviour, "");

    health value = {true, UINT64_MAX, 100, "Ana", {(wound[]){{false, 1}, {true, 0.5}}, 2}, true};
    assert_true(ens_set_component(world, x, component, &value, NULL));
    quoted_text wanted =
        quoted("{'alive':true,'serial':'18446744073709551615','points':100,'name':'Ana',"
               "'wounds':[{'deep':false,'size':1},{'deep':true,'size':0.5}],'hurt':true}");
    assert_string_equal(ens_component_json(world, x, component), wanted.text);

    assert_refused(restore_health(world, -1, &report), "invalid-value");
    assert_refused(restore_health(world, 101, &report), "invalid-value");
    assert_true(restore_health(world, 7, NULL) && ens_get_component(world, x, component, &value));
    assert_int_equal(value.points, 7);
    assert_string_equal(value.name, "old");

    ens_component mark = add_component(world, DESCRIPTOR("Mark", ""), 0, NULL);
    assert_true(ens_set_component(world, x, mark, NULL, NULL));
    assert_string_equal(ens_component_json(world, x, mark), "{}");
    expect_json(world, "x", mark, "{}", "");
    expect_json(world, "x", mark, "{'free': 1}", "invalid-value");
}

static void a_wrong_descriptor_is_refused(void **state) {
    static const char *const cases[][2] = {
        {"{'name': 'A', 'version': 1, 'fields': []}", "needs \"persistence\""},
        {"{'name': 'A', 'version': 0, 'fields': [], " METADATA "}", "whole number"},
        {"{'name': 'A', 'version': 1, 'fields': [], 'tint': 1, " METADATA "}", "takes no \"tint\""},
        {DESCRIPTOR("", ""), "a name must be"},
        {DESCRIPTOR("A", "3"), "a field is an object"},
        {DESCRIPTOR("A", "{'name': 'a', 'type': 'float'}"), "type must be \"bool\""},
        {DESCRIPTOR("A", "{'name': 'a', 'type': 'number', 'min': 0}"), "needs \"max\""},
        {DESCRIPTOR("A", "{'name': 'a', 'type': 'number', 'min': 0, 'mx': 1}"), "mean \"max\""},
        {DESCRIPTOR("A", "{'name': 'a', 'type': 'number', 'min': 2, 'max': 1}"), "not be above"},
        {DESCRIPTOR("A", "{'name': 'a', 'type': 'vec3', 'min': '0', 'max': 1}"), "be a number"},
        {DESCRIPTOR("A", "{'name': 'a', 'type': 'uint32', 'min': 0, 'max': 4294967296}"), "whole"},
        {DESCRIPTOR("A", "{'name': 'a', 'type': 'uint64', 'max': 1}"), "takes no \"max\""},
        {DESCRIPTOR("A", "{'name': 'a', 'type': 'bool'}, {'name': 'a', 'type': 'quat'}"), "two"},
        {DESCRIPTOR("A", "{'name': 'a', 'type': 'choice', 'choices': []}"), "1 to 256"},
        {DESCRIPTOR("A", "{'name': 'a', 'type': 'choice', 'choices': ['b', 'b']}"), "twice"},
        {DESCRIPTOR("A", "{'name': 'a', 'type': 'list', 'maxItems': 1, 'items': {'type': 'list',"
                         "'maxItems': 1, 'items': {'type': 'bool'}}}"),
         "cannot hold a list"},
    };
    for (size_t i = 0; i < ENS_COUNT(cases); i++) {
        ens_report report = {0};
        assert_int_equal(add_component(*state, cases[i][0], 0, &report), ENS_NO_COMPONENT);
        assert_codes(&report, "invalid-descriptor");
        assert_contains(report.problems[0].message, cases[i][1]);
        ens_report_free(&report);
    }
}

/* Whether a descriptor is taken whose fields are `start`, so many numbered `item`s, and `end`. */
static bool takes(ens_world *world, const char *start, const char *item, int count,
                  const char *end) {
    static int serial;
    ens_buffer json = {0};
    ens_buffer_format(&json, "{'name': 'C%d', 'version': 1, " METADATA ", 'fields': [%s", serial++,
                      start);
    for (int i = 0; i < count; i++) {
        ens_buffer_format(&json, "%s%s'%d'%s", i ? "," : "", item, i, *item ? "}" : "");
    }
    ens_buffer_format(&json, "%s]}", end);
    bool is_taken = add_component(world, ens_buffer_text(&json), 0, NULL);
    ens_buffer_free(&json);
    return is_taken;
}

static void descriptors_have_limits(void **state) {
    ens_world *world = *state;
    for (int past = 0; past < 2; past++) {
        const char *size = past ? "65537}" : "65536}";
        const char *list = "{'name': 'a', 'type': 'list', 'items': {'type': 'bool'}, 'maxItems':";
        const char *text = "{'name': 'a', 'type': 'string', 'minLength': 0, 'maxLength':";
        const char *choice = "{'name': 'a', 'type': 'choice', 'choices': [";
        assert_int_equal(takes(world, "", "{'type': 'bool', 'name':", 64 + past, ""), !past);
        assert_int_equal(takes(world, choice, "", 256 + past, "]}"), !past);
        assert_int_equal(takes(world, list, "", 0, size), !past);
        assert_int_equal(takes(world, text, "", 0, size), !past);
    }
    for (int count = 19 + 4; count < 1024; count++) assert_true(takes(world, "", "", 0, ""));
    assert_refused(add_component(world, DESCRIPTOR("Last", ""), 0, &report), "limit-exceeded");
}

/* ---- Every bound of the table, at the limit and one past it ---- */

static char letters[2000];

static void fill_field(const ens_field *field, void *value, double amount) {
    static const char *filled[2 * 65];
    switch (field->type) {
    case ENS_FIELD_NUMBER: *(double *)value = amount; break;
    case ENS_FIELD_VEC3: *(ens_vec3 *)value = (ens_vec3){field->max, field->min, amount}; break;
    case ENS_FIELD_QUAT: *(ens_quat *)value = ENS_QUAT_IDENTITY; break;
    case ENS_FIELD_UINT32:
    case ENS_FIELD_CHOICE: *(uint32_t *)value = (uint32_t)amount; break;
    case ENS_FIELD_STRING:
        memset(letters, 'x', sizeof letters - 1);
        *(const char **)value = &letters[sizeof letters - 1 - (size_t)amount];
        break;
    case ENS_FIELD_LIST:
        for (size_t i = 0; i < ENS_COUNT(filled); i++) filled[i] = "word";
        *(ens_list *)value = (ens_list){filled, (size_t)amount};
        break;
    default: break;
    }
}

static bool accepts(const ens_descriptor *descriptor, const ens_field *field, double amount) {
    uint64_t value[16] = {0};
    const ens_record *record = &descriptor->value;
    assert_true(record->size <= sizeof value);
    for (const ens_field *each = record->fields; each < record->fields + record->field_count;
         each++) {
        fill_field(each, (char *)value + each->offset, each == field ? amount : each->min);
    }
    return ens_check_value(descriptor, value, NULL);
}

static void check_bounds(const ens_descriptor *descriptor, const ens_field *field) {
    double min = field->min, max = field->max;
    if (field->type == ENS_FIELD_CHOICE) max = (double)field->choices.count - 1;
    assert_true(accepts(descriptor, field, min) && accepts(descriptor, field, max));
    if (field->type == ENS_FIELD_NUMBER || field->type == ENS_FIELD_VEC3) {
        assert_false(accepts(descriptor, field, nextafter(min, -INFINITY)));
        assert_false(accepts(descriptor, field, nextafter(max, INFINITY)));
        assert_false(accepts(descriptor, field, NAN));
    } else if (max > 0 && max < UINT32_MAX) {
        assert_false(accepts(descriptor, field, max + 1));
        assert_false(min > 0 && accepts(descriptor, field, min - 1));
    }
}

static void every_bound_holds(void **state) {
    (void)state;
    for (size_t i = 1; i < ENS_FIRST_OWN_COMPONENT; i++) {
        const ens_descriptor *descriptor = &ens_component_descriptors()[i];
        for (size_t j = 0; j < descriptor->value.field_count; j++) {
            check_bounds(descriptor, &descriptor->value.fields[j]);
        }
    }
}

/* The compiler's own offsets are the judge of how a game's struct is laid out. */
static void json_descriptors_lie_as_c_structs_do(void **state) {
    (void)state;
    for (size_t i = 1; i < ENS_FIRST_OWN_COMPONENT; i++) {
        const ens_descriptor *wanted = &ens_component_descriptors()[i];
        ens_buffer text = {0};
        ens_descriptor_to_json(&(ens_json_writer){.out = &text}, wanted);
        ens_json_source source = {.doc = ens_json_adopt("", &text, NULL)};
        ens_descriptor read;
        assert_true(source.doc && ens_descriptor_from_json(&source, &source.doc->root, &read));
        assert_int_equal(read.value.size, wanted->value.size);
        for (size_t j = 0; j < wanted->value.field_count; j++) {
            assert_int_equal(read.value.fields[j].offset, wanted->value.fields[j].offset);
            assert_int_equal(read.value.fields[j].item.size, wanted->value.fields[j].item.size);
        }
        ens_json_free(source.doc);
    }
}

static void values_are_closed_and_exact(void **state) {
    ens_world *world = *state;
    ens_entity x = add_bare(world, "x");
    const char *const epochs[] = {"'0'",
                                  "'18446744073709551615'",
                                  "''",
                                  "'00'",
                                  "'-1'",
                                  "'1.0'",
                                  "'1 '",
                                  "'18446744073709551616'",
                                  "'184467440737095516150'",
                                  "1"};
    char json[256];
    for (size_t i = 0; i < ENS_COUNT(epochs); i++) {
        snprintf(json, sizeof json, "{'domain':'d','owner':'','epoch':%s,'profile':'server'}",
                 epochs[i]);
        expect_json(world, "x", ENS_AUTHORITY_DOMAIN, json, i < 2 ? "" : "invalid-value");
        quoted_text given = quoted(json);
        if (i < 2)
            assert_string_equal(ens_component_json(world, x, ENS_AUTHORITY_DOMAIN), given.text);
    }
    const char *const masks[] = {"4294967295", "4294967296", "-1", "0.5", "true"};
    for (size_t i = 0; i < ENS_COUNT(masks); i++) {
        snprintf(json, sizeof json,
                 "{'proxyAssetId':'','enabled':true,'sensor':false,'friction':0,'restitution':0,"
                 "'groups':0,'mask':%s}",
                 masks[i]);
        expect_json(world, "x", ENS_COLLIDER, json, i == 0 ? "" : "invalid-value");
    }
    expect_json(world, "x", ENS_PERSISTENT_IDENTITY, "{'id': 'x'}", "");
    expect_json(world, "x", ENS_PERSISTENT_IDENTITY, "{'id': 'y'}", "invalid-value");
    expect_json(world, "x", ENS_PLATFORM_ROUTE, "{}", "invalid-value");
    expect_json(world, "x", ENS_PLATFORM_ROUTE, "{'time': null}", "invalid-value");
    expect_json(world, "x", ENS_PLATFORM_ROUTE, "{'time': 1, 'time': 2}", "duplicate-key");
    expect_json(world, "x", ENS_MATERIAL_REF, "{'slots': [{'name': '', 'material': 'm', 'x': 1}]}",
                "invalid-value");
    expect_json(world, "x", ENS_TAGS, "{'tags': ['']}", "invalid-value");

    assert_true(ens_set_component(world, x, ENS_CHARACTER_MOTOR, &(ens_character_motor){0}, NULL));
    assert_contains(ens_component_json(world, x, ENS_CHARACTER_MOTOR), "\"supportId\":\"\"");
    assert_refused(
        ens_set_component(world, x, ENS_INPUT_OWNER, &(ens_input_owner){"\xff"}, &report),
        "invalid-value");
    assert_refused(ens_set_component(world, x, ENS_TAGS, &(ens_tags){{NULL, 1}}, &report),
                   "invalid-value");
    assert_refused(ens_set_component(world, x, ENS_NO_COMPONENT, NULL, &report), "invalid-value");
    expect_ops(world, &(ens_op){ENS_OP_CREATE, .id = "\xff"}, 1, "invalid-value");
}

static const char *allows_all(const ens_world *world, ens_entity entity, void *user) {
    (void)world, (void)entity, (void)user;
    return NULL;
}

static bool use_a_component(ens_allocator alloc, void *user) {
    (void)user;
    ens_world *world = ens_world_make(&(ens_world_desc){.alloc = alloc});
    ens_component component = add_component(world, health_json, sizeof(health), NULL);
    ens_op tag = {ENS_OP_SET, ENS_TAGS, "x", .json = "{\"tags\": [\"a\", \"b\"]}"};
    bool works = component && add_component(world, health_json, 0, NULL) &&
                 ens_add_invariant(world, "any", allows_all, NULL, NULL) &&
                 restore_health(world, 7, NULL) && ens_transact(world, &tag, 1, NULL) &&
                 ens_declare_places(world, (const char *[]){"hall"}, 1, NULL) &&
                 ens_catalog_fingerprint(world);
    ens_world_free(world);
    return works;
}

static void memory_can_run_out_anywhere(void **state) {
    (void)state;
    test_fail_each_allocation(use_a_component, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        in_a_world(a_game_has_components_of_its_own),
        in_a_world(a_wrong_descriptor_is_refused),
        in_a_world(descriptors_have_limits),
        cmocka_unit_test(every_bound_holds),
        cmocka_unit_test(json_descriptors_lie_as_c_structs_do),
        in_a_world(values_are_closed_and_exact),
        cmocka_unit_test(memory_can_run_out_anywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
