/* Where the players' names go, for whoever writes them. */
#include "play/walk.h"

#include "base/math.h"

#define FARTHEST_NAME 60.0

static bool is_in_sight(const ens_walk *walk, ens_vec3 point) {
    ens_player player = ens_sim_player(walk->sim);
    ens_vec3 from = walk->eye.camera.eye, way = ens_vec3_sub(point, from);
    ens_ray ray = {from, way, .max_distance = ens_vec3_length(way)};
    ens_filter filter = {.place = player.place, .ignored = player.entity};
    ens_contact contact;
    return ray.max_distance < FARTHEST_NAME &&
           !ens_collide_ray(ens_sim_collision(walk->sim), &filter, &ray, &contact);
}

bool ens_walk_place_name(const ens_walk *walk, const ens_figure *figure, double aspect, double *x,
                         double *y) {
    ens_vec3 above = ens_vec3_add(figure->feet, (ens_vec3){0, figure->height * 1.05, 0});
    return figure->name && figure->name[0] && ens_eye_project(&walk->eye, above, aspect, x, y) &&
           fabs(*x - 0.5) < 0.6 && fabs(*y - 0.5) < 0.6 && is_in_sight(walk, above);
}
