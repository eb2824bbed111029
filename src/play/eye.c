#include "play/eye.h"

#include "base/math.h"
#include "play/controls.h"

#define FIELD_OF_VIEW 66.0

/* The renderer scales its near plane and its detail by how far the target is. */
#define TARGET_DISTANCE 8.0

/* Parts of the player's height and of its radius, so that they suit a mouse or a giant. */
#define EYE_LEVEL 0.9
#define TRAILING 2.0
#define OVER_THE_SHOULDER 0.32
#define OVER_THE_HEAD 0.16
#define LONGEST_LAG 0.3
#define CLEARANCE 0.5
#define TOO_NEAR_TO_SHOW 2.5

/* What is made up in one tick. */
#define CATCHING_UP 0.22

/* How fast the camera backs off again once a wall is out of the way, as a part a second. */
#define BACKING_OFF 5.0

static double mix(double from, double to, double part) {
    return from + (to - from) * part;
}

/* It arrives in the end, so that a player at rest needs no new picture. */
static double ease(double from, double to, double part) {
    return fabs(to - from) < 1e-4 ? to : mix(from, to, part);
}

void ens_eye_reset(ens_eye *eye, const ens_player *player) {
    eye->after = (ens_stance){player->position, .height = player->height, .heading = player->yaw};
    eye->before = eye->after;
    eye->was_grounded = player->grounded;
    eye->distance = INFINITY;
}

void ens_eye_follow(ens_eye *eye, const ens_player *player) {
    ens_stance *now = &eye->after;
    eye->before = *now;
    if (eye->was_grounded && player->grounded) now->lag -= player->position.y - now->feet.y;
    double longest = LONGEST_LAG * player->height;
    now->lag = ease(ens_clamp(now->lag, -longest, longest), 0, CATCHING_UP);
    now->feet = player->position;
    now->height = ease(now->height, player->height, CATCHING_UP);
    eye->was_grounded = player->grounded;

    ens_vec3 going = {player->velocity.x, 0, player->velocity.z};
    double speed = ens_vec3_length(going);
    now->speed = ease(now->speed, player->grounded ? speed : 0, CATCHING_UP);
    if (speed > 0.1) {
        double wanted = ens_atan2_degrees(-going.x, -going.z) * (ENS_PI / 180);
        now->heading += ens_wrap_angle(wanted - now->heading) * CATCHING_UP;
    }
}

static ens_stance stance_between(const ens_eye *eye, double part) {
    const ens_stance *a = &eye->before, *b = &eye->after;
    return (ens_stance){ens_vec3_add(a->feet, ens_vec3_scale(ens_vec3_sub(b->feet, a->feet), part)),
                        mix(a->lag, b->lag, part), mix(a->height, b->height, part),
                        mix(a->speed, b->speed, part), mix(a->heading, b->heading, part)};
}

/* How far a ball around the camera gets, along a direction of unit length. */
static double room_along(const ens_sim *sim, const ens_player *player, ens_vec3 from,
                         ens_vec3 direction, double wanted) {
    ens_filter filter = {.place = player->place, .ignored = player->entity};
    ens_capsule ball = {from, from, CLEARANCE * player->radius};
    ens_contact contact;
    bool is_stopped = ens_collide_sweep(ens_sim_collision(sim), &filter, &ball,
                                        ens_vec3_scale(direction, wanted), &contact);
    return is_stopped ? contact.distance : wanted;
}

void ens_eye_aim(ens_eye *eye, const ens_sim *sim, const ens_eye_frame *frame) {
    ens_player player = ens_sim_player(sim);
    ens_stance stance = stance_between(eye, frame->between);
    ens_sin_cos yaw = ens_sin_cos_radians(frame->yaw), pitch = ens_sin_cos_radians(frame->pitch);
    ens_vec3 forward = {-yaw.sin * pitch.cos, pitch.sin, -yaw.cos * pitch.cos};

    /* A head that lags may be above the capsule, where there may be a ceiling. */
    ens_vec3 head = stance.feet;
    head.y += player.height / 2;
    double rise = fmax(EYE_LEVEL * stance.height + stance.lag - player.height / 2, 0);
    head.y += room_along(sim, &player, head, (ens_vec3){0, 1, 0}, rise);

    /* Off to one side, so that the body does not hide what is ahead. */
    ens_vec3 aside = {OVER_THE_SHOULDER * yaw.cos, OVER_THE_HEAD, -OVER_THE_SHOULDER * yaw.sin};
    ens_vec3 boom = ens_vec3_sub(aside, ens_vec3_scale(forward, TRAILING));
    ens_vec3 back = ens_vec3_normalize(boom);
    double length = ens_vec3_length(boom) * stance.height;
    double room = eye->is_third_person ? room_along(sim, &player, head, back, length) : 0;
    eye->distance = room <= eye->distance
                        ? room
                        : ease(eye->distance, room, fmin(BACKING_OFF * frame->seconds, 1));
    ens_vec3 at = ens_vec3_add(head, ens_vec3_scale(back, eye->distance));
    eye->camera = (ens_camera){at, ens_vec3_add(at, ens_vec3_scale(forward, TARGET_DISTANCE)),
                               .fov = FIELD_OF_VIEW};

    eye->body = (ens_figure){.feet = stance.feet,
                             .yaw = stance.heading,
                             .height = stance.height,
                             .radius = player.radius,
                             .speed = stance.speed};
    eye->body.feet.y += stance.lag;
    eye->shows_body = eye->distance > TOO_NEAR_TO_SHOW * player.radius;
}

bool ens_eye_project(const ens_eye *eye, ens_vec3 point, double aspect, double *x, double *y) {
    const ens_camera *camera = &eye->camera;
    ens_vec3 forward = ens_vec3_normalize(ens_vec3_sub(camera->target, camera->eye));
    ens_vec3 right = ens_vec3_normalize(ens_vec3_cross(forward, (ens_vec3){0, 1, 0}));
    ens_vec3 offset = ens_vec3_sub(point, camera->eye);
    ens_sin_cos half = ens_sin_cos_degrees(camera->fov / 2);
    double height = 2 * ens_vec3_dot(offset, forward) * half.sin / half.cos;
    if (!(height > 0.01)) return false;
    *x = 0.5 + ens_vec3_dot(offset, right) / (height * aspect);
    *y = 0.5 - ens_vec3_dot(offset, ens_vec3_cross(right, forward)) / height;
    return true;
}
