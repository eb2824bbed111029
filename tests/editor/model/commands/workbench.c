#include "workbench.h"

#include "base/files.h"
#include "base/report.h"
#include "base/text.h"
#include "build/scene.h"
#include "editor/model/desk.h"
#include "ensemble/kit.h"
#include "ensemble/preset_scene.h"
#include "ensemble/vocab_interactive.h"
#include "json/writer.h"

static ens_workspace *workspace;
static ens_arena kept;
static ens_report errors;

void write_cube(const char *path) {
    desk_write_cube(path, 1);
}

int workbench_enter(void **state) {
    static const char *const meshes[] = {"kit/crate.glb", "kit/wall.glb", "kit/wall-door.glb",
                                         "kit/floor.glb", "kit/tree.glb"};
    int status = test_enter_folder(state);
    for (size_t i = 0; i < ENS_COUNT(meshes); i++) write_cube(meshes[i]);
    test_write_json(
        "kit/ensemble.kit.json",
        "{'tilesets': {'road': {'grid': 2, 'tiles': [{'mesh': 'floor', 'connects': '*'}]},"
        "'room': {'tiles': [{'mesh': 'floor', 'connects': '*'}],"
        "'edges': [{'mesh': 'wall', 'side': 'N'}]}}}");
    test_write_json("ensemble.project.json",
                    "{'features': {'watcher': {'type': 'object', 'x-utility': {'family': 'game'}, "
                    "'properties': {"
                    "'target': {'type': 'string', 'x-widget': 'ref'},"
                    "'post': {'type': 'string', 'x-widget': 'point'},"
                    "'beat': {'type': 'string', 'x-widget': 'path'},"
                    "'note': {'type': 'string'},"
                    "'shifts': {'type': 'array', 'items': {'type': 'object', 'properties': {"
                    "'zone': {'type': 'string', 'x-widget': 'zone'}}}}}}},"
                    "'roles': {'guard': {'features': {'watcher': {'target': 'gate'}}}},"
                    "'zoneKinds': {'quiet': {}}}");
    return status;
}

int workbench_leave(void **state) {
    ens_workspace_free(workspace);
    workspace = NULL;
    ens_arena_free(&kept);
    ens_report_free(&errors);
    return test_leave_folder(state);
}

static const ens_workspace_desc *workbench_desc(void) {
    static const ens_preset presets[] = {
        {"scene", ens_add_scene_preset, ENS_PRESET_DEFAULT},
        {"interactive", ens_add_interactive_vocab, ENS_PRESET_DEFAULT}};
    static const ens_workspace_desc desc = {.load = {.presets = presets, .preset_count = 2}};
    return &desc;
}

ens_workspace *open_file(const char *path) {
    ens_workspace_free(workspace);
    workspace = ens_workspace_make(workbench_desc());
    assert_true(ens_open_level(workspace, path));
    assert_int_equal(ens_workspace_state(workspace), ENS_LEVEL_OPEN);
    return workspace;
}

ens_workspace *open_pieces(const char *pieces, const char *members) {
    ens_buffer lines = {0};
    for (; *pieces; pieces++) {
        ens_buffer_add_char(&lines, *pieces);
        if (*pieces == '\n') ens_buffer_add_string(&lines, "    ");
    }
    test_write_json("level.json",
                    "{\n  'name': 'level',\n  " KIT ",\n  'pieces': [%s%s%s]%s%s\n}\n",
                    lines.size ? "\n    " : "", ens_buffer_text(&lines), lines.size ? "\n  " : "",
                    members[0] ? ",\n  " : "", members);
    ens_buffer_free(&lines);
    return open_file("level.json");
}

ens_item piece_of(const char *id) {
    ens_item piece = ens_item_find(workspace, ENS_ITEM_PIECE, id);
    assert_int_equal(piece.kind, ENS_ITEM_PIECE);
    return piece;
}

