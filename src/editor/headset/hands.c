/* What the controllers' buttons and sticks do. cards.c tells the user, and must agree. */
#include "editor/headset/inside.h"

/* A stick counts as leaning from the first of these on, until it is back within the second. */
#define STICK_LEANS 0.6
#define STICK_RESTS 0.3

#define TURN_DEGREES 30.0
#define NOTCHES_A_SECOND 10.0
#define DOUBLINGS_A_SECOND 1.2

/* Pulling a trigger shakes the hand. So the ray stays where it was, from then until a double click
 * could have come, unless the hand goes farther than this. */
#define SHAKE_DEGREES 1.2
#define SHAKE_METRES 0.012
#define STEADY_SECONDS 0.4

/* One grip waits so long for the other, before it takes a piece. */
#define GRAB_SECONDS 0.15

/* ---- Reading them ---- */

static bool holds(const ens_hand *hand, ens_controller_button button) {
    return hand->now.buttons & (unsigned)button;
}

static bool presses(const ens_hand *hand, ens_controller_button button) {
    return holds(hand, button) && !(hand->before.buttons & (unsigned)button);
}

static ens_lean lean_of(const ens_controller *controller) {
    double x = controller->stick_x, y = controller->stick_y;
    if (hypot(x, y) < STICK_LEANS) return ENS_AT_REST;
    if (fabs(x) > fabs(y)) return x < 0 ? ENS_LEANS_LEFT : ENS_LEANS_RIGHT;
    return y < 0 ? ENS_LEANS_AWAY : ENS_LEANS_BACK;
}

/* What is already held when a controller is found does nothing. */
static void read_hand(ens_hand *hand, const ens_controller *controller) {
    hand->before = hand->now;
    hand->now = controller->is_tracked ? *controller : (ens_controller){0};
    if (!hand->before.is_tracked) {
        hand->spent = hand->now.buttons;
        hand->is_stick_spent = true;
    }
    hand->spent &= hand->now.buttons;
    hand->now.buttons &= ~hand->spent;

    if (hypot(hand->now.stick_x, hand->now.stick_y) < STICK_RESTS) {
        hand->lean = ENS_AT_REST;
        hand->is_stick_spent = false;
    }
    hand->has_leant = !hand->lean && !hand->is_stick_spent && lean_of(&hand->now);
    if (hand->has_leant) hand->lean = lean_of(&hand->now);
}

static double sideways(const ens_hand *hand) {
    if (!hand->has_leant) return 0;
    return hand->lean == ENS_LEANS_LEFT ? 1 : hand->lean == ENS_LEANS_RIGHT ? -1 : 0;
}

static double forwards(const ens_hand *hand) {
    bool is_lengthwise = hand->lean == ENS_LEANS_AWAY || hand->lean == ENS_LEANS_BACK;
    return is_lengthwise ? -ens_clamp(hand->now.stick_y, -1, 1) : 0;
}

/* ---- Letting go ---- */

static void spend(ens_hand *hand) {
    hand->spent |= hand->now.buttons;
    hand->now.buttons = 0;
}

static bool is_busy(const ens_editor *editor) {
    return editor->studio.ray.buttons || editor->wearer.hold == ENS_HOLDS_PIECE;
}

static void send_key(ens_editor *editor, int key) {
    double time = editor->studio.screen.time;
    ens_studio_event(editor, &(ens_event){ENS_EVENT_KEY_DOWN, time, .key = key});
    ens_studio_event(editor, &(ens_event){ENS_EVENT_KEY_UP, time, .key = key});
}

void ens_let_go(ens_editor *editor) {
    ens_wearer *wearer = &editor->wearer;
    if (ens_tools_is_dragging(editor->tools)) ens_tools_cancel(editor->tools);
    if (is_busy(editor)) {
        ens_tools_point(editor->tools, &editor->view, &(ens_pointer){0});
        ens_studio_event(editor, &(ens_event){ENS_EVENT_BLUR, .time = editor->studio.screen.time});
    }
    wearer->hold = ENS_HOLDS_NOTHING;
    wearer->arc.hand = NULL;
    for (size_t i = 0; i < ENS_HANDS; i++) spend(&wearer->hands[i]);
}

