/* The entities of a place's objects, lights and environment. */
#include "world/live/live.h"

#include "base/math.h"
#include "base/report.h"
#include "base/text.h"
#include "world/environment.h"

static bool add(ens_live *live, const ens_doc_place *place, ens_newcomer newcomer,
                ens_entity *entity, ens_report *report) {
    newcomer.place = place->id;
    const char *refusal = ens_host_add(live->world, &newcomer, entity);
    if (!refusal) return true;
    if (ens_same(refusal, ENS_NO_MEMORY)) return ens_report_out_of_memory(report);
    return ens_report_error(report, "invalid-value", live->doc->json->file, "%s", refusal);
}

static ens_entity entity_of(const ens_live *live, uint32_t object) {
    return object == ENS_NONE ? (ens_entity){0} : live->entities[object];
}

bool ens_live_add_materials(ens_live *live, ens_report *report) {
    for (size_t i = 0; i < live->doc->materials.count; i++) {
        const ens_doc_material *material = &live->doc->materials.items[i];
        if (material->key &&
            !ens_define_material(live->world, material->key, &material->surface, report))
            return false;
    }
    return true;
}

/* ---- Objects ---- */

static bool add_body(ens_live *live, const ens_doc_place *place, const ens_doc_object *object,
                     ens_entity *entity, ens_report *report) {
    ens_mesh mesh = {.node = ENS_WHOLE_SCENE,
                     .scale = object->model_scale,
                     .flags = (object->cast_shadow ? 0u : ENS_NAME_NO_CAST) |
                              (object->receive_shadow ? 0u : ENS_NAME_NO_SHADOW)};
    if (object->mesh == ENS_DOC_MODEL) mesh.model = (void *)live->doc->models[object->model].model;
    ens_newcomer newcomer = {.id = object->id,
                             .parent = entity_of(live, object->parent),
                             .pose = object->pose,
                             .mesh = object->mesh == ENS_DOC_NO_MESH ? NULL : &mesh,
                             .is_shape = object->mesh < ENS_DOC_MODEL,
                             .is_hidden = !object->visible,
                             .is_free = true};
    if (newcomer.is_shape) newcomer.shape = (ens_solid_shape)object->mesh;
    return add(live, place, newcomer, entity, report);
}

static bool add_components(ens_live *live, const ens_doc_object *object, ens_entity entity,
                           ens_report *report) {
    ens_persistent_identity identity = {object->id};
    ens_material_slot slot = {"", live->doc->materials.items[object->material].key};
    ens_material_ref materials = {{&slot, slot.material ? 1 : 0}};

    bool collides = object->collider != ENS_DOC_NO_COLLIDER;
    bool is_boxed = object->collider == ENS_DOC_COLLIDES_AS_BOX;
    bool moves = object->motion || object->hinge;
    ens_collider collider = {is_boxed ? ENS_BOUNDS_PROXY : "", .enabled = !object->is_flat,
                             .friction = 0.5, .groups = 1, .mask = UINT32_MAX};
    ens_rigid_body body = {moves || is_boxed ? ENS_BODY_KINEMATIC : ENS_BODY_STATIC,
                           .gravity_scale = 1};

    ens_pose transform = {0};
    ens_get_component(live->world, entity, ENS_TRANSFORM, &transform);
    ens_kinematic_platform platform = {.target_position = transform.at};
    ens_platform_route route = {0};
    const ens_doc_interaction *use = object->interaction;
    ens_interaction interaction = {0};
    if (use) interaction = (ens_interaction){use->action_name, use->label, true, use->radius};

    const ens_op wanted[] = {
        {.component = ENS_PERSISTENT_IDENTITY, .value = &identity},
        {.component = ENS_MATERIAL_REF,
         .value = object->mesh == ENS_DOC_NO_MESH ? NULL : &materials},
        {.component = ENS_COLLIDER, .value = collides ? &collider : NULL},
        {.component = ENS_RIGID_BODY, .value = collides || moves ? &body : NULL},
        {.component = ENS_KINEMATIC_PLATFORM, .value = object->motion ? &platform : NULL},
        {.component = ENS_PLATFORM_ROUTE, .value = object->motion ? &route : NULL},
        {.component = ENS_INTERACTION, .value = use ? &interaction : NULL},
        {.component = ENS_ANIMATION_STATE, .value = object->animation},
        {.component = ENS_TAGS, .value = object->tags},
    };
    ens_op ops[ENS_COUNT(wanted)];
    size_t count = 0;
    for (size_t i = 0; i < ENS_COUNT(wanted); i++) {
        if (!wanted[i].value) continue;
        ops[count++] =
            (ens_op){ENS_OP_SET, wanted[i].component, .entity = entity, .value = wanted[i].value};
    }
    return ens_transact(live->world, ops, count, report);
}

