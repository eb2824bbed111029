/* Saving, where the level is or somewhere else. */
#include "base/report.h"
#include "base/text.h"
#include "editor/model/state.h"
#include "format/splice.h"

static bool write_text(ens_workspace *workspace, const char *path, ens_encoding encoding,
                       const char *text, size_t size, ens_fingerprint *fingerprint) {
    ens_buffer bytes = {.alloc = workspace->env.alloc};
    ens_report report = {.alloc = bytes.alloc};
    if (text) ens_encode_text(encoding, text, size, &bytes);
    bool is_written = !text || bytes.failed
                          ? ens_report_out_of_memory(&report)
                          : ens_file_save(&workspace->host, path, bytes.bytes, bytes.size, &report);
    if (is_written) *fingerprint = ens_fingerprint_of(bytes.bytes, bytes.size);
    ens_buffer_free(&bytes);
    return ens_log_outcome(workspace, is_written, &report);
}

static void note_saved(ens_workspace *workspace, ens_document *document, ens_fingerprint written) {
    if (workspace->merging.document == document) ens_cancel_merge(workspace);
    document->saved_state = document->state;
    size_t size;
    const char *text = ens_document_text(workspace, document, &size);
    if (!text) ens_log_out_of_memory(workspace);
    ens_set_base(workspace, document, written, text, text ? size : 0);
    ens_forget_disk(document);
    workspace->revisions.any++;
    ens_log(workspace, ENS_LOG_NOTE, "Saved %s.", document->path);
}

/* Also a new level that has no edits yet, and an edited file that the disk has lost. */
static bool needs_writing(const ens_workspace *workspace, const ens_document *document) {
    if (!document->exists) return false;
    if (ens_document_is_modified(document) || document->base == 0) return true;
    ens_file_info info;
    return ens_document_is_ours(workspace, document) &&
           ens_file_stat(&workspace->host, document->path, &info) == ENS_IO_MISSING;
}

/* By the bytes: a time stamp may not show a change, and may show one where there is none. */
static ens_save_result check_for_changes(ens_workspace *workspace, ens_document *document) {
    ens_buffer bytes = {.alloc = workspace->env.alloc};
    ens_fingerprint fingerprint;
    ens_io status = ens_read_from_disk(workspace, document->path, &bytes, &fingerprint);
    ens_buffer_free(&bytes);
    if (status == ENS_IO_OUT_OF_MEMORY) {
        ens_log_out_of_memory(workspace);
        return ENS_SAVE_FAILED;
    }
    if (status == ENS_IO_MISSING || (status == ENS_IO_OK && fingerprint == document->base))
        return ENS_SAVED;
    document->is_in_the_way = true;
    ens_log(workspace, ENS_LOG_WARNING, "%s has changed on disk, so it was not saved.",
            document->path);
    return ENS_SAVE_WOULD_OVERWRITE;
}

/* It goes through them all, since the user's one answer holds for them all. */
static ens_save_result check_documents(ens_workspace *workspace, size_t first) {
    ens_save_result result = ENS_SAVED;
    for (size_t i = 0; i < workspace->documents.count; i++) {
        ens_document *document = workspace->documents.items[i];
        document->is_in_the_way = false;
        if (i < first || !needs_writing(workspace, document)) continue;
        ens_save_result own = check_for_changes(workspace, document);
        if (own != ENS_SAVED && result != ENS_SAVE_FAILED) result = own;
    }
    return result;
}

const char *ens_file_in_the_way(const ens_workspace *workspace, size_t index) {
    for (size_t i = 0; i < workspace->documents.count; i++) {
        const ens_document *document = workspace->documents.items[i];
        if (document->is_in_the_way && index-- == 0) return document->path;
    }
    return NULL;
}

/* Whether the level would name a file that is not there. */
static bool lacks_new_file(const ens_workspace *workspace) {
    for (size_t i = 1; i < workspace->documents.count; i++) {
        const ens_document *document = workspace->documents.items[i];
        if (document->exists && document->base == 0) return true;
    }
    return false;
}

/* From the last, so that the level is not written before a new file that it nests. Any other file
 * that cannot be written, such as a read-only one, does not hold up the rest. */
