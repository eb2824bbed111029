/* What shows for things that have no mesh. The colours are those of `ensemble render --markers`. */
#include "editor/tools/state.h"

#include "format/registry.h"

enum { ARCH_STEPS = 16, MOST_STACKED = 32 };

/* In points. */
#define FACING 42.0
#define ARROWHEAD 11.0
#define BADGE 6.0
#define STACK_STEP 24.0

#define NESTED_OPACITY 0.55

static const ens_ink palette[] = {{90, 255, 110, 255},  {255, 110, 230, 255}, {70, 230, 255, 255},
                                  {255, 150, 50, 255},  {255, 255, 255, 255}, {255, 100, 100, 255},
                                  {185, 150, 255, 255}, {200, 255, 60, 255},  {255, 190, 190, 255},
                                  {110, 170, 255, 255}};
static const ens_ink lamp_ink = {255, 225, 70, 255}, world_ink = {170, 210, 255, 255},
                     plain_ink = {225, 228, 235, 255}, disabled_ink = {160, 163, 172, 255},
                     dark_ink = {24, 27, 34, 215};

/* ---- Figures, in the pen's ink and for its target ---- */

void ens_sketch_point(ens_pen *pen, ens_vec3 at, ens_vec3 forward) {
    ens_vec3 tip = ens_pen_step(pen, at, forward, FACING);
    ens_pen_line(pen, at, ens_between(at, tip, 0.85));
    ens_pen_arrowhead(pen, tip, forward, ARROWHEAD);
    ens_pen_dot(pen, at, 7, 4, dark_ink);
    ens_pen_dot(pen, at, 1.5, 4, pen->ink);
}

/* Its outline, which in perspective is nearer and smaller than a great circle. */
void ens_sketch_ball(ens_pen *pen, ens_vec3 at, double radius) {
    double part = pen->lens.is_orthographic ? 0 : radius / ens_distance(pen->lens.eye, at);
    if (!(part < 1)) return;
    ens_vec3 sight = ens_lens_sight(&pen->lens, at);
    ens_vec3 first = ens_vec3_scale(ens_perpendicular(sight), radius * sqrt(1 - part * part));
    ens_pen_arc(pen, ens_along(at, sight, -radius * part), first, ens_vec3_cross(sight, first), 0,
                360);
}

void ens_sketch_zone(ens_pen *pen, const ens_zone *zone) {
    double radius = zone->radius > 0 ? zone->radius : ens_vec3_length(zone->size) / 2;
    bool is_speck = radius < 5 * ens_lens_point_size(&pen->lens, zone->at);
    if (is_speck) return;
    if (!(zone->radius > 0)) {
        ens_pen_box(pen, &zone->matrix, 0.5);
        return;
    }
    ens_pen_arc(pen, zone->at, (ens_vec3){radius, 0, 0}, (ens_vec3){0, 0, radius}, 0, 360);
    ens_sketch_ball(pen, zone->at, radius);
}

void ens_sketch_badge(ens_pen *pen, ens_vec3 at, unsigned traits) {
    bool is_world_wide = traits & ENS_TRAIT_WORLD_WIDE;
    ens_pen_dot(pen, at, is_world_wide ? BADGE + 2 : BADGE + 1, is_world_wide ? 6 : 16, dark_ink);
    ens_pen_dot(pen, at, 2.25, is_world_wide ? 6 : 10, pen->ink);
}

/* It clears what lies between its ends, and is not taken for a path. */
static ens_vec3 on_arch(ens_vec3 from, ens_vec3 to, double part) {
    return ens_along(ens_between(from, to, part), ENS_UP,
                     ens_distance(from, to) * part * (1 - part));
}

void ens_sketch_arch(ens_pen *pen, ens_vec3 from, ens_vec3 to) {
    ens_vec3 last = from;
    for (int i = 1; i <= ARCH_STEPS; i++) {
        ens_vec3 at = on_arch(from, to, (double)i / ARCH_STEPS);
        ens_pen_line(pen, last, at);
        if (i == ARCH_STEPS / 4 || i == ARCH_STEPS) {
            ens_pen_arrowhead(pen, at, ens_vec3_sub(at, last), ARROWHEAD);
        }
        last = at;
    }
}

