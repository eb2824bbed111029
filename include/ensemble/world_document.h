/* A world document is a release of one or more places that needs no other file. This reads one,
 * proves what it holds, and makes its next revision. docs/world-documents.md gives the format.
 *
 *     #include <ensemble/world_document.h>
 *     #include <stdio.h>
 *
 *     int main(void) {
 *         ens_report report = {0};
 *         ens_world_doc_desc desc = {.path = "museum.json"};
 *         ens_world_doc *doc = ens_world_doc_load(&desc, &report);
 *         if (doc) puts(ens_world_doc_describe(doc).fingerprint);
 *         for (size_t i = 0; i < report.count; i++) puts(report.problems[i].summary);
 *         ens_world_doc_free(doc);
 *         ens_report_free(&report);
 *     }
 *
 * The rules of <ensemble/core.h> hold here too. A document never changes, so any number of threads
 * may describe or save it. Revisions share their models: make and free them from one at a time.
 */
#ifndef ENSEMBLE_WORLD_DOCUMENT_H
#define ENSEMBLE_WORLD_DOCUMENT_H

#include "ensemble/world.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ens_world_doc ens_world_doc;

/* Where a document, or a transaction, comes from. */
typedef struct ens_world_doc_desc {
    const char *path;
    const void *text; /* its bytes, in place of reading `path`; copied */
    size_t text_size;
    ens_env env;
} ens_world_doc_desc;

/* Reads, checks and compiles. One error refuses the whole document, which is then NULL. */
ens_world_doc *ens_world_doc_load(const ens_world_doc_desc *desc, ens_report *report);
void ens_world_doc_free(ens_world_doc *doc);

/* All that it points to is the document's. Each hash is a SHA-256 in hexadecimal. */
typedef struct ens_world_doc_info {
    int format; /* 2 or 3; 0 for a NULL document */
    const char *id;
    uint64_t revision;
    ens_world_limits limits;
    const char *hash;        /* of its canonical JSON (RFC 8785): a transaction's `baseHash` */
    const char *fingerprint; /* the same without `revision`: equal ones are the same world */
    const char *signature;   /* "primitive-world.2" or "asset-world.3" */
    const char *start;       /* a place */
    ens_string_list places;  /* their ids, in the order of the file */
    ens_string_list assets;  /* the hashes of its distinct artifacts, sorted */
} ens_world_doc_info;

ens_world_doc_info ens_world_doc_describe(const ens_world_doc *doc);

/* The next revision, or NULL if the transaction in `desc` is refused. `doc` stays as it is.
 *
 *     {"baseRevision": 3, "baseHash": "...", "operations": [
 *         {"op": "set", "entityId": "urn", "property": "position", "value": [0, 1, 0]}]}  */
ens_world_doc *ens_world_doc_apply(const ens_world_doc *doc, const ens_world_doc_desc *desc,
                                   ens_report *report);

/* The text that it was read from, or that its transaction made, in UTF-8. `size` may be NULL. */
const char *ens_world_doc_text(const ens_world_doc *doc, size_t *size);

/* Writes that text, whole or not at all. `env` may be NULL. */
bool ens_world_doc_save(const ens_world_doc *doc, const ens_env *env, const char *path,
                        ens_report *report);

#ifdef __cplusplus
}
#endif

#endif
