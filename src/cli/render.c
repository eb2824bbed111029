#include "cli/studio.h"

#include "base/math.h"
#include "base/text.h"
#include "cli/backdrop.h"
#include "cli/markers.h"
#include "kit/png.h"
#include "play/outlook.h"
#include "world/live/live.h"
#include "world/primitives.h"

enum { LONGEST_TIME = 3600, SITE_RADIUS = 50 };

static const char *const view_names[] = {"iso", "top", "front", "side"};

typedef struct request {
    int width, height;
    size_t view;
    double time;
} request;

/* What is drawn: a level's scene, or a place of a world, which may have a scene too. */
typedef struct subject {
    ens_world *world;
    ens_scene *scene;
    const ens_live *live;
    const ens_doc_place *place;
} subject;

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
    const ens_vec3 eyes[ENS_COUNT(view_names)] = {ENS_ISO_EYE, {0, 1, 0}, {0, 0, 1}, {1, 0, 0}};
    shot->camera = (ens_camera){
        .eye = eyes[wanted->view], .fov = ENS_FRAMING_FOV, .ortho_height = is_orthographic};
    shot->finds_a_view = !is_orthographic && !cli_has(call, "--view");
    shot->frames_everything = true;
}

static ens_draw box_draw(size_t id, const ens_mat4 *matrix, ens_bounds bounds) {
    ens_pose pose = {ens_vec3_scale(ens_vec3_add(bounds.min, bounds.max), 0.5), ENS_QUAT_IDENTITY,
                     ens_vec3_sub(bounds.max, bounds.min)};
    ens_mat4 box = ens_mat4_from_pose(&pose);
    return (ens_draw){.id = id, .geometry = "box", .matrix = ens_mat4_mul_affine(matrix, &box)};
}

/* The ground around its origin, for a level that has nothing to frame. */
static ens_bounds site_of(cli_call *call, const ens_scene *scene) {
    ens_vec3 at = {0}, reach = {SITE_RADIUS, 1, SITE_RADIUS};
    cli_vec3(call, "--at", &at);
    at.y = ens_scene_placement(scene).y;
    return (ens_bounds){ens_vec3_sub(at, reach), ens_vec3_add(at, reach)};
}

/* Boxes for the objects of a place that no piece stands for. Returns how many. */
static size_t box_objects(const subject *shown, ens_draw *boxes, ens_bounds *whole) {
    size_t count = 0;
    for (size_t i = 0; shown->place && i < shown->place->object_count; i++) {
        size_t index = shown->place->first_object + i;
        const ens_doc_object *object = &shown->live->doc->objects[index];
        if (object->mesh == ENS_DOC_NO_MESH || object->is_flat || !object->visible ||
            ens_hosted_at(shown->world, shown->live->entities[index].slot).is_scenes) {
            continue;
        }
        ens_bounds bounds = ens_object_bounds(shown->live->doc, object);
        if (ens_bounds_is_empty(bounds)) continue;
        boxes[count] = box_draw(count, &object->matrix, bounds);
        count++;
        *whole = ens_bounds_union(*whole, ens_bounds_transform(&object->matrix, bounds));
    }
    return count;
}

