/* Questions to a scene. Asked during a bind they are errors; during a link they are recorded. */
#include "build/scene.h"

#include "base/report.h"

static bool may_ask(ens_scene *scene) {
    if (!scene) return false;
    if (!scene->running || scene->running->phase == ENS_LINK) return true;
    ens_fail(&scene->running->context,
             "it looked something up during bind, when others may not be bound yet; do so in link");
    return false;
}

static bool ask(ens_scene *scene, ens_question question) {
    if (!may_ask(scene) || !question.name) return false;
    ens_binding *binding = scene->running;
    bool is_about_pieces = question.kind != ENS_ASKED_MARKER;
    if (!binding || (is_about_pieces && (binding->whole_lists & ENS_ASKED_ALL_PIECES))) return true;
    question.earlier = binding->questions;
    question.name = ens_arena_string(&binding->link_arena, question.name);
    const ens_question *kept = ens_arena_copy(&binding->link_arena, &question, 1, sizeof question);
    if (!kept || !question.name) {
        ens_binding_fail_for_memory(binding);
        return false;
    }
    binding->questions = kept;
    return true;
}

static bool ask_for_all(ens_scene *scene, unsigned lists) {
    if (!may_ask(scene)) return false;
    if (scene->running) scene->running->whole_lists |= lists;
    return true;
}

/* ---- Pieces ---- */

static const char *id_of(const ens_scene *scene, ens_piece piece) {
    uint32_t index = ens_scene_index(scene, piece);
    return index == ENS_NONE ? NULL : scene->layout.content->pieces[index].id;
}

size_t ens_piece_count(ens_scene *scene) {
    return ask_for_all(scene, ENS_ASKED_ALL_PIECES) ? scene->layout.content->built_count : 0;
}

ens_piece ens_piece_at(ens_scene *scene, size_t index) {
    if (index >= ens_piece_count(scene)) return (ens_piece){0};
    return ens_scene_handle(scene, scene->layout.content->built[index]);
}

ens_piece ens_find_piece(ens_scene *scene, const char *id) {
    if (!ask(scene, (ens_question){.kind = ENS_ASKED_PIECE, .name = id})) return (ens_piece){0};
    return ens_scene_handle(scene, ens_content_find(scene->layout.content, id));
}

ens_piece_info ens_describe(ens_scene *scene, ens_piece piece) {
    const char *id = id_of(scene, piece);
    if (!id) return (ens_piece_info){0};
    bool is_own = scene->running && scene->running->context.piece.slot == piece.slot;
    if (!is_own && !ask(scene, (ens_question){.kind = ENS_ASKED_PIECE, .name = id})) {
        return (ens_piece_info){0};
    }
    return ens_scene_describe(scene, ens_scene_index(scene, piece));
}

void *ens_find_handle(ens_scene *scene, ens_piece piece, const char *part, const char *feature) {
    const char *id = id_of(scene, piece);
    if (!ask(scene, (ens_question){.kind = ENS_ASKED_PIECE, .name = id}) || !feature) return NULL;
    const ens_binding *binding = ens_bindings_find(&scene->bindings, id, part ? part : "", feature);
    return binding ? binding->handle : NULL;
}

static size_t copy_found(ens_scene *scene, ens_found_pieces pieces, ens_piece *found,
                         size_t capacity) {
    if (!pieces.items) {
        if (scene->running) ens_binding_fail_for_memory(scene->running);
        ens_report_out_of_memory(scene->report);
        return 0;
    }
    for (size_t i = 0; i < pieces.count && i < capacity; i++) {
        found[i] = ens_scene_handle(scene, pieces.items[i].index);
    }
    return pieces.count;
}

size_t ens_pieces_with_role(ens_scene *scene, const char *role, ens_piece *found, size_t capacity) {
    if (!ask(scene, (ens_question){.kind = ENS_ASKED_ROLE, .name = role})) return 0;
    ens_layout *layout = &scene->layout;
    return copy_found(scene,
                      ens_index_by_role(&layout->index, &layout->landing, &layout->arena, role),
                      found, capacity);
}

size_t ens_pieces_near(ens_scene *scene, ens_piece centre, double radius, ens_piece *found,
                       size_t capacity) {
    if (!scene) return 0;
    ens_layout *layout = &scene->layout;
    ens_question question = {.kind = ENS_ASKED_NEAR,
                             .name = id_of(scene, centre),
                             .radius =
                                 radius / (scene->desc.insertion.scale * layout->content->scale)};
    if (!ask(scene, question)) return 0;
    ens_found_pieces near = ens_index_near(&layout->index, &layout->landing, &layout->arena,
                                           ens_scene_index(scene, centre), question.radius);
    return copy_found(scene, near, found, capacity);
}

/* ---- Points, zones, paths and links ---- */

static size_t count_markers(ens_scene *scene, ens_marker_list list) {
    if (!ask_for_all(scene, 1u << list)) return 0;
    ens_refresh_markers(scene);
    return scene->layout.content->markers[list].count;
}

static bool find_marker(ens_scene *scene, ens_marker_list list, const char *id, size_t *index) {
    if (!ask(scene, (ens_question){.kind = ENS_ASKED_MARKER, .name = id, .list = list})) {
        return false;
    }
    const ens_marker *marker = ens_content_find_marker(scene->layout.content, list, id);
    if (!marker) return false;
    ens_refresh_markers(scene);
    *index = (size_t)(marker - scene->layout.content->markers[list].items);
    return true;
}

size_t ens_point_count(ens_scene *scene) {
    return count_markers(scene, ENS_POINTS);
}

size_t ens_zone_count(ens_scene *scene) {
    return count_markers(scene, ENS_ZONES);
}

size_t ens_path_count(ens_scene *scene) {
    return count_markers(scene, ENS_PATHS);
}

size_t ens_link_count(ens_scene *scene) {
    return count_markers(scene, ENS_LINKS);
}

const ens_point *ens_point_at(ens_scene *scene, size_t index) {
    return index < ens_point_count(scene) ? &scene->layout.points[index] : NULL;
}

const ens_zone *ens_zone_at(ens_scene *scene, size_t index) {
    return index < ens_zone_count(scene) ? &scene->layout.zones[index] : NULL;
}

const ens_path *ens_path_at(ens_scene *scene, size_t index) {
    return index < ens_path_count(scene) ? &scene->layout.paths[index] : NULL;
}

const ens_link *ens_link_at(ens_scene *scene, size_t index) {
    return index < ens_link_count(scene) ? &scene->layout.links[index] : NULL;
}

const ens_point *ens_find_point(ens_scene *scene, const char *id) {
    size_t index;
    return find_marker(scene, ENS_POINTS, id, &index) ? &scene->layout.points[index] : NULL;
}

const ens_zone *ens_find_zone(ens_scene *scene, const char *id) {
    size_t index;
    return find_marker(scene, ENS_ZONES, id, &index) ? &scene->layout.zones[index] : NULL;
}

const ens_path *ens_find_path(ens_scene *scene, const char *id) {
    size_t index;
    return find_marker(scene, ENS_PATHS, id, &index) ? &scene->layout.paths[index] : NULL;
}

size_t ens_zones_holding(ens_scene *scene, ens_vec3 position, const ens_zone **found,
                         size_t capacity) {
    size_t holding = 0;
    for (size_t i = 0, count = ens_zone_count(scene); i < count; i++) {
        const ens_zone *zone = &scene->layout.zones[i];
        if (!ens_zone_holds(zone, position)) continue;
        if (holding < capacity) found[holding] = zone;
        holding++;
    }
    return holding;
}
