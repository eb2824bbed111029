/* Boards and their ray, with no renderer. Each board is one metre square, at 100 points a metre. */
#include "support/support.h"

#include "base/math.h"
#include "ui/board.h"

enum { NEAR, FAR, BOARDS, PRIMARY = 1 << ENS_PRIMARY };

/* The top half of a board is a canvas, and a field lies below that. */
typedef struct panel {
    ens_event last_move;
    int presses, releases, leaves, blurs;
    float wheel;
    char text[32];
} panel;

static ens_ui_atlas *atlas;
static ens_board items[BOARDS];
static panel panels[BOARDS];
static ens_boards boards;
static double now;

static void build(ens_ui *ui, panel *state) {
    ens_ui_next_rect(ui, (ens_ui_rect){0, 0, 100, 50});
    const ens_event *event = ens_ui_canvas(ui, "Canvas").event;
    if (event && event->kind == ENS_EVENT_MOVE) state->last_move = *event;
    if (event && event->kind == ENS_EVENT_WHEEL) state->wheel += event->dy;
    state->presses += event && event->kind == ENS_EVENT_PRESS;
    state->releases += event && event->kind == ENS_EVENT_RELEASE;
    state->leaves += event && event->kind == ENS_EVENT_LEAVE;
    state->blurs += event && event->kind == ENS_EVENT_BLUR;
    ens_ui_next_rect(ui, (ens_ui_rect){0, 60, 100, 30});
    ens_ui_text_result typed = ens_ui_text_field(ui, "Name", state->text, NULL);
    if (typed.change == ENS_UI_FINISHED)
        snprintf(state->text, sizeof state->text, "%s", typed.text);
}

static void run_frame(void) {
    now += 1;
    for (size_t i = 0; i < BOARDS; i++) {
        const ens_screen screen = ens_board_screen(&items[i], now);
        while (ens_ui_pass(items[i].ui, &screen)) build(items[i].ui, &panels[i]);
    }
}

/* The near board spans X from -0.5 to 0.5 at Z = -2, and the far one from 0 to 1 at Z = -3. */
static int set_up(void **state) {
    (void)state;
    atlas = ens_ui_atlas_make(NULL);
    for (size_t i = 0; i < BOARDS; i++) {
        items[i] = (ens_board){
            ens_ui_make(&(ens_ui_desc){.atlas = atlas}), 100, 100, .scale = 2, .point_size = 0.01,
            .at = {0.5 * (double)i, 0, -2.0 - (double)i}};
        panels[i] = (panel){0};
    }
    boards = (ens_boards){.items = items, .count = BOARDS};
    run_frame();
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    for (size_t i = 0; i < BOARDS; i++) ens_ui_free(items[i].ui);
    ens_ui_atlas_free(atlas);
    return 0;
}

static bool cast(ens_board_ray ray) {
    ray.time = now;
    bool taken = ens_boards_point(&boards, &ray);
    run_frame();
    return taken;
}

/* A ray along -Z. */
static bool point(double x, double y, unsigned buttons) {
    return cast((ens_board_ray){{x, y, 0}, {0, 0, -7}, .buttons = buttons});
}

static void click(double x, double y) {
    point(x, y, PRIMARY);
    point(x, y, 0);
}

static bool type(const char *text) {
    bool taken = ens_boards_type(&boards, &(ens_event){ENS_EVENT_TEXT, now, .text = text});
    run_frame();
    return taken;
}

static void assert_pointer(size_t board, double x, double y) {
    assert_near(panels[board].last_move.x, x, 1e-3);
    assert_near(panels[board].last_move.y, y, 1e-3);
}

static void the_nearest_board_gets_the_ray_in_its_texels(void **state) {
    (void)state;
    assert_true(point(0.25, 0.25, 0));
    assert_pointer(NEAR, 150, 50);
    assert_pointer(FAR, 0, 0);
    assert_true(cast((ens_board_ray){{0.75, 0.4, 0}, {0, 0, -1}, .wheel = {0, 2}}));
    assert_pointer(FAR, 150, 20);
    assert_int_equal(panels[NEAR].leaves, 1);
    assert_true(panels[FAR].wheel == 2 && panels[NEAR].wheel == 0);

    items[NEAR].is_hidden = true;
    assert_true(point(0.25, 0.25, 0));
    assert_pointer(FAR, 50, 50);
    assert_false(point(2, 0, 0));
    assert_false(cast((ens_board_ray){{0.25, 0, 0}, .direction = {0, 0, 1}}));
    assert_false(cast((ens_board_ray){{0.25, 0, 0}, .direction = {0}}));
    assert_false(cast((ens_board_ray){{NAN, 0, 0}, .direction = {0, 0, -1}}));
}

static void a_turned_board_is_met_where_it_stands(void **state) {
    (void)state;
    items[NEAR].rotation = ens_quat_about((ens_vec3){0, 1, 0}, 90); /* faces +X; its right is -Z */
    assert_true(cast((ens_board_ray){{3, 0.1, -2.3}, .direction = {-1, 0, 0}}));
    assert_pointer(NEAR, 160, 80);
    ens_vec3 corner = ens_board_place(&items[NEAR], (ens_ui_point){0, 0});
    assert_near(ens_vec3_length(ens_vec3_sub(corner, (ens_vec3){0, 0.5, -1.5})), 0, 1e-9);
}

