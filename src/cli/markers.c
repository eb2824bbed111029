#include "cli/markers.h"

#include "base/map.h"
#include "base/math.h"

enum { CIRCLE_STEPS = 48, ARC_STEPS = 16 };

/* In pixels. */
enum { DOT = 7, FACING = 42, ARROWHEAD = 11, LAMP_RAY = 14 };

/* Bright, since each is also the colour of text with a dark rim. */
static const cli_color palette[] = {
    {{90, 255, 110}},  {{255, 110, 230}}, {{70, 230, 255}}, {{255, 150, 50}},  {{255, 255, 255}},
    {{255, 100, 100}}, {{185, 150, 255}}, {{200, 255, 60}}, {{255, 190, 190}}, {{110, 170, 255}}};
static const cli_color lamp_color = {{255, 225, 70}};

typedef struct pen {
    cli_overlay *overlay;
    ens_scene *scene;
    ens_map kinds; /* each to its place in the palette */
    cli_color color;
} pen;

/* With no kind, the sort of marker stands for one. */
static void choose_color(pen *self, const char *kind, const char *sort) {
    ens_map_entry *entry = ens_map_claim(&self->kinds, kind[0] ? kind : sort);
    if (!entry) {
        ens_report_out_of_memory(&self->overlay->call->report);
        return;
    }
    if (entry->value == ENS_NONE) entry->value = (uint32_t)self->kinds.count - 1;
    self->color = palette[entry->value % ENS_COUNT(palette)];
}

static void draw_line(pen *self, ens_vec3 from, ens_vec3 to) {
    cli_overlay_stroke(self->overlay, (cli_stroke){from, to, self->color, 1});
}

static void draw_tag(pen *self, ens_vec3 at, const char *text) {
    cli_overlay_tag(self->overlay, (cli_tag){at, self->color, text});
}

static ens_vec3 step_from(const pen *self, ens_vec3 at, ens_vec3 direction, double pixels) {
    return ens_vec3_add(at,
                        ens_vec3_scale(direction, pixels * cli_overlay_unit(self->overlay, at)));
}

static void draw_dot(pen *self, ens_vec3 at, double weight) {
    cli_overlay_stroke(self->overlay, (cli_stroke){at, at, self->color, weight});
}

/* Its barbs lie across the line of sight, so that both show. */
static void draw_arrowhead(pen *self, ens_vec3 from, ens_vec3 tip) {
    ens_vec3 back = ens_vec3_normalize(ens_vec3_sub(from, tip));
    ens_vec3 side = ens_vec3_normalize(ens_vec3_cross(back, self->overlay->forward));
    ens_vec3 base = step_from(self, tip, back, ARROWHEAD);
    draw_line(self, tip, step_from(self, base, side, ARROWHEAD / 2.0));
    draw_line(self, tip, step_from(self, base, side, -ARROWHEAD / 2.0));
}

static void draw_point(pen *self, const ens_point *point) {
    choose_color(self, point->kind, "point");
    const cli_overlay *overlay = self->overlay;
    const ens_vec3 corners[4] = {step_from(self, point->at, overlay->right, DOT),
                                 step_from(self, point->at, overlay->up, DOT),
                                 step_from(self, point->at, overlay->right, -DOT),
                                 step_from(self, point->at, overlay->up, -DOT)};
    for (size_t i = 0; i < 4; i++) draw_line(self, corners[i], corners[(i + 1) % 4]);
    ens_vec3 tip = step_from(self, point->at, point->forward, FACING);
    draw_line(self, point->at, tip);
    draw_arrowhead(self, point->at, tip);
    bool points_up = ens_vec3_dot(point->forward, overlay->up) > 0;
    draw_tag(self, points_up ? tip : point->at, point->id);
}

/* The point that is so far along an axis, and along each of the two after it. */
static ens_vec3 about_axis(size_t axis, double along, double first, double second) {
    double v[3];
    v[axis] = along;
    v[(axis + 1) % 3] = first;
    v[(axis + 2) % 3] = second;
    return (ens_vec3){v[0], v[1], v[2]};
}

static void draw_ball(pen *self, const ens_mat4 *matrix) {
    for (size_t axis = 0; axis < 3; axis++) {
        ens_vec3 last = {0};
        for (int i = 0; i <= CIRCLE_STEPS; i++) {
            ens_sin_cos angle = ens_sin_cos_degrees(360.0 * i / CIRCLE_STEPS);
            ens_vec3 at = ens_mat4_point(matrix, about_axis(axis, 0, angle.cos / 2, angle.sin / 2));
            if (i > 0) draw_line(self, last, at);
            last = at;
        }
    }
}

static void draw_box(pen *self, const ens_mat4 *matrix) {
    for (size_t edge = 0; edge < 12; edge++) {
        double first = edge & 1 ? 0.5 : -0.5, second = edge & 2 ? 0.5 : -0.5;
        draw_line(self, ens_mat4_point(matrix, about_axis(edge / 4, -0.5, first, second)),
                  ens_mat4_point(matrix, about_axis(edge / 4, 0.5, first, second)));
    }
}

static void draw_zone(pen *self, const ens_zone *zone) {
    choose_color(self, zone->kind, "zone");
    if (zone->radius > 0) {
        draw_ball(self, &zone->matrix);
    } else {
        draw_box(self, &zone->matrix);
    }
    draw_tag(self, ens_mat4_point(&zone->matrix, (ens_vec3){0, 0.5, 0}), zone->id);
}

