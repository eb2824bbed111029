/* A document's life, its limits and its hashes. */
#include "base/files.h"
#include "base/report.h"
#include "base/text.h"
#include "json/writer.h"
#include "world/document/compiler.h"
#include "world/hierarchy.h"

#include <string.h>

#define MEBIBYTES(count) ((uint64_t)(count) << 20)

const ens_doc_budget *ens_doc_limits(ens_world_limits limits) {
    static const ens_doc_budget standard = {.aliases = 32,
                                            .document_bytes = MEBIBYTES(16),
                                            .geometry_bytes = MEBIBYTES(16),
                                            .draws = 4096,
                                            .triangles = 262144,
                                            .nodes = ENS_STANDARD_NODES,
                                            .gpu_bytes = MEBIBYTES(32)};
    static const ens_doc_budget large = {.aliases = 4096,
                                         .document_bytes = MEBIBYTES(512),
                                         .geometry_bytes = MEBIBYTES(1024),
                                         .draws = 1048576,
                                         .triangles = 67108864,
                                         .nodes = ENS_LARGE_NODES,
                                         .gpu_bytes = MEBIBYTES(2048)};
    return limits == ENS_STANDARD_LIMITS ? &standard : &large;
}

/* ---- The canonical form ---- */

/* Where `,"revision":N` lies in it. */
typedef struct revision_span {
    size_t start, end;
} revision_span;

static revision_span write_canonical(const ens_json *root, ens_buffer *text) {
    /* In the order of RFC 8785: every key that the schema allows, but for "$schema". */
    static const char *const keys[] = {"files",  "format", "id",       "limits", "models",
                                       "places", "player", "revision", "start"};
    ens_json_writer writer = {.out = text, .canonical = true};
    revision_span span = {0};
    ens_write_object(&writer, NULL);
    for (size_t i = 0; i < ENS_COUNT(keys); i++) {
        const ens_json *member = ens_json_get(root, keys[i]);
        size_t start = text->size;
        if (member) ens_write_value(&writer, keys[i], member);
        if (ens_same(keys[i], "revision")) span = (revision_span){start, text->size};
    }
    ens_write_object_end(&writer);
    return span;
}

void ens_world_doc_canonical(const ens_world_doc *doc, ens_buffer *text) {
    write_canonical(&doc->json->root, text);
}

static const char *end_hash(ens_doc_compiler *compiler, ens_sha256 hash, const ens_buffer *text,
                            size_t from) {
    ens_digest *digest = ENS_DOC_KEEP(compiler, ens_digest, 1);
    if (!digest) return NULL;
    ens_sha256_add(&hash, text->bytes + from, text->size - from);
    *digest = ens_sha256_end(&hash);
    return digest->hex;
}

static void compile_hashes(ens_doc_compiler *compiler) {
    ens_buffer text = {.alloc = compiler->scratch.alloc};
    revision_span revision = write_canonical(&compiler->json->root, &text);
    if (text.failed) {
        ens_doc_out_of_memory(compiler);
    } else if (ENS_DOC_USE(compiler, NULL, "bytes of canonical JSON", text.size, document_bytes)) {
        /* Nearly all of it comes before the revision, and is hashed once for both. */
        ens_sha256 before = ens_sha256_begin();
        ens_sha256_add(&before, text.bytes, revision.start);
        compiler->doc->info.hash = end_hash(compiler, before, &text, revision.start);
        compiler->doc->info.fingerprint = end_hash(compiler, before, &text, revision.end);
    }
    ens_buffer_free(&text);
}

/* ---- Compiling ---- */

static bool check_format(ens_doc_compiler *compiler) {
    const ens_json *root = &compiler->json->root, *format = ens_json_get(root, "format");
    double number = ens_as_number(format, 0);
    if (number == 2 || number == 3) return true;
    const char *why = "this is no world document, which has \"format\": 2 or 3";
    if (number > 3)
        why = "this version of Ensemble reads formats 2 and 3; a newer one may read this";
    if (ens_json_is(format, ENS_JSON_STRING)) why = "\"format\" must be 2 or 3, with no quotes";
    if (ens_json_get(root, "pieces")) {
        why = "this is an ensemble; \"ensemble pack\" makes a world document of it";
    }
    return ens_doc_refuse(compiler, "unknown-format", format, "%s", why);
}

