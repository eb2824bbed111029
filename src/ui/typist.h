/* A text with a caret, a selection and undo, by stb_textedit, and the rows that it is laid out in.
 */
#ifndef ENS_UI_TYPIST_H
#define ENS_UI_TYPIST_H

#include "base/buffer.h"
#include "ui/atlas.h"

typedef struct ens_ui_typist {
    ens_allocator alloc;
    ENS_ARRAY(uint32_t) characters;
    int caret, anchor; /* the selection lies between them */
    bool is_multiline, is_read_only;
    uint64_t revision;
    bool out_of_memory;
    struct ens_ui_history *history;

    ens_buffer text, first_text, composition;
    uint64_t text_revision, first_revision, first_hash, reported_revision;

    ENS_ARRAY(double) xs; /* of each character in its row, and of the end */
    ENS_ARRAY(int) rows;  /* the first character of each */
    uint64_t laid_revision;
    float laid_width;
    double scroll_x, scroll_y, wanted_x;
    bool has_wanted_x, follows_caret;
} ens_ui_typist;

typedef enum ens_ui_stroke {
    ENS_UI_GO_LEFT = 1,
    ENS_UI_GO_RIGHT,
    ENS_UI_GO_WORD_LEFT,
    ENS_UI_GO_WORD_RIGHT,
    ENS_UI_GO_LINE_START,
    ENS_UI_GO_LINE_END,
    ENS_UI_GO_START,
    ENS_UI_GO_END,
    ENS_UI_ERASE_BEFORE,
    ENS_UI_ERASE_AFTER,
    ENS_UI_UNDO,
    ENS_UI_REDO
} ens_ui_stroke;

ens_ui_typist *ens_ui_typist_make(const ens_allocator *alloc);
void ens_ui_typist_free(ens_ui_typist *typist);

/* Starts afresh. False for too long a text, or if memory runs out. */
bool ens_ui_typist_load(ens_ui_typist *typist, const char *text);

/* Replaces the selection, or changes nothing. `is_typed` joins the undo step of the word so far.
 * False if the text would become too long. */
bool ens_ui_typist_insert(ens_ui_typist *typist, const char *text, bool is_typed);
void ens_ui_typist_stroke(ens_ui_typist *typist, ens_ui_stroke stroke, bool selects);
void ens_ui_typist_select_word(ens_ui_typist *typist, int at);

void ens_ui_typist_write(const ens_ui_typist *typist, int from, int to, ens_buffer *out);
const char *ens_ui_typist_text(ens_ui_typist *typist); /* NULL if memory runs out */
bool ens_ui_typist_differs(const ens_ui_typist *typist);

/* Wraps a multi-line text to the width. The rest need it to have succeeded since the last edit. */
bool ens_ui_typist_lay_out(ens_ui_typist *typist, ens_ui_atlas *atlas, float size, float width);
size_t ens_ui_typist_row_of(const ens_ui_typist *typist, int at);
int ens_ui_typist_row_end(const ens_ui_typist *typist, size_t row); /* the last place for a caret */
int ens_ui_typist_nearest(const ens_ui_typist *typist, size_t row, double x);

#endif