/* ---- The level's ---- */

typedef struct sketcher {
    ens_tools *tools;
    ens_pen *pen;
    ens_scene *scene;
    ens_item_kind only;
    ens_map kinds;                  /* each to its place in the palette */
    ens_vec3 stacked[MOST_STACKED]; /* the places of world-wide pieces, which often share one */
    size_t stacked_count;
} sketcher;

/* With no kind, the sort of marker stands for one. */
static ens_ink ink_for_kind(sketcher *self, const char *kind, const char *sort) {
    ens_map_entry *entry =
        self->pen->canvas ? ens_map_claim(&self->kinds, kind[0] ? kind : sort) : NULL;
    if (!entry) return plain_ink;
    if (entry->value == ENS_NONE) entry->value = (uint32_t)self->kinds.count - 1;
    return palette[entry->value % ENS_COUNT(palette)];
}

/* False if it is not to be shown, or not to be found. */
static bool take_pen(sketcher *self, ens_target target, ens_ink ink) {
    ens_tools *tools = self->tools;
    unsigned flags = ens_shown_flags(tools, target.item);
    if (!target.item.kind || flags & ENS_HIDDEN || (!self->pen->canvas && flags & ENS_LOCKED)) {
        return false;
    }
    bool is_selected = ens_is_selected(tools->workspace, target.item);
    bool is_hovered = tools->hover.kind <= ENS_TARGET_DIRECTION &&
                      tools->hover.kind > ENS_TARGET_MESH &&
                      ens_item_equal(tools->hover.item, target.item);
    if (is_selected) ink = ens_ink_faded(ENS_INK_SELECTED, ink.alpha / 255.0);
    if (is_hovered && !is_selected) ink = ens_ink_shaded(ink, 0.5);
    ens_pen_take(self->pen, target.kind == ENS_TARGET_WIRE ? ENS_LAYER_WIRES : ENS_LAYER_GLYPHS,
                 ink, is_selected || is_hovered ? 2.25 : 1.5);
    self->pen->target = target;
    return true;
}

static void switch_to_glyph(ens_pen *pen) {
    pen->layer = ENS_LAYER_GLYPHS;
    pen->target.kind = ENS_TARGET_GLYPH;
}

static void label(const sketcher *self, ens_vec3 at, const char *text) {
    ens_pen_label(self->pen, at, text, self->tools->options.shows_labels);
}

/* One that a nested ensemble brought is dim, and stands for that ensemble. */
static bool take_marker(sketcher *self, ens_target target, const char *id, ens_ink ink) {
    ens_item_kind kind = (ens_item_kind)target.shape;
    if (self->only && self->only != kind) return false;
    target.item = ens_item_of_id(self->tools->workspace, kind, id);
    return take_pen(self, target,
                    target.item.kind == kind ? ink : ens_ink_faded(ink, NESTED_OPACITY));
}

static void label_marker(const sketcher *self, ens_vec3 at, const char *id) {
    const ens_target *target = &self->pen->target;
    const char *text = ens_local_id(self->tools->workspace, id);
    bool is_own = target->item.kind == target->shape;
    bool is_wanted = self->tools->mode == ENS_TOOL_PICK && self->tools->wanted == target->shape;
    if (text && (is_own || is_wanted)) label(self, at, text);
}

static void sketch_points(sketcher *self) {
    for (size_t i = 0, count = ens_point_count(self->scene); i < count; i++) {
        const ens_point *point = ens_point_at(self->scene, i);
        ens_ink ink = ink_for_kind(self, point->kind, "point");
        ens_target target = {ENS_TARGET_GLYPH, .index = i, .shape = ENS_ITEM_POINT};
        if (!ens_pen_reaches(self->pen, point->at, 0) ||
            !take_marker(self, target, point->id, ink)) {
            continue;
        }
        ens_sketch_point(self->pen, point->at, point->forward);
        label_marker(self, point->at, point->id);
    }
}

