/* Between the files of the form: form.c builds the frame of a field, form_controls.c what edits one
 * value, form_groups.c arrays and objects, and form_edit.c says what an edit means. */
#ifndef ENS_UI_FORM_FIELD_H
#define ENS_UI_FORM_FIELD_H

#include "ui/form.h"
#include "ui/form_schema.h"
#include "ui/widget.h"

enum { ENS_FORM_INDENT = 10, ENS_FORM_BUTTON = 20 }; /* in points */

static inline float ens_form_indent(size_t depth) {
    return (float)(depth > 1 ? depth - 1 : 0) * ENS_FORM_INDENT;
}

/* One pass over a form. */
typedef struct ens_form {
    ens_ui *ui;
    const ens_ui_theme *theme;
    const ens_ui_form_desc *desc;
    ens_arena *arena;
    ens_buffer pointer; /* of the field that is being built */
    ens_buffer text;
    bool *is_problem_shown;
    ens_ui_form_edit edit;
} ens_form;

typedef struct ens_form_value {
    const ens_json *shown; /* its own, or what it inherits; NULL if there is neither */
    bool is_own;
} ens_form_value;

typedef struct ens_form_field {
    const struct ens_form_field *parent; /* NULL at the root */
    const char *key;                     /* NULL for an item */
    size_t index, depth;
    const char *label;
    ens_form_schema schema; /* once it is built, the variant that is shown */
    ens_form_kind kind;
    bool is_declared;

    ens_form_value *values;
    size_t value_count;
    const ens_json *first;    /* of those that are shown */
    const ens_json *fallback; /* what shows where its parent has nothing for it */
    const char *source;       /* of what it inherits; NULL: a default */
    bool is_set;              /* in some value */

    ens_ui_color outline;
    bool is_linked; /* one number stands for all of its components */
} ens_form_field;

/* A step of an edit's pointer, with the container that it is taken from. */
typedef struct ens_ui_form_step {
    const char *key;
    size_t index;      /* SIZE_MAX: past the last item */
    ens_json base;     /* what stands in for an absent container */
    size_t components; /* how many a single number stands for; 0: none */
    bool is_reset;     /* there is nothing to unset in a value that lacks it */
} ens_ui_form_step;

/* ---- form.c ---- */

/* Makes a member or an item, and steps `pointer` to it until ens_form_leave, which takes what this
 * returns. With no memory it has no values. */
size_t ens_form_enter(ens_form *form, const ens_form_field *parent, const char *key, size_t index,
                      ens_form_field *field);
void ens_form_leave(ens_form *form, size_t mark);

void ens_form_build_child(ens_form *form, const ens_form_field *parent, const char *key,
                          size_t index);
bool ens_form_is_mixed(const ens_form_field *field);

/* ---- form_problems.c ---- */

/* Whether `pointer` is at or below the field that is being built. */
bool ens_form_leads_to(const ens_form *form, const char *pointer);

/* Those at the pointer, and with `takes_rest` those below it that no other field has shown. */
void ens_form_build_problems(ens_form *form, const ens_form_field *field, bool takes_rest);

/* The colour of the worst problem at or below the pointer; 0 if there is none. */
ens_ui_color ens_form_problem_color(const ens_form *form);

/* ---- form_controls.c and form_groups.c ---- */

void ens_form_build_control(ens_form *form, const ens_form_field *field);
void ens_form_build_refusal(ens_form *form, const ens_form_field *field, ens_ui_id field_id);
void ens_form_build_json(ens_form *form, const ens_form_field *field, ens_ui_id field_id);
void ens_form_build_members(ens_form *form, const ens_form_field *field);
void ens_form_build_items(ens_form *form, const ens_form_field *field);

/* Swaps an item with the one after it. `pointer` is at the array. */
void ens_form_swap_items(ens_form *form, const ens_form_field *array, size_t index);

/* ---- form_edit.c ---- */

/* On one line, in the arena; "" if memory runs out. */
const char *ens_form_json_text(ens_form *form, const ens_json *value);

/* Reports an edit of the field that `pointer` is at. With ENS_UI_UNCHANGED, it does nothing. */
void ens_form_report(ens_form *form, const ens_form_field *field, ens_ui_form_op op,
                     ens_ui_change phase, const char *json);
void ens_form_report_value(ens_form *form, const ens_form_field *field, ens_ui_change phase,
                           ens_json value);
void ens_form_report_reset(ens_form *form, const ens_form_field *field);

#endif