static void compile_frame(ens_doc_compiler *compiler) {
    const ens_json *root = &compiler->json->root;
    ens_world_doc_info *info = &compiler->doc->info;
    bool is_large = ens_same(ens_get_string(root, "limits", ""), "large");
    info->limits = is_large ? ENS_LARGE_LIMITS : ENS_STANDARD_LIMITS;
    if (!compiler->limits) compiler->limits = ens_doc_limits(info->limits);
    if (!check_format(compiler) ||
        !ENS_DOC_USE(compiler, NULL, "bytes of text", compiler->json->text.size, document_bytes) ||
        !ens_doc_check_shape(compiler, NULL, root)) {
        return;
    }
    info->format = (int)ens_get_number(root, "format", 0);
    info->signature = info->format == 2 ? "primitive-world.2" : "asset-world.3";
    info->id = ens_doc_id(compiler, ens_json_get(root, "id"));
    info->revision = (uint64_t)ens_get_number(root, "revision", 0);
}

ens_world_doc *ens_doc_compile(ens_json_doc *json, const ens_world_doc *previous,
                               const ens_doc_budget *limits, ens_report *report) {
    static void (*const stages[])(ens_doc_compiler *) = {
        compile_frame,           ens_doc_compile_models, ens_doc_index_places,
        ens_doc_compile_objects, ens_doc_compile_places, ens_doc_compile_forests,
        compile_hashes};
    if (!json) return NULL;
    ens_world_doc *doc = ENS_NEW(&json->arena, ens_world_doc, 1);
    if (!doc) {
        ens_json_free(json);
        ens_report_out_of_memory(report);
        return NULL;
    }
    ens_map empty = {.alloc = json->arena.alloc};
    *doc = (ens_world_doc){.json = json,
                           .references = 1,
                           .model_by_alias = empty,
                           .file_by_name = empty,
                           .place_by_id = empty,
                           .object_by_id = empty};
    ens_doc_compiler compiler = ens_doc_compiler_make(json, report);
    compiler.doc = doc;
    compiler.previous = previous;
    compiler.limits = limits;
    for (size_t i = 0; i < ENS_COUNT(stages) && !ens_doc_has_failed(&compiler); i++) {
        stages[i](&compiler);
    }
    if (ens_doc_compiler_end(&compiler)) return doc;
    ens_world_doc_free(doc);
    return NULL;
}

ens_json_doc *ens_doc_read_text(const ens_world_doc_desc *desc, ens_report *report) {
    ens_world_doc_desc whole = desc ? *desc : (ens_world_doc_desc){0};
    const char *path = whole.path ? whole.path : "";
    ens_report found = {.alloc = whole.env.alloc};
    ens_json_doc *json =
        whole.text ? ens_json_parse(&found.alloc, path, whole.text, whole.text_size, &found)
                   : ens_json_load(&whole.env, path, &found);
    if (found.errors > 0) {
        ens_json_free(json);
        json = NULL;
    }
    ens_report_append(report, &found);
    ens_report_free(&found);
    return json;
}

ens_world_doc *ens_world_doc_load(const ens_world_doc_desc *desc, ens_report *report) {
    return ens_doc_compile(ens_doc_read_text(desc, report), NULL, NULL, report);
}

ens_world_doc *ens_world_doc_retain(ens_world_doc *doc) {
    if (doc) doc->references++;
    return doc;
}

void ens_world_doc_free(ens_world_doc *doc) {
    if (!doc || --doc->references > 0) return;
    for (size_t i = 0; i < doc->model_count; i++) ens_model_release(doc->models[i].model);
    ens_array_free(&doc->json->arena.alloc, &doc->materials);
    ens_map_free(&doc->model_by_alias);
    ens_map_free(&doc->file_by_name);
    ens_map_free(&doc->place_by_id);
    ens_map_free(&doc->object_by_id);
    ens_json_free(doc->json);
}

ens_world_doc_info ens_world_doc_describe(const ens_world_doc *doc) {
    if (doc) return doc->info;
    return (ens_world_doc_info){
        .id = "", .hash = "", .fingerprint = "", .signature = "", .start = ""};
}

const char *ens_world_doc_text(const ens_world_doc *doc, size_t *size) {
    if (size) *size = doc ? doc->json->text.size : 0;
    return doc ? ens_buffer_text(&doc->json->text) : "";
}

bool ens_world_doc_save(const ens_world_doc *doc, const ens_env *env, const char *path,
                        ens_report *report) {
    return doc && ens_file_save(env, path, doc->json->text.bytes, doc->json->text.size, report);
}
