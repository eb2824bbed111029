/* Looking at a level or a place from outside: first as `ensemble render` does, and then from
 * wherever the user turns, slides and zooms to. */
#ifndef WEB_ORBIT_H
#define WEB_ORBIT_H

#include "ensemble/ui.h"
#include "ensemble/world_live.h"
#include "play/outlook.h"
#include "play/stage.h"

/* Start with zero. */
typedef struct web_orbit {
    ens_world *world;
    const char *place;
    ens_scene *scene; /* of a level */
    ens_live *live;   /* of a world document */
    ens_stage stage;
    bool has_meshes, has_land;
    ens_viewpoint viewpoint;

    ens_camera camera;
    bool is_moved; /* by the user; until then the camera follows the picture's shape */
    double aspect;
    float height; /* of the picture, in pixels */
    unsigned buttons;
    float sticks[2][2];
    double now, time; /* of the last frame: on the screen's clock, and on the level's */
} web_orbit;

/* It borrows the level and the name of the place. Close it also after a failure. */
bool web_orbit_open_level(web_orbit *orbit, ens_level *level, ens_report *report);
bool web_orbit_open_world(web_orbit *orbit, ens_world_doc *doc, const ens_live_desc *desc,
                          const char *place, ens_report *report);
void web_orbit_close(web_orbit *orbit);

/* For each new renderer. */
bool web_orbit_start(web_orbit *orbit, ens_renderer *renderer, ens_report *report);

void web_orbit_event(web_orbit *orbit, const ens_event *event);

/* Lets time pass, unless it `is_still`, and brings the renderer up to this frame. Sets `*differs`
 * if the level has changed; the camera is the caller's to compare. */
bool web_orbit_feed(web_orbit *orbit, ens_renderer *renderer, const ens_screen *screen,
                    bool is_still, bool *differs, ens_report *report);

#endif
