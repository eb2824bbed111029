/* Immediate-mode widgets: events in, triangles out. To write a new widget, see ui/widget.h.
 *
 *     ens_ui_atlas *atlas = ens_ui_atlas_make(&(ens_ui_atlas_desc){.services = services});
 *     ens_ui *ui = ens_ui_make(&(ens_ui_desc){.atlas = atlas, .services = services});
 *
 *     ens_ui_event(ui, &event); // each one, as it comes
 *
 *     while (ens_ui_pass(ui, &screen)) { // a frame
 *         ens_ui_column(ui, &(ens_ui_box){.name = "Lamp", .padding = 8});
 *         ens_ui_property(ui, "Range", NULL);
 *         if (ens_ui_number(ui, "Range", &range, NULL) == ENS_UI_FINISHED) write_range(range);
 *         ens_ui_end(ui);
 *         if (ens_ui_button(ui, "Save", NULL) || ens_ui_shortcut(ui, 's', ENS_CTRL)) save();
 *         ens_ui_end(ui);
 *     }
 *     const ens_ui_output *output = ens_ui_output_of(ui); // draw output->overlays
 *
 * - A frame is several passes over your widgets: one for each event, in order, and more until the
 *   layout has settled. A result shows in exactly one pass, so act on it there, and keep whatever
 *   should happen once a frame outside the loop.
 * - A widget is known by its label and the named containers and id scopes around it. Its focus,
 *   drag and typed text last for as long as every pass builds it.
 * - Lengths are in points. Options may be NULL, and zero means the default. Strings are UTF-8,
 *   borrowed only during the call, and have no markup.
 * - Every container is closed by ens_ui_end. One that returns false was not opened.
 * - When memory runs out, widgets go on with less, and the output says so.
 */
#ifndef ENS_UI_UI_H
#define ENS_UI_UI_H

#include "ensemble/render.h"
#include "ensemble/ui.h"
#include "json/writer.h"
#include "ui/icons.h"
#include "ui/theme.h"

typedef struct ens_ui ens_ui;
typedef struct ens_ui_atlas ens_ui_atlas;
typedef uint64_t ens_ui_id; /* 0: none */

typedef struct ens_ui_point {
    float x, y;
} ens_ui_point;

typedef struct ens_ui_rect {
    float x, y, width, height;
} ens_ui_rect;

/* ---- The atlas: fonts, and the one texture of their glyphs ---------------------------------- */

typedef struct ens_ui_atlas_desc {
    const ens_services *services; /* for find_font; borrowed; may be NULL */
    int side;                     /* in texels; 0: 1024 */
    ens_allocator alloc;
} ens_ui_atlas_desc;

/* False for a build that lacks stb_truetype or a font, which can make no atlas. */
bool ens_ui_has_fonts(void);

/* NULL if memory runs out. It must outlive every ens_ui that shares it. */
ens_ui_atlas *ens_ui_atlas_make(const ens_ui_atlas_desc *desc);
void ens_ui_atlas_free(ens_ui_atlas *atlas);

/* The texture is this wide and high, for good. Overlays name the one that was last set. Setting
 * one makes every texel in use dirty. */
int ens_ui_atlas_side(const ens_ui_atlas *atlas);
void ens_ui_atlas_set_texture(ens_ui_atlas *atlas, ens_texture texture);

/* Whole rows of RGBA texels, so `rgba` has no gaps: write them at (0, y). */
typedef struct ens_ui_texels {
    int y, width, height; /* a height of 0: nothing */
    uint8_t *rgba;
} ens_ui_texels;

/* What changed since the last call. Upload it after a frame and before drawing. An atlas that
 * fills up starts afresh, after which ens_ui_needs_frame is true for the others that share it. */
ens_ui_texels ens_ui_atlas_take_dirty(ens_ui_atlas *atlas);
ens_ui_texels ens_ui_atlas_texels(const ens_ui_atlas *atlas); /* all, to draw with no GPU */

/* ---- Frames --------------------------------------------------------------------------------- */

typedef struct ens_ui_desc {
    ens_ui_atlas *atlas;          /* required */
    const ens_services *services; /* for the clipboard; borrowed; may be NULL */
    const ens_ui_theme *theme;    /* copied; NULL: ens_ui_dark_theme */
    ens_allocator alloc;
} ens_ui_desc;

ens_ui *ens_ui_make(const ens_ui_desc *desc); /* NULL if memory runs out */
void ens_ui_free(ens_ui *ui);

/* Queues a copy. Moves that follow one another become one, with the sum of their deltas. */
void ens_ui_event(ens_ui *ui, const ens_event *event);

