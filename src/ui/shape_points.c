#include "ui/shape_points.h"

#include "base/math.h"
#include "base/number.h"

#include <string.h>

static const struct {
    const char *name;
    size_t count;
    ens_shape_point points[6];
} curve_presets[] = {
    {"Ramp", 2, {{0, 0}, {1, 1}}},
    {"Flatten", 2, {{0, 0.5}, {1, 0.5}}},
    {"Plateau", 4, {{0, 0}, {0.3, 0.1}, {0.45, 0.8}, {1, 0.85}}},
    {"Crater", 5, {{0, 0.15}, {0.4, 0.2}, {0.65, 0.8}, {0.8, 0.6}, {1, 0.5}}},
};

static const struct {
    const char *name;
    size_t count;
} footprint_presets[] = {{"Square", 4}, {"Hexagon", 6}, {"Circle", 16}};

/* Dividing by a whole number gives 0.3 where multiplying by 0.1 would not. */
static double on_step(double value, double step) {
    return 0.0 + (step < 1 ? round(value / step) / round(1 / step) : round(value / step) * step);
}

static ens_shape_point point_on_step(const ens_shape_points *shape, ens_shape_point at,
                                     double step) {
    if (shape->is_curve) at = (ens_shape_point){ens_clamp(at.x, 0, 1), ens_clamp(at.y, 0, 1)};
    return (ens_shape_point){on_step(at.x, step), on_step(at.y, step)};
}

static bool is_same_point(ens_shape_point a, ens_shape_point b) {
    return a.x == b.x && a.y == b.y;
}

static bool is_valid_shape(const ens_shape_points *shape, ens_arena *scratch) {
    ens_json *pairs = ENS_NEW(scratch, ens_json, 3 * shape->count);
    if (!pairs) return false;
    for (size_t i = 0; i < shape->count; i++) {
        ens_json *numbers = &pairs[shape->count + 2 * i];
        numbers[0] = (ens_json){.number = shape->items[i].x, .type = ENS_JSON_NUMBER};
        numbers[1] = (ens_json){.number = shape->items[i].y, .type = ENS_JSON_NUMBER};
        pairs[i] = ens_json_container(ENS_JSON_ARRAY, numbers, 2);
    }
    ens_json whole = ens_json_container(ENS_JSON_ARRAY, pairs, shape->count);
    if (shape->is_curve) return !ens_curve_fault(&whole);
    return !ens_footprint_fault(&whole) &&
           !is_same_point(shape->items[0], shape->items[shape->count - 1]);
}

bool ens_shape_read(ens_shape_points *shape, bool is_curve, const ens_json *value) {
    shape->is_curve = is_curve;
    shape->count = 0;
    if (is_curve ? ens_curve_fault(value) : ens_footprint_fault(value)) {
        ens_shape_use_preset(shape, 0);
        return false;
    }
    ENS_JSON_EACH (pair, value) {
        shape->items[shape->count++] =
            (ens_shape_point){pair->items[0].number, pair->items[1].number};
    }
    shape->count -= is_same_point(shape->items[0], shape->items[shape->count - 1]);
    return true;
}

void ens_shape_write(const ens_shape_points *shape, ens_buffer *json) {
    for (size_t i = 0; i < shape->count; i++) {
        ens_buffer_format(json, "%s[%s, %s]", i ? ", " : "[", ens_number(shape->items[i].x).text,
                          ens_number(shape->items[i].y).text);
    }
    ens_buffer_add_char(json, ']');
}

static bool try_point(ens_shape_points *shape, size_t index, ens_shape_point at,
                      ens_arena *scratch) {
    ens_shape_point old = shape->items[index];
    shape->items[index] = at;
    if (is_valid_shape(shape, scratch)) return true;
    shape->items[index] = old;
    return false;
}

