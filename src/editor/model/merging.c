#include "editor/model/merging.h"

#include "base/report.h"
#include "editor/model/state.h"

bool ens_has_markers(ens_workspace *workspace, const char *path, const ens_buffer *bytes) {
    ens_report report = {.alloc = workspace->env.alloc};
    ens_conflicts found;
    ens_merge_input input = {path, ens_buffer_text(bytes), bytes->size};
    bool is_read = ens_conflicts_read(&found, &workspace->env.alloc, input, &report);
    bool has_any = is_read && found.count > 0;
    if (is_read) ens_conflicts_free(&found);
    if (report.out_of_memory) ens_log_out_of_memory(workspace);
    ens_report_free(&report);
    return has_any;
}

const char *ens_file_with_markers(const ens_workspace *workspace) {
    if (workspace->is_broken_by_markers) return workspace->broken_path;
    for (size_t i = 0; i < workspace->documents.count; i++) {
        const ens_document *document = workspace->documents.items[i];
        if (document->exists && document->has_markers_on_disk) return document->path;
    }
    return NULL;
}

static void drop_questions(ens_workspace *workspace) {
    ens_merging *merging = &workspace->merging;
    if (merging->conflicts.doc) ens_conflicts_free(&merging->conflicts);
    ens_free(&workspace->env.alloc, merging->choices);
    merging->conflicts = (ens_conflicts){0};
    merging->choices = NULL;
}

void ens_cancel_merge(ens_workspace *workspace) {
    drop_questions(workspace);
    ens_buffer_free(&workspace->merging.disk_bytes);
    workspace->merging = (ens_merging){0};
}

ens_merge_questions ens_open_questions(const ens_workspace *workspace) {
    const ens_merging *merging = &workspace->merging;
    return (ens_merge_questions){merging->path, merging->conflicts.items, merging->choices,
                                 merging->conflicts.count, merging->has_edits};
}

/* ---- The outcome ---- */

static bool open_merged(ens_workspace *workspace, const ens_json_doc *merged) {
    ens_opening level = {.path = workspace->merging.path,
                         .text = merged->text.bytes,
                         .size = merged->text.size,
                         .encoding = merged->encoding,
                         .base = workspace->merging.fingerprint,
                         .is_modified = true};
    if (!ens_open_texts(workspace, &level, 1, false)) return false;
    ens_renew_journal(workspace);
    return true;
}

static bool take_merged(ens_workspace *workspace, const ens_json_doc *merged) {
    ens_merging *merging = &workspace->merging;
    ens_document *document = merging->document;
    if (!ens_replace_text(workspace, document, merged, "Merge")) return false;
    document->saved_state = 0;
    ens_set_base(workspace, document, merging->fingerprint, merging->disk_bytes.bytes,
                 merging->disk_bytes.size);
    ens_forget_disk(document);
    workspace->revisions.libraries++;
    ens_renew_journal(workspace);
    return true;
}

/* The file may have changed again while the user chose, so it is looked at afterwards. */
static bool finish(ens_workspace *workspace, const ens_json_doc *merged) {
    const char *path = workspace->merging.path;
    if (workspace->merging.document ? !take_merged(workspace, merged)
                                    : !open_merged(workspace, merged)) {
        return false;
    }
    ens_cancel_merge(workspace);
    ens_log(workspace, ENS_LOG_NOTE, "Merged %s. Look it over, and save it.", path);
    ens_look_at_disk(workspace);
    return true;
}

/* ---- Rounds ---- */

static bool ask(ens_workspace *workspace, ens_conflicts *conflicts, bool has_edits) {
    ens_conflict_choice *choices =
        ens_alloc_zeroed(&workspace->env.alloc, conflicts->count, sizeof *choices);
    if (!choices) {
        ens_conflicts_free(conflicts);
        return ens_log_out_of_memory(workspace);
    }
    drop_questions(workspace);
    workspace->merging.conflicts = *conflicts;
    workspace->merging.choices = choices;
    workspace->merging.has_edits = has_edits;
    return true;
}

static bool merge_edits(ens_workspace *workspace, ens_merge_input theirs, ens_buffer *merged) {
    const ens_document *document = workspace->merging.document;
    ens_merge_desc desc = {
        .base = {document->path, ens_buffer_text(&document->base_text), document->base_text.size},
        .ours = {.file = document->path},
        .theirs = theirs};
    desc.ours.bytes = ens_document_text(workspace, document, &desc.ours.size);
    if (!desc.ours.bytes) return ens_log_out_of_memory(workspace);
    ens_report report = {.alloc = workspace->env.alloc};
    size_t conflict_count;
    /* With no file to begin from, both sides made it, and an empty base is the true one. */
    bool is_base_lost = document->base != 0 && desc.base.size == 0;
    bool is_merged =
        is_base_lost ? ens_merge_without_base(desc.ours, theirs, merged, &conflict_count, &report)
                     : ens_merge(&desc, merged, &conflict_count, &report);
    return ens_log_outcome(workspace, is_merged, &report);
}

