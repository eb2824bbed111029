/* ensemble::core reads a level, checks it, and builds it into your engine.
 *
 *     #include <ensemble/core.h>
 *     #include <stdio.h>
 *
 *     int main(void) {
 *         ens_report report = {0};
 *         ens_level *level = ens_load(&(ens_load_desc){.path = "level.json"}, &report);
 *         ens_scene *scene = ens_build(level, NULL, &report);
 *         for (size_t i = 0; i < report.count; i++) puts(report.problems[i].summary);
 *
 *         ens_batch_list batches = ens_batches(scene);
 *         for (size_t i = 0; i < batches.count; i++) {
 *             const ens_batch *batch = &batches.items[i];
 *             printf("%zu of %s\n", batch->count, batch->mesh->name); // draw batch->matrices
 *         }
 *         ens_dispose(scene);
 *         ens_unload(level);
 *         ens_report_free(&report);
 *     }
 *
 * From C++, name the descriptions: `ens_load_desc desc = {}; desc.path = "level.json";`.
 *
 * What holds everywhere:
 * - Metres, right-handed, Y up. Matrices are column-major. Strings and paths are UTF-8.
 * - In a description, zero means the default, and a NULL description is all defaults. Name the
 *   fields that you set: new ones may be added.
 * - Nothing prints, exits or keeps global state. One level and its scenes belong to one thread
 *   at a time. A registry that is no longer changed may be shared between threads.
 * - A NULL level or scene is an empty one, so a failed call needs no special path. A NULL report
 *   discards the problems.
 */
#ifndef ENSEMBLE_CORE_H
#define ENSEMBLE_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ENS_VERSION "0.1.0"

/* ---- Space ---------------------------------------------------------------------------------- */

typedef struct ens_vec3 {
    double x, y, z;
} ens_vec3;

typedef struct ens_quat {
    double x, y, z, w;
} ens_quat;

typedef struct ens_mat4 {
    double m[16];
} ens_mat4;

/* A box along the axes. It is empty when min.x > max.x. */
typedef struct ens_bounds {
    ens_vec3 min, max;
} ens_bounds;

/* Translate(at) * rotation * Scale(scale). */
typedef struct ens_pose {
    ens_vec3 at;
    ens_quat rotation;
    ens_vec3 scale;
} ens_pose;

/* ---- Hooks: memory, files and regular expressions ------------------------------------------- */

/* `resize` is realloc: a NULL block allocates, and a size of 0 frees. */
typedef struct ens_allocator {
    void *(*resize)(void *user, void *block, size_t size);
    void *user;
} ens_allocator;

typedef enum ens_file_status {
    ENS_FILE_OK,
    ENS_FILE_MISSING,
    ENS_FILE_DENIED,
    ENS_FILE_DISK_FULL,
    ENS_FILE_FAILED
} ens_file_status;

typedef enum ens_file_kind { ENS_FILE_REGULAR, ENS_FILE_FOLDER, ENS_FILE_SPECIAL } ens_file_kind;

typedef struct ens_file_info {
    ens_file_kind kind;
    uint64_t size;
    uint64_t version; /* any number that changes when the content does */
} ens_file_info;

/* Paths use forward slashes. `info` and `read` are required; the rest may be NULL. */
typedef struct ens_files {
    ens_file_status (*info)(void *user, const char *path, ens_file_info *info);
    /* Reads exactly `size` bytes from the start of the file. */
    ens_file_status (*read)(void *user, const char *path, void *bytes, size_t size);
    /* Calls `each` with every name in the folder, in any order. */
    ens_file_status (*list)(void *user, const char *folder,
                            void (*each)(void *listing, const char *name), void *listing);
    /* Replaces the file whole, or not at all. */
    ens_file_status (*write)(void *user, const char *path, const void *bytes, size_t size);
    /* The absolute path, with symbolic links followed. */
    ens_file_status (*resolve)(void *user, const char *path, char *resolved, size_t capacity);
    void *user;
} ens_files;

typedef enum ens_match { ENS_NO_MATCH, ENS_MATCH, ENS_MATCH_GAVE_UP } ens_match;

/* ECMAScript regular expressions. `match` searches, and must give up after a bounded effort. */
typedef struct ens_regex {
    /* Returns NULL with the reason in `why`; an empty reason means that memory ran out. */
    void *(*compile)(void *user, const ens_allocator *alloc, const char *source, char *why,
                     size_t why_capacity);
    ens_match (*match)(void *user, const void *pattern, const char *text);
    void (*release)(void *user, void *pattern);
    void *user;
} ens_regex;

