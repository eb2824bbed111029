/* The picture of the level: it gives the mouse to the camera, or to the tools as a pointer. */
#ifndef ENS_EDITOR_PANELS_VIEWPORT_H
#define ENS_EDITOR_PANELS_VIEWPORT_H

#include "editor/tools/tools.h"
#include "ensemble/editor.h"
#include "ui/ui.h"

typedef enum ens_steering { ENS_NOT_STEERING, ENS_ORBITING, ENS_LOOKING } ens_steering;

typedef struct ens_viewport {
    float x, y; /* of the mouse, in the view's pixels */
    bool is_hovered;
    ens_steering steering;
    ens_button steering_button;
    float steered;         /* pixels since that went down; a click with none opens the menu */
    double grip_depth;     /* of what was under the mouse then, as a part of the view's distance */
    double flight_notches; /* of the wheel, which change the speed of flight */
    int hovered_knob;      /* of the compass */
    bool wants_first_view;
    bool is_placing_by_drag;

    /* What the tools were last told. */
    ens_pointer pointer;
    ens_view pointer_view;

    bool shows_other_world;

    ens_tool_picture picture;
    uint64_t toast_number; /* the line of the log that it shows */
    double toast_until;
} ens_viewport;

void ens_build_viewport(void *user, ens_ui *ui);

/* Shows a place of another world (NULL: the one that scenes are built in), and the tools rest; the
 * mouse still steers the view. A NULL world brings the workspace's back: say so before the other is
 * freed. False if memory runs out, and the workspace's is then shown. */
bool ens_viewport_show(ens_editor *editor, ens_world *world, const char *place);

/* Moves the camera by the keys that are held. False if none is. */
bool ens_fly(ens_editor *editor, double seconds);

const char *ens_viewport_hint(ens_editor *editor);

#endif
