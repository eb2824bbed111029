/* ODE aborts on numbers that it cannot use, so everything is checked first, and is handed over
 * about one origin and in units of the bodies' own size. */
#include "physics/settle.h"

#include "base/arena.h"
#include "base/math.h"
#include "base/report.h"
#include "base/shared_library.h"

#include <ode/ode.h>
#include <string.h>

enum {
    STEPS_A_SECOND = 120,
    MOST_STEPS = 20 * STEPS_A_SECOND,
    STEPS_A_LOOK = STEPS_A_SECOND / 2,
    MOST_CONTACTS = 12
};

/* Pairs that touch. In the tightest stack a box has 26 neighbours, which is 13 pairs; only things
 * that lie inside each other have more, and then the work grows with the square of their number. */
enum { MOST_PAIRS_A_BOX = 16, SPARE_PAIRS = 5000 };

#define GRAVITY 9.8
#define FASTEST_FALL 5.0 /* slow enough for a pile to stay one */
#define THINNEST 0.02
#define FARTHEST 1e5

// clang-format off
#define ODE_FUNCTIONS(F) \
    F(dAllocateODEDataForThread) F(dBodyCreate) F(dBodyGetAngularVel) \
    F(dBodyGetLinearVel) F(dBodyGetPosition) F(dBodyGetRotation) \
    F(dBodySetLinearVel) F(dBodySetMass) F(dBodySetPosition) F(dCheckConfiguration) F(dCloseODE) \
    F(dCollide) F(dCreateBox) F(dCreateTriMesh) F(dGeomGetBody) \
    F(dGeomGetPosition) F(dGeomGetRotation) F(dGeomSetBody) F(dGeomSetOffsetPosition) \
    F(dGeomSetOffsetRotation) F(dGeomTriMeshDataBuildSingle) F(dGeomTriMeshDataCreate) \
    F(dGeomTriMeshDataDestroy) F(dHashSpaceCreate) F(dInitODE2) F(dJointAttach) \
    F(dJointCreateContact) F(dJointGroupCreate) F(dJointGroupDestroy) F(dJointGroupEmpty) \
    F(dMassSetBoxTotal) F(dRandSetSeed) F(dSpaceCollide) F(dSpaceDestroy) F(dWorldCreate) \
    F(dWorldDestroy) F(dWorldQuickStep) F(dWorldSetAngularDamping) F(dWorldSetCFM) \
    F(dWorldSetContactMaxCorrectingVel) F(dWorldSetContactSurfaceLayer) F(dWorldSetERP) \
    F(dWorldSetGravity) F(dWorldSetMaxAngularSpeed) F(dWorldSetQuickStepNumIterations)
// clang-format on

typedef struct ode_library {
#define DECLARE(name) __typeof__(name) *name;
    ODE_FUNCTIONS(DECLARE)
} ode_library;

static bool load_ode(ode_library *ode) {
    static const char *const names[] = {"libode.so.8", "libode.so", "libode.dylib", NULL};
#define WANT(name) {#name, &ode->name},
    const ens_shared_function functions[] = {ODE_FUNCTIONS(WANT)};
    const char *precision = sizeof(dReal) == 8 ? "ODE_double_precision" : "ODE_single_precision";
    return ens_shared_library_load(names, functions, ENS_COUNT(functions)) &&
           ode->dCheckConfiguration(precision);
}

bool ens_can_settle(void) {
    ode_library ode;
    return load_ode(&ode);
}

/* ---- Shapes ---- */

typedef struct square_box {
    ens_vec3 centre, axes[3];
    double sides[3];
    dGeomID geom;
} square_box;

typedef struct falling_body {
    const ens_body *source;
    square_box *boxes;
    ens_vec3 start; /* its centre of mass */
    double volume, fastest;
    ens_vec3 seen[3]; /* its centre and two of its axes, at the last look */
    dBodyID id;
} falling_body;

typedef struct simulation {
    ode_library ode;
    const ens_settle_desc *desc;
    ens_arena arena;
    double unit; /* in metres */
    falling_body *bodies;
    dWorldID world;
    dSpaceID space;
    dJointGroupID contacts;
    dTriMeshDataID mesh;
    size_t pairs, most_pairs; /* that touch, in one step */
} simulation;

static ens_vec3 vec3_of(const dReal *v) {
    return (ens_vec3){v[0], v[1], v[2]};
}

