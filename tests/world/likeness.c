#include "likeness.h"

#include "base/map.h"
#include "base/math.h"
#include "base/text.h"
#include "ensemble/preset_interactive.h"
#include "ensemble/preset_scene.h"
#include "ensemble/store.h"
#include "ensemble/vocab_combat.h"
#include "json/value.h"

static const ens_preset presets[] = {
    {"scene", ens_add_scene_preset, ENS_PRESET_DEFAULT},
    {"interactive", ens_add_interactive_preset, ENS_PRESET_DEFAULT},
    {"combat", ens_add_combat_vocab, ENS_PRESET_OPTIONAL},
};

ens_load_desc packable(const char *path) {
    return (ens_load_desc){path, .models = ens_kit_loader(), .presets = presets,
                           .preset_count = ENS_COUNT(presets)};
}

ens_live_desc openable(void) {
    return (ens_live_desc){.presets = presets, .preset_count = ENS_COUNT(presets)};
}

static void assert_close(ens_vec3 a, ens_vec3 b) {
    assert_near(ens_vec3_length(ens_vec3_sub(a, b)), 0, 1e-6 * (1 + ens_vec3_length(b)));
}

static void assert_same_matrix(const ens_mat4 *a, const ens_mat4 *b) {
    for (size_t i = 0; i < 4; i++) assert_close(ens_mat4_column(a, i), ens_mat4_column(b, i));
}

static void assert_same_json(const ens_json *a, const ens_json *b) {
    assert_true(ens_json_count(a) + ens_json_count(b) == 0 || ens_json_equal(a, b));
}

/* ---- What the scenes say ---- */

static void assert_same_features(const ens_json *a, const ens_json *b) {
    assert_int_equal(ens_json_count(a), ens_json_count(b));
    ENS_JSON_EACH (settings, b) {
        const ens_json *twin = ens_json_get(a, settings->key);
        assert_int_equal(ens_json_count(twin), ens_json_count(settings));
        /* A file has another name in a world. The environment shows whether it is the same. */
        ENS_JSON_EACH (setting, settings) {
            if (ens_ends_with_nocase(ens_as_string(setting, ""), ".png")) continue;
            assert_true(ens_json_equal(ens_json_get(twin, setting->key), setting));
        }
    }
}

static void assert_same_mesh(const ens_mesh *a, const ens_mesh *b) {
    assert_true(!a == !b);
    if (!a || !b) return;
    assert_string_equal(a->name, b->name);
    assert_string_equal(a->library, b->library);
    assert_true(a->scale == b->scale);
    assert_close(a->bounds.min, b->bounds.min);
    assert_close(a->bounds.max, b->bounds.max);
    assert_int_equal(a->part_count, b->part_count);
    for (size_t i = 0; i < b->part_count; i++)
        assert_string_equal(a->parts[i].name, b->parts[i].name);
}

static void assert_same_pieces(ens_scene *packed, ens_scene *built) {
    assert_int_equal(ens_piece_count(packed), ens_piece_count(built));
    for (size_t i = 0; i < ens_piece_count(built); i++) {
        ens_piece_info a = ens_describe(packed, ens_piece_at(packed, i));
        ens_piece_info b = ens_describe(built, ens_piece_at(built, i));
        assert_string_equal(a.id, b.id);
        assert_true(ens_same(a.role, b.role));
        assert_true(ens_same(ens_describe(packed, a.parent).id, ens_describe(built, b.parent).id));
        assert_same_matrix(&a.matrix, &b.matrix);
        assert_same_mesh(a.mesh, b.mesh);
        assert_same_features(a.features, b.features);
        assert_same_json(a.values, b.values);
        assert_int_equal(a.subsystem_count, b.subsystem_count);
        for (size_t j = 0; j < b.subsystem_count; j++) {
            assert_string_equal(a.subsystems[j].label, b.subsystems[j].label);
            assert_int_equal(a.subsystems[j].part_count, b.subsystems[j].part_count);
            assert_same_features(a.subsystems[j].features, b.subsystems[j].features);
            assert_same_json(a.subsystems[j].values, b.subsystems[j].values);
        }
    }
}

