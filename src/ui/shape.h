/* Editing curves and footprints, as <ensemble/core.h> defines them. Whatever they are given, they
 * give only valid shapes: in place of a wrong or absent one, they show a plain one to start from.
 *
 * Drag a point to move it, or press elsewhere to add one. A double click or the secondary button
 * removes one. With the keys or the gamepad, Left and Right choose a point; Enter takes hold of it
 * for the arrows, and lets go. The buttons below add and remove points, and offer presets.
 */
#ifndef ENS_UI_SHAPE_H
#define ENS_UI_SHAPE_H

#include "ui/ui.h"

typedef struct ens_ui_shape_options {
    float height;     /* of the plot; 0: what suits it */
    const char *unit; /* of a footprint */
    bool is_dim;
    ens_ui_color outline;
} ens_ui_shape_options;

typedef struct ens_ui_shape_result {
    ens_ui_change change;
    const char *json; /* the whole shape, with a change; valid until the pass ends */
} ens_ui_shape_result;

/* Each is a column named `label`. Its points are entries of the kind "point", from "Point 1". */
ens_ui_shape_result ens_ui_curve(ens_ui *ui, const char *label, const ens_json *curve,
                                 const ens_ui_shape_options *options);
ens_ui_shape_result ens_ui_footprint(ens_ui *ui, const char *label, const ens_json *footprint,
                                     const ens_ui_shape_options *options);

#endif
