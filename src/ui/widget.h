/* What widgets are made of. A whole one:
 *
 *     bool swatch(ens_ui *ui, const char *label, ens_ui_color color) {
 *         ens_ui_id id = ens_ui_new_id(ui, label);
 *         ens_ui_rect rect = ens_ui_place(ui, (ens_ui_want){.width = 40});
 *         ens_ui_touch touch = ens_ui_interact(ui, id, rect, ENS_UI_FOCUSABLE);
 *         ens_ui_fill(ui, rect, 4, color);
 *         if (touch.shows_focus) ens_ui_focus_ring(ui, rect);
 *         ens_ui_record(ui, "swatch", label, rect, NULL);
 *         return touch.clicked;
 *     }
 *
 * A pass has at most one event. It goes to the regions that the pass before declared: the pointer
 * to the frontmost, of which the later is in front, and keys to the one with the focus. A key that
 * is not taken then closes a popup, moves the focus, or is offered to the app.
 */
#ifndef ENS_UI_WIDGET_H
#define ENS_UI_WIDGET_H

#include "base/arena.h"
#include "ui/ui.h"

/* ---- Rectangles ----------------------------------------------------------------------------- */

bool ens_ui_contains(ens_ui_rect rect, ens_ui_point point);
bool ens_ui_is_empty(ens_ui_rect rect);
ens_ui_rect ens_ui_intersect(ens_ui_rect a, ens_ui_rect b);
ens_ui_rect ens_ui_inset(ens_ui_rect rect, float x, float y);
ens_ui_rect ens_ui_centered(ens_ui_rect rect, float width, float height);

/* Each takes a strip off `*rect` and returns it. */
ens_ui_rect ens_ui_cut_left(ens_ui_rect *rect, float width);
ens_ui_rect ens_ui_cut_right(ens_ui_rect *rect, float width);
ens_ui_rect ens_ui_cut_top(ens_ui_rect *rect, float height);
ens_ui_rect ens_ui_cut_bottom(ens_ui_rect *rect, float height);

float ens_ui_snap(const ens_ui *ui, float points); /* to whole pixels */

/* ---- Ids and memory ------------------------------------------------------------------------- */

/* The same label in the same scope gives the same id. ens_ui_new_id gives another to the second
 * widget of a pass that asks for it, so call it once a widget. */
ens_ui_id ens_ui_id_of(const ens_ui *ui, const char *label);
ens_ui_id ens_ui_new_id(ens_ui *ui, const char *label);
ens_ui_id ens_ui_part_id(ens_ui_id whole, uint64_t part);

/* `size` bytes for this id, zeroed at first, which stay in place until a whole frame goes by with
 * no call for them. Never NULL for up to ENS_UI_SMALL_STATE bytes: with no memory, those are
 * zeroed scratch. An id has one state for each size. */
#define ENS_UI_SMALL_STATE 512
void *ens_ui_state(ens_ui *ui, ens_ui_id id, size_t size);
#define ENS_UI_STATE(ui, id, type) ((type *)ens_ui_state((ui), (id), sizeof(type)))

/* The same for state that owns memory: `release` is called before it goes. NULL with no memory. */
void *ens_ui_owning_state(ens_ui *ui, ens_ui_id id, size_t size, void (*release)(void *state));

/* Like ens_ui_state, but it outlasts being hidden: only the 1024 last used are sure to stay. */
void *ens_ui_lasting_state(ens_ui *ui, ens_ui_id id, size_t size);

ens_arena *ens_ui_scratch(ens_ui *ui); /* emptied when the pass ends */
const ens_allocator *ens_ui_allocator(const ens_ui *ui);
void ens_ui_out_of_memory(ens_ui *ui); /* says so in the output */

/* ---- Layout --------------------------------------------------------------------------------- */

typedef struct ens_ui_want {
    float width, height;            /* the content's; a height of 0: the theme's control height */
    bool fills_width, fills_height; /* unless ens_ui_next_size says otherwise */
} ens_ui_want;

/* Takes room in the open row or column, on whole pixels, and uses up the ens_ui_next_ calls. */
ens_ui_rect ens_ui_place(ens_ui *ui, ens_ui_want want);

