#include "ui/driver.h"

#include "base/disk.h"
#include "base/files.h"
#include "base/text.h"
#include "ui/file_dialog.h"

typedef struct asking {
    ens_ui_file_desc desc;
    ens_env env;
    bool is_open;
    char path[ENS_MAX_PATH];
} asking;

static ens_file_status list_unless_private(void *user, const char *folder,
                                           void (*each)(void *, const char *), void *listing) {
    if (ens_ends_with_nocase(folder, "/private")) return ENS_FILE_DENIED;
    return ens_disk_files().list(user, folder, each, listing);
}

static void build(ens_ui *ui, void *user) {
    asking *a = user;
    const char *path = ens_ui_file_dialog(ui, "Level", &a->is_open, &a->desc);
    if (path) snprintf(a->path, sizeof a->path, "%s", path);
}

static test_ui *start(asking *a, ens_ui_file_mode mode) {
    static const char *const files[] = {"levels/Town.JSON", "levels/harbour.json",
                                        "levels/a.txt",     "levels/.hidden.json",
                                        "private/x.json",   "top.json"};
    static const char *const endings[] = {".json"};
    static const ens_ui_file_place places[] = {{"Home", ".", ENS_ICON_HOME},
                                               {"Mine", .path = "levels"}};
    for (size_t i = 0; i < ENS_COUNT(files); i++) test_write(files[i], "{}");
    *a = (asking){.desc = {mode, &a->env, .endings = {endings, 1}, places, 2},
                  .env.files = ens_disk_files(),
                  .is_open = true};
    a->env.files.list = list_unless_private;
    return test_ui_make(&(test_ui_desc){build, a, .height = 360});
}

static void assert_chose(const asking *a, const char *ending) {
    assert_false(a->is_open);
    assert_true(a->path[0] == '/' && ens_ends_with_nocase(a->path, ending));
}

static void it_opens_a_file(void **state) {
    (void)state;
    asking a;
    test_ui *t = start(&a, ENS_UI_OPEN_FILE);
    test_ui_double_click(t, "private");
    assert_true(test_ui_shows(t, "Cannot read this folder: permission is denied."));
    test_ui_click(t, "Up");
    test_ui_double_click(t, "levels");
    assert_false(test_ui_shows(t, "a.txt") || test_ui_shows(t, ".hidden.json"));
    assert_true(test_ui_get(t, "harbour.json").rect.y < test_ui_get(t, "Town.JSON").rect.y);
    test_ui_fill_in(t, "Name", ".hid");
    assert_true(a.is_open && test_ui_shows(t, ".hidden.json"));
    assert_true(test_ui_shows(t, "Cannot open that: there is no such file or folder."));
    test_ui_click(t, "Town.JSON");
    test_ui_click(t, "Open");
    assert_chose(&a, "/levels/Town.JSON");

    a.is_open = true;
    test_ui_frame(t);
    const int pad[] = {ENS_PAD_UP, ENS_PAD_RIGHT, ENS_PAD_DOWN, ENS_PAD_DOWN, ENS_PAD_ACCEPT};
    for (size_t i = 0; i < ENS_COUNT(pad); i++) test_ui_key(t, pad[i], 0);
    assert_chose(&a, "/top.json");
    test_ui_free(t);
}

static void it_asks_before_replacing(void **state) {
    (void)state;
    asking a;
    test_ui *t = start(&a, ENS_UI_SAVE_FILE);
    test_ui_fill_in(t, "Name", "nowhere/new");
    assert_true(test_ui_shows(t, "Cannot save there: no such folder."));
    test_ui_click(t, "Mine");
    test_ui_fill_in(t, "Name", "harbour");
    test_ui_picture(t, "files");
    test_ui_click(t, "Keep");
    assert_true(a.is_open && !a.path[0]);
    test_ui_click(t, "Save");
    test_ui_click(t, "Replace");
    assert_chose(&a, "/levels/harbour.json");

    a.is_open = true;
    test_ui_frame(t);
    test_ui_type(t, "new");
    test_ui_key(t, ENS_KEY_ENTER, 0);
    assert_chose(&a, "/new.json");
    test_ui_free(t);
}

static void it_chooses_a_folder(void **state) {
    (void)state;
    asking a;
    test_ui *t = start(&a, ENS_UI_CHOOSE_FOLDER);
    assert_false(test_ui_shows(t, "top.json"));
    test_ui_key(t, ENS_KEY_ESCAPE, 0);
    assert_true(!a.is_open && !a.path[0]);
    a.is_open = true;
    test_ui_frame(t);
    test_ui_fill_in(t, "Folder", "levels");
    test_ui_click(t, "Choose");
    assert_chose(&a, "/levels");

    a.is_open = true;
    a.desc.mode = ENS_UI_CHOOSE_FOLDER_OR_FILE;
    test_ui_frame(t);
    test_ui_double_click(t, "top.json");
    assert_chose(&a, "/top.json");
    test_ui_free(t);
}

static bool make_folder(void *user, const char *path) {
    (void)user;
    char inside[ENS_MAX_PATH + 1];
    snprintf(inside, sizeof inside, "%s/", path);
    return ens_disk_make_folders(inside, NULL) == ENS_IO_OK;
}

static void it_makes_a_folder_and_knows_home(void **state) {
    (void)state;
    asking a;
    test_ui *t = start(&a, ENS_UI_SAVE_FILE);
    char home[ENS_MAX_PATH];
    assert_int_equal(ens_file_resolve(NULL, "levels", home), ENS_IO_OK);
    a.desc.home = home;
    a.desc.make_folder = make_folder;
    test_ui_fill_in(t, "Folder", "~");
    test_ui_click(t, "New folder");
    test_ui_fill_in(t, "Folder name", "harbour.json");
    assert_true(test_ui_shows(t, "Cannot make that folder."));
    test_ui_click(t, "New folder");
    test_ui_fill_in(t, "Folder name", "north");
    test_ui_fill_in(t, "Name", "quay");
    assert_chose(&a, "/levels/north/quay.json");
    test_ui_free(t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(it_opens_a_file),
        test_in_folder(it_asks_before_replacing),
        test_in_folder(it_chooses_a_folder),
        test_in_folder(it_makes_a_folder_and_knows_home),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
