/* What an edit costs beside a load: pieces are moved and moved back, as a drag does, each time
 * with the check, the rebuild and the batches. */
#define _POSIX_C_SOURCE 200809L

#include "../stopwatch.h"
#include "ensemble/kit.h"
#include "format/splice.h"

#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 101 };

static bool splice_and_rebuild(ens_level *level, ens_scene *scene, ens_splice_list splices) {
    ens_changes changes;
    return ens_level_splice(level, splices.items, splices.count, NULL) &&
           ens_level_problems(level)->errors == 0 && ens_rebuild(scene, &changes, NULL) &&
           changes.moved.count > 0 && ens_batches(scene).count > 0;
}

static ens_splice_list inverse_of(const ens_level *level, ens_splice_list splices,
                                  ens_arena *arena) {
    ens_splice *inverse = ENS_NEW(arena, ens_splice, splices.count);
    ens_buffer old = {0};
    for (size_t i = 0, added = 0, removed = 0; inverse && i < splices.count; i++) {
        ens_splice made = splices.items[i];
        ens_buffer_truncate(&old, 0);
        ens_level_text_range(level, made.at, made.removed, &old);
        inverse[i] = (ens_splice){made.at + added - removed, made.size,
                                  ens_arena_text(arena, old.bytes, old.size), old.size};
        added += made.size;
        removed += made.removed;
    }
    ens_buffer_free(&old);
    return (ens_splice_list){inverse, inverse ? splices.count : 0};
}

/* Each round takes other pieces, spread over the whole file. */
static bool move_and_undo(ens_level *level, ens_scene *scene, size_t count, size_t round) {
    size_t total = ens_json_count(ens_json_get(ens_level_document(level), "pieces"));
    ens_arena arena = {0};
    ens_edit *edits = ENS_NEW(&arena, ens_edit, count);
    for (size_t i = 0; edits && i < count; i++) {
        size_t index = (round * 7919 + i * (total / count)) % total;
        const char *path = ens_arena_format(&arena, "/pieces/%zu/at", index);
        edits[i] = (ens_edit){ENS_EDIT_SET, path, "[1.0625, 2, 3]"};
    }
    ens_splice_list move = {0};
    bool is_done = !arena.failed && ens_level_splices(level, edits, count, &arena, &move, NULL);
    ens_splice_list undo = inverse_of(level, move, &arena);
    is_done =
        is_done && splice_and_rebuild(level, scene, move) && splice_and_rebuild(level, scene, undo);
    ens_arena_free(&arena);
    return is_done;
}

static bool time_moves(ens_level *level, ens_scene *scene, size_t count, double load) {
    double times[ROUNDS];
    for (size_t round = 0; round < ROUNDS; round++) {
        double start = milliseconds();
        if (!move_and_undo(level, scene, count, round)) return false;
        times[round] = milliseconds() - start;
    }
    double first = times[0], middle = median(times, ROUNDS);
    printf("%4zu moved and undone  %8.3f ms, %.3f%% of the load; the first time %.3f ms\n", count,
           middle, 100 * middle / load, first);
    return true;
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
    bool is_done =
        ens_batches(scene).count > 0 && ens_json_get(ens_level_document(level), "pieces");
    double load = milliseconds() - start;
    printf("load and build         %8.3f ms\n", load);
    for (size_t count = 1; is_done && count <= 100; count *= 10)
        is_done = time_moves(level, scene, count, load);
    if (!is_done)
        fputs("the level needs 100 or more pieces that can move, and no errors\n", stderr);
    ens_dispose(scene);
    ens_unload(level);
    return !is_done;
}
