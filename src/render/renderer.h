/* The renderer's state, and what its files ask of each other. */
#ifndef ENS_RENDER_RENDERER_H
#define ENS_RENDER_RENDERER_H

#include "base/map.h"
#include "base/report.h"
#include "render/gl.h"
#include "render/uniforms.h"
#include "render/view.h"

/* ---- textures.c: images on the GPU, shared by their hashes ---- */

typedef struct ens_gpu_texture {
    char key[20];
    size_t references;
    GLuint name; /* 0: the image could not be used */
} ens_gpu_texture;

/* A NULL image gives a NULL texture. False only for an error: a bad image is a warning. */
bool ens_texture_acquire(ens_renderer *renderer, const ens_model_image *image, bool srgb,
                         ens_gpu_texture **texture, ens_report *report);
void ens_texture_release(ens_renderer *renderer, ens_gpu_texture *texture);

/* With the sampler's filters and wraps, of which each may be 0. */
void ens_texture_bind(const ens_gl *gl, int unit, const ens_gpu_texture *texture,
                      const ens_model_texture *sampler);

/* ---- catalog.c: geometry on the GPU, shared by its keys ---- */

typedef enum ens_attribute {
    ENS_POSITION,
    ENS_NORMAL,
    ENS_UV0,
    ENS_UV1,
    ENS_COLOR,
    ENS_ATTRIBUTES
} ens_attribute;

enum { ENS_MOST_LEVELS = 10 };

/* Fewer triangles on the same vertices. */
typedef struct ens_level_of_detail {
    double error; /* how far it may stray, in the geometry's own units */
    size_t first_triangle, triangle_count;
} ens_level_of_detail;

typedef struct ens_kept_vertex {
    float position[3];
    uint32_t paint; /* a hash of its UVs and colour */
    float normal[3];
} ens_kept_vertex;

/* A triangle that is large enough to hide things. */
typedef struct ens_wall {
    float radius; /* of the largest circle in it */
    uint32_t triangle;
} ens_wall;

typedef struct ens_gpu_geometry {
    char *key;
    size_t references; /* catalogs: the installed one and a candidate */
    uint32_t rank;     /* in the order of keys, so that no picture depends on a catalog's order */
    GLuint vertices, indices;
    GLuint edges;        /* pairs of indices; 0 until a wireframe needs them */
    uint32_t *triangles; /* a copy of the indices for that, as WebGL cannot map a buffer */
    size_t vertex_count, triangle_count, bytes;
    size_t offsets[ENS_ATTRIBUTES];
    GLint widths[ENS_ATTRIBUTES]; /* floats a vertex; 0: absent */
    ens_bounds bounds;
    ens_model_material material; /* with no pointers left in it */
    ens_gpu_texture *textures[ENS_TEXTURE_SLOTS];

    /* The rest is made from these, when a crowded view first needs it. */
    ens_kept_vertex *kept_vertices;
    ENS_ARRAY(ens_wall) walls; /* the largest first */
    bool has_levels;
    GLuint level_indices;
    uint32_t level_count;
    ens_level_of_detail levels[ENS_MOST_LEVELS]; /* from fine to coarse */
} ens_gpu_geometry;

typedef struct ens_gpu_catalog {
    ENS_ARRAY(ens_gpu_geometry *) list;
    ens_map by_key;
    size_t bytes; /* of its vertices and indices */
    /* Where most geometry has a colour map, the rest binds this one's and ignores it. That spares
     * them shaders of their own, which take longer to compile than a picture takes to draw. */
    const ens_gpu_geometry *lender;
} ens_gpu_catalog;

/* Shares what the installed catalog has already. Free the candidate also after a failure. */
bool ens_gpu_catalog_prepare(ens_renderer *renderer, const ens_geometry_catalog *source,
                             ens_gpu_catalog *candidate, ens_report *report);
