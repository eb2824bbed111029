/* One use of a document, or one run of a generator, in the tree that a level is flattened from. */
#ifndef ENS_FORMAT_INSTANCE_H
#define ENS_FORMAT_INSTANCE_H

#include "format/frame.h"
#include "json/document.h"

/* The `start` of a value that a generator made, which is in no text. */
#define ENS_NO_TEXT UINT32_MAX

typedef struct ens_instance {
    const struct ens_instance *outer;
    const ens_json *place; /* what brought it, in the outer one: a piece or a generator's feature */
    ens_json_doc *doc;
    struct ens_source *source; /* while the level is checked */
    const char *prefix;        /* of its ids: "" or such as "pier/" */
    const char *parent;        /* the id of the piece that its own top pieces hang from, or NULL */
    const ens_nest_frame *frame; /* under that piece, or the root; NULL is the identity */
    int depth;
    uint32_t nester; /* the index of the piece that it expands from */
    double scale;    /* of its document, if that piece nests it; else 1 */
    bool is_disabled, is_grounded;
} ens_instance;

/* Overrides mix several documents' values in one piece, and a generator's are in none. This finds
 * the text to show for a fault, rewrites the fault to fit it, and returns its document. */
ens_json_doc *ens_instance_locate(const ens_instance *instance, ens_json_fault *fault);

#endif
