#include "kit/glb.h"

#include "base/files.h"
#include "base/report.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const char *const extension_names[ENS_GLB_EXTENSIONS] = {
    "KHR_texture_transform", "KHR_materials_unlit", "KHR_materials_emissive_strength",
    "EXT_mesh_gpu_instancing", "EXT_texture_webp"};

ens_glb ens_glb_make(const ens_allocator *alloc) {
    ens_glb glb = {.arena.alloc = *alloc, .binary.alloc = *alloc, .known.alloc = *alloc};
    for (size_t i = 0; i < ENS_GLTF_LISTS; i++) glb.lists[i].text.alloc = *alloc;
    return glb;
}

void ens_glb_free(ens_glb *glb) {
    for (size_t i = 0; i < ENS_GLTF_LISTS; i++) ens_buffer_free(&glb->lists[i].text);
    ens_buffer_free(&glb->binary);
    ens_map_free(&glb->known);
    ens_arena_free(&glb->arena);
}

static bool is_out_of_memory(const ens_glb *glb) {
    for (size_t i = 0; i < ENS_GLTF_LISTS; i++) {
        if (glb->lists[i].text.failed) return true;
    }
    return glb->arena.failed || glb->binary.failed;
}

bool ens_glb_has_failed(const ens_glb *glb) {
    size_t size = glb->binary.size;
    for (size_t i = 0; i < ENS_GLTF_LISTS; i++) size += glb->lists[i].text.size;
    return size > ENS_MAX_FILE_SIZE || is_out_of_memory(glb);
}

ens_json_writer ens_glb_begin(ens_glb *glb, ens_gltf_list list) {
    ens_glb_list *items = &glb->lists[list];
    items->open_start = items->text.size;
    if (items->count > 0) ens_buffer_add_char(&items->text, ',');
    ens_json_writer item = {.out = &items->text};
    ens_write_object(&item, NULL);
    return item;
}

uint32_t ens_glb_end(ens_glb *glb, ens_gltf_list list, ens_json_writer *item) {
    ens_write_object_end(item);
    return glb->lists[list].count++;
}

static void remember(ens_glb *glb, const char *key, uint32_t index) {
    if (!key || !ens_map_put(&glb->known, key, index)) glb->arena.failed = true;
}

uint32_t ens_glb_end_shared(ens_glb *glb, ens_gltf_list list, ens_json_writer *item) {
    ens_glb_list *items = &glb->lists[list];
    uint32_t index = ens_glb_end(glb, list, item);
    if (items->text.failed) return index;
    const char *text = items->text.bytes + items->open_start + (index > 0);
    const char *key = ens_arena_format(&glb->arena, "%d%s", (int)list, text);
    uint32_t earlier = key ? ens_map_get(&glb->known, key) : ENS_NONE;
    if (earlier == ENS_NONE) {
        remember(glb, key, index);
        return index;
    }
    ens_buffer_truncate(&items->text, items->open_start);
    items->count--;
    return earlier;
}

typedef struct note_key {
    char text[48];
} note_key;

static note_key key_of(const char *kind, uint64_t identity) {
    note_key key;
    snprintf(key.text, sizeof key.text, "%s %" PRIx64, kind, identity);
    return key;
}

uint32_t ens_glb_recall(const ens_glb *glb, const char *kind, uint64_t identity) {
    note_key key = key_of(kind, identity);
    return ens_map_get(&glb->known, key.text);
}

uint32_t ens_glb_note(ens_glb *glb, const char *kind, uint64_t identity, uint32_t index) {
    note_key key = key_of(kind, identity);
    remember(glb, ens_arena_string(&glb->arena, key.text), index);
    return index;
}

void ens_glb_open_extension(ens_glb *glb, ens_json_writer *item, ens_glb_extension extension) {
    glb->uses[extension] = true;
    ens_write_object(item, extension_names[extension]);
}

uint32_t ens_glb_view(ens_glb *glb, const void *bytes, size_t size, ens_glb_use use) {
    ens_json_writer view = ens_glb_begin(glb, ENS_GLTF_VIEWS);
    ens_write_number(&view, "buffer", 0);
    ens_write_number(&view, "byteOffset", (double)glb->binary.size);
    ens_write_number(&view, "byteLength", (double)size);
    if (use != ENS_GLB_DATA) ens_write_number(&view, "target", use);
    if (bytes) ens_buffer_add(&glb->binary, bytes, size);
    ens_buffer_repeat(&glb->binary, 0, (bytes ? 0 : size) + (0 - size) % 4);
    return ens_glb_end(glb, ENS_GLTF_VIEWS, &view);
}

