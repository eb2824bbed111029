#include "support/support.h"

#include "base/regex.h"

typedef struct match_case {
    const char *source, *text;
    ens_match expected;
} match_case;

static void assert_cases(ens_regex regex, const match_case *cases, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char why[200];
        void *pattern = regex.compile(NULL, &(ens_allocator){0}, cases[i].source, why, sizeof why);
        if (!pattern) fail_msg("/%s/: %s", cases[i].source, why);
        ens_match found = regex.match(NULL, pattern, cases[i].text);
        regex.release(NULL, pattern);
        if (found != cases[i].expected) fail_msg("/%s/ on %s", cases[i].source, cases[i].text);
    }
}

static ens_regex full_engine(void) {
    ens_regex regex = ens_regex_of(NULL);
    if (regex.match == ens_plain_regex().match) skip();
    return regex;
}

static void both_engines_match_plain_text_alike(void **state) {
    (void)state;
    static const match_case cases[] = {{"ib", "Jib.001", ENS_MATCH},
                                       {"jib", "Jib", ENS_NO_MATCH},
                                       {"", "", ENS_MATCH},
                                       {"^Jib", "Jib.001", ENS_MATCH},
                                       {"^ib", "Jib", ENS_NO_MATCH},
                                       {"ib$", "Jib", ENS_MATCH},
                                       {"Jib$", "ib", ENS_NO_MATCH},
                                       {"ib$", "Jib\n", ENS_NO_MATCH},
                                       {"^Jib$", "Jib", ENS_MATCH},
                                       {"^Jib$", "JibJib", ENS_NO_MATCH},
                                       {"b\\.0", "Jib.001", ENS_MATCH},
                                       {"b\\.0", "Jib_001", ENS_NO_MATCH},
                                       {"a\\$", "a$b", ENS_MATCH}};
    assert_cases(ens_plain_regex(), cases, ENS_COUNT(cases));
    assert_cases(ens_regex_of(NULL), cases, ENS_COUNT(cases));
}

static void what_an_engine_cannot_read_is_refused_with_a_reason(void **state) {
    (void)state;
    static const char *const sources[] = {"a|b", "a.", "\\d", "a$b", "(", "a\\"};
    ens_allocator alloc = {0};
    char why[200];
    for (size_t i = 0; i < ENS_COUNT(sources); i++) {
        assert_null(ens_plain_regex().compile(NULL, &alloc, sources[i], why, sizeof why));
        assert_contains(why, "needs a regex engine");
    }
    assert_null(full_engine().compile(NULL, &alloc, "(", why, sizeof why));
    assert_contains(why, "parenthesis");
}

static void the_full_engine_reads_ecmascript(void **state) {
    (void)state;
    static const match_case cases[] = {{"^(Pump|Jib)_\\d{2}$", "Pump_07", ENS_MATCH},
                                       {"^.$", "城", ENS_MATCH},
                                       {"^\\u00e9$", "é", ENS_MATCH},
                                       {"^\\u{1F600}$", "\U0001F600", ENS_MATCH},
                                       {"^[^]$", "\n", ENS_MATCH},
                                       {"[]", "a", ENS_NO_MATCH},
                                       {"^\\w$", "é", ENS_NO_MATCH},
                                       {"^(?:(a)|b)\\1$", "b", ENS_MATCH},
                                       {"^(?!Jib)", "Jib", ENS_NO_MATCH}};
    assert_cases(full_engine(), cases, ENS_COUNT(cases));
}

static void a_runaway_match_gives_up(void **state) {
    (void)state;
    match_case runaway = {"^(a+)+$", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!",
                          ENS_MATCH_GAVE_UP};
    assert_cases(full_engine(), &runaway, 1);
}

static bool compile_and_match(ens_allocator alloc, void *user) {
    const ens_regex *regex = user;
    char why[200];
    void *pattern = regex->compile(NULL, &alloc, "^Jib", why, sizeof why);
    if (!pattern) {
        assert_string_equal(why, "");
        return false;
    }
    ens_match found = regex->match(NULL, pattern, "Jib");
    regex->release(NULL, pattern);
    assert_int_not_equal(found, ENS_NO_MATCH);
    return found == ENS_MATCH;
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    ens_regex engines[] = {ens_plain_regex(), ens_regex_of(NULL)};
    for (size_t i = 0; i < 2; i++) test_fail_each_allocation(compile_and_match, &engines[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_engines_match_plain_text_alike),
        cmocka_unit_test(what_an_engine_cannot_read_is_refused_with_a_reason),
        cmocka_unit_test(the_full_engine_reads_ecmascript),
        cmocka_unit_test(a_runaway_match_gives_up),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
