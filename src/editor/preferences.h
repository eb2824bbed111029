/* What the editor remembers between runs: the layout, the tools' options and recent files. */
#ifndef ENS_EDITOR_PREFERENCES_H
#define ENS_EDITOR_PREFERENCES_H

#include "base/buffer.h"
#include "ensemble/editor.h"

enum { ENS_MOST_RECENT = 8 };

typedef struct ens_preferences {
    char *recent[ENS_MOST_RECENT]; /* the latest first */
    size_t recent_count;
    bool has_opened_problems; /* for a level that had some, and not at the user's word */
    ens_buffer stored;        /* as last read or written */
} ens_preferences;

/* Whatever is missing or wrong in the file stays as it is. */
void ens_read_preferences(ens_editor *editor);

/* Writes them if they have changed. */
void ens_store_preferences(ens_editor *editor);

void ens_note_recent(ens_editor *editor, const char *path);
void ens_free_preferences(ens_editor *editor);

#endif
