/* The panels on boards. The mouse stands in for a controller: it gives a ray from the eye. */
#include "gallery.h"

#include "base/math.h"
#include "ui/keyboard.h"

#define FOV 50.0
#define EYE_HEIGHT 1.6
#define DEGREES_A_POINT 0.15

/* Each faces the eye, turned so many degrees to the left and tipped so many back. */
static void place(ens_board *board, float width, float height, ens_vec3 at, double turn,
                  double tip) {
    board->width = width;
    board->height = height;
    board->point_size = 0.0017;
    board->at = (ens_vec3){at.x, EYE_HEIGHT + at.y, at.z};
    board->rotation = ens_quat_from_degrees((ens_vec3){-tip, turn, 0});
}

void start_boards(gallery *app) {
    ens_board *items = app->board_items;
    place(&items[LIST_BOARD], 420, 430, (ens_vec3){-0.42, 0.17, -1.3}, 14, 0);
    place(&items[FORM_BOARD], 400, 430, (ens_vec3){0.42, 0.17, -1.3}, -14, 0);
    place(&items[KEYBOARD_BOARD], ENS_UI_KEYBOARD_WIDTH, ENS_UI_KEYBOARD_HEIGHT,
          (ens_vec3){0, -0.43, -1.45}, 0, 20);
    items[KEYBOARD_BOARD].keeps_focus = true;
    app->boards = (ens_boards){.items = items, .count = BOARDS};
}

/* ---- Between pixels and the scene ---- */

static ens_mat4 eye_matrix(const gallery *app) {
    return ens_mat4_from_degrees((ens_vec3){0, EYE_HEIGHT, 0}, (ens_vec3){0, app->heading, 0},
                                 (ens_vec3){1, 1, 1});
}

/* The pixels of a metre that is a metre away. */
static double focal_length(const gallery *app) {
    ens_sin_cos half = ens_sin_cos_degrees(FOV / 2);
    return app->screen.height / 2.0 * half.cos / half.sin;
}

static void aim(gallery *app, float x, float y) {
    ens_mat4 eye = eye_matrix(app);
    ens_vec3 way = {x - app->screen.width / 2.0, app->screen.height / 2.0 - y, -focal_length(app)};
    app->ray.origin = ens_mat4_column(&eye, 3);
    app->ray.direction = ens_mat4_direction(&eye, way);
}

/* False behind the eye. */
static bool project(const gallery *app, const ens_board *board, float x, float y,
                    ens_ui_point *pixel) {
    ens_mat4 eye = eye_matrix(app), inverse;
    if (!ens_mat4_invert_affine(&eye, &inverse)) return false;
    ens_vec3 seen = ens_mat4_point(&inverse, ens_board_place(board, (ens_ui_point){x, y}));
    if (seen.z > -1e-3) return false;
    double zoom = focal_length(app) / -seen.z;
    *pixel = (ens_ui_point){(float)(app->screen.width / 2.0 + seen.x * zoom),
                            (float)(app->screen.height / 2.0 - seen.y * zoom)};
    return true;
}

/* ---- Input ---- */

static void point(gallery *app, const ens_event *event) {
    ens_board_ray *ray = &app->ray;
    const ens_boards before = app->boards;
    bool looks_around = ray->buttons && !before.pointed;
    if (looks_around && event->kind == ENS_EVENT_MOVE) {
        app->heading += DEGREES_A_POINT * event->dx / app->screen.scale;
    }
    aim(app, event->x, event->y);
    if (event->kind == ENS_EVENT_LEAVE && !ray->buttons) ray->direction = (ens_vec3){0};
    if (event->kind == ENS_EVENT_PRESS) ray->buttons |= 1U << event->button;
    if (event->kind == ENS_EVENT_RELEASE) ray->buttons &= ~(1U << event->button);
    ray->wheel =
        event->kind == ENS_EVENT_WHEEL ? (ens_ui_point){event->dx, event->dy} : (ens_ui_point){0};
    ray->modifiers = event->modifiers;
    ray->time = event->time;
    ens_boards_point(&app->boards, ray);
    app->needs_drawing |= looks_around || before.is_on_bar || app->boards.is_on_bar ||
                          before.focused != app->boards.focused;
}

static ens_ui *typing_ui(const gallery *app) {
    const ens_board *focused = app->boards.focused;
    return focused && ens_ui_is_typing(focused->ui) ? focused->ui : NULL;
}

void boards_event(gallery *app, const ens_event *event) {
    bool is_pad = event->key >= ENS_PAD_LEFT;
    if (event->kind == ENS_EVENT_BLUR) app->ray.buttons = 0;
    if (event->kind <= ENS_EVENT_LEAVE) {
        point(app, event);
    } else if (is_pad && typing_ui(app)) {
        ens_ui_event(app->board_items[KEYBOARD_BOARD].ui, event);
    } else if (event->kind == ENS_EVENT_KEY_DOWN &&
               (event->key == ENS_PAD_MENU || (is_pad && !app->boards.focused))) {
        bool is_on_list = app->boards.focused == &app->board_items[LIST_BOARD];
        ens_boards_focus(&app->boards, &app->board_items[is_on_list ? FORM_BOARD : LIST_BOARD],
                         event->time);
        app->needs_drawing = true;
    } else {
        ens_boards_type(&app->boards, event);
    }
}

/* ---- Frames ---- */

