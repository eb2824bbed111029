/* These are published: see manifest.json. To change a name, a type, a bound or a piece of metadata,
 * raise the component's version and give it a migration. Only `about` is free to change. */
#include "world/components.h"

#include "base/math.h"
#include "json/value.h"

#define RECORD(type, fields)                                                                       \
    { (fields), ENS_COUNT(fields), sizeof(type) }
#define FIELD(kind, of, member) .type = ENS_FIELD_##kind, .offset = offsetof(of, member)
#define WITHIN(low, high) .min = (low), .max = (high)
#define EITHER_WAY(size) WITHIN(-(size), (size))
#define ONE_OF(names) .choices = {(names), ENS_COUNT(names)}
#define AN_ID WITHIN(1, ENS_MAX_ID_LENGTH)
#define AN_ID_OR_NONE WITHIN(0, ENS_MAX_ID_LENGTH)

#define MAX_SPEED 1e6
#define MAX_SECONDS 1e9

static const ens_field transform[] = {
    {"position", FIELD(VEC3, ens_pose, at), EITHER_WAY(ENS_MAX_POSITION),
     .about = "From its parent, or else from the origin of its place."},
    {"rotation", FIELD(QUAT, ens_pose, rotation), .about = "Of either sign."},
    {"scale", FIELD(VEC3, ens_pose, scale), WITHIN(ENS_MIN_SCALE, ENS_MAX_SCALE),
     .about = "A reflection belongs to the mesh."},
};

/* Version 1 was a bare position. */
static bool migrate_transform(void *user, uint32_t version, const ens_json *old, void *value) {
    (void)user;
    double at[3];
    if (version != 1 || !ens_json_numbers(old, at, 3)) return false;
    *(ens_pose *)value = (ens_pose){{at[0], at[1], at[2]}, ENS_QUAT_IDENTITY, {1, 1, 1}};
    return true;
}

static const ens_field place_membership[] = {
    {"placeId", FIELD(STRING, ens_place_membership, place_id), AN_ID},
};

static const ens_field parent[] = {
    {"parentId", FIELD(STRING, ens_parent, parent_id), AN_ID,
     .about = "An entity with a Transform, in the same place."},
};

static const ens_field render_mesh[] = {
    {"assetId", FIELD(STRING, ens_render_mesh, asset_id), AN_ID,
     .about = "One that is not defined draws nothing."},
    {"visible", FIELD(BOOL, ens_render_mesh, visible), .about = "It does not hide its children."},
    {"castShadow", FIELD(BOOL, ens_render_mesh, cast_shadow)},
    {"receiveShadow", FIELD(BOOL, ens_render_mesh, receive_shadow)},
    {"lodBias", FIELD(NUMBER, ens_render_mesh, lod_bias), EITHER_WAY(16),
     .about = "Levels of detail toward the coarse, for a renderer that has them."},
};

static const ens_field material_slot[] = {
    {"name", FIELD(STRING, ens_material_slot, name), AN_ID_OR_NONE,
     .about = "Of one of the model's materials. Empty is all the others."},
    {"material", FIELD(STRING, ens_material_slot, material), AN_ID,
     .about = "One that is not defined changes nothing."},
};

static const ens_field material_ref[] = {
    {"slots", FIELD(LIST, ens_material_ref, slots), .max = 16,
     .item = RECORD(ens_material_slot, material_slot)},
};

static const ens_field collider[] = {
    {"proxyAssetId", FIELD(STRING, ens_collider, proxy_asset_id), AN_ID_OR_NONE,
     .about = "The shape that stands in for its mesh. Empty is the mesh itself."},
    {"enabled", FIELD(BOOL, ens_collider, enabled)},
    {"sensor", FIELD(BOOL, ens_collider, sensor), .about = "It notices, and stops nothing."},
    {"friction", FIELD(NUMBER, ens_collider, friction), WITHIN(0, 100)},
    {"restitution", FIELD(NUMBER, ens_collider, restitution), WITHIN(0, 1)},
    {"groups", FIELD(UINT32, ens_collider, groups), WITHIN(0, UINT32_MAX),
     .about = "A bit for each group that it is in."},
    {"mask", FIELD(UINT32, ens_collider, mask), WITHIN(0, UINT32_MAX),
     .about = "A bit for each group that it meets."},
};

static const char *const body_kinds[] = {"static", "kinematic", "dynamic"};

static const ens_field rigid_body[] = {
    {"kind", FIELD(CHOICE, ens_rigid_body, kind), ONE_OF(body_kinds)},
    {"linearVelocity", FIELD(VEC3, ens_rigid_body, linear_velocity), EITHER_WAY(MAX_SPEED),
     .about = "Metres a second."},
    {"angularVelocity", FIELD(VEC3, ens_rigid_body, angular_velocity), EITHER_WAY(MAX_SPEED),
     .about = "Radians a second."},
    {"mass", FIELD(NUMBER, ens_rigid_body, mass), WITHIN(0, 1e12), .about = "Kilograms."},
    {"gravityScale", FIELD(NUMBER, ens_rigid_body, gravity_scale), EITHER_WAY(100)},
    {"sleeping", FIELD(BOOL, ens_rigid_body, sleeping)},
};

