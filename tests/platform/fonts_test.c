/* These need a font with Georgian letters, such as DejaVu Sans. */
#include "support/support.h"

#include "platform/fonts.h"

enum { GEORGIAN_AN = 0x10D0, GEORGIAN_BAN = 0x10D1, NO_CHARACTER = 0x10FFFF };

static void a_font_is_found_and_read_once(void **state) {
    (void)state;
    ens_system_fonts fonts = {0};
    size_t size = 0;
    const char *bytes = ens_system_font_find(&fonts, GEORGIAN_AN, &size);
    assert_non_null(bytes);
    assert_true(size > 1000);
    assert_true(!memcmp(bytes, "\0\1\0\0", 4) || !memcmp(bytes, "OTTO", 4) ||
                !memcmp(bytes, "ttcf", 4));
    assert_ptr_equal(ens_system_font_find(&fonts, GEORGIAN_BAN, &size), bytes);
    assert_null(ens_system_font_find(&fonts, NO_CHARACTER, &size));
    ens_system_fonts_free(&fonts);
}

static bool find_one(ens_allocator alloc, void *user) {
    (void)user;
    ens_system_fonts fonts = {.alloc = alloc};
    size_t size = 0;
    bool found = ens_system_font_find(&fonts, GEORGIAN_AN, &size) != NULL;
    ens_system_fonts_free(&fonts);
    return found;
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    test_fail_each_allocation(find_one, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_font_is_found_and_read_once),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
