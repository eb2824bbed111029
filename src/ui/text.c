/* Measuring and drawing text and icons. */
#include "base/text.h"
#include "ui/context.h"

enum { ELLIPSIS = 0x2026, REPLACEMENT = 0xFFFD };

#define CAPITAL_HEIGHT 0.727F /* Inter's, in ems */
#define WIDEST 16384.0F       /* measuring stops here, so a huge text costs no more than a line */
#define ICON_GAP 6.0F

uint32_t ens_ui_next_character(const char **text) {
    const char *at = *text;
    uint32_t character = (unsigned char)*at;
    size_t length = 1;
    if (character >= ENS_UI_ASCII) {
        while (length < 4 && at[length]) length++;
        length = ens_utf8_decode(at, length, &character);
    }
    *text += length ? length : 1;
    return length ? character : REPLACEMENT;
}

ens_ui_style ens_ui_full_style(const ens_ui *ui, const ens_ui_style *style) {
    ens_ui_style full = style ? *style : (ens_ui_style){0};
    if (!(full.size > 0)) full.size = ui->theme.text_size;
    if (!full.color) full.color = ui->theme.text;
    return full;
}

float ens_ui_line_height(const ens_ui *ui, const ens_ui_style *style) {
    return ens_ui_snap(ui, style->size * ui->theme.line_spacing);
}

float ens_ui_baseline(const ens_ui *ui, ens_ui_rect line, const ens_ui_style *style) {
    return ens_ui_snap(ui, line.y + (line.height + style->size * CAPITAL_HEIGHT) / 2);
}

void ens_ui_draw_character(ens_ui *ui, uint32_t character, ens_ui_point pen,
                           const ens_ui_style *style) {
    if (character == ' ') return;
    ens_ui_letter letter = ens_ui_letter_of(ui->atlas, style->font, character);
    float size = style->size;
    if (letter.face == ENS_UI_NO_FACE) {
        float height = size * CAPITAL_HEIGHT;
        ens_ui_rect box = {pen.x + size / 10, pen.y - height, size * letter.advance - size / 5,
                           height};
        ens_ui_outline(ui, box, 0, 1, style->color);
        return;
    }
    /* Small letters are placed to a fourth of a pixel, and large ones to a half. */
    float steps = size * ui->scale < 20 ? 4 : 2;
    float x = roundf(pen.x * ui->scale * steps) / steps, whole = floorf(x);
    ens_ui_sprite sprite =
        ens_ui_glyph_sprite(ui->atlas, letter, size * ui->scale, (int)((x - whole) * 4));
    ens_ui_draw_sprite(ui, sprite, whole, roundf(pen.y * ui->scale), style->color);
}

void ens_ui_draw_icon(ens_ui *ui, ens_ui_rect rect, ens_ui_icon icon, float size,
                      ens_ui_color color) {
    if (!icon || !ens_ui_shows(ui, rect)) return;
    const ens_font *font = ui->atlas->faces[ENS_FONT_ICONS];
    ens_ui_letter letter = {1, (uint16_t)ens_font_glyph(font, (uint32_t)icon), ENS_FONT_ICONS};
    float pixels = roundf((size > 0 ? size : ui->theme.icon_size) * ui->scale);
    /* An icon fills its em, an eighth of which is below the baseline. */
    float x = (rect.x + rect.width / 2) * ui->scale - pixels / 2;
    float y = (rect.y + rect.height / 2) * ui->scale + pixels * 3 / 8;
    ens_ui_draw_sprite(ui, ens_ui_glyph_sprite(ui->atlas, letter, pixels, 0), floorf(x + 0.51F),
                       floorf(y + 0.51F), color ? color : ui->theme.text);
}

/* The start of a text, as far as it fits. */
typedef struct run {
    const char *start, *end;
    float width;
} run;

static run fitting_run(ens_ui *ui, const char *text, float room, bool stops_at_break,
                       const ens_ui_style *style) {
    run fits = {text, text, 0};
    for (uint32_t before = 0; *text && !(stops_at_break && *text == '\n');) {
        uint32_t character = ens_ui_next_character(&text);
        float ems = ens_ui_kerning(ui->atlas, style->font, before, character) +
                    ens_ui_letter_of(ui->atlas, style->font, character).advance;
        if (fits.width + ems * style->size > room + 0.05F) break;
        fits.width += ems * style->size;
        fits.end = text;
        before = character;
    }
    return fits;
}

static void draw_run(ens_ui *ui, run text, ens_ui_point pen, const ens_ui_style *style) {
    ens_ui_rect clip = ui->top->clip;
    for (uint32_t before = 0; text.start < text.end && pen.x < clip.x + clip.width;) {
        uint32_t character = ens_ui_next_character(&text.start);
        pen.x += ens_ui_kerning(ui->atlas, style->font, before, character) * style->size;
        if (pen.x + 2 * style->size > clip.x) ens_ui_draw_character(ui, character, pen, style);
        pen.x += ens_ui_letter_of(ui->atlas, style->font, character).advance * style->size;
        before = character;
    }
}

