#include "play/outlook.h"

#include "base/math.h"

/* How far a camera stands from a landscape that has nothing to frame. */
#define LANDSCAPE_DISTANCE 600.0

enum { SAMPLES_OF_SIGHT = 64, DEGREES_A_RAISE = 3, STEEPEST = 86 };

size_t ens_count_scenery(const ens_envelope *envelope) {
    size_t count = 0;
    for (size_t i = 0; i < envelope->draw_count; i++) count += envelope->draws[i].scenery;
    return count;
}

/* The slope up to the skyline, from the land under `at` along a heading. */
static double skyline(ens_landscape land, ens_vec3 at, double degrees) {
    ens_sin_cos heading = ens_sin_cos_degrees(degrees);
    double here, there, steepest = 0;
    if (!ens_place_ground_height(land.world, land.place, at.x, at.z, &here)) return 0;
    for (int step = 1; step <= SAMPLES_OF_SIGHT / 2; step++) {
        double distance = 2.0 * step * step;
        double x = at.x + distance * heading.cos, z = at.z + distance * heading.sin;
        if (ens_place_ground_height(land.world, land.place, x, z, &there)) {
            steepest = fmax(steepest, (there - here) / distance);
        }
    }
    return steepest;
}

ens_camera ens_face_the_open(ens_landscape land, ens_camera fitted) {
    /* The iso view's heading stands unless another is clearly better. */
    double best = 0, lowest = INFINITY;
    for (int turn = 0; turn < 360; turn += 15) {
        double heading = 45 + turn, cost = turn == 0 ? -0.25 : 0;
        for (int aside = -20; aside <= 20; aside += 20) {
            cost += skyline(land, fitted.target, heading + 180 + aside);
        }
        if (cost < lowest) {
            lowest = cost;
            best = heading;
        }
    }
    ens_sin_cos heading = ens_sin_cos_degrees(best);
    return (ens_camera){.eye = {heading.cos, 0.32, heading.sin}, .fov = 50};
}

ens_camera ens_show_the_horizon(ens_camera fitted) {
    ens_vec3 back = ens_vec3_scale(ens_vec3_sub(fitted.eye, fitted.target), 1.5);
    fitted.eye = ens_vec3_add(fitted.target, back);
    fitted.target.y += 0.14 * ens_vec3_length(back);
    return fitted;
}

static double highest_around(ens_landscape land, ens_vec3 at, double ground) {
    for (int degrees = 0; degrees < 360; degrees += 30) {
        ens_sin_cos heading = ens_sin_cos_degrees(degrees);
        double x = at.x + heading.cos * LANDSCAPE_DISTANCE / 2, there;
        double z = at.z + heading.sin * LANDSCAPE_DISTANCE / 2;
        if (ens_place_ground_height(land.world, land.place, x, z, &there))
            ground = fmax(ground, there);
    }
    return ground;
}

/* The line must also keep some height to spare, more of it toward the eye. */
static bool is_in_sight(ens_landscape land, ens_vec3 target, ens_vec3 back) {
    for (int i = SAMPLES_OF_SIGHT / 8; i <= SAMPLES_OF_SIGHT; i++) {
        ens_vec3 step = ens_vec3_scale(back, (double)i / SAMPLES_OF_SIGHT);
        ens_vec3 at = ens_vec3_add(target, step);
        double ground;
        if (ens_place_ground_height(land.world, land.place, at.x, at.z, &ground) &&
            at.y < ground + 0.05 * ens_vec3_length(step)) {
            return false;
        }
    }
    return true;
}

ens_camera ens_outlook(ens_landscape land, ens_camera fitted, bool has_meshes) {
    ens_camera camera = fitted;
    ens_vec3 back = ens_vec3_sub(camera.eye, camera.target);
    double distance = ens_vec3_length(back), ground;
    if (!ens_place_ground_height(land.world, land.place, camera.target.x, camera.target.z, &ground))
        return camera;
    /* Meshes on a hilltop can stand all around a target that is a little way inside it. */
    if (!has_meshes || camera.target.y < ground - distance / 4) {
        distance = LANDSCAPE_DISTANCE;
        back = ens_vec3_scale(ens_vec3_normalize(back), distance);
        if (camera.ortho_height > 0) camera.ortho_height = distance;
        camera.target.y = highest_around(land, camera.target, ground);
    }

    ens_vec3 seen = {camera.target.x, fmax(camera.target.y, ground), camera.target.z};
    ens_vec3 level = ens_vec3_normalize((ens_vec3){back.x, 0, back.z});
    for (int degrees = 0; degrees <= STEEPEST; degrees += DEGREES_A_RAISE) {
        ens_sin_cos raise = ens_sin_cos_degrees(degrees);
        if (raise.sin * distance <= back.y) continue;
        if (is_in_sight(land, seen, back)) break;
        back = ens_vec3_scale(level, raise.cos * distance);
        back.y = raise.sin * distance;
        camera.target = seen;
        camera.up = (ens_vec3){0};
    }
    camera.eye = ens_vec3_add(camera.target, back);
    return camera;
}
