#include "cli/cli.h"

#include "base/math.h"
#include "base/number.h"
#include "base/text.h"
#include "build/scene_json.h"
#include "format/placement.h"

#include <string.h>

/* ---- As JSON ---- */

static void write_piece(ens_json_writer *writer, ens_scene *scene, size_t index) {
    ens_piece_info piece = ens_describe(scene, ens_piece_at(scene, index));
    const char *parent = ens_describe(scene, piece.parent).id;
    ens_write_string(writer, "id", piece.id);
    if (piece.mesh) ens_write_string(writer, "mesh", piece.mesh->name);
    if (piece.mesh && piece.mesh->library) ens_write_string(writer, "library", piece.mesh->library);
    if (piece.role) ens_write_string(writer, "role", piece.role);
    if (parent) ens_write_string(writer, "parent", parent);
    ens_write_numbers(writer, "matrix", piece.matrix.m, 16);
    if (piece.mesh)
        cli_write_bounds(writer, ens_bounds_transform(&piece.matrix, piece.mesh->bounds));
    ens_write_map(writer, "features", piece.features);
    ens_write_any_map(writer, "values", piece.values);
    ens_write_subsystems(writer, &piece);
}

/* ---- As text ---- */

static ens_number_text rounded(double metres) {
    return ens_number(round(metres * 100) / 100);
}

static void add_column(ens_buffer *line, const char *text, size_t width) {
    size_t length = ens_utf8_length(text, strlen(text));
    ens_buffer_add_string(line, text);
    ens_buffer_repeat(line, ' ', length < width ? width - length + 1 : 1);
}

static void add_position(ens_buffer *line, ens_vec3 at) {
    ens_buffer_format(line, "at %s, %s, %s", rounded(at.x).text, rounded(at.y).text,
                      rounded(at.z).text);
}

static void describe_piece(ens_buffer *line, ens_scene *scene, size_t index) {
    ens_piece_info piece = ens_describe(scene, ens_piece_at(scene, index));
    add_column(line, piece.id, 22);
    add_column(line, piece.mesh ? piece.mesh->name : "-", 26);
    add_position(line, ens_mat4_column(&piece.matrix, 3));
    if (piece.mesh && !piece.mesh->path) ens_buffer_add_string(line, "  (placeholder)");
    if (piece.role) ens_buffer_format(line, "  role %s", piece.role);
    ENS_JSON_EACH (feature, piece.features) ens_buffer_format(line, "  +%s", feature->key);
}

static void describe_point(ens_buffer *line, ens_scene *scene, size_t index) {
    const ens_point *point = ens_point_at(scene, index);
    add_column(line, point->id, 22);
    add_column(line, point->kind, 26);
    add_position(line, point->at);
}

static void describe_zone(ens_buffer *line, ens_scene *scene, size_t index) {
    const ens_zone *zone = ens_zone_at(scene, index);
    add_column(line, zone->id, 22);
    add_column(line, zone->kind, 26);
    add_position(line, zone->at);
    if (zone->radius > 0) {
        ens_buffer_format(line, "  radius %s", rounded(zone->radius).text);
    } else {
        ens_buffer_format(line, "  box %s x %s x %s", rounded(zone->size.x).text,
                          rounded(zone->size.y).text, rounded(zone->size.z).text);
    }
}

static void describe_path(ens_buffer *line, ens_scene *scene, size_t index) {
    const ens_path *path = ens_path_at(scene, index);
    add_column(line, path->id, 22);
    add_column(line, path->kind, 26);
    ens_buffer_format(line, "%zu points%s", path->point_count, path->closed ? ", closed" : "");
}

static void describe_link(ens_buffer *line, ens_scene *scene, size_t index) {
    const ens_link *link = ens_link_at(scene, index);
    ens_buffer_format(line, "%s -> %s", link->from, link->to);
    if (link->kind[0]) ens_buffer_format(line, "  (%s)", link->kind);
}

/* ---- The command ---- */

static const struct scene_list {
    const char *name;
    size_t (*count)(ens_scene *scene);

    void (*describe)(ens_buffer *line, ens_scene *scene, size_t index);
} scene_lists[] = {
    {"pieces", ens_piece_count, describe_piece}, {"points", ens_point_count, describe_point},
    {"zones", ens_zone_count, describe_zone},    {"paths", ens_path_count, describe_path},
    {"links", ens_link_count, describe_link},
};

static void write_placement(ens_json_writer *writer, ens_placement placement) {
    ens_write_object(writer, "placement");
    ens_write_number(writer, "y", placement.y);
    ens_write_string(writer, "mode", ens_placement_mode_name(placement.mode));
    ens_write_bool(writer, "degraded", placement.degraded);
    if (placement.degraded) ens_write_string(writer, "note", placement.note);
    ens_write_object_end(writer);
}

static void write_scene(cli_call *call, const ens_level *level, ens_scene *scene) {
    ens_json_writer writer = cli_json(call);
    ens_write_object(&writer, NULL);
    ens_write_string(&writer, "name", ens_get_string(ens_level_document(level), "name", ""));
    ens_write_map(&writer, "values", ens_level_values(level));
    ens_string_list objectives = ens_level_objectives(level);
    ens_write_array(&writer, "objectives");
    for (size_t i = 0; i < objectives.count; i++)
        ens_write_string(&writer, NULL, objectives.items[i]);
    ens_write_array_end(&writer);
    write_placement(&writer, ens_scene_placement(scene));

    ens_write_array(&writer, "pieces");
    for (size_t i = 0; i < ens_piece_count(scene); i++) {
        ens_write_object(&writer, NULL);
        write_piece(&writer, scene, i);
        ens_write_object_end(&writer);
    }
    ens_write_array_end(&writer);
    ens_write_markers(&writer, scene);
    cli_write_problems(&writer, &call->report);
    ens_write_object_end(&writer);
}

static void describe_scene(cli_call *call, const ens_json *document, ens_scene *scene) {
    cli_say(call, "%s", ens_get_string(document, "name", call->operands[0]));
    ens_buffer line = {0};
    for (size_t i = 0; i < ENS_COUNT(scene_lists); i++) {
        size_t count = scene_lists[i].count(scene);
        if (count > 0) ens_buffer_format(&call->out, "\n%s (%zu)\n", scene_lists[i].name, count);
        for (size_t j = 0; j < count; j++) {
            ens_buffer_truncate(&line, 0);
            scene_lists[i].describe(&line, scene, j);
            cli_say(call, "  %s", ens_buffer_text(&line));
        }
    }
    call->out.failed |= line.failed;
    ens_buffer_free(&line);
}

static void run_inspect(cli_call *call) {
    ens_level *level = cli_load(call, call->operands[0]);
    ens_scene *scene = cli_build(call, level, (ens_host){0});
    if (scene && call->wants_json) {
        write_scene(call, level, scene);
    } else if (scene) {
        describe_scene(call, ens_level_document(level), scene);
    }
    ens_dispose(scene);
    ens_unload(level);
}

const cli_command cli_inspect = {
    .name = "inspect",
    .operands = "FILE",
    .summary = "Show what a game would get from a level, in world space.",
    .example = "inspect level.json --json --at 100,0,-40",
    .options =
        (const cli_option[]){
            {"--json", .help = "print everything: matrices, bounds and resolved settings"},
            {0},
        },
    .shared_options = CLI_BUILDS,
    .run = run_inspect,
};
