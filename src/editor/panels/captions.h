/* What is written over the viewport: the tools' labels, a compass, and the log's latest line. */
#ifndef ENS_EDITOR_PANELS_CAPTIONS_H
#define ENS_EDITOR_PANELS_CAPTIONS_H

#include "editor/panels/panels.h"

void ens_draw_captions(ens_editor *editor, ens_ui *ui, ens_ui_rect viewport);

#endif
