#include "world/stage.h"

#include "ensemble/preset_scene.h"
#include "ensemble/vocab_scene.h"

#define TERRAIN(settings) "{'id':'land','at':[30,-4,10],'features':{'terrain':{" settings "}}}"
#define HILLS TERRAIN("'seed':5")
#define CAMERA "{'id':'view','at':[0,60,0],'features':{'camera':{'distance':200}}}"
#define GROUND(settings)                                                                           \
    "{'id':'g','at':[7,2,0],'features':{'ground':{'width':301,'height':250" settings "}}}"

/* A square 80 m across, whose inner half is level at `shape`. */
#define PROVINCE(at, shape)                                                                        \
    "{'id':'p','at':" at ",'features':{'province':{'amplitude':100,"                               \
    "'footprint':[[40,40],[-40,40],[-40,-40],[40,-40]],'falloff':[[0,1],[0.5,1],[1,0]],"           \
    "'shape':[[0," shape "],[1," shape "]]}}}"

typedef double height_function(double x, double z);

static double hills(double x, double z) {
    ens_terrain terrain = {{30, -4, 10}, 5, 0.015 / 8, 250, 0.09 / 8, 45};
    return ens_terrain_height(&terrain, x, z);
}

static double province_weight(double dx, double dz) {
    return ens_clamp(2 - fmax(fabs(dx), fabs(dz)) / 20, 0, 1);
}

static double levelled_hills(double x, double z) {
    double weight = province_weight(x - 150, z + 90);
    return hills(x, z) * (1 - weight) + hills(150, -90) * weight;
}

static double mound(double x, double z) {
    return 2 + 10 * province_weight(x - 20, z);
}

static const ens_model_primitive *primitive_at(const stage *s, size_t index) {
    return primitive_of(s->seen.last.catalog, s->seen.draws[index].geometry);
}

static ens_vec3 vertex_of(const seen_draw *seen, const ens_model_primitive *mesh, size_t vertex) {
    const float *at = &mesh->positions[3 * vertex];
    return ens_mat4_point(&seen->draw.matrix, (ens_vec3){at[0], at[1], at[2]});
}

/* Returns the number of triangles. */
static size_t assert_heights(const stage *s, height_function *height) {
    size_t triangles = 0;
    for (size_t i = 0; i < s->seen.count; i++) {
        if (!s->seen.draws[i].draw.scenery) continue;
        const ens_model_primitive *mesh = primitive_at(s, i);
        triangles += mesh->triangle_count;
        for (size_t v = 0; v < mesh->vertex_count; v++) {
            ens_vec3 at = vertex_of(&s->seen.draws[i], mesh, v);
            assert_near(at.y, height(at.x, at.z), 2e-5);
            assert_true(mesh->normals[3 * v + 1] > 0);
        }
    }
    return triangles;
}

static uint64_t hash_of_vertex(const seen_draw *seen, const ens_model_primitive *mesh, size_t v) {
    ens_vec3 at = vertex_of(seen, mesh, v);
    uint64_t hash = ens_hash(&mesh->normals[3 * v], 3 * sizeof(float), ens_hash(&at, sizeof at, 0));
    return ens_hash(&mesh->colors[4 * v], 4 * sizeof(float), hash);
}

typedef struct edge {
    uint64_t key; /* the same both ways round */
    ens_vec3 from, to;
} edge;

static int compare_edges(const void *a, const void *b) {
    uint64_t first = ((const edge *)a)->key, second = ((const edge *)b)->key;
    return (first > second) - (first < second);
}

/* The edges that only one of a chunk's triangles has. */
static size_t list_outline(const seen_draw *seen, const ens_model_primitive *mesh, edge *edges) {
    bool *used = calloc(mesh->vertex_count * mesh->vertex_count + 1, sizeof *used);
    assert_non_null(used);
    size_t count = 0;
    for (int pass = 0; used && pass < 2; pass++) {
        for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
            size_t a = mesh->indices[i], b = mesh->indices[i % 3 == 2 ? i - 2 : i + 1];
            used[a * mesh->vertex_count + b] = true;
            if (pass == 0 || used[b * mesh->vertex_count + a]) continue;
            assert_true(count < 64);
            edges[count++] = (edge){hash_of_vertex(seen, mesh, a) + hash_of_vertex(seen, mesh, b),
                                    vertex_of(seen, mesh, a), vertex_of(seen, mesh, b)};
        }
    }
    free(used);
    return count;
}

