/* Turns a world's changes into envelopes. A draw's id is its entity's slot and its part's index. */
#include "base/math.h"
#include "base/report.h"
#include "base/text.h"
#include "world/land_view.h"
#include "world/view.h"

/* What the renderer was last told about a slot. */
typedef struct shown {
    ens_mesh_asset *asset;      /* held; NULL if nothing is drawn */
    ens_posture *posture;       /* NULL at rest */
    uint32_t generation;        /* of the entity that it was told about */
    uint32_t hidden_generation; /* of the one that `is_hidden` was meant for */
    bool in_environment, is_hidden, is_toggled;
} shown;

struct ens_feed {
    ens_world *world;
    char *place;
    bool in_step; /* the last update was delivered, so a delta can follow */
    uint64_t cursor, asset_revision, carve_revision, land_revision;
    ENS_ARRAY(shown) shown;
    ENS_ARRAY(uint32_t) toggled; /* slots that were hidden or shown since the last update */
    /* Assets that the last envelope stopped drawing. They stay in the catalog until the next. */
    ENS_ARRAY(ens_mesh_asset *) retiring;
    ens_land land; /* as of the last environment */
    ens_land_view land_view;

    ENS_ARRAY(ens_geometry) catalog;
    ENS_ARRAY(ens_draw) draws;
    ENS_ARRAY(uint64_t) removed;
    ENS_ARRAY(ens_model_draw) posed_parts;
    ens_environment environment;
    bool environment_changed;
    ens_arena scratch; /* the poses and lights of one update */
};

ens_feed *ens_feed_make(ens_world *world, const char *place) {
    ens_feed *feed = world ? ens_alloc(&world->alloc, 1, sizeof *feed) : NULL;
    if (!feed) return NULL;
    *feed = (ens_feed){.world = world,
                       .place = ens_copy_string(&world->alloc, place ? place : ENS_SCENE_PLACE),
                       .scratch.alloc = world->alloc};
    feed->land_view = (ens_land_view){.world = world, .place = feed->place};
    if (feed->place) return feed;
    ens_free(&world->alloc, feed);
    return NULL;
}

void ens_feed_focus(ens_feed *feed, ens_vec3 eye, ens_vec3 target) {
    if (feed && isfinite(ens_vec3_length(eye) + ens_vec3_length(target))) {
        feed->land_view.focus = (ens_viewpoint){.present = true, .eye = eye, .target = target};
    }
}

void ens_feed_restart(ens_feed *feed) {
    if (feed) feed->in_step = false;
}

static void release_retiring(ens_feed *feed) {
    ens_land_view_settle(&feed->land_view);
    for (size_t i = 0; i < feed->retiring.count; i++) {
        ens_asset_release(&feed->world->assets, feed->retiring.items[i]);
    }
    feed->retiring.count = 0;
}

void ens_feed_free(ens_feed *feed) {
    if (!feed) return;
    const ens_allocator *alloc = &feed->world->alloc;
    release_retiring(feed);
    for (size_t i = 0; i < feed->shown.count; i++) {
        ens_posture_free(feed->shown.items[i].posture);
        ens_asset_release(&feed->world->assets, feed->shown.items[i].asset);
    }
    ens_land_view_free(&feed->land_view);
    ens_array_free(alloc, &feed->shown);
    ens_array_free(alloc, &feed->toggled);
    ens_array_free(alloc, &feed->retiring);
    ens_array_free(alloc, &feed->catalog);
    ens_array_free(alloc, &feed->draws);
    ens_array_free(alloc, &feed->removed);
    ens_array_free(alloc, &feed->posed_parts);
    ens_arena_free(&feed->scratch);
    ens_free(alloc, feed->place);
    ens_free(alloc, feed);
}

static uint64_t draw_id(uint32_t slot, size_t part) {
    return (uint64_t)slot << 32 | part;
}

static bool change_asset(ens_feed *feed, uint32_t slot, ens_mesh_asset *asset) {
    const ens_allocator *alloc = &feed->world->alloc;
    shown *state = &feed->shown.items[slot];
    if (state->asset == asset) return true;
    if (state->asset) {
        size_t kept = asset ? asset->part_count : 0;
        for (size_t part = kept; feed->in_step && part < state->asset->part_count; part++) {
            if (!ens_array_push(alloc, &feed->removed, draw_id(slot, part))) return false;
        }
        if (!ens_array_push(alloc, &feed->retiring, state->asset)) return false;
    }
    ens_posture_free(state->posture);
    state->posture = NULL;
    state->asset = asset;
    if (asset) asset->holders++;
    return true;
}

