#include "editor/panels/seat.h"

#include "base/path.h"
#include "base/text.h"
#include "editor/studio/inside.h"
#include "json/document.h"

/* ---- Files. A folder is wherever a file's path has a slash. ---- */

static test_path absolute(const char *path) {
    ens_arena arena = {0};
    test_path whole;
    snprintf(whole.text, sizeof whole.text, "%s", ens_path_join(&arena, "/", path));
    ens_arena_free(&arena);
    return whole;
}

static seat_file *find_file(seat *at, const char *path) {
    test_path whole = absolute(path);
    for (size_t i = 0; i < at->file_count; i++) {
        if (ens_same(at->files[i].path, whole.text)) return &at->files[i];
    }
    return NULL;
}

/* The rest of the file's path, or NULL if it is elsewhere. */
static const char *below(const seat_file *file, const char *folder) {
    size_t length = ens_same(folder, "/") ? 0 : strlen(folder);
    bool is_below = strncmp(file->path, folder, length) == 0 && file->path[length] == '/';
    return is_below ? file->path + length + 1 : NULL;
}

static ens_file_status file_info(void *user, const char *path, ens_file_info *info) {
    seat *at = user;
    const seat_file *file = find_file(at, path);
    *info = (ens_file_info){.kind = ENS_FILE_FOLDER};
    if (file) *info = (ens_file_info){ENS_FILE_REGULAR, file->size, file->version};
    bool is_there = file != NULL;
    test_path folder = absolute(path);
    for (size_t i = 0; i < at->file_count; i++) is_there |= !!below(&at->files[i], folder.text);
    return is_there ? ENS_FILE_OK : ENS_FILE_MISSING;
}

static ens_file_status read_file(void *user, const char *path, void *bytes, size_t size) {
    const seat_file *file = find_file(user, path);
    if (!file || size > file->size) return ENS_FILE_MISSING;
    memcpy(bytes, file->bytes, size);
    return ENS_FILE_OK;
}

static ens_file_status list_files(void *user, const char *path,
                                  void (*each)(void *listing, const char *name), void *listing) {
    const seat *at = user;
    test_path folder = absolute(path), name;
    ens_file_status status = ENS_FILE_MISSING;
    for (size_t i = 0; i < at->file_count; i++) {
        const char *rest = below(&at->files[i], folder.text);
        if (!rest) continue;
        status = ENS_FILE_OK;
        size_t length = strcspn(rest, "/");
        bool is_new = true;
        for (size_t k = 0; k < i; k++) {
            const char *earlier = below(&at->files[k], folder.text);
            is_new &= !earlier || strncmp(earlier, rest, length + 1) != 0;
        }
        snprintf(name.text, sizeof name.text, "%.*s", (int)length, rest);
        if (is_new) each(listing, name.text);
    }
    return status;
}

static ens_file_status write_file(void *user, const char *path, const void *bytes, size_t size) {
    seat *at = user;
    seat_file *file = find_file(at, path);
    if (at->is_disk_full || (!file && at->file_count == SEAT_MOST_FILES)) return ENS_FILE_DISK_FULL;
    if (!file) {
        file = &at->files[at->file_count++];
        file->path = strdup(absolute(path).text);
    }
    free(file->bytes);
    file->bytes = calloc(size + 1, 1);
    assert_non_null(file->bytes);
    memcpy(file->bytes, bytes, size);
    file->size = size;
    file->version++;
    return ENS_FILE_OK;
}

static ens_file_status resolve(void *user, const char *path, char *resolved, size_t capacity) {
    ens_file_info info;
    snprintf(resolved, capacity, "%s", absolute(path).text);
    return file_info(user, path, &info);
}

static void write_json(seat *at, const char *path, char *json) {
    for (char *quote = strchr(json, '\''); quote; quote = strchr(quote, '\'')) *quote = '"';
    assert_int_equal(write_file(at, path, json, strlen(json)), ENS_FILE_OK);
}

void seat_write(seat *at, const char *path, const char *json) {
    char *copy = strdup(json);
    assert_non_null(copy);
    write_json(at, path, copy);
    free(copy);
}