/* Each edge of a chunk is another's too, with the same positions, normals and colours, unless it is
 * at the rim: `rim` or more from the origin. Returns the area that the rim encloses. */
static double assert_no_cracks(const stage *s, double rim) {
    edge *edges = calloc(64 * s->seen.count + 1, sizeof *edges);
    assert_non_null(edges);
    size_t count = 0;
    for (size_t i = 0; i < s->seen.count; i++) {
        if (!s->seen.draws[i].draw.scenery) continue;
        count += list_outline(&s->seen.draws[i], primitive_at(s, i), edges + count);
    }
    ens_sort(edges, count, sizeof *edges, compare_edges);
    double area = 0;
    for (size_t i = 0; i < count; i++) {
        if (i + 1 < count && edges[i].key == edges[i + 1].key) {
            assert_true(ens_vec3_equal(edges[i].from, edges[i + 1].to));
            i++;
        } else {
            assert_true(fmax(fabs(edges[i].from.x), fabs(edges[i].from.z)) >= rim);
            area += ens_vec3_cross(edges[i].from, edges[i].to).y / 2;
        }
    }
    free(edges);
    return area;
}

/* The vertex that is nearest to a place on the map. */
typedef struct sample {
    double distance;
    ens_vec3 color;
} sample;

static sample sample_near(const stage *s, double x, double z) {
    sample best = {.distance = INFINITY};
    for (size_t i = 0; i < s->seen.count; i++) {
        if (!s->seen.draws[i].draw.scenery) continue;
        const ens_model_primitive *mesh = primitive_at(s, i);
        for (size_t v = 0; v < mesh->vertex_count; v++) {
            ens_vec3 at = vertex_of(&s->seen.draws[i], mesh, v);
            double distance = fmax(fabs(at.x - x), fabs(at.z - z));
            const float *color = &mesh->colors[4 * v];
            if (distance < best.distance) best = (sample){distance, {color[0], color[1], color[2]}};
        }
    }
    return best;
}

static void terrain_is_the_height_function_without_cracks(void **state) {
    (void)state;
    stage s = {.presets = {ens_add_scene_preset}};
    show(&s, HILLS "," CAMERA ",{'id':'hut','mesh':'wedge','at':[-2001.3,0,703.2]}", "");
    assert_in_range(assert_heights(&s, hills), 150000, 250000);
    assert_true(assert_no_cracks(&s, 10000) > 20000.0 * 20000);
    assert_true(sample_near(&s, -2001.3, 703.2).distance <= 0.5);
    assert_false(draw_of(&s, "hut", 0)->draw.scenery);
    double y = 0;
    assert_true(ens_world_ground_height(s.world, 123, -456, &y));
    assert_near(y, hills(123, -456), 0);
    close_stage(&s);
}

static void a_province_carves_it_and_changes_only_the_chunks_near(void **state) {
    (void)state;
    stage s = {.presets = {ens_add_scene_preset}};
    show(&s, HILLS "," CAMERA "," PROVINCE("[150,0,-90]", "0.7"), "");
    reshow(&s, HILLS "," CAMERA "," PROVINCE("[150,0,-90]", "0.5"));
    const ens_envelope *delta = &s.seen.last.envelope;
    assert_true(delta->draw_count > 0 && delta->draw_count == delta->removed_count);
    for (size_t i = 0; i < delta->draw_count; i++) {
        ens_vec3 at = ens_mat4_column(&delta->draws[i].matrix, 3);
        assert_true(fabs(at.x - 150) < 100 && fabs(at.z + 90) < 100);
    }
    assert_heights(&s, levelled_hills);
    assert_no_cracks(&s, 10000);
    assert_true(sample_near(&s, 181.3, -77.7).distance <= 0.5);

    reshow(&s, HILLS "," CAMERA "," PROVINCE("[150,0,-90]", "0.5") ",{'id':'x','role':'r'}");
    assert_int_equal(delta->draw_count + delta->removed_count, 0);
    assert_like_a_baseline(&s);
    close_stage(&s);
}

