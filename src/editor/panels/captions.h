/* What is written over the viewport: the tools' labels, a compass, and the log's latest line. */
#ifndef ENS_EDITOR_PANELS_CAPTIONS_H
#define ENS_EDITOR_PANELS_CAPTIONS_H

#include "editor/panels/panels.h"

void ens_draw_captions(ens_editor *editor, ens_ui *ui, ens_ui_rect viewport);

/* Two parts of those. The toast is the log's newest line, at the bottom of `viewport`. */
void ens_draw_label(ens_ui *ui, const ens_tool_label *label, ens_ui_point at);
void ens_draw_toast(ens_editor *editor, ens_ui *ui, ens_ui_rect viewport);

#endif
