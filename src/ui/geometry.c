/* Rectangles and colours. */
#include "ui/widget.h"

#include <math.h>

bool ens_ui_contains(ens_ui_rect rect, ens_ui_point point) {
    return point.x >= rect.x && point.x < rect.x + rect.width && point.y >= rect.y &&
           point.y < rect.y + rect.height;
}

bool ens_ui_is_empty(ens_ui_rect rect) {
    return !(rect.width > 0 && rect.height > 0);
}

ens_ui_rect ens_ui_intersect(ens_ui_rect a, ens_ui_rect b) {
    float left = fmaxf(a.x, b.x), right = fminf(a.x + a.width, b.x + b.width);
    float top = fmaxf(a.y, b.y), bottom = fminf(a.y + a.height, b.y + b.height);
    if (right <= left || bottom <= top) return (ens_ui_rect){left, top, 0, 0};
    return (ens_ui_rect){left, top, right - left, bottom - top};
}

ens_ui_rect ens_ui_inset(ens_ui_rect rect, float x, float y) {
    return (ens_ui_rect){rect.x + x, rect.y + y, fmaxf(rect.width - 2 * x, 0),
                         fmaxf(rect.height - 2 * y, 0)};
}

ens_ui_rect ens_ui_centered(ens_ui_rect rect, float width, float height) {
    return (ens_ui_rect){rect.x + (rect.width - width) / 2, rect.y + (rect.height - height) / 2,
                         width, height};
}

ens_ui_rect ens_ui_cut_left(ens_ui_rect *rect, float width) {
    ens_ui_rect strip = {rect->x, rect->y, fminf(width, rect->width), rect->height};
    rect->x += strip.width;
    rect->width -= strip.width;
    return strip;
}

ens_ui_rect ens_ui_cut_right(ens_ui_rect *rect, float width) {
    width = fminf(width, rect->width);
    rect->width -= width;
    return (ens_ui_rect){rect->x + rect->width, rect->y, width, rect->height};
}

ens_ui_rect ens_ui_cut_top(ens_ui_rect *rect, float height) {
    ens_ui_rect strip = {rect->x, rect->y, rect->width, fminf(height, rect->height)};
    rect->y += strip.height;
    rect->height -= strip.height;
    return strip;
}

ens_ui_rect ens_ui_cut_bottom(ens_ui_rect *rect, float height) {
    height = fminf(height, rect->height);
    rect->height -= height;
    return (ens_ui_rect){rect->x, rect->y + rect->height, rect->width, height};
}

ens_ui_color ens_ui_mix(ens_ui_color from, ens_ui_color to, float part) {
    ens_ui_color mixed = 0;
    part = fminf(fmaxf(part, 0), 1);
    for (int shift = 0; shift < 32; shift += 8) {
        float a = (float)(from >> shift & 0xFF), b = (float)(to >> shift & 0xFF);
        mixed |= (ens_ui_color)(a + (b - a) * part + 0.5F) << shift;
    }
    return mixed;
}

ens_ui_color ens_ui_faded(ens_ui_color color, float opacity) {
    return ens_ui_mix(color & 0xFFFFFF00, color, opacity);
}
