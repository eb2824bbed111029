/* A GLB; or glTF's JSON and then bytes, which are those of any file that it names, or else the
 * binary chunk of a GLB made of the two. The model is held to <ensemble/kit.h>, and posed. */
#include "fuzz.h"

#include "kit/artifact.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static ens_file_status tell_size(void *user, const char *path, ens_file_info *info) {
    const fuzz_input *binary = user;
    *info = (ens_file_info){.size = binary->size};
    return strchr(path, '.') ? ENS_FILE_OK : ENS_FILE_MISSING;
}

static ens_file_status read_binary(void *user, const char *path, void *bytes, size_t size) {
    (void)path;
    const fuzz_input *binary = user;
    if (size > 0) memcpy(bytes, binary->bytes, size);
    return ENS_FILE_OK;
}

static void add_word(ens_buffer *glb, size_t word) {
    for (int i = 0; i < 4; i++) ens_buffer_add_char(glb, (char)(word >> 8 * i));
}

static void add_chunk(ens_buffer *glb, const char *type, fuzz_input content, char padding) {
    size_t spare = -content.size % 4;
    add_word(glb, content.size + spare);
    ens_buffer_add(glb, type, 4);
    ens_buffer_add(glb, content.bytes, content.size);
    ens_buffer_repeat(glb, padding, spare);
}

static void make_glb(ens_buffer *glb, fuzz_input json, fuzz_input binary) {
    ens_buffer_add_string(glb, "glTF");
    add_word(glb, 2);
    add_word(glb, 28 + (json.size + 3) / 4 * 4 + (binary.size + 3) / 4 * 4);
    add_chunk(glb, "JSON", json, ' ');
    add_chunk(glb, "BIN", binary, 0);
}

static void check_finite(const float *numbers, size_t count) {
    for (size_t i = 0; numbers && i < count; i++) FUZZ_CHECK(isfinite(numbers[i]));
}

static void check_draw(const ens_model *model, const ens_model_draw *draw) {
    const ens_model_primitive *primitive = draw->primitive;
    const ens_model_skin *skin = model->nodes[draw->node].skin;
    size_t count = primitive->vertex_count;
    FUZZ_CHECK(primitive->triangle_count > 0 && primitive->normals && primitive->material);
    check_finite(primitive->positions, 3 * count);
    check_finite(primitive->normals, 3 * count);
    check_finite(primitive->uvs[0], 2 * count);
    check_finite(primitive->uvs[1], 2 * count);
    check_finite(primitive->colors, 4 * count);
    check_finite(primitive->weights, 4 * count);
    for (size_t i = 0; i < 3 * primitive->triangle_count; i++)
        FUZZ_CHECK(primitive->indices[i] < count);
    for (size_t i = 0; skin && primitive->joints && i < 4 * count; i++)
        FUZZ_CHECK(primitive->joints[i] < skin->joint_count);
}

static void pose(const ens_model *model, int32_t clip, double seconds) {
    ens_posture *posture = ens_posture_make(model);
    if (!posture) return;
    ens_posture_sample(posture, clip, seconds);
    ens_model_draw draws[8];
    size_t count = ens_model_draws(model, ENS_WHOLE_SCENE, posture, draws, ENS_COUNT(draws));
    FUZZ_CHECK(count == ens_model_draws(model, ENS_WHOLE_SCENE, NULL, NULL, 0));
    for (size_t i = 0; i < count && i < ENS_COUNT(draws); i++) {
        if (clip < 0) check_draw(model, &draws[i]);
        size_t size = 3 * draws[i].primitive->vertex_count * sizeof(float);
        float *positions = malloc(size), *normals = malloc(size);
        ens_model_deform(model, posture, &draws[i], positions, normals);
        free(normals);
        free(positions);
    }
    ens_posture_free(posture);
}

static void check_artifact(ens_artifact_desc desc) {
    ens_report report = {0};
    ens_artifact *artifact = ens_artifact_make(&desc, &report);
    if (!fuzz_check_outcome(artifact != NULL, &report)) return;
    bool is_animated = strcmp(artifact->format, ENS_ANIMATED_ARTIFACT) == 0;
    ens_model *read =
        ens_artifact_read(&(ens_allocator){0}, artifact->glb, artifact->size, is_animated, &report);
    /* At the very edge of what a float holds, writing a matrix as a pose can tip it over. */
    if (!read && !strstr(report.problems[0].message, "further than a float"))
        fuzz_fail(report.problems[0].summary, __FILE__, __LINE__);
    FUZZ_CHECK(!read || desc.has_node || read->triangle_count == desc.model->triangle_count);
    ens_report_free(&report);
    ens_model_release(read);
    ens_artifact_free(artifact);
}

static void use(const ens_model *model) {
    for (size_t i = 0; i < model->node_count; i++) {
        const ens_model_node *node = &model->nodes[i];
        FUZZ_CHECK(node->name && node->parent < (int32_t)i && node->end > (int32_t)i);
        for (size_t j = 0; j < 16; j++) FUZZ_CHECK(isfinite(node->matrix.m[j]));
    }
    pose(model, -1, 0);
    for (size_t i = 0; i < model->clip_count && i < 3; i++)
        pose(model, (int32_t)i, model->clips[i].seconds * 0.4);
    check_artifact((ens_artifact_desc){.model = model});
    if (model->node_count == 0) return;
    int32_t node = (int32_t)(model->node_count / 2);
    ens_kit_loader().measure(NULL, (void *)model, node);
    check_artifact((ens_artifact_desc){model, true, node, .at_rest = true});
}

static bool names_its_buffer(fuzz_input json) {
    ens_json_doc *doc = fuzz_parse(json);
    bool is_named = !doc || ens_json_find(&doc->root, "/buffers/0/uri");
    ens_json_free(doc);
    return is_named;
}

void fuzz_gltf(fuzz_input input) {
    bool is_glb = input.size >= 4 && memcmp(input.bytes, "glTF", 4) == 0;
    fuzz_input binary = is_glb ? (fuzz_input){0} : input;
    fuzz_input file = is_glb ? input : fuzz_next_part(&binary);
    ens_buffer glb = {0};
    if (binary.bytes && !names_its_buffer(file)) {
        make_glb(&glb, file, binary);
        file = (fuzz_input){glb.bytes, glb.size};
    }
    fuzz_heap heap = {24 << 20};
    ens_model_desc desc = {"model.gltf", file.bytes, file.size,
                           .env = {.alloc = fuzz_allocator(&heap),
                                   .files = {tell_size, read_binary, .user = &binary}}};
    ens_report report = {0};
    ens_model *model = ens_model_load(&desc, &report);
    if (fuzz_check_outcome(model != NULL, &report)) use(model);
    ens_model_release(model);
    ens_buffer_free(&glb);
}
