/* How far the selected pieces reach: a ring for each setting whose schema says "x-range". */
#include "editor/tools/state.h"

#include "ensemble/kit.h"
#include "format/registry.h"

enum { MOST_ITEMS = 16, MOST_PIECES = 1000, MOST_RINGS = 24, DEEPEST_SCHEMA = 8, SIDES = 96 };

/* In points. */
#define CLEAR_OF_HANDLES (ENS_RING_RADIUS + 60)
#define LABEL_STEP 24.0

static const ens_ink inks[] = {
    {255, 120, 100, 255}, {110, 235, 255, 255}, {255, 225, 110, 255}, {205, 160, 255, 255}};

typedef struct range_sketch {
    ens_tools *tools;
    ens_pen *pen;
    size_t piece_count, ring_count;

    /* The feature that is being read. */
    ens_vec3 middle;
    const ens_json *schema;
} range_sketch;

/* ---- Drawing ---- */

static ens_vec3 on_ring(ens_vec3 middle, double radius, int corner) {
    ens_sin_cos angle = ens_sin_cos_degrees(360.0 * corner / SIDES);
    return ens_vec3_add(middle, (ens_vec3){radius * angle.cos, 0, radius * angle.sin});
}

/* The corner that is nearest to a spot of the view that differs from ring to ring, so that labels
 * lie apart. False where none is in view and clear of the manipulator. */
static bool find_label_place(const range_sketch *self, double radius, ens_vec3 *place) {
    const ens_lens *lens = &self->pen->lens;
    double wanted_x = lens->width * (0.62 - 0.27 * (double)(self->ring_count % 3));
    double nearest = INFINITY;
    for (int corner = 0; corner < SIDES; corner++) {
        ens_vec3 at = on_ring(self->middle, radius, corner);
        float x, y;
        bool is_in_view = ens_lens_project(lens, at, &x, &y) && x >= 0 && x < lens->width * 0.8 &&
                          y >= lens->height * 0.04 && y < lens->height * 0.96;
        double points =
            ens_line_distance((ens_line){self->middle, ens_lens_sight(lens, self->middle)}, at) /
            ens_lens_point_size(lens, at);
        if (!is_in_view || points < CLEAR_OF_HANDLES) continue;
        double miss = fabs(x - wanted_x) + fabs(y - lens->height * 0.75) / 2;
        if (miss < nearest) *place = at;
        nearest = fmin(nearest, miss);
    }
    return isfinite(nearest);
}

static void sketch_range(range_sketch *self, const char *name, double radius) {
    ens_pen *pen = self->pen;
    ens_ink ink = inks[self->ring_count % ENS_COUNT(inks)];
    ens_pen_take(pen, ENS_LAYER_WIRES, ens_ink_faded(ink, 0.5), 1);
    ens_sketch_ball(pen, self->middle, radius);
    ens_pen_take(pen, ENS_LAYER_WIRES, ink, 1.75);
    for (int corner = 0; corner < SIDES; corner++) {
        ens_pen_line(pen, on_ring(self->middle, radius, corner),
                     on_ring(self->middle, radius, corner + 1));
    }

    ens_vec3 place =
        ens_pen_beside(pen, self->middle, CLEAR_OF_HANDLES, -LABEL_STEP * (double)self->ring_count);
    bool is_on_ring = find_label_place(self, radius, &place);
    ens_pen_take(pen, ENS_LAYER_WIRES, ens_ink_faded(ink, 0.85), 1.25);
    ens_pen_line(pen, self->middle, place);
    ens_pen_take(pen, ENS_LAYER_GLYPHS, ink, 1);
    if (is_on_ring) ens_pen_dot(pen, place, 2.5, 10, ink);
    const char *text =
        ens_arena_format(&self->tools->scratch, "%s %s m", name, ens_short_number(radius).text);
    if (text) ens_pen_label(pen, place, text, true);
    self->ring_count++;
}

/* ---- Finding ---- */

