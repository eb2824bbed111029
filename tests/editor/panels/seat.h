/* A seat at the whole editor, with no window, for tests declared with test_in_folder.
 *
 * Its files are in memory, so no dialog can reach the disk. /kit has "crate" and "pump", cubes one
 * unit across. In JSON, ' stands for ". Each action ends with a frame, and a query is as for
 * ens_ui_find. */
#ifndef TEST_EDITOR_SEAT_H
#define TEST_EDITOR_SEAT_H

#include "editor/model/desk.h"

#include "editor/state.h"
#include "ui/widget.h"

enum { SEAT_MOST_FILES = 64 };

typedef struct seat_file {
    char *path, *bytes;
    size_t size;
    uint64_t version;
} seat_file;

typedef struct seat {
    seat_file files[SEAT_MOST_FILES];
    size_t file_count;
    bool is_disk_full;
    char *clipboard;

    /* Set these before starting, if at all. With `get_proc`, it draws. */
    ens_allocator alloc;
    const ens_registry *registry;
    ens_services services;
    ens_screen screen;
    bool panels_in_scene;
    bool tags_ids; /* as a real editor does; otherwise new ids are only numbered */
    const char *state_folder;

    ens_editor *editor;
    ens_workspace *workspace;
    ens_app app;
    ens_app_wish wish; /* of the last frame */
    ens_ui_point pointer;
    unsigned modifiers; /* of the pointer's events */
} seat;

/* With the kit, and /level.json with these members. */
seat *seat_make(const char *members);
void seat_free(seat *at);

/* Opens the editor on /level.json. False, with nothing left, if memory runs out. */
bool seat_start(seat *at);
void seat_stop(seat *at);
seat *seat_open(const char *members); /* made and started */

void seat_write(seat *at, const char *path, const char *json);
const char *seat_read(seat *at, const char *path); /* NULL if there is none */

void seat_frame(seat *at);

/* Only queues it, with the time, and the pointer's place and modifiers. */
void seat_send(seat *at, ens_event event);
void seat_point(seat *at, ens_ui_point to); /* the same for a move */

bool seat_shows(seat *at, const char *query);
const char *seat_value(seat *at, const char *query);
ens_ui_point seat_middle(seat *at, const char *query); /* in the window, also if it is on a board */

void seat_click(seat *at, const char *query);
void seat_key(seat *at, int key, unsigned modifiers);
void seat_type(seat *at, const char *text); /* in place of all that the field holds */
void seat_fill(seat *at, const char *query, const char *text); /* click, replace, Enter */
void seat_select(seat *at, const char *ids);                   /* rows, parted by spaces */

/* The field of the edited document, written with no spaces; "" if it is not there. */
#define assert_field(at, pointer, json)                                                            \
    assert_string_equal(seat_field((at), (pointer)).text, desk_json(json).text)
test_path seat_field(seat *at, const char *pointer);

#endif
