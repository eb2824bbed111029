/* Opening and closing the studio, and the passes of its boards.
 *
 * Each board has widgets of its own, and the window's are left with the viewport and the shortcuts.
 * So that events act in their order whichever board gets them, all are run after each one that is
 * more than a move. */
#include "editor/studio/inside.h"

#include "base/text.h"

/* An event may go from the keyboard to a field, on to the shortcuts, and open a dialog. */
enum { MOST_ROUNDS = 6 };

enum { PLAIN_LAYER, POPUP_LAYER, DIALOG_LAYER, KEYBOARD_LAYER };

static const ens_screen LABEL_SHEET = {.width = 512, .height = 8192, .scale = 2};

ens_ui *ens_typing_ui(const ens_studio *studio) {
    const ens_board *focused = studio->boards.focused;
    return focused && ens_ui_is_typing(focused->ui) ? focused->ui : NULL;
}

/* ---- Its life ---- */

static bool open_studio(ens_editor *editor) {
    ens_studio *studio = &editor->studio;
    const ens_ui_desc desc = {editor->atlas, editor->services, .alloc = editor->alloc};
    studio->is_open = studio->is_window_stale = true;
    studio->boards = (ens_boards){.items = studio->items, .count = ens_board_count(editor)};
    studio->ray = (ens_board_ray){0};
    studio->head = ens_desk_head();
    for (size_t i = 0; i < studio->boards.count; i++) {
        studio->items[i].is_hidden = true;
        studio->items[i].ui = ens_ui_make(&desc);
        if (studio->items[i].ui) continue;
        ens_close_studio(editor);
        ens_log(editor->workspace, ENS_LOG_ERROR, "There is not enough memory for the boards.");
        return false;
    }
    return true;
}

void ens_close_studio(ens_editor *editor) {
    ens_studio *studio = &editor->studio;
    if (!studio->is_open) return;
    if (studio->is_worn) ens_wear_studio(editor, false);
    for (ens_board *board = studio->items; board < studio->items + ENS_MOST_BOARDS; board++) {
        ens_texture_free(editor->presenter.renderer, board->texture);
        ens_ui_free(board->ui);
        board->texture = (ens_texture){0};
        board->ui = NULL;
    }
    ens_array_free(&editor->alloc, &studio->overlays);
    ens_array_free(&editor->alloc, &studio->vertices);
    studio->boards = (ens_boards){0};
    studio->focus_before_dialog = NULL;
    studio->is_open = studio->uses_pad = studio->swallows_press = false;
    editor->dock.summoned = 0;
    editor->is_exposed = true;
}

void ens_follow_choice_of_studio(ens_editor *editor, const ens_screen *screen) {
    ens_studio *studio = &editor->studio;
    studio->screen = *screen;
    studio->is_chosen |= studio->is_worn;
    if (studio->is_chosen && !studio->is_open) studio->is_chosen = open_studio(editor);
    if (!studio->is_chosen && studio->is_open) {
        ens_focus_board(editor, NULL); /* so that a field commits */
        ens_close_studio(editor);
    }
}

/* ---- The room ---- */

ens_mat4 ens_room_matrix(const ens_studio *studio) {
    ens_pose room = studio->room;
    room.rotation = ens_quat_normalize(room.rotation);
    return ens_mat4_from_pose(&room);
}

static void stand_room_at_camera(ens_editor *editor, bool is_upright) {
    ens_lens lens = ens_view_lens(&editor->view);
    ens_vec3 up = is_upright ? (ens_vec3){0, 1, 0} : lens.up;
    editor->studio.room =
        (ens_pose){ens_vec3_sub(lens.eye, ens_vec3_scale(up, ENS_STUDIO_HEAD_HEIGHT)),
                   ens_quat_from_axes(lens.right, up, ens_vec3_cross(lens.right, up)),
                   {1, 1, 1}};
}

bool ens_wear_studio(ens_editor *editor, bool is_worn) {
    ens_studio *studio = &editor->studio;
    if (is_worn == studio->is_worn) return true;
    if (!studio->is_open && !open_studio(editor)) return false;
    ens_studio_event(editor, &(ens_event){.kind = ENS_EVENT_BLUR, .time = studio->screen.time});
    studio->is_worn = is_worn;
    studio->is_window_stale = true;
    if (is_worn) {
        ens_stop_walking(editor);
        studio->chosen_on_desk = studio->is_chosen;
        studio->desk_view = editor->view;
        editor->viewport.steering = ENS_NOT_STEERING;
        stand_room_at_camera(editor, true);
        ens_studio_look(editor, ens_desk_head());
        return true;
    }
    studio->is_chosen = studio->chosen_on_desk;
    editor->view = studio->desk_view;
    studio->head = ens_desk_head();
    for (size_t i = 0; i < ENS_MOST_BOARDS; i++) studio->berths[i].is_pinned = false;
    ens_gather_boards(editor, studio->head);
    return true;
}

