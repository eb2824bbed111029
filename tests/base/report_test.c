#include "support/support.h"

#include "base/report.h"

static void a_report_owns_its_strings_and_counts_errors(void **state) {
    (void)state;
    ens_report report = {0};
    char message[] = "no mesh";
    ens_report_add(
        &report,
        &(ens_problem){.code = "a", .message = message, .file = "l.json", .line = 3, .column = 7});
    ens_report_warning(&report, "b", NULL, "%d left", 2);
    message[0] = 'X';
    assert_codes(&report, "a b");
    assert_int_equal(report.errors, 1);
    assert_string_equal(report.problems[0].summary, "l.json:3:7: error: no mesh [a]");
    assert_string_equal(report.problems[1].summary, "warning: 2 left [b]");
    assert_string_equal(report.problems[1].path, "");
    assert_null(report.problems[1].fix);
    ens_report_free(&report);
}

static void a_summary_is_short_and_cannot_drive_a_terminal(void **state) {
    (void)state;
    ens_report report = {0};
    ens_report_error(&report, "a", "\x1b[2J", "one\ntwo\xFF");
    assert_string_equal(report.problems[0].summary, "\uFFFD[2J: error: one\uFFFDtwo\uFFFD [a]");
    ens_report_error(&report, "a", NULL, "no mesh %0100000d; did you mean", 0);
    assert_in_range(strlen(report.problems[1].summary), 100, 1100);
    assert_contains(report.problems[1].summary, "did you mean");
    ens_report_free(&report);
}

static bool add_problems(ens_allocator alloc, void *user) {
    (void)user;
    ens_report report = {.alloc = alloc};
    for (int i = 0; i < 20; i++) ens_report_warning(&report, "a", "file", "number %d", i);
    bool has_memory = !report.out_of_memory;
    assert_int_equal(report.errors, !has_memory);
    ens_report_free(&report);
    return has_memory;
}

static void running_out_of_memory_is_one_error(void **state) {
    (void)state;
    test_fail_each_allocation(add_problems, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_report_owns_its_strings_and_counts_errors),
        cmocka_unit_test(a_summary_is_short_and_cannot_drive_a_terminal),
        cmocka_unit_test(running_out_of_memory_is_one_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
