/* What is written over a walk. The page sets it as HTML, so the viewer carries no fonts. */
#ifndef WEB_VIEW_HUD_H
#define WEB_VIEW_HUD_H

#include "ensemble/room.h"
#include "play/walk.h"

/* An object, as the type Signs of web/lib/hud.js has it. `room` may be NULL. */
void web_write_hud(ens_json_writer *writer, const ens_walk *walk, const ens_room *room,
                   double aspect);

void ens_js_hud(const char *json);

#endif
