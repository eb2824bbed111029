#include "render/renderer.h"

#include "shaders.inc"

enum { MOST_PARTS = 8, LOG_SIZE = 600 };

#define LIT_PARTS sky_glsl, light_glsl, lamps_glsl, noise_glsl, pattern_glsl

/* Every stage starts with frame.glsl, and goes on with these. */
static const struct {
    const char *vertex[MOST_PARTS], *fragment[MOST_PARTS];
} sources[] = {
    [ENS_SHADER_SURFACE] = {{mesh_vert_glsl},
                            {LIT_PARTS, material_glsl, scenery_glsl, surface_frag_glsl}},
    [ENS_SHADER_DEPTH] = {{mesh_vert_glsl}, {material_glsl, depth_frag_glsl}},
    [ENS_SHADER_GROUND] = {{plane_vert_glsl}, {LIT_PARTS, ground_frag_glsl}},
    [ENS_SHADER_GROUND_DEPTH] = {{plane_vert_glsl}, {depth_frag_glsl}},
    [ENS_SHADER_WATER] = {{plane_vert_glsl}, {LIT_PARTS, water_frag_glsl}},
    [ENS_SHADER_SHORE] = {{screen_vert_glsl}, {shore_frag_glsl}},
    [ENS_SHADER_SKY] = {{screen_vert_glsl}, {sky_glsl, noise_glsl, sky_frag_glsl}},
    [ENS_SHADER_CLOUDS] = {{screen_vert_glsl}, {sky_glsl, noise_glsl, clouds_frag_glsl}},
    [ENS_SHADER_PARTICLES] = {{noise_glsl, particles_glsl, particles_vert_glsl},
                              {LIT_PARTS, particles_glsl, particles_frag_glsl}},
    [ENS_SHADER_OCCLUSION] = {{screen_vert_glsl}, {occlusion_frag_glsl}},
    [ENS_SHADER_BLUR] = {{screen_vert_glsl}, {blur_frag_glsl}},
    [ENS_SHADER_PRESENT] = {{screen_vert_glsl}, {present_frag_glsl}},
    [ENS_SHADER_OUTLINE] = {{screen_vert_glsl}, {outline_frag_glsl}},
    [ENS_SHADER_OVERLAY] = {{overlay_vert_glsl}, {overlay_frag_glsl}},
    [ENS_SHADER_LAYER] = {{screen_vert_glsl}, {layer_frag_glsl}},
};

/* In the order of the feature bits. */
static const char *const defines[] = {
    "#define BASE_COLOR_MAP\n",
    "#define METALLIC_ROUGHNESS_MAP\n",
    "#define NORMAL_MAP\n",
    "#define OCCLUSION_MAP\n",
    "#define EMISSIVE_MAP\n",
    "#define MASK\n",
    "#define BLEND\n",
    "#define UNLIT\n",
    "#define PATTERN\n",
    "#define CLIP\n",
    "#define OPENNESS\n",
    "#define LAMPS\n",
    "#define LAMP_SHADOWS\n",
    "#define LAND_SHADOWS\n",
    "#define HAZE\n",
    "#define SCENERY\n",
    "#define COAST\n",
    "#define NIGHT\n",
    "#define WIRE\n",
    "#define IN_SCENE\n",
    "#define FOG\n",
};

/* In the order of the texture units. */
static const char *const samplers[] = {
    "base_color_map",  "metallic_roughness_map",
    "normal_map",      "occlusion_map",
    "emissive_map",    "shadow_maps",
    "color_image",     "depth_image",
    "shore_map",       "openness_map",
    "lamp_cells",      "lamp_shadow_maps",
    "land_shadow_map",
};

