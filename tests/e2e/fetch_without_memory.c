/* Fails each allocation of a fetch in turn. fetch.test.mjs runs this, and serves the address. */
#include "support/support.h"

#include "base/files.h"
#include "platform/fetch.h"

static bool attempt_fetch(ens_allocator alloc, void *url) {
    const char *path = "cache/of/kit.glb";
    remove(path);
    ens_report report = {0};
    size_t size =
        ens_fetch_model(&(ens_env){.alloc = alloc}, url, path, (ens_download_options){0}, &report);
    assert_codes(&report, size > 0 ? "" : "out-of-memory");
    ens_file_info info = {0};
    assert_int_equal(ens_file_stat(NULL, path, &info), size > 0 ? ENS_IO_OK : ENS_IO_MISSING);
    assert_int_equal(info.size, size);
    ens_report_free(&report);
    return size > 0;
}

static void a_fetch_survives_each_failed_allocation(void **url) {
    test_fail_each_allocation(attempt_fetch, *url);
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(a_fetch_survives_each_failed_allocation, argv[1]),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
