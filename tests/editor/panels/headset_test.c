/* The editor in a made-up headset. */
#include "editor/panels/visor.h"

#include "editor/panels/actions.h"

enum {
    TRIGGER = ENS_CONTROLLER_TRIGGER,
    GRIP = ENS_CONTROLLER_GRIP,
};

#define YARD                                                                                       \
    "'pieces': [{ 'id': 'a', 'mesh': 'crate', 'at': [0, 0, 0] },"                                  \
    "{ 'id': 'b', 'mesh': 'crate', 'at': [-6, 0, -6] }],"                                          \
    "'points': [{ 'id': 'spawn', 'kind': 'spawn', 'at': [3, 0, -5] }]"

static const ens_vec3 face_of_a = {0, 0.25, 0.5}, feet = {0, 0, 0};

#define assert_place(actual, x, y, z)                                                              \
    assert_near(ens_distance((actual), (ens_vec3){x, y, z}), 0, 1e-6)

static seat *enter(visor *it) {
    visor_put_on(it, seat_open(YARD));
    return it->at;
}

/* Four metres before the piece "a". */
static seat *enter_yard(visor *it) {
    enter(it);
    visor_stand(it, (ens_vec3){0, 0, 4});
    return it->at;
}

static double scale_of(const visor *it) {
    return it->at->editor->studio.room.scale.x;
}

static void grab_a(visor *it) {
    visor_aim(it, it->right, face_of_a, 0);
    visor_hold(it, it->right, GRIP);
    visor_frames(it, 4);
    assert_true(ens_tools_is_dragging(it->at->editor->tools));
}

static void assert_untouched(const seat *at) {
    assert_false(ens_has_draft(at->workspace));
    assert_null(ens_undo_name(at->workspace));
    assert_piece_at(at->workspace, "a", 0, 0, 0);
}

static void it_starts_at_a_table_and_leaves_the_window_as_it_was(void **state) {
    (void)state;
    seat *at = seat_open(YARD);
    ens_view view = at->editor->view;
    ens_station inspector = at->editor->studio.berths[ens_board_of(ENS_PANEL_INSPECTOR)].own;
    visor it;
    visor_put_on(&it, at);
    for (int i = 0; i < 2; i++) {
        ens_vec3 piece = visor_in_room(&it, (ens_vec3){-6.0 * i, 0, -6.0 * i});
        assert_near(piece.y, 1.05, 1e-6);
        assert_near(hypot(piece.x, piece.z + 1), 0, 0.8);
    }
    assert_true(visor_shows(&it, "Controls/Pointing hand"));
    visor_click(&it, "Controls/Put away");
    assert_false(visor_shows(&it, "Controls/Pointing hand"));
    visor_click(&it, "Wrist/Controls");
    assert_true(visor_shows(&it, "Controls/Pointing hand"));

    assert_false(at->wish.leave_headset);
    visor_click(&it, "Leave VR");
    assert_true(at->wish.leave_headset);
    visor_take_off(&it);
    assert_false(at->wish.leave_headset || at->editor->studio.is_open);
    assert_true(at->wish.drew && ens_view_equal(&view, &at->editor->view));
    assert_true(seat_shows(at, "Palette/crate"));
    assert_true(ens_vec3_equal(
        inspector.at, at->editor->studio.berths[ens_board_of(ENS_PANEL_INSPECTOR)].own.at));
    seat_free(at);
}

static void a_far_piece_is_left_off_the_table(void **state) {
    (void)state;
    ens_buffer level = {0};
    ens_buffer_add_string(&level, "'pieces': [{ 'id': 'far', 'mesh': 'crate', 'at': [900, 0, 0] }");
    for (int i = 0; i < 36; i++) {
        ens_buffer_format(&level, ", { 'id': 'p%d', 'mesh': 'crate', 'at': [%d, 0, %d] }", i,
                          i % 6 * 4, i / 6 * 4);
    }
    ens_buffer_add_string(&level, "]");
    visor it;
    visor_put_on(&it, seat_open(level.bytes));
    ens_buffer_free(&level);
    assert_in_range(scale_of(&it), 15, 50);
    assert_near(ens_distance(visor_in_room(&it, (ens_vec3){10, 0, 10}), (ens_vec3){0, 1.05, -1}), 0,
                0.2);
    seat_free(it.at);
}

