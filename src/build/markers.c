/* Points, zones, paths and links, in world space. */
#include "build/scene.h"

#include "base/math.h"

static const ens_vec3 no_vector = {0, 0, 0};

bool ens_reserve_markers(ens_layout *layout) {
    const ens_markers *markers = layout->content->markers;
    ens_arena *arena = &layout->arena;
    layout->points = ens_arena_alloc(arena, markers[ENS_POINTS].count, sizeof(ens_point));
    layout->zones = ens_arena_alloc(arena, markers[ENS_ZONES].count, sizeof(ens_zone));
    layout->paths = ens_arena_alloc(arena, markers[ENS_PATHS].count, sizeof(ens_path));
    layout->links = ens_arena_alloc(arena, markers[ENS_LINKS].count, sizeof(ens_link));
    layout->path_points =
        ens_arena_alloc(arena, ens_content_path_points(layout->content), sizeof(ens_vec3));
    return !arena->failed;
}

static const ens_json *meta_of(const ens_marker *marker) {
    const ens_json *meta = ens_json_get(marker->source, "meta");
    return ens_json_is(meta, ENS_JSON_OBJECT) ? meta : NULL;
}

/* From the frame that a marker is written in to the world. */
static ens_mat4 matrix_around(const ens_scene *scene, const ens_marker *marker) {
    ens_mat4 owner = ens_scene_matrix(scene, marker->piece);
    return marker->frame ? ens_mat4_mul_affine(&owner, &marker->frame->matrix) : owner;
}

static ens_mat4 place_marker(const ens_mat4 *owner, const ens_marker *marker, const char *turn,
                             ens_vec3 size) {
    ens_mat4 local = ens_mat4_from_degrees(ens_get_vec3(marker->source, "at", no_vector),
                                           ens_get_vec3(marker->source, turn, no_vector), size);
    return ens_mat4_mul_affine(owner, &local);
}

static ens_vec3 axis_lengths(const ens_mat4 *matrix) {
    return (ens_vec3){ens_vec3_length(ens_mat4_column(matrix, 0)),
                      ens_vec3_length(ens_mat4_column(matrix, 1)),
                      ens_vec3_length(ens_mat4_column(matrix, 2))};
}

static ens_point world_point(const ens_scene *scene, const ens_marker *marker) {
    ens_mat4 owner = matrix_around(scene, marker);
    ens_mat4 matrix = place_marker(&owner, marker, "facing", (ens_vec3){1, 1, 1});
    ens_vec3 forward = ens_vec3_normalize(ens_vec3_sub(no_vector, ens_mat4_column(&matrix, 2)));
    return (ens_point){.id = marker->id,
                       .kind = marker->kind,
                       .piece = ens_scene_handle(scene, marker->piece),
                       .at = ens_mat4_column(&matrix, 3),
                       .forward =
                           ens_vec3_equal(forward, no_vector) ? (ens_vec3){0, 0, -1} : forward,
                       .meta = meta_of(marker)};
}

static ens_zone world_zone(const ens_scene *scene, const ens_marker *marker) {
    ens_mat4 owner = matrix_around(scene, marker);
    ens_zone zone = {.id = marker->id,
                     .kind = marker->kind,
                     .piece = ens_scene_handle(scene, marker->piece),
                     .matrix = place_marker(&owner, marker, "rot",
                                            ens_get_vec3(marker->source, "size", no_vector)),
                     .values = marker->values,
                     .meta = meta_of(marker)};
    zone.at = ens_mat4_column(&zone.matrix, 3);
    zone.size = axis_lengths(&zone.matrix);
    double radius = ens_get_number(marker->source, "radius", 0);
    if (radius > 0) {
        ens_vec3 scale = axis_lengths(&owner);
        zone.radius = radius * fmax(scale.x, fmax(scale.y, scale.z));
        double across = 2 * zone.radius;
        zone.matrix = ens_mat4_from_degrees(zone.at, no_vector, (ens_vec3){across, across, across});
    }
    return zone;
}

static ens_path world_path(const ens_scene *scene, const ens_marker *marker, ens_vec3 *points) {
    ens_path path = {.id = marker->id,
                     .kind = marker->kind,
                     .points = points,
                     .closed = ens_get_bool(marker->source, "closed", false),
                     .values = marker->values};
    ens_mat4 owner = matrix_around(scene, marker);
    const ens_json *written = ens_json_get(marker->source, "points");
    ENS_JSON_EACH (point, written) {
        points[path.point_count++] = ens_mat4_point(&owner, ens_as_vec3(point, no_vector));
    }
    return path;
}

static void lift_position(const ens_landing *landing, size_t *index, ens_vec3 *at) {
    *at = ens_vec3_add(*at, ens_mat4_direction(&landing->root, landing->rises[(*index)++]));
}

