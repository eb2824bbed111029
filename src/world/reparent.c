/* The two ways to give an entity another parent. */
#include "base/math.h"
#include "base/report.h"
#include "world/state.h"

/* The cosine between two axes that still counts as a right angle. Rounding stays well below it. */
#define SHEAR_TOLERANCE 1e-7

/* A value that was at its bound can come back a rounding error past it. */
static double snap(double value, double low, double high) {
    double within = ens_clamp(value, low, high);
    return fabs(value - within) <= 1e-12 * fabs(within) ? within : value;
}

static ens_vec3 snap_vec3(ens_vec3 v, double low, double high) {
    return (ens_vec3){snap(v.x, low, high), snap(v.y, low, high), snap(v.z, low, high)};
}

/* False if it shears. No matrix of the hierarchy mirrors. */
static bool pose_of(const ens_mat4 *matrix, ens_pose *pose) {
    ens_vec3 axes[3];
    double sizes[3];
    for (size_t i = 0; i < 3; i++) {
        sizes[i] = ens_vec3_length(ens_mat4_column(matrix, i));
        axes[i] = ens_vec3_normalize(ens_mat4_column(matrix, i));
    }
    for (size_t i = 0; i < 3; i++) {
        if (!(fabs(ens_vec3_dot(axes[i], axes[(i + 1) % 3])) <= SHEAR_TOLERANCE)) return false;
    }
    *pose = (ens_pose){
        .at = snap_vec3(ens_mat4_column(matrix, 3), -ENS_MAX_POSITION, ENS_MAX_POSITION),
        .rotation = ens_quat_normalize(ens_quat_from_axes(axes[0], axes[1], axes[2])),
        .scale = snap_vec3((ens_vec3){sizes[0], sizes[1], sizes[2]}, ENS_MIN_SCALE, ENS_MAX_SCALE),
    };
    return true;
}

static bool pose_under(const ens_world *world, ens_entity entity, ens_entity parent, ens_pose *pose,
                       ens_report *report) {
    const char *id = ens_entity_id(world, entity);
    ens_mat4 matrix, above = ENS_MAT4_IDENTITY, inverse;
    if (!ens_entity_matrix(world, entity, &matrix)) {
        return ens_report_error(report, "invalid-value", NULL, "\"%s\" has no world pose to keep",
                                id);
    }
    if (parent.slot && !ens_entity_matrix(world, parent, &above)) {
        return ens_report_error(report, "missing-parent", NULL,
                                "the parent \"%s\" of \"%s\" has no Transform",
                                ens_entity_id(world, parent), id);
    }
    if (!ens_mat4_invert_affine(&above, &inverse)) {
        return ens_report_error(report, "invalid-value", NULL,
                                "the new parent of \"%s\" is too small to make up for", id);
    }
    ens_mat4 local = ens_mat4_mul_affine(&inverse, &matrix);
    return pose_of(&local, pose) ||
           ens_report_error(report, "needs-shear", NULL,
                            "to stay as it is, \"%s\" would need shear, which no Transform holds",
                            id);
}

static bool is_below(const ens_world *world, uint32_t slot, uint32_t top) {
    const ens_hierarchy_node *node;
    while (slot != top && (node = ens_hierarchy_at(&world->hierarchy, slot))) slot = node->parent;
    return slot == top;
}

bool ens_set_parent(ens_world *world, ens_entity entity, ens_entity parent, ens_kept_pose kept,
                    ens_report *report) {
    if (!world) return ens_report_out_of_memory(report);
    ens_parent link = {ens_entity_id(world, parent)};
    if (!ens_store_holds(&world->store, entity) || (parent.slot && !link.parent_id)) {
        return ens_report_error(report, "stale-handle", NULL, "the handle's entity is gone");
    }
    ens_pose pose;
    ens_op ops[] = {
        {parent.slot ? ENS_OP_SET : ENS_OP_REMOVE, ENS_PARENT, .entity = entity, .value = &link},
        {ENS_OP_SET, ENS_TRANSFORM, .entity = entity, .value = &pose},
    };
    /* Under the parent that it has, its pose is right to the bit; and a loop is refused as one. */
    const ens_hierarchy_node *node = ens_hierarchy_at(&world->hierarchy, entity.slot);
    bool needs_pose = kept == ENS_KEEP_WORLD_POSE && !(node && node->parent == parent.slot) &&
                      !is_below(world, parent.slot, entity.slot);
    if (needs_pose && !pose_under(world, entity, parent, &pose, report)) return false;
    return ens_store_apply(&world->store, ops, needs_pose ? 2 : 1, report);
}
