#include "editor/panels/actions.h"

#include "base/math.h"
#include "editor/panels/captions.h"
#include "editor/panels/compass.h"

enum { CLICK_PIXELS = 4, FAST_FLIGHT = 3, MOST_FLIGHT_NOTCHES = 12 };

#define SPEED_A_NOTCH 1.25

/* ---- The camera ---- */

bool ens_viewport_show(ens_editor *editor, ens_world *world, const char *place) {
    ens_viewport *viewport = &editor->viewport;
    bool is_shown = ens_painter_show(editor->painter, world, place);
    viewport->shows_other_world = is_shown && world;
    viewport->picture = (ens_tool_picture){0};
    if (world && ens_tools_is_dragging(editor->tools)) ens_tools_cancel(editor->tools);
    return is_shown;
}

static ens_steering steering_for(ens_editor *editor, const ens_event *press) {
    if (ens_tools_is_dragging(editor->tools)) return ENS_NOT_STEERING;
    if (press->button == ENS_SECONDARY) {
        return ens_tools_wants_secondary(editor->tools) ? ENS_NOT_STEERING : ENS_LOOKING;
    }
    bool orbits = press->button == ENS_MIDDLE || (press->modifiers & ENS_ALT);
    return orbits ? ENS_ORBITING : ENS_NOT_STEERING;
}

/* Of the surface at a pixel, as a part of the view's distance. The horizon counts as near. */
static double depth_at(ens_editor *editor, float x, float y) {
    static const double nearest = 0.05, farthest = 4;
    ens_vec3 from, direction, point;
    ens_view_ray(&editor->view, x, y, &from, &direction);
    if (editor->view.is_orthographic ||
        !ens_tools_surface(editor->tools, from, direction, &point)) {
        return 1;
    }
    ens_lens lens = ens_view_lens(&editor->view);
    return ens_clamp(ens_lens_depth(&lens, point) / editor->view.distance, nearest, farthest);
}

/* After a flight the target is in the air or under the ground, where an orbit would go wide. */
static void rest_target(ens_editor *editor) {
    ens_view *view = &editor->view;
    ens_lens lens = ens_view_lens(view);
    view->distance *= depth_at(editor, (float)view->width / 2, (float)view->height / 2);
    view->target = ens_vec3_add(lens.eye, ens_vec3_scale(lens.forward, view->distance));
}

static void steer(ens_editor *editor, const ens_event *move) {
    ens_viewport *viewport = &editor->viewport;
    viewport->steered += fabsf(move->dx) + fabsf(move->dy);
    /* A hand shakes as it clicks, and all but the middle button also click. */
    if (viewport->steered < CLICK_PIXELS && viewport->steering_button != ENS_MIDDLE) return;
    if (move->modifiers & ENS_SHIFT && viewport->steering == ENS_ORBITING) {
        float depth = (float)viewport->grip_depth;
        ens_view_pan(&editor->view, move->dx * depth, move->dy * depth);
    } else if (viewport->steering == ENS_ORBITING) {
        ens_view_orbit(&editor->view, move->dx, move->dy);
    } else if (editor->view.is_orthographic) {
        ens_view_pan(&editor->view, move->dx, move->dy);
    } else {
        ens_view_look(&editor->view, move->dx, move->dy);
    }
}

static void zoom(ens_editor *editor, double notches) {
    ens_vec3 from, direction, toward;
    ens_view_ray(&editor->view, editor->viewport.x, editor->viewport.y, &from, &direction);
    if (!ens_tools_surface(editor->tools, from, direction, &toward)) {
        double along = ens_vec3_dot(ens_vec3_sub(editor->view.target, from), direction);
        toward = ens_vec3_add(from, ens_vec3_scale(direction, along));
    }
    ens_view_zoom(&editor->view, toward, notches);
}

static double held_way(const ens_ui *ui, int forth, int back) {
    return (double)ens_ui_key_held(ui, forth) - (double)ens_ui_key_held(ui, back);
}

bool ens_fly(ens_editor *editor, double seconds) {
    if (editor->viewport.steering != ENS_LOOKING) return false;
    const ens_ui *ui = editor->ui;
    ens_vec3 way = {held_way(ui, 'd', 'a'), held_way(ui, 'e', 'q'), held_way(ui, 'w', 's')};
    if (ens_vec3_equal(way, (ens_vec3){0})) return false;
    editor->viewport.steered = INFINITY;
    seconds *= pow(SPEED_A_NOTCH, editor->viewport.flight_notches);
    ens_view_fly(&editor->view, way,
                 ens_ui_modifiers(ui) & ENS_SHIFT ? FAST_FLIGHT * seconds : seconds);
    return true;
}

const char *ens_viewport_hint(ens_editor *editor) {
    if (ens_walking_hint(editor)) return ens_walking_hint(editor);
    switch (editor->viewport.steering) {
    case ENS_ORBITING: return "Drag to orbit; with Shift, to pan.";
    case ENS_LOOKING:
        return "Drag to look around. W, A, S and D fly, Q sinks and E rises; the wheel sets the "
               "speed.";
    default:
        if (ens_is_on_trial(editor) && !editor->viewport.hovered_knob)
            return "Click a piece to see its ranges. Space pauses the run; Esc or an edit ends it.";
        return editor->viewport.hovered_knob ? "Click to look from this side."
                                             : ens_tools_hint(editor->tools);
    }
}

