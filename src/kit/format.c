#include "kit/format.h"

const char *const ens_gltf_list_names[ENS_GLTF_LISTS] = {
    "accessors", "animations", "buffers",  "bufferViews", "images", "materials",
    "meshes",    "nodes",      "samplers", "scenes",      "skins",  "textures"};

const char *const ens_gltf_alpha_modes[3] = {"OPAQUE", "MASK", "BLEND"};
const char *const ens_gltf_channel_targets[4] = {"translation", "rotation", "scale", "weights"};
const char *const ens_gltf_interpolations[3] = {"LINEAR", "STEP", "CUBICSPLINE"};
const char *const ens_gltf_texture_slots[5] = {"baseColorTexture", "metallicRoughnessTexture",
                                               "normalTexture", "occlusionTexture",
                                               "emissiveTexture"};

size_t ens_gltf_component_size(size_t component) {
    switch (component) {
    case ENS_GLTF_INT8:
    case ENS_GLTF_UINT8: return 1;
    case ENS_GLTF_INT16:
    case ENS_GLTF_UINT16: return 2;
    case ENS_GLTF_UINT32:
    case ENS_GLTF_FLOAT: return 4;
    default: return 0;
    }
}
