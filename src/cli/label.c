#include "cli/label.h"

#include "base/text.h"
#include "ui/font.h"

#include <math.h>
#include <string.h>

enum { MOST_CHARACTERS = 96, LARGEST_GLYPH = 128, ELLIPSIS = 0x2026, REPLACEMENT = 0xFFFD };

/* The font's size and its baseline as parts of the box's height, and how far it may shrink. */
#define FONT_SIZE 0.5F
#define BASELINE 0.68F
#define SMALLEST 0.75F

typedef struct line {
    ens_font *font;
    uint32_t characters[MOST_CHARACTERS + 1];
    size_t count;
} line;

static void drop_middle(line *text) {
    size_t middle = text->count / 2;
    text->count--;
    memmove(&text->characters[middle], &text->characters[middle + 1],
            (text->count - middle) * sizeof(uint32_t));
    text->characters[text->count / 2] = ELLIPSIS;
}

static void read_characters(line *text, const char *utf8) {
    for (const char *end = utf8 + strlen(utf8); utf8 < end;) {
        uint32_t character = 0;
        size_t length = ens_utf8_decode(utf8, (size_t)(end - utf8), &character);
        text->characters[text->count++] = length ? character : REPLACEMENT;
        utf8 += length ? length : 1;
        if (text->count > MOST_CHARACTERS) drop_middle(text);
    }
}

/* Widths are in ems. */
static float advance_of(const line *text, size_t index) {
    return ens_font_advance(text->font, ens_font_glyph(text->font, text->characters[index]));
}

static float width_of(const line *text) {
    float width = 0;
    for (size_t i = 0; i < text->count; i++) width += advance_of(text, i);
    return width;
}

static bool draw_character(ens_pixels *canvas, const cli_label *label, const ens_font *font,
                           uint32_t character, float scale, float pen) {
    uint8_t coverage[LARGEST_GLYPH * LARGEST_GLYPH] = {0};
    float shift = pen - floorf(pen);
    int glyph = ens_font_glyph(font, character);
    ens_glyph_box box = ens_font_box(font, glyph, scale, shift);
    if (box.width > LARGEST_GLYPH || box.height > LARGEST_GLYPH) return true;
    if (!ens_font_draw(font, glyph, scale, shift, coverage)) return false;
    for (int i = 0; i < box.width * box.height; i++) {
        int x = (int)floorf(pen) + box.left + i % box.width;
        int y = label->top + (int)(BASELINE * (float)label->height) + box.top + i / box.width;
        if (x < 0 || y < 0 || x >= canvas->width || y >= canvas->height) continue;
        uint8_t *pixel = &canvas->rgba[4 * ((size_t)y * (size_t)canvas->width + (size_t)x)];
        for (int c = 0; c < 3; c++) {
            pixel[c] = (uint8_t)(pixel[c] + (label->color[c] - pixel[c]) * coverage[i] / 255);
        }
    }
    return true;
}

bool cli_draw_label(cli_call *call, ens_pixels *canvas, const cli_label *label) {
    bool out_of_memory = false;
    line text = {.font = ens_font_open(NULL, ens_font_bytes(ENS_FONT_STRONG), &out_of_memory)};
    if (!text.font && !out_of_memory) {
        return ens_report_error(&call->report, "no-font", NULL,
                                "this build cannot write labels: it needs stb_truetype and a font");
    }
    if (out_of_memory) return ens_report_out_of_memory(&call->report);
    read_characters(&text, label->text);
    float room = (float)label->width;
    float scale = FONT_SIZE * (float)label->height;
    while (text.count > 1 && width_of(&text) * scale * SMALLEST > room) drop_middle(&text);
    if (width_of(&text) * scale > room) scale = room / width_of(&text);

    float pen = (float)label->left + (room - width_of(&text) * scale) / 2;
    for (size_t i = 0; i < text.count && !out_of_memory; i++) {
        out_of_memory = !draw_character(canvas, label, text.font, text.characters[i], scale, pen);
        pen += advance_of(&text, i) * scale;
    }
    ens_free(NULL, text.font);
    return !out_of_memory || ens_report_out_of_memory(&call->report);
}
