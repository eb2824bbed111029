/* Changing a JSON text in place. */
#ifndef ENS_JSON_EDIT_H
#define ENS_JSON_EDIT_H

#include "json/document.h"

/* Appends to `text` the document's text with all of the edits made, in one pass. Every other byte
 * stays: comments, key order, spellings and line ends. What is added follows the layout of its
 * neighbours. False after "bad-edit": a path that leads nowhere, a value that is not JSON, or two
 * edits that overlap. */
bool ens_json_edit(ens_json_doc *doc, const ens_edit *edits, size_t count, ens_buffer *text,
                   ens_report *report);

#endif
