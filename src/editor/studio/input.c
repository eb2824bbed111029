/* Who gets the ray, the keys and the gamepad. */
#include "editor/studio/inside.h"

static bool has_dialog(const ens_editor *editor) {
    return editor->documents.dialog != ENS_NO_DIALOG;
}

static void note_time(ens_studio *studio, double time) {
    studio->screen.time = fmax(studio->screen.time, time);
}

/* ---- The ray ---- */

/* On the desktop the scene has a lens of its own, so the ray goes there by its pixel. */
static ens_pointer pointer_of(const ens_editor *editor, const ens_board_ray *ray) {
    const ens_studio *studio = &editor->studio;
    ens_pointer pointer = {.is_present = ens_vec3_length(ray->direction) > 0,
                           .modifiers = ray->modifiers,
                           .snaps_to_vertex = ens_ui_key_held(editor->ui, 'v'),
                           .time = ray->time};
    if (studio->is_worn) {
        ens_mat4 room = ens_room_matrix(studio);
        pointer.is_tracked = true;
        pointer.from = ens_mat4_point(&room, ray->origin);
        pointer.direction = ens_vec3_normalize(ens_mat4_direction(&room, ray->direction));
        return pointer;
    }
    ens_ui_point pixel = {0};
    pointer.is_present &=
        ens_project_to_window(&studio->screen, ens_vec3_add(ray->origin, ray->direction), &pixel);
    ens_view_ray(&editor->view, pixel.x, pixel.y, &pointer.from, &pointer.direction);
    return pointer;
}

static bool can_use_tools(const ens_editor *editor) {
    return ens_workspace_state(editor->workspace) == ENS_LEVEL_OPEN &&
           !editor->viewport.shows_other_world;
}

static void tell_tools(ens_editor *editor, const ens_board_ray *ray, unsigned buttons) {
    ens_pointer pointer = pointer_of(editor, ray);
    pointer.buttons = buttons;
    editor->studio.has_told_tools = true;
    ens_tools_point(editor->tools, &editor->view, &pointer);
}

static void leave_tools(ens_editor *editor) {
    if (editor->studio.has_told_tools && can_use_tools(editor)) {
        if (ens_tools_is_dragging(editor->tools)) ens_tools_cancel(editor->tools);
        ens_tools_point(editor->tools, &editor->view, &(ens_pointer){0});
    }
    editor->studio.has_told_tools = false;
}

/* A thing that is dragged off the palette is placed once, where it is let go. True while it is
 * over the scene. */
static bool carry_thing(ens_editor *editor, const ens_board_ray *ray) {
    ens_studio *studio = &editor->studio;
    const ens_board *from = studio->boards.pointed;
    if (from && studio->boards.buttons) ens_catch_up_boards(editor);
    const void *thing = from ? ens_ui_dragged(from->ui, ENS_DRAGGED_THING) : NULL;
    bool is_here = thing && can_use_tools(editor) && !ens_boards_are_hit(&studio->boards, ray);
    if (is_here && !studio->is_placing_by_drag) {
        studio->is_placing_by_drag = ens_place_dragged(editor, thing);
    }
    if (!studio->is_placing_by_drag) return false;
    if (is_here) tell_tools(editor, ray, 0);
    if (is_here && ray->buttons & 1U << ENS_PRIMARY) return true;
    if (is_here) {
        tell_tools(editor, ray, 1U << ENS_PRIMARY);
        tell_tools(editor, ray, 0);
    }
    if (ens_tools_mode(editor->tools) == ENS_TOOL_PLACE) ens_tools_cancel(editor->tools);
    studio->is_placing_by_drag = false;
    return false;
}

/* The board that loses the focus commits its field before the press acts anywhere else. */
static void prepare_for_press(ens_editor *editor, const ens_board_ray *ray) {
    ens_studio *studio = &editor->studio;
    ens_board_ray hover = *ray;
    hover.buttons = 0;
    hover.wheel = (ens_ui_point){0};
    ens_boards_point(&studio->boards, &hover);
    ens_board *pressed = studio->boards.pointed, *focused = studio->boards.focused;
    studio->uses_pad = false;
    studio->swallows_press = !pressed && focused && ens_ui_is_modal(focused->ui);
    if (pressed && (pressed->keeps_focus || studio->boards.is_on_bar)) return;
    if (!has_dialog(editor)) ens_focus_board(editor, pressed);
}

