#include "support/support.h"

#include "base/base64.h"

static void the_vectors_of_rfc_4648_go_both_ways(void **state) {
    (void)state;
    static const char *const pairs[][2] = {{"", ""},
                                           {"f", "Zg=="},
                                           {"fo", "Zm8="},
                                           {"foo", "Zm9v"},
                                           {"foob", "Zm9vYg=="},
                                           {"fooba", "Zm9vYmE="},
                                           {"foobar", "Zm9vYmFy"},
                                           {"\xFB\xFF", "+/8="}};
    for (size_t i = 0; i < ENS_COUNT(pairs); i++) {
        ens_buffer text = {0}, bytes = {0};
        ens_base64_encode(&text, pairs[i][0], strlen(pairs[i][0]));
        assert_string_equal(ens_buffer_text(&text), pairs[i][1]);
        assert_true(ens_base64_decode(&bytes, pairs[i][1]));
        assert_int_equal(bytes.size, strlen(pairs[i][0]));
        assert_string_equal(ens_buffer_text(&bytes), pairs[i][0]);
        ens_buffer_free(&text);
        ens_buffer_free(&bytes);
    }
}

static void bytes_have_only_one_spelling(void **state) {
    (void)state;
    static const char *const others[] = {"Zg",   "Zg=",  "Zh==",     "Zm9=",   "Z===",      "====",
                                         "Zm 9", "-_8=", "Zg==Zg==", "Zm9v\n", "Zm\xC3\xA9"};
    for (size_t i = 0; i < ENS_COUNT(others); i++) {
        ens_buffer bytes = {0};
        assert_false(ens_base64_decode(&bytes, others[i]));
        ens_buffer_free(&bytes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_vectors_of_rfc_4648_go_both_ways),
        cmocka_unit_test(bytes_have_only_one_spelling),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
