/* Draws a level with nothing but SDL2 and OpenGL ES 3, and reloads it whenever it changes.
 *
 *     sdl_viewer level.json        drag to turn, scroll to zoom, Escape to quit
 *
 * Ensemble supplies arrays: vertices from <ensemble/kit.h>, and matrices from ens_batches. All of
 * the drawing is here, and is kept plain: base colours, textures and one light, at rest. */
#include <GLES3/gl3.h>
#include <SDL2/SDL.h>
#include <ensemble/kit.h>
#include <ensemble/vocab_interactive.h>
#include <ensemble/vocab_scene.h>
#include <math.h>
#include <stdio.h>

/* ---- The shader ---- */

enum { POSITION, NORMAL, UV, COLOR, PLACEMENT };

static const char vertex_shader[] = "#version 300 es\n"
                                    "layout(location = 0) in vec3 position;\n"
                                    "layout(location = 1) in vec3 normal;\n"
                                    "layout(location = 2) in vec2 uv;\n"
                                    "layout(location = 3) in vec4 color;\n"
                                    "layout(location = 4) in mat4 placement;\n"
                                    "uniform mat4 camera, part;\n"
                                    "uniform mat3 uv_transform;\n"
                                    "out vec3 v_normal;\n"
                                    "out vec2 v_uv;\n"
                                    "out vec4 v_color;\n"
                                    "void main() {\n"
                                    "    mat4 to_world = placement * part;\n"
                                    "    v_normal = transpose(inverse(mat3(to_world))) * normal;\n"
                                    "    v_uv = (uv_transform * vec3(uv, 1.0)).xy;\n"
                                    "    v_color = color;\n"
                                    "    gl_Position = camera * to_world * vec4(position, 1.0);\n"
                                    "}\n";

static const char fragment_shader[] =
    "#version 300 es\n"
    "precision highp float;\n"
    "uniform vec4 base_color;\n"
    "uniform sampler2D image;\n"
    "uniform bool textured;\n"
    "in vec3 v_normal;\n"
    "in vec2 v_uv;\n"
    "in vec4 v_color;\n"
    "out vec4 pixel;\n"
    "void main() {\n"
    "    vec4 color = base_color * v_color * (textured ? texture(image, v_uv) : vec4(1.0));\n"
    "    float sun = max(dot(normalize(v_normal), normalize(vec3(0.3, 0.8, 0.5))), 0.0);\n"
    "    pixel = vec4(pow(color.rgb * (0.3 + 0.7 * sun), vec3(1.0 / 2.2)), 1.0);\n"
    "}\n";

static void attach_shader(GLuint program, GLenum kind, const char *source) {
    GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static GLuint make_program(void) {
    GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, vertex_shader);
    attach_shader(program, GL_FRAGMENT_SHADER, fragment_shader);
    glLinkProgram(program);
    glUseProgram(program);
    return program;
}

/* ---- From the scene's arrays to the GPU's ---- */

/* One primitive of one mesh, at every place where that mesh stands: one draw call. */
typedef struct drawable {
    GLuint vertex_array, buffers[6], texture;
    GLsizei index_count, instance_count;
    float part[16];
    float base_color[4], uv_transform[9];
    uint64_t image_hash;
} drawable;

typedef struct picture {
    drawable *items;
    size_t count;
} picture;

static void *must_resize(void *block, size_t size) {
    block = SDL_realloc(block, size);
    if (!block) abort();
    return block;
}

static void upload(GLenum target, GLuint buffer, const void *data, size_t size) {
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, data, GL_STATIC_DRAW);
}

static void upload_attribute(const drawable *item, GLuint attribute, const float *values,
                             size_t width, size_t count) {
    if (!values) return;
    upload(GL_ARRAY_BUFFER, item->buffers[attribute], values, count * width * sizeof(float));
    glVertexAttribPointer(attribute, (GLint)width, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(attribute);
}

/* A batch's matrices go to the GPU just as they are. */
static void upload_placements(const drawable *item, const ens_batch *batch) {
    const size_t stride = 16 * sizeof(float);
    upload(GL_ARRAY_BUFFER, item->buffers[PLACEMENT], batch->matrices, batch->count * stride);
    for (GLuint column = 0; column < 4; column++) {
        const void *offset = (const void *)(sizeof(float) * 4 * column);
        glVertexAttribPointer(PLACEMENT + column, 4, GL_FLOAT, GL_FALSE, (GLsizei)stride, offset);
        glVertexAttribDivisor(PLACEMENT + column, 1);
        glEnableVertexAttribArray(PLACEMENT + column);
    }
}

/* A kit's models often share one image, so look for it among those already uploaded. */
static GLuint texture_for(const picture *all, const ens_model_image *image) {
    for (size_t i = 0; i < all->count; i++) {
        if (all->items[i].image_hash == image->hash) return all->items[i].texture;
    }
    ens_pixels pixels = ens_pixels_decode(NULL, image->name, image->bytes, image->size, NULL);
    if (!pixels.rgba) return 0;
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, pixels.width, pixels.height, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, pixels.rgba);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    ens_pixels_free(&pixels);
    return texture;
}