typedef struct ens_env {
    ens_allocator alloc; /* zeroed: realloc and free */
    ens_files files;     /* zeroed: the disk */
    ens_regex regex;     /* zeroed: PCRE2 if built with it, else plain text with ^ and $ */
    const char *root;    /* nothing outside this folder is read; NULL: anywhere */
    const char *cache;   /* where fetched libraries lie; NULL: ensemble/ in XDG_CACHE_HOME */
} ens_env;

/* ---- Problems ------------------------------------------------------------------------------- */

typedef enum ens_severity { ENS_ERROR, ENS_WARNING } ens_severity;

/* Every string is there, if only as "", except `fix`. */
typedef struct ens_problem {
    ens_severity severity;
    const char *code;    /* stable, such as "unknown-mesh": match on this */
    const char *message; /* no mesh "crat"; did you mean "crate"? */
    const char *file;
    const char *path;    /* a JSON Pointer, such as "/pieces/3/mesh" */
    int line, column;    /* from 1, in characters; 0 where there is no place in a text */
    const char *summary; /* "file:line:column: error: message [code]", safe for a terminal */
    const char *excerpt; /* the line, or the part of a long one around the place; safe likewise */
    int caret;           /* characters of `excerpt` before the place */
    const char *fix;     /* the one right JSON value for `path`, or NULL if there is none */
} ens_problem;

/* Start with {0}. Calls add to it, and it owns its strings, so it outlives a failed load. */
typedef struct ens_report {
    ens_problem *problems;
    size_t count;
    size_t errors;       /* how many are errors; running out of memory always counts as one */
    bool out_of_memory;  /* also set when the problem that says so could not be stored */
    ens_allocator alloc; /* zeroed: realloc and free */
    size_t capacity;     /* private */
} ens_report;

/* Empties the report, which can then be used again. */
void ens_report_free(ens_report *report);

/* ---- Settings and values -------------------------------------------------------------------- */

/* A JSON value. NULL is an absent one, and every function here takes it. */
typedef struct ens_json ens_json;

typedef enum ens_json_type {
    ENS_JSON_ABSENT,
    ENS_JSON_NULL,
    ENS_JSON_BOOL,
    ENS_JSON_NUMBER,
    ENS_JSON_STRING,
    ENS_JSON_ARRAY,
    ENS_JSON_OBJECT
} ens_json_type;

ens_json_type ens_json_type_of(const ens_json *value);
size_t ens_json_count(const ens_json *array_or_object);
const ens_json *ens_json_at(const ens_json *array_or_object, size_t index);
const char *ens_json_key(const ens_json *member);
const ens_json *ens_json_get(const ens_json *object, const char *key);

/* Each gives `fallback` for a value of another type. In strings, U+0000 is the bytes C0 80. */
double ens_as_number(const ens_json *value, double fallback);
bool ens_as_bool(const ens_json *value, bool fallback);
const char *ens_as_string(const ens_json *value, const char *fallback);
ens_vec3 ens_as_vec3(const ens_json *value, ens_vec3 fallback);

/* The same for a member of an object. A colour is "#rgb" or "#rrggbb", given as linear RGB. */
double ens_get_number(const ens_json *object, const char *key, double fallback);
bool ens_get_bool(const ens_json *object, const char *key, bool fallback);
const char *ens_get_string(const ens_json *object, const char *key, const char *fallback);
ens_vec3 ens_get_vec3(const ens_json *object, const char *key, ens_vec3 fallback);
ens_vec3 ens_get_color(const ens_json *object, const char *key, ens_vec3 fallback);

/* A curve is [[x, y], ...] in the unit square, with x rising from 0 to 1, and straight between its
 * points. `x` is clamped. With no curve, the result is `fallback`. */
double ens_curve_at(const ens_json *curve, double x, double fallback);

/* A footprint is a polygon [[x, z], ...], star-shaped about its origin. This is how far (x, z) is
 * along the ray from the origin to the edge: 0 at the origin, 1 on the edge, more outside. */
double ens_footprint_reach(const ens_json *footprint, double x, double z);

/* ---- Models --------------------------------------------------------------------------------- */

