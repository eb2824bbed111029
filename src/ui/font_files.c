/* Alone in its file, so that the fonts are compiled once. */
#include "ui/font.h"

const void *ens_font_bytes(ens_font_file file) {
#ifdef ENS_HAVE_REGULAR_FONT
#include "regular_font.inc"
    if (file == ENS_FONT_REGULAR) return regular_font;
#endif
#ifdef ENS_HAVE_STRONG_FONT
#include "strong_font.inc"
    if (file == ENS_FONT_STRONG) return strong_font;
#endif
#ifdef ENS_HAVE_ICON_FONT
#include "icon_font.inc"
    if (file == ENS_FONT_ICONS) return icon_font;
#endif
    (void)file;
    return NULL;
}
