#include "editor/model/desk.h"

#include "base/files.h"
#include "base/text.h"
#include "json/document.h"

#include <ftw.h>
#include <sys/stat.h>
#include <unistd.h>

#define ONE_CRATE "'pieces': [{ 'id': 'a', 'mesh': 'crate', 'at': [0, 0, 0] }]"

static void assert_file_has(const char *path, const char *part) {
    char *text = test_read(path, NULL);
    assert_contains(text, desk_json(part).text);
    free(text);
}

static void write_level_at(double x) {
    test_write_json("level.json",
                    "{ 'name': 'other', " DESK_KIT
                    ", 'pieces': [{ 'id': 'a', 'mesh': 'crate', 'at': [%d, 0, 0] }] }",
                    (int)x);
}

/* ---- Bytes ---- */

/* Reads the disk, and keeps what would be written. */
typedef struct write_trap {
    ens_buffer written;
    ens_file_status status;
} write_trap;

static ens_file_status trap_write(void *user, const char *path, const void *bytes, size_t size) {
    (void)path;
    write_trap *trap = user;
    if (trap->status == ENS_FILE_OK) ens_buffer_add(&trap->written, bytes, size);
    return trap->status;
}

static ens_workspace *open_trapped(const char *path, write_trap *trap) {
    ens_workspace_desc desc = desk_desc();
    desc.load.env.files = ens_disk_files();
    desc.load.env.files.write = trap_write;
    desc.load.env.files.user = trap;
    desc.load.env.cache = "cache";
    ens_workspace *workspace = ens_workspace_make(&desc);
    assert_true(ens_open_level(workspace, path));
    assert_int_equal(ens_workspace_state(workspace), ENS_LEVEL_OPEN);
    return workspace;
}

static size_t documents_saved;

static int save_unchanged(const char *path, const struct stat *info, int type) {
    (void)info;
    bool is_no_level = strstr(path, "/ensemble.") || strstr(path, "/museum.json") ||
                       strstr(path, "/scenarios/") || strstr(path, "/walkthrough.json");
    if (type != FTW_F || !ens_ends_with_nocase(path, ".json") || is_no_level) return 0;
    write_trap trap = {0};
    ens_workspace *workspace = open_trapped(path, &trap);
    assert_int_equal(ens_save(workspace, false), ENS_SAVED);
    assert_int_equal(trap.written.size, 0);
    desk_set(workspace, ENS_DOCUMENT_ITEM, "/values/touched", "true");
    assert_true(ens_undo(workspace));
    assert_int_equal(ens_save_as(workspace, path), ENS_SAVED);
    size_t size;
    char *bytes = test_read(path, &size);
    assert_int_equal(trap.written.size, size);
    assert_memory_equal(trap.written.bytes, bytes, size);
    free(bytes);
    ens_buffer_free(&trap.written);
    ens_workspace_free(workspace);
    documents_saved++;
    return 0;
}

static void saving_an_example_changes_no_byte(void **state) {
    (void)state;
    documents_saved = 0;
    assert_int_equal(ftw(TEST_SOURCE "/examples", save_unchanged, 8), 0);
    assert_true(documents_saved >= 15);
}

static void saving_a_real_document_changes_no_byte(void **state) {
    (void)state;
    documents_saved = 0;
    assert_int_equal(ftw(test_data("ensembles").text, save_unchanged, 8), 0);
    assert_true(documents_saved >= 6);
}

static void write_encoded(const char *path, ens_encoding encoding, const char *text) {
    ens_buffer bytes = {0};
    ens_encode_text(encoding, desk_json(text).text, strlen(text), &bytes);
    test_write_bytes(path, bytes.bytes, bytes.size);
    ens_buffer_free(&bytes);
}

static void assert_same_files(const char *path, const char *other) {
    size_t size, other_size;
    char *bytes = test_read(path, &size), *other_bytes = test_read(other, &other_size);
    assert_int_equal(size, other_size);
    assert_memory_equal(bytes, other_bytes, size);
    free(bytes);
    free(other_bytes);
}

