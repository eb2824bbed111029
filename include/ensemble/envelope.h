/* What a renderer is told about a world: a catalog of geometry, and a stream of envelopes. The
 * first envelope is a baseline, which holds every draw; each delta after it holds what changed.
 * <ensemble/world.h> makes them and <ensemble/render.h> draws them, but they are plain structs,
 * and your own code can stand at either end.
 *
 * The rules of <ensemble/core.h> hold here too. Colours are linear RGB, and angles are radians
 * unless a field says otherwise. Whoever makes a catalog or an envelope owns it and all that it
 * points to. Whoever is handed one copies what it needs during that call, and keeps no pointer.
 */
#ifndef ENSEMBLE_ENVELOPE_H
#define ENSEMBLE_ENVELOPE_H

#include "ensemble/kit.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- The catalog ---------------------------------------------------------------------------- */

/* A primitive brings its material, and that its images, which are shared by their hashes. In one
 * that you make yourself, a NULL material is matt white. */
typedef struct ens_geometry {
    const char *key; /* an address of the content: one key always means the same primitive */
    const ens_model_primitive *primitive;
} ens_geometry;

/* All the geometry that draws may name. A key may be listed more than once. */
typedef struct ens_geometry_catalog {
    const ens_geometry *items;
    size_t count;
} ens_geometry_catalog;

/* ---- Draws ---------------------------------------------------------------------------------- */

typedef enum ens_pattern {
    ENS_PATTERN_NONE,
    ENS_PATTERN_CHECKER,
    ENS_PATTERN_GRID,
    ENS_PATTERN_NOISE
} ens_pattern;

/* What one draw changes in its geometry's material. All zero changes nothing. */
typedef struct ens_surface {
    bool has_tint, has_roughness, has_metalness;
    float tint[3];              /* multiplies the base colour */
    float roughness, metalness; /* each replaces the material's factor */
    float emission;             /* adds this much of the base colour as light */
    float emissive[3];          /* adds this light; format 3 only */
    ens_pattern pattern;        /* darkens the base colour, along the first set of UVs */
    float pattern_tiles;        /* repeats from UV 0 to 1; 0: 1 */
} ens_surface;

/* The skin and morph pose of a part that `deforms`: the arguments of ens_model_deform. */
typedef struct ens_draw_pose {
    const ens_model *model;
    const ens_posture *posture; /* NULL: at rest */
    ens_model_draw part;
} ens_draw_pose;

/* One primitive in one place. A model gives a draw a part. */
typedef struct ens_draw { /* NOLINT(clang-analyzer-optin.performance.Padding): new fields go last */
    uint64_t id;          /* any number that stays with this draw for as long as it lives */
    const char *geometry; /* a key in the catalog */
    const char *model;    /* the key of the model that it is a part of, or NULL; format 3 only */
    ens_mat4 matrix;      /* from its vertices to the place; it may mirror and shear */
    ens_surface surface;
    bool no_cast_shadow, no_receive_shadow;
    const ens_draw_pose *pose; /* NULL: the geometry's own vertices; format 3 only */
    /* It is land, such as a chunk of terrain: a camera frames the other draws, haze melts its far
     * edge into the sky, and it gets a fine grain. It casts and receives shadows as any draw does.
     */
    bool scenery;
    /* Each unit doubles how far its level of detail may stray from its geometry. Below 0, it keeps
     * its detail for longer. */
    float lod_bias;
} ens_draw;

/* ---- Lights and the environment ------------------------------------------------------------- */

/* In this part zero is no default: where `present` is set, fill in every field. The fields are the
 * settings of the scene preset's features. */

typedef enum ens_light_kind {
    ENS_LIGHT_POINT,
    ENS_LIGHT_SPOT,
    ENS_LIGHT_DIRECTIONAL
} ens_light_kind;

typedef struct ens_light {
    ens_light_kind kind;
    bool cast_shadow; /* a renderer may grant this to only a few points and spots */
    ens_vec3 at;
    ens_vec3 direction; /* in which it shines */
    ens_vec3 color;
    double intensity;              /* close up, 1 is as bright as a sun of 1 */
    double range;                  /* it fades to nothing here; 0: it does not fade */
    double inner_cone, outer_cone; /* from a spot's axis to where it starts to fade, and ends */
} ens_light;

