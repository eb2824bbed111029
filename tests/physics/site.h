/* Seeded levels of the real kits, and a judge of where a capsule may be in them. The judge takes
 * its triangles straight from the models, and shares no code with collision or the character. */
#ifndef TEST_PHYSICS_SITE_H
#define TEST_PHYSICS_SITE_H

#include "judge.h"

#include "base/buffer.h"
#include "ensemble/collision.h"
#include "ensemble/world_live.h"
#include "ensemble/world_pack.h"
#include "support/levels.h"

/* The floor runs from 0 to SIDE metres in X and Z, inside walls that nothing can jump. A terrace
 * lies along the north wall, too high to jump onto, with stairs at x = STAIRS_X. */
enum { SIDE = 20, STAIRS_X = 5, MOST_DRAWS = 64 };

typedef struct boxed_face {
    face corners;
    double low, high; /* in Y */
} boxed_face;

typedef struct site {
    double terrace_height, stairs_foot_z;
    ens_buffer pieces;
    int piece_count;

    ens_world_doc *doc;
    ens_live *live;
    ens_collision *collision;
    /* For each square metre, the faces whose bounds come within half a metre of it. */
    ENS_ARRAY(boxed_face) near[SIDE][SIDE];
} site;

/* ---- Levels --------------------------------------------------------------------------------- */

static inline void add_piece(site *s, const char *mesh, ens_vec3 at, ens_vec3 rot, ens_vec3 scale) {
    ens_buffer_format(&s->pieces,
                      "%s{'id':'p%d','mesh':'%s','at':[%g,%g,%g],'rot':[%g,%g,%g],"
                      "'scale':[%g,%g,%g]}",
                      s->piece_count ? "," : "", s->piece_count, mesh, at.x, at.y, at.z, rot.x,
                      rot.y, rot.z, scale.x, scale.y, scale.z);
    s->piece_count++;
}

static inline void add_plain(site *s, const char *mesh, double x, double y, double z, double yaw) {
    add_piece(s, mesh, (ens_vec3){x, y, z}, (ens_vec3){0, yaw, 0}, (ens_vec3){1, 1, 1});
}

static inline void add_walls(site *s, const char *mesh, double offset, double stretch) {
    ens_vec3 scale = {1, stretch, 1};
    for (int i = -1; i <= SIDE + 1; i += 2) {
        add_piece(s, mesh, (ens_vec3){i, 0, -offset}, (ens_vec3){0, 0, 0}, scale);
        add_piece(s, mesh, (ens_vec3){i, 0, SIDE + offset}, (ens_vec3){0, 180, 0}, scale);
        add_piece(s, mesh, (ens_vec3){-offset, 0, i}, (ens_vec3){0, 90, 0}, scale);
        add_piece(s, mesh, (ens_vec3){SIDE + offset, 0, i}, (ens_vec3){0, -90, 0}, scale);
    }
}

/* Anywhere but before the stairs, and free to overlap. Some are tipped, stretched or mirrored. */
static inline void strew(site *s, const char *const *meshes, size_t kinds, size_t count,
                         test_random *random) {
    for (size_t i = 0; i < count; i++) {
        ens_vec3 at = {0}, rot = {0}, scale = {1, 1, 1};
        do {
            at.x = test_between(random, 1, SIDE - 1);
            at.z = test_between(random, 5, SIDE - 1);
        } while (at.x < STAIRS_X + 4 && at.z < s->stairs_foot_z + 4);
        rot.y = test_between(random, 0, 360);
        if (test_below(random, 3) == 0) rot.x = test_between(random, 0, 50);
        if (test_below(random, 3) == 0) scale.x = -test_between(random, 0.6, 1.2);
        add_piece(s, meshes[i % kinds], at, rot, scale);
    }
}

/* At twice the kit's size: 2 m cells, steps of 0.3 m, and a floor of no thickness over nothing. */
static inline void lay_dungeon(site *s, test_random *random) {
    static const char *const props[] = {
        "wall",           "stairs",       "barrel",    "wall-opening", "chest",
        "column",         "rocks",        "gate",      "stones",       "trap",
        "wood-structure", "wood-support", "wall-half", "wall-narrow",  "coin"};
    s->terrace_height = 1.8;
    s->stairs_foot_z = 6;
    for (int x = -1; x <= SIDE + 1; x += 2) {
        for (int z = -1; z <= SIDE + 1; z += 2) {
            const char *floor = test_below(random, 4) ? "floor" : "floor-detail";
            add_plain(s, z < 4 ? "dirt" : floor, x, 0, z, 90.0 * (double)test_below(random, 4));
        }
    }
    add_walls(s, "wall", 1, 9);
    add_plain(s, "stairs", STAIRS_X, 0, 5, 0);
    strew(s, props, ENS_COUNT(props), 24, random);
}

/* A fort's yard with a ship sunk in it to the deck. Its stairs are open: a platform for each step.
 */