static void encodings_and_line_ends_survive(void **state) {
    (void)state;
    const ens_encoding encodings[] = {
        {ENS_UTF8, true}, {ENS_UTF16_LE, true}, {ENS_UTF16_BE, false}};
    for (size_t i = 0; i < ENS_COUNT(encodings); i++) {
        write_encoded("level.json", encodings[i],
                      "{\r\n 'name': 'é',\r\n 'pieces': [{ 'id': 'a', 'ensemble': 'hut' }]\r\n}");
        write_encoded("hut.json", encodings[i], "{\r\n 'name': 'ü'\r\n}");
        ens_workspace *workspace = desk_open("level.json");
        desk_set(workspace, ENS_DOCUMENT_ITEM, "/kind", "'ß'");
        assert_true(ens_drill_in(workspace, desk_piece(workspace, "a")));
        desk_set(workspace, ENS_DOCUMENT_ITEM, "/kind", "'ß'");
        assert_int_equal(ens_save(workspace, false), ENS_SAVED);
        write_encoded("wanted", encodings[i],
                      "{\r\n 'name': 'é',\r\n 'kind': 'ß',\r\n 'pieces': [{ 'id': 'a', 'ensemble': "
                      "'hut' }]\r\n}");
        assert_same_files("level.json", "wanted");
        write_encoded("wanted", encodings[i], "{\r\n 'name': 'ü',\r\n 'kind': 'ß'\r\n}");
        assert_same_files("hut.json", "wanted");
        ens_workspace_free(workspace);
    }
}

/* ---- Saving ---- */

static void a_full_disk_leaves_the_file_and_the_edits(void **state) {
    (void)state;
    ens_workspace_free(desk_level(ONE_CRATE));
    write_trap trap = {.status = ENS_FILE_DISK_FULL};
    ens_workspace *workspace = open_trapped("level.json", &trap);
    desk_move(workspace, "a", 5, 0, 0);
    assert_int_equal(ens_save(workspace, false), ENS_SAVE_FAILED);
    assert_contains(desk_last_log(workspace), "the disk is full");
    assert_int_equal(ens_save_as(workspace, "kit/level.json"), ENS_SAVE_FAILED);
    assert_string_equal(ens_workspace_path(workspace), "level.json");
    assert_text_has(workspace, "'url': 'kit'");
    assert_file_has("level.json", "[0, 0, 0]");
    assert_true(ens_is_modified(workspace));
    trap.status = ENS_FILE_OK;
    assert_int_equal(ens_save(workspace, false), ENS_SAVED);
    assert_contains(trap.written.bytes, "[5, 0, 0]");
    ens_buffer_free(&trap.written);
    ens_workspace_free(workspace);
}

static ens_file_status write_all_but_huts(void *user, const char *path, const void *bytes,
                                          size_t size) {
    if (strstr(path, "hut")) return ENS_FILE_DENIED;
    return ens_disk_files().write(user, path, bytes, size);
}

static void a_read_only_nested_file_does_not_hold_up_the_level(void **state) {
    (void)state;
    test_write_json("hut.json", "{ 'name': 'hut' }");
    ens_workspace_free(desk_level("'pieces': [{ 'id': 'a', 'ensemble': 'hut' }]"));
    ens_workspace_desc desc = desk_desc();
    desc.load.env.files = ens_disk_files();
    desc.load.env.files.write = write_all_but_huts;
    ens_workspace *workspace = ens_workspace_make(&desc);
    assert_true(ens_open_level(workspace, "level.json"));
    desk_move(workspace, "a", 5, 0, 0);
    assert_true(ens_drill_in(workspace, desk_piece(workspace, "a")));
    desk_set(workspace, ENS_DOCUMENT_ITEM, "/kind", "'shed'");
    assert_int_equal(ens_save(workspace, false), ENS_SAVE_FAILED);
    assert_file_has("level.json", "[5, 0, 0]");
    assert_int_equal(ens_save_as(workspace, "copy.json"), ENS_SAVE_FAILED);
    assert_file_has("copy.json", "[5, 0, 0]");
    assert_true(ens_is_modified(workspace));

    /* But the level is never left naming a file that is not there. */
    assert_true(ens_undo(workspace));
    ens_drill_out_to(workspace, 0);
    ens_change *change = ens_change_begin(workspace, "Nest");
    ens_change_create_file(change, "new-hut.json", "{ \"name\": \"new\" }");
    ens_change_set_string(change, desk_piece(workspace, "a"), "/ensemble", "new-hut");
    assert_true(ens_change_commit(change));
    assert_int_equal(ens_save(workspace, false), ENS_SAVE_FAILED);
    assert_int_equal(ens_save_as(workspace, "third.json"), ENS_SAVE_FAILED);
    assert_file_has("copy.json", "'ensemble': 'hut'");
    assert_int_equal(access("third.json", F_OK), -1);
    ens_workspace_free(workspace);
}

