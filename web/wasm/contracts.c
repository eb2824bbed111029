#include "contracts.h"

#include "base/report.h"
#include "ensemble/preset_interactive.h"
#include "ensemble/preset_scene.h"
#include "format/flatten.h"
#include "format/level.h"
#include "json/layout.h"
#include "json/writer.h"
#include "physics/sim/recording.h"
#include "play/source.h"
#include "world/catalog.h"
#include "world/snapshot.h"

#define CHECKPOINT "checkpoint.json"

/* The checkpoint is made while the lift carries the player. */
enum { CHECKPOINT_TICK = 200, TICKS_A_DIGEST = 60 };

static const ens_preset presets[] = {
    {"scene", ens_add_scene_preset, ENS_PRESET_DEFAULT},
    {"interactive", ens_add_interactive_preset, ENS_PRESET_DEFAULT},
};

typedef struct contract_run {
    const ens_env *env;
    ens_buffer *result;
    ens_report *report;
} contract_run;

static ens_load_desc load_desc(const contract_run *run, const char *path) {
    return (ens_load_desc){.path = path,
                           .project = "",
                           .models = ens_kit_loader(),
                           .presets = presets,
                           .preset_count = ENS_COUNT(presets),
                           .env = *run->env};
}

/* Most results are an object a line, so that a diff of two shows where they part. */
static ens_json_writer begin_line(const contract_run *run) {
    ens_json_writer writer = {.out = run->result};
    ens_write_object(&writer, NULL);
    return writer;
}

static void end_line(ens_json_writer *writer) {
    ens_write_object_end(writer);
    ens_buffer_add_char(writer->out, '\n');
}

static void write_line(const contract_run *run, const char *key, const char *text) {
    if (!text) ens_report_out_of_memory(run->report);
    ens_json_writer writer = begin_line(run);
    ens_write_string(&writer, key, text);
    end_line(&writer);
}

/* ---- The catalog and the hierarchy ---- */

static void run_catalog(const contract_run *run) {
    ens_world *world = ens_world_make(NULL);
    write_line(run, "fingerprint", ens_catalog_fingerprint(world));
    if (world) {
        ens_json_writer writer = {.out = run->result, .open_levels = 4};
        ens_write_object(&writer, NULL);
        ens_write_catalog(&writer, world);
        end_line(&writer);
    }
    ens_world_free(world);
}

static void write_nodes(const contract_run *run, const ens_world *world) {
    size_t count = world->hierarchy.node_count;
    ens_entity *entities = ens_alloc(NULL, count, sizeof *entities);
    if (!entities) {
        ens_report_out_of_memory(run->report);
        return;
    }
    ens_find_entities(world, &(ens_entity_query){.with = {ENS_TRANSFORM}}, entities, count);
    for (size_t i = 0; i < count; i++) {
        const ens_hierarchy_node *node = &world->hierarchy.nodes.items[entities[i].slot];
        ens_json_writer writer = begin_line(run);
        ens_write_string(&writer, "id", ens_entity_id(world, entities[i]));
        ens_write_string(&writer, "place", node->place);
        ens_write_number(&writer, "depth", node->depth);
        ens_write_numbers(&writer, "matrix", node->matrix.m, ENS_COUNT(node->matrix.m));
        end_line(&writer);
    }
    ens_free(NULL, entities);
}

static void run_hierarchy(const contract_run *run) {
    ens_world *world = ens_world_make(NULL);
    ens_json_doc *doc = ens_json_load(run->env, "hierarchy.json", run->report);
    if (!world) {
        ens_report_out_of_memory(run->report);
    } else if (doc && ens_restore_value(world, doc, &doc->root, run->report)) {
        write_nodes(run, world);
        ens_json_writer writer = begin_line(run);
        ens_write_snapshot(&writer, "snapshot", world);
        end_line(&writer);
    }
    ens_json_free(doc);
    ens_world_free(world);
}

/* ---- A flattened level ---- */

/* A flat level's heights are still above the ground, so these show what the province does. */
static void write_pieces(const contract_run *run, ens_level *level) {
    ens_scene *scene = ens_build(level, NULL, run->report);
    for (size_t i = 0; i < ens_piece_count(scene); i++) {
        ens_piece_info piece = ens_describe(scene, ens_piece_at(scene, i));
        ens_json_writer writer = begin_line(run);
        ens_write_string(&writer, "id", piece.id);
        ens_write_numbers(&writer, "matrix", piece.matrix.m, ENS_COUNT(piece.matrix.m));
        end_line(&writer);
    }
    ens_dispose(scene);
}

