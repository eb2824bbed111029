/* After each build: gathers the bound features into units, in the order of their ids. */
#include "combat.h"

/* Makes the arena's entity, components and looks, the first time. */
static bool open_arena(arena *self) {
    if (self->entity.slot) return true;
    self->root = ens_node_entity(ens_root(self->scene));
    /* As the world's own made-up ids do, it starts with U+10FFFF, which is meant for no text. */
    self->prefix = ens_combat_label("\xF4\x8F\xBF\xBF");
    self->prefix =
        ens_combat_id(self, "combat", ens_combat_hash(0, ens_entity_id(self->world, self->root)));
    if (!ens_combat_register_records(self) || !ens_combat_define_looks(self)) return false;
    self->entity = ens_combat_child(self, self->root, self->prefix.text, NOWHERE);
    return self->entity.slot != 0;
}

static ens_vec3 mirror_of(const arena *self, ens_piece piece) {
    ens_vec3 mirror = {1, 1, 1};
    while (piece.slot) {
        ens_piece_info info = ens_describe(self->scene, piece);
        ens_vec3 scale = info.pose.scale;
        mirror = stretch(
            mirror, (ens_vec3){scale.x < 0 ? -1 : 1, scale.y < 0 ? -1 : 1, scale.z < 0 ? -1 : 1});
        piece = info.parent;
    }
    return mirror;
}

/* `at` is where the level has it. With no piece, it follows the root. */
anchor ens_combat_anchor(arena *self, ens_piece piece, ens_vec3 at) {
    ens_piece_info info = ens_describe(self->scene, piece);
    if (!info.id) return (anchor){self->root, point_into(&self->root_frame, at)};
    frame authored = stretched(frame_of(&info.matrix), mirror_of(self, piece));
    return (anchor){ens_node_entity(info.node), point_into(&authored, at)};
}

/* ---- One unit ---- */

static bool is_empty(ens_bounds box) {
    return box.min.x > box.max.x;
}

static void measure_part(unit *made, const ens_mesh *mesh) {
    const ens_model *model = mesh->model;
    const ens_model_node *node = &model->nodes[made->part->node];
    frame model_frame = stretched(WORLD_FRAME, (ens_vec3){mesh->scale, mesh->scale, mesh->scale});
    if (mesh->node != ENS_WHOLE_SCENE)
        model_frame.origin = times(frame_of(&model->nodes[mesh->node].matrix).origin, -mesh->scale);
    made->mount = frame_within(&model_frame, frame_of(&node->matrix));
    made->last_node = node->end - 1;
    made->box = is_empty(node->bounds) ? box_about(made->mount.origin, 0.5)
                                       : (ens_bounds){point_from(&model_frame, node->bounds.min),
                                                      point_from(&model_frame, node->bounds.max)};
    for (size_t i = 0; made->fittings[TURRET] && i < mesh->part_count; i++) {
        if (model->nodes[mesh->parts[i].node].parent != made->part->node) continue;
        /* An exporter splits a mesh of several materials into children with its own name. */
        if (strcmp(mesh->parts[i].name, made->part->name) == 0) continue;
        made->fittings[TURRET]->barrel = mesh->parts[i].node;
        break;
    }
}

static void describe_body(const arena *self, unit *made, const ens_piece_info *info) {
    const ens_json *destroyable = settings_of(made, DESTROYABLE), *blip = settings_of(made, BLIP);
    if (!blip) blip = ens_json_get(info->features, "blip");
    body *own = &made->body;
    own->name =
        made->part ? ens_combat_join(made->id, ": ", made->subsystem) : ens_combat_label(made->id);
    ens_combat_set_faction(own, ens_get_string(blip, "faction", self->faction.text));
    own->profile = blip ? ens_get_number(blip, "profile", 1) : 0;
    own->is_destroyable = destroyable != NULL;
    own->armor = ens_get_number(destroyable, "armor", 0);
    own->explodes = ens_get_bool(destroyable, "explode", true);
    own->is_solid = destroyable && ens_get_bool(destroyable, "collidable", true) &&
                    ens_get_bool(ens_json_get(info->features, "collidable"), "enabled", true);
}

static void fit_pad(arena *self, unit *pad, ens_piece piece) {
    const char *id = ens_get_string(settings_of(pad, LAUNCHPAD), "point", NULL);
    const ens_point *point = id ? ens_find_point(self->scene, id) : NULL;
    if (point) {
        piece = point->piece;
        pad->launch_point = ens_combat_anchor(self, piece, point->at);
        pad->launch_aim = ens_combat_anchor(self, piece, plus(point->at, point->forward));
    } else {
        ens_vec3 top = centre_of(pad->box);
        top.y = pad->box.max.y;
        pad->launch_point = (anchor){pad->piece, stretch(top, pad->mirror)};
        pad->launch_aim = (anchor){pad->piece, stretch(plus(top, FORWARD), pad->mirror)};
    }
    ens_combat_craft_look(self, pad->fittings[LAUNCHPAD]->craft_mesh);
}

