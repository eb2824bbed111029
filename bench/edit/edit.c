/* What an edit costs beside a load. Pieces are moved, each time with the check, the rebuild and the
 * batches, and in the end the scene must be the one that a load of the edited text gives. */
#define _POSIX_C_SOURCE 200809L

#include "../stopwatch.h"
#include "base/arena.h"
#include "ensemble/kit.h"
#include "format/splice.h"

#include <stdio.h>
#include <string.h>

enum { ROUNDS = 101 };

/* Each round takes other pieces, spread over the whole file. */
static bool move_pieces(ens_level *level, ens_scene *scene, size_t count, size_t round) {
    size_t total = ens_json_count(ens_json_get(ens_level_document(level), "pieces"));
    ens_arena arena = {0};
    ens_edit *edits = ENS_NEW(&arena, ens_edit, count);
    for (size_t i = 0; edits && total >= count && i < count; i++) {
        size_t index = (round * 7919 + i * (total / count)) % total;
        edits[i] = (ens_edit){ENS_EDIT_SET, ens_arena_format(&arena, "/pieces/%zu/at", index),
                              ens_arena_format(&arena, "[%zu.0625, %zu, 3]", round, count)};
    }
    ens_changes changes;
    bool is_done = total >= count && !arena.failed && ens_level_edit(level, edits, count, NULL) &&
                   ens_level_problems(level)->errors == 0 && ens_rebuild(scene, &changes, NULL) &&
                   changes.moved.count == count && ens_batches(scene).count > 0;
    ens_arena_free(&arena);
    return is_done;
}

static bool time_moves(ens_level *level, ens_scene *scene, size_t count) {
    double times[ROUNDS];
    for (size_t round = 0; round < ROUNDS; round++) {
        double start = milliseconds();
        if (!move_pieces(level, scene, count, round)) return false;
        times[round] = milliseconds() - start;
    }
    printf("%s{\"count\": %zu, \"first\": %f, ", count > 1 ? ", " : "", count, times[0]);
    printf("\"median\": %f}", median(times, ROUNDS));
    return true;
}

static bool are_same_batches(ens_batch_list a, ens_batch_list b) {
    if (a.count != b.count) return false;
    for (size_t i = 0; i < a.count; i++) {
        size_t size = a.items[i].count * sizeof(float[16]);
        if (a.items[i].count != b.items[i].count ||
            memcmp(a.items[i].matrices, b.items[i].matrices, size) != 0)
            return false;
    }
    return true;
}

static bool matches_a_fresh_load(ens_load_desc desc, ens_level *level, ens_scene *scene) {
    desc.text = ens_level_text(level, &desc.text_size);
    ens_level *fresh = desc.text ? ens_load(&desc, NULL) : NULL;
    ens_scene *fresh_scene = ens_build(fresh, NULL, NULL);
    bool is_same = fresh_scene && are_same_batches(ens_batches(scene), ens_batches(fresh_scene));
    ens_dispose(fresh_scene);
    ens_unload(fresh);
    return is_same;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: bench_edit LEVEL\n", stderr);
        return 2;
    }
    ens_load_desc desc = {.path = argv[1], .models = ens_kit_loader()};
    double start = milliseconds();
    ens_level *level = ens_load(&desc, NULL);
    ens_scene *scene = ens_build(level, NULL, NULL);
    bool is_moved = ens_batches(scene).count > 0;
    printf("{\"load\": %f, \"moves\": [", milliseconds() - start);
    for (size_t count = 1; is_moved && count <= 100; count *= 10)
        is_moved = time_moves(level, scene, count);
    puts("]}");

    bool agrees = is_moved && matches_a_fresh_load(desc, level, scene);
    if (!agrees) {
        fputs(is_moved ? "the edited scene differs from a fresh load of its text\n"
                       : "the level needs 100 or more pieces that can move, and no errors\n",
              stderr);
    }
    ens_dispose(scene);
    ens_unload(level);
    return !agrees;
}