static GLuint compile(const ens_gl *gl, GLenum stage, const char *const parts[MOST_PARTS],
                      unsigned features) {
    const char *texts[2 + ENS_COUNT(defines) + MOST_PARTS] = {"#version 300 es\n"};
    GLsizei count = 1;
    for (size_t i = 0; i < ENS_COUNT(defines); i++) {
        if (features >> i & 1) texts[count++] = defines[i];
    }
    texts[count++] = frame_glsl;
    for (size_t i = 0; i < MOST_PARTS && parts[i]; i++) texts[count++] = parts[i];
    GLuint shader = gl->CreateShader(stage);
    gl->ShaderSource(shader, count, texts, NULL);
    gl->CompileShader(shader);
    return shader;
}

static bool link_program(const ens_gl *gl, ens_program *program, ens_report *report) {
    GLuint stages[] = {
        compile(gl, GL_VERTEX_SHADER, sources[program->shader].vertex, program->features),
        compile(gl, GL_FRAGMENT_SHADER, sources[program->shader].fragment, program->features)};
    program->name = gl->CreateProgram();
    for (size_t i = 0; i < ENS_COUNT(stages); i++) gl->AttachShader(program->name, stages[i]);
    gl->LinkProgram(program->name);
    GLint linked = GL_FALSE;
    gl->GetProgramiv(program->name, GL_LINK_STATUS, &linked);
    if (!linked) {
        char logs[3][LOG_SIZE] = {"", "", ""};
        gl->GetShaderInfoLog(stages[0], LOG_SIZE, NULL, logs[0]);
        gl->GetShaderInfoLog(stages[1], LOG_SIZE, NULL, logs[1]);
        gl->GetProgramInfoLog(program->name, LOG_SIZE, NULL, logs[2]);
        ens_report_error(report, "graphics-failed", NULL,
                         "the graphics driver refused a shader: %s%s%s", logs[0], logs[1], logs[2]);
        gl->DeleteProgram(program->name);
    }
    for (size_t i = 0; i < ENS_COUNT(stages); i++) gl->DeleteShader(stages[i]);
    return linked;
}

static void connect_inputs(const ens_gl *gl, ens_program *program) {
    gl->UseProgram(program->name);
    GLuint block = gl->GetUniformBlockIndex(program->name, "Frame");
    if (block != GL_INVALID_INDEX) gl->UniformBlockBinding(program->name, block, 0);
    for (size_t unit = 0; unit < ENS_COUNT(samplers); unit++) {
        gl->Uniform1i(gl->GetUniformLocation(program->name, samplers[unit]), (GLint)unit);
    }
    program->settings = gl->GetUniformLocation(program->name, "settings");
}

static const ens_program *find_program(ens_renderer *renderer, ens_shader shader, unsigned features,
                                       ens_report *report) {
    size_t count = renderer->programs.count;
    for (size_t i = 0; i < count; i++) {
        const ens_program *program = &renderer->programs.items[i];
        if (program->shader == shader && program->features == features) return program;
    }
    if (!ens_array_reserve(&renderer->alloc, &renderer->programs, count + 1)) {
        ens_report_out_of_memory(report);
        return NULL;
    }
    renderer->gl.Flush(); /* so that the driver draws what it has while this compiles */
    ens_program *program = &renderer->programs.items[count];
    *program = (ens_program){.shader = shader, .features = features};
    if (!link_program(&renderer->gl, program, report)) return NULL;
    connect_inputs(&renderer->gl, program);
    renderer->programs.count++;
    return program;
}

bool ens_program_use(ens_renderer *renderer, ens_shader shader, unsigned features,
                     const ens_float4 *settings, size_t count, ens_report *report) {
    const ens_program *program = find_program(renderer, shader, features, report);
    if (!program) return false;
    renderer->gl.UseProgram(program->name);
    if (count > 0) renderer->gl.Uniform4fv(program->settings, (GLsizei)count, &settings->x);
    return true;
}

void ens_programs_free(ens_renderer *renderer) {
    renderer->gl.UseProgram(0); /* or the last one used would outlive its deletion */
    for (size_t i = 0; i < renderer->programs.count; i++) {
        renderer->gl.DeleteProgram(renderer->programs.items[i].name);
    }
    ens_array_free(&renderer->alloc, &renderer->programs);
}