void select_ids(const char *ids) {
    ens_select(workspace, (ens_item_list){0}, ENS_SELECT_ONLY);
    for (char *id = strtok(ens_arena_string(&kept, ids), " "); id; id = strtok(NULL, " ")) {
        ens_item_kind kind = ENS_ITEM_PIECE;
        if (ens_starts_with(id, "point:")) kind = ENS_ITEM_POINT;
        if (ens_starts_with(id, "zone:")) kind = ENS_ITEM_ZONE;
        if (ens_starts_with(id, "path:")) kind = ENS_ITEM_PATH;
        ens_item item =
            ens_item_find(workspace, kind, kind == ENS_ITEM_PIECE ? id : strchr(id, ':') + 1);
        assert_int_equal(item.kind, kind);
        ens_select(workspace, (ens_item_list){&item, 1}, ENS_SELECT_ADD);
    }
}

const char *selected_ids(void) {
    ens_item_list selection = ens_selection(workspace);
    const char *ids = "";
    for (size_t i = 0; i < selection.count; i++)
        ids = ens_arena_format(&kept, "%s%s%s", ids, i ? " " : "", selection.items[i].key);
    return ids;
}

static const char *swapped(const char *text, size_t size, char from, char to) {
    char *copy = ens_arena_text(&kept, text, size);
    for (char *at = copy; (at = strchr(at, from));) *at = to;
    return copy;
}

const char *last_log(void) {
    size_t count = ens_log_count(workspace);
    const char *text = count ? ens_log_at(workspace, count - 1).text : "";
    return swapped(text, strlen(text), '"', '\'');
}

const char *with_double_quotes(const char *text) {
    return swapped(text, strlen(text), '\'', '"');
}

const char *shown_text(void) {
    size_t size = 0;
    const char *text = ens_workspace_text(workspace, &size);
    return swapped(text, size, '"', '\'');
}

const char *text_of(const char *path) {
    ens_buffer bytes = {0};
    ens_io status = ens_file_read(ens_workspace_env(workspace), path, &bytes);
    const char *text = swapped(ens_buffer_text(&bytes), bytes.size, '"', '\'');
    ens_buffer_free(&bytes);
    return status == ENS_IO_OK ? text : "no file";
}

const ens_report *level_errors(void) {
    const ens_report *problems = ens_workspace_problems(workspace);
    ens_report_free(&errors);
    for (size_t i = 0; i < problems->count; i++) {
        if (problems->problems[i].severity == ENS_ERROR)
            ens_report_add(&errors, &problems->problems[i]);
    }
    return &errors;
}

/* ---- Scenes as text ---- */

typedef struct scene_lines {
    ENS_ARRAY(char *) lines;
    ens_buffer line;
    double steps;
    const char *prefix;
} scene_lines;

static void add_numbers(scene_lines *out, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        /* The odd offset keeps round numbers off the edge between two results. */
        ens_buffer_format(&out->line, " %.0f", floor(numbers[i] * out->steps + 0.4321) + 0.0);
    }
}

static void add_vec3(scene_lines *out, ens_vec3 v) {
    add_numbers(out, (const double[]){v.x, v.y, v.z}, 3);
}

static void end_line(scene_lines *out, const ens_json *values) {
    if (values) ens_write_value(&(ens_json_writer){&out->line, .canonical = true}, NULL, values);
    char *line = ens_arena_string(&kept, ens_buffer_text(&out->line));
    size_t length = strlen(out->prefix);
    for (char *at = line; length > 0 && (at = strstr(at, out->prefix));)
        memmove(at, at + length, strlen(at + length) + 1);
    assert_true(ens_array_push(NULL, &out->lines, line));
    ens_buffer_truncate(&out->line, 0);
}

static void add_piece_lines(scene_lines *out, ens_scene *scene) {
    for (size_t i = 0; i < ens_piece_count(scene); i++) {
        ens_piece_info piece = ens_describe(scene, ens_piece_at(scene, i));
        const char *parent = ens_describe(scene, piece.parent).id;
        char model[ENS_MAX_PATH] = "";
        if (piece.mesh && piece.mesh->path) ens_file_resolve(NULL, piece.mesh->path, model);
        ens_buffer_format(&out->line, "piece %s on %s as %s of %s", piece.id, parent ? parent : "-",
                          piece.role ? piece.role : "-", model);
        if (piece.mesh) add_numbers(out, &piece.mesh->scale, 1);
        add_numbers(out, piece.matrix.m, 15);
        for (size_t j = 0; j < piece.subsystem_count; j++) {
            const ens_json *features = piece.subsystems[j].features;
            if (features) ens_write_value(&(ens_json_writer){.out = &out->line}, NULL, features);
        }
        end_line(out, piece.features);
    }
}