static void sketch_zones(sketcher *self) {
    for (size_t i = 0, count = ens_zone_count(self->scene); i < count; i++) {
        const ens_zone *zone = ens_zone_at(self->scene, i);
        ens_ink ink = ink_for_kind(self, zone->kind, "zone");
        ens_target target = {ENS_TARGET_WIRE, .index = i, .shape = ENS_ITEM_ZONE};
        if (!ens_pen_reaches(self->pen, zone->at, zone->radius + ens_vec3_length(zone->size)) ||
            !take_marker(self, target, zone->id, ink)) {
            continue;
        }
        ens_sketch_zone(self->pen, zone);
        switch_to_glyph(self->pen);
        ens_pen_dot(self->pen, zone->at, 4.5, 12, dark_ink);
        label_marker(self, zone->at, zone->id);
    }
}

static void sketch_path(sketcher *self, const ens_path *path) {
    ens_pen *pen = self->pen;
    for (size_t i = 0; i + !path->closed < path->point_count; i++) {
        ens_vec3 from = path->points[i], to = path->points[(i + 1) % path->point_count];
        ens_vec3 head = ens_between(from, to, 0.7);
        if (!ens_pen_reaches(pen, head, ens_distance(from, to))) continue;
        ens_pen_line(pen, from, to);
        if (ens_distance(from, to) > 4 * ARROWHEAD * ens_lens_point_size(&pen->lens, head)) {
            ens_pen_arrowhead(pen, head, ens_vec3_sub(to, from), ARROWHEAD);
        }
    }
    switch_to_glyph(pen);
    for (size_t i = 0; i < path->point_count; i++) {
        if (!ens_pen_reaches(pen, path->points[i], 0)) continue;
        ens_pen_dot(pen, path->points[i], i == 0 ? 4 : 2, 10, pen->ink);
    }
    if (path->point_count > 0) label_marker(self, path->points[0], path->id);
}

static void sketch_paths(sketcher *self) {
    for (size_t i = 0, count = ens_path_count(self->scene); i < count; i++) {
        const ens_path *path = ens_path_at(self->scene, i);
        ens_target target = {ENS_TARGET_WIRE, .index = i, .shape = ENS_ITEM_PATH};
        if (take_marker(self, target, path->id, ink_for_kind(self, path->kind, "path"))) {
            sketch_path(self, path);
        }
    }
}

bool ens_link_end(ens_tools *tools, const char *id, ens_vec3 *at) {
    ens_scene *scene = ens_workspace_scene(tools->workspace);
    ens_piece_info info = ens_describe(scene, ens_find_piece(scene, ens_id_in_level(tools, id)));
    if (info.id) {
        bool has_size = info.mesh && !ens_bounds_is_empty(info.mesh->bounds);
        *at =
            ens_mat4_point(&info.matrix, has_size ? ens_middle(info.mesh->bounds) : (ens_vec3){0});
        return true;
    }
    ens_item item = id ? ens_item_find(tools->workspace, ENS_ITEM_PIECE, id) : (ens_item){0};
    ens_mat4 matrix = ens_item_matrix(tools->workspace, item);
    *at = ens_origin(&matrix);
    return item.kind != ENS_NO_ITEM;
}

