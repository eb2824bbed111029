#include "ui/typist.h"

#include "base/text.h"
#include "ui/context.h"

#include <string.h>

static int length_of(const ens_ui_typist *typist) {
    return (int)typist->characters.count;
}

static uint32_t character_at(const ens_ui_typist *typist, int at) {
    return at >= 0 && at < length_of(typist) ? typist->characters.items[at] : 0;
}

/* These two also take what stb_textedit asks for after it has had to drop a part of its history. */
static void erase(ens_ui_typist *typist, int at, int count) {
    if (at < 0 || count <= 0 || at > length_of(typist) - count) return;
    uint32_t *start = typist->characters.items + at;
    memmove(start, start + count, (size_t)(length_of(typist) - at - count) * sizeof *start);
    typist->characters.count -= (size_t)count;
    typist->revision++;
}

static bool insert(ens_ui_typist *typist, int at, const uint32_t *characters, int count) {
    if (at < 0 || count <= 0 || at > length_of(typist)) return false;
    if (!ens_array_reserve(&typist->alloc, &typist->characters,
                           typist->characters.count + (size_t)count)) {
        typist->out_of_memory = true;
        return false;
    }
    uint32_t *start = typist->characters.items + at;
    memmove(start + count, start, (size_t)(length_of(typist) - at) * sizeof *start);
    memcpy(start, characters, (size_t)count * sizeof *start);
    typist->characters.count += (size_t)count;
    typist->revision++;
    return true;
}

typedef enum character_kind { BLANK, MARK, WORD } character_kind;

static character_kind kind_at(const ens_ui_typist *typist, int at) {
    uint32_t character = character_at(typist, at);
    if (character <= ' ') return BLANK;
    if (character >= ENS_UI_ASCII || character == '_') return WORD;
    return ens_is_letter((char)character) || ens_is_digit((char)character) ? WORD : MARK;
}

static int run_start(const ens_ui_typist *typist, int at, character_kind kind) {
    while (at > 0 && kind_at(typist, at - 1) == kind) at--;
    return at;
}

static int run_end(const ens_ui_typist *typist, int at, character_kind kind) {
    while (at < length_of(typist) && kind_at(typist, at) == kind) at++;
    return at;
}

void ens_ui_typist_select_word(ens_ui_typist *typist, int at) {
    bool is_after = at > 0 && kind_at(typist, at) < kind_at(typist, at - 1);
    character_kind kind = kind_at(typist, is_after ? at - 1 : at);
    typist->anchor = run_start(typist, at, kind);
    typist->caret = run_end(typist, at, kind);
}

/* ---- stb_textedit --------------------------------------------------------------------------- */

#ifdef ENS_HAVE_STB_TRUETYPE

static int word_before(const ens_ui_typist *typist, int at) {
    at = run_start(typist, at, BLANK);
    return run_start(typist, at, kind_at(typist, at - 1));
}

static int word_after(const ens_ui_typist *typist, int at) {
    at = run_end(typist, at, BLANK);
    return run_end(typist, at, kind_at(typist, at));
}

#define STB_TEXTEDIT_CHARTYPE uint32_t
#define STB_TEXTEDIT_UNDOSTATECOUNT 256
#define STB_TEXTEDIT_UNDOCHARCOUNT 32768
#define STB_TEXTEDIT_STRING ens_ui_typist
#define STB_TEXTEDIT_STRINGLEN length_of
#define STB_TEXTEDIT_GETCHAR character_at
#define STB_TEXTEDIT_DELETECHARS erase
#define STB_TEXTEDIT_INSERTCHARS insert
#define STB_TEXTEDIT_MOVEWORDLEFT word_before
#define STB_TEXTEDIT_MOVEWORDRIGHT word_after
#define STB_TEXTEDIT_NEWLINE '\n'
#define STB_TEXTEDIT_KEYTOTEXT(key) 0
#define STB_TEXTEDIT_K_LEFT ENS_UI_GO_LEFT
#define STB_TEXTEDIT_K_RIGHT ENS_UI_GO_RIGHT
#define STB_TEXTEDIT_K_WORDLEFT ENS_UI_GO_WORD_LEFT
#define STB_TEXTEDIT_K_WORDRIGHT ENS_UI_GO_WORD_RIGHT
#define STB_TEXTEDIT_K_LINESTART ENS_UI_GO_LINE_START
#define STB_TEXTEDIT_K_LINEEND ENS_UI_GO_LINE_END
#define STB_TEXTEDIT_K_TEXTSTART ENS_UI_GO_START
#define STB_TEXTEDIT_K_TEXTEND ENS_UI_GO_END
#define STB_TEXTEDIT_K_BACKSPACE ENS_UI_ERASE_BEFORE
#define STB_TEXTEDIT_K_DELETE ENS_UI_ERASE_AFTER
#define STB_TEXTEDIT_K_UNDO ENS_UI_UNDO
#define STB_TEXTEDIT_K_REDO ENS_UI_REDO
#define STB_TEXTEDIT_K_SHIFT 0x100
/* Rows wrap, which it does not know of, so it is never given these keys or the pointer. */
#define STB_TEXTEDIT_K_UP 0x20
#define STB_TEXTEDIT_K_DOWN 0x21
#define STB_TEXTEDIT_K_PGUP 0x22
#define STB_TEXTEDIT_K_PGDOWN 0x23
#define STB_TEXTEDIT_LAYOUTROW(row, typist, at) (*(row) = (StbTexteditRow){.num_chars = 1})
#define STB_TEXTEDIT_GETWIDTH(typist, row, at) ((void)(row), 0.0F)
#define STB_TEXTEDIT_IMPLEMENTATION
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized" /* in its code for those keys */
#endif
#include <stb/stb_textedit.h>

