#include "support/support.h"

#include "ensemble/store.h"
#include "ensemble/world.h"
#include "json/document.h"

/* A component that has a newer version by now is written in that, so it can only be there. */
static void assert_same_entity(const ens_json *now, const ens_json *then) {
    assert_string_equal(ens_get_string(now, "id", ""), ens_get_string(then, "id", "?"));
    ENS_JSON_EACH (old, ens_json_get(then, "components")) {
        const ens_json *kept = ens_json_get(ens_json_get(now, "components"), old->key);
        bool is_migrated = ens_get_number(kept, "version", 0) > ens_get_number(old, "version", 0);
        if (!is_migrated && !ens_json_equal(kept, old)) fail_msg("%s has changed", old->key);
    }
}

static void every_component_comes_back_with_its_value(void **state) {
    (void)state;
    size_t size;
    char *text = test_read(TEST_SOURCE "/tests/stored/snapshot-1.json", &size);
    ens_report report = {0};
    ens_world *world = ens_world_make(NULL);
    assert_true(ens_restore(world, text, size, &report));
    assert_codes(&report, "");

    const char *again = ens_snapshot(world);
    ens_json_doc *then = ens_json_parse(NULL, "", text, size, NULL);
    ens_json_doc *now = ens_json_parse(NULL, "", again, strlen(again), NULL);
    assert_true(then && now);
    const ens_json *entities = ens_json_get(&then->root, "entities");
    assert_int_equal(ens_json_count(ens_json_get(ens_json_at(entities, 0), "components")), 19);
    for (size_t i = 0; i < ens_json_count(entities); i++) {
        assert_same_entity(ens_json_at(ens_json_get(&now->root, "entities"), i),
                           ens_json_at(entities, i));
    }
    assert_true(
        ens_json_equal(ens_json_get(&now->root, "places"), ens_json_get(&then->root, "places")));
    ens_json_free(now);
    ens_json_free(then);
    ens_world_free(world);
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_component_comes_back_with_its_value)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
