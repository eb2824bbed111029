/* The artifacts and files that a document holds. */
#include "base/base64.h"
#include "base/text.h"
#include "kit/artifact.h"
#include "world/document/compiler.h"

#include <stdlib.h>
#include <string.h>

/* This decides which documents open, so it counts the same whatever a renderer does with them. */
static uint64_t geometry_bytes_of(const ens_model *model) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < model->mesh_count; i++) {
        const ens_model_mesh *mesh = &model->meshes[i];
        for (size_t j = 0; j < mesh->primitive_count; j++) {
            const ens_model_primitive *primitive = &mesh->primitives[j];
            uint64_t a_vertex = 24 * (1 + (uint64_t)mesh->morph_count);
            a_vertex += (primitive->uvs[0] ? 8u : 0u) + (primitive->uvs[1] ? 8u : 0u);
            a_vertex += (primitive->colors ? 16u : 0u) + (primitive->joints ? 24u : 0u);
            bytes += a_vertex * primitive->vertex_count + 12 * (uint64_t)primitive->triangle_count;
        }
    }
    return 2 * bytes;
}

static bool decode_member(ens_doc_compiler *compiler, const char *code, const ens_json *text,
                          ens_buffer *bytes) {
    if (!ens_base64_decode(bytes, text->string)) {
        return ens_doc_refuse(compiler, code, text,
                              "\"%s\" must be base64, with padding and no white space", text->key);
    }
    return !bytes->failed || ens_doc_out_of_memory(compiler);
}

static const ens_model *read_glb(ens_doc_compiler *compiler, const ens_doc_model *entry,
                                 const ens_buffer *glb) {
    const char *alias = entry->source->key;
    ens_digest digest = ens_sha256_of(glb->bytes, glb->size);
    if (!ens_same(digest.hex, entry->key)) {
        ens_doc_refuse(compiler, "invalid-artifact", ens_json_get(entry->source, "sha256"),
                       "this is not the hash of the GLB of \"%s\", which is %s", alias, digest.hex);
        return NULL;
    }
    ens_report found = {.alloc = glb->alloc};
    ens_model *model =
        ens_artifact_read(&glb->alloc, ens_buffer_text(glb), glb->size, entry->is_animated, &found);
    if (found.out_of_memory) ens_doc_out_of_memory(compiler);
    /* Even a warning refuses it, for then the players would not all see the same. */
    if (found.count > 0) {
        const ens_problem *problem = &found.problems[0];
        const char *code = ens_same(problem->code, "limit-exceeded") ? problem->code : NULL;
        ens_doc_refuse(compiler, code ? code : "invalid-artifact",
                       ens_json_get(entry->source, "glb"), "the GLB of \"%s\" cannot be used: %s",
                       alias, problem->message);
    }
    ens_report_free(&found);
    return model;
}

static const ens_doc_model *find_model(const ens_world_doc *doc, const char *key) {
    if (!doc || doc->model_count == 0) return NULL;
    return bsearch(&key, doc->models, doc->model_count, sizeof *doc->models, ens_compare_strings);
}

static void load_model(ens_doc_compiler *compiler, ens_doc_model *entry) {
    entry->is_animated =
        ens_same(ens_get_string(entry->source, "format", ""), ENS_ANIMATED_ARTIFACT);
    const ens_doc_model *before = find_model(compiler->previous, entry->key);
    if (before && ens_json_equal(before->source, entry->source)) {
        entry->model = ens_model_retain(before->model);
    } else {
        ens_buffer glb = {.alloc = compiler->scratch.alloc};
        if (decode_member(compiler, "invalid-artifact", ens_json_get(entry->source, "glb"), &glb)) {
            entry->model = read_glb(compiler, entry, &glb);
        }
        ens_buffer_free(&glb);
    }
    if (!entry->model) return;
    entry->draw_count = ens_model_draws(entry->model, ENS_WHOLE_SCENE, NULL, NULL, 0);
    entry->geometry_bytes = geometry_bytes_of(entry->model);
}

