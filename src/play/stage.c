#include "play/stage.h"

#include "base/map.h"
#include "base/math.h"
#include "base/report.h"
#include "base/text.h"
#include "world/shapes.h"

#include <stdlib.h>
#include <string.h>

/* No feed gives these ids. */
#define FIRST_FIGURE_ID 0xFFFFFFFF00000000U

/* What goes farther in one tick was put there, and did not travel. In metres. */
#define LONGEST_STEP 2.0

void ens_stage_restart(ens_stage *stage) {
    ens_feed_restart(stage->feed);
}

void ens_stage_free(ens_stage *stage) {
    ens_feed_free(stage->feed);
    ens_free(&stage->alloc, stage->place);
    for (size_t i = 0; i < ENS_FIGURE_SHAPES; i++) ens_free(&stage->alloc, stage->shapes[i]);
    ens_arena_free(&stage->moved);
    ens_array_free(&stage->alloc, &stage->draws);
    *stage = (ens_stage){.alloc = stage->alloc};
}

static bool follow_place(ens_stage *stage, const ens_stage_frame *frame) {
    if (stage->feed && stage->place && ens_same(stage->place, frame->place)) return true;
    ens_feed_free(stage->feed);
    ens_free(&stage->alloc, stage->place);
    stage->place = ens_copy_string(&stage->alloc, frame->place);
    stage->feed = stage->place ? ens_feed_make(frame->world, stage->place) : NULL;
    return stage->feed != NULL;
}

static bool install(ens_stage *stage, ens_renderer *renderer, const ens_feed_update *update,
                    ens_report *report) {
    size_t count = update->catalog.count;
    ens_geometry *items = ens_alloc(&stage->alloc, count + ENS_FIGURE_SHAPES, sizeof *items);
    if (!items) return ens_report_out_of_memory(report);
    if (count > 0) memcpy(items, update->catalog.items, count * sizeof *items);
    bool has_shapes = true;
    for (ens_solid_shape shape = 0; (int)shape < ENS_FIGURE_SHAPES; shape++) {
        if (!stage->shapes[shape])
            stage->shapes[shape] = ens_solid_shape_make(&stage->alloc, shape);
        has_shapes &= stage->shapes[shape] != NULL;
        items[count++] = (ens_geometry){ens_figure_key(shape), stage->shapes[shape]};
    }
    ens_geometry_catalog catalog = {items, count};
    bool is_installed = has_shapes
                            ? ens_renderer_install(renderer, &catalog, &update->envelope, report)
                            : ens_report_out_of_memory(report);
    ens_free(&stage->alloc, items);
    return is_installed;
}

/* ---- What moves ---- */

static ens_mat4 matrix_between(const ens_mat4 *from, const ens_mat4 *to, double part) {
    ens_mat4 between;
    for (size_t i = 0; i < ENS_COUNT(between.m); i++) {
        between.m[i] = from->m[i] + (to->m[i] - from->m[i]) * part;
    }
    return between;
}

static bool is_at_rest(const ens_mover *mover) {
    for (size_t i = 0; i < ENS_COUNT(mover->before.m); i++) {
        if (mover->before.m[i] != mover->draw.matrix.m[i]) return false;
    }
    return true;
}

static int compare_movers(const void *a, const void *b) {
    uint64_t left = ((const ens_mover *)a)->draw.id, right = ((const ens_mover *)b)->draw.id;
    return (left > right) - (left < right);
}

static ens_mover *find_mover(const ens_stage *stage, uint64_t id) {
    ens_mover key = {.draw.id = id};
    return stage->mover_count > 0
               ? bsearch(&key, stage->movers, stage->mover_count, sizeof key, compare_movers)
               : NULL;
}

/* Where a draw was one tick ago, if it has been moving steadily. */
static ens_mat4 matrix_before(const ens_mover *known, const ens_draw *draw, unsigned ticks) {
    if (!known || ticks == 0) return draw->matrix;
    const ens_mat4 *last = &known->draw.matrix;
    double way =
        ens_vec3_length(ens_vec3_sub(ens_mat4_column(last, 3), ens_mat4_column(&draw->matrix, 3)));
    return way > LONGEST_STEP * ticks ? draw->matrix
                                      : matrix_between(last, &draw->matrix, 1 - 1.0 / ticks);
}

/* Takes the draws of a delta as the movers, and lists those that have come to rest. Between ticks,
 * the others go on moving. */
