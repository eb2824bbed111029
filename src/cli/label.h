/* Text on a picture, in the font that the program carries. */
#ifndef ENS_CLI_LABEL_H
#define ENS_CLI_LABEL_H

#include "cli/cli.h"
#include "ensemble/kit.h"

typedef struct cli_label {
    const char *text;
    int left, top, width, height; /* its box */
    uint8_t color[3];
} cli_label;

/* Centres one line in its box. A long one is set smaller, and then loses its middle. False after a
 * problem. */
bool cli_draw_label(cli_call *call, ens_pixels *canvas, const cli_label *label);

#endif
