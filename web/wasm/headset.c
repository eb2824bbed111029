/* A frame in a headset, from the numbers that ../lib/headset.js reads out of WebXR. */
#include "platform/page/page.h"

/* `numbers` has the head's pose; for each eye a pose, a frustum and a viewport; and for the main
 * hand and the off hand whether it is tracked, two poses, the buttons and the stick. A pose is a
 * place and a quaternion. True if the app would leave the headset. */
ENS_EXPORTED bool web_headset_frame(ens_page *page, const double *numbers, uint32_t framebuffer,
                                    int width, int height, double time);

static double take(const double **next) {
    return *(*next)++;
}

static ens_pose take_pose(const double **next) {
    const double *at = *next;
    *next += 7;
    return (ens_pose){{at[0], at[1], at[2]}, {at[3], at[4], at[5], at[6]}, {1, 1, 1}};
}

static void take_eye(const double **next, ens_headset_eye *eye) {
    eye->pose = take_pose(next);
    for (size_t i = 0; i < 4; i++) eye->frustum[i] = take(next);
    eye->x = (int)take(next);
    eye->y = (int)take(next);
    eye->width = (int)take(next);
    eye->height = (int)take(next);
}

static void take_controller(const double **next, ens_controller *controller) {
    controller->is_tracked = take(next) != 0;
    controller->ray = take_pose(next);
    controller->grip = take_pose(next);
    controller->buttons = (unsigned)take(next);
    controller->stick_x = take(next);
    controller->stick_y = take(next);
}

bool web_headset_frame(ens_page *page, const double *numbers, uint32_t framebuffer, int width,
                       int height, double time) {
    const ens_app *app = ens_page_app(page);
    if (!app) return true;
    ens_headset headset = {.head = take_pose(&numbers)};
    take_eye(&numbers, &headset.eyes[0]);
    take_eye(&numbers, &headset.eyes[1]);
    take_controller(&numbers, &headset.main_hand);
    take_controller(&numbers, &headset.off_hand);
    ens_screen screen = {width, height, 1, time, framebuffer, &headset};
    ens_app_wish wish = app->frame(app->user, &screen);
    return wish.leave_headset;
}