typedef struct ens_ui_history {
    STB_TexteditState state;
    uint64_t typed_revision;
} history;

static void forget(ens_ui_typist *typist) {
    stb_textedit_initialize_state(&typist->history->state, !typist->is_multiline);
    typist->history->typed_revision = 0;
}

/* Before `erased` characters at `at` give way to `added` ones. */
static void note_replacement(ens_ui_typist *typist, int at, int erased, int added, bool joins) {
    STB_TexteditState *state = &typist->history->state;
    StbUndoState *undo = &state->undostate;
    StbUndoRecord *last = undo->undo_point ? &undo->undo_rec[undo->undo_point - 1] : NULL;
    if (joins && !erased && last && typist->history->typed_revision == typist->revision &&
        last->where + last->delete_length == at) {
        last->delete_length += added;
    } else {
        stb_text_makeundo_replace(typist, state, at, erased, added);
    }
}

void ens_ui_typist_stroke(ens_ui_typist *typist, ens_ui_stroke stroke, bool selects) {
    if (typist->is_read_only && stroke >= ENS_UI_ERASE_BEFORE) return;
    STB_TexteditState *state = &typist->history->state;
    state->select_start = typist->anchor;
    state->select_end = state->cursor = typist->caret;
    stb_textedit_key(typist, state, (int)stroke | (selects ? STB_TEXTEDIT_K_SHIFT : 0));
    stb_textedit_clamp(typist, state);
    bool has_selection = state->select_start != state->select_end && stroke < ENS_UI_UNDO;
    typist->caret = state->cursor;
    typist->anchor = has_selection ? state->select_start : state->cursor;
}

#else

/* A build without stb has no atlas, so nothing types. */
typedef struct ens_ui_history {
    uint64_t typed_revision;
} history;

static void forget(ens_ui_typist *typist) {
    (void)typist;
}

static void note_replacement(ens_ui_typist *typist, int at, int erased, int added, bool joins) {
    (void)typist, (void)at, (void)erased, (void)added, (void)joins;
}

void ens_ui_typist_stroke(ens_ui_typist *typist, ens_ui_stroke stroke, bool selects) {
    (void)typist, (void)stroke, (void)selects;
}

#endif

/* ---- The text ------------------------------------------------------------------------------- */

ens_ui_typist *ens_ui_typist_make(const ens_allocator *alloc) {
    ens_ui_typist *typist = ens_alloc_zeroed(alloc, 1, sizeof *typist);
    if (!typist) return NULL;
    typist->alloc = typist->text.alloc = typist->first_text.alloc = typist->composition.alloc =
        *alloc;
    typist->history = ens_alloc_zeroed(alloc, 1, sizeof(history));
    if (typist->history) return typist;
    ens_free(alloc, typist);
    return NULL;
}

void ens_ui_typist_free(ens_ui_typist *typist) {
    if (!typist) return;
    ens_allocator alloc = typist->alloc;
    ens_array_free(&alloc, &typist->characters);
    ens_array_free(&alloc, &typist->xs);
    ens_array_free(&alloc, &typist->rows);
    ens_buffer_free(&typist->text);
    ens_buffer_free(&typist->first_text);
    ens_buffer_free(&typist->composition);
    ens_free(&alloc, typist->history);
    ens_free(&alloc, typist);
}

static uint64_t hash_of(const ens_ui_typist *typist) {
    size_t size = typist->characters.count * sizeof(uint32_t);
    return size ? ens_hash(typist->characters.items, size, 0) : 0;
}

bool ens_ui_typist_load(ens_ui_typist *typist, const char *text) {
    size_t size = strlen(text);
    if (size > 4 * (size_t)ENS_UI_MAX_TEXT) return false;
    ens_buffer_add(&typist->first_text, text, size);
    if (typist->first_text.failed ||
        !ens_array_reserve(&typist->alloc, &typist->characters, size)) {
        typist->out_of_memory = true;
        return false;
    }
    while (*text)
        typist->characters.items[typist->characters.count++] = ens_ui_next_character(&text);
    typist->first_revision = typist->reported_revision = ++typist->revision;
    typist->first_hash = hash_of(typist);
    forget(typist);
    return typist->characters.count <= ENS_UI_MAX_TEXT;
}

bool ens_ui_typist_differs(const ens_ui_typist *typist) {
    return typist->revision != typist->first_revision && hash_of(typist) != typist->first_hash;
}

