/* The house layout of a JSON text. */
#ifndef ENS_JSON_LAYOUT_H
#define ENS_JSON_LAYOUT_H

#include "json/document.h"

/* Appends the document's text with a line a top-level field, and a line a piece where it fits in
 * 120 columns. Only white space changes, and trailing commas go; comments, a blank line between
 * items and the kind of line end stay. Laying the result out again changes nothing. */
void ens_json_lay_out(const ens_json_doc *doc, ens_buffer *text);

#endif
