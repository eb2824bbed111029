#include "world/live/live.h"

#include "base/math.h"
#include "base/report.h"
#include "base/text.h"

static ens_entity entity_of_piece(const void *user, const char *id) {
    const ens_live_place *place = user;
    uint32_t object = ens_map_get(&place->packed.object_by_piece, id);
    return object == ENS_NONE ? (ens_entity){0} : place->live->entities[object];
}

static bool bind_ensemble(ens_live *live, size_t index, const ens_live_desc *desc,
                          ens_report *report) {
    const ens_doc_place *source = &live->doc->places[index];
    ens_live_place *place = &live->places[index];
    if (!source->ensemble) return true;
    if (!ens_place_level_load(&place->packed, live->doc, source, desc, report)) return false;
    place->live = live;
    place->host = (ens_place_host){live->world, source->id, entity_of_piece, place};
    ens_build_desc build = {.host = ens_host_in_place(&place->host)};
    ens_report found = {.alloc = desc->env.alloc};
    place->scene = ens_build(place->packed.level, &build, &found);
    bool is_bound = place->scene && (found.errors == 0 || live->doc->takes_faults);
    for (size_t i = 0; i < found.count; i++) {
        /* A host can only give its reason in words. */
        if (ens_ends_with_nocase(found.problems[i].message, ENS_NO_MEMORY))
            found.out_of_memory = true;
    }
    is_bound &= ens_place_level_report(&place->packed, &found, report);
    ens_report_free(&found);
    return is_bound;
}

/* Every object and light comes before any scene, whose other pieces then cannot take their ids. */
static bool populate(ens_live *live, const ens_live_desc *desc, ens_report *report) {
    const ens_world_doc *doc = live->doc;
    if (!ens_declare_places(live->world, doc->info.places.items, doc->info.places.count, report) ||
        !ens_live_add_materials(live, report)) {
        return false;
    }
    ens_hierarchy *hierarchy = &live->world->hierarchy;
    size_t limit = hierarchy->max_nodes;
    hierarchy->max_nodes = SIZE_MAX;
    for (size_t i = 0; i < doc->place_count; i++) {
        if (!ens_live_add_objects(live, &doc->places[i], report) ||
            !ens_live_add_lights(live, &doc->places[i], report)) {
            return false;
        }
    }
    for (size_t i = 0; i < doc->place_count; i++) {
        if (!ens_live_add_environment(live, &doc->places[i], report) ||
            !bind_ensemble(live, i, desc, report)) {
            return false;
        }
    }
    if (!ens_live_add_mechanisms(live, report)) return false;
    /* The limit is on what the document holds, so roots and helpers come on top. */
    size_t counted = (size_t)doc->used.nodes;
    hierarchy->max_nodes =
        limit + (hierarchy->node_count > counted ? hierarchy->node_count - counted : 0);
    return ens_journal_start(&live->journal, live->world) || ens_report_out_of_memory(report);
}

ens_live *ens_live_open(ens_world_doc *doc, const ens_live_desc *desc, ens_report *report) {
    if (!doc) return NULL;
    ens_live_desc given = desc ? *desc : (ens_live_desc){0};
    ens_allocator alloc = given.env.alloc;
    ens_live *live = ens_alloc(&alloc, 1, sizeof *live);
    if (!live) {
        ens_report_out_of_memory(report);
        return NULL;
    }
    *live = (ens_live){.arena.alloc = alloc, .doc = ens_world_doc_retain(doc)};
    live->world = ens_world_make(&(ens_world_desc){.alloc = alloc, .limits = doc->info.limits});
    live->places = ENS_NEW(&live->arena, ens_live_place, doc->place_count);
    live->entities = ENS_NEW(&live->arena, ens_entity, doc->object_count);
    if (!live->world || live->arena.failed) {
        ens_report_out_of_memory(report);
    } else if (populate(live, &given, report)) {
        return live;
    }
    ens_live_close(live);
    return NULL;
}

void ens_live_close(ens_live *live) {
    if (!live) return;
    ens_allocator alloc = live->arena.alloc;
    ens_journal_stop(&live->journal);
    for (size_t i = live->places ? live->doc->place_count : 0; i-- > 0;) {
        ens_dispose(live->places[i].scene);
        ens_place_level_free(&live->places[i].packed);
    }
    ens_world_free(live->world);
    ens_world_doc_free(live->doc);
    ens_array_free(&alloc, &live->animated);
    ens_mechanisms_free(&live->mechanisms, &alloc);
    ens_arena_free(&live->arena);
    ens_free(&alloc, live);
}

ens_world *ens_live_world(const ens_live *live) {
    return live ? live->world : NULL;
}

static const ens_live_place *find_place(const ens_live *live, const char *id) {
    uint32_t index = live && id ? ens_map_get(&live->doc->place_by_id, id) : ENS_NONE;
    return live && index != ENS_NONE ? &live->places[index] : NULL;
}

ens_scene *ens_live_scene(const ens_live *live, const char *place) {
    const ens_live_place *found = find_place(live, place);
    return found ? found->scene : NULL;
}

const ens_level *ens_live_level(const ens_live *live, const char *place) {
    const ens_live_place *found = find_place(live, place);
    return found ? found->packed.level : NULL;
}

/* ---- Time ---- */

static void play_clip(ens_live *live, uint32_t index) {
    const ens_doc_object *object = &live->doc->objects[index];
    ens_animation_state state;
    if (object->mesh != ENS_DOC_MODEL ||
        !ens_get_component(live->world, live->entities[index], ENS_ANIMATION_STATE, &state)) {
        return;
    }
    const ens_model *model = live->doc->models[object->model].model;
    int32_t clip = ens_model_find_clip(model, state.clip);
    double seconds = clip < 0 ? 0 : model->clips[clip].seconds;
    if (seconds <= 0) return;
    double time = state.time + state.speed * ENS_TICK_SECONDS;
    if (state.loop) time -= floor(time / seconds) * seconds;
    time = ens_clamp(time, 0, seconds);
    if (time == state.time) return;
    state.time = time;
    ens_set_component(live->world, live->entities[index], ENS_ANIMATION_STATE, &state, NULL);
}

void ens_live_set_tick(ens_live *live, uint64_t tick) {
    live->tick = tick;
    live->world->time = (double)tick * ENS_TICK_SECONDS;
}

static void run_tick(ens_live *live) {
    for (size_t i = 0; i < live->animated.count; i++) play_clip(live, live->animated.items[i]);
    for (size_t i = 0; i < live->doc->place_count; i++)
        ens_advance(live->places[i].scene, ENS_TICK_SECONDS);
    ens_live_set_tick(live, live->tick + 1);
}

void ens_live_advance(ens_live *live, double seconds) {
    if (!live || !(seconds > 0) || !isfinite(seconds)) return;
    live->spare_ticks += seconds / ENS_TICK_SECONDS;
    /* A second must be sixty ticks, however it was rounded on the way. */
    double whole = floor(live->spare_ticks + 1e-6);
    live->spare_ticks -= whole;
    for (uint64_t left = (uint64_t)fmin(whole, 1e18); left > 0; left--) run_tick(live);
}