/* Ends the pass before, and begins another if the frame needs one. Never leave the loop early.
 * A pass starts inside a column that fills the screen, with no gap and no background. */
bool ens_ui_pass(ens_ui *ui, const ens_screen *screen);

/* Asks for one more pass, after changing something that this one has already shown. The pass after
 * an event comes without asking. */
void ens_ui_again(ens_ui *ui);

typedef struct ens_ui_output {
    const ens_overlay *overlays; /* ENS_ON_SCREEN, back to front */
    size_t overlay_count;
    bool changed; /* the overlays differ from those of the frame before */
    bool out_of_memory;
    ens_app_wish wish; /* redraw, wake_in, cursor, is_typing and the caret are filled in */
} ens_ui_output;

/* Of the last frame; valid until the next one begins. */
const ens_ui_output *ens_ui_output_of(const ens_ui *ui);

/* Whether events are waiting, or the last output is out of date. */
bool ens_ui_needs_frame(const ens_ui *ui);
bool ens_ui_has_events(const ens_ui *ui); /* only the first */

const ens_ui_theme *ens_ui_theme_of(const ens_ui *ui);
ens_ui_rect ens_ui_screen_rect(const ens_ui *ui);
float ens_ui_scale(const ens_ui *ui); /* pixels to a point */

/* ---- Keys and events that no widget used ---------------------------------------------------- */

/* Whether this key went down with exactly these modifiers, and no widget used it. True once for
 * each press or repeat, and never while a dialog or a popup is open or something is dragged. While
 * a field is typing, only F keys and keys with Ctrl come, after the field has committed. */
bool ens_ui_shortcut(ens_ui *ui, int key, unsigned modifiers);

/* The same as an event, or NULL. Every ENS_EVENT_KEY_UP, ENS_EVENT_BLUR and event that is not
 * input (DROP, FILES_CHANGED, EXPOSE, CLOSE) comes too; DROP and CLOSE commit a field first. */
const ens_event *ens_ui_unused_event(const ens_ui *ui);

bool ens_ui_key_held(const ens_ui *ui, int key); /* false while typing, and under a dialog */
unsigned ens_ui_modifiers(const ens_ui *ui);

bool ens_ui_is_typing(const ens_ui *ui);
bool ens_ui_is_modal(const ens_ui *ui); /* a dialog or a popup is open */
bool ens_ui_is_busy(const ens_ui *ui);  /* a widget holds the pointer, or a field is typing */

/* ---- Layout --------------------------------------------------------------------------------- */

/* A size is a number of points, one of these, or 0 for what suits the widget. */
#define ENS_UI_FLEX(weight) (-(float)(weight)) /* a share of what the others leave */
#define ENS_UI_FILL ENS_UI_FLEX(1)
#define ENS_UI_FIT (-1e9F) /* just what the content needs */

#define ENS_UI_NO_GAP (-1.0F)

/* By default a box fills its parent's width and fits its content's height. */
typedef struct ens_ui_box {
    const char *name; /* an id scope, and a part of the path of what is inside */
    float width, height;
    float padding;
    float gap;               /* between children; 0: the theme's */
    ens_ui_color background; /* with one, it also keeps the pointer from what is behind */
    float radius;
    bool clips;
} ens_ui_box;

/* Each returns its rectangle. A row centres its children from top to bottom. */
ens_ui_rect ens_ui_row(ens_ui *ui, const ens_ui_box *box);
ens_ui_rect ens_ui_column(ens_ui *ui, const ens_ui_box *box);
void ens_ui_end(ens_ui *ui);

/* These apply to the next widget or container. One that is placed takes no room in its parent. */
void ens_ui_next_size(ens_ui *ui, float width, float height);
void ens_ui_next_rect(ens_ui *ui, ens_ui_rect rect);
void ens_ui_next_disabled(ens_ui *ui, bool disabled);
void ens_ui_next_focus(ens_ui *ui); /* call it in one pass only; a field starts typing */

/* Empty room along the row or column: points, or ENS_UI_FILL to push the rest to the far end. */
void ens_ui_space(ens_ui *ui, float size);

/* Scopes, which take no part in layout. Each is closed by ens_ui_end. */
void ens_ui_scope(ens_ui *ui, const char *key);        /* tells equal labels apart */
void ens_ui_scope_number(ens_ui *ui, uint64_t key);    /* likewise */
void ens_ui_scope_named(ens_ui *ui, const char *name); /* likewise, and is a part of the path */
void ens_ui_scope_disabled(ens_ui *ui, bool disabled);