/* The core lists folders itself, and never opens a model file. To know what is inside one (bounds,
 * the meshes of a one-file library, the parts that subsystems match) it asks a loader:
 * ens_kit_loader() from <ensemble/kit.h>, or your own. */

#define ENS_WHOLE_SCENE (-1)

typedef struct ens_outline_node {
    const char *name; /* as in the file; "" if it has none */
    int32_t parent;   /* an earlier node, or -1 */
    bool has_mesh;
    const char *category; /* its extras.category, or NULL */
} ens_outline_node;

/* A model's default scene. The loader owns all of it until `close`. */
typedef struct ens_outline {
    void *model;
    const ens_outline_node *nodes;
    size_t node_count;
    const char *const *files; /* the other files that it read or missed: buffers, textures */
    size_t file_count;
    const char *extras; /* the scene's, as JSON text; may be NULL */
} ens_outline;

typedef struct ens_model_loader {
    /* False, with an error in `report`, for a file that it cannot use. Warnings go there too. */
    bool (*open)(void *user, const ens_env *env, const char *path, ens_outline *outline,
                 ens_report *report);
    /* The box of a node and all below it, turned and scaled as in the scene but with the node at
     * the origin; or of ENS_WHOLE_SCENE, as it stands. */
    ens_bounds (*measure)(void *user, void *model, int32_t node);
    void (*close)(void *user, void *model);
    void *user;
} ens_model_loader;

/* What the suffixes of a node's name ask for. */
typedef enum ens_name_flag {
    ENS_NAME_MODEL = 1 << 0,
    ENS_NAME_IGNORE = 1 << 1,
    ENS_NAME_COLLIDE = 1 << 2,
    ENS_NAME_COLLIDE_BOX = 1 << 3,
    ENS_NAME_COLLIDE_SPHERE = 1 << 4,
    ENS_NAME_COLLIDE_CYLINDER = 1 << 5,
    ENS_NAME_COLLIDE_MESH = 1 << 6,
    ENS_NAME_CENTER_OF_GRAVITY = 1 << 7,
    ENS_NAME_NO_SHADOW = 1 << 8,
    ENS_NAME_NO_CAST = 1 << 9,
    ENS_NAME_MIRROR = 1 << 10
} ens_name_flag;

/* Writes the public name of a node, which is never longer than `node_name`, and returns its
 * ens_name_flag bits. With a NULL `public_name` it only returns the bits. */
uint32_t ens_public_name(const char *node_name, char *public_name);

/* A named node of a mesh. */
typedef struct ens_part {
    const char *name; /* public */
    int32_t node;     /* in the loader's outline */
    uint32_t flags;
} ens_part;

typedef struct ens_mesh {
    const char *name;      /* public */
    const char *library;   /* the one that supplied it; NULL for a placeholder */
    const char *path;      /* the model file; NULL for a placeholder: draw a box of `bounds` */
    const char *node_name; /* as in the file; NULL for the file's whole default scene */
    int32_t node;          /* in the loader's outline; ENS_WHOLE_SCENE also when there is none */
    void *model;           /* the loader's, open while a node made from it lives; or NULL */
    double scale;          /* its library's */
    ens_bounds bounds;     /* with `scale` in it; empty with no loader */
    uint32_t flags;        /* ens_name_flag */
    const ens_part *parts;
    size_t part_count;
} ens_mesh;

/* ---- Types that features, hosts and scenes share -------------------------------------------- */

typedef struct ens_registry ens_registry;
typedef struct ens_level ens_level;
typedef struct ens_scene ens_scene;

/* A piece of a scene. It survives rebuilds until the piece is removed, and is then refused.
 * All zero is no piece. */
typedef struct ens_piece {
    uint32_t slot, generation;
} ens_piece;

/* Whatever the host calls one of its nodes. */
typedef union ens_node {
    uint64_t id;
    void *pointer;
} ens_node;

typedef struct ens_subsystem {
    const char *label;
    const ens_part *parts; /* the nodes that it matched */
    size_t part_count;
    const ens_json *features, *values;
} ens_subsystem;

/* Its pointers are valid until the next rebuild. */
typedef struct ens_piece_info {
    ens_piece piece, parent;
    const char *id;           /* NULL for a stale handle */
    const char *role;         /* NULL if it has none */
    const ens_mesh *mesh;     /* NULL if it has none */
    ens_pose pose;            /* local to its parent, or to the root */
    ens_mat4 matrix;          /* in the world */
    ens_node node;            /* the host's */
    const ens_json *features; /* name to settings: the defaults, the role's, then the piece's */
    const ens_json *values;
    const ens_subsystem *subsystems;
    size_t subsystem_count;
} ens_piece_info;