static void a_link_stays_a_link_and_permissions_stay(void **state) {
    (void)state;
    ens_workspace_free(desk_level(ONE_CRATE));
    assert_int_equal(chmod("level.json", 0640) | symlink("level.json", "link.json"), 0);
    ens_workspace *workspace = desk_open("link.json");
    desk_move(workspace, "a", 5, 0, 0);
    assert_int_equal(ens_save(workspace, false), ENS_SAVED);
    struct stat link, target;
    assert_int_equal(lstat("link.json", &link) | lstat("level.json", &target), 0);
    assert_true(S_ISLNK(link.st_mode));
    assert_int_equal(target.st_mode & 0777, 0640);
    assert_file_has("level.json", "[5, 0, 0]");
    ens_workspace_free(workspace);
}

static void a_save_never_overwrites_unasked(void **state) {
    (void)state;
    ens_workspace *workspace = desk_level(ONE_CRATE);
    desk_move(workspace, "a", 5, 0, 0);
    write_level_at(7);
    assert_int_equal(ens_save(workspace, false), ENS_SAVE_WOULD_OVERWRITE);
    assert_file_has("level.json", "[7, 0, 0]");
    assert_int_equal(ens_save(workspace, true), ENS_SAVED);
    assert_file_has("level.json", "[5, 0, 0]");

    assert_true(ens_new_level(workspace, "level.json"));
    ens_look_at_disk(workspace);
    assert_int_equal(ens_save(workspace, false), ENS_SAVE_WOULD_OVERWRITE);
    assert_true(ens_new_level(workspace, NULL));
    assert_null(ens_workspace_path(workspace));
    assert_int_equal(ens_save(workspace, false), ENS_SAVE_NEEDS_PATH);
    assert_false(ens_open_level(workspace, "nowhere.json"));
    assert_int_equal(ens_workspace_state(workspace), ENS_LEVEL_OPEN);
    ens_workspace_free(workspace);
}

static void a_broken_file_opens_on_its_error_until_it_is_mended(void **state) {
    (void)state;
    desk_write_kit("kit");
    test_write("level.json", "{\n  \"name\": oops\n}");
    ens_workspace *workspace = desk_make();
    assert_true(ens_open_level(workspace, "level.json"));
    assert_int_equal(ens_workspace_state(workspace), ENS_LEVEL_BROKEN);
    assert_codes(ens_workspace_problems(workspace), "syntax");
    assert_int_equal(ens_workspace_problems(workspace)->problems[0].line, 2);
    assert_string_equal(test_joined(ens_watched_paths(workspace)).text, "level.json");
    assert_int_equal(ens_save(workspace, true), ENS_SAVE_FAILED);
    assert_int_equal(ens_save_as(workspace, "level.json"), ENS_SAVE_FAILED);
    assert_file_has("level.json", "oops");
    uint64_t revision = ens_workspace_revisions(workspace).any;
    ens_look_at_disk(workspace);
    assert_int_equal(ens_workspace_revisions(workspace).any, revision);
    write_level_at(7);
    ens_look_at_disk(workspace);
    assert_piece_at(workspace, "a", 7, 0, 0);
    ens_workspace_free(workspace);
}

/* ---- Saving elsewhere ---- */

static void assert_loads_cleanly(const char *path) {
    ens_workspace *workspace = desk_open(path);
    assert_int_equal(ens_workspace_problems(workspace)->errors, 0);
    ens_workspace_free(workspace);
}

