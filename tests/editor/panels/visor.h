/* A made-up headset, worn at a seat. Each action ends with a frame, a twentieth of a second on. */
#ifndef TEST_EDITOR_VISOR_H
#define TEST_EDITOR_VISOR_H

#include "editor/panels/seat.h"

#include "base/math.h"

typedef struct visor {
    seat *at;
    ens_headset headset;
    ens_controller *right, *left;
} visor;

/* The head is 1.6 m up and looks along -Z. Both hands are before the chest, and point ahead. */
void visor_put_on(visor *it, seat *at);
void visor_take_off(visor *it);
void visor_frames(visor *it, int count);

/* Turns the head and its eyes, in degrees to the left and up. */
void visor_look(visor *it, double left, double up);

/* Between the room and the world. */
ens_vec3 visor_in_world(const visor *it, ens_vec3 in_room);
ens_vec3 visor_in_room(const visor *it, ens_vec3 in_world);

/* Stands the room at life size with its origin here, facing -Z. */
void visor_stand(visor *it, ens_vec3 at);

void visor_move(visor *it, ens_controller *hand, ens_vec3 in_room);
void visor_aim(visor *it, ens_controller *hand, ens_vec3 in_world, double clockwise);
void visor_hold(visor *it, ens_controller *hand, unsigned buttons); /* just those */
void visor_tap(visor *it, ens_controller *hand, ens_controller_button button);
void visor_lean(visor *it, ens_controller *hand, double x, double y);

/* On any board that is shown; a query is as for ens_ui_find. */
bool visor_shows(const visor *it, const char *query);
ens_vec3 visor_find(const visor *it, const char *query); /* its middle, in the world */
void visor_click(visor *it, const char *query);

/* Of one of the tools' labels or handles, in the world. */
ens_vec3 visor_label(const visor *it, const char *text);

#endif
