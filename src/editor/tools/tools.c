/* Turns a pointer into hovers, clicks and drags, and hands those to the mode. */
#include "editor/tools/state.h"

#include <string.h>

#define DRAG_POINTS 4.0
#define DOUBLE_CLICK_SECONDS 0.4

static const ens_mode *const modes[] = {
    [ENS_TOOL_SELECT] = &ens_select_tool, [ENS_TOOL_PLACE] = &ens_place_tool,
    [ENS_TOOL_TILES] = &ens_tiles_tool,   [ENS_TOOL_LINK] = &ens_link_tool,
    [ENS_TOOL_PATH] = &ens_path_tool,     [ENS_TOOL_SITE] = &ens_site_tool,
    [ENS_TOOL_PICK] = &ens_pick_tool};

static void hear_rebuild(void *user, const ens_changes *changes) {
    ens_tools *tools = user;
    ens_boxes_hear(&tools->picker.boxes, changes);
    ens_unseen_hear(tools, changes);
}

ens_tools *ens_tools_make(ens_workspace *workspace) {
    if (!workspace) return NULL;
    ens_allocator alloc = ens_workspace_env(workspace)->alloc;
    ens_tools *tools = ens_alloc(&alloc, 1, sizeof *tools);
    if (!tools) return NULL;
    *tools = (ens_tools){.workspace = workspace,
                         .alloc = alloc,
                         .options = {.moves = true,
                                     .turns = true,
                                     .scales = true,
                                     .snaps = true,
                                     .grid_step = 0.5,
                                     .angle_step = 15,
                                     .scale_step = 0.1,
                                     .shows_grid = true,
                                     .shows_labels = true},
                         .picker = ens_picker_make(workspace),
                         .canvas = {.alloc = alloc, .texts.alloc = alloc},
                         .scratch.alloc = alloc,
                         .view = ens_view_make(),
                         .gesture_arena.alloc = alloc,
                         .unseen.ids.alloc = alloc,
                         .placing.arena.alloc = alloc,
                         .link_id.alloc = alloc,
                         .picked.alloc = alloc,
                         .amount_text.alloc = alloc};
    if (ens_workspace_listen(workspace, hear_rebuild, tools)) return tools;
    ens_free(&alloc, tools);
    return NULL;
}

void ens_tools_free(ens_tools *tools) {
    if (!tools) return;
    ens_enter_mode(tools, ENS_TOOL_SELECT);
    ens_workspace_unlisten(tools->workspace, hear_rebuild, tools);
    ens_picker_free(&tools->picker);
    ens_canvas_free(&tools->canvas);
    ens_unseen_free(tools);
    ens_arena_free(&tools->scratch);
    ens_arena_free(&tools->gesture_arena);
    ens_buffer_free(&tools->link_id);
    ens_buffer_free(&tools->picked);
    ens_buffer_free(&tools->amount_text);
    ens_allocator alloc = tools->alloc;
    ens_free(&alloc, tools);
}

ens_tool_options *ens_tools_options(ens_tools *tools) {
    return &tools->options;
}

/* ---- Drags ---- */

void ens_say_amount(ens_tools *tools, const char *format, ...) {
    ens_buffer_free(&tools->amount_text);
    va_list arguments;
    va_start(arguments, format);
    ens_buffer_vformat(&tools->amount_text, format, arguments);
    va_end(arguments);
}

static void end_gesture(ens_tools *tools, bool keeps) {
    const ens_gesture *gesture = tools->gesture;
    if (!gesture) return;
    tools->gesture = NULL;
    tools->press.is_spent = true;
    if (gesture->end) {
        gesture->end(tools, keeps);
    } else if (ens_has_draft(tools->workspace) && !(keeps && ens_keep_draft(tools->workspace))) {
        ens_discard_draft(tools->workspace);
    }
    ens_arena_free(&tools->gesture_arena);
    ens_buffer_free(&tools->amount_text);
    tools->drag = NULL;
}

