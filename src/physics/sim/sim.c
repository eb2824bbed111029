/* A simulation's life, and the order of a tick. */
#include "physics/sim/sim.h"

#include "base/report.h"

static bool make_tables(ens_sim *sim) {
    const ens_mechanisms *mechanisms = &sim->live->mechanisms;
    size_t sources = mechanisms->sources.count;
    return (sim->posed = ens_alloc(&sim->alloc, mechanisms->movers.count, sizeof *sim->posed)) &&
           (sim->holdings = ens_alloc_zeroed(&sim->alloc, sources, sizeof *sim->holdings)) &&
           (sim->is_gone =
                ens_alloc_zeroed(&sim->alloc, mechanisms->vanishing.count, sizeof(bool))) &&
           (sim->items = ens_alloc(&sim->alloc, sources, sizeof(const char *))) &&
           ens_map_reserve(&sim->taken_items, sources);
}

static void forget_events(ens_sim *sim) {
    sim->events.count = 0;
    sim->request = (ens_entity){0};
    ens_arena_free(&sim->event_text);
}

bool ens_sim_start_over(ens_sim *sim, ens_report *report) {
    const ens_mechanisms *mechanisms = &sim->live->mechanisms;
    forget_events(sim);
    sim->usable = (ens_entity){0};
    for (size_t i = 0; i < mechanisms->movers.count; i++) sim->posed[i] = (ens_phases){NAN, NAN};
    for (size_t i = 0; i < mechanisms->vanishing.count; i++) sim->is_gone[i] = false;
    sim->vanishing_is_stale = true;
    return ens_sim_read_people(sim, report) && ens_sim_follow_items(sim, false, report) &&
           ens_sim_pose_movers(sim, report) && ens_sim_update_collision(sim, report) &&
           ens_sim_find_usable(sim, report);
}

ens_sim *ens_sim_make(ens_live *live, const ens_sim_desc *desc, ens_report *report) {
    if (!live) return NULL;
    if (live->is_simulated) {
        ens_report_error(report, "invalid-value", NULL, "this world has a simulation already");
        return NULL;
    }
    ens_allocator alloc = live->arena.alloc;
    ens_sim *sim = ens_alloc(&alloc, 1, sizeof *sim);
    if (!sim) {
        ens_report_out_of_memory(report);
        return NULL;
    }
    *sim = (ens_sim){.alloc = alloc,
                     .live = live,
                     .world = live->world,
                     .taken_items.alloc = alloc,
                     .prompt.alloc = alloc,
                     .event_text.alloc = alloc,
                     .checkpoint.alloc = alloc};
    live->is_simulated = true;
    if (make_tables(sim)) {
        sim->collision = ens_collision_make(live->world, report);
    } else {
        ens_report_out_of_memory(report);
    }
    if (sim->collision && ens_sim_add_player(sim, desc ? desc : &(ens_sim_desc){0}, report) &&
        ens_sim_start_over(sim, report)) {
        return sim;
    }
    ens_sim_free(sim);
    return NULL;
}

void ens_sim_free(ens_sim *sim) {
    if (!sim) return;
    ens_allocator alloc = sim->alloc;
    ens_collision_free(sim->collision);
    ens_sim_remove_people(sim);
    sim->live->is_simulated = false;
    ens_regions_free(&alloc, &sim->inside);
    ens_regions_free(&alloc, &sim->found_regions);
    ens_free(&alloc, sim->posed);
    ens_free(&alloc, sim->holdings);
    ens_free(&alloc, sim->is_gone);
    ens_free(&alloc, (void *)sim->items);
    ens_map_free(&sim->taken_items);
    ens_buffer_free(&sim->prompt);
    ens_array_free(&alloc, &sim->events);
    ens_arena_free(&sim->event_text);
    ens_array_free(&alloc, &sim->contacts);
    ens_buffer_free(&sim->checkpoint);
    ens_free(&alloc, sim);
}

const ens_collision *ens_sim_collision(const ens_sim *sim) {
    return sim ? sim->collision : NULL;
}

ens_live *ens_sim_live(const ens_sim *sim) {
    return sim ? sim->live : NULL;
}

uint64_t ens_sim_ticks(const ens_sim *sim) {
    return sim ? sim->tick : 0;
}

/* ---- Events ---- */

bool ens_sim_emit(ens_sim *sim, ens_sim_event_kind kind, const char *id, const char *detail,
                  ens_report *report) {
    ens_sim_event event = {kind, ens_arena_string(&sim->event_text, id ? id : ""),
                           ens_arena_string(&sim->event_text, detail ? detail : "")};
    return (event.id && event.detail && ens_array_push(&sim->alloc, &sim->events, event)) ||
           ens_report_out_of_memory(report);
}

ens_sim_event_list ens_sim_events(const ens_sim *sim) {
    return sim ? (ens_sim_event_list){sim->events.items, sim->events.count}
               : (ens_sim_event_list){0};
}

/* ---- A tick ---- */

static double finite_or_zero(double value) {
    return isfinite(value) ? value : 0;
}

static bool walk(ens_sim *sim, const ens_input *input, bool jumps, ens_report *report) {
    ens_person *player = ens_sim_self(sim);
    ens_character_wish wish = {finite_or_zero(input->move_x), finite_or_zero(input->move_z), jumps,
                               input->crouch};
    /* Its square must not overflow. */
    double largest = fmax(fabs(wish.move_x), fabs(wish.move_z));
    if (largest > 1) {
        wish.move_x /= largest;
        wish.move_z /= largest;
    }
    if (input->has_yaw) {
        player->rotation = ens_quat_of_yaw(finite_or_zero(input->yaw));
    } else if (largest > 0) {
        player->rotation = ens_quat_facing(wish.move_x, wish.move_z);
    }
    ens_character_setting setting = ens_sim_setting(sim, player);
    ens_character_step(&setting, &wish, &player->character);
    if (!ens_sim_catch_fall(sim, report) || !ens_sim_write_player(sim, report)) return false;
    ens_sim_note_standing(sim);
    return true;
}

bool ens_sim_tick(ens_sim *sim, const ens_input *input, ens_report *report) {
    if (!sim) return ens_report_out_of_memory(report);
    static const ens_input nothing = {0};
    if (!input) input = &nothing;
    if (!ens_store_is_idle(&sim->world->store, report)) return false;
    forget_events(sim);
    bool jumps = input->jump && !sim->held.jump, uses = input->use && !sim->held.use;
    sim->held = (struct ens_held_keys){input->jump, input->use};
    sim->tick++;
    /* A game or a room may have written anything since the last tick. */
    return ens_sim_read_people(sim, report) && ens_sim_follow_items(sim, true, report) &&
           ens_sim_sense_approaches(sim, report) && ens_sim_move_world(sim, report) &&
           walk(sim, input, jumps, report) && (!uses || ens_sim_use(sim, report)) &&
           ens_sim_update_collision(sim, report) && ens_sim_follow_regions(sim, report) &&
           ens_sim_find_usable(sim, report);
}
