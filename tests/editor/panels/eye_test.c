/* What one eye of a headset sees of the boards and the labels. */
#include "editor/panels/seat.h"

#include "base/math.h"
#include "editor/panels/panels.h"
#include "render/stage.h"

enum { WIDTH = 640, HEIGHT = 360 };

static void *get_proc(void *user, const char *name) {
    (void)user;
    return stage_function(name);
}

static ens_pixels look(ens_editor *editor, const ens_view *view) {
    ens_renderer *renderer = editor->presenter.renderer;
    ens_texture target = ens_texture_make(renderer, WIDTH, HEIGHT, NULL);
    ens_frame eye = {WIDTH, HEIGHT, ens_view_camera(view), .target = target, .no_shadows = true};
    assert_true(ens_draw_studio(editor, eye));

    const ens_overlay_vertex cover[] = {{{0, 0}, {0, 0}, {255, 255, 255, 255}},
                                        {{2 * WIDTH, 0}, {2, 0}, {255, 255, 255, 255}},
                                        {{0, 2 * HEIGHT}, {0, 2}, {255, 255, 255, 255}}};
    ens_overlay overlay = {.vertices = cover, .vertex_count = 3, .texture = target};
    ens_frame copy = {WIDTH, HEIGHT, .overlays = &overlay, .overlay_count = 1, .no_scene = true};
    ens_pixels pixels = ens_render_pixels(renderer, &copy, NULL);
    assert_non_null(pixels.rgba);
    ens_texture_free(renderer, target);
    return pixels;
}

static const uint8_t *color_at(const ens_pixels *pixels, const ens_view *view, ens_vec3 place,
                               int right) {
    float x, y;
    assert_true(ens_view_project(view, place, &x, &y));
    assert_in_range((int)x + right, 0, WIDTH - 1);
    assert_in_range((int)y, 0, HEIGHT - 1);
    return &pixels->rgba[4 * ((size_t)y * WIDTH + (size_t)(x + (float)right))];
}

/* A point's label is green, and the rest is grey. These pixels lie clear of its mark. */
static bool has_writing(const ens_pixels *pixels, const ens_view *view, ens_vec3 place, int side) {
    bool is_green = false;
    for (int right = 10; right < 24; right++) {
        const uint8_t *color = color_at(pixels, view, place, side * right);
        is_green |= color[1] > color[0] + 25;
    }
    return is_green;
}

static void boards_and_labels_stand_in_the_world(void **state) {
    (void)state;
    const ens_vec3 markers[] = {{0, 3, 0}, {0, 7, 3}};
    seat *at = seat_make("'pieces': [{'id': 'a', 'mesh': 'crate'}], 'points':"
                         " [{'id': 'moor', 'at': [0, 3, 0]}, {'id': 'crown', 'at': [0, 7, 3]}]");
    at->services.get_proc = get_proc;
    at->screen = (ens_screen){.width = 200, .height = 120, .scale = 0.25F};
    assert_true(seat_start(at));
    ens_editor *editor = at->editor;
    ens_tools_options(editor->tools)->shows_grid = false;
    assert_true(ens_wear_studio(editor, true));
    editor->studio.room =
        (ens_pose){{20, 0, 0}, ens_quat_about((ens_vec3){0, 1, 0}, 90), {3, 3, 3}};
    ens_studio_look(editor, (ens_station){.at = {0, ENS_STUDIO_HEAD_HEIGHT, 0}});
    seat_frame(at);

    ens_view view = editor->view;
    view.width = WIDTH;
    view.height = HEIGHT;
    view.fov = 45; /* only the middle of what a headset sees, so that the labels can be read */
    ens_pixels pixels = look(editor, &view);
    for (size_t i = 0; i < ENS_COUNT(markers); i++) {
        assert_true(has_writing(&pixels, &view, markers[i], 1));
        assert_false(has_writing(&pixels, &view, markers[i], -1));
    }

    /* The room's (x, y, z) is the world's (20 + 3z, 3y, -3x). The list's end is empty. */
    ens_board *outliner = &editor->studio.items[ens_board_of(ENS_PANEL_OUTLINER)];
    ens_vec3 place = ens_board_place(outliner, (ens_ui_point){140, outliner->height - 20});
    const uint8_t *seen =
        color_at(&pixels, &view, (ens_vec3){20 + 3 * place.z, 3 * place.y, -3 * place.x}, 0);
    ens_ui_color panel = ens_ui_theme_of(editor->ui)->panel;
    for (int i = 0; i < 3; i++) assert_near(seen[i], (uint8_t)(panel >> (24 - 8 * i)), 1);
    ens_pixels_free(&pixels);
    seat_free(at);
}

int main(void) {
    const struct CMUnitTest tests[] = {test_in_folder(boards_and_labels_stand_in_the_world)};
    return cmocka_run_group_tests(tests, stage_open, stage_close);
}
