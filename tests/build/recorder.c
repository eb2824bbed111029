#include "recorder.h"

#include "base/number.h"
#include "base/text.h"

static void note(recorder *recorder, const char *what, const char *name) {
    ens_buffer_format(&recorder->log, "%s%s %s", recorder->log.size ? ", " : "", what, name);
}

static const char *add_node(recorder *recorder, const char *id, recorded_node *parent,
                            const ens_pose *pose, ens_node *made) {
    if (pose->at.x == 666) return "it is cursed";
    recorded_node *node = calloc(1, sizeof *node);
    assert_non_null(node);
    snprintf(node->id, sizeof node->id, "%s", id);
    node->parent = parent;
    node->pose = *pose;
    if (parent) parent->child_count++;
    recorder->node_count++;
    note(recorder, "make", id);
    made->pointer = node;
    return NULL;
}

static const char *make_root(void *recorder, const ens_pose *pose, ens_node *root) {
    return add_node(recorder, "root", NULL, pose, root);
}

static const char *make_node(void *recorder, ens_node parent, const ens_piece_info *piece,
                             ens_node *node) {
    return add_node(recorder, piece->id, parent.pointer, &piece->pose, node);
}

static const char *move_node(void *recorder, ens_node handle, const ens_pose *pose) {
    recorded_node *node = handle.pointer;
    if (pose->at.x == 666) return "it is cursed";
    assert_true((node->pose.scale.x < 0) == (pose->scale.x < 0));
    node->pose = *pose;
    note(recorder, "move", node->id);
    return NULL;
}

static void remove_node(void *user, ens_node handle) {
    recorded_node *node = handle.pointer;
    assert_int_equal(node->child_count + node->probe_count, 0);
    if (node->parent) node->parent->child_count--;
    ((recorder *)user)->node_count--;
    note(user, "remove", node->id);
    free(node);
}

ens_host recorder_host(recorder *recorder) {
    return (ens_host){make_root, make_node, move_node, remove_node, .user = recorder};
}

static void unbind_probe(void *handle) {
    probe *self = handle;
    assert_int_equal(self->holder_count, 0);
    self->node->probe_count--;
    self->recorder->probe_count--;
    note(self->recorder, "unbind", self->name);
    free(self);
}

static void *bind_probe(ens_context *context) {
    probe *self = calloc(1, sizeof *self);
    assert_non_null(self);
    *self = (probe){.recorder = context->user,
                    .node = context->node.pointer,
                    .number = ens_get_number(context->settings, "number", 0)};
    snprintf(self->name, sizeof self->name, "%s%s%s", context->id, context->part ? "." : "",
             context->part ? context->part->name : "");
    self->node->probe_count++;
    self->recorder->probe_count++;
    note(self->recorder, "bind", self->name);
    if (!ens_on_dispose(context, unbind_probe, self)) return NULL;

    assert_string_equal(ens_describe(context->scene, context->piece).id, context->id);
    const char *asset = ens_get_string(context->settings, "asset", NULL);
    size_t size = 0;
    if (asset && !ens_read_asset(context, asset, &size)) ens_warn(context, "asset", "lost", "gone");
    self->number += (double)size;
    if (ens_get_bool(context->settings, "early", false)) {
        assert_null(ens_find_handle(context->scene, context->piece, NULL, "probe"));
    }
    if (ens_same(ens_get_string(context->settings, "fail", NULL), "bind")) ens_fail(context, "no");
    return self;
}

static void unlink_probe(void *handle) {
    probe *self = handle;
    while (self->held_count > 0) self->held[--self->held_count]->holder_count--;
    self->seen[0] = '\0';
    self->recorder->link_count--;
    note(self->recorder, "unlink", self->name);
}

static void see(probe *self, const char *text) {
    size_t length = strlen(self->seen);
    snprintf(self->seen + length, sizeof self->seen - length, "%s%s", length ? " " : "", text);
}

static void take_hold(probe *self, ens_scene *scene, const ens_piece *pieces, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const char *id = ens_describe(scene, pieces[i]).id;
        if (id) see(self, id);
        probe *other = ens_find_handle(scene, pieces[i], NULL, "probe");
        if (!other) continue;
        other->holder_count++;
        self->held[self->held_count++] = other;
    }
}

static void link_probe(ens_context *context, void *handle) {
    probe *self = handle;
    ens_scene *scene = context->scene;
    const ens_json *settings = context->settings;
    self->recorder->link_count++;
    note(self->recorder, "link", self->name);
    if (!ens_on_dispose(context, unlink_probe, self)) return;

    ens_piece found[30] = {ens_find_piece(scene, ens_get_string(settings, "id", NULL))};
    take_hold(self, scene, found, 1);
    const char *role = ens_get_string(settings, "role", NULL);
    take_hold(self, scene, found, ens_pieces_with_role(scene, role, found, ENS_COUNT(found)));
    double near = ens_get_number(settings, "near", 0);
    if (near > 0) {
        size_t count = ens_pieces_near(scene, context->piece, near, found, ENS_COUNT(found));
        take_hold(self, scene, found, count);
    }
    const ens_point *point = ens_find_point(scene, ens_get_string(settings, "point", NULL));
    if (point) see(self, ens_number(point->at.x).text);
    for (size_t i = 0; ens_get_bool(settings, "links", false) && i < ens_link_count(scene); i++) {
        const ens_link *link = ens_link_at(scene, i);
        if (link) see(self, link->to);
    }
    if (ens_same(ens_get_string(settings, "fail", NULL), "link")) ens_fail(context, "no");
}

static void update_probe(ens_context *context, void *handle) {
    probe *self = handle;
    self->tick_count++;
    assert_near(context->clock->time, (double)context->clock->tick / 60, 1e-12);
    if (ens_get_bool(context->settings, "logs", false)) note(self->recorder, "update", self->name);
}

bool recorder_register(recorder *recorder, ens_registry *registry) {
    ens_feature_desc feature = {
        .name = "probe",
        .schema = "{\"type\": \"object\"}",
        .behaviour = {bind_probe, link_probe, update_probe, .user = recorder}};
    return ens_register_feature(registry, &feature, &recorder->report) &&
           ens_register_role(registry, "red", NULL, &recorder->report) &&
           ens_register_role(registry, "blue", "{\"features\": {\"probe\": {}}}",
                             &recorder->report);
}

void recorder_start(recorder *recorder) {
    *recorder = (struct recorder){.registry = ens_registry_make(NULL)};
    assert_true(recorder_register(recorder, recorder->registry));
    recorder->level = test_load(recorder->registry, &recorder->report);
    ens_build_desc desc = {.host = recorder_host(recorder)};
    recorder->scene = ens_build(recorder->level, &desc, &recorder->report);
    assert_non_null(recorder->scene);
}

void recorder_stop(recorder *recorder) {
    ens_dispose(recorder->scene);
    ens_unload(recorder->level);
    ens_registry_free(recorder->registry);
    ens_report_free(&recorder->report);
    ens_buffer_free(&recorder->log);
    assert_int_equal(recorder->node_count, 0);
    assert_int_equal(recorder->probe_count, 0);
    assert_int_equal(recorder->link_count, 0);
}

probe *recorder_probe(recorder *recorder, const char *id) {
    probe *found =
        ens_find_handle(recorder->scene, ens_find_piece(recorder->scene, id), NULL, "probe");
    assert_non_null(found);
    return found;
}
