#include "editor/model/documents.h"

#include "base/path.h"
#include "base/report.h"
#include "base/text.h"
#include "editor/model/state.h"
#include "format/splice.h"
#include "json/graft.h"

#include <string.h>

/* ---- Which file a path is ---- */

static void add_path_step(char real[ENS_MAX_PATH], const char *step, size_t length) {
    if (length == 0 || (length == 1 && step[0] == '.')) return;
    size_t size = strlen(real), name = (size_t)(ens_path_name(real) - real);
    if (length == 2 && memcmp(step, "..", 2) == 0 && size > 0 && !ens_same(real + name, "..")) {
        real[name > 1 ? name - 1 : name] = '\0';
    } else if (size + length + 2 <= ENS_MAX_PATH) {
        if (size > 0 && real[size - 1] != '/') real[size++] = '/';
        memcpy(real + size, step, length);
        real[size + length] = '\0';
    }
}

void ens_real_path(const ens_workspace *workspace, const char *path, char real[ENS_MAX_PATH]) {
    const ens_files *host = &workspace->host.files;
    char known[ENS_MAX_PATH];
    size_t length = strlen(path) < ENS_MAX_PATH ? strlen(path) : 0;
    size_t top = path[0] == '/';
    /* The hooks resolve as much of it as is there, and the rest is taken at its word. */
    for (memcpy(known, path, length);; length--) {
        known[length] = '\0';
        bool ends_step = !path[length] || path[length] == '/' || length <= top;
        if (ends_step && host->resolve &&
            host->resolve(host->user, length ? known : ".", real, ENS_MAX_PATH) == ENS_FILE_OK) {
            break;
        }
        if (length > top) continue;
        memcpy(real, known, length + 1);
        break;
    }
    for (const char *rest = path + length; *rest; rest += *rest == '/') {
        size_t step = strcspn(rest, "/");
        add_path_step(real, rest, step);
        rest += step;
    }
}

ens_fingerprint ens_fingerprint_of(const char *bytes, size_t size) {
    return ens_hash(bytes, size, size) | 1;
}

/* ---- The list ---- */

ens_document *ens_own_document(const ens_workspace *workspace) {
    return workspace->documents.count > 0 ? workspace->documents.items[0] : NULL;
}

static ens_document *document_named(const ens_workspace *workspace, const char *path) {
    for (size_t i = 0; i < workspace->documents.count; i++) {
        ens_document *document = workspace->documents.items[i];
        if (document->exists && (ens_same(document->path, path) || ens_same(document->real, path)))
            return document;
    }
    return NULL;
}

ens_document *ens_find_document(const ens_workspace *workspace, const char *path) {
    ens_document *document = document_named(workspace, path);
    if (document) return document;
    char real[ENS_MAX_PATH];
    ens_real_path(workspace, path, real);
    return document_named(workspace, real);
}

ens_document *ens_add_document(ens_workspace *workspace, const char *path, const char *text,
                               size_t size) {
    const ens_allocator *alloc = &workspace->env.alloc;
    ens_document *document = ens_alloc(alloc, 1, sizeof *document);
    if (!document) return NULL;
    char real[ENS_MAX_PATH];
    ens_real_path(workspace, path, real);
    uint64_t state = ++workspace->serial;
    *document = (ens_document){.path = ens_intern(workspace, path),
                               .real = ens_intern(workspace, real),
                               .text.alloc = *alloc,
                               .version = state,
                               .exists = true,
                               .state = state,
                               .saved_state = state};
    document->seen = (ens_stamp){.path = document->path, .status = ENS_IO_MISSING};
    ens_buffer_add(&document->text, text, size);
    if (document->path && document->real && !document->text.failed &&
        ens_array_push(alloc, &workspace->documents, document)) {
        return document;
    }
    ens_buffer_free(&document->text);
    ens_free(alloc, document);
    return NULL;
}

