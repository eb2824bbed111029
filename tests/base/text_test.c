#include "support/support.h"

#include "base/path.h"
#include "base/text.h"

static void every_character_survives_utf8(void **state) {
    (void)state;
    char bytes[4];
    assert_int_equal(ens_utf8_encode(0x1F600, bytes), 4);
    assert_memory_equal(bytes, "\xF0\x9F\x98\x80", 4);
    for (uint32_t code_point = 0; code_point <= 0x10FFFF; code_point++) {
        if (code_point == 0xD800) code_point = 0xE000;
        uint32_t read = 0;
        size_t length = ens_utf8_encode(code_point, bytes);
        bool is_whole = ens_utf8_decode(bytes, length, &read) == length && read == code_point;
        if (!is_whole || ens_utf8_decode(bytes, length - 1, &read)) fail_msg("U+%X", code_point);
    }
}

static void malformed_utf8_is_refused(void **state) {
    (void)state;
    static const char *const texts[] = {
        "\x80", "\xC0\xAF", "\xE0\x80\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE9s.", "\xFF"};
    uint32_t code_point;
    for (size_t i = 0; i < ENS_COUNT(texts); i++) {
        assert_int_equal(ens_utf8_decode(texts[i], strlen(texts[i]), &code_point), 0);
    }
}

static const char *nearest(const char *wanted, bool backward) {
    static const char *const names[] = {"crate", "crane", "pump", "Tower", "road-bend"};
    ens_suggestion suggestion = {.wanted = wanted};
    for (size_t i = 0; i < ENS_COUNT(names); i++) {
        ens_suggest(&suggestion, names[backward ? ENS_COUNT(names) - 1 - i : i]);
    }
    return suggestion.best ? suggestion.best : "";
}

static void the_nearest_name_is_suggested_in_any_order(void **state) {
    (void)state;
    static const char *const cases[][2] = {{"crat", "crate"},
                                           {"pmup", "pump"},
                                           {"tower", "Tower"},
                                           {"road_bend", "road-bend"},
                                           {"crave", "crane"},
                                           {"windmill", ""},
                                           {"", ""}};
    for (size_t i = 0; i < ENS_COUNT(cases); i++) {
        assert_string_equal(nearest(cases[i][0], false), cases[i][1]);
        assert_string_equal(nearest(cases[i][0], true), cases[i][1]);
    }
}

static void paths_join(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"a", "b", "a/b"}, {"", "./b//c/", "b/c"}, {"a", "../b", "a/../b"}, {"a", "/b", "/b"},
        {"/", "b", "/b"},  {"", "", "."},          {".", ".", "."},         {"a", "C:/b", "C:/b"}};
    ens_arena arena = {0};
    for (size_t i = 0; i < ENS_COUNT(cases); i++) {
        assert_string_equal(ens_path_join(&arena, cases[i][0], cases[i][1]), cases[i][2]);
    }
    ens_arena_free(&arena);
}

static void paths_and_urls_come_apart(void **state) {
    (void)state;
    ens_arena arena = {0};
    assert_string_equal(ens_path_name("a/b/c.glb"), "c.glb");
    assert_string_equal(ens_path_folder(&arena, "a/b/c.glb"), "a/b");
    assert_string_equal(ens_path_folder(&arena, "/c"), "/");
    assert_string_equal(ens_path_folder(&arena, "c"), "");
    assert_string_equal(ens_path_unescape(&arena, "a%20b%c3%A9 100% %00 %4"), "a bé 100% %00 %4");
    assert_int_equal(ens_url_scheme_length("https://host/kit.glb"), 5);
    assert_int_equal(ens_url_scheme_length("C:/kits"), 0);
    assert_int_equal(ens_url_scheme_length("kits/a:b"), 0);
    ens_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_character_survives_utf8),
        cmocka_unit_test(malformed_utf8_is_refused),
        cmocka_unit_test(the_nearest_name_is_suggested_in_any_order),
        cmocka_unit_test(paths_join),
        cmocka_unit_test(paths_and_urls_come_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