/* The provinces of a scene, in the world: what it does to the terrain that it stands on. */
typedef struct ens_provinces ens_provinces;

/* The height that the provinces make of `height` at (x, z). NULL is no province. */
double ens_carve(const ens_provinces *provinces, double x, double z, double height);

/* Each one changes no height outside the X and Z of its bounds. */
size_t ens_province_count(const ens_provinces *provinces);
ens_bounds ens_province_bounds(const ens_provinces *provinces, size_t index);

/* Your engine. Each callback may be NULL. Those that return a string return NULL when they did
 * their work, and otherwise the reason, which becomes a problem on that piece; its children are
 * then left out too. Parents are made before their children and removed after them. */
typedef struct ens_host {
    const char *(*make_root)(void *user, const ens_pose *pose, ens_node *root);
    const char *(*make_node)(void *user, ens_node parent, const ens_piece_info *piece,
                             ens_node *node);
    /* No axis of the scale changes its sign here, or to or from zero: such a piece is remade. */
    const char *(*move)(void *user, ens_node node, const ens_pose *pose);
    void (*remove)(void *user, ens_node node);
    void *user;
    /* The ground phase, at the end of each build and rebuild: your terrain is to be carved by
     * these. They are valid until the next call for this root; the last call has NULL. If
     * they are at the same address as last time, they have not changed. */
    void (*carve)(void *user, ens_node root, const ens_provinces *provinces);
    /* For scenarios: a node's matrix in the world, wherever features have moved it. Without this,
     * or where it is false, a piece counts as standing where it was placed. */
    bool (*locate)(void *user, ens_node node, ens_mat4 *matrix);
} ens_host;

typedef struct ens_clock {
    uint64_t tick;
    double time; /* tick * step, in seconds */
    double step; /* 1/60 */
} ens_clock;

/* ---- The registry: features, roles, checks and kinds ---------------------------------------- */

/* One feature on one piece. It and all it points to stay valid until that feature is disposed. */
typedef struct ens_context {
    ens_scene *scene;
    ens_piece piece;
    const char *id; /* the piece's */
    ens_node node;  /* the piece's */
    const ens_json *settings;
    const ens_part *part;  /* for a subsystem's feature, the node that it is bound to; else NULL */
    const char *subsystem; /* and that subsystem's label */
    const ens_host *host;
    const ens_clock *clock;
    void *user; /* the behaviour's */
} ens_context;

/* What a feature does. Each callback may be NULL. Within a phase, features run in the order of
 * their pieces' ids and then of their names, never in the order of the file. */
typedef struct ens_behaviour {
    /* Sets the feature up alone and returns its handle. Looking anything up here is an error. */
    void *(*bind)(ens_context *context);
    /* Runs after every bind. Its look-ups are recorded: when a rebuild changes an answer, what
     * link passed to ens_on_dispose is run, and then link again. */
    void (*link)(ens_context *context, void *handle);
    /* Runs once a tick: see ens_advance. */
    void (*update)(ens_context *context, void *handle);
    void *user;
    /* Runs at the end of each build and rebuild, once the host has carved: the ground is final. */
    void (*ground)(ens_context *context, void *handle);
} ens_behaviour;

/* Has `undo(data)` run when the current phase is undone, last first. If memory runs out, it runs
 * `undo` at once, fails the phase and returns false. */
bool ens_on_dispose(ens_context *context, void (*undo)(void *data), void *data);

/* Fails this bind or link with a problem. The phase is undone, and the rest still builds. */
void ens_fail(ens_context *context, const char *reason);

/* During bind or link, warns of one of the feature's settings, or of the feature if `key` is NULL.
 */
void ens_warn(ens_context *context, const char *key, const char *code, const char *message);

/* Reads a file that a setting names, relative to the piece's document, and adds it to the level's
 * files. The bytes are valid until the current bind or link returns. NULL if it cannot be read. */
const void *ens_read_asset(ens_context *context, const char *path, size_t *size);

/* A generator is a feature that expands into pieces while the level is read. Its own piece is
 * their frame, gives their ids its prefix, and disappears. The same settings must always give the
 * same pieces. */
