#include "ui/board.h"

#include "base/math.h"
#include "base/memory.h"
#include "base/text.h"
#include "ui/widget.h"

/* Points beyond which a ray that grazes a board's plane says nothing of use. */
#define FAR_OUT 1e5

/* A notch pushes a held board this part of its distance away, within these metres. */
#define PUSH 0.08
#define NEAREST_GRIP 0.15
#define FARTHEST_GRIP 1000.0

/* ---- Geometry ---- */

static float scale_of(const ens_board *board) {
    return board->scale > 0 ? board->scale : 1;
}

ens_screen ens_board_screen(const ens_board *board, double time) {
    float scale = scale_of(board);
    return (ens_screen){
        .width = (int)ens_clamp(roundf(board->width * scale), 1, ENS_MAX_FRAME_SIDE),
        .height = (int)ens_clamp(roundf(board->height * scale), 1, ENS_MAX_FRAME_SIDE),
        .scale = scale,
        .time = time,
    };
}

/* From points about its middle, with Y downward, to the scene. */
static ens_mat4 matrix_of(const ens_board *board) {
    double size = board->point_size > 0 ? board->point_size : 0.001;
    ens_pose pose = {board->at, ens_quat_normalize(board->rotation), {size, -size, size}};
    return ens_mat4_from_pose(&pose);
}

ens_vec3 ens_board_place(const ens_board *board, ens_ui_point point) {
    ens_mat4 matrix = matrix_of(board);
    return ens_mat4_point(&matrix,
                          (ens_vec3){point.x - board->width / 2, point.y - board->height / 2, 0});
}

/* Where the ray meets the board's plane, on the board or off it. */
static bool meet(const ens_board *board, const ens_board_ray *ray, ens_ui_point *point,
                 double *distance) {
    ens_mat4 matrix = matrix_of(board), inverse;
    if (!ens_mat4_invert_affine(&matrix, &inverse)) return false;
    ens_vec3 from = ens_mat4_point(&inverse, ray->origin);
    ens_vec3 way = ens_mat4_direction(&inverse, ens_vec3_normalize(ray->direction));
    if (!(from.z * way.z < 0)) return false;
    *distance = -from.z / way.z;
    ens_vec3 at = ens_vec3_add(from, ens_vec3_scale(way, *distance));
    if (!(fabs(at.x) < FAR_OUT && fabs(at.y) < FAR_OUT)) return false;
    *point = (ens_ui_point){(float)at.x + board->width / 2, (float)at.y + board->height / 2};
    return true;
}

ens_ui_rect ens_board_points(const ens_board *board, ens_ui_rect texels) {
    float scale = scale_of(board);
    return (ens_ui_rect){texels.x / scale, texels.y / scale, texels.width / scale,
                         texels.height / scale};
}

static ens_ui_rect face_of(const ens_board *board) {
    return ens_ui_is_empty(board->face) ? (ens_ui_rect){0, 0, board->width, board->height}
                                        : board->face;
}

ens_ui_rect ens_board_bar(const ens_board *board) {
    ens_ui_rect face = face_of(board);
    return (ens_ui_rect){face.x + (face.width - ENS_BOARD_BAR_WIDTH) / 2, face.y + face.height,
                         ENS_BOARD_BAR_WIDTH, ENS_BOARD_BAR_HEIGHT};
}

static size_t list_parts(const ens_board *board, bool with_notes, ens_ui_rect *parts) {
    size_t count = 0;
    ens_ui_rect face = parts[count++] = face_of(board);
    for (size_t i = 0; i < ens_ui_entry_count(board->ui) && count < ENS_MOST_BOARD_PARTS; i++) {
        ens_ui_entry entry = ens_ui_entry_at(board->ui, i);
        bool is_note = ens_same(entry.kind, "tooltip") || ens_same(entry.kind, "toast");
        if (!ens_same(entry.kind, "popup") && !(with_notes && is_note)) continue;
        ens_ui_rect rect = ens_board_points(board, entry.rect), both = ens_ui_intersect(rect, face);
        if (both.width < rect.width - 1 || both.height < rect.height - 1) parts[count++] = rect;
    }
    return count;
}

