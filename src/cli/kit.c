#include "cli/cli.h"

#include "base/math.h"
#include "base/number.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/sheet.h"
#include "format/library.h"
#include "kit/model.h"

#include <string.h>

typedef struct row {
    const char *name, *category;
    const ens_model *model; /* NULL for a bad one */
    int32_t node;
    ens_bounds bounds;
} row;

typedef ENS_ARRAY(row) row_list;

static size_t count_triangles(const row *mesh) {
    if (!mesh->model) return 0;
    if (mesh->node == ENS_WHOLE_SCENE) return mesh->model->triangle_count;
    return mesh->model->nodes[mesh->node].triangle_count;
}

/* Steps `*index` past the mesh's next clip. Of a file's clips, a node has those that move it. */
static const ens_model_clip *next_clip(const row *mesh, size_t *index) {
    ens_model_span span = ens_model_span_of(mesh->model, mesh->node);
    while (mesh->model && *index < mesh->model->clip_count) {
        const ens_model_clip *clip = &mesh->model->clips[(*index)++];
        if (mesh->node == ENS_WHOLE_SCENE || ens_clip_moves(mesh->model, clip, span)) return clip;
    }
    return NULL;
}

/* ---- As JSON ---- */

static void write_row(ens_json_writer *writer, const row *mesh) {
    ens_write_object(writer, NULL);
    ens_write_string(writer, "name", mesh->name);
    ens_write_string(writer, "category", mesh->category);
    ens_write_number(writer, "triangles", (double)count_triangles(mesh));
    cli_write_bounds(writer, mesh->bounds);
    ens_write_array(writer, "clips");
    size_t index = 0;
    for (const ens_model_clip *clip; (clip = next_clip(mesh, &index));) {
        ens_write_object(writer, NULL);
        ens_write_string(writer, "name", clip->name);
        ens_write_float(writer, "seconds", (float)clip->seconds);
        ens_write_object_end(writer);
    }
    ens_write_array_end(writer);
    ens_write_object_end(writer);
}

static void write_rows(cli_call *call, const row_list *rows) {
    ens_json_writer writer = cli_json(call);
    ens_write_object(&writer, NULL);
    ens_write_array(&writer, "meshes");
    for (size_t i = 0; i < rows->count; i++) write_row(&writer, &rows->items[i]);
    ens_write_array_end(&writer);
    cli_write_problems(&writer, &call->report);
    ens_write_object_end(&writer);
}

/* ---- As a table ---- */

enum { NAME, CATEGORY, TRIANGLES, SIZE, CLIPS, COLUMNS, WIDEST_COLUMN = 48 };

typedef struct table_line {
    const char *cells[COLUMNS];
} table_line;

static ens_number_text rounded(double metres) {
    return ens_number(round(metres * 100) / 100);
}

static const char *describe_size(ens_arena *arena, const row *mesh) {
    if (!mesh->model) return "(unreadable)";
    if (ens_bounds_is_empty(mesh->bounds)) return "(empty)";
    ens_vec3 size = ens_vec3_sub(mesh->bounds.max, mesh->bounds.min);
    return ens_arena_format(arena, "%s x %s x %s", rounded(size.x).text, rounded(size.y).text,
                            rounded(size.z).text);
}

static const char *describe_clips(ens_arena *arena, const row *mesh) {
    enum { MOST_NAMED = 4 };
    const char *text = "";
    size_t index = 0, count = 0;
    for (const ens_model_clip *clip; text && (clip = next_clip(mesh, &index)); count++) {
        if (count >= MOST_NAMED) continue;
        text = ens_arena_format(arena, "%s%s%s", text, count > 0 ? ", " : "",
                                clip->name[0] ? clip->name : "(unnamed)");
    }
    if (!text || count <= MOST_NAMED) return text;
    return ens_arena_format(arena, "%s and %zu more", text, count - MOST_NAMED);
}

static size_t width_of(const char *text) {
    return ens_utf8_length(text, strlen(text));
}

/* A column of no width is left out. */
static void say_line(cli_call *call, const table_line *line, const size_t widths[COLUMNS]) {
    ens_buffer text = {0};
    size_t gap = 0;
    for (size_t column = 0; column < COLUMNS; column++) {
        if (widths[column] == 0) continue;
        const char *cell = line->cells[column];
        size_t spare = width_of(cell) < widths[column] ? widths[column] - width_of(cell) : 0;
        if (cell[0]) ens_buffer_repeat(&text, ' ', gap + (column == TRIANGLES ? spare : 0));
        ens_buffer_add_string(&text, cell);
        gap = (cell[0] ? 0 : gap) + (column == TRIANGLES ? 0 : spare) + 2;
    }
    cli_say(call, "%s", ens_buffer_text(&text));
    call->out.failed |= text.failed;
    ens_buffer_free(&text);
}