typedef struct ens_expansion ens_expansion;

typedef struct ens_generator {
    /* Calls ens_emit for each piece. The settings are resolved and valid. */
    void (*expand)(ens_expansion *expansion, const ens_json *settings, void *user);
    /* May be NULL. About how many pieces it will make, so that too many are refused before any is
     * made: "nested-too-large". */
    double (*count)(const ens_json *settings, void *user);
    void *user;
} ens_generator;

typedef struct ens_emitted {
    const char *id;
    const char *mesh, *library; /* as a piece of the generator's own document would give them */
    const char *ensemble;       /* in place of a mesh */
    const char *role;
    ens_vec3 at, rot;
    ens_vec3 scale; /* all zero: 1 */
    bool grounded;  /* at.y is a height above the ground */
} ens_emitted;

/* Copies the piece. False when no more can be taken: return from `expand`. */
bool ens_emit(ens_expansion *expansion, const ens_emitted *piece);

/* A problem on a setting, such as "/area/2", or on the whole feature if `field` is NULL. The code
 * "out-of-memory" fails the load. */
void ens_expansion_report(ens_expansion *expansion, const char *field, ens_severity severity,
                          const char *code, const char *message);

/* Zeroed memory that lasts until `expand` returns; NULL if there is none, which fails the load. */
void *ens_expansion_alloc(ens_expansion *expansion, size_t count, size_t size);

typedef struct ens_library_info {
    const char *name; /* NULL if there is no such library */
    bool is_loaded;   /* if not, that already has its problem */
    double scale;
    const ens_json *tilesets; /* the kit's, with the document's over them by name; or NULL */
} ens_library_info;

/* Library `index` of the generator's own document. */
ens_library_info ens_expansion_library(ens_expansion *expansion, size_t index);

/* The settings of this same generator on the piece `id` of the same document, with the matrix from
 * that piece's frame to ours. NULL if there is no such piece, or its settings are wrong. */
const ens_json *ens_expansion_peer(ens_expansion *expansion, const char *id, ens_mat4 *matrix);

/* A feature that is ground or water says how high it is: see ens_scene_samplers. */
typedef struct ens_height_function {
    /* The world height at (x, z), for a piece at `origin` in the world. */
    double (*at)(const ens_json *settings, ens_vec3 origin, double x, double z, void *user);
    bool is_water;
    void *user;
} ens_height_function;

typedef struct ens_feature_desc {
    const char *name;
    const char *schema; /* JSON Schema text; NULL keeps the schema that it has or gets elsewhere */
    ens_behaviour behaviour;
    /* A later registration of the same name keeps whichever of these three it leaves zeroed. */
    ens_generator generator;
    ens_height_function height;
} ens_feature_desc;

typedef enum ens_kind_of { ENS_POINT_KIND, ENS_ZONE_KIND, ENS_LINK_KIND } ens_kind_of;

/* A rule of your domain, run at every load on a scene with no host and no bound features. */
typedef void ens_check(ens_scene *scene, ens_report *report, void *user);

/* An empty registry, or NULL if memory runs out. It must outlive the levels that use it. */
ens_registry *ens_registry_make(const ens_env *env);
void ens_registry_free(ens_registry *registry);

/* Each copies what it is given and replaces an entry of the same name. When one is refused, it
 * returns false with the cause in `report`, and the registry is as it was. Roles and kinds are
 * JSON text, as in a project file: {"label": "Water source", "features": {"sprinkler": {}}}. */
bool ens_register_feature(ens_registry *registry, const ens_feature_desc *desc, ens_report *report);
bool ens_register_role(ens_registry *registry, const char *name, const char *json,
                       ens_report *report);
bool ens_register_kind(ens_registry *registry, ens_kind_of of, const char *name, const char *json,
                       ens_report *report);
bool ens_register_check(ens_registry *registry, const char *name, ens_check *check, void *user,
                        ens_report *report);

/* A system is what features share, such as all the shots in flight. Each scene that ens_build makes
 * has one of its own. The context stays valid until it stops. */
typedef struct ens_system_context {
    ens_scene *scene;
    const ens_host *host;
    const ens_clock *clock;
    ens_allocator alloc; /* the level's */
    void *user;
} ens_system_context;