static ens_json_doc *parse(ens_workspace *workspace, ens_merge_input text) {
    ens_report report = {.alloc = workspace->env.alloc};
    ens_json_doc *doc = ens_json_parse(&report.alloc, text.file, text.bytes, text.size, &report);
    if (report.out_of_memory) {
        ens_log_out_of_memory(workspace);
    } else if (!doc) {
        ens_log(workspace, ENS_LOG_ERROR,
                "%s cannot be merged here: it would not be JSON. Line %d: %s", text.file,
                report.problems[0].line, report.problems[0].message);
    }
    ens_report_free(&report);
    return doc;
}

/* Goes on from a text, which may have markers, and may have the unsaved edits in it already. */
static ens_merge_progress go_on(ens_workspace *workspace, const ens_buffer *bytes, bool has_edits) {
    if (bytes->failed) {
        ens_log_out_of_memory(workspace);
        return ENS_MERGE_FAILED;
    }
    ens_merge_input text = {workspace->merging.path, ens_buffer_text(bytes), bytes->size};
    ens_report report = {.alloc = workspace->env.alloc};
    ens_conflicts conflicts;
    bool is_read = ens_conflicts_read(&conflicts, &report.alloc, text, &report);
    if (!ens_log_outcome(workspace, is_read, &report)) return ENS_MERGE_FAILED;
    if (conflicts.count > 0) {
        return ask(workspace, &conflicts, has_edits) ? ENS_MERGE_ASKS : ENS_MERGE_FAILED;
    }
    ens_conflicts_free(&conflicts);

    ens_json_doc *doc = parse(workspace, text);
    const ens_document *document = workspace->merging.document;
    ens_merge_progress progress = ENS_MERGE_FAILED;
    if (doc && document && !has_edits && ens_document_is_modified(document)) {
        ens_buffer merged = {.alloc = workspace->env.alloc};
        if (merge_edits(workspace, text, &merged)) progress = go_on(workspace, &merged, true);
        ens_buffer_free(&merged);
    } else if (doc && finish(workspace, doc)) {
        progress = ENS_MERGE_DONE;
    }
    ens_json_free(doc);
    return progress;
}

static ens_document *document_to_merge(const ens_workspace *workspace) {
    ens_document *in_the_way = NULL;
    for (size_t i = 0; i < workspace->documents.count; i++) {
        ens_document *document = workspace->documents.items[i];
        if (!document->exists) continue;
        if (document->has_markers_on_disk || document->is_in_conflict) return document;
        if (document->is_in_the_way && !in_the_way) in_the_way = document;
    }
    return in_the_way;
}

ens_merge_progress ens_begin_merge(ens_workspace *workspace) {
    ens_discard_draft(workspace);
    ens_cancel_merge(workspace);
    ens_merging *merging = &workspace->merging;
    merging->document = document_to_merge(workspace);
    merging->path = merging->document ? merging->document->path : ens_file_with_markers(workspace);
    if (!merging->path) return ENS_MERGE_DONE;
    if (merging->document) merging->state = merging->document->state;

    ens_buffer bytes = {.alloc = workspace->env.alloc};
    ens_io status = ens_read_from_disk(workspace, merging->path, &bytes, &merging->fingerprint);
    ens_merge_progress progress = ENS_MERGE_FAILED;
    if (status == ENS_IO_OK) {
        merging->disk_bytes.alloc = bytes.alloc;
        /* A text with markers is no base for a later merge. */
        if (!ens_has_markers(workspace, merging->path, &bytes)) {
            ens_buffer_add(&merging->disk_bytes, bytes.bytes, bytes.size);
        }
        bytes.failed |= merging->disk_bytes.failed;
        progress = go_on(workspace, &bytes, false);
    } else if (status != ENS_IO_OUT_OF_MEMORY || ens_log_out_of_memory(workspace)) {
        ens_log(workspace, ENS_LOG_ERROR, "Cannot read %s: %s.", merging->path,
                ens_io_reason(status));
    }
    if (progress == ENS_MERGE_FAILED) ens_cancel_merge(workspace);
    ens_buffer_free(&bytes);
    return progress;
}

ens_merge_progress ens_answer_merge(ens_workspace *workspace) {
    ens_merging *merging = &workspace->merging;
    if (!merging->choices) return ENS_MERGE_DONE;
    ens_discard_draft(workspace);
    /* The questions were about another text, and answering them would lose what has come since. */
    if (merging->document && merging->document->state != merging->state) {
        return ens_begin_merge(workspace);
    }
    ens_buffer bytes = {.alloc = workspace->env.alloc};
    ens_conflicts_resolve(&merging->conflicts, merging->choices, &bytes);
    ens_merge_progress progress = go_on(workspace, &bytes, merging->has_edits);
    ens_buffer_free(&bytes);
    return progress;
}