/* Leaves the parts in `posed_parts`, unless the entity is at rest. */
static bool pose_parts(ens_feed *feed, ens_entity entity, shown *state) {
    const ens_world *world = feed->world;
    const ens_mesh_asset *asset = state->asset;
    const ens_model *model = asset->model;
    const ens_part_turn *turns = ens_hosted_at(world, entity.slot).turns;
    ens_animation_state animation = {0};
    int32_t clip = -1;
    if (model && ens_store_get(&world->store, entity, ENS_ANIMATION_STATE, &animation)) {
        clip = ens_model_find_clip(model, animation.clip);
    }
    if (!model || (clip < 0 && !turns)) {
        ens_posture_free(state->posture);
        state->posture = NULL;
        return true;
    }

    if (!state->posture) state->posture = ens_posture_make(model);
    if (!state->posture) return false;
    if (clip >= 0 && animation.loop && model->clips[clip].seconds > 0) {
        animation.time = fmod(animation.time, model->clips[clip].seconds);
    }
    ens_posture_sample(state->posture, clip, animation.time);
    for (const ens_part_turn *turn = turns; turn; turn = turn->next) {
        if ((size_t)turn->node >= model->node_count) continue;
        ens_pose *pose = &state->posture->poses[turn->node];
        pose->rotation = ens_quat_mul(pose->rotation, turn->rotation);
        pose->at = ens_vec3_add(pose->at, turn->offset);
    }
    if (turns) ens_posture_update(state->posture);

    if (!ens_array_reserve(&world->alloc, &feed->posed_parts, asset->part_count)) return false;
    ens_model_draws(model, asset->node, state->posture, feed->posed_parts.items, asset->part_count);
    return true;
}

static ens_surface surface_of(const ens_world *world, ens_list slots, const char *name) {
    const ens_material_slot *items = slots.items, *chosen = NULL;
    for (size_t i = 0; i < slots.count; i++) {
        if (ens_same(items[i].name, name) || (!chosen && !*items[i].name)) chosen = &items[i];
    }
    uint32_t index = chosen ? ens_map_get(&world->material_index, chosen->material) : ENS_NONE;
    return index == ENS_NONE ? (ens_surface){0} : world->materials.items[index];
}

/* A lamp's glass takes the colour of its light, and brightens with it up to a limit. */
static ens_surface glow_of(const ens_world *world, ens_entity entity) {
    ens_light_source light;
    if (!ens_store_get(&world->store, entity, ENS_LIGHT, &light)) return (ens_surface){0};
    return (ens_surface){
        .has_tint = true,
        .tint = {(float)light.color.x, (float)light.color.y, (float)light.color.z},
        .emission = (float)(4 * light.intensity / (light.intensity + 1)),
    };
}

static bool add_draws(ens_feed *feed, ens_entity entity, const ens_mat4 *placement,
                      const ens_render_mesh *mesh) {
    const ens_world *world = feed->world;
    shown *state = &feed->shown.items[entity.slot];
    const ens_mesh_asset *asset = state->asset;
    if (!pose_parts(feed, entity, state) ||
        !ens_array_reserve(&world->alloc, &feed->draws, feed->draws.count + asset->part_count)) {
        return false;
    }
    ens_material_ref materials = {0};
    ens_store_get(&world->store, entity, ENS_MATERIAL_REF, &materials);
    ens_mat4 matrix = ens_mat4_mul_affine(placement, &asset->matrix);

    for (size_t i = 0; i < asset->part_count; i++) {
        const ens_asset_part *part = &asset->parts[i];
        const ens_model_draw *posed = state->posture ? &feed->posed_parts.items[i] : &part->at_rest;
        if (ens_is_part_hidden(ens_hosted_at(world, entity.slot).turns, asset->model,
                               posed->node)) {
            if (feed->in_step &&
                !ens_array_push(&world->alloc, &feed->removed, draw_id(entity.slot, i)))
                return false;
            continue;
        }
        const char *material = posed->primitive->material->name;
        ens_draw_pose *pose = NULL;
        if (posed->deforms) {
            pose = ENS_NEW(&feed->scratch, ens_draw_pose, 1);
            if (!pose) return false;
            *pose = (ens_draw_pose){asset->model, state->posture, *posed};
        }
        feed->draws.items[feed->draws.count++] = (ens_draw){
            .id = draw_id(entity.slot, i),
            .geometry = part->geometry,
            .model = asset->model ? asset->model_key : NULL,
            .matrix = ens_mat4_mul_affine(&matrix, &posed->matrix),
            .surface =
                part->glows ? glow_of(world, entity) : surface_of(world, materials.slots, material),
            .no_cast_shadow = !mesh->cast_shadow || (part->flags & ENS_NAME_NO_CAST),
            .no_receive_shadow = !mesh->receive_shadow || (part->flags & ENS_NAME_NO_SHADOW),
            .pose = pose,
            .lod_bias = (float)mesh->lod_bias,
        };
    }
    return true;
}

