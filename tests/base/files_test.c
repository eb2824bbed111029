#include "support/support.h"

#include "base/files.h"
#include "base/listings.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static ens_io read_status(const ens_env *env, const char *path) {
    ens_buffer bytes = {0};
    ens_io status = ens_file_read(env, path, &bytes);
    ens_buffer_free(&bytes);
    return status;
}

static void assert_file(const char *path, const char *expected) {
    char *text = test_read(path, NULL);
    assert_string_equal(text, expected);
    free(text);
}

static void assert_listing(const char *folder, const char *expected) {
    ens_arena arena = {0};
    ens_buffer joined = {0};
    ens_string_list names;
    assert_int_equal(ens_folder_list(NULL, &arena, folder, &names), ENS_IO_OK);
    for (size_t i = 0; i < names.count; i++) {
        ens_buffer_format(&joined, "%s%s", i ? " " : "", names.items[i]);
    }
    assert_string_equal(ens_buffer_text(&joined), expected);
    ens_buffer_free(&joined);
    ens_arena_free(&arena);
}

static void only_regular_files_within_the_limit_are_read(void **state) {
    (void)state;
    test_write("folder/huge", "");
    assert_int_equal(read_status(NULL, "folder/huge"), ENS_IO_OK);
    assert_int_equal(truncate("folder/huge", (off_t)ENS_MAX_FILE_SIZE + 1), 0);
    assert_int_equal(mkfifo("pipe", 0600), 0);
    assert_int_equal(read_status(NULL, "pipe"), ENS_IO_NOT_REGULAR);
    assert_int_equal(read_status(NULL, "folder"), ENS_IO_IS_FOLDER);

    ens_report report = {0};
    ens_buffer bytes = {0};
    assert_false(ens_file_load(NULL, "folder/huge", &bytes, &report));
    assert_false(ens_file_load(NULL, "absent", &bytes, &report));
    assert_codes(&report, "limit-exceeded cannot-read");
    assert_null(bytes.bytes);
    ens_report_free(&report);
}

static void paths_are_found_as_people_write_them(void **state) {
    (void)state;
    test_write("game/Kits/Old Town/crate.glb", "");
    test_write("game/100%20.glb", "");
    test_write("game/twin.glb", "");
    test_write("game/TWIN.glb", "");
    static const char *const cases[][2] = {
        {".\\kits\\old town\\CRATE.GLB", "game/Kits/Old Town/crate.glb"},
        {"Kits/old%20Town/crate.glb", "game/Kits/Old Town/crate.glb"},
        {"../GAME/kits", "game/../game/Kits"},
        {"100%20.glb", "game/100%20.glb"},
        {"TWIN.glb", "game/TWIN.glb"},
        {"Twin.glb", "game/Twin.glb"}, /* either would be a guess */
        {"kits/absent.glb", "game/kits/absent.glb"}};
    ens_arena arena = {0};
    for (size_t i = 0; i < ENS_COUNT(cases); i++) {
        assert_string_equal(ens_file_locate(NULL, &arena, "game", cases[i][0]), cases[i][1]);
    }
    ens_arena_free(&arena);
}

static ens_file_status count_listing(void *count, const char *folder,
                                     void (*each)(void *, const char *), void *listing) {
    ++*(int *)count;
    return ens_disk_files().list(NULL, folder, each, listing);
}

static void one_listing_serves_every_miss_in_its_folder(void **state) {
    (void)state;
    test_write("parts/Pier.json", "");
    test_write("parts/shed.json", "");
    int count = 0;
    ens_env env = {.files = ens_disk_files()};
    env.files.list = count_listing;
    env.files.user = &count;
    static const char *const cases[][2] = {{"pier.json", "parts/Pier.json"},
                                           {"absent.json", "parts/absent.json"},
                                           {"ABSENT.json", "parts/ABSENT.json"},
                                           {"SHED.json", "parts/shed.json"}};
    ens_arena arena = {0};
    ens_listings listings = {0};
    for (size_t i = 0; i < ENS_COUNT(cases); i++)
        assert_string_equal(ens_listings_locate(&listings, &env, &arena, "parts", cases[i][0]),
                            cases[i][1]);
    assert_int_equal(count, 1);
    ens_listings_free(&listings);
    ens_arena_free(&arena);
}

