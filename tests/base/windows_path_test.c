/* base/path.c, compiled with Windows's rules. */
#include "base/path.h"
#include "support/support.h"

static void parts_stop_at_the_root(void **state) {
    (void)state;
    static const struct {
        const char *path, *folder, *name;
        size_t root_length;
    } cases[] = {
        {"level.json", "", "level.json", 0},
        {"game\\levels/dock.json", "game\\levels", "dock.json", 0},
        {"game/levels\\dock.json", "game/levels", "dock.json", 0},
        {"\\dock.json", "\\", "dock.json", 1},
        {"C:\\game\\dock.json", "C:\\game", "dock.json", 3},
        {"c:/dock.json", "c:/", "dock.json", 3},
        {"C:\\", "C:\\", "", 3},
        {"C:dock.json", "C:", "dock.json", 2},
        {"\\\\nas\\art\\kits\\town", "\\\\nas\\art\\kits", "town", 10},
        {"//nas/art/town", "//nas/art/", "town", 10},
        {"//nas/art", "//nas/art", "", 9},
        {"//nas", "//nas", "", 5},
        {"\\\\?\\C:\\dock.json", "\\\\?\\C:\\", "dock.json", 7},
    };
    ens_arena arena = {0};
    for (size_t i = 0; i < ENS_COUNT(cases); i++) {
        assert_string_equal(ens_path_folder(&arena, cases[i].path), cases[i].folder);
        assert_string_equal(ens_path_name(cases[i].path), cases[i].name);
        assert_int_equal(ens_path_root_length(cases[i].path), cases[i].root_length);
        assert_int_equal(ens_path_is_absolute(cases[i].path), cases[i].root_length > 0);
    }
    ens_arena_free(&arena);
}

static void joining_keeps_the_root_and_gives_slashes(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"game\\levels", ".\\kits\\\\town\\", "game/levels/kits/town"},
        {"C:\\", "kits", "C:/kits"},
        {"C:\\", "", "C:/"},
        {"C:", "kits", "C:kits"},
        {"C:\\game", "..\\kits", "C:/game/../kits"},
        {"C:\\game", "D:\\kits", "D:/kits"},
        {"C:\\game", "\\\\nas\\art\\kits", "//nas/art/kits"},
        {"\\\\nas\\art", "kits", "//nas/art/kits"},
        {"", "\\\\nas\\art", "//nas/art/"},
        {"", "///kits", "/kits"},
    };
    ens_arena arena = {0};
    for (size_t i = 0; i < ENS_COUNT(cases); i++) {
        assert_string_equal(ens_path_join(&arena, cases[i][0], cases[i][1]), cases[i][2]);
    }
    ens_arena_free(&arena);
}

static void no_relative_way_leads_to_another_drive(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"C:/game/out", "c:/game/kits", "../kits"},
        {"C:/", "C:/game", "game"},
        {"C:/game", "D:/game", "D:/game"},
        {"//nas/art/a", "//NAS/art/b", "../b"},
        {"//nas/art/a", "//nas/sound/a", "//nas/sound/a"},
    };
    ens_arena arena = {0};
    for (size_t i = 0; i < ENS_COUNT(cases); i++) {
        assert_string_equal(ens_path_between(&arena, cases[i][0], cases[i][1]), cases[i][2]);
    }
    ens_arena_free(&arena);
}

static void shares_are_told_apart(void **state) {
    (void)state;
    assert_true(ens_path_is_on_other_share("//nas/art/kit", "C:/game"));
    assert_true(ens_path_is_on_other_share("//nas/art2/kit", "//nas/art/game"));
    assert_true(ens_path_is_on_other_share("\\\\?\\UNC\\nas\\art", "C:/game"));
    assert_false(ens_path_is_on_other_share("\\\\NAS\\art", "//nas/art/game"));
    assert_false(ens_path_is_on_other_share("\\\\?\\C:\\game", "C:/game"));
    assert_false(ens_path_is_on_other_share("D:/kit", "C:/game"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_stop_at_the_root),
        cmocka_unit_test(joining_keeps_the_root_and_gives_slashes),
        cmocka_unit_test(no_relative_way_leads_to_another_drive),
        cmocka_unit_test(shares_are_told_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
