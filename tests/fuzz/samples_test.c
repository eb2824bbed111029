/* Runs every seed, and every input that once found a fault, through its target: whole, and cut off
 * at each length. With the argument "all" it cuts the long ones and the examples too. */
#include "support/support.h"

#include "fuzz.h"

#include "base/text.h"

#include <glob.h>

typedef struct trial {
    const fuzz_target *target;
    size_t longest_cut; /* longer samples run only whole */
    size_t samples, runs;
} trial;

/* From a block of just that size, so that reading past its end is caught. */
static void run_copy(trial *t, const char *bytes, size_t size) {
    char *copy = malloc(size ? size : 1);
    assert_non_null(copy);
    memcpy(copy, bytes, size);
    t->target->run((fuzz_input){copy, size});
    free(copy);
    t->runs++;
}

static void try_sample(void *user, const char *path) {
    trial *t = user;
    size_t size;
    char *bytes = test_read(path, &size);
    print_message("%s\n", path + strlen(TEST_SOURCE "/"));
    size_t failures = fuzz_failure_count();
    run_copy(t, bytes, size);
    /* A seed that is refused leads the fuzzer nowhere. */
    if (strstr(path, "/fuzz/seeds/") && t->target->run != fuzz_json)
        assert_int_equal(fuzz_failure_count(), failures);
    for (size_t length = 0; size <= t->longest_cut && length < size; length++)
        run_copy(t, bytes, length);
    free(bytes);
    t->samples++;
}

static void samples_break_no_rule(void **state) {
    trial *t = *state;
    fuzz_each_sample(t->target, try_sample, t);
    assert_true(t->samples > 1 && t->runs >= t->samples);
}

static void cut_examples_break_no_rule(void **state) {
    (void)state;
    static const char *const patterns[] = {TEST_SOURCE "/examples/*/*.json",
                                           TEST_SOURCE "/examples/*/scenarios/*.json",
                                           TEST_SOURCE "/web/contracts/*.json"};
    glob_t files;
    for (size_t i = 0; i < ENS_COUNT(patterns); i++)
        assert_int_equal(glob(patterns[i], i ? GLOB_APPEND : 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        char *text = test_read(files.gl_pathv[i], NULL);
        fuzz_target target = {.run = strstr(text, "\"places\"") ? fuzz_world : fuzz_ensemble};
        free(text);
        try_sample(&(trial){.target = &target, .longest_cut = SIZE_MAX}, files.gl_pathv[i]);
    }
    globfree(&files);
}

int main(int argc, char **argv) {
    bool cuts_all = argc > 1 && ens_same(argv[1], "all");
    trial trials[FUZZ_TARGET_COUNT];
    struct CMUnitTest tests[FUZZ_TARGET_COUNT];
    for (size_t i = 0; i < FUZZ_TARGET_COUNT; i++) {
        const fuzz_target *target = &fuzz_targets[i];
        trials[i] = (trial){target, .longest_cut = cuts_all ? SIZE_MAX : target->quick_to_cut};
        tests[i] =
            (struct CMUnitTest){target->name, samples_break_no_rule, .initial_state = &trials[i]};
    }
    const struct CMUnitTest long_tests[] = {cmocka_unit_test(cut_examples_break_no_rule)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return failures + (cuts_all ? cmocka_run_group_tests(long_tests, NULL, NULL) : 0);
}
