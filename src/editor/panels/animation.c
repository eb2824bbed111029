/* The clock that clips, spins and waves run on. */
#include "editor/panels/actions.h"

#include <math.h>

enum { SPAN_SECONDS = 20 };

void ens_build_animation(void *user, ens_ui *ui) {
    ens_editor *editor = user;
    bool is_run = ens_is_on_trial(editor);
    double time =
        is_run ? ens_trial_status_of(editor->trial).time : ens_workspace_time(editor->workspace);
    /* The bar grows with the time, a span at once, so that its far end is not reached by playing.
     */
    double end = SPAN_SECONDS * fmax(ceil(time / SPAN_SECONDS), 1);
    ens_ui_row(ui, &(ens_ui_box){.padding = ens_ui_theme_of(ui)->padding});
    ens_action_button(editor, ui, ENS_DO_REWIND);
    ens_action_button(editor, ui, ENS_DO_PLAY);
    ens_ui_number_options scrubbing = {.max = end, .step = 0.01, .unit = "s"};
    double shown = round(100 * time) / 100;
    ens_ui_next_disabled(ui, is_run);
    if (ens_ui_slider(ui, "Time", &shown, &scrubbing) != ENS_UI_UNCHANGED) {
        editor->playback.is_playing = false;
        ens_set_time(editor->workspace, shown);
    }
    ens_ui_label(ui, "Speed", &(ens_ui_style){.color = ens_ui_theme_of(ui)->text_dim});
    ens_ui_next_size(ui, 72, 0);
    ens_ui_number(ui, "Speed", &editor->playback.speed,
                  &(ens_ui_number_options){.min = 0.05, .max = 10, .step = 0.05, .unit = "×"});
    ens_ui_end(ui);
}