bool ens_studio_point(ens_editor *editor, const ens_board_ray *ray) {
    ens_studio *studio = &editor->studio;
    ens_boards *boards = &studio->boards;
    if (!studio->is_open) return false;
    unsigned before = studio->ray.buttons;
    studio->ray = *ray;
    note_time(studio, ray->time);
    if (ray->buttons && !before) prepare_for_press(editor, ray);
    bool carries_thing = carry_thing(editor, ray);

    ens_board_ray given = *ray;
    if (studio->swallows_press) given = (ens_board_ray){.time = ray->time};
    bool carries_board = boards->pointed && boards->is_on_bar && boards->buttons;
    ens_board *carried = boards->pointed;
    bool is_taken = ens_boards_point(boards, &given) || studio->swallows_press;
    if (carries_board) ens_note_moved_board(editor, carried);
    if (!ray->buttons) studio->swallows_press = false;
    is_taken |= has_dialog(editor);

    if (studio->is_worn && !is_taken && can_use_tools(editor)) {
        tell_tools(editor, ray, ray->buttons);
    } else if (!carries_thing) {
        leave_tools(editor);
    }
    if (ray->buttons != before && (is_taken || studio->is_worn)) ens_run_studio(editor);
    return is_taken;
}

void ens_open_context_board(ens_editor *editor) {
    if (!editor->studio.is_open) return;
    editor->studio.opens_context_menu = true;
    ens_stand_context_board(editor);
}

static void take_mouse(ens_editor *editor, const ens_event *event) {
    ens_studio *studio = &editor->studio;
    unsigned bit = 1U << ((unsigned)event->button & 7);
    ens_ui_point pixel = {event->x, event->y};
    if (studio->boards.is_on_bar) { /* a bar that left the window could not be gripped again */
        pixel.x = (float)ens_clamp(pixel.x, 0, studio->screen.width);
        pixel.y = (float)ens_clamp(pixel.y, 0, studio->screen.height);
    }
    ens_board_ray ray = {.origin = studio->head.at,
                         .direction = ens_way_through_window(&studio->screen, pixel.x, pixel.y),
                         .buttons = studio->ray.buttons,
                         .modifiers = event->modifiers,
                         .time = event->time};
    if (event->kind == ENS_EVENT_LEAVE) {
        ray.direction = ray.buttons ? studio->ray.direction : (ens_vec3){0};
    }
    if (event->kind == ENS_EVENT_PRESS) ray.buttons |= bit;
    if (event->kind == ENS_EVENT_RELEASE) ray.buttons &= ~bit;
    if (event->kind == ENS_EVENT_WHEEL) ray.wheel = (ens_ui_point){event->dx, event->dy};

    bool was_on_scene = studio->is_mouse_on_scene;
    studio->is_mouse_on_scene = !ens_studio_point(editor, &ray);
    if (studio->is_mouse_on_scene) {
        ens_ui_event(editor->ui, event);
        if (event->kind != ENS_EVENT_MOVE) ens_run_studio(editor);
    } else if (was_on_scene) {
        /* A dialog that opens during a drag ends it. */
        if (has_dialog(editor)) ens_ui_event(editor->ui, &(ens_event){.kind = ENS_EVENT_BLUR});
        ens_ui_event(editor->ui, &(ens_event){.kind = ENS_EVENT_LEAVE, .time = event->time});
    }
}

/* ---- The gamepad ---- */

static bool is_stop(const ens_board *board) {
    return !board->is_hidden && !board->keeps_focus;
}

static ens_board *next_board(ens_studio *studio, bool backwards) {
    size_t count = studio->boards.count;
    const ens_board *from = studio->boards.focused;
    size_t at = from ? (size_t)(from - studio->items) : ENS_BOARD_NOTICES;
    for (size_t i = 0; i < count; i++) {
        at = (at + (backwards && from ? count - 1 : 1)) % count;
        if (is_stop(&studio->items[at])) return &studio->items[at];
    }
    return NULL;
}

static ens_vec3 middle_of(const ens_board *board) {
    ens_ui_rect face = board->face;
    return ens_board_place(board,
                           (ens_ui_point){face.x + face.width / 2, face.y + face.height / 2});
}