typedef struct ens_ui_property_options {
    const char *tooltip;
    ens_ui_color color; /* of the label */
    float indent;       /* of the label alone, so that fields stay aligned */
} ens_ui_property_options;

/* A row named `label`, which shows it in a column of the same width as its neighbours'. */
void ens_ui_property(ens_ui *ui, const char *label, const ens_ui_property_options *options);

/* A bar between two children of a row or a column. Dragging it changes `*size`, which you give to
 * the child before it, or with `sizes_next` to the one after it. True when it changed. */
typedef struct ens_ui_splitter_options {
    float min, max; /* a max of 0: what the parent has room for */
    bool sizes_next;
} ens_ui_splitter_options;

bool ens_ui_splitter(ens_ui *ui, const char *label, float *size,
                     const ens_ui_splitter_options *options);

/* A column that scrolls. By default it fills its parent both ways. */
typedef struct ens_ui_scroll_options {
    float width, height;
    float max_height; /* with one, it fits its content up to this */
    float padding, gap;
    ens_ui_color background;
    /* With one, you place what is in view yourself: content at `y` belongs at
     * view.y + (float)(y - offset). */
    double content_height;
    bool follows_end; /* while it is at its end it stays there, as a log does */
} ens_ui_scroll_options;

typedef struct ens_ui_scrolled {
    ens_ui_rect view; /* without the bars */
    double offset;
} ens_ui_scrolled;

ens_ui_scrolled ens_ui_scroll(ens_ui *ui, const char *name, const ens_ui_scroll_options *options);

/* For the innermost open scroll area, from the next pass on, which they ask for. */
void ens_ui_scroll_to(ens_ui *ui, double offset);
void ens_ui_scroll_show(ens_ui *ui, double top, double bottom); /* moves as little as it can */

/* ---- Text and pictures ---------------------------------------------------------------------- */

typedef enum ens_ui_font { ENS_UI_REGULAR, ENS_UI_STRONG } ens_ui_font;
typedef enum ens_ui_align { ENS_UI_LEFT, ENS_UI_CENTER, ENS_UI_RIGHT } ens_ui_align;

typedef struct ens_ui_style {
    ens_ui_font font;
    float size;         /* 0: the theme's */
    ens_ui_color color; /* 0: the theme's */
    ens_ui_align align;
    ens_ui_icon icon; /* before the text */
} ens_ui_style;

/* One line, which ends in an ellipsis where it does not fit, and then has itself as a tooltip. */
void ens_ui_label(ens_ui *ui, const char *text, const ens_ui_style *style);
void ens_ui_paragraph(ens_ui *ui, const char *text, const ens_ui_style *style); /* wrapped */
void ens_ui_heading(ens_ui *ui, const char *text);
void ens_ui_separator(ens_ui *ui);
void ens_ui_progress(ens_ui *ui, const char *label, double fraction);
void ens_ui_image(ens_ui *ui, const char *label, ens_texture texture, float width, float height);

/* For the widget before it. `shortcut` may be NULL. */
void ens_ui_tooltip(ens_ui *ui, const char *text, const char *shortcut);

/* ---- Buttons -------------------------------------------------------------------------------- */

typedef struct ens_ui_button_options {
    ens_ui_icon icon;
    bool is_primary;
    bool is_flat; /* no background until it is hovered */
    bool is_on;
    bool is_default;      /* in a dialog, Enter presses it, also in a field, which commits first */
    bool icon_only;       /* flat and square, with the label as its tooltip */
    const char *shortcut; /* for that tooltip */
    ens_ui_color color;   /* of the icon and the text */
} ens_ui_button_options;

bool ens_ui_button(ens_ui *ui, const char *label, const ens_ui_button_options *options);
bool ens_ui_icon_button(ens_ui *ui, const char *label, ens_ui_icon icon, const char *shortcut);

/* These flip `*value`, and return whether they did. */
bool ens_ui_icon_toggle(ens_ui *ui, const char *label, ens_ui_icon icon, const char *shortcut,
                        bool *value);

typedef struct ens_ui_toggle_options {
    bool hides_label; /* as in a property row */
    bool is_mixed;    /* a click makes it true */
} ens_ui_toggle_options;

bool ens_ui_toggle(ens_ui *ui, const char *label, bool *value,
                   const ens_ui_toggle_options *options);

/* True when `*current` changed. */
bool ens_ui_tabs(ens_ui *ui, const char *name, const char *const *labels, size_t count,
                 size_t *current);

typedef struct ens_ui_section_options {
    ens_ui_icon icon;
    bool starts_closed;
    const char *note;        /* dim, at the right of the header */
    ens_ui_color note_color; /* 0: dim */
    const char *action;      /* the label of an icon button at the end of the header */
    ens_ui_icon action_icon;
    bool *acted; /* set to whether it was pressed */
} ens_ui_section_options;

