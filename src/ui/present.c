#include "ui/present.h"

#include "base/report.h"

bool ens_ui_presenter_start(ens_ui_presenter *presenter, ens_renderer *renderer,
                            ens_ui_atlas *atlas, ens_report *report) {
    *presenter = (ens_ui_presenter){0};
    if (!atlas) return ens_report_out_of_memory(report);
    int side = ens_ui_atlas_side(atlas);
    ens_texture texture = ens_texture_make(renderer, side, side, report);
    if (texture.slot == 0) return false;
    ens_ui_atlas_set_texture(atlas, texture);
    *presenter = (ens_ui_presenter){renderer, atlas, texture};
    return true;
}

void ens_ui_presenter_stop(ens_ui_presenter *presenter) {
    ens_texture_free(presenter->renderer, presenter->texture);
    *presenter = (ens_ui_presenter){0};
}

bool ens_ui_upload(const ens_ui_presenter *presenter, ens_report *report) {
    ens_ui_texels dirty = ens_ui_atlas_take_dirty(presenter->atlas);
    ens_pixels pixels = {.rgba = dirty.rgba, .width = dirty.width, .height = dirty.height};
    if (dirty.height == 0 ||
        ens_texture_write(presenter->renderer, presenter->texture, 0, dirty.y, &pixels)) {
        return true;
    }
    ens_ui_atlas_set_texture(presenter->atlas, presenter->texture); /* to try them all again */
    return ens_report_error(report, "graphics-failed", NULL, "the glyphs could not be uploaded");
}

static bool draw(const ens_ui_presenter *presenter, const ens_ui *ui, ens_frame frame,
                 ens_report *report) {
    const ens_ui_output *output = ens_ui_output_of(ui);
    frame.no_scene = true;
    frame.overlays = output->overlays;
    frame.overlay_count = output->overlay_count;
    return ens_ui_upload(presenter, report) && ens_render(presenter->renderer, &frame, report);
}

bool ens_ui_present(const ens_ui_presenter *presenter, const ens_ui *ui, const ens_screen *screen,
                    ens_report *report) {
    ens_frame frame = {screen->width, screen->height, .framebuffer = screen->framebuffer};
    return draw(presenter, ui, frame, report);
}

bool ens_ui_present_board(const ens_ui_presenter *presenter, ens_board *board, ens_report *report) {
    const ens_screen screen = ens_board_screen(board, 0);
    if (board->texture.slot == 0 || board->texture_width != screen.width ||
        board->texture_height != screen.height) {
        ens_texture_free(presenter->renderer, board->texture);
        board->texture = ens_texture_make(presenter->renderer, screen.width, screen.height, report);
        if (board->texture.slot == 0) return false;
        board->texture_width = screen.width;
        board->texture_height = screen.height;
    }
    ens_frame frame = {screen.width, screen.height, .target = board->texture};
    return draw(presenter, board->ui, frame, report);
}
