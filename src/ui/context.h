/* The inside of an ens_ui, for the files that implement ui.h and widget.h. */
#ifndef ENS_UI_CONTEXT_H
#define ENS_UI_CONTEXT_H

#include "ui/atlas.h"
#include "ui/widget.h"

#include <math.h>

enum { ENS_UI_MOST_NESTING = 192, ENS_UI_MOST_POPUPS = 12, ENS_UI_MOST_HOLDS = 24 };
enum { ENS_UI_X, ENS_UI_Y };

/* More senses, beside ens_ui_sense. */
enum {
    ENS_UI_RAW = 1 << 8,      /* a canvas */
    ENS_UI_TYPES = 1 << 9,    /* a field */
    ENS_UI_DEFAULT = 1 << 10, /* a dialog's default button */
    ENS_UI_IN_BAR = 1 << 11,  /* a menu's title, which is hovered even while a menu is open */
    ENS_UI_LAYER = 1 << 13,   /* the whole of one */
    ENS_UI_INERT = 1 << 12    /* it only keeps the pointer from what is behind */
};

/* The level in the top byte and, below it, the order within the level. */
typedef uint64_t ens_ui_depth;

static inline ens_ui_level ens_ui_level_of(ens_ui_depth depth) {
    return (ens_ui_level)(depth >> 56);
}

/* Unlike fminf(fmaxf()), `low` wins where the two cross. NaN gives `low`. */
static inline float ens_ui_clamp(float value, float low, float high) {
    if (value > high) value = high;
    return value > low ? value : low;
}

typedef struct ens_ui_region {
    ens_ui_id id, layer;
    ens_ui_depth depth;
    ens_ui_rect rect, visible;
    unsigned senses;
    ens_ui_id area; /* the scroll area or the layer that it is in */
} ens_ui_region;

typedef ENS_ARRAY(ens_ui_region) ens_ui_regions;

/* What a box's children came to. A pass lays them out by what the pass before found. */
typedef struct ens_ui_measure {
    float fixed, weights; /* along the box: all that does not flex, and all that does */
    float natural[2];
} ens_ui_measure;

/* A size that was asked for, and what the content needs. */
typedef struct ens_ui_claim {
    float size[2], natural[2];
    bool is_placed;
    ens_ui_rect rect;
} ens_ui_claim;

typedef struct ens_ui_scroller ens_ui_scroller;

/* An open container or scope. */
typedef struct ens_ui_nest {
    /* Inherited. */
    ens_ui_id scope, layer, area;
    ens_ui_depth depth;
    ens_ui_rect clip;
    uint32_t path;
    size_t box;    /* the nest that does the layout */
    size_t popups; /* how many are around it */
    bool is_disabled, in_menu, in_bar;

    bool ends_parent; /* one ens_ui_end closes both */
    void (*finish)(ens_ui *ui, struct ens_ui_nest *nest);

    /* Of a box. */
    ens_ui_id id;
    int axis;
    ens_ui_claim claim;
    ens_ui_rect inner;
    float padding, gap, cursor;
    bool fits[2];
    bool is_watched; /* something else is sized by its natural size */
    size_t children, boxes;
    ens_ui_measure *before, now;
    ens_ui_scroller *scroller;
} ens_ui_nest;

/* What this pass's event does, and to whom. */
typedef struct ens_ui_acts {
    ens_ui_id pressed, released, cancelled, context, wheel, raw;
    ens_ui_id pressed_layer;
    ens_ui_id released_over; /* after a press elsewhere that nothing held */
    bool opens_context, drops;
} ens_ui_acts;

/* What the end of one pass asks of a widget in the next. */
typedef struct ens_ui_requests {
    ens_ui_id dismissed, defaulted; /* a dialog's layer */
    size_t menu;                    /* of the bar, from 1 */
} ens_ui_requests;

typedef struct ens_ui_open {
    ens_ui_id id;
    ens_ui_point origin;
    uint64_t pass; /* that last built or opened it */
    bool is_menu;
    size_t bar_menu; /* from 1 */
} ens_ui_open;

/* A dialog or a popup has the keys, and gives the focus back when it goes. */
typedef struct ens_ui_hold {
    ens_ui_id layer, focus;
} ens_ui_hold;

typedef enum ens_ui_ending {
    ENS_UI_GOES_ON,
    ENS_UI_COMMITS,
    ENS_UI_ENTERS,
    ENS_UI_CANCELS
} ens_ui_ending;

typedef struct ens_ui_batch {
    ens_ui_depth depth;
    size_t first, count;
    ens_texture texture;
    int clip[4];
} ens_ui_batch;

typedef struct ens_ui_picture {
    ENS_ARRAY(ens_overlay_vertex) vertices;
    ENS_ARRAY(ens_ui_batch) batches;
} ens_ui_picture;

struct ens_ui { /* NOLINT(clang-analyzer-optin.performance.Padding): grouped by their files */
    ens_allocator alloc;
    ens_ui_atlas *atlas;
    const ens_services *services;
    ens_ui_theme theme;
    ens_arena scratch;

    /* frame.c */
    ens_ui_rect screen;
    float scale;
    double time;
    uint64_t frame, pass;
    size_t passes, idle_passes;
    bool in_frame, draws, wants_pass, was_unsettled, cleared_atlas, out_of_memory;
    uint32_t atlas_generation;
    ens_app_wish wish;
    ens_ui_output output;

    /* state.c */
    ENS_ARRAY(struct ens_ui_kept *) states;
    ens_ui_ids state_ids, new_ids;
    ens_arena spare_states;
    max_align_t spare_state[ENS_UI_SMALL_STATE / sizeof(max_align_t) + 1];

