/* Random rays on levels of the real kits, beside Embree. Ours go through packing and a live world.
 * Embree's triangles come straight from the models and the matrices of the level's own pieces.
 * With a number for its argument, it casts that many rays in all. */
#include "judge.h"

#include "base/buffer.h"
#include "ensemble/collision.h"
#include "ensemble/world_live.h"
#include "ensemble/world_pack.h"
#include "support/levels.h"

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

enum { KITS = 4, MESHES = 8, PIECES = 60, MOST_DRAWS = 64 };

/* In metres, across a surface: Embree works in floats. */
#define TOLERANCE 1e-4

static size_t ray_count = 100000;

typedef struct kit {
    const char *folder;
    double scale;
    const char *meshes[MESHES];
} kit;

static const kit kits[KITS] = {
    {"kits/kenney-pirate",
     0.75,
     {"ship-small", "palm-bend", "rocks-a", "barrel", "cannon", "castle-gate",
      "structure-platform-dock", "tower-watch"}},
    {"kits/kenney-mini-dungeon",
     3,
     {"wall", "stairs", "gate", "column", "barrel", "floor", "wall-opening", "wood-structure"}},
    {"kits/kenney-city-commercial",
     2,
     {"building-a", "building-e", "building-skyscraper-a", "detail-awning", "detail-parasol-a",
      "detail-overhang", "low-detail-building-c", "building-k"}},
    {"kits/kenney-city-roads",
     4,
     {"bridge-pillar", "construction-barrier", "road-bend", "road-bridge", "road-crossroad",
      "road-slant", "light-curved", "road-curve"}},
};

/* Every third piece is the child of one that is scaled unevenly, and so is sheared. */
static void write_level(const kit *used, test_random *random) {
    ens_buffer pieces = {0};
    for (int i = 0; i < PIECES; i++) {
        int n[12];
        for (size_t j = 0; j < ENS_COUNT(n); j++) n[j] = (int)test_below(random, 360);
        int reach = i % 3 == 2 ? 4 : 12;
        ens_buffer_format(&pieces, "%s{'id':'p%d','mesh':'%s','at':[%d,%d,%d],'rot':[%d,%d,%d],",
                          i ? "," : "", i, used->meshes[i % MESHES], n[0] % (2 * reach) - reach,
                          n[1] % reach - reach / 2, n[2] % (2 * reach) - reach, n[3], n[4], n[5]);
        if (i % 3 == 2) ens_buffer_format(&pieces, "'parent':'p%d',", i - 1);
        ens_buffer_format(&pieces, "'scale':[%s1.%d,%s1.%d,%s0.7%d]}", n[6] % 2 ? "-" : "", n[7],
                          n[8] % 4 ? "" : "-", n[9], n[10] % 4 ? "" : "-", n[11]);
    }
    test_write_json("level.json",
                    "{'name':'a','libraries':[{'name':'k','url':'%s','scale':%g}],'pieces':[%s]}",
                    test_data(used->folder).text, used->scale, ens_buffer_text(&pieces));
    ens_buffer_free(&pieces);
}

static void add_draw(RTCDevice device, RTCScene scene, const ens_piece_info *piece,
                     const ens_model_draw *draw) {
    const ens_model_primitive *primitive = draw->primitive;
    assert_false(draw->deforms);
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    float *vertices =
        rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                sizeof(float[3]), primitive->vertex_count);
    for (size_t i = 0; i < 3 * primitive->vertex_count; i += 3) {
        const float *p = &primitive->positions[i];
        ens_vec3 at = ens_mat4_point(&draw->matrix, (ens_vec3){p[0], p[1], p[2]});
        at = ens_mat4_point(&piece->matrix, ens_vec3_scale(at, piece->mesh->scale));
        memcpy(&vertices[i], (float[]){(float)at.x, (float)at.y, (float)at.z}, sizeof(float[3]));
    }
    uint32_t *indices =
        rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                sizeof(uint32_t[3]), primitive->triangle_count);
    bool mirrors = ens_mat4_determinant(&piece->matrix) * ens_mat4_determinant(&draw->matrix) < 0;
    for (size_t i = 0; i < 3 * primitive->triangle_count; i++) {
        indices[i] = primitive->indices[mirrors ? i - i % 3 + (2 - i % 3) : i];
    }
    rtcSetGeometryUserData(geometry, (void *)piece->id);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
}

static RTCScene judge_of(RTCDevice device, ens_scene *built) {
    RTCScene scene = rtcNewScene(device);
    rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST);
    for (size_t i = 0; i < ens_piece_count(built); i++) {
        ens_piece_info piece = ens_describe(built, ens_piece_at(built, i));
        ens_model_draw draws[MOST_DRAWS];
        size_t count =
            ens_model_draws(piece.mesh->model, piece.mesh->node, NULL, draws, MOST_DRAWS);
        assert_in_range(count, 1, MOST_DRAWS);
        for (size_t j = 0; j < count; j++) add_draw(device, scene, &piece, &draws[j]);
    }
    rtcCommitScene(scene);
    assert_int_equal(rtcGetDeviceError(device), RTC_ERROR_NONE);
    return scene;
}

typedef struct answer {
    const char *id; /* NULL for a miss */
    double distance;
    ens_vec3 normal;
} answer;

