/* Short ways to make colliders in tests, and to look at them. */
#ifndef TEST_PHYSICS_COLLIDERS_H
#define TEST_PHYSICS_COLLIDERS_H

#include "world/entities.h"

#include "ensemble/collision.h"

static inline ens_collider collider_with(const char *proxy) {
    return (ens_collider){proxy, .enabled = true, .groups = 1, .mask = UINT32_MAX};
}

static inline void set_collider(ens_world *world, const char *id, ens_collider collider) {
    expect_ops(world, &(ens_op){ENS_OP_SET, ENS_COLLIDER, id, .value = &collider}, 1, "");
}

static inline ens_pose pose_at(double x, double y, double z) {
    return (ens_pose){{x, y, z}, ENS_QUAT_IDENTITY, {1, 1, 1}};
}

static inline void set_pose(ens_world *world, const char *id, ens_pose pose, const char *codes) {
    expect_ops(world, &(ens_op){ENS_OP_SET, ENS_TRANSFORM, id, .value = &pose}, 1, codes);
}

/* From high above, after an update. Its point's Y is NAN where there is nothing. */
static inline ens_contact drop_on(ens_collision *collision, double x, double z) {
    assert_true(ens_collision_update(collision, NULL, NULL));
    ens_contact contact = {.point.y = NAN};
    ens_collide_ray(collision, NULL, &(ens_ray){{x, 1000, z}, .direction = {0, -1, 0}}, &contact);
    return contact;
}

#endif