static void draw_path(pen *self, const ens_path *path) {
    if (path->point_count == 0) return;
    choose_color(self, path->kind, "path");
    for (size_t i = 0; i < path->point_count; i++) {
        ens_vec3 from = path->points[i], to = path->points[(i + 1) % path->point_count];
        draw_dot(self, from, 3);
        if (i + 1 == path->point_count && !path->closed) break;
        draw_line(self, from, to);
        draw_arrowhead(self, from, ens_vec3_scale(ens_vec3_add(from, to), 0.5));
    }
    draw_tag(self, path->points[0], path->id);
}

/* The middle of a piece's mesh, or else its origin. */
static bool find_end(ens_scene *scene, const char *id, ens_vec3 *at) {
    ens_piece_info piece = ens_describe(scene, ens_find_piece(scene, id));
    if (!piece.id) return false;
    ens_vec3 middle = {0};
    if (piece.mesh && !ens_bounds_is_empty(piece.mesh->bounds)) {
        middle = ens_vec3_scale(ens_vec3_add(piece.mesh->bounds.min, piece.mesh->bounds.max), 0.5);
    }
    *at = ens_mat4_point(&piece.matrix, middle);
    return true;
}

/* An arch, which clears what lies between its ends and is not taken for a path. */
static void draw_link(pen *self, const ens_link *link) {
    ens_vec3 from, to;
    if (!find_end(self->scene, link->from, &from) || !find_end(self->scene, link->to, &to)) return;
    choose_color(self, link->kind, "link");
    ens_vec3 span = ens_vec3_sub(to, from), last = from;
    for (int i = 1; i <= ARC_STEPS; i++) {
        double part = (double)i / ARC_STEPS;
        ens_vec3 at = ens_vec3_add(from, ens_vec3_scale(span, part));
        at.y += ens_vec3_length(span) * part * (1 - part);
        draw_line(self, last, at);
        if (i == ARC_STEPS / 2) draw_tag(self, at, link->kind);
        if (i == ARC_STEPS / 2 + 1 || i == ARC_STEPS) draw_arrowhead(self, last, at);
        last = at;
    }
}

static void draw_lamp(pen *self, ens_vec3 at, const char *id) {
    self->color = lamp_color;
    for (int degrees = 0; degrees < 360; degrees += 45) {
        ens_sin_cos angle = ens_sin_cos_degrees(degrees);
        ens_vec3 out = ens_vec3_add(ens_vec3_scale(self->overlay->right, angle.cos),
                                    ens_vec3_scale(self->overlay->up, angle.sin));
        draw_line(self, step_from(self, at, out, DOT), step_from(self, at, out, LAMP_RAY));
    }
    draw_tag(self, at, id);
}

static ens_vec3 in_place(const ens_world_doc *doc, uint32_t parent, ens_vec3 at) {
    return parent == ENS_NONE ? at : ens_mat4_point(&doc->objects[parent].matrix, at);
}

static void draw_route(pen *self, const ens_world_doc *doc, const ens_doc_object *object) {
    const ens_doc_motion *motion = object->motion;
    ens_vec3 *points = ENS_NEW(&self->overlay->call->arena, ens_vec3, motion->route_count);
    if (!points) return;
    for (size_t i = 0; i < motion->route_count; i++) {
        points[i] = in_place(doc, object->parent, ens_vec3_add(object->pose.at, motion->route[i]));
    }
    draw_path(self, &(ens_path){object->id, "route", points, motion->route_count,
                                .closed = motion->mode == ENS_ROUTE_LOOP});
}

static void draw_place(pen *self, const ens_world_doc *doc, const ens_doc_place *place) {
    /* A packed place has its spawn from one of its points, or has none of its own. */
    if (!place->ensemble) {
        draw_point(self, &(ens_point){"spawn", "spawn", .at = place->spawn, .forward = {0, 0, -1}});
    }
    for (size_t i = 0; i < place->light_count; i++) {
        const ens_doc_light *light = &place->lights[i];
        draw_lamp(self, in_place(doc, light->parent, light->light.at), light->id);
    }
    for (size_t i = 0; i < place->object_count; i++) {
        const ens_doc_object *object = &doc->objects[place->first_object + i];
        if (object->motion) draw_route(self, doc, object);
    }
}

void cli_add_markers(cli_overlay *overlay, ens_scene *scene, const ens_world_doc *doc,
                     const ens_doc_place *place) {
    pen self = {.overlay = overlay, .scene = scene};
    for (size_t i = 0; i < ens_point_count(scene); i++) draw_point(&self, ens_point_at(scene, i));
    for (size_t i = 0; i < ens_zone_count(scene); i++) draw_zone(&self, ens_zone_at(scene, i));
    for (size_t i = 0; i < ens_path_count(scene); i++) draw_path(&self, ens_path_at(scene, i));
    for (size_t i = 0; i < ens_link_count(scene); i++) draw_link(&self, ens_link_at(scene, i));
    for (size_t i = 0; i < ens_piece_count(scene); i++) {
        ens_piece_info piece = ens_describe(scene, ens_piece_at(scene, i));
        if (!piece.mesh && ens_json_get(piece.features, "lamp"))
            draw_lamp(&self, ens_mat4_column(&piece.matrix, 3), piece.id);
    }
    if (place) draw_place(&self, doc, place);
    ens_map_free(&self.kinds);
}
