/* Of contacts that are equally near, the entity with the lowest id wins, and the land comes last.
 * Within one body the order of the triangles is fixed by its hull. */
#include "physics/collide/collision.h"

#include "base/affine.h"

#include <string.h>

/* In metres. Boxes are this much wider, so that rounding loses nothing that a capsule touches. */
#define MARGIN 1e-6

/* So many bodies are put in order at a time. */
enum { BATCH = 256 };

typedef struct search {
    const ens_solid_place *place;
    ens_filter filter;
    ens_passage passage;
} search;

/* Set its passage first. False if there is nothing to look through. */
static inline bool begin_search(search *s, const ens_collision *collision,
                                const ens_filter *filter) {
    s->filter = filter ? *filter : (ens_filter){0};
    if (s->filter.groups == 0) s->filter.groups = UINT32_MAX;
    if (s->filter.mask == 0) s->filter.mask = UINT32_MAX;
    s->place = ens_collision_place(collision, s->filter.place);
    return s->place && ens_vec3_is_finite(s->passage.from) && ens_vec3_is_finite(s->passage.half) &&
           ens_vec3_is_finite(s->passage.direction);
}

static inline const ens_body *next_body(const search *s, ens_body_walk *walk) {
    const ens_filter *filter = &s->filter;
    for (const ens_body *body; (body = ens_bodies_next(walk));) {
        bool is_ignored = body->entity.slot == filter->ignored.slot &&
                          body->entity.generation == filter->ignored.generation;
        if (!is_ignored && body->is_sensor == filter->sensors && (body->groups & filter->mask) &&
            (body->mask & filter->groups)) {
            return body;
        }
    }
    return NULL;
}

static inline void search_land(const search *s, ens_triangle_visitor *visit, void *user) {
    if (s->filter.sensors || !(s->filter.mask & 1)) return;
    const ens_solid_land *land = &s->place->land;
    if (ens_solid_land_is_safe(land)) {
        if (ens_solid_land_exists(land)) ens_visit_land(land, &s->passage, visit, user);
    } else {
        ens_solid_land present = ens_solid_land_of(land->heights.world, s->place->id);
        ens_visit_land(&present, &s->passage, visit, user);
    }
}

static inline ens_vec3 into_hull(const ens_body *body, ens_vec3 point) {
    return ens_carry_direction(&body->inverse,
                               ens_vec3_sub(point, ens_mat4_column(&body->matrix, 3)));
}

/* False for one so small that rounding leaves it no area. */
static bool place_triangle(const ens_body *body, size_t index, ens_placed_triangle *placed) {
    ens_vec3 own[3], *corners = placed->corners;
    ens_triangle_corners(&body->hull->shape.triangles[index], own);
    for (size_t i = 0; i < 3; i++) {
        corners[i] = ens_carry_point(&body->matrix, own[body->mirrors ? 2 - i : i]);
    }
    placed->normal = ens_vec3_normalize(
        ens_vec3_cross(ens_vec3_sub(corners[1], corners[0]), ens_vec3_sub(corners[2], corners[0])));
    placed->entity = body->entity;
    return ens_vec3_dot(placed->normal, placed->normal) > 0.5;
}

static void search_body(const ens_body *body, const ens_passage *passage,
                        ens_triangle_visitor *visit, void *user) {
    ens_mat4 widest = body->inverse;
    for (size_t i = 0; i < ENS_COUNT(widest.m); i++) widest.m[i] = fabs(widest.m[i]);
    /* The direction keeps its stretch, so that distances along it stay the place's. */
    ens_vec3 direction = ens_mat4_direction(&body->inverse, passage->direction);
    ens_vec3 from = into_hull(body, passage->from),
             half = ens_mat4_direction(&widest, passage->half);
    ens_bvh_walk walk;
    ens_bvh_begin_box(&walk, &body->hull->shape.bvh, &from, &half, &direction);
    for (const ens_bvh_node *leaf; (leaf = ens_bvh_next(&walk, *passage->length));) {
        for (uint32_t i = leaf->first; i < leaf->first + leaf->count; i++) {
            ens_placed_triangle triangle;
            if (place_triangle(body, i, &triangle)) visit(user, &triangle);
        }
    }
}

/* Writes the first bodies whose ids come after `after`, in order, and returns how many. */
static size_t next_batch(const search *s, const char *after, const ens_body *batch[BATCH]) {
    size_t count = 0;
    ens_body_walk walk;
    ens_bodies_begin(&walk, &s->place->bodies, &s->passage);
    for (const ens_body *body; (body = next_body(s, &walk));) {
        if (strcmp(body->id, after) <= 0) continue;
        if (count == BATCH && strcmp(body->id, batch[BATCH - 1]->id) > 0) continue;
        size_t at = count < BATCH ? count++ : BATCH - 1;
        for (; at > 0 && strcmp(body->id, batch[at - 1]->id) < 0; at--) batch[at] = batch[at - 1];
        batch[at] = body;
    }
    return count;
}