void ens_gpu_catalog_rank(ens_gpu_catalog *catalog);
void ens_gpu_catalog_free(ens_renderer *renderer, ens_gpu_catalog *catalog);
ens_gpu_geometry *ens_gpu_catalog_find(const ens_gpu_catalog *catalog, const char *key);
bool ens_gpu_catalog_add_edges(ens_renderer *renderer, ens_report *report);
ens_bounds ens_vertex_bounds(const float *positions, size_t count);

/* A bit for each ens_texture_slot in which it has an image that can be used. */
unsigned ens_maps_of(const ens_gpu_geometry *geometry);

/* ---- draws.c: what envelopes have said ---- */

typedef struct ens_gpu_draw {
    uint64_t id;
    const ens_gpu_geometry *geometry;
    ens_vec3 at;
    ens_bounds bounds;     /* in the place */
    ens_instance instance; /* less its position, which each frame gives from its own origin */
    GLuint posed;          /* its own positions and normals, or 0 */
    uint32_t leaf;         /* of its tree */
    float lod_bias;
    bool mirrored, patterned, casts_shadow, scenery;
} ens_gpu_draw;

/* A direction along its geometry's axes, in the place. */
static inline ens_vec3 ens_draw_turn(const ens_gpu_draw *draw, ens_vec3 v) {
    const ens_float4 x = draw->instance.rows[0], y = draw->instance.rows[1],
                     z = draw->instance.rows[2];
    return (ens_vec3){x.x * v.x + x.y * v.y + x.z * v.z, y.x * v.x + y.y * v.y + y.z * v.z,
                      z.x * v.x + z.y * v.y + z.z * v.z};
}

/* Applies all of it or none. `catalog` is the one that the draws will live under. */
bool ens_draws_apply(ens_renderer *renderer, const ens_gpu_catalog *catalog,
                     const ens_envelope *envelope, ens_report *report);

ens_gpu_draw *ens_draws_find(const ens_renderer *renderer, uint64_t id);

/* Of all the scenery, or of all else. */
ens_bounds ens_draws_bounds(const ens_renderer *renderer, bool scenery);
void ens_draws_free(ens_renderer *renderer);

/* ---- programs.c: shaders, compiled when first used ---- */

typedef enum ens_shader {
    ENS_SHADER_SURFACE,
    ENS_SHADER_DEPTH,
    ENS_SHADER_GROUND,
    ENS_SHADER_GROUND_DEPTH,
    ENS_SHADER_WATER,
    ENS_SHADER_SHORE,
    ENS_SHADER_SKY,
    ENS_SHADER_CLOUDS,
    ENS_SHADER_PARTICLES,
    ENS_SHADER_OCCLUSION,
    ENS_SHADER_BLUR,
    ENS_SHADER_PRESENT,
    ENS_SHADER_OUTLINE,
    ENS_SHADER_OVERLAY,
    ENS_SHADER_LAYER
} ens_shader;

/* Each is a #define. The bits below these say which of the ens_texture_slot textures there are. */
enum {
    ENS_WITH_MASK = 1 << ENS_TEXTURE_SLOTS,
    ENS_WITH_BLEND = ENS_WITH_MASK << 1,
    ENS_WITH_UNLIT = ENS_WITH_MASK << 2,
    ENS_WITH_PATTERN = ENS_WITH_MASK << 3,
    ENS_WITH_CLIP = ENS_WITH_MASK << 4,
    ENS_WITH_OPENNESS = ENS_WITH_MASK << 5,
    ENS_WITH_LAMPS = ENS_WITH_MASK << 6,
    ENS_WITH_LAMP_SHADOWS = ENS_WITH_MASK << 7,
    ENS_WITH_LAND_SHADOWS = ENS_WITH_MASK << 8,
    ENS_WITH_HAZE = ENS_WITH_MASK << 9,
    ENS_WITH_SCENERY = ENS_WITH_MASK << 10,
    ENS_WITH_COAST = ENS_WITH_MASK << 11,
    ENS_WITH_NIGHT = ENS_WITH_MASK << 12,
    ENS_WITH_WIRE = ENS_WITH_MASK << 13,
    ENS_WITH_SCENE_DEPTH = ENS_WITH_MASK << 14,
    ENS_WITH_FOG = ENS_WITH_MASK << 15
};

