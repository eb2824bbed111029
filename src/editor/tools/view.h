/* The editor's camera, and the way between its pixels and the world. */
#ifndef ENS_EDITOR_TOOLS_VIEW_H
#define ENS_EDITOR_TOOLS_VIEW_H

#include "ensemble/render.h"

typedef struct ens_view {
    ens_vec3 target;
    double distance;
    double heading, elevation; /* degrees, of the eye as seen from the target */
    bool is_orthographic;
    int width, height; /* in pixels */
    float scale;       /* pixels to a point */
    double fov;        /* from top to bottom, in degrees; 0: the window's */
} ens_view;

typedef enum ens_named_view {
    ENS_VIEW_ISO,
    ENS_VIEW_TOP,
    ENS_VIEW_FRONT,
    ENS_VIEW_SIDE
} ens_named_view;

ens_view ens_view_make(void);
bool ens_view_equal(const ens_view *a, const ens_view *b);
ens_camera ens_view_camera(const ens_view *view);

/* What projecting needs, worked out once. */
typedef struct ens_lens {
    ens_vec3 eye, right, up, forward;
    bool is_orthographic;
    double pixel; /* its metres; in perspective, at one metre from the eye */
    double scale; /* pixels to a point */
    double width, height;
    double nearest; /* the least depth at which anything is drawn */
} ens_lens;

ens_lens ens_view_lens(const ens_view *view);
double ens_lens_depth(const ens_lens *lens, ens_vec3 at);
ens_vec3 ens_lens_sight(const ens_lens *lens, ens_vec3 at); /* the way that it looks there */
double ens_lens_point_size(const ens_lens *lens, ens_vec3 at);
bool ens_lens_project(const ens_lens *lens, ens_vec3 at, float *x, float *y);
ens_vec3 ens_lens_unproject(const ens_lens *lens, double x, double y, double depth);

/* Pixels count from the top left corner. Projecting is false behind the eye. */
void ens_view_ray(const ens_view *view, float x, float y, ens_vec3 *from, ens_vec3 *direction);
bool ens_view_project(const ens_view *view, ens_vec3 at, float *x, float *y);
double ens_view_point_size(const ens_view *view, ens_vec3 at); /* the metres of one point there */

/* By a drag of so many pixels. Looking turns about the eye. */
void ens_view_orbit(ens_view *view, float dx, float dy);
void ens_view_look(ens_view *view, float dx, float dy);
void ens_view_pan(ens_view *view, float dx, float dy);

/* Keeps `toward` on its pixel. Positive notches go nearer. */
void ens_view_zoom(ens_view *view, ens_vec3 toward, double notches);

/* `way` is right, up and forward, each from -1 to 1. The speed follows the distance. */
void ens_view_fly(ens_view *view, ens_vec3 way, double seconds);

void ens_view_frame(ens_view *view, ens_bounds bounds);
void ens_view_name(ens_view *view, ens_named_view name);
void ens_view_look_from(ens_view *view, ens_vec3 eye, ens_vec3 target);

#endif
