/* Between the files of the JSON reader. */
#ifndef ENS_JSON_READER_H
#define ENS_JSON_READER_H

#include "json/document.h"

/* What the reader wanted where it had to stop. */
typedef enum ens_json_wanted {
    ENS_WANTED_VALUE,
    ENS_WANTED_KEY,
    ENS_WANTED_COLON,
    ENS_WANTED_ARRAY_COMMA,
    ENS_WANTED_OBJECT_COMMA,
    ENS_WANTED_END,
    ENS_WANTED_ESCAPE,
    ENS_WANTED_STRING_CHARACTER
} ens_json_wanted;

/* A document of a text that is not read yet. It takes the buffer over, also when it fails. */
ens_json_doc *ens_json_wrap(const char *file, ens_buffer *bytes, ens_report *report);

/* The same for a copy of a file's bytes, decoded to UTF-8. */
ens_json_doc *ens_json_decode(const ens_allocator *alloc, const char *file, const void *bytes,
                              size_t size, ens_report *report);

/* Reads doc->text from an offset on into doc->root, as a value inside `depth` containers. */
bool ens_json_read_text(ens_json_doc *doc, size_t from, int depth, ens_report *report);

/* Says what is wrong at `offset`, in the words of whoever typed it. `opened` is where the string,
 * array or object around it began. */
void ens_json_report_syntax(ens_json_doc *doc, ens_report *report, ens_json_wanted wanted,
                            size_t offset, size_t opened);

#endif