static double longest_side(const ens_body_box *box) {
    ens_bounds bounds = ens_bounds_transform(&box->matrix, box->bounds);
    ens_vec3 size = ens_vec3_sub(bounds.max, bounds.min);
    return fmax(size.x, fmax(size.y, size.z));
}

/* False if it is flat, or of a size or in a place that cannot be simulated. */
static bool square_up(const simulation *sim, const ens_body_box *box, square_box *square) {
    ens_vec3 size = ens_vec3_sub(box->bounds.max, box->bounds.min);
    ens_vec3 middle = ens_vec3_add(box->bounds.min, ens_vec3_scale(size, 0.5));
    middle = ens_vec3_sub(ens_mat4_point(&box->matrix, middle), sim->desc->origin);
    square->centre = ens_vec3_scale(middle, 1 / sim->unit);
    const double lengths[] = {size.x, size.y, size.z};
    bool is_sound = ens_vec3_length(square->centre) < FARTHEST;
    for (size_t i = 0; i < 3; i++) {
        ens_vec3 axis = ens_mat4_column(&box->matrix, i);
        double side = lengths[i] * ens_vec3_length(axis) / sim->unit;
        is_sound &= side >= 0 && side < FARTHEST;
        square->sides[i] = fmax(side, THINNEST);
        square->axes[i] = ens_vec3_normalize(axis);
    }
    ens_vec3 third = ens_vec3_cross(square->axes[0], square->axes[1]);
    square->axes[2] = ens_vec3_normalize(third);
    square->axes[1] = ens_vec3_cross(square->axes[2], square->axes[0]);
    return is_sound && ens_vec3_length(third) > 1e-3;
}

static bool measure_body(simulation *sim, falling_body *body) {
    body->boxes = ENS_NEW(&sim->arena, square_box, body->source->box_count);
    body->fastest = FASTEST_FALL;
    for (size_t i = 0; body->boxes && i < body->source->box_count; i++) {
        square_box *box = &body->boxes[i];
        if (!square_up(sim, &body->source->boxes[i], box)) return false;
        double volume = box->sides[0] * box->sides[1] * box->sides[2];
        body->start = ens_vec3_add(body->start, ens_vec3_scale(box->centre, volume));
        body->volume += volume;
        /* It must not pass through a triangle in one step. */
        double thinnest = fmin(box->sides[0], fmin(box->sides[1], box->sides[2]));
        body->fastest = fmin(body->fastest, 0.4 * thinnest * STEPS_A_SECOND);
    }
    body->start = ens_vec3_scale(body->start, 1 / body->volume);
    return body->volume > 0 && fabs(body->source->floor) < INFINITY;
}

static void make_body(simulation *sim, falling_body *body) {
    const ode_library *ode = &sim->ode;
    body->id = ode->dBodyCreate(sim->world);
    ode->dBodySetPosition(body->id, body->start.x, body->start.y, body->start.z);
    double reach = 0;
    for (size_t i = 0; i < body->source->box_count; i++) {
        square_box *box = &body->boxes[i];
        ens_vec3 offset = ens_vec3_sub(box->centre, body->start);
        const ens_vec3 *axes = box->axes;
        const dMatrix3 turn = {axes[0].x, axes[1].x, axes[2].x, 0,         axes[0].y, axes[1].y,
                               axes[2].y, 0,         axes[0].z, axes[1].z, axes[2].z, 0};
        box->geom = ode->dCreateBox(sim->space, box->sides[0], box->sides[1], box->sides[2]);
        ode->dGeomSetBody(box->geom, body->id);
        ode->dGeomSetOffsetPosition(box->geom, offset.x, offset.y, offset.z);
        ode->dGeomSetOffsetRotation(box->geom, turn);
        reach = fmax(reach, 2 * ens_vec3_length(offset) +
                                fmax(box->sides[0], fmax(box->sides[1], box->sides[2])));
    }
    /* Only where it comes to rest matters, and like masses that turn like cubes are steadiest. */
    dMass mass;
    ode->dMassSetBoxTotal(&mass, ens_clamp(body->volume, 0.2, 5), reach, reach, reach);
    ode->dBodySetMass(body->id, &mass);
}

typedef struct mesh_arrays {
    float (*corners)[3];
    dTriIndex *indices;
    size_t count; /* of corners */
} mesh_arrays;

