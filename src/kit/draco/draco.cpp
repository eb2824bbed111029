#include "kit/draco/draco.h"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include <memory>
#include <new>

struct ens_draco_mesh {
    draco::Mesh mesh;
};

namespace {

bool peek(draco::DecoderBuffer &buffer, ens_draco_size &claimed) {
    draco::DracoHeader header;
    if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok()) return false;
    /* glTF fixes the bitstream at version 2.2, and older ones lay these counts out otherwise. */
    if (header.version_major != 2 || header.version_minor != 2) return false;
    if (header.encoder_type != draco::TRIANGULAR_MESH) return false;
    buffer.set_bitstream_version(DRACO_BITSTREAM_VERSION(2, 2));
    if (header.flags & METADATA_FLAG_MASK) {
        draco::GeometryMetadata metadata;
        if (!draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata)) return false;
    }
    uint32_t vertices = 0, triangles = 0;
    uint8_t traversal = 0;
    bool is_read =
        header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING
            ? buffer.Decode(&traversal) && draco::DecodeVarint(&vertices, &buffer) &&
                  draco::DecodeVarint(&triangles, &buffer)
            : draco::DecodeVarint(&triangles, &buffer) && draco::DecodeVarint(&vertices, &buffer);
    claimed = {vertices, triangles};
    return is_read;
}

template <typename Component>
bool convert(const draco::Mesh &mesh, const draco::PointAttribute &attribute, size_t width,
             void *values) {
    auto *at = static_cast<Component *>(values);
    for (draco::PointIndex point(0); point < mesh.num_points(); ++point, at += width) {
        draco::AttributeValueIndex index = attribute.mapped_index(point);
        if (index.value() >= attribute.size()) return false;
        if (!attribute.ConvertValue(index, static_cast<int8_t>(width), at)) return false;
    }
    return true;
}

} // namespace

bool ens_draco_peek(const uint8_t *bytes, size_t size, ens_draco_size *claimed) {
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(reinterpret_cast<const char *>(bytes), size);
        return peek(buffer, *claimed);
    } catch (...) {
        return false;
    }
}

ens_draco_mesh *ens_draco_decode(const uint8_t *bytes, size_t size, ens_draco_size *decoded,
                                 bool *out_of_memory) {
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(reinterpret_cast<const char *>(bytes), size);
        auto result = std::make_unique<ens_draco_mesh>();
        if (!draco::Decoder().DecodeBufferToGeometry(&buffer, &result->mesh).ok()) return nullptr;
        *decoded = {result->mesh.num_points(), result->mesh.num_faces()};
        return result.release();
    } catch (const std::bad_alloc &) {
        *out_of_memory = true;
        return nullptr;
    } catch (...) {
        return nullptr;
    }
}

void ens_draco_free(ens_draco_mesh *mesh) {
    delete mesh;
}

void ens_draco_indices(const ens_draco_mesh *mesh, uint32_t *indices) {
    for (draco::FaceIndex face(0); face < mesh->mesh.num_faces(); ++face) {
        for (draco::PointIndex point : mesh->mesh.face(face)) *indices++ = point.value();
    }
}

bool ens_draco_attribute(const ens_draco_mesh *mesh, uint32_t id, ens_gltf_component component,
                         size_t width, void *values) {
    const draco::PointAttribute *attribute = mesh->mesh.GetAttributeByUniqueId(id);
    if (!attribute) return false;
    switch (component) {
    case ENS_GLTF_INT8: return convert<int8_t>(mesh->mesh, *attribute, width, values);
    case ENS_GLTF_UINT8: return convert<uint8_t>(mesh->mesh, *attribute, width, values);
    case ENS_GLTF_INT16: return convert<int16_t>(mesh->mesh, *attribute, width, values);
    case ENS_GLTF_UINT16: return convert<uint16_t>(mesh->mesh, *attribute, width, values);
    case ENS_GLTF_UINT32: return convert<uint32_t>(mesh->mesh, *attribute, width, values);
    case ENS_GLTF_FLOAT: return convert<float>(mesh->mesh, *attribute, width, values);
    }
    return false;
}