static void assert_same_points_and_zones(ens_scene *packed, ens_scene *built) {
    assert_int_equal(ens_point_count(packed), ens_point_count(built));
    for (size_t i = 0; i < ens_point_count(built); i++) {
        const ens_point *a = ens_point_at(packed, i), *b = ens_point_at(built, i);
        assert_true(ens_same(a->id, b->id) && ens_same(a->kind, b->kind));
        assert_true(ens_same(ens_describe(packed, a->piece).id, ens_describe(built, b->piece).id));
        assert_close(a->at, b->at);
        assert_close(a->forward, b->forward);
        assert_same_json(a->meta, b->meta);
    }
    assert_int_equal(ens_zone_count(packed), ens_zone_count(built));
    for (size_t i = 0; i < ens_zone_count(built); i++) {
        const ens_zone *a = ens_zone_at(packed, i), *b = ens_zone_at(built, i);
        assert_true(ens_same(a->id, b->id) && ens_same(a->kind, b->kind));
        assert_same_matrix(&a->matrix, &b->matrix);
        assert_near(a->radius, b->radius, 1e-6);
        assert_same_json(a->values, b->values);
        assert_same_json(a->meta, b->meta);
    }
}

static void assert_same_paths_and_links(ens_scene *packed, ens_scene *built) {
    assert_int_equal(ens_path_count(packed), ens_path_count(built));
    for (size_t i = 0; i < ens_path_count(built); i++) {
        const ens_path *a = ens_path_at(packed, i), *b = ens_path_at(built, i);
        assert_true(ens_same(a->id, b->id) && ens_same(a->kind, b->kind) && a->closed == b->closed);
        assert_int_equal(a->point_count, b->point_count);
        for (size_t j = 0; j < b->point_count; j++) assert_close(a->points[j], b->points[j]);
        assert_same_json(a->values, b->values);
    }
    assert_int_equal(ens_link_count(packed), ens_link_count(built));
    for (size_t i = 0; i < ens_link_count(built); i++) {
        const ens_link *a = ens_link_at(packed, i), *b = ens_link_at(built, i);
        assert_true(ens_same(a->from, b->from) && ens_same(a->to, b->to) &&
                    ens_same(a->kind, b->kind));
        assert_same_json(a->values, b->values);
    }
}

void assert_scenes_are_alike(ens_scene *packed, ens_scene *built) {
    assert_same_pieces(packed, built);
    assert_same_points_and_zones(packed, built);
    assert_same_paths_and_links(packed, built);
}

static void assert_same_levels(const ens_level *packed, const ens_level *level) {
    assert_same_json(ens_level_values(packed), ens_level_values(level));
    ens_string_list a = ens_level_objectives(packed), b = ens_level_objectives(level);
    assert_int_equal(a.count, b.count);
    for (size_t i = 0; i < b.count; i++) assert_string_equal(a.items[i], b.items[i]);
}

/* ---- What a renderer is told ---- */

/* A sum over draws that does not depend on their order or their ids. */
typedef struct tally {
    size_t draws, triangles, shadowless, mirrored;
    ens_vec3 corners, squares, colors;
} tally;

static void count_draw(tally *sum, const ens_draw *draw, const ens_model_primitive *primitive) {
    const float *positions = primitive->positions;
    float *posed = draw->pose ? calloc(primitive->vertex_count, 3 * sizeof(float)) : NULL;
    if (posed) {
        assert_true(ens_model_deform(draw->pose->model, draw->pose->posture, &draw->pose->part,
                                     posed, NULL));
        positions = posed;
    }
    const size_t corners[] = {0, primitive->triangle_count, 3 * primitive->triangle_count - 1};
    for (size_t i = 0; i < ENS_COUNT(corners); i++) {
        const float *vertex = positions + (size_t)3 * primitive->indices[corners[i]];
        ens_vec3 at = ens_mat4_point(&draw->matrix, (ens_vec3){vertex[0], vertex[1], vertex[2]});
        sum->corners = ens_vec3_add(sum->corners, at);
        sum->squares =
            ens_vec3_add(sum->squares, (ens_vec3){at.x * at.y, at.y * at.z, at.z * at.x});
    }
    free(posed);
    const float *color = primitive->material->base_color;
    sum->colors = ens_vec3_add(sum->colors,
                               (ens_vec3){color[0], color[1], color[2] + draw->surface.emission});
    sum->draws++;
    sum->triangles += primitive->triangle_count;
    sum->shadowless += draw->no_cast_shadow + 1000u * draw->no_receive_shadow;
    sum->mirrored += ens_mat4_determinant(&draw->matrix) < 0;
}

static tally count_draws(const ens_feed_update *update, bool of_land) {
    ens_map by_key = {0};
    for (uint32_t i = 0; i < update->catalog.count; i++)
        assert_true(ens_map_put(&by_key, update->catalog.items[i].key, i));
    tally sum = {0};
    for (size_t i = 0; i < update->envelope.draw_count; i++) {
        const ens_draw *draw = &update->envelope.draws[i];
        if (draw->scenery != of_land) continue;
        count_draw(&sum, draw,
                   update->catalog.items[ens_map_get(&by_key, draw->geometry)].primitive);
    }
    ens_map_free(&by_key);
    return sum;
}

