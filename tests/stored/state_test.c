/* What the editor and a play keep for their user. */
#include "editor/panels/seat.h"
#include "play/couch.h"

#include "base/files.h"
#include "base/path.h"
#include "ensemble/preset_combat.h"
#include "ensemble/preset_interactive.h"
#include "ensemble/preset_scene.h"
#include "json/document.h"
#include "play/identity.h"

#define STORED TEST_SOURCE "/tests/stored/"

/* To state/, since whoever reads such a file may lock or remove it. */
static void copy_state(const char *name) {
    ens_arena arena = {0};
    ens_string_list below = {0};
    const char *path = ens_path_join(&arena, STORED "state-1", name);
    if (ens_folder_list(NULL, &arena, path, &below) != ENS_IO_OK) {
        size_t size;
        char *bytes = test_read(path, &size);
        test_write_bytes(ens_path_join(&arena, "state", name), bytes, size);
        free(bytes);
    }
    for (size_t i = 0; i < below.count; i++)
        copy_state(ens_path_join(&arena, name, below.items[i]));
    ens_arena_free(&arena);
}

static seat *start_editor(void) {
    seat *at = seat_make("'pieces': []");
    at->state_folder = "state";
    assert_true(seat_start(at));
    return at;
}

/* An object may have gained members since. */
static void assert_holds(const ens_json *now, const ens_json *then) {
    ENS_JSON_EACH (old, then) {
        const ens_json *kept = ens_json_get(now, old->key);
        if (ens_json_type_of(old) == ENS_JSON_OBJECT) {
            assert_holds(kept, old);
        } else if (strcmp(old->key, "recent") == 0) {
            assert_true(ens_json_equal(ens_json_at(kept, 1), ens_json_at(old, 0))); /* after ours */
        } else if (!kept || !ens_json_equal(kept, old)) {
            fail_msg("\"%s\" was not kept", old->key);
        }
    }
}

static void the_editor_keeps_every_setting(void **state) {
    (void)state;
    copy_state("editor.json");
    ens_json_doc *then = ens_json_load(NULL, "state/editor.json", NULL);
    seat *at = start_editor();
    const ens_buffer *written = &at->editor->preferences.stored;
    ens_json_doc *now = ens_json_parse(NULL, "", written->bytes, written->size, NULL);
    assert_true(then && now);
    assert_holds(&now->root, &then->root);
    assert_false(ens_tools_options(at->editor->tools)->snaps);
    assert_true(seat_shows(at, "Inspector/Dock"));
    assert_true(seat_shows(at, "Problems/Restore"));
    ens_json_free(now);
    ens_json_free(then);
    seat_free(at);
}

static void unsaved_edits_come_back(void **state) {
    (void)state;
    copy_state("unsaved");
    seat *at = start_editor();
    ens_recovery_list found = ens_find_recoveries(at->workspace);
    assert_int_equal(found.count, 1);
    assert_int_equal(found.items[0].edit_count, 4);
    assert_string_equal(ens_path_name(found.items[0].path), "fort.json");
    char *saved = test_read(STORED "project-1/fort.json", NULL);
    seat_write(at, found.items[0].path, saved);
    assert_true(ens_recover(at->workspace, &found.items[0]));

    /* The gun was deleted, the sky deleted and brought back, and the level renamed. */
    ens_buffer edited = {0};
    const char *name = strstr(saved, "\"fort\""), *gun = strstr(saved, ",\n    { \"id\": \"gun\"");
    const char *between = name + strlen("\"fort\"");
    ens_buffer_format(&edited, "%.*s\"castle\"%.*s%s", (int)(name - saved), saved,
                      (int)(gun - between), between, strstr(gun, "\n  ],"));
    assert_string_equal(ens_workspace_text(at->workspace, NULL), edited.bytes);
    /* It knows that the file is still the one that they were made to. */
    assert_null(ens_disk_conflict(at->workspace));
    assert_int_equal(ens_save(at->workspace, false), ENS_SAVED);
    ens_buffer_free(&edited);
    free(saved);
    seat_free(at);
}

static void a_quick_save_loads_in_its_level_and_in_its_world(void **state) {
    (void)state;
    static const ens_preset presets[] = {
        {"scene", ens_add_scene_preset, ENS_PRESET_DEFAULT},
        {"interactive", ens_add_interactive_preset, ENS_PRESET_DEFAULT},
        {"combat", ens_add_combat_preset, ENS_PRESET_OPTIONAL}};
    static const char *const paths[] = {STORED "project-1/yard.json", STORED "packed-1.json"};
    copy_state("saves");
    for (size_t i = 0; i < ENS_COUNT(paths); i++) {
        couch at;
        couch_make(&at, FLOOR);
        at.desc.load = (ens_load_desc){
            .path = paths[i], .presets = presets, .preset_count = ENS_COUNT(presets)};
        if (!couch_start(&at)) fail_msg("%s", ens_first_error(&at.report));
        couch_hold(&at, ENS_KEY_F1 + 8, 0);
        assert_string_equal(ens_sim_digest(ens_play_sim(at.play)),
                            "bc65ec5c097d9c61e804bfb098260821f6165d065795820c8496a87afb3b95a2");
        couch_frame(&at, 0);
        assert_string_equal(couch_shown(&at, "Item"), "brass");
        couch_close(&at);
    }
}

static void a_player_is_known_again_in_a_room(void **state) {
    (void)state;
    copy_state("rooms");
    ens_identity identity =
        ens_identity_recall((ens_allocator){0}, "state", "ws://127.0.0.1:37313/rooms/one", "guest");
    assert_string_equal(identity.secret, "acac8089ec8c36be5d5ab40eb7ce1032");
    ens_identity_release(&identity);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(the_editor_keeps_every_setting),
        test_in_folder(unsaved_edits_come_back),
        test_in_folder(a_quick_save_loads_in_its_level_and_in_its_world),
        test_in_folder(a_player_is_known_again_in_a_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
