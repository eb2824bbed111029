#include "support/support.h"

#include "platform/watch.h"

#include <stdatomic.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static atomic_int changes;

static void count_change(void *user) {
    (void)user;
    changes++;
}

static ens_watcher *watch(const char *path, bool polls) {
    changes = 0;
    ens_watcher *watcher =
        ens_watcher_start(&(ens_watcher_desc){{&path, 1}, count_change, .polls = polls});
    assert_non_null(watcher);
    return watcher;
}

static bool sees_a_change(void) {
    for (int tries = 0; tries < 6000 && changes == 0; tries++) {
        nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
    }
    return atomic_exchange(&changes, 0) > 0;
}

/* In one step, so that it is one change. */
static void save(const char *path, const char *text) {
    test_write("drafts/draft", text);
    assert_int_equal(rename("drafts/draft", path), 0);
}

static void a_file_is_followed_through_renames_and_its_absence(void **state) {
    (void)state;
    test_write("levels/a.json", "1");
    ens_watcher *watcher = watch("levels/a.json", false);
    for (int i = 0; i < 2; i++) {
        save("levels/a.json", "2");
        assert_true(sees_a_change());
    }
    assert_int_equal(truncate("levels/a.json", 0), 0);
    assert_true(sees_a_change());
    assert_int_equal(remove("levels/a.json"), 0);
    assert_true(sees_a_change());
    save("levels/a.json", "3");
    assert_true(sees_a_change());
    ens_watcher_stop(watcher);
}

static void a_folder_is_followed_as_it_comes_fills_and_moves(void **state) {
    (void)state;
    char path[1024];
    assert_non_null(getcwd(path, sizeof path - 32));
    snprintf(path + strlen(path), 32, "/project/kits/town");
    ens_watcher *watcher = watch(path, false);
    test_write("elsewhere/kits/town/crate.glb", "1");
    assert_int_equal(rename("elsewhere", "project"), 0);
    assert_true(sees_a_change());
    save("project/kits/town/barrel.glb", "1");
    assert_true(sees_a_change());
    assert_int_equal(truncate("project/kits/town/crate.glb", 0), 0);
    assert_true(sees_a_change());
    assert_int_equal(rename("project", "elsewhere"), 0);
    assert_true(sees_a_change());
    ens_watcher_stop(watcher);
}

static void a_link_is_followed_to_its_file(void **state) {
    (void)state;
    test_write("real/a.json", "1");
    assert_int_equal(mkdir("links", 0777), 0);
    assert_int_equal(symlink("../real/a.json", "links/a.json"), 0);
    ens_watcher *watcher = watch("links/a.json", false);
    save("real/a.json", "2");
    assert_true(sees_a_change());
    assert_int_equal(remove("links/a.json"), 0);
    assert_true(sees_a_change());
    ens_watcher_stop(watcher);
}

static void neighbours_are_no_change_and_stopping_loses_none(void **state) {
    (void)state;
    test_write("a.json", "1");
    ens_watcher *watcher = watch("a.json", false);
    assert_true(ens_watcher_has_paths(watcher, (ens_string_list){(const char *[]){"a.json"}, 1}));
    assert_false(ens_watcher_has_paths(watcher, (ens_string_list){(const char *[]){"b.json"}, 1}));
    test_write("b.json", "1");
    ens_watcher_stop(watcher);
    assert_int_equal(changes, 0);

    watcher = watch("a.json", false);
    save("a.json", "2");
    ens_watcher_stop(watcher);
    assert_int_equal(changes, 1);
}

static void polling_sees_changes_too(void **state) {
    (void)state;
    ens_watcher *watcher = watch("a.json", true);
    save("a.json", "1");
    assert_true(sees_a_change());
    ens_watcher_stop(watcher);
}

static bool start_and_stop(ens_allocator alloc, void *user) {
    (void)user;
    ens_watcher_desc desc = {{(const char *[]){"a", "b"}, 2}, count_change, .alloc = alloc};
    ens_watcher *watcher = ens_watcher_start(&desc);
    bool started = watcher != NULL;
    ens_watcher_stop(watcher);
    return started;
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    test_fail_each_allocation(start_and_stop, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(a_file_is_followed_through_renames_and_its_absence),
        test_in_folder(a_folder_is_followed_as_it_comes_fills_and_moves),
        test_in_folder(a_link_is_followed_to_its_file),
        test_in_folder(neighbours_are_no_change_and_stopping_loses_none),
        test_in_folder(polling_sees_changes_too),
        test_in_folder(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
