#include "orbit.h"

#include "base/math.h"
#include "base/report.h"
#include "world/state.h"

/* In degrees: for a drag over the picture's height, for a key, and for a second of a stick. */
#define DRAG_TURN 180.0
#define KEY_TURN 5.0
#define STICK_TURN 120.0
#define STEEPEST 89.0

#define DEFAULT_FOV 50.0
#define ZOOM_A_NOTCH 0.15
#define STICK_NOTCHES 8.0
#define NEAREST 0.01
#define FARTHEST 1e6
#define LONGEST_FRAME 0.25

/* ---- Its life ---- */

bool web_orbit_open_level(web_orbit *orbit, ens_level *level, ens_report *report) {
    orbit->world = ens_world_make(NULL);
    if (!orbit->world) return ens_report_out_of_memory(report);
    orbit->place = ENS_SCENE_PLACE;
    orbit->scene =
        ens_build(level, &(ens_build_desc){.host = ens_world_host(orbit->world)}, report);
    return orbit->scene != NULL;
}

bool web_orbit_open_world(web_orbit *orbit, ens_world_doc *doc, const ens_live_desc *desc,
                          const char *place, ens_report *report) {
    orbit->live = ens_live_open(doc, desc, report);
    if (!orbit->live) return false;
    orbit->world = ens_live_world(orbit->live);
    orbit->place = place ? place : ens_world_doc_describe(doc).start;
    return true;
}

void web_orbit_close(web_orbit *orbit) {
    ens_stage_free(&orbit->stage);
    ens_dispose(orbit->scene);
    if (!orbit->live) ens_world_free(orbit->world);
    ens_live_close(orbit->live);
}

/* A camera is fitted to what the renderer holds, before any feed can be told where it is. */
bool web_orbit_start(web_orbit *orbit, ens_renderer *renderer, ens_report *report) {
    ens_feed *feed = ens_feed_make(orbit->world, orbit->place);
    if (!feed) return ens_report_out_of_memory(report);
    ens_feed_update first;
    bool is_installed = ens_feed_next(feed, &first, report) &&
                        ens_renderer_install(renderer, &first.catalog, &first.envelope, report);
    if (is_installed) {
        size_t scenery = ens_count_scenery(&first.envelope);
        orbit->has_land = scenery > 0;
        orbit->has_meshes = scenery < first.envelope.draw_count;
        if (first.envelope.environment) orbit->viewpoint = first.envelope.environment->viewpoint;
    }
    ens_feed_free(feed);
    ens_stage_restart(&orbit->stage);
    return is_installed;
}

/* ---- The camera ---- */

static ens_camera first_camera(const web_orbit *orbit, const ens_renderer *renderer) {
    const ens_viewpoint *own = &orbit->viewpoint;
    if (own->present) return (ens_camera){own->eye, own->target, .fov = DEFAULT_FOV};
    ens_camera camera = {.eye = ENS_ISO_EYE, .fov = ENS_FRAMING_FOV};
    camera = ens_renderer_fit(renderer, camera, orbit->aspect);
    if (!orbit->has_land) return camera;
    ens_landscape land = {orbit->world, orbit->place};
    camera = ens_renderer_fit(renderer, ens_face_the_open(land, camera), orbit->aspect);
    return ens_outlook(land, ens_show_the_horizon(camera), orbit->has_meshes);
}

/* Turns are in degrees, and slides in heights of the picture. */
typedef struct motion {
    double rightward, downward;
    double slide_right, slide_down;
    double notches;
} motion;

static void move_camera(web_orbit *orbit, motion by) {
    double amount = fabs(by.rightward) + fabs(by.downward) + fabs(by.slide_right) +
                    fabs(by.slide_down) + fabs(by.notches);
    if (!(amount > 0) || !isfinite(amount) || orbit->aspect == 0) return;
    ens_camera *camera = &orbit->camera;
    ens_vec3 back = ens_vec3_sub(camera->eye, camera->target);
    double rise = ens_atan2_degrees(back.y, sqrt(back.x * back.x + back.z * back.z));
    ens_sin_cos yaw = ens_sin_cos_degrees(ens_atan2_degrees(back.x, back.z) - by.rightward);
    ens_sin_cos pitch = ens_sin_cos_degrees(ens_clamp(rise + by.downward, -STEEPEST, STEEPEST));
    double zoom = 1 + fabs(by.notches) * ZOOM_A_NOTCH;
    double distance = ens_vec3_length(back) * (by.notches > 0 ? 1 / zoom : zoom);
    distance = ens_clamp(distance, NEAREST, FARTHEST);

    back = (ens_vec3){yaw.sin * pitch.cos, pitch.sin, yaw.cos * pitch.cos};
    ens_vec3 right = {yaw.cos, 0, -yaw.sin}, up = ens_vec3_cross(back, right);
    ens_sin_cos half_lens = ens_sin_cos_degrees(camera->fov / 2);
    double seen = 2 * distance * half_lens.sin / half_lens.cos;
    ens_vec3 slide = ens_vec3_sub(ens_vec3_scale(up, by.slide_down * seen),
                                  ens_vec3_scale(right, by.slide_right * seen));
    camera->target = ens_vec3_add(camera->target, slide);
    camera->eye = ens_vec3_add(camera->target, ens_vec3_scale(back, distance));
    camera->up = (ens_vec3){0};
    orbit->is_moved = true;
}

