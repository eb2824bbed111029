/* Putting the headset on, standing the boards around it, and drawing its eyes. */
#include "editor/headset/inside.h"

#include <string.h>

#define LONGEST_FRAME 0.1

/* On the off hand, in metres. */
#define HAND_POINT_SIZE 0.0008
#define HAND_CLEARANCE 0.035

/* ---- Boards ---- */

typedef struct bearing {
    double left, up; /* in degrees */
    double distance;
} bearing;

/* The middle is left to the level, which lies low when it is on a table. */
static const bearing bearings[] = {
    [ENS_BOARD_MENUS] = {0, 19, 1.2},
    [ENS_BOARD_STATUS] = {0, 23.5, 1.2},
    [ENS_BOARD_NOTICES] = {0, 8, 1.2},
    [ENS_BOARD_PAGE] = {0, -4, 1.2},
    [ENS_BOARD_CONTEXT] = {0, 0, 1.2},
    [ENS_BOARD_DIALOG] = {0, 0, 1.1},
    [ENS_BOARD_KEYBOARD] = {0, -34, 0.9},
    [ENS_BOARD_WRIST] = {69, -24, 1.2},
    [ENS_BOARD_CONTROLS] = {28, 2, 1.2},
    [ENS_FIRST_PANEL_BOARD + ENS_PANEL_PALETTE] = {69, -6, 1.2},
    [ENS_FIRST_PANEL_BOARD + ENS_PANEL_OUTLINER] = {50, 7, 1.2},
    [ENS_FIRST_PANEL_BOARD + ENS_PANEL_INSPECTOR] = {-41, -6, 1.2},
};

/* The other panels take turns at this one. */
static const bearing far_right = {-72, 0, 1.2};

static ens_quat about_x(double degrees) {
    return ens_quat_about((ens_vec3){1, 0, 0}, degrees);
}

/* Some have a face that comes and goes with what is on them. */
static ens_vec3 from_face_to_middle(const ens_board *board, size_t index) {
    if (index == ENS_BOARD_DIALOG || index == ENS_BOARD_NOTICES) return (ens_vec3){0};
    ens_ui_rect face = board->face;
    return (ens_vec3){((board->width - face.width) / 2 - face.x) * board->point_size,
                      (face.y - (board->height - face.height) / 2) * board->point_size, 0};
}

static void stand_before_head(ens_editor *editor, size_t index) {
    ens_board *board = &editor->studio.items[index];
    ens_station head = editor->studio.head;
    bearing way = index < ENS_COUNT(bearings) ? bearings[index] : far_right;
    board->rotation =
        ens_quat_mul(ens_about_y(ens_heading_of(ens_way_of(head)) + way.left), about_x(way.up));
    ens_vec3 offset = ens_along(from_face_to_middle(board, index), ENS_AHEAD, way.distance);
    board->at = ens_vec3_add(head.at, ens_turned(board->rotation, offset));
    ens_note_moved_board(editor, board);
}

void ens_arrange_worn_boards(ens_editor *editor) {
    if (!editor->wearer.is_on) return;
    for (size_t i = 0; i < ens_board_count(editor); i++) editor->studio.berths[i].is_pinned = false;
    ens_gather_boards(editor, editor->studio.head);
    for (size_t i = 0; i < ens_board_count(editor); i++) stand_before_head(editor, i);
}

/* What asks for an answer comes up wherever the user is facing. */
static void ready_hidden_boards(ens_editor *editor) {
    static const size_t asking[] = {ENS_BOARD_DIALOG, ENS_BOARD_KEYBOARD, ENS_BOARD_NOTICES};
    for (size_t i = 0; i < ENS_COUNT(asking); i++) {
        if (editor->studio.items[asking[i]].is_hidden) stand_before_head(editor, asking[i]);
    }
}

