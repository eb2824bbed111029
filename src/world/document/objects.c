/* Objects: their own rules, and what they name. */
#include "base/math.h"
#include "base/text.h"
#include "world/components.h"
#include "world/document/compiler.h"

/* R = Rx * Ry * Rz, as a document has its rotations. */
static ens_quat rotation_from(ens_vec3 radians) {
    ens_sin_cos x = ens_sin_cos_radians(radians.x / 2), y = ens_sin_cos_radians(radians.y / 2);
    ens_sin_cos z = ens_sin_cos_radians(radians.z / 2);
    ens_quat turn = ens_quat_mul((ens_quat){x.sin, 0, 0, x.cos}, (ens_quat){0, y.sin, 0, y.cos});
    return ens_quat_normalize(ens_quat_mul(turn, (ens_quat){0, 0, z.sin, z.cos}));
}

static ens_doc_mesh mesh_of(const ens_json *object) {
    return (ens_doc_mesh)ENS_DOC_CHOICE(object, "mesh", "box", "sphere", "cylinder", "cone",
                                        "plane", "model", "none");
}

static ens_doc_collider collider_of(const ens_json *object) {
    const ens_json *collider = ens_json_get(object, "collider");
    if (ens_json_is(collider, ENS_JSON_STRING)) return ENS_DOC_COLLIDES_AS_BOX;
    return ens_as_bool(collider, false) ? ENS_DOC_COLLIDES_AS_MESH : ENS_DOC_NO_COLLIDER;
}

static ens_doc_action action_of(const ens_json *interaction) {
    return (ens_doc_action)ENS_DOC_CHOICE(interaction, "action", "take-item", "toggle-hinge",
                                          "set-material", "travel");
}

/* ---- The rules that an object can break alone ---- */

static void refuse_texture(ens_doc_compiler *compiler, const ens_json *material) {
    const ens_json *texture = ens_json_get(material, "texture");
    if (!texture) return;
    ens_doc_refuse(compiler, "invalid-value", texture,
                   "a \"texture\" is for primitives; a model has its own");
}

static void check_model_use(ens_doc_compiler *compiler, const ens_json *object) {
    static const char *const movers[] = {"motion", "hinge", "hideWithItem", "animation"};
    if (!ens_json_get(object, "model")) {
        ens_doc_refuse(compiler, "invalid-value", ens_json_get(object, "mesh"),
                       "the mesh \"model\" needs an alias in \"model\"");
    }
    refuse_texture(compiler, ens_json_get(object, "material"));
    if (collider_of(object) != ENS_DOC_COLLIDES_AS_MESH) return;
    for (size_t i = 0; i < ENS_COUNT(movers); i++) {
        const ens_json *mover = ens_json_get(object, movers[i]);
        if (!mover) continue;
        ens_doc_refuse(compiler, "moving-collider", mover,
                       "a model that collides as its triangles cannot have \"%s\"; give it "
                       "\"collider\": \"box\"",
                       mover->key);
    }
}

static void check_interaction_keys(ens_doc_compiler *compiler, const ens_json *interaction) {
    static const struct {
        const char *key;
        unsigned takers, needers; /* a bit an action */
    } keys[] = {
        {"item", 1u << ENS_DOC_TAKE_ITEM, 1u << ENS_DOC_TAKE_ITEM},
        {"target", 1u << ENS_DOC_TOGGLE_HINGE | 1u << ENS_DOC_SET_MATERIAL, 0},
        {"material", 1u << ENS_DOC_SET_MATERIAL, 1u << ENS_DOC_SET_MATERIAL},
        {"place", 1u << ENS_DOC_TRAVEL, 1u << ENS_DOC_TRAVEL},
        {"position", 1u << ENS_DOC_TRAVEL, 0},
    };
    const char *name = ens_get_string(interaction, "action", "");
    unsigned action = 1u << action_of(interaction);
    for (size_t i = 0; i < ENS_COUNT(keys); i++) {
        const ens_json *given = ens_json_get(interaction, keys[i].key);
        if (given && !(keys[i].takers & action)) {
            ens_doc_refuse(compiler, "invalid-value", given, "%s takes no \"%s\"", name,
                           given->key);
        } else if (!given && keys[i].needers & action) {
            ens_doc_refuse(compiler, "invalid-value", interaction, "%s needs \"%s\"", name,
                           keys[i].key);
        }
    }
}