/* Each callback may be NULL. Systems run in the order of their names. */
typedef struct ens_system_desc {
    const char *name;
    /* Before the first bind. False fails the build, as when memory runs out. */
    bool (*start)(const ens_system_context *context, void **state);
    void (*built)(void *state);  /* at the end of each build and rebuild; it may look things up */
    void (*update)(void *state); /* once a tick, after the features */
    void (*stop)(void *state);   /* after the last feature is disposed of */
    void *user;
} ens_system_desc;

bool ens_register_system(ens_registry *registry, const ens_system_desc *desc, ens_report *report);

/* The state that its start gave, or NULL. It may be asked for during bind too. */
void *ens_find_system(const ens_scene *scene, const char *name);

/* During bind or link, the mesh that one of the feature's `"x-widget": "mesh"` settings names. It
 * is valid until the feature is disposed of. NULL if the setting is absent. */
const ens_mesh *ens_setting_mesh(ens_context *context, const char *key);

/* For checks: a problem on a piece, or on a field of it such as "/role". */
void ens_report_piece(const ens_scene *scene, ens_piece piece, const char *field,
                      ens_severity severity, const char *code, const char *message,
                      ens_report *report);

/* ---- Levels: read and check ----------------------------------------------------------------- */

typedef struct ens_library_desc {
    const char *name;
    const char *url; /* relative to the working folder */
} ens_library_desc;

typedef enum ens_preset_use {
    ENS_PRESET_DEFAULT,  /* on, unless the project file lists its presets without it */
    ENS_PRESET_OPTIONAL, /* on only if the project file lists it */
    ENS_PRESET_ALWAYS
} ens_preset_use;

/* For tools that let the project file choose. A game just registers what it uses. */
typedef struct ens_preset {
    const char *name;
    bool (*add)(ens_registry *registry, ens_report *report);
    ens_preset_use use;
} ens_preset;

typedef struct ens_load_desc {
    const char *path;
    const void *text; /* the document's bytes, in place of reading `path` */
    size_t text_size;
    /* Its entries come before the project file's, and those before the presets'. */
    const ens_registry *registry;
    ens_model_loader models; /* zeroed: model files are found but not opened */
    const char *project;     /* NULL: the nearest ensemble.project.json above `path`; "": none */
    const ens_library_desc *libraries; /* each replaces the url of its namesake, or is added */
    size_t library_count;
    const ens_preset *presets;
    size_t preset_count;
    ens_env env;
    bool preview; /* the pieces of the document's `preview` are built too */
} ens_load_desc;

/* Reads an ensemble or an encounter, expands what it nests and generates, and checks it, with every
 * problem in `report`. It is NULL only if the file cannot be read, is no JSON object, is a world
 * document or is past a limit, or if memory runs out. A level with errors still builds, without the
 * parts that are wrong: look at report->errors. */
ens_level *ens_load(const ens_load_desc *desc, ens_report *report);

/* Dispose of its scenes first. */
void ens_unload(ens_level *level);

/* The document as written: its name, kind, values and any fields of your own. */
const ens_json *ens_level_document(const ens_level *level);

typedef struct ens_string_list {
    const char *const *items;
    size_t count;
} ens_string_list;

/* The ensemble's `values`, under an encounter's; and the piece ids of an encounter's `objectives`.
 * Valid for as long as the document. */
const ens_json *ens_level_values(const ens_level *level);
ens_string_list ens_level_objectives(const ens_level *level);

/* The room that a level needs, about its origin and before any insertion: the box of the document's
 * own `footprint`, with the heights of its pieces; or else its pieces' bounds. */
ens_bounds ens_level_footprint(const ens_level *level);

/* Every file and folder that the level read. This and the document are valid until the level is
 * next reloaded, edited or built. */
ens_string_list ens_level_files(const ens_level *level);

/* Whether one of those has changed, or one that was missing has come, since the last load, save or
 * try at a reload. It is cheap enough to poll. */
bool ens_level_is_stale(const ens_level *level);

/* Reads the level again, reusing the models that have not changed. It fails, and keeps what it
 * had, where ens_load would, and where a level with no errors would gain one. */
bool ens_level_reload(ens_level *level, ens_report *report);

typedef enum ens_edit_op {
    ENS_EDIT_SET,    /* replaces the value at `path`, or adds that member */
    ENS_EDIT_INSERT, /* into an array, before the index in `path`; "-" is the end */
    ENS_EDIT_REMOVE
} ens_edit_op;