static void assert_same_environment(const ens_environment *a, const ens_environment *b) {
    const ens_environment *both[] = {a, b};
    double numbers[2][14];
    for (size_t i = 0; i < 2; i++) {
        const ens_environment *own = both[i];
        const double row[] = {own->sun.present,
                              own->sun.intensity,
                              own->fill.intensity,
                              own->skybox.time_of_day,
                              own->ground.width,
                              own->ground.pattern,
                              own->water.size,
                              own->fog.density,
                              own->clouds.coverage,
                              own->viewpoint.present,
                              own->viewpoint.max_distance,
                              (double)own->light_count,
                              (double)own->ambient_count,
                              own->ground.image ? (double)own->ground.image->hash : 0};
        memcpy(numbers[i], row, sizeof numbers[i]);
    }
    for (size_t i = 0; i < ENS_COUNT(numbers[0]); i++) assert_near(numbers[0][i], numbers[1][i], 0);
    assert_close(ens_vec3_normalize(a->sun.toward), ens_vec3_normalize(b->sun.toward));
    assert_close(a->ground.at, b->ground.at);
    assert_close(a->water.at, b->water.at);
    assert_close(a->viewpoint.eye, b->viewpoint.eye);
    for (size_t i = 0; i < b->light_count; i++) {
        assert_close(a->lights[i].at, b->lights[i].at);
        assert_close(a->lights[i].direction, b->lights[i].direction);
        assert_near(a->lights[i].intensity, b->lights[i].intensity, 1e-9);
    }
}

static size_t assert_same_picture(ens_feed *packed, ens_feed *built) {
    ens_feed_update a, b;
    assert_true(ens_feed_next(packed, &a, NULL) && ens_feed_next(built, &b, NULL));
    assert_near(a.envelope.time, b.envelope.time, b.envelope.time == 0 ? INFINITY : 1e-9);
    for (int of_land = 0; of_land < 2; of_land++) {
        tally ours = count_draws(&a, of_land), theirs = count_draws(&b, of_land);
        assert_int_equal(ours.draws, theirs.draws);
        assert_int_equal(ours.triangles, theirs.triangles);
        assert_int_equal(ours.shadowless, theirs.shadowless);
        assert_int_equal(ours.mirrored, theirs.mirrored);
        assert_close(ours.corners, theirs.corners);
        assert_close(ours.squares, theirs.squares);
        assert_close(ours.colors, theirs.colors);
    }
    assert_same_environment(a.envelope.environment, b.envelope.environment);
    return b.envelope.draw_count;
}

static size_t compare(ens_live *live, ens_level *level) {
    const char *place = ens_get_string(ens_level_document(level), "name", "");
    ens_world *world = ens_world_make(NULL);
    ens_scene *built = ens_build(level, &(ens_build_desc){.host = ens_world_host(world)}, NULL);
    ens_scene *packed = ens_live_scene(live, place);
    assert_true(built && packed);
    assert_same_levels(ens_live_level(live, place), level);
    assert_scenes_are_alike(packed, built);

    ens_feed *ours = ens_feed_make(ens_live_world(live), place),
             *theirs = ens_feed_make(world, NULL);
    ens_advance(built, 1);
    ens_live_advance(live, 1);
    size_t draws = assert_same_picture(ours, theirs);
    ens_feed_free(ours);
    ens_feed_free(theirs);
    ens_dispose(built);
    ens_world_free(world);
    return draws;
}

void assert_place_is_like(ens_live *live, ens_level *level) {
    compare(live, level);
}

size_t assert_packs_whole(ens_load_desc desc) {
    ens_report report = {0};
    ens_level *level = ens_load(&desc, &report);
    ens_world_doc *doc = ens_pack(&(ens_pack_desc){&level, .level_count = 1}, &report);
    ens_live_desc opening = openable();
    opening.registry = desc.registry;
    ens_live *live = ens_live_open(doc, &opening, &report);
    for (size_t i = 0; i < report.count; i++) {
        if (report.problems[i].severity == ENS_ERROR) fail_msg("%s", report.problems[i].summary);
    }
    ens_world_doc_free(doc);
    size_t draws = compare(live, level);
    ens_live_close(live);
    ens_unload(level);
    ens_report_free(&report);
    return draws;
}