static void nothing_outside_the_root_is_read(void **state) {
    (void)state;
    test_write("game/kit/inside", "");
    test_write("game-notes/outside", "");
    assert_int_equal(symlink("../game-notes/outside", "game/file-link"), 0);
    assert_int_equal(symlink("../game-notes", "game/folder-link"), 0);
    assert_int_equal(symlink("kit/inside", "game/inner-link"), 0);
    assert_int_equal(symlink("game", "root-link"), 0);
    static const char *const roots[] = {"game", "./game/", "root-link"};
    static const char *const outside[] = {"game-notes/outside", "game/../game-notes/outside",
                                          "game/file-link", "game/folder-link/outside"};
    for (size_t i = 0; i < ENS_COUNT(roots); i++) {
        ens_env env = {.root = roots[i]};
        assert_int_equal(read_status(&env, "game/kit/../kit/inside"), ENS_IO_OK);
        assert_int_equal(read_status(&env, "game/inner-link"), ENS_IO_OK);
        for (size_t j = 0; j < ENS_COUNT(outside); j++) {
            assert_int_equal(read_status(&env, outside[j]), ENS_IO_OUTSIDE_ROOT);
        }
        ens_arena arena = {0};
        ens_string_list names;
        assert_int_equal(ens_folder_list(&env, &arena, "game/folder-link", &names),
                         ENS_IO_OUTSIDE_ROOT);
    }
}

static void the_root_holds_with_hooks_that_cannot_resolve(void **state) {
    (void)state;
    test_write("game/kit/inside", "");
    test_write("outside", "");
    ens_env env = {.files = ens_disk_files(), .root = "game"};
    env.files.resolve = NULL;
    assert_int_equal(read_status(&env, "game/kit/../kit/inside"), ENS_IO_OK);
    assert_int_equal(read_status(&env, "game/kit/../../outside"), ENS_IO_OUTSIDE_ROOT);
    assert_int_equal(read_status(&env, "outside"), ENS_IO_OUTSIDE_ROOT);
}

static void saving_keeps_links_and_permissions(void **state) {
    (void)state;
    test_write("level", "old");
    assert_int_equal(chmod("level", 0640), 0);
    assert_int_equal(symlink("level", "link"), 0);
    assert_true(ens_file_save(NULL, "link", "new", 3, NULL));
    assert_file("level", "new");
    struct stat info;
    assert_true(lstat("link", &info) == 0 && S_ISLNK(info.st_mode));
    assert_true(stat("level", &info) == 0 && (info.st_mode & 0777) == 0640);
    assert_listing(".", "level link");
}

static void a_failed_save_leaves_the_old_file_and_no_litter(void **state) {
    (void)state;
    test_write("level", "old");
    assert_int_equal(mkfifo("pipe", 0600), 0);
    ens_report report = {0};
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max}), 0);
    bool saved = ens_file_save(NULL, "level", "far too long", 12, &report);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_false(saved);
    assert_false(ens_file_save(NULL, "absent/level", "new", 3, &report));
    assert_false(ens_file_save(NULL, "pipe", "new", 3, &report));
    assert_codes(&report, "cannot-write cannot-write cannot-write");
    assert_contains(report.problems[0].message, "full");
    assert_file("level", "old");
    assert_listing(".", "level pipe");
    ens_report_free(&report);
}

static bool locate_and_read(ens_allocator alloc, void *user) {
    (void)user;
    ens_arena arena = {.alloc = alloc};
    ens_buffer bytes = {.alloc = alloc};
    const char *path = ens_file_locate(NULL, &arena, "", "KIT\\a%20B");
    if (path) assert_string_equal(path, "kit/A b");
    bool is_read = path && ens_file_read(NULL, path, &bytes) == ENS_IO_OK;
    ens_buffer_free(&bytes);
    ens_arena_free(&arena);
    return is_read;
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    test_write("kit/A b", "text");
    test_fail_each_allocation(locate_and_read, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(only_regular_files_within_the_limit_are_read),
        test_in_folder(paths_are_found_as_people_write_them),
        test_in_folder(one_listing_serves_every_miss_in_its_folder),
        test_in_folder(nothing_outside_the_root_is_read),
        test_in_folder(the_root_holds_with_hooks_that_cannot_resolve),
        test_in_folder(saving_keeps_links_and_permissions),
        test_in_folder(a_failed_save_leaves_the_old_file_and_no_litter),
        test_in_folder(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
