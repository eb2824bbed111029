/* Where the boards stand: at first, as remembered, and as the window sees them. */
#include "editor/studio/inside.h"

#include "ui/keyboard.h"

/* First places are given on a window of this size, where a point of a board is a pixel. */
#define PLAN_WIDTH 1280.0F
#define PLAN_HEIGHT 720.0F
#define FOCAL_LENGTH 900.0 /* in those pixels */
#define DISTANCE 1.2       /* in metres */
#define FARTHEST 1000.0

typedef struct first_place {
    const char *title;
    ens_ui_rect face;
    float above, below, beside; /* more room, for popups and tooltips */
    double turn;                /* to the left, in degrees */
} first_place;

static const first_place first_places[] = {
    /* The corner beside it is left for a page's own buttons. */
    [ENS_BOARD_MENUS] = {"Menus", {12, 10, 1072, 34}, .below = 600},
    [ENS_BOARD_STATUS] = {"Status", {320, 662, 612, 30}, .above = 160},
    [ENS_BOARD_NOTICES] = {"Notices", .face = {320, 76, 528, 240}},
    [ENS_BOARD_PAGE] = {"Page", .face = {250, 76, 780, 556}},
    [ENS_BOARD_CONTEXT] = {"Context", .face = {0, 0, 520, 480}},
    [ENS_BOARD_DIALOG] = {"Dialog", .face = {120, 4, 1040, 476}},
    [ENS_BOARD_KEYBOARD] = {"Keyboard", .face = {320, 492, 612, ENS_UI_KEYBOARD_HEIGHT}},
    [ENS_BOARD_WRIST] = {"Wrist", .face = {0, 0, 284, 92}},
    [ENS_BOARD_CONTROLS] = {"Controls", .face = {0, 0, 356, 344}},
    [ENS_FIRST_PANEL_BOARD + ENS_PANEL_PALETTE] = {.face = {24, 64, 284, 372}, .turn = 9},
    [ENS_FIRST_PANEL_BOARD +
        ENS_PANEL_OUTLINER] = {.face = {24, 464, 284, 222}, .above = 240, .beside = 240, .turn = 9},
    [ENS_FIRST_PANEL_BOARD + ENS_PANEL_INSPECTOR] = {.face = {944, 64, 312, 622}, .turn = -9},
};

/* The other panels take turns at this one. */
static const first_place lower_place = {.face = {320, 454, 612, 180}, .above = 160};

static const first_place *first_place_of(size_t board) {
    return board < ENS_COUNT(first_places) ? &first_places[board] : &lower_place;
}

const char *ens_board_title(const ens_editor *editor, size_t board) {
    if (board < ENS_FIRST_PANEL_BOARD) return first_places[board].title;
    return editor->dock.panels[board - ENS_FIRST_PANEL_BOARD].title;
}

/* ---- The window ---- */

ens_station ens_desk_head(void) {
    return (ens_station){{0, ENS_STUDIO_HEAD_HEIGHT, 0}, ens_quat_normalize((ens_quat){0})};
}

double ens_window_zoom(const ens_screen *screen) {
    return fmin(fmax(screen->width, 1) / PLAN_WIDTH, fmax(screen->height, 1) / PLAN_HEIGHT);
}

ens_vec3 ens_way_through_window(const ens_screen *screen, float x, float y) {
    return ens_vec3_normalize((ens_vec3){x - screen->width / 2.0, screen->height / 2.0 - y,
                                         -FOCAL_LENGTH * ens_window_zoom(screen)});
}

bool ens_project_to_window(const ens_screen *screen, ens_vec3 at, ens_ui_point *pixel) {
    ens_vec3 seen = ens_vec3_sub(at, ens_desk_head().at);
    if (seen.z > -1e-2) return false;
    double zoom = FOCAL_LENGTH * ens_window_zoom(screen) / -seen.z;
    *pixel = (ens_ui_point){(float)(screen->width / 2.0 + seen.x * zoom),
                            (float)(screen->height / 2.0 - seen.y * zoom)};
    return true;
}

ens_ui_rect ens_free_middle(const ens_editor *editor, ens_ui_rect window) {
    if (!editor->studio.is_open) return window;
    float zoom = fminf(window.width / PLAN_WIDTH, window.height / PLAN_HEIGHT);
    return ens_ui_centered(window, lower_place.face.width * zoom, (PLAN_HEIGHT - 100) * zoom);
}

