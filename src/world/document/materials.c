/* The table of distinct materials. */
#include "base/number.h"
#include "world/document/compiler.h"

#include <stdio.h>

ens_pattern ens_doc_pattern(const ens_json *object) {
    return (ens_pattern)ENS_DOC_CHOICE(object, "texture", "", "checker", "grid", "noise");
}

static ens_surface surface_of(const ens_json *material) {
    ens_vec3 color = ens_get_vec3(material, "color", (ens_vec3){1, 1, 1});
    ens_surface surface = {
        .has_roughness = ens_json_get(material, "roughness") != NULL,
        .has_metalness = ens_json_get(material, "metalness") != NULL,
        .tint = {(float)color.x, (float)color.y, (float)color.z},
        .roughness = (float)ens_get_number(material, "roughness", 0),
        .metalness = (float)ens_get_number(material, "metalness", 0),
        .emission = (float)ens_get_number(material, "emission", 0),
        .pattern = ens_doc_pattern(material),
    };
    surface.has_tint = surface.tint[0] != 1 || surface.tint[1] != 1 || surface.tint[2] != 1;
    if (surface.pattern) surface.pattern_tiles = (float)ens_get_number(material, "textureTiles", 1);
    return surface;
}

typedef struct surface_text {
    char text[9 * sizeof(ens_number_text)];
    size_t size;
} surface_text;

/* Keys are hashed from this, and checkpoints hold keys: it must not change. */
static surface_text spell_surface(const ens_surface *surface) {
    const float values[] = {surface->tint[0],
                            surface->tint[1],
                            surface->tint[2],
                            surface->has_roughness ? surface->roughness : -1,
                            surface->has_metalness ? surface->metalness : -1,
                            surface->emission,
                            (float)surface->pattern,
                            surface->pattern_tiles};
    surface_text spelt = {0};
    for (size_t i = 0; i < ENS_COUNT(values); i++) {
        spelt.size += (size_t)snprintf(spelt.text + spelt.size, sizeof spelt.text - spelt.size,
                                       "%s ", ens_number_float(values[i]).text);
    }
    return spelt;
}

uint32_t ens_doc_material_of(ens_doc_compiler *compiler, const ens_json *material) {
    if (!material) return 0;
    ens_surface surface = surface_of(material);
    if (!surface.has_tint && !surface.has_roughness && !surface.has_metalness &&
        surface.emission == 0 && !surface.pattern) {
        return 0;
    }
    surface_text values = spell_surface(&surface);
    uint32_t index = ens_map_get(&compiler->material_by_values, values.text);
    if (index != ENS_NONE) return index;

    ens_world_doc *doc = compiler->doc;
    ens_digest digest = ens_sha256_of(values.text, values.size);
    const char *key = ens_arena_format(&doc->json->arena, "material:%.32s", digest.hex);
    const char *kept = ens_arena_string(&compiler->scratch, values.text);
    index = (uint32_t)doc->materials.count;
    if (key && kept &&
        ens_array_push(&doc->json->arena.alloc, &doc->materials,
                       (ens_doc_material){key, surface}) &&
        ens_map_put(&compiler->material_by_values, kept, index)) {
        return index;
    }
    ens_doc_out_of_memory(compiler);
    return 0;
}
