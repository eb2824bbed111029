#include "editor/painter.h"

#include "base/math.h"
#include "base/report.h"
#include "world/view.h"

enum { STILL_WIDTH = 1920 };

/* Behind a level with no sky. A fog with no density only colours the background. */
static const ens_fog dark_void = {
    .present = true, .mode = ENS_FOG_EXP, .color = {0.042, 0.045, 0.052}};

struct ens_painter {
    ens_allocator alloc;
    ens_workspace *workspace;
    ens_renderer *renderer;
    ens_feed *feed;
    ens_feed *other_feed; /* while another world is shown */
    ens_viewpoint viewpoint;
    ens_texture texture;
    int width, height;

    /* What the texture shows. */
    bool is_scene_stale;
    bool shows_fog;
    ens_camera camera;
    ens_look look;
    ens_revisions revisions;
    double time, fed_time;
    ens_draw_ids outlined;
    uint64_t overlay_hash;
};

ens_painter *ens_painter_make(ens_workspace *workspace, const ens_services *services,
                              ens_report *report) {
    ens_allocator alloc = ens_workspace_env(workspace)->alloc;
    ens_painter *painter = ens_alloc_zeroed(&alloc, 1, sizeof *painter);
    if (!painter) {
        ens_report_out_of_memory(report);
        return NULL;
    }
    ens_renderer_desc desc = {services->get_proc, services->user, .alloc = alloc};
    painter->alloc = alloc;
    painter->workspace = workspace;
    painter->shows_fog = true; /* as the editor does at first, which spares a second baseline */
    painter->renderer = ens_renderer_make(&desc, report);
    painter->feed = ens_feed_make(ens_workspace_world(workspace), NULL);
    if (painter->renderer && (painter->feed || ens_report_out_of_memory(report))) return painter;
    ens_painter_free(painter);
    return NULL;
}

void ens_painter_free(ens_painter *painter) {
    if (!painter) return;
    ens_allocator alloc = painter->alloc;
    ens_feed_free(painter->other_feed);
    ens_feed_free(painter->feed);
    ens_renderer_free(painter->renderer);
    ens_array_free(&alloc, &painter->outlined);
    ens_free(&alloc, painter);
}

ens_renderer *ens_painter_renderer(ens_painter *painter) {
    return painter ? painter->renderer : NULL;
}

ens_texture ens_painter_texture(ens_painter *painter, int width, int height) {
    if (!painter) return (ens_texture){0};
    if (width != painter->width || height != painter->height) {
        ens_texture_free(painter->renderer, painter->texture);
        painter->texture = ens_texture_make(painter->renderer, width, height, NULL);
        painter->width = width;
        painter->height = height;
        painter->is_scene_stale = true;
    }
    return painter->texture;
}

bool ens_painter_show(ens_painter *painter, ens_world *world, const char *place) {
    if (!painter || (!world && !painter->other_feed)) return true;
    ens_feed *feed = world ? ens_feed_make(world, place) : NULL;
    ens_feed_free(painter->other_feed);
    ens_feed_restart(painter->feed);
    painter->other_feed = feed;
    painter->is_scene_stale = true;
    return feed || !world;
}

static ens_feed *shown_feed(const ens_painter *painter) {
    return painter->other_feed ? painter->other_feed : painter->feed;
}

static void hide_pieces(ens_painter *painter) {
    ens_scene *scene = ens_workspace_scene(painter->workspace);
    for (size_t i = 0; i < ens_piece_count(scene); i++) {
        ens_piece piece = ens_piece_at(scene, i);
        bool is_hidden = ens_piece_flags(painter->workspace, piece) & ENS_HIDDEN;
        ens_feed_hide(painter->feed, ens_node_entity(ens_describe(scene, piece).node), is_hidden);
    }
}

static void feed_renderer(ens_painter *painter, ens_report *report) {
    ens_feed_update update;
    if (!ens_feed_next(shown_feed(painter), &update, report)) return;
    ens_envelope *envelope = &update.envelope;
    ens_environment environment = {0};
    if (envelope->environment || envelope->kind == ENS_BASELINE) {
        if (envelope->environment) environment = *envelope->environment;
        environment.fog.present &= painter->shows_fog;
        if (!environment.fog.present && !environment.skybox.present) environment.fog = dark_void;
        envelope->environment = &environment;
        if (!painter->other_feed) painter->viewpoint = environment.viewpoint;
    }
    bool is_taken = update.catalog_changed
                        ? ens_renderer_install(painter->renderer, &update.catalog, envelope, report)
                        : ens_renderer_apply(painter->renderer, envelope, report);
    if (!is_taken) ens_feed_restart(shown_feed(painter));
    painter->is_scene_stale |=
        envelope->environment || envelope->draw_count > 0 || envelope->removed_count > 0;
    painter->is_scene_stale |= envelope->time != painter->fed_time;
    painter->fed_time = envelope->time;
}

ens_viewpoint ens_painter_viewpoint(ens_painter *painter) {
    if (!painter) return (ens_viewpoint){0};

    feed_renderer(painter, NULL);
    return painter->viewpoint;
}

static void outline_piece(void *user, ens_piece piece) {
    ens_painter *painter = user;
    ens_node node = ens_describe(ens_workspace_scene(painter->workspace), piece).node;
    ens_feed_draw_ids(painter->feed, ens_node_entity(node), &painter->alloc, &painter->outlined);
}

static void outline_selection(ens_painter *painter) {
    ens_item_list selection = ens_selection(painter->workspace);
    painter->outlined.count = 0;
    for (size_t i = 0; i < selection.count && !painter->other_feed; i++) {
        ens_item_each_piece(painter->workspace, selection.items[i], outline_piece, painter);
    }
}

