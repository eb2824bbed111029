#include "kit/artifact.h"
#include "kit/gltf.h"

static void refuse_uris(ens_gltf *gltf, ens_gltf_list list) {
    ENS_JSON_EACH (item, gltf->lists[list]) {
        const ens_json *uri = ens_json_get(item, "uri");
        if (uri) ens_gltf_fail(gltf, uri, "it has a uri, where all must be inside the GLB");
    }
}

/* These need libraries that a player's build may lack. */
static void refuse_compression(ens_gltf *gltf, const ens_json *items, const char *extension) {
    ENS_JSON_EACH (item, items) {
        if (!ens_json_get(ens_json_get(item, "extensions"), extension)) continue;
        ens_gltf_fail(gltf, item, "it is compressed with %s", extension);
    }
}

static bool is_self_contained(ens_gltf *gltf) {
    if (!gltf->is_binary) return ens_gltf_fail(gltf, NULL, "it is no GLB");
    refuse_uris(gltf, ENS_GLTF_BUFFERS);
    refuse_uris(gltf, ENS_GLTF_IMAGES);
    refuse_compression(gltf, gltf->lists[ENS_GLTF_VIEWS], "EXT_meshopt_compression");
    ENS_JSON_EACH (mesh, gltf->lists[ENS_GLTF_MESHES]) {
        refuse_compression(gltf, ens_json_get(mesh, "primitives"), "KHR_draco_mesh_compression");
    }
    return !gltf->failed;
}

static bool is_static(ens_gltf *gltf) {
    if (ens_json_count(gltf->lists[ENS_GLTF_SKINS]) > 0) {
        return ens_gltf_fail(gltf, NULL, "it has a skin, which needs " ENS_ANIMATED_ARTIFACT);
    }
    if (ens_json_count(gltf->lists[ENS_GLTF_ANIMATIONS]) > 0) {
        return ens_gltf_fail(gltf, NULL, "it has a clip, which needs " ENS_ANIMATED_ARTIFACT);
    }
    return is_self_contained(gltf);
}

ens_model *ens_artifact_read(const ens_allocator *alloc, const void *glb, size_t size,
                             bool is_animated, ens_report *report) {
    ens_model_desc desc = {.path = "artifact.glb", .bytes = glb, .size = size, .env.alloc = *alloc};
    return ens_gltf_read_model(&desc, is_animated ? is_self_contained : is_static, report);
}
