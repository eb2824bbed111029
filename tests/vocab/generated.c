#include "generated.h"

#include "base/buffer.h"
#include "base/math.h"
#include "ensemble/vocab_scene.h"

#include <unistd.h>

static ens_registry *scene_registry(void) {
    ens_registry *registry = ens_registry_make(NULL);
    assert_true(ens_add_scene_vocab(registry, NULL));
    return registry;
}

void generated_write(const char *library, const char *pieces) {
    static const char *const meshes[] = {"a",     "b",    "c",    "d",    "e",   "f",
                                         "floor", "wall", "door", "post", "nook"};
    for (size_t i = 0; i < ENS_COUNT(meshes); i++) {
        char path[32];
        snprintf(path, sizeof path, "kit/%s.glb", meshes[i]);
        if (access(path, F_OK) != 0) test_write(path, "+node");
    }
    test_write_json("level.json",
                    "{'name': 'test', 'libraries': [{'name': 'kit', 'url': 'kit', %s}],\n"
                    "'pieces': [%s]}",
                    library, pieces);
}

generated generate(const char *library, const char *pieces, ...) {
    ens_buffer text = {0};
    va_list arguments;
    va_start(arguments, pieces);
    ens_buffer_vformat(&text, pieces, arguments);
    va_end(arguments);
    generated_write(library, ens_buffer_text(&text));
    ens_buffer_free(&text);

    generated made = {.registry = scene_registry()};
    made.level = test_load(made.registry, &made.report);
    made.scene = ens_build(made.level, NULL, &made.report);
    return made;
}

void generated_free(generated *made) {
    ens_dispose(made->scene);
    ens_unload(made->level);
    ens_registry_free(made->registry);
    ens_report_free(&made->report);
}

ens_piece_info generated_piece(const generated *made, const char *id, ...) {
    char text[128];
    va_list arguments;
    va_start(arguments, id);
    vsnprintf(text, sizeof text, id, arguments);
    va_end(arguments);
    return ens_describe(made->scene, ens_find_piece(made->scene, text));
}

size_t generated_count(const generated *made, const char *mesh) {
    size_t count = 0;
    for (size_t i = 0; i < ens_piece_count(made->scene); i++) {
        ens_piece_info piece = ens_describe(made->scene, ens_piece_at(made->scene, i));
        count += piece.mesh && strcmp(piece.mesh->name, mesh) == 0;
    }
    return count;
}

void assert_piece(const generated *made, const char *id, const char *mesh, ens_vec3 at,
                  double yaw) {
    ens_piece_info piece = generated_piece(made, "%s", id);
    if (!piece.mesh) print_error("there is no %s\n", id);
    assert_non_null(piece.mesh);
    assert_string_equal(piece.mesh->name, mesh);
    ens_vec3 place = ens_mat4_column(&piece.matrix, 3);
    ens_vec3 east = ens_vec3_normalize(ens_mat4_column(&piece.matrix, 0));
    ens_vec3 turned = {cos(yaw * ENS_PI / 180), 0, -sin(yaw * ENS_PI / 180)};
    if (ens_vec3_length(ens_vec3_sub(place, at)) > 1e-9 || ens_vec3_dot(east, turned) < 0.999999) {
        fail_msg("%s is at %g, %g, %g with a yaw of %g", id, place.x, place.y, place.z,
                 atan2(-east.z, east.x) * 180 / ENS_PI);
    }
}

static bool load(ens_allocator alloc, void *registry) {
    ens_report report = {0};
    ens_load_desc desc = {.path = "level.json",
                          .registry = registry,
                          .models = test_loader(NULL),
                          .env.alloc = alloc};
    ens_level *level = ens_load(&desc, &report);
    bool is_loaded = level != NULL;
    assert_true(is_loaded != report.out_of_memory);
    ens_unload(level);
    ens_report_free(&report);
    return is_loaded;
}

void generated_fail_each_allocation(void) {
    ens_registry *registry = scene_registry();
    test_fail_each_allocation(load, registry);
    ens_registry_free(registry);
}