bool ens_draft_step(ens_tools *tools, ens_change *change) {
    tools->was_refused = !ens_change_draft(change);
    return !tools->was_refused;
}

static void move_gesture(ens_tools *tools) {
    tools->was_refused = false;
    tools->gesture->move(tools);
    if (tools->was_refused) end_gesture(tools, false);
    tools->has_draft = ens_has_draft(tools->workspace);
    tools->drag_structure = ens_workspace_revisions(tools->workspace).structure;
}

/* ---- Modes ---- */

static uint64_t hash_context(const ens_workspace *workspace) {
    size_t count = ens_context_count(workspace);
    if (count == 0) return 0;
    const char *prefix = ens_context_at(workspace, count - 1).prefix;
    return ens_hash(prefix, strlen(prefix), count);
}

void ens_enter_mode(ens_tools *tools, ens_tool_mode mode) {
    end_gesture(tools, false);
    if (modes[tools->mode]->leave) modes[tools->mode]->leave(tools);
    tools->mode = mode;
    tools->context = hash_context(tools->workspace);
    tools->hover = (ens_target){0};
    tools->hover_revision = 0;
    tools->press.is_spent = true;
    if (modes[mode]->enter) modes[mode]->enter(tools);
}

static const char *misfit_of(ens_tools *tools, ens_tool_mode mode) {
    if (!ens_workspace_scene(tools->workspace)) return "No level is open.";
    return modes[mode]->misfit ? modes[mode]->misfit(tools) : NULL;
}

/* The panels may have done anything since the last call. False while there is no scene. */
static bool catch_up(ens_tools *tools) {
    ens_workspace *workspace = tools->workspace;
    ens_arena_free(&tools->scratch);
    if (tools->gesture && (tools->has_draft != ens_has_draft(workspace) ||
                           tools->drag_structure != ens_workspace_revisions(workspace).structure)) {
        end_gesture(tools, false);
    }
    if (tools->context != hash_context(workspace) || misfit_of(tools, tools->mode)) {
        ens_enter_mode(tools, ENS_TOOL_SELECT);
    }
    return ens_workspace_scene(workspace) != NULL;
}

static void hover(ens_tools *tools) {
    tools->hover = (ens_target){0};
    if (modes[tools->mode]->hover) modes[tools->mode]->hover(tools);
    tools->hover_revision = ens_workspace_revisions(tools->workspace).any + 1;
}

/* What is under a pointer at rest changes with the level. The ghost waits for the pointer, since
 * moving it changes the world. */
static void hover_again(ens_tools *tools) {
    bool is_stale = tools->hover_revision != ens_workspace_revisions(tools->workspace).any + 1;
    if (is_stale && !tools->gesture && tools->mode != ENS_TOOL_PLACE) hover(tools);
}

ens_tool_mode ens_tools_mode(const ens_tools *tools) {
    return tools->mode;
}

bool ens_tools_set_mode(ens_tools *tools, ens_tool_mode mode) {
    catch_up(tools);
    if (mode == tools->mode) return true;
    const char *misfit = mode == ENS_TOOL_PLACE  ? "Choose something in the palette to place it."
                         : mode == ENS_TOOL_PICK ? "Picking starts from a field of the inspector."
                                                 : misfit_of(tools, mode);
    if (misfit) {
        ens_log(tools->workspace, ENS_LOG_WARNING, "%s", misfit);
        return false;
    }
    ens_enter_mode(tools, mode);
    return true;
}

bool ens_tools_place(ens_tools *tools, const ens_thing *thing) {
    return catch_up(tools) && ens_start_placing(tools, thing);
}

const ens_thing *ens_tools_placing(const ens_tools *tools) {
    return tools->mode == ENS_TOOL_PLACE ? &tools->placing.thing : NULL;
}

void ens_tools_pick(ens_tools *tools, ens_item_kind kind) {
    if (!catch_up(tools)) return;
    ens_enter_mode(tools, ENS_TOOL_PICK);
    tools->wanted = kind ? kind : ENS_ITEM_PIECE;
    tools->has_picked = false;
}

