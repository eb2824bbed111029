/* The entities of a world: make them, read and write their components, find them, and save them.
 *
 *     #include <ensemble/store.h>
 *     #include <stdio.h>
 *
 *     int main(void) {
 *         ens_report report = {0};
 *         ens_world *world = ens_world_make(NULL);
 *         ens_pose pose = {.at = {0, 2, 0}, .rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};
 *         ens_place_membership hall = {"hall"};
 *         ens_op ops[] = {
 *             {ENS_OP_CREATE, .id = "lamp"},
 *             {ENS_OP_SET, ENS_TRANSFORM, .id = "lamp", .value = &pose},
 *             {ENS_OP_SET, ENS_PLACE_MEMBERSHIP, .id = "lamp", .value = &hall},
 *             {ENS_OP_SET, ENS_TAGS, .id = "lamp", .json = "{\"tags\": [\"lit\"]}"},
 *         };
 *         if (ens_transact(world, ops, 4, &report)) puts(ens_snapshot(world));
 *         for (size_t i = 0; i < report.count; i++) puts(report.problems[i].summary);
 *         ens_world_free(world);
 *         ens_report_free(&report);
 *     }
 *
 * In a feature's behaviour, the world is ens_world_of(context->host), and the piece's entity is
 * ens_node_entity(context->node). The rules of <ensemble/world.h> hold here too.
 *
 * Every write is a transaction. One that is refused, also for lack of memory, returns false with
 * the cause in `report`, and leaves values, handles and cursors as they were.
 */
#ifndef ENSEMBLE_STORE_H
#define ENSEMBLE_STORE_H

#include "ensemble/components.h"
#include "ensemble/world.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Reading -------------------------------------------------------------------------------- */

/* Copies the component into its struct. False if the entity is gone or lacks it; `value` may be
 * NULL to ask just that. Its strings and lists are valid until that component is next written. */
bool ens_get_component(const ens_world *world, ens_entity entity, ens_component component,
                       void *value);

/* An entity must meet each condition that is set. */
typedef struct ens_entity_query {
    ens_component with[4], without[4];
    const char *tag;
    const char *place;
    ens_entity parent;
} ens_entity_query;

/* Returns how many there are, and writes the first `capacity` of them in the order of their ids.
 * It looks through the parent's children, or else through the rarest component that is wanted. */
size_t ens_find_entities(const ens_world *world, const ens_entity_query *query, ens_entity *found,
                         size_t capacity);

/* Start with zero, which has seen nothing, and set `component` if you follow only one. */
typedef struct ens_change_cursor {
    ens_component component;
    uint32_t slot;           /* private */
    uint64_t since, reached; /* private */
} ens_change_cursor;

/* Writes up to `capacity` entities that were made, written, destroyed or moved by a parent since
 * the cursor last saw them, the earliest first, and returns how many. Call it until that is 0. With
 * a `component`, it gives only those on which that one was set or removed.
 *
 * Changes are told by slot, once however many there were. A stale handle says that its slot is
 * empty, and a live one that any earlier entity in its slot is gone. */
size_t ens_read_changes(const ens_world *world, ens_change_cursor *cursor, ens_entity *found,
                        size_t capacity);

/* ---- Writing -------------------------------------------------------------------------------- */

typedef enum ens_op_kind {
    ENS_OP_CREATE, /* an entity with this `id`, of 1 to 256 UTF-16 code units */
    ENS_OP_DESTROY,
    ENS_OP_SET,
    ENS_OP_REMOVE /* a component; nothing happens if the entity lacks it */
} ens_op_kind;

typedef struct ens_op {
    ens_op_kind kind;
    ens_component component;
    const char *id;    /* the entity's */
    ens_entity entity; /* where `id` is NULL; all zero is the one that was last created here */
    const void *value; /* the component's struct, which is copied with its strings and lists */
    const char *json;  /* the value as JSON text, in place of `value` */
} ens_op;

/* Applies the operations in order, and has the invariants check the result. It costs in proportion
 * to what it touches and all below that. docs/world.md lists the codes of a refusal.
 *
 * An entity with a Transform needs a PlaceMembership. The entity of a piece belongs to its scene
 * and cannot be destroyed here: hide it. When the scene removes it, your own below it go too. */
bool ens_transact(ens_world *world, const ens_op *ops, size_t count, ens_report *report);

/* Transactions of one operation. */
bool ens_set_component(ens_world *world, ens_entity entity, ens_component component,
                       const void *value, ens_report *report);
bool ens_remove_component(ens_world *world, ens_entity entity, ens_component component,
                          ens_report *report);
bool ens_destroy_entity(ens_world *world, ens_entity entity, ens_report *report);

typedef enum ens_kept_pose {
    ENS_KEEP_LOCAL_POSE,
    ENS_KEEP_WORLD_POSE /* refused with "needs-shear" where no Transform could hold it */
} ens_kept_pose;

