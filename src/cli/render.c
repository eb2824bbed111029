#include "cli/studio.h"

#include "base/math.h"
#include "base/text.h"
#include "cli/outlook.h"

enum { LONGEST_TIME = 3600 };

static const char *const view_names[] = {"iso", "top", "front", "side"};

typedef struct request {
    int width, height;
    size_t view;
    double time;
} request;

/* Returns the end of the digits, or NULL if they are no length of a side. */
static const char *read_side(const char *text, int *side) {
    for (*side = 0; ens_is_digit(*text) && *side <= ENS_MAX_FRAME_SIDE; text++) {
        *side = *side * 10 + (*text - '0');
    }
    return *side >= 1 && *side <= ENS_MAX_FRAME_SIDE ? text : NULL;
}

static bool parse_size(cli_call *call, request *wanted) {
    const char *text = cli_value(call, "--size");
    if (!text) return true;
    const char *end = read_side(text, &wanted->width);
    end = end && ens_lower(*end) == 'x' ? read_side(end + 1, &wanted->height) : NULL;
    return (end && !*end) ||
           cli_wrong_call(call,
                          "--size needs WxH, such as 1920x1080, each from 1 to %d, not \"%s\"",
                          ENS_MAX_FRAME_SIDE, text);
}

static bool parse_request(cli_call *call, request *wanted) {
    *wanted = (request){.width = 1280, .height = 720};
    return cli_check_png_name(call, "-o") && parse_size(call, wanted) &&
           cli_choice(call, "--view", view_names, ENS_COUNT(view_names), &wanted->view) &&
           cli_number(call, "--time", &wanted->time) &&
           ((wanted->time >= 0 && wanted->time <= LONGEST_TIME) ||
            cli_wrong_call(call, "--time must be from 0 to %d seconds", LONGEST_TIME));
}

static void aim(const cli_call *call, const request *wanted, cli_shot *shot) {
    const ens_environment *environment = shot->baseline.environment;
    bool is_orthographic = cli_has(call, "--ortho");
    if (environment && environment->viewpoint.present && !cli_has(call, "--view")) {
        const ens_viewpoint *own = &environment->viewpoint;
        /* About what the default lens sees at the target. */
        double height = ens_vec3_length(ens_vec3_sub(own->eye, own->target));
        shot->camera =
            (ens_camera){own->eye, own->target, .ortho_height = is_orthographic * height};
        return;
    }
    const ens_vec3 eyes[ENS_COUNT(view_names)] = {CLI_ISO_EYE, {0, 1, 0}, {0, 0, 1}, {1, 0, 0}};
    shot->camera = (ens_camera){
        .eye = eyes[wanted->view], .fov = CLI_FRAMING_FOV, .ortho_height = is_orthographic};
    shot->finds_a_view = !is_orthographic && !cli_has(call, "--view");
    shot->frames_everything = true;
}

static void take_picture(cli_call *call, const request *wanted, ens_world *world) {
    ens_feed *feed = ens_feed_make(world, NULL);
    ens_feed_update update;
    if (ens_feed_next(feed, &update, &call->report)) {
        cli_shot shot = {update.catalog, update.envelope, .width = wanted->width,
                         .height = wanted->height};
        if (cli_count_scenery(&update.envelope) > 0) {
            shot.world = world;
            shot.feed = feed;
        }
        aim(call, wanted, &shot);
        /* Fog is set for the level's own camera, and would hide a view from farther away. */
        ens_environment clear_air;
        if (cli_has(call, "--view") && shot.baseline.environment) {
            clear_air = *shot.baseline.environment;
            clear_air.fog.present = false;
            shot.baseline.environment = &clear_air;
        }
        cli_progress(call, "drawing");
        cli_studio studio = {.call = call};
        ens_pixels pixels = cli_studio_shoot(&studio, &shot);
        cli_studio_close(&studio);
        if (pixels.rgba) cli_save_png(call, cli_value(call, "-o"), &pixels);
        ens_pixels_free(&pixels);
    }
    ens_feed_free(feed);
}

static void run_render(cli_call *call) {
    request wanted;
    if (!parse_request(call, &wanted)) return;
    ens_world *world = ens_world_make(NULL);
    if (!world) {
        ens_report_out_of_memory(&call->report);
        return;
    }
    ens_level *level = cli_load(call, call->operands[0]);
    ens_scene *scene = cli_build(call, level, ens_world_host(world));
    if (scene) {
        ens_advance(scene, wanted.time);
        take_picture(call, &wanted, world);
    }
    ens_dispose(scene);
    ens_world_free(world);
    ens_unload(level);
}

const cli_command cli_render = {
    .name = "render",
    .operands = "FILE",
    .summary = "Draw a level into a PNG, with no display.",
    .details =
        "It uses the level's own camera and lights. With no camera, or with --view, it frames\n"
        "every mesh; with no lights, it brings its own. A level with errors is still drawn,\n"
        "with a box for each missing mesh.",
    .example = "render level.json -o map.png --view top --ortho --size 1024x1024",
    .options =
        (const cli_option[]){
            {"-o", "OUT.png", "the picture to write", .is_required = true},
            {"--size", "WxH", .help = "in pixels; 1280x720 by default"},
            {"--view", "VIEW", .help = "iso, top (north up), front (along -Z) or side (along -X)"},
            {"--ortho", .help = "no perspective"},
            {"--time", "SECONDS", .help = "let clips, spins and waves run for this long first"},
            {0},
        },
    .shared_options = CLI_BUILDS,
    .run = run_render,
};