static drawable make_drawable(const picture *all, const ens_batch *batch,
                              const ens_model_draw *draw) {
    const ens_model_primitive *primitive = draw->primitive;
    const ens_model_texture *map = &primitive->material->textures[ENS_TEXTURE_BASE_COLOR];
    drawable item = {.index_count = (GLsizei)(3 * primitive->triangle_count),
                     .instance_count = (GLsizei)batch->count};
    for (size_t i = 0; i < 16; i++) item.part[i] = (float)draw->matrix.m[i];
    SDL_memcpy(item.base_color, primitive->material->base_color, sizeof item.base_color);
    SDL_memcpy(item.uv_transform, map->transform, sizeof item.uv_transform);
    if (map->image) {
        item.texture = texture_for(all, map->image);
        item.image_hash = map->image->hash;
    }

    glGenVertexArrays(1, &item.vertex_array);
    glBindVertexArray(item.vertex_array);
    glGenBuffers(SDL_arraysize(item.buffers), item.buffers);
    upload_attribute(&item, POSITION, primitive->positions, 3, primitive->vertex_count);
    upload_attribute(&item, NORMAL, primitive->normals, 3, primitive->vertex_count);
    upload_attribute(&item, UV, primitive->uvs[map->uv_set], 2, primitive->vertex_count);
    upload_attribute(&item, COLOR, primitive->colors, 4, primitive->vertex_count);
    upload_placements(&item, batch);
    upload(GL_ELEMENT_ARRAY_BUFFER, item.buffers[PLACEMENT + 1], primitive->indices,
           3 * primitive->triangle_count * sizeof(uint32_t));
    return item;
}

static picture make_picture(ens_scene *scene) {
    picture all = {0};
    ens_batch_list batches = ens_batches(scene);
    for (size_t i = 0; i < batches.count; i++) {
        const ens_batch *batch = &batches.items[i];
        size_t count = ens_model_draws(batch->mesh->model, batch->mesh->node, NULL, NULL, 0);
        if (count == 0) continue;
        ens_model_draw *draws = must_resize(NULL, count * sizeof *draws);
        ens_model_draws(batch->mesh->model, batch->mesh->node, NULL, draws, count);
        all.items = must_resize(all.items, (all.count + count) * sizeof *all.items);
        for (size_t j = 0; j < count; j++) {
            all.items[all.count] = make_drawable(&all, batch, &draws[j]);
            all.count++;
        }
        SDL_free(draws);
    }
    return all;
}

static void free_picture(picture *all) {
    for (size_t i = 0; i < all->count; i++) {
        glDeleteVertexArrays(1, &all->items[i].vertex_array);
        glDeleteBuffers(SDL_arraysize(all->items[i].buffers), all->items[i].buffers);
        glDeleteTextures(1, &all->items[i].texture);
    }
    SDL_free(all->items);
}

/* ---- Drawing ---- */

/* It circles the level's origin. */
typedef struct camera {
    float heading, elevation; /* radians */
    float radius;             /* metres from the middle of the window to its top */
} camera;

/* By the average piece, so that a few far hills do not shrink a town to a speck. */
static camera frame_scene(ens_scene *scene) {
    double reach = 1, count = 0;
    ens_batch_list batches = ens_batches(scene);
    for (size_t i = 0; i < batches.count; i++) {
        const ens_batch *batch = &batches.items[i];
        ens_bounds bounds = batch->mesh->bounds;
        for (size_t j = 0; j < batch->count; j++) {
            const float *at = &batch->matrices[16 * j + 12];
            reach += hypotf(at[0], at[2]) + fmax(bounds.max.y - bounds.min.y, 0);
            count++;
        }
    }
    float radius = (float)(1.2 * reach / fmax(count, 1));
    return (camera){.heading = 0.6F, .elevation = 0.6F, .radius = radius};
}

/* Orthographic, so the whole matrix is a turn and a scale. */
static void set_camera(GLuint program, camera view, float aspect) {
    float sin_h = sinf(view.heading), cos_h = cosf(view.heading);
    float sin_e = sinf(view.elevation), cos_e = cosf(view.elevation);
    float y = 1 / view.radius, x = y / aspect, z = -y / 100;
    const float rows[4][4] = {{x * cos_h, 0, -x * sin_h, 0},
                              {-y * sin_e * sin_h, y * cos_e, -y * sin_e * cos_h, 0},
                              {z * cos_e * sin_h, z * sin_e, z * cos_e * cos_h, 0},
                              {0, 0, 0, 1}};
    glUniformMatrix4fv(glGetUniformLocation(program, "camera"), 1, GL_TRUE, rows[0]);
}