size_t ens_board_parts(const ens_board *board, ens_ui_rect parts[ENS_MOST_BOARD_PARTS]) {
    return list_parts(board, true, parts);
}

static bool is_on_face(const ens_board *board, ens_ui_point point) {
    if (!ens_ui_contains((ens_ui_rect){0, 0, board->width, board->height}, point)) return false;
    ens_ui_rect parts[ENS_MOST_BOARD_PARTS];
    for (size_t count = list_parts(board, false, parts); count > 0; count--) {
        if (ens_ui_contains(parts[count - 1], point)) return true;
    }
    return false;
}

static bool is_on_bar(const ens_board *board, ens_ui_point point) {
    return !board->has_no_bar && ens_ui_contains(ens_board_bar(board), point) &&
           !is_on_face(board, point);
}

static size_t count_of(const ens_boards *boards) {
    return boards->count < ENS_MOST_BOARDS ? boards->count : ENS_MOST_BOARDS;
}

/* ---- The ray ---- */

static void send(const ens_boards *boards, const ens_board_ray *ray, ens_event event) {
    const ens_board *board = boards->pointed;
    if (!board || boards->is_on_bar) return;
    event.time = ray->time;
    event.modifiers = ray->modifiers;
    event.x = boards->pointer.x * scale_of(board);
    event.y = boards->pointer.y * scale_of(board);
    ens_ui_event(board->ui, &event);
}

static void move_pointer(ens_boards *boards, const ens_board_ray *ray, ens_ui_point to) {
    float scale = scale_of(boards->pointed);
    float dx = (to.x - boards->pointer.x) * scale, dy = (to.y - boards->pointer.y) * scale;
    boards->pointer = to;
    if (dx != 0 || dy != 0) send(boards, ray, (ens_event){ENS_EVENT_MOVE, .dx = dx, .dy = dy});
}

static double heading_of(const ens_board_ray *ray) {
    return ens_atan2_degrees(ray->direction.x, ray->direction.z);
}

/* The frontmost that the ray meets; with none, the results are left alone. */
static ens_board *find_hit(const ens_boards *boards, const ens_board_ray *ray,
                           ens_ui_point *pointer, double *least) {
    ens_board *nearest = NULL;
    for (ens_board *board = boards->items; board < boards->items + count_of(boards); board++) {
        ens_ui_point point;
        double distance = 0;
        if (board->is_hidden || board->is_dimmed || !meet(board, ray, &point, &distance)) continue;
        if (!is_on_face(board, point) && !is_on_bar(board, point)) continue;
        if (nearest &&
            (board->layer == nearest->layer ? distance >= *least : board->layer < nearest->layer)) {
            continue;
        }
        nearest = board;
        *pointer = point;
        *least = distance;
    }
    return nearest;
}

bool ens_boards_are_hit(const ens_boards *boards, const ens_board_ray *ray) {
    return find_hit(boards, ray, &(ens_ui_point){0}, &(double){0}) != NULL;
}

static void hover(ens_boards *boards, const ens_board_ray *ray) {
    ens_ui_point pointer = {0};
    ens_board *nearest = find_hit(boards, ray, &pointer, &boards->grip_distance);
    boards->grip_heading = heading_of(ray);
    bool on_bar = nearest && is_on_bar(nearest, pointer);
    if (nearest != boards->pointed || on_bar != boards->is_on_bar) {
        send(boards, ray, (ens_event){.kind = ENS_EVENT_LEAVE});
        boards->pointed = nearest;
        boards->is_on_bar = on_bar;
        boards->pointer = pointer;
        send(boards, ray, (ens_event){.kind = ENS_EVENT_MOVE});
    } else if (nearest) {
        move_pointer(boards, ray, pointer);
    }
}