static void saving_elsewhere_rewrites_every_relative_path(void **state) {
    (void)state;
    test_write_json("parts/hut.json",
                    "{ 'name': 'hut', 'pieces': [{ 'id': 'g', 'features': { 'ground': {} } }] }");
    test_write("deep/er/keep", "");
    assert_int_equal(symlink("deep/er", "short"), 0);
    ens_workspace *workspace =
        desk_level("'$schema': './s.json', 'pieces': [{ 'id': 'a', 'mesh': 'crate' },\n"
                   "{ 'id': 'old', 'ensemble': 'parts\\\\hut' },\n"
                   "{ 'id': 'hut', 'ensemble': 'parts/hut', 'overrides': { 'g': { 'features': { "
                   "'ground': { 'texture': 'its.png' } } } } },\n"
                   "{ 'id': 'floor', 'features': { 'ground': { 'texture': 'checker' } } },\n"
                   "{ 'id': 'wood', 'features': { 'scatter': { 'meshes': ['crate'], 'count': 1, "
                   "'footprint': [[-9, -9], [9, -9], [0, 9]] } },"
                   " 'overrides': { '0': { 'mesh': null, 'ensemble': 'parts/hut.json' } } }],\n"
                   "'preview': { 'pieces': [{ 'id': 'p', 'features': { 'ground': { 'texture': "
                   "'grass.png' } } }] }");
    desk_set(workspace, desk_piece(workspace, "old"), "", NULL);
    assert_int_equal(ens_save_as(workspace, "short/copy.json"), ENS_SAVED);
    assert_false(ens_is_modified(workspace));
    const char *const parts[] = {"'url': '../../kit'", "'../../s.json'", "'../../parts/hut',",
                                 "'its.png'",          "'checker'",      "'../../parts/hut.json'",
                                 "'../../grass.png'"};
    for (size_t i = 0; i < ENS_COUNT(parts); i++) assert_file_has("deep/er/copy.json", parts[i]);
    assert_loads_cleanly("short/copy.json");
    assert_loads_cleanly("deep/er/copy.json");
    assert_file_has("level.json", "'id': 'old'");

    /* What an undo brings back was written for the old folder. */
    desk_move(workspace, "a", 1, 0, 0);
    assert_int_equal(ens_save_as(workspace, "deep/copy.json"), ENS_SAVED);
    for (int round = 0; round < 2; round++) {
        assert_true(ens_undo(workspace) && ens_undo(workspace));
        assert_text_has(workspace, "{ 'id': 'old', 'ensemble': '../parts/hut' }");
        assert_int_equal(ens_workspace_problems(workspace)->errors, 0);
        assert_true(ens_redo(workspace) && ens_redo(workspace));
        assert_false(ens_is_modified(workspace));
        char *saved = test_read("deep/copy.json", NULL);
        assert_string_equal(ens_workspace_text(workspace, NULL), saved);
        free(saved);
    }
    assert_true(ens_undo(workspace) && ens_undo(workspace));
    assert_int_equal(ens_save_as(workspace, "back.json"), ENS_SAVED);
    assert_same_files("back.json", "level.json");
    assert_int_equal(ens_save_as(workspace, "parts/hut.json"), ENS_SAVE_FAILED);
    ens_workspace_free(workspace);
}

static void a_level_that_leaves_its_project_keeps_its_libraries(void **state) {
    (void)state;
    desk_write_kit("game/kit");
    test_write("plain/keep", "");
    test_write("rich/keep", "");
    test_write_json("game/ensemble.project.json", "{ 'libraries': { 'kit': 'kit' } }");
    test_write_json("game/hut.json", "{ 'name': 'hut', " ONE_CRATE " }");
    ens_workspace *workspace = desk_open("game/hut.json");
    assert_int_equal(ens_save_as(workspace, "game/shed.json"), ENS_SAVED);
    assert_same_files("game/hut.json", "game/shed.json");
    assert_int_equal(ens_save_as(workspace, "plain/hut.json"), ENS_SAVED);
    assert_file_has("plain/hut.json", "'libraries': [{ 'name': 'kit', 'url': '../game/kit' }]");
    assert_int_equal(access("plain/ensemble.project.json", F_OK), -1);
    assert_loads_cleanly("plain/hut.json");

    /* What it nests gets its libraries from the project too. */
    test_write_json("game/town.json",
                    "{ 'name': 'town', 'pieces': [{ 'id': 'h', 'ensemble': 'hut' }] }");
    assert_true(ens_open_level(workspace, "game/town.json"));
    assert_int_equal(ens_save_as(workspace, "rich/town.json"), ENS_SAVED);
    assert_file_has("rich/ensemble.project.json", "'kit': '../game/kit'");
    assert_codes(ens_workspace_problems(workspace), "");
    assert_loads_cleanly("rich/town.json");
    ens_workspace_free(workspace);
}

/* ---- Changes on disk ---- */

static const ens_mesh *mesh_of_a(ens_workspace *workspace) {
    ens_scene *scene = ens_workspace_scene(workspace);
    const ens_mesh *mesh = ens_describe(scene, ens_find_piece(scene, "a")).mesh;
    assert_non_null(mesh);
    return mesh;
}