static void build_list_board(gallery *app, ens_ui *ui) {
    static const char *const titles[] = {"Rows", "Tree", "Thumbnails", "Controls"};
    static ens_ui_builder *const pages[] = {build_rows, build_tree, build_thumbnails,
                                            build_controls};
    ens_ui_row(ui, &(ens_ui_box){.background = ens_ui_theme_of(ui)->window});
    ens_ui_tabs(ui, "Pages", titles, ENS_COUNT(titles), &app->board_tab);
    if (ens_ui_icon_button(ui, "Flat", ENS_ICON_DOCK, NULL)) app->is_on_boards = false;
    ens_ui_end(ui);
    pages[app->board_tab](app, ui);
    build_windows(app, ui);
}

static void build(gallery *app, size_t board, ens_ui *ui) {
    ens_ui_column(ui, &(ens_ui_box){.height = ENS_UI_FILL,
                                    .gap = ENS_UI_NO_GAP,
                                    .background = ens_ui_theme_of(ui)->panel});
    if (board == LIST_BOARD) build_list_board(app, ui);
    if (board == FORM_BOARD) build_form(app, ui);
    if (board == KEYBOARD_BOARD) ens_ui_keyboard(ui, typing_ui(app));
    ens_ui_end(ui);
}

static void run_board(gallery *app, size_t index, ens_app_wish *wish) {
    ens_board *board = &app->board_items[index];
    /* A few more texels than pixels, since a board is seen at a slant. */
    board->scale =
        (float)ens_clamp(ceil(2 * 1.2 * board->point_size * focal_length(app)) / 2, 1, 4);
    const ens_screen screen = ens_board_screen(board, app->screen.time);
    while (ens_ui_pass(board->ui, &screen)) build(app, index, board->ui);
    const ens_ui_output *output = ens_ui_output_of(board->ui);
    if (output->changed)
        app->needs_drawing |= ens_ui_present_board(&app->presenter, board, app->report);

    double wake_in = output->wish.wake_in;
    if (wake_in > 0 && (wish->wake_in == 0 || wake_in < wish->wake_in)) wish->wake_in = wake_in;
    wish->redraw |= output->wish.redraw;
    if (board == app->boards.pointed) {
        wish->cursor = app->boards.is_on_bar ? ENS_CURSOR_MOVE : output->wish.cursor;
    }
    ens_ui_point caret;
    if (board->ui == typing_ui(app) && project(app, board, output->wish.caret_x / board->scale,
                                               output->wish.caret_y / board->scale, &caret)) {
        wish->is_typing = true;
        wish->caret_x = caret.x;
        wish->caret_y = caret.y;
    }
}

ens_app_wish boards_frame(gallery *app) {
    ens_app_wish wish = {0};
    for (size_t i = 0; i < BOARDS; i++) run_board(app, i, &wish);
    for (size_t i = 0; i < BOARDS; i++) wish.redraw |= ens_ui_needs_frame(app->board_items[i].ui);
    if (!app->needs_drawing) return wish;

    ens_mat4 eye = eye_matrix(app);
    ens_frame frame = {
        app->screen.width,
        app->screen.height,
        {ens_mat4_column(&eye, 3), ens_mat4_point(&eye, (ens_vec3){0, 0, -5}), .fov = FOV},
        .framebuffer = app->screen.framebuffer,
        .same_scene = true, /* the renderer sees for itself when the camera has turned */
    };
    frame.overlay_count = ens_boards_overlays(&app->boards, frame.camera.eye, &frame.overlays);
    wish.drew = ens_render(app->renderer, &frame, app->report);
    return wish;
}

/* ---- For tests ---- */

/* `entry` is in points. Its rectangle is given in the window, through the middles of its edges. */
static void describe_entry(const gallery *app, const ens_board *board, ens_ui_entry entry,
                           ens_json_writer *writer) {
    const ens_ui_rect rect = entry.rect;
    float x = rect.x + rect.width / 2, y = rect.y + rect.height / 2;
    ens_ui_point left, right, top, bottom;
    if (rect.width <= 0 || rect.height <= 0 || !project(app, board, rect.x, y, &left) ||
        !project(app, board, rect.x + rect.width, y, &right) ||
        !project(app, board, x, rect.y, &top) ||
        !project(app, board, x, rect.y + rect.height, &bottom)) {
        return;
    }
    ens_write_object(writer, NULL);
    ens_write_string(writer, "label", entry.label);
    ens_write_string(writer, "path", entry.path);
    ens_write_string(writer, "kind", entry.kind);
    ens_write_numbers(writer, "rect", (double[]){left.x, top.y, right.x - left.x, bottom.y - top.y},
                      4);
    ens_write_string(writer, "value", entry.value);
    ens_write_object_end(writer);
}

void describe_boards(const gallery *app, ens_json_writer *writer) {
    static const char *const names[BOARDS] = {"List board", "Form board", "Keyboard board"};
    for (size_t i = 0; i < BOARDS; i++) {
        const ens_board *board = &app->board_items[i];
        ens_ui_rect bar = {(board->width - ENS_BOARD_BAR_WIDTH) / 2, board->height,
                           ENS_BOARD_BAR_WIDTH, ENS_BOARD_BAR_HEIGHT};
        describe_entry(app, board, (ens_ui_entry){"Bar", names[i], "bar", "", .rect = bar}, writer);
        for (size_t at = 0; at < ens_ui_entry_count(board->ui); at++) {
            ens_ui_entry entry = ens_ui_entry_at(board->ui, at);
            const ens_ui_rect texels = entry.rect;
            const float scale = board->scale;
            entry.rect = (ens_ui_rect){texels.x / scale, texels.y / scale, texels.width / scale,
                                       texels.height / scale};
            describe_entry(app, board, entry, writer);
        }
    }
}