static void sketch_links(sketcher *self) {
    ens_workspace *workspace = self->tools->workspace;
    for (size_t i = 0, count = ens_item_count(workspace, ENS_ITEM_LINK); i < count; i++) {
        ens_item item = ens_item_at(workspace, ENS_ITEM_LINK, i);
        const ens_json *json = ens_item_json(workspace, item);
        const char *kind = ens_get_string(json, "kind", "");
        ens_ink ink = ink_for_kind(self, kind, "link");
        ens_vec3 from, to;
        if (!ens_link_end(self->tools, ens_get_string(json, "from", NULL), &from) ||
            !ens_link_end(self->tools, ens_get_string(json, "to", NULL), &to) ||
            !ens_pen_reaches(self->pen, on_arch(from, to, 0.5), ens_distance(from, to)) ||
            !take_pen(self, (ens_target){ENS_TARGET_WIRE, .item = item}, ink)) {
            continue;
        }
        /* Near its ends it is inside the pieces that it joins, and a click there means them. */
        if (!self->pen->canvas) {
            for (int step = 3; step < ARCH_STEPS - 3; step++) {
                ens_pen_line(self->pen, on_arch(from, to, (double)step / ARCH_STEPS),
                             on_arch(from, to, (step + 1.0) / ARCH_STEPS));
            }
            continue;
        }
        ens_sketch_arch(self->pen, from, to);
        ens_pen_dot(self->pen, on_arch(from, to, 0.5), 2.5, 10, self->pen->ink);
        label(self, on_arch(from, to, 0.5), kind[0] ? kind : "link");
    }
}

static ens_vec3 unstack(sketcher *self, ens_vec3 at) {
    size_t above = 0;
    for (size_t i = 0; i < self->stacked_count; i++) above += ens_vec3_equal(self->stacked[i], at);
    if (self->stacked_count < MOST_STACKED) self->stacked[self->stacked_count++] = at;
    return ens_pen_beside(self->pen, at, 0, -STACK_STEP * (double)above);
}

static void sketch_unseen(sketcher *self, ens_item item) {
    ens_tools *tools = self->tools;
    ens_pen *pen = self->pen;
    const ens_json *json = ens_item_json(tools->workspace, item);
    ens_mat4 matrix = ens_item_matrix(tools->workspace, item);
    unsigned traits = ens_item_traits(tools, item);
    bool is_direction = traits & ENS_TRAIT_DIRECTION,
         is_enabled = ens_get_bool(json, "enabled", true);
    bool is_world_wide = !is_direction && traits & ENS_TRAIT_WORLD_WIDE;
    ens_vec3 at = is_world_wide ? unstack(self, ens_origin(&matrix)) : ens_origin(&matrix);
    if (!is_direction && !ens_pen_reaches(pen, at, 0)) return;

    ens_ink ink = !is_enabled                                    ? disabled_ink
                  : is_world_wide                                ? world_ink
                  : ens_json_count(ens_features_of(tools, json)) ? lamp_ink
                                                                 : plain_ink;
    ens_target target = {is_direction ? ENS_TARGET_DIRECTION : ENS_TARGET_GLYPH, .item = item};
    if (!take_pen(self, target, ink)) return;
    if (is_direction) {
        at = ens_sketch_direction(tools, pen, item);
    } else if (!is_enabled) {
        ens_pen_dot(pen, at, BADGE + 1, 16, dark_ink);
        ens_pen_line(pen, ens_pen_beside(pen, at, -5, -5), ens_pen_beside(pen, at, 5, 5));
    } else {
        if (ens_json_get(json, "rot")) {
            ens_vec3 forward = ens_vec3_scale(ens_axis_of(&matrix, 2), -1);
            ens_pen_line(pen, at, ens_pen_step(pen, at, forward, FACING / 2));
        }
        ens_sketch_badge(pen, at, traits);
    }
    label(self, at, ens_item_label(tools->workspace, item));
}

void ens_sketch_stand_ins(ens_tools *tools, ens_pen *pen, ens_item_kind only) {
    sketcher self = {.tools = tools,
                     .pen = pen,
                     .scene = ens_workspace_scene(tools->workspace),
                     .only = only,
                     .kinds.alloc = tools->alloc};
    sketch_points(&self);
    sketch_zones(&self);
    sketch_paths(&self);
    if (!only || only == ENS_ITEM_LINK) sketch_links(&self);
    ens_item_list unseen = ens_unseen_items(tools);
    for (size_t i = 0; i < unseen.count; i++) {
        ens_item item = unseen.items[i];
        bool is_shown = item.kind != ENS_ITEM_PREVIEW || ens_shows_preview(tools->workspace);
        if (is_shown && (!only || only == item.kind)) sketch_unseen(&self, item);
    }
    ens_map_free(&self.kinds);
}
