/* Reading the journals that editors have left. */
#include "base/disk.h"
#include "base/path.h"
#include "base/text.h"
#include "editor/model/journal.h"
#include "editor/model/state.h"

#include <string.h>

typedef struct journal_reader {
    const char *at, *end;
    bool has_failed;
} journal_reader;

static const char *take_bytes(journal_reader *reader, uint64_t size) {
    reader->has_failed |= size > (size_t)(reader->end - reader->at);
    if (reader->has_failed) return NULL;
    reader->at += size;
    return reader->at - size;
}

static uint64_t take_number(journal_reader *reader) {
    const char *bytes = take_bytes(reader, ENS_JOURNAL_NUMBER_SIZE);
    uint64_t number = 0;
    for (size_t i = 0; bytes && i < ENS_JOURNAL_NUMBER_SIZE; i++)
        number |= (uint64_t)(unsigned char)bytes[i] << 8 * i;
    return number;
}

static const char *take_string(journal_reader *reader, size_t *size) {
    uint64_t length = take_number(reader);
    const char *bytes = take_bytes(reader, length), *end = take_bytes(reader, 1);
    reader->has_failed |= !end || *end != '\0';
    *size = reader->has_failed ? 0 : (size_t)length;
    return reader->has_failed ? "" : bytes;
}

typedef struct journaled_document {
    uint64_t number, flags;
    ens_opening opening;
    ens_buffer text;
} journaled_document;

typedef struct journal_replay {
    ens_allocator alloc;
    bool wants_texts;
    ens_buffer bytes;
    ENS_ARRAY(journaled_document) documents;
    size_t edit_count;
    bool is_read, is_out_of_memory;
} journal_replay;

static void free_replay(journal_replay *replay) {
    for (size_t i = 0; i < replay->documents.count; i++)
        ens_buffer_free(&replay->documents.items[i].text);
    ens_array_free(&replay->alloc, &replay->documents);
    ens_buffer_free(&replay->bytes);
}

/* In place, so that a move in a large level costs a move of its bytes at most. */
static bool splice_in_place(ens_buffer *text, ens_splice splice) {
    size_t size = text->size;
    if (splice.at > size || splice.removed > size - splice.at) return false;
    if (splice.size > splice.removed && !ens_buffer_extend(text, splice.size - splice.removed))
        return false;
    char *at = text->bytes + splice.at;
    memmove(at + splice.size, at + splice.removed, size - splice.at - splice.removed);
    memcpy(at, splice.text, splice.size);
    ens_buffer_truncate(text, size + splice.size - splice.removed);
    return true;
}

static void replay_splices(journal_replay *replay, journal_reader *reader, ens_buffer *text) {
    ENS_ARRAY(ens_splice) splices = {0};
    for (uint64_t count = take_number(reader); count > 0 && !reader->has_failed; count--) {
        ens_splice splice = {.at = (size_t)take_number(reader)};
        splice.removed = (size_t)take_number(reader);
        splice.text = take_string(reader, &splice.size);
        if (replay->wants_texts && !ens_array_push(&replay->alloc, &splices, splice))
            text->failed = true;
    }
    ens_splice_list list = {splices.items, splices.count};
    reader->has_failed |= !ens_splices_fit(list, text->size);
    if (!reader->has_failed && !text->failed && list.count <= 3) {
        while (list.count > 0 && splice_in_place(text, list.items[list.count - 1])) list.count--;
    } else if (!reader->has_failed && !text->failed) {
        ens_buffer spliced = {.alloc = replay->alloc};
        ens_add_spliced(&spliced, text->bytes, 0, text->size, list);
        ens_buffer_free(text);
        *text = spliced;
    }
    ens_array_free(&replay->alloc, &splices);
}

static void replay_entry(journal_replay *replay, journal_reader *reader) {
    journaled_document fresh = {.number = take_number(reader), .text.alloc = replay->alloc};
    uint64_t flags = take_number(reader);
    size_t index = 0, size;
    while (index < replay->documents.count && replay->documents.items[index].number != fresh.number)
        index++;
    reader->has_failed |= (index == replay->documents.count) != (bool)(flags & ENS_ENTRY_WHOLE);
    if (reader->has_failed) return;
    if (flags & ENS_ENTRY_WHOLE && !ens_array_push(&replay->alloc, &replay->documents, fresh)) {
        replay->is_out_of_memory = true;
        return;
    }
    journaled_document *document = &replay->documents.items[index];
    document->flags = flags;
    if (flags & ENS_ENTRY_WHOLE) {
        document->opening.path = take_string(reader, &size);
        uint64_t form = take_number(reader);
        document->opening.encoding = (ens_encoding){form == ENS_UTF8       ? ENS_UTF8
                                                    : form == ENS_UTF16_LE ? ENS_UTF16_LE
                                                                           : ENS_UTF16_BE,
                                                    flags & ENS_ENTRY_HAS_MARK};
        document->opening.base = take_number(reader);
        const char *text = take_string(reader, &size);
        if (replay->wants_texts) ens_buffer_add(&document->text, text, size);
    } else {
        replay_splices(replay, reader, &document->text);
    }
    replay->is_out_of_memory |= document->text.failed;
}