const char *ens_tools_take_pick(ens_tools *tools) {
    bool has_picked = tools->has_picked;
    tools->has_picked = false;
    return has_picked ? ens_buffer_text(&tools->picked) : NULL;
}

/* ---- Input ---- */

static bool is_near(const ens_tools *tools, const ens_press *press) {
    double scale = tools->view.scale > 0 ? tools->view.scale : 1;
    return hypot((double)tools->x - press->x, (double)tools->y - press->y) < DRAG_POINTS * scale;
}

static void press(ens_tools *tools, ens_button button) {
    tools->press = (ens_press){.is_down = true,
                               .button = button,
                               .ray = tools->ray,
                               .x = tools->x,
                               .y = tools->y,
                               .time = tools->pointer.time,
                               .target = tools->hover};
}

static void hold(ens_tools *tools) {
    const ens_mode *mode = modes[tools->mode];
    if (!tools->press.has_left && !is_near(tools, &tools->press)) {
        tools->press.has_left = true;
        ens_arena_free(&tools->gesture_arena);
        tools->gesture = mode->begin ? mode->begin(tools) : NULL;
    }
    if (tools->gesture) move_gesture(tools);
}

static void release(ens_tools *tools) {
    ens_press before = tools->last_click;
    tools->last_click = (ens_press){0};
    if (tools->gesture) {
        end_gesture(tools, true);
        return;
    }
    if (!tools->pointer.is_present || !modes[tools->mode]->click) return;
    bool is_double = before.is_down && before.button == tools->press.button &&
                     is_near(tools, &before) &&
                     tools->press.time - before.time < DOUBLE_CLICK_SECONDS;
    hover(tools);
    modes[tools->mode]->click(tools, is_double);
    if (!is_double) tools->last_click = tools->press;
}

static void find_pixel(const ens_view *view, ens_line ray, float *x, float *y) {
    ens_view_project(view, ens_along(ray.from, ray.direction, view->distance), x, y);
}

static void follow(ens_tools *tools, const ens_view *view, const ens_pointer *pointer) {
    tools->view = *view;
    tools->pointer = *pointer;
    double length = ens_vec3_length(pointer->direction);
    tools->pointer.is_present &= isnormal(length) && isfinite(ens_vec3_length(pointer->from));
    if (!tools->pointer.is_present) return;
    tools->ray = (ens_line){pointer->from, ens_vec3_scale(pointer->direction, 1 / length)};
    find_pixel(view, tools->ray, &tools->x, &tools->y);
    if (!pointer->is_tracked) return;
    /* A head that turns must not make a drag of a click. */
    find_pixel(view, tools->press.ray, &tools->press.x, &tools->press.y);
    find_pixel(view, tools->last_click.ray, &tools->last_click.x, &tools->last_click.y);
}

void ens_tools_point(ens_tools *tools, const ens_view *view, const ens_pointer *pointer) {
    unsigned pressed = pointer->buttons & ~tools->pointer.buttons;
    follow(tools, view, pointer);
    if (!catch_up(tools)) return;
    if (tools->press.is_down) {
        if (!tools->press.is_spent && tools->pointer.is_present) hold(tools);
        if (!(pointer->buttons & 1u << tools->press.button)) {
            if (!tools->press.is_spent) release(tools);
            tools->press.is_down = false;
        }
    }
    if (tools->gesture) return;
    hover(tools);
    if (tools->press.is_down || !tools->pointer.is_present) return;
    if (pressed & 1u << ENS_PRIMARY) {
        press(tools, ENS_PRIMARY);
    } else if (pressed & 1u << ENS_SECONDARY && ens_tools_wants_secondary(tools)) {
        press(tools, ENS_SECONDARY);
    }
}

ens_item ens_tools_hovered(const ens_tools *tools) {
    return tools->hover.item;
}

