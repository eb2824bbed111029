/* Lines and labels that stand in the world, and are sized in pixels. */
#ifndef ENS_CLI_OVERLAY_H
#define ENS_CLI_OVERLAY_H

#include "cli/studio.h"

typedef struct cli_color {
    uint8_t rgb[3]; /* sRGB */
} cli_color;

typedef struct cli_stroke {
    ens_vec3 from, to;
    cli_color color;
    double weight; /* 1 is a plain line */
} cli_stroke;

typedef struct cli_tag {
    ens_vec3 at;
    cli_color color;
    const char *text; /* borrowed */
} cli_tag;

/* Start with {.call = call}. Until it is aimed, a pixel has no size. */
typedef struct cli_overlay {
    cli_call *call;
    ENS_ARRAY(cli_stroke) strokes;
    ENS_ARRAY(cli_tag) tags;

    ens_vec3 eye, right, up, forward;
    bool is_orthographic;
    double pixel; /* in metres; in perspective, at one metre from the eye */
    double zoom;  /* lines and text grow with a large picture */
} cli_overlay;

/* Empties it, and gives it the shot's camera. */
void cli_overlay_aim(cli_overlay *overlay, const cli_shot *shot);
void cli_overlay_free(cli_overlay *overlay);

/* The metres at that place which look as long as a pixel of a small picture. */
double cli_overlay_unit(const cli_overlay *overlay, ens_vec3 at);

/* Running out of memory is a problem in the call's report. */
void cli_overlay_stroke(cli_overlay *overlay, cli_stroke stroke);
void cli_overlay_tag(cli_overlay *overlay, cli_tag tag);

/* Adds the strokes to the shot as unlit draws, in the call's arena. False if that fails. */
bool cli_overlay_stage(const cli_overlay *overlay, cli_shot *shot);

/* Over the finished picture: a dark rim and a faint trace of each stroke, which show also where
 * something hides it, and the tags that there is room for, the earliest first. */
void cli_overlay_paint(const cli_overlay *overlay, ens_pixels *picture);

#endif
