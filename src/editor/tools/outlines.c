/* The vertices of selected paths and footprints: dragging, adding and removing them. */
#include "editor/tools/state.h"

#include "base/text.h"
#include "format/registry.h"
#include "format/shapes.h"
#include "json/document.h"

enum { MOST_ITEMS = 16, MOST_OUTLINES = 8, DEEPEST_SETTING = 4, MOST_DRAPE_STEPS = 24 };

/* In points. */
#define DRAPE_STEP 12.0
#define SHORTEST_SPLIT 36.0

typedef struct outline {
    ens_item item;
    const char *field;
    const ens_json *corners;
    size_t count;
    ens_mat4 frame;
    bool is_footprint, is_closed;
    bool is_borrowed; /* from a role, or with its first corner repeated: it is written whole */
} outline;

typedef struct outline_list {
    outline items[MOST_OUTLINES];
    size_t count;
} outline_list;

static ens_vec3 written_corner(const outline *self, size_t index) {
    const ens_json *corner = ens_json_at(self->corners, index);
    double pair[2] = {0, 0};
    if (!self->is_footprint) return ens_as_vec3(corner, (ens_vec3){0});
    ens_json_numbers(corner, pair, 2);
    return (ens_vec3){pair[0], 0, pair[1]};
}

/* ---- Finding them ---- */

static void add_footprint(ens_tools *tools, outline_list *list, ens_item item, const char *field) {
    const ens_json *json = ens_item_json(tools->workspace, item);
    const ens_json *corners = field ? ens_json_find(json, field) : NULL;
    bool is_own = corners != NULL;
    if (field && !is_own && ens_starts_with(field, "/features/")) {
        corners = ens_json_find(ens_role_features(tools->workspace, json),
                                field + sizeof "/features" - 1);
    }
    size_t count = ens_json_is(corners, ENS_JSON_ARRAY) ? ens_json_count(corners) : 0;
    if (count < 3 || count > ENS_MOST_SHAPE_POINTS || list->count == MOST_OUTLINES) return;
    bool repeats = ens_json_equal(ens_json_at(corners, 0), ens_json_at(corners, count - 1));
    list->items[list->count++] =
        (outline){.item = item,
                  .field = field,
                  .corners = corners,
                  .count = count - repeats,
                  .frame = ens_is_piece(item) ? ens_item_matrix(tools->workspace, item)
                                              : ens_context_matrix(tools->workspace),
                  .is_footprint = true,
                  .is_closed = true,
                  .is_borrowed = !is_own || repeats};
}

static void search_schema(ens_tools *tools, outline_list *list, ens_item item,
                          const ens_json *schema, ens_buffer *field, int depth) {
    if (ens_same(ens_get_string(schema, "x-widget", NULL), "footprint") && !field->failed) {
        add_footprint(tools, list, item, ens_arena_string(&tools->scratch, ens_buffer_text(field)));
    }
    const ens_json *properties = ens_json_get(schema, "properties");
    if (depth == DEEPEST_SETTING || !ens_json_is(properties, ENS_JSON_OBJECT)) return;
    size_t size = field->size;
    ENS_JSON_EACH (property, properties) {
        ens_pointer_add_key(field, property->key);
        search_schema(tools, list, item, property, field, depth + 1);
        ens_buffer_truncate(field, size);
    }
}

static outline_list outlines_of(ens_tools *tools, ens_item item) {
    outline_list list = {0};
    const ens_json *json = ens_item_json(tools->workspace, item);
    const ens_json *points = ens_json_get(json, "points");
    if (item.kind == ENS_ITEM_DOCUMENT) add_footprint(tools, &list, item, "/footprint");
    if (item.kind == ENS_ITEM_PATH && ens_json_is(points, ENS_JSON_ARRAY)) {
        list.items[list.count++] = (outline){.item = item,
                                             .field = "/points",
                                             .corners = points,
                                             .count = ens_json_count(points),
                                             .frame = ens_item_frame(tools->workspace, item),
                                             .is_closed = ens_get_bool(json, "closed", false)};
    }
    const ens_registry *registry = ens_workspace_registry(tools->workspace);
    const ens_json *features = ens_is_piece(item) ? ens_features_of(tools, json) : NULL;
    ENS_JSON_EACH (feature, features) {
        const ens_entry *entry = ens_registry_find(registry, ENS_FEATURES, feature->key);
        if (!entry || !ens_as_bool(feature, true)) continue;
        ens_buffer field = {.alloc = tools->alloc};
        ens_buffer_add_string(&field, "/features");
        ens_pointer_add_key(&field, feature->key);
        search_schema(tools, &list, item, entry->json, &field, 0);
        ens_buffer_free(&field);
    }
    return list;
}

