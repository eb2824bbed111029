/* Taking pictures with no display, and saving them. Problems go to the call's report. */
#ifndef ENS_CLI_STUDIO_H
#define ENS_CLI_STUDIO_H

#include "cli/cli.h"
#include "play/outlook.h"

/* Start with {.call = call}. Graphics are loaded for the first picture. */
typedef struct cli_studio {
    cli_call *call;
    size_t max_geometry_bytes; /* 0: no limit */
    struct ens_headless *context;
    ens_renderer *renderer;
} cli_studio;

typedef struct cli_shot {
    ens_geometry_catalog catalog;
    ens_envelope baseline;
    int width, height;
    ens_camera camera;
    bool frames_everything; /* the camera then gives only a direction and a lens */
    /* That of the baseline, if it has land: a framing camera then stays clear of that. */
    ens_landscape land;
    bool finds_a_view; /* of the landscape, in place of the camera's direction and lens */
} cli_shot;

/* Gives a shot that frames everything the very camera that it would have. False after a problem. */
bool cli_studio_frame(cli_studio *studio, cli_shot *shot);

/* No `rgba` after a problem. */
ens_pixels cli_studio_shoot(cli_studio *studio, const cli_shot *shot);
void cli_studio_close(cli_studio *studio);

/* False after a wrong call, unless the option's value ends in ".png". */
bool cli_check_png_name(cli_call *call, const char *option);

#endif