void ens_studio_look(ens_editor *editor, ens_station head) {
    /* It takes in all that a headset shows. A point is a tenth of a degree, for a hand to hit. */
    enum { VIEW_SIDE = 1800, VIEW_DEGREES = 110, TARGET_METRES = 4 };
    ens_studio *studio = &editor->studio;
    if (!studio->is_worn) return;
    studio->head = (ens_station){head.at, ens_quat_normalize(head.rotation)};
    ens_mat4 room = ens_room_matrix(studio);
    ens_mat4 own = ens_mat4_from_pose(&(ens_pose){head.at, studio->head.rotation, {1, 1, 1}});
    ens_mat4 world = ens_mat4_mul_affine(&room, &own);
    editor->view =
        (ens_view){.width = VIEW_SIDE, .height = VIEW_SIDE, .scale = 1, .fov = VIEW_DEGREES};
    ens_view_look_from(&editor->view, ens_mat4_column(&world, 3),
                       ens_mat4_point(&world, (ens_vec3){0, 0, -TARGET_METRES}));
}

/* ---- Passes ---- */

/* More texels than pixels, since a board is seen at a slant and between them. */
static float texels_a_point(const ens_studio *studio) {
    if (studio->is_worn) return 2;
    return (float)ens_clamp(ceil(3.2 * ens_window_zoom(&studio->screen)) / 2, 0.5, 3);
}

static ens_ui_rect rect_of_entry(const ens_board *board, const char *kind) {
    for (size_t i = 0; i < ens_ui_entry_count(board->ui); i++) {
        ens_ui_entry entry = ens_ui_entry_at(board->ui, i);
        if (ens_same(entry.kind, kind)) return ens_board_points(board, entry.rect);
    }
    return (ens_ui_rect){0};
}

/* Some are only as large as what is on them. */
static void fit_face(ens_board *board, size_t index) {
    if (index == ENS_BOARD_NOTICES) board->face = rect_of_entry(board, "group");
    if (index == ENS_BOARD_CONTEXT) board->face = rect_of_entry(board, "popup");
    if (index == ENS_BOARD_DIALOG) board->face = rect_of_entry(board, "dialog");
}

static int layer_of(const ens_board *board, size_t index) {
    if (index == ENS_BOARD_KEYBOARD) return KEYBOARD_LAYER;
    if (index == ENS_BOARD_DIALOG) return DIALOG_LAYER;
    ens_ui_rect parts[ENS_MOST_BOARD_PARTS];
    return ens_ui_is_modal(board->ui) || ens_board_parts(board, parts) > 1 ? POPUP_LAYER
                                                                           : PLAIN_LAYER;
}

/* Keys that a board has no use for are the window's, where the shortcuts are. */
static void hand_on_key(ens_editor *editor, const ens_event *event) {
    if (!event || event->kind != ENS_EVENT_KEY_DOWN) return;
    bool opens_menu = event->key == ENS_PAD_MENU || event->key == ENS_KEY_F1 + 9;
    editor->studio.opens_menu_bar |= opens_menu;
    if (event->key < ENS_PAD_LEFT) ens_ui_event(editor->ui, event);
}

static void run_board(ens_editor *editor, size_t index) {
    ens_studio *studio = &editor->studio;
    ens_board *board = &studio->items[index];
    ens_board_berth *berth = &studio->berths[index];
    const ens_screen screen = ens_board_screen(board, studio->screen.time);
    while (ens_ui_pass(board->ui, &screen)) {
        if (ens_is_board_wanted(editor, index)) ens_build_board(editor, index, board->ui);
        hand_on_key(editor, ens_ui_unused_event(board->ui));
    }
    berth->is_wanted = ens_is_board_wanted(editor, index);
    berth->is_stale |= ens_ui_output_of(board->ui)->changed;
    fit_face(board, index);
    board->is_hidden = !berth->is_wanted || ens_ui_is_empty(board->face);
    board->layer = layer_of(board, index);
    board->is_dimmed = editor->documents.dialog != ENS_NO_DIALOG && board->layer < DIALOG_LAYER;
}

static void run_window(ens_editor *editor) {
    ens_studio *studio = &editor->studio;
    ens_screen screen = studio->is_worn ? LABEL_SHEET : studio->screen;
    screen.time = studio->screen.time;
    while (ens_ui_pass(editor->ui, &screen)) ens_build_window(editor, editor->ui);
    studio->is_window_stale |= ens_ui_output_of(editor->ui)->changed;
}

