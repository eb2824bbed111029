/* Writing the journal. */
#include "editor/model/journal.h"

#include "base/disk.h"
#include "base/path.h"
#include "editor/model/state.h"

#include <string.h>

static void put_number(char *bytes, uint64_t number) {
    for (size_t i = 0; i < ENS_JOURNAL_NUMBER_SIZE; i++) bytes[i] = (char)(number >> 8 * i & 0xFF);
}

static void add_number(ens_buffer *record, uint64_t number) {
    char *bytes = ens_buffer_extend(record, ENS_JOURNAL_NUMBER_SIZE);
    if (bytes) put_number(bytes, number);
}

static void add_bytes(ens_buffer *record, const char *bytes, size_t size) {
    add_number(record, size);
    ens_buffer_add(record, bytes, size);
    ens_buffer_add_char(record, '\0');
}

static ens_buffer begin_record(const ens_workspace *workspace) {
    ens_buffer record = {.alloc = workspace->env.alloc};
    ens_buffer_repeat(&record, 0, ENS_JOURNAL_HEAD_SIZE);
    add_number(&record, workspace->journal.edit_count);
    return record;
}

/* It frees the record. */
static ens_io append_record(int file, ens_buffer *record) {
    ens_io status = ENS_IO_OUT_OF_MEMORY;
    if (!record->failed) {
        size_t size = record->size - ENS_JOURNAL_HEAD_SIZE;
        put_number(record->bytes, size);
        put_number(record->bytes + ENS_JOURNAL_NUMBER_SIZE,
                   ens_fingerprint_of(record->bytes + ENS_JOURNAL_HEAD_SIZE, size));
        status = ens_disk_append(file, record->bytes, record->size);
    }
    ens_buffer_free(record);
    return status;
}

static void begin_entry(const ens_workspace *workspace, const ens_document *document,
                        unsigned flags, ens_buffer *record) {
    size_t number = 0;
    while (workspace->documents.items[number] != document) number++;
    if (document->exists) flags |= ENS_ENTRY_EXISTS;
    if (ens_document_is_modified(document)) flags |= ENS_ENTRY_MODIFIED;
    if (document->encoding.has_mark) flags |= ENS_ENTRY_HAS_MARK;
    if (workspace->is_untitled) flags |= ENS_ENTRY_UNTITLED;
    add_number(record, number);
    add_number(record, flags);
}

static void add_whole_text(const ens_workspace *workspace, ens_document *document,
                           ens_buffer *record) {
    /* The next editor may run in another folder. A link keeps its name, and so its own folder. */
    ens_arena scratch = {.alloc = workspace->env.alloc};
    const char *folder = ens_path_folder(&scratch, document->path);
    char real[ENS_MAX_PATH];
    ens_real_path(workspace, folder ? folder : "", real);
    const char *path = ens_path_join(&scratch, real, ens_path_name(document->path));
    record->failed |= scratch.failed;
    size_t size = ens_document_size(workspace, document);
    begin_entry(workspace, document, ENS_ENTRY_WHOLE, record);
    if (path) add_bytes(record, path, strlen(path));
    add_number(record, document->encoding.form);
    add_number(record, document->base);
    add_number(record, size);
    ens_add_range(record, ens_document_view(workspace, document), 0, size);
    ens_buffer_add_char(record, '\0');
    document->is_journaled = true;
    ens_arena_free(&scratch);
}

static void add_revision(const ens_workspace *workspace, const ens_revision *revision,
                         ens_buffer *record) {
    if (!revision->document->is_journaled) {
        add_whole_text(workspace, revision->document, record);
        return;
    }
    begin_entry(workspace, revision->document, 0, record);
    add_number(record, revision->splices.count);
    for (size_t i = 0; i < revision->splices.count; i++) {
        const ens_splice *splice = &revision->splices.items[i];
        add_number(record, splice->at);
        add_number(record, splice->removed);
        add_bytes(record, splice->text, splice->size);
    }
}

void ens_end_journal(ens_workspace *workspace, bool is_kept) {
    ens_journal *journal = &workspace->journal;
    if (journal->path) {
        if (!is_kept) ens_disk_remove(journal->path);
        ens_disk_release(journal->file);
        ens_free(&workspace->env.alloc, journal->path);
    }
    *journal = (ens_journal){0};
}

