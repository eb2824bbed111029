#include "world/stage.h"

#include "base/text.h"

static void write_json(const char *path, const char *start, const char *middle, const char *end) {
    ens_buffer text = {0};
    ens_buffer_format(&text, "%s%s%s", start, middle, end);
    assert_true(!text.failed && text.bytes);
    for (size_t i = 0; i < text.size; i++) {
        if (text.bytes[i] == '\'') text.bytes[i] = '"';
    }
    test_write(path, text.bytes);
    ens_buffer_free(&text);
}

static const unsigned char red_pixel[] = {
    0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a, 0x00, 0x00, 0x00, 0x0d, 0x49, 0x48,
    0x44, 0x52, 0x00, 0x00, 0x00, 0x01, 0x00, 0x00, 0x00, 0x01, 0x08, 0x02, 0x00, 0x00,
    0x00, 0x90, 0x77, 0x53, 0xde, 0x00, 0x00, 0x00, 0x0c, 0x49, 0x44, 0x41, 0x54, 0x78,
    0x9c, 0x63, 0xf8, 0xcf, 0xc0, 0x00, 0x00, 0x03, 0x01, 0x01, 0x00, 0xc9, 0xfe, 0x92,
    0xef, 0x00, 0x00, 0x00, 0x00, 0x49, 0x45, 0x4e, 0x44, 0xae, 0x42, 0x60, 0x82};

void write_kit(void) {
    test_write_bytes("red.png", red_pixel, sizeof red_pixel);
    const float half = 0.70710678f;
    const float data[] = {1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 2, 0, 0, 0, 1, 0, 0, half, half, 0, 1};
    test_write_bytes("kit/data.bin", data, sizeof data);
    const char *start =
        "{'asset':{'version':'2.0'},'scenes':[{'nodes':[0]}],"
        "'buffers':[{'uri':'data.bin','byteLength':84}],"
        "'bufferViews':[{'buffer':0,'byteLength':84}],'accessors':["
        "{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'},"
        "{'bufferView':0,'byteOffset':36,'componentType':5126,'count':2,'type':'SCALAR'},"
        "{'bufferView':0,'byteOffset':44,'componentType':5126,'count':2,'type':'VEC4'},"
        "{'bufferView':0,'byteOffset':76,'componentType':5126,'count':2,'type':'SCALAR'}],"
        "'materials':[{'name':'wood'}],";
    const char *plain = "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'material':0}]}]}";
    write_json("kit/wedge.gltf", start, "'nodes':[{'mesh':0}],", plain);
    write_json("kit/mill.gltf", start,
               "'nodes':[{'name':'Tower','mesh':0,'children':[1,2]},"
               "{'name':'Sails','mesh':0,'translation':[0,5,0]},"
               "{'name':'Flag_nocast','children':[3]},{'name':'Cloth_noshadow','mesh':0}],"
               "'animations':[{'name':'turn','samplers':[{'input':1,'output':2}],"
               "'channels':[{'sampler':0,'target':{'node':1,'path':'rotation'}}]}],",
               plain);
    write_json("kit/blob.gltf", start,
               "'nodes':[{'mesh':0}],"
               "'animations':[{'name':'swell','samplers':[{'input':3,'output':3}],"
               "'channels':[{'sampler':0,'target':{'node':0,'path':'weights'}}]}],",
               "'meshes':[{'primitives':[{'attributes':{'POSITION':0},"
               "'targets':[{'POSITION':0}]}]}]}");
}

void write_level(double library_scale, const char *pieces) {
    char start[128];
    snprintf(start, sizeof start,
             "{'name':'test','libraries':[{'name':'kit','url':'kit','scale':%g}],'pieces':[",
             library_scale);
    write_json("level.json", start, pieces, "]}");
}

bool open_stage(stage *s) {
    ens_env env = {.alloc = s->alloc};
    s->registry = ens_registry_make(&env);
    if (!s->registry) return false;
    for (size_t i = 0; i < ENS_COUNT(s->presets); i++) {
        if (s->presets[i] && !s->presets[i](s->registry, &s->report)) return false;
    }
    ens_load_desc desc = {.path = "level.json",
                          .project = "",
                          .registry = s->registry,
                          .models = ens_kit_loader(),
                          .env = env};
    s->level = ens_load(&desc, &s->report);
    s->world = ens_world_make(&(ens_world_desc){.alloc = s->alloc});
    ens_build_desc build = {.insertion = s->insertion, .host = ens_world_host(s->world)};
    s->scene = ens_build(s->level, &build, &s->report);
    s->seen.feed = ens_feed_make(s->world, s->place);
    return watch(&s->seen, &s->report) && s->scene && s->report.errors == 0;
}

void close_stage(stage *s) {
    ens_feed_free(s->seen.feed);
    ens_dispose(s->scene);
    assert_int_equal(ens_entity_count(s->world), 0);
    ens_world_free(s->world);
    ens_unload(s->level);
    ens_registry_free(s->registry);
    ens_report_free(&s->report);
}

void show(stage *s, const char *pieces, const char *codes) {
    write_kit();
    write_level(1, pieces);
    open_stage(s);
    assert_codes(&s->report, codes);
}

void reshow(stage *s, const char *pieces) {
    write_level(1, pieces);
    assert_true(ens_reload(s->scene, NULL, &s->report));
    assert_true(watch(&s->seen, &s->report));
}

