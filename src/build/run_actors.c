/* The actors that `spawn` and `flyby` bring in: their ids, their flight and their nodes. */
#include "build/run.h"

#include "base/math.h"

/* ---- Ids ---- */

static const char *choose_id(ens_run *run, const ens_json *settings, size_t index, size_t count) {
    const char *listed = ens_as_string(ens_json_at(ens_json_get(settings, "ids"), index), NULL);
    const char *id = listed ? listed : ens_get_string(settings, "id", NULL);
    if (!id) return ens_arena_format(&run->arena, "actor-%zu", run->cast.count + 1);
    if (listed || count == 1) return ens_arena_string(&run->arena, id);
    return ens_arena_format(&run->arena, "%s-%zu", id, index + 1);
}

/* 0 after an error. */
static size_t count_actors(const ens_run *run, ens_checker *checker, const ens_step *step) {
    const ens_json *ids = ens_json_get(&step->settings, "ids");
    size_t listed = ens_json_count(ids);
    size_t count = (size_t)ens_get_number(&step->settings, "count", ids ? (double)listed : 1);
    ens_json_fault fault = {.code = "bad-field", .value = step->source, .below = "/ids"};
    if (ids && ens_json_get(&step->settings, "id")) {
        ens_fault(checker, fault, "a step has \"id\" or \"ids\", and not both");
    } else if (ids && listed != count) {
        ens_fault(checker, fault, "\"count\" is %zu, but \"ids\" lists %zu", count, listed);
    } else if (run->cast.count + count > ENS_RUN_MOST_ACTORS) {
        ens_fault(checker, (ens_json_fault){.code = "limit-exceeded", .value = step->source},
                  "a scenario has %d actors at most", ENS_RUN_MOST_ACTORS);
    } else {
        return count;
    }
    return 0;
}

void ens_cast_actors(ens_run *run, ens_checker *checker, ens_step *step) {
    if (step->kind != ENS_STEP_SPAWN && step->kind != ENS_STEP_FLYBY) return;
    size_t count = count_actors(run, checker, step);
    step->first_actor = run->cast.count;
    for (; step->actor_count < count; step->actor_count++) {
        const char *id = choose_id(run, &step->settings, step->actor_count, count);
        ens_run_actor *actor = ENS_NEW(&run->arena, ens_run_actor, 1);
        if (!id || !actor) return;
        bool is_piece = ens_content_find(run->scene->layout.content, id) != ENS_NONE;
        if (is_piece || ens_map_get(&run->cast_by_id, id) != ENS_NONE) {
            const char *below = ens_json_get(step->source, "ids") ? "/ids" : "/id";
            ens_fault(checker,
                      (ens_json_fault){
                          .code = "duplicate-actor-id", .value = step->source, .below = below},
                      "%s already has the id \"%s\"", is_piece ? "a piece" : "an actor", id);
            return;
        }
        *actor = (ens_run_actor){.actor.id = id, .tick = step->tick};
        if (!ens_run_allocated(
                run, ens_array_push(&run->arena.alloc, &run->cast, actor) &&
                         ens_map_put(&run->cast_by_id, id, (uint32_t)run->cast.count - 1)))
            return;
    }
}

void ens_uncast_actors(ens_run *run, size_t first) {
    while (run->cast.count > first)
        ens_map_remove(&run->cast_by_id, run->cast.items[--run->cast.count]->actor.id);
}

size_t ens_actor_count(const ens_run *run) {
    return run ? run->actors.count : 0;
}

ens_actor *ens_actor_at(ens_run *run, size_t index) {
    return index < ens_actor_count(run) ? &run->actors.items[index]->actor : NULL;
}

ens_actor *ens_find_actor(ens_run *run, const char *id) {
    uint32_t index = run && id ? ens_map_get(&run->cast_by_id, id) : ENS_NONE;
    if (index == ENS_NONE || !run->cast.items[index]->is_due) return NULL;
    return &run->cast.items[index]->actor;
}

const ens_mesh *ens_run_mesh(ens_run *run, const char *name, bool *is_known) {
    static const ens_mesh box = {.name = "actor",
                                 .node = ENS_WHOLE_SCENE,
                                 .scale = 1,
                                 .bounds = {{-0.5, 0, -0.5}, {0.5, 1, 0.5}}};
    *is_known = true;
    const ens_mesh *mesh = name ? ens_content_mesh(run->content, NULL, NULL, name, is_known) : &box;
    ens_run_allocated(run, mesh != NULL);
    return mesh;
}

/* ---- Nodes ---- */

/* Under the root, upright, and with its -Z along `facing`. */
static ens_pose pose_of(const ens_run *run, const ens_run_actor *actor) {
    ens_mat4 root = ens_scene_matrix(run->scene, ENS_NONE), inverse = ENS_MAT4_IDENTITY;
    ens_mat4_invert_affine(&root, &inverse);
    ens_vec3 way = ens_mat4_direction(&inverse, actor->facing);
    ens_vec3 degrees = {ens_atan2_degrees(way.y, sqrt(way.x * way.x + way.z * way.z)),
                        ens_atan2_degrees(0 - way.x, 0 - way.z), 0};
    return (ens_pose){ens_mat4_point(&inverse, actor->actor.at), ens_quat_from_degrees(degrees),
                      (ens_vec3){actor->scale, actor->scale, actor->scale}};
}

