#include "editor/tools/hand.h"

#include "base/buffer.h"
#include "ensemble/preset_scene.h"

ens_workspace *workspace;
ens_tools *tools;
ens_view view;
ens_pointer pointer;

static ens_workspace_desc desc;

static void write_model(const char *name, const char *buffer, const char *nodes) {
    char path[64];
    snprintf(path, sizeof path, "kit/%s.gltf", name);
    test_write_json(
        path,
        "{'asset': {'version': '2.0'}, 'scene': 0, 'scenes': [{'nodes': [0]}], 'nodes': [%s],"
        " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'indices': 1}]}],"
        " 'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 8, 'type': 'VEC3',"
        "   'min': [-0.5, 0, -0.5], 'max': [0.5, 1, 0.5]},"
        "  {'bufferView': 1, 'componentType': 5121, 'count': 36, 'type': 'SCALAR'}],"
        " 'bufferViews': [{'buffer': 0, 'byteLength': 96},"
        "  {'buffer': 0, 'byteOffset': 96, 'byteLength': 36}],"
        " 'buffers': [{'uri': '%s', 'byteLength': 132}]}",
        nodes, buffer);
}

static void write_solid(const char *path, bool is_wedge) {
    struct {
        float corners[8][3];
        uint8_t indices[36];
    } solid = {.indices = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                           2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6}};
    for (int i = 0; i < 8; i++) {
        solid.corners[i][0] = i & 1 ? 0.5f : -0.5f;
        solid.corners[i][1] = (i & 2) && (!is_wedge || (i & 1)) ? 1 : 0;
        solid.corners[i][2] = i & 4 ? 0.5f : -0.5f;
    }
    test_write_bytes(path, &solid, sizeof solid);
}

static void write_kit(void) {
    write_solid("kit/cube.bin", false);
    write_solid("kit/wedge.bin", true);
    write_model("crate", "cube.bin", "{'mesh': 0}");
    write_model("wedge", "wedge.bin", "{'mesh': 0}");
    write_model("crane", "cube.bin",
                "{'mesh': 0, 'children': [1]},"
                "{'name': 'arm', 'mesh': 0, 'translation': [1.5, 2, 0], 'scale': [2, 1, 1]}");
    write_model("floor", "cube.bin",
                "{'mesh': 0, 'translation': [0, -0.25, 0], 'scale': [2, 0.25, 2]}");
    const char *wall = "{'mesh': 0, 'translation': [0, 0, -1], 'scale': [2, 1, 0.125]}";
    write_model("wall", "cube.bin", wall);
    write_model("doorway", "cube.bin", wall);
    test_write_json("kit/ensemble.kit.json", "{'tilesets': {'room': {'grid': 2,"
                                             " 'tiles': [{'mesh': 'floor', 'connects': '*'}],"
                                             " 'edges': [{'mesh': 'wall', 'side': 'N'},"
                                             "  {'mesh': 'doorway', 'side': 'N', 'weight': 0}]}}}");
}

int hand_set_up(void **state) {
    if (test_enter_folder(state) != 0) return -1;
    write_kit();
    return 0;
}

static void close_all(void) {
    ens_tools_free(tools);
    ens_workspace_free(workspace);
    tools = NULL;
    workspace = NULL;
}

int hand_tear_down(void **state) {
    close_all();
    return test_leave_folder(state);
}

void hand_reopen(ens_allocator alloc) {
    static const ens_preset scene = {"scene", ens_add_scene_preset, ENS_PRESET_ALWAYS};
    close_all();
    desc = (ens_workspace_desc){
        .load = {.presets = &scene, .preset_count = 1, .project = "", .env.alloc = alloc}};
    workspace = ens_workspace_make(&desc);
    tools = ens_tools_make(workspace);
    assert_non_null(tools);
    assert_true(ens_open_level(workspace, "level.json"));
    assert_non_null(ens_workspace_scene(workspace));
    view = ens_view_make();
    pointer = (ens_pointer){0};
}

void hand_open(const char *format, ...) {
    ens_buffer members = {0};
    va_list arguments;
    va_start(arguments, format);
    ens_buffer_vformat(&members, format, arguments);
    va_end(arguments);
    test_write_json("level.json",
                    "{'name': 'test', 'libraries': [{'name': 'kit', 'url': 'kit'}],\n%s}\n",
                    ens_buffer_text(&members));
    ens_buffer_free(&members);
    hand_reopen((ens_allocator){0});
}

