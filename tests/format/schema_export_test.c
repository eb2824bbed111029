/* What the schemas accept is judged by Ajv, in e2e/schema.test.mjs. */
#include "support/levels.h"

#include "format/schema_export.h"

static bool export_schema(ens_allocator alloc, void *of) {
    ens_load_desc desc = {.project = "garden.json", .env.alloc = alloc};
    ens_buffer text = {.alloc = alloc};
    ens_report report = {0};
    bool is_done = ens_export_schema(&desc, *(ens_schema_of *)of, &text, &report);
    assert_codes(&report, is_done ? "" : "out-of-memory");
    if (is_done) assert_contains(text.bytes, "#/$defs/whole.hedge%20row");
    ens_buffer_free(&text);
    ens_report_free(&report);
    return is_done;
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    test_write_json("garden.json",
                    "{'roles': {'border': {}}, 'features': {'hedge row': "
                    "{'properties': {'next': {'$ref': '#'}, 'size': {'x-unit': 'm'}}}}}");
    test_fail_each_allocation(export_schema, &(ens_schema_of){ENS_SCHEMA_OF_ENSEMBLE});
    test_fail_each_allocation(export_schema, &(ens_schema_of){ENS_SCHEMA_OF_PROJECT});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
