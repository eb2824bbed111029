/* A form made from a JSON Schema. It shows values and reports edits; it never keeps a value.
 *
 *     ens_ui_form_edit edit = ens_ui_form(ui, "Lamp", &(ens_ui_form_desc){
 *         .schema = schema, .values = &settings, .value_count = 1});
 *     ens_edit plain;
 *     if (edit.phase == ENS_UI_FINISHED && ens_ui_form_resolve(&edit, settings, &arena, &plain)) {
 *         apply(&plain);
 *     }
 *
 * A field is a row named by its `title`, or by its key made readable: find "Lamp/Range",
 * "Position/X" or "Range/Reset". Its `description` is the tooltip. What it shows follows from:
 *
 *     number, integer       minimum, maximum, x-step, x-unit; a slider if the bounds are close
 *     boolean, string       `examples` and x-suggest (any string) make suggestions for a string
 *     enum, const           a choice, also where they are the branches of anyOf or oneOf
 *     array                 two to four numbers on one row (x-labels names them); else a list with
 *                           Add, and Move up, Move down and Remove for "Item 1" and so on
 *     object                its properties, then any others; with no `properties`, or with a schema
 *                           for additionalProperties, keys can be added and removed
 *     anyOf, oneOf, types   the branch that suits the value, and a "Kind" menu of the others
 *     x-widget              vec3, color, curve, footprint; mesh, ref, point, zone and path are
 *                           choices, and the last four have a "Pick" button
 *     $ref, allOf           are looked through; readOnly disables a field, and one that is
 *                           deprecated shows only while it is set
 *
 * Anything else, and any value of the wrong type, is JSON text, which is refused until it parses.
 */
#ifndef ENS_UI_FORM_H
#define ENS_UI_FORM_H

#include "base/arena.h"
#include "ui/choice.h"

/* Values for the top-level fields that are not set, such as a role's. */
typedef struct ens_ui_form_source {
    const char *name; /* ends "From ...": such as "the role turret" */
    const ens_json *value;
} ens_ui_form_source;

typedef struct ens_ui_form_problem {
    const char *pointer; /* it shows on that field, or else on the nearest one above it */
    ens_severity severity;
    const char *message;
    const char *fix; /* the label of a button; may be NULL */
} ens_ui_form_problem;

/* Every pointer starts at the value that the form shows. */
typedef struct ens_ui_form_desc {
    const ens_json *schema; /* NULL: anything */
    const ens_json *root;   /* what "#" is in a $ref; NULL: `schema` */
    /* Each may be NULL, for one with nothing set. Where they differ, a field is "mixed". Every
     * pass reads them all, so of very many, give a sample. */
    const ens_json *const *values;
    size_t value_count;
    ens_string_list only;   /* the top-level keys to show, in this order; none: all */
    ens_string_list hidden; /* top-level keys to leave out */
    bool is_bare;           /* an array has no row of its own above its items */

    /* A field that is not set shows, dimmed, the value of the first source that has it, or else
     * the schema's default. One that is set has a "Reset" button, unless it is required. */
    const ens_ui_form_source *sources;
    size_t source_count;

    /* These fields are marked, and have "Revert" in place of "Reset". With `only_reverts`, the
     * others have neither. */
    ens_string_list overridden;
    bool only_reverts;

    const ens_ui_form_problem *problems;
    size_t problem_count;

    /* Called when the list of a field opens. `schema` is the one with its x-widget or x-suggest. */
    void (*choices)(void *user, const ens_json *schema, const char *pointer,
                    ens_ui_choices *choices);
    void *user;
    const char *picking; /* the field whose Pick button is on; or NULL */
} ens_ui_form_desc;

typedef enum ens_ui_form_op {
    ENS_UI_FORM_NOTHING,
    ENS_UI_FORM_SET,
    ENS_UI_FORM_UNSET,  /* a member, or an item of an array */
    ENS_UI_FORM_APPEND, /* to the array at `pointer` */
    ENS_UI_FORM_REVERT,
    ENS_UI_FORM_PICK, /* the user wants to pick this field's value */
    ENS_UI_FORM_FIX   /* the button of `problem` was pressed */
} ens_ui_form_op;

/* What it points to is valid until the pass ends, or the values and sources change. */
typedef struct ens_ui_form_edit {
    ens_ui_form_op op;
    ens_ui_change phase;    /* only a SET can be CHANGING or CANCELLED */
    const char *pointer;    /* of the least that changed: "/at/1" for a vector's Y */
    const char *json;       /* of a SET or an APPEND */
    const char *label;      /* the field's, to name an undo step */
    const ens_json *schema; /* as for `choices` */
    size_t problem;
    const struct ens_ui_form_step *steps; /* private */
    size_t step_count;
} ens_ui_form_edit;

/* A column named `name`. A pass has at most one edit. */
ens_ui_form_edit ens_ui_form(ens_ui *ui, const char *name, const ens_ui_form_desc *desc);

/* What a SET, UNSET or APPEND means for one value, as an edit that can be applied to it. Where the
 * value lacks something on the way, that is set whole, starting from what the form showed there:
 * "/scale/1" = 3 is "/scale" = [1, 3, 1] with no scale, and [2, 3, 2] with a scale of 2. For an
 * absent value the path is "". False if there is nothing to do, or the arena fails. */
bool ens_ui_form_resolve(const ens_ui_form_edit *edit, const ens_json *value, ens_arena *arena,
                         ens_edit *plain);

/* A problem as a form shows it below a field of that depth, maybe with a button. True if that was
 * pressed. */
bool ens_ui_notice(ens_ui *ui, size_t depth, ens_severity severity, const char *message,
                   const char *button);

/* "timeOfDay" and "time_of_day" are "Time of day". NULL if the arena fails. */
const char *ens_ui_readable(ens_arena *arena, const char *key);

#endif
