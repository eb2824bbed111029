#include "editor/model/desk.h"

#include "base/buffer.h"
#include "base/number.h"
#include "ensemble/preset_interactive.h"
#include "ensemble/preset_scene.h"

test_path desk_json(const char *text) {
    test_path json;
    assert_true(strlen(text) < sizeof json.text);
    for (size_t i = 0; i <= strlen(text); i++)
        json.text[i] = (char)(text[i] == '\'' ? '"' : text[i]);
    return json;
}

static void add_word(ens_buffer *bytes, size_t word) {
    for (size_t i = 0; i < 4; i++) ens_buffer_add_char(bytes, (char)(word >> 8 * i & 0xFF));
}

void desk_write_cube(const char *path, float size) {
    desk_write_box(path, size, size, size);
}

void desk_write_box(const char *path, float width, float height, float depth) {
    static const unsigned char triangles[36] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5,
                                                0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3,
                                                0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    float corners[8][3];
    for (unsigned i = 0; i < 8; i++) {
        corners[i][0] = i & 1 ? width / 2 : -width / 2;
        corners[i][1] = i & 2 ? height : 0;
        corners[i][2] = i & 4 ? depth / 2 : -depth / 2;
    }
    ens_buffer json = {0}, glb = {0};
    ens_buffer_add_string(
        &json,
        desk_json("{'asset':{'version':'2.0'},'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],"
                  "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1}]}],"
                  "'accessors':[{'bufferView':0,'componentType':5126,'type':'VEC3','count':8},"
                  "{'bufferView':1,'componentType':5121,'type':'SCALAR','count':36}],"
                  "'bufferViews':[{'buffer':0,'byteLength':96},"
                  "{'buffer':0,'byteOffset':96,'byteLength':36}],"
                  "'buffers':[{'byteLength':132}]}")
            .text);
    while (json.size % 4 != 0) ens_buffer_add_char(&json, ' ');
    ens_buffer_add_string(&glb, "glTF");
    add_word(&glb, 2);
    add_word(&glb, 28 + json.size + sizeof corners + sizeof triangles);
    add_word(&glb, json.size);
    ens_buffer_format(&glb, "JSON%s", json.bytes);
    add_word(&glb, sizeof corners + sizeof triangles);
    ens_buffer_add(&glb, "BIN", 4);
    ens_buffer_add(&glb, corners, sizeof corners);
    ens_buffer_add(&glb, triangles, sizeof triangles);
    test_write_bytes(path, glb.bytes, glb.size);
    ens_buffer_free(&json);
    ens_buffer_free(&glb);
}

void desk_write_kit(const char *folder) {
    test_path path;
    snprintf(path.text, sizeof path.text, "%s/crate.glb", folder);
    desk_write_cube(path.text, 1);
    snprintf(path.text, sizeof path.text, "%s/pump.glb", folder);
    desk_write_cube(path.text, 1);
}

ens_workspace_desc desk_desc(void) {
    static const ens_preset presets[] = {
        {"scene", ens_add_scene_preset, ENS_PRESET_DEFAULT},
        {"interactive", ens_add_interactive_preset, ENS_PRESET_DEFAULT}};
    return (ens_workspace_desc){.load = {.presets = presets, .preset_count = ENS_COUNT(presets)},
                                .state_folder = "state"};
}

ens_workspace *desk_make(void) {
    ens_workspace_desc desc = desk_desc();
    ens_workspace *workspace = ens_workspace_make(&desc);
    assert_non_null(workspace);
    return workspace;
}

ens_workspace *desk_open(const char *path) {
    ens_workspace *workspace = desk_make();
    assert_true(ens_open_level(workspace, path));
    const ens_report *problems = ens_workspace_problems(workspace);
    if (!ens_workspace_level(workspace)) fail_msg("%s", problems->problems[0].summary);
    return workspace;
}

ens_workspace *desk_level(const char *members) {
    desk_write_kit("kit");
    test_write_json("level.json", "{\n  'name': 'level',\n  " DESK_KIT ",\n  %s\n}\n", members);
    return desk_open("level.json");
}

ens_item desk_piece(ens_workspace *workspace, const char *id) {
    ens_item piece = ens_item_find(workspace, ENS_ITEM_PIECE, id);
    if (piece.kind != ENS_ITEM_PIECE) fail_msg("there is no piece \"%s\"", id);
    return piece;
}

void desk_select(ens_workspace *workspace, ens_item item) {
    ens_select(workspace, (ens_item_list){&item, 1}, ENS_SELECT_ONLY);
}

const char *desk_last_log(const ens_workspace *workspace) {
    return ens_log_at(workspace, ens_log_count(workspace) - 1).text;
}

void desk_set(ens_workspace *workspace, ens_item item, const char *field, const char *json) {
    ens_change *change = ens_change_begin(workspace, "Set");
    if (json) {
        ens_change_set(change, item, field, desk_json(json).text);
    } else {
        ens_change_remove(change, item, field);
    }
    if (!ens_change_commit(change)) fail_msg("%s", desk_last_log(workspace));
}

void desk_move(ens_workspace *workspace, const char *id, double x, double y, double z) {
    ens_change *change = ens_change_begin(workspace, "Move");
    ens_change_set_vec3(change, desk_piece(workspace, id), "/at", (ens_vec3){x, y, z});
    if (!ens_change_commit(change)) fail_msg("%s", desk_last_log(workspace));
}

void desk_assert_piece_at(ens_workspace *workspace, const char *id, ens_vec3 at, const char *file,
                          int line) {
    ens_scene *scene = ens_workspace_scene(workspace);
    ens_piece_info piece = ens_describe(scene, ens_find_piece(scene, id));
    test_assert_contains(piece.id ? piece.id : "nothing is built", id, file, line);
    test_assert_near(piece.matrix.m[12], at.x, 1e-6, "x", file, line);
    test_assert_near(piece.matrix.m[13], at.y, 1e-6, "y", file, line);
    test_assert_near(piece.matrix.m[14], at.z, 1e-6, "z", file, line);
}