/* Triangles with no area, or far out of reach, are left out. */
static mesh_arrays scale_triangles(simulation *sim) {
    size_t most = 3 * sim->desc->triangle_count;
    mesh_arrays mesh = {ens_arena_alloc(&sim->arena, most, sizeof(float[3])),
                        .indices = ens_arena_alloc(&sim->arena, most, sizeof(dTriIndex))};
    for (size_t i = 0; !sim->arena.failed && i < sim->desc->triangle_count; i++) {
        ens_vec3 at[3];
        bool is_near = true;
        for (size_t j = 0; j < 3; j++) {
            const float *corner = sim->desc->triangles[i].corners[j];
            at[j] = ens_vec3_scale((ens_vec3){corner[0], corner[1], corner[2]}, 1 / sim->unit);
            is_near &= ens_vec3_length(at[j]) < FARTHEST;
        }
        ens_vec3 normal = ens_vec3_cross(ens_vec3_sub(at[1], at[0]), ens_vec3_sub(at[2], at[0]));
        for (size_t j = 0; is_near && ens_vec3_length(normal) > 1e-8 && j < 3; j++) {
            const float corner[3] = {(float)at[j].x, (float)at[j].y, (float)at[j].z};
            memcpy(mesh.corners[mesh.count], corner, sizeof corner);
            mesh.indices[mesh.count] = (dTriIndex)mesh.count;
            mesh.count++;
        }
    }
    return mesh;
}

/* ---- Contacts ---- */

static void add_contact(simulation *sim, dContactGeom touch, dBodyID first, dBodyID second) {
    ens_vec3 normal = vec3_of(touch.normal);
    if (!(fabs(ens_vec3_length(normal) - 1) < 0.01 && touch.depth < FARTHEST)) return;
    dContact contact = {.surface = {.mode = dContactApprox1, .mu = 0.9}, .geom = touch};
    sim->ode.dJointAttach(sim->ode.dJointCreateContact(sim->world, sim->contacts, &contact), first,
                          second);
}

static void collide_pair(void *user, dGeomID a, dGeomID b) {
    simulation *sim = user;
    dBodyID first = sim->ode.dGeomGetBody(a), second = sim->ode.dGeomGetBody(b);
    if (first == second || sim->pairs > sim->most_pairs) return;
    dContactGeom touches[MOST_CONTACTS];
    int count = sim->ode.dCollide(a, b, MOST_CONTACTS, touches, (int)sizeof touches[0]);
    sim->pairs += count > 0;
    for (int i = 0; i < count; i++) add_contact(sim, touches[i], first, second);
}

static double height_under(const simulation *sim, const falling_body *body, double x, double z) {
    const ens_settle_desc *desc = sim->desc;
    double y = 0;
    if (body->source->is_under_ground || !desc->ground ||
        !desc->ground(desc->user, desc->origin.x + x * sim->unit, desc->origin.z + z * sim->unit,
                      &y) ||
        !isfinite(y))
        y = body->source->floor;
    return (y - desc->origin.y) / sim->unit;
}

static void touch_ground(simulation *sim, const falling_body *body, ens_vec3 at) {
    const double step = 0.01;
    double y = height_under(sim, body, at.x, at.z);
    if (at.y > y) return;
    ens_vec3 normal =
        ens_vec3_normalize((ens_vec3){y - height_under(sim, body, at.x + step, at.z), step,
                                      y - height_under(sim, body, at.x, at.z + step)});
    dContactGeom touch = {
        {at.x, at.y, at.z}, {normal.x, normal.y, normal.z}, .depth = (y - at.y) * normal.y};
    add_contact(sim, touch, body->id, NULL);
}

/* The ground has no end and no triangles, so it is asked at a box's corners, and at the middles of
 * its edges and faces. Only those below the box's centre can touch it first. */
static void collide_with_ground(simulation *sim, const falling_body *body, const square_box *box) {
    ens_vec3 centre = vec3_of(sim->ode.dGeomGetPosition(box->geom));
    const dReal *turn = sim->ode.dGeomGetRotation(box->geom);
    for (int i = 0; i < 27; i++) {
        const int steps[] = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
        ens_vec3 local = {steps[0] * box->sides[0] / 2, steps[1] * box->sides[1] / 2,
                          steps[2] * box->sides[2] / 2};
        ens_vec3 offset = {ens_vec3_dot(vec3_of(turn), local),
                           ens_vec3_dot(vec3_of(turn + 4), local),
                           ens_vec3_dot(vec3_of(turn + 8), local)};
        if (offset.y < 0) touch_ground(sim, body, ens_vec3_add(centre, offset));
    }
}

/* ---- Time ---- */

typedef enum pace { AT_REST, MOVING, FLOWN_APART, CROWDED, OUT_OF_MEMORY } pace;

