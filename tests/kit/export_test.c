/* Exports, read back. The Khronos validator sees them in tests/e2e/export.test.mjs. */
#include "kit/fixture.h"

#include "base/text.h"

/* "arm" has a hand that a clip lifts, and hangs under a root that doubles it. */
static void write_kit(void) {
    const float data[] = {TRIANGLE, /**/ 0, 2, /**/ 0, 0, 0, 0, 4, 0};
    // clang-format off
    ens_buffer glb = make_glb(
        "'nodes':[{'scale':[2,2,2],'children':[1,3]},"
        "{'name':'arm','translation':[9,0,0],'children':[2]},{'name':'hand','mesh':0},"
        "{'name':'tile','mesh':0,'translation':[0,9,0],'scale':[0.5,0.5,0.5]}]," TRIANGLE_MESH
        ",'accessors':[" FLOATS(VEC3, 0, 3) "," FLOATS(SCALAR, 36, 2) "," FLOATS(VEC3, 44, 2) "],"
        "'animations':[{'name':'lift','samplers':[{'input':1,'output':2}],"
        "'channels':[{'sampler':0,'target':{'node':2,'path':'translation'}}]}]",
        data, sizeof data);
    // clang-format on
    test_write_bytes("kit.glb", glb.bytes, glb.size);
    ens_buffer_free(&glb);
}

typedef struct built {
    ens_level *level;
    ens_scene *scene;
} built;

static built build_level(void) {
    write_kit();
    ens_buffer text = {0};
    add_json(&text, "{'name':'yard','scale':10,'libraries':[{'name':'big','url':'kit.glb',"
                    "'scale':3},{'name':'plain','url':'kit.glb'}],'pieces':["
                    "{'id':'mirrored','mesh':'arm','library':'big','parent':'base',"
                    "'scale':[-1,1,1]},{'id':'base','mesh':'tile','library':'plain','at':[1,0,0]},"
                    "{'id':'lost','mesh':'nothing','at':[0,0,5]}]}");
    ens_load_desc desc = {.path = "a.json", .project = "", .models = ens_kit_loader()};
    desc.text = text.bytes;
    desc.text_size = text.size;
    built result = {.level = ens_load(&desc, NULL)};
    result.scene = ens_build(result.level, &(ens_build_desc){.insertion.at = {0, 100, 0}}, NULL);
    assert_non_null(result.scene);
    ens_buffer_free(&text);
    return result;
}

static const ens_model_node *find_node(const ens_model *model, const char *name) {
    size_t at = 0;
    while (at < model->node_count && !ens_same(model->nodes[at].name, name)) at++;
    assert_true(at < model->node_count);
    return &model->nodes[at];
}

static void pieces_keep_their_parents_sizes_and_clips(void **state) {
    (void)state;
    built yard = build_level();
    assert_true(ens_export_glb(yard.scene, NULL, "out.glb", NULL));
    ens_dispose(yard.scene);
    ens_unload(yard.level);
    ens_model *model = ens_model_load(&(ens_model_desc){.path = "out.glb"}, NULL);
    assert_non_null(model);
    assert_int_equal(model->mesh_count, 2);

    const ens_model_node *base = find_node(model, "base"), *arm = find_node(model, "mirrored");
    assert_ptr_equal(&model->nodes[arm->parent], base);
    assert_ptr_equal(base->mesh, find_node(model, "mirrored:hand")->mesh);
    assert_vec3(base->bounds.max, 20, 160, 0);
    assert_vec3(arm->bounds.min, -50, 100, 0);
    assert_vec3(arm->bounds.max, 10, 160, 0);
    const ens_model_node *box = find_node(model, "lost");
    assert_vec3(box->bounds.min, -5, 100, 45);
    assert_vec3(box->bounds.max, 5, 110, 55);
    const ens_model_primitive *sides = box->mesh->primitives;
    for (size_t i = 0; i < sides->vertex_count; i++) {
        ens_vec3 outward = ens_vec3_sub(vertex_of(sides->positions, i), (ens_vec3){0, 0.5, 0});
        assert_near(ens_vec3_dot(outward, vertex_of(sides->normals, i)), 0.5, 1e-6);
    }

    assert_int_equal(model->clip_count, 1);
    ens_posture *posture = ens_posture_make(model);
    ens_posture_sample(posture, ens_model_find_clip(model, "mirrored:lift"), 1);
    const ens_mat4 *hand = &posture->matrices[find_node(model, "mirrored:hand") - model->nodes];
    assert_vec3(ens_mat4_column(hand, 3), 10, 100 + 2 * 2 * 3 * 10, 0);
    ens_posture_free(posture);
    ens_model_release(model);
}

static bool try_exporting(ens_allocator alloc, void *scene) {
    ens_report report = {0};
    test_write("out.glb", "old");
    bool is_written = ens_export_glb(scene, &(ens_env){.alloc = alloc}, "out.glb", &report);
    assert_codes(&report, is_written ? "" : "out-of-memory");
    char *content = test_read("out.glb", NULL);
    assert_true(ens_starts_with(content, is_written ? "glTF" : "old"));
    free(content);
    ens_report_free(&report);
    return is_written;
}

static void a_failed_export_leaves_the_old_file(void **state) {
    (void)state;
    built yard = build_level();
    test_fail_each_allocation(try_exporting, yard.scene);
    ens_dispose(yard.scene);
    ens_unload(yard.level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(pieces_keep_their_parents_sizes_and_clips),
        test_in_folder(a_failed_export_leaves_the_old_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
