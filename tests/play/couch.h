/* A play with no window, for tests declared with test_in_folder. Its clock moves only when it is
 * told to. The kit's "crate" is a cube one unit across that stands on its origin. In JSON, ' stands
 * for ". */
#ifndef TEST_PLAY_COUCH_H
#define TEST_PLAY_COUCH_H

#include "editor/model/desk.h"

#include "base/math.h"
#include "play/state.h"

/* A piece whose top is at y = 0, from -20 to 20. */
#define FLOOR "{'id':'floor','mesh':'crate','at':[0,-1,0],'scale':[40,1,40]}"

typedef struct couch {
    /* Set these before starting, if at all. With `get_proc`, it draws. */
    ens_play_desc desc;
    ens_play_extras extras;
    ens_services services;
    ens_screen screen;

    ens_play *play;
    ens_app app;
    ens_app_wish wish; /* of the last frame */
    ens_report report;
    char watched[2048]; /* paths, each followed by a space */
} couch;

/* NAME.json, with the kit, these pieces, and a spawn at the origin. */
void couch_write(const char *name, const char *pieces);

/* Writes the kit and level.json. Quick saves go to state/. */
void couch_make(couch *at, const char *pieces);
bool couch_start(couch *at);                    /* false leaves the causes in `report` */
void couch_open(couch *at, const char *pieces); /* both, and lets the player come to rest */
void couch_close(couch *at);

void couch_send(couch *at, ens_event event);
void couch_frame(couch *at, double seconds);
void couch_run(couch *at, int ticks); /* a frame for each */
void couch_tap(couch *at, int key);   /* and one frame */
void couch_hold(couch *at, int key, int ticks);
void couch_look(couch *at, double yaw, double pitch);
void couch_reload(couch *at); /* says that files have changed */

ens_player couch_player(const couch *at);
ens_walk *couch_walk(const couch *at);

/* The value of "Prompt", "Item", "Notice" (the latest) and so on; "" if it is not shown. */
const char *couch_shown(const couch *at, const char *label);

#define assert_point(actual, wanted_x, wanted_y, wanted_z, tolerance)                              \
    do {                                                                                           \
        ens_vec3 point_ = (actual);                                                                \
        assert_near(point_.x, (wanted_x), (tolerance));                                            \
        assert_near(point_.y, (wanted_y), (tolerance));                                            \
        assert_near(point_.z, (wanted_z), (tolerance));                                            \
    } while (0)

#endif