void ens_free_documents(ens_workspace *workspace, ens_documents *documents) {
    for (size_t i = 0; i < documents->count; i++) {
        ens_buffer_free(&documents->items[i]->text);
        ens_buffer_free(&documents->items[i]->base_text);
        ens_json_free(documents->items[i]->json);
        ens_free(&workspace->env.alloc, documents->items[i]);
    }
    ens_array_free(&workspace->env.alloc, documents);
}

void ens_set_base(ens_workspace *workspace, ens_document *document, ens_fingerprint fingerprint,
                  const char *text, size_t size) {
    ens_buffer_free(&document->base_text);
    document->base = fingerprint;
    document->base_text = (ens_buffer){.alloc = workspace->env.alloc};
    if (size > 0) ens_buffer_add(&document->base_text, text, size);
    if (document->base_text.failed) ens_log_out_of_memory(workspace);
}

void ens_forget_disk(ens_document *document) {
    document->seen = (ens_stamp){.path = document->path, .status = ENS_IO_FAILED};
    document->is_in_conflict = document->has_markers_on_disk = document->is_in_the_way = false;
}

static bool adopt_document(ens_workspace *workspace, const ens_json_doc *doc) {
    const ens_shelf *shelf = &workspace->level->content->shelf;
    uint32_t stamp = doc ? ens_map_get(&shelf->files.by_path, doc->file) : ENS_NONE;
    /* A model's extras are JSON too, but no file of their own. */
    if (!doc || ens_map_get(&shelf->model_by_path, doc->file) != ENS_NONE ||
        ens_find_document(workspace, doc->file)) {
        return true;
    }
    ens_buffer bytes = {.alloc = workspace->env.alloc};
    ens_encode_text(doc->encoding, doc->text.bytes, doc->text.size, &bytes);
    ens_document *document =
        bytes.failed ? NULL
                     : ens_add_document(workspace, doc->file, doc->text.bytes, doc->text.size);
    if (document) {
        document->encoding = doc->encoding;
        ens_set_base(workspace, document, ens_fingerprint_of(bytes.bytes, bytes.size), bytes.bytes,
                     bytes.size);
        if (stamp != ENS_NONE) document->seen = shelf->files.stamps.items[stamp];
        document->seen.path = document->path;
    }
    ens_buffer_free(&bytes);
    return document != NULL;
}

bool ens_adopt_documents(ens_workspace *workspace) {
    const ens_content *content = workspace->level->content;
    bool has_memory = adopt_document(workspace, content->project.doc);
    for (size_t i = 0; i < content->other_docs.count; i++) {
        has_memory &= adopt_document(workspace, content->other_docs.items[i]);
    }
    return has_memory;
}

/* ---- One document ---- */

bool ens_document_is_modified(const ens_document *document) {
    return document->exists && document->state != document->saved_state;
}

bool ens_document_is_ours(const ens_workspace *workspace, const ens_document *document) {
    return document->has_history || ens_document_is_modified(document) ||
           document == ens_own_document(workspace);
}

static bool is_held_by_level(const ens_workspace *workspace, const ens_document *document) {
    return !document->text.bytes && workspace->level && document == ens_own_document(workspace);
}

size_t ens_document_size(const ens_workspace *workspace, const ens_document *document) {
    return is_held_by_level(workspace, document) ? ens_level_text_size(workspace->level)
                                                 : document->text.size;
}

const char *ens_document_text(const ens_workspace *workspace, const ens_document *document,
                              size_t *size) {
    if (is_held_by_level(workspace, document)) return ens_level_text(workspace->level, size);
    *size = document->text.size;
    return ens_buffer_text(&document->text);
}

ens_text_view ens_document_view(const ens_workspace *workspace, const ens_document *document) {
    return (ens_text_view){is_held_by_level(workspace, document) ? workspace->level : NULL,
                           ens_buffer_text(&document->text)};
}

const ens_json *ens_document_root(ens_workspace *workspace, ens_document *document) {
    if (is_held_by_level(workspace, document)) return ens_level_document(workspace->level);
    if (!document->json) {
        document->json = ens_json_parse(&workspace->env.alloc, document->path, document->text.bytes,
                                        document->text.size, NULL);
        if (!document->json) ens_log_out_of_memory(workspace);
    }
    return document->json ? &document->json->root : NULL;
}

