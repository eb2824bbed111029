#include "support/levels.h"

#include "base/files.h"
#include "base/report.h"

#include <unistd.h>

typedef struct text_model {
    ens_buffer text;
    ens_outline_node nodes[32];
} text_model;

static void close_text_model(void *open_count, void *model) {
    ens_buffer text = ((text_model *)model)->text;
    ens_free(&text.alloc, model);
    ens_buffer_free(&text);
    if (open_count) --*(int *)open_count;
}

static bool open_text_model(void *open_count, const ens_env *env, const char *path,
                            ens_outline *outline, ens_report *report) {
    text_model *model = ens_alloc_zeroed(&env->alloc, 1, sizeof *model);
    if (!model) return ens_report_out_of_memory(report);
    if (open_count) ++*(int *)open_count;
    model->text.alloc = env->alloc;
    *outline = (ens_outline){.model = model, .nodes = model->nodes};
    bool is_read = ens_file_load(env, path, &model->text, report);
    int32_t last_at_depth[8] = {-1};
    char *rest = NULL;
    for (char *line = is_read ? strtok_r(model->text.bytes, "\n", &rest) : NULL; line && is_read;
         line = strtok_r(NULL, "\n", &rest)) {
        size_t depth = strspn(line, " ");
        char mark = line[depth];
        is_read = strchr("+-*", mark) || ens_report_error(report, "bad-model", path, "no node");
        last_at_depth[depth + 1] = (int32_t)outline->node_count;
        model->nodes[outline->node_count++] = (ens_outline_node){
            line + depth + 1, last_at_depth[depth], mark != '-', mark == '*' ? "props" : NULL};
    }
    if (!is_read) close_text_model(open_count, model);
    return is_read;
}

static ens_bounds measure_text_model(void *open_count, void *model, int32_t node) {
    (void)open_count;
    (void)model;
    (void)node;
    return (ens_bounds){{-0.5, 0, -0.5}, {0.5, 1, 0.5}};
}

ens_model_loader test_loader(int *open_count) {
    return (ens_model_loader){open_text_model, measure_text_model, close_text_model, open_count};
}

static void write_with_quotes(const char *path, ens_buffer *text) {
    for (size_t i = 0; i < text->size; i++) {
        if (text->bytes[i] == '\'') text->bytes[i] = '"';
    }
    test_write(path, ens_buffer_text(text));
    ens_buffer_free(text);
}

void test_write_json(const char *path, const char *format, ...) {
    ens_buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    ens_buffer_vformat(&text, format, arguments);
    va_end(arguments);
    write_with_quotes(path, &text);
}

void test_write_level(const char *format, ...) {
    if (access("kit", F_OK) != 0) {
        test_write("kit/crate.glb", "+crate");
        test_write("kit/pump.glb", "-pump\n +MainValve_collideBox\n +SpareValve\n +ValveHouse");
    }
    ens_buffer text = {0};
    ens_buffer_add_string(&text,
                          "{'name': 'test', 'libraries': [{'name': 'kit', 'url': 'kit'}],\n");
    va_list arguments;
    va_start(arguments, format);
    ens_buffer_vformat(&text, format, arguments);
    va_end(arguments);
    ens_buffer_add_string(&text, "}\n");
    write_with_quotes("level.json", &text);
}

ens_level *test_load(const ens_registry *registry, ens_report *report) {
    ens_load_desc desc = {.path = "level.json", .registry = registry, .models = test_loader(NULL)};
    return ens_load(&desc, report);
}

test_path test_joined(ens_string_list list) {
    test_path joined = {""};
    for (size_t i = 0; i < list.count; i++) {
        size_t length = strlen(joined.text);
        snprintf(joined.text + length, sizeof joined.text - length, "%s%s", i ? " " : "",
                 list.items[i]);
    }
    return joined;
}
