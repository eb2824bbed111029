/* Where the panels of a dock are, apart from how they are shown. */
#ifndef ENS_UI_DOCK_LAYOUT_H
#define ENS_UI_DOCK_LAYOUT_H

#include "ui/dock.h"

/* The panels that share one place. A floating panel is a group of its own. */
typedef struct ens_dock_group {
    size_t panels[ENS_UI_MOST_PANELS];
    size_t count, current;
    ens_ui_panel_place place; /* the current panel's */
    ens_ui_rect rect;
} ens_dock_group;

/* Those of a side that have a panel to show, in order. Returns how many. */
size_t ens_dock_groups(const ens_ui_dock *dock, ens_ui_dock_side side,
                       ens_dock_group groups[ENS_UI_MOST_PANELS]);

void ens_dock_collapse(ens_ui_dock *dock, size_t panel, bool is_collapsed); /* its whole group */
void ens_dock_set_share(ens_ui_dock *dock, size_t panel, float share);      /* likewise */

/* Docks a panel as a tab beside another, or as a group of its own before the one of that number. */
void ens_dock_join(ens_ui_dock *dock, size_t panel, size_t other);
void ens_dock_insert(ens_ui_dock *dock, size_t panel, ens_ui_dock_side side, int before);

#endif