static ens_save_result save_documents(ens_workspace *workspace, size_t first, bool overwrites) {
    ens_save_result result = overwrites ? ENS_SAVED : check_documents(workspace, first);
    if (result != ENS_SAVED) return result;
    for (size_t i = workspace->documents.count; i-- > first;) {
        ens_document *document = workspace->documents.items[i];
        if (!needs_writing(workspace, document)) continue;
        size_t size;
        const char *text = ens_document_text(workspace, document, &size);
        ens_fingerprint written = 0;
        if (write_text(workspace, document->path, document->encoding, text, size, &written)) {
            note_saved(workspace, document, written);
            continue;
        }
        result = ENS_SAVE_FAILED;
        if (document->base == 0) break;
    }
    return result;
}

static bool can_save(ens_workspace *workspace) {
    ens_discard_draft(workspace);
    if (workspace->level) return true;
    ens_log(workspace, ENS_LOG_ERROR, "%s",
            workspace->state == ENS_LEVEL_BROKEN
                ? "A file that cannot be read is never saved over: mend it in a text editor."
                : "There is no level to save.");
    return false;
}

ens_save_result ens_save(ens_workspace *workspace, bool overwrites) {
    if (!can_save(workspace)) return ENS_SAVE_FAILED;
    if (workspace->is_untitled) return ENS_SAVE_NEEDS_PATH;
    ens_save_result result = save_documents(workspace, 0, overwrites);
    ens_renew_journal(workspace);
    return result;
}

/* ---- Under another name ---- */

/* Has the level read itself at the new path, with the new text. */
static bool move_level(ens_workspace *workspace, const char *path, const ens_buffer *text) {
    ens_document *own = ens_own_document(workspace);
    ens_document old = *own;
    char real[ENS_MAX_PATH];
    ens_real_path(workspace, path, real);
    const char *kept_real = ens_intern(workspace, real);
    size_t size;
    const char *shown = ens_document_text(workspace, own, &size);
    if (!kept_real || !shown) return ens_log_out_of_memory(workspace);
    ens_splice splice = ens_splice_between(shown, size, text->bytes, text->size);
    own->path = workspace->level->desc.path = path;
    own->real = kept_real;
    if (ens_reread(workspace, &(ens_revision){own, {&splice, 1}, true}, 1)) return true;
    own->path = workspace->level->desc.path = old.path;
    own->real = old.real;
    return false;
}

static bool save_own_as(ens_workspace *workspace, const char *path) {
    ens_history *history = &workspace->history;
    ens_document *own = ens_own_document(workspace);
    const ens_origin *origin = ens_origin_of(workspace, path);
    if (origin && !ens_carry_project(workspace, origin)) return false;
    if (origin) origin = ens_origin_of(workspace, path);

    /* From the text as history knows it, so that moving twice is like moving once. */
    size_t size;
    const char *shown = ens_document_text(workspace, own, &size);
    if (!shown) return ens_log_out_of_memory(workspace);
    ens_buffer text = {.alloc = workspace->env.alloc}, moved = text;
    ens_add_spliced(&text, shown, 0, size, ens_patch_splices(history->unmove));
    ens_patch *unmove = origin && !text.failed
                            ? ens_relocate_text(workspace, &text, history->origin, origin, &moved)
                            : NULL;
    ens_fingerprint written = 0;
    bool is_saved = (unmove || ens_log_out_of_memory(workspace)) &&
                    write_text(workspace, path, own->encoding, moved.bytes, moved.size, &written) &&
                    move_level(workspace, path, &moved);
    ens_free(&text.alloc, is_saved ? history->unmove : unmove);
    if (is_saved) {
        history->unmove = unmove;
        workspace->origin = origin;
        workspace->is_untitled = false;
        workspace->revisions.libraries++;
        note_saved(workspace, own, written);
    }
    ens_buffer_free(&text);
    ens_buffer_free(&moved);
    return is_saved;
}

ens_save_result ens_save_as(ens_workspace *workspace, const char *path) {
    if (!can_save(workspace)) return ENS_SAVE_FAILED;
    if (!path || !path[0]) return ENS_SAVE_NEEDS_PATH;
    const ens_document *taken = ens_find_document(workspace, path);
    if (taken && taken != ens_own_document(workspace)) {
        ens_log(workspace, ENS_LOG_ERROR, "The level needs %s, so it cannot take its place.", path);
        return ENS_SAVE_FAILED;
    }
    path = ens_intern(workspace, path);
    if (!path) {
        ens_log_out_of_memory(workspace);
        return ENS_SAVE_FAILED;
    }
    ens_save_result result = save_documents(workspace, 1, false);
    bool can_follow = result != ENS_SAVE_FAILED || !lacks_new_file(workspace);
    if (can_follow && !save_own_as(workspace, path)) result = ENS_SAVE_FAILED;
    ens_renew_journal(workspace);
    return result;
}