static bool is_hidden(const shown *state, ens_entity entity) {
    return state->is_hidden && state->hidden_generation == entity.generation;
}

static bool show_slot(ens_feed *feed, uint32_t slot) {
    const ens_world *world = feed->world;
    ens_entity entity = ens_store_at(&world->store, slot);
    const ens_hierarchy_node *node = ens_hierarchy_at(&world->hierarchy, slot);
    if (node && !ens_same(node->place, feed->place)) node = NULL;

    shown *state = &feed->shown.items[slot];
    ens_hosted hosted = ens_hosted_at(world, slot);
    bool in_environment = node && (hosted.scenery_count > 0 || hosted.has_lamps ||
                                   ens_store_get(&world->store, entity, ENS_LIGHT, NULL));
    if (in_environment || state->in_environment) feed->environment_changed = true;
    state->in_environment = in_environment;
    state->generation = entity.generation;
    state->is_toggled = false;

    ens_render_mesh mesh;
    ens_mesh_asset *asset = NULL;
    if (node && !is_hidden(state, entity) &&
        ens_store_get(&world->store, entity, ENS_RENDER_MESH, &mesh) && mesh.visible) {
        asset = ens_asset_find(&world->assets, mesh.asset_id);
    }
    if (asset && asset->is_cut) asset = NULL;
    if (!change_asset(feed, slot, asset)) return false;
    return !asset || add_draws(feed, entity, &node->matrix, &mesh);
}

static bool cover_slots(ens_feed *feed) {
    const ens_store *store = &feed->world->store;
    if (!ens_array_reserve(&store->alloc, &feed->shown, store->slots.count)) return false;
    while (feed->shown.count < store->slots.count) {
        feed->shown.items[feed->shown.count++] = (shown){0};
    }
    return true;
}

/* The body of a piece's lamp is a child of its own. No entity if it has none. */
static ens_entity lamp_body_of(const ens_world *world, ens_entity entity) {
    const ens_hierarchy_node *node = ens_hierarchy_at(&world->hierarchy, entity.slot);
    for (uint32_t slot = node ? node->first_child : 0; slot;
         slot = ens_hierarchy_at(&world->hierarchy, slot)->next_sibling) {
        const ens_mesh_asset *asset = ens_hosted_at(world, slot).asset;
        if (asset && asset->own_primitives) return ens_store_at(&world->store, slot);
    }
    return (ens_entity){0};
}

bool ens_feed_hide(ens_feed *feed, ens_entity entity, bool hidden) {
    if (!feed) return false;
    if (!ens_store_holds(&feed->world->store, entity)) return true;
    if (!cover_slots(feed) || !ens_feed_hide(feed, lamp_body_of(feed->world, entity), hidden)) {
        return false;
    }
    shown *state = &feed->shown.items[entity.slot];
    if (is_hidden(state, entity) == hidden) return true;
    if (!state->is_toggled && !ens_array_push(&feed->world->alloc, &feed->toggled, entity.slot)) {
        return false;
    }
    state->is_toggled = true;
    state->is_hidden = hidden;
    state->hidden_generation = entity.generation;
    return true;
}

bool ens_feed_draw_ids(const ens_feed *feed, ens_entity entity, const ens_allocator *alloc,
                       ens_draw_ids *ids) {
    if (!feed) return false;
    if (entity.slot >= feed->shown.count || !ens_store_holds(&feed->world->store, entity)) {
        return true;
    }
    if (!ens_feed_draw_ids(feed, lamp_body_of(feed->world, entity), alloc, ids)) return false;
    const shown *state = &feed->shown.items[entity.slot];
    if (!state->asset || state->generation != entity.generation) return true;
    if (!ens_array_reserve(alloc, ids, ids->count + state->asset->part_count)) return false;
    for (size_t part = 0; part < state->asset->part_count; part++) {
        ids->items[ids->count++] = draw_id(entity.slot, part);
    }
    return true;
}

