/* The selection box. It takes what has its middle inside, so a floor is not caught with the things
 * that stand on it. */
#include "editor/tools/state.h"

#include "format/registry.h"

typedef struct marquee {
    ens_tools *tools;
    ens_lens lens;
    ENS_ARRAY(ens_item) caught;
    ens_map tried[2]; /* the keys of pieces, and of preview pieces */
    bool failed;
} marquee;

static bool holds(const marquee *box, ens_vec3 at) {
    const ens_tools *tools = box->tools;
    float x, y;
    return ens_lens_project(&box->lens, at, &x, &y) && x >= fminf(tools->x, tools->press.x) &&
           x <= fmaxf(tools->x, tools->press.x) && y >= fminf(tools->y, tools->press.y) &&
           y <= fmaxf(tools->y, tools->press.y);
}

static void try_item(marquee *box, ens_item item) {
    ens_tools *tools = box->tools;
    if (!item.kind) return;
    if (ens_is_piece(item)) {
        ens_map_entry *entry = ens_map_claim(&box->tried[item.kind == ENS_ITEM_PREVIEW], item.key);
        box->failed |= !entry;
        if (!entry || entry->value != ENS_NONE) return;
        entry->value = 0;
    }
    if (holds(box, ens_middle(ens_item_bounds(tools->workspace, item))) &&
        !ens_shown_flags(tools, item)) {
        box->failed |= !ens_array_push(&tools->alloc, &box->caught, item);
    }
}

static void try_marker(marquee *box, ens_item_kind kind, const char *id) {
    ens_item item = ens_item_of_id(box->tools->workspace, kind, id);
    if (item.kind == kind) try_item(box, item);
}

static void try_everything(marquee *box) {
    ens_tools *tools = box->tools;
    ens_workspace *workspace = tools->workspace;
    ens_scene *scene = ens_workspace_scene(workspace);
    for (size_t i = 0, count = ens_piece_count(scene); i < count; i++) {
        ens_piece piece = ens_piece_at(scene, i);
        if (ens_describe(scene, piece).mesh) try_item(box, ens_item_of_piece(workspace, piece));
    }
    /* The sky and its like are everywhere, so no box is meant for them. */
    ens_item_list unseen = ens_unseen_items(tools);
    for (size_t i = 0; i < unseen.count; i++) {
        unsigned traits = ens_item_traits(tools, unseen.items[i]);
        if (!(traits & (ENS_TRAIT_WORLD_WIDE | ENS_TRAIT_DIRECTION)))
            try_item(box, unseen.items[i]);
    }
    for (size_t i = 0; i < ens_point_count(scene); i++) {
        try_marker(box, ENS_ITEM_POINT, ens_point_at(scene, i)->id);
    }
    for (size_t i = 0; i < ens_zone_count(scene); i++) {
        try_marker(box, ENS_ITEM_ZONE, ens_zone_at(scene, i)->id);
    }
    for (size_t i = 0; i < ens_path_count(scene); i++) {
        try_marker(box, ENS_ITEM_PATH, ens_path_at(scene, i)->id);
    }
}

static void end(ens_tools *tools, bool keeps) {
    if (!keeps) return;
    marquee box = {.tools = tools,
                   .lens = ens_view_lens(&tools->view),
                   .tried = {{.alloc = tools->alloc}, {.alloc = tools->alloc}}};
    try_everything(&box);
    if (box.failed) {
        ens_log(tools->workspace, ENS_LOG_ERROR, "Memory ran out while selecting.");
    } else {
        ens_select(tools->workspace, (ens_item_list){box.caught.items, box.caught.count},
                   ens_is_held(tools, ENS_SHIFT) ? ENS_SELECT_ADD : ENS_SELECT_ONLY);
    }
    ens_array_free(&tools->alloc, &box.caught);
    ens_map_free(&box.tried[0]);
    ens_map_free(&box.tried[1]);
}

static void move(ens_tools *tools) {
    tools->hover = (ens_target){0};
}

static void sketch(ens_tools *tools, ens_pen *pen) {
    const float xs[] = {tools->press.x, tools->x, tools->x, tools->press.x};
    const float ys[] = {tools->press.y, tools->press.y, tools->y, tools->y};
    ens_vec3 corners[4];
    for (size_t i = 0; i < 4; i++) {
        corners[i] = ens_lens_unproject(&pen->lens, floorf(xs[i]) + 0.5, floorf(ys[i]) + 0.5,
                                        tools->view.distance);
    }
    ens_pen_take(pen, ENS_LAYER_CORNERS, ENS_INK_GUIDE, 1);
    ens_pen_fill(pen, corners, 4, ens_ink_faded(ENS_INK_GUIDE, 0.16));
    ens_pen_loop(pen, corners, 4);
}

const ens_gesture *ens_begin_marquee(ens_tools *tools) {
    static const ens_gesture gesture = {
        move, end, sketch, "Release to select what has its middle in the box. Shift adds."};
    (void)tools;
    return &gesture;
}