const char *seat_read(seat *at, const char *path) {
    const seat_file *file = find_file(at, path);
    return file ? file->bytes : NULL;
}

/* ---- Its life ---- */

static const char *get_clipboard(void *user) {
    const seat *at = user;
    return at->clipboard;
}

static void set_clipboard(void *user, const char *text) {
    seat *at = user;
    free(at->clipboard);
    at->clipboard = strdup(text);
}

seat *seat_make(const char *members) {
    seat *at = calloc(1, sizeof *at);
    assert_non_null(at);
    at->screen = (ens_screen){.width = 1000, .height = 1100};
    at->services = (ens_services){.get_clipboard = get_clipboard, .set_clipboard = set_clipboard};
    at->services.user = at;

    size_t size;
    desk_write_cube("cube.glb", 1);
    char *cube = test_read("cube.glb", &size);
    write_file(at, "/kit/crate.glb", cube, size);
    write_file(at, "/kit/pump.glb", cube, size);
    free(cube);

    ens_buffer level = {0};
    ens_buffer_format(&level, "{\n  'name': 'level',\n  " DESK_KIT ",\n  %s\n}\n", members);
    write_json(at, "/level.json", level.bytes);
    ens_buffer_free(&level);
    return at;
}

bool seat_start(seat *at) {
    ens_editor_desc desc = {.load = desk_desc().load,
                            .state_folder = at->state_folder,
                            .panels_in_scene = at->panels_in_scene};
    desc.load.path = "/level.json";
    desc.load.registry = at->registry;
    desc.load.env.alloc = at->alloc;
    desc.load.env.files = (ens_files){file_info, read_file, list_files, write_file, resolve, at};
    at->editor = ens_editor_make(&desc, NULL);
    if (!at->editor) return false;
    at->workspace = at->editor->workspace;
    if (!at->tags_ids) ens_seed_ids(at->workspace, 0);
    at->app = ens_editor_app(at->editor);
    if (at->services.get_proc ? !at->app.start(at->app.user, &at->services, NULL)
                              : !ens_editor_make_widgets(at->editor, &at->services)) {
        seat_stop(at);
        return false;
    }
    seat_frame(at);
    return true;
}

void seat_stop(seat *at) {
    if (at->editor) at->app.stop(at->app.user);
    ens_editor_free(at->editor);
    at->editor = NULL;
}

seat *seat_open(const char *members) {
    seat *at = seat_make(members);
    assert_true(seat_start(at));
    assert_int_equal(ens_workspace_state(at->workspace), ENS_LEVEL_OPEN);
    return at;
}

void seat_free(seat *at) {
    seat_stop(at);
    for (size_t i = 0; i < at->file_count; i++) {
        free(at->files[i].path);
        free(at->files[i].bytes);
    }
    free(at->clipboard);
    free(at);
}

/* ---- Acting ---- */

void seat_frame(seat *at) {
    enum { MOST_FRAMES = 3 };
    at->wish.redraw = true;
    for (int i = 0; i < MOST_FRAMES && at->wish.redraw; i++) {
        at->wish = at->app.frame(at->app.user, &at->screen);
    }
}

void seat_send(seat *at, ens_event event) {
    event.time = at->screen.time;
    event.x = at->pointer.x;
    event.y = at->pointer.y;
    event.modifiers |= at->modifiers;
    at->app.event(at->app.user, &event);
}

void seat_point(seat *at, ens_ui_point to) {
    ens_event move = {ENS_EVENT_MOVE, .dx = to.x - at->pointer.x, .dy = to.y - at->pointer.y};
    at->pointer = to;
    seat_send(at, move);
}

/* On the frontmost board that has it, or else in the window, and `*board` is NULL. */
static bool find(seat *at, const char *query, ens_ui_entry *entry, const ens_board **board) {
    const ens_boards *boards = &at->editor->studio.boards;
    *board = NULL;
    for (const ens_board *next = boards->items; next && next < boards->items + boards->count;
         next++) {
        if (next->is_hidden || (*board && (*board)->layer >= next->layer)) continue;
        if (ens_ui_find(next->ui, query, entry)) *board = next;
    }
    return *board || ens_ui_find(at->editor->ui, query, entry);
}