static void a_drag_stays_with_its_board(void **state) {
    (void)state;
    point(0, 0.25, PRIMARY);
    assert_true(point(0.9, 0.25, PRIMARY));
    assert_pointer(NEAR, 280, 50);
    assert_true(cast((ens_board_ray){.direction = {1, 0, 0}, .buttons = PRIMARY}));
    assert_pointer(NEAR, 280, 50);
    assert_pointer(FAR, 0, 0);
    assert_true(point(0.9, 0.25, 0));
    assert_true(panels[NEAR].presses == 1 && panels[NEAR].releases == 1);
    assert_true(panels[FAR].presses == 0 && panels[FAR].releases == 0);
    assert_pointer(FAR, 180, 50);
}

static void a_drag_that_began_on_no_board_is_left_alone(void **state) {
    (void)state;
    assert_false(point(2, 0, PRIMARY));
    assert_false(point(0, 0.25, PRIMARY));
    assert_false(point(0, 0.25, 0));
    assert_int_equal(panels[NEAR].presses + panels[NEAR].releases, 0);
}

static void hiding_a_board_or_losing_the_window_ends_a_drag(void **state) {
    (void)state;
    point(-0.25, 0.25, PRIMARY);
    items[NEAR].is_hidden = true;
    assert_false(point(-0.25, 0.25, PRIMARY));
    assert_int_equal(panels[NEAR].blurs, 1);
    point(0.75, 0.25, 0);
    point(0.75, 0.25, PRIMARY);
    ens_boards_type(&boards, &(ens_event){.kind = ENS_EVENT_BLUR});
    assert_false(point(2, 0, 0));
    assert_true(panels[FAR].blurs == 1 && panels[FAR].releases == 0);
}

static void keys_follow_the_last_press(void **state) {
    (void)state;
    assert_false(type("lost"));
    click(-0.25, -0.25);
    point(0.75, -0.25, 0);
    assert_true(type("near"));
    click(0.75, -0.25);
    assert_string_equal(panels[NEAR].text, "near");
    assert_true(type("far"));

    items[NEAR].keeps_focus = true;
    click(-0.25, 0.25);
    click(0.5, -0.6); /* the far one's bar */
    assert_true(type("ther"));
    click(2, 0);
    assert_string_equal(panels[FAR].text, "farther");
    assert_false(type("lost"));
}

static void the_bar_carries_its_board(void **state) {
    (void)state;
    assert_true(point(-0.4, -0.6, PRIMARY));
    point(0.6, 0.4, PRIMARY);
    assert_near(ens_vec3_length(ens_vec3_sub(items[NEAR].at, (ens_vec3){1, 1, -2})), 0, 1e-6);

    /* A quarter turn to the left: the gripped place is 2 m along -X, and the board faces +X. */
    ens_board_ray ray = {.direction = {-1, 0, 0}, .buttons = PRIMARY};
    cast(ray);
    assert_near(ens_vec3_length(ens_vec3_sub(items[NEAR].at, (ens_vec3){-2, 0.6, -0.4})), 0, 1e-6);
    ray.wheel.y = 1;
    cast(ray);
    assert_near(items[NEAR].at.x, -2.16, 1e-6);
    point(0.6, 0.4, 0);
    ens_vec3 left = items[NEAR].at;
    point(0.7, 0.4, 0);
    assert_true(ens_vec3_equal(items[NEAR].at, left));
    assert_int_equal(panels[NEAR].presses, 0);
}

static void boards_are_drawn_from_the_farthest_on(void **state) {
    (void)state;
    const ens_overlay *overlays = NULL;
    assert_int_equal(ens_boards_overlays(&boards, (ens_vec3){0}, &overlays), 0);
    items[NEAR].texture.slot = 1;
    items[FAR].texture.slot = 2;
    assert_int_equal(ens_boards_overlays(&boards, (ens_vec3){0}, &overlays), 4);
    assert_true(overlays[0].texture.slot == 2 && overlays[2].texture.slot == 1);
    const ens_overlay_vertex *corner = &overlays[0].vertices[0];
    assert_true(corner->uv[0] == 0 && corner->uv[1] == 0);
    assert_true(corner->at[0] == -0.5F && corner->at[1] == 0.5F && overlays[0].origin.z == -3);
    ens_boards_overlays(&boards, (ens_vec3){0, 0, -9}, &overlays);
    assert_int_equal(overlays[0].texture.slot, 1);
}

#define board_test(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        board_test(the_nearest_board_gets_the_ray_in_its_texels),
        board_test(a_turned_board_is_met_where_it_stands),
        board_test(a_drag_stays_with_its_board),
        board_test(a_drag_that_began_on_no_board_is_left_alone),
        board_test(hiding_a_board_or_losing_the_window_ends_a_drag),
        board_test(keys_follow_the_last_press),
        board_test(the_bar_carries_its_board),
        board_test(boards_are_drawn_from_the_farthest_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