static float icon_room(const ens_ui *ui, const char *text, const ens_ui_style *style) {
    if (!style->icon) return 0;
    return ui->theme.icon_size + (*text ? ICON_GAP : 0);
}

static float aligned(const ens_ui *ui, ens_ui_rect rect, float width, ens_ui_align align) {
    return ens_ui_snap(ui, rect.x + fmaxf(rect.width - width, 0) * (float)align / 2);
}

float ens_ui_text_width(ens_ui *ui, const char *text, const ens_ui_style *style) {
    ens_ui_style full = ens_ui_full_style(ui, style);
    if (!text) text = "";
    return icon_room(ui, text, &full) + fitting_run(ui, text, WIDEST, false, &full).width;
}

bool ens_ui_draw_text(ens_ui *ui, ens_ui_rect rect, const char *text, const ens_ui_style *style) {
    if (!text) text = "";
    /* Whether it is cut short decides a tooltip, which must not come and go between passes. */
    bool shows = ens_ui_shows(ui, rect);
    if (!shows && !ens_ui_pointer_in(ui, rect)) return false;
    ens_ui_style full = ens_ui_full_style(ui, style);
    float icon = icon_room(ui, text, &full), room = rect.width - icon, dots = 0;
    run fits = fitting_run(ui, text, room + 0.5F, false, &full);
    bool is_cut = *fits.end != 0;
    if (!shows) return is_cut;
    if (is_cut) {
        dots = ens_ui_letter_of(ui->atlas, full.font, ELLIPSIS).advance * full.size;
        fits = fitting_run(ui, text, room - dots, false, &full);
    }
    float x = aligned(ui, rect, icon + fits.width + dots, full.align);
    ens_ui_draw_icon(ui, (ens_ui_rect){x, rect.y, ui->theme.icon_size, rect.height}, full.icon, 0,
                     full.color);
    ens_ui_point pen = {x + icon, ens_ui_baseline(ui, rect, &full)};
    draw_run(ui, fits, pen, &full);
    pen.x += fits.width;
    if (is_cut && dots <= room) ens_ui_draw_character(ui, ELLIPSIS, pen, &full);
    return is_cut;
}

/* Takes a line off `*text`: whole words, or as much of one as fits. */
static run next_line(ens_ui *ui, const char **text, float width, const ens_ui_style *style) {
    run line = fitting_run(ui, *text, width + 0.5F, true, style);
    if (*line.end && *line.end != '\n' && *line.end != ' ') {
        const char *word = line.end;
        while (word > line.start && word[-1] != ' ') word--;
        if (word > line.start) line.end = word;
        if (line.end == line.start) ens_ui_next_character(&line.end);
    }
    *text = line.end + (*line.end == '\n' || *line.end == ' ');
    return line;
}

static float width_of(ens_ui *ui, run text, const ens_ui_style *style) {
    float ems = 0;
    while (text.end > text.start && text.end[-1] == ' ') text.end--;
    for (uint32_t before = 0; text.start < text.end;) {
        uint32_t character = ens_ui_next_character(&text.start);
        ems += ens_ui_kerning(ui->atlas, style->font, before, character) +
               ens_ui_letter_of(ui->atlas, style->font, character).advance;
        before = character;
    }
    return ems * style->size;
}

float ens_ui_wrapped_height(ens_ui *ui, float width, const char *text, const ens_ui_style *style) {
    ens_ui_style full = ens_ui_full_style(ui, style);
    if (!text) text = "";
    width -= icon_room(ui, text, &full);
    size_t lines = 0;
    do {
        if (*text) next_line(ui, &text, width, &full);
        lines++;
    } while (*text);
    return (float)lines * ens_ui_line_height(ui, &full);
}

void ens_ui_draw_wrapped(ens_ui *ui, ens_ui_rect rect, const char *text,
                         const ens_ui_style *style) {
    if (!text || !ens_ui_shows(ui, rect)) return;
    ens_ui_style full = ens_ui_full_style(ui, style);
    ens_ui_rect row = {rect.x, rect.y, rect.width, ens_ui_line_height(ui, &full)};
    ens_ui_rect icon = ens_ui_cut_left(&row, icon_room(ui, text, &full));
    ens_ui_draw_icon(ui, ens_ui_cut_left(&icon, ui->theme.icon_size), full.icon, 0, full.color);
    while (*text && row.y < ui->top->clip.y + ui->top->clip.height) {
        run line = next_line(ui, &text, row.width, &full);
        if (ens_ui_shows(ui, row)) {
            float x = full.align ? aligned(ui, row, width_of(ui, line, &full), full.align) : row.x;
            draw_run(ui, line, (ens_ui_point){x, ens_ui_baseline(ui, row, &full)}, &full);
        }
        row.y += row.height;
    }
}
