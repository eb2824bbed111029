/* A kit at a glance: a grid of labelled thumbnails, in one PNG. */
#ifndef ENS_CLI_SHEET_H
#define ENS_CLI_SHEET_H

#include "cli/studio.h"

typedef struct cli_sheet {
    cli_studio studio;
    ens_pixels canvas; /* no `rgba` after a problem; the other calls then do nothing */
    int columns, side;
    size_t count, capacity;
} cli_sheet;

/* Makes room for `count` thumbnails. */
cli_sheet cli_sheet_begin(cli_call *call, size_t count);

/* Draws a node of a model, or ENS_WHOLE_SCENE. A NULL model gets its label and an empty cell. */
void cli_sheet_add(cli_sheet *sheet, const char *name, const ens_model *model, int32_t node);

/* Saves the sheet, and frees it. */
void cli_sheet_finish(cli_sheet *sheet, const char *path);

#endif
