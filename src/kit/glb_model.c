/* Writing the parts of a model. The reader has tidied them, so what comes out is valid glTF even
 * where what went in was only nearly so. */
#include "base/math.h"
#include "kit/glb.h"
#include "kit/model.h"

static void write_floats(ens_json_writer *writer, const char *key, const float *values,
                         size_t count) {
    ens_write_array(writer, key);
    for (size_t i = 0; i < count; i++) ens_write_float(writer, NULL, values[i]);
    ens_write_array_end(writer);
}

static void write_name(ens_json_writer *writer, const char *name) {
    if (name[0]) ens_write_string(writer, "name", name);
}

static uint32_t add_image(ens_glb *glb, const ens_model_image *source) {
    static const char *const types[] = {"image/png", "image/jpeg", "image/webp"};
    uint32_t known = ens_glb_recall(glb, "image", source->hash);
    if (known != ENS_NONE) return known;
    ens_json_writer image = ens_glb_begin(glb, ENS_GLTF_IMAGES);
    ens_write_string(&image, "mimeType", types[source->format]);
    ens_write_number(&image, "bufferView",
                     ens_glb_view(glb, source->bytes, source->size, ENS_GLB_DATA));
    return ens_glb_note(glb, "image", source->hash, ens_glb_end(glb, ENS_GLTF_IMAGES, &image));
}

static uint32_t add_sampler(ens_glb *glb, const ens_model_texture *source) {
    ens_json_writer sampler = ens_glb_begin(glb, ENS_GLTF_SAMPLERS);
    if (source->mag_filter) ens_write_number(&sampler, "magFilter", source->mag_filter);
    if (source->min_filter) ens_write_number(&sampler, "minFilter", source->min_filter);
    ens_write_number(&sampler, "wrapS", source->wrap_s);
    ens_write_number(&sampler, "wrapT", source->wrap_t);
    return ens_glb_end_shared(glb, ENS_GLTF_SAMPLERS, &sampler);
}

static uint32_t add_texture(ens_glb *glb, const ens_model_texture *source) {
    bool is_webp = source->image->format == ENS_IMAGE_WEBP;
    ens_json_writer texture = ens_glb_begin(glb, ENS_GLTF_TEXTURES);
    ens_write_number(&texture, "sampler", add_sampler(glb, source));
    if (is_webp) {
        ens_write_object(&texture, "extensions");
        ens_glb_open_extension(glb, &texture, ENS_GLB_WEBP);
    }
    ens_write_number(&texture, "source", add_image(glb, source->image));
    if (is_webp) {
        ens_write_object_end(&texture);
        ens_write_object_end(&texture);
    }
    return ens_glb_end_shared(glb, ENS_GLTF_TEXTURES, &texture);
}

static void write_texture_use(ens_glb *glb, ens_json_writer *material,
                              const ens_model_material *source, ens_texture_slot slot) {
    const ens_model_texture *texture = &source->textures[slot];
    if (!texture->image) return;
    ens_write_object(material, ens_gltf_texture_slots[slot]);
    ens_write_number(material, "index", add_texture(glb, texture));
    if (texture->uv_set) ens_write_number(material, "texCoord", texture->uv_set);
    if (slot == ENS_TEXTURE_NORMAL) ens_write_float(material, "scale", source->normal_scale);
    if (slot == ENS_TEXTURE_OCCLUSION) {
        ens_write_float(material, "strength", source->occlusion_strength);
    }
    if (texture->offset[0] != 0 || texture->offset[1] != 0 || texture->rotation != 0 ||
        texture->scale[0] != 1 || texture->scale[1] != 1) {
        ens_write_object(material, "extensions");
        ens_glb_open_extension(glb, material, ENS_GLB_TEXTURE_TRANSFORM);
        write_floats(material, "offset", texture->offset, 2);
        ens_write_float(material, "rotation", texture->rotation);
        write_floats(material, "scale", texture->scale, 2);
        ens_write_object_end(material);
        ens_write_object_end(material);
    }
    ens_write_object_end(material);
}