static void find_ranges(range_sketch *self, const char *feature, const char *key,
                        const ens_json *schema, const ens_json *value, int depth) {
    if (!schema || depth > DEEPEST_SCHEMA || self->ring_count >= MOST_RINGS) return;
    if (!value) value = ens_json_get(schema, "default");
    double radius = ens_as_number(value, 0);
    if (key && radius > 0 && isfinite(radius) && ens_get_bool(schema, "x-range", false)) {
        const char *name = ens_arena_format(&self->tools->scratch, "%s %s", feature, key);
        if (name) sketch_range(self, name, radius);
        return;
    }
    const char *ref = ens_get_string(schema, "$ref", "");
    if (ref[0] == '#')
        find_ranges(self, feature, key, ens_json_find(self->schema, ref + 1), value, depth + 1);
    const ens_json *parts = ens_json_get(schema, "allOf");
    ENS_JSON_EACH (part, parts) find_ranges(self, feature, key, part, value, depth + 1);
    const ens_json *properties =
        ens_json_is(value, ENS_JSON_OBJECT) ? ens_json_get(schema, "properties") : NULL;
    ENS_JSON_EACH (property, properties) {
        find_ranges(self, feature, property->key, property, ens_json_get(value, property->key),
                    depth + 1);
    }
}

static void sketch_features(range_sketch *self, const ens_json *features, ens_vec3 middle) {
    const ens_registry *registry = ens_workspace_registry(self->tools->workspace);
    ENS_JSON_EACH (settings, features) {
        const ens_entry *entry = ens_registry_find(registry, ENS_FEATURES, settings->key);
        self->middle = middle;
        self->schema = entry ? entry->json : NULL;
        find_ranges(self, settings->key, NULL, self->schema, settings, 0);
    }
}

static ens_vec3 place_of_part(const ens_piece_info *piece, const ens_part *part) {
    const ens_model *model = piece->mesh->model;
    ens_vec3 at = {0};
    if (model) at = ens_origin(&model->nodes[part->node].matrix);
    if (model && piece->mesh->node != ENS_WHOLE_SCENE)
        at = ens_vec3_sub(at, ens_origin(&model->nodes[piece->mesh->node].matrix));
    return ens_mat4_point(&piece->matrix, ens_vec3_scale(at, piece->mesh->scale));
}

static void sketch_piece(void *user, ens_piece piece) {
    range_sketch *self = user;
    if (self->piece_count++ >= MOST_PIECES) return;
    ens_piece_info info = ens_describe(ens_workspace_scene(self->tools->workspace), piece);
    sketch_features(self, info.features, ens_origin(&info.matrix));
    for (size_t i = 0; i < info.subsystem_count; i++) {
        const ens_subsystem *subsystem = &info.subsystems[i];
        for (size_t j = 0; j < subsystem->part_count; j++)
            sketch_features(self, subsystem->features, place_of_part(&info, &subsystem->parts[j]));
    }
}

void ens_sketch_ranges(ens_tools *tools, ens_pen *pen) {
    ens_item_list selection = ens_selection(tools->workspace);
    range_sketch self = {.tools = tools, .pen = pen};
    for (size_t i = 0; selection.count <= MOST_ITEMS && i < selection.count; i++)
        ens_item_each_piece(tools->workspace, selection.items[i], sketch_piece, &self);
}

void ens_sketch_selection(ens_tools *tools, ens_pen *pen) {
    ens_item_list selection = ens_selection(tools->workspace);
    for (size_t i = 0; i < selection.count && i < MOST_ITEMS; i++) {
        ens_bounds bounds = ens_item_bounds(tools->workspace, selection.items[i]);
        if (ens_bounds_is_empty(bounds)) continue;
        ens_mat4 box = ens_mat4_from_degrees(ens_middle(bounds), (ens_vec3){0},
                                             ens_vec3_sub(bounds.max, bounds.min));
        ens_pen_take(pen, ENS_LAYER_WIRES, ENS_INK_SELECTED, 2);
        ens_pen_box(pen, &box, 0.25);
    }
}