/* Texture units, after those of the ens_texture_slot textures. */
enum {
    ENS_UNIT_SHADOWS = ENS_TEXTURE_SLOTS,
    ENS_UNIT_COLOR,
    ENS_UNIT_DEPTH,
    ENS_UNIT_SHORE,
    ENS_UNIT_OPENNESS,
    ENS_UNIT_LAMP_GRID,
    ENS_UNIT_LAMP_SHADOWS,
    ENS_UNIT_LAND_SHADOWS,
    ENS_UNITS
};

typedef struct ens_program {
    ens_shader shader;
    unsigned features;
    GLuint name;
    GLint settings;
} ens_program;

/* `settings` fills the shader's array of that name, four floats an item. */
bool ens_program_use(ens_renderer *renderer, ens_shader shader, unsigned features,
                     const ens_float4 *settings, size_t count, ens_report *report);
void ens_programs_free(ens_renderer *renderer);

/* ---- targets.c: framebuffers, kept between frames ---- */

typedef struct ens_target_desc {
    int width, height;
    GLenum color; /* its format, or 0 for none */
    bool depth;
    int samples; /* above 1, it has renderbuffers and cannot be sampled */
    int layers;  /* of a shadow map */
} ens_target_desc;

typedef struct ens_target {
    ens_target_desc desc;
    GLuint framebuffer, color, depth;
} ens_target;

typedef enum ens_target_name {
    ENS_TARGET_SCENE,
    ENS_TARGET_RESOLVED,
    ENS_TARGET_SHADOWS,
    ENS_TARGET_LAND_SHADOWS,
    ENS_TARGET_LAMP_SHADOWS,
    ENS_TARGET_MIRROR,
    ENS_TARGET_SHALLOWS,
    ENS_TARGET_SHORE,
    ENS_TARGET_DEPTH,
    ENS_TARGET_GRAINY,
    ENS_TARGET_OPENNESS,
    ENS_TARGET_PIXELS,
    ENS_TARGET_OUTLINED,
    ENS_TARGET_RIMMED,
    ENS_TARGET_LAYER,
    ENS_TARGET_LAYER_RESOLVED,
    ENS_TARGETS
} ens_target_name;

/* Remakes the target if it differs, binds it and sets the viewport to all of it. */
bool ens_target_use(ens_renderer *renderer, ens_target_name name, ens_target_desc desc,
                    ens_report *report);
void ens_target_clear(const ens_gl *gl);

/* Copies the scene's colour or depth to where shaders can read it. */
void ens_target_resolve(const ens_renderer *renderer, GLbitfield buffers);

/* Lets shaders read the depth of the scene so far, as `depth_image`. */
void ens_bind_scene_depth(const ens_renderer *renderer);
void ens_targets_free(ens_renderer *renderer);

/* ---- overlay_textures.c: what an ens_texture stands for ---- */

typedef struct ens_overlay_texture {
    GLuint name; /* 0 in a free slot */
    uint32_t generation;
    int width, height;
    bool has_mipmaps; /* of what it holds now */
} ens_overlay_texture;

/* NULL for none, and for a stale one. */
ens_overlay_texture *ens_overlay_texture_find(const ens_renderer *renderer, ens_texture texture);

/* Binds a framebuffer that draws into it. NULL lets go of it again. */
void ens_overlay_texture_attach(const ens_renderer *renderer, ens_overlay_texture *texture);
void ens_overlay_texture_bind(const ens_gl *gl, ens_overlay_texture *texture, bool may_shrink);
void ens_overlay_textures_free(ens_renderer *renderer);

