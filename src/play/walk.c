#include "play/walk.h"

#include "base/math.h"
#include "base/report.h"
#include "base/text.h"
#include "ensemble/components.h"
#include "format/level.h"
#include "world/pack/pack.h"

#include <stdio.h>
#include <string.h>

/* In seconds. What a stall takes beyond the first is lost, and not made up for. */
#define LONGEST_FRAME 0.25
#define NOTICE_TIME 3.5
#define BAD_NOTICE_TIME 6.0

/* How fast the view follows a replay, as a part a second. */
#define REPLAY_TURNING 7.0

/* ---- Notices ---- */

void ens_walk_notice(ens_walk *walk, ens_tone tone, const char *format, ...) {
    ens_buffer text = {.alloc = walk->alloc};
    va_list arguments;
    va_start(arguments, format);
    ens_buffer_vformat(&text, format, arguments);
    va_end(arguments);
    /* It takes the place of its like, or else of the oldest. */
    size_t old = 0;
    while (old + 1 < ENS_NOTICES &&
           !ens_same(ens_buffer_text(&walk->notices[old].text), ens_buffer_text(&text))) {
        old++;
    }
    ens_buffer_free(&walk->notices[old].text);
    memmove(&walk->notices[1], &walk->notices[0], old * sizeof *walk->notices);
    walk->notices[0] = (ens_notice){text, tone, tone == ENS_BAD ? BAD_NOTICE_TIME : NOTICE_TIME};
}

const char *ens_first_error(const ens_report *report) {
    for (size_t i = 0; i < report->count; i++) {
        if (report->problems[i].severity == ENS_ERROR) return report->problems[i].message;
    }
    return "out of memory";
}

void ens_walk_notice_error(ens_walk *walk, const char *what, const ens_report *report) {
    ens_walk_notice(walk, ENS_BAD, "%s: %s", what, ens_first_error(report));
}

static void tell_of(ens_walk *walk, const ens_sim_event *event) {
    const char *detail = event->detail;
    switch (event->kind) {
    case ENS_SIM_ENTERED: ens_walk_notice(walk, ENS_PLAIN, "Entered %s", event->id); break;
    case ENS_SIM_LEFT: ens_walk_notice(walk, ENS_PLAIN, "Left %s", event->id); break;
    case ENS_SIM_TOOK: ens_walk_notice(walk, ENS_GOOD, "Took %s", detail); break;
    case ENS_SIM_LOCKED:
        ens_walk_notice(walk, ENS_BAD, "It is locked%s%s", detail[0] ? ", and needs " : "", detail);
        break;
    case ENS_SIM_TRAVELLED: ens_walk_notice(walk, ENS_GOOD, "Came to %s", detail); break;
    case ENS_SIM_NO_WAY:
        ens_walk_notice(walk, ENS_BAD, "This portal leads to %s, which is missing", detail);
        break;
    case ENS_SIM_FELL: ens_walk_notice(walk, ENS_BAD, "Fell out of the world"); break;
    default: break;
    }
}

/* ---- Its life ---- */

static ens_entity no_entity(const void *user, const char *piece_id) {
    (void)user, (void)piece_id;
    return (ens_entity){0};
}

static bool make_solid(ens_world *world, const ens_content *content, const ens_piece_info *piece,
                       ens_report *report) {
    uint32_t index =
        piece->mesh && piece->node.id ? ens_content_find(content, piece->id) : ENS_NONE;
    if (index == ENS_NONE || !ens_piece_collides(content, &content->pieces[index])) return true;
    ens_collider collider = {
        .proxy_asset_id = "", .enabled = true, .groups = 1, .mask = UINT32_MAX};
    return ens_set_component(world, ens_node_entity(piece->node), ENS_COLLIDER, &collider, report);
}

static bool build_backdrop(ens_walk *walk, ens_level *level, ens_report *report) {
    ens_world *world = ens_live_world(walk->live);
    walk->backdrop_host =
        (ens_place_host){world, ens_world_doc_describe(walk->doc).start, no_entity, NULL};
    ens_build_desc desc = {.host = ens_host_in_place(&walk->backdrop_host)};
    walk->backdrop = ens_build(level, &desc, report);
    for (size_t i = 0; i < ens_piece_count(walk->backdrop); i++) {
        ens_piece_info piece = ens_describe(walk->backdrop, ens_piece_at(walk->backdrop, i));
        if (!make_solid(world, level->content, &piece, report)) return false;
    }
    return walk->backdrop != NULL;
}