bool ens_tools_is_dragging(const ens_tools *tools) {
    return tools->gesture != NULL;
}

bool ens_tools_wants_secondary(const ens_tools *tools) {
    if (tools->press.is_down) return true;
    return tools->hover.kind == ENS_TARGET_CORNER ||
           (tools->hover.kind == ENS_TARGET_CUBE && tools->hover.index < 3);
}

bool ens_tools_cancel(ens_tools *tools) {
    catch_up(tools);
    if (tools->gesture) {
        end_gesture(tools, false);
        return true;
    }
    if (tools->mode == ENS_TOOL_SELECT) return false;
    ens_enter_mode(tools, ENS_TOOL_SELECT);
    return true;
}

void ens_tools_turn(ens_tools *tools, double degrees) {
    if (!catch_up(tools) || tools->gesture || !isfinite(degrees)) return;
    if (tools->mode == ENS_TOOL_PLACE) {
        tools->placing.degrees = remainder(tools->placing.degrees + degrees, 360);
        hover(tools);
    } else if (tools->mode == ENS_TOOL_SITE) {
        ens_insertion site = ens_workspace_site(tools->workspace);
        site.rot.y = remainder(site.rot.y + degrees, 360);
        ens_set_site(tools->workspace, site);
    } else {
        ens_turn_selection(tools, degrees);
    }
}

bool ens_tools_drop(ens_tools *tools) {
    return catch_up(tools) && !tools->gesture && ens_drop_selection(tools);
}

bool ens_tools_surface(ens_tools *tools, ens_vec3 from, ens_vec3 direction, ens_vec3 *point) {
    ens_spot spot;
    ens_line ray = {from, ens_vec3_normalize(direction)};
    if (!ens_workspace_scene(tools->workspace) || !isnormal(ens_vec3_length(ray.direction)) ||
        !isfinite(ens_vec3_length(from)) || !ens_find_surface(tools, ray, 0, &spot)) {
        return false;
    }
    *point = spot.point;
    return true;
}

/* ---- Output ---- */

const char *ens_tools_hint(ens_tools *tools) {
    if (!catch_up(tools)) return "";
    hover_again(tools);
    const char *hint = tools->gesture ? ens_arena_format(&tools->scratch, "%s%s",
                                                         ens_buffer_text(&tools->amount_text),
                                                         tools->gesture->hint)
                                      : modes[tools->mode]->hint(tools);
    return hint ? hint : "";
}

ens_tool_picture ens_tools_draw(ens_tools *tools, const ens_view *view) {
    ens_pen pen = {.lens = ens_view_lens(view), .canvas = &tools->canvas};
    ens_canvas_clear(&tools->canvas, view->target);
    tools->view = *view;
    if (!catch_up(tools)) return ens_canvas_picture(&tools->canvas, &pen.lens);
    hover_again(tools);
    if (tools->options.shows_grid) ens_sketch_grid(tools, &pen);
    if (tools->options.shows_boxes) ens_sketch_boxes(tools, &pen);
    ens_sketch_context(tools, &pen);
    ens_sketch_preview(tools, &pen);
    ens_sketch_ranges(tools, &pen);
    ens_sketch_stand_ins(tools, &pen, ENS_NO_ITEM);
    if (tools->gesture && tools->gesture->sketch) tools->gesture->sketch(tools, &pen);
    if (modes[tools->mode]->sketch) modes[tools->mode]->sketch(tools, &pen);
    return ens_canvas_picture(&tools->canvas, &pen.lens);
}

ens_tool_picture ens_tools_draw_at_rest(ens_tools *tools, const ens_view *view) {
    ens_pen pen = {.lens = ens_view_lens(view), .canvas = &tools->canvas};
    ens_canvas_clear(&tools->canvas, view->target);
    if (catch_up(tools)) {
        ens_sketch_selection(tools, &pen);
        ens_sketch_ranges(tools, &pen);
    }
    return ens_canvas_picture(&tools->canvas, &pen.lens);
}