static inline void lay_cove(site *s, test_random *random) {
    static const char *const ships[] = {"ship-wreck", "ship-pirate-small", "ship-medium"};
    static const char *const props[] = {
        "rocks-a",         "barrel",         "structure-platform-dock",
        "boat-row-large",  "cannon-mobile",  "palm-bend",
        "crate",           "hole",           "patch-grass-foliage",
        "platform-planks", "rocks-sand-c",   "chest",
        "castle-gate",     "structure-roof", "patch-sand",
        "grass-patch",     "crate-bottles",  "structure-platform"};
    s->terrace_height = 2.2;
    s->stairs_foot_z = 7.5;
    add_piece(s, "patch-sand", (ens_vec3){SIDE / 2.0, -0.25, SIDE / 2.0}, (ens_vec3){0},
              (ens_vec3){9, 1, 9});
    add_walls(s, "castle-wall", 1.4, 5);
    for (int i = 0; i < 8; i++) add_plain(s, "structure", 1.25 + 2.5 * i, 0, 1.25, 0);
    for (int i = 0; i < 7; i++) add_plain(s, "platform", STAIRS_X, 0.28 * i, 6.25 - 0.45 * i, 90);
    const char *ship = ships[test_below(random, ENS_COUNT(ships))];
    add_plain(s, ship, 15, -1.2, 11, test_between(random, -20, 20));
    strew(s, props, ENS_COUNT(props), ENS_COUNT(props), random);
}

/* ---- The judge ------------------------------------------------------------------------------ */

static inline int cell_of(double coordinate) {
    return (int)ens_clamp(floor(coordinate), 0, SIDE - 1);
}

static inline void add_face(site *s, face f) {
    if (ens_vec3_length(normal_of(&f)) == 0) return;
    ens_bounds box = ENS_BOUNDS_EMPTY;
    ens_bounds_add(&box, f.a);
    ens_bounds_add(&box, f.b);
    ens_bounds_add(&box, f.c);
    if (box.max.x < -1 || box.min.x > SIDE + 1 || box.max.z < -1 || box.min.z > SIDE + 1) return;
    boxed_face boxed = {f, box.min.y, box.max.y};
    for (int x = cell_of(box.min.x - 0.5); x <= cell_of(box.max.x + 0.5); x++) {
        for (int z = cell_of(box.min.z - 0.5); z <= cell_of(box.max.z + 0.5); z++) {
            assert_true(ens_array_push(NULL, &s->near[x][z], boxed));
        }
    }
}

static inline void add_faces(site *s, const ens_piece_info *piece) {
    ens_model_draw draws[MOST_DRAWS];
    size_t count = ens_model_draws(piece->mesh->model, piece->mesh->node, NULL, draws, MOST_DRAWS);
    assert_in_range(count, 1, MOST_DRAWS);
    for (const ens_model_draw *draw = draws; draw < draws + count; draw++) {
        for (size_t i = 0; i < draw->primitive->triangle_count; i++) {
            ens_vec3 corners[3];
            for (size_t j = 0; j < 3; j++) {
                size_t vertex = draw->primitive->indices[3 * i + j];
                const float *p = &draw->primitive->positions[3 * vertex];
                ens_vec3 at = ens_mat4_point(&draw->matrix, (ens_vec3){p[0], p[1], p[2]});
                corners[j] = ens_mat4_point(&piece->matrix, ens_vec3_scale(at, piece->mesh->scale));
            }
            add_face(s, (face){corners[0], corners[1], corners[2]});
        }
    }
}

/* From the upright line over `foot`, of this length, to the segment from `a` to `b`. The nearest
 * point of that is an end, or the nearest to the line's foot, its top, or the line seen from above.
 */
static inline double gap_to_edge(ens_vec3 foot, double length, ens_vec3 a, ens_vec3 b) {
    ens_vec3 from = ens_vec3_sub(a, foot), edge = ens_vec3_sub(b, a);
    double run = edge.x * edge.x + edge.z * edge.z, whole = run + edge.y * edge.y;
    double toward = -from.x * edge.x - from.z * edge.z;
    const double shares[] = {run > 0 ? toward / run : 0, (toward - from.y * edge.y) / whole,
                             (toward - (from.y - length) * edge.y) / whole};
    double least = INFINITY;
    for (size_t i = 0; i < 3; i++) {
        double share = shares[i] < 0 ? 0 : shares[i] > 1 ? 1 : shares[i];
        double x = from.x + share * edge.x, y = from.y + share * edge.y,
               z = from.z + share * edge.z;
        y = y < 0 ? y : y > length ? y - length : 0;
        if (x * x + y * y + z * z < least) least = x * x + y * y + z * z;
    }
    return sqrt(least);
}