/* ---- The pointer ---- */

static void point(ens_editor *editor, ens_ui *ui, bool is_present, unsigned buttons) {
    ens_viewport *viewport = &editor->viewport;
    const ens_pointer *last = &viewport->pointer;
    if (viewport->shows_other_world || editor->walking.is_aiming) {
        is_present = false;
        buttons = 0;
    }
    ens_pointer pointer = {.is_present = is_present,
                           .buttons = buttons,
                           .modifiers = ens_ui_modifiers(ui),
                           .snaps_to_vertex = ens_ui_key_held(ui, 'v'),
                           .time = ens_ui_time(ui)};
    ens_view_ray(&editor->view, viewport->x, viewport->y, &pointer.from, &pointer.direction);
    bool is_same = is_present == last->is_present && buttons == last->buttons &&
                   pointer.modifiers == last->modifiers &&
                   pointer.snaps_to_vertex == last->snaps_to_vertex &&
                   ens_vec3_equal(pointer.from, last->from) &&
                   ens_vec3_equal(pointer.direction, last->direction) &&
                   ens_view_equal(&editor->view, &viewport->pointer_view);
    if (is_same) return;
    viewport->pointer = pointer;
    viewport->pointer_view = editor->view;
    ens_tools_point(editor->tools, &editor->view, &pointer);
}

static void click(ens_editor *editor, ens_ui *ui) {
    point(editor, ui, true, 0);
    point(editor, ui, true, 1U << ENS_PRIMARY);
    point(editor, ui, true, 0);
}

/* A click of the secondary button ends a tool, or asks about what is under it. */
static void click_secondary(ens_editor *editor, ens_ui *ui) {
    if (editor->viewport.shows_other_world || ens_tools_cancel(editor->tools)) return;
    ens_item item = ens_tools_hovered(editor->tools);
    if (item.kind != ENS_NO_ITEM && !ens_is_selected(editor->workspace, item)) {
        ens_select(editor->workspace, (ens_item_list){&item, 1}, ENS_SELECT_ONLY);
    }
    if (!editor->studio.is_open) ens_ui_open_popup(ui, "Selection");
    ens_open_context_board(editor);
}

/* In a run a click only selects, and finds each piece where it was placed. */
static void select_in_run(ens_editor *editor) {
    ens_pointer pointer = {.is_present = true};
    ens_view_ray(&editor->view, editor->viewport.x, editor->viewport.y, &pointer.from,
                 &pointer.direction);
    ens_select(editor->workspace, (ens_item_list){0}, ENS_SELECT_ONLY);
    ens_tools_point(editor->tools, &editor->view, &pointer);
    ens_item item = ens_tools_hovered(editor->tools);
    ens_tools_point(editor->tools, &editor->view, &(ens_pointer){0});
    if (item.kind) ens_select(editor->workspace, (ens_item_list){&item, 1}, ENS_SELECT_ONLY);
}

static void take_event(ens_editor *editor, ens_ui *ui, const ens_event *event) {
    ens_viewport *viewport = &editor->viewport;
    bool is_steering = viewport->steering != ENS_NOT_STEERING;
    if (event->kind == ENS_EVENT_PRESS && event->button == ENS_PRIMARY && viewport->hovered_knob) {
        ens_look_from_knob(&editor->view, viewport->hovered_knob);
        viewport->steering = ENS_ORBITING;
        viewport->steering_button = ENS_PRIMARY;
        viewport->steered = 0;
        viewport->grip_depth = 1;
    } else if (event->kind == ENS_EVENT_PRESS && !is_steering) {
        point(editor, ui, true, viewport->pointer.buttons);
        viewport->steering = steering_for(editor, event);
        viewport->steering_button = event->button;
        viewport->steered = 0;
        if (viewport->steering == ENS_ORBITING)
            viewport->grip_depth = depth_at(editor, viewport->x, viewport->y);
        if (!viewport->steering && event->button == ENS_PRIMARY && ens_is_on_trial(editor) &&
            !editor->walking.is_aiming)
            select_in_run(editor);
    } else if (event->kind == ENS_EVENT_MOVE && is_steering) {
        steer(editor, event);
    } else if (event->kind == ENS_EVENT_RELEASE && is_steering &&
               event->button == viewport->steering_button) {
        viewport->steering = ENS_NOT_STEERING;
        if (event->button == ENS_SECONDARY && viewport->steered < CLICK_PIXELS) {
            click_secondary(editor, ui);
        } else if (event->button == ENS_SECONDARY) {
            rest_target(editor);
        }
    } else if (event->kind == ENS_EVENT_WHEEL && viewport->steering == ENS_LOOKING) {
        viewport->steered = INFINITY;
        viewport->flight_notches = ens_clamp(viewport->flight_notches + event->dy,
                                             -MOST_FLIGHT_NOTCHES, MOST_FLIGHT_NOTCHES);
    } else if (event->kind == ENS_EVENT_WHEEL) {
        zoom(editor, event->dy);
    } else if (event->kind == ENS_EVENT_BLUR ||
               (event->kind == ENS_EVENT_KEY_DOWN && event->key == ENS_KEY_ESCAPE)) {
        viewport->steering = ENS_NOT_STEERING;
        if (ens_tools_is_dragging(editor->tools)) ens_tools_cancel(editor->tools);
    }
}

