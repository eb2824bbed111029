/* Our side of the hierarchy benchmark, through the public API. See run.mjs. */
#define _POSIX_C_SOURCE 200809L

#include "base/math.h"
#include "base/number.h"
#include "base/text.h"
#include "ensemble/store.h"
#include "json/document.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 15, MOVES_A_ROUND = 2000 };

/* Of the processor: rounds this short would otherwise time whatever else the machine runs. */
static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static int compare_times(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

static void print_median(double times[ROUNDS]) {
    ens_sort(times, ROUNDS, sizeof *times, compare_times);
    printf("{\"milliseconds\": %s}\n", ens_number(times[ROUNDS / 2]).text);
}

static bool write_matrices(const ens_world *world, const ens_entity *nodes, size_t count,
                           const char *path) {
    FILE *file = fopen(path, "wb");
    bool written = file != NULL;
    for (size_t i = 0; written && i < count; i++) {
        ens_mat4 matrix;
        written = ens_entity_matrix(world, nodes[i], &matrix) &&
                  fwrite(&matrix, sizeof matrix, 1, file) == 1;
    }
    return file && fclose(file) == 0 && written;
}

/* Each round moves the first node, which is the root, or else every node, in one transaction. */
static bool time_tree(ens_world *world, bool moves_all, const char *output, ens_report *report) {
    size_t count = ens_entity_count(world), moved = moves_all ? count : 1;
    ens_entity *nodes = ens_alloc(NULL, count, sizeof *nodes);
    ens_pose *poses = ens_alloc(NULL, count, sizeof *poses);
    ens_op *ops = ens_alloc(NULL, count, sizeof *ops);
    bool works = count > 0 && nodes && poses && ops;
    if (works) ens_find_entities(world, NULL, nodes, count);
    for (size_t i = 0; works && i < count; i++) {
        works = ens_get_component(world, nodes[i], ENS_TRANSFORM, &poses[i]);
        ops[i] = (ens_op){ENS_OP_SET, ENS_TRANSFORM, .entity = nodes[i], .value = &poses[i]};
    }
    double times[ROUNDS];
    for (int round = 0; works && round < ROUNDS; round++) {
        double start = milliseconds();
        for (size_t i = 0; i < moved; i++) poses[i].at.x += 0.25;
        works = ens_transact(world, ops, moved, report);
        times[round] = milliseconds() - start;
    }
    works = works && write_matrices(world, nodes, count, output);
    if (works) print_median(times);
    ens_free(NULL, ops);
    ens_free(NULL, poses);
    ens_free(NULL, nodes);
    return works;
}

/* The world is groups of ten: a root, and nine leaves. */
static bool time_leaf(ens_world *world, size_t count, ens_report *report) {
    ens_pose pose = {{1, 2, 3}, ENS_QUAT_IDENTITY, {1, 1, 1}};
    ens_entity leaf = {0};
    for (size_t i = 0; i < count; i++) {
        char id[24], parent[24];
        snprintf(id, sizeof id, "%zu", i);
        snprintf(parent, sizeof parent, "%zu", i - i % 10);
        ens_op ops[] = {
            {ENS_OP_CREATE, .id = id},
            {ENS_OP_SET, ENS_TRANSFORM, .value = &pose},
            {ENS_OP_SET, ENS_PLACE_MEMBERSHIP, .value = &(ens_place_membership){"hall"}},
            {ENS_OP_SET, ENS_PARENT, .value = &(ens_parent){parent}},
        };
        if (!ens_transact(world, ops, i % 10 ? 4 : 3, report)) return false;
        if (i % 10 && i <= count / 2) leaf = ens_find_entity(world, id);
    }
    double times[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        double start = milliseconds();
        for (int move = 0; move < MOVES_A_ROUND; move++) {
            pose.at.x = move;
            if (!ens_set_component(world, leaf, ENS_TRANSFORM, &pose, report)) return false;
        }
        times[round] = (milliseconds() - start) / MOVES_A_ROUND;
    }
    ens_mat4 matrix;
    if (!ens_entity_matrix(world, leaf, &matrix) || matrix.m[12] != pose.at.x + 1) return false;
    print_median(times);
    return true;
}

int main(int argc, char **argv) {
    ens_report report = {0};
    ens_world *world = ens_world_make(NULL);
    bool works = false;
    if (argc == 3 && ens_same(argv[1], "leaf")) {
        works = time_leaf(world, strtoul(argv[2], NULL, 10), &report);
    } else if (argc == 4) {
        ens_json_doc *doc = ens_json_load(&(ens_env){0}, argv[2], &report);
        works = doc && ens_restore(world, doc->text.bytes, doc->text.size, &report);
        ens_json_free(doc);
        works = works && time_tree(world, ens_same(argv[1], "all"), argv[3], &report);
    } else {
        fputs("usage: bench_hierarchy root|all SNAPSHOT MATRICES, or: leaf COUNT\n", stderr);
    }
    if (report.count > 0) fprintf(stderr, "%s\n", report.problems[0].summary);
    ens_world_free(world);
    ens_report_free(&report);
    return !works;
}
