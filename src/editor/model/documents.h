/* The JSON files of the open level, as they are edited. The level reads them from here, through
 * file hooks that lie over the host's, so a change on disk reaches it only when it is let in. */
#ifndef ENS_EDITOR_MODEL_DOCUMENTS_H
#define ENS_EDITOR_MODEL_DOCUMENTS_H

#include "editor/model/item.h"
#include "editor/model/patch.h"
#include "format/shelf.h"

/* Tells one content of a file from another. Zero is no file. */
typedef uint64_t ens_fingerprint;

typedef struct ens_document {
    const char *path; /* as the level names it */
    const char *real; /* which file it is */
    ens_encoding encoding;
    ens_buffer text;    /* UTF-8. Once there is a level, that holds its own document's. */
    ens_json_doc *json; /* `text`, parsed when it is first wanted */
    uint64_t version;   /* rises with the text */
    bool exists;        /* false once the step that made it is undone */

    /* Each step gives the text a new number, and undoing it brings the old one back. */
    uint64_t state, saved_state;
    bool has_history;

    ens_fingerprint base; /* of the file that the text comes from */
    ens_buffer base_text; /* what that held, for a merge; empty where it is not known */
    ens_stamp seen;       /* the file, when it was last looked at */
    bool is_in_conflict;
    bool has_markers_on_disk;
    bool is_in_the_way; /* the last save that looked found its file changed */
    bool is_journaled;  /* the journal has its text */
} ens_document;

typedef ENS_ARRAY(ens_document *) ens_documents; /* the level's own comes first */

ens_files ens_overlay_files(ens_workspace *workspace);

/* The absolute path with links followed, also of a file that is not there. */
void ens_real_path(const ens_workspace *workspace, const char *path, char real[ENS_MAX_PATH]);

ens_fingerprint ens_fingerprint_of(const char *bytes, size_t size);

/* Adds a document with a copy of a UTF-8 text. NULL if memory runs out. */
ens_document *ens_add_document(ens_workspace *workspace, const char *path, const char *text,
                               size_t size);
void ens_free_documents(ens_workspace *workspace, ens_documents *documents);

/* Says what the document's file holds. If the text cannot be kept, a merge only asks more. */
void ens_set_base(ens_workspace *workspace, ens_document *document, ens_fingerprint fingerprint,
                  const char *text, size_t size);

/* Its file is yet to be looked at, in case another program wrote it in the same instant. */
void ens_forget_disk(ens_document *document);

/* Takes in those that the level has read from the disk. False if memory runs out. */
bool ens_adopt_documents(ens_workspace *workspace);

ens_document *ens_own_document(const ens_workspace *workspace);
ens_document *ens_find_document(const ens_workspace *workspace, const char *path); /* or NULL */
bool ens_document_is_modified(const ens_document *document);

/* Whether it outlives its file: it is the level's own, or has been edited. */
bool ens_document_is_ours(const ens_workspace *workspace, const ens_document *document);

size_t ens_document_size(const ens_workspace *workspace, const ens_document *document);

/* The whole text may cost a copy, and is NULL if memory runs out. A view costs nothing. */
const char *ens_document_text(const ens_workspace *workspace, const ens_document *document,
                              size_t *size);
ens_text_view ens_document_view(const ens_workspace *workspace, const ens_document *document);

/* NULL if memory runs out. */
const ens_json *ens_document_root(ens_workspace *workspace, ens_document *document);

bool ens_document_splices(ens_workspace *workspace, ens_document *document, const ens_edit *edits,
                          size_t count, ens_arena *arena, ens_splice_list *splices,
                          ens_report *report);

#endif
