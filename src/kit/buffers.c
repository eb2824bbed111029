/* Uris, buffers, and buffer views, which may be compressed. */
#include "base/files.h"
#include "base/path.h"
#include "base/text.h"
#include "kit/gltf.h"

#include <string.h>

#ifdef ENS_PAGE_DECODES
#include "kit/page/decoders.h"
#elif defined(ENS_HAVE_MESHOPT)
#include <meshoptimizer.h>
#endif

/* Finding a file can mean listing folders, which is worth this many steps of other work. */
enum { WORK_OF_A_FILE = 10000 };

static int base64_digit(char character) {
    if (character >= 'A' && character <= 'Z') return character - 'A';
    if (character >= 'a' && character <= 'z') return character - 'a' + 26;
    if (ens_is_digit(character)) return character - '0' + 52;
    if (character == '+' || character == '-') return 62;
    return character == '/' || character == '_' ? 63 : -1;
}

static const char *decode_data_uri(ens_gltf *gltf, const char *uri, ens_gltf_bytes *bytes) {
    const char *text = strchr(uri, ',');
    if (!text || text - uri < 7 || !ens_starts_with_nocase(text - 7, ";base64,")) {
        return "it is not in base64";
    }
    uint8_t *decoded = ens_gltf_borrow(gltf, strlen(text) / 4 * 3 + 3, 1);
    if (!decoded) return ens_io_reason(ENS_IO_OUT_OF_MEMORY);
    size_t size = 0;
    uint32_t bits = 0, bit_count = 0;
    for (text++; *text && *text != '='; text++) {
        int digit = base64_digit(*text);
        if (digit < 0 && strchr(" \r\n", *text)) continue;
        if (digit < 0) return "its base64 is broken";
        bits = bits << 6 | (uint32_t)digit;
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            decoded[size++] = (uint8_t)(bits >> bit_count);
        }
    }
    *bytes = (ens_gltf_bytes){.at = decoded, .size = size};
    return NULL;
}

/* The one name of a file, in the scratch arena. */
static const char *key_of_file(ens_gltf *gltf, const char *path) {
    char resolved[ENS_MAX_PATH];
    bool is_resolved = ens_file_resolve(gltf->env, path, resolved) == ENS_IO_OK;
    return ens_arena_string(&gltf->scratch, is_resolved ? resolved : path);
}

/* A file is read once, however many uris name it and however they spell it. Resolving takes a
 * system call for each step of a path, so the first file, often the only one, waits for another. */
static ens_io read_once(ens_gltf *gltf, const char *path, ens_gltf_bytes *bytes) {
    if (gltf->first_file_lacks_key) {
        const char *first = key_of_file(gltf, gltf->file_paths.items[0]);
        if (!first || !ens_map_put(&gltf->file_indices, first, 0)) return ENS_IO_OUT_OF_MEMORY;
        gltf->first_file_lacks_key = false;
    }
    bool is_first = gltf->file_paths.count == 0;
    const char *key = is_first ? path : key_of_file(gltf, path);
    if (!key) return ENS_IO_OUT_OF_MEMORY;
    const ens_allocator *alloc = &gltf->env->alloc;
    uint32_t index = ens_map_get(&gltf->file_indices, key);
    if (index == ENS_NONE) {
        index = (uint32_t)gltf->file_contents.count;
        if (!ens_array_push(alloc, &gltf->file_paths, path) ||
            !ens_array_push(alloc, &gltf->file_contents, (ens_buffer){.alloc = *alloc})) {
            return ENS_IO_OUT_OF_MEMORY;
        }
        ens_buffer *content = &gltf->file_contents.items[index];
        ens_io status = ens_file_read(gltf->env, path, content);
        if (status != ENS_IO_OK) return status;
        if (!is_first && !ens_map_put(&gltf->file_indices, key, index)) return ENS_IO_OUT_OF_MEMORY;
        gltf->first_file_lacks_key = is_first;
        ens_gltf_count_input(gltf, ens_buffer_text(content), content->size);
    }
    const ens_buffer *content = &gltf->file_contents.items[index];
    *bytes =
        (ens_gltf_bytes){.at = (const uint8_t *)ens_buffer_text(content), .size = content->size};
    return ENS_IO_OK;
}