static void run_level(const contract_run *run) {
    ens_load_desc desc = load_desc(run, "hill.json");
    ens_level *level = ens_load(&desc, run->report);
    if (!level) return;
    ens_buffer text = {0};
    ens_flatten(level->content, "", &text);
    ens_json_doc *flat = ens_json_adopt("flat.json", &text, run->report);
    if (flat) ens_json_lay_out(flat, run->result);
    ens_json_free(flat);
    write_pieces(run, level);
    ens_unload(level);
}

/* ---- The simulation ---- */

typedef struct walk {
    ens_recording inputs;
    ens_live *live;
    ens_sim *sim;
} walk;

/* End it either way. */
static bool begin_walk(const contract_run *run, walk *made) {
    *made = (walk){0};
    ens_load_desc load = load_desc(run, "hall.json");
    ens_source source = ens_source_make(&load);
    bool is_read = ens_recording_load(&made->inputs, run->env, "inputs.json", run->report) &&
                   ens_source_read(&source, run->report);
    ens_world_doc *doc = is_read ? ens_source_world(&source, &(ens_site){0}, run->report) : NULL;
    ens_source_free(&source);
    if (!doc) return false;
    write_line(run, "world", ens_world_doc_describe(doc).hash);
    ens_live_desc desc = {.presets = presets, .preset_count = ENS_COUNT(presets)};
    made->live = ens_live_open(doc, &desc, run->report);
    ens_world_doc_free(doc);
    if (made->live) made->sim = ens_sim_make(made->live, NULL, run->report);
    return made->sim != NULL;
}

static void end_walk(walk *ended) {
    ens_sim_free(ended->sim);
    ens_live_close(ended->live);
    ens_recording_free(&ended->inputs);
}

static void write_tick(const contract_run *run, ens_sim *sim) {
    static const char *const kinds[] = {"entered", "left",      "used",  "took",
                                        "locked",  "travelled", "noWay", "fell"};
    ens_player player = ens_sim_player(sim);
    ens_json_writer writer = begin_line(run);
    ens_write_number(&writer, "tick", (double)ens_sim_ticks(sim));
    ens_write_string(&writer, "place", player.place);
    ens_write_vec3(&writer, "at", player.position);
    if (player.grounded) ens_write_string(&writer, "on", player.support_id);
    ens_sim_event_list events = ens_sim_events(sim);
    for (size_t i = 0; i < events.count; i++) {
        size_t kind = events.items[i].kind;
        ens_write_string(&writer, kind < ENS_COUNT(kinds) ? kinds[kind] : "event",
                         events.items[i].id);
    }
    if (ens_sim_ticks(sim) % TICKS_A_DIGEST == 0) {
        ens_write_string(&writer, "digest", ens_sim_digest(sim));
    }
    end_line(&writer);
}

static bool walk_until(const contract_run *run, const walk *going, uint64_t end) {
    for (uint64_t tick = ens_sim_ticks(going->sim); tick < end; tick++) {
        if (!ens_sim_tick(going->sim, ens_recording_at(&going->inputs, tick), run->report))
            return false;
        write_tick(run, going->sim);
    }
    return true;
}

static void walk_to_the_end(const contract_run *run, bool resumes) {
    walk going;
    if (begin_walk(run, &going) &&
        (!resumes || ens_sim_load(going.sim, run->env, CHECKPOINT, run->report)) &&
        walk_until(run, &going, going.inputs.end)) {
        write_line(run, "state", ens_sim_checkpoint(going.sim));
        write_line(run, "digest", ens_sim_digest(going.sim));
    }
    end_walk(&going);
}

static void run_simulation(const contract_run *run) {
    walk_to_the_end(run, false);
}

static void run_checkpoint(const contract_run *run) {
    walk_to_the_end(run, true);
}

bool web_renew_checkpoint(const ens_env *env, ens_report *report) {
    ens_buffer ignored = {0};
    const contract_run run = {env, &ignored, report};
    walk going;
    bool is_saved = begin_walk(&run, &going) && walk_until(&run, &going, CHECKPOINT_TICK) &&
                    ens_sim_save(going.sim, env, CHECKPOINT, report);
    end_walk(&going);
    ens_buffer_free(&ignored);
    return is_saved;
}

/* ---- All of them ---- */

static const struct {
    const char *name;
    void (*run)(const contract_run *run);
} contracts[] = {
    {"catalog", run_catalog},       {"hierarchy", run_hierarchy},   {"level", run_level},
    {"simulation", run_simulation}, {"checkpoint", run_checkpoint},
};

const char *web_contract_name(size_t index) {
    return index < ENS_COUNT(contracts) ? contracts[index].name : NULL;
}

bool web_run_contract(size_t index, const ens_env *env, ens_buffer *result, ens_report *report) {
    size_t errors = report->errors;
    ens_buffer_format(result, "# %s\n", contracts[index].name);
    contracts[index].run(&(contract_run){env, result, report});
    if (result->failed) ens_report_out_of_memory(report);
    return report->errors == errors;
}