/* ---- tree.c: finding draws by where they are ---- */

typedef struct ens_sorted_draw {
    uint64_t key;
    uint32_t draw;
    uint32_t level; /* of detail; 0: the geometry itself */
} ens_sorted_draw;

/* By their keys, and then by their draws. `spare` has room for as many. */
void ens_sort_draws(ens_sorted_draw *items, ens_sorted_draw *spare, size_t count);

/* Keys that are in the order of their depths. */
static inline uint64_t ens_key_of_depth(double depth) {
    union {
        double number;
        uint64_t bits;
    } key = {depth + 0.0};
    return depth < 0 ? ~key.bits : key.bits | (uint64_t)1 << 63;
}

typedef struct ens_draw_tree {
    ENS_ARRAY(ens_sorted_draw) order;
    ENS_ARRAY(ens_bounds) boxes; /* 1 is the root, and n has the children 2n and 2n + 1 */
    size_t leaves;               /* a power of two, and so the index of the first one */
} ens_draw_tree;

/* If it passes a box, it must pass every box that holds that one. */
typedef bool ens_box_test(const void *user, ens_bounds box);

/* Leaves the draws whose boxes pass in `chosen`, in no certain order. */
void ens_trees_search(ens_renderer *renderer, ens_box_test *test, const void *user);

#ifdef __EMSCRIPTEN__
#define ens_trees_prepare(renderer) true
#define ens_trees_refit(renderer, draw) (void)0
#define ens_tree_bounds ens_draws_bounds
#define ens_trees_free(renderer) (void)0
#else
/* Makes the trees anew if they are stale, in which `chosen` must have room for every draw. */
bool ens_trees_prepare(ens_renderer *renderer);
void ens_trees_refit(ens_renderer *renderer, const ens_gpu_draw *draw);

/* As ens_draws_bounds, but at once, from trees that are prepared. */
ens_bounds ens_tree_bounds(const ens_renderer *renderer, bool scenery);
void ens_trees_free(ens_renderer *renderer);
#endif

/* ---- The renderer ---- */

enum { ENS_LAMP_GRID_SIDE = 64 };

/* The texels of a texture. A cell has a bit for each of the frame's lamps, which is set if the lamp
 * reaches it. The lamps are here too, as software GL is slow to index a uniform by a variable. */
typedef struct ens_lamp_grid {
    uint32_t cells[ENS_LAMP_GRID_SIDE][ENS_LAMP_GRID_SIDE][ENS_MAX_LIGHTS / 32];
    struct {
        ens_float4 at, direction, color, unused;
    } lamps[ENS_MAX_LIGHTS];
} ens_lamp_grid;

/* The last scene, whose colour, depth and shadow maps are still in their targets. */
typedef struct ens_kept_scene {
    bool is_current;   /* no draw and no light has changed since */
    bool has_depth;    /* in the resolved target */
    uint64_t rim_hash; /* of what is outlined in the rimmed target; 0: it holds nothing */
    ens_frame frame;   /* its pointers are stale */
    ens_view camera;
} ens_kept_scene;

struct ens_renderer {
    ens_allocator alloc;
    ens_gl gl;
    int samples, largest_texture, largest_frame;
    GLuint mesh_layout, empty_layout, instance_buffer, uniform_buffer;
    GLuint overlay_layout, overlay_buffer, texture_framebuffer;
    ens_target targets[ENS_TARGETS];
    ens_kept_scene kept;
    ENS_ARRAY(ens_overlay_texture) overlay_textures; /* a handle's slot counts these from 1 */
    ENS_ARRAY(ens_program) programs;

    ENS_ARRAY(ens_gpu_texture *) textures;
    ens_map texture_by_key;
    ens_gpu_catalog catalog;
    size_t max_geometry_bytes;
    double (*seconds)(void *user);
    void *user;

    ENS_ARRAY(ens_gpu_draw) draws; /* in the order of their ids */
    ens_environment environment;   /* owns its lists, and has no ground image */
    ens_gpu_texture *ground_texture;
    double time;

