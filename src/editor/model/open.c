/* Opening and closing a level. The new one is read beside the old, which stays if that fails. */
#include "base/path.h"
#include "base/report.h"
#include "base/text.h"
#include "editor/model/state.h"
#include "json/writer.h"

#include <string.h>

ens_file_state ens_workspace_state(const ens_workspace *workspace) {
    return workspace->state;
}

const char *ens_workspace_path(const ens_workspace *workspace) {
    const ens_document *own = ens_own_document(workspace);
    return own && !workspace->is_untitled ? own->path : workspace->broken_path;
}

bool ens_is_modified(const ens_workspace *workspace) {
    for (size_t i = 0; i < workspace->documents.count; i++) {
        if (ens_document_is_modified(workspace->documents.items[i])) return true;
    }
    return false;
}

const char *ens_workspace_text(ens_workspace *workspace, size_t *size) {
    const ens_context_state *context = ens_innermost(workspace);
    size_t length = 0;
    const char *text = "";
    if (context) {
        bool is_encounters = !context->id && context->shown.edits_instance;
        text = ens_document_text(
            workspace, is_encounters ? ens_own_document(workspace) : context->document, &length);
    }
    if (!text) ens_log_out_of_memory(workspace);
    if (size) *size = text ? length : 0;
    return text ? text : "";
}

void ens_drop_level(ens_workspace *workspace) {
    ens_cancel_merge(workspace);
    ens_free_history(workspace);
    ens_free_selection(workspace);
    ens_free_items(workspace);
    ens_dispose(workspace->scene);
    ens_unload(workspace->level);
    ens_free_documents(workspace, &workspace->documents);
    ens_report_free(&workspace->faults);
    ens_array_free(&workspace->env.alloc, &workspace->culprits);
    ens_report_free(&workspace->problems);
    workspace->scene = NULL;
    workspace->level = NULL;
    workspace->state = ENS_NOTHING_OPEN;
    workspace->broken_path = NULL;
    workspace->is_broken_by_markers = false;
    workspace->is_untitled = false;
    workspace->around.site = (ens_insertion){0};
    workspace->revisions.libraries++;
    ens_reset_contexts(workspace);
}

void ens_close_level(ens_workspace *workspace) {
    ens_end_journal(workspace, false);
    ens_drop_level(workspace);
    ens_fit_backdrop(workspace);
    ens_tell_listeners(workspace, NULL);
}

static bool add_opening(ens_workspace *workspace, const ens_opening *text) {
    ens_document *document = ens_add_document(workspace, text->path, text->text, text->size);
    if (!document) return false;
    document->encoding = text->encoding;
    bool is_of_file = text->base != 0 && !text->is_modified;
    ens_set_base(workspace, document, text->base, text->text, is_of_file ? text->size : 0);
    if (text->seen) document->seen = *text->seen;
    document->seen.path = document->path;
    if (text->is_modified) document->saved_state = 0;
    return true;
}

/* With the new documents in place of the old, which `documents` then holds. */
static ens_level *load_beside(ens_workspace *workspace, const ens_opening *texts, size_t count,
                              ens_documents *documents, ens_report *report) {
    ens_level *old_level = workspace->level, *level = NULL;
    ens_documents old = workspace->documents;
    workspace->documents = (ens_documents){0};
    workspace->level = NULL;
    bool has_memory = ens_array_reserve(&workspace->env.alloc, &workspace->contexts, 1);
    for (size_t i = 0; i < count; i++) has_memory = has_memory && add_opening(workspace, &texts[i]);
    if (has_memory) {
        ens_load_desc desc = workspace->desc.load;
        desc.path = texts->path;
        desc.text = NULL;
        desc.models = ens_patient_loader(workspace);
        desc.env = workspace->env;
        desc.preview = ens_shows_preview(workspace);
        level = ens_load(&desc, report);
    } else {
        ens_report_out_of_memory(report);
    }
    *documents = workspace->documents;
    workspace->documents = old;
    workspace->level = old_level;
    return level;
}

/* Its problems go to `report`, and not to the log. */
static bool open_quietly(ens_workspace *workspace, const ens_opening *texts, size_t count,
                         bool is_untitled, ens_report *report) {
    ens_documents documents;
    ens_level *level = load_beside(workspace, texts, count, &documents, report);
    const ens_origin *origin = level ? ens_origin_of(workspace, texts->path) : NULL;
    if (!origin) {
        if (level) ens_report_out_of_memory(report);
        ens_unload(level);
        ens_free_documents(workspace, &documents);
        return false;
    }
    ens_end_journal(workspace, false);
    ens_drop_level(workspace);
    workspace->documents = documents;
    workspace->level = level;
    workspace->state = ENS_LEVEL_OPEN;
    workspace->is_untitled = is_untitled;
    workspace->origin = workspace->history.origin = origin;
    ens_buffer_free(&ens_own_document(workspace)->text);
    if (!ens_adopt_documents(workspace)) ens_log_out_of_memory(workspace);
    ens_reset_contexts(workspace);
    ens_build_anew(workspace);
    return true;
}