static void say_rows(cli_call *call, const row_list *rows) {
    static const table_line heading = {
        {"Mesh", "Category", "Triangles", "Size in metres", "Clips"}};
    ens_arena *arena = &call->arena;
    table_line *lines = ENS_NEW(arena, table_line, rows->count);
    size_t widths[COLUMNS] = {0}, triangles = 0;
    for (size_t i = 0; lines && i < rows->count; i++) {
        const row *mesh = &rows->items[i];
        triangles += count_triangles(mesh);
        lines[i] = (table_line){{mesh->name, mesh->category,
                                 ens_arena_format(arena, "%zu", count_triangles(mesh)),
                                 describe_size(arena, mesh), describe_clips(arena, mesh)}};
        for (size_t column = 0; column < COLUMNS; column++) {
            if (!lines[i].cells[column]) return;
            size_t width = width_of(lines[i].cells[column]),
                   least = width_of(heading.cells[column]);
            if (width > 0 && width < least) width = least;
            if (width > WIDEST_COLUMN) width = WIDEST_COLUMN;
            if (width > widths[column]) widths[column] = width;
        }
    }
    if (!lines) return;
    if (rows->count > 0) say_line(call, &heading, widths);
    for (size_t i = 0; i < rows->count; i++) say_line(call, &lines[i], widths);
    cli_say(call, "%zu mesh%s, %zu triangle%s", rows->count, rows->count == 1 ? "" : "es",
            triangles, cli_plural(triangles));
}

/* ---- The command ---- */

/* A model file's own category comes before the name of the folder that it lies in. */
static const char *category_of(const ens_library_entry *entry, const ens_model_file *opened) {
    bool is_whole_file = entry->node == ENS_WHOLE_SCENE && opened && opened->outline.node_count > 0;
    const char *own = is_whole_file ? opened->outline.nodes[0].category : NULL;
    return own ? own : entry->category;
}

static void add_row(cli_call *call, ens_shelf *shelf, ens_library *library,
                    ens_library_entry *entry, row_list *rows) {
    cli_progress(call, "Reading %s", entry->name);
    const ens_model_file *opened;
    const ens_mesh *mesh = ens_library_mesh(shelf, library, entry, &opened);
    if (opened) ens_report_append(&call->report, &opened->problems);
    if (!mesh ||
        !ens_array_push(NULL, rows,
                        (row){entry->name, category_of(entry, opened), mesh->model, mesh->node,
                              mesh->model ? mesh->bounds : ENS_BOUNDS_EMPTY})) {
        shelf->arena.failed = true;
    }
}

/* False where there is nothing to show but problems. */
static bool find_rows(cli_call *call, ens_shelf *shelf, ens_library *library, row_list *rows) {
    const ens_model_file *file;
    ens_io status = ens_library_list(shelf, library, &file);
    if (status != ENS_IO_OK) {
        return ens_report_error(&call->report, "cannot-read", library->path,
                                "cannot read the kit: %s", ens_io_reason(status));
    }
    if (file) ens_report_append(&call->report, &file->problems);
    if (library->state != ENS_LIBRARY_LISTED) return false;
    if (!cli_has(call, "--scene")) {
        for (size_t i = 0; i < library->entries.count; i++) {
            ens_library_entry *entry = &library->entries.items[i];
            if (entry->is_listed) add_row(call, shelf, library, entry, rows);
        }
        return true;
    }
    if (!file) return cli_wrong_call(call, "--scene takes one model file, not a folder");
    const ens_model *model = file->outline.model;
    const char *name = ens_without_model_endings(&call->arena, ens_path_name(library->path));
    row whole = {name, "", model, ENS_WHOLE_SCENE, model->bounds};
    return (name && ens_array_push(NULL, rows, whole)) || ens_report_out_of_memory(&call->report);
}

static void draw_rows(cli_call *call, const row_list *rows, const char *path) {
    cli_sheet sheet = cli_sheet_begin(call, rows->count);
    for (size_t i = 0; i < rows->count; i++) {
        cli_sheet_add(&sheet, rows->items[i].name, rows->items[i].model, rows->items[i].node);
    }
    cli_sheet_finish(&sheet, path);
}

static void run_kit(cli_call *call) {
    if (!cli_check_png_name(call, "--sheet")) return;
    ens_shelf shelf = ens_shelf_make(&(ens_env){0}, ens_kit_loader());
    ens_library library = {.name = "", .path = call->operands[0], .scale = 1};
    row_list rows = {0};
    bool is_listed = find_rows(call, &shelf, &library, &rows);
    ens_string_list read = {shelf.files.present.items, shelf.files.present.count};
    if (shelf.arena.failed) {
        ens_report_out_of_memory(&call->report);
    } else if (is_listed && cli_spares(call, "--sheet", read)) {
        if (cli_has(call, "--sheet")) draw_rows(call, &rows, cli_value(call, "--sheet"));
        (call->wants_json ? write_rows : say_rows)(call, &rows);
    }
    ens_array_free(NULL, &rows);
    ens_library_free(&shelf, &library);
    ens_shelf_free(&shelf);
}

const cli_command cli_kit = {
    .name = "kit",
    .operands = "PATH",
    .summary = "List the meshes of a folder of models, or of one .glb or .gltf file.",
    .details = "The names are the ones that a piece's \"mesh\" takes.",
    .example = "kit kits/town --sheet town.png",
    .options =
        (const cli_option[]){
            {"--json", .help = "print each mesh's triangles, bounds and clips as JSON"},
            {"--scene", .help = "list a file's whole default scene as one mesh"},
            {"--sheet", "OUT.png", .help = "also draw a labelled thumbnail of each mesh"},
            {0},
        },
    .run = run_kit,
};