/* The journal still holds what it did. The next edit tries to write a new one. */
static void note_failure(ens_workspace *workspace, ens_io status) {
    if (status == ENS_IO_OUT_OF_MEMORY) {
        ens_log_out_of_memory(workspace);
    } else if (!workspace->journal.has_failed) {
        ens_log(workspace, ENS_LOG_WARNING, "Edits cannot be kept in %s against a crash: %s.",
                workspace->desc.state_folder, ens_io_reason(status));
    }
    workspace->journal.has_failed = true;
}

static ens_io create_journal(const ens_workspace *workspace, ens_journal *journal) {
    ens_buffer path = {.alloc = workspace->env.alloc};
    ens_buffer_format(&path, "%s/" ENS_JOURNAL_FOLDER "/", workspace->desc.state_folder);
    ens_io status = path.failed ? ENS_IO_OUT_OF_MEMORY : ens_disk_make_folders(path.bytes, NULL);
    if (status == ENS_IO_OK) status = ens_disk_claim_new(&path, ENS_JOURNAL_ENDING, &journal->file);
    if (status != ENS_IO_OK) ens_buffer_free(&path);
    journal->path = path.bytes;
    return status;
}

/* The old one goes only once the new one is whole. */
void ens_renew_journal(ens_workspace *workspace) {
    if (!workspace->desc.state_folder || !ens_is_modified(workspace)) {
        ens_end_journal(workspace, false);
        return;
    }
    ens_journal fresh = {.edit_count = workspace->journal.edit_count};
    ens_io status = create_journal(workspace, &fresh);
    if (status == ENS_IO_OK)
        status = ens_disk_append(fresh.file, ENS_JOURNAL_MARK, strlen(ENS_JOURNAL_MARK));
    if (status == ENS_IO_OK) {
        ens_buffer record = begin_record(workspace);
        for (size_t i = 0; i < workspace->documents.count; i++) {
            ens_document *document = workspace->documents.items[i];
            document->is_journaled = false;
            if (i == 0 || ens_document_is_modified(document))
                add_whole_text(workspace, document, &record);
        }
        status = append_record(fresh.file, &record);
    }
    ens_journal old = workspace->journal;
    if (status != ENS_IO_OK) workspace->journal = fresh;
    ens_end_journal(workspace, false);
    workspace->journal = status == ENS_IO_OK ? fresh : old;
    if (status != ENS_IO_OK) note_failure(workspace, status);
}

/* False where there is no journal to add to, in which case a new one has the edit. */
static bool begin_edit(ens_workspace *workspace) {
    workspace->journal.edit_count++;
    if (workspace->journal.path && !workspace->journal.has_failed) return true;
    ens_renew_journal(workspace);
    return false;
}

static void finish_edit(ens_workspace *workspace, ens_buffer *record) {
    ens_io status = append_record(workspace->journal.file, record);
    if (status != ENS_IO_OK) note_failure(workspace, status);
}

void ens_journal_edit(ens_workspace *workspace, const ens_revision *revisions, size_t count) {
    if (!begin_edit(workspace)) return;
    ens_buffer record = begin_record(workspace);
    for (size_t i = 0; i < count; i++) add_revision(workspace, &revisions[i], &record);
    finish_edit(workspace, &record);
}

/* A step holds the way back, and the journal wants the way there. */
void ens_journal_step(ens_workspace *workspace, const ens_history_step *step) {
    if (!begin_edit(workspace)) return;
    ens_buffer record = begin_record(workspace);
    for (size_t i = 0; i < step->swaps.count; i++) {
        const ens_swap *swap = &step->swaps.items[i];
        ens_patch *made =
            ens_patch_undoing(&record.alloc, ens_document_view(workspace, swap->document),
                              ens_patch_splices(swap->patch), NULL);
        record.failed |= !made;
        add_revision(workspace, &(ens_revision){swap->document, ens_patch_splices(made), true},
                     &record);
        ens_free(&record.alloc, made);
    }
    finish_edit(workspace, &record);
}