bool ens_open_texts(ens_workspace *workspace, const ens_opening *texts, size_t count,
                    bool is_untitled) {
    ens_report report = {.alloc = workspace->env.alloc};
    bool is_open = open_quietly(workspace, texts, count, is_untitled, &report);
    return ens_log_outcome(workspace, is_open, &report);
}

bool ens_new_level(ens_workspace *workspace, const char *path) {
    ens_arena scratch = {.alloc = workspace->env.alloc};
    /* With no ".json", it is no file that a level could nest. */
    ens_opening level = {.path = path ? path : "untitled"};
    char *name = ens_arena_string(&scratch, path ? ens_path_name(path) : "untitled");
    ens_buffer text = {.alloc = scratch.alloc};
    if (name && ens_ends_with_nocase(name, ".json")) name[strlen(name) - strlen(".json")] = '\0';
    ens_buffer_add_string(&text, "{\n  \"name\": ");
    ens_buffer_add_quoted(&text, name && name[0] ? name : "untitled");
    ens_buffer_add_string(&text, ",\n  \"pieces\": []\n}\n");
    level.text = text.bytes;
    level.size = text.size;
    /* A file that is there already is not this level's, and must not be taken for a change of it.
     */
    ens_stamp seen = path ? ens_stamp_of(&workspace->host, path) : (ens_stamp){0};
    level.seen = path ? &seen : NULL;
    bool is_open = scratch.failed || text.failed ? ens_log_out_of_memory(workspace)
                                                 : ens_open_texts(workspace, &level, 1, !path);
    ens_buffer_free(&text);
    ens_arena_free(&scratch);
    return is_open;
}

/* A text in UTF-8 needs no decoding, which spares a large level being parsed twice. */
static bool open_bytes(ens_workspace *workspace, ens_opening level, const ens_buffer *bytes,
                       ens_report *report) {
    level.text = ens_buffer_text(bytes);
    level.size = bytes->size;
    ens_json_doc *doc = NULL;
    if (level.size < 4 || memchr(level.text, 0, 4) || (unsigned char)level.text[0] >= 0x80) {
        doc = ens_json_parse(&workspace->env.alloc, level.path, level.text, level.size, report);
        if (!doc) return false;
        level.text = doc->text.bytes;
        level.size = doc->text.size;
        level.encoding = doc->encoding;
    }
    bool is_open = open_quietly(workspace, &level, 1, false, report);
    ens_json_free(doc);
    return is_open;
}

static void show_as_broken(ens_workspace *workspace, const char *path, ens_report *report) {
    const ens_report *shown = &workspace->faults;
    bool is_same = workspace->broken_path == path && shown->count == report->count;
    for (size_t i = 0; is_same && i < report->count; i++)
        is_same = ens_same(shown->problems[i].summary, report->problems[i].summary);
    if (is_same) return;
    ens_close_level(workspace);
    workspace->state = ENS_LEVEL_BROKEN;
    workspace->broken_path = path;
    workspace->faults = *report;
    *report = (ens_report){.alloc = report->alloc};
}

static ens_io open_file(ens_workspace *workspace, const char *path) {
    ens_stamp seen = ens_stamp_of(&workspace->host, path);
    ens_opening level = {.path = path, .seen = &seen};
    ens_buffer bytes = {.alloc = workspace->env.alloc};
    ens_report report = {.alloc = bytes.alloc};
    ens_io status = ens_read_from_disk(workspace, path, &bytes, &level.base);
    if (status == ENS_IO_OK && !open_bytes(workspace, level, &bytes, &report)) {
        if (report.out_of_memory) {
            status = ENS_IO_OUT_OF_MEMORY;
        } else {
            show_as_broken(workspace, path, &report);
            workspace->is_broken_by_markers = ens_has_markers(workspace, path, &bytes);
        }
    }
    ens_report_free(&report);
    ens_buffer_free(&bytes);
    return status;
}

bool ens_open_level(ens_workspace *workspace, const char *path) {
    const char *kept = ens_intern(workspace, path ? path : "");
    ens_io status = kept ? open_file(workspace, kept) : ENS_IO_OUT_OF_MEMORY;
    if (status == ENS_IO_OUT_OF_MEMORY) return ens_log_out_of_memory(workspace);
    if (status != ENS_IO_OK)
        ens_log(workspace, ENS_LOG_ERROR, "Cannot open %s: %s.", kept, ens_io_reason(status));
    return status == ENS_IO_OK;
}

void ens_retry_broken_level(ens_workspace *workspace) {
    if (open_file(workspace, workspace->broken_path) == ENS_IO_OUT_OF_MEMORY)
        ens_log_out_of_memory(workspace);
}