/* Drops control characters. On one line, breaks and tabs are spaces, but for a last break. */
static int read_input(const ens_ui_typist *typist, const char *text, uint32_t *out) {
    int count = 0;
    while (*text) {
        uint32_t character = ens_ui_next_character(&text);
        bool is_blank = character == '\n' || character == '\t';
        if (!is_blank && (character < ' ' || character == 0x7F)) continue;
        if (character == '\n' && !*text && !typist->is_multiline) break;
        out[count++] = is_blank && !typist->is_multiline ? ' ' : character;
    }
    return count;
}

bool ens_ui_typist_insert(ens_ui_typist *typist, const char *text, bool is_typed) {
    size_t size = strlen(text);
    if (typist->is_read_only) return true;
    if (size > 4 * (size_t)ENS_UI_MAX_TEXT) return false;
    int at = typist->caret < typist->anchor ? typist->caret : typist->anchor;
    int erased = typist->caret + typist->anchor - 2 * at;
    uint32_t *input = ens_alloc(&typist->alloc, size, sizeof *input);
    int added = input ? read_input(typist, text, input) : 0,
        length = length_of(typist) - erased + added;
    if (!input || (length <= ENS_UI_MAX_TEXT &&
                   !ens_array_reserve(&typist->alloc, &typist->characters, (size_t)length))) {
        typist->out_of_memory = true;
    } else if (length <= ENS_UI_MAX_TEXT && (added || (erased && !size))) {
        note_replacement(typist, at, erased, added, is_typed && text[0] != ' ');
        erase(typist, at, erased);
        insert(typist, at, input, added);
        typist->caret = typist->anchor = at + added;
        if (is_typed) typist->history->typed_revision = typist->revision;
    }
    ens_free(&typist->alloc, input);
    return length <= ENS_UI_MAX_TEXT;
}

void ens_ui_typist_write(const ens_ui_typist *typist, int from, int to, ens_buffer *out) {
    for (int i = from; i < to; i++) {
        char bytes[4];
        ens_buffer_add(out, bytes, ens_utf8_encode(typist->characters.items[i], bytes));
    }
}

const char *ens_ui_typist_text(ens_ui_typist *typist) {
    if (typist->text_revision != typist->revision) {
        ens_buffer_truncate(&typist->text, 0);
        ens_ui_typist_write(typist, 0, length_of(typist), &typist->text);
        typist->text_revision = typist->revision;
    }
    typist->out_of_memory |= typist->text.failed;
    return typist->text.failed ? NULL : ens_buffer_text(&typist->text);
}

/* ---- Rows ----------------------------------------------------------------------------------- */

/* Places the row that starts at `start`, and returns the start of the next, or -1. */
static int lay_out_row(ens_ui_typist *typist, ens_ui_atlas *atlas, int start, float size,
                       float width) {
    const uint32_t *characters = typist->characters.items;
    int length = length_of(typist), word = start;
    double x = 0;
    for (int i = start; i < length; i++) {
        x += ens_ui_kerning(atlas, ENS_UI_REGULAR, i > start ? characters[i - 1] : 0,
                            characters[i]) *
             size;
        typist->xs.items[i] = x;
        x += ens_ui_letter_of(atlas, ENS_UI_REGULAR, characters[i]).advance * size;
        if (!typist->is_multiline) continue;
        bool is_over = x > width + 0.5F;
        if (characters[i] == '\n' || (is_over && characters[i] == ' ')) return i + 1;
        if (is_over && i > start) return word > start ? word : i;
        if (characters[i] == ' ') word = i + 1;
    }
    typist->xs.items[length] = x;
    return -1;
}

bool ens_ui_typist_lay_out(ens_ui_typist *typist, ens_ui_atlas *atlas, float size, float width) {
    if (!typist->is_multiline) width = 0;
    if (typist->laid_revision == typist->revision && typist->laid_width == width) return true;
    typist->laid_revision = 0;
    typist->rows.count = 0;
    bool has_room = ens_array_reserve(&typist->alloc, &typist->xs, typist->characters.count + 1);
    for (int start = 0; has_room && start >= 0;
         start = lay_out_row(typist, atlas, start, size, width)) {
        has_room = ens_array_push(&typist->alloc, &typist->rows, start);
    }
    typist->out_of_memory |= !has_room;
    if (has_room) typist->laid_revision = typist->revision;
    typist->laid_width = width;
    return has_room;
}

size_t ens_ui_typist_row_of(const ens_ui_typist *typist, int at) {
    size_t low = 0, high = typist->rows.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(typist->rows.items[middle] <= at ? &low : &high) = middle;
    }
    return low;
}

int ens_ui_typist_row_end(const ens_ui_typist *typist, size_t row) {
    return row + 1 < typist->rows.count ? typist->rows.items[row + 1] - 1 : length_of(typist);
}

int ens_ui_typist_nearest(const ens_ui_typist *typist, size_t row, double x) {
    const double *xs = typist->xs.items;
    int low = typist->rows.items[row], high = ens_ui_typist_row_end(typist, row);
    while (high - low > 1) {
        int middle = (low + high) / 2;
        *(xs[middle] <= x ? &low : &high) = middle;
    }
    return x - xs[low] < xs[high] - x ? low : high;
}