static uint32_t add_material(ens_glb *glb, const ens_model_material *source) {
    uint32_t known = ens_glb_recall(glb, "material", (uintptr_t)source);
    if (known != ENS_NONE) return known;
    ens_json_writer material = ens_glb_begin(glb, ENS_GLTF_MATERIALS);
    write_name(&material, source->name);
    ens_write_object(&material, "pbrMetallicRoughness");
    write_floats(&material, "baseColorFactor", source->base_color, 4);
    ens_write_float(&material, "metallicFactor", source->metallic);
    ens_write_float(&material, "roughnessFactor", source->roughness);
    write_texture_use(glb, &material, source, ENS_TEXTURE_BASE_COLOR);
    write_texture_use(glb, &material, source, ENS_TEXTURE_METALLIC_ROUGHNESS);
    ens_write_object_end(&material);
    write_texture_use(glb, &material, source, ENS_TEXTURE_NORMAL);
    write_texture_use(glb, &material, source, ENS_TEXTURE_OCCLUSION);
    write_texture_use(glb, &material, source, ENS_TEXTURE_EMISSIVE);
    write_floats(&material, "emissiveFactor", source->emissive, 3);
    ens_write_string(&material, "alphaMode", ens_gltf_alpha_modes[source->alpha_mode]);
    if (source->alpha_mode == ENS_ALPHA_MASK) {
        ens_write_float(&material, "alphaCutoff", source->alpha_cutoff);
    }
    ens_write_bool(&material, "doubleSided", source->double_sided);
    if (source->unlit) {
        ens_write_object(&material, "extensions");
        ens_glb_open_extension(glb, &material, ENS_GLB_UNLIT);
    } else if (source->emissive_strength != 1) {
        ens_write_object(&material, "extensions");
        ens_glb_open_extension(glb, &material, ENS_GLB_EMISSIVE_STRENGTH);
        ens_write_float(&material, "emissiveStrength", source->emissive_strength);
    }
    if (source->unlit || source->emissive_strength != 1) {
        ens_write_object_end(&material);
        ens_write_object_end(&material);
    }
    return ens_glb_note(glb, "material", (uintptr_t)source,
                        ens_glb_end_shared(glb, ENS_GLTF_MATERIALS, &material));
}

static uint32_t add_indices(ens_glb *glb, const ens_model_primitive *primitive) {
    ens_glb_array array = {.values = primitive->indices,
                           .count = 3 * primitive->triangle_count,
                           .width = 1,
                           .component = ENS_GLTF_UINT32,
                           .use = ENS_GLB_INDICES};
    uint16_t *narrow = primitive->vertex_count <= UINT16_MAX
                           ? ens_arena_alloc(&glb->arena, array.count, sizeof *narrow)
                           : NULL;
    if (narrow) {
        for (size_t i = 0; i < array.count; i++) narrow[i] = (uint16_t)primitive->indices[i];
        array.values = narrow;
        array.component = ENS_GLTF_UINT16;
    }
    return ens_glb_accessor(glb, array);
}

/* Every set that the material reads must be there, and all before it, if only as zeros. */
static size_t count_uv_sets(const ens_model_primitive *primitive) {
    size_t count = primitive->uvs[1] ? 2 : primitive->uvs[0] != NULL;
    for (size_t slot = 0; slot < ENS_TEXTURE_SLOTS; slot++) {
        const ens_model_texture *texture = &primitive->material->textures[slot];
        if (texture->image && (size_t)texture->uv_set >= count) count = (size_t)texture->uv_set + 1;
    }
    return count;
}

static void write_attribute(ens_glb *glb, ens_json_writer *writer, const char *name,
                            const ens_model_primitive *primitive, ens_glb_array array) {
    array.count = primitive->vertex_count;
    array.use = ENS_GLB_VERTICES;
    ens_write_number(writer, name, ens_glb_accessor(glb, array));
}

static void write_shape(ens_glb *glb, ens_json_writer *writer, const ens_model_primitive *primitive,
                        ens_model_morph shape) {
    write_attribute(glb, writer, "POSITION", primitive,
                    (ens_glb_array){.values = shape.positions, .width = 3, .with_range = true});
    if (primitive->flat || !shape.normals) return;
    write_attribute(glb, writer, "NORMAL", primitive,
                    (ens_glb_array){.values = shape.normals, .width = 3});
}