static void write_extreme(ens_json_writer *accessor, const char *key, ens_glb_array array,
                          bool is_greatest) {
    const float *values = array.values;
    ens_write_array(accessor, key);
    for (size_t component = 0; component < array.width; component++) {
        float extreme = values ? values[component] : 0;
        for (size_t i = 1; values && i < array.count; i++) {
            float value = values[i * array.width + component];
            if (is_greatest ? value > extreme : value < extreme) extreme = value;
        }
        ens_write_number(accessor, NULL, extreme);
    }
    ens_write_array_end(accessor);
}

uint32_t ens_glb_accessor(ens_glb *glb, ens_glb_array array) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    ens_gltf_component component = array.component ? array.component : ENS_GLTF_FLOAT;
    size_t size = array.count * array.width * ens_gltf_component_size(component);
    ens_json_writer accessor = ens_glb_begin(glb, ENS_GLTF_ACCESSORS);
    ens_write_number(&accessor, "bufferView", ens_glb_view(glb, array.values, size, array.use));
    ens_write_number(&accessor, "componentType", component);
    ens_write_number(&accessor, "count", (double)array.count);
    ens_write_string(&accessor, "type", array.width == 16 ? "MAT4" : types[array.width - 1]);
    if (array.with_range) {
        write_extreme(&accessor, "min", array, false);
        write_extreme(&accessor, "max", array, true);
    }
    return ens_glb_end(glb, ENS_GLTF_ACCESSORS, &accessor);
}

/* Those from `first` on that are in use. glTF allows no empty array. */
static void write_extensions(const ens_glb *glb, ens_json_writer *root, const char *key,
                             ens_glb_extension first) {
    bool is_open = false;
    for (size_t i = first; i < ENS_GLB_EXTENSIONS; i++) {
        if (!glb->uses[i]) continue;
        if (!is_open) ens_write_array(root, key);
        is_open = true;
        ens_write_string(root, NULL, extension_names[i]);
    }
    if (is_open) ens_write_array_end(root);
}

static void write_json(ens_glb *glb, ens_buffer *out) {
    ens_json_writer root = {.out = out};
    ens_write_object(&root, NULL);
    ens_write_raw(&root, "asset", "{\"version\":\"2.0\",\"generator\":\"Ensemble\"}");
    write_extensions(glb, &root, "extensionsUsed", 0);
    write_extensions(glb, &root, "extensionsRequired", ENS_GLB_WEBP); /* it has no fallback */
    ens_write_number(&root, "scene", 0);
    for (size_t i = 0; i < ENS_GLTF_LISTS; i++) {
        if (glb->lists[i].count == 0) continue;
        ens_write_array(&root, ens_gltf_list_names[i]);
        ens_write_raw(&root, NULL, ens_buffer_text(&glb->lists[i].text));
        ens_write_array_end(&root);
    }
    ens_write_object_end(&root);
}

static void put_32(char *at, size_t value) {
    for (size_t i = 0; i < 4; i++) at[i] = (char)(value >> 8 * i & 0xFF);
}

static void add_chunk_header(ens_buffer *out, size_t size, uint32_t type) {
    char header[ENS_GLB_CHUNK_HEADER_SIZE];
    put_32(header, size);
    put_32(header + 4, type);
    ens_buffer_add(out, header, sizeof header);
}

static bool refuse_glb_size(const char *path, ens_report *report) {
    return ens_report_error(report, "limit-exceeded", path, "cannot write the GLB: %s",
                            ens_io_reason(ENS_IO_TOO_LARGE));
}

bool ens_glb_finish(ens_glb *glb, const char *path, ens_buffer *out, ens_report *report) {
    if (glb->binary.size > 0) {
        ens_json_writer buffer = ens_glb_begin(glb, ENS_GLTF_BUFFERS);
        ens_write_number(&buffer, "byteLength", (double)glb->binary.size);
        ens_glb_end(glb, ENS_GLTF_BUFFERS, &buffer);
    }
    if (is_out_of_memory(glb)) return ens_report_out_of_memory(report);
    if (ens_glb_has_failed(glb)) return refuse_glb_size(path, report);

    size_t start = out->size;
    ens_buffer_repeat(out, 0, ENS_GLB_HEADER_SIZE);
    add_chunk_header(out, 0, ENS_GLB_JSON_CHUNK);
    size_t json_start = out->size;
    write_json(glb, out);
    ens_buffer_repeat(out, ' ', (json_start - out->size) % 4);
    size_t json_size = out->size - json_start;
    if (glb->binary.size > 0) {
        add_chunk_header(out, glb->binary.size, ENS_GLB_BINARY_CHUNK);
        ens_buffer_add(out, glb->binary.bytes, glb->binary.size);
    }
    if (out->failed) return ens_report_out_of_memory(report);
    const size_t words[] = {ENS_GLB_MAGIC, 2, out->size - start, json_size};
    for (size_t i = 0; i < ENS_COUNT(words); i++) put_32(out->bytes + start + 4 * i, words[i]);
    return out->size - start <= ENS_MAX_FILE_SIZE || refuse_glb_size(path, report);
}