static ens_passage passage_of(ens_bounds bounds, ens_vec3 direction, const double *length) {
    ens_vec3 half = ens_vec3_scale(ens_vec3_sub(bounds.max, bounds.min), 0.5);
    return (ens_passage){ens_vec3_add(bounds.min, half),
                         ens_vec3_add(half, (ens_vec3){MARGIN, MARGIN, MARGIN}), direction, length};
}

void ens_visit_triangles(const ens_collision *collision, const ens_filter *filter,
                         ens_bounds bounds, ens_triangle_visitor *visit, void *user) {
    const double no_way = 0;
    search s = {.passage = passage_of(bounds, (ens_vec3){0}, &no_way)};
    if (!begin_search(&s, collision, filter)) return;
    const ens_body *batch[BATCH];
    for (const char *after = "";; after = batch[BATCH - 1]->id) {
        size_t count = next_batch(&s, after, batch);
        for (size_t i = 0; i < count; i++) search_body(batch[i], &s.passage, visit, user);
        if (count < BATCH) break;
    }
    search_land(&s, visit, user);
}

/* ---- Rays ---- */

typedef struct land_ray {
    const search *search;
    bool skip_backs, has_hit, has_hit_land;
    ens_shape_hit nearest;
} land_ray;

static void cast_at_land(void *user, const ens_placed_triangle *triangle) {
    land_ray *ray = user;
    const ens_passage *passage = &ray->search->passage;
    ens_shape_hit hit = ray->nearest;
    if (ens_triangle_cast(triangle->corners, passage->from, passage->direction, ray->skip_backs,
                          &hit) &&
        (!ray->has_hit || hit.distance < ray->nearest.distance)) {
        ray->nearest = (ens_shape_hit){hit.distance, hit.point, triangle->normal};
        ray->has_hit = ray->has_hit_land = true;
    }
}

bool ens_collide_ray(const ens_collision *collision, const ens_filter *filter, const ens_ray *ray,
                     ens_contact *contact) {
    if (!ray || !(ray->max_distance >= 0)) return false;
    search s;
    land_ray cast = {&s, ray->skip_backs,
                     .nearest.distance = ray->max_distance > 0 ? ray->max_distance : INFINITY};
    ens_vec3 direction = ens_unit_of(ray->direction);
    s.passage = (ens_passage){ray->from, .direction = direction, .length = &cast.nearest.distance};
    if (!begin_search(&s, collision, filter)) return false;

    const ens_body *struck = NULL;
    ens_body_walk walk;
    ens_bodies_begin(&walk, &s.place->bodies, &s.passage);
    for (const ens_body *body; (body = next_body(&s, &walk));) {
        ens_shape_hit hit = {.distance = cast.nearest.distance};
        if (ens_shape_cast(&body->hull->shape, into_hull(body, ray->from),
                           ens_carry_direction(&body->inverse, direction), ray->skip_backs, &hit) &&
            (!struck || hit.distance < cast.nearest.distance || strcmp(body->id, struck->id) < 0)) {
            cast.nearest = hit;
            struck = body;
        }
    }
    cast.has_hit = struck != NULL;
    search_land(&s, cast_at_land, &cast);
    if (!cast.has_hit || !contact) return cast.has_hit;

    ens_shape_hit hit = cast.nearest;
    ens_entity entity = {0};
    if (struck && !cast.has_hit_land) {
        entity = struck->entity;
        hit.point = ens_carry_point(&struck->matrix, hit.point);
        hit.normal = ens_placed_normal(&struck->inverse, hit.normal);
    }
    *contact = (ens_contact){entity, hit.distance, hit.point, hit.normal, hit.normal};
    return true;
}

/* ---- Sweeps ---- */

static bool is_capsule(const ens_capsule *capsule) {
    return capsule && capsule->radius >= 0 && ens_vec3_is_finite(capsule->a) &&
           ens_vec3_is_finite(capsule->b);
}

static ens_bounds bounds_of(const ens_capsule *capsule) {
    ens_vec3 radius = {capsule->radius, capsule->radius, capsule->radius};
    ens_bounds axis = {capsule->a, capsule->a};
    ens_bounds_add(&axis, capsule->b);
    return (ens_bounds){ens_vec3_sub(axis.min, radius), ens_vec3_add(axis.max, radius)};
}

typedef struct sweep {
    const ens_capsule *capsule;
    ens_vec3 direction;
    ens_contact nearest;
    bool has_hit;
} sweep;

static void sweep_past(void *user, const ens_placed_triangle *triangle) {
    sweep *self = user;
    self->has_hit |= ens_sweep_triangle(self->capsule, self->direction, triangle, &self->nearest);
}