static void a_mesh_from_the_hand_is_placed_and_typed_at(void **state) {
    (void)state;
    visor it;
    seat *at = enter_yard(&it);
    ens_vec3 before = visor_find(&it, "Palette/pump");
    assert_near(ens_distance(visor_in_room(&it, before), it.left->ray.at), 0, 0.45);
    visor_move(&it, it.left, (ens_vec3){-0.35, 1.1, -0.4});
    assert_place(ens_vec3_sub(visor_find(&it, "Palette/pump"), before), -0.05, -0.1, 0);

    visor_click(&it, "Palette/pump");
    visor_aim(&it, it.right, (ens_vec3){2, 0, 1}, 0);
    visor_lean(&it, it.right, -1, 0);
    visor_lean(&it, it.right, 0, 0);
    visor_tap(&it, it.right, ENS_CONTROLLER_TRIGGER);
    visor_tap(&it, it.right, ENS_CONTROLLER_UPPER);
    assert_int_equal(ens_tools_mode(at->editor->tools), ENS_TOOL_SELECT);
    assert_field(at, "/pieces/2/at/0", "2");
    assert_field(at, "/pieces/2/at/2", "1");
    assert_field(at, "/pieces/2/rot", "[0,15,0]");

    assert_false(visor_shows(&it, "Backspace"));
    visor_click(&it, "Inspector/Rotation/Y");
    static const char *const keys[] = {"Keyboard/4", "Keyboard/0", "Keyboard/Enter"};
    for (size_t i = 0; i < ENS_COUNT(keys); i++) visor_click(&it, keys[i]);
    assert_field(at, "/pieces/2/rot", "[0,40,0]");
    visor_tap(&it, it.left, ENS_CONTROLLER_LOWER);
    assert_field(at, "/pieces/2/rot", "[0,15,0]");
    visor_tap(&it, it.left, ENS_CONTROLLER_UPPER);
    visor_click(&it, "Wrist/Save");
    assert_contains(seat_read(at, "/level.json"), "[0, 40, 0]");
    seat_free(at);
}

static void a_shaky_click_is_a_click_and_the_manipulator_works_at_any_scale(void **state) {
    (void)state;
    visor it;
    seat *at = enter_yard(&it);
    visor_aim(&it, it.right, face_of_a, 0);
    assert_string_equal(ens_tools_hovered(at->editor->tools).key, "a");
    assert_near(at->editor->wearer.reach,
                ens_distance(visor_in_room(&it, face_of_a), it.right->ray.at), 1e-6);
    assert_place(visor_label(&it, "spawn"), 3, visor_label(&it, "spawn").y, -5);
    visor_hold(&it, it.right, TRIGGER);
    visor_aim(&it, it.right, (ens_vec3){0.04, 0.25, 0.5}, 0);
    visor_look(&it, 10, -15);
    assert_false(ens_tools_is_dragging(at->editor->tools));
    visor_hold(&it, it.right, 0);
    assert_true(ens_is_selected(at->workspace, desk_piece(at->workspace, "a")));

    for (int round = 0; round < 2; round++) {
        ens_vec3 head = visor_in_world(&it, it.headset.head.at),
                 handle = visor_label(&it, "move x");
        ens_vec3 piece = {2.0 * round, 0, 0};
        double degrees = ens_distance(handle, piece) / ens_distance(head, piece) * 180 / ENS_PI;
        assert_in_range(degrees, 4, 12);
        visor_aim(&it, it.right, handle, 0);
        visor_hold(&it, it.right, TRIGGER);
        visor_aim(&it, it.right, ens_vec3_add(handle, (ens_vec3){2, 0, 0}), 0);
        visor_hold(&it, it.right, 0);
        assert_piece_at(at->workspace, "a", piece.x + 2, 0, 0);
        visor_look(&it, 0, -30);
        visor_tap(&it, it.right, ENS_CONTROLLER_STICK);
        assert_true((scale_of(&it) > 1) == (round == 0));
    }

    visor_hold(&it, it.left, TRIGGER);
    visor_move(&it, it.left, (ens_vec3){-0.6, 0.6, 0});
    visor_click(&it, "Controls/Put away");
    visor_aim(&it, it.right, (ens_vec3){-6, 0.25, -5.5}, 0);
    visor_tap(&it, it.right, ENS_CONTROLLER_TRIGGER);
    assert_int_equal(ens_selection(at->workspace).count, 2);
    seat_free(at);
}

