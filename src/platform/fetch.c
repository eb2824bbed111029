/* A model's side files are embedded in it as data URIs. One rename then replaces a cached model
 * whole, and no name that a server chose ever becomes a path on this machine. */
#include "platform/fetch.h"
#include "base/disk.h"
#include "base/report.h"
#include "base/text.h"
#include "ensemble/kit.h"
#include "json/edit.h"
#include "kit/format.h"

#include <string.h>

enum {
    MAX_SIDE_FILES = 1024,
    URI_FRAMING = 48, /* a data URI's head, and the padding of a GLB's JSON */
    GLB_LENGTH_AT = 8,
    GLB_JSON_AT = ENS_GLB_HEADER_SIZE + ENS_GLB_CHUNK_HEADER_SIZE
};

typedef struct fetch {
    const ens_env *env;
    const char *url;
    ens_download_options options;
    ens_report *report;
    ens_download model;
    ens_arena scratch;
    ENS_ARRAY(ens_edit) edits; /* each replaces a uri */
    size_t bytes_left;         /* before the saved file would be too large to read */
} fetch;

/* ---- Downloading ---- */

/* `side_file` is its uri, or NULL for the model itself. */
static bool check_download(const fetch *f, const ens_download *download, const char *side_file) {
    if (download->status == ENS_DOWNLOAD_OUT_OF_MEMORY) return ens_report_out_of_memory(f->report);
    if (download->status == ENS_DOWNLOAD_TOO_LARGE) {
        return ens_report_error(f->report, "limit-exceeded", f->url,
                                "a model and its files may take %zu MiB at most",
                                ENS_MAX_FILE_SIZE >> 20);
    }
    const char *code = "library-unavailable", *reason = download->reason;
    if (download->status == ENS_DOWNLOAD_NOT_HTTPS) code = "insecure-library-url";
    if (download->status == ENS_DOWNLOAD_OK) {
        code = "bad-model";
        reason = ens_describe_impostor(download->bytes.bytes, download->bytes.size);
        if (!reason) return true;
    }
    if (!side_file) return ens_report_error(f->report, code, f->url, "cannot fetch it: %s", reason);
    return ens_report_error(f->report, code, f->url, "cannot fetch its file \"%.200s\": %s",
                            side_file, reason);
}

/* As JSON text, in its quotes. */
static const char *make_data_uri(ens_arena *arena, const ens_buffer *file) {
    static const char head[] = "\"data:application/octet-stream;base64,";
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *text = ens_arena_alloc(arena, sizeof head + 4 * (file->size / 3 + 1) + 1, 1);
    if (!text) return NULL;
    memcpy(text, head, sizeof head);
    char *next = text + strlen(head);
    for (size_t at = 0; at < file->size; at += 3) {
        size_t count = file->size - at < 3 ? file->size - at : 3;
        uint8_t bytes[3] = {0};
        memcpy(bytes, file->bytes + at, count);
        uint32_t bits = (uint32_t)bytes[0] << 16 | (uint32_t)bytes[1] << 8 | bytes[2];
        for (size_t i = 0; i < 4; i++) {
            *next++ = (char)(i <= count ? digits[(bits >> (18 - 6 * i)) & 63] : '=');
        }
    }
    memcpy(next, "\"", 2);
    return text;
}

static bool fetch_side_file(fetch *f, const char *list, size_t index, const char *uri) {
    f->bytes_left -= f->bytes_left < URI_FRAMING ? f->bytes_left : URI_FRAMING;
    ens_download file = ens_download_run(&(ens_download_desc){.url = uri,
                                                              .base = f->model.url.bytes,
                                                              .max_bytes = f->bytes_left / 4 * 3,
                                                              .options = f->options,
                                                              .alloc = f->env->alloc});
    bool fetched = check_download(f, &file, uri);
    if (fetched) {
        f->bytes_left -= (file.bytes.size + 2) / 3 * 4;
        ens_edit edit = {.op = ENS_EDIT_SET,
                         .path = ens_arena_format(&f->scratch, "/%s/%zu/uri", list, index),
                         .json = make_data_uri(&f->scratch, &file.bytes)};
        fetched = (!f->scratch.failed && ens_array_push(&f->env->alloc, &f->edits, edit)) ||
                  ens_report_out_of_memory(f->report);
    }
    ens_download_free(&file);
    return fetched;
}

/* NULL unless that buffer or image is in a file of its own. */
static const char *side_file_at(const ens_json *items, size_t index) {
    const char *uri = ens_get_string(ens_json_at(items, index), "uri", NULL);
    return uri && !ens_starts_with_nocase(uri, "data:") ? uri : NULL;
}

static bool fetch_side_files(fetch *f, const ens_json *gltf) {
    static const char *const names[] = {"buffers", "images"};
    const ens_json *lists[ENS_COUNT(names)];
    size_t count = 0;
    for (size_t i = 0; i < ENS_COUNT(names); i++) {
        lists[i] = ens_json_get(gltf, names[i]);
        if (!ens_json_is(lists[i], ENS_JSON_ARRAY)) lists[i] = NULL;
        for (size_t j = 0; j < ens_json_count(lists[i]); j++) count += !!side_file_at(lists[i], j);
    }
    if (count > MAX_SIDE_FILES) {
        return ens_report_error(f->report, "limit-exceeded", f->url,
                                "the model names more than %d files", MAX_SIDE_FILES);
    }
    for (size_t i = 0; i < ENS_COUNT(names); i++) {
        for (size_t j = 0; j < ens_json_count(lists[i]); j++) {
            const char *uri = side_file_at(lists[i], j);
            if (uri && !fetch_side_file(f, names[i], j, uri)) return false;
        }
    }
    return true;
}

