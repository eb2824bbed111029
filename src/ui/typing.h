/* The text that is being typed. Only one field types at a time, so all of them share this. */
#ifndef ENS_UI_TYPING_H
#define ENS_UI_TYPING_H

#include "ui/context.h"

typedef struct ens_ui_typed {
    bool edited;          /* in this pass */
    ens_ui_ending ending; /* if there is one, the field no longer types */
    bool differs;         /* from what it started with; known with an ending */
    bool was_edited;      /* at any time before this pass */
    const char *text;     /* with `edited` or an ending; the first text after ENS_UI_CANCELS */
} ens_ui_typed;

/* Whether the focus or a key asks this field to start. */
bool ens_ui_should_type(const ens_ui *ui, ens_ui_id id, const ens_ui_touch *touch);

/* False while another field is still typing, for too long a text, or if memory runs out. */
bool ens_ui_start_typing(ens_ui *ui, ens_ui_id id, const char *text,
                         const ens_ui_text_options *options, bool selects_all);

/* For the field that is typing: handles this pass's event, and draws the text in `rect`. */
ens_ui_typed ens_ui_type(ens_ui *ui, ens_ui_rect rect, const ens_ui_touch *touch);

const char *ens_ui_typed_text(ens_ui *ui);
void ens_ui_replace_typed(ens_ui *ui, const char *text); /* and selects it */

#endif