/* Like an easel that leans away: the buttons, and the palette above them. */
void ens_pin_to_off_hand(ens_editor *editor) {
    const size_t pinned[] = {ENS_BOARD_WRIST, ens_board_of(ENS_PANEL_PALETTE)};
    const ens_controller *hand = &editor->wearer.hands[ENS_OFF_HAND].now;
    ens_station easel = ens_carried(ens_station_of(&hand->ray), (ens_station){{0}, about_x(-35)});
    double height = HAND_CLEARANCE;
    for (size_t i = 0; i < ENS_COUNT(pinned); i++) {
        double own = editor->studio.items[pinned[i]].height * HAND_POINT_SIZE;
        ens_station middle =
            ens_carried(easel, (ens_station){{0, height + own / 2, 0}, ens_about_y(0)});
        height += own;
        if (hand->is_tracked || editor->studio.berths[pinned[i]].is_pinned) {
            ens_pin_board(editor, pinned[i], hand->is_tracked ? &middle : NULL, HAND_POINT_SIZE);
        }
    }
}

/* ---- On and off ---- */

static void put_on(ens_editor *editor, const ens_headset *headset) {
    ens_studio *studio = &editor->studio;
    ens_wearer *wearer = &editor->wearer;
    if (!ens_wear_studio(editor, true)) {
        wearer->wants_off = true;
        return;
    }
    *wearer = (ens_wearer){.is_on = true,
                           .swaps_hands = wearer->swaps_hands,
                           .shows_controls = true,
                           .time = studio->screen.time,
                           .canvas = {.alloc = editor->alloc, .texts.alloc = editor->alloc}};
    memcpy(wearer->desk_berths, studio->berths, sizeof wearer->desk_berths);
    studio->berths[ens_board_of(ENS_PANEL_PALETTE)].is_put_away = false;
    studio->head = ens_station_of(&headset->head);
    ens_arrange_worn_boards(editor);
    ens_go_to_table(editor);
    wearer->life_room = (ens_pose){0};
}

void ens_take_off_headset(ens_editor *editor) {
    ens_wearer *wearer = &editor->wearer;
    wearer->wants_off = false;
    if (!wearer->is_on) return;
    ens_let_go(editor);
    wearer->is_on = false;
    for (size_t i = 0; i < ENS_MOST_BOARDS; i++) {
        editor->studio.berths[i].own = wearer->desk_berths[i].own;
        editor->studio.berths[i].is_put_away = wearer->desk_berths[i].is_put_away;
    }
    ens_wear_studio(editor, false);
    ens_canvas_free(&wearer->canvas);
    editor->viewport.wants_first_view |= wearer->owes_first_view;
    editor->is_exposed = true;
}

static bool is_sound(const ens_pose *pose) {
    const ens_quat turn = pose->rotation;
    return isfinite(ens_vec3_length(pose->at) + turn.x + turn.y + turn.z + turn.w);
}

/* A level that has been opened goes on the table, and the View menu takes the user along. */
static void follow_editor(ens_editor *editor) {
    ens_wearer *wearer = &editor->wearer;
    if (editor->viewport.wants_first_view && ens_workspace_scene(editor->workspace)) {
        editor->viewport.wants_first_view = false;
        wearer->owes_first_view = true;
        ens_go_to_table(editor);
        wearer->life_room = (ens_pose){0};
    }
    ens_view view = editor->view;
    view.is_orthographic = false;
    if (!ens_view_equal(&view, &wearer->view)) ens_go_to_view(editor, &view);
}

void ens_follow_headset(ens_editor *editor, const ens_screen *screen) {
    ens_wearer *wearer = &editor->wearer;
    if (!screen->headset) {
        ens_take_off_headset(editor);
        return;
    }
    ens_headset headset = *screen->headset;
    ens_station head = wearer->is_on ? editor->studio.head : ens_desk_head();
    if (!is_sound(&headset.head)) headset.head = (ens_pose){head.at, .rotation = head.rotation};
    ens_controller *controllers[] = {&headset.main_hand, &headset.off_hand};
    for (size_t i = 0; i < ENS_HANDS; i++) {
        ens_controller *it = controllers[i];
        it->is_tracked &=
            is_sound(&it->ray) && is_sound(&it->grip) && isfinite(it->stick_x + it->stick_y);
    }

    editor->studio.screen = *screen;
    if (!wearer->is_on) put_on(editor, &headset);
    if (!wearer->is_on) return;
    follow_editor(editor);
    editor->studio.head = ens_station_of(&headset.head);
    ens_look_from_head(editor);
    ready_hidden_boards(editor);
    ens_use_hands(editor, &headset, ens_clamp(screen->time - wearer->time, 0, LONGEST_FRAME));
    wearer->time = screen->time;
}