static void a_grab_moves_and_turns_in_one_step(void **state) {
    (void)state;
    visor it;
    seat *at = enter_yard(&it);
    grab_a(&it);
    assert_untouched(at);
    visor_move(&it, it.right, (ens_vec3){1.2, 1.25, -0.3});
    visor_aim(&it, it.right, (ens_vec3){1, 0.25, 0.5}, 44);
    visor_lean(&it, it.right, 1, 0);
    assert_true(ens_has_draft(at->workspace));
    assert_near(scale_of(&it), 1, 0);
    visor_lean(&it, it.right, 0, 0);
    visor_hold(&it, it.right, 0);
    assert_field(at, "/pieces/0/at", "[1,0,0]");
    assert_field(at, "/pieces/0/rot", "[0,-60,0]");
    visor_tap(&it, it.left, ENS_CONTROLLER_LOWER);
    assert_untouched(at);

    /* Pointed down, it slides nearer and does not sink. Raised, it lifts; and the stick pushes. */
    visor_move(&it, it.right, (ens_vec3){0, 1.25, -0.3});
    grab_a(&it);
    visor_aim(&it, it.right, (ens_vec3){0, 0.25, 2.5}, 0);
    assert_piece_at(at->workspace, "a", 0, 0, 2);
    visor_aim(&it, it.right, (ens_vec3){0, 1.25, -9}, 0);
    assert_piece_at(at->workspace, "a", 0, 1, 0);
    visor_lean(&it, it.right, 0, -1);
    visor_frames(&it, 10);
    assert_piece_at(at->workspace, "a", 0, 1, -2); /* 3.35 m times 2 ^ (1.2 * 0.55) is 5.3 */
    visor_lean(&it, it.right, 0, 0);
    visor_tap(&it, it.right, ENS_CONTROLLER_UPPER);
    visor_hold(&it, it.right, 0);
    assert_untouched(at);

    /* With no snapping it is fixed to the hand. */
    visor_click(&it, "Wrist/Snap");
    visor_move(&it, it.right, (ens_vec3){0, 0.25, -0.3});
    grab_a(&it);
    visor_aim(&it, it.right, face_of_a, 90);
    visor_hold(&it, it.right, 0);
    assert_field(at, "/pieces/0/rot", "[0,0,-90]");
    assert_field(at, "/pieces/0/at", "[-0.25,0.25,0]");
    seat_free(at);
}

static void a_lost_controller_writes_nothing(void **state) {
    (void)state;
    visor it;
    seat *at = enter_yard(&it);
    for (int drag = 0; drag < 4; drag++) {
        if (drag == 0 || drag == 3) {
            grab_a(&it);
            visor_aim(&it, it.right, (ens_vec3){2, 0.25, 0.5}, 0);
        } else {
            ens_vec3 from =
                drag == 1 ? visor_label(&it, "move x") : visor_find(&it, "Inspector/Position/X");
            visor_aim(&it, it.right, from, 0);
            visor_hold(&it, it.right, TRIGGER);
            visor_aim(&it, it.right, ens_vec3_add(from, (ens_vec3){drag == 1 ? 1 : 0.1, 0, 0}), 0);
            visor_aim(&it, it.right, ens_vec3_add(from, (ens_vec3){drag == 1 ? 2 : 0.2, 0, 0}), 0);
        }
        assert_true(ens_has_draft(at->workspace));
        if (drag == 3) break;
        it.right->is_tracked = false;
        visor_frames(&it, 1);
        assert_untouched(at);

        /* It comes back with the button still down, which starts nothing. */
        it.right->is_tracked = true;
        visor_frames(&it, 4);
        visor_aim(&it, it.right, (ens_vec3){-1, 0, 0}, 0);
        visor_hold(&it, it.right, 0);
        assert_untouched(at);
        assert_int_equal(ens_selection(at->workspace).count, 1);
    }
    visor_take_off(&it);
    assert_untouched(at);
    seat_free(at);
}