/* A header and, while it is open, a column named `label`. It remembers whether it is open. */
bool ens_ui_section(ens_ui *ui, const char *label, const ens_ui_section_options *options);

/* ---- Fields, which do not show their labels: put them in property rows ---------------------- */

/* A run of CHANGING ends in one FINISHED or CANCELLED, if the widget is still built; if it is not,
 * ens_ui_is_busy turns false. FINISHED may also come alone. CANCELLED gives the old value back. */
typedef enum ens_ui_change {
    ENS_UI_UNCHANGED,
    ENS_UI_CHANGING,
    ENS_UI_FINISHED,
    ENS_UI_CANCELLED
} ens_ui_change;

typedef struct ens_ui_number_options {
    bool has_min, has_max; /* min < max implies both */
    double min, max;
    double step; /* of drags and keys, not of typing; 0: 0.01, or what suits a slider's range */
    bool is_integer;
    bool is_mixed; /* several values that differ: it shows a dash */
    bool is_dim;   /* a default, not a value of its own */
    const char *unit;
    const char *prefix; /* such as "X" */
    ens_ui_color prefix_color;
    ens_ui_color outline; /* marks a problem */
} ens_ui_number_options;

/* Drag it (Shift is finer, Ctrl coarser), or click and type a number or a sum. `*value` is written
 * only with a change, and a drag does not depend on your keeping it. Typing gives only FINISHED. */
ens_ui_change ens_ui_number(ens_ui *ui, const char *label, double *value,
                            const ens_ui_number_options *options);

/* From min to max, or from 0 to 1. A double click or Enter starts typing. */
ens_ui_change ens_ui_slider(ens_ui *ui, const char *label, double *value,
                            const ens_ui_number_options *options);

#define ENS_UI_MAX_TEXT (4 << 20) /* characters in a field; what would pass it is refused */

typedef struct ens_ui_text_options {
    const char *placeholder;
    ens_ui_icon icon;
    int lines; /* above 1: so many lines high, Enter breaks the line and Ctrl+Enter commits */
    bool is_mixed, is_dim;
    bool is_read_only;
    bool has_clear_button;
    ens_ui_color outline;
} ens_ui_text_options;

typedef struct ens_ui_text_result {
    ens_ui_change change;
    const char *text; /* with a change or `entered`, else NULL; valid until the pass ends */
    bool entered;     /* by Enter, whether or not it changed */
} ens_ui_text_result;

/* While it is typing it shows its own copy and ignores `text`. Enter, Tab or a click elsewhere
 * commits, before that click acts; Esc cancels. A commit of the old text is not FINISHED. */
ens_ui_text_result ens_ui_text_field(ens_ui *ui, const char *label, const char *text,
                                     const ens_ui_text_options *options);

/* ---- Menus, popups and windows -------------------------------------------------------------- */

void ens_ui_menu_bar(ens_ui *ui); /* a row; F10 or the gamepad's menu button opens its first menu */
bool ens_ui_menu(ens_ui *ui, const char *label); /* in a menu, it is a submenu */

typedef struct ens_ui_item_options {
    const char *shortcut; /* only shown */
    ens_ui_icon icon;
    bool is_checked, is_disabled;
} ens_ui_item_options;

bool ens_ui_menu_item(ens_ui *ui, const char *label, const ens_ui_item_options *options);

/* A menu at the pointer, which the secondary button opens on the widget before it. So does the
 * gamepad's menu button or Shift+F10 while that has the focus, and ens_ui_open_popup. */
bool ens_ui_context_menu(ens_ui *ui, const char *name);

typedef struct ens_ui_popup_options {
    ens_ui_rect anchor;  /* zero: the widget before it */
    bool at_pointer;     /* where that was when it opened */
    bool is_beside;      /* the anchor, not below it */
    bool is_menu;        /* it holds menu items */
    float width, height; /* 0: what fits */
    float padding;       /* 0: the theme's; or ENS_UI_NO_GAP */
} ens_ui_popup_options;

/* A column over everything, kept on the screen, that scrolls if it must. It is open from
 * ens_ui_open_popup, called in the same scope, until Esc, a click outside or ens_ui_close_popup. */
void ens_ui_open_popup(ens_ui *ui, const char *name);
bool ens_ui_popup(ens_ui *ui, const char *name, const ens_ui_popup_options *options);
bool ens_ui_popup_is_open(const ens_ui *ui, const char *name);
void ens_ui_close_popup(ens_ui *ui); /* the innermost one that is being built */

