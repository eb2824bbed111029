/* A swatch that opens a picker: a square of saturation and value, a bar of hues, and hex text. */
#ifndef ENS_UI_COLOR_H
#define ENS_UI_COLOR_H

#include "ui/ui.h"

typedef struct ens_ui_color_options {
    bool is_mixed, is_dim;
    bool is_empty; /* there is no colour yet */
    ens_ui_color outline;
} ens_ui_color_options;

/* `*color` is opaque, and is written only with a change. The arrows move in the square and along
 * the bar; in the square, they do so between one Enter and the next. */
ens_ui_change ens_ui_color_field(ens_ui *ui, const char *label, ens_ui_color *color,
                                 const ens_ui_color_options *options);

typedef struct ens_ui_hex {
    char text[8];
} ens_ui_hex;

/* "#rrggbb". Reading also takes "#rgb", and either without its "#". */
ens_ui_hex ens_ui_hex_of(ens_ui_color color);
bool ens_ui_read_hex(const char *text, ens_ui_color *color);

#endif