static void read_hands(ens_editor *editor, const ens_headset *headset) {
    ens_wearer *wearer = &editor->wearer;
    ens_hand *lead = &wearer->hands[ENS_MAIN_HAND], *off = &wearer->hands[ENS_OFF_HAND];
    read_hand(lead, wearer->swaps_hands ? &headset->off_hand : &headset->main_hand);
    read_hand(off, wearer->swaps_hands ? &headset->main_hand : &headset->off_hand);
    if (lead->before.is_tracked && !lead->now.is_tracked) ens_let_go(editor);
    if (wearer->arc.hand && !wearer->arc.hand->now.is_tracked) wearer->arc.hand = NULL;

    /* A lone controller becomes the main one by its trigger. */
    wearer->wants_swap |= !lead->now.is_tracked && presses(off, ENS_CONTROLLER_TRIGGER);
    if (!wearer->wants_swap) return;
    ens_let_go(editor);
    ens_hand former = *lead;
    *lead = *off;
    *off = former;
    wearer->swaps_hands = !wearer->swaps_hands;
    wearer->wants_swap = false;
}

/* ---- The ray ---- */

static void steady_aim(ens_wearer *wearer, double time) {
    const ens_hand *lead = &wearer->hands[ENS_MAIN_HAND];
    ens_station now = ens_station_of(&lead->now.ray);
    double cosine = ens_vec3_dot(ens_way_of(now), ens_way_of(wearer->aim));
    bool has_left = cosine < ens_sin_cos_degrees(SHAKE_DEGREES).cos ||
                    ens_distance(now.at, wearer->aim.at) > SHAKE_METRES;
    bool is_pulled = holds(lead, ENS_CONTROLLER_TRIGGER) || holds(lead, ENS_CONTROLLER_LOWER);
    bool was_pulled = lead->before.buttons & (ENS_CONTROLLER_TRIGGER | ENS_CONTROLLER_LOWER);
    if (has_left || (!was_pulled && time >= wearer->steady_until)) {
        wearer->aim = now;
        wearer->steady_until = 0;
    }
    if (is_pulled && (!was_pulled || wearer->steady_until > 0)) {
        wearer->steady_until = time + STEADY_SECONDS;
    }
    if (was_pulled && wearer->steady_until == 0) wearer->aim = now;
}

static unsigned modifiers_of(const ens_wearer *wearer) {
    return holds(&wearer->hands[ENS_OFF_HAND], ENS_CONTROLLER_TRIGGER) ? ENS_SHIFT : 0;
}

static ens_pointer grip_pointer(const ens_editor *editor) {
    const ens_hand *lead = &editor->wearer.hands[ENS_MAIN_HAND];
    ens_station hand = ens_in_world(editor, ens_station_of(&lead->now.ray));
    return (ens_pointer){.is_present = true,
                         .from = hand.at,
                         .direction = ens_way_of(hand),
                         .buttons = holds(lead, ENS_CONTROLLER_GRIP) ? 1U << ENS_MIDDLE : 0,
                         .modifiers = modifiers_of(&editor->wearer),
                         .time = editor->studio.screen.time,
                         .is_tracked = true,
                         .rotation = hand.rotation};
}

static bool has_scene_in_hand(const ens_editor *editor) {
    return !editor->studio.boards.pointed && editor->documents.dialog == ENS_NO_DIALOG &&
           ens_workspace_scene(editor->workspace) && !editor->viewport.shows_other_world;
}

/* As a right click does: it ends a tool, or asks about what is under the ray. */
static void open_menu(ens_editor *editor) {
    if (ens_tools_cancel(editor->tools)) return;
    ens_item item = ens_tools_hovered(editor->tools);
    if (item.kind && !ens_is_selected(editor->workspace, item)) {
        ens_select(editor->workspace, (ens_item_list){&item, 1}, ENS_SELECT_ONLY);
    }
    ens_open_context_board(editor);
}