static void write_primitive(ens_glb *glb, ens_json_writer *mesh, const ens_model_primitive *source,
                            size_t morph_count) {
    ens_write_object(mesh, NULL);
    ens_write_object(mesh, "attributes");
    write_shape(glb, mesh, source, (ens_model_morph){source->positions, source->normals});
    for (size_t set = 0; set < count_uv_sets(source); set++) {
        write_attribute(glb, mesh, set ? "TEXCOORD_1" : "TEXCOORD_0", source,
                        (ens_glb_array){.values = source->uvs[set], .width = 2});
    }
    if (source->colors) {
        write_attribute(glb, mesh, "COLOR_0", source,
                        (ens_glb_array){.values = source->colors, .width = 4});
    }
    if (source->joints) {
        ens_glb_array joints = {.values = source->joints, .width = 4, .component = ENS_GLTF_UINT16};
        write_attribute(glb, mesh, "JOINTS_0", source, joints);
        write_attribute(glb, mesh, "WEIGHTS_0", source,
                        (ens_glb_array){.values = source->weights, .width = 4});
    }
    ens_write_object_end(mesh);
    if (!source->flat) ens_write_number(mesh, "indices", add_indices(glb, source));
    ens_write_number(mesh, "material", add_material(glb, source->material));
    if (morph_count > 0) ens_write_array(mesh, "targets");
    for (size_t i = 0; i < morph_count && !ens_glb_has_failed(glb); i++) {
        ens_write_object(mesh, NULL);
        write_shape(glb, mesh, source, source->morphs[i]);
        ens_write_object_end(mesh);
    }
    if (morph_count > 0) ens_write_array_end(mesh);
    ens_write_object_end(mesh);
}

uint32_t ens_glb_mesh(ens_glb *glb, const ens_model_mesh *source) {
    uint32_t known = ens_glb_recall(glb, "mesh", (uintptr_t)source);
    if (known != ENS_NONE) return known;
    ens_json_writer mesh = ens_glb_begin(glb, ENS_GLTF_MESHES);
    write_name(&mesh, source->name);
    ens_write_array(&mesh, "primitives");
    for (size_t i = 0; i < source->primitive_count; i++) {
        write_primitive(glb, &mesh, &source->primitives[i], source->morph_count);
    }
    ens_write_array_end(&mesh);
    return ens_glb_note(glb, "mesh", (uintptr_t)source, ens_glb_end(glb, ENS_GLTF_MESHES, &mesh));
}

static float *make_floats(ens_glb *glb, size_t count) {
    return ens_arena_alloc(&glb->arena, count, sizeof(float));
}

uint32_t ens_glb_inverse_binds(ens_glb *glb, const ens_model_skin *skin) {
    uint32_t known = ens_glb_recall(glb, "skin", (uintptr_t)skin);
    if (known != ENS_NONE) return known;
    float *values = make_floats(glb, 16 * skin->joint_count);
    for (size_t i = 0; values && i < 16 * skin->joint_count; i++) {
        values[i] = (float)skin->inverse_binds[i / 16].m[i % 16];
    }
    ens_glb_array array = {.values = values, .count = skin->joint_count, .width = 16};
    return ens_glb_note(glb, "skin", (uintptr_t)skin, ens_glb_accessor(glb, array));
}

void ens_glb_write_pose(ens_json_writer *node, const ens_pose *pose) {
    ens_quat turn = pose->rotation;
    if (!ens_vec3_equal(pose->at, (ens_vec3){0, 0, 0})) {
        ens_write_vec3(node, "translation", pose->at);
    }
    if (turn.x != 0 || turn.y != 0 || turn.z != 0) {
        double numbers[4] = {turn.x, turn.y, turn.z, turn.w};
        for (size_t i = 0; i < 4; i++) numbers[i] = ens_clamp(numbers[i], -1, 1);
        ens_write_numbers(node, "rotation", numbers, 4);
    }
    if (!ens_vec3_equal(pose->scale, (ens_vec3){1, 1, 1})) {
        ens_write_vec3(node, "scale", pose->scale);
    }
}

