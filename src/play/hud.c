/* What is written over the picture. It only draws, and takes no input. */
#include "play/walk.h"

#include "base/math.h"
#include "ui/widget.h"

enum { MARGIN = 10, PADDING = 8, LINE = 24, GAP = 4, ICON = 20 };

#define PLATE 0x101216C0U
#define WHITE 0xF4F5F7FFU
#define FADE_TIME 0.4

static float plate_width(ens_ui *ui, const char *text, const ens_ui_style *style, float widest) {
    return fminf(ens_ui_text_width(ui, text, style) + 2 * PADDING + 1, widest);
}

static void draw_plate(ens_ui *ui, ens_ui_rect rect, const char *text, const ens_ui_style *style) {
    ens_ui_fill(ui, rect, 5, PLATE);
    ens_ui_draw_text(ui, ens_ui_inset(rect, PADDING, 0), text, style);
}

static ens_ui_rect centred_in(ens_ui_rect rect, float y, float width, float height) {
    return (ens_ui_rect){rect.x + (rect.width - width) / 2, y, width, height};
}

static void draw_crosshair(ens_ui *ui, ens_ui_rect rect, bool is_on_something) {
    ens_ui_point middle = {rect.x + rect.width / 2, rect.y + rect.height / 2};
    float radius = is_on_something ? 3.5F : 2;
    ens_ui_circle(ui, middle, radius + 1, 0x00000080);
    ens_ui_circle(ui, middle, radius, WHITE);
    ens_ui_record(ui, "crosshair", "Crosshair", ens_ui_centered(rect, 8, 8), NULL);
}

static void draw_prompt(const ens_walk *walk, ens_ui *ui, ens_ui_rect rect, const char *prompt) {
    ens_ui_style style = {ENS_UI_STRONG, 15, .color = WHITE};
    float width = LINE + plate_width(ui, prompt, &style, rect.width - 2 * MARGIN - LINE);
    ens_ui_rect plate = centred_in(rect, rect.y + rect.height * 0.6F, width, LINE + 6);
    ens_ui_fill(ui, plate, 6, PLATE);
    ens_ui_record(ui, "prompt", "Prompt", plate, prompt);
    plate = ens_ui_inset(plate, 5, 5);
    ens_ui_rect key = ens_ui_cut_left(&plate, plate.height);
    ens_ui_fill(ui, key, walk->controls.uses_pad ? key.height / 2 : 4, WHITE);
    ens_ui_draw_text(ui, key, walk->controls.uses_pad ? "X" : "E",
                     &(ens_ui_style){ENS_UI_STRONG, .color = 0x101216FF, .align = ENS_UI_CENTER});
    ens_ui_cut_left(&plate, 6);
    ens_ui_draw_text(ui, plate, prompt, &style);
}

/* Down the right edge, as many as fit. */
static void draw_items(ens_ui *ui, ens_ui_rect rect, ens_string_list items) {
    ens_ui_style style = {.color = WHITE};
    for (size_t i = 0; i < items.count && rect.height >= 2 * LINE; i++) {
        ens_ui_rect row = ens_ui_cut_top(&rect, LINE);
        ens_ui_cut_top(&rect, GAP);
        bool is_cut_short = rect.height < 2 * LINE && i + 1 < items.count;
        const char *text =
            is_cut_short ? ens_arena_format(ens_ui_scratch(ui), "and %zu more", items.count - i)
                         : items.items[i];
        if (!text) return;
        row = ens_ui_cut_right(&row, ICON + plate_width(ui, text, &style, row.width / 3));
        ens_ui_fill(ui, row, 5, PLATE);
        ens_ui_record(ui, "item", "Item", row, text);
        row = ens_ui_inset(row, PADDING - 2, 0);
        ens_ui_draw_icon(ui, ens_ui_cut_left(&row, ICON), ENS_ICON_STAR, 14,
                         ens_ui_theme_of(ui)->warning);
        ens_ui_draw_text(ui, ens_ui_inset(row, 2, 0), text, &style);
    }
}

/* Wrapped, on a plate as wide as it needs. Its `y` is left to the caller. */
static ens_ui_rect paragraph_plate(ens_ui *ui, ens_ui_rect rect, const char *text) {
    float width = plate_width(ui, text, NULL, fminf(rect.width, 640));
    float height = ens_ui_wrapped_height(ui, width - 2 * PADDING, text, NULL) + PADDING;
    return centred_in(rect, 0, width, fminf(height, rect.height / 2));
}

static void draw_paragraph(ens_ui *ui, ens_ui_rect plate, const char *text, ens_ui_color back,
                           ens_ui_color ink) {
    ens_ui_fill(ui, plate, 5, back);
    ens_ui_clip(ui, plate);
    ens_ui_draw_wrapped(ui, ens_ui_inset(plate, PADDING, PADDING / 2.0F), text,
                        &(ens_ui_style){.color = ink});
    ens_ui_end(ui);
}

static void draw_problem(ens_ui *ui, ens_ui_rect *rect, const char *problem) {
    ens_ui_rect plate = paragraph_plate(ui, *rect, problem);
    plate.y = ens_ui_cut_top(rect, plate.height + GAP).y;
    draw_paragraph(ui, plate, problem, 0x6B1A1AE8, WHITE);
    ens_ui_record(ui, "problem", "Problem", plate, problem);
}