static void the_stick_teleports_and_turns(void **state) {
    (void)state;
    visor it;
    seat *at = enter_yard(&it);
    /* Thrown level at 10 m/s from 1.225 m, it falls for half a second. */
    visor_move(&it, it.left, (ens_vec3){2, 1.225, 0});
    visor_lean(&it, it.left, 0, -1);
    assert_place(visor_in_world(&it, feet), 0, 0, 4);
    assert_false(visor_shows(&it, "Palette/pump"));
    visor_lean(&it, it.left, 0, 0);
    assert_near(ens_distance(visor_in_world(&it, feet), (ens_vec3){2, 0, -1}), 0, 0.03);

    /* No one stands on a wall, or lands after a cancel. */
    visor_stand(&it, (ens_vec3){0, 0, 2});
    visor_move(&it, it.left, (ens_vec3){0, 0.4, 0});
    visor_lean(&it, it.left, 0, -1);
    visor_lean(&it, it.left, 0, 0);
    visor_move(&it, it.left, (ens_vec3){2, 1, 0});
    visor_lean(&it, it.left, 0, -1);
    visor_tap(&it, it.right, ENS_CONTROLLER_UPPER);
    visor_lean(&it, it.left, 0, 0);
    assert_place(visor_in_world(&it, feet), 0, 0, 2);

    it.headset.head.at.x = 0.5;
    for (int i = 0; i < 3; i++) {
        visor_lean(&it, it.left, 1, 0);
        visor_frames(&it, 1);
        visor_lean(&it, it.left, 0, 0);
    }
    assert_place(visor_in_world(&it, (ens_vec3){0.5, 0, 0}), 0.5, 0, 2);
    assert_place(visor_in_world(&it, (ens_vec3){0.5, 0, -1}), 1.5, 0, 2);

    /* From the table it goes down into the level. */
    visor_tap(&it, it.right, ENS_CONTROLLER_STICK);
    visor_move(&it, it.right, visor_in_room(&it, (ens_vec3){-3, 2, -2}));
    visor_aim(&it, it.right, (ens_vec3){-3, 0, -2}, 0);
    visor_lean(&it, it.right, 0, -1);
    visor_lean(&it, it.right, 0, 0);
    assert_near(scale_of(&it), 1, 0);
    assert_place(visor_in_world(&it, (ens_vec3){0.5, 0, 0}), -3, 0, -2);
    seat_free(at);
}

static void the_grips_carry_turn_and_scale_the_world(void **state) {
    (void)state;
    visor it;
    seat *at = enter_yard(&it);
    visor_hold(&it, it.left, GRIP);
    visor_move(&it, it.left, (ens_vec3){-0.3, 1.2, 0});
    assert_place(visor_in_world(&it, feet), 0, 0, 3.6);
    visor_hold(&it, it.left, 0);

    /* The second comes a moment after the first, which is on a piece. */
    visor_move(&it, it.right, (ens_vec3){0.3, 1.2, 0});
    visor_aim(&it, it.right, face_of_a, 0);
    visor_hold(&it, it.right, GRIP);
    visor_hold(&it, it.left, GRIP);
    visor_move(&it, it.left, (ens_vec3){0, 1, 0.1});
    visor_move(&it, it.right, (ens_vec3){0, 1, -0.1});
    assert_near(scale_of(&it), 3, 1e-9);
    assert_place(visor_in_world(&it, it.left->grip.at), -0.3, 1.2, 3.6);
    assert_place(visor_in_world(&it, it.right->grip.at), 0.3, 1.2, 3.6);
    assert_int_equal(ens_selection(at->workspace).count, 0);
    it.left->buttons = it.right->buttons = 0;
    visor_move(&it, it.left, (ens_vec3){-0.3, 1.2, -0.4});
    visor_move(&it, it.right, (ens_vec3){0.2, 1.25, -0.3});

    visor_click(&it, "Life size");
    assert_near(scale_of(&it), 1, 0);
    ens_vec3 stood = visor_in_world(&it, feet);
    assert_near(stood.y, 0, 1e-6);
    visor_click(&it, "Tabletop");
    assert_true(scale_of(&it) > 4);
    visor_click(&it, "Life size");
    assert_place(visor_in_world(&it, feet), stood.x, stood.y, stood.z);
    seat_free(at);
}

static void boards_and_dialogs_come_to_where_the_user_faces(void **state) {
    (void)state;
    visor it;
    seat *at = enter_yard(&it);
    ens_vec3 menu = visor_in_room(&it, visor_find(&it, "File"));
    visor_look(&it, 180, 0);
    seat_key(at, 's', ENS_CTRL | ENS_SHIFT);
    visor_frames(&it, 1);
    assert_true(visor_in_room(&it, visor_find(&it, "Save the level/Cancel")).z > 1);
    visor_click(&it, "Save the level/Cancel");
    assert_int_equal(at->editor->documents.dialog, ENS_NO_DIALOG);
    ens_do(at->editor, ENS_DO_OPEN);
    visor_frames(&it, 1);
    for (int i = 0; i < 2; i++) visor_tap(&it, it.right, ENS_CONTROLLER_UPPER);
    assert_int_equal(at->editor->documents.dialog, ENS_NO_DIALOG);

    visor_tap(&it, it.left, ENS_CONTROLLER_STICK);
    assert_place(visor_in_room(&it, visor_find(&it, "File")), -menu.x, menu.y, -menu.z);
    visor_look(&it, 0, 0);
    visor_click(&it, "Boards here");
    assert_place(visor_in_room(&it, visor_find(&it, "File")), menu.x, menu.y, menu.z);

    visor_aim(&it, it.right, face_of_a, 0);
    visor_tap(&it, it.right, ENS_CONTROLLER_LOWER);
    visor_click(&it, "Selection/Delete");
    assert_field(at, "/pieces/0/id", "'b'");
    seat_free(at);
}

