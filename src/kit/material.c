/* Materials, and the textures and images that they use. */
#include "base/math.h"
#include "kit/gltf.h"
#include "kit/image.h"

#include <string.h>

/* The image's `bytes` stay NULL where it cannot be used. */
static void read_image(ens_gltf *gltf, const ens_json *json, ens_model_image *image) {
    const ens_json *uri = ens_gltf_get(gltf, json, "uri", ENS_JSON_STRING);
    const char *name = NULL, *reason = "it has neither a \"uri\" nor a \"bufferView\"";
    ens_gltf_bytes bytes = {0};
    if (uri) {
        reason = ens_gltf_fetch(gltf, uri->string, &bytes, &name);
    } else {
        const ens_gltf_bytes *view = ens_gltf_view(gltf, ens_json_get(json, "bufferView"));
        if (view) {
            bytes = *view;
            reason = NULL;
        }
    }
    image->name = name ? ens_gltf_keep_string(gltf, name) : ens_gltf_name(gltf, json);
    /* A header of many small segments takes as long as the image is. */
    if (!ens_gltf_spend_work(gltf, bytes.size)) return;
    if (!reason) reason = ens_image_read_header(bytes.at, bytes.size, image);
    name = image->name[0] ? image->name : "(unnamed)";
    if (reason) {
        ens_gltf_miss_texture(gltf, uri ? uri : json, "cannot use the texture \"%.512s\": %s", name,
                              reason);
    } else if (ens_image_is_too_large(image)) {
        ens_gltf_refuse(gltf, uri ? uri : json,
                        "the texture \"%.512s\" is %d by %d pixels, and the limit is %d a side",
                        name, image->width, image->height, ENS_MAX_IMAGE_SIDE);
    } else {
        void *copy = ens_gltf_keep_room(gltf, bytes.size, 1);
        if (!copy || !bytes.at) return;
        image->bytes = memcpy(copy, bytes.at, bytes.size);
        image->size = bytes.size;
        image->hash = ens_hash(bytes.at, bytes.size, 0);
    }
}

static const ens_model_image *image_at(ens_gltf *gltf, const ens_json *index) {
    const ens_json *json = ens_gltf_follow(gltf, ENS_GLTF_IMAGES, index);
    if (!json) return NULL;
    void **made = ens_gltf_made(gltf, ENS_GLTF_IMAGES, json);
    if (!*made) {
        ens_model_image image = {0};
        read_image(gltf, json, &image);
        /* One that is missing is remembered too, so that it warns once. */
        *made = image.bytes ? &gltf->images[gltf->owned->model.image_count++]
                            : ens_gltf_borrow(gltf, 1, sizeof image);
        if (!*made) return NULL;
        memcpy(*made, &image, sizeof image);
    }
    const ens_model_image *image = *made;
    return image->bytes ? image : NULL;
}

static const ens_model_image *image_of_texture(ens_gltf *gltf, const ens_json *texture) {
    const ens_json *index = ens_json_get(texture, "source");
    const ens_json *webp = ens_gltf_extension(gltf, texture, "EXT_texture_webp");
    if (!ens_gltf_spend_work(gltf, ens_json_count(webp))) return NULL;
    if (webp && (!index || ens_image_can_decode(ENS_IMAGE_WEBP))) {
        index = ens_json_get(webp, "source");
    }
    if (!index) {
        ens_gltf_miss_texture(gltf, texture, "the texture has no PNG, JPEG or WebP image");
    }
    return image_at(gltf, index);
}

static int read_wrap(ens_gltf *gltf, const ens_json *sampler, const char *key) {
    size_t wrap = ens_gltf_size(gltf, sampler, key, 0);
    return wrap == ENS_WRAP_CLAMP || wrap == ENS_WRAP_MIRROR ? (int)wrap : ENS_WRAP_REPEAT;
}

static void read_sampler(ens_gltf *gltf, const ens_json *sampler, ens_model_texture *texture) {
    size_t mag = ens_gltf_size(gltf, sampler, "magFilter", 0);
    size_t min = ens_gltf_size(gltf, sampler, "minFilter", 0);
    bool has_mipmaps =
        min >= ENS_FILTER_NEAREST_MIPMAP_NEAREST && min <= ENS_FILTER_LINEAR_MIPMAP_LINEAR;
    if (mag == ENS_FILTER_NEAREST || mag == ENS_FILTER_LINEAR) texture->mag_filter = (int)mag;
    if (min == ENS_FILTER_NEAREST || min == ENS_FILTER_LINEAR || has_mipmaps) {
        texture->min_filter = (int)min;
    }
    texture->wrap_s = read_wrap(gltf, sampler, "wrapS");
    texture->wrap_t = read_wrap(gltf, sampler, "wrapT");
}