static ens_sim_desc start_of(const ens_walk_desc *desc) {
    if (!desc->former) return desc->start;
    ens_player player = ens_sim_player(desc->former->sim);
    ens_string_list places = ens_world_doc_describe(desc->doc).places;
    if (ens_is_among(player.place, places.items, places.count)) {
        return (ens_sim_desc){player.place, true, player.position};
    }
    /* A level that was renamed is still the same one. */
    bool was_at_start = ens_same(player.place, ens_world_doc_describe(desc->former->doc).start);
    return (ens_sim_desc){NULL, was_at_start, player.position};
}

static void take_over(ens_walk *walk, const ens_walk *former) {
    walk->controls = former->controls;
    walk->scale = former->scale;
    walk->eye.is_third_person = former->eye.is_third_person;
    walk->eye.after.heading = walk->eye.before.heading = former->eye.after.heading;
    walk->has_begun = former->has_begun;
    walk->now = former->now;
    walk->shows_help = former->shows_help;
    if (former->tapes.record) ens_walk_notice(walk, ENS_PLAIN, "The recording ends here");
}

static void aim(ens_walk *walk, double seconds) {
    ens_eye_frame frame = {walk->controls.yaw, walk->controls.pitch, walk->owed_ticks, seconds};
    ens_eye_aim(&walk->eye, walk->sim, &frame);
}

ens_walk *ens_walk_make(const ens_walk_desc *desc, ens_report *report) {
    ens_allocator alloc = desc->live.env.alloc;
    ens_walk *walk = ens_alloc(&alloc, 1, sizeof *walk);
    if (!walk) {
        ens_report_out_of_memory(report);
        return NULL;
    }
    *walk = (ens_walk){.alloc = alloc,
                       .doc = desc->doc,
                       .state_folder = desc->state_folder,
                       .way_out = desc->way_out,
                       .company = desc->company,
                       .stage.alloc = alloc};
    walk->live = ens_live_open(desc->doc, &desc->live, report);
    if (walk->live && (!desc->backdrop || build_backdrop(walk, desc->backdrop, report))) {
        ens_sim_desc start = start_of(desc);
        walk->sim = ens_sim_make(walk->live, &start, report);
    }
    const ens_company *company = &walk->company;
    walk->has_company =
        walk->sim && company->arrive && company->arrive(company->user, walk, report);
    if (!walk->sim || (company->arrive && !walk->has_company)) {
        ens_walk_free(walk);
        return NULL;
    }
    ens_walk_settle(walk);
    if (desc->former) take_over(walk, desc->former);
    aim(walk, 0);
    return walk;
}

void ens_walk_free(ens_walk *walk) {
    if (!walk) return;
    ens_allocator alloc = walk->alloc;
    if (walk->has_company && walk->company.leave) walk->company.leave(walk->company.user);
    ens_stage_free(&walk->stage);
    ens_sim_free(walk->sim);
    ens_dispose(walk->backdrop);
    ens_live_close(walk->live);
    for (size_t i = 0; i < ENS_NOTICES; i++) ens_buffer_free(&walk->notices[i].text);
    ens_array_free(&alloc, &walk->figures);
    ens_free(&alloc, walk);
}

/* ---- Input and time ---- */

void ens_walk_settle(ens_walk *walk) {
    ens_player player = ens_sim_player(walk->sim);
    walk->controls.yaw = player.yaw;
    walk->controls.pitch = 0;
    ens_eye_reset(&walk->eye, &player);
}

void ens_walk_face(ens_walk *walk, double yaw) {
    walk->controls.yaw = walk->eye.before.heading = walk->eye.after.heading = yaw;
    aim(walk, 0);
}

void ens_walk_drop_tapes(ens_walk *walk) {
    if (walk->tapes.record) ens_walk_notice(walk, ENS_PLAIN, "The recording ends here");
    walk->tapes = (ens_tapes){0};
}