/* With no entity for a parent, it becomes a root. */
bool ens_set_parent(ens_world *world, ens_entity entity, ens_entity parent, ens_kept_pose kept,
                    ens_report *report);

/* Moves a root and all below it to another place. */
bool ens_set_place(ens_world *world, ens_entity root, const char *place, ens_report *report);

/* From now on these are the only places, and no entity may be in another. NULL allows any, as a new
 * world does. Scenes are built in the place "scene". */
bool ens_declare_places(ens_world *world, const char *const *places, size_t count,
                        ens_report *report);

/* ---- Invariants of your own ----------------------------------------------------------------- */

/* Sees the world as it would be, and may not write to it. It is asked at least once about each
 * entity that a transaction made, wrote, moved or destroyed (whose handle is then stale). Returns
 * NULL, or the reason for refusing. What a scene takes away is not asked about. */
typedef const char *ens_entity_check(const ens_world *world, ens_entity entity, void *user);

/* `code` is the code of its refusals, and replaces an invariant with the same one. It is asked
 * about every entity first, and not added if it refuses one. */
bool ens_add_invariant(ens_world *world, const char *code, ens_entity_check *check, void *user,
                       ens_report *report);
void ens_remove_invariant(ens_world *world, const char *code);

/* ---- Components of your own ----------------------------------------------------------------- */

typedef struct ens_component_desc {
    /* The descriptor as JSON text, in the form that `ensemble world catalog` prints:
     *     {"name": "Health", "version": 1, "persistence": "durable", "visibility": "all",
     *      "authority": "host", "prediction": "held",
     *      "fields": [{"name": "points", "type": "number", "min": 0, "max": 100}]}  */
    const char *json;
    /* Of your struct, which has a member for each field, in order. A size that does not fit the
     * fields is refused. 0: you have no struct, and use JSON. */
    size_t size;
    /* Fills in the zeroed struct from the value of an older version in a snapshot, or returns false
     * to refuse that. The result is checked, and copied at once. */
    bool (*migrate)(void *user, uint32_t version, const ens_json *old, void *value);
    void *user;
} ens_component_desc;

/* ENS_NO_COMPONENT if it is refused. The same descriptor again gives the same component. */
ens_component ens_register_component(ens_world *world, const ens_component_desc *desc,
                                     ens_report *report);
ens_component ens_find_component(const ens_world *world, const char *name);

/* ---- As JSON -------------------------------------------------------------------------------- */

/* Each of these four texts is the world's, and valid until one of them is next asked for. NULL if
 * memory runs out. */

/* One value. It is also NULL if the entity is gone or lacks the component. */
const char *ens_component_json(ens_world *world, ens_entity entity, ens_component component);

/* The descriptors of all its components as canonical JSON (RFC 8785), and the SHA-256 of that. */
const char *ens_catalog_manifest(ens_world *world);
const char *ens_catalog_fingerprint(ens_world *world);

/* Every entity and component. Equal worlds give equal bytes, however they came to be. */
const char *ens_snapshot(ens_world *world);

/* Makes the world's places and entities those of a snapshot, in one transaction, migrating older
 * values. An entity whose id is in both keeps its handle. */
bool ens_restore(ens_world *world, const char *text, size_t size, ens_report *report);

/* ---- What the ids in components stand for --------------------------------------------------- */

/* Each is centred and one unit across. A plane faces +Y, and a cone points that way. */
typedef enum ens_solid_shape {
    ENS_SOLID_BOX,
    ENS_SOLID_SPHERE,
    ENS_SOLID_CYLINDER,
    ENS_SOLID_CONE,
    ENS_SOLID_PLANE
} ens_solid_shape;

typedef struct ens_mesh_desc {
    const ens_model *model; /* which the world retains; NULL: a white `shape` */
    ens_solid_shape shape;
    bool has_node; /* false: the model's whole scene */
    int32_t node;
    double scale; /* 0: 1 */
    bool mirror_x, mirror_y, mirror_z;
} ens_mesh_desc;

/* Each gives an id a meaning, or a new one, which the next update of each feed shows. It looks
 * through the entities that might use the id, so in a large world define things first. A NULL
 * `desc` or `surface` takes the meaning away. These are no part of a snapshot. */
bool ens_define_mesh(ens_world *world, const char *asset_id, const ens_mesh_desc *desc,
                     ens_report *report);
bool ens_define_material(ens_world *world, const char *id, const ens_surface *surface,
                         ens_report *report);

/* Turns one node of an entity's model about its own origin, on top of any clip: a turret's barrel.
 * `node` is that of an ens_part. NULL puts it back. It is only for show, and in no snapshot. */
bool ens_turn_part(ens_world *world, ens_entity entity, int32_t node, const ens_quat *rotation,
                   ens_report *report);

/* Hides one node of an entity's model, and all below it, with their lamps: a mast that is shot
 * away. It too is only for show. */
bool ens_hide_part(ens_world *world, ens_entity entity, int32_t node, bool hidden,
                   ens_report *report);

#ifdef __cplusplus
}
#endif

#endif
