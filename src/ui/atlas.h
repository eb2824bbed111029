/* Letters by character, and their pictures in the one texture. */
#ifndef ENS_UI_ATLAS_H
#define ENS_UI_ATLAS_H

#include "ui/font.h"
#include "ui/ids.h"
#include "ui/ui.h"

enum { ENS_UI_ASCII = 128, ENS_UI_MOST_FACES = 32, ENS_UI_NO_FACE = 255 };

typedef struct ens_ui_letter {
    float advance; /* in ems */
    uint16_t glyph;
    uint8_t face; /* ENS_UI_NO_FACE: no font has it, so it shows as a box */
} ens_ui_letter;

/* Texels, which are drawn `left` and `top` from the pen. With a width of 0 there are none. */
typedef struct ens_ui_sprite {
    int x, y, width, height, left, top;
} ens_ui_sprite;

struct ens_ui_atlas {
    ens_allocator alloc;
    const ens_services *services;

    ens_font *faces[ENS_UI_MOST_FACES]; /* by ens_font_file, and then the system's */
    const void *face_bytes[ENS_UI_MOST_FACES];
    size_t face_count;
    ens_ui_letter ascii[2][ENS_UI_ASCII];
    float ascii_kerning[2][ENS_UI_ASCII][ENS_UI_ASCII]; /* NaN until it is looked up */
    ens_ui_ids letter_ids;
    ENS_ARRAY(ens_ui_letter) letters;

    int side;
    uint8_t *rgba;
    int shelf_x, shelf_y, shelf_height;
    int dirty_top, dirty_bottom;
    ens_ui_ids sprite_ids;
    ENS_ARRAY(ens_ui_sprite) sprites;
    ens_texture texture;
    uint32_t generation; /* triangles of another generation are no longer right */
    bool is_full, out_of_memory;
};

/* The texels around (1, 1) are solid white. */
#define ENS_UI_WHITE_TEXEL 1.5F

ens_ui_letter ens_ui_letter_of(ens_ui_atlas *atlas, ens_ui_font font, uint32_t character);
float ens_ui_kerning(ens_ui_atlas *atlas, ens_ui_font font, uint32_t before, uint32_t after);

/* `size` is in pixels, and `quarter` is how many fourths of a pixel the pen is to the right. */
ens_ui_sprite ens_ui_glyph_sprite(ens_ui_atlas *atlas, ens_ui_letter letter, float size,
                                  int quarter);

/* A rounded square to be stretched from its middle, in pixels: solid, or a rim of `thickness`, or
 * fading over `blur` outside its radius. */
ens_ui_sprite ens_ui_shape_sprite(ens_ui_atlas *atlas, int radius, int thickness, int blur);

void ens_ui_atlas_start_afresh(ens_ui_atlas *atlas);

#endif
