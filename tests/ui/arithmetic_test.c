#include "ui/driver.h"

#include "ui/arithmetic.h"

#include <string.h>

static void sums_follow_the_usual_order(void **state) {
    (void)state;
    static const struct {
        const char *text;
        double value;
    } sums[] = {{"90+45", 135}, {"2 + 3 * 4", 14}, {" (2 + 3) * 4 ", 20},
                {"8/2/2", 2},   {"1-2-3", -4},     {"3*-.5", -1.5},
                {"-(1+1)", -2}, {"1e2+1", 101},    {"5e-1-1", -0.5}};
    for (size_t i = 0; i < ENS_COUNT(sums); i++) {
        double value = 0;
        assert_true(ens_ui_calculate(sums[i].text, &value));
        assert_true(value == sums[i].value);
    }
}

static void anything_else_is_refused(void **state) {
    (void)state;
    char deep[4096] = {0};
    memset(deep, '(', sizeof deep - 1);
    const char *texts[] = {"",    "1+",    "(1",  "1)", "1 2",         "1/0", "1/(1/0)",
                           "--1", "1.2.3", "two", "1e", "1e300*1e300", deep};
    for (size_t i = 0; i < ENS_COUNT(texts); i++) {
        double value = 7;
        assert_false(ens_ui_calculate(texts[i], &value));
        assert_true(value == 7);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_follow_the_usual_order),
        cmocka_unit_test(anything_else_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