static void draw_notices(const ens_walk *walk, ens_ui *ui, ens_ui_rect rect) {
    const ens_ui_theme *theme = ens_ui_theme_of(ui);
    const ens_ui_color inks[] = {[ENS_PLAIN] = WHITE,
                                 [ENS_GOOD] = ens_ui_mix(theme->success, WHITE, 0.4F),
                                 [ENS_BAD] = ens_ui_mix(theme->warning, WHITE, 0.2F)};
    float bottom = rect.y + rect.height;
    for (size_t i = 0; i < ENS_NOTICES; i++) {
        const ens_notice *notice = &walk->notices[i];
        float opacity = (float)fmin(notice->seconds_left / FADE_TIME, 1);
        if (notice->text.size == 0 || opacity <= 0.02F) continue;
        const char *text = ens_buffer_text(&notice->text);
        ens_ui_rect plate = paragraph_plate(ui, rect, text);
        plate.y = bottom - plate.height;
        bottom = plate.y - GAP;
        draw_paragraph(ui, plate, text, ens_ui_faded(PLATE, opacity),
                       ens_ui_faded(inks[notice->tone], opacity));
        ens_ui_record(ui, "notice", "Notice", plate, text);
    }
}

static void draw_names(const ens_walk *walk, ens_ui *ui, ens_ui_rect rect) {
    ens_ui_style style = {.size = ens_ui_theme_of(ui)->small_size, .color = WHITE};
    for (size_t i = 0; i < walk->figures.count; i++) {
        const ens_figure *figure = &walk->figures.items[i];
        double x, y;
        if (!ens_walk_place_name(walk, figure, rect.width / rect.height, &x, &y)) continue;
        float width = plate_width(ui, figure->name, &style, 180), height = LINE - 5;
        ens_ui_rect plate = {rect.x + (float)x * rect.width - width / 2,
                             rect.y + (float)y * rect.height - height, width, height};
        draw_plate(ui, plate, figure->name, &style);
        ens_ui_record(ui, "name", "Name", plate, figure->name);
    }
}

static void draw_help(const ens_walk *walk, ens_ui *ui, ens_ui_rect rect) {
    enum { ROW = 17, WHAT = 128, HOW = 132 };
    const char *const rows[][3] = {
        {"Walk", "W A S D, or arrows", "Left stick"},
        {"Look", "Mouse, or arrows", "Right stick"},
        {"Jump", "Space", "A"},
        {"Crouch", "C", "B"},
        {"Use", "E", "X"},
        {"First or third person", "V", "Y"},
        {"Quick save and load", "F5 and F9", "F5 and F9"},
        {"Back to the spawn", "R", "R"},
        {walk->way_out ? walk->way_out : "Free the pointer", "Esc",
         walk->way_out ? "Start" : "Esc"},
        {"This help", "F1", walk->way_out ? "F1" : "Start"},
    };
    size_t count = ENS_COUNT(rows);
    ens_ui_rect card = {rect.x, 0, WHAT + HOW + 2 * PADDING, (float)count * ROW + 2 * PADDING};
    card.y = rect.y + rect.height - card.height;
    ens_ui_fill(ui, card, 6, PLATE);
    ens_ui_record(ui, "card", "Help", card, NULL);
    card = ens_ui_inset(card, PADDING, PADDING);
    ens_ui_style style = {.size = 12};
    for (size_t i = 0; i < count; i++) {
        ens_ui_rect row = ens_ui_cut_top(&card, ROW);
        style.color = ens_ui_faded(WHITE, 0.7F);
        ens_ui_draw_text(ui, ens_ui_cut_left(&row, WHAT), rows[i][0], &style);
        style.color = WHITE;
        ens_ui_draw_text(ui, row, rows[i][walk->controls.uses_pad ? 2 : 1], &style);
    }
}

static void draw_corner(ens_ui *ui, ens_ui_rect row, const char *label, const char *text) {
    ens_ui_style style = {.size = ens_ui_theme_of(ui)->small_size, .color = WHITE};
    row.width = plate_width(ui, text, &style, row.width);
    draw_plate(ui, row, text, &style);
    ens_ui_record(ui, "label", label, row, text);
}

static const char *hint_of(const ens_walk *walk) {
    if (walk->tapes.replay) return "Replaying · walk to take over";
    if (walk->controls.has_pointer || walk->controls.uses_pad) return NULL;
    return walk->shows_help ? "Click to look around" : "Click to look around · F1 for help";
}

void ens_walk_hud(ens_walk *walk, ens_ui *ui, ens_ui_rect rect) {
    if (rect.width < 8 * MARGIN || rect.height < 8 * MARGIN || !ens_ui_shows(ui, rect)) return;
    ens_player player = ens_sim_player(walk->sim);
    ens_ui_clip(ui, rect);
    ens_ui_scope_named(ui, "Walk");
    draw_names(walk, ui, rect);
    if (!walk->eye.shows_body) draw_crosshair(ui, rect, player.prompt[0]);
    if (player.prompt[0]) draw_prompt(walk, ui, rect, player.prompt);

    ens_ui_rect free_room = ens_ui_inset(rect, MARGIN, MARGIN);
    if (walk->problem) draw_problem(ui, &free_room, walk->problem);
    draw_items(ui, free_room, player.items);
    const ens_company *company = &walk->company;
    const char *status = company->status ? company->status(company->user) : NULL;
    if (status && status[0]) {
        draw_corner(ui, ens_ui_cut_top(&free_room, LINE), "Company", status);
        ens_ui_cut_top(&free_room, GAP);
    }
    if (hint_of(walk)) draw_corner(ui, ens_ui_cut_top(&free_room, LINE), "Hint", hint_of(walk));
    if (walk->shows_help) draw_help(walk, ui, free_room);
    draw_notices(walk, ui, free_room);
    ens_ui_end(ui);
    ens_ui_end(ui);
}