    /* layout.c */
    ens_ui_nest nests[ENS_UI_MOST_NESTING + 1], *top;
    size_t too_deep;
    ens_ui_claim next;
    bool next_disabled, next_focus, last_disabled;
    ens_ui_rect last_rect;
    ens_ui_id last_id;

    /* input.c */
    ENS_ARRAY(ens_event) queue;
    size_t queue_head, injected;
    ens_event event;
    bool has_event, is_taken, is_offered, offers_next, drops_text;
    ens_ui_acts acts;
    ens_ui_requests requests, next_requests;
    ens_ui_regions regions, old_regions;
    ens_ui_point pointer, origin;
    bool has_pointer, has_dragged, must_cancel;
    ens_ui_id hot, hot_layer, captured;
    unsigned raw_buttons, modifiers;
    bool held_keys[256];
    int clicks;
    ens_button click_button;
    ens_ui_id click_id;
    double click_time;

    /* focus.c */
    ens_ui_id focus, focus_layer, old_focus, starts_typing;
    uint64_t focus_pass;
    bool shows_focus, reveals_focus;
    ens_ui_hold holds[ENS_UI_MOST_HOLDS];
    size_t hold_count;

    /* typing.c */
    ens_ui_id typing;
    ens_ui_id overfull; /* the field that has just refused a text as too long */
    ens_ui_ending ending;
    uint64_t typed_pass; /* in which a field last stopped */
    struct ens_ui_typist *typist;

    /* layers.c */
    uint64_t stamp;
    ens_ui_id dialog; /* the frontmost of the pass before */
    ens_ui_depth dialog_depth;
    size_t dialogs;
    ens_ui_open popups[ENS_UI_MOST_POPUPS];
    size_t popup_count, bar_menus;

    /* tooltip.c and drag.c */
    struct {
        ens_ui_id id, wanted;
        const char *text, *shortcut;
        ens_ui_rect anchor, wanted_anchor;
        double since, last_shown;
        bool was_shown, is_dismissed;
    } tip;
    struct {
        bool is_on;
        ens_arena arena;
        const char *type, *label, *bytes;
        size_t size;
    } drag;

    /* draw.c and entries.c */
    ens_ui_picture picture, old_picture;
    ENS_ARRAY(ens_overlay) overlays;
    ENS_ARRAY(struct ens_ui_recorded) entries;
    ens_buffer strings;
};

/* Appends to one of its arrays, and notes a failure. */
#define ENS_UI_PUSH(ui, array, ...)                                                                \
    (ens_array_push(&(ui)->alloc, (array), __VA_ARGS__) || !((ui)->out_of_memory = true))

/* state.c */
void ens_ui_collect_states(ens_ui *ui);
void ens_ui_free_states(ens_ui *ui);

/* layout.c */
void ens_ui_begin_layout(ens_ui *ui);
ens_ui_claim ens_ui_take_claim(ens_ui *ui, float width, float height);
ens_ui_nest *ens_ui_open_box(ens_ui *ui, ens_ui_id id, int axis, ens_ui_claim claim,
                             const ens_ui_box *box);
void ens_ui_name_nest(ens_ui *ui, const char *name);
void ens_ui_join_parent(ens_ui *ui);

/* input.c. A pass routes at most one event, or offers the one before to the app. */
bool ens_ui_has_input(const ens_ui *ui);
bool ens_ui_begin_input(ens_ui *ui, bool may_route);
void ens_ui_end_input(ens_ui *ui);
void ens_ui_free_input(ens_ui *ui);
void ens_ui_block(ens_ui *ui, ens_ui_rect rect, unsigned senses);
const ens_ui_region *ens_ui_region_of(const ens_ui *ui, ens_ui_id id); /* of the pass before */
bool ens_ui_is_menu_key(const ens_ui *ui);

/* focus.c */
int ens_ui_plain_key(int key);         /* the keyboard's for the gamepad's */
bool ens_ui_use_spare_key(ens_ui *ui); /* false if it is for the app */
void ens_ui_settle_focus(ens_ui *ui);

/* layers.c */
ens_ui_measure *ens_ui_measure_of(ens_ui *ui, ens_ui_id box);
void ens_ui_draw_window(ens_ui *ui, ens_ui_rect rect, ens_ui_color color);
void ens_ui_open_popup_at(ens_ui *ui, const char *name, ens_ui_point origin);
void ens_ui_close_popups(ens_ui *ui, size_t kept);
void ens_ui_settle_layers(ens_ui *ui);

/* tooltip.c and drag.c, which draw over all else at the end of a pass */
void ens_ui_finish_tooltip(ens_ui *ui);
void ens_ui_finish_drag(ens_ui *ui);
void ens_ui_draw_note(ens_ui *ui, const char *kind, ens_ui_rect anchor, const char *text,
                      const char *shortcut);

/* draw.c. These take pixels. */
void ens_ui_draw_sprite(ens_ui *ui, ens_ui_sprite sprite, float x, float y, ens_ui_color color);
void ens_ui_finish_picture(ens_ui *ui);
void ens_ui_free_pictures(ens_ui *ui);

/* text.c */
ens_ui_style ens_ui_full_style(const ens_ui *ui, const ens_ui_style *style);
float ens_ui_line_height(const ens_ui *ui, const ens_ui_style *style);
float ens_ui_baseline(const ens_ui *ui, ens_ui_rect line, const ens_ui_style *style);
uint32_t ens_ui_next_character(const char **text); /* U+FFFD for a stray byte */
void ens_ui_draw_character(ens_ui *ui, uint32_t character, ens_ui_point pen,
                           const ens_ui_style *style);

/* entries.c */
void ens_ui_clear_entries(ens_ui *ui);
uint32_t ens_ui_extend_path(ens_ui *ui, uint32_t path, const char *name);

/* typing.c */
void ens_ui_free_typist(ens_ui *ui);

#endif
