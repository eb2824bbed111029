/* The game in raylib 5.5 or later. Ensemble's own build and tests do not compile this file. */
#include "game.h"

#include <raylib.h>
#include <rlgl.h>
#include <stdlib.h>

static const char vertex_shader[] =
    "#version 330\n"
    "in vec3 vertexPosition; in vec2 vertexTexCoord; in vec4 vertexColor;\n"
    "in mat4 instanceTransform;\n"
    "uniform mat4 mvp;\n"
    "out vec3 world; out vec2 uv; out vec4 color;\n"
    "void main() {\n"
    "    world = (instanceTransform * vec4(vertexPosition, 1.0)).xyz;\n"
    "    uv = vertexTexCoord;\n"
    "    color = vertexColor;\n"
    "    gl_Position = mvp * vec4(world, 1.0);\n"
    "}\n";

/* Flat shading. glTF's colours are linear, and its textures and the window are sRGB. */
static const char fragment_shader[] =
    "#version 330\n"
    "in vec3 world; in vec2 uv; in vec4 color;\n"
    "uniform sampler2D texture0; uniform vec4 colDiffuse;\n"
    "out vec4 pixel;\n"
    "void main() {\n"
    "    vec3 normal = normalize(cross(dFdx(world), dFdy(world)));\n"
    "    float light = 0.6 + 0.4 * dot(normal, vec3(0.36, 0.8, 0.48));\n"
    "    vec3 lit = pow(color.rgb * colDiffuse.rgb * light, vec3(1.0 / 2.2));\n"
    "    pixel = vec4(texture(texture0, uv).rgb * lit, 1.0);\n"
    "}\n";

static Shader load_instancing_shader(void) {
    Shader shader = LoadShaderFromMemory(vertex_shader, fragment_shader);
#if RAYLIB_VERSION_MAJOR == 5 && RAYLIB_VERSION_MINOR == 5 /* later ones find it by its name */
    shader.locs[SHADER_LOC_MATRIX_MODEL] = GetShaderLocationAttrib(shader, "instanceTransform");
#endif
    return shader;
}

/* One for each batch. LoadModel takes whole files, so a mesh that is a node of one stays empty. */
static Model *load_models(ens_batch_list batches) {
    Model *models = calloc(batches.count + 1, sizeof *models);
    if (!models) abort();
    for (size_t i = 0; i < batches.count; i++) {
        const ens_mesh *mesh = batches.items[i].mesh;
        if (mesh->path && !mesh->node_name) models[i] = LoadModel(mesh->path);
    }
    return models;
}

static void unload_models(Model *models, size_t count) {
    for (size_t i = 0; i < count; i++) {
        /* UnloadModel alone would leave the textures. */
        while (models[i].materialCount > 0)
            UnloadMaterial(models[i].materials[--models[i].materialCount]);
        UnloadModel(models[i]);
    }
    free(models);
}

static void draw_batch(const ens_batch *batch, Model model, Shader shader) {
    for (int i = 0; i < model.meshCount; i++) {
        Material material = model.materials[model.meshMaterial[i]];
        material.shader = shader;
        DrawMeshInstanced(model.meshes[i], material, (const Matrix *)batch->matrices,
                          (int)batch->count);
    }
}

static unsigned char to_srgb(double linear) {
    return (unsigned char)(255 * pow(linear, 1 / 2.2));
}

static void draw_beacon(const beacon *light) {
    ens_vec3 at = light->at, color = light->settings.color;
    DrawSphere((Vector3){(float)at.x, (float)at.y, (float)at.z}, (float)light->settings.radius,
               (Color){to_srgb(color.x), to_srgb(color.y), to_srgb(color.z), 255});
}

static void run(game *state, Shader shader) {
    Camera3D camera = {{26, 20, 26}, {0, 7, 0}, {0, 1, 0}, 45, CAMERA_PERSPECTIVE};
    ens_batch_list batches = ens_batches(state->scene);
    Model *models = load_models(batches);
    while (!WindowShouldClose()) {
        if (game_update(state, GetFrameTime())) {
            unload_models(models, batches.count);
            batches = ens_batches(state->scene);
            models = load_models(batches);
        }
        UpdateCamera(&camera, CAMERA_ORBITAL);
        BeginDrawing();
        ClearBackground(SKYBLUE);
        BeginMode3D(camera);
        for (size_t i = 0; i < batches.count; i++) draw_batch(&batches.items[i], models[i], shader);
        for (size_t i = 0; i < ens_piece_count(state->scene); i++) {
            const beacon *light = game_beacon(state, i);
            if (light && light->is_lit) draw_beacon(light);
        }
        EndMode3D();
        EndDrawing();
    }
    unload_models(models, batches.count);
}

int main(int argc, char **argv) {
    game state;
    bool is_open = game_open(&state, argc > 1 ? argv[1] : "level.json");
    if (is_open) {
        InitWindow(1280, 720, "Beacons");
        SetTargetFPS(60);
        rlDisableBackfaceCulling(); /* a mirrored piece winds the other way */
        Shader shader = load_instancing_shader();
        run(&state, shader);
        UnloadShader(shader);
        CloseWindow();
    }
    game_close(&state);
    return is_open ? 0 : 1;
}