static void point(ens_editor *editor, double notches) {
    ens_wearer *wearer = &editor->wearer;
    ens_hand *lead = &wearer->hands[ENS_MAIN_HAND];
    if (presses(lead, ENS_CONTROLLER_LOWER) && has_scene_in_hand(editor) &&
        !ens_tools_wants_secondary(editor->tools)) {
        lead->spent |= ENS_CONTROLLER_LOWER;
        lead->now.buttons &= ~lead->spent;
        open_menu(editor);
    }
    ens_board_ray ray = {.modifiers = modifiers_of(wearer), .time = editor->studio.screen.time};
    if (lead->now.is_tracked && !wearer->arc.hand && wearer->hold != ENS_HOLDS_WORLD) {
        ray.origin = wearer->aim.at;
        ray.direction = ens_way_of(wearer->aim);
        ray.buttons = (holds(lead, ENS_CONTROLLER_TRIGGER) ? 1U << ENS_PRIMARY : 0) |
                      (holds(lead, ENS_CONTROLLER_LOWER) ? 1U << ENS_SECONDARY : 0);
        ray.wheel.y = (float)notches;
    }
    ens_studio_point(editor, &ray);
}

static void measure_ray(ens_editor *editor) {
    const ens_studio *studio = &editor->studio;
    if (studio->boards.pointed && !studio->is_placing_by_drag) {
        editor->wearer.reach = studio->boards.grip_distance;
    } else {
        editor->wearer.reach = ens_tools_reach(editor->tools) / studio->room.scale.x;
    }
}

/* ---- Grips ---- */

static void drag_world(ens_editor *editor) {
    ens_vec3 before[ENS_HANDS], now[ENS_HANDS];
    size_t count = 0;
    for (size_t i = 0; i < ENS_HANDS; i++) {
        const ens_hand *hand = &editor->wearer.hands[i];
        if (!holds(hand, ENS_CONTROLLER_GRIP) || presses(hand, ENS_CONTROLLER_GRIP)) continue;
        before[count] = hand->before.grip.at;
        now[count++] = hand->now.grip.at;
    }
    if (count > 0) ens_drag_world(editor, before, now, count);
}

static void use_grips(ens_editor *editor) {
    ens_wearer *wearer = &editor->wearer;
    const ens_hand *lead = &wearer->hands[ENS_MAIN_HAND];
    bool has_main = holds(lead, ENS_CONTROLLER_GRIP);
    bool has_off = holds(&wearer->hands[ENS_OFF_HAND], ENS_CONTROLLER_GRIP);
    if (is_busy(editor) || wearer->arc.hand) return;
    if (!wearer->hold && presses(lead, ENS_CONTROLLER_GRIP)) {
        wearer->hold = has_scene_in_hand(editor) ? ENS_MAY_GRAB : ENS_HOLDS_WORLD;
        wearer->grip_pointer = grip_pointer(editor);
    }
    if (has_off) wearer->hold = ENS_HOLDS_WORLD;
    double waited = editor->studio.screen.time - wearer->grip_pointer.time;
    if (wearer->hold == ENS_MAY_GRAB && (waited >= GRAB_SECONDS || !has_main)) {
        bool has_piece = ens_workspace_scene(editor->workspace) &&
                         ens_tools_grab(editor->tools, &editor->view, &wearer->grip_pointer);
        wearer->hold = has_piece ? ENS_HOLDS_PIECE : ENS_HOLDS_WORLD;
    }
    if (wearer->hold != ENS_HOLDS_WORLD) return;
    drag_world(editor);
    if (!has_main && !has_off) wearer->hold = ENS_HOLDS_NOTHING;
}