static uint64_t hash_overlays(const ens_painter *painter, const ens_tool_picture *tools) {
    const ens_draw_ids *outlined = &painter->outlined;
    uint64_t hash = outlined->count
                        ? ens_hash(outlined->items, outlined->count * sizeof *outlined->items, 0)
                        : 0;
    for (size_t i = 0; i < tools->overlay_count; i++) {
        const ens_overlay *overlay = &tools->overlays[i];
        if (overlay->vertex_count == 0) continue;
        hash = ens_hash(&overlay->origin, sizeof overlay->origin, hash);
        hash = ens_hash(overlay->vertices, overlay->vertex_count * sizeof *overlay->vertices, hash);
    }
    return hash;
}

static bool is_same_camera(const ens_camera *a, const ens_camera *b) {
    return ens_vec3_equal(a->eye, b->eye) && ens_vec3_equal(a->target, b->target) &&
           ens_vec3_equal(a->up, b->up) && a->fov == b->fov && a->ortho_height == b->ortho_height;
}

/* Brings the renderer up to the world, and notes whether the last picture of it still holds. */
static void catch_up(ens_painter *painter, const ens_camera *camera, const ens_look *look,
                     ens_report *report) {
    ens_revisions revisions = ens_workspace_revisions(painter->workspace);
    double time = ens_workspace_time(painter->workspace);
    bool is_rebuilt = revisions.scene != painter->revisions.scene;

    /* Fog is measured from an eye, and an orthographic view has none. */
    bool shows_fog = look->has_fog && camera->ortho_height == 0;
    if (shows_fog != painter->shows_fog) ens_feed_restart(shown_feed(painter));
    painter->shows_fog = shows_fog;

    if (look->hidings != painter->look.hidings || (look->hidings && is_rebuilt)) {
        hide_pieces(painter);
    }
    ens_feed_focus(shown_feed(painter), camera->eye, camera->target);
    feed_renderer(painter, report);
    if (painter->is_scene_stale || revisions.selection != painter->revisions.selection) {
        outline_selection(painter);
    }

    painter->is_scene_stale |= !is_same_camera(camera, &painter->camera) || time != painter->time ||
                               look->has_shadows != painter->look.has_shadows ||
                               look->is_wireframe != painter->look.is_wireframe;
    painter->camera = *camera;
    painter->look = *look;
    painter->revisions = revisions;
    painter->time = time;
}

bool ens_paint(ens_painter *painter, const ens_camera *camera, const ens_look *look,
               const ens_tool_picture *tools) {
    if (!painter || painter->texture.generation == 0) return false;
    ens_report report = {.alloc = painter->alloc};
    catch_up(painter, camera, look, &report);
    uint64_t overlay_hash = hash_overlays(painter, tools);
    bool differs = painter->is_scene_stale || overlay_hash != painter->overlay_hash;
    if (differs) {
        ens_frame frame = {.width = painter->width,
                           .height = painter->height,
                           .camera = *camera,
                           .target = painter->texture,
                           .overlays = tools->overlays,
                           .overlay_count = tools->overlay_count,
                           .outlined = painter->outlined.items,
                           .outlined_count = painter->outlined.count,
                           .no_shadows = !look->has_shadows,
                           .wireframe = look->is_wireframe,
                           .same_scene = !painter->is_scene_stale};
        ens_render(painter->renderer, &frame, &report);
    }
    painter->is_scene_stale = false;
    painter->overlay_hash = overlay_hash;
    ens_log_report(painter->workspace, &report);
    ens_report_free(&report);
    return differs;
}

bool ens_paint_walk(ens_painter *painter, ens_walk *walk, const ens_look *look) {
    if (!painter || painter->texture.generation == 0) return false;
    ens_report report = {.alloc = painter->alloc};
    bool is_fed = ens_walk_feed(walk, painter->renderer, &report);
    bool differs = is_fed && (walk->differs || painter->is_scene_stale);
    ens_frame frame = {.width = painter->width,
                       .height = painter->height,
                       .camera = walk->eye.camera,
                       .target = painter->texture,
                       .no_shadows = !look->has_shadows};
    if (!is_fed || (differs && !ens_render(painter->renderer, &frame, &report))) {
        ens_walk_notice_error(walk, "Cannot draw", &report);
    }
    ens_report_free(&report);
    painter->is_scene_stale = false;
    ens_feed_restart(shown_feed(painter));
    return differs;
}

bool ens_paint_frame(ens_painter *painter, ens_frame frame, const ens_look *look) {
    if (!painter) return false;
    ens_report report = {.alloc = painter->alloc};
    catch_up(painter, &frame.camera, look, &report);
    frame.outlined = painter->outlined.items;
    frame.outlined_count = painter->outlined.count;
    frame.no_shadows |= !look->has_shadows;
    frame.wireframe = look->is_wireframe;
    bool has_drawn = ens_render(painter->renderer, &frame, &report);
    painter->is_scene_stale = true;
    ens_log_report(painter->workspace, &report);
    ens_report_free(&report);
    return has_drawn;
}

ens_pixels ens_paint_still(ens_painter *painter, const ens_view *view, ens_report *report) {
    if (!painter || view->width < 1 || view->height < 1) {
        ens_report_error(report, "no-graphics", NULL, "there is no view to take a picture of");
        return (ens_pixels){0};
    }
    int longer = view->width > view->height ? view->width : view->height;
    ens_frame frame = {.width = view->width * STILL_WIDTH / longer,
                       .height = view->height * STILL_WIDTH / longer,
                       .camera = ens_view_camera(view),
                       .ambient_occlusion = true};
    painter->is_scene_stale = true;
    return ens_render_pixels(painter->renderer, &frame, report);
}