static void draw_picture(SDL_Window *window, GLuint program, const picture *all, camera view) {
    int width, height;
    SDL_GL_GetDrawableSize(window, &width, &height);
    glViewport(0, 0, width, height);
    glEnable(GL_DEPTH_TEST);
    glClearColor(0.6F, 0.8F, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    set_camera(program, view, (float)width / (float)height);
    for (size_t i = 0; i < all->count; i++) {
        const drawable *item = &all->items[i];
        glUniformMatrix4fv(glGetUniformLocation(program, "part"), 1, GL_FALSE, item->part);
        glUniformMatrix3fv(glGetUniformLocation(program, "uv_transform"), 1, GL_FALSE,
                           item->uv_transform);
        glUniform4fv(glGetUniformLocation(program, "base_color"), 1, item->base_color);
        glUniform1i(glGetUniformLocation(program, "textured"), item->texture != 0);
        glBindTexture(GL_TEXTURE_2D, item->texture);
        glBindVertexArray(item->vertex_array);
        glVertexAttrib4f(COLOR, 1, 1, 1, 1); /* for primitives with no colours of their own */
        glDrawElementsInstanced(GL_TRIANGLES, item->index_count, GL_UNSIGNED_INT, NULL,
                                item->instance_count);
    }
    SDL_GL_SwapWindow(window);
}

/* ---- The program ---- */

static void print_problems(ens_report *report) {
    for (size_t i = 0; i < report->count; i++) fprintf(stderr, "%s\n", report->problems[i].summary);
    ens_report_free(report);
}

/* A reload that fails keeps the last good scene, so a half-typed edit costs nothing. */
static void reload(ens_scene *scene, picture *all) {
    ens_report report = {0};
    ens_changes changes;
    if (ens_reload(scene, &changes, &report)) {
        free_picture(all);
        *all = make_picture(scene);
        printf("reloaded: %zu added, %zu removed, %zu moved, %zu changed\n", changes.added.count,
               changes.removed.count, changes.moved.count, changes.changed.count);
        fflush(stdout);
    }
    print_problems(&report);
}

/* Waits a moment for input. False when it is time to quit. */
static bool steer(camera *view) {
    SDL_Event event;
    for (int more = SDL_WaitEventTimeout(&event, 100); more; more = SDL_PollEvent(&event)) {
        if (event.type == SDL_QUIT) return false;
        if (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE) return false;
        if (event.type == SDL_MOUSEWHEEL) view->radius *= powf(0.9F, (float)event.wheel.y);
        if (event.type == SDL_MOUSEMOTION && event.motion.state) {
            view->heading -= 0.01F * (float)event.motion.xrel;
            view->elevation += 0.01F * (float)event.motion.yrel;
            view->elevation = fminf(fmaxf(view->elevation, 0), 1.57F);
        }
    }
    return true;
}

static bool show(const char *title, ens_level *level, ens_scene *scene) {
    if (SDL_Init(SDL_INIT_VIDEO) != 0) return false;
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_ES);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 0);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    SDL_Window *window = SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                          960, 600, SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
    SDL_GLContext context = window ? SDL_GL_CreateContext(window) : NULL;
    if (!context) return false;

    GLuint program = make_program();
    picture all = make_picture(scene);
    camera view = frame_scene(scene);
    do {
        if (ens_level_is_stale(level)) reload(scene, &all);
        draw_picture(window, program, &all, view);
    } while (steer(&view));

    free_picture(&all);
    SDL_GL_DeleteContext(context);
    SDL_DestroyWindow(window);
    return true;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: sdl_viewer LEVEL\n", stderr);
        return 2;
    }
    ens_report report = {0};
    /* With these, settings such as the sun's are checked, though nothing here acts on them. */
    ens_registry *registry = ens_registry_make(NULL);
    ens_level *level = NULL;
    if (ens_add_scene_vocab(registry, &report) && ens_add_interactive_vocab(registry, &report)) {
        ens_load_desc desc = {.path = argv[1], .registry = registry, .models = ens_kit_loader()};
        level = ens_load(&desc, &report);
    }
    ens_scene *scene = ens_build(level, NULL, &report);
    print_problems(&report);

    bool shown = level && show(argv[1], level, scene);
    if (level && !shown) fprintf(stderr, "cannot open a window: %s\n", SDL_GetError());
    SDL_Quit();
    ens_dispose(scene);
    ens_unload(level);
    ens_registry_free(registry);
    return shown ? 0 : 1;
}