static void add_marker_lines(scene_lines *out, ens_scene *scene) {
    for (size_t i = 0; i < ens_point_count(scene); i++) {
        const ens_point *point = ens_point_at(scene, i);
        ens_buffer_format(&out->line, "point %s %s", point->id, point->kind);
        add_vec3(out, point->at);
        add_vec3(out, point->forward);
        end_line(out, point->meta);
    }
    for (size_t i = 0; i < ens_zone_count(scene); i++) {
        const ens_zone *zone = ens_zone_at(scene, i);
        ens_buffer_format(&out->line, "zone %s %s", zone->id, zone->kind);
        add_vec3(out, zone->at);
        add_numbers(out, &zone->radius, 1);
        /* A mirrored box is the same box, so each edge is told by its products. */
        for (size_t j = 0; zone->radius == 0 && j < 3; j++) {
            ens_vec3 edge = ens_mat4_column(&zone->matrix, j);
            add_vec3(out, ens_vec3_scale(edge, edge.x + 2 * edge.y + 3 * edge.z));
        }
        end_line(out, zone->values);
    }
    for (size_t i = 0; i < ens_path_count(scene); i++) {
        const ens_path *path = ens_path_at(scene, i);
        ens_buffer_format(&out->line, "path %s %s", path->id, path->kind);
        for (size_t j = 0; j < path->point_count; j++) add_vec3(out, path->points[j]);
        end_line(out, path->values);
    }
    for (size_t i = 0; i < ens_link_count(scene); i++) {
        const ens_link *link = ens_link_at(scene, i);
        ens_buffer_format(&out->line, "link %s %s %s", link->from, link->to, link->kind);
        end_line(out, link->values);
    }
}

static const char *lines_of(ens_scene *scene, int decimals, const char *prefix) {
    scene_lines out = {.steps = pow(10, decimals), .prefix = prefix};
    add_piece_lines(&out, scene);
    add_marker_lines(&out, scene);
    ens_sort(out.lines.items, out.lines.count, sizeof(char *), ens_compare_strings);
    for (size_t i = 0; i < out.lines.count; i++)
        ens_buffer_format(&out.line, "%s\n", out.lines.items[i]);
    const char *text = ens_arena_string(&kept, ens_buffer_text(&out.line));
    ens_buffer_free(&out.line);
    ens_array_free(NULL, &out.lines);
    return text;
}

const char *built_lines(int decimals, const char *prefix) {
    return lines_of(ens_workspace_scene(workspace), decimals, prefix);
}

const char *fresh_lines(int decimals, const char *prefix) {
    ens_load_desc desc = workbench_desc()->load;
    desc.path = ens_workspace_path(workspace);
    desc.env = *ens_workspace_env(workspace);
    desc.models = ens_kit_loader();
    desc.preview = ens_shows_preview(workspace);
    const ens_build_desc *built = &ens_workspace_scene(workspace)->desc;
    ens_level *level = ens_load(&desc, NULL);
    ens_scene *scene = ens_build(
        level, &(ens_build_desc){.insertion = built->insertion, .samplers = built->samplers}, NULL);
    assert_non_null(scene);
    const char *text = lines_of(scene, decimals, prefix);
    ens_dispose(scene);
    ens_unload(level);
    return text;
}

void assert_same_lines(const char *actual, const char *expected, const char *file, int line) {
    size_t start = 0, at = 0;
    for (; actual[at] && actual[at] == expected[at]; at++) {
        if (actual[at] == '\n') start = at + 1;
    }
    if (actual[at] == expected[at]) return;
    print_error("got:  %.*s\nnot:  %.*s\n", (int)strcspn(actual + start, "\n"), actual + start,
                (int)strcspn(expected + start, "\n"), expected + start);
    _fail(file, line);
}