static void walk_and_the_view_menu_take_the_user_there(void **state) {
    (void)state;
    visor it;
    seat *at = enter(&it);
    visor_click(&it, "Walk");
    assert_null(at->editor->walking.walk);
    assert_near(scale_of(&it), 1, 0);
    assert_near(ens_distance(visor_in_world(&it, feet), (ens_vec3){3, 0, -5}), 0, 0.1);

    desk_select(at->workspace, desk_piece(at->workspace, "b"));
    seat_key(at, 'f', 0);
    visor_frames(&it, 1);
    ens_vec3 piece = visor_in_room(&it, (ens_vec3){-6, 0, -6});
    assert_near(piece.x, 0, 1e-6);
    assert_in_range(-piece.z, 1, 4);
    seat_free(at);
}

static void the_hands_swap_and_one_is_enough(void **state) {
    (void)state;
    visor it;
    seat *at = enter_yard(&it);
    visor_click(&it, "Swap hands");
    visor_frames(&it, 1);
    assert_near(ens_distance(visor_in_room(&it, visor_find(&it, "Leave VR")), it.right->ray.at), 0,
                0.15);

    it.left->is_tracked = false;
    visor_frames(&it, 1);
    visor_tap(&it, it.right, ENS_CONTROLLER_TRIGGER);
    visor_click(&it, "Palette/pump");
    assert_non_null(ens_tools_placing(at->editor->tools));
    seat_free(at);
}

static double random_part(test_random *random) {
    return test_between(random, -1, 1);
}

/* Whatever the hands do, and whatever a broken tracker says. */
static void flailing_leaves_a_sound_room(void **state) {
    (void)state;
    visor it;
    seat *at = enter(&it);
    test_random random = {7};
    for (int i = 0; i < 300; i++) {
        ens_controller *hand = test_below(&random, 3) ? it.right : it.left;
        ens_vec3 place = {random_part(&random), random_part(&random), random_part(&random)};
        switch (test_below(&random, 8)) {
        case 0: visor_move(&it, hand, ens_along((ens_vec3){0, 1.2, -0.3}, place, 0.3)); break;
        case 1: visor_lean(&it, hand, round(place.x), round(place.y)); break;
        case 2: visor_aim(&it, hand, place, 90 * place.x); break;
        case 3: visor_aim(&it, hand, face_of_a, 0); break;
        case 4:
            hand->is_tracked = place.x > -0.8;
            hand->grip.at.x = place.y > 0.8 ? NAN : hand->ray.at.x;
            it.headset.head.at.y = place.z > 0.8 ? INFINITY : 1.6;
            visor_frames(&it, 1);
            break;
        default: visor_hold(&it, hand, place.x > 0 ? 1U << test_below(&random, 5) : 0);
        }
        assert_true(isfinite(ens_vec3_length(visor_in_world(&it, feet))) && scale_of(&it) > 0);
    }
    visor_take_off(&it);
    assert_false(ens_has_draft(at->workspace));
    seat_free(at);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(it_starts_at_a_table_and_leaves_the_window_as_it_was),
        test_in_folder(a_far_piece_is_left_off_the_table),
        test_in_folder(a_mesh_from_the_hand_is_placed_and_typed_at),
        test_in_folder(a_shaky_click_is_a_click_and_the_manipulator_works_at_any_scale),
        test_in_folder(a_grab_moves_and_turns_in_one_step),
        test_in_folder(a_lost_controller_writes_nothing),
        test_in_folder(the_stick_teleports_and_turns),
        test_in_folder(the_grips_carry_turn_and_scale_the_world),
        test_in_folder(boards_and_dialogs_come_to_where_the_user_faces),
        test_in_folder(walk_and_the_view_menu_take_the_user_there),
        test_in_folder(the_hands_swap_and_one_is_enough),
        test_in_folder(flailing_leaves_a_sound_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