static void carry_piece(ens_editor *editor, double seconds) {
    ens_hand *lead = &editor->wearer.hands[ENS_MAIN_HAND];
    ens_tools_adjust_grab(editor->tools, exp2(forwards(lead) * DOUBLINGS_A_SECOND * seconds),
                          sideways(lead) * ens_tools_options(editor->tools)->angle_step);
    ens_pointer pointer = grip_pointer(editor);
    ens_tools_point(editor->tools, &editor->view, &pointer);
    if (pointer.buttons) return;
    editor->wearer.hold = ENS_HOLDS_NOTHING;
    spend(lead);
}

/* ---- Sticks and buttons ---- */

static void travel(ens_editor *editor, ens_hand *hand) {
    ens_arc *arc = &editor->wearer.arc;
    bool is_free = !is_busy(editor) && !editor->wearer.hold && !arc->hand;
    if (is_free && sideways(hand) != 0) ens_turn_room(editor, sideways(hand) * TURN_DEGREES);
    if (is_free && hand->has_leant && hand->lean == ENS_LEANS_AWAY) arc->hand = hand;
    if (arc->hand != hand) return;
    if (hand->lean) {
        ens_throw_arc(editor, ens_station_of(&hand->now.ray), arc);
        return;
    }
    arc->hand = NULL;
    if (arc->can_land) ens_teleport(editor, arc->points[arc->count - 1]);
}

/* The main hand's serves what that hand is on or holds, if anything. Returns a wheel's notches. */
static double use_sticks(ens_editor *editor, double seconds) {
    ens_wearer *wearer = &editor->wearer;
    ens_hand *lead = &wearer->hands[ENS_MAIN_HAND];
    travel(editor, &wearer->hands[ENS_OFF_HAND]);
    if (editor->studio.boards.pointed && wearer->arc.hand != lead) {
        return forwards(lead) * NOTCHES_A_SECOND * seconds;
    }
    if (ens_tools_placing(editor->tools) && sideways(lead) != 0) {
        ens_tools_turn(editor->tools,
                       sideways(lead) * ens_tools_options(editor->tools)->angle_step);
    } else {
        travel(editor, lead);
    }
    return 0;
}

static void use_buttons(ens_editor *editor) {
    ens_wearer *wearer = &editor->wearer;
    const ens_hand *lead = &wearer->hands[ENS_MAIN_HAND], *off = &wearer->hands[ENS_OFF_HAND];
    bool is_free = !is_busy(editor) && !wearer->hold && !wearer->arc.hand;
    if (presses(lead, ENS_CONTROLLER_UPPER)) {
        if (is_free) send_key(editor, ENS_KEY_ESCAPE);
        ens_let_go(editor);
    }
    if (!is_free) return;
    if (presses(off, ENS_CONTROLLER_STICK)) ens_gather_boards(editor, editor->studio.head);
    if (presses(lead, ENS_CONTROLLER_STICK)) {
        (ens_is_life_size(editor) ? ens_go_to_table : ens_go_life_size)(editor);
    }
    bool undoes = presses(off, ENS_CONTROLLER_LOWER), redoes = presses(off, ENS_CONTROLLER_UPPER);
    if (editor->documents.dialog != ENS_NO_DIALOG || undoes == redoes) return;
    ens_focus_board(editor, NULL); /* so that a field commits first */
    ens_do(editor, undoes ? ENS_DO_UNDO : ENS_DO_REDO);
}

void ens_use_hands(ens_editor *editor, const ens_headset *headset, double seconds) {
    read_hands(editor, headset);
    ens_pin_to_off_hand(editor);
    steady_aim(&editor->wearer, editor->studio.screen.time);
    use_buttons(editor);
    use_grips(editor);
    double notches = use_sticks(editor, seconds);
    if (editor->wearer.hold == ENS_HOLDS_PIECE) {
        carry_piece(editor, seconds);
    } else if (editor->wearer.hold != ENS_MAY_GRAB) {
        point(editor, notches);
    }
    measure_ray(editor);
}