/* ---- Eyes ---- */

static bool is_used(const ens_headset_eye *eye) {
    return eye->width > 0 && eye->height > 0 && is_sound(&eye->pose);
}

static ens_camera camera_at(const ens_editor *editor, ens_station in_room) {
    ens_station eye = ens_in_world(editor, in_room);
    return (ens_camera){eye.at, ens_along(eye.at, ens_way_of(eye), editor->view.distance),
                        .up = ens_turned(eye.rotation, ENS_UP)};
}

/* The tangent of the half angle with which a camera's square would just hold a direction. */
static double spread_of(const ens_camera *camera, ens_vec3 way) {
    ens_vec3 ahead = ens_vec3_normalize(ens_vec3_sub(camera->target, camera->eye));
    double aside = fmax(fabs(ens_vec3_dot(way, camera->up)),
                        fabs(ens_vec3_dot(way, ens_vec3_cross(ahead, camera->up))));
    return ens_vec3_dot(way, ahead) > 0 ? aside / ens_vec3_dot(way, ahead) : INFINITY;
}

/* The field of view with which it would see all that both eyes do. */
static double fov_to_hold(const ens_editor *editor, const ens_camera *camera,
                          const ens_headset *headset) {
    double spread = 0;
    for (const ens_headset_eye *eye = headset->eyes; eye < headset->eyes + 2; eye++) {
        if (!is_used(eye)) continue;
        ens_station own = ens_in_world(editor, ens_station_of(&eye->pose));
        spread = fmax(spread, spread_of(camera, ens_vec3_sub(own.at, camera->eye)));
        for (int corner = 0; corner < 4; corner++) {
            ens_vec3 way = {eye->frustum[corner % 2], eye->frustum[2 + corner / 2], -1};
            spread = fmax(spread, spread_of(camera, ens_turned(own.rotation, way)));
        }
    }
    return 2 * ens_atan2_degrees(fmin(spread, 1e9), 1);
}

/* It stands behind the head and sees a little more than the eyes, and stays while it still holds
 * them. So the shadows are drawn seldom, and their edges do not crawl as the head sways. */
static void keep_shadow_camera(ens_editor *editor, const ens_headset *headset) {
    const double setback = 0.3, slack = 16, widest = 150;
    ens_camera *kept = &editor->wearer.shadow_camera;
    ens_station behind =
        ens_carried(editor->studio.head, (ens_station){{0, 0, setback}, ens_about_y(0)});
    ens_camera fresh = camera_at(editor, behind);
    if (kept->fov > 0 && fov_to_hold(editor, kept, headset) <= kept->fov &&
        ens_distance(kept->eye, fresh.eye) < setback * editor->studio.room.scale.x) {
        return;
    }
    fresh.fov = fov_to_hold(editor, &fresh, headset) + slack;
    *kept = fresh.fov <= widest ? fresh : (ens_camera){0};
}

bool ens_draw_eyes(ens_editor *editor, const ens_screen *screen) {
    const ens_headset *headset = screen->headset;
    ens_tool_picture marks = ens_draw_marks(editor);
    keep_shadow_camera(editor, headset);
    bool has_drawn = false;
    for (const ens_headset_eye *eye = headset->eyes; eye < headset->eyes + 2; eye++) {
        if (!is_used(eye)) continue;
        ens_frame frame = {.width = eye->width,
                           .height = eye->height,
                           .camera = camera_at(editor, ens_station_of(&eye->pose)),
                           .framebuffer = screen->framebuffer,
                           .overlays = marks.overlays,
                           .overlay_count = marks.overlay_count,
                           .x = eye->x,
                           .y = eye->y,
                           .shadow_camera = editor->wearer.shadow_camera};
        memcpy(frame.frustum, eye->frustum, sizeof frame.frustum);
        has_drawn |= ens_draw_studio(editor, frame);
    }
    return has_drawn;
}