typedef struct ens_sun {
    bool present;
    ens_vec3 toward; /* points at the sun; any length */
    double intensity;
    double shadow_darkness; /* as the feature has it: 0 is the darkest shadow, and 1 is none */
    double active_distance; /* shadows reach so far beyond the nearest one; 0: no limit */
    int shadow_size;        /* texels a side; 0: the renderer's choice */
    int cascades;           /* 0: the renderer's choice */
} ens_sun;

/* Light from the whole sky. */
typedef struct ens_sky_fill {
    bool present;
    ens_vec3 color;
    double intensity;
} ens_sky_fill;

typedef struct ens_skybox {
    bool present;
    double time_of_day; /* hours */
    double latitude;    /* degrees */
    double turbidity, luminance;
} ens_skybox;

typedef struct ens_ground {
    bool present;
    ens_vec3 at;         /* its centre */
    double width, depth; /* along X and Z */
    ens_vec3 color;
    ens_pattern pattern;
    const ens_model_image *image; /* in place of the colour, or NULL; needs no format or size */
    double tiles;                 /* repeats of the pattern or image along each side */
} ens_ground;

typedef struct ens_water {
    bool present;
    ens_vec3 at; /* its centre */
    double size; /* the side of its square */
    double wave_height, wind_force;
    ens_vec3 color;
} ens_water;

typedef enum ens_fog_mode { ENS_FOG_EXP2, ENS_FOG_EXP, ENS_FOG_LINEAR } ens_fog_mode;

typedef struct ens_fog {
    bool present;
    ens_fog_mode mode;
    ens_vec3 color;
    double density;    /* of the exponential modes */
    double start, end; /* of the linear one */
    bool sync_skybox;  /* with a skybox, it takes the colour of the horizon */
} ens_fog;

/* One endless layer, which drifts with the envelope's time. */
typedef struct ens_clouds {
    bool present;
    double coverage; /* from 0, a clear sky, to 1, an overcast one */
    double altitude; /* the Y of the layer */
    ens_vec3 color;  /* by day; white is usual */
} ens_clouds;

typedef enum ens_ambient_preset {
    ENS_AMBIENT_MOTES,
    ENS_AMBIENT_BUBBLES,
    ENS_AMBIENT_RAIN,
    ENS_AMBIENT_SNOW,
    ENS_AMBIENT_DUST,
    ENS_AMBIENT_LEAVES
} ens_ambient_preset;

/* Particles in the air. Where each one is follows from the envelope's time alone. */
typedef struct ens_ambient {
    ens_ambient_preset preset;
    int count;       /* 0: what suits the preset */
    double radius;   /* of the ball that they fill; 0: 18 */
    bool has_color;  /* false: the preset's own */
    bool has_center; /* false: they fill the air between the camera and its target */
    ens_vec3 color;
    ens_vec3 center;
} ens_ambient;

/* The document's own camera. It is advice: a frame is drawn from any camera that you give it. */
typedef struct ens_viewpoint {
    bool present;
    ens_vec3 eye, target;
    double min_distance, max_distance; /* for a viewer that zooms; 0: no limit */
} ens_viewpoint;

/* With no sun, no fill and no skybox, a renderer lights the place well by itself, unless
 * `only_these_lights` is set. */
typedef struct ens_environment {
    ens_sun sun;
    ens_sky_fill fill;
    ens_skybox skybox;
    ens_ground ground;
    ens_water water;
    ens_fog fog;
    ens_viewpoint viewpoint;
    const ens_light *lights;
    size_t light_count;
    bool only_these_lights;
    ens_clouds clouds;
    const ens_ambient *ambients;
    size_t ambient_count;
} ens_environment;

/* ---- Envelopes ------------------------------------------------------------------------------ */

typedef enum ens_envelope_kind { ENS_BASELINE, ENS_DELTA } ens_envelope_kind;

typedef struct ens_envelope {
    int format; /* 2, or 3 if any draw has a `model`, a `pose` or an `emissive`; 0: 3 */
    ens_envelope_kind kind;
    double time; /* in seconds: it moves waves, clouds and particles */
    /* A delta first removes these, of which it may name one that is not there. */
    const uint64_t *removed;
    size_t removed_count;
    /* In any order, each id once. In a delta, each is added or replaces the draw of its id. */
    const ens_draw *draws;
    size_t draw_count;
    /* Always whole. NULL: none in a baseline, and no change in a delta. */
    const ens_environment *environment;
} ens_envelope;

#ifdef __cplusplus
}
#endif

#endif
