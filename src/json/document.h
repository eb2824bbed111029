/* A JSON text and its values. The text is kept, so that problems have places and edits change
 * nothing but what they edit. Comments, trailing commas, a BOM and UTF-16 are all read. */
#ifndef ENS_JSON_DOCUMENT_H
#define ENS_JSON_DOCUMENT_H

#include "base/buffer.h"
#include "json/value.h"

typedef struct ens_encoding {
    enum { ENS_UTF8, ENS_UTF16_LE, ENS_UTF16_BE } form;
    bool has_mark; /* a byte order mark */
} ens_encoding;

typedef struct ens_text_place {
    int line, column;
} ens_text_place;

typedef struct ens_json_graft ens_json_graft;
typedef ENS_ARRAY(ens_json_graft) ens_json_grafts;

typedef struct ens_json_doc {
    ens_arena arena; /* holds the document, its values, and whatever else its owner puts there */
    const char *file;
    ens_buffer text; /* UTF-8, with no mark */
    ens_encoding encoding;
    ens_json root;
    ens_text_place *places; /* for lines and columns; made when first needed */
    size_t sharers;         /* how many owners it has besides the first */
    /* One that it shares and keeps alive for its owner, and whether it is such a one itself. */
    struct ens_json_doc *lender;
    bool is_lender;

    /* With any of these, `text` and the values' offsets are out of date: see json/graft.h. */
    ens_json_grafts grafts;
    const ens_json *grafted; /* the array that they are in */
    bool grafts_have_places;
} ens_json_doc;

/* Each gives NULL after "syntax", "limit-exceeded", "cannot-read" or "out-of-memory". A
 * "duplicate-key" is an error that leaves the document readable. `file` names it in problems. */
ens_json_doc *ens_json_parse(const ens_allocator *alloc, const char *file, const void *bytes,
                             size_t size, ens_report *report);
ens_json_doc *ens_json_load(const ens_env *env, const char *path, ens_report *report);

/* The same with no copy: it takes the buffer over, also when it fails. */
ens_json_doc *ens_json_adopt(const char *file, ens_buffer *bytes, ens_report *report);

/* Gives the document one more owner, who frees it too. Both take NULL. */
ens_json_doc *ens_json_share(ens_json_doc *doc);
void ens_json_free(ens_json_doc *doc);

/* Appends UTF-8 text as the bytes of a file in the given encoding. */
void ens_encode_text(ens_encoding encoding, const char *text, size_t size, ens_buffer *bytes);

/* ---- Pointers (RFC 6901) ---- */

/* Appends "/" and one escaped step. */
void ens_pointer_add_key(ens_buffer *pointer, const char *key);
void ens_pointer_add_index(ens_buffer *pointer, size_t index);

/* Takes the first step of `*pointer` from a container and moves `*pointer` past it; where the step
 * leads nowhere, gives NULL and leaves `*pointer` alone. */
const ens_json *ens_json_step(const ens_json *container, const char **pointer);
const ens_json *ens_json_find(const ens_json *from, const char *pointer);

/* The item of `container` that is, or holds, a value of the same document; NULL once there. */
const ens_json *ens_json_toward(const ens_json *container, const ens_json *value);

/* The value of this document that `value` is, or is a copy of; NULL if it came from elsewhere. */
const ens_json *ens_json_original(const ens_json_doc *doc, const ens_json *value);

/* Appends the pointer of a value that was read from this document, or of a copy of one. */
void ens_json_pointer_to(const ens_json_doc *doc, const ens_json *value, ens_buffer *pointer);

/* ---- Places in the text, as offsets ---- */

size_t ens_json_end(const ens_json_doc *doc, const ens_json *value);

/* Where item `index` of a container begins: at its key, if it has one. */
size_t ens_json_item_start(const ens_json_doc *doc, const ens_json *container, size_t index);

/* The first offset from `at` on that is neither white space nor comment. */
size_t ens_json_skip_blank(const ens_json_doc *doc, size_t at);

/* ---- Problems ---- */

typedef struct ens_json_fault {
    ens_severity severity;
    const char *code;
    const ens_json *value; /* from the document; NULL is its root */
    const char *below;     /* a pointer from there, which may lead to something absent; or NULL */
    bool on_key;           /* the caret goes on the member's key, not on its value */
    const char *fix;       /* see ens_problem */
} ens_json_fault;

/* Reports a problem with its pointer, line, column and excerpt. */
void ens_json_report(ens_json_doc *doc, ens_report *report, ens_json_fault fault,
                     const char *format, ...) ENS_PRINTF(4, 5);
void ens_json_vreport(ens_json_doc *doc, ens_report *report, ens_json_fault fault,
                      const char *format, va_list arguments) ENS_PRINTF(4, 0);

/* Where that would put the caret. */
size_t ens_json_fault_offset(const ens_json_doc *doc, ens_json_fault fault);

/* False if memory runs out. */
bool ens_json_line_and_column(ens_json_doc *doc, size_t offset, int *line, int *column);

/* Reports `problem` at an offset in the text, filling in its file, line, column and excerpt. */
void ens_json_report_at(ens_json_doc *doc, ens_report *report, size_t offset, ens_problem problem);

#endif
