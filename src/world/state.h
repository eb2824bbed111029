/* The inside of an ens_world, for its own systems and for presets. */
#ifndef ENS_WORLD_STATE_H
#define ENS_WORLD_STATE_H

#include "base/arena.h"
#include "base/buffer.h"
#include "world/assets.h"
#include "world/components.h"
#include "world/hierarchy.h"

#define ENS_SCENE_PLACE "scene"

/* Turns one node of an entity's model about its own origin, on top of any clip. */
typedef struct ens_part_turn {
    struct ens_part_turn *next;
    int32_t node;
    ens_quat rotation;
    bool is_worlds;  /* ens_turn_part or ens_hide_part made it, and it goes with its entity */
    bool is_hidden;  /* with all below it */
    ens_vec3 offset; /* added to its position in its parent node */
} ens_part_turn;

/* What is known of an entity beside its components: most of it, of one that the host made. */
typedef struct ens_hosted {
    ens_mesh_asset *asset;
    ens_part_turn *turns;
    uint32_t scenery_count;
    int32_t on_part;  /* of a lamp: 1 + the node of its parent's model that it is on; or 0 */
    bool has_lamps;   /* one of its parts has had a lamp */
    uint8_t flip;     /* ens_flip: its true matrix is the hierarchy's, times this reflection */
    uint8_t own_flip; /* the signs of its own scale; the rest comes from its parents */
    bool is_scenes;   /* the host made it, and only the host destroys it */
    bool is_root;
    bool collapsed; /* its scale, or a parent's, has a zero */
} ens_hosted;

/* A scene's root, and what that scene does to the land. */
typedef struct ens_carver {
    uint32_t root; /* a slot */
    const ens_provinces *provinces;
    uint64_t revision; /* the world's `carve_revision` when they were given */
} ens_carver;

/* An invariant that a game added. */
typedef struct ens_own_invariant {
    char *code;
    ens_entity_check *check;
    void *user;
} ens_own_invariant;

/* The places that were declared. Start with the two allocators. */
typedef struct ens_places {
    ens_arena arena;
    ens_map index;
    ens_string_list ids; /* in order */
    bool are_declared;
} ens_places;

struct ens_world {
    ens_allocator alloc;
    ens_store store;
    ens_hierarchy hierarchy;
    bool has_hierarchy;
    ens_places places;
    ENS_ARRAY(struct ens_json_doc *) own_descriptors; /* each lies in its document */
    ENS_ARRAY(ens_own_invariant) own_invariants;
    bool host_is_removing;
    bool host_is_moving; /* for a rebuild, or a move of a root */
    ens_buffer text;     /* the last that the caller asked for */

    ens_assets assets;
    ENS_ARRAY(ens_hosted) hosted; /* by slot; it may end early */
    ENS_ARRAY(struct ens_scenery *) scenery;
    uint64_t scenery_serial;
    ENS_ARRAY(ens_carver) carvers; /* in the order in which the scenes were built */
    uint64_t carve_revision;

    ens_map material_index;
    ENS_ARRAY(ens_surface) materials;
    ens_arena material_ids;

    double time; /* of waves, clouds and particles, in seconds */
    uint64_t made_up_ids;
    ens_report refusal; /* holds the reason that the host last gave */
};

static inline ens_hosted ens_hosted_at(const ens_world *world, uint32_t slot) {
    return slot < world->hosted.count ? world->hosted.items[slot] : (ens_hosted){0};
}

/* Makes `hosted` reach every slot that exists, and the next. False if memory runs out. */
bool ens_world_reserve_hosted(ens_world *world);

/* Whether that node of the model is hidden, or lies below one that is. */
bool ens_is_part_hidden(const ens_part_turn *turns, const ens_model *model, int32_t node);

/* Lets go of all that `hosted` holds for a slot. */
void ens_world_clear_hosted(ens_world *world, uint32_t slot);

/* Whether something outside the store points at the entity, which then must not be destroyed. */
static inline bool ens_world_is_pinned(const ens_world *world, uint32_t slot) {
    ens_hosted hosted = ens_hosted_at(world, slot);
    return hosted.is_scenes || hosted.scenery_count > 0;
}

#endif