const char *ens_gltf_fetch(ens_gltf *gltf, const char *uri, ens_gltf_bytes *bytes,
                           const char **name) {
    *name = NULL;
    if (ens_starts_with_nocase(uri, "data:")) return decode_data_uri(gltf, uri, bytes);
    *name = uri;
    if (ens_url_scheme_length(uri) > 0 || (strspn(uri, "/\\") >= 2)) {
        return "a model may name files beside it, but no address";
    }
    if (!ens_gltf_spend_work(gltf, WORK_OF_A_FILE)) return "the model names too many files";
    const char *folder = ens_path_folder(&gltf->scratch, gltf->path);
    const char *path = folder ? ens_file_locate(gltf->env, &gltf->owned->arena, folder, uri) : NULL;
    ens_io status = path ? read_once(gltf, path, bytes) : ENS_IO_OUT_OF_MEMORY;
    if (path) *name = path;
    if (status == ENS_IO_OK) return NULL;
    if (status == ENS_IO_OUT_OF_MEMORY) ens_gltf_out_of_memory(gltf);
    if (status == ENS_IO_TOO_LARGE) {
        ens_gltf_refuse(gltf, NULL, "cannot read \"%.512s\": %s", path, ens_io_reason(status));
    }
    return ens_io_reason(status);
}

static void read_buffer(ens_gltf *gltf, const ens_json *json, ens_gltf_bytes *buffer) {
    size_t size = ens_gltf_need_size(gltf, json, "byteLength");
    const ens_json *uri = ens_gltf_get(gltf, json, "uri", ENS_JSON_STRING);
    const char *name = NULL, *reason = NULL;
    if (uri) {
        reason = ens_gltf_fetch(gltf, uri->string, buffer, &name);
    } else if (gltf->binary_chunk.at && ens_gltf_index(gltf, ENS_GLTF_BUFFERS, json) == 0) {
        *buffer = gltf->binary_chunk;
    } else {
        reason = "it has no \"uri\"";
    }
    /* Raw numbers can look like anything, so only a file of the wrong size is suspected. */
    if (!reason && name && buffer->size != size) {
        reason = ens_describe_impostor((const char *)buffer->at, buffer->size);
    }
    if (!reason && buffer->size < size) reason = "it is cut off";
    if (reason && name) ens_gltf_fail(gltf, uri, "cannot read \"%.512s\": %s", name, reason);
    if (reason) ens_gltf_fail(gltf, json, "cannot read the buffer: %s", reason);
    buffer->size = size;
}

/* The part of a buffer that a view, or its compressed form, names. */
static bool find_range(ens_gltf *gltf, const ens_json *json, ens_gltf_bytes *range) {
    size_t offset = ens_gltf_size(gltf, json, "byteOffset", 0);
    size_t size = ens_gltf_need_size(gltf, json, "byteLength");
    const ens_json *buffer_json = ens_gltf_follow(
        gltf, ENS_GLTF_BUFFERS, ens_gltf_need(gltf, json, "buffer", ENS_JSON_NUMBER));
    if (!buffer_json) return false;
    void **made = ens_gltf_made(gltf, ENS_GLTF_BUFFERS, buffer_json);
    if (!*made) {
        *made = ens_gltf_borrow(gltf, 1, sizeof(ens_gltf_bytes));
        if (!*made) return false;
        read_buffer(gltf, buffer_json, *made);
    }
    if (gltf->failed) return false;
    const ens_gltf_bytes *buffer = *made;
    if ((uint64_t)offset + size > buffer->size) {
        return ens_gltf_fail(gltf, json, "%zu bytes from %zu on do not fit in a buffer of %zu",
                             size, offset, buffer->size);
    }
    *range = (ens_gltf_bytes){.at = buffer->at + offset, .size = size};
    return true;
}