/* ---- Stations ---- */

ens_vec3 ens_turned(ens_quat rotation, ens_vec3 way) {
    ens_mat4 matrix = ens_mat4_from_pose(&(ens_pose){.rotation = rotation, .scale = {1, 1, 1}});
    return ens_mat4_direction(&matrix, way);
}

ens_station ens_carried(ens_station by, ens_station own) {
    return (ens_station){ens_vec3_add(by.at, ens_turned(by.rotation, own.at)),
                         ens_quat_mul(by.rotation, own.rotation)};
}

static ens_station undone(ens_station station) {
    ens_quat back = {-station.rotation.x, -station.rotation.y, -station.rotation.z,
                     station.rotation.w};
    return (ens_station){ens_vec3_scale(ens_turned(back, station.at), -1), back};
}

ens_quat ens_about_y(double degrees) {
    return ens_quat_about((ens_vec3){0, 1, 0}, degrees);
}

static ens_station first_station(const first_place *place) {
    const double point = DISTANCE / FOCAL_LENGTH;
    ens_ui_rect face = place->face;
    ens_station of_face = {{(face.x + (face.width - PLAN_WIDTH) / 2) * point,
                            -(face.y + (face.height - PLAN_HEIGHT) / 2) * point, -DISTANCE},
                           ens_about_y(place->turn)};
    ens_vec3 to_middle = {place->beside / 2 * point, (place->above - place->below) / 2 * point, 0};
    return ens_carried(of_face, (ens_station){to_middle, ens_about_y(0)});
}

/* Gives each its size and its berth's station. */
static void stand_boards(ens_editor *editor) {
    ens_studio *studio = &editor->studio;
    for (size_t i = 0; i < ens_board_count(editor); i++) {
        const first_place *place = first_place_of(i);
        ens_board *board = &studio->items[i];
        board->width = place->face.width + place->beside;
        board->height = place->above + place->face.height + place->below;
        board->face = (ens_ui_rect){0, place->above, place->face.width, place->face.height};
        board->keeps_focus = i == ENS_BOARD_KEYBOARD;
        board->has_no_bar = studio->berths[i].is_pinned || i == ENS_BOARD_CONTEXT;
        if (studio->berths[i].is_pinned) continue;
        ens_station station = ens_carried(studio->anchor, studio->berths[i].own);
        board->at = station.at;
        board->rotation = station.rotation;
        board->point_size = DISTANCE / FOCAL_LENGTH;
    }
}

void ens_note_moved_board(ens_editor *editor, const ens_board *board) {
    ens_studio *studio = &editor->studio;
    studio->berths[board - studio->items].own =
        ens_carried(undone(studio->anchor), (ens_station){board->at, board->rotation});
}

double ens_heading_of(ens_vec3 way) {
    return ens_atan2_degrees(-way.x, -way.z);
}

/* Its top left corner goes on the ray, but the window must have room for the menu. */
void ens_stand_context_board(ens_editor *editor) {
    ens_studio *studio = &editor->studio;
    first_place place = first_places[ENS_BOARD_CONTEXT];
    ens_vec3 way = ens_vec3_normalize(studio->ray.direction);
    ens_station from = ens_desk_head();
    if (studio->is_worn) {
        from = (ens_station){studio->head.at, ens_about_y(ens_heading_of(way))};
        place.face.x = PLAN_WIDTH / 2;
        place.face.y = (PLAN_HEIGHT - place.face.height) / 2 - (float)(way.y * FOCAL_LENGTH);
    } else if (way.z < 0) {
        place.face.x = (float)ens_clamp(PLAN_WIDTH / 2 - way.x / way.z * FOCAL_LENGTH, 0,
                                        PLAN_WIDTH - place.face.width);
        place.face.y = (float)ens_clamp(PLAN_HEIGHT / 2 + way.y / way.z * FOCAL_LENGTH, 0,
                                        PLAN_HEIGHT - place.face.height);
    }
    studio->berths[ENS_BOARD_CONTEXT].own =
        ens_carried(undone(studio->anchor), ens_carried(from, first_station(&place)));
    stand_boards(editor);
}

void ens_gather_boards(ens_editor *editor, ens_station head) {
    ens_vec3 ahead = ens_turned(ens_quat_normalize(head.rotation), (ens_vec3){0, 0, -1});
    editor->studio.anchor = (ens_station){head.at, ens_about_y(ens_heading_of(ahead))};
    stand_boards(editor);
}