static void lift_onto_provinces(ens_layout *layout, size_t path_point_count) {
    const ens_landing *landing = &layout->landing;
    const ens_markers *markers = layout->content->markers;
    size_t index = 0;
    for (size_t i = 0; i < markers[ENS_POINTS].count; i++)
        lift_position(landing, &index, &layout->points[i].at);
    for (size_t i = 0; i < markers[ENS_ZONES].count; i++) {
        ens_zone *zone = &layout->zones[i];
        lift_position(landing, &index, &zone->at);
        zone->matrix.m[12] = zone->at.x;
        zone->matrix.m[13] = zone->at.y;
        zone->matrix.m[14] = zone->at.z;
    }
    for (size_t i = 0; i < path_point_count; i++)
        lift_position(landing, &index, &layout->path_points[i]);
}

void ens_refresh_markers(ens_scene *scene) {
    ens_layout *layout = &scene->layout;
    if (layout->markers_are_fresh) return;
    layout->markers_are_fresh = true;
    const ens_markers *markers = layout->content->markers;
    for (size_t i = 0; i < markers[ENS_POINTS].count; i++) {
        layout->points[i] = world_point(scene, &markers[ENS_POINTS].items[i]);
    }
    for (size_t i = 0; i < markers[ENS_ZONES].count; i++) {
        layout->zones[i] = world_zone(scene, &markers[ENS_ZONES].items[i]);
    }
    ens_vec3 *points = layout->path_points;
    for (size_t i = 0; i < markers[ENS_PATHS].count; i++) {
        layout->paths[i] = world_path(scene, &markers[ENS_PATHS].items[i], points);
        points += layout->paths[i].point_count;
    }
    if (layout->landing.rises) lift_onto_provinces(layout, (size_t)(points - layout->path_points));
    for (size_t i = 0; i < markers[ENS_LINKS].count; i++) {
        const ens_marker *link = &markers[ENS_LINKS].items[i];
        layout->links[i] = (ens_link){link->id, link->to, link->kind, link->values};
    }
}

/* No province lifts a marker that has an owner. */
void ens_refresh_markers_of(ens_scene *scene, const uint8_t *by_piece) {
    ens_layout *layout = &scene->layout;
    for (ens_marker_list list = 0; layout->markers_are_fresh && list < ENS_LINKS; list++) {
        const ens_markers *markers = &layout->content->markers[list];
        for (size_t i = 0; i < markers->count; i++) {
            const ens_marker *marker = &markers->items[i];
            if (marker->piece == ENS_NONE || !by_piece[marker->piece]) continue;
            if (list == ENS_POINTS) {
                layout->points[i] = world_point(scene, marker);
            } else if (list == ENS_ZONES) {
                layout->zones[i] = world_zone(scene, marker);
            } else {
                layout->paths[i] = world_path(scene, marker, (ens_vec3 *)layout->paths[i].points);
            }
        }
    }
}

bool ens_zone_holds(const ens_zone *zone, ens_vec3 position) {
    if (zone->radius > 0) return ens_vec3_length(ens_vec3_sub(position, zone->at)) <= zone->radius;
    ens_mat4 inverse;
    if (!ens_mat4_invert_affine(&zone->matrix, &inverse)) return false;
    ens_vec3 inside = ens_mat4_point(&inverse, position);
    return fabs(inside.x) <= 0.5 && fabs(inside.y) <= 0.5 && fabs(inside.z) <= 0.5;
}

/* ---- For checks ---- */

/* A link's value may stand beside its ends, and not in "values". */
static void report_value(const ens_marker *marker, const char *key, ens_json_fault fault,
                         const char *message, ens_report *report) {
    const ens_json *values = ens_json_get(marker->source, "values");
    if (key) fault.value = ens_json_get(values, key);
    if (key && !fault.value) fault.value = ens_json_get(marker->source, key);
    if (!fault.value) fault.value = marker->source;
    ens_instance_report(marker->instance, report, fault, "%s", message ? message : "");
}

void ens_report_zone(const ens_scene *scene, const ens_zone *zone, const char *key,
                     ens_severity severity, const char *code, const char *message,
                     ens_report *report) {
    if (!scene || !zone) return;
    const ens_layout *layout = &scene->layout;
    report_value(&layout->content->markers[ENS_ZONES].items[zone - layout->zones], key,
                 (ens_json_fault){.severity = severity, .code = code}, message, report);
}

void ens_report_link(const ens_scene *scene, const ens_link *link, const char *key,
                     ens_severity severity, const char *code, const char *message,
                     ens_report *report) {
    if (!scene || !link) return;
    const ens_layout *layout = &scene->layout;
    report_value(&layout->content->markers[ENS_LINKS].items[link - layout->links], key,
                 (ens_json_fault){.severity = severity, .code = code}, message, report);
}
