/* Our side of the load benchmark: one timed load, reported as JSON. See run.mjs. */
#define _POSIX_C_SOURCE 200809L

#include "../stopwatch.h"
#include "base/text.h"
#include "ensemble/kit.h"
#include "json/writer.h"

#include <stdio.h>
#include <stdlib.h>

/* 0 where there is no /proc. getrusage would count the parent's memory from before the exec. */
static double peak_bytes(void) {
    FILE *status = fopen("/proc/self/status", "r");
    if (!status) return 0;
    char line[256];
    long kibibytes = 0;
    while (fgets(line, sizeof line, status)) {
        if (ens_starts_with(line, "VmHWM:")) kibibytes = strtol(line + sizeof "VmHWM", NULL, 10);
    }
    fclose(status);
    return (double)kibibytes * 1024;
}

static void write_batch(ens_json_writer *writer, const ens_batch *batch) {
    double sums[16] = {0};
    for (size_t i = 0; i < 16 * batch->count; i++) sums[i % 16] += batch->matrices[i];
    ens_write_object(writer, batch->mesh->name);
    ens_write_number(writer, "count", (double)batch->count);
    ens_write_numbers(writer, "sums", sums, 16);
    ens_write_object_end(writer);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: bench_load LEVEL\n", stderr);
        return 2;
    }
    ens_report report = {0};
    ens_load_desc desc = {.path = argv[1], .models = ens_kit_loader()};

    double start_bytes = peak_bytes();
    double start = milliseconds();
    ens_level *level = ens_load(&desc, &report);
    double loaded = milliseconds();
    ens_scene *scene = ens_build(level, NULL, &report);
    ens_batch_list batches = ens_batches(scene);
    double built = milliseconds();

    ens_buffer out = {0};
    ens_json_writer writer = {.out = &out};
    ens_write_object(&writer, NULL);
    ens_write_number(&writer, "milliseconds", built - start);
    ens_write_number(&writer, "readMilliseconds", loaded - start);
    ens_write_number(&writer, "startBytes", start_bytes);
    ens_write_number(&writer, "peakBytes", peak_bytes());
    ens_write_object(&writer, "meshes");
    for (size_t i = 0; i < batches.count; i++) write_batch(&writer, &batches.items[i]);
    ens_write_object_end(&writer);
    ens_write_object_end(&writer);
    puts(ens_buffer_text(&out));

    /* Even a warning means that the level was not the one that we meant to time. */
    if (report.count > 0) fprintf(stderr, "%s\n", report.problems[0].summary);
    int status = report.count > 0 || report.errors > 0 || out.failed;
    ens_buffer_free(&out);
    ens_dispose(scene);
    ens_unload(level);
    ens_report_free(&report);
    return status;
}
