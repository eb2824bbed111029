/* A level as one ensemble with no nesting and no generators. */
#ifndef ENS_FORMAT_FLATTEN_H
#define ENS_FORMAT_FLATTEN_H

#include "format/content.h"

/* Appends its JSON, with paths that are right for a file in `folder`. It builds the same pieces as
 * the content, if that has no errors. Ask text->failed afterwards. */
void ens_flatten(const ens_content *content, const char *folder, ens_buffer *text);

#endif
