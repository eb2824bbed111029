/* A field that opens a list to choose from, with a search field if the list is long.
 *
 *     static void list_meshes(void *user, ens_ui_choices *choices) {
 *         for (size_t i = 0; i < count; i++) {
 *             ens_ui_add_choice(choices, &(ens_ui_option){.value = names[i]});
 *         }
 *     }
 *
 *     const char *chosen =
 *         ens_ui_choice(ui, "Mesh", mesh, &(ens_ui_choice_desc){.list = list_meshes});
 *     if (chosen) set_mesh(chosen);
 */
#ifndef ENS_UI_CHOICE_H
#define ENS_UI_CHOICE_H

#include "ui/ui.h"

typedef struct ens_ui_option {
    const char *value;
    const char *label; /* NULL: the value */
    const char *note;  /* dim, after the label */
    const char *tooltip;
    ens_ui_icon icon;
} ens_ui_option;

typedef struct ens_ui_choices ens_ui_choices;

void ens_ui_add_choice(ens_ui_choices *choices, const ens_ui_option *option); /* copies it */

typedef struct ens_ui_choice_desc {
    void (*list)(void *user, ens_ui_choices *choices); /* called once each time the list opens */
    void *user;
    ens_string_list values;  /* for a plain list: these come first */
    const char *shown;       /* in the field; NULL: the current value */
    const char *placeholder; /* while that is empty */
    ens_ui_icon icon;
    bool allows_any; /* what is typed in the search field can be chosen too */
    bool is_button;  /* it looks like a button that shows its label, as for "Add feature" */
    bool is_mixed, is_dim;
    ens_ui_color outline;
} ens_ui_choice_desc;

/* The value that was chosen, valid until the pass ends; else NULL. `current` may be NULL. The
 * search finds options whose label, value and note hold each of its words, in any letter case. */
const char *ens_ui_choice(ens_ui *ui, const char *label, const char *current,
                          const ens_ui_choice_desc *desc);

#endif
