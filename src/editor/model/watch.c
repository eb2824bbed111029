/* Changes on disk. */
#include "base/text.h"
#include "build/scenario_list.h"
#include "editor/model/state.h"

ens_io ens_read_from_disk(ens_workspace *workspace, const char *path, ens_buffer *bytes,
                          ens_fingerprint *fingerprint) {
    ens_io status = ens_file_read(&workspace->host, path, bytes);
    *fingerprint =
        status == ENS_IO_OK ? ens_fingerprint_of(ens_buffer_text(bytes), bytes->size) : 0;
    return status;
}

/* ---- What to watch ---- */

static bool watch_path(ens_workspace *workspace, ens_map *listed, const char *path) {
    if (!path[0] || ens_map_get(listed, path) != ENS_NONE) return true;
    path = ens_intern(workspace, path);
    return path && ens_map_put(listed, path, 0) &&
           ens_array_push(&workspace->env.alloc, &workspace->watched, path);
}

static bool watch_scenarios(ens_workspace *workspace, ens_map *listed) {
    ens_arena scratch = {.alloc = workspace->env.alloc};
    ens_scenario_list list = ens_list_scenarios(workspace->level, &scratch, NULL);
    bool has_memory = !scratch.failed;
    for (size_t i = 0; i < list.count; i++) {
        if (list.items[i].path) has_memory &= watch_path(workspace, listed, list.items[i].path);
    }
    ens_arena_free(&scratch);
    return has_memory;
}

static bool list_watched(ens_workspace *workspace, ens_map *listed) {
    const char *own = ens_workspace_path(workspace);
    bool has_memory = !own || watch_path(workspace, listed, own);
    for (size_t i = 0; !workspace->level && i < workspace->faults.count; i++)
        has_memory &= watch_path(workspace, listed, workspace->faults.problems[i].file);
    if (!workspace->level) return has_memory;
    const ens_stamp_set *files = &workspace->level->content->shelf.files;
    for (size_t i = 0; i < files->stamps.count; i++) {
        const char *path = files->stamps.items[i].path;
        if (!ens_same(path, ens_own_document(workspace)->path))
            has_memory &= watch_path(workspace, listed, path);
    }
    for (size_t i = 1; i < workspace->documents.count; i++)
        has_memory &= watch_path(workspace, listed, workspace->documents.items[i]->path);
    return has_memory && watch_scenarios(workspace, listed);
}

ens_string_list ens_watched_paths(ens_workspace *workspace) {
    if (workspace->watched_revision != workspace->revisions.libraries) {
        ens_map listed = {.alloc = workspace->env.alloc};
        workspace->watched.count = 0;
        if (list_watched(workspace, &listed) || ens_log_out_of_memory(workspace))
            workspace->watched_revision = workspace->revisions.libraries;
        ens_map_free(&listed);
    }
    return (ens_string_list){workspace->watched.items, workspace->watched.count};
}

/* ---- Documents ---- */

bool ens_replace_text(ens_workspace *workspace, ens_document *document, const ens_json_doc *doc,
                      const char *step_name) {
    size_t size;
    const char *text = ens_document_text(workspace, document, &size);
    if (!text) return ens_log_out_of_memory(workspace);
    ens_splice splice = ens_splice_between(text, size, doc->text.bytes, doc->text.size);
    ens_revision revision = {document, {&splice, 1}, true};
    if (step_name ? !ens_draft_revisions(workspace, step_name, &revision, 1, ENS_REACH_STRUCTURE)
                  : !ens_revise(workspace, &revision, 1, ENS_REACH_STRUCTURE))
        return false;
    ens_finish_draft(workspace);
    return true;
}

/* The steps so far are splices of the old text, so where there are any, this is one more. */
static bool take_text(ens_workspace *workspace, ens_document *document, const ens_json_doc *doc,
                      ens_fingerprint fingerprint) {
    ens_discard_draft(workspace);
    const ens_history *history = &workspace->history;
    bool is_step = document->has_history || ens_document_is_modified(document) ||
                   (document == ens_own_document(workspace) &&
                    (history->steps.count > 0 || history->origin != workspace->origin));
    if (!ens_replace_text(workspace, document, doc, is_step ? "Reload" : NULL)) return false;
    if (workspace->merging.document == document) ens_cancel_merge(workspace);
    document->saved_state = document->state;
    document->encoding = doc->encoding;
    ens_set_base(workspace, document, fingerprint, doc->text.bytes, doc->text.size);
    document->is_in_conflict = false;
    workspace->revisions.libraries++;
    ens_renew_journal(workspace);
    ens_log(workspace, ENS_LOG_NOTE, "Reloaded %s.", document->path);
    return true;
}

