/* Where things are during a run. The scene knows where a piece was placed, and its host where it is
 * now. Points and zones go along with their piece. */
#include "build/run.h"

#include "base/math.h"

/* What has been done to a piece since it was placed. False if that is no more than rounding. */
static bool find_motion(ens_run *run, ens_piece piece, ens_mat4 *motion) {
    const ens_host *host = &run->scene->desc.host;
    ens_piece_info placed = ens_describe(run->scene, piece);
    ens_mat4 now, inverse;
    if (!placed.id || !host->locate || !host->locate(host->user, placed.node, &now)) return false;
    bool has_moved = false;
    for (size_t i = 0; i < ENS_COUNT(now.m); i++)
        has_moved |= fabs(now.m[i] - placed.matrix.m[i]) > 1e-9;
    if (!has_moved || !ens_mat4_invert_affine(&placed.matrix, &inverse)) return false;
    *motion = ens_mat4_mul_affine(&now, &inverse);
    return true;
}

static ens_vec3 carry(ens_run *run, ens_piece piece, ens_vec3 at) {
    ens_mat4 motion;
    return find_motion(run, piece, &motion) ? ens_mat4_point(&motion, at) : at;
}

ens_vec3 ens_run_piece_at(ens_run *run, ens_piece piece) {
    ens_mat4 placed = ens_describe(run->scene, piece).matrix;
    return carry(run, piece, ens_mat4_column(&placed, 3));
}

ens_zone ens_run_zone(ens_run *run, const ens_zone *placed) {
    ens_zone zone = *placed;
    ens_mat4 motion;
    if (!find_motion(run, zone.piece, &motion)) return zone;
    zone.at = ens_mat4_point(&motion, zone.at);
    zone.matrix = ens_mat4_mul_affine(&motion, &placed->matrix);
    return zone;
}

bool ens_run_locate(ens_run *run, const char *id, ens_vec3 *at) {
    ens_piece piece = ens_find_piece(run->scene, id);
    const ens_actor *actor = ens_find_actor(run, id);
    const ens_point *point = ens_find_point(run->scene, id);
    const ens_zone *zone = ens_find_zone(run->scene, id);
    if (zone) *at = carry(run, zone->piece, zone->at);
    if (point) *at = carry(run, point->piece, point->at);
    if (actor) *at = actor->at;
    if (piece.slot) *at = ens_run_piece_at(run, piece);
    return piece.slot || actor || point || zone;
}