/* The nearest that way, as the head sees them; one that lies aside counts as farther. */
static ens_board *board_towards(ens_studio *studio, int key) {
    ens_mat4 head = ens_mat4_from_pose(&(ens_pose){{0, 0, 0}, studio->head.rotation, {1, 1, 1}});
    bool is_sideways = key == ENS_PAD_LEFT || key == ENS_PAD_RIGHT;
    double sign = key == ENS_PAD_RIGHT || key == ENS_PAD_UP ? 1 : -1, least = INFINITY;
    ens_board *from = studio->boards.focused, *best = from;
    for (ens_board *board = studio->items; board < studio->items + studio->boards.count; board++) {
        ens_vec3 step = ens_vec3_sub(middle_of(board), middle_of(from));
        double ahead = sign * ens_vec3_dot(step, ens_mat4_column(&head, !is_sideways));
        double aside = fabs(ens_vec3_dot(step, ens_mat4_column(&head, is_sideways)));
        if (!is_stop(board) || ahead <= aside / 3 || ahead + 3 * aside >= least) continue;
        least = ahead + 3 * aside;
        best = board;
    }
    return best;
}

/* With no widget in focus, the gamepad goes from board to board. */
static void choose_board(ens_editor *editor, const ens_event *event) {
    ens_studio *studio = &editor->studio;
    ens_board *focused = studio->boards.focused;
    int key = event->key;
    if (key == ENS_PAD_MENU) {
        studio->opens_menu_bar = true;
    } else if (key == ENS_PAD_BACK) {
        if (!focused) ens_do(editor, ENS_DO_CANCEL);
        ens_focus_board(editor, NULL);
    } else if (!focused || key == ENS_PAD_NEXT || key == ENS_PAD_PREVIOUS) {
        ens_focus_board(editor, next_board(studio, key == ENS_PAD_PREVIOUS));
    } else if (key == ENS_PAD_ACCEPT) {
        ens_event enter = *event;
        enter.key = ENS_PAD_NEXT;
        ens_boards_type(&studio->boards, &enter);
    } else if (key <= ENS_PAD_DOWN) {
        ens_focus_board(editor, board_towards(studio, key));
    }
}

static void take_pad_key(ens_editor *editor, const ens_event *event) {
    ens_studio *studio = &editor->studio;
    const ens_board *focused = studio->boards.focused;
    studio->uses_pad = true;
    if (ens_typing_ui(studio)) {
        ens_ui_event(studio->items[ENS_BOARD_KEYBOARD].ui, event);
    } else if (focused && (ens_ui_focused(focused->ui) || ens_ui_is_modal(focused->ui))) {
        ens_boards_type(&studio->boards, event);
    } else {
        choose_board(editor, event);
    }
}

/* ---- Events ---- */

static void take_key(ens_editor *editor, const ens_event *event) {
    ens_studio *studio = &editor->studio;
    if (event->kind == ENS_EVENT_KEY_DOWN && event->key >= ENS_PAD_LEFT && !studio->ray.buttons) {
        take_pad_key(editor, event);
    } else if (!ens_boards_type(&studio->boards, event) || event->kind == ENS_EVENT_KEY_UP) {
        studio->opens_menu_bar |= event->kind == ENS_EVENT_KEY_DOWN && !studio->ray.buttons &&
                                  event->key == ENS_KEY_F1 + 9;
        ens_ui_event(editor->ui, event);
    }
}

void ens_studio_event(ens_editor *editor, const ens_event *event) {
    ens_studio *studio = &editor->studio;
    note_time(studio, event->time);
    if (event->kind <= ENS_EVENT_LEAVE) {
        if (!studio->is_worn) take_mouse(editor, event);
        return;
    }
    if (event->kind <= ENS_EVENT_COMPOSE) {
        take_key(editor, event);
        if (event->kind != ENS_EVENT_KEY_UP) ens_run_studio(editor);
        return;
    }
    if (event->kind == ENS_EVENT_BLUR) {
        studio->ray.buttons = 0;
        studio->swallows_press = false;
        ens_boards_type(&studio->boards, event);
        ens_catch_up_boards(editor);
        carry_thing(editor, &studio->ray);
        leave_tools(editor);
    }
    if (event->kind == ENS_EVENT_DROP || event->kind == ENS_EVENT_CLOSE) {
        ens_focus_board(editor, NULL);
    }
    ens_ui_event(editor->ui, event);
}