/* ---- The selection ---- */

ens_item hand_piece(const char *id) {
    ens_item item = ens_item_find(workspace, ENS_ITEM_PIECE, id);
    assert_int_equal(item.kind, ENS_ITEM_PIECE);
    return item;
}

void hand_select(ens_item_kind kind, const char *id) {
    ens_item item = ens_item_find(workspace, kind, id);
    assert_int_equal(item.kind, kind);
    ens_select(workspace, (ens_item_list){&item, 1}, ENS_SELECT_ADD);
}

test_path hand_selection(void) {
    const char *labels[32];
    ens_item_list selection = ens_selection(workspace);
    assert_true(selection.count <= ENS_COUNT(labels));
    for (size_t i = 0; i < selection.count; i++) {
        labels[i] = ens_item_label(workspace, selection.items[i]);
    }
    return test_joined((ens_string_list){labels, selection.count});
}

/* ---- The pointer ---- */

static void send(void) {
    pointer.time += 0.01;
    ens_tools_point(tools, &view, &pointer);
}

void hand_aim_pixel(float x, float y) {
    pointer.is_present = true;
    ens_view_ray(&view, x, y, &pointer.from, &pointer.direction);
    send();
}

void hand_aim(ens_vec3 at) {
    ens_lens lens = ens_view_lens(&view);
    pointer.is_present = true;
    pointer.direction = ens_lens_sight(&lens, at);
    pointer.from = view.is_orthographic ? ens_along(at, pointer.direction, -100) : lens.eye;
    send();
}

void hand_press(ens_button button) {
    pointer.buttons |= 1u << button;
    send();
}

void hand_release(void) {
    pointer.buttons = 0;
    send();
}

void hand_click(ens_vec3 at) {
    pointer.time += 1;
    hand_aim(at);
    hand_press(ENS_PRIMARY);
    hand_release();
}

void hand_double_click(ens_vec3 at) {
    hand_click(at);
    hand_press(ENS_PRIMARY);
    hand_release();
}

void hand_drag(ens_vec3 from, ens_vec3 to) {
    hand_aim(from);
    hand_press(ENS_PRIMARY);
    hand_aim(ens_between(from, to, 0.6));
    hand_aim(to);
    hand_release();
}

/* ---- Handles ---- */

static const ens_tool_label *find_label(const char *text) {
    ens_tool_picture picture = ens_tools_draw(tools, &view);
    for (size_t i = 0; i < picture.label_count; i++) {
        if (strcmp(picture.labels[i].text, text) == 0) return &picture.labels[i];
    }
    return NULL;
}

bool hand_has_label(const char *text) {
    return find_label(text) != NULL;
}

ens_tool_label hand_label(const char *text) {
    const ens_tool_label *label = find_label(text);
    if (!label) fail_msg("there is no label \"%s\"", text);
    return label ? *label : (ens_tool_label){0};
}

void hand_aim_label(const char *text) {
    ens_tool_label label = hand_label(text);
    pointer.time += 1;
    hand_aim_pixel(label.x, label.y);
}

ens_vec3 hand_grab(const char *handle, ens_button button, ens_vec3 on_plane, ens_vec3 normal) {
    hand_aim_label(handle);
    hand_press(button);
    double distance = ens_vec3_dot(ens_vec3_sub(on_plane, pointer.from), normal) /
                      ens_vec3_dot(pointer.direction, normal);
    return ens_along(pointer.from, pointer.direction, distance);
}

void hand_pull(const char *handle, ens_vec3 on_plane, ens_vec3 normal, ens_vec3 step) {
    ens_vec3 grip = hand_grab(handle, ENS_PRIMARY, on_plane, normal);
    hand_aim(ens_along(grip, step, 0.6));
    hand_aim(ens_vec3_add(grip, step));
    hand_release();
}

/* ---- What came of it ---- */

const char *hand_text(void) {
    size_t size;
    return ens_workspace_text(workspace, &size);
}

const char *hand_last_log(void) {
    size_t count = ens_log_count(workspace);
    return count > 0 ? ens_log_at(workspace, count - 1).text : "";
}

void hand_assert_text(const char *part, const char *file, int line) {
    test_path wanted;
    snprintf(wanted.text, sizeof wanted.text, "%s", part);
    for (char *quote = wanted.text; (quote = strchr(quote, '\''));) *quote = '"';
    test_assert_contains(hand_text(), wanted.text, file, line);
}
