/* Making an ens_ui, and the passes of a frame. */
#include "ui/context.h"

/* A layout that has not settled after so many passes is shown as it is. */
enum { MOST_IDLE_PASSES = 8 };

static const ens_services no_services;

ens_ui *ens_ui_make(const ens_ui_desc *desc) {
    if (!desc || !desc->atlas) return NULL;
    ens_ui *ui = ens_alloc_zeroed(&desc->alloc, 1, sizeof *ui);
    if (!ui) return NULL;
    ui->alloc = desc->alloc;
    ui->atlas = desc->atlas;
    ui->services = desc->services ? desc->services : &no_services;
    ui->theme = desc->theme ? *desc->theme : ens_ui_dark_theme;
    ui->scratch.alloc = ui->spare_states.alloc = ui->drag.arena.alloc = ui->alloc;
    ui->strings.alloc = ui->alloc;
    ui->scale = 1;
    ui->top = ui->nests;
    ui->wants_pass = true;
    return ui;
}

void ens_ui_free(ens_ui *ui) {
    if (!ui) return;
    ens_allocator alloc = ui->alloc;
    ens_ui_free_states(ui);
    ens_ui_free_input(ui);
    ens_ui_free_typist(ui);
    ens_ui_free_pictures(ui);
    ens_array_free(&alloc, &ui->entries);
    ens_buffer_free(&ui->strings);
    ens_arena_free(&ui->drag.arena);
    ens_arena_free(&ui->scratch);
    ens_free(&alloc, ui);
}

static void begin_frame(ens_ui *ui, const ens_screen *screen) {
    float scale = screen->scale > 0 ? ens_ui_clamp(screen->scale, 0.25F, 16) : 1;
    ens_ui_rect rect = {0, 0, fmaxf((float)screen->width, 0) / scale,
                        fmaxf((float)screen->height, 0) / scale};
    if (scale != ui->scale || rect.width != ui->screen.width || rect.height != ui->screen.height) {
        ui->wants_pass = true;
    }
    ui->screen = rect;
    ui->scale = scale;
    ui->time = screen->time;
    ui->in_frame = true;
    ui->frame++;
    ui->passes = ui->idle_passes = 0;
    ui->cleared_atlas = false;
    ui->wish = (ens_app_wish){0};

    ens_ui_picture shown = ui->picture;
    ui->picture = ui->old_picture;
    ui->old_picture = shown;
}

static void begin_pass(ens_ui *ui) {
    bool may_route = !ui->wants_pass || ui->idle_passes >= MOST_IDLE_PASSES;
    ui->wants_pass = false;
    ui->pass++;
    ui->passes++;
    ui->requests = ui->next_requests;
    ui->next_requests = (ens_ui_requests){0};
    ui->wish.cursor = ENS_CURSOR_ARROW;
    ui->wish.is_typing = false;

    bool acts = ens_ui_begin_input(ui, may_route);
    ui->idle_passes = acts ? 0 : ui->idle_passes + 1;
    ui->draws = !acts && !ens_ui_has_input(ui);
    ui->picture.vertices.count = ui->picture.batches.count = 0;
    ens_ui_ids_clear(&ui->new_ids);
    ens_ui_clear_entries(ui);
    ens_ui_begin_layout(ui);
}

static void end_pass(ens_ui *ui) {
    while (ui->top > ui->nests + 1) ens_ui_end(ui);
    ens_ui_finish_drag(ui);
    ens_ui_finish_tooltip(ui);
    ui->top->ends_parent = true;
    ens_ui_end(ui);
    ens_ui_end_input(ui);

    if (ui->scratch.failed || ui->strings.failed || ui->atlas->out_of_memory) {
        ui->out_of_memory = true;
    }
    ui->atlas->out_of_memory = false;
    ens_arena_free(&ui->scratch);
    ui->scratch.failed = false;
    if (ui->atlas->is_full && !ui->cleared_atlas) {
        ens_ui_atlas_start_afresh(ui->atlas);
        ui->cleared_atlas = true;
        ui->draws = false;
    }
}

static void end_frame(ens_ui *ui) {
    /* What needs more than the whole atlas goes without, and the next frame need not try again. */
    ui->atlas->is_full = false;
    if (ui->wants_pass && !ui->was_unsettled) ui->wish.redraw = true;
    ui->was_unsettled = ui->wants_pass;
    ui->in_frame = false;
    ens_ui_finish_picture(ui);
    ens_ui_collect_states(ui);
    ui->output.wish = ui->wish;
    ui->output.out_of_memory = ui->out_of_memory;
    ui->out_of_memory = false;
}

bool ens_ui_pass(ens_ui *ui, const ens_screen *screen) {
    if (ui->in_frame) {
        end_pass(ui);
        bool is_settled = !ui->wants_pass || ui->idle_passes >= MOST_IDLE_PASSES;
        if (ui->draws && is_settled && !ens_ui_has_input(ui)) {
            end_frame(ui);
            return false;
        }
    } else {
        begin_frame(ui, screen);
    }
    begin_pass(ui);
    return true;
}

void ens_ui_again(ens_ui *ui) {
    ui->wants_pass = true;
}

const ens_ui_output *ens_ui_output_of(const ens_ui *ui) {
    return &ui->output;
}

bool ens_ui_needs_frame(const ens_ui *ui) {
    return ens_ui_has_input(ui) || ui->atlas_generation != ui->atlas->generation ||
           ui->output.wish.redraw || (ui->wants_pass && !ui->was_unsettled);
}

bool ens_ui_has_events(const ens_ui *ui) {
    return ens_ui_has_input(ui);
}

const ens_ui_theme *ens_ui_theme_of(const ens_ui *ui) {
    return &ui->theme;
}

ens_ui_rect ens_ui_screen_rect(const ens_ui *ui) {
    return ui->screen;
}

float ens_ui_scale(const ens_ui *ui) {
    return ui->scale;
}

float ens_ui_snap(const ens_ui *ui, float points) {
    /* The nudge keeps halves from going either way by a rounding error. */
    return floorf(points * ui->scale + 0.51F) / ui->scale;
}

double ens_ui_time(const ens_ui *ui) {
    return ui->time;
}

void ens_ui_wake_in(ens_ui *ui, double seconds) {
    if (seconds <= 0) {
        ui->wish.redraw = true;
    } else if (ui->wish.wake_in == 0 || seconds < ui->wish.wake_in) {
        ui->wish.wake_in = seconds;
    }
}

void ens_ui_set_cursor(ens_ui *ui, ens_cursor cursor) {
    ui->wish.cursor = cursor;
}

ens_arena *ens_ui_scratch(ens_ui *ui) {
    return &ui->scratch;
}

const ens_allocator *ens_ui_allocator(const ens_ui *ui) {
    return &ui->alloc;
}

void ens_ui_out_of_memory(ens_ui *ui) {
    ui->out_of_memory = true;
}

ens_ui_stats ens_ui_stats_of(const ens_ui *ui) {
    return (ens_ui_stats){.captured = ui->captured,
                          .focused = ui->focus,
                          .typing = ui->typing,
                          .is_dragging = ui->drag.is_on,
                          .popups = ui->popup_count,
                          .dialogs = ui->dialogs,
                          .states = ui->states.count,
                          .passes = ui->passes,
                          .vertices = ui->picture.vertices.count};
}
