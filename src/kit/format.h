/* The numbers and words of glTF that reading and writing share. */
#ifndef ENS_KIT_FORMAT_H
#define ENS_KIT_FORMAT_H

#include <stddef.h>
#include <stdint.h>

enum {
    ENS_GLB_MAGIC = 0x46546C67,
    ENS_GLB_JSON_CHUNK = 0x4E4F534A,
    ENS_GLB_BINARY_CHUNK = 0x004E4942,
    ENS_GLB_HEADER_SIZE = 12,
    ENS_GLB_CHUNK_HEADER_SIZE = 8
};

typedef enum ens_gltf_list {
    ENS_GLTF_ACCESSORS,
    ENS_GLTF_ANIMATIONS,
    ENS_GLTF_BUFFERS,
    ENS_GLTF_VIEWS,
    ENS_GLTF_IMAGES,
    ENS_GLTF_MATERIALS,
    ENS_GLTF_MESHES,
    ENS_GLTF_NODES,
    ENS_GLTF_SAMPLERS,
    ENS_GLTF_SCENES,
    ENS_GLTF_SKINS,
    ENS_GLTF_TEXTURES,
    ENS_GLTF_LISTS
} ens_gltf_list;

extern const char *const ens_gltf_list_names[ENS_GLTF_LISTS];

typedef enum ens_gltf_component {
    ENS_GLTF_INT8 = 5120,
    ENS_GLTF_UINT8 = 5121,
    ENS_GLTF_INT16 = 5122,
    ENS_GLTF_UINT16 = 5123,
    ENS_GLTF_UINT32 = 5125,
    ENS_GLTF_FLOAT = 5126
} ens_gltf_component;

/* 0 for a number that names no component type. */
size_t ens_gltf_component_size(size_t component);

/* In the order of ens_alpha_mode, ens_channel_target, ens_interpolation and ens_texture_slot. */
extern const char *const ens_gltf_alpha_modes[3];
extern const char *const ens_gltf_channel_targets[4];
extern const char *const ens_gltf_interpolations[3];
extern const char *const ens_gltf_texture_slots[5];

static inline uint32_t ens_little_16(const uint8_t *at) {
    return at[0] | (uint32_t)at[1] << 8;
}

static inline uint32_t ens_little_32(const uint8_t *at) {
    return ens_little_16(at) | ens_little_16(at + 2) << 16;
}

#endif
