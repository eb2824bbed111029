/* One pass of the inspector. An edit would free the values that the rest of the pass reads, so it
 * is only noted here, and made when the pass is over. */
#ifndef ENS_EDITOR_PANELS_INSPECTION_H
#define ENS_EDITOR_PANELS_INSPECTION_H

#include "editor/panels/actions.h"
#include "ui/form.h"

/* An edit goes to all of the selection, but only so many are compared for what they show. */
enum { ENS_MOST_COMPARED = 256 };

typedef struct ens_inspection {
    ens_editor *editor;
    ens_workspace *workspace;
    ens_ui *ui;
    ens_item_list items; /* all of one kind */
    ens_item item;       /* the latest of them, whose lists and problems are shown */
    const ens_json *json;

    ens_change *change;
    ens_ui_change phase;
    const char *new_id, *new_parent;
    ens_item to_select;
    ens_action_id to_do;
    size_t to_fix; /* a problem's index, plus one */
} ens_inspection;

/* ---- inspection.c ---- */

ens_inspection ens_begin_inspection(ens_editor *editor, ens_ui *ui);
void ens_end_inspection(ens_inspection *inspection);

/* The pass's one change, which is committed at its end. */
ens_change *ens_inspection_change(ens_inspection *inspection, const char *name);

/* A form for what lies at `base` in each item. `desc` needs no values, problems or choices. */
void ens_inspect(ens_inspection *inspection, const char *name, const char *base,
                 ens_ui_form_desc desc);

/* The same for some of the items' own fields: `keys` ends in NULL. */
void ens_inspect_fields(ens_inspection *inspection, const char *schema, const char *base,
                        const char *const *keys);

/* The worst problem at or below a field, as a colour; 0 if there is none. */
ens_ui_color ens_problem_color(ens_inspection *inspection, const char *field);

/* Those that sit on exactly that field, with their fixes. */
void ens_show_problems(ens_inspection *inspection, const char *field);

/* `base` with one more step. It lasts until the pass ends. */
const char *ens_field_at(ens_inspection *inspection, const char *base, const char *key);

/* ---- inspect_features.c ---- */

/* A section for each feature of what lies at `base`, and a way to add one. */
void ens_inspect_features(ens_inspection *inspection, const char *base);

/* ---- inspect_parts.c: sections for what a piece has several of ---- */

void ens_inspect_subsystems(ens_inspection *inspection);
void ens_inspect_markers(ens_inspection *inspection);
void ens_inspect_links(ens_inspection *inspection);

/* ---- field_choices.c ---- */

/* The `choices` of a form, whose `user` is the inspection. */
void ens_list_field_choices(void *user, const ens_json *schema, const char *pointer,
                            ens_ui_choices *choices);

/* ---- field_schemas.c ---- */

/* An object of schemas, by what they are for: "piece", "zone", "document". */
const char *ens_field_schemas(void);

#endif
