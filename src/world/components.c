#include "world/components.h"

#include "base/math.h"

#define RECORD(type, fields)                                                                       \
    { (fields), ENS_COUNT(fields), sizeof(type) }
#define FIELD(kind, of, member) .type = ENS_FIELD_##kind, .offset = offsetof(of, member)
#define WITHIN(low, high) .min = (low), .max = (high)
#define AN_ID WITHIN(1, ENS_MAX_ID_LENGTH)
#define A_NAME WITHIN(0, ENS_MAX_ID_LENGTH)

static const ens_field transform[] = {
    {"position", FIELD(VEC3, ens_pose, at), WITHIN(-ENS_MAX_POSITION, ENS_MAX_POSITION)},
    {"rotation", FIELD(QUAT, ens_pose, rotation)},
    {"scale", FIELD(VEC3, ens_pose, scale), WITHIN(ENS_MIN_SCALE, ENS_MAX_SCALE)},
};

static const ens_field place_membership[] = {
    {"placeId", FIELD(STRING, ens_place_membership, place_id), AN_ID},
};

static const ens_field parent[] = {
    {"parentId", FIELD(STRING, ens_parent, parent_id), AN_ID},
};

static const ens_field render_mesh[] = {
    {"assetId", FIELD(STRING, ens_render_mesh, asset_id), AN_ID},
    {"visible", FIELD(BOOL, ens_render_mesh, visible)},
    {"castShadow", FIELD(BOOL, ens_render_mesh, cast_shadow)},
    {"receiveShadow", FIELD(BOOL, ens_render_mesh, receive_shadow)},
    {"lodBias", FIELD(NUMBER, ens_render_mesh, lod_bias), WITHIN(-16, 16)},
};

static const ens_field material_slot[] = {
    {"name", FIELD(STRING, ens_material_slot, name), A_NAME},
    {"material", FIELD(STRING, ens_material_slot, material), AN_ID},
};

static const ens_field material_ref[] = {
    {"slots", FIELD(LIST, ens_material_ref, slots), WITHIN(0, 16),
     .item = RECORD(ens_material_slot, material_slot)},
};

static const ens_field animation_state[] = {
    {"clip", FIELD(STRING, ens_animation_state, clip), A_NAME},
    {"time", FIELD(NUMBER, ens_animation_state, time), WITHIN(0, 1e9)},
    {"speed", FIELD(NUMBER, ens_animation_state, speed), WITHIN(-1000, 1000)},
    {"loop", FIELD(BOOL, ens_animation_state, loop)},
};

static const char *const light_kinds[] = {"directional", "point", "spot"};

static const ens_field light[] = {
    {"kind", FIELD(CHOICE, ens_light_source, kind),
     .choices = {light_kinds, ENS_COUNT(light_kinds)}},
    {"color", FIELD(VEC3, ens_light_source, color), WITHIN(0, 1)},
    {"intensity", FIELD(NUMBER, ens_light_source, intensity), WITHIN(0, 1e6)},
    {"range", FIELD(NUMBER, ens_light_source, range), WITHIN(0, ENS_MAX_POSITION)},
    {"innerCone", FIELD(NUMBER, ens_light_source, inner_cone), WITHIN(0, ENS_PI / 2)},
    {"outerCone", FIELD(NUMBER, ens_light_source, outer_cone), WITHIN(0, ENS_PI / 2)},
    {"castShadow", FIELD(BOOL, ens_light_source, cast_shadow)},
};

static const ens_descriptor descriptors[ENS_COMPONENT_COUNT] = {
    [ENS_TRANSFORM] = {"Transform", 2, RECORD(ens_pose, transform), ENS_DURABLE, ENS_SEEN_BY_ALL,
                       ENS_SET_BY_OWNER, ENS_INTERPOLATED},
    [ENS_PLACE_MEMBERSHIP] = {"PlaceMembership", 1, RECORD(ens_place_membership, place_membership),
                              ENS_DURABLE, ENS_SEEN_BY_ALL, ENS_SET_BY_OWNER, ENS_HELD},
    [ENS_PARENT] = {"Parent", 1, RECORD(ens_parent, parent), ENS_DURABLE, ENS_SEEN_BY_ALL,
                    ENS_SET_BY_HOST, ENS_HELD},
    [ENS_RENDER_MESH] = {"RenderMesh", 1, RECORD(ens_render_mesh, render_mesh), ENS_DURABLE,
                         ENS_SEEN_BY_ALL, ENS_SET_BY_HOST, ENS_HELD},
    [ENS_MATERIAL_REF] = {"MaterialRef", 1, RECORD(ens_material_ref, material_ref), ENS_DURABLE,
                          ENS_SEEN_BY_ALL, ENS_SET_BY_HOST, ENS_HELD},
    [ENS_ANIMATION_STATE] = {"AnimationState", 1, RECORD(ens_animation_state, animation_state),
                             ENS_DURABLE, ENS_SEEN_BY_ALL, ENS_SET_BY_HOST, ENS_PREDICTED},
    [ENS_LIGHT] = {"Light", 1, RECORD(ens_light_source, light), ENS_DURABLE, ENS_SEEN_BY_ALL,
                   ENS_SET_BY_HOST, ENS_HELD},
};

const ens_descriptor *ens_component_descriptors(void) {
    return descriptors;
}