static void fit_out(arena *self, unit *made, const ens_context *context) {
    ens_piece_info info = ens_describe(self->scene, context->piece);
    made->mirror = mirror_of(self, context->piece);
    made->mount = WORLD_FRAME;
    made->box =
        info.mesh && !is_empty(info.mesh->bounds) ? info.mesh->bounds : box_about(NOWHERE, 0.5);
    made->body.entity = made->piece;
    if (made->part) {
        if (info.mesh && info.mesh->model) measure_part(made, info.mesh);
        label id =
            ens_combat_id(self, "/part", ens_combat_hash((uint64_t)made->part->node, made->id));
        made->body.entity =
            ens_combat_child(self, made->piece, id.text, stretch(made->mount.origin, made->mirror));
    }
    describe_body(self, made, &info);
    if (made->body.entity.slot) ens_combat_equip(self, made);

    const char *source = ens_get_string(settings_of(made, PROTECTOR), "source", NULL);
    if (source)
        made->source =
            ens_node_entity(ens_describe(self->scene, ens_find_piece(self->scene, source)).node);
    if (made->fittings[LAUNCHPAD]) fit_pad(self, made, context->piece);
    self->widest_boost =
        most(self->widest_boost, ens_get_number(settings_of(made, RADAR), "boostRadius", 0));
    self->widest_shield =
        most(self->widest_shield, ens_get_number(settings_of(made, PROTECTOR), "radius", 0));
}

/* ---- All of them ---- */

static int32_t node_of(const fitting *fitted) {
    return fitted->context->part ? fitted->context->part->node : -1;
}

static int compare_units(const fitting *a, const fitting *b) {
    int order = strcmp(a->context->id, b->context->id);
    return order ? order : (node_of(a) > node_of(b)) - (node_of(a) < node_of(b));
}

static int compare_fittings(const void *left, const void *right) {
    const fitting *a = *(fitting *const *)left, *b = *(fitting *const *)right;
    int order = compare_units(a, b);
    if (!order && a->context->part) order = strcmp(a->context->subsystem, b->context->subsystem);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

static void list_units(arena *self) {
    fitting **fittings = self->fittings.items;
    size_t count = self->fittings.count;
    if (count > 0) qsort(fittings, count, sizeof(fitting *), compare_fittings);
    for (size_t i = 0; i < count; i++) fittings[i]->index = i;

    for (size_t i = 0; i < count;) {
        const fitting *first = fittings[i];
        const ens_context *context = first->context;
        unit *made = APPEND(&self->memory, &self->units);
        if (!made) return;
        *made = (unit){.id = context->id,
                       .piece = ens_node_entity(context->node),
                       .part = context->part,
                       .subsystem = context->subsystem};
        /* Where two subsystems give one node the same feature, the first label's counts. */
        for (; i < count && compare_units(first, fittings[i]) == 0; i++) {
            if (!made->fittings[fittings[i]->kind]) made->fittings[fittings[i]->kind] = fittings[i];
        }
        fit_out(self, made, context);
        slot_hint *hint = ens_combat_hint(self, made->body.entity);
        if (hint) hint->unit = self->units.count - 1;
    }
    for (size_t i = self->units.count; i-- > 1;) {
        unit *next = &self->units.items[i];
        if (is_same(next[-1].piece, next->piece)) next[-1].parts_after = next->parts_after + 1;
    }
}

static bool has_power_links(const arena *self) {
    for (size_t i = 0, count = ens_link_count(self->scene); i < count; i++) {
        if (strcmp(ens_link_at(self->scene, i)->kind, "power") == 0) return true;
    }
    return false;
}

void ens_combat_make_rosters(arena *self) {
    const ens_json *values = ens_level_values(ens_scene_level(self->scene));
    self->faction = ens_combat_label(ens_get_string(values, "faction", "hostile"));
    self->units.count = self->conduits.count = self->zones.count = self->craft.count = 0;
    self->widest_boost = self->widest_shield = 0;

    bool had_run_out = self->memory.ran_out;
    self->memory.ran_out = false;
    bool is_needed = self->entity.slot || self->fittings.count > 0 || has_power_links(self) ||
                     ens_actor_count(ens_scene_run(self->scene)) > 0;
    if (is_needed && open_arena(self)) {
        ens_combat_read_root(self);
        list_units(self);
        ens_combat_list_zones(self);
        ens_combat_lay_conduits(self);
        /* A rebuild may have put something new below a wreck. */
        for (size_t i = 0; i < self->units.count; i++) {
            ens_entity entity = self->units.items[i].body.entity;
            if (ens_combat_is_dead(self, entity)) ens_combat_vanish(self, entity);
        }
    }
    self->is_stale = self->memory.ran_out;
    self->memory.ran_out |= had_run_out;
}