static answer ask_embree(RTCScene scene, ens_vec3 from, ens_vec3 direction, float start) {
    struct RTCRayHit cast = {.ray = {(float)from.x, (float)from.y, (float)from.z, start,
                                     (float)direction.x, (float)direction.y, (float)direction.z,
                                     .tfar = INFINITY, .mask = UINT32_MAX},
                             .hit.geomID = RTC_INVALID_GEOMETRY_ID};
#if RTC_VERSION_MAJOR >= 4
    rtcIntersect1(scene, &cast, NULL);
#else
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect1(scene, &context, &cast);
#endif
    if (cast.hit.geomID == RTC_INVALID_GEOMETRY_ID) return (answer){0};
    return (answer){rtcGetGeometryUserData(rtcGetGeometry(scene, cast.hit.geomID)), cast.ray.tfar,
                    ens_vec3_normalize((ens_vec3){cast.hit.Ng_x, cast.hit.Ng_y, cast.hit.Ng_z})};
}

typedef enum verdict { AGREES, IS_TURNED, DIFFERS } verdict;

static verdict compare(answer ours, answer theirs, ens_vec3 direction) {
    if (!ours.id || !theirs.id) return !ours.id && !theirs.id ? AGREES : DIFFERS;
    double apart = fabs((ours.distance - theirs.distance) * ens_vec3_dot(direction, ours.normal));
    double likeness = ens_vec3_dot(ours.normal, theirs.normal);
    if (strcmp(ours.id, theirs.id) != 0 || apart > TOLERANCE || fabs(likeness) < 0.9999)
        return DIFFERS;
    return likeness > 0 ? AGREES : IS_TURNED;
}

/* Whether Embree gives our answer for a ray a hair to the side: at an edge, floats may not tell. */
static bool is_at_an_edge(RTCScene scene, answer ours, const ens_ray *ray, test_random *random) {
    for (int i = 0; i < 64; i++) {
        ens_vec3 from = ens_vec3_add(ray->from, random_point(random, TOLERANCE / 4));
        if (compare(ours, ask_embree(scene, from, ray->direction, 0), ray->direction) == AGREES)
            return true;
    }
    return false;
}

typedef struct tally {
    size_t hits, at_edges, back_to_back;
} tally;

static ens_vec3 in_floats(ens_vec3 v) {
    volatile float x = (float)v.x, y = (float)v.y, z = (float)v.z;
    return (ens_vec3){x, y, z};
}

static void cast_rays(const ens_world *world, const ens_collision *collision, RTCScene scene,
                      test_random *random, tally *counts) {
    const ens_filter filter = {.place = "a"};
    for (size_t i = 0; i < ray_count / KITS; i++) {
        ens_ray ray = {.from = in_floats(random_point(random, 20))};
        ens_vec3 target = random_point(random, 10);
        ray.direction = in_floats(ens_vec3_normalize(ens_vec3_sub(target, ray.from)));
        ens_contact contact;
        answer ours = {0};
        if (ens_collide_ray(collision, &filter, &ray, &contact)) {
            ours = (answer){ens_entity_id(world, contact.entity), contact.distance, contact.normal};
            counts->hits++;
        }
        answer theirs = ask_embree(scene, ray.from, ray.direction, 0);
        verdict found = compare(ours, theirs, ray.direction);
        if (found == AGREES) continue;
        if (found == IS_TURNED) {
            /* Of two faces that lie back to back either is right, so we must have the other too. */
            ray.skip_backs = true;
            ens_vec3 at = contact.point;
            ray.direction = ens_vec3_scale(theirs.normal, -1);
            ray.from = ens_vec3_add(at, ens_vec3_scale(theirs.normal, TOLERANCE));
            ray.max_distance = 2 * TOLERANCE;
            assert_true(ens_collide_ray(collision, &filter, &ray, NULL));
            counts->back_to_back++;
        } else if (is_at_an_edge(scene, ours, &ray, random)) {
            counts->at_edges++;
        } else {
            fail_msg("ray %zu: we hit %s at %.9g, and Embree %s at %.9g", i,
                     ours.id ? ours.id : "nothing", ours.distance,
                     theirs.id ? theirs.id : "nothing", theirs.distance);
        }
    }
}

static void rays_agree_with_embree(void **state) {
    (void)state;
    test_data("kits");
    RTCDevice device = rtcNewDevice("threads=1");
    assert_non_null(device);
    test_random random = {12};
    tally counts = {0};
    for (const kit *used = kits; used < kits + KITS; used++) {
        write_level(used, &random);
        ens_report report = {0};
        ens_load_desc desc = {.path = "level.json", .models = ens_kit_loader(), .project = ""};
        ens_level *level = ens_load(&desc, &report);
        ens_scene *built = ens_build(level, NULL, &report);
        ens_world_doc *doc = ens_pack(&(ens_pack_desc){&level, .level_count = 1}, &report);
        ens_live *live = ens_live_open(doc, NULL, &report);
        ens_collision *collision = ens_collision_make(ens_live_world(live), &report);
        ens_collision_update(collision, "a", &report);
        assert_int_equal(report.errors, 0);
        ens_report_free(&report);

        RTCScene scene = judge_of(device, built);
        cast_rays(ens_live_world(live), collision, scene, &random, &counts);
        rtcReleaseScene(scene);
        ens_collision_free(collision);
        ens_live_close(live);
        ens_world_doc_free(doc);
        ens_dispose(built);
        ens_unload(level);
    }
    rtcReleaseDevice(device);
    print_message("%zu rays: %zu hit, %zu at an edge, %zu on faces back to back\n", ray_count,
                  counts.hits, counts.at_edges, counts.back_to_back);
    assert_in_range(counts.hits, ray_count / 2, ray_count * 19 / 20);
    assert_true(counts.at_edges <= ray_count / 2000 && counts.back_to_back <= ray_count / 50);
}

int main(int count, char **words) {
    if (count > 1) ray_count = strtoul(words[1], NULL, 10);
    const struct CMUnitTest tests[] = {test_in_folder(rays_agree_with_embree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