bool seat_shows(seat *at, const char *query) {
    const ens_board *board;
    return find(at, query, NULL, &board);
}

static void print_entries(const ens_ui *ui) {
    for (size_t i = 0; i < ens_ui_entry_count(ui); i++) {
        ens_ui_entry other = ens_ui_entry_at(ui, i);
        print_error("  shown: %s/%s\n", other.path, other.label);
    }
}

static ens_ui_entry entry_of(seat *at, const char *query, const ens_board **board) {
    ens_ui_entry entry = {0};
    if (find(at, query, &entry, board)) return entry;
    print_entries(at->editor->ui);
    for (size_t i = 0; i < at->editor->studio.boards.count; i++) {
        print_entries(at->editor->studio.items[i].ui);
    }
    fail_msg("there is no \"%s\"", query);
    return entry;
}

const char *seat_value(seat *at, const char *query) {
    const ens_board *board;
    return entry_of(at, query, &board).value;
}

static ens_ui_point middle_of(seat *at, const char *query, const ens_board **board) {
    ens_ui_rect rect = entry_of(at, query, board).rect;
    if (ens_ui_is_empty(rect)) fail_msg("\"%s\" is out of view", query);
    if (*board) rect = ens_board_points(*board, rect);
    return (ens_ui_point){rect.x + rect.width / 2, rect.y + rect.height / 2};
}

static ens_vec3 place_in_room(seat *at, const char *query) {
    const ens_board *board;
    ens_ui_point middle = middle_of(at, query, &board);
    assert_non_null(board);
    return ens_board_place(board, middle);
}

ens_ui_point seat_middle(seat *at, const char *query) {
    const ens_board *board;
    ens_ui_point middle = middle_of(at, query, &board);
    if (board) assert_true(ens_project_to_window(&at->screen, place_in_room(at, query), &middle));
    return middle;
}

void seat_click(seat *at, const char *query) {
    at->screen.time += 1; /* so that it is no double click */
    seat_point(at, seat_middle(at, query));
    seat_send(at, (ens_event){.kind = ENS_EVENT_PRESS});
    seat_send(at, (ens_event){.kind = ENS_EVENT_RELEASE});
    seat_frame(at);
}

void seat_key(seat *at, int key, unsigned modifiers) {
    seat_send(at, (ens_event){.kind = ENS_EVENT_KEY_DOWN, .key = key, .modifiers = modifiers});
    seat_send(at, (ens_event){.kind = ENS_EVENT_KEY_UP, .key = key});
    seat_frame(at);
}

void seat_type(seat *at, const char *text) {
    seat_key(at, 'a', ENS_CTRL);
    seat_send(at, (ens_event){.kind = ENS_EVENT_TEXT, .text = text});
    seat_frame(at);
}

void seat_fill(seat *at, const char *query, const char *text) {
    seat_click(at, query);
    seat_type(at, text);
    seat_key(at, ENS_KEY_ENTER, 0);
}

void seat_select(seat *at, const char *ids) {
    for (const char *id = ids; *id; id += strspn(id, " ")) {
        test_path row;
        int length = (int)strcspn(id, " ");
        snprintf(row.text, sizeof row.text, "Outliner/Items/%.*s", length, id);
        seat_click(at, row.text);
        at->modifiers = ENS_CTRL;
        id += length;
    }
    at->modifiers = 0;
}

test_path seat_field(seat *at, const char *pointer) {
    size_t size;
    const char *text = ens_workspace_text(at->workspace, &size);
    ens_json_doc *doc = ens_json_parse(&(ens_allocator){0}, "", text, size, NULL);
    assert_non_null(doc);
    const ens_json *value = ens_json_find(&doc->root, pointer);
    ens_buffer json = {0};
    if (value) ens_write_value(&(ens_json_writer){.out = &json}, NULL, value);
    test_path field = {""};
    for (size_t i = 0, used = 0; i < json.size && used + 1 < sizeof field.text; i++) {
        if (json.bytes[i] != ' ') field.text[used++] = json.bytes[i];
    }
    ens_buffer_free(&json);
    ens_json_free(doc);
    return field;
}
