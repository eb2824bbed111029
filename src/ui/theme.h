/* Every colour and measure that widgets use. */
#ifndef ENS_UI_THEME_H
#define ENS_UI_THEME_H

#include <stdint.h>

typedef uint32_t ens_ui_color; /* 0xRRGGBBAA, in sRGB */

typedef struct ens_ui_theme {
    ens_ui_color window; /* behind and between panels; bars */
    ens_ui_color panel;
    ens_ui_color header; /* of sections */
    ens_ui_color popup;  /* menus and tooltips */
    ens_ui_color border;
    ens_ui_color field, field_hover; /* what is sunken: fields, lists, tracks */
    ens_ui_color button, button_hover, button_pressed;
    ens_ui_color hover; /* laid over a row or a flat button */
    ens_ui_color accent, accent_hover;
    ens_ui_color selection; /* behind selected rows and text */
    ens_ui_color focus;
    ens_ui_color text, text_dim, text_faint, text_on_accent;
    ens_ui_color error, warning, success;
    ens_ui_color axis[3];
    ens_ui_color thumb, thumb_hover; /* of scroll bars */
    ens_ui_color shadow, backdrop;   /* around popups; behind dialogs */
    float disabled_opacity;

    /* In points. */
    float text_size, small_size, heading_size, icon_size;
    float line_spacing; /* times the text's size */
    float control_height, row_height, bar_height;
    float padding, gap, indent;
    float radius, window_radius;
    float scroll_bar, splitter;
    float label_share; /* of a property row's width */
    float wheel_step;  /* for a notch */

    double tooltip_delay, double_click; /* in seconds */
} ens_ui_theme;

extern const ens_ui_theme ens_ui_dark_theme;

#endif