    ens_draw_tree trees[2];                   /* the second holds the scenery */
    size_t moves_left;                        /* until they have grown loose; 0: they are stale */
    ENS_ARRAY(ens_sorted_draw) chosen, spare; /* one pass's, and room to sort them */
    float *cover; /* 1 / the depth behind which all is hidden, in each cell of the camera's view */
    ENS_ARRAY(ens_instance) instances;
    ens_lamp_grid lamp_grid;
    GLuint lamp_texture;
    ens_render_stats stats;
};

static inline const ens_gpu_draw *ens_chosen_draw(const ens_renderer *renderer, size_t index) {
    return &renderer->draws.items[renderer->chosen.items[index].draw];
}

/* A float keeps motion smooth for some hours. It then starts again, with one jump. */
static inline double ens_shader_time(const ens_renderer *renderer) {
    return fmod(renderer->time, 4 * 3600);
}

/* One frame in the making. Shaders get every position relative to the camera's eye, so that a place
 * far from its origin keeps its precision. */
typedef struct ens_corner {
    int x, y;
} ens_corner;

typedef struct ens_painter {
    ens_renderer *renderer;
    ens_report *report;
    const ens_frame *frame;
    GLuint framebuffer; /* that gets the picture */
    bool top_row_first; /* in that */
    ens_corner corner;  /* of the picture in what is being drawn into */
    int width, height;  /* of the scene's targets */
    ens_view camera;
    ens_view shaded;   /* what the sun's shadows are laid out for */
    ens_vec3 focus;    /* what the camera looks at */
    ens_vec3 sunward;  /* of unit length */
    ens_bounds extent; /* of every draw that is not scenery */
    ens_bounds land;   /* of those that are */
    ens_bounds water;
    double floor_level; /* the lowest Y of the extent, the ground and the water */
    bool sees_water, is_crowded;
    unsigned lighting;                /* the features that every lit shader needs */
    ens_view shore;                   /* looks down on the water */
    bool has_openness;                /* ambient occlusion has been drawn */
    bool has_lamp_maps, has_sun_maps; /* the last frame's shadows still hold */
    ens_uniforms uniforms;
} ens_painter;

/* ---- batches.c: culling, sorting and instancing ---- */

typedef enum ens_pass {
    ENS_PASS_CASTERS,      /* depth only, for the sun, without scenery */
    ENS_PASS_LAND_CASTERS, /* depth only, for the sun, of scenery */
    ENS_PASS_LAMP_CASTERS, /* depth only, for the lamp at the view's eye */
    ENS_PASS_SHALLOWS,     /* depth only, also of what casts no shadow */
    ENS_PASS_OCCLUDERS,    /* depth only, of what is not blended */
    ENS_PASS_OUTLINED,     /* depth only, of the frame's outlined draws */
    ENS_PASS_OPAQUE,
    ENS_PASS_BLENDED,
    ENS_PASS_BLENDED_BELOW, /* what lies beyond the water, which is drawn over it */
} ens_pass;

bool ens_batches_prepare(ens_renderer *renderer, const ens_frame *frame, ens_report *report);
bool ens_paint_draws(ens_painter *painter, const ens_view *view, ens_pass pass);

/* ---- thinning.c, which the browser has no room for ---- */

#ifdef __EMSCRIPTEN__
#define ens_keep_vertices(renderer, geometry, primitive) true
#define ens_survey_view(painter) true
#define ens_may_show(painter, view, pass, box) true
#define ens_thin_chosen(painter, view, is_blended) true
#else
bool ens_keep_vertices(ens_renderer *renderer, ens_gpu_geometry *geometry,
                       const ens_model_primitive *primitive);

/* From the draws in the camera's view, which `chosen` holds, finds whether it is crowded. */
bool ens_survey_view(ens_painter *painter);

