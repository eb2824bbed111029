#include "editor/panels/seat.h"

#include "base/math.h"
#include "editor/panels/actions.h"

#define YARD                                                                                       \
    "'pieces': [{'id': 'floor', 'mesh': 'crate', 'at': [0, -1, 0], 'scale': [20, 1, 20]},"         \
    "{'id': 'box', 'mesh': 'crate', 'at': [6, 0, 6]}],"                                            \
    "'points': [{'id': 'start', 'kind': 'spawn', 'at': [-4, 0, 4]}]"

static ens_player player_of(const seat *at) {
    assert_non_null(at->editor->walking.walk);
    return ens_sim_player(at->editor->walking.walk->sim);
}

static void hold(seat *at, int key, double seconds) {
    seat_send(at, (ens_event){ENS_EVENT_KEY_DOWN, .key = key});
    for (long i = lround(seconds * 4); i > 0; i--) {
        at->screen.time += 0.25;
        seat_frame(at);
    }
    seat_send(at, (ens_event){ENS_EVENT_KEY_UP, .key = key});
}

static void point_at(seat *at, ens_vec3 place) {
    ens_ui_entry viewport;
    float x, y;
    assert_true(ens_ui_find(at->editor->ui, "Viewport", &viewport));
    assert_true(ens_view_project(&at->editor->view, place, &x, &y));
    seat_point(at, (ens_ui_point){viewport.rect.x + x, viewport.rect.y + y});
    seat_frame(at);
}

static void look_north(seat *at) {
    ens_view_look_from(&at->editor->view, (ens_vec3){0, 40, 40}, (ens_vec3){0});
}

static void it_starts_at_the_pointer_and_leaves_all_as_it_was(void **state) {
    (void)state;
    test_heap heap = {0};
    seat *at = seat_make(YARD);
    at->alloc = test_allocator(&heap);
    assert_true(seat_start(at));
    desk_move(at->workspace, "box", 2, 0, -2);
    seat_select(at, "box");
    look_north(at);
    point_at(at, (ens_vec3){2, 0, 1});
    char *text = strdup(ens_workspace_text(at->workspace, NULL));
    ens_view view = at->editor->view;
    ens_revisions revisions = ens_workspace_revisions(at->workspace);

    size_t blocks[3];
    for (size_t round = 0; round < ENS_COUNT(blocks); round++) {
        seat_key(at, 'f', ENS_SHIFT);
        assert_near(player_of(at).position.x, 2, 0.1);
        assert_near(player_of(at).position.z, 1, 0.1);
        assert_int_equal(at->wish.cursor, ENS_CURSOR_LOCKED);
        /* The box is in the way only where the unsaved edit put it. */
        hold(at, 'w', 1);
        assert_near(player_of(at).position.z, -1.2, 0.05);
        /* Each of these would edit, and the last one is still down when the walk ends. */
        seat_key(at, ENS_KEY_DELETE, 0);
        seat_key(at, 'z', ENS_CTRL);
        seat_key(at, 's', ENS_CTRL);
        seat_send(at, (ens_event){ENS_EVENT_MOVE, .dx = 200});
        seat_send(at, (ens_event){.kind = ENS_EVENT_PRESS});
        seat_send(at, (ens_event){.kind = ENS_EVENT_RELEASE});
        seat_send(at, (ens_event){ENS_EVENT_WHEEL, .dy = 3});
        seat_send(at, (ens_event){ENS_EVENT_KEY_DOWN, .key = ENS_KEY_UP});
        seat_key(at, ENS_KEY_ESCAPE, 0);
        seat_send(at, (ens_event){ENS_EVENT_KEY_DOWN, .key = ENS_KEY_UP, .is_repeat = true});
        seat_send(at, (ens_event){ENS_EVENT_KEY_UP, .key = ENS_KEY_UP});
        seat_frame(at);
        assert_null(at->editor->walking.walk);
        assert_int_not_equal(at->wish.cursor, ENS_CURSOR_LOCKED);
        blocks[round] = heap.live_blocks;
    }
    assert_int_equal(blocks[2], blocks[1]);
    assert_string_equal(ens_workspace_text(at->workspace, NULL), text);
    assert_int_equal(ens_workspace_revisions(at->workspace).any, revisions.any);
    assert_true(ens_view_equal(&at->editor->view, &view));
    assert_true(ens_is_selected(at->workspace, desk_piece(at->workspace, "box")));
    assert_true(ens_is_modified(at->workspace));
    seat_key(at, 'z', ENS_CTRL);
    assert_false(ens_is_modified(at->workspace));

    seat_key(at, 'f', ENS_SHIFT);
    assert_non_null(at->editor->walking.walk);
    seat_free(at);
    assert_int_equal(heap.live_blocks, 0);
    free(text);
}

