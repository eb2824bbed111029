/* A town of turned copies of one model: the time to build it, to query it, and to move a door. */
#include "base/math.h"
#include "ensemble/collision.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { QUERIES = 100000, DOORS = 10, TICKS = 2000 };

/* Of the processor, so that whatever else the machine runs is left out. */
static double microseconds(void) {
    return (double)clock() * 1e6 / CLOCKS_PER_SEC;
}

static double between(uint64_t *seed, double low, double high) {
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    return low + (high - low) * (double)(*seed >> 11) * 0x1p-53;
}

typedef struct town {
    ens_world *world;
    ens_collision *collision;
    double side; /* in metres */
    ens_entity doors[DOORS];
    uint64_t seed;
} town;

static ens_pose some_pose(town *t) {
    ens_pose pose = {.scale = {1, 1, 1}};
    pose.at.x = between(&t->seed, 0, t->side);
    pose.at.z = between(&t->seed, 0, t->side);
    pose.rotation = ens_quat_about((ens_vec3){0, 1, 0}, between(&t->seed, 0, 360));
    return pose;
}

static bool add_piece(town *t, size_t index, ens_report *report) {
    char id[32];
    snprintf(id, sizeof id, "piece %zu", index);
    ens_pose pose = some_pose(t);
    ens_collider collider = {index < DOORS ? "bounds" : "", true, .groups = 1, .mask = 1};
    const ens_op ops[] = {
        {ENS_OP_CREATE, .id = id},
        {ENS_OP_SET, ENS_TRANSFORM, .value = &pose},
        {ENS_OP_SET, ENS_PLACE_MEMBERSHIP, .value = &(ens_place_membership){"scene"}},
        {ENS_OP_SET, ENS_RENDER_MESH, .value = &(ens_render_mesh){.asset_id = "model"}},
        {ENS_OP_SET, ENS_COLLIDER, .value = &collider},
    };
    if (!ens_transact(t->world, ops, sizeof ops / sizeof *ops, report)) return false;
    if (index < DOORS) t->doors[index] = ens_find_entity(t->world, id);
    return true;
}

static void time_queries(town *t, const char *name, bool is_ray) {
    size_t hits = 0;
    double start = microseconds();
    for (size_t i = 0; i < QUERIES; i++) {
        ens_pose pose = some_pose(t);
        ens_mat4 frame = ens_mat4_from_pose(&pose);
        ens_vec3 way = ens_mat4_column(&frame, 0), at = pose.at;
        ens_ray ray = {{at.x, 1, at.z}, .direction = way};
        ens_capsule capsule = {{at.x, 0.3, at.z}, {at.x, 1.5, at.z}, 0.3};
        hits += is_ray ? ens_collide_ray(t->collision, NULL, &ray, NULL)
                       : ens_collide_sweep(t->collision, NULL, &capsule, way, NULL);
    }
    printf("%-32s %8.2f µs (%zu%% hit)\n", name, (microseconds() - start) / QUERIES,
           100 * hits / QUERIES);
}

static bool time_all(town *t, ens_report *report) {
    double start = microseconds();
    t->collision = ens_collision_make(t->world, report);
    if (!ens_collision_update(t->collision, NULL, report)) return false;
    printf("%-32s %8.2f ms\n", "Build", (microseconds() - start) / 1000);
    time_queries(t, "A level ray", true);
    time_queries(t, "A sweep of a player, 1 m", false);

    start = microseconds();
    for (size_t tick = 0; tick < TICKS; tick++) {
        for (size_t i = 0; i < DOORS; i++) {
            ens_pose pose = some_pose(t);
            if (!ens_set_component(t->world, t->doors[i], ENS_TRANSFORM, &pose, report))
                return false;
        }
        if (!ens_collision_update(t->collision, NULL, report)) return false;
    }
    printf("%-32s %8.2f µs\n", "Moving ten boxes, and an update", (microseconds() - start) / TICKS);
    return true;
}

int main(int count, char **words) {
    size_t pieces = count == 3 ? strtoul(words[2], NULL, 10) : 0;
    if (pieces < DOORS) {
        fputs("usage: bench_collision MODEL PIECES, with 10 pieces or more\n", stderr);
        return 2;
    }
    ens_report report = {0};
    ens_model *model = ens_model_load(&(ens_model_desc){.path = words[1]}, &report);
    town t = {ens_world_make(NULL), .seed = 1};
    bool is_fine =
        model && ens_define_mesh(t.world, "model", &(ens_mesh_desc){.model = model}, &report);
    if (is_fine) {
        ens_vec3 size = ens_vec3_sub(model->bounds.max, model->bounds.min);
        t.side = 2 * fmax(size.x, size.z) * sqrt((double)pieces);
        printf("%zu pieces of %zu triangles\n", pieces, model->triangle_count);
    }
    for (size_t i = 0; is_fine && i < pieces; i++) is_fine = add_piece(&t, i, &report);
    is_fine = is_fine && time_all(&t, &report);
    for (size_t i = 0; i < report.count; i++) fprintf(stderr, "%s\n", report.problems[i].summary);
    ens_collision_free(t.collision);
    ens_world_free(t.world);
    ens_model_release(model);
    ens_report_free(&report);
    return is_fine ? 0 : 1;
}