static const ens_field character_motor[] = {
    {"velocity", FIELD(VEC3, ens_character_motor, velocity), EITHER_WAY(MAX_SPEED),
     .about = "Metres a second."},
    {"grounded", FIELD(BOOL, ens_character_motor, grounded)},
    {"crouched", FIELD(BOOL, ens_character_motor, crouched)},
    {"supportId", FIELD(STRING, ens_character_motor, support_id), AN_ID_OR_NONE,
     .about = "The entity that it stands on. Empty is none."},
};

static const ens_field animation_state[] = {
    {"clip", FIELD(STRING, ens_animation_state, clip), AN_ID_OR_NONE,
     .about = "With one that the model lacks, it stands at rest."},
    {"time", FIELD(NUMBER, ens_animation_state, time), WITHIN(0, MAX_SECONDS),
     .about = "Seconds into the clip. Whoever plays the clip moves it on."},
    {"speed", FIELD(NUMBER, ens_animation_state, speed), EITHER_WAY(1000),
     .about = "How fast the time is moved on."},
    {"loop", FIELD(BOOL, ens_animation_state, loop),
     .about = "Past its end the clip starts again, or else holds its last frame."},
};

static const ens_field input_owner[] = {
    {"playerId", FIELD(STRING, ens_input_owner, player_id), AN_ID},
};

static const char *const profiles[] = {"host", "owner", "server"};

static const ens_field authority_domain[] = {
    {"domain", FIELD(STRING, ens_authority_domain, domain), AN_ID},
    {"owner", FIELD(STRING, ens_authority_domain, owner), AN_ID_OR_NONE,
     .about = "A player. Empty is none."},
    {"epoch", FIELD(UINT64, ens_authority_domain, epoch), .about = "Rises with each new owner."},
    {"profile", FIELD(CHOICE, ens_authority_domain, profile), ONE_OF(profiles)},
};

static const ens_field interaction[] = {
    {"action", FIELD(STRING, ens_interaction, action), AN_ID},
    {"label", FIELD(STRING, ens_interaction, label), WITHIN(0, 1024), .about = "For the prompt."},
    {"enabled", FIELD(BOOL, ens_interaction, enabled)},
    {"radius", FIELD(NUMBER, ens_interaction, radius), WITHIN(0, ENS_MAX_POSITION),
     .about = "How near a player must be."},
};

static const ens_field behavior_state[] = {
    {"module", FIELD(STRING, ens_behavior_state, module), AN_ID},
    {"enabled", FIELD(BOOL, ens_behavior_state, enabled)},
    {"stateComponent", FIELD(STRING, ens_behavior_state, state_component), AN_ID,
     .about = "Must name a registered component."},
};

static const ens_field persistent_identity[] = {
    {"id", FIELD(STRING, ens_persistent_identity, id), AN_ID, .about = "Must be the entity's id."},
};

static const ens_field audio_emitter[] = {
    {"assetId", FIELD(STRING, ens_audio_emitter, asset_id), AN_ID},
    {"gain", FIELD(NUMBER, ens_audio_emitter, gain), WITHIN(0, 100), .about = "1 is as recorded."},
    {"loop", FIELD(BOOL, ens_audio_emitter, loop)},
    {"playing", FIELD(BOOL, ens_audio_emitter, playing)},
    {"spatial", FIELD(BOOL, ens_audio_emitter, spatial), .about = "It is heard from where it is."},
    {"range", FIELD(NUMBER, ens_audio_emitter, range), WITHIN(0, ENS_MAX_POSITION),
     .about = "0 is no limit."},
};

static const char *const light_kinds[] = {"directional", "point", "spot"};

static const ens_field light[] = {
    {"kind", FIELD(CHOICE, ens_light_source, kind), ONE_OF(light_kinds)},
    {"color", FIELD(VEC3, ens_light_source, color), WITHIN(0, 1), .about = "Linear RGB."},
    {"intensity", FIELD(NUMBER, ens_light_source, intensity), WITHIN(0, 1e6)},
    {"range", FIELD(NUMBER, ens_light_source, range), WITHIN(0, ENS_MAX_POSITION),
     .about = "0 is no limit."},
    {"innerCone", FIELD(NUMBER, ens_light_source, inner_cone), WITHIN(0, ENS_PI / 2),
     .about = "From the axis to where a spot starts to fade. At most `outerCone`."},
    {"outerCone", FIELD(NUMBER, ens_light_source, outer_cone), WITHIN(0, ENS_PI / 2),
     .about = "From the axis to where it ends."},
    {"castShadow", FIELD(BOOL, ens_light_source, cast_shadow)},
};

static const ens_field tag[] = {{.type = ENS_FIELD_STRING, AN_ID}};

static const ens_field tags[] = {
    {"tags", FIELD(LIST, ens_tags, tags), .max = 64, .item = RECORD(const char *, tag)},
};