/* False if it has flown off. */
static bool hold_back(simulation *sim, const falling_body *body) {
    ens_vec3 velocity = vec3_of(sim->ode.dBodyGetLinearVel(body->id));
    double speed = ens_vec3_length(velocity);
    double spin = ens_vec3_length(vec3_of(sim->ode.dBodyGetAngularVel(body->id)));
    if (!(speed < FARTHEST && spin < FARTHEST)) return false;
    if (speed > body->fastest) {
        velocity = ens_vec3_scale(velocity, body->fastest / speed);
        sim->ode.dBodySetLinearVel(body->id, velocity.x, velocity.y, velocity.z);
    }
    return true;
}

/* By how far it has come since the last look, because what is wedged in a pile trembles for ever.
 */
static bool has_moved(simulation *sim, falling_body *body) {
    const dReal *turn = sim->ode.dBodyGetRotation(body->id);
    const ens_vec3 now[] = {vec3_of(sim->ode.dBodyGetPosition(body->id)), vec3_of(turn),
                            vec3_of(turn + 4)};
    double farthest = 0;
    for (size_t i = 0; i < ENS_COUNT(now); i++) {
        farthest = fmax(farthest, ens_vec3_length(ens_vec3_sub(now[i], body->seen[i])));
        body->seen[i] = now[i];
    }
    return farthest > 0.004;
}

static pace take_step(simulation *sim) {
    sim->pairs = 0;
    sim->ode.dSpaceCollide(sim->space, sim, collide_pair);
    if (sim->pairs > sim->most_pairs) return CROWDED;
    for (size_t i = 0; i < sim->desc->body_count; i++) {
        const falling_body *body = &sim->bodies[i];
        for (size_t j = 0; j < body->source->box_count; j++)
            collide_with_ground(sim, body, &body->boxes[j]);
    }
    if (!sim->ode.dWorldQuickStep(sim->world, 1.0 / STEPS_A_SECOND)) return OUT_OF_MEMORY;
    sim->ode.dJointGroupEmpty(sim->contacts);
    for (size_t i = 0; i < sim->desc->body_count; i++) {
        if (!hold_back(sim, &sim->bodies[i])) return FLOWN_APART;
    }
    return MOVING;
}

static pace wait_and_look(simulation *sim) {
    for (int step = 0; step < STEPS_A_LOOK; step++) {
        pace latest = take_step(sim);
        if (latest != MOVING) return latest;
    }
    bool is_moving = false;
    for (size_t i = 0; i < sim->desc->body_count; i++) is_moving |= has_moved(sim, &sim->bodies[i]);
    return is_moving ? MOVING : AT_REST;
}

static ens_mat4 motion_of(const simulation *sim, const falling_body *body) {
    const dReal *turn = sim->ode.dBodyGetRotation(body->id);
    ens_mat4 motion = ENS_MAT4_IDENTITY;
    for (size_t i = 0; i < 9; i++) motion.m[4 * (i / 3) + i % 3] = turn[4 * (i % 3) + i / 3];
    ens_vec3 origin = sim->desc->origin, end = vec3_of(sim->ode.dBodyGetPosition(body->id));
    ens_vec3 from = ens_vec3_add(origin, ens_vec3_scale(body->start, sim->unit));
    ens_vec3 to = ens_vec3_add(origin, ens_vec3_scale(end, sim->unit));
    ens_vec3 shift = ens_vec3_sub(to, ens_mat4_direction(&motion, from));
    motion.m[12] = shift.x;
    motion.m[13] = shift.y;
    motion.m[14] = shift.z;
    return motion;
}

static void make_world(simulation *sim, const mesh_arrays *mesh) {
    const ode_library *ode = &sim->ode;
    ode->dRandSetSeed(1);
    sim->world = ode->dWorldCreate();
    sim->space = ode->dHashSpaceCreate(NULL);
    sim->contacts = ode->dJointGroupCreate(0);
    ode->dWorldSetGravity(sim->world, 0, -GRAVITY, 0);
    ode->dWorldSetERP(sim->world, 0.2);
    ode->dWorldSetCFM(sim->world, 1e-7);
    ode->dWorldSetContactSurfaceLayer(sim->world, 1e-4);
    ode->dWorldSetContactMaxCorrectingVel(sim->world, 0.8);
    ode->dWorldSetQuickStepNumIterations(sim->world, 40);
    ode->dWorldSetAngularDamping(sim->world, 0.02);
    ode->dWorldSetMaxAngularSpeed(sim->world, 10);
    for (size_t i = 0; i < sim->desc->body_count; i++) make_body(sim, &sim->bodies[i]);
    if (mesh->count == 0) return;
    sim->mesh = ode->dGeomTriMeshDataCreate();
    ode->dGeomTriMeshDataBuildSingle(sim->mesh, mesh->corners, (int)sizeof(float[3]),
                                     (int)mesh->count, mesh->indices, (int)mesh->count,
                                     (int)sizeof(dTriIndex[3]));
    ode->dCreateTriMesh(sim->space, sim->mesh, NULL, NULL, NULL);
}

