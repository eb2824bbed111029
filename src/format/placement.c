#include "format/placement.h"

#include "base/math.h"
#include "format/level.h"
#include "format/province.h"
#include "format/shapes.h"

/* ---- The root ---- */

const char *ens_placement_mode_name(ens_placement_mode mode) {
    static const char *const names[] = {"free", "ground", "surface", "solid"};
    return names[mode];
}

static bool sample_level(bool (*sampler)(void *, double, double, double *), void *user, ens_vec3 at,
                         double *y) {
    return sampler && sampler(user, at.x, at.z, y) && isfinite(*y);
}

static ens_placement rest_on(const ens_placement_rule *rule, ens_vec3 site,
                             const ens_samplers *samplers) {
    double ground = 0, other = 0;
    bool has_ground = sample_level(samplers->ground, samplers->user, site, &ground);
    if (rule->mode == ENS_PLACE_SURFACE &&
        sample_level(samplers->water, samplers->user, site, &other)) {
        return (ens_placement){has_ground ? fmax(ground, other) : other, rule->mode, false, ""};
    }
    ens_vec3 from = {site.x, rule->from, site.z};
    if (rule->mode == ENS_PLACE_SOLID && samplers->solid &&
        samplers->solid(samplers->user, from, &other) && isfinite(other)) {
        return (ens_placement){other, rule->mode, false, ""};
    }
    if (!has_ground) {
        return (ens_placement){
            0, ENS_PLACE_FREE, true,
            "there is nothing here to rest on, so it keeps the height it was given"};
    }
    if (rule->mode == ENS_PLACE_GROUND) return (ens_placement){ground, rule->mode, false, ""};
    return (ens_placement){ground, ENS_PLACE_GROUND, true,
                           rule->mode == ENS_PLACE_SURFACE
                               ? "there is no water here, so it rests on the ground"
                               : "there is no solid below, so it rests on the ground"};
}

static ens_placement place_root(const ens_placement_rule *rule, const ens_insertion *insertion,
                                const ens_samplers *samplers) {
    ens_placement placement = {insertion->at.y, ENS_PLACE_FREE, false, ""};
    if (!samplers || (!samplers->ground && !samplers->water && !samplers->solid)) return placement;
    if (rule->mode != ENS_PLACE_FREE) {
        double scale = insertion->scale == 0 ? 1 : insertion->scale;
        ens_mat4 matrix =
            ens_mat4_from_degrees(insertion->at, insertion->rot, (ens_vec3){scale, scale, scale});
        placement = rest_on(rule, ens_mat4_point(&matrix, rule->site), samplers);
    }
    if (placement.mode == ENS_PLACE_FREE) placement.y = insertion->at.y;
    placement.y += rule->offset;
    return placement;
}

ens_placement ens_place(const ens_level *level, const ens_insertion *insertion,
                        const ens_samplers *samplers) {
    return place_root(level ? &level->content->placement : &(ens_placement_rule){0},
                      insertion ? insertion : &(ens_insertion){0}, samplers);
}

void ens_landing_move(ens_landing *landing, const ens_insertion *insertion) {
    double scale = insertion->scale * landing->content->scale;
    landing->insertion = *insertion;
    landing->root =
        ens_mat4_from_degrees(insertion->at, insertion->rot, (ens_vec3){scale, scale, scale});
}

ens_pose ens_landing_root_pose(const ens_landing *landing) {
    const ens_insertion *insertion = &landing->insertion;
    double scale = insertion->scale * landing->content->scale;
    return (ens_pose){insertion->at, ens_quat_from_degrees(insertion->rot), {scale, scale, scale}};
}

/* ---- The ground ---- */