/* NULL, with a line in the log, for a file that is not whole. It takes the bytes over. */
static ens_json_doc *parse_from_disk(ens_workspace *workspace, const ens_document *document,
                                     ens_buffer *bytes) {
    ens_report report = {.alloc = workspace->env.alloc};
    ens_json_doc *doc = ens_json_adopt(document->path, bytes, &report);
    if (report.out_of_memory) {
        ens_log_out_of_memory(workspace);
    } else if (!doc) {
        ens_log(workspace, ENS_LOG_WARNING,
                "%s has changed but cannot be read, so it is shown as it was. Line %d: %s",
                document->path, report.problems[0].line, report.problems[0].message);
    }
    ens_report_free(&report);
    return doc;
}

static void look_at_document(ens_workspace *workspace, ens_document *document) {
    if (!ens_stamp_is_stale(&workspace->host, &document->seen)) return;
    ens_stamp seen = ens_stamp_of(&workspace->host, document->path);
    ens_buffer bytes = {.alloc = workspace->env.alloc};
    ens_fingerprint fingerprint;
    ens_io status = ens_read_from_disk(workspace, document->path, &bytes, &fingerprint);
    if (status != ENS_IO_OUT_OF_MEMORY || ens_log_out_of_memory(workspace)) document->seen = seen;
    if (status == ENS_IO_MISSING && !ens_document_is_ours(workspace, document)) {
        ens_discard_draft(workspace);
        ens_reread(workspace, &(ens_revision){.document = document, .exists = false}, 1);
    } else if (status == ENS_IO_MISSING) {
        ens_log(workspace, ENS_LOG_WARNING, "%s is gone from the disk. Saving puts it back.",
                document->path);
    }
    bool is_other = status == ENS_IO_OK && fingerprint != document->base;
    bool has_markers = is_other && ens_has_markers(workspace, document->path, &bytes);
    workspace->revisions.any += has_markers != document->has_markers_on_disk;
    document->has_markers_on_disk = has_markers;
    /* Edits that were recovered come without the text that they began from. */
    if (status == ENS_IO_OK && !is_other && document->base_text.size == 0 &&
        !ens_has_markers(workspace, document->path, &bytes)) {
        ens_set_base(workspace, document, fingerprint, bytes.bytes, bytes.size);
    }
    ens_json_doc *doc =
        is_other && !has_markers ? parse_from_disk(workspace, document, &bytes) : NULL;
    bool is_in_conflict = doc && ens_document_is_modified(document);
    workspace->revisions.any += is_in_conflict != document->is_in_conflict;
    document->is_in_conflict = is_in_conflict;
    if (doc && !is_in_conflict) take_text(workspace, document, doc, fingerprint);
    ens_json_free(doc);
    ens_buffer_free(&bytes);
}

static bool has_stale_files(const ens_workspace *workspace) {
    const ens_stamp_set *files = &workspace->level->content->shelf.files;
    for (size_t i = 0; i < files->stamps.count; i++) {
        const ens_stamp *stamp = &files->stamps.items[i];
        if (ens_stamp_is_stale(&workspace->host, stamp) &&
            !ens_find_document(workspace, stamp->path))
            return true;
    }
    return false;
}

void ens_look_at_disk(ens_workspace *workspace) {
    if (workspace->state == ENS_LEVEL_BROKEN) {
        ens_retry_broken_level(workspace);
        return;
    }
    for (size_t i = workspace->is_untitled; i < workspace->documents.count; i++) {
        ens_document *document = workspace->documents.items[i];
        if (document->exists) look_at_document(workspace, document);
    }
    if (workspace->level && has_stale_files(workspace)) ens_reread(workspace, NULL, 0);
}

/* ---- Conflicts ---- */

static ens_document *first_conflict(const ens_workspace *workspace) {
    for (size_t i = 0; i < workspace->documents.count; i++) {
        ens_document *document = workspace->documents.items[i];
        if (document->exists && document->is_in_conflict) return document;
    }
    return NULL;
}

const char *ens_disk_conflict(const ens_workspace *workspace) {
    const ens_document *document = first_conflict(workspace);
    return document ? document->path : NULL;
}

bool ens_settle_conflict(ens_workspace *workspace, bool takes_disk) {
    ens_document *document = first_conflict(workspace);
    if (!document) return false;
    ens_discard_draft(workspace);
    ens_buffer bytes = {.alloc = workspace->env.alloc};
    ens_fingerprint fingerprint;
    ens_io status = ens_read_from_disk(workspace, document->path, &bytes, &fingerprint);
    bool is_settled = status != ENS_IO_OUT_OF_MEMORY || ens_log_out_of_memory(workspace);
    if (is_settled && takes_disk) {
        ens_json_doc *doc = parse_from_disk(workspace, document, &bytes);
        is_settled = doc && take_text(workspace, document, doc, fingerprint);
        ens_json_free(doc);
    } else if (is_settled) {
        /* Only the change that was asked about may be overwritten, and no step leads to it. */
        if (!ens_stamp_is_stale(&workspace->host, &document->seen))
            ens_set_base(workspace, document, fingerprint, bytes.bytes, bytes.size);
        document->saved_state = 0;
        document->is_in_conflict = false;
        workspace->revisions.any++;
        ens_renew_journal(workspace);
    }
    ens_buffer_free(&bytes);
    return is_settled;
}
