#include "editor/panels/captions.h"

#include "base/math.h"
#include "editor/panels/compass.h"

enum { TOAST_SECONDS = 5 };

static const ens_ui_color PLATE = 0x14161AB8;

void ens_draw_label(ens_ui *ui, const ens_tool_label *label, ens_ui_point at) {
    const uint8_t *rgba = label->color;
    ens_ui_style style = {.size = ens_ui_theme_of(ui)->small_size,
                          .color = (uint32_t)rgba[0] << 24 | (uint32_t)rgba[1] << 16 |
                                   (uint32_t)rgba[2] << 8 | 0xFF,
                          .align = ENS_UI_CENTER};
    style.color = ens_ui_mix(style.color, 0xFFFFFFFF, 0.35F);
    float width = fminf(ens_ui_text_width(ui, label->text, &style), 180) + 10;
    ens_ui_rect plate = {at.x + ENS_LABEL_INDENT - 4, at.y - 8.5F, width, 17};
    ens_ui_fill(ui, plate, 4, PLATE);
    ens_ui_draw_text(ui, ens_ui_inset(plate, 4, 0), label->text, &style);
}

static ens_ui_point in_points(const ens_view *view, ens_ui_rect viewport, float x, float y) {
    return (ens_ui_point){viewport.x + x / view->scale, viewport.y + y / view->scale};
}

static void record(ens_ui *ui, const char *kind, const char *label, ens_ui_point at) {
    ens_ui_record(ui, kind, label, (ens_ui_rect){at.x - 1, at.y - 1, 2, 2}, NULL);
}

static void draw_labels(ens_editor *editor, ens_ui *ui, ens_ui_rect viewport) {
    const ens_tool_picture *picture = &editor->viewport.picture;
    for (size_t i = 0; i < picture->label_count; i++) {
        const ens_tool_label *label = &picture->labels[i];
        ens_ui_point at = in_points(&editor->view, viewport, label->x, label->y);
        if (!label->is_handle) ens_draw_label(ui, label, at);
        record(ui, label->is_handle ? "handle" : "marker", label->text, at);
    }
}

/* The camera, so that a test can work out the pixel of any place in the world. */
static void record_camera(ens_editor *editor, ens_ui *ui, ens_ui_rect viewport) {
    ens_camera camera = ens_view_camera(&editor->view);
    ens_buffer text = {.alloc = editor->alloc};
    ens_json_writer writer = {.out = &text};
    ens_write_object(&writer, NULL);
    ens_write_vec3(&writer, "eye", camera.eye);
    ens_write_vec3(&writer, "target", camera.target);
    ens_write_vec3(&writer, "up", camera.up);
    ens_write_number(&writer, "fov", camera.fov);
    ens_write_number(&writer, "orthoHeight", camera.ortho_height);
    ens_write_object_end(&writer);
    ens_ui_record(ui, "camera", "Lens", viewport, ens_buffer_text(&text));
    ens_buffer_free(&text);
}

void ens_draw_toast(ens_editor *editor, ens_ui *ui, ens_ui_rect viewport) {
    size_t count = ens_log_count(editor->workspace);
    if (count == 0) return;
    ens_viewport *state = &editor->viewport;
    ens_log_line line = ens_log_at(editor->workspace, count - 1);
    if (line.number != state->toast_number) {
        state->toast_number = line.number;
        state->toast_until = ens_ui_time(ui) + TOAST_SECONDS;
    }
    double left = state->toast_until - ens_ui_time(ui);
    if (left <= 0) return;
    ens_ui_wake_in(ui, left);

    static const float margin = 10, icon = 30;
    float width = fminf(ens_ui_text_width(ui, line.text, NULL) + 2, viewport.width - 8 * margin);
    float height = fminf(ens_ui_wrapped_height(ui, width, line.text, NULL), viewport.height / 3);
    ens_ui_rect plate = {.width = icon + width + margin, .height = height + margin};
    plate.x = viewport.x + (viewport.width - plate.width) / 2;
    plate.y = viewport.y + viewport.height - plate.height - margin;
    ens_ui_fill(ui, plate, 6, ens_ui_theme_of(ui)->popup);
    ens_ui_record(ui, "toast", "Toast", plate, line.text);
    ens_ui_draw_icon(ui, ens_ui_cut_left(&plate, icon), ens_log_icon(line.level), 0,
                     ens_log_color(ui, line.level));
    ens_ui_draw_wrapped(ui, (ens_ui_rect){plate.x, plate.y + margin / 2, width, height}, line.text,
                        NULL);
}

void ens_draw_captions(ens_editor *editor, ens_ui *ui, ens_ui_rect viewport) {
    ens_ui_clip(ui, viewport);
    ens_ui_scope_named(ui, "Viewport");
    draw_labels(editor, ui, viewport);
    record_camera(editor, ui, viewport);
    ens_draw_compass(&editor->view, ui, ens_free_middle(editor, viewport),
                     editor->viewport.hovered_knob);
    if (!editor->studio.is_open) ens_draw_toast(editor, ui, viewport);
    ens_ui_end(ui);
    ens_ui_end(ui);
}