static pace simulate(simulation *sim, const mesh_arrays *mesh) {
    const ode_library *ode = &sim->ode;
    make_world(sim, mesh);
    pace latest = MOVING;
    for (int step = 0; step < MOST_STEPS && latest == MOVING; step += STEPS_A_LOOK)
        latest = wait_and_look(sim);
    for (size_t i = 0; i < sim->desc->body_count; i++)
        sim->desc->bodies[i].motion = motion_of(sim, &sim->bodies[i]);
    ode->dJointGroupDestroy(sim->contacts);
    ode->dSpaceDestroy(sim->space);
    if (sim->mesh) ode->dGeomTriMeshDataDestroy(sim->mesh);
    ode->dWorldDestroy(sim->world);
    return latest;
}

/* ---- The whole ---- */

static bool prepare(simulation *sim, ens_report *report) {
    const ens_settle_desc *desc = sim->desc;
    size_t box_count = 0;
    double lengths = 0;
    for (size_t i = 0; i < desc->body_count; i++) {
        const ens_body *body = &desc->bodies[i];
        box_count += body->box_count;
        for (size_t j = 0; j < body->box_count; j++) lengths += longest_side(&body->boxes[j]);
    }
    if (desc->body_count > ENS_MOST_BODIES || box_count > ENS_MOST_BODY_BOXES ||
        desc->triangle_count > ENS_MOST_SETTLE_TRIANGLES) {
        return ens_report_error(report, "limit-exceeded", NULL,
                                "at most 1,000 things of 10,000 pieces can settle at once, onto "
                                "2,000,000 triangles");
    }
    sim->most_pairs = SPARE_PAIRS + MOST_PAIRS_A_BOX * box_count;
    sim->unit = lengths / (double)box_count;
    sim->bodies = ENS_NEW(&sim->arena, falling_body, desc->body_count);
    bool is_sound = sim->bodies && sim->unit > 0;
    for (size_t i = 0; is_sound && i < desc->body_count; i++) {
        sim->bodies[i].source = &desc->bodies[i];
        is_sound = measure_body(sim, &sim->bodies[i]);
    }
    if (sim->arena.failed) return ens_report_out_of_memory(report);
    return is_sound || ens_report_error(report, "limit-exceeded", NULL,
                                        "these are too flat, too unlike in size or too far apart "
                                        "to settle together");
}

static bool run(simulation *sim, bool *is_still, ens_report *report) {
    if (!prepare(sim, report)) return false;
    mesh_arrays mesh = scale_triangles(sim);
    if (sim->arena.failed) return ens_report_out_of_memory(report);
    if (!load_ode(&sim->ode) || !sim->ode.dInitODE2(0)) {
        return ens_report_error(report, "no-physics", NULL,
                                "settling needs the library ODE (libode8), which is not installed");
    }
    bool has_memory = sim->ode.dAllocateODEDataForThread((unsigned)dAllocateMaskAll);
    pace end = has_memory ? simulate(sim, &mesh) : OUT_OF_MEMORY;
    sim->ode.dCloseODE();
    *is_still = end == AT_REST;
    if (end == OUT_OF_MEMORY) return ens_report_out_of_memory(report);
    if (end == CROWDED) {
        return ens_report_error(report, "limit-exceeded", NULL,
                                "too many of these lie inside each other; spread them out first");
    }
    return end != FLOWN_APART ||
           ens_report_error(report, "limit-exceeded", NULL, "the bodies flew apart while settling");
}

bool ens_settle_bodies(const ens_allocator *alloc, const ens_settle_desc *desc, bool *is_still,
                       ens_report *report) {
    *is_still = true;
    if (desc->body_count == 0) return true;
    simulation sim = {.desc = desc, .arena.alloc = alloc ? *alloc : (ens_allocator){0}};
    bool is_done = run(&sim, is_still, report);
    ens_arena_free(&sim.arena);
    return is_done;
}