static void a_moved_kit_gives_placeholders_and_loses_nothing(void **state) {
    (void)state;
    ens_workspace_free(desk_level(ONE_CRATE));
    assert_int_equal(rename("kit", "moved"), 0);
    ens_workspace *workspace = desk_open("level.json");
    assert_null(mesh_of_a(workspace)->path);
    assert_contains(test_joined(ens_watched_paths(workspace)).text, "kit");
    desk_move(workspace, "a", 5, 0, 0);
    assert_int_equal(ens_save(workspace, false), ENS_SAVED);
    assert_file_has("level.json",
                    DESK_KIT ",\n  'pieces': [{ 'id': 'a', 'mesh': 'crate', 'at': [5, 0, 0] }]");
    uint64_t revision = ens_workspace_revisions(workspace).libraries;
    assert_int_equal(rename("moved", "kit"), 0);
    ens_look_at_disk(workspace);
    assert_string_equal(mesh_of_a(workspace)->path, "kit/crate.glb");
    assert_true(ens_workspace_revisions(workspace).libraries > revision);
    ens_workspace_free(workspace);
}

static void a_half_written_model_stays_as_it_was(void **state) {
    (void)state;
    ens_workspace *workspace = desk_level(ONE_CRATE);
    assert_int_equal(truncate("kit/crate.glb", 200), 0);
    desk_set(workspace, ENS_DOCUMENT_ITEM, "/kind", "'checked anew'");
    ens_look_at_disk(workspace);
    assert_non_null(mesh_of_a(workspace)->model);
    assert_near(mesh_of_a(workspace)->bounds.max.y, 1, 1e-6);
    assert_codes(ens_workspace_problems(workspace), "bad-model");
    assert_int_equal(ens_workspace_problems(workspace)->errors, 0);
    desk_write_cube("kit/crate.glb", 3);
    ens_look_at_disk(workspace);
    assert_near(mesh_of_a(workspace)->bounds.max.y, 3, 1e-6);
    assert_codes(ens_workspace_problems(workspace), "");
    uint64_t revision = ens_workspace_revisions(workspace).any;
    ens_look_at_disk(workspace);
    assert_int_equal(ens_workspace_revisions(workspace).any, revision);
    ens_workspace_free(workspace);
}

static void a_half_written_document_stays_as_it_was(void **state) {
    (void)state;
    test_write_json("hut.json", "{ 'name': 'hut', " DESK_KIT ", " ONE_CRATE " }");
    ens_workspace *workspace = desk_level("'pieces': [{ 'id': 'hut', 'ensemble': 'hut' }]");
    test_write("hut.json", "{ \"name\": ");
    ens_look_at_disk(workspace);
    desk_set(workspace, ENS_DOCUMENT_ITEM, "/scale", "2");
    assert_piece_at(workspace, "hut/a", 0, 0, 0);
    test_write_json("hut.json", "{ 'name': 'hut', " DESK_KIT
                                ", 'pieces': [{ 'id': 'b', 'mesh': 'pump', 'at': [1, 0, 0] }] }");
    ens_look_at_disk(workspace);
    assert_piece_at(workspace, "hut/b", 2, 0, 0);
    assert_null(ens_disk_conflict(workspace));
    assert_string_equal(ens_undo_name(workspace), "Set");
    ens_workspace_free(workspace);
}

static void a_change_on_disk_is_taken_or_asked_about(void **state) {
    (void)state;
    ens_workspace *workspace = desk_level(ONE_CRATE);
    write_level_at(1);
    ens_look_at_disk(workspace);
    assert_piece_at(workspace, "a", 1, 0, 0);
    assert_false(ens_is_modified(workspace));

    desk_move(workspace, "a", 5, 0, 0);
    write_level_at(22);
    ens_look_at_disk(workspace);
    assert_string_equal(ens_disk_conflict(workspace), "level.json");
    assert_piece_at(workspace, "a", 5, 0, 0);
    assert_true(ens_settle_conflict(workspace, true));
    assert_piece_at(workspace, "a", 22, 0, 0);
    assert_false(ens_is_modified(workspace));
    assert_true(ens_undo(workspace));
    assert_piece_at(workspace, "a", 5, 0, 0);

    write_level_at(333);
    ens_look_at_disk(workspace);
    assert_true(ens_settle_conflict(workspace, false));
    ens_look_at_disk(workspace);
    assert_null(ens_disk_conflict(workspace));
    assert_int_equal(ens_save(workspace, false), ENS_SAVED);
    assert_file_has("level.json", "[5, 0, 0]");
    ens_look_at_disk(workspace);
    assert_string_equal(ens_redo_name(workspace), "Reload");
    ens_workspace_free(workspace);
}

