/* Draws what an ens_ui made: flat, or on a board. This is ensemble::ui_present, so that
 * ensemble::ui needs no renderer.
 *
 *     while (ens_ui_pass(ui, &screen)) build_widgets(ui);
 *     if (ens_ui_output_of(ui)->changed) ens_ui_present(&presenter, ui, &screen, &report);
 *
 * Present each ens_ui before the next one that shares its atlas runs its passes.
 */
#ifndef ENS_UI_PRESENT_H
#define ENS_UI_PRESENT_H

#include "ui/board.h"

/* The renderer and the atlas are borrowed. */
typedef struct ens_ui_presenter {
    ens_renderer *renderer;
    ens_ui_atlas *atlas;
    ens_texture texture;
} ens_ui_presenter;

/* Gives the atlas its texture, so do this before the first pass. Stopping takes a zeroed one. */
bool ens_ui_presenter_start(ens_ui_presenter *presenter, ens_renderer *renderer,
                            ens_ui_atlas *atlas, ens_report *report);
void ens_ui_presenter_stop(ens_ui_presenter *presenter);

/* Sends the glyphs that are new. The two below do so themselves: this is for giving the overlays of
 * an ens_ui_output to a frame of your own. */
bool ens_ui_upload(const ens_ui_presenter *presenter, ens_report *report);

/* Draws the widgets' last frame over black, into the screen's framebuffer. */
bool ens_ui_present(const ens_ui_presenter *presenter, const ens_ui *ui, const ens_screen *screen,
                    ens_report *report);

/* The same into the board's texture, which is made or resized as needed, and which you may free.
 * ens_boards_overlays then puts it in a scene. */
bool ens_ui_present_board(const ens_ui_presenter *presenter, ens_board *board, ens_report *report);

#endif