static const ens_field kinematic_platform[] = {
    {"targetPosition", FIELD(VEC3, ens_kinematic_platform, target_position),
     EITHER_WAY(ENS_MAX_POSITION)},
    {"targetYaw", FIELD(NUMBER, ens_kinematic_platform, target_yaw), EITHER_WAY(1e9),
     .about = "About Y. It may count whole turns."},
    {"blocked", FIELD(BOOL, ens_kinematic_platform, blocked),
     .about = "It waits, and keeps its phase."},
};

static const ens_field platform_route[] = {
    {"time", FIELD(NUMBER, ens_platform_route, time), WITHIN(0, MAX_SECONDS),
     .about = "Seconds along the route."},
};

/* Where it is not said, one is durable, seen by all, set by the host, and held. */
static const ens_descriptor descriptors[ENS_FIRST_OWN_COMPONENT] = {
    [ENS_NO_COMPONENT] = {.name = ""},
    [ENS_TRANSFORM] = {"Transform", 2, RECORD(ens_pose, transform), .authority = ENS_SET_BY_OWNER,
                       .prediction = ENS_INTERPOLATED, .migrate = migrate_transform,
                       .about = "Its pose. Version 1, a bare `[x, y, z]`, is read as a position."},
    [ENS_PLACE_MEMBERSHIP] = {"PlaceMembership", 1, RECORD(ens_place_membership, place_membership),
                              .authority = ENS_SET_BY_OWNER,
                              .about = "The place that it is in. Each is a frame of its own."},
    [ENS_PARENT] = {"Parent", 1, RECORD(ens_parent, parent),
                    .about = "What it moves with. An entity without it is a root."},
    [ENS_RENDER_MESH] = {"RenderMesh", 1, RECORD(ens_render_mesh, render_mesh),
                         .about = "What is drawn for it."},
    [ENS_MATERIAL_REF] = {"MaterialRef", 1, RECORD(ens_material_ref, material_ref),
                          .about = "Changes to its mesh's materials, for this entity alone."},
    [ENS_COLLIDER] = {"Collider", 1, RECORD(ens_collider, collider), .about = "How it collides."},
    [ENS_RIGID_BODY] = {"RigidBody", 1, RECORD(ens_rigid_body, rigid_body),
                        .prediction = ENS_PREDICTED, .about = "How it moves as a body."},
    [ENS_CHARACTER_MOTOR] = {"CharacterMotor", 1, RECORD(ens_character_motor, character_motor),
                             .authority = ENS_SET_BY_OWNER, .prediction = ENS_PREDICTED,
                             .about = "The state of something that walks."},
    [ENS_ANIMATION_STATE] = {"AnimationState", 1, RECORD(ens_animation_state, animation_state),
                             .authority = ENS_SET_BY_OWNER, .prediction = ENS_PREDICTED,
                             .about = "The clip that poses its model."},
    [ENS_INPUT_OWNER] = {"InputOwner", 1, RECORD(ens_input_owner, input_owner),
                         .persistence = ENS_TRANSIENT, .authority = ENS_SET_BY_SERVER,
                         .about = "The player who steers it, and is its owner."},
    [ENS_AUTHORITY_DOMAIN] = {"AuthorityDomain", 1, RECORD(ens_authority_domain, authority_domain),
                              .authority = ENS_SET_BY_SERVER,
                              .about = "Who decides about it in a room."},
    [ENS_INTERACTION] = {"Interaction", 1, RECORD(ens_interaction, interaction),
                         .about = "What a player can do with it."},
    [ENS_BEHAVIOR_STATE] = {"BehaviorState", 1, RECORD(ens_behavior_state, behavior_state),
                            .about = "Which of a game's systems runs it, and where its state is."},
    [ENS_PERSISTENT_IDENTITY] = {"PersistentIdentity", 1,
                                 RECORD(ens_persistent_identity, persistent_identity),
                                 .about = "Says that its id is meant to last."},
    [ENS_AUDIO_EMITTER] = {"AudioEmitter", 1, RECORD(ens_audio_emitter, audio_emitter),
                           .about = "A sound, for a game's own audio."},
    [ENS_LIGHT] = {"Light", 1, RECORD(ens_light_source, light),
                   .about = "A light, which shines along its -Z."},
    [ENS_TAGS] = {"Tags", 1, RECORD(ens_tags, tags), .about = "Words to find it by."},
    [ENS_KINEMATIC_PLATFORM] = {"KinematicPlatform", 1,
                                RECORD(ens_kinematic_platform, kinematic_platform),
                                .prediction = ENS_INTERPOLATED,
                                .about = "Where something that carries players is bound."},
    [ENS_PLATFORM_ROUTE] = {"PlatformRoute", 1, RECORD(ens_platform_route, platform_route),
                            .prediction = ENS_PREDICTED, .about = "How far a platform has come."},
};

const ens_descriptor *ens_component_descriptors(void) {
    return descriptors;
}