void ens_pin_board(ens_editor *editor, size_t board, const ens_station *station,
                   double point_size) {
    if (board >= ens_board_count(editor)) return;
    ens_board *pinned = &editor->studio.items[board];
    editor->studio.berths[board].is_pinned = pinned->has_no_bar = station != NULL;
    if (!station) {
        stand_boards(editor);
        return;
    }
    pinned->at = station->at;
    pinned->rotation = station->rotation;
    if (point_size > 0) pinned->point_size = point_size;
}

static bool is_at_first_place(const ens_studio *studio, size_t board) {
    ens_vec3 first = first_station(first_place_of(board)).at;
    return ens_vec3_length(ens_vec3_sub(studio->berths[board].own.at, first)) < 1e-3;
}

void ens_keep_keyboard_clear(ens_studio *studio) {
    if (!studio->boards.focused || studio->berths[ENS_BOARD_KEYBOARD].is_pinned ||
        !is_at_first_place(studio, ENS_BOARD_KEYBOARD)) {
        return;
    }
    size_t focused = (size_t)(studio->boards.focused - studio->items);
    first_place place = first_places[ENS_BOARD_KEYBOARD];
    if (first_place_of(focused) == &lower_place && is_at_first_place(studio, focused)) {
        place.face.y = lower_place.face.y - place.face.height - ENS_BOARD_BAR_HEIGHT;
    }
    studio->items[ENS_BOARD_KEYBOARD].at = ens_carried(studio->anchor, first_station(&place)).at;
}

void ens_show_board(ens_editor *editor, size_t board, bool is_shown) {
    const double same_place = 0.02;
    ens_board_berth *berths = editor->studio.berths;
    for (size_t i = ENS_FIRST_PANEL_BOARD; is_shown && i < ens_board_count(editor); i++) {
        double apart = ens_vec3_length(ens_vec3_sub(berths[i].own.at, berths[board].own.at));
        berths[i].is_put_away |= apart < same_place;
    }
    berths[board].is_put_away = !is_shown;
}

/* ---- Remembering ---- */

void ens_reset_boards(ens_editor *editor) {
    ens_studio *studio = &editor->studio;
    for (size_t i = 0; i < ens_board_count(editor); i++) {
        studio->berths[i].own = first_station(first_place_of(i));
        studio->berths[i].is_put_away = first_place_of(i) == &lower_place;
    }
    ens_gather_boards(editor, studio->is_worn ? studio->head : ens_desk_head());
    ens_arrange_worn_boards(editor);
}

void ens_write_boards(const ens_editor *editor, ens_json_writer *writer, const char *key) {
    ens_write_object(writer, key);
    for (size_t i = 0; i < ens_board_count(editor); i++) {
        if (i == ENS_BOARD_CONTEXT || i == ENS_BOARD_WRIST || i == ENS_BOARD_CONTROLS) continue;
        const ens_board_berth *berth = &editor->studio.berths[i];
        ens_write_object(writer, ens_board_title(editor, i));
        ens_write_vec3(writer, "at", berth->own.at);
        ens_write_number(writer, "turn",
                         ens_heading_of(ens_turned(berth->own.rotation, (ens_vec3){0, 0, -1})));
        ens_write_bool(writer, "hidden", berth->is_put_away);
        ens_write_object_end(writer);
    }
    ens_write_object_end(writer);
}

void ens_read_boards(ens_editor *editor, const ens_json *layout) {
    ens_reset_boards(editor);
    for (size_t i = 0; i < ens_board_count(editor); i++) {
        ens_board_berth *berth = &editor->studio.berths[i];
        const ens_json *saved = ens_json_get(layout, ens_board_title(editor, i));
        const ens_json *list = ens_json_get(saved, "at");
        ens_vec3 at = {ens_as_number(ens_json_at(list, 0), NAN),
                       ens_as_number(ens_json_at(list, 1), NAN),
                       ens_as_number(ens_json_at(list, 2), NAN)};
        double turn = ens_get_number(saved, "turn", NAN);
        if (ens_vec3_length(at) <= FARTHEST && fabs(turn) <= 360) {
            berth->own = (ens_station){at, ens_about_y(turn)};
        }
        if (i >= ENS_FIRST_PANEL_BOARD) {
            berth->is_put_away = ens_get_bool(saved, "hidden", berth->is_put_away);
        }
    }
    stand_boards(editor);
}
