/* Holds the table of components to what has been published. With ENSEMBLE_UPDATE set, it writes the
 * manifest and the manual's page anew, but only for a change that is allowed. */
#include "world/entities.h"

#include "json/document.h"
#include "world/catalog.h"
#include "world/catalog_page.h"

#define MANIFEST TEST_SOURCE "/src/world/manifest.json"
#define PAGE TEST_SOURCE "/docs/components.md"

/* A value of each older version of each component. A new version adds its predecessor here. */
static const char old_values[] = "{\"Transform 1\": [1, 2, 3]}";

static ens_json_doc *parse(const char *text) {
    assert_non_null(text);
    ens_json_doc *doc = ens_json_parse(NULL, "", text, strlen(text), NULL);
    assert_non_null(doc);
    return doc;
}

static bool migrates(const ens_descriptor *descriptor, uint32_t version) {
    char key[300];
    uint64_t value[64] = {0};
    snprintf(key, sizeof key, "%s %u", descriptor->name, (unsigned)version);
    ens_json_doc *samples = parse(old_values);
    const ens_json *old = ens_json_get(&samples->root, key);
    bool works = old && descriptor->migrate &&
                 descriptor->migrate(descriptor->user, version, old, value) &&
                 ens_check_value(descriptor, value, NULL);
    ens_json_free(samples);
    return works;
}

/* What is wrong with the world's catalog as the successor of a published descriptor, or "". */
static const char *breach_of(ens_world *world, const ens_json *published) {
    const char *name = ens_get_string(published, "name", "");
    ens_component component = ens_find_component(world, name);
    if (!component) return "it is gone";
    const ens_descriptor *now = world->store.tables.items[component].descriptor;
    for (uint32_t version = 1; version < now->version; version++) {
        if (!migrates(now, version)) return "an older version has no migration, or no sample";
    }
    if (ens_get_number(published, "version", 0) < now->version) return "";

    ens_json_doc *manifest = parse(ens_catalog_manifest(world));
    bool is_same = false;
    ENS_JSON_EACH (entry, ens_json_get(&manifest->root, "components")) {
        is_same |= ens_json_equal(entry, published);
    }
    ens_json_free(manifest);
    return is_same ? "" : "it has changed, and its version has not risen";
}

static void assert_is_current(const char *path, ens_buffer *wanted) {
    assert_false(wanted->failed);
    if (getenv("ENSEMBLE_UPDATE")) test_write(path, ens_buffer_text(wanted));
    char *found = test_read(path, NULL);
    bool is_current = strcmp(found, ens_buffer_text(wanted)) == 0;
    free(found);
    ens_buffer_free(wanted);
    if (!is_current) fail_msg("%s is out of date: run this test with ENSEMBLE_UPDATE=1", path);
}

static void published_descriptors_stay_and_the_files_are_current(void **state) {
    ens_world *world = *state;
    ens_json_doc *published = ens_json_load(&(ens_env){0}, MANIFEST, NULL);
    assert_non_null(published);
    ENS_JSON_EACH (entry, ens_json_get(&published->root, "components")) {
        const char *breach = breach_of(world, entry);
        if (*breach) fail_msg("%s: %s", ens_get_string(entry, "name", ""), breach);
    }
    ens_json_free(published);

    ens_buffer text = {0};
    ens_json_writer writer = {.out = &text, .open_levels = 4};
    ens_write_object(&writer, NULL);
    ens_write_catalog(&writer, world);
    ens_write_object_end(&writer);
    ens_buffer_add_char(&text, '\n');
    assert_is_current(MANIFEST, &text);
    write_catalog_page(world, &text);
    assert_is_current(PAGE, &text);
}

#define ROUTE(name, version, authority, max)                                                       \
    "{'name': '" name "', 'version': " version ", 'persistence': 'durable', 'visibility': 'all',"  \
    "'authority': '" authority "', 'prediction': 'predicted',"                                     \
    "'fields': [{'name': 'time', 'type': 'number', 'min': 0, 'max': " max "}]}"

static void the_guard_sees_each_kind_of_change(void **state) {
    static const char *const cases[][2] = {
        {ROUTE("PlatformRoute", "1", "host", "1e9"), NULL},
        {"{'name': 'Transform', 'version': 1}", NULL},
        {ROUTE("PlatformRoute", "1", "host", "1e8"), "has changed"},
        {ROUTE("PlatformRoute", "1", "owner", "1e9"), "has changed"},
        {ROUTE("PlatformRoute", "2", "host", "1e9"), "has changed"},
        {ROUTE("Route", "1", "host", "1e9"), "gone"},
        {ROUTE("Raised", "1", "host", "1e9"), "no migration"},
    };
    quoted_text text = quoted(ROUTE("Raised", "2", "host", "1e8"));
    assert_true(ens_register_component(*state, &(ens_component_desc){.json = text.text}, NULL));
    for (size_t i = 0; i < ENS_COUNT(cases); i++) {
        text = quoted(cases[i][0]);
        ens_json_doc *doc = parse(text.text);
        const char *breach = breach_of(*state, &doc->root);
        ens_json_free(doc);
        assert_int_equal(*breach != '\0', cases[i][1] != NULL);
        if (cases[i][1]) assert_contains(breach, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        in_a_world(published_descriptors_stay_and_the_files_are_current),
        in_a_world(the_guard_sees_each_kind_of_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