/* Frames boxes in the place of the level's meshes and markers, and so leaves the backdrop out. */
static bool frame_level(cli_studio *studio, const subject *shown, const cli_overlay *markers,
                        cli_shot *shot) {
    ens_scene *scene = shown->scene;
    size_t most = ens_piece_count(scene) + 2 * markers->strokes.count;
    if (shown->place) most += shown->place->object_count;
    ens_draw *boxes = ENS_NEW(&studio->call->arena, ens_draw, most + 1);
    if (!boxes) return false;
    ens_bounds whole = ENS_BOUNDS_EMPTY;
    size_t count = box_objects(shown, boxes, &whole);
    for (size_t i = 0; i < ens_piece_count(scene); i++) {
        ens_piece_info piece = ens_describe(scene, ens_piece_at(scene, i));
        if (!piece.mesh || ens_bounds_is_empty(piece.mesh->bounds)) continue;
        bool is_refused = piece.node.id == 0;
        if (is_refused || ens_mat4_determinant(&piece.matrix) == 0) continue;
        boxes[count] = box_draw(count, &piece.matrix, piece.mesh->bounds);
        count++;
        whole = ens_bounds_union(whole, ens_bounds_transform(&piece.matrix, piece.mesh->bounds));
    }
    for (size_t i = 0; i < markers->strokes.count; i++) {
        ens_bounds_add(&whole, markers->strokes.items[i].from);
        ens_bounds_add(&whole, markers->strokes.items[i].to);
    }
    /* Room around each marker, for its arrow and its label. */
    double extent = ens_vec3_length(ens_vec3_sub(whole.max, whole.min));
    double room = extent > 0 ? extent / 60 : 1;
    for (size_t i = 0; i < 2 * markers->strokes.count; i++, count++) {
        const cli_stroke *stroke = &markers->strokes.items[i / 2];
        ens_vec3 end = i % 2 ? stroke->to : stroke->from, corner = {room, room, room};
        ens_bounds bounds = {ens_vec3_sub(end, corner), ens_vec3_add(end, corner)};
        boxes[count] = box_draw(count, &ENS_MAT4_IDENTITY, bounds);
    }
    if (count == 0) boxes[count++] = box_draw(0, &ENS_MAT4_IDENTITY, site_of(studio->call, scene));
    cli_shot stand_in = *shot;
    ens_geometry box = {"box", ens_placeholder_box()};
    stand_in.catalog = (ens_geometry_catalog){&box, 1};
    stand_in.baseline = (ens_envelope){.draws = boxes, .draw_count = count};
    if (!cli_studio_frame(studio, &stand_in)) return false;
    shot->camera = stand_in.camera;
    shot->frames_everything = false;
    return true;
}

/* Gives the shot a baseline from a feed that is new. */
static bool stage_world(cli_call *call, ens_feed *feed, cli_shot *shot) {
    ens_feed_update update;
    if (!ens_feed_next(feed, &update, &call->report)) return false;
    shot->catalog = update.catalog;
    shot->baseline = update.envelope;
    /* Fog is set for the level's own camera, and would hide a view from farther away. */
    if (!cli_has(call, "--view") || !update.envelope.environment) return true;
    ens_environment *clear_air =
        ens_arena_copy(&call->arena, update.envelope.environment, 1, sizeof *clear_air);
    if (!clear_air) return false;
    clear_air->fog.present = false;
    shot->baseline.environment = clear_air;
    return true;
}

static void add_markers(cli_overlay *markers, const subject *shown) {
    if (!cli_has(markers->call, "--markers")) return;
    cli_add_markers(markers, shown->scene, shown->live ? shown->live->doc : NULL, shown->place);
}

/* Markers are framed by their places alone; their sizes then follow from the camera. */
static bool find_camera(cli_studio *studio, const subject *shown, cli_shot *shot) {
    cli_call *call = studio->call;
    cli_overlay markers = {.call = call};
    add_markers(&markers, shown);
    bool is_found = markers.strokes.count > 0 || cli_backdrop_scene(call)
                        ? frame_level(studio, shown, &markers, shot)
                        : cli_studio_frame(studio, shot);
    cli_overlay_free(&markers);
    return is_found;
}

static void shoot(cli_studio *studio, const subject *shown, cli_shot *shot) {
    cli_call *call = studio->call;
    cli_overlay markers = {.call = call};
    cli_overlay_aim(&markers, shot);
    add_markers(&markers, shown);
    ens_pixels pixels = {0};
    if (markers.strokes.count == 0 || cli_overlay_stage(&markers, shot)) {
        pixels = cli_studio_shoot(studio, shot);
    }
    cli_studio_close(studio);
    if (pixels.rgba) {
        cli_overlay_paint(&markers, &pixels);
        ens_save_png(NULL, cli_value(call, "-o"), &pixels, &call->report);
    }
    ens_pixels_free(&pixels);
    cli_overlay_free(&markers);
}

