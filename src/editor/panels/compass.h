/* The axes in the viewport's corner, with a knob at each of their six ends. 0 is no knob. */
#ifndef ENS_EDITOR_PANELS_COMPASS_H
#define ENS_EDITOR_PANELS_COMPASS_H

#include "editor/tools/view.h"
#include "ui/ui.h"

int ens_knob_at(const ens_view *view, ens_ui_rect viewport, ens_ui_point at);

/* From the opposite side, if it looks from that one already. */
void ens_look_from_knob(ens_view *view, int number);

void ens_draw_compass(const ens_view *view, ens_ui *ui, ens_ui_rect viewport, int hovered);

#endif
