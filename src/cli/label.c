#include "cli/label.h"

#ifdef ENS_HAVE_FONT

#include "base/text.h"

#include <math.h>
#include <string.h>

#ifndef __clang_analyzer__
#define STB_TRUETYPE_IMPLEMENTATION
#endif
#include <stb/stb_truetype.h>

#include "font.inc"

enum { MOST_CHARACTERS = 96, LARGEST_GLYPH = 128, ELLIPSIS = 0x2026, REPLACEMENT = 0xFFFD };

/* The font's size and its baseline as parts of the box's height, and how far it may shrink. */
#define FONT_SIZE 0.5F
#define BASELINE 0.68F
#define SMALLEST 0.75F

typedef struct line {
    stbtt_fontinfo font;
    int characters[MOST_CHARACTERS + 1];
    size_t count;
} line;

static void drop_middle(line *text) {
    size_t middle = text->count / 2;
    text->count--;
    memmove(&text->characters[middle], &text->characters[middle + 1],
            (text->count - middle) * sizeof(int));
    text->characters[text->count / 2] = ELLIPSIS;
}

static void read_characters(line *text, const char *utf8) {
    for (const char *end = utf8 + strlen(utf8); utf8 < end;) {
        uint32_t character = 0;
        size_t length = ens_utf8_decode(utf8, (size_t)(end - utf8), &character);
        text->characters[text->count++] = length ? (int)character : REPLACEMENT;
        utf8 += length ? length : 1;
        if (text->count > MOST_CHARACTERS) drop_middle(text);
    }
}

/* Widths are in the font's own units. */
static float advance_of(const line *text, size_t index) {
    int advance = 0;
    stbtt_GetCodepointHMetrics(&text->font, text->characters[index], &advance, NULL);
    return (float)advance;
}

static float width_of(const line *text) {
    float width = 0;
    for (size_t i = 0; i < text->count; i++) width += advance_of(text, i);
    return width;
}

static void draw_character(ens_pixels *canvas, const cli_label *label, const stbtt_fontinfo *font,
                           int character, float scale, float pen) {
    uint8_t coverage[LARGEST_GLYPH * LARGEST_GLYPH] = {0};
    float shift = pen - floorf(pen);
    int left = 0, top = 0, right = 0, bottom = 0;
    stbtt_GetCodepointBitmapBoxSubpixel(font, character, scale, scale, shift, 0, &left, &top,
                                        &right, &bottom);
    int width = right - left, height = bottom - top;
    if (width > LARGEST_GLYPH || height > LARGEST_GLYPH) return;
    stbtt_MakeCodepointBitmapSubpixel(font, coverage, width, height, width, scale, scale, shift, 0,
                                      character);
    for (int i = 0; i < width * height; i++) {
        int x = (int)floorf(pen) + left + i % width;
        int y = label->top + (int)(BASELINE * (float)label->height) + top + i / width;
        if (x < 0 || y < 0 || x >= canvas->width || y >= canvas->height) continue;
        uint8_t *pixel = &canvas->rgba[4 * ((size_t)y * (size_t)canvas->width + (size_t)x)];
        for (int c = 0; c < 3; c++) {
            pixel[c] = (uint8_t)(pixel[c] + (label->color[c] - pixel[c]) * coverage[i] / 255);
        }
    }
}

bool cli_draw_label(cli_call *call, ens_pixels *canvas, const cli_label *label) {
    line text = {.count = 0};
    if (!stbtt_InitFont(&text.font, (const unsigned char *)font_file, 0)) {
        return ens_report_error(&call->report, "no-font", NULL,
                                "the font that this program was built with cannot be read");
    }
    read_characters(&text, label->text);
    float room = (float)label->width;
    float scale = stbtt_ScaleForMappingEmToPixels(&text.font, FONT_SIZE * (float)label->height);
    while (text.count > 1 && width_of(&text) * scale * SMALLEST > room) drop_middle(&text);
    if (width_of(&text) * scale > room) scale = room / width_of(&text);

    float pen = (float)label->left + (room - width_of(&text) * scale) / 2;
    for (size_t i = 0; i < text.count; i++) {
        draw_character(canvas, label, &text.font, text.characters[i], scale, pen);
        pen += advance_of(&text, i) * scale;
    }
    return true;
}

#else

bool cli_draw_label(cli_call *call, ens_pixels *canvas, const cli_label *label) {
    (void)canvas;
    (void)label;
    return ens_report_error(&call->report, "no-font", NULL,
                            "this build cannot write labels: it needs stb_truetype and a font");
}

#endif
