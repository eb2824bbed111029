/* The house layout of a JSON text. */
#ifndef ENS_JSON_LAYOUT_H
#define ENS_JSON_LAYOUT_H

#include "json/document.h"

/* Appends the document's text with a line a top-level field, and a line a piece where it fits.
 * Only white space and trailing commas change; line ends stay as they were. Laying the result out
 * again changes nothing. */
void ens_json_lay_out(const ens_json_doc *doc, ens_buffer *text);

#endif