/* False if nothing in a box that the view sees can change the picture through this pass. */
bool ens_may_show(const ens_painter *painter, const ens_view *view, ens_pass pass, ens_bounds box);

/* Drops the chosen draws that are too small, and gives the others their levels. */
bool ens_thin_chosen(ens_painter *painter, const ens_view *view, bool is_blended);
#endif

/* ---- frame.c ---- */

/* Sends the uniforms, as seen from this view. */
void ens_paint_from(ens_painter *painter, const ens_view *view);

/* Binds the framebuffer that gets the picture. */
void ens_paint_output(const ens_painter *painter);

/* Lays a target of the same size over it. */
bool ens_paint_layer(ens_painter *painter, const ens_target *layer);

/* Confines drawing to these pixels of the picture, counted from its top left corner. */
void ens_paint_within(const ens_painter *painter, double left, double top, double right,
                      double bottom);

/* Lets shaders read the finished scene's depth, as `depth_image`. It may bind a framebuffer. */
void ens_bind_kept_depth(ens_renderer *renderer);

static inline bool ens_frame_has_shadows(const ens_frame *frame) {
    return !frame->no_shadows && !frame->wireframe;
}

/* Runs a shader once for each pixel. */
bool ens_paint_screen(ens_painter *painter, ens_shader shader, const ens_float4 *settings,
                      size_t count);

/* ---- camera.c, lighting.c, shadows.c, occlusion.c and planes.c ---- */

/* Leaves the draws that it sees in `chosen`. */
ens_view ens_camera_view(ens_renderer *renderer, const ens_frame *frame);
bool ens_frustum_is_valid(const ens_frame *frame);
bool ens_camera_is_valid(const ens_camera *camera);

/* What a light of intensity 1 gives. */
#define ENS_LIGHT_STRENGTH 0.95
void ens_light_frame(ens_painter *painter);
bool ens_sun_casts_shadows(const ens_painter *painter);
bool ens_paint_shadows(ens_painter *painter);

/* A box and its shadow down to this Y. A sun that rises less than this a metre is raised to it. */
#define ENS_LOWEST_RISE 0.02
ens_bounds ens_shadow_bounds(const ens_painter *painter, ens_bounds box, double floor_level);

/* Fills the bound target, unless it still holds this map. */
bool ens_paint_shadow_map(ens_painter *painter, const ens_view *view, ens_pass pass);
bool ens_paint_occlusion(ens_painter *painter, int width, int height);

/* A plane or land at least this wide stands for an endless one, and melts into the sky. */
#define ENS_ENDLESS_SIDE 150.0

/* Empty where there is none. */
ens_bounds ens_ground_bounds(const ens_ground *ground);
ens_bounds ens_water_bounds(const ens_water *water);

/* The same, but a sea reaches as far as the land around it does. */
ens_bounds ens_sea_bounds(const ens_water *water, ens_bounds land);
bool ens_paint_ground(ens_painter *painter, bool depth_only);

/* The first draws the mirror and the shore, in targets of their own; the second needs those, and
 * the opaque scene. */
bool ens_prepare_water(ens_painter *painter);
bool ens_paint_water(ens_painter *painter);

/* ---- lamps.c, scenery.c and weather.c ---- */

/* Chooses the frame's lamps, and draws the shadow maps of some. */
bool ens_prepare_lamps(ens_painter *painter);
void ens_haze_frame(ens_painter *painter);
bool ens_paint_land_shadows(ens_painter *painter);
bool ens_has_clouds(const ens_painter *painter);
bool ens_paint_clouds(ens_painter *painter, const ens_view *view);
bool ens_paint_particles(ens_painter *painter);

/* ---- outline.c and overlays.c: what goes on the finished picture ---- */

bool ens_paint_outline(ens_painter *painter);
bool ens_check_overlays(const ens_renderer *renderer, const ens_frame *frame, ens_report *report);
bool ens_paint_overlays(ens_painter *painter);

#endif