typedef struct ens_edit {
    ens_edit_op op;
    const char *path; /* a JSON Pointer into the document as it was before all of the edits */
    const char *json;
} ens_edit;

/* Applies all of the edits or none, changing no other byte of the text, and checks the result. */
bool ens_level_edit(ens_level *level, const ens_edit *edits, size_t count, ens_report *report);

/* Writes the text, in the encoding that it came in, over the file that it came from. */
bool ens_level_save(ens_level *level, ens_report *report);

/* ---- Scenes: build -------------------------------------------------------------------------- */

/* Where a level stands in your world. */
typedef struct ens_insertion {
    ens_vec3 at;
    ens_vec3 rot; /* Euler degrees, R = Ry * Rx * Rz */
    double scale; /* 0: 1 */
} ens_insertion;

/* What a level can land on, in the world. Each may be NULL, and is false where there is nothing. */
typedef struct ens_samplers {
    bool (*ground)(void *user, double x, double z, double *y); /* before this level carves it */
    bool (*water)(void *user, double x, double z, double *y);  /* it need not be flat */
    bool (*solid)(void *user, ens_vec3 from,
                  double *y); /* the nearest below; from.y may be INFINITY */
    void *user;
} ens_samplers;

typedef enum ens_placement_mode {
    ENS_PLACE_FREE,
    ENS_PLACE_GROUND,
    ENS_PLACE_SURFACE,
    ENS_PLACE_SOLID
} ens_placement_mode;

typedef struct ens_placement {
    double y;                /* for the insertion */
    ens_placement_mode mode; /* the one that was used */
    bool degraded;           /* the document asked for another, which had nothing to rest on */
    const char *note;        /* says so; "" otherwise */
} ens_placement;

/* Where the document's `placement` puts the origin. It changes and allocates nothing, so it can be
 * asked each frame. With no sampler at all, the insertion's height stands, and is not degraded. */
ens_placement ens_place(const ens_level *level, const ens_insertion *insertion,
                        const ens_samplers *samplers);

typedef struct ens_build_desc {
    ens_insertion insertion;
    ens_host host; /* zeroed: no callbacks; read ens_batches */
    bool by_rows;  /* batches hold their matrices by rows, as raylib's Matrix does */
    /* With any of these, the root is placed by ens_place, at each rebuild too. Pieces that stand on
     * the ground take this one, or with none, the level's own. */
    ens_samplers samplers;
} ens_build_desc;

/* Places the level, makes the root and a node a piece, binds, links, and runs the ground phase. A
 * level can be built many times over. NULL if the host refuses the root or memory runs out. */
ens_scene *ens_build(ens_level *level, const ens_build_desc *desc, ens_report *report);

/* Undoes the links, the binds and the nodes, each in reverse. */
void ens_dispose(ens_scene *scene);

/* The host's root node. ens_move_root moves it, and all that the scene reports with it. */
ens_node ens_root(const ens_scene *scene);
bool ens_move_root(ens_scene *scene, const ens_insertion *insertion, ens_report *report);

/* Lets time pass, and runs every feature's update once for each whole tick. */
void ens_advance(ens_scene *scene, double seconds);

/* Piece ids, valid until the next rebuild. A piece that both moved and changed is in `changed`. */
typedef struct ens_changes {
    ens_string_list added, removed, moved, changed;
} ens_changes;

/* Brings the scene up to its level after an edit or a reload. It touches only the pieces that
 * differ, and their children: a moved piece keeps its node, a changed one gets a new node, and both
 * have their features bound anew. If it fails, the scene is as it was. `changes` may be NULL.
 * ens_reload is ens_level_reload and then ens_rebuild. */
bool ens_rebuild(ens_scene *scene, ens_changes *changes, ens_report *report);
bool ens_reload(ens_scene *scene, ens_changes *changes, ens_report *report);

/* Lands the scene somewhere else. ens_move_root only carries it there; this also places it again,
 * moves its provinces, and rebuilds the pieces that stand on the ground. */
bool ens_relocate(ens_scene *scene, const ens_insertion *insertion, ens_report *report);

/* ---- Scenes: read --------------------------------------------------------------------------- */

/* All of this is in world space and owned by the scene: valid until it is rebuilt or disposed of,
 * and up to date until its root is moved. */

/* The level that it was built from. NULL in a check. */
const ens_level *ens_scene_level(const ens_scene *scene);

/* Where it was last placed. */
ens_placement ens_scene_placement(const ens_scene *scene);