bool ens_live_add_objects(ens_live *live, const ens_doc_place *place, ens_report *report) {
    for (size_t i = 0; i < place->object_count; i++) {
        uint32_t index = place->parents_first[i];
        const ens_doc_object *object = &live->doc->objects[index];
        if (!add_body(live, place, object, &live->entities[index], report) ||
            !add_components(live, object, live->entities[index], report)) {
            return false;
        }
        if (object->animation && !ens_array_push(&live->arena.alloc, &live->animated, index)) {
            return ens_report_out_of_memory(report);
        }
    }
    return true;
}

/* ---- Lights ---- */

/* Takes -Z to a direction of unit length. */
static ens_quat turn_toward(ens_vec3 direction) {
    double level = sqrt(direction.x * direction.x + direction.z * direction.z);
    return ens_quat_from_degrees((ens_vec3){ens_atan2_degrees(direction.y, level),
                                            ens_atan2_degrees(-direction.x, -direction.z), 0});
}

bool ens_live_add_lights(ens_live *live, const ens_doc_place *place, ens_report *report) {
    static const uint32_t kinds[] = {[ENS_LIGHT_POINT] = ENS_SOURCE_POINT,
                                     [ENS_LIGHT_SPOT] = ENS_SOURCE_SPOT,
                                     [ENS_LIGHT_DIRECTIONAL] = ENS_SOURCE_DIRECTIONAL};
    for (size_t i = 0; i < place->light_count; i++) {
        const ens_light *light = &place->lights[i].light;
        ens_newcomer newcomer = {.id = place->lights[i].id,
                                 .parent = entity_of(live, place->lights[i].parent),
                                 .pose = {light->at, turn_toward(light->direction), {1, 1, 1}},
                                 .is_free = true};
        ens_entity entity;
        if (!add(live, place, newcomer, &entity, report)) return false;
        ens_light_source source = {kinds[light->kind], light->color,      light->intensity,
                                   light->range,       light->inner_cone, light->outer_cone,
                                   light->cast_shadow};
        ens_persistent_identity identity = {newcomer.id};
        const ens_op ops[] = {
            {ENS_OP_SET, ENS_LIGHT, .entity = entity, .value = &source},
            {ENS_OP_SET, ENS_PERSISTENT_IDENTITY, .entity = entity, .value = &identity},
        };
        if (!ens_transact(live->world, ops, ENS_COUNT(ops), report)) return false;
    }
    return true;
}

/* ---- The environment ---- */

/* Its entity's id is made up and sorts last, so a feature of the same kind comes before it. */
static bool add_scenery(ens_live *live, const ens_doc_place *place, const ens_scenery *scenery,
                        ens_vec3 at, ens_report *report) {
    ens_scenery *kept = ens_arena_copy(&live->arena, scenery, 1, sizeof *scenery);
    if (!kept) return ens_report_out_of_memory(report);
    ens_newcomer newcomer = {.pose = {at, ENS_QUAT_IDENTITY, {1, 1, 1}}};
    ens_entity entity;
    return add(live, place, newcomer, &entity, report) &&
           (ens_scenery_add(live->world, entity, kept) || ens_report_out_of_memory(report));
}

bool ens_live_add_environment(ens_live *live, const ens_doc_place *place, ens_report *report) {
    const ens_environment *own = &place->environment;
    const ens_vec3 origin = {0};
    const struct {
        bool present;
        ens_vec3 at;
        ens_scenery scenery;
    } parts[] = {
        {own->sun.present, origin, {ENS_SCENERY_SUN, .sun = own->sun}},
        {own->fill.present, origin, {ENS_SCENERY_FILL, .fill = own->fill}},
        {own->skybox.present, origin, {ENS_SCENERY_SKYBOX, .skybox = own->skybox}},
        {own->ground.present, own->ground.at, {ENS_SCENERY_GROUND, .ground = own->ground}},
        {own->water.present, own->water.at, {ENS_SCENERY_WATER, .water = own->water}},
        {own->fog.present, origin, {ENS_SCENERY_FOG, .fog = own->fog}},
        {own->viewpoint.present, origin, {ENS_SCENERY_VIEWPOINT, .viewpoint = own->viewpoint}},
        {own->clouds.present, origin, {ENS_SCENERY_CLOUDS, .clouds = own->clouds}},
    };
    for (size_t i = 0; i < ENS_COUNT(parts); i++) {
        if (parts[i].present && !add_scenery(live, place, &parts[i].scenery, parts[i].at, report))
            return false;
    }
    for (size_t i = 0; i < own->ambient_count; i++) {
        ens_scenery ambient = {ENS_SCENERY_AMBIENT, .ambient = own->ambients[i]};
        if (!add_scenery(live, place, &ambient, origin, report)) return false;
    }
    return true;
}