static void respawn(ens_walk *walk) {
    ens_report report = {.alloc = walk->alloc};
    if (ens_sim_travel(walk->sim, ens_sim_player(walk->sim).place, NULL, &report)) {
        ens_walk_settle(walk);
        ens_walk_drop_tapes(walk);
        ens_walk_notice(walk, ENS_PLAIN, "Back at the spawn");
    } else {
        ens_walk_notice_error(walk, "Cannot go back to the spawn", &report);
    }
    ens_report_free(&report);
}

void ens_walk_event(ens_walk *walk, const ens_event *event) {
    bool was_touched = walk->controls.was_touched;
    ens_order order = ens_controls_take(&walk->controls, event, walk->scale);
    if (walk->controls.was_touched && !was_touched) walk->shows_help = false;
    switch (order) {
    case ENS_ORDER_VIEW: walk->eye.is_third_person = !walk->eye.is_third_person; break;
    case ENS_ORDER_HELP:
        walk->shows_help = !walk->shows_help;
        walk->controls.was_touched = true;
        break;
    case ENS_ORDER_SAVE: ens_quick_save(walk); break;
    case ENS_ORDER_LOAD: ens_quick_load(walk); break;
    case ENS_ORDER_RESPAWN: respawn(walk); break;
    case ENS_NO_ORDER: break;
    }
}

static void end_replay_if_due(ens_walk *walk) {
    const ens_recording *replay = walk->tapes.replay;
    if (replay && ens_sim_ticks(walk->sim) >= replay->end) {
        const char *digest = ens_sim_digest(walk->sim);
        snprintf(walk->replayed_digest, sizeof walk->replayed_digest, "%s", digest ? digest : "");
        walk->replayed_ticks = ens_sim_ticks(walk->sim);
        ens_walk_notice(walk, ENS_PLAIN, "The replay is over");
        walk->tapes.replay = NULL;
    }
    if (walk->controls.tapped) walk->tapes.replay = NULL;
}

static ens_input next_input(ens_walk *walk) {
    const ens_tapes *tapes = &walk->tapes;
    uint64_t now = ens_sim_ticks(walk->sim);
    ens_input input = {0};
    if (!tapes->replay) {
        input = ens_controls_input(&walk->controls);
    } else if (ens_recording_at(tapes->replay, now)) {
        input = *ens_recording_at(tapes->replay, now);
    }
    if (tapes->record && !ens_recording_add(tapes->record, now, &input)) ens_walk_drop_tapes(walk);
    return input;
}

static void tick(ens_walk *walk) {
    const ens_company *company = &walk->company;
    if (company->before_tick) company->before_tick(company->user, walk);
    ens_input input = next_input(walk);
    ens_report report = {.alloc = walk->alloc};
    if (!ens_sim_tick(walk->sim, &input, &report)) {
        ens_walk_notice_error(walk, "The simulation failed", &report);
    }
    ens_report_free(&report);
    ens_advance(walk->backdrop, 1.0 / ENS_TICKS_A_SECOND);
    walk->unfed_ticks++;

    ens_player player = ens_sim_player(walk->sim);
    ens_eye_follow(&walk->eye, &player);
    ens_sim_event_list events = ens_sim_events(walk->sim);
    for (size_t i = 0; i < events.count; i++) {
        const ens_sim_event *event = &events.items[i];
        tell_of(walk, event);
        if (event->kind == ENS_SIM_TRAVELLED || event->kind == ENS_SIM_FELL) ens_walk_settle(walk);
    }
    if (company->after_tick) company->after_tick(company->user, walk);
}

static void gather_figures(ens_walk *walk) {
    const ens_company *company = &walk->company;
    ens_figure_list others = {0};
    if (company->figures) others = company->figures(company->user, walk, walk->owed_ticks);
    walk->figures.count = 0;
    if (!ens_array_reserve(&walk->alloc, &walk->figures, others.count + 1)) return;
    for (size_t i = 0; i < others.count; i++) {
        walk->figures.items[walk->figures.count++] = others.items[i];
    }
    if (walk->eye.shows_body) walk->figures.items[walk->figures.count++] = walk->eye.body;
}

static void follow_replay(ens_walk *walk, double seconds) {
    double behind = ens_wrap_angle(ens_sim_player(walk->sim).yaw - walk->controls.yaw);
    walk->controls.yaw += behind * fmin(REPLAY_TURNING * seconds, 1);
}