bool ens_shape_move(ens_shape_points *shape, size_t index, ens_shape_point to, double step,
                    ens_arena *scratch) {
    ens_shape_point from = shape->items[index];
    if (shape->is_curve) {
        bool is_end = index == 0 || index + 1 == shape->count;
        if (!is_end) {
            to.x =
                ens_clamp(to.x, shape->items[index - 1].x + step, shape->items[index + 1].x - step);
        }
        to = point_on_step(shape, to, step);
        if (is_end || !try_point(shape, index, to, scratch)) shape->items[index].y = to.y;
    } else if (!try_point(shape, index, point_on_step(shape, to, step), scratch)) {
        double good = 0, bad = 1;
        for (int i = 0; i < 8; i++) {
            double part = (good + bad) / 2;
            ens_shape_point at = {from.x + (to.x - from.x) * part, from.y + (to.y - from.y) * part};
            *(try_point(shape, index, point_on_step(shape, at, step), scratch) ? &good : &bad) =
                part;
        }
    }
    return !is_same_point(from, shape->items[index]);
}

static void insert_point(ens_shape_points *shape, size_t index, ens_shape_point at) {
    memmove(&shape->items[index + 1], &shape->items[index], (shape->count++ - index) * sizeof at);
    shape->items[index] = at;
}

static void erase_point(ens_shape_points *shape, size_t index) {
    memmove(&shape->items[index], &shape->items[index + 1],
            (--shape->count - index) * sizeof shape->items[0]);
}

static bool lies_after(const ens_shape_points *shape, size_t index, ens_shape_point at) {
    ens_shape_point from = shape->items[index], to = shape->items[(index + 1) % shape->count];
    if (shape->is_curve) return from.x < at.x && at.x < to.x;
    double whole = from.x * to.y - from.y * to.x;
    return (from.x * at.y - from.y * at.x) / whole > 0 && (at.x * to.y - at.y * to.x) / whole > 0;
}

size_t ens_shape_add(ens_shape_points *shape, ens_shape_point at, double step, ens_arena *scratch) {
    at = point_on_step(shape, at, step);
    for (size_t i = 0; i < shape->count && shape->count < ENS_MOST_SHAPE_POINTS; i++) {
        if (!lies_after(shape, i, at)) continue;
        insert_point(shape, i + 1, at);
        if (is_valid_shape(shape, scratch)) return i + 1;
        erase_point(shape, i + 1);
    }
    return SIZE_MAX;
}

bool ens_shape_remove(ens_shape_points *shape, size_t index, ens_arena *scratch) {
    ens_shape_point old = shape->items[index];
    erase_point(shape, index);
    if (is_valid_shape(shape, scratch)) return true;
    insert_point(shape, index, old);
    return false;
}

double ens_shape_reach(const ens_shape_points *shape) {
    double reach = 0;
    for (size_t i = 0; i < shape->count; i++) {
        reach = fmax(reach, fmax(fabs(shape->items[i].x), fabs(shape->items[i].y)));
    }
    return reach;
}

const char *ens_shape_preset_name(bool is_curve, size_t index) {
    if (is_curve) return index < ENS_COUNT(curve_presets) ? curve_presets[index].name : NULL;
    return index < ENS_COUNT(footprint_presets) ? footprint_presets[index].name : NULL;
}

void ens_shape_use_preset(ens_shape_points *shape, size_t index) {
    if (shape->is_curve) {
        shape->count = curve_presets[index].count;
        memcpy(shape->items, curve_presets[index].points, shape->count * sizeof shape->items[0]);
        return;
    }
    double reach = shape->count ? ens_clamp(ens_shape_reach(shape), 0.001, 1e9) : 5;
    double step = pow(10, floor(log10(reach)) - 2);
    shape->count = footprint_presets[index].count;
    bool is_square = shape->count == 4;
    for (size_t i = 0; i < shape->count; i++) {
        double degrees = 360 * (double)i / (double)shape->count + (is_square ? 225 : 0);
        ens_sin_cos way = ens_sin_cos_degrees(degrees);
        double radius = is_square ? reach * sqrt(2) : reach;
        shape->items[i] =
            point_on_step(shape, (ens_shape_point){radius * way.cos, radius * way.sin}, step);
    }
}
