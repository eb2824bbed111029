#include "play/controls.h"

#include "base/math.h"
#include "base/memory.h"

/* In radians: for a point of the mouse's way, and for a second of a key or a stick. */
#define MOUSE_TURN 0.0028
#define STEADY_TURN 2.4
#define STEEPEST (ENS_PI / 2 - 0.02)

typedef enum deed {
    FORWARD,
    BACK,
    LEFT,
    RIGHT,
    TURN_LEFT,
    TURN_RIGHT,
    LOOK_UP,
    LOOK_DOWN,
    JUMP,
    CROUCH,
    USE
} deed;

static const struct binding {
    int key;
    deed does;
} bindings[] = {
    {'w', FORWARD},
    {'s', BACK},
    {'a', LEFT},
    {'d', RIGHT},
    {ENS_KEY_UP, FORWARD},
    {ENS_KEY_DOWN, BACK},
    {ENS_KEY_LEFT, TURN_LEFT},
    {ENS_KEY_RIGHT, TURN_RIGHT},
    {ENS_KEY_PAGE_UP, LOOK_UP},
    {ENS_KEY_PAGE_DOWN, LOOK_DOWN},
    {' ', JUMP},
    {'c', CROUCH},
    {'e', USE},
    {ENS_KEY_ENTER, USE},
    {ENS_PAD_UP, FORWARD},
    {ENS_PAD_DOWN, BACK},
    {ENS_PAD_LEFT, LEFT},
    {ENS_PAD_RIGHT, RIGHT},
    {ENS_PAD_ACCEPT, JUMP},
    {ENS_PAD_BACK, CROUCH},
    {ENS_PAD_USE, USE},
};

static uint32_t bit_of_key(int key) {
    for (size_t i = 0; i < ENS_COUNT(bindings); i++) {
        if (bindings[i].key == key) return 1U << i;
    }
    return 0;
}

static uint32_t bits_of_deed(deed wanted) {
    uint32_t bits = 0;
    for (size_t i = 0; i < ENS_COUNT(bindings); i++) {
        if (bindings[i].does == wanted) bits |= 1U << i;
    }
    return bits;
}

static double way(uint32_t down, deed forth, deed back) {
    return (double)((down & bits_of_deed(forth)) != 0) - (double)((down & bits_of_deed(back)) != 0);
}

double ens_wrap_angle(double radians) {
    return radians - 2 * ENS_PI * floor(radians / (2 * ENS_PI) + 0.5);
}

static void look(ens_controls *controls, double leftward, double upward) {
    if (!isfinite(leftward) || !isfinite(upward)) return;
    if (leftward != 0) controls->yaw = ens_wrap_angle(controls->yaw + leftward);
    controls->pitch = ens_clamp(controls->pitch + upward, -STEEPEST, STEEPEST);
}

static ens_order order_of(int key) {
    switch (key) {
    case 'v':
    case ENS_PAD_VIEW: return ENS_ORDER_VIEW;
    case 'h':
    case ENS_KEY_F1:
    case ENS_PAD_MENU: return ENS_ORDER_HELP;
    case ENS_KEY_F1 + 4: return ENS_ORDER_SAVE;
    case ENS_KEY_F1 + 8: return ENS_ORDER_LOAD;
    case 'r': return ENS_ORDER_RESPAWN;
    default: return ENS_NO_ORDER;
    }
}

static ens_order press(ens_controls *controls, const ens_event *event) {
    const float *stick = controls->sticks[0];
    /* The platform turns the left stick into these keys too, which would spoil its fine steps. */
    bool is_sticks = event->key >= ENS_PAD_LEFT && event->key <= ENS_PAD_DOWN &&
                     (stick[0] != 0 || stick[1] != 0);
    if (event->is_repeat || is_sticks || event->modifiers & (ENS_CTRL | ENS_ALT)) {
        return ENS_NO_ORDER;
    }
    uint32_t bit = bit_of_key(event->key);
    controls->held |= bit;
    controls->tapped |= bit;
    controls->was_touched |= bit != 0;
    controls->uses_pad = event->key >= ENS_PAD_LEFT;
    if (event->key == ENS_KEY_ESCAPE) controls->has_pointer = false;
    return order_of(event->key);
}

static float lean_of(float value) {
    return isfinite(value) ? fmaxf(-1, fminf(value, 1)) : 0;
}

ens_order ens_controls_take(ens_controls *controls, const ens_event *event, float scale) {
    switch (event->kind) {
    case ENS_EVENT_KEY_DOWN: return press(controls, event);
    case ENS_EVENT_KEY_UP: controls->held &= ~bit_of_key(event->key); break;
    case ENS_EVENT_PRESS:
        controls->has_pointer = controls->was_touched = true;
        controls->uses_pad = false;
        break;
    case ENS_EVENT_MOVE: {
        double turn = controls->has_pointer ? MOUSE_TURN / (scale > 0 ? scale : 1) : 0;
        look(controls, -event->dx * turn, -event->dy * turn);
        break;
    }
    case ENS_EVENT_STICK: {
        float *stick = controls->sticks[event->button != ENS_PRIMARY];
        stick[0] = lean_of(event->dx);
        stick[1] = lean_of(event->dy);
        controls->uses_pad = controls->was_touched = true;
        break;
    }
    case ENS_EVENT_BLUR:
        *controls = (ens_controls){controls->yaw, controls->pitch, .uses_pad = controls->uses_pad,
                                   .was_touched = controls->was_touched};
        break;
    default: break;
    }
    return ENS_NO_ORDER;
}

void ens_controls_turn(ens_controls *controls, double seconds) {
    const float *stick = controls->sticks[1];
    /* Squared, so that a slight lean aims finely. */
    double leftward = way(controls->held, TURN_LEFT, TURN_RIGHT) - stick[0] * fabsf(stick[0]);
    double upward = way(controls->held, LOOK_UP, LOOK_DOWN) - stick[1] * fabsf(stick[1]);
    look(controls, leftward * STEADY_TURN * seconds, upward * STEADY_TURN * seconds * 0.6);
}

/* The simulation acts when it goes down, so a new tap waits for one tick in which it is up. */
static bool take_edge(ens_controls *controls, deed wanted, bool *was_down) {
    uint32_t bits = bits_of_deed(wanted);
    bool is_tapped = controls->tapped & bits;
    *was_down = is_tapped ? !*was_down : (controls->held & bits) != 0;
    if (*was_down) controls->tapped &= ~bits;
    return *was_down;
}

ens_input ens_controls_input(ens_controls *controls) {
    uint32_t down = controls->held | controls->tapped;
    double right = way(down, RIGHT, LEFT) + controls->sticks[0][0];
    double ahead = way(down, FORWARD, BACK) - controls->sticks[0][1];
    ens_sin_cos turn = ens_sin_cos_radians(controls->yaw);
    /* Adding zero leaves no negative zero, which a recording would not keep. */
    ens_input input = {.move_x = right * turn.cos - ahead * turn.sin + 0.0,
                       .move_z = -right * turn.sin - ahead * turn.cos + 0.0,
                       .crouch = (down & bits_of_deed(CROUCH)) != 0,
                       .has_yaw = true,
                       .yaw = controls->yaw + 0.0};
    input.jump = take_edge(controls, JUMP, &controls->jumped);
    input.use = take_edge(controls, USE, &controls->used);
    controls->tapped &= bits_of_deed(JUMP) | bits_of_deed(USE);
    return input;
}