/* ---- Showing them ---- */

static ens_vec3 drape(ens_tools *tools, const outline *self, ens_vec3 at) {
    if (self->is_footprint) {
        ens_world_ground_height(ens_workspace_world(tools->workspace), at.x, at.z, &at.y);
    }
    return at;
}

static ens_vec3 world_corner(ens_tools *tools, const outline *self, size_t index) {
    if (!self->is_footprint) return ens_path_point(tools, self->item, index);
    return drape(tools, self, ens_mat4_point(&self->frame, written_corner(self, index)));
}

static void sketch_edge(ens_tools *tools, ens_pen *pen, const outline *self, ens_vec3 from,
                        ens_vec3 to) {
    double points = ens_distance(from, to) / ens_lens_point_size(&pen->lens, from);
    int steps = (int)ens_clamp(points / DRAPE_STEP, 1, MOST_DRAPE_STEPS);
    ens_pen_take(pen, ENS_LAYER_WIRES, ENS_INK_SELECTED, 2);
    ens_vec3 last = from;
    for (int i = 1; i <= steps; i++) {
        ens_vec3 at = drape(tools, self, ens_between(from, to, (double)i / steps));
        ens_pen_line(pen, last, at);
        last = at;
    }
}

static void sketch_handle(ens_tools *tools, ens_pen *pen, ens_target target, ens_vec3 at) {
    bool is_new = target.kind == ENS_TARGET_NEW_CORNER;
    ens_ink fill = is_new ? (ens_ink){24, 27, 34, 200} : ENS_INK_SELECTED;
    ens_pen_take(pen, ENS_LAYER_CORNERS, ens_handle_ink(tools, &target, ENS_INK_WHITE),
                 is_new ? 1 : 1.5);
    pen->target = target;
    ens_pen_dot(pen, at, is_new ? 3 : 4.5, 12, ens_handle_ink(tools, &target, fill));
    if (!pen->canvas) return;
    const char *name =
        ens_arena_format(&tools->scratch, is_new ? "add vertex %zu" : "vertex %zu", target.index);
    if (name) ens_pen_label(pen, at, name, false);
}

static void sketch_outline(ens_tools *tools, ens_pen *pen, const outline *self, size_t shape) {
    bool is_locked = ens_shown_flags(tools, self->item) & ENS_LOCKED;
    for (size_t i = 0; i < self->count; i++) {
        ens_vec3 at = world_corner(tools, self, i);
        ens_vec3 next = world_corner(tools, self, (i + 1) % self->count);
        if (self->is_footprint && pen->canvas) sketch_edge(tools, pen, self, at, next);
        if (is_locked) continue;
        ens_target target = {ENS_TARGET_CORNER, self->item, .index = i, .shape = shape};
        sketch_handle(tools, pen, target, at);
        bool has_room =
            ens_distance(at, next) > SHORTEST_SPLIT * ens_lens_point_size(&pen->lens, at);
        if (tools->gesture || !has_room || (!self->is_closed && i + 1 == self->count)) continue;
        target.kind = ENS_TARGET_NEW_CORNER;
        sketch_handle(tools, pen, target, drape(tools, self, ens_between(at, next, 0.5)));
    }
}