static void read_uv_transform(ens_gltf *gltf, const ens_json *json, ens_model_texture *texture) {
    float *offset = texture->offset, *scale = texture->scale;
    scale[0] = scale[1] = 1;
    ens_gltf_floats(gltf, json, "offset", offset, 2);
    ens_gltf_floats(gltf, json, "scale", scale, 2);
    texture->rotation = ens_gltf_float(gltf, json, "rotation", 0);
    ens_sin_cos turn = ens_sin_cos_radians(texture->rotation);
    float sine = (float)turn.sin, cosine = (float)turn.cos;
    const float columns[3][3] = {{scale[0] * cosine, scale[0] * -sine, 0},
                                 {scale[1] * sine, scale[1] * cosine, 0},
                                 {offset[0], offset[1], 1}};
    memcpy(texture->transform, columns, sizeof columns);
}

/* `info` is a material's reference to a texture, or NULL. */
static void read_texture(ens_gltf *gltf, const ens_json *info, ens_model_texture *texture) {
    const ens_json *transform = ens_gltf_extension(gltf, info, "KHR_texture_transform");
    const ens_json *index = info ? ens_gltf_need(gltf, info, "index", ENS_JSON_NUMBER) : NULL;
    const ens_json *json = ens_gltf_follow(gltf, ENS_GLTF_TEXTURES, index);
    read_uv_transform(gltf, transform, texture);
    read_sampler(gltf, ens_gltf_follow(gltf, ENS_GLTF_SAMPLERS, ens_json_get(json, "sampler")),
                 texture);
    if (!json) return;
    size_t uv_set = ens_gltf_size(gltf, info, "texCoord", 0);
    uv_set = ens_gltf_size(gltf, transform, "texCoord", uv_set);
    if (uv_set >= 2) {
        ens_gltf_miss_texture(gltf, info, "the texture uses UV set %zu, and only 0 and 1 are read",
                              uv_set);
        return;
    }
    texture->uv_set = (int)uv_set;
    texture->image = image_of_texture(gltf, json);
}

static void clamp_to_unit(float *values, size_t count) {
    for (size_t i = 0; i < count; i++) values[i] = (float)ens_clamp(values[i], 0, 1);
}

static float read_fraction(ens_gltf *gltf, const ens_json *object, const char *key) {
    return (float)ens_clamp(ens_gltf_float(gltf, object, key, 1), 0, 1);
}

/* With no JSON at all, it is glTF's default material. */
static const ens_model_material *read_material(ens_gltf *gltf, const ens_json *json) {
    ens_model_material *material = &gltf->materials[gltf->owned->model.material_count++];
    const ens_json *pbr = ens_gltf_get(gltf, json, "pbrMetallicRoughness", ENS_JSON_OBJECT);
    const ens_json *glow = ens_gltf_extension(gltf, json, "KHR_materials_emissive_strength");
    *material = (ens_model_material){.name = ens_gltf_name(gltf, json), .base_color = {1, 1, 1, 1}};
    ens_gltf_floats(gltf, pbr, "baseColorFactor", material->base_color, 4);
    ens_gltf_floats(gltf, json, "emissiveFactor", material->emissive, 3);
    clamp_to_unit(material->base_color, 4);
    clamp_to_unit(material->emissive, 3);
    material->metallic = read_fraction(gltf, pbr, "metallicFactor");
    material->roughness = read_fraction(gltf, pbr, "roughnessFactor");
    material->emissive_strength = fmaxf(ens_gltf_float(gltf, glow, "emissiveStrength", 1), 0);
    material->alpha_mode = (ens_alpha_mode)ens_gltf_choice(
        gltf, json, "alphaMode", ens_gltf_alpha_modes, ENS_COUNT(ens_gltf_alpha_modes), 0);
    material->alpha_cutoff = fmaxf(ens_gltf_float(gltf, json, "alphaCutoff", 0.5f), 0);
    material->double_sided = ens_get_bool(json, "doubleSided", false);
    material->unlit = ens_gltf_extension(gltf, json, "KHR_materials_unlit") != NULL;

    const ens_json *infos[ENS_TEXTURE_SLOTS];
    for (size_t slot = 0; slot < ENS_TEXTURE_SLOTS; slot++) {
        const ens_json *holder = slot < ENS_TEXTURE_NORMAL ? pbr : json;
        infos[slot] = ens_gltf_get(gltf, holder, ens_gltf_texture_slots[slot], ENS_JSON_OBJECT);
        read_texture(gltf, infos[slot], &material->textures[slot]);
    }
    material->normal_scale = ens_gltf_float(gltf, infos[ENS_TEXTURE_NORMAL], "scale", 1);
    material->occlusion_strength = read_fraction(gltf, infos[ENS_TEXTURE_OCCLUSION], "strength");
    return material;
}

const ens_model_material *ens_gltf_material(ens_gltf *gltf, const ens_json *index) {
    const ens_json *json = ens_gltf_follow(gltf, ENS_GLTF_MATERIALS, index);
    if (!json) {
        if (!gltf->default_material) gltf->default_material = read_material(gltf, NULL);
        return gltf->default_material;
    }
    void **made = ens_gltf_made(gltf, ENS_GLTF_MATERIALS, json);
    if (!*made) *made = (void *)read_material(gltf, json);
    return *made;
}
