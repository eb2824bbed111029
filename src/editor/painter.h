/* Draws the workspace's world into a texture, and only when its picture would differ. Every
 * function takes a NULL painter, which draws nothing. */
#ifndef ENS_EDITOR_PAINTER_H
#define ENS_EDITOR_PAINTER_H

#include "editor/tools/tools.h"
#include "play/walk.h"

typedef struct ens_look {
    bool has_shadows, has_fog, is_wireframe;
    uint64_t hidings; /* rises when something is hidden, and is 0 while nothing is */
} ens_look;

typedef struct ens_painter ens_painter;

ens_painter *ens_painter_make(ens_workspace *workspace, const ens_services *services,
                              ens_report *report);
void ens_painter_free(ens_painter *painter);
ens_renderer *ens_painter_renderer(ens_painter *painter);

/* Where the picture will be. Another size gives another texture. */
ens_texture ens_painter_texture(ens_painter *painter, int width, int height);

/* Draws a place of another world from now on; with NULL, the workspace's again, which must be said
 * before that world is freed. False, and it shows the workspace's, if memory runs out. */
bool ens_painter_show(ens_painter *painter, ens_world *world, const char *place);

/* The level's own camera, if it has one. */
ens_viewpoint ens_painter_viewpoint(ens_painter *painter);

/* True if the texture changed. */
bool ens_paint(ens_painter *painter, const ens_camera *camera, const ens_look *look,
               const ens_tool_picture *tools);

/* The same for a walk, in place of the workspace's world. */
bool ens_paint_walk(ens_painter *painter, ens_walk *walk, const ens_look *look);

/* Draws the world into a frame of yours, which gets the selection's outline and the look. */
bool ens_paint_frame(ens_painter *painter, ens_frame frame, const ens_look *look);

/* A finished picture of the same view, with no handles. No `rgba` after a problem. */
ens_pixels ens_paint_still(ens_painter *painter, const ens_view *view, ens_report *report);

#endif
