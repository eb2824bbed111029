/* Small pictures of the palette's things, drawn a few a frame as they come into view. Every
 * function takes a NULL set, which has no pictures. */
#ifndef ENS_EDITOR_THUMBNAILS_H
#define ENS_EDITOR_THUMBNAILS_H

#include "editor/model/commands.h"
#include "ensemble/render.h"
#include "ensemble/ui.h"

typedef struct ens_thumbnails ens_thumbnails;

/* The textures are those of `owner`. NULL if memory runs out. */
ens_thumbnails *ens_thumbnails_make(ens_workspace *workspace, const ens_services *services,
                                    ens_renderer *owner);
void ens_thumbnails_free(ens_thumbnails *thumbnails);

/* False where there is none yet, or never will be. */
bool ens_thumbnail_of(ens_thumbnails *thumbnails, const ens_thing *thing, ens_texture *texture);

bool ens_wants_thumbnails(const ens_thumbnails *thumbnails);

/* Draws a few of those that were asked for since it was last called. True if it drew any. */
bool ens_draw_thumbnails(ens_thumbnails *thumbnails, float scale);

#endif