static void another_scene_carves_it_until_that_is_disposed_of(void **state) {
    (void)state;
    stage s = {.presets = {ens_add_scene_preset}};
    show(&s, HILLS, "");
    write_level(1, PROVINCE("[0,0,0]", "0.5"));
    ens_load_desc load = {.path = "level.json", .project = "", .registry = s.registry};
    ens_level *level = ens_load(&load, &s.report);
    ens_build_desc build = {.insertion.at = {150, 0, -90},
                            .host = ens_world_host(s.world),
                            .samplers = ens_scene_samplers(s.scene)};
    ens_scene *guest = ens_build(level, &build, &s.report);
    assert_true(guest && watch(&s.seen, NULL));
    assert_heights(&s, levelled_hills);
    double y = 0;
    assert_true(ens_world_ground_height(s.world, 160, -80, &y));
    assert_near(y, hills(150, -90), 1e-9);

    ens_dispose(guest);
    ens_unload(level);
    assert_true(watch(&s.seen, NULL));
    assert_heights(&s, hills);
    close_stage(&s);
}

static void a_moved_focus_keeps_most_chunks(void **state) {
    (void)state;
    stage s = {.presets = {ens_add_scene_preset}};
    show(&s, HILLS, "");
    const ens_feed_update *last = &s.seen.last;
    ens_feed_focus(s.seen.feed, (ens_vec3){5000, hills(5000, 0) + 2, 0}, (ens_vec3){5100, 0, 0});
    assert_true(watch(&s.seen, NULL));
    assert_true(sample_near(&s, 5003.3, 1.4).distance <= 0.5);

    ens_feed_focus(s.seen.feed, (ens_vec3){5020, hills(5020, 0) + 2, 0}, (ens_vec3){5100, 0, 0});
    assert_true(watch(&s.seen, NULL));
    assert_in_range(last->envelope.draw_count, 1, s.seen.count / 3);
    assert_no_cracks(&s, 6000);
    assert_true(watch(&s.seen, NULL));
    assert_int_equal(last->catalog.count, s.seen.count);
    assert_true(watch(&s.seen, NULL));
    assert_false(last->catalog_changed || last->envelope.draw_count);
    close_stage(&s);
}

static void a_ground_becomes_chunks_while_a_province_lies_on_it(void **state) {
    (void)state;
    stage s = {.presets = {ens_add_scene_preset}};
    const ens_ground *plane = &s.seen.environment.ground;
    show(&s, GROUND(",'texture':'checker'") "," PROVINCE("[20,0,0]", "0.6"), "");
    assert_false(plane->present);
    assert_true(assert_heights(&s, mound) > 0);
    assert_near(assert_no_cracks(&s, 125), 301 * 250, 1e-6);
    assert_int_equal(s.seen.draws[0].draw.surface.pattern, ENS_PATTERN_CHECKER);
    double y = 0;
    assert_true(ens_world_ground_height(s.world, 157, 0, &y) && y == 2);
    assert_false(ens_world_ground_height(s.world, 158, 0, &y));

    reshow(&s, GROUND(",'texture':'red.png'") "," PROVINCE("[20,0,0]", "0.6"));
    assert_non_null(primitive_at(&s, 0)->material->textures[ENS_TEXTURE_BASE_COLOR].image);
    reshow(&s, GROUND(",'texture':'red.png'") "," PROVINCE("[900,0,0]", "0.6"));
    assert_true(plane->present && s.seen.count == 0);
    close_stage(&s);
}

#define FLAT(settings) TERRAIN("'grossAmplitude':0,'detailAmplitude':0" settings)
#define SEA(y) ",{'id':'sea','at':[0," y ",0],'features':{'water':{}}}"