#ifdef ENS_HAVE_MESHOPT
enum { MESHOPT_ATTRIBUTES, MESHOPT_TRIANGLES, MESHOPT_INDICES };
enum { FILTER_NONE, FILTER_OCTAHEDRAL, FILTER_QUATERNION, FILTER_EXPONENTIAL };

/* meshoptimizer asserts these, so they must hold before it is called. */
static bool is_decodable(size_t mode, size_t filter, size_t count, size_t stride) {
    if (mode == MESHOPT_TRIANGLES && count % 3 != 0) return false;
    if (mode != MESHOPT_ATTRIBUTES) return filter == FILTER_NONE && (stride == 2 || stride == 4);
    if (filter == FILTER_OCTAHEDRAL) return stride == 4 || stride == 8;
    if (filter == FILTER_QUATERNION) return stride == 8;
    return stride > 0 && stride <= 256 && stride % 4 == 0;
}

static bool decompress(ens_gltf *gltf, const ens_json *json, ens_gltf_bytes *view) {
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES"};
    static const char *const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL"};
    size_t mode = ens_gltf_choice(gltf, json, "mode", modes, ENS_COUNT(modes), 0);
    size_t filter = ens_gltf_choice(gltf, json, "filter", filters, ENS_COUNT(filters), 0);
    size_t count = ens_gltf_need_size(gltf, json, "count");
    size_t stride = ens_gltf_need_size(gltf, json, "byteStride");
    ens_gltf_bytes packed = {0};
    if (!find_range(gltf, json, &packed)) return false;
    if (count == 0 || !is_decodable(mode, filter, count, stride)) {
        return ens_gltf_fail(gltf, json, "its count, stride, mode and filter do not go together");
    }
    uint8_t *bytes = ens_gltf_borrow(gltf, count, stride);
    if (!bytes) return false;
#ifdef ENS_PAGE_DECODES
    if (!ens_js_has_decoder("meshopt")) {
        return ens_gltf_fail(gltf, json, "the page has not got the meshopt decoder");
    }
    bool is_decoded =
        ens_js_meshopt(bytes, count, stride, packed.at, packed.size, modes[mode], filters[filter]);
#else
    int (*const decoders[])(void *, size_t, size_t, const unsigned char *, size_t) = {
        meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer, meshopt_decodeIndexSequence};
    bool is_decoded = decoders[mode](bytes, count, stride, packed.at, packed.size) == 0;
    if (!is_decoded) filter = FILTER_NONE;
    if (filter == FILTER_OCTAHEDRAL) meshopt_decodeFilterOct(bytes, count, stride);
    if (filter == FILTER_QUATERNION) meshopt_decodeFilterQuat(bytes, count, stride);
    if (filter == FILTER_EXPONENTIAL) meshopt_decodeFilterExp(bytes, count, stride);
#endif
    if (!is_decoded) {
        return ens_gltf_fail(gltf, json, "the meshopt data is broken, or of a newer version");
    }
    *view = (ens_gltf_bytes){.at = bytes, .size = count * stride};
    return true;
}
#endif

static bool read_view(ens_gltf *gltf, const ens_json *json, ens_gltf_bytes *view) {
#ifdef ENS_HAVE_MESHOPT
    const ens_json *compressed = ens_gltf_extension(gltf, json, "EXT_meshopt_compression");
    if (compressed) return decompress(gltf, compressed, view);
#endif
    return find_range(gltf, json, view);
}

const ens_gltf_bytes *ens_gltf_view(ens_gltf *gltf, const ens_json *index) {
    const ens_json *json = ens_gltf_follow(gltf, ENS_GLTF_VIEWS, index);
    if (!json) return NULL;
    void **made = ens_gltf_made(gltf, ENS_GLTF_VIEWS, json);
    if (*made) return *made;
    ens_gltf_bytes *view = ens_gltf_borrow(gltf, 1, sizeof *view);
    if (!view || !read_view(gltf, json, view)) return NULL;
    view->stride = ens_gltf_size(gltf, json, "byteStride", 0);
    *made = view;
    return gltf->failed ? NULL : view;
}