static void the_toolbar_and_the_menu_ask_where(void **state) {
    (void)state;
    seat *at = seat_open(YARD);
    look_north(at);
    seat_click(at, "Toolbar/Walk");
    assert_true(at->editor->walking.is_aiming);
    point_at(at, (ens_vec3){6, 1, 6});
    seat_send(at, (ens_event){.kind = ENS_EVENT_PRESS});
    seat_send(at, (ens_event){.kind = ENS_EVENT_RELEASE});
    seat_frame(at);
    hold(at, 0, 0.5);
    assert_string_equal(player_of(at).support_id, "box");
    assert_int_equal(ens_selection(at->workspace).count, 0);
    seat_key(at, ENS_PAD_MENU, 0);

    seat_click(at, "View");
    seat_click(at, "View/Walk");
    assert_true(at->editor->walking.is_aiming);
    seat_key(at, ENS_KEY_ENTER, 0);
    assert_near(player_of(at).position.x, -4, 1e-9);

    /* A change on disk comes into the walk. */
    hold(at, 'd', 0.5);
    seat_write(
        at, "/level.json",
        "{'name': 'level', " DESK_KIT
        ", 'pieces': [{'id': 'pit', 'mesh': 'crate', 'at': [0, -2, 0], 'scale': [20, 1, 20]}]}");
    seat_send(at, (ens_event){.kind = ENS_EVENT_FILES_CHANGED});
    hold(at, 0, 1);
    assert_string_equal(player_of(at).support_id, "pit");
    assert_near(player_of(at).position.x, -2, 0.2);

    seat_send(at, (ens_event){.kind = ENS_EVENT_CLOSE});
    seat_frame(at);
    assert_true(at->wish.quit && !at->editor->walking.walk);
    seat_free(at);
}

static void the_backdrop_is_ground_enough(void **state) {
    (void)state;
    seat *at = seat_open("'pieces': [{'id': 'box', 'mesh': 'crate'}]");
    look_north(at);
    point_at(at, (ens_vec3){3, 0, 3});
    seat_key(at, 'f', ENS_SHIFT);
    assert_contains(seat_value(at, "Walk/Notice"), "no ground");
    seat_key(at, ENS_KEY_ESCAPE, 0);

    ens_do(at->editor, ENS_DO_LAND_BACKDROP);
    assert_true(ens_set_site(at->workspace, (ens_insertion){{300, 0, 200}, {0, 30, 0}, 1}));
    ens_scene *scene = ens_workspace_scene(at->workspace);
    ens_mat4 box = ens_describe(scene, ens_find_piece(scene, "box")).matrix, walked;
    ens_vec3 base = ens_mat4_column(&box, 3);
    ens_view_look_from(&at->editor->view, ens_vec3_add(base, (ens_vec3){0, 30, 10}), base);
    point_at(at, ens_vec3_add(base, (ens_vec3){3, 0, 3}));
    seat_key(at, 'f', ENS_SHIFT);
    hold(at, 'd', 0.5);
    hold(at, 0, 0.5);
    ens_player player = player_of(at);
    double ground;
    assert_true(ens_world_ground_height(ens_workspace_world(at->workspace), player.position.x,
                                        player.position.z, &ground));
    assert_true(player.grounded && fabs(ground) > 1 && player.position.x > 303);
    assert_near(player.position.y, ground, 0.2);
    ens_world *world = ens_live_world(at->editor->walking.walk->live);
    assert_true(ens_entity_matrix(world, ens_find_entity(world, "box"), &walked));
    for (size_t i = 0; i < 16; i++) assert_near(walked.m[i], box.m[i], 1e-6);
    seat_free(at);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(it_starts_at_the_pointer_and_leaves_all_as_it_was),
        test_in_folder(the_toolbar_and_the_menu_ask_where),
        test_in_folder(the_backdrop_is_ground_enough),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