void ens_catch_up_boards(ens_editor *editor) {
    for (size_t i = 0; i < editor->studio.boards.count; i++) {
        if (ens_ui_needs_frame(editor->studio.items[i].ui)) run_board(editor, i);
    }
}

void ens_focus_board(ens_editor *editor, ens_board *board) {
    ens_boards_focus(&editor->studio.boards, board, editor->studio.screen.time);
    ens_catch_up_boards(editor);
}

/* A dialog has the focus while it is open, and otherwise whatever has begun to type or opened. */
static ens_board *due_focus(ens_studio *studio) {
    ens_board *focused = studio->boards.focused, *dialog = &studio->items[ENS_BOARD_DIALOG];
    if (!dialog->is_hidden) {
        if (focused != dialog) studio->focus_before_dialog = focused;
        return dialog;
    }
    if (focused == dialog) focused = studio->focus_before_dialog;
    for (ens_board *board = studio->items; board < studio->items + studio->boards.count; board++) {
        bool claims = ens_ui_is_typing(board->ui) || ens_ui_is_modal(board->ui);
        if (claims && !board->is_hidden && board != focused) return board;
    }
    return focused && !focused->is_hidden ? focused : NULL;
}

static void open_menu_bar(ens_editor *editor) {
    ens_board *menus = &editor->studio.items[ENS_BOARD_MENUS];
    editor->studio.opens_menu_bar = false;
    ens_focus_board(editor, menus);
    ens_ui_event(menus->ui,
                 &(ens_event){ENS_EVENT_KEY_DOWN, editor->studio.screen.time, .key = ENS_PAD_MENU});
}

/* True if the boards must be run again. */
static bool run_round(ens_editor *editor) {
    ens_studio *studio = &editor->studio;
    ens_catch_up_boards(editor);
    if (studio->opens_menu_bar) open_menu_bar(editor);
    run_window(editor);
    if (studio->is_worn) ens_stop_walking(editor);
    if (editor->dock.summoned)
        ens_show_board(editor, ens_board_of(editor->dock.summoned - 1), true);
    editor->dock.summoned = 0;
    for (size_t i = 0; i < studio->boards.count; i++) run_board(editor, i);

    ens_board *due = due_focus(studio);
    bool is_unsettled = due != studio->boards.focused || ens_ui_has_events(editor->ui) ||
                        editor->dock.summoned || studio->opens_menu_bar;
    ens_boards_focus(&studio->boards, due, studio->screen.time);
    for (size_t i = 0; i < studio->boards.count; i++) {
        is_unsettled |= ens_ui_has_events(studio->items[i].ui) ||
                        studio->berths[i].is_wanted != ens_is_board_wanted(editor, i);
    }
    return is_unsettled;
}

void ens_run_studio(ens_editor *editor) {
    ens_studio *studio = &editor->studio;
    for (size_t i = 0; i < studio->boards.count; i++) {
        studio->items[i].scale = texels_a_point(studio);
    }
    for (int round = 0; round < MOST_ROUNDS && run_round(editor); round++) continue;
    ens_keep_keyboard_clear(studio);
    if (!studio->is_worn) stand_room_at_camera(editor, false);
}

void ens_add_boards_wishes(const ens_editor *editor, ens_app_wish *wish) {
    const ens_studio *studio = &editor->studio;
    wish->redraw |= !studio->is_worn && studio->is_chosen != studio->is_open;
    for (size_t i = 0; i < studio->boards.count; i++) {
        const ens_board *board = &studio->items[i];
        const ens_app_wish *own = &ens_ui_output_of(board->ui)->wish;
        wish->redraw |= ens_ui_needs_frame(board->ui) || ens_ui_needs_frame(editor->ui);
        if (own->wake_in > 0 && (wish->wake_in == 0 || own->wake_in < wish->wake_in)) {
            wish->wake_in = own->wake_in;
        }
        if (board == studio->boards.pointed) {
            wish->cursor = studio->boards.is_on_bar ? ENS_CURSOR_MOVE : own->cursor;
        }
        if (board->ui != ens_typing_ui(studio)) continue;
        ens_ui_point caret = {own->caret_x / board->scale, own->caret_y / board->scale};
        wish->is_typing = true;
        if (!ens_project_to_window(&studio->screen, ens_board_place(board, caret), &caret))
            continue;
        wish->caret_x = caret.x;
        wish->caret_y = caret.y;
    }
}