void ens_doc_check_object(ens_doc_compiler *compiler, const ens_json *object) {
    ens_doc_mesh mesh = mesh_of(object);
    if (mesh == ENS_DOC_MODEL) check_model_use(compiler, object);
    ENS_JSON_EACH (member, object) {
        const char *key = member->key;
        if (mesh != ENS_DOC_MODEL && (ens_same(key, "model") || ens_same(key, "animation"))) {
            ens_doc_refuse(compiler, "invalid-value", member, "\"%s\" needs \"mesh\": \"model\"",
                           key);
        }
    }
    if (mesh == ENS_DOC_NO_MESH && collider_of(object) != ENS_DOC_NO_COLLIDER) {
        ens_doc_refuse(compiler, "invalid-value", ens_json_get(object, "collider"),
                       "a collider needs a mesh; \"visible\": false hides one");
    }
    const ens_json *scale = ens_json_get(object, "scale");
    ENS_JSON_EACH (part, scale) {
        if (part->number == 0 || fabs(part->number) >= ENS_MIN_SCALE) continue;
        ens_doc_refuse(compiler, "invalid-value", part,
                       "a scale must be zero, or at least 0.0001 in size");
    }
    const ens_json *interaction = ens_json_get(object, "interaction");
    if (interaction) check_interaction_keys(compiler, interaction);
}

/* ---- Its parts. Each is NULL for NULL. ---- */

static const ens_tags *read_tags(ens_doc_compiler *compiler, const ens_json *json) {
    ens_tags *tags = json ? ENS_DOC_KEEP(compiler, ens_tags, 1) : NULL;
    const char **items = tags ? ENS_DOC_KEEP(compiler, const char *, json->count) : NULL;
    if (!items) return NULL;
    for (size_t i = 0; i < json->count; i++) items[i] = ens_doc_id(compiler, &json->items[i]);
    tags->tags = (ens_list){(const void *)items, json->count};
    return tags;
}

static const ens_animation_state *read_animation(ens_doc_compiler *compiler, const ens_json *json,
                                                 uint32_t model) {
    ens_animation_state *state = json ? ENS_DOC_KEEP(compiler, ens_animation_state, 1) : NULL;
    if (!state) return NULL;
    const ens_json *all = ens_doc_filled(compiler, "animation", json);
    *state = (ens_animation_state){.clip = ens_get_string(json, "clip", ""),
                                   .time = ens_get_number(all, "time", 0),
                                   .speed = ens_get_number(all, "speed", 0),
                                   .loop = ens_get_bool(all, "loop", false)};
    ens_doc_check_component(compiler, json, ENS_ANIMATION_STATE, state);
    if (model != ENS_NONE &&
        ens_model_find_clip(compiler->doc->models[model].model, state->clip) < 0) {
        ens_doc_refuse(compiler, "unknown-clip", ens_json_get(json, "clip"),
                       "its model has no clip \"%s\"", state->clip);
    }
    return state;
}

static const ens_doc_motion *read_motion(ens_doc_compiler *compiler, const ens_json *json) {
    const ens_json *points = ens_json_get(json, "route");
    ens_doc_motion *motion = json ? ENS_DOC_KEEP(compiler, ens_doc_motion, 1) : NULL;
    ens_vec3 *route = motion ? ENS_DOC_KEEP(compiler, ens_vec3, points->count) : NULL;
    if (!route) return NULL;
    for (size_t i = 0; i < points->count; i++) route[i] = ens_as_vec3(&points->items[i], route[i]);
    const ens_json *all = ens_doc_filled(compiler, "motion", json);
    *motion = (ens_doc_motion){
        .route = route,
        .route_count = points->count,
        .mode = (ens_route_mode)ENS_DOC_CHOICE(all, "mode", "loop", "ping-pong", "one-way"),
        .speed = ens_get_number(all, "speed", 0),
    };
    return motion;
}

static const ens_doc_hinge *read_hinge(ens_doc_compiler *compiler, const ens_json *json) {
    ens_doc_hinge *hinge = json ? ENS_DOC_KEEP(compiler, ens_doc_hinge, 1) : NULL;
    if (!hinge) return NULL;
    const ens_json *all = ens_doc_filled(compiler, "hinge", json);
    *hinge = (ens_doc_hinge){
        .slides = ens_same(ens_get_string(all, "motion", ""), "slide"),
        .pivot = ens_doc_vec3(all, "pivot"),
        .angle = ens_get_number(all, "angle", 0),
        .distance = ens_get_number(all, "distance", 0),
        .seconds = ens_get_number(all, "seconds", 0),
        .opens_on_approach = ens_same(ens_get_string(all, "openOn", ""), "approach"),
        .starts_open = ens_get_bool(all, "open", false),
        .key = ens_doc_id(compiler, ens_json_get(json, "key")),
    };
    return hinge;
}

static uint32_t find_target(ens_doc_compiler *compiler, const ens_json *json, uint32_t own) {
    const ens_world_doc *doc = compiler->doc;
    const ens_json *name = ens_json_get(json, "target");
    uint32_t target = name ? ens_map_get(&doc->object_by_id, name->string) : own;
    if (name && target == ENS_NONE) {
        ens_doc_refuse_name(compiler, "unknown-entity", name, "object", &doc->object_by_id);
        return ENS_NONE;
    }
    const ens_doc_object *object = &doc->objects[target];
    if (mesh_of(object->source) == ENS_DOC_MODEL) {
        refuse_texture(compiler, ens_json_get(json, "material"));
    }
    if (action_of(json) == ENS_DOC_TOGGLE_HINGE && !ens_json_get(object->source, "hinge")) {
        ens_doc_refuse(compiler, "invalid-value", name ? name : json,
                       "\"%s\" has no hinge to toggle", object->id);
    }
    return target;
}