/* ---- Embedding ---- */

static uint32_t read_32(const ens_buffer *file, size_t at) {
    return ens_little_32((const uint8_t *)file->bytes + at);
}

static void write_32(ens_buffer *file, size_t at, size_t value) {
    for (size_t i = 0; i < 4; i++) file->bytes[at + i] = (char)(value >> (8 * i) & 0xFF);
}

static bool is_whole_glb(const ens_buffer *file) {
    if (file->size < GLB_JSON_AT || read_32(file, 0) != ENS_GLB_MAGIC) return false;
    size_t length = read_32(file, GLB_LENGTH_AT);
    return length >= GLB_JSON_AT && length <= file->size &&
           read_32(file, ENS_GLB_HEADER_SIZE) <= length - GLB_JSON_AT;
}

/* NULL where it is broken, which the model reader will explain. */
static ens_json_doc *parse_json_part(const fetch *f, ens_report *report) {
    const ens_buffer *file = &f->model.bytes;
    const char *text = ens_buffer_text(file);
    size_t size = file->size;
    if (is_whole_glb(file)) {
        text += GLB_JSON_AT;
        size = read_32(file, ENS_GLB_HEADER_SIZE);
        while (size > 0 && text[size - 1] == '\0') size--;
    }
    return ens_json_parse(&f->env->alloc, f->url, text, size, report);
}

static bool rewrite_model(fetch *f, ens_json_doc *doc) {
    ens_buffer *old = &f->model.bytes, rewritten = {.alloc = f->env->alloc};
    bool is_glb = is_whole_glb(old);
    if (is_glb) ens_buffer_add(&rewritten, old->bytes, GLB_JSON_AT);
    bool edited = ens_json_edit(doc, f->edits.items, f->edits.count, &rewritten, f->report);
    if (edited && is_glb) {
        ens_buffer_repeat(&rewritten, ' ', (4 - rewritten.size % 4) % 4);
        size_t json_end = rewritten.size, rest = GLB_JSON_AT + read_32(old, ENS_GLB_HEADER_SIZE);
        ens_buffer_add(&rewritten, old->bytes + rest, read_32(old, GLB_LENGTH_AT) - rest);
        if (!rewritten.failed) {
            write_32(&rewritten, GLB_LENGTH_AT, rewritten.size);
            write_32(&rewritten, ENS_GLB_HEADER_SIZE, json_end - GLB_JSON_AT);
        }
    }
    ens_buffer_free(old);
    *old = rewritten;
    return edited && (!rewritten.failed || ens_report_out_of_memory(f->report));
}

static bool embed_side_files(fetch *f) {
    f->bytes_left = ENS_MAX_FILE_SIZE - f->model.bytes.size;
    ens_report problems = {.alloc = f->env->alloc};
    ens_json_doc *doc = parse_json_part(f, &problems);
    bool embedded = !problems.out_of_memory || ens_report_out_of_memory(f->report);
    if (doc && embedded) {
        embedded =
            fetch_side_files(f, &doc->root) && (f->edits.count == 0 || rewrite_model(f, doc));
    }
    ens_json_free(doc);
    ens_report_free(&problems);
    ens_array_free(&f->env->alloc, &f->edits);
    ens_arena_free(&f->scratch);
    return embedded;
}

/* ---- Keeping ---- */

static ens_file_status no_info(void *user, const char *path, ens_file_info *info) {
    (void)user, (void)path, (void)info;
    return ENS_FILE_MISSING;
}

static ens_file_status no_read(void *user, const char *path, void *bytes, size_t size) {
    (void)user, (void)path, (void)bytes, (void)size;
    return ENS_FILE_MISSING;
}

/* It must read with no file to lean on. */
static bool check_model(const fetch *f) {
    ens_model_desc desc = {
        .path = f->url,
        .bytes = ens_buffer_text(&f->model.bytes),
        .size = f->model.bytes.size,
        .env = {.alloc = f->env->alloc, .files = {.info = no_info, .read = no_read}}};
    ens_model *model = ens_model_load(&desc, f->report);
    if (!model) return false;
    ens_model_release(model);
    return true;
}

size_t ens_fetch_model(const ens_env *env, const char *url, const char *path,
                       ens_download_options options, ens_report *report) {
    /* The cache lies outside any root that confines a level's own files. */
    const ens_env cache = {.alloc = env->alloc, .files = env->files};
    fetch f = {.env = &cache, .url = url, .options = options, .report = report};
    f.scratch.alloc = cache.alloc;
    f.model = ens_download_run(&(ens_download_desc){
        .url = url, .max_bytes = ENS_MAX_FILE_SIZE, .options = options, .alloc = cache.alloc});

    const ens_buffer *file = &f.model.bytes;
    bool kept = check_download(&f, &f.model, NULL) && embed_side_files(&f) && check_model(&f);
    /* A folder that cannot be made shows when the file is written. */
    if (kept) ens_disk_make_folders(path, NULL);
    kept = kept && ens_file_save(&cache, path, file->bytes, file->size, report);
    size_t size = kept ? file->size : 0;

    ens_download_free(&f.model);
    return size;
}