static void a_reload_after_saving_elsewhere_keeps_history_sound(void **state) {
    (void)state;
    ens_workspace *workspace = desk_level(ONE_CRATE);
    assert_int_equal(ens_save_as(workspace, "kit/level.json"), ENS_SAVED);
    test_write_json("kit/level.json",
                    "{ 'name': 'short', 'pieces': [{ 'id': 'a', 'role': 'r' }] }");
    ens_look_at_disk(workspace);
    desk_move(workspace, "a", 1, 0, 0);
    assert_true(ens_undo(workspace));
    assert_text_has(workspace, "{ 'name': 'short', 'pieces': [{ 'id': 'a', 'role': 'r' }] }");
    assert_true(ens_undo(workspace));
    assert_text_has(workspace, "'url': '../kit' }],\n  " ONE_CRATE);
    ens_workspace_free(workspace);
}

static void a_deleted_file_is_put_back_only_if_it_was_edited(void **state) {
    (void)state;
    test_write_json("hut.json", "{ 'name': 'hut', " DESK_KIT ", " ONE_CRATE " }");
    ens_workspace *workspace = desk_level("'pieces': [{ 'id': 'hut', 'ensemble': 'hut' }]");
    assert_int_equal(rename("hut.json", "away") | remove("level.json"), 0);
    ens_look_at_disk(workspace);
    assert_codes(ens_workspace_problems(workspace), "nested-missing");
    assert_int_equal(ens_save(workspace, false), ENS_SAVED);
    assert_file_has("level.json", "'ensemble': 'hut'");
    assert_int_equal(access("hut.json", F_OK), -1);
    assert_int_equal(rename("away", "hut.json"), 0);
    ens_look_at_disk(workspace);
    assert_piece_at(workspace, "hut/a", 0, 0, 0);
    ens_workspace_free(workspace);
}

static void hooks_that_cannot_resolve_paths_will_do(void **state) {
    (void)state;
    test_write_json("parts/hut.json", "{ 'name': 'hut', 'pieces': [{ 'id': 'a', 'role': 'r' }] }");
    ens_workspace_free(desk_level("'pieces': [{ 'id': 'x', 'ensemble': 'parts/hut' }, { 'id': 'y', "
                                  "'ensemble': 'kit/../parts/hut' }]"));
    ens_workspace_desc desc = {.load.env.files = ens_disk_files()};
    desc.load.env.files.resolve = NULL;
    ens_workspace *workspace = ens_workspace_make(&desc);
    assert_true(ens_open_level(workspace, "level.json"));
    assert_true(ens_drill_in(workspace, desk_piece(workspace, "x")));
    desk_move(workspace, "a", 1, 0, 0);
    assert_piece_at(workspace, "y/a", 1, 0, 0);
    assert_int_equal(ens_save_as(workspace, "parts/level.json"), ENS_SAVED);
    assert_file_has("parts/level.json", "'url': '../kit'");
    assert_piece_at(workspace, "y/a", 1, 0, 0);
    ens_workspace_free(workspace);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(saving_an_example_changes_no_byte),
        test_in_folder(saving_a_real_document_changes_no_byte),
        test_in_folder(encodings_and_line_ends_survive),
        test_in_folder(a_full_disk_leaves_the_file_and_the_edits),
        test_in_folder(a_read_only_nested_file_does_not_hold_up_the_level),
        test_in_folder(a_link_stays_a_link_and_permissions_stay),
        test_in_folder(a_save_never_overwrites_unasked),
        test_in_folder(a_broken_file_opens_on_its_error_until_it_is_mended),
        test_in_folder(saving_elsewhere_rewrites_every_relative_path),
        test_in_folder(a_level_that_leaves_its_project_keeps_its_libraries),
        test_in_folder(a_moved_kit_gives_placeholders_and_loses_nothing),
        test_in_folder(a_half_written_model_stays_as_it_was),
        test_in_folder(a_half_written_document_stays_as_it_was),
        test_in_folder(a_change_on_disk_is_taken_or_asked_about),
        test_in_folder(a_reload_after_saving_elsewhere_keeps_history_sound),
        test_in_folder(a_deleted_file_is_put_back_only_if_it_was_edited),
        test_in_folder(hooks_that_cannot_resolve_paths_will_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
