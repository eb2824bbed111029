/* ensemble::render draws envelopes with OpenGL ES 3.0, which is also WebGL 2.
 *
 *     ens_renderer *renderer = ens_renderer_make(&(ens_renderer_desc){.get_proc = find}, &report);
 *     ens_renderer_install(renderer, &catalog, &baseline, &report);
 *     while (running) {
 *         ens_renderer_apply(renderer, &delta, &report);
 *         ens_frame frame = {.width = 1280, .height = 720, .camera = camera};
 *         ens_render(renderer, &frame, &report);
 *         swap_buffers();
 *     }
 *     ens_renderer_free(renderer);
 *
 * The rules of <ensemble/core.h> hold here too. The context is yours: make it current around every
 * call. The library links no GL. It sets the state that it needs, and does not put yours back.
 * A call on a NULL renderer fails and adds no problem. When a context is lost, abandon the
 * renderer; a new one that is given the catalog and a baseline draws the same picture.
 */
#ifndef ENSEMBLE_RENDER_H
#define ENSEMBLE_RENDER_H

#include "ensemble/envelope.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ens_renderer ens_renderer;

/* For `max_geometry_bytes`: what a world with standard limits, or with large ones, is held to. */
#define ENS_STANDARD_GEOMETRY_BYTES ((size_t)32 << 20)
#define ENS_LARGE_GEOMETRY_BYTES ((size_t)2 << 30)

typedef struct ens_renderer_desc {
    /* Required: a GL function by its name, as SDL_GL_GetProcAddress finds it. */
    void *(*get_proc)(void *user, const char *name);
    void *user;
    int samples; /* of antialiasing, as far as the driver has them; 0: 4; 1: none */
    ens_allocator alloc;
    /* Of the vertex and index buffers of the installed catalog and a new one together, in which
     * what they share counts once. 0: no limit. */
    size_t max_geometry_bytes;
    double (*seconds)(void *user); /* on any steady clock; NULL: the C library's */
} ens_renderer_desc;

/* NULL after "no-graphics" or "out-of-memory". */
ens_renderer *ens_renderer_make(const ens_renderer_desc *desc, ens_report *report);

/* Frees all of its memory and deletes every GL object that it made. */
void ens_renderer_free(ens_renderer *renderer);

/* Frees its memory and calls no GL, whose names may by now belong to another context. */
void ens_renderer_abandon(ens_renderer *renderer);

/* ---- What there is to draw ------------------------------------------------------------------ */

/* Replaces the catalog, and uploads only the keys and images that are new. With a NULL `envelope`
 * the draws stay; with one, it is applied in the same step. It fails whole: "bad-geometry",
 * "geometry-in-use" if a draw would lose its geometry, "limit-exceeded" past `max_geometry_bytes`,
 * "deadline-passed" if replacing a catalog takes over 20 seconds, or as ens_renderer_apply does. An
 * image that cannot be used is the warning "missing-texture". */
bool ens_renderer_install(ens_renderer *renderer, const ens_geometry_catalog *catalog,
                          const ens_envelope *envelope, ens_report *report);

/* Applies all of an envelope or none: "missing-geometry", "bad-envelope", "out-of-memory". */
bool ens_renderer_apply(ens_renderer *renderer, const ens_envelope *envelope, ens_report *report);

/* ---- Cameras -------------------------------------------------------------------------------- */

/* Its near and far planes follow what there is to see. */
typedef struct ens_camera {
    ens_vec3 eye, target;
    ens_vec3 up;         /* zero: +Y; or -Z, which is north, when it looks straight down */
    double fov;          /* from top to bottom, in degrees; 0: 50 */
    double ortho_height; /* the metres that an orthographic camera sees; 0: perspective */
} ens_camera;

/* The camera, looking the same way, moved to where every draw just fits a picture whose width over
 * height is `aspect`. Scenery does not count; with no other draws it fits the middle of that, or
 * else the ground and the water. An orthographic camera (give any positive height) stays one. */
ens_camera ens_renderer_fit(const ens_renderer *renderer, ens_camera camera, double aspect);

/* ---- Textures and overlays ------------------------------------------------------------------ */

/* sRGB-encoded RGBA with its top row first, as seen by an overlay. All zero is no texture. */
typedef struct ens_texture {
    uint32_t slot, generation;
} ens_texture;