static void biomes_follow_the_sea(void **state) {
    (void)state;
    stage s = {.presets = {ens_add_scene_preset}};
    show(&s, FLAT(",'biome':'lunar'"), "unknown-biome");
    ens_vec3 grass = sample_near(&s, 0, 0).color;
    assert_true(grass.y > 1.2 * grass.x && grass.y > 2 * grass.z);
    reshow(&s, FLAT("") SEA("-4"));
    ens_vec3 sand = sample_near(&s, 0, 0).color;
    assert_true(sand.x > sand.y && sand.y > sand.z && sand.z > grass.z);
    reshow(&s, FLAT(",'biomeSeaLevel':-50") SEA("-4"));
    assert_at(sample_near(&s, 0, 0).color, grass.x, grass.y, grass.z);
    reshow(&s, FLAT(",'biome':false") SEA("-4"));
    ens_vec3 plain = sample_near(&s, 0, 0).color;
    assert_at(sample_near(&s, 300, 77).color, plain.x, plain.y, plain.z);
    close_stage(&s);
}

static void disposal_leaves_nothing(void **state) {
    (void)state;
    test_heap heap = {0};
    stage s = {test_allocator(&heap), .presets = {ens_add_scene_preset}};
    show(&s, HILLS "," PROVINCE("[150,0,-90]", "0.5"), "");
    size_t calls = heap.calls;
    ens_dispose(s.scene);
    s.scene = NULL;
    assert_int_equal(heap.calls, calls);
    assert_true(watch(&s.seen, NULL) && watch(&s.seen, NULL));
    assert_int_equal(s.seen.count + s.seen.last.catalog.count + s.world->carvers.count, 0);
    double y;
    assert_false(ens_world_ground_height(s.world, 0, 0, &y));
    close_stage(&s);
    assert_int_equal(heap.live_blocks, 0);
}

static bool build_and_feed(ens_allocator alloc, void *user) {
    const stage *loaded = user;
    ens_report report = {0};
    ens_world *world = ens_world_make(&(ens_world_desc){.alloc = alloc});
    ens_scene *scene =
        ens_build(loaded->level, &(ens_build_desc){.host = ens_world_host(world)}, &report);
    ens_feed *feed = ens_feed_make(world, NULL);
    ens_feed_update update;
    bool whole = ens_feed_next(feed, &update, &report) && report.errors == 0;
    ens_feed_free(feed);
    ens_dispose(scene);
    ens_world_free(world);
    ens_report_free(&report);
    return whole;
}

static void each_allocation_for_a_small_ground_may_fail(void **state) {
    (void)state;
    stage s = {.presets = {ens_add_scene_preset}};
    show(&s,
         "{'id':'g','features':{'ground':{'width':9,'height':9,'texture':'red.png'}}}," PROVINCE(
             "[0,0,0]", "0.6"),
         "");
    assert_true(s.seen.count > 0);
    test_fail_each_allocation(build_and_feed, &s);
    close_stage(&s);
}

static void a_feed_recovers_from_a_failure_among_the_chunks(void **state) {
    (void)state;
    test_heap heap = {0};
    stage s = {test_allocator(&heap), .presets = {ens_add_scene_preset}};
    show(&s, HILLS ",{'id':'hut','mesh':'wedge'}", "");
    assert_true(ens_move_root(s.scene, &(ens_insertion){.at = {0, 1, 0}}, NULL));
    for (size_t skipped = 0; skipped < 20; skipped++) {
        heap.fail_at = heap.calls + 1 + skipped;
        assert_false(watch(&s.seen, NULL));
    }
    assert_true(ens_move_root(s.scene, &(ens_insertion){0}, NULL));
    assert_true(watch(&s.seen, NULL));
    assert_int_equal(s.seen.last.envelope.kind, ENS_BASELINE);
    assert_in_range(assert_heights(&s, hills), 150000, 250000);
    close_stage(&s);
    assert_int_equal(heap.live_blocks, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(terrain_is_the_height_function_without_cracks),
        test_in_folder(a_province_carves_it_and_changes_only_the_chunks_near),
        test_in_folder(another_scene_carves_it_until_that_is_disposed_of),
        test_in_folder(a_moved_focus_keeps_most_chunks),
        test_in_folder(a_ground_becomes_chunks_while_a_province_lies_on_it),
        test_in_folder(biomes_follow_the_sea),
        test_in_folder(disposal_leaves_nothing),
        test_in_folder(each_allocation_for_a_small_ground_may_fail),
        test_in_folder(a_feed_recovers_from_a_failure_among_the_chunks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
