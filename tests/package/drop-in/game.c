/* A game made of the two drop-in files, in what C and C++ share.
 *
 *     game LEVEL           prints each piece's id and matrix, and any problems
 *     game --decode IMAGE  prints its size, or why it cannot */
#include "ensemble.h"

#include <stdio.h>
#include <string.h>

static void print_level(const char *path, ens_report *report) {
    static const ens_preset presets[] = {
        {"scene", ens_add_scene_vocab, ENS_PRESET_DEFAULT},
        {"interactive", ens_add_interactive_vocab, ENS_PRESET_DEFAULT},
        {"combat", ens_add_combat_vocab, ENS_PRESET_OPTIONAL},
    };
    ens_load_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.path = path;
    desc.models = ens_kit_loader();
    desc.presets = presets;
    desc.preset_count = sizeof presets / sizeof presets[0];
    ens_level *level = ens_load(&desc, report);
    ens_scene *scene = ens_build(level, NULL, report);
    for (size_t i = 0; i < ens_piece_count(scene); i++) {
        ens_piece_info piece = ens_describe(scene, ens_piece_at(scene, i));
        printf("%s", piece.id);
        for (size_t j = 0; j < 16; j++) printf("\t%.17g", piece.matrix.m[j]);
        putchar('\n');
    }
    ens_dispose(scene);
    ens_unload(level);
}

static void print_image(const char *path, ens_report *report) {
    char bytes[4096];
    FILE *file = fopen(path, "rb");
    if (!file) return;
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    ens_pixels pixels = ens_pixels_decode(NULL, path, bytes, size, report);
    if (pixels.rgba) printf("%d by %d\n", pixels.width, pixels.height);
    ens_pixels_free(&pixels);
}

int main(int count, char **words) {
    ens_report report;
    memset(&report, 0, sizeof report);
    if (count == 2) print_level(words[1], &report);
    if (count == 3) print_image(words[2], &report);
    for (size_t i = 0; i < report.count; i++) fprintf(stderr, "%s\n", report.problems[i].summary);
    int status = report.errors > 0;
    ens_report_free(&report);
    return status;
}