static void make_node(ens_run *run, ens_run_actor *actor) {
    const ens_host *host = &run->scene->desc.host;
    if (!host->make_node) return;
    ens_piece_info info = {.id = actor->actor.id,
                           .mesh = actor->actor.mesh,
                           .pose = pose_of(run, actor),
                           .values = actor->actor.values};
    ens_mat4 root = ens_scene_matrix(run->scene, ENS_NONE), local = ens_mat4_from_pose(&info.pose);
    info.matrix = ens_mat4_mul_affine(&root, &local);
    ens_node node = {0};
    const char *refusal = host->make_node(host->user, run->scene->root, &info, &node);
    actor->has_node = !refusal;
    if (refusal) {
        ens_run_note(run, ENS_LINE_FAILED, "\"%s\" cannot be built: %s", info.id, refusal);
        actor->actor.is_gone = true;
    } else {
        actor->actor.node = node;
    }
}

static void show_actor(ens_run *run, ens_run_actor *actor) {
    const ens_host *host = &run->scene->desc.host;
    ens_actor *seen = &actor->actor;
    if (!seen->is_gone && host->move) {
        if (ens_vec3_length(seen->velocity) > 1e-6) actor->facing = seen->velocity;
        ens_pose pose = pose_of(run, actor);
        const char *refusal = host->move(host->user, seen->node, &pose);
        if (refusal)
            ens_run_note(run, ENS_LINE_FAILED, "\"%s\" cannot move: %s", seen->id, refusal);
        seen->is_gone = refusal != NULL;
    }
    if (!seen->is_gone) return;
    if (host->remove) host->remove(host->user, seen->node);
    actor->has_node = false;
    seen->node = (ens_node){0};
}

void ens_show_actors(ens_run *run) {
    for (size_t i = 0; i < run->actors.count; i++) {
        if (run->actors.items[i]->has_node) show_actor(run, run->actors.items[i]);
    }
}

/* ---- Coming and going ---- */

/* A direction in the level, as a unit one in the world. */
static ens_vec3 compass(const ens_run *run, double heading) {
    ens_mat4 root = ens_scene_matrix(run->scene, ENS_NONE);
    ens_sin_cos turn = ens_sin_cos_degrees(heading);
    return ens_vec3_normalize(ens_mat4_direction(&root, (ens_vec3){turn.sin, 0, -turn.cos}));
}

static ens_vec3 center_of(ens_run *run, const ens_json *settings) {
    ens_mat4 root = ens_scene_matrix(run->scene, ENS_NONE);
    ens_vec3 center = ens_mat4_point(&root, ens_get_vec3(settings, "center", (ens_vec3){0}));
    ens_run_locate(run, ens_get_string(settings, "center", NULL), &center);
    center.y += ens_get_number(settings, "height", 0);
    return center;
}

static ens_vec3 along(ens_vec3 from, ens_vec3 way, double distance) {
    return ens_vec3_add(from, ens_vec3_scale(way, distance));
}

static void start_pass(const ens_run *run, ens_run_actor *actor, const ens_json *settings,
                       ens_vec3 center, size_t place) {
    double heading = ens_get_number(settings, "heading", 0);
    double distance = ens_get_number(settings, "distance", 0);
    double behind = distance + (double)place * ens_get_number(settings, "spacing", 0);
    ens_vec3 nearest =
        along(center, compass(run, heading + 90), ens_get_number(settings, "offset", 0));
    actor->facing = actor->course = compass(run, heading);
    actor->exit = along(nearest, actor->course, distance);
    actor->actor.at = along(nearest, actor->course, -behind);
    actor->actor.velocity = ens_vec3_scale(actor->course, ens_get_number(settings, "speed", 0));
    actor->actor.is_passing = true;
}

void ens_bring_actors(ens_run *run, const ens_step *step) {
    const ens_json *settings = &step->settings;
    bool is_known;
    const ens_mesh *mesh = ens_run_mesh(run, ens_get_string(settings, "mesh", NULL), &is_known);
    const ens_json *values = ens_json_copy(&run->arena, ens_json_get(settings, "values"));
    ens_vec3 center = center_of(run, settings);
    double turn = step->kind == ENS_STEP_SPAWN ? ens_run_random(run) : 0;
    for (size_t i = 0; i < step->actor_count && !run->arena.failed; i++) {
        ens_run_actor *actor = run->cast.items[step->first_actor + i];
        if (!ens_run_allocated(run, ens_array_push(&run->arena.alloc, &run->actors, actor))) return;
        actor->is_due = true;
        actor->scale = ens_get_number(settings, "scale", 1);
        actor->actor.mesh = mesh;
        actor->actor.values = values;
        if (step->kind == ENS_STEP_FLYBY) {
            start_pass(run, actor, settings, center, i);
        } else {
            ens_vec3 outward = compass(run, 360 * (turn + (double)i / (double)step->actor_count));
            actor->actor.at = along(center, outward, ens_get_number(settings, "radius", 0));
            actor->facing = ens_vec3_scale(outward, -1);
        }
        make_node(run, actor);
    }
}

void ens_fly_actors(ens_run *run) {
    for (size_t i = 0; i < run->actors.count; i++) {
        ens_run_actor *actor = run->actors.items[i];
        ens_actor *seen = &actor->actor;
        if (seen->is_gone) continue;
        seen->at = along(seen->at, seen->velocity, run->scene->clock.step);
        if (ens_vec3_dot(ens_vec3_sub(seen->at, actor->exit), actor->course) > 1e-6) {
            seen->is_gone = true;
            ens_run_note(run, ENS_LINE_NOTE, "%s has flown past", seen->id);
        }
    }
}
