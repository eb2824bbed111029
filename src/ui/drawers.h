/* A dock's panels where there is no room for its sides: one at a time, beside the central region,
 * with a row of tabs at the bottom. The dock's own layout is left as it is.
 *
 *     if (is_narrow) ens_ui_drawers_build(ui, &drawers, &dock, build_viewport, editor);
 */
#ifndef ENS_UI_DRAWERS_H
#define ENS_UI_DRAWERS_H

#include "ui/dock.h"

typedef struct ens_ui_drawers {
    size_t open; /* the panel, plus one; 0: none */
    float share; /* of the room; 0: half */
} ens_ui_drawers;

/* It fills its parent. Tabs are entries of the kind "tab", and the open one's shuts it.
 * ens_ui_dock_show opens a drawer too. */
void ens_ui_drawers_build(ens_ui *ui, ens_ui_drawers *drawers, ens_ui_dock *dock,
                          ens_ui_builder *center, void *user);

#endif