/* With nothing selected, the inspector shows the document, and so does this. */
void ens_sketch_outlines(ens_tools *tools, ens_pen *pen) {
    const ens_item document = ENS_DOCUMENT_ITEM;
    ens_item_list items = ens_selection(tools->workspace);
    if (items.count == 0) items = (ens_item_list){&document, 1};
    for (size_t i = 0; items.count <= MOST_ITEMS && i < items.count; i++) {
        if (ens_shown_flags(tools, items.items[i]) & ENS_HIDDEN) continue;
        outline_list list = outlines_of(tools, items.items[i]);
        for (size_t shape = 0; shape < list.count; shape++) {
            sketch_outline(tools, pen, &list.items[shape], shape);
        }
    }
}

/* ---- Changing them ---- */

typedef enum corner_edit { SET_CORNER, INSERT_CORNER, REMOVE_CORNER } corner_edit;

static const char *corner_text(ens_tools *tools, const outline *self, ens_vec3 at) {
    if (self->is_footprint) {
        return ens_arena_format(&tools->scratch, "[%s, %s]", ens_short_number(at.x).text,
                                ens_short_number(at.z).text);
    }
    return ens_arena_format(&tools->scratch, "[%s, %s, %s]", ens_short_number(at.x).text,
                            ens_short_number(at.y).text, ens_short_number(at.z).text);
}

static void write_edited(ens_tools *tools, const outline *self, corner_edit edit, size_t index,
                         const char *corner, ens_buffer *text) {
    size_t count = self->count + (edit == INSERT_CORNER) - (edit == REMOVE_CORNER);
    for (size_t i = 0; i < count; i++) {
        size_t old = i < index ? i : i + (edit == REMOVE_CORNER) - (edit == INSERT_CORNER);
        const char *kept = i == index && edit != REMOVE_CORNER
                               ? corner
                               : corner_text(tools, self, written_corner(self, old));
        ens_buffer_format(text, "%s%s", i > 0 ? ", " : "[", kept ? kept : "");
    }
    ens_buffer_add_char(text, ']');
}

static bool is_footprint(ens_tools *tools, const ens_buffer *text) {
    ens_json_doc *doc = ens_json_parse(&tools->alloc, "", ens_buffer_text(text), text->size, NULL);
    bool is_right = doc && !ens_footprint_fault(&doc->root);
    ens_json_free(doc);
    return is_right;
}

/* NULL where the edit would spoil a footprint. One that is spoilt already may be mended freely. */
static ens_change *change_corner(ens_tools *tools, const outline *self, corner_edit edit,
                                 size_t index, ens_vec3 at) {
    static const char *const names[] = {"Move vertex", "Add vertex", "Remove vertex"};
    const char *corner = corner_text(tools, self, at);
    const char *field = ens_arena_format(&tools->scratch, "%s/%zu", self->field, index);
    if (!corner || !field) return NULL;
    ens_buffer whole = {.alloc = tools->alloc};
    if (self->is_footprint) write_edited(tools, self, edit, index, corner, &whole);
    bool is_fine = !self->is_footprint || is_footprint(tools, &whole) ||
                   (!whole.failed && ens_footprint_fault(self->corners));
    ens_change *change = is_fine ? ens_change_begin(tools->workspace, names[edit]) : NULL;
    if (self->is_borrowed) {
        ens_change_set(change, self->item, self->field, ens_buffer_text(&whole));
    } else if (edit == INSERT_CORNER) {
        ens_change_insert(change, self->item, field, corner);
    } else if (edit == REMOVE_CORNER) {
        ens_change_remove(change, self->item, field);
    } else {
        ens_change_set(change, self->item, field, corner);
    }
    ens_buffer_free(&whole);
    return change;
}

void ens_remove_corner(ens_tools *tools, const ens_target *corner) {
    outline_list list = outlines_of(tools, corner->item);
    if (corner->shape >= list.count) return;
    const outline *self = &list.items[corner->shape];
    size_t least = self->is_footprint ? 3 : 2;
    if (self->count <= least) {
        ens_log(tools->workspace, ENS_LOG_WARNING, "A %s needs at least %zu vertices.",
                self->is_footprint ? "footprint" : "path", least);
        return;
    }
    ens_change *change = change_corner(tools, self, REMOVE_CORNER, corner->index, (ens_vec3){0});
    if (change) {
        ens_change_commit(change);
    } else {
        ens_log(tools->workspace, ENS_LOG_WARNING,
                "That vertex stays: a footprint must go all the way around its origin.");
    }
}