/* A transparent one; or none after "bad-texture", "graphics-failed" or "out-of-memory". The
 * renderer frees those that you do not. */
ens_texture ens_texture_make(ens_renderer *renderer, int width, int height, ens_report *report);
void ens_texture_free(ens_renderer *renderer, ens_texture texture);

/* Replaces the texels from (x, y) on. False if they do not fit, or for a stale texture. */
bool ens_texture_write(ens_renderer *renderer, ens_texture texture, int x, int y,
                       const ens_pixels *pixels);

typedef struct ens_overlay_vertex {
    float at[3];
    float uv[2];      /* (0, 0) is the texture's top left corner */
    uint8_t color[4]; /* sRGB and opacity; it multiplies the texture */
} ens_overlay_vertex;

typedef enum ens_overlay_space {
    ENS_ON_SCREEN, /* pixels from the top left corner; Z is unused */
    ENS_IN_FRONT,  /* metres from `origin`, over all that is drawn before it */
    ENS_IN_SCENE   /* the same, but hidden by nearer draws */
} ens_overlay_space;

/* Unlit, two-sided triangles, blended in the order given: handles, labels and panels. */
typedef struct ens_overlay {
    ens_overlay_space space;
    const ens_overlay_vertex *vertices; /* three a triangle */
    size_t vertex_count;
    ens_texture texture;  /* none: white */
    ens_vec3 origin;      /* keep it near the vertices, which have only a float's precision */
    float hidden_opacity; /* in the scene: how much of what is hidden still shows */
    int clip[4];          /* x, y, width and height, in pixels; all zero: no clipping */
} ens_overlay;

/* ---- Frames --------------------------------------------------------------------------------- */

#define ENS_MAX_FRAME_SIDE 8192

typedef struct ens_frame { /* NOLINT(clang-analyzer-optin.performance.Padding): new fields last */
    int width, height;
    ens_camera camera;
    /* Gets sRGB-encoded colour from its lower left corner on. It needs no depth, and must not
     * encode again. 0: the window's. */
    uint32_t framebuffer;
    /* Draws four times the pixels and averages them, for stills. Ignored above half the largest
     * size that can be drawn. */
    bool supersample;
    /* Shades creases and corners, on a scale that follows the distance to the target. */
    bool ambient_occlusion;
    /* If there is one, it gets the picture from its top left corner on, in place of `framebuffer`.
     * ens_render_pixels ignores both. */
    ens_texture target;
    const ens_overlay *overlays;
    size_t overlay_count;
    const uint64_t *outlined; /* the ids of draws that get a rim, also where they are hidden */
    size_t outlined_count;
    bool no_shadows, wireframe;
    bool no_scene; /* only overlays on the screen are drawn, over black */
    /* The draws, the environment and the camera are those of the last frame that had a scene, so
     * the renderer may put the overlays on the picture that it kept. */
    bool same_scene;
    /* Where in `framebuffer` the picture's lower left corner goes. The rest is left alone. */
    int x, y;
    /* An off-centre lens, as a headset's eye has, in place of the camera's `fov`: the left, right,
     * bottom and top edges of what it sees one metre ahead. All zero: none. */
    double frustum[4];
    /* With a `fov`, the sun's shadows are laid out for this camera's square picture, which must
     * hold all that the frame shows. Frames that have the same one share their shadow maps. */
    ens_camera shadow_camera;
    /* Draws all that lies in the view with all of its triangles. Without it, a view of 100,000
     * triangles or more skips what is hidden, and may stray by about half a pixel. The browser
     * always draws in full. */
    bool full_detail;
} ens_frame;

/* False after "bad-frame", "graphics-failed" or "out-of-memory". */
bool ens_render(ens_renderer *renderer, const ens_frame *frame, ens_report *report);

/* The same into memory, in place of the frame's framebuffer. Free it with ens_pixels_free. */
ens_pixels ens_render_pixels(ens_renderer *renderer, const ens_frame *frame, ens_report *report);

/* Of the last frame as its camera saw it, leaving out shadows, reflections and the environment. */
typedef struct ens_render_stats {
    size_t draws;     /* that the renderer holds */
    size_t visible;   /* those that culling left */
    size_t batches;   /* the instanced calls that drew them */
    size_t triangles; /* in those calls */
} ens_render_stats;

ens_render_stats ens_renderer_stats(const ens_renderer *renderer);

#ifdef __cplusplus
}
#endif

#endif