/* Up to the first record that is torn. False if there is nothing to get back. */
static bool replay_journal(journal_replay *replay, const char *path) {
    replay->bytes.alloc = replay->alloc;
    ens_io status = ens_file_read(NULL, path, &replay->bytes);
    replay->is_out_of_memory = status == ENS_IO_OUT_OF_MEMORY;
    const char *bytes = ens_buffer_text(&replay->bytes);
    if (!ens_starts_with(bytes, ENS_JOURNAL_MARK)) return false;
    journal_reader file = {.at = bytes + strlen(ENS_JOURNAL_MARK),
                           .end = bytes + replay->bytes.size};
    for (;;) {
        uint64_t size = take_number(&file), checksum = take_number(&file);
        const char *start = take_bytes(&file, size);
        if (!start || ens_fingerprint_of(start, (size_t)size) != checksum) break;
        journal_reader record = {.at = start, .end = file.at};
        replay->edit_count = (size_t)take_number(&record);
        while (record.at < record.end && !record.has_failed && !replay->is_out_of_memory)
            replay_entry(replay, &record);
        if (record.has_failed || replay->is_out_of_memory) return false;
    }
    replay->is_read = true;
    for (size_t i = 0; i < replay->documents.count; i++) {
        if (replay->documents.items[i].flags & ENS_ENTRY_MODIFIED) return true;
    }
    return false;
}

/* False if memory runs out. One that holds no edit is cleared away. */
static bool describe_journal(ens_workspace *workspace, const char *path, ens_recovery *recovery) {
    int file;
    if (ens_disk_claim(path, &file) != ENS_IO_OK) return true;
    journal_replay replay = {.alloc = workspace->env.alloc};
    if (replay_journal(&replay, path)) {
        const journaled_document *own = replay.documents.items;
        const char *level = own->flags & ENS_ENTRY_UNTITLED ? NULL : own->opening.path;
        *recovery = (ens_recovery){path, ens_arena_string(&workspace->recoveries, level),
                                   replay.edit_count};
    } else if (replay.is_read) {
        ens_disk_remove(path);
    }
    ens_disk_release(file);
    free_replay(&replay);
    return !replay.is_out_of_memory;
}

ens_recovery_list ens_find_recoveries(ens_workspace *workspace) {
    ens_arena *arena = &workspace->recoveries;
    ens_arena_free(arena);
    if (!workspace->desc.state_folder) return (ens_recovery_list){0};
    const char *folder = ens_path_join(arena, workspace->desc.state_folder, ENS_JOURNAL_FOLDER);
    ens_string_list names = {0};
    if (folder) ens_folder_list(NULL, arena, folder, &names);
    ens_recovery *found = ENS_NEW(arena, ens_recovery, names.count);
    size_t count = 0;
    /* Their names begin with the time, so this puts the latest first. */
    for (size_t i = names.count; i-- > 0 && !arena->failed;) {
        if (!ens_ends_with_nocase(names.items[i], ENS_JOURNAL_ENDING)) continue;
        const char *path = ens_path_join(arena, folder, names.items[i]);
        if (path && !describe_journal(workspace, path, &found[count])) arena->failed = true;
        count += found[count].journal != NULL;
    }
    if (arena->failed) ens_log_out_of_memory(workspace);
    return (ens_recovery_list){found, arena->failed ? 0 : count};
}

static bool open_replayed(ens_workspace *workspace, const journal_replay *replay) {
    ens_opening *texts = ens_alloc(&replay->alloc, replay->documents.count, sizeof *texts);
    if (!texts) return ens_log_out_of_memory(workspace);
    size_t count = 0;
    for (size_t i = 0; i < replay->documents.count; i++) {
        const journaled_document *document = &replay->documents.items[i];
        if (i > 0 && !(document->flags & ENS_ENTRY_MODIFIED)) continue;
        texts[count] = document->opening;
        texts[count].text = document->text.bytes;
        texts[count].size = document->text.size;
        texts[count++].is_modified = document->flags & ENS_ENTRY_MODIFIED;
    }
    bool is_open = ens_open_texts(workspace, texts, count,
                                  replay->documents.items->flags & ENS_ENTRY_UNTITLED);
    ens_free(&replay->alloc, texts);
    return is_open;
}

bool ens_recover(ens_workspace *workspace, const ens_recovery *recovery) {
    int file;
    if (ens_disk_claim(recovery->journal, &file) != ENS_IO_OK) {
        ens_log(workspace, ENS_LOG_ERROR, "Another editor has taken those edits.");
        return false;
    }
    journal_replay replay = {.alloc = workspace->env.alloc, .wants_texts = true};
    bool is_open = replay_journal(&replay, recovery->journal);
    if (replay.is_out_of_memory) {
        ens_log_out_of_memory(workspace);
    } else if (!is_open) {
        ens_log(workspace, ENS_LOG_ERROR, "The edits in %s cannot be read.", recovery->journal);
    }
    is_open = is_open && open_replayed(workspace, &replay);
    if (is_open) {
        workspace->journal.edit_count = replay.edit_count;
        ens_renew_journal(workspace);
        if (workspace->journal.path) ens_disk_remove(recovery->journal);
        ens_look_at_disk(workspace);
    }
    ens_disk_release(file);
    free_replay(&replay);
    return is_open;
}

void ens_discard_recovery(ens_workspace *workspace, const ens_recovery *recovery) {
    int file;
    if (ens_disk_claim(recovery->journal, &file) != ENS_IO_OK) return;
    ens_io status = ens_disk_remove(recovery->journal);
    if (status != ENS_IO_OK) {
        ens_log(workspace, ENS_LOG_ERROR, "Cannot remove %s: %s.", recovery->journal,
                ens_io_reason(status));
    }
    ens_disk_release(file);
}
