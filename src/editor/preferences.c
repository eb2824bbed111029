#include "editor/preferences.h"

#include "base/disk.h"
#include "base/path.h"
#include "base/text.h"
#include "editor/state.h"
#include "json/document.h"

#include <math.h>
#include <string.h>

#define PREFERENCES_FILE "editor.json"

typedef struct named_switch {
    const char *name;
    bool *value;
} named_switch;

typedef struct named_step {
    const char *name;
    double *value;
} named_step;

typedef struct option_table {
    named_switch switches[10];
    named_step steps[3];
} option_table;

static option_table options_of(ens_editor *editor) {
    ens_tool_options *tools = ens_tools_options(editor->tools);
    return (option_table){
        {{"move", &tools->moves},
         {"turn", &tools->turns},
         {"scale", &tools->scales},
         {"snap", &tools->snaps},
         {"grid", &tools->shows_grid},
         {"boxes", &tools->shows_boxes},
         {"labels", &tools->shows_labels},
         {"shadows", &editor->look.has_shadows},
         {"fog", &editor->look.has_fog},
         {"openedProblems", &editor->preferences.has_opened_problems}},
        {{"gridStep", &tools->grid_step},
         {"angleStep", &tools->angle_step},
         {"scaleStep", &tools->scale_step}},
    };
}

static void write_preferences(ens_editor *editor, ens_buffer *text) {
    ens_json_writer writer = {.out = text, .open_levels = 2};
    option_table options = options_of(editor);
    ens_write_object(&writer, NULL);
    for (size_t i = 0; i < ENS_COUNT(options.switches); i++) {
        ens_write_bool(&writer, options.switches[i].name, *options.switches[i].value);
    }
    for (size_t i = 0; i < ENS_COUNT(options.steps); i++) {
        ens_write_number(&writer, options.steps[i].name, *options.steps[i].value);
    }
    ens_write_array(&writer, "recent");
    for (size_t i = 0; i < editor->preferences.recent_count; i++) {
        ens_write_string(&writer, NULL, editor->preferences.recent[i]);
    }
    ens_write_array_end(&writer);
    ens_ui_dock_write(&editor->dock, &writer, "layout");
    ens_write_boards(editor, &writer, "boards");
    ens_write_object_end(&writer);
    ens_buffer_add_char(text, '\n');
}

void ens_note_recent(ens_editor *editor, const char *path) {
    ens_preferences *preferences = &editor->preferences;
    char *latest = path ? ens_copy_string(&editor->alloc, path) : NULL;
    if (!latest) return;
    size_t at = 0;
    while (at < preferences->recent_count && !ens_same(preferences->recent[at], latest)) at++;
    if (at == ENS_MOST_RECENT) at--;
    if (at == preferences->recent_count) {
        preferences->recent_count++;
    } else {
        ens_free(&editor->alloc, preferences->recent[at]);
    }
    for (; at > 0; at--) preferences->recent[at] = preferences->recent[at - 1];
    preferences->recent[0] = latest;
}

static void take_preferences(ens_editor *editor, const ens_json *root) {
    option_table options = options_of(editor);
    for (size_t i = 0; i < ENS_COUNT(options.switches); i++) {
        named_switch option = options.switches[i];
        *option.value = ens_get_bool(root, option.name, *option.value);
    }
    for (size_t i = 0; i < ENS_COUNT(options.steps); i++) {
        double step = ens_get_number(root, options.steps[i].name, 0);
        if (step > 0 && isfinite(step)) *options.steps[i].value = step;
    }
    const ens_json *recent = ens_json_get(root, "recent");
    for (size_t i = ens_json_count(recent); i-- > 0;) {
        ens_note_recent(editor, ens_as_string(ens_json_at(recent, i), NULL));
    }
    ens_ui_dock_read(&editor->dock, ens_json_get(root, "layout"));
    ens_read_boards(editor, ens_json_get(root, "boards"));
}

void ens_read_preferences(ens_editor *editor) {
    editor->preferences.stored.alloc = editor->alloc;
    if (!editor->desc.state_folder) return;
    ens_env disk = {.alloc = editor->alloc};
    ens_arena arena = {.alloc = editor->alloc};
    const char *path = ens_path_join(&arena, editor->desc.state_folder, PREFERENCES_FILE);
    ens_json_doc *doc = path ? ens_json_load(&disk, path, NULL) : NULL;
    if (doc) take_preferences(editor, &doc->root);
    write_preferences(editor, &editor->preferences.stored);
    ens_json_free(doc);
    ens_arena_free(&arena);
}

void ens_store_preferences(ens_editor *editor) {
    const char *folder = editor->desc.state_folder;
    if (!folder) return;
    ens_buffer text = {.alloc = editor->alloc}, *stored = &editor->preferences.stored;
    write_preferences(editor, &text);
    if (text.failed || ens_same(ens_buffer_text(&text), ens_buffer_text(stored))) {
        ens_buffer_free(&text);
        return;
    }
    /* Losing these is not worth a warning at every click, so a failure is not tried again. */
    ens_env disk = {.alloc = editor->alloc};
    ens_arena arena = {.alloc = editor->alloc};
    const char *path = ens_path_join(&arena, folder, PREFERENCES_FILE);
    if (path && ens_disk_make_folders(path, NULL) == ENS_IO_OK) {
        ens_file_save(&disk, path, text.bytes, text.size, NULL);
    }
    ens_arena_free(&arena);
    ens_buffer_free(stored);
    *stored = text;
}

void ens_free_preferences(ens_editor *editor) {
    ens_preferences *preferences = &editor->preferences;
    for (size_t i = 0; i < preferences->recent_count; i++) {
        ens_free(&editor->alloc, preferences->recent[i]);
    }
    ens_buffer_free(&preferences->stored);
}