const ens_model_primitive *primitive_of(ens_geometry_catalog catalog, const char *key) {
    for (size_t i = 0; i < catalog.count; i++) {
        if (ens_same(catalog.items[i].key, key)) return catalog.items[i].primitive;
    }
    return NULL;
}

static size_t index_of(const watcher *seen, uint64_t id) {
    size_t index = 0;
    while (index < seen->count && seen->draws[index].draw.id != id) index++;
    return index;
}

static bool see_draw(watcher *seen, const ens_draw *draw, ens_geometry_catalog catalog) {
    const ens_model_primitive *primitive = primitive_of(catalog, draw->geometry);
    assert_non_null(primitive);
    float posed[9];
    const float *p = primitive->positions;
    if (draw->pose) {
        const ens_draw_pose *pose = draw->pose;
        if (!ens_model_deform(pose->model, pose->posture, &pose->part, posed, NULL)) return false;
        p = posed;
    }
    size_t index = index_of(seen, draw->id);
    assert_true(index < ENS_COUNT(seen->draws));
    if (index == seen->count) seen->count++;
    seen_draw *kept = &seen->draws[index];
    kept->draw = *draw;
    kept->corner = ens_mat4_point(&draw->matrix, (ens_vec3){p[0], p[1], p[2]});
    snprintf(kept->geometry, sizeof kept->geometry, "%s", draw->geometry);
    return true;
}

static void see_environment(watcher *seen, const ens_environment *environment) {
    seen->environment = *environment;
    assert_true(environment->light_count <= ENS_COUNT(seen->lights));
    for (size_t i = 0; i < environment->light_count; i++) seen->lights[i] = environment->lights[i];
    seen->environment.lights = seen->lights;
    assert_true(environment->ambient_count <= ENS_COUNT(seen->ambients));
    for (size_t i = 0; i < environment->ambient_count; i++) {
        seen->ambients[i] = environment->ambients[i];
    }
    seen->environment.ambients = seen->ambients;
    if (environment->ground.image) {
        seen->ground_image = *environment->ground.image;
        seen->environment.ground.image = &seen->ground_image;
    }
}

bool watch(watcher *seen, ens_report *report) {
    ens_feed_update update;
    if (!ens_feed_next(seen->feed, &update, report)) return false;
    assert_true(update.catalog_changed || update.catalog.count == seen->last.catalog.count);
    seen->last = update;
    for (size_t i = 0; i < seen->count; i++) {
        assert_non_null(primitive_of(update.catalog, seen->draws[i].geometry));
    }

    const ens_envelope *envelope = &update.envelope;
    if (envelope->kind == ENS_BASELINE) seen->count = 0;
    for (size_t i = 0; i < envelope->removed_count; i++) {
        size_t index = index_of(seen, envelope->removed[i]);
        assert_true(index < seen->count);
        seen->draws[index] = seen->draws[--seen->count];
    }
    for (size_t i = 0; i < envelope->draw_count; i++) {
        if (!see_draw(seen, &envelope->draws[i], update.catalog)) return false;
    }
    if (envelope->environment) see_environment(seen, envelope->environment);
    return true;
}

const seen_draw *draw_of(const stage *s, const char *id, size_t part) {
    uint64_t slot = ens_find_entity(s->world, id).slot;
    size_t index = index_of(&s->seen, slot << 32 | part);
    return index < s->seen.count ? &s->seen.draws[index] : NULL;
}

/* Each feed numbers its chunks of land for itself, so those are matched by where they lie. */
static size_t match_for(const watcher *seen, const seen_draw *wanted) {
    if (!wanted->draw.scenery) return index_of(seen, wanted->draw.id);
    size_t index = 0;
    while (index < seen->count && !(seen->draws[index].draw.scenery &&
                                    ens_vec3_equal(seen->draws[index].corner, wanted->corner))) {
        index++;
    }
    return index;
}

void assert_like_a_baseline(const stage *s) {
    watcher *fresh = calloc(1, sizeof *fresh);
    assert_non_null(fresh);
    fresh->feed = ens_feed_make(s->world, s->place);
    assert_true(watch(fresh, NULL));
    assert_int_equal(s->seen.count, fresh->count);
    for (size_t i = 0; i < fresh->count; i++) {
        const seen_draw *wanted = &fresh->draws[i];
        size_t index = match_for(&s->seen, wanted);
        assert_true(index < s->seen.count);
        const seen_draw *got = &s->seen.draws[index];
        assert_string_equal(got->geometry, wanted->geometry);
        assert_memory_equal(&got->draw.matrix, &wanted->draw.matrix, sizeof(ens_mat4));
        assert_true(ens_vec3_equal(got->corner, wanted->corner));
        assert_true(got->draw.surface.emission == wanted->draw.surface.emission);
        assert_int_equal(got->draw.no_cast_shadow, wanted->draw.no_cast_shadow);
        assert_int_equal(got->draw.no_receive_shadow, wanted->draw.no_receive_shadow);
    }
    const ens_environment *got = &s->seen.environment, *wanted = &fresh->environment;
    assert_int_equal(got->light_count, wanted->light_count);
    for (size_t i = 0; i < wanted->light_count; i++) {
        assert_true(ens_vec3_equal(got->lights[i].at, wanted->lights[i].at));
    }
    assert_int_equal(got->water.present, wanted->water.present);
    assert_true(ens_vec3_equal(got->water.at, wanted->water.at));
    ens_feed_free(fresh->feed);
    free(fresh);
}
