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

/* Reads doc->text into doc->root. */
bool ens_json_read_text(ens_json_doc *doc, ens_report *report);

/* Says what is wrong at `offset`, in the words of whoever typed it. `opened` is where the string,
 * array or object around it began. */
void ens_json_report_syntax(ens_json_doc *doc, ens_report *report, ens_json_wanted wanted,
                            size_t offset, size_t opened);

/* False if memory runs out. */
bool ens_json_line_and_column(ens_json_doc *doc, size_t offset, int *line, int *column);

#endif
