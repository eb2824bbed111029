/* Making a play from its files. */
#include "play/state.h"

#include "base/path.h"
#include "base/report.h"
#include "base/text.h"
#include "world/backdrop.h"

void ens_close_venue(ens_venue *venue) {
    ens_walk_free(venue->walk);
    ens_unload(venue->backdrop);
    ens_registry_free(venue->backdrop_registry);
    *venue = (ens_venue){0};
}

static bool load_backdrop(ens_play *play, ens_venue *venue, ens_report *report) {
    ens_source *source = &play->source;
    ens_load_desc desc = source->load;
    desc.path = play->extras.backdrop;
    desc.text = NULL;
    ens_source_watch(source, NULL, desc.path);
    venue->backdrop_registry = ens_backdrop_registry(source->levels.items[0], &desc.env, report);
    if (!venue->backdrop_registry) return false;
    desc.registry = venue->backdrop_registry;
    ens_report found = {.alloc = play->alloc};
    venue->backdrop = ens_load(&desc, &found);
    ens_report_backdrop(report, &found);
    ens_report_free(&found);
    ens_source_watch(source, venue->backdrop, desc.path);
    return venue->backdrop != NULL;
}

static bool has_place(const ens_play *play, const ens_world_doc *doc, ens_report *report) {
    ens_string_list places = ens_world_doc_describe(doc).places;
    const char *wanted = play->desc.place;
    if (!wanted || ens_is_among(wanted, places.items, places.count)) return true;
    ens_suggestion near = {.wanted = wanted};
    for (size_t i = 0; i < places.count; i++) ens_suggest(&near, places.items[i]);
    return ens_report_error(
        report, "unknown-place", play->desc.load.path, "there is no place \"%s\"; %s \"%s\"%s",
        wanted, near.best ? "did you mean" : "the start is",
        near.best ? near.best : ens_world_doc_describe(doc).start, near.best ? "?" : "");
}

bool ens_open_venue(ens_play *play, ens_venue *venue, ens_report *report) {
    ens_source *source = &play->source;
    if (!ens_source_read(source, report)) return false;
    if (play->extras.backdrop && !source->is_world && !load_backdrop(play, venue, report)) {
        return false;
    }
    ens_site site = {play->extras.insertion, venue->backdrop};
    ens_world_doc *doc = ens_source_world(source, &site, report);
    const ens_load_desc *load = &source->load;
    ens_walk_desc desc = {.doc = doc,
                          .live = {load->registry, load->presets, load->preset_count, load->env},
                          .backdrop = venue->backdrop,
                          .start.place = play->desc.place,
                          .former = play->venue.walk,
                          .state_folder = play->desc.state_folder,
                          .company = play->extras.company};
    if (doc && (desc.former || has_place(play, doc, report))) {
        venue->geometry_budget = ens_source_geometry_budget(source, doc);
        venue->walk = ens_walk_make(&desc, report);
    }
    ens_world_doc_free(doc);
    return venue->walk != NULL;
}

void ens_play_show_problem(ens_play *play, const char *preface) {
    const ens_report *report = &play->problems;
    ens_buffer_free(&play->problem);
    play->venue.walk->problem = NULL;
    if (report->errors == 0) return;
    size_t first = 0;
    while (first < report->count && report->problems[first].severity != ENS_ERROR) first++;
    ens_buffer_add_string(&play->problem, preface);
    if (first < report->count) {
        const ens_problem *problem = &report->problems[first];
        ens_buffer_add_string(&play->problem, ens_path_name(problem->file));
        if (problem->line) ens_buffer_format(&play->problem, ":%d", problem->line);
        ens_buffer_format(&play->problem, "%s%s", problem->file[0] ? ": " : "", problem->message);
    } else {
        ens_buffer_add_string(&play->problem, "out of memory");
    }
    if (report->errors > 1)
        ens_buffer_format(&play->problem, " (and %zu more)", report->errors - 1);
    play->venue.walk->problem = ens_buffer_text(&play->problem);
}

static bool has_folder(const ens_env *env, const char *path) {
    ens_arena arena = {.alloc = env->alloc};
    const char *folder = ens_path_folder(&arena, path);
    ens_file_info info;
    bool is_missing = folder && folder[0] && ens_file_stat(env, folder, &info) == ENS_IO_MISSING;
    ens_arena_free(&arena);
    return !is_missing;
}

static bool load_tapes(ens_play *play, ens_report *report) {
    const ens_play_extras *extras = &play->extras;
    play->replay.alloc = play->record.alloc = play->alloc;
    if (extras->record &&
        ens_file_is_among(&play->desc.load.env, extras->record, ens_source_paths(&play->source))) {
        return ens_report_error(
            report, "cannot-write", extras->record,
            "the world is made from this file, so a recording may not replace it");
    }
    ens_env env = {play->alloc, .files = play->desc.load.env.files};
    /* Better now than when the walk is over. */
    if (extras->record && !has_folder(&env, extras->record)) {
        return ens_report_error(report, "cannot-write", extras->record, "there is no such folder");
    }
    if (extras->inputs && !ens_recording_load(&play->replay, &env, extras->inputs, report)) {
        return false;
    }
    play->venue.walk->tapes = (ens_tapes){extras->inputs ? &play->replay : NULL, extras->speed,
                                          extras->record ? &play->record : NULL};
    return true;
}

ens_play *ens_play_make_with(const ens_play_desc *desc, const ens_play_extras *extras,
                             ens_report *report) {
    ens_play_desc given = desc ? *desc : (ens_play_desc){0};
    ens_allocator alloc = given.load.env.alloc;
    ens_play *play = ens_alloc(&alloc, 1, sizeof *play);
    if (!play) {
        ens_report_out_of_memory(report);
        return NULL;
    }
    *play = (ens_play){.alloc = alloc,
                       .desc = given,
                       .source = ens_source_make(&given.load),
                       .problems = {.alloc = alloc},
                       .problem = {.alloc = alloc},
                       .title = {.alloc = alloc},
                       .description = {.alloc = alloc}};
    if (extras) play->extras = *extras;
    if (!ens_open_venue(play, &play->venue, &play->problems) ||
        !load_tapes(play, &play->problems) || play->problems.out_of_memory) {
        ens_report_append(report, &play->problems);
        ens_play_free(play);
        return NULL;
    }
    play->venue.walk->eye.is_third_person = given.third_person;
    play->venue.walk->shows_help = !play->extras.inputs;
    ens_play_show_problem(play, "");
    return play;
}

ens_play *ens_play_make(const ens_play_desc *desc, ens_report *report) {
    return ens_play_make_with(desc, NULL, report);
}

void ens_play_free(ens_play *play) {
    if (!play) return;
    ens_allocator alloc = play->alloc;
    ens_close_venue(&play->venue);
    ens_source_free(&play->source);
    ens_recording_free(&play->replay);
    ens_recording_free(&play->record);
    ens_report_free(&play->problems);
    ens_buffer_free(&play->problem);
    ens_buffer_free(&play->title);
    ens_buffer_free(&play->description);
    ens_free(&alloc, play);
}

bool ens_play_is_world(const ens_play *play) {
    return play->source.is_world;
}

ens_sim *ens_play_sim(ens_play *play) {
    return play ? play->venue.walk->sim : NULL;
}

const ens_report *ens_play_problems(const ens_play *play) {
    return play ? &play->problems : NULL;
}