/* A thing that is dragged out of the palette is placed once, where it is let go. */
static bool take_dragged_thing(ens_editor *editor, ens_ui *ui) {
    ens_viewport *viewport = &editor->viewport;
    ens_ui_drop drop = ens_ui_drop_target(ui, ENS_DRAGGED_THING);
    bool is_here = (drop.is_over || drop.dropped) && !viewport->shows_other_world;
    if (is_here && !viewport->is_placing_by_drag) {
        viewport->is_placing_by_drag = ens_place_dragged(editor, drop.bytes);
    }
    if (!viewport->is_placing_by_drag) return false;
    if (drop.dropped) click(editor, ui);
    if (is_here && !drop.dropped) return true;
    if (ens_tools_mode(editor->tools) == ENS_TOOL_PLACE) ens_tools_cancel(editor->tools);
    viewport->is_placing_by_drag = false;
    return false;
}

static void take_input(ens_editor *editor, ens_ui *ui, const ens_ui_canvas_input *input) {
    ens_viewport *viewport = &editor->viewport;
    if (viewport->steering != ENS_LOOKING) {
        ens_ui_point mouse = ens_ui_pointer(ui);
        viewport->x = mouse.x * editor->view.scale - input->pixels.x;
        viewport->y = mouse.y * editor->view.scale - input->pixels.y;
    }
    bool has_dragged_thing = take_dragged_thing(editor, ui);
    bool is_free = viewport->steering == ENS_NOT_STEERING && !viewport->pointer.buttons;
    viewport->hovered_knob =
        is_free && input->is_hovered
            ? ens_knob_at(&editor->view, ens_free_middle(editor, input->rect), ens_ui_pointer(ui))
            : 0;
    if (input->event) take_event(editor, ui, input->event);
    if (viewport->steering == ENS_NOT_STEERING) {
        bool is_present = (input->is_hovered && !viewport->hovered_knob) || input->buttons ||
                          viewport->pointer.buttons;
        point(editor, ui, is_present || has_dragged_thing, input->buttons);
    }

    if (editor->walking.is_aiming && is_free && viewport->steering == ENS_NOT_STEERING) {
        ens_take_aim(editor, ui, input);
    } else if (viewport->steering == ENS_LOOKING && viewport->steered >= CLICK_PIXELS) {
        ens_ui_set_cursor(ui, ENS_CURSOR_LOCKED);
    } else if (viewport->steering == ENS_ORBITING) {
        ens_ui_set_cursor(ui, ENS_CURSOR_MOVE);
    } else if (input->is_hovered && ens_tools_mode(editor->tools) != ENS_TOOL_SELECT) {
        ens_ui_set_cursor(ui, ENS_CURSOR_CROSS);
    }
}

void ens_build_viewport(void *user, ens_ui *ui) {
    ens_editor *editor = user;
    ens_viewport *viewport = &editor->viewport;
    ens_ui_canvas_input input = ens_ui_canvas(ui, "Viewport");
    editor->view.width = (int)ens_clamp(input.pixels.width, 1, ENS_MAX_FRAME_SIDE);
    editor->view.height = (int)ens_clamp(input.pixels.height, 1, ENS_MAX_FRAME_SIDE);
    editor->view.scale = ens_ui_scale(ui);
    viewport->is_hovered = input.is_hovered;
    if (!editor->walking.walk) take_input(editor, ui, &input);
    if (ens_ui_popup(ui, "Selection",
                     &(ens_ui_popup_options){.at_pointer = true, .is_menu = true})) {
        ens_build_selection_menu(editor, ui);
        ens_ui_end(ui);
    }
    if (!ens_ui_shows(ui, input.rect)) return;

    ens_texture texture =
        ens_painter_texture(editor->painter, editor->view.width, editor->view.height);
    if (editor->walking.walk) {
        ens_ui_draw_image(ui, input.rect, texture, 0xFFFFFFFF);
        ens_walk_hud(editor->walking.walk, ui, input.rect);
        return;
    }
    if (viewport->wants_first_view) ens_do(editor, ENS_DO_VIEW_OWN);
    viewport->wants_first_view = false;
    if (!viewport->shows_other_world) {
        viewport->picture = ens_tools_draw(editor->tools, &editor->view);
    } else {
        viewport->picture = ens_tools_draw_at_rest(editor->tools, &editor->view);
    }
    ens_ui_draw_image(ui, input.rect, texture, 0xFFFFFFFF);
    ens_draw_captions(editor, ui, input.rect);
}