bool ens_landing_height(const ens_landing *landing, bool of_water, double x, double z, double *y) {
    const ens_content *content = landing->content;
    double highest = -INFINITY;
    for (size_t i = 0; i < content->surfaces.count; i++) {
        const ens_shaper *surface = &content->surfaces.items[i];
        const ens_height_function *height = &surface->entry->height;
        if (height->is_water != of_water) continue;
        ens_mat4 matrix = ens_piece_matrix(content->pieces, &content->pieces[surface->piece]);
        ens_vec3 origin = ens_mat4_point(&landing->root, ens_mat4_column(&matrix, 3));
        highest = fmax(highest, height->at(surface->settings, origin, x, z, height->user));
    }
    if (isfinite(highest)) *y = highest;
    return isfinite(highest);
}

/* The host's ground, and the level's own where the host has none. */
typedef struct ground_below {
    const ens_landing *landing;
    const ens_samplers *host;
} ground_below;

static bool sample_ground(void *user, double x, double z, double *y) {
    const ground_below *below = user;
    return sample_level(below->host->ground, below->host->user, (ens_vec3){x, 0, z}, y) ||
           ens_landing_height(below->landing, false, x, z, y);
}

/* What the piece was above the root, it now is above the carved ground. The ground itself stays
 * where all else has landed on it, even if its parent rises. */
static void lift_piece(ground_below *below, const ens_content_piece *written,
                       const ens_content_piece *lifted, ens_content_piece *piece) {
    if (piece->is_ground ? piece->parent == ENS_NONE : !piece->is_grounded) return;
    const ens_landing *landing = below->landing;
    ens_mat4 under_root = ens_piece_matrix(written, &written[piece - lifted]);
    ens_vec3 at = ens_mat4_point(&landing->root, ens_mat4_column(&under_root, 3));
    ens_mat4 parent = landing->root, inverse;
    if (piece->parent != ENS_NONE)
        parent = ens_mat4_mul_affine(&parent, lifted[piece->parent].frame);
    if (!ens_mat4_invert_affine(&parent, &inverse)) return;
    double wanted = at.y, ground = 0;
    if (!piece->is_ground) {
        if (!sample_ground(below, at.x, at.z, &ground)) return;
        wanted = ens_carve(landing->provinces, at.x, at.z, ground) + at.y - landing->insertion.at.y;
    }
    ens_vec3 rise = {0, wanted - ens_mat4_point(&parent, piece->at).y, 0};
    piece->at = ens_vec3_add(piece->at, ens_mat4_direction(&inverse, rise));
}

static const ens_content_piece *lift_pieces(ens_arena *arena, ground_below *below,
                                            const ens_content_piece *written) {
    const ens_content *content = below->landing->content;
    ens_content_piece *pieces =
        ens_arena_copy(arena, written, content->piece_count, sizeof *pieces);
    for (size_t i = 0; pieces && i < content->built_count; i++) {
        ens_content_piece *piece = &pieces[content->parents_first[i]];
        lift_piece(below, written, pieces, piece);
        if (!piece->frame) continue;
        ens_mat4 frame = ens_piece_matrix(pieces, piece);
        piece->frame = ens_arena_copy(arena, &frame, 1, sizeof frame);
        if (!piece->frame) return NULL;
    }
    return pieces;
}

/* A marker that belongs to a piece goes with that, so only the others rise by themselves. */
static ens_vec3 rise_of(ground_below *below, const ens_marker *marker, const ens_json *position) {
    const ens_landing *landing = below->landing;
    ens_vec3 none = {0, 0, 0}, at = ens_as_vec3(position, none);
    if (marker->frame) at = ens_mat4_point(&marker->frame->matrix, at);
    at = ens_mat4_point(&landing->root, at);
    double ground = 0;
    ens_mat4 inverse;
    if (marker->piece != ENS_NONE || !ens_provinces_hold(landing->provinces, at.x, at.z) ||
        !sample_ground(below, at.x, at.z, &ground) ||
        !ens_mat4_invert_affine(&landing->root, &inverse)) {
        return none;
    }
    double rise = ens_carve(landing->provinces, at.x, at.z, ground) - landing->insertion.at.y;
    return ens_mat4_direction(&inverse, (ens_vec3){0, rise, 0});
}