static const ens_doc_interaction *read_interaction(ens_doc_compiler *compiler, const ens_json *json,
                                                   uint32_t own) {
    ens_doc_interaction *use = json ? ENS_DOC_KEEP(compiler, ens_doc_interaction, 1) : NULL;
    if (!use) return NULL;
    *use = (ens_doc_interaction){
        .action = action_of(json),
        .action_name = ens_get_string(json, "action", ""),
        .label = ens_get_string(json, "label", ""),
        .radius = ens_get_number(ens_doc_filled(compiler, "interaction", json), "radius", 0),
        .item = ens_doc_id(compiler, ens_json_get(json, "item")),
        .target = find_target(compiler, json, own),
        .material = ens_doc_material_of(compiler, ens_json_get(json, "material")),
        .place = ENS_NONE,
    };
    ens_interaction component = {use->action_name, use->label, true, use->radius};
    ens_doc_check_component(compiler, json, ENS_INTERACTION, &component);

    const ens_world_doc *doc = compiler->doc;
    const ens_json *place = ens_json_get(json, "place");
    if (!place) return use;
    use->place = ens_map_get(&doc->place_by_id, place->string);
    if (use->place == ENS_NONE) {
        ens_doc_refuse_name(compiler, "unknown-place", place, "place", &doc->place_by_id);
    } else {
        use->arrival = ens_get_vec3(json, "position", doc->places[use->place].spawn);
    }
    return use;
}

/* ---- The object ---- */

uint32_t ens_doc_parent(ens_doc_compiler *compiler, const ens_json *name, uint32_t place) {
    const ens_world_doc *doc = compiler->doc;
    if (!name) return ENS_NONE;
    uint32_t parent = ens_map_get(&doc->object_by_id, name->string);
    if (parent == ENS_NONE) {
        ens_doc_refuse_name(compiler, "missing-parent", name, "object", &doc->object_by_id);
    } else if (doc->objects[parent].place != place) {
        ens_doc_refuse(compiler, "cross-place-parent", name, "\"%s\" is in another place, \"%s\"",
                       name->string, doc->places[doc->objects[parent].place].id);
    }
    return parent;
}

static uint32_t find_alias(ens_doc_compiler *compiler, const ens_json *alias) {
    const ens_map *aliases = &compiler->doc->model_by_alias;
    uint32_t model = alias ? ens_map_get(aliases, alias->string) : ENS_NONE;
    if (alias && model == ENS_NONE) {
        ens_doc_refuse_name(compiler, "unknown-model", alias, "model", aliases);
    }
    return model;
}

/* There may be millions, so these defaults are spelt out here and not looked up in the schema. */
static void read_object(ens_doc_compiler *compiler, uint32_t index) {
    ens_doc_object *object = &compiler->doc->objects[index];
    const ens_json *json = object->source, *rotation = ens_json_get(json, "rotation");
    ens_doc_check_object(compiler, json);
    object->parent = ens_doc_parent(compiler, ens_json_get(json, "parent"), object->place);
    object->mesh = mesh_of(json);
    object->model = find_alias(compiler, ens_json_get(json, "model"));
    object->material = ens_doc_material_of(compiler, ens_json_get(json, "material"));
    object->collider = collider_of(json);
    object->pose = (ens_pose){
        .at = ens_doc_vec3(json, "position"),
        .rotation = rotation ? rotation_from(ens_doc_vec3(json, "rotation")) : ENS_QUAT_IDENTITY,
        .scale = ens_get_vec3(json, "scale", (ens_vec3){1, 1, 1}),
    };
    object->model_scale = ens_get_number(json, "modelScale", 1);
    object->visible = ens_get_bool(json, "visible", true);
    object->cast_shadow = ens_get_bool(json, "castShadow", true);
    object->receive_shadow = ens_get_bool(json, "receiveShadow", true);
    object->tags = read_tags(compiler, ens_json_get(json, "tags"));
    object->animation = read_animation(compiler, ens_json_get(json, "animation"), object->model);
    object->motion = read_motion(compiler, ens_json_get(json, "motion"));
    object->hinge = read_hinge(compiler, ens_json_get(json, "hinge"));
    object->interaction = read_interaction(compiler, ens_json_get(json, "interaction"), index);
    object->hide_with_item = ens_doc_id(compiler, ens_json_get(json, "hideWithItem"));
}

void ens_doc_compile_objects(ens_doc_compiler *compiler) {
    ens_world_doc *doc = compiler->doc;
    if (!ens_array_push(&compiler->scratch.alloc, &doc->materials, (ens_doc_material){0})) {
        ens_doc_out_of_memory(compiler);
    }
    for (uint32_t i = 0; i < doc->object_count && !compiler->scratch.failed; i++) {
        read_object(compiler, i);
    }
}