bool ens_collide_sweep(const ens_collision *collision, const ens_filter *filter,
                       const ens_capsule *capsule, ens_vec3 motion, ens_contact *contact) {
    if (!is_capsule(capsule)) return false;
    sweep best = {capsule, .direction = ens_unit_of(motion)};
    best.nearest.distance = ens_vec3_dot(motion, best.direction);
    ens_passage passage = passage_of(bounds_of(capsule), best.direction, &best.nearest.distance);
    search s = {.passage = passage};
    if (!begin_search(&s, collision, filter)) return false;

    const ens_body *struck = NULL;
    ens_body_walk walk;
    ens_bodies_begin(&walk, &s.place->bodies, &s.passage);
    for (const ens_body *body; (body = next_body(&s, &walk));) {
        sweep own = {capsule, best.direction, .nearest = best.nearest};
        if (struck && strcmp(body->id, struck->id) < 0) {
            own.nearest.distance = nextafter(own.nearest.distance, INFINITY); /* it wins a tie */
        }
        passage.length = &own.nearest.distance;
        search_body(body, &passage, sweep_past, &own);
        if (!own.has_hit) continue;
        best = own;
        struck = body;
    }
    search_land(&s, sweep_past, &best);
    if (best.has_hit && contact) *contact = best.nearest;
    return best.has_hit;
}

/* ---- Overlaps ---- */

typedef struct overlaps {
    const ens_capsule *capsule;
    ens_contact deepest; /* with the body in hand; its distance is below zero for none */
    ens_contact *found;
    size_t count, capacity;
} overlaps;

static void overlap_with(void *user, const ens_placed_triangle *triangle) {
    overlaps *self = user;
    ens_contact contact;
    if (ens_overlap_triangle(self->capsule, triangle, &contact) &&
        contact.distance > self->deepest.distance) {
        self->deepest = contact;
    }
}

/* Whether any of the axis is inside a convex body. Its way out is through the nearest face. */
static bool overlaps_inside(const ens_body *body, const ens_capsule *capsule,
                            ens_contact *contact) {
    ens_contact shallowest = {.entity = body->entity, .distance = INFINITY};
    double enters = 0, leaves = 1;
    for (size_t i = 0; i < body->hull->shape.triangle_count; i++) {
        ens_placed_triangle face;
        if (!place_triangle(body, i, &face)) continue;
        double a = ens_vec3_dot(ens_vec3_sub(capsule->a, face.corners[0]), face.normal);
        double b = ens_vec3_dot(ens_vec3_sub(capsule->b, face.corners[0]), face.normal);
        if (a > 0 && b > 0) return false;
        if (a > 0) enters = fmax(enters, a / (a - b));
        if (b > 0) leaves = fmin(leaves, a / (a - b));
        if (enters > leaves) return false;

        double depth = a <= b ? -a : -b;
        if (capsule->radius + depth >= shallowest.distance) continue;
        ens_vec3 point =
            ens_vec3_add(a <= b ? capsule->a : capsule->b, ens_vec3_scale(face.normal, depth));
        shallowest =
            (ens_contact){body->entity, capsule->radius + depth, point, face.normal, face.normal};
    }
    if (shallowest.distance == INFINITY) return false;
    *contact = shallowest;
    return true;
}

static void keep_deepest(overlaps *self) {
    if (self->deepest.distance < 0) return;
    if (self->count < self->capacity) self->found[self->count] = self->deepest;
    self->count++;
    self->deepest.distance = -1;
}

static void overlap_body(const search *s, const ens_body *body, overlaps *self) {
    if (!body->hull->is_filled || !overlaps_inside(body, self->capsule, &self->deepest)) {
        search_body(body, &s->passage, overlap_with, self);
    }
    keep_deepest(self);
}

size_t ens_collide_overlap(const ens_collision *collision, const ens_filter *filter,
                           const ens_capsule *capsule, ens_contact *found, size_t capacity) {
    const double no_way = 0;
    if (!is_capsule(capsule)) return 0;
    search s = {.passage = passage_of(bounds_of(capsule), (ens_vec3){0}, &no_way)};
    if (!begin_search(&s, collision, filter)) return 0;
    overlaps self = {capsule, .deepest.distance = -1, .found = found,
                     .capacity = found ? capacity : 0};
    const ens_body *batch[BATCH];
    const char *after = "";
    size_t count = BATCH;
    while (count == BATCH && self.count < self.capacity) {
        count = next_batch(&s, after, batch);
        for (size_t i = 0; i < count; i++) overlap_body(&s, batch[i], &self);
        if (count > 0) after = batch[count - 1]->id;
    }
    if (count == BATCH) {
        /* The rest are only counted, which needs no order. */
        ens_body_walk walk;
        ens_bodies_begin(&walk, &s.place->bodies, &s.passage);
        for (const ens_body *body; (body = next_body(&s, &walk));) {
            if (strcmp(body->id, after) > 0) overlap_body(&s, body, &self);
        }
    }
    search_land(&s, overlap_with, &self);
    keep_deepest(&self);
    return self.count;
}