/* The width that ens_ui_place would give to what fills it, for a height that depends on that. */
float ens_ui_width_ahead(const ens_ui *ui);

ens_ui_rect ens_ui_last_rect(const ens_ui *ui); /* of the widget or container before */
ens_ui_id ens_ui_last_id(const ens_ui *ui);
bool ens_ui_is_disabled(const ens_ui *ui); /* what was last placed, or the scope */

/* Limits drawing and input, inside the clip so far, until ens_ui_end. It is no part of layout. */
void ens_ui_clip(ens_ui *ui, ens_ui_rect rect);
ens_ui_rect ens_ui_clip_rect(const ens_ui *ui);

/* Scrolls the open scroll areas until this is in view. */
void ens_ui_reveal(ens_ui *ui, ens_ui_rect rect);

typedef enum ens_ui_level {
    ENS_UI_LEVEL_FLOATING = 1, /* a press brings it in front of the others */
    ENS_UI_LEVEL_DIALOG,       /* what is behind gets no input */
    ENS_UI_LEVEL_POPUP,        /* use ens_ui_popup */
    ENS_UI_LEVEL_KEYBOARD,     /* gets the pointer over dialogs and popups, and takes no focus */
    ENS_UI_LEVEL_TOOLTIP       /* gets no input */
} ens_ui_level;

/* A column at `rect`, in front of the panels and outside their clip, that draws nothing and keeps
 * the pointer from what is behind. Its path starts at `name`. Closed by ens_ui_end. */
void ens_ui_layer(ens_ui *ui, const char *name, ens_ui_level level, ens_ui_rect rect);

/* ---- Input ---------------------------------------------------------------------------------- */

typedef enum ens_ui_sense {
    ENS_UI_FOCUSABLE = 1 << 0,   /* by a press, Tab, arrows and the gamepad */
    ENS_UI_KEEPS_FOCUS = 1 << 1, /* a press leaves the focus and a typing field as they are */
    ENS_UI_WHEEL = 1 << 2,       /* it gets the wheel, also through what is in front of it */
    ENS_UI_NO_PRESS = 1 << 3,    /* presses and hovering go to what is behind it */
    ENS_UI_NO_TAB = 1 << 4       /* with ENS_UI_FOCUSABLE: by a press only */
} ens_ui_sense;

typedef struct ens_ui_touch {
    bool hovered;
    bool pressed;   /* the primary button went down on it, and it now holds the pointer */
    bool held;      /* from `pressed` until before `released` or `cancelled` */
    bool dragging;  /* held or released, and the pointer has been a few points from `origin` */
    bool moved;     /* held, and this pass has a move */
    bool released;  /* anywhere */
    bool cancelled; /* it lost the pointer with no release: Esc, or the window lost the focus */
    bool clicked;   /* released on it, or `activated` */
    bool activated; /* Enter or Space while it shows the focus, or the gamepad's accept */
    bool context;   /* the secondary button went down on it, or the menu key was pressed */
    bool focused, shows_focus;    /* it shows once keys or the gamepad have moved it */
    bool disabled;                /* then all the rest is false */
    int clicks;                   /* from the press to the release: 2 in a double click */
    ens_ui_point pointer, origin; /* now, and at the press */
    ens_ui_point wheel;           /* notches */
} ens_ui_touch;

/* Declares a region, with ens_ui_sense bits, and makes it "the widget before". Whatever holds the
 * pointer or the focus loses it in a pass that does not declare it. */
ens_ui_touch ens_ui_interact(ens_ui *ui, ens_ui_id id, ens_ui_rect rect, unsigned senses);

ens_ui_point ens_ui_pointer(const ens_ui *ui);
bool ens_ui_pointer_in(const ens_ui *ui, ens_ui_rect rect); /* in the clip, with no layer over it */

void ens_ui_focus(ens_ui *ui, ens_ui_id id); /* 0: nothing; a field starts typing */
ens_ui_id ens_ui_focused(const ens_ui *ui);
void ens_ui_show_focus(ens_ui *ui);
bool ens_ui_focus_shows(const ens_ui *ui);