/* The gripped place stays on the ray, and the board turns with it about the vertical. */
static void carry(ens_boards *boards, const ens_board_ray *ray) {
    ens_board *board = boards->pointed;
    double length = ens_vec3_length(ray->direction);
    if (!(length > 0) || !isfinite(length + ens_vec3_length(ray->origin))) return;
    if (ray->wheel.y != 0) {
        double pushed = boards->grip_distance * pow(1 + PUSH, ray->wheel.y);
        boards->grip_distance = ens_clamp(pushed, NEAREST_GRIP, FARTHEST_GRIP);
    }
    ens_quat turn = ens_quat_about((ens_vec3){0, 1, 0}, heading_of(ray) - boards->grip_heading);
    board->rotation = ens_quat_mul(turn, ens_quat_normalize(board->rotation));
    boards->grip_heading = heading_of(ray);
    ens_vec3 wanted =
        ens_vec3_add(ray->origin, ens_vec3_scale(ray->direction, boards->grip_distance / length));
    ens_vec3 gripped = ens_board_place(board, boards->pointer);
    board->at = ens_vec3_add(board->at, ens_vec3_sub(wanted, gripped));
}

static void follow(ens_boards *boards, const ens_board_ray *ray) {
    ens_board *board = boards->pointed;
    ens_ui_point point;
    double distance = 0;
    if (!board) return;
    if (board->is_hidden) {
        send(boards, ray, (ens_event){.kind = ENS_EVENT_BLUR});
        boards->pointed = NULL;
    } else if (boards->is_on_bar) {
        carry(boards, ray);
    } else if (meet(board, ray, &point, &distance)) {
        move_pointer(boards, ray, point);
    }
}

void ens_boards_focus(ens_boards *boards, ens_board *board, double time) {
    static const ens_event_kind click_elsewhere[] = {ENS_EVENT_PRESS, ENS_EVENT_RELEASE,
                                                     ENS_EVENT_LEAVE, ENS_EVENT_BLUR};
    const ens_board *last = boards->focused;
    boards->focused = board;
    if (!last || last == board) return;
    for (size_t i = 0; i < ENS_COUNT(click_elsewhere); i++) {
        ens_event event = {click_elsewhere[i], time, .x = (float)-FAR_OUT, .y = (float)-FAR_OUT};
        ens_ui_event(last->ui, &event);
    }
}

bool ens_boards_point(ens_boards *boards, const ens_board_ray *ray) {
    unsigned before = boards->buttons;
    (before ? follow : hover)(boards, ray);
    ens_board *board = boards->pointed;
    boards->buttons = ray->buttons & ((2U << ENS_MIDDLE) - 1);
    if (boards->buttons && !before && !(board && (board->keeps_focus || boards->is_on_bar))) {
        ens_boards_focus(boards, board, ray->time);
    }
    for (ens_button button = ENS_PRIMARY; button <= ENS_MIDDLE; button++) {
        if (!((before ^ boards->buttons) >> button & 1)) continue;
        ens_event_kind kind = boards->buttons >> button & 1 ? ENS_EVENT_PRESS : ENS_EVENT_RELEASE;
        send(boards, ray, (ens_event){kind, .button = button});
    }
    if (ray->wheel.x != 0 || ray->wheel.y != 0) {
        send(boards, ray, (ens_event){ENS_EVENT_WHEEL, .dx = ray->wheel.x, .dy = ray->wheel.y});
    }
    if (before && !boards->buttons) hover(boards, ray);
    return board != NULL;
}

bool ens_boards_type(ens_boards *boards, const ens_event *event) {
    bool has_focus = boards->focused && !boards->focused->is_hidden;
    if (event->kind == ENS_EVENT_BLUR) {
        boards->buttons = 0;
        for (size_t i = 0; i < count_of(boards); i++) ens_ui_event(boards->items[i].ui, event);
    } else if (has_focus) {
        ens_event moved = *event;
        bool is_pointed = boards->pointed == boards->focused;
        moved.x = is_pointed ? boards->pointer.x * scale_of(boards->focused) : (float)-FAR_OUT;
        moved.y = is_pointed ? boards->pointer.y * scale_of(boards->focused) : (float)-FAR_OUT;
        ens_ui_event(boards->focused->ui, &moved);
    }
    return has_focus;
}

/* ---- Triangles ---- */