/* For landing another level on this one: the highest of its ground features, as its provinces carve
 * them, and the highest of its water. `solid` is NULL. They are valid until it is disposed of. */
ens_samplers ens_scene_samplers(ens_scene *scene);

/* Every instance of one mesh, ready for one instanced draw. */
typedef struct ens_batch {
    const ens_mesh *mesh;
    size_t count;
    const float *matrices; /* 16 each: the piece's matrix * Scale(mesh->scale) */
    const float *locals;   /* 16 each: the piece's own pose, local to its parent or the root */
    const ens_piece *pieces, *parents;
} ens_batch;

typedef struct ens_batch_list {
    const ens_batch *items;
    size_t count;
} ens_batch_list;

/* Pieces with a scale of zero are left out. */
ens_batch_list ens_batches(ens_scene *scene);

/* In points, zones, paths and links, `kind` is "" where none was given. */
typedef struct ens_point {
    const char *id, *kind;
    ens_piece piece; /* the one that it belongs to, if any */
    ens_vec3 at, forward;
    const ens_json *meta;
} ens_point;

typedef struct ens_zone {
    const char *id, *kind;
    ens_piece piece;
    ens_vec3 at;
    double radius;   /* of a sphere; 0 for a box */
    ens_vec3 size;   /* of a box: the lengths of its edges */
    ens_mat4 matrix; /* takes a centred cube, or ball, one unit across onto the zone */
    const ens_json *values, *meta;
} ens_zone;

typedef struct ens_path {
    const char *id, *kind;
    const ens_vec3 *points;
    size_t point_count;
    bool closed;
    const ens_json *values;
} ens_path;

typedef struct ens_link {
    const char *from, *to, *kind;
    const ens_json *values;
} ens_link;

/* By index. Pieces come in the order of the file, and the rest in the order of their ids (links:
 * from, to, kind), so that the order of the file changes no behaviour. */
size_t ens_piece_count(ens_scene *scene);
size_t ens_point_count(ens_scene *scene);
size_t ens_zone_count(ens_scene *scene);
size_t ens_path_count(ens_scene *scene);
size_t ens_link_count(ens_scene *scene);
ens_piece ens_piece_at(ens_scene *scene, size_t index);
const ens_point *ens_point_at(ens_scene *scene, size_t index);
const ens_zone *ens_zone_at(ens_scene *scene, size_t index);
const ens_path *ens_path_at(ens_scene *scene, size_t index);
const ens_link *ens_link_at(ens_scene *scene, size_t index);

/* By id; no piece, or NULL, where there is none. A piece's own point is "piece/point". */
ens_piece ens_find_piece(ens_scene *scene, const char *id);
const ens_point *ens_find_point(ens_scene *scene, const char *id);
const ens_zone *ens_find_zone(ens_scene *scene, const char *id);
const ens_path *ens_find_path(ens_scene *scene, const char *id);

/* For checks, as ens_report_piece: a problem on one of the `values` of a zone or a link of this
 * scene, or on the whole of it if it has no such `key`. */
void ens_report_zone(const ens_scene *scene, const ens_zone *zone, const char *key,
                     ens_severity severity, const char *code, const char *message,
                     ens_report *report);
void ens_report_link(const ens_scene *scene, const ens_link *link, const char *key,
                     ens_severity severity, const char *code, const char *message,
                     ens_report *report);

/* While it binds, a feature may describe its own piece and no other. */
ens_piece_info ens_describe(ens_scene *scene, ens_piece piece);

/* What a feature's bind returned. `part` names a subsystem's node; NULL is the piece itself. */
void *ens_find_handle(ens_scene *scene, ens_piece piece, const char *part, const char *feature);

/* Each returns how many there are, and writes the first `capacity` of them in the order of their
 * ids. ens_pieces_near leaves out `centre` itself. The first search by role or nearness makes an
 * index; if memory runs out for it, nothing is found, and a link that asked fails. */
size_t ens_pieces_with_role(ens_scene *scene, const char *role, ens_piece *found, size_t capacity);
size_t ens_pieces_near(ens_scene *scene, ens_piece centre, double radius, ens_piece *found,
                       size_t capacity);
size_t ens_zones_holding(ens_scene *scene, ens_vec3 position, const ens_zone **found,
                         size_t capacity);

#ifdef __cplusplus
}
#endif

#endif