/* Takes this pass's key if `id` has the focus, and it is this one with exactly these modifiers.
 * The gamepad's four ways count as the arrows, accept as Enter, and back as Esc. With an id of 0,
 * the focus need only be in the open layer; a single-line field leaves Up, Down and the page keys.
 * Take keys before ens_ui_interact to have Enter or Space for yourself. */
bool ens_ui_take_key(ens_ui *ui, ens_ui_id id, int key, unsigned modifiers);

/* This pass's event, whoever it is for, or NULL once it has been taken. */
const ens_event *ens_ui_pending(const ens_ui *ui);
void ens_ui_take(ens_ui *ui);

/* Queues an event ahead of those that are waiting, and after others injected in this pass. A
 * typing field leaves the gamepad's keys pending, so an on-screen keyboard can take them. */
void ens_ui_inject(ens_ui *ui, const ens_event *event);

double ens_ui_time(const ens_ui *ui);
void ens_ui_wake_in(ens_ui *ui, double seconds); /* asks for a frame; 0: at once */

/* Drag and drop for a widget with parts. */
void ens_ui_start_drag(ens_ui *ui, const char *type, const void *bytes, size_t size,
                       const char *label);
ens_ui_drop ens_ui_drop_in(ens_ui *ui, ens_ui_rect rect, const char *type); /* draws nothing */

/* A tooltip for a part, while `hovered`. `id` tells it from its neighbours. */
void ens_ui_tooltip_for(ens_ui *ui, ens_ui_id id, bool hovered, const char *text,
                        const char *shortcut);

/* ---- Drawing, in the order of the calls. What is disabled is faded for you. ----------------- */

/* False where nothing would be kept: outside the clip, or in a pass that another will follow. */
bool ens_ui_shows(const ens_ui *ui, ens_ui_rect rect);

void ens_ui_fill(ens_ui *ui, ens_ui_rect rect, float radius, ens_ui_color color);
void ens_ui_outline(ens_ui *ui, ens_ui_rect rect, float radius, float width, ens_ui_color color);
void ens_ui_shadow(ens_ui *ui, ens_ui_rect rect);
void ens_ui_focus_ring(ens_ui *ui, ens_ui_rect rect);
void ens_ui_circle(ens_ui *ui, ens_ui_point center, float radius, ens_ui_color color);
void ens_ui_line(ens_ui *ui, ens_ui_point from, ens_ui_point to, float width, ens_ui_color color);
void ens_ui_triangle(ens_ui *ui, ens_ui_point a, ens_ui_point b, ens_ui_point c,
                     ens_ui_color color); /* with hard edges, so that several join */
void ens_ui_gradient(ens_ui *ui, ens_ui_rect rect, ens_ui_color top_left, ens_ui_color top_right,
                     ens_ui_color bottom_left, ens_ui_color bottom_right);
void ens_ui_draw_image(ens_ui *ui, ens_ui_rect rect, ens_texture texture, ens_ui_color tint);

/* In the middle of `rect`. A size of 0 is the theme's. */
void ens_ui_draw_icon(ens_ui *ui, ens_ui_rect rect, ens_ui_icon icon, float size,
                      ens_ui_color color);

/* One line, centred from top to bottom. True if it was cut short by an ellipsis. */
bool ens_ui_draw_text(ens_ui *ui, ens_ui_rect rect, const char *text, const ens_ui_style *style);
float ens_ui_text_width(ens_ui *ui, const char *text, const ens_ui_style *style);

/* Lines broken at spaces to the rectangle's width, from its top. */
void ens_ui_draw_wrapped(ens_ui *ui, ens_ui_rect rect, const char *text, const ens_ui_style *style);
float ens_ui_wrapped_height(ens_ui *ui, float width, const char *text, const ens_ui_style *style);

/* The box of a field, as its touch has it. An `outline` of 0 is the usual one. */
void ens_ui_draw_field(ens_ui *ui, ens_ui_rect rect, const ens_ui_touch *touch,
                       ens_ui_color outline);

ens_ui_color ens_ui_mix(ens_ui_color from, ens_ui_color to, float part);
ens_ui_color ens_ui_faded(ens_ui_color color, float opacity);

#endif
