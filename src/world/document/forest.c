/* Where each object stands in its place, what the place costs to draw, and what collides. */
#include "base/math.h"
#include "world/components.h"
#include "world/document/compiler.h"
#include "world/hierarchy.h"

typedef struct doc_node {
    enum { NODE_UNSEEN, NODE_CLIMBED, NODE_PLACED } state;
    uint32_t depth;
    uint32_t mover;   /* it, or the nearest above it, that has a motion or a hinge */
    ens_bounds reach; /* of all that routes add to where it stands */
} doc_node;

typedef struct doc_forest {
    ens_doc_compiler *compiler;
    ens_doc_object *objects;
    doc_node *nodes;
    uint32_t *climb; /* room for a chain of every object */
} doc_forest;

static ens_bounds sum_of_bounds(ens_bounds a, ens_bounds b) {
    return (ens_bounds){ens_vec3_add(a.min, b.min), ens_vec3_add(a.max, b.max)};
}

static ens_bounds route_bounds(const ens_doc_motion *motion, const ens_doc_object *parent) {
    ens_bounds bounds = {0};
    for (size_t i = 0; i < motion->route_count; i++) {
        ens_vec3 offset = motion->route[i];
        ens_bounds_add(&bounds, parent ? ens_mat4_direction(&parent->matrix, offset) : offset);
    }
    return bounds;
}

static bool refuse_depth(ens_doc_compiler *compiler, const ens_json *source, const char *id) {
    return ens_doc_refuse(compiler, "too-deep", ens_json_get(source, "parent"),
                          "\"%s\" has more than %d objects above it", id, ENS_MAX_NODE_DEPTH);
}

/* Its parent is placed. */
static bool place_object(doc_forest *forest, uint32_t index) {
    ens_doc_object *object = &forest->objects[index];
    const ens_doc_object *parent = NULL;
    doc_node node = {.state = NODE_PLACED, .mover = ENS_NONE};
    ens_vec3 scale = object->pose.scale;
    object->matrix = ens_mat4_from_pose(&object->pose);
    object->is_flat = scale.x == 0 || scale.y == 0 || scale.z == 0;
    if (object->parent != ENS_NONE) {
        parent = &forest->objects[object->parent];
        node = forest->nodes[object->parent];
        node.depth++;
        object->matrix = ens_mat4_mul_affine(&parent->matrix, &object->matrix);
        object->is_flat |= parent->is_flat;
    }
    if (object->motion || object->hinge) node.mover = index;
    if (object->motion)
        node.reach = sum_of_bounds(node.reach, route_bounds(object->motion, parent));
    forest->nodes[index] = node;

    if (node.depth > ENS_MAX_NODE_DEPTH) {
        return refuse_depth(forest->compiler, object->source, object->id);
    }
    for (size_t i = 0; i < ENS_COUNT(object->matrix.m); i++) {
        if (fabs(object->matrix.m[i]) <= ENS_MAX_MATRIX_ELEMENT) continue;
        return ens_doc_refuse(forest->compiler, "matrix-too-large", object->source,
                              "under its parents, the matrix of \"%s\" passes 1e9", object->id);
    }
    return true;
}

static bool place_objects(doc_forest *forest, ens_doc_place *place) {
    uint32_t *order = ENS_DOC_KEEP(forest->compiler, uint32_t, place->object_count);
    place->parents_first = order;
    for (uint32_t i = 0; order && i < place->object_count; i++) {
        uint32_t at = place->first_object + i;
        size_t height = 0;
        for (; at != ENS_NONE && forest->nodes[at].state == NODE_UNSEEN;) {
            forest->nodes[at].state = NODE_CLIMBED;
            forest->climb[height++] = at;
            at = forest->objects[at].parent;
        }
        if (at != ENS_NONE && forest->nodes[at].state == NODE_CLIMBED) {
            const ens_doc_object *object = &forest->objects[at];
            return ens_doc_refuse(forest->compiler, "parent-cycle",
                                  ens_json_get(object->source, "parent"),
                                  "the parents of \"%s\" lead back to it", object->id);
        }
        while (height > 0) {
            *order++ = forest->climb[--height];
            if (!place_object(forest, forest->climb[height])) return false;
        }
    }
    return order != NULL;
}