static bool show_changes(ens_feed *feed) {
    const ens_store *store = &feed->world->store;
    if (!cover_slots(feed)) return false;
    if (feed->in_step) {
        for (uint32_t slot = 0; (slot = ens_store_next_change(store, feed->cursor, slot));) {
            if (!show_slot(feed, slot)) return false;
        }
    } else {
        for (uint32_t slot = 1; slot < store->slots.count; slot++) {
            if (!show_slot(feed, slot)) return false;
        }
    }
    for (size_t i = 0; i < feed->toggled.count; i++) {
        uint32_t slot = feed->toggled.items[i];
        if (feed->shown.items[slot].is_toggled && !show_slot(feed, slot)) return false;
    }
    feed->toggled.count = 0;
    return true;
}

static bool show_environment(ens_feed *feed) {
    if (!feed->environment_changed) return true;
    if (!ens_gather_environment(feed->world, feed->place, &feed->scratch, &feed->environment)) {
        return false;
    }
    feed->land = ens_land_of(feed->world, feed->place, &feed->environment);
    /* A ground that provinces carve comes as chunks, in place of the plane. */
    if (feed->land.ground.present) feed->environment.ground = (ens_ground){0};
    return true;
}

static bool show_land(ens_feed *feed) {
    const ens_allocator *alloc = &feed->world->alloc;
    ens_land_view *view = &feed->land_view;
    if (!ens_land_view_update(view, &feed->land, &feed->environment.viewpoint)) return false;
    for (size_t i = 0; feed->in_step && i < view->retiring.count; i++) {
        if (!ens_array_push(alloc, &feed->removed, view->retiring.items[i].draw_id)) return false;
    }
    for (size_t i = 0; i < view->chunks.count; i++) {
        const ens_shown_chunk *chunk = &view->chunks.items[i];
        if (feed->in_step && !chunk->is_new) continue;
        if (!ens_array_push(alloc, &feed->draws, ens_chunk_draw(chunk))) return false;
    }
    return true;
}

static bool list_chunks(ens_feed *feed, const ens_shown_chunks *chunks) {
    for (size_t i = 0; i < chunks->count; i++) {
        const ens_chunk *chunk = chunks->items[i].chunk;
        ens_geometry item = {chunk->key, &chunk->primitive};
        if (!ens_array_push(&feed->world->alloc, &feed->catalog, item)) return false;
    }
    return true;
}

static bool list_geometry(ens_feed *feed) {
    const ens_world *world = feed->world;
    feed->catalog.count = 0;
    for (size_t i = 0; i < world->assets.all.count; i++) {
        const ens_mesh_asset *asset = world->assets.all.items[i];
        for (size_t part = 0; part < asset->part_count; part++) {
            ens_geometry item = {asset->parts[part].geometry, asset->parts[part].at_rest.primitive};
            if (!ens_array_push(&world->alloc, &feed->catalog, item)) return false;
        }
    }
    return list_chunks(feed, &feed->land_view.chunks) &&
           list_chunks(feed, &feed->land_view.retiring);
}

static int format_of(const ens_feed *feed) {
    for (size_t i = 0; i < feed->draws.count; i++) {
        const ens_draw *draw = &feed->draws.items[i];
        const float *emissive = draw->surface.emissive;
        if (draw->model || emissive[0] != 0 || emissive[1] != 0 || emissive[2] != 0) return 3;
    }
    return 2;
}

bool ens_feed_next(ens_feed *feed, ens_feed_update *update, ens_report *report) {
    *update = (ens_feed_update){0};
    if (!feed) return ens_report_out_of_memory(report);
    const ens_world *world = feed->world;
    if (feed->in_step) release_retiring(feed);
    ens_arena_free(&feed->scratch);
    feed->draws.count = feed->removed.count = 0;

    bool baseline = !feed->in_step;
    feed->environment_changed = baseline || feed->carve_revision != world->carve_revision;
    bool whole = show_changes(feed) && show_environment(feed) && show_land(feed);
    bool catalog_changed = baseline || feed->asset_revision != world->assets.revision ||
                           feed->land_revision != feed->land_view.revision;
    feed->in_step = whole && (!catalog_changed || list_geometry(feed));
    if (!feed->in_step) return ens_report_out_of_memory(report);

    feed->cursor = world->store.revision;
    feed->asset_revision = world->assets.revision;
    feed->carve_revision = world->carve_revision;
    feed->land_revision = feed->land_view.revision;
    update->catalog = (ens_geometry_catalog){feed->catalog.items, feed->catalog.count};
    update->catalog_changed = catalog_changed;
    update->envelope = (ens_envelope){
        .format = format_of(feed),
        .kind = baseline ? ENS_BASELINE : ENS_DELTA,
        .time = world->time,
        .removed = feed->removed.items,
        .removed_count = feed->removed.count,
        .draws = feed->draws.items,
        .draw_count = feed->draws.count,
        .environment = feed->environment_changed ? &feed->environment : NULL,
    };
    return true;
}