static ens_overlay_vertex vertex_at(const ens_board *board, float x, float y, ens_ui_color color) {
    ens_vec3 at = ens_vec3_sub(ens_board_place(board, (ens_ui_point){x, y}), board->at);
    return (ens_overlay_vertex){
        {(float)at.x, (float)at.y, (float)at.z},
        {x / board->width, y / board->height},
        {(uint8_t)(color >> 24), (uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color}};
}

/* Returns how many vertices. */
static size_t shape_parts(ens_board *board) {
    static const int corners[] = {0, 1, 3, 0, 3, 2};
    ens_ui_rect parts[ENS_MOST_BOARD_PARTS];
    size_t count = 6 * ens_board_parts(board, parts);
    for (size_t i = 0; i < count; i++) {
        ens_ui_rect part = parts[i / 6];
        board->quads[i] = vertex_at(board, part.x + (corners[i % 6] & 1 ? part.width : 0),
                                    part.y + (corners[i % 6] & 2 ? part.height : 0),
                                    board->is_dimmed ? 0x808080FF : 0xFFFFFFFF);
    }
    return count;
}

/* A fan around the middle of a line with round ends. It is thinner than what can be gripped. */
static void shape_bar(ens_board *board, ens_ui_color color) {
    enum { CORNERS = ENS_BOARD_BAR_VERTICES / 3, STEPS_AN_END = CORNERS / 2 - 1 };
    const float radius = ENS_BOARD_BAR_HEIGHT / 6, reach = ENS_BOARD_BAR_WIDTH / 2 - 3 * radius;
    const ens_ui_rect grip = ens_board_bar(board);
    const float x = grip.x + grip.width / 2, y = grip.y + grip.height / 2;
    for (int i = 0; i < CORNERS; i++) {
        bool is_left = i > STEPS_AN_END;
        ens_sin_cos way = ens_sin_cos_degrees(180.0 * (i - is_left) / STEPS_AN_END);
        float across = (float)way.sin * radius + (is_left ? -reach : reach);
        ens_overlay_vertex *triangle = &board->bar[3 * (size_t)i];
        triangle[0] = vertex_at(board, x, y, color);
        triangle[1] = vertex_at(board, x + across, y - (float)way.cos * radius, color);
        board->bar[(3 * i + ENS_BOARD_BAR_VERTICES - 1) % ENS_BOARD_BAR_VERTICES] = triangle[1];
    }
}

static ens_ui_color bar_color(const ens_boards *boards, const ens_board *board) {
    const ens_ui_theme *theme = ens_ui_theme_of(board->ui);
    if (boards->pointed == board && boards->is_on_bar) {
        return boards->buttons ? theme->accent_hover : theme->text_on_accent;
    }
    return boards->focused == board ? theme->accent : theme->text_dim;
}

static double remoteness(const ens_board *board, ens_vec3 eye) {
    ens_ui_rect face = face_of(board);
    ens_ui_point middle = {face.x + face.width / 2, face.y + face.height / 2};
    return ens_vec3_length(ens_vec3_sub(ens_board_place(board, middle), eye));
}

static bool is_in_front(const ens_board *board, const ens_board *other, ens_vec3 eye) {
    if (board->layer != other->layer) return board->layer > other->layer;
    return remoteness(board, eye) < remoteness(other, eye);
}

size_t ens_boards_overlays(ens_boards *boards, ens_vec3 eye, const ens_overlay **overlays) {
    ens_board *order[ENS_MOST_BOARDS];
    size_t count = 0;
    for (ens_board *board = boards->items; board < boards->items + count_of(boards); board++) {
        if (board->is_hidden || board->texture.slot == 0) continue;
        size_t at = count++;
        for (; at > 0 && is_in_front(order[at - 1], board, eye); at--) {
            order[at] = order[at - 1];
        }
        order[at] = board;
    }
    /* The ray goes through the scene's draws, so they hide no board either. */
    for (size_t i = 0; i < count; i++) {
        ens_board *board = order[i];
        size_t vertices = shape_parts(board);
        bool has_bar = !board->has_no_bar && !ens_ui_stats_of(board->ui).popups;
        shape_bar(board, bar_color(boards, board));
        boards->overlays[2 * i] = (ens_overlay){ENS_IN_FRONT, board->quads, vertices,
                                                .texture = board->texture, .origin = board->at};
        boards->overlays[2 * i + 1] = (ens_overlay){
            ENS_IN_FRONT, board->bar, has_bar ? ENS_COUNT(board->bar) : 0, .origin = board->at};
    }
    *overlays = boards->overlays;
    return 2 * count;
}
