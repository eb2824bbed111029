#include "editor/panels/visor.h"

#include "base/text.h"

#define HALF_EYE_SPAN 0.032

static ens_pose pose_at(ens_vec3 at) {
    return (ens_pose){at, {0, 0, 0, 1}, {1, 1, 1}};
}

static void turn_head(ens_headset *headset, double left, double up) {
    headset->head.rotation = ens_quat_from_degrees((ens_vec3){up, left, 0});
    ens_mat4 head = ens_mat4_from_pose(&headset->head);
    for (size_t i = 0; i < 2; i++) {
        headset->eyes[i].pose = headset->head;
        headset->eyes[i].pose.at =
            ens_mat4_point(&head, (ens_vec3){i ? HALF_EYE_SPAN : -HALF_EYE_SPAN, 0, 0});
    }
}

void visor_put_on(visor *it, seat *at) {
    const int width = at->screen.width / 2, height = at->screen.height;
    *it = (visor){at, .right = &it->headset.main_hand, .left = &it->headset.off_hand};
    it->headset = (ens_headset){
        pose_at((ens_vec3){0, 1.6, 0}),
        {{.frustum = {-1.2, 0.8, -1.1, 0.9}, .width = width, .height = height},
         {.frustum = {-0.8, 1.2, -1.1, 0.9}, .x = width, .width = width, .height = height}},
        {true, pose_at((ens_vec3){0.2, 1.25, -0.3}), .grip = pose_at((ens_vec3){0.2, 1.25, -0.3})},
        {true, pose_at((ens_vec3){-0.3, 1.2, -0.4}), .grip = pose_at((ens_vec3){-0.3, 1.2, -0.4})}};
    turn_head(&it->headset, 0, 0);
    at->screen.headset = &it->headset;
    visor_frames(it, 2);
}

void visor_take_off(visor *it) {
    it->at->screen.headset = NULL;
    visor_frames(it, 1);
}

void visor_frames(visor *it, int count) {
    for (int i = 0; i < count; i++) {
        it->at->screen.time += 0.05;
        it->at->wish = it->at->app.frame(it->at->app.user, &it->at->screen);
    }
}

void visor_look(visor *it, double left, double up) {
    turn_head(&it->headset, left, up);
    visor_frames(it, 1);
}

ens_vec3 visor_in_world(const visor *it, ens_vec3 in_room) {
    ens_mat4 room = ens_room_matrix(&it->at->editor->studio);
    return ens_mat4_point(&room, in_room);
}

ens_vec3 visor_in_room(const visor *it, ens_vec3 in_world) {
    ens_mat4 room = ens_room_matrix(&it->at->editor->studio), inverse;
    assert_true(ens_mat4_invert_affine(&room, &inverse));
    return ens_mat4_point(&inverse, in_world);
}

void visor_stand(visor *it, ens_vec3 at) {
    it->at->editor->studio.room = pose_at(at);
    visor_frames(it, 1);
}

void visor_move(visor *it, ens_controller *hand, ens_vec3 in_room) {
    hand->ray.at = hand->grip.at = in_room;
    visor_frames(it, 1);
}

void visor_aim(visor *it, ens_controller *hand, ens_vec3 in_world, double clockwise) {
    ens_vec3 way = ens_vec3_sub(visor_in_room(it, in_world), hand->ray.at);
    double up = atan2(way.y, hypot(way.x, way.z)), left = atan2(-way.x, -way.z);
    hand->ray.rotation =
        ens_quat_from_degrees((ens_vec3){up * 180 / ENS_PI, left * 180 / ENS_PI, -clockwise});
    visor_frames(it, 1);
}

void visor_hold(visor *it, ens_controller *hand, unsigned buttons) {
    hand->buttons = buttons;
    visor_frames(it, 1);
}

void visor_tap(visor *it, ens_controller *hand, ens_controller_button button) {
    unsigned before = hand->buttons;
    visor_hold(it, hand, before | (unsigned)button);
    visor_hold(it, hand, before);
}

void visor_lean(visor *it, ens_controller *hand, double x, double y) {
    hand->stick_x = x;
    hand->stick_y = y;
    visor_frames(it, 1);
}

/* Of several, the one in front. */
static const ens_board *board_with(const visor *it, const char *query, ens_ui_entry *entry) {
    const ens_boards *boards = &it->at->editor->studio.boards;
    const ens_board *best = NULL;
    for (const ens_board *board = boards->items; board < boards->items + boards->count; board++) {
        if (board->is_hidden || (best && best->layer >= board->layer)) continue;
        if (ens_ui_find(board->ui, query, entry)) best = board;
    }
    return best && ens_ui_find(best->ui, query, entry) ? best : NULL;
}

bool visor_shows(const visor *it, const char *query) {
    return board_with(it, query, &(ens_ui_entry){0}) != NULL;
}

ens_vec3 visor_find(const visor *it, const char *query) {
    ens_ui_entry entry = {0};
    const ens_board *board = board_with(it, query, &entry);
    if (!board || ens_ui_is_empty(entry.rect)) {
        fail_msg("no board shows \"%s\"", query);
        return (ens_vec3){0};
    }
    ens_ui_rect rect = ens_board_points(board, entry.rect);
    ens_ui_point middle = {rect.x + rect.width / 2, rect.y + rect.height / 2};
    return visor_in_world(it, ens_board_place(board, middle));
}

void visor_click(visor *it, const char *query) {
    ens_controller *hand = it->at->editor->wearer.swaps_hands ? it->left : it->right;
    it->at->screen.time += 1; /* so that it is no double click */
    visor_aim(it, hand, visor_find(it, query), 0);
    visor_tap(it, hand, ENS_CONTROLLER_TRIGGER);
}

ens_vec3 visor_label(const visor *it, const char *text) {
    const ens_tool_picture *picture = &it->at->editor->viewport.picture;
    for (size_t i = 0; i < picture->label_count; i++) {
        if (ens_same(picture->labels[i].text, text)) return picture->labels[i].at;
    }
    fail_msg("nothing is labelled \"%s\"", text);
    return (ens_vec3){0};
}