static inline double gap_to_face(ens_vec3 foot, double length, const face *f, double enough) {
    ens_vec3 normal = ens_vec3_cross(ens_vec3_sub(f->b, f->a), ens_vec3_sub(f->c, f->a));
    normal = ens_vec3_scale(normal, 1 / ens_vec3_length(normal));
    double low = ens_vec3_dot(ens_vec3_sub(foot, f->a), normal), high = low + length * normal.y;
    if ((low > enough && high > enough) || (low < -enough && high < -enough)) return enough;
    if (distance_to(f, foot, (ens_vec3){0, 1, 0}, false) <= length) return 0;
    bool is_foot_nearer = fabs(low) < fabs(high);
    ens_vec3 end = {foot.x, foot.y + (is_foot_nearer ? 0 : length), foot.z};
    ens_vec3 inward = ens_vec3_scale(normal, (is_foot_nearer ? low : high) > 0 ? -1 : 1);
    return fmin(fmin(distance_to(f, end, inward, false), gap_to_edge(foot, length, f->a, f->b)),
                fmin(gap_to_edge(foot, length, f->b, f->c), gap_to_edge(foot, length, f->c, f->a)));
}

static inline bool is_aside(double a, double b, double c, double middle, double reach) {
    return (a > middle + reach && b > middle + reach && c > middle + reach) ||
           (a < middle - reach && b < middle - reach && c < middle - reach);
}

/* How deep the deepest face is in an upright capsule of at most 0.5 m in radius; or 0. */
static inline double depth_in(const site *s, ens_vec3 feet, double radius, double height) {
    ens_vec3 foot = {feet.x, feet.y + radius, feet.z};
    int x = cell_of(feet.x), z = cell_of(feet.z);
    double least = radius;
    const boxed_face *faces = s->near[x][z].items;
    for (size_t i = 0, count = s->near[x][z].count; i < count; i++) {
        const face *f = &faces[i].corners;
        if (faces[i].high < feet.y || faces[i].low > feet.y + height) continue;
        if (is_aside(f->a.x, f->b.x, f->c.x, feet.x, radius)) continue;
        if (is_aside(f->a.z, f->b.z, f->c.z, feet.z, radius)) continue;
        least = fmin(least, gap_to_face(foot, height - 2 * radius, f, radius));
    }
    return radius - least;
}

/* For two points that are at most 0.5 m apart, seen from above. */
static inline bool is_face_between(const site *s, ens_vec3 from, ens_vec3 to) {
    int x = cell_of(from.x), z = cell_of(from.z);
    double low = fmin(from.y, to.y), high = fmax(from.y, to.y);
    const boxed_face *faces = s->near[x][z].items;
    for (size_t i = 0, count = s->near[x][z].count; i < count; i++) {
        if (faces[i].high < low || faces[i].low > high) continue;
        if (distance_to(&faces[i].corners, from, ens_vec3_sub(to, from), false) <= 1) return true;
    }
    return false;
}

/* ---- Both ----------------------------------------------------------------------------------- */

/* Even seeds give a dungeon, and odd ones a cove. The place is called "site". */
static inline site *open_site(uint64_t seed) {
    bool is_cove = seed % 2;
    test_path kit = test_data(is_cove ? "kits/kenney-pirate" : "kits/kenney-mini-dungeon");
    site *s = calloc(1, sizeof *s);
    assert_non_null(s);
    test_random random = {seed};
    (is_cove ? lay_cove : lay_dungeon)(s, &random);
    test_write_json(
        "level.json",
        "{'name':'site','libraries':[{'name':'k','url':'%s','scale':%d}],'pieces':[%s]}", kit.text,
        is_cove ? 1 : 2, ens_buffer_text(&s->pieces));
    ens_buffer_free(&s->pieces);

    ens_report report = {0};
    ens_load_desc desc = {.path = "level.json", .models = ens_kit_loader(), .project = ""};
    ens_level *level = ens_load(&desc, &report);
    ens_scene *scene = ens_build(level, NULL, &report);
    s->doc = ens_pack(&(ens_pack_desc){.levels = &level, .level_count = 1}, &report);
    s->live = ens_live_open(s->doc, NULL, &report);
    s->collision = ens_collision_make(ens_live_world(s->live), &report);
    ens_collision_update(s->collision, "site", &report);
    if (report.errors) assert_codes(&report, "");
    ens_report_free(&report);
    for (size_t i = 0; i < ens_piece_count(scene); i++) {
        ens_piece_info piece = ens_describe(scene, ens_piece_at(scene, i));
        add_faces(s, &piece);
    }
    ens_dispose(scene);
    ens_unload(level);
    return s;
}

static inline void close_site(site *s) {
    for (int i = 0; i < SIDE * SIDE; i++) ens_array_free(NULL, &s->near[i / SIDE][i % SIDE]);
    ens_collision_free(s->collision);
    ens_live_close(s->live);
    ens_world_doc_free(s->doc);
    free(s);
}

#endif
