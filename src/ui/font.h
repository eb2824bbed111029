/* TrueType and OpenType fonts, and the three that are built in. */
#ifndef ENS_UI_FONT_H
#define ENS_UI_FONT_H

#include "base/memory.h"

typedef struct ens_font ens_font;
typedef enum ens_font_file { ENS_FONT_REGULAR, ENS_FONT_STRONG, ENS_FONT_ICONS } ens_font_file;

/* NULL where the build lacks that font or stb_truetype. */
const void *ens_font_bytes(ens_font_file file);

/* The bytes are borrowed, and trusted. NULL if they are no font with outlines, or if memory runs
 * out. Release it with ens_free. */
ens_font *ens_font_open(const ens_allocator *alloc, const void *bytes, bool *out_of_memory);

int ens_font_glyph(const ens_font *font, uint32_t character); /* 0 if it has none */

/* In ems. */
float ens_font_advance(const ens_font *font, int glyph);
float ens_font_kerning(const ens_font *font, int before, int after);

/* In pixels from the pen on the baseline, with Y down. */
typedef struct ens_glyph_box {
    int left, top, width, height;
} ens_glyph_box;

/* `size` is pixels to the em, and `shift` the part of a pixel that the pen is to the right. */
ens_glyph_box ens_font_box(const ens_font *font, int glyph, float size, float shift);

/* Fills that box, a byte a pixel. False if memory runs out. */
bool ens_font_draw(const ens_font *font, int glyph, float size, float shift, uint8_t *coverage);

#endif