static int compare_models(const void *a, const void *b) {
    const ens_doc_model *left = a, *right = b;
    int order = strcmp(left->key, right->key);
    return order ? order : (left->source > right->source) - (left->source < right->source);
}

/* A second alias needs no reading if it is the same; else it is read to see which one is wrong. */
static void check_twin(ens_doc_compiler *compiler, const ens_doc_model *first, ens_doc_model twin) {
    if (ens_json_equal(first->source, twin.source)) return;
    load_model(compiler, &twin);
    ens_model_release(twin.model);
}

static void compile_artifacts(ens_doc_compiler *compiler, const ens_json *models) {
    ens_world_doc *doc = compiler->doc;
    size_t count = models ? models->count : 0;
    if (!ENS_DOC_USE(compiler, models, "model aliases", count, aliases)) return;
    ens_doc_model *aliases = ENS_NEW(&compiler->scratch, ens_doc_model, count);
    const char **keys = ENS_DOC_KEEP(compiler, const char *, count);
    doc->models = ENS_DOC_KEEP(compiler, ens_doc_model, count);
    if (!aliases || !keys || !doc->models) return;
    for (size_t i = 0; i < count; i++) {
        const ens_json *artifact = &models->items[i];
        ens_json alias = {.key = artifact->key, .start = artifact->start, .type = ENS_JSON_STRING};
        alias.string = artifact->key;
        ens_doc_id(compiler, &alias);
        aliases[i] = (ens_doc_model){ens_get_string(artifact, "sha256", ""), .source = artifact};
    }
    ens_sort(aliases, count, sizeof *aliases, compare_models);

    uint64_t bytes = 0;
    for (size_t i = 0; i < count && !compiler->scratch.failed; i++) {
        if (i > 0 && ens_same(aliases[i].key, aliases[i - 1].key)) {
            check_twin(compiler, &doc->models[doc->model_count - 1], aliases[i]);
        } else {
            load_model(compiler, &aliases[i]);
            keys[doc->model_count] = aliases[i].key;
            doc->models[doc->model_count++] = aliases[i];
            bytes += aliases[i].geometry_bytes;
        }
        if (!ENS_DOC_USE(compiler, models, "bytes of geometry", bytes, geometry_bytes)) return;
        uint32_t index = (uint32_t)doc->model_count - 1;
        if (!ens_map_put(&doc->model_by_alias, aliases[i].source->key, index)) {
            ens_doc_out_of_memory(compiler);
        }
    }
    doc->info.assets = (ens_string_list){keys, doc->model_count};
}

static void compile_files(ens_doc_compiler *compiler, const ens_json *files) {
    ens_world_doc *doc = compiler->doc;
    doc->files = ENS_DOC_KEEP(compiler, ens_doc_file, ens_json_count(files));
    ens_buffer bytes = {.alloc = compiler->scratch.alloc};
    ENS_JSON_EACH (file, files) {
        ens_buffer_truncate(&bytes, 0);
        if (!doc->files || !decode_member(compiler, "invalid-value", file, &bytes)) break;
        const char *kept = ens_arena_text(&doc->json->arena, ens_buffer_text(&bytes), bytes.size);
        if (!kept || !ens_map_put(&doc->file_by_name, file->key, (uint32_t)doc->file_count)) {
            ens_doc_out_of_memory(compiler);
        }
        doc->files[doc->file_count++] = (ens_doc_file){file->key, kept, bytes.size};
    }
    ens_buffer_free(&bytes);
}

void ens_doc_compile_models(ens_doc_compiler *compiler) {
    const ens_json *root = &compiler->json->root, *models = ens_json_get(root, "models");
    if (models && compiler->doc->info.format == 2) {
        ens_doc_refuse(compiler, "invalid-value", models, "\"models\" needs \"format\": 3");
        return;
    }
    compile_artifacts(compiler, models);
    compile_files(compiler, ens_json_get(root, "files"));
}