static ens_bounds mesh_bounds(const ens_world_doc *doc, const ens_doc_object *object) {
    double half = object->mesh == ENS_DOC_PLANE ? 0 : 0.5;
    ens_bounds own = {{-0.5, -half, -0.5}, {0.5, half, 0.5}};
    if (object->mesh == ENS_DOC_MODEL) own = doc->models[object->model].model->bounds;
    if (object->mesh == ENS_DOC_NO_MESH || ens_bounds_is_empty(own)) return ENS_BOUNDS_EMPTY;
    own.min = ens_vec3_scale(own.min, object->model_scale);
    own.max = ens_vec3_scale(own.max, object->model_scale);
    return ens_bounds_transform(&object->matrix, own);
}

static bool is_within_reach(ens_bounds bounds) {
    return fmin(fmin(bounds.min.x, bounds.min.y), bounds.min.z) >= -ENS_MAX_POSITION &&
           fmax(fmax(bounds.max.x, bounds.max.y), bounds.max.z) <= ENS_MAX_POSITION;
}

static bool collides_as_model(const ens_doc_object *object) {
    return object->mesh == ENS_DOC_MODEL && object->collider == ENS_DOC_COLLIDES_AS_MESH;
}

static void measure_object(doc_forest *forest, ens_doc_place *place, uint32_t index) {
    ens_doc_compiler *compiler = forest->compiler;
    const ens_doc_object *object = &forest->objects[index];
    const doc_node *node = &forest->nodes[index];
    if (object->mesh == ENS_DOC_MODEL) {
        place->draws += compiler->doc->models[object->model].draw_count;
        place->triangles += compiler->doc->models[object->model].model->triangle_count;
    } else if (object->mesh != ENS_DOC_NO_MESH) {
        place->draws++;
    }

    ens_bounds bounds = mesh_bounds(compiler->doc, object);
    if (!object->is_flat) place->bounds = ens_bounds_union(place->bounds, bounds);
    if (ens_bounds_is_empty(bounds)) ens_bounds_add(&bounds, ens_mat4_column(&object->matrix, 3));
    if (!is_within_reach(sum_of_bounds(bounds, node->reach))) {
        ens_doc_refuse(compiler, "limit-exceeded", object->source,
                       "\"%s\" reaches further than 1,000,000 m along an axis", object->id);
    }
    if (collides_as_model(object) && node->mover != ENS_NONE) {
        ens_doc_refuse(compiler, "moving-collider", ens_json_get(object->source, "collider"),
                       "\"%s\" moves with \"%s\", so it cannot collide as its triangles; give it "
                       "\"collider\": \"box\"",
                       object->id, forest->objects[node->mover].id);
    }
}

static void compile_forest(doc_forest *forest, ens_doc_place *place) {
    ens_doc_compiler *compiler = forest->compiler;
    if (!place_objects(forest, place)) return;
    for (size_t i = 0; i < place->light_count; i++) {
        const ens_doc_light *light = &place->lights[i];
        if (light->parent != ENS_NONE && forest->nodes[light->parent].depth == ENS_MAX_NODE_DEPTH) {
            refuse_depth(compiler, ens_json_at(ens_json_get(place->source, "lights"), i),
                         light->id);
        }
    }
    place->bounds = ENS_BOUNDS_EMPTY;
    for (uint32_t i = 0; i < place->object_count; i++) {
        measure_object(forest, place, place->first_object + i);
    }
    ENS_DOC_USE(compiler, place->source, "draws in one place", place->draws, draws);
    ENS_DOC_USE(compiler, place->source, "imported triangles in one place", place->triangles,
                triangles);
}

void ens_doc_compile_forests(ens_doc_compiler *compiler) {
    ens_world_doc *doc = compiler->doc;
    doc_forest forest = {
        .compiler = compiler,
        .objects = doc->objects,
        .nodes = ENS_NEW(&compiler->scratch, doc_node, doc->object_count),
        .climb = ENS_NEW(&compiler->scratch, uint32_t, doc->object_count),
    };
    for (size_t i = 0; forest.nodes && forest.climb && i < doc->place_count; i++) {
        compile_forest(&forest, &doc->places[i]);
    }
}
