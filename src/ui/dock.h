/* Panels at the left, the right and the bottom of a central region. They are stacked in groups,
 * whose panels are tabs. Groups resize and collapse. A panel floats when its tab is dragged off or
 * its Float button is pressed, and docks again by its Dock button, or when dragged onto a group's
 * tabs or an edge of the dock.
 *
 *     static const ens_ui_panel panels[] = {
 *         {.title = "Palette", .side = ENS_UI_DOCK_LEFT, .build = build_palette},
 *         {.title = "Outliner", .side = ENS_UI_DOCK_LEFT, .build = build_outliner},
 *         {.title = "Problems", .side = ENS_UI_DOCK_BOTTOM, .build = build_problems},
 *         {.title = "Log", .side = ENS_UI_DOCK_BOTTOM, .is_tab = true, .build = build_log},
 *     };
 *     ens_ui_dock dock = ens_ui_dock_make(panels, ENS_COUNT(panels));
 *     ens_ui_dock_read(&dock, saved);
 *
 *     if (ens_ui_dock_build(ui, &dock, build_viewport, editor)) layout_is_unsaved = true;
 */
#ifndef ENS_UI_DOCK_H
#define ENS_UI_DOCK_H

#include "ui/ui.h"

enum { ENS_UI_MOST_PANELS = 16 };

typedef enum ens_ui_dock_side {
    ENS_UI_DOCK_LEFT,
    ENS_UI_DOCK_RIGHT,
    ENS_UI_DOCK_BOTTOM,
    ENS_UI_DOCK_SIDES
} ens_ui_dock_side;

/* Called inside a column of a fixed size, with no padding, which clips and does not scroll. */
typedef void ens_ui_builder(void *user, ens_ui *ui);

/* A panel, and where it is at first. */
typedef struct ens_ui_panel {
    const char *title; /* also names its column, and its place in the JSON */
    ens_ui_icon icon;
    ens_ui_builder *build;
    ens_ui_dock_side side;
    bool is_tab; /* it shares the group of the panel before it */
    bool starts_collapsed;
    float share; /* of its side, against the other groups there; 0: 1 */
    float size;  /* the width of its side, or the bottom's height; 0: 280, or 160 */
} ens_ui_panel;

typedef struct ens_ui_panel_place {
    ens_ui_dock_side side;
    int group; /* groups lie in the order of these numbers */
    float share;
    bool is_current; /* of its group's tabs */
    bool is_collapsed, is_floating, is_hidden;
    ens_ui_rect rect; /* while it floats */
} ens_ui_panel_place;

/* What a tab says of its panel's contents. */
typedef struct ens_ui_badge {
    size_t count;       /* beside the title; 0: none */
    ens_ui_icon icon;   /* in place of the panel's */
    ens_ui_color color; /* of the tab's icon and title */
} ens_ui_badge;

/* A plain value that owns nothing. Only `badges` and `summoned` are yours to write. */
typedef struct ens_ui_dock {
    const ens_ui_panel *panels;
    size_t count;
    ens_ui_badge badges[ENS_UI_MOST_PANELS];
    ens_ui_panel_place places[ENS_UI_MOST_PANELS];
    float sizes[ENS_UI_DOCK_SIDES];
    size_t summoned; /* the panel that was last shown, plus one, for another way to show it */
} ens_ui_dock;

/* `panels` is borrowed for good. Those past ENS_UI_MOST_PANELS are left out. */
ens_ui_dock ens_ui_dock_make(const ens_ui_panel *panels, size_t count);
void ens_ui_dock_reset(ens_ui_dock *dock);

/* It fills its parent, and shrinks what does not fit without forgetting its size. Tabs are entries
 * of the kind "tab". True when the user changed the layout. */
bool ens_ui_dock_build(ens_ui *ui, ens_ui_dock *dock, ens_ui_builder *center, void *user);

/* Showing also makes it the current tab, and opens its group. */
void ens_ui_dock_show(ens_ui_dock *dock, size_t panel);
void ens_ui_dock_hide(ens_ui_dock *dock, size_t panel);

/* The layout, as an object. Reading takes any value: what is absent or wrong is as at first. */
void ens_ui_dock_write(const ens_ui_dock *dock, ens_json_writer *writer, const char *key);
void ens_ui_dock_read(ens_ui_dock *dock, const ens_json *layout);

#endif