/* Three accessors in a row: translations, rotations and scales. Gives the first. */
static uint32_t add_instances(ens_glb *glb, const ens_model_node *node) {
    uint32_t known = ens_glb_recall(glb, "instances", (uintptr_t)node);
    if (known != ENS_NONE) return known;
    size_t count = node->instance_count;
    float *translations = make_floats(glb, 10 * count);
    if (!translations) return 0;
    float *rotations = translations + 3 * count, *scales = rotations + 4 * count;
    for (size_t i = 0; i < count; i++) {
        const ens_pose *pose = &node->instances[i];
        ens_store_vec3(&translations[3 * i], pose->at);
        ens_store_vec3(&rotations[4 * i],
                       (ens_vec3){pose->rotation.x, pose->rotation.y, pose->rotation.z});
        rotations[4 * i + 3] = (float)pose->rotation.w;
        ens_store_vec3(&scales[3 * i], pose->scale);
    }
    uint32_t first =
        ens_glb_accessor(glb, (ens_glb_array){.values = translations, .count = count, .width = 3});
    ens_glb_accessor(glb, (ens_glb_array){.values = rotations, .count = count, .width = 4});
    ens_glb_accessor(glb, (ens_glb_array){.values = scales, .count = count, .width = 3});
    return ens_glb_note(glb, "instances", (uintptr_t)node, first);
}

void ens_glb_write_mesh_use(ens_glb *glb, ens_json_writer *node, const ens_model_node *source) {
    ens_write_number(node, "mesh", ens_glb_mesh(glb, source->mesh));
    if (source->weights) write_floats(node, "weights", source->weights, source->mesh->morph_count);
    if (source->instance_count == 0) return;
    uint32_t first = add_instances(glb, source);
    ens_write_object(node, "extensions");
    ens_glb_open_extension(glb, node, ENS_GLB_INSTANCING);
    ens_write_object(node, "attributes");
    ens_write_number(node, "TRANSLATION", first);
    ens_write_number(node, "ROTATION", first + 1);
    ens_write_number(node, "SCALE", first + 2);
    ens_write_object_end(node);
    ens_write_object_end(node);
    ens_write_object_end(node);
}

static uint32_t add_times(ens_glb *glb, const ens_model_channel *channel) {
    uint32_t known = ens_glb_recall(glb, "times", (uintptr_t)channel->times);
    if (known != ENS_NONE) return known;
    /* We read times that repeat or start below zero, but glTF allows neither. */
    float *times = make_floats(glb, channel->key_count);
    for (size_t i = 0; times && i < channel->key_count; i++) {
        times[i] = fmaxf(channel->times[i], i > 0 ? nextafterf(times[i - 1], INFINITY) : 0);
    }
    ens_glb_array array = {
        .values = times, .count = channel->key_count, .width = 1, .with_range = true};
    return ens_glb_note(glb, "times", (uintptr_t)channel->times, ens_glb_accessor(glb, array));
}

static uint32_t add_values(ens_glb *glb, const ens_model_channel *channel) {
    uint32_t known = ens_glb_recall(glb, "values", (uintptr_t)channel);
    if (known != ENS_NONE) return known;
    size_t count = channel->key_count * (channel->interpolation == ENS_INTERPOLATE_CUBIC ? 3 : 1);
    bool is_scalar = channel->target == ENS_CHANNEL_WEIGHTS;
    ens_glb_array array = {.values = channel->values,
                           .count = is_scalar ? count * channel->width : count,
                           .width = is_scalar ? 1 : channel->width};
    return ens_glb_note(glb, "values", (uintptr_t)channel, ens_glb_accessor(glb, array));
}

void ens_glb_write_sampler(ens_glb *glb, ens_json_writer *samplers,
                           const ens_model_channel *channel) {
    ens_write_object(samplers, NULL);
    ens_write_number(samplers, "input", add_times(glb, channel));
    ens_write_number(samplers, "output", add_values(glb, channel));
    if (channel->interpolation != ENS_INTERPOLATE_LINEAR) {
        ens_write_string(samplers, "interpolation",
                         ens_gltf_interpolations[channel->interpolation]);
    }
    ens_write_object_end(samplers);
}
