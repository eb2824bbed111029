/* The file that keeps unsaved edits against a crash.
 *
 * After ENS_JOURNAL_MARK come records, one an edit: a size, a checksum, and that many bytes. Those
 * are the count of edits so far and an entry for each document that changed: its whole text the
 * first time, and from then on splices. The first entry is the level's own. Numbers are 8 bytes,
 * low byte first; a string is its size, its bytes and a NUL. */
#ifndef ENS_EDITOR_MODEL_JOURNAL_H
#define ENS_EDITOR_MODEL_JOURNAL_H

#define ENS_JOURNAL_MARK "ensemble journal 1\n"
#define ENS_JOURNAL_FOLDER "unsaved"
#define ENS_JOURNAL_ENDING ".journal"

enum { ENS_JOURNAL_NUMBER_SIZE = 8, ENS_JOURNAL_HEAD_SIZE = 2 * ENS_JOURNAL_NUMBER_SIZE };

/* An entry is a document's number, these flags, and then: with ENS_ENTRY_WHOLE, its path, the
 * encoding's form, the fingerprint of the file that the text comes from, and the text; else a count
 * of splices, and for each its offset, the bytes that it removes, and its text. */
enum {
    ENS_ENTRY_WHOLE = 1 << 0,
    ENS_ENTRY_EXISTS = 1 << 1,
    ENS_ENTRY_MODIFIED = 1 << 2,
    ENS_ENTRY_HAS_MARK = 1 << 3,
    ENS_ENTRY_UNTITLED = 1 << 4
};

#endif