static bool renew_movers(ens_stage *stage, const ens_envelope *delta, unsigned ticks) {
    ens_arena arena = {.alloc = stage->alloc};
    ens_mover *movers = ENS_NEW(&arena, ens_mover, delta->draw_count + stage->mover_count);
    size_t count = 0;
    for (size_t i = 0; movers && i < delta->draw_count; i++) {
        const ens_draw *draw = &delta->draws[i];
        ens_mover *known = find_mover(stage, draw->id);
        if (!draw->pose && !draw->scenery) {
            movers[count++] = (ens_mover){*draw, matrix_before(known, draw, ticks)};
        }
        if (known) known->draw.geometry = NULL;
    }
    for (size_t i = 0; i < delta->removed_count; i++) {
        ens_mover *known = find_mover(stage, delta->removed[i]);
        if (known) known->draw.geometry = NULL;
    }
    for (size_t i = 0; movers && i < stage->mover_count; i++) {
        ens_mover mover = stage->movers[i];
        if (!mover.draw.geometry || (ticks > 0 && is_at_rest(&mover))) continue;
        if (ticks > 0) mover.before = mover.draw.matrix;
        movers[count++] = mover;
    }
    for (size_t i = 0; i < count; i++) {
        movers[i].draw.geometry = ens_arena_string(&arena, movers[i].draw.geometry);
        movers[i].draw.model = ens_arena_string(&arena, movers[i].draw.model);
    }
    ens_sort(movers, count, sizeof *movers, compare_movers);
    ens_arena_free(&stage->moved);
    stage->moved = arena;
    stage->movers = movers;
    stage->mover_count = arena.failed ? 0 : count;
    return !arena.failed;
}

/* ---- Frames ---- */

static bool feed_renderer(ens_stage *stage, ens_renderer *renderer, const ens_stage_frame *frame,
                          bool *differs, ens_report *report) {
    ens_feed_update update;
    ens_feed_focus(stage->feed, frame->camera.eye, frame->camera.target);
    if (!ens_feed_next(stage->feed, &update, report)) return false;
    const ens_envelope *envelope = &update.envelope;
    if (update.catalog_changed ? !install(stage, renderer, &update, report)
                               : !ens_renderer_apply(renderer, envelope, report)) {
        return false;
    }
    const ens_environment *around = envelope->environment;
    bool is_baseline = envelope->kind == ENS_BASELINE;
    if (around || is_baseline) {
        stage->has_weather = around && (around->water.present || around->clouds.present ||
                                        around->ambient_count > 0);
    }
    *differs |= is_baseline || around || envelope->draw_count > 0 || envelope->removed_count > 0;
    if (is_baseline) {
        stage->mover_count = stage->figure_count = 0;
        return true;
    }
    if (envelope->draw_count + stage->mover_count == 0) return true;
    return renew_movers(stage, envelope, frame->ticks) || ens_report_out_of_memory(report);
}

/* A delta of our own: the movers on their way, and the figures. */
static bool add_own_draws(ens_stage *stage, ens_renderer *renderer, const ens_stage_frame *frame,
                          bool *differs, ens_report *report) {
    size_t part_count = frame->figure_count * ENS_FIGURE_PARTS;
    size_t gone = stage->figure_count > frame->figure_count
                      ? (stage->figure_count - frame->figure_count) * ENS_FIGURE_PARTS
                      : 0;
    uint64_t *removed = gone > 0 ? ens_alloc(&stage->alloc, gone, sizeof *removed) : NULL;
    if ((gone > 0 && !removed) ||
        !ens_array_reserve(&stage->alloc, &stage->draws, part_count + stage->mover_count)) {
        ens_free(&stage->alloc, removed);
        return ens_report_out_of_memory(report);
    }
    for (size_t i = 0; i < gone; i++) removed[i] = FIRST_FIGURE_ID + part_count + i;

    ens_draw *draws = stage->draws.items;
    for (size_t i = 0; i < frame->figure_count; i++) {
        size_t first = i * ENS_FIGURE_PARTS;
        ens_figure_draws(&frame->figures[i], frame->time, FIRST_FIGURE_ID + first, &draws[first]);
    }
    uint64_t hash = 0;
    for (size_t i = 0; i < part_count; i++) {
        hash = ens_hash(&draws[i].matrix, sizeof draws[i].matrix, hash);
    }
    for (size_t i = 0; i < stage->mover_count; i++) {
        const ens_mover *mover = &stage->movers[i];
        draws[part_count + i] = mover->draw;
        draws[part_count + i].matrix =
            matrix_between(&mover->before, &mover->draw.matrix, frame->between);
    }
    ens_envelope delta = {.kind = ENS_DELTA,
                          .time = frame->time,
                          .removed = removed,
                          .removed_count = gone,
                          .draws = draws,
                          .draw_count = part_count + stage->mover_count};
    bool is_applied = ens_renderer_apply(renderer, &delta, report);
    ens_free(&stage->alloc, removed);
    *differs |= stage->mover_count > 0 || (stage->has_weather && frame->time != stage->time) ||
                hash != stage->figure_hash;
    stage->time = frame->time;
    stage->figure_hash = hash;
    stage->figure_count = frame->figure_count;
    return is_applied;
}

bool ens_stage_update(ens_stage *stage, ens_renderer *renderer, const ens_stage_frame *frame,
                      bool *differs, ens_report *report) {
    if (!follow_place(stage, frame)) return ens_report_out_of_memory(report);
    if (feed_renderer(stage, renderer, frame, differs, report) &&
        add_own_draws(stage, renderer, frame, differs, report)) {
        return true;
    }
    ens_stage_restart(stage);
    return false;
}