static const ens_vec3 *lift_markers(ens_arena *arena, ground_below *below) {
    const ens_markers *markers = below->landing->content->markers;
    ens_vec3 *rises = ENS_NEW(arena, ens_vec3,
                              markers[ENS_POINTS].count + markers[ENS_ZONES].count +
                                  ens_content_path_points(below->landing->content));
    size_t count = 0;
    for (ens_marker_list list = 0; rises && list < ENS_LINKS; list++) {
        for (size_t i = 0; i < markers[list].count; i++) {
            const ens_marker *marker = &markers[list].items[i];
            const ens_json *points =
                list == ENS_PATHS ? ens_json_get(marker->source, "points") : NULL;
            ENS_JSON_EACH (point, points) rises[count++] = rise_of(below, marker, point);
            if (!points)
                rises[count++] = rise_of(below, marker, ens_json_get(marker->source, "at"));
        }
    }
    return rises;
}

ens_landing ens_land(ens_arena *arena, const ens_content *content, const ens_content_piece *written,
                     const ens_insertion *insertion, const ens_samplers *samplers) {
    ens_landing landing = {.content = content,
                           .placement = place_root(&content->placement, insertion, samplers),
                           .pieces = content->pieces};
    ens_insertion placed = *insertion;
    placed.at.y = landing.placement.y;
    ens_landing_move(&landing, &placed);

    bool has_ground = samplers->ground || content->surfaces.count > 0;
    ground_below below = {&landing, samplers};
    ens_samplers ground = {.ground = sample_ground, .user = &below};
    if (has_ground) landing.provinces = ens_provinces_make(arena, content, &landing.root, &ground);
    bool needs_copy = written != content->pieces || (has_ground && content->has_grounded_pieces);
    const ens_content_piece *lifted = needs_copy ? lift_pieces(arena, &below, written) : NULL;
    if (lifted) landing.pieces = lifted;
    /* A bundled level was landed when it was packed. */
    if (landing.provinces && !content->shelf.bundle) landing.rises = lift_markers(arena, &below);
    return landing;
}

bool ens_landing_stands(const ens_landing *landing, const ens_insertion *insertion,
                        const ens_samplers *samplers) {
    const ens_content *content = landing->content;
    bool lifts = content->has_grounded_pieces && (samplers->ground || content->surfaces.count > 0);
    if (lifts && landing->pieces == content->pieces) return false;
    ens_placement now = place_root(&content->placement, insertion, samplers);
    return now.y == landing->placement.y && now.mode == landing->placement.mode &&
           now.degraded == landing->placement.degraded;
}

void ens_land_piece(const ens_landing *landing, const ens_samplers *samplers, uint32_t index) {
    const ens_content_piece *written = landing->content->pieces;
    if (landing->pieces == written) return;
    /* The copy and its frames are the landing's own. */
    ens_content_piece *piece = (ens_content_piece *)&landing->pieces[index];
    ens_mat4 *frame = (ens_mat4 *)piece->frame;
    *piece = written[index];
    piece->frame = frame;
    lift_piece(&(ground_below){landing, samplers}, written, landing->pieces, piece);
    if (frame) *frame = ens_piece_matrix(landing->pieces, piece);
}

/* ---- The room that it needs ---- */

ens_bounds ens_level_footprint(const ens_level *level) {
    ens_bounds bounds = ENS_BOUNDS_EMPTY;
    if (!level) return bounds;
    const ens_content *content = level->content;
    for (size_t i = 0; i < content->built_count; i++) {
        bounds = ens_bounds_union(bounds,
                                  ens_piece_bounds(content, &content->pieces[content->built[i]]));
    }
    if (content->footprint) {
        const ens_nest_frame *frame = content->top->frame;
        ens_bounds own =
            ens_footprint_bounds(content->footprint, frame ? &frame->matrix : &ENS_MAT4_IDENTITY);
        if (!ens_bounds_is_empty(bounds)) {
            own.min.y = bounds.min.y;
            own.max.y = bounds.max.y;
        }
        bounds = own;
    }
    return (ens_bounds){ens_vec3_scale(bounds.min, content->scale),
                        ens_vec3_scale(bounds.max, content->scale)};
}