bool ens_document_splices(ens_workspace *workspace, ens_document *document, const ens_edit *edits,
                          size_t count, ens_arena *arena, ens_splice_list *splices,
                          ens_report *report) {
    if (is_held_by_level(workspace, document))
        return ens_level_splices(workspace->level, edits, count, arena, splices, report);
    return ens_document_root(workspace, document) &&
           ens_json_splices(document->json, edits, count, arena, splices, report);
}

/* ---- The hooks ---- */

/* Resolving a path is dear, and most of what a level looks at is models. */
static const ens_document *served_document(const ens_workspace *workspace, const char *path) {
    return ens_ends_with_nocase(path, ".json") ? ens_find_document(workspace, path)
                                               : document_named(workspace, path);
}

static ens_file_status overlay_info(void *user, const char *path, ens_file_info *info) {
    const ens_workspace *workspace = user;
    const ens_document *document = served_document(workspace, path);
    if (!document) return workspace->host.files.info(workspace->host.files.user, path, info);
    *info = (ens_file_info){ENS_FILE_REGULAR, ens_document_size(workspace, document),
                            document->version};
    return ENS_FILE_OK;
}

static ens_file_status overlay_read(void *user, const char *path, void *bytes, size_t size) {
    const ens_workspace *workspace = user;
    const ens_document *document = served_document(workspace, path);
    if (!document) return workspace->host.files.read(workspace->host.files.user, path, bytes, size);
    if (size > ens_document_size(workspace, document)) return ENS_FILE_FAILED;
    if (is_held_by_level(workspace, document)) {
        ens_json_copy_text(workspace->level->content->doc, 0, size, bytes);
    } else {
        memcpy(bytes, ens_buffer_text(&document->text), size);
    }
    return ENS_FILE_OK;
}

static ens_file_status overlay_list(void *user, const char *folder,
                                    void (*each)(void *listing, const char *name), void *listing) {
    const ens_workspace *workspace = user;
    const ens_files *host = &workspace->host.files;
    ens_file_status status =
        host->list ? host->list(host->user, folder, each, listing) : ENS_FILE_DENIED;
    for (size_t i = 1; status == ENS_FILE_OK && i < workspace->documents.count; i++) {
        const ens_document *document = workspace->documents.items[i];
        if (!document->exists || document->seen.status == ENS_IO_OK) continue;
        const char *name = ens_path_name(document->real);
        char real[ENS_MAX_PATH];
        ens_real_path(workspace, folder, real);
        add_path_step(real, name, strlen(name));
        ens_file_info info;
        if (ens_same(real, document->real) && host->info(host->user, real, &info) != ENS_FILE_OK)
            each(listing, name);
    }
    return status;
}

static ens_file_status overlay_write(void *user, const char *path, const void *bytes, size_t size) {
    const ens_files *host = &((const ens_workspace *)user)->host.files;
    return host->write ? host->write(host->user, path, bytes, size) : ENS_FILE_DENIED;
}

static ens_file_status overlay_resolve(void *user, const char *path, char *resolved,
                                       size_t capacity) {
    const ens_workspace *workspace = user;
    const ens_files *host = &workspace->host.files;
    ens_file_status status = host->resolve(host->user, path, resolved, capacity);
    const ens_document *document = status == ENS_FILE_OK ? NULL : served_document(workspace, path);
    if (!document || strlen(document->real) >= capacity) return status;
    memcpy(resolved, document->real, strlen(document->real) + 1);
    return ENS_FILE_OK;
}

ens_files ens_overlay_files(ens_workspace *workspace) {
    return (ens_files){.info = overlay_info,
                       .read = overlay_read,
                       .list = overlay_list,
                       .write = overlay_write,
                       .resolve = workspace->host.files.resolve ? overlay_resolve : NULL,
                       .user = workspace};
}