/* ---- Input ---- */

static void drag(web_orbit *orbit, const ens_event *event) {
    double dx = event->dx / orbit->height, dy = event->dy / orbit->height;
    if (orbit->buttons == 1U << ENS_PRIMARY && !(event->modifiers & ENS_SHIFT)) {
        move_camera(orbit, (motion){.rightward = dx * DRAG_TURN, .downward = dy * DRAG_TURN});
    } else if (orbit->buttons) {
        move_camera(orbit, (motion){.slide_right = dx, .slide_down = dy});
    }
}

static void press_key(web_orbit *orbit, int key) {
    switch (key) {
    case ENS_KEY_LEFT: move_camera(orbit, (motion){.rightward = KEY_TURN}); break;
    case ENS_KEY_RIGHT: move_camera(orbit, (motion){.rightward = -KEY_TURN}); break;
    case ENS_KEY_UP: move_camera(orbit, (motion){.downward = KEY_TURN}); break;
    case ENS_KEY_DOWN: move_camera(orbit, (motion){.downward = -KEY_TURN}); break;
    case '+':
    case '=': move_camera(orbit, (motion){.notches = 1}); break;
    case '-': move_camera(orbit, (motion){.notches = -1}); break;
    case ENS_KEY_HOME:
    case ENS_PAD_BACK:
        orbit->is_moved = false;
        orbit->aspect = 0;
        break;
    default: break;
    }
}

void web_orbit_event(web_orbit *orbit, const ens_event *event) {
    float *stick = orbit->sticks[event->button != ENS_PRIMARY];
    switch (event->kind) {
    case ENS_EVENT_PRESS: orbit->buttons |= 1U << event->button; break;
    case ENS_EVENT_RELEASE: orbit->buttons &= ~(1U << event->button); break;
    case ENS_EVENT_MOVE: drag(orbit, event); break;
    case ENS_EVENT_WHEEL: move_camera(orbit, (motion){.notches = event->dy}); break;
    case ENS_EVENT_KEY_DOWN: press_key(orbit, event->key); break;
    case ENS_EVENT_STICK:
        stick[0] = event->dx;
        stick[1] = event->dy;
        break;
    default: break;
    }
}

/* ---- Frames ---- */

bool web_orbit_feed(web_orbit *orbit, ens_renderer *renderer, const ens_screen *screen,
                    bool is_still, bool *differs, ens_report *report) {
    double seconds = orbit->now > 0 ? ens_clamp(screen->time - orbit->now, 0, LONGEST_FRAME) : 0;
    double aspect = (double)screen->width / screen->height;
    bool is_new_shape = aspect != orbit->aspect;
    orbit->now = screen->time;
    orbit->aspect = aspect;
    orbit->height = (float)screen->height;
    if (is_new_shape && !orbit->is_moved) orbit->camera = first_camera(orbit, renderer);
    const float *left = orbit->sticks[0], *right = orbit->sticks[1];
    move_camera(orbit, (motion){.rightward = -right[0] * STICK_TURN * seconds,
                                .downward = -right[1] * STICK_TURN * seconds,
                                .slide_right = -left[0] * seconds,
                                .notches = -left[1] * STICK_NOTCHES * seconds});
    if (!is_still) {
        orbit->time += seconds;
        ens_advance(orbit->scene, seconds);
        ens_live_advance(orbit->live, seconds);
    }
    ens_stage_frame frame = {orbit->world, orbit->place, orbit->camera,
                             .ticks = 1,   .between = 1, .time = orbit->time};
    return ens_stage_update(&orbit->stage, renderer, &frame, differs, report);
}