typedef struct corner_drag {
    size_t index;
    bool is_pending; /* it has yet to be added */
    ens_vec3 start;  /* as written */
    ens_vec3 at;
} corner_drag;

/* How far the pointer has taken it, in the world: over a level plane, or with Shift up and down. */
static bool find_step(ens_tools *tools, bool is_upright, ens_vec3 *step) {
    ens_vec3 handle = tools->press.target.at, grip, point;
    double from, to;
    if (is_upright) {
        ens_line post = {handle, ENS_UP};
        if (!ens_meet_line(tools->press.ray, post, &from) ||
            !ens_meet_line(tools->ray, post, &to)) {
            return false;
        }
        *step = (ens_vec3){0, to - from, 0};
        return true;
    }
    ens_vec3 facing = tools->press.ray.direction;
    ens_vec3 normal = fabs(facing.y) > 0.05 ? ENS_UP : facing;
    if (!ens_meet_plane(tools->press.ray, handle, normal, &grip) ||
        !ens_meet_plane(tools->ray, handle, normal, &point)) {
        return false;
    }
    *step = ens_vec3_sub(point, grip);
    return true;
}

static void move(ens_tools *tools) {
    corner_drag *drag = tools->drag;
    const ens_target *target = &tools->press.target;
    outline_list list = outlines_of(tools, target->item);
    if (target->shape >= list.count) return;
    const outline *self = &list.items[target->shape];
    ens_vec3 step;
    bool is_on_vertex =
        tools->pointer.snaps_to_vertex && ens_find_vertex(tools, ENS_SKIP_SELECTED, &step);
    if (is_on_vertex) {
        step = ens_vec3_sub(step, target->at);
    } else if (!find_step(tools, !self->is_footprint && ens_is_held(tools, ENS_SHIFT), &step)) {
        return;
    }
    ens_mat4 inverse = ens_inverse(&self->frame);
    step = ens_mat4_direction(&inverse, step);
    double grid = is_on_vertex ? 0 : ens_step_at(tools, target->at), parts[3];
    for (size_t axis = 0; axis < 3; axis++) {
        double start = ens_part_of(drag->start, axis), by = ens_part_of(step, axis);
        parts[axis] = fabs(by) < 1e-9 ? start : ens_round_to(start + by, grid);
    }
    ens_vec3 at = {parts[0], parts[1], parts[2]};
    if (!drag->is_pending && ens_vec3_equal(at, drag->at)) return;
    ens_change *change =
        change_corner(tools, self, drag->is_pending ? INSERT_CORNER : SET_CORNER, drag->index, at);
    const char *text = corner_text(tools, self, at);
    if (!change || !ens_draft_step(tools, change)) return;
    ens_say_amount(tools, "Vertex at %s. ", text ? text : "");
    drag->is_pending = false;
    drag->at = at;
    tools->press.target.kind = ENS_TARGET_CORNER;
    tools->press.target.index = drag->index;
}

const ens_gesture *ens_begin_corner(ens_tools *tools) {
    static const ens_gesture of_path = {
        .move = move,
        .hint = "Shift raises and lowers it, Ctrl switches snapping, and Esc cancels."};
    static const ens_gesture of_footprint = {
        .move = move,
        .hint = "It stays in sight of the origin. Ctrl switches snapping, and Esc cancels."};
    const ens_target *target = &tools->press.target;
    outline_list list = outlines_of(tools, target->item);
    corner_drag *drag = ENS_NEW_DRAG(tools, corner_drag);
    if (!drag || target->shape >= list.count || target->index >= list.items[target->shape].count) {
        return NULL;
    }
    const outline *self = &list.items[target->shape];
    drag->is_pending = target->kind == ENS_TARGET_NEW_CORNER;
    drag->index = target->index + drag->is_pending;
    drag->start = drag->at = ens_between(written_corner(self, target->index),
                                         written_corner(self, drag->index % self->count), 0.5);
    return self->is_footprint ? &of_footprint : &of_path;
}
