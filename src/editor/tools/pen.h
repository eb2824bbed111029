/* Strokes in the world whose sizes are in points on the screen. A pen either draws them or probes
 * them with a ray, so the code that shows a handle is the code that finds it. */
#ifndef ENS_EDITOR_TOOLS_PEN_H
#define ENS_EDITOR_TOOLS_PEN_H

#include "base/memory.h"
#include "editor/tools/geometry.h"
#include "editor/tools/tools.h"

typedef struct ens_ink {
    uint8_t red, green, blue, alpha;
} ens_ink;

#define ENS_INK_WHITE ((ens_ink){255, 255, 255, 255})
#define ENS_INK_SELECTED ((ens_ink){255, 170, 50, 255})
#define ENS_INK_ACTIVE ((ens_ink){255, 232, 110, 255})
#define ENS_INK_GUIDE ((ens_ink){110, 175, 255, 255})
#define ENS_INK_REMOVE ((ens_ink){255, 95, 90, 255})

ens_ink ens_axis_ink(size_t axis);
ens_ink ens_ink_faded(ens_ink ink, double opacity);
ens_ink ens_ink_shaded(ens_ink ink, double light); /* -1 is black, and 1 white */

/* Each lies over those before it, and wins over them in a probe. */
typedef enum ens_layer {
    ENS_LAYER_GRID,  /* hidden by the scene */
    ENS_LAYER_WIRES, /* dimmed by it */
    ENS_LAYER_GLYPHS,
    ENS_LAYER_MANIPULATOR,
    ENS_LAYER_CORNERS,
    ENS_LAYER_COUNT
} ens_layer;

typedef enum ens_target_kind {
    ENS_TARGET_NONE,
    ENS_TARGET_MESH,
    ENS_TARGET_WIRE,
    ENS_TARGET_GLYPH,
    ENS_TARGET_DIRECTION, /* the glyph of a piece whose position is a direction */
    /* The manipulator's; `index` is the axis, or the one that a pad leaves out. */
    ENS_TARGET_SHAFT,
    ENS_TARGET_PAD,
    ENS_TARGET_RING,
    ENS_TARGET_CUBE, /* index 3 is all axes */
    /* Of a path or a footprint; `shape` says which footprint. */
    ENS_TARGET_CORNER,
    ENS_TARGET_NEW_CORNER, /* after the one at `index` */
    ENS_TARGET_FACE        /* of a zone: twice the axis, plus 1 on its low side */
} ens_target_kind;

typedef struct ens_target {
    ens_target_kind kind;
    ens_item item;
    size_t index, shape;
    ens_piece piece; /* of a mesh */
    ens_vec3 at;     /* where it was met; the middle of a dot */
} ens_target;

bool ens_same_target(const ens_target *a, const ens_target *b);

typedef ENS_ARRAY(ens_overlay_vertex) ens_vertices;

/* Start with {.alloc, .texts.alloc}. Dark rims lie under all the strokes of their layer. */
typedef struct ens_canvas {
    ens_allocator alloc;
    ens_vec3 origin;
    ens_vertices rims[ENS_LAYER_COUNT], strokes[ENS_LAYER_COUNT];
    ens_overlay overlays[2 * ENS_LAYER_COUNT];
    ENS_ARRAY(ens_tool_label) labels;
    ens_arena texts;
} ens_canvas;

void ens_canvas_clear(ens_canvas *canvas, ens_vec3 origin);
void ens_canvas_free(ens_canvas *canvas);

/* Also thins the labels. What memory ran out for is missing. */
ens_tool_picture ens_canvas_picture(ens_canvas *canvas, const ens_lens *lens);

typedef struct ens_pen {
    ens_lens lens;
    ens_canvas *canvas; /* NULL: it probes */

    /* For the strokes that follow. With no target, a probe passes through them. */
    ens_layer layer;
    ens_ink ink;
    double width;
    bool has_rim;
    ens_target target;

    ens_line ray;
    ens_target found;
    ens_layer found_layer;
    double found_miss; /* in points */
} ens_pen;

/* Has a rim, and no target. */
void ens_pen_take(ens_pen *pen, ens_layer layer, ens_ink ink, double width);

/* So many points from `at`, along a direction or across the screen. */
ens_vec3 ens_pen_step(const ens_pen *pen, ens_vec3 at, ens_vec3 direction, double points);
ens_vec3 ens_pen_beside(const ens_pen *pen, ens_vec3 at, double right, double up);

/* Whether a ball may show, or be met, with a glyph at its edge. */
bool ens_pen_reaches(const ens_pen *pen, ens_vec3 at, double radius);

void ens_pen_line(ens_pen *pen, ens_vec3 from, ens_vec3 to);
void ens_pen_loop(ens_pen *pen, const ens_vec3 *corners, size_t count);
void ens_pen_fill(ens_pen *pen, const ens_vec3 *corners, size_t count, ens_ink ink); /* a fan */

/* A line that lies in a plane, with an opacity at each end. Its rim is on one side only, as if it
 * were engraved. It is never probed. */
void ens_pen_flat_line(ens_pen *pen, const ens_vec3 ends[2], ens_vec3 normal,
                       const double opacities[2]);

/* From `first` toward `second`, which are radii at right angles. */
void ens_pen_arc(ens_pen *pen, ens_vec3 middle, ens_vec3 first, ens_vec3 second,
                 double from_degrees, double to_degrees);

/* A regular polygon that faces the eye, outlined by the pen. */
void ens_pen_dot(ens_pen *pen, ens_vec3 at, double radius, size_t sides, ens_ink fill);
void ens_pen_arrowhead(ens_pen *pen, ens_vec3 tip, ens_vec3 direction, double length);

/* Of the centred unit cube. With a `part` below a half, just so much of each edge at each end. */
void ens_pen_box(ens_pen *pen, const ens_mat4 *matrix, double part);

/* For the pen's target, in its ink. The text is copied. */
void ens_pen_label(ens_pen *pen, ens_vec3 at, const char *text, bool is_written);

#endif