static void take_picture(cli_call *call, const request *wanted, const subject *shown) {
    ens_landscape land = {shown->world, shown->place ? shown->place->id : NULL};
    cli_progress(call, "drawing");
    cli_studio studio = {.call = call};
    if (shown->live)
        studio.max_geometry_bytes = ens_doc_limits(shown->live->doc->info.limits)->gpu_bytes;
    cli_shot shot = {.width = wanted->width, .height = wanted->height};
    ens_feed *feed = ens_feed_make(shown->world, land.place);
    bool is_ready = stage_world(call, feed, &shot);
    aim(call, wanted, &shot);
    if (is_ready && shot.frames_everything) {
        if (ens_count_scenery(&shot.baseline) > 0) shot.land = land;
        is_ready = find_camera(&studio, shown, &shot);
    }
    if (is_ready && shot.land.world) {
        /* The land again, in the detail that suits that camera. */
        ens_feed_free(feed);
        feed = ens_feed_make(shown->world, land.place);
        ens_feed_focus(feed, shot.camera.eye, shot.camera.target);
        is_ready = stage_world(call, feed, &shot);
    }
    if (is_ready) shoot(&studio, shown, &shot);
    cli_studio_close(&studio);
    ens_feed_free(feed);
}

static void render_level(cli_call *call, const request *wanted, ens_level *level) {
    if (cli_has(call, "--place")) {
        cli_wrong_call(call, "--place is for a world document, and %s is an ensemble",
                       call->operands[0]);
        return;
    }
    subject shown = {.world = ens_world_make(NULL)};
    if (!shown.world) {
        ens_report_out_of_memory(&call->report);
        return;
    }
    shown.scene = cli_build(call, level, ens_world_host(shown.world));
    if (shown.scene) {
        ens_advance(shown.scene, wanted->time);
        ens_advance(cli_backdrop_scene(call), wanted->time);
        take_picture(call, wanted, &shown);
    }
    ens_dispose(shown.scene);
    cli_close_backdrop(call);
    ens_world_free(shown.world);
}

static void render_world(cli_call *call, const request *wanted) {
    const char *place = NULL;
    ens_live *live = cli_open_world(call, call->operands[0], &place);
    if (!live) return;
    ens_live_advance(live, wanted->time);
    subject shown = {live->world, ens_live_scene(live, place), live,
                     &live->doc->places[ens_map_get(&live->doc->place_by_id, place)]};
    take_picture(call, wanted, &shown);
    ens_live_close(live);
}

static void run_render(cli_call *call) {
    request wanted;
    if (!parse_request(call, &wanted)) return;
    ens_level *level = cli_load(call, call->operands[0]);
    if (level) {
        render_level(call, &wanted, level);
    } else if (cli_found_a_world(call)) {
        render_world(call, &wanted);
    }
    ens_unload(level);
}

const cli_command cli_render = {
    .name = "render",
    .operands = "FILE",
    .summary = "Draw a level or a world into a PNG, with no display.",
    .details =
        "It uses the level's own camera and lights. With no camera, or with --view, it frames\n"
        "every mesh; with no lights, it brings its own. A level with errors is still drawn,\n"
        "with a box for each missing mesh.",
    .example = "render level.json -o map.png --view top --ortho --size 1024x1024",
    .options =
        (const cli_option[]){
            {"-o", "OUT.png", "the picture to write", .is_required = true},
            {"--place", "ID", .help = "of a world document; its start by default"},
            {"--size", "WxH", .help = "in pixels; 1280x720 by default"},
            {"--view", "VIEW", .help = "iso, top (north up), front (along -Z) or side (along -X)",
             .choices = "iso top front side"},
            {"--ortho", .help = "no perspective"},
            {"--time", "SECONDS", .help = "let clips, spins and waves run for this long first"},
            {"--markers", .help = "show points, zones, paths, links and lamps with no mesh"},
            {0},
        },
    .shared_options = CLI_BUILDS,
    .run = run_render,
};
