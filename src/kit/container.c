/* From the bytes of a .glb or .gltf file to its JSON. */
#include "base/files.h"
#include "base/report.h"
#include "base/text.h"
#include "kit/gltf.h"

#include <string.h>

static const char *const known_extensions[] = {
    "KHR_mesh_quantization",      "KHR_texture_transform",
    "KHR_materials_unlit",        "KHR_materials_emissive_strength",
    "EXT_mesh_gpu_instancing",
#ifdef ENS_HAVE_MESHOPT
    "EXT_meshopt_compression",
#endif
#ifdef ENS_HAVE_DRACO
    "KHR_draco_mesh_compression",
#endif
#ifdef ENS_HAVE_WEBP
    "EXT_texture_webp",
#endif
};

static bool split_chunks(ens_gltf *gltf, const uint8_t *bytes, size_t size, ens_gltf_bytes *json) {
    if (size < ENS_GLB_HEADER_SIZE) return ens_gltf_fail(gltf, NULL, "the file is cut off");
    uint32_t version = ens_little_32(bytes + 4);
    size_t length = ens_little_32(bytes + 8);
    if (version != 2) {
        return ens_gltf_fail(gltf, NULL, "this is version %u of GLB; export it as glTF 2.0",
                             (unsigned)version);
    }
    if (length > size) {
        return ens_gltf_fail(gltf, NULL, "the file is cut off: it has %zu of its %zu bytes", size,
                             length);
    }
    for (size_t at = ENS_GLB_HEADER_SIZE; at + ENS_GLB_CHUNK_HEADER_SIZE <= length;) {
        uint32_t type = ens_little_32(bytes + at + 4);
        ens_gltf_bytes chunk = {.size = ens_little_32(bytes + at)};
        at += ENS_GLB_CHUNK_HEADER_SIZE;
        chunk.at = bytes + at;
        if (chunk.size > length - at) {
            return ens_gltf_fail(gltf, NULL, "a chunk of %zu bytes runs past the end of the file",
                                 chunk.size);
        }
        if (type == ENS_GLB_JSON_CHUNK && !json->at) *json = chunk;
        if (type == ENS_GLB_BINARY_CHUNK && !gltf->binary_chunk.at) gltf->binary_chunk = chunk;
        at += chunk.size;
    }
    if (!json->at) return ens_gltf_fail(gltf, NULL, "the file has no JSON chunk");
    /* Some exporters pad with zeros where the format asks for spaces. */
    while (json->size > 0 && json->at[json->size - 1] == 0) json->size--;
    return true;
}

/* Says what the file is instead, where that is plain to see. */
static bool check_is_gltf(ens_gltf *gltf, const uint8_t *bytes, size_t size) {
    if (size == 0) return ens_gltf_fail(gltf, NULL, "the file is empty");
    const char *impostor = ens_describe_impostor((const char *)bytes, size);
    if (impostor) return ens_gltf_fail(gltf, NULL, "%s", impostor);
    if (memchr(bytes, '{', size < 64 ? size : 64) || !ens_ends_with_nocase(gltf->path, ".glb")) {
        return true;
    }
    return ens_gltf_fail(gltf, NULL, "this is no glTF model: it does not start with \"glTF\"");
}

/* To the level, a syntax error in a model is a bad model. */
static bool parse_json(ens_gltf *gltf, ens_gltf_bytes text) {
    ens_report found = {.alloc = gltf->env->alloc};
    gltf->doc = ens_json_parse(&gltf->env->alloc, gltf->path, text.at, text.size, &found);
    if (found.out_of_memory) {
        ens_gltf_out_of_memory(gltf);
    } else if (!gltf->doc) {
        ens_problem problem = found.problems[found.count - 1];
        if (ens_same(problem.code, "limit-exceeded")) {
            ens_gltf_refuse(gltf, NULL, "%s", problem.message);
        } else if (gltf->is_binary) {
            ens_gltf_fail(gltf, NULL, "its JSON chunk is broken: %s", problem.message);
        } else {
            problem.code = "bad-model";
            ens_report_add(gltf->report, &problem);
            gltf->failed = true;
        }
    }
    ens_report_free(&found);
    return !gltf->failed;
}

static bool check_version(ens_gltf *gltf) {
    const ens_json *version = ens_json_get(ens_json_get(&gltf->doc->root, "asset"), "version");
    if (!ens_json_is(version, ENS_JSON_STRING)) {
        return ens_gltf_fail(gltf, NULL, "this is no glTF model: it has no \"asset\" version");
    }
    if (ens_starts_with(version->string, "2.") || ens_same(version->string, "2")) return true;
    return ens_gltf_fail(gltf, version, "this is glTF %.16s; export it as glTF 2.0",
                         version->string);
}

static bool is_known(const char *extension) {
    for (size_t i = 0; i < ENS_COUNT(known_extensions); i++) {
        if (ens_same(extension, known_extensions[i])) return true;
    }
    return false;
}

static bool check_extensions(ens_gltf *gltf) {
    const ens_json *required =
        ens_gltf_get(gltf, &gltf->doc->root, "extensionsRequired", ENS_JSON_ARRAY);
    ens_buffer lacking = {.alloc = gltf->env->alloc};
    ENS_JSON_EACH (extension, required) {
        const char *name = ens_as_string(extension, "an extension with no name");
        if (is_known(name) || lacking.size > 256) continue;
        ens_buffer_format(&lacking, "%s%.64s", lacking.size > 0 ? " and " : "", name);
    }
    if (lacking.failed) {
        ens_gltf_out_of_memory(gltf);
    } else if (lacking.size > 0) {
        ens_gltf_fail(gltf, required, "the model requires %s, which this build cannot read",
                      lacking.bytes);
    }
    ens_buffer_free(&lacking);
    return !gltf->failed;
}

bool ens_gltf_open(ens_gltf *gltf, const uint8_t *bytes, size_t size) {
    if (size > ENS_MAX_FILE_SIZE) {
        return ens_gltf_refuse(gltf, NULL, "cannot read the model: %s",
                               ens_io_reason(ENS_IO_TOO_LARGE));
    }
    ens_gltf_count_input(gltf, bytes, size);
    gltf->is_binary = size >= 4 && ens_little_32(bytes) == ENS_GLB_MAGIC;
    ens_gltf_bytes json = {0};
    if (gltf->is_binary) {
        if (!split_chunks(gltf, bytes, size, &json)) return false;
    } else {
        if (!check_is_gltf(gltf, bytes, size)) return false;
        json = (ens_gltf_bytes){.at = bytes, .size = size};
    }
    return parse_json(gltf, json) && check_version(gltf) && check_extensions(gltf) &&
           ens_gltf_find_lists(gltf);
}
