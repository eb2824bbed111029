/* From the events of keys, mouse and gamepad to where the player looks and what it holds down. */
#ifndef ENS_PLAY_CONTROLS_H
#define ENS_PLAY_CONTROLS_H

#include "ensemble/simulation.h"
#include "ensemble/ui.h"

/* What a key asks for that is no part of the simulation. */
typedef enum ens_order {
    ENS_NO_ORDER,
    ENS_ORDER_VIEW,
    ENS_ORDER_HELP,
    ENS_ORDER_SAVE,
    ENS_ORDER_LOAD,
    ENS_ORDER_RESPAWN
} ens_order;

/* Start with zero. */
typedef struct ens_controls {
    double yaw, pitch; /* radians; a positive pitch looks up */
    bool has_pointer;  /* it is locked, and turns the view */
    bool uses_pad;     /* a gamepad was touched last, so prompts name its buttons */
    bool was_touched;

    /* A bit for each binding. A tap between two ticks still counts for one. */
    uint32_t held, tapped;
    float sticks[2][2]; /* left and right; rightward and downward */
    bool jumped, used;  /* in the last tick */
} ens_controls;

/* `scale` is the pixels to a point. */
ens_order ens_controls_take(ens_controls *controls, const ens_event *event, float scale);

/* Turns the view by the keys and the stick that are held. */
void ens_controls_turn(ens_controls *controls, double seconds);

/* For the next tick. */
ens_input ens_controls_input(ens_controls *controls);

/* The same angle, from -pi to pi. */
double ens_wrap_angle(double radians);

#endif
