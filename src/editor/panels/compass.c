#include "editor/panels/compass.h"

#include "base/math.h"
#include "ui/widget.h"

enum { KNOB_COUNT = 6, MARGIN = 42, REACH = 23, RADIUS = 7 };

static const ens_ui_color PLATE = 0x14161A5C;

/* Those at the axes' positive ends come first. */
static const struct {
    const char *label;
    ens_vec3 way;
    double heading, elevation;
} sides[KNOB_COUNT] = {
    {"From the east", {1, 0, 0}, 0, 0},   {"From above", {0, 1, 0}, 90, 90},
    {"From the south", {0, 0, 1}, 90, 0}, {"From the west", {-1, 0, 0}, 180, 0},
    {"From below", {0, -1, 0}, 90, -90},  {"From the north", {0, 0, -1}, -90, 0}};

typedef struct knob {
    int side;
    ens_ui_point at;
    double depth;
} knob;

static ens_ui_point middle_of(ens_ui_rect viewport) {
    return (ens_ui_point){viewport.x + viewport.width - MARGIN, viewport.y + MARGIN};
}

/* The farthest first. */
static void place_knobs(const ens_view *view, ens_ui_rect viewport, knob knobs[KNOB_COUNT]) {
    ens_lens lens = ens_view_lens(view);
    ens_ui_point middle = middle_of(viewport);
    for (int side = 0; side < KNOB_COUNT; side++) {
        ens_vec3 way = sides[side].way;
        knob placed = {side,
                       {middle.x + REACH * (float)ens_vec3_dot(way, lens.right),
                        middle.y - REACH * (float)ens_vec3_dot(way, lens.up)},
                       ens_vec3_dot(way, lens.forward)};
        int i = side;
        for (; i > 0 && knobs[i - 1].depth < placed.depth; i--) knobs[i] = knobs[i - 1];
        knobs[i] = placed;
    }
}

int ens_knob_at(const ens_view *view, ens_ui_rect viewport, ens_ui_point at) {
    knob knobs[KNOB_COUNT];
    place_knobs(view, viewport, knobs);
    for (int i = KNOB_COUNT - 1; i >= 0; i--) {
        if (hypotf(at.x - knobs[i].at.x, at.y - knobs[i].at.y) <= RADIUS + 2)
            return knobs[i].side + 1;
    }
    return 0;
}

void ens_look_from_knob(ens_view *view, int number) {
    int side = number - 1;
    if (view->heading == sides[side].heading && view->elevation == sides[side].elevation) {
        side = (side + 3) % KNOB_COUNT;
    }
    view->heading = sides[side].heading;
    view->elevation = sides[side].elevation;
}

void ens_draw_compass(const ens_view *view, ens_ui *ui, ens_ui_rect viewport, int hovered) {
    static const char *const letters[] = {"X", "Y", "Z"};
    const ens_ui_theme *theme = ens_ui_theme_of(ui);
    ens_ui_style style = {ENS_UI_STRONG, 9, theme->window, .align = ENS_UI_CENTER};
    knob knobs[KNOB_COUNT];
    place_knobs(view, viewport, knobs);
    ens_ui_circle(ui, middle_of(viewport), REACH + RADIUS + 3, PLATE);
    for (int i = 0; i < KNOB_COUNT; i++) {
        int side = knobs[i].side;
        ens_ui_point at = knobs[i].at;
        ens_ui_rect box = {at.x - RADIUS, at.y - RADIUS, 2 * RADIUS, 2 * RADIUS};
        ens_ui_color color = theme->axis[side % 3];
        if (side < 3) ens_ui_line(ui, middle_of(viewport), at, 2, color);
        if (side + 1 == hovered) ens_ui_circle(ui, at, RADIUS + 1.5F, theme->text);
        if (side < 3) {
            ens_ui_circle(ui, at, RADIUS, color);
            ens_ui_draw_text(ui, box, letters[side], &style);
        } else {
            ens_ui_circle(ui, at, RADIUS - 2, ens_ui_mix(color, theme->window, 0.4F));
        }
        ens_ui_record(ui, "knob", sides[side].label, box, NULL);
    }
}
