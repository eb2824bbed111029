#include "support/support.h"

#include "base/number.h"

#include <float.h>
#include <math.h>

static uint64_t bits_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static void assert_reads_as_strtod(const char *text) {
    double value = NAN;
    assert_ptr_equal(ens_read_number(text, &value), text + strlen(text));
    if (bits_of(value) != bits_of(strtod(text, NULL))) fail_msg("%s reads as %.17g", text, value);
}

static void hard_cases_read_as_strtod_does(void **state) {
    (void)state;
    static const char *const texts[] = {"0",
                                        "-0",
                                        "0.1",
                                        "1e22",
                                        "1e23",
                                        "9007199254740993",
                                        "9007199254740992.5",
                                        "18446744073709551616",
                                        "2.2250738585072011e-308",
                                        "4.9e-324",
                                        "2.4703282292062327e-324",
                                        "2.4703282292062328e-324",
                                        "1.7976931348623158e308",
                                        "1.7976931348623159e308",
                                        "1e-400",
                                        "1e99999999999999999999",
                                        "0e99999999999999999999",
                                        "0.000000000000000000000000000001E+30"};
    for (size_t i = 0; i < ENS_COUNT(texts); i++) assert_reads_as_strtod(texts[i]);

    /* Exactly half way between two doubles, until a digit a thousand places further on. */
    char tie[1100];
    snprintf(tie, sizeof tie, "9007199254740993.%01000d", 0);
    assert_reads_as_strtod(tie);
    snprintf(tie, sizeof tie, "9007199254740993.%01000d", 1);
    assert_reads_as_strtod(tie);
}

static void random_decimals_read_as_strtod_does(void **state) {
    (void)state;
    test_random random = {1};
    for (int i = 0; i < 50000; i++) {
        unsigned long long whole = test_bits(&random) >> test_below(&random, 64);
        unsigned long long fraction = test_bits(&random) >> test_below(&random, 64);
        int reach = i % 2 ? 25 : 340;
        int exponent = (int)test_below(&random, 2 * (size_t)reach) - reach;
        char text[80];
        snprintf(text, sizeof text, "%llu.%llue%d", whole, fraction, exponent);
        assert_reads_as_strtod(text);
    }
}

/* As exporters write them, and on or beside the point half way between two doubles. */
static void long_decimals_read_as_strtod_does(void **state) {
    (void)state;
    test_random random = {3};
    for (int i = 0; i < 20000; i++) {
        char text[80];
        int digits = 16 + (int)test_below(&random, 4);
        double value = ldexp(test_between(&random, 1, 2), (int)test_below(&random, 90) - 40);
        snprintf(text, sizeof text, "%.*g", digits, value);
        assert_reads_as_strtod(text);
        unsigned long long whole = test_bits(&random) >> 12 | 1ULL << 52;
        snprintf(text, sizeof text, "%llu.%d", whole, 49 + i % 3);
        assert_reads_as_strtod(text);
    }
}

static void only_the_grammar_of_json_is_read(void **state) {
    (void)state;
    static const char *const texts[] = {"", "-", "+1", ".5", "1.", "01", "1e", "1e+", "NaN", " 1"};
    double value;
    for (size_t i = 0; i < ENS_COUNT(texts); i++) assert_null(ens_read_number(texts[i], &value));
}

static void typed_numbers_are_parsed_whole(void **state) {
    (void)state;
    static const struct {
        const char *text;
        double value;
    } right[] = {{" 1.5 ", 1.5}, {"+2", 2}, {".5", 0.5}, {"-3.", -3}, {"007", 7}, {"1e3", 1000}};
    double value;
    for (size_t i = 0; i < ENS_COUNT(right); i++) {
        assert_true(ens_parse_number(right[i].text, &value));
        assert_near(value, right[i].value, 0);
    }
    static const char *const wrong[] = {"", ".", "-", "1 2", "3m", "0x10", "inf", "1e999", "--1"};
    for (size_t i = 0; i < ENS_COUNT(wrong); i++) assert_false(ens_parse_number(wrong[i], &value));
}

/* The texts are those of ECMAScript's Number.prototype.toString. */
static void numbers_are_written_in_their_shortest_form(void **state) {
    (void)state;
    static const struct {
        double value;
        const char *text;
    } cases[] = {{-0.0, "0"},
                 {100, "100"},
                 {-1.5, "-1.5"},
                 {0.1 + 0.2, "0.30000000000000004"},
                 {1e-6, "0.000001"},
                 {1.5e-7, "1.5e-7"},
                 {1e20, "100000000000000000000"},
                 {1e21, "1e+21"},
                 {1e23, "1e+23"},
                 {5e-324, "5e-324"},
                 {DBL_MAX, "1.7976931348623157e+308"},
                 {DBL_MIN, "2.2250738585072014e-308"},
                 {0x1p-44, "5.684341886080802e-14"},
                 {0x1p68, "295147905179352830000"},
                 {1.0 / 3, "0.3333333333333333"},
                 {INFINITY, "null"},
                 {NAN, "null"}};
    for (size_t i = 0; i < ENS_COUNT(cases); i++) {
        assert_string_equal(ens_number(cases[i].value).text, cases[i].text);
    }
    assert_string_equal(ens_number_float(0.1F).text, "0.1");
    assert_string_equal(ens_number_float(FLT_MAX).text, "3.4028235e+38");
}

static int significant_digits(const char *text) {
    int count = 0, zeros = 0;
    for (; *text && *text != 'e'; text++) {
        if (*text == '0') zeros += count > 0;
        if (*text < '1' || *text > '9') continue;
        count += zeros + 1;
        zeros = 0;
    }
    return count;
}

static void written_numbers_read_back_and_no_shorter_text_would(void **state) {
    (void)state;
    test_random random = {2};
    for (int i = 0; i < 20000; i++) {
        uint64_t bits = test_bits(&random);
        double value;
        memcpy(&value, &bits, sizeof value);
        if (i % 2) value = (double)(bits % 100000000) / 1000;
        if (!isfinite(value)) continue;
        ens_number_text written = ens_number(value);
        assert_int_equal(bits_of(strtod(written.text, NULL)), bits_of(value));
        int digits = significant_digits(written.text);
        char shorter[40];
        snprintf(shorter, sizeof shorter, "%.*e", digits - 2, value);
        assert_true(digits < 2 || strtod(shorter, NULL) != value);

        float single = (float)test_between(&random, -1000, 1000);
        assert_true(strtof(ens_number_float(single).text, NULL) == single);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hard_cases_read_as_strtod_does),
        cmocka_unit_test(random_decimals_read_as_strtod_does),
        cmocka_unit_test(long_decimals_read_as_strtod_does),
        cmocka_unit_test(only_the_grammar_of_json_is_read),
        cmocka_unit_test(typed_numbers_are_parsed_whole),
        cmocka_unit_test(numbers_are_written_in_their_shortest_form),
        cmocka_unit_test(written_numbers_read_back_and_no_shorter_text_would),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