/* A panel over the others, which its title moves and its edges resize by changing `*rect`. With
 * `open` it has a close button, and is not built while `*open` is false. It does not scroll. */
bool ens_ui_floating(ens_ui *ui, const char *title, ens_ui_rect *rect, bool *open);

typedef struct ens_ui_dialog_options {
    float width;  /* 0: 420 */
    float height; /* 0: what fits */
} ens_ui_dialog_options;

/* A column in the middle of the screen that takes all input while `*open`. Esc and its close
 * button clear `*open`. It closes the popups that are open, so do not build it inside one. */
bool ens_ui_dialog(ens_ui *ui, const char *title, bool *open, const ens_ui_dialog_options *options);

/* ---- Drag and drop -------------------------------------------------------------------------- */

/* Dragging the widget before it carries a copy of the bytes, with `label` by the pointer. The drag
 * outlives the widget. True in the pass where it starts. */
bool ens_ui_drag_source(ens_ui *ui, const char *type, const void *bytes, size_t size,
                        const char *label);

typedef struct ens_ui_drop {
    bool is_over, dropped;
    const void *bytes; /* with either; followed by a NUL; valid until the pass ends */
    size_t size;
} ens_ui_drop;

/* For the widget before it, which gets an outline while such a drag is over it. */
ens_ui_drop ens_ui_drop_target(ens_ui *ui, const char *type);

/* The bytes of a drag of this type that is under way, for a target outside `ui`; or NULL. */
const void *ens_ui_dragged(const ens_ui *ui, const char *type);

/* ---- A region of your own ------------------------------------------------------------------- */

typedef struct ens_ui_canvas_input {
    ens_ui_rect rect;   /* in points */
    ens_ui_rect pixels; /* the same in pixels, as events are */
    bool is_hovered;
    unsigned buttons; /* 1 << ens_button for each that went down on it and is still held */
    /* This pass's, or NULL: a move, press, release or wheel; ENS_EVENT_LEAVE; or ENS_EVENT_BLUR,
     * when it loses held buttons with no release. While a button is held it gets the pointer
     * everywhere, and every key too. */
    const ens_event *event;
} ens_ui_canvas_input;

/* It fills its parent and draws nothing. A press on it takes the focus from every widget. */
ens_ui_canvas_input ens_ui_canvas(ens_ui *ui, const char *label);

void ens_ui_set_cursor(ens_ui *ui, ens_cursor cursor); /* for this pass */

/* ---- Finding widgets ------------------------------------------------------------------------ */

typedef struct ens_ui_entry {
    const char *label;
    const char *path;  /* the names around it, such as "Inspector/Transform/Position" */
    const char *kind;  /* "button", "number", "text", "label" and so on */
    const char *value; /* as text, of at most 4096 bytes; "" if it has none */
    ens_ui_rect rect;  /* in pixels, clipped; empty if it is scrolled out of view */
    bool is_disabled, is_focused;
} ens_ui_entry;

/* In the last frame. `query` is a label, after any of the names around it, in order: "X",
 * "Position/X" or "Inspector/X". Of several, it prefers one in view, then a control to a label or
 * a container, then the frontmost, then the first. Strings last until the next frame. */
bool ens_ui_find(const ens_ui *ui, const char *query, ens_ui_entry *entry);
size_t ens_ui_entry_count(const ens_ui *ui);
ens_ui_entry ens_ui_entry_at(const ens_ui *ui, size_t index);

/* Writes an object for each entry that is in view into an open array, as ens_app.describe has
 * them, and with "disabled" or "focused" where that is true. */
void ens_ui_describe(const ens_ui *ui, ens_json_writer *writer);

/* The members of one of those, but for "rect", into an open object. */
void ens_ui_describe_entry(const ens_ui *ui, size_t index, ens_json_writer *writer);

/* Adds an entry, during a pass. `rect` is in points. `kind` is not copied; `value` may be NULL. */
void ens_ui_record(ens_ui *ui, const char *kind, const char *label, ens_ui_rect rect,
                   const char *value);
void ens_ui_record_number(ens_ui *ui, const char *kind, const char *label, ens_ui_rect rect,
                          double value);
void ens_ui_record_bool(ens_ui *ui, const char *kind, const char *label, ens_ui_rect rect,
                        bool value);

typedef struct ens_ui_stats {
    ens_ui_id captured, focused, typing;
    bool is_dragging;
    size_t popups, dialogs;
    size_t states;           /* kept for ids */
    size_t passes, vertices; /* of the last frame */
} ens_ui_stats;

ens_ui_stats ens_ui_stats_of(const ens_ui *ui);

#endif