void ens_walk_advance(ens_walk *walk, double now) {
    if (!isfinite(now)) now = walk->now;
    double seconds = walk->has_begun ? ens_clamp(now - walk->now, 0, LONGEST_FRAME) : 0;
    walk->has_begun = true;
    walk->now = now;
    for (size_t i = 0; i < ENS_NOTICES; i++) walk->notices[i].seconds_left -= seconds;

    end_replay_if_due(walk);
    bool is_replay = walk->tapes.replay != NULL;
    if (is_replay && walk->tapes.speed > 0) seconds *= walk->tapes.speed;
    ens_controls_turn(&walk->controls, seconds);
    walk->owed_ticks += seconds * ENS_TICKS_A_SECOND;
    /* Frames of 1.0 / 60 must each make one tick, however they were rounded. */
    int due = (int)(walk->owed_ticks + 1e-6);
    walk->owed_ticks = fmax(walk->owed_ticks - due, 0);
    for (int i = 0; i < due && is_replay == (walk->tapes.replay != NULL); i++) {
        tick(walk);
        end_replay_if_due(walk);
    }
    if (is_replay) follow_replay(walk, seconds);
    aim(walk, seconds);
    gather_figures(walk);
}

/* ---- Showing it ---- */

bool ens_walk_feed(ens_walk *walk, ens_renderer *renderer, ens_report *report) {
    const ens_camera *camera = &walk->eye.camera;
    ens_stage_frame frame = {
        .world = ens_live_world(walk->live),
        .place = ens_sim_player(walk->sim).place,
        .camera = *camera,
        .ticks = walk->unfed_ticks,
        .between = walk->owed_ticks,
        .time = ((double)ens_sim_ticks(walk->sim) + walk->owed_ticks) / ENS_TICKS_A_SECOND,
        .figures = walk->figures.items,
        .figure_count = walk->figures.count,
    };
    walk->unfed_ticks = 0;
    walk->differs = !ens_vec3_equal(camera->eye, walk->fed_camera.eye) ||
                    !ens_vec3_equal(camera->target, walk->fed_camera.target);
    walk->fed_camera = *camera;
    return ens_stage_update(&walk->stage, renderer, &frame, &walk->differs, report);
}

void ens_walk_wish(const ens_walk *walk, ens_app_wish *wish) {
    wish->redraw |= wish->drew;
    wish->wake_in = 1.0 / ENS_TICKS_A_SECOND;
    wish->cursor = walk->controls.has_pointer ? ENS_CURSOR_LOCKED : ENS_CURSOR_ARROW;
}

void ens_walk_describe(const ens_walk *walk, ens_json_writer *writer) {
    ens_player player = ens_sim_player(walk->sim);
    ens_write_object(writer, "walk");
    ens_write_number(writer, "tick", (double)ens_sim_ticks(walk->sim));
    ens_write_string(writer, "fingerprint", ens_world_doc_describe(walk->doc).fingerprint);
    ens_write_string(writer, "place", player.place);
    ens_write_vec3(writer, "position", player.position);
    ens_write_bool(writer, "grounded", player.grounded);
    ens_write_bool(writer, "crouched", player.crouched);
    ens_write_string(writer, "prompt", player.prompt);
    ens_write_string(writer, "lastNotice", ens_buffer_text(&walk->notices[0].text));
    ens_write_array(writer, "items");
    for (size_t i = 0; i < player.items.count; i++) {
        ens_write_string(writer, NULL, player.items.items[i]);
    }
    ens_write_array_end(writer);
    ens_write_number(writer, "yaw", walk->controls.yaw);
    ens_write_number(writer, "pitch", walk->controls.pitch);
    ens_write_vec3(writer, "eye", walk->eye.camera.eye);
    ens_write_bool(writer, "thirdPerson", walk->eye.is_third_person);
    if (walk->replayed_digest[0]) {
        ens_write_object(writer, "replayed");
        ens_write_number(writer, "tick", (double)walk->replayed_ticks);
        ens_write_string(writer, "digest", walk->replayed_digest);
        ens_write_object_end(writer);
    }
    ens_write_object_end(writer);
}
