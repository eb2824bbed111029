#include "world/live/place_level.h"

#include "base/math.h"
#include "base/report.h"
#include "base/text.h"
#include "format/level.h"
#include "json/writer.h"
#include "kit/model.h"
#include "world/shapes.h"

#include <string.h>

/* Of the two files that are made up here. No name among a document's `files` leads to them. */
#define LEVEL_PATH "//level"
#define PROJECT_PATH "//project"

/* For the mesh of a piece that names no library. */
#define OWN_LIBRARY "world"

typedef struct drafting {
    ens_place_level *packed;
    ens_json_writer writer;
    const char **piece_of; /* by the place's objects; NULL where no piece stands for one */
    ENS_ARRAY(const ens_mesh *) meshes;
    ens_map mesh_by_key;
} drafting;

/* ---- Its files ---- */

static ens_doc_file file_at(const ens_place_level *packed, const char *path) {
    if (ens_same(path, PROJECT_PATH)) {
        return (ens_doc_file){path, packed->project.bytes, packed->project.size};
    }
    uint32_t index = ens_map_get(&packed->doc->file_by_name, path + (path[0] == '/'));
    return index == ENS_NONE ? (ens_doc_file){0} : packed->doc->files[index];
}

static ens_file_status describe_file(void *user, const char *path, ens_file_info *info) {
    ens_doc_file file = file_at(user, path);
    *info = (ens_file_info){ENS_FILE_REGULAR, file.size, 0};
    return file.name ? ENS_FILE_OK : ENS_FILE_MISSING;
}

static ens_file_status read_file(void *user, const char *path, void *bytes, size_t size) {
    ens_doc_file file = file_at(user, path);
    if (!file.name || size > file.size) return ENS_FILE_MISSING;
    if (size > 0) memcpy(bytes, file.bytes, size);
    return ENS_FILE_OK;
}

/* ---- Its meshes ---- */

static ens_bounds scaled(ens_bounds bounds, double scale) {
    return (ens_bounds){ens_vec3_scale(bounds.min, scale), ens_vec3_scale(bounds.max, scale)};
}

ens_bounds ens_object_bounds(const ens_world_doc *doc, const ens_doc_object *object) {
    if (object->mesh == ENS_DOC_NO_MESH) return ENS_BOUNDS_EMPTY;
    double half = object->mesh == ENS_DOC_PLANE ? 0 : 0.5;
    ens_bounds shape = {{-0.5, -half, -0.5}, {0.5, half, 0.5}};
    return scaled(object->mesh == ENS_DOC_MODEL ? doc->models[object->model].model->bounds : shape,
                  object->model_scale);
}

static ens_bundled_library *library_named(drafting *draft, const char *name) {
    ens_arena *arena = &draft->packed->arena;
    ens_bundle *bundle = &draft->packed->bundle;
    uint32_t index = ens_map_get(&bundle->library_by_name, name);
    if (index != ENS_NONE) return &bundle->libraries.items[index];
    index = (uint32_t)bundle->libraries.count;
    if (ens_array_push(&arena->alloc, &bundle->libraries, (ens_bundled_library){.name = name}) &&
        ens_map_put(&bundle->library_by_name, name, index)) {
        return &bundle->libraries.items[index];
    }
    arena->failed = true;
    return NULL;
}

static void describe_mesh(ens_arena *arena, ens_mesh *mesh) {
    const ens_model *model = mesh->model;
    if (model) mesh->bounds = scaled(model->bounds, mesh->scale);
    mesh->node = ENS_WHOLE_SCENE;
    size_t count = model ? ((const ens_owned_model *)model)->outline.node_count : 0;
    ens_part *parts = ENS_NEW(arena, ens_part, count);
    for (size_t i = 0; parts && i < count; i++) {
        char *name = ens_arena_string(arena, model->nodes[i].name);
        uint32_t flags = name ? ens_public_name(name, name) : 0;
        if (name && name[0]) parts[mesh->part_count++] = (ens_part){name, (int32_t)i, flags};
    }
    mesh->parts = parts;
}

/* Returns the name under which the library has it. That is another than the wanted one where an
 * edit has given one object of that name a model or a scale of its own. */
static const char *add_mesh(drafting *draft, ens_mesh wanted, const char *entity_id) {
    ens_arena *arena = &draft->packed->arena;
    ens_arena keys = {.alloc = arena->alloc};
    const char *key = NULL;
    const ens_mesh *same = NULL;
    while (wanted.name && !same) {
        key = ens_arena_format(&keys, "%zu %s%s", strlen(wanted.library), wanted.library,
                               wanted.name);
        uint32_t index = key ? ens_map_get(&draft->mesh_by_key, key) : ENS_NONE;
        if (index == ENS_NONE) break;
        const ens_mesh *known = draft->meshes.items[index];
        if (known->model == wanted.model && known->scale == wanted.scale) {
            same = known;
        } else {
            wanted.name = ens_arena_format(arena, "%s of %s", wanted.name, entity_id);
        }
    }
    if (!same) key = ens_arena_string(arena, key);
    ens_arena_free(&keys);
    if (same) return same->name;

    ens_bundled_library *library = library_named(draft, wanted.library);
    ens_mesh *mesh = ens_arena_copy(arena, &wanted, 1, sizeof wanted);
    if (mesh) describe_mesh(arena, mesh);
    if (!key || !library || !mesh || !ens_array_push(&arena->alloc, &library->meshes, mesh) ||
        !ens_array_push(&arena->alloc, &draft->meshes, mesh) ||
        !ens_map_put(&draft->mesh_by_key, key, (uint32_t)draft->meshes.count - 1)) {
        arena->failed = true;
    }
    return wanted.name;
}

static ens_mesh mesh_of_model(const ens_doc_model *model, const char *library, const char *name,
                              double scale) {
    return (ens_mesh){name, library, model->key, .model = (void *)model->model, .scale = scale};
}

static void add_meshes_of_features(drafting *draft, const ens_json *libraries) {
    const ens_world_doc *doc = draft->packed->doc;
    ENS_JSON_EACH (library, libraries) {
        const char *name = ens_get_string(library, "name", OWN_LIBRARY);
        double scale = ens_get_number(library, "scale", 1);
        library_named(draft, name);
        const ens_json *meshes = ens_json_get(library, "meshes");
        ENS_JSON_EACH (mesh, meshes) {
            uint32_t index = ens_map_get(&doc->model_by_alias, ens_as_string(mesh, ""));
            if (index == ENS_NONE) continue;
            add_mesh(draft, mesh_of_model(&doc->models[index], name, mesh->key, scale), name);
        }
    }
}

static void write_mesh(drafting *draft, const ens_json *piece, const ens_doc_object *object) {
    if (object->mesh == ENS_DOC_NO_MESH) return;
    ens_mesh mesh = {.library = ens_get_string(piece, "library", OWN_LIBRARY),
                     .scale = object->model_scale};
    if (object->mesh == ENS_DOC_MODEL) {
        const char *name =
            ens_get_string(piece, "mesh", ens_get_string(object->source, "model", ""));
        mesh = mesh_of_model(&draft->packed->doc->models[object->model], mesh.library, name,
                             mesh.scale);
    } else {
        mesh.name = ens_solid_shape_name((ens_solid_shape)object->mesh);
        mesh.bounds = ens_object_bounds(draft->packed->doc, object);
    }
    mesh.flags = (object->cast_shadow ? 0u : ENS_NAME_NO_CAST) |
                 (object->receive_shadow ? 0u : ENS_NAME_NO_SHADOW);
    ens_write_string(&draft->writer, "mesh", add_mesh(draft, mesh, object->id));
    ens_write_string(&draft->writer, "library", mesh.library);
}

/* ---- Its text ---- */

static void copy_members(drafting *draft, const ens_json *object, const char *const *names,
                         size_t count) {
    for (size_t i = 0; i < count; i++) {
        const ens_json *member = ens_json_get(object, names[i]);
        if (member) ens_write_value(&draft->writer, names[i], member);
    }
}

/* Those that a level gives a meaning would bypass the objects, or reach for other files. */
static void copy_extras(drafting *draft, const ens_json *object, const char *const *meaningful,
                        size_t count) {
    const ens_json *extras = ens_json_get(object, "extras");
    ENS_JSON_EACH (member, extras) {
        if (!ens_is_among(member->key, meaningful, count))
            ens_write_value(&draft->writer, member->key, member);
    }
}

static uint32_t object_of(const ens_place_level *packed, const ens_json *piece) {
    if (!ens_json_get(piece, "mesh") && !ens_json_get(piece, "entityId")) return ENS_NONE;
    const char *id = ens_get_string(piece, "entityId", ens_get_string(piece, "id", ""));
    uint32_t index = ens_map_get(&packed->doc->object_by_id, id);
    return index - packed->place->first_object < packed->place->object_count ? index : ENS_NONE;
}

static const char **piece_of(const drafting *draft, uint32_t object) {
    return &draft->piece_of[object - draft->packed->place->first_object];
}

static void stand_for(drafting *draft, const char *id, uint32_t object) {
    *piece_of(draft, object) = id;
    if (!ens_map_put(&draft->packed->object_by_piece, id, object))
        draft->packed->arena.failed = true;
}

static void write_object(drafting *draft, const ens_json *piece, const ens_doc_object *object) {
    ens_pose turn = {.rotation = object->pose.rotation, .scale = {1, 1, 1}};
    ens_mat4 matrix = ens_mat4_from_pose(&turn);
    ens_nest_frame frame = ens_frame_of(&matrix);
    ens_euler_pose turned = {.scale = turn.scale};
    ens_frame_place(&frame, &turned);

    write_mesh(draft, piece, object);
    if (object->parent != ENS_NONE) {
        const char *parent = *piece_of(draft, object->parent);
        ens_write_string(&draft->writer, "parent",
                         parent ? parent : draft->packed->doc->objects[object->parent].id);
    }
    ens_write_vec3(&draft->writer, "at", object->pose.at);
    ens_write_vec3(&draft->writer, "rot", turned.rot);
    ens_write_vec3(&draft->writer, "scale", object->pose.scale);
}

static void write_piece(drafting *draft, const ens_json *piece) {
    static const char *const kept[] = {"id", "role", "features", "values", "points", "zones"};
    static const char *const fields[] = {"id",       "mesh",   "library",    "at",      "rot",
                                         "scale",    "parent", "grounded",   "enabled", "role",
                                         "features", "values", "subsystems", "points",  "zones",
                                         "ensemble", "group",  "overrides"};
    static const char *const own[] = {"at", "rot", "scale", "parent", "enabled"};
    ens_write_object(&draft->writer, NULL);
    copy_members(draft, piece, kept, ENS_COUNT(kept));
    copy_extras(draft, piece, fields, ENS_COUNT(fields));
    /* Every height is the one that it landed at. */
    ens_write_bool(&draft->writer, "grounded", false);
    uint32_t object = object_of(draft->packed, piece);
    if (object != ENS_NONE) {
        write_object(draft, piece, &draft->packed->doc->objects[object]);
    } else {
        copy_members(draft, piece, own, ENS_COUNT(own));
    }
    if (object != ENS_NONE || ens_get_bool(piece, "enabled", true)) {
        copy_members(draft, piece, (const char *const[]){"subsystems"}, 1);
    } else {
        /* It is there for others to name, and its model was left behind. */
        write_mesh(draft, NULL, &(ens_doc_object){"", .mesh = ENS_DOC_BOX, .model_scale = 1});
    }
    ens_write_object_end(&draft->writer);
}

/* An object above one that a piece stands for needs a piece too, to give it its frame. */
static void write_pieces_above(drafting *draft, uint32_t object) {
    const ens_doc_object *objects = draft->packed->doc->objects;
    for (uint32_t at = objects[object].parent; at != ENS_NONE && !*piece_of(draft, at);
         at = objects[at].parent) {
        stand_for(draft, objects[at].id, at);
        ens_write_object(&draft->writer, NULL);
        ens_write_string(&draft->writer, "id", objects[at].id);
        ens_write_bool(&draft->writer, "grounded", false);
        write_object(draft, NULL, &objects[at]);
        ens_write_object_end(&draft->writer);
    }
}

static void write_pieces(drafting *draft, const ens_json *pieces) {
    ENS_JSON_EACH (piece, pieces) {
        uint32_t object = object_of(draft->packed, piece);
        if (object != ENS_NONE) stand_for(draft, ens_get_string(piece, "id", ""), object);
    }
    ens_write_array(&draft->writer, "pieces");
    ENS_JSON_EACH (piece, pieces) write_piece(draft, piece);
    ENS_JSON_EACH (piece, pieces) {
        uint32_t object = object_of(draft->packed, piece);
        if (object != ENS_NONE) write_pieces_above(draft, object);
    }
    ens_write_array_end(&draft->writer);
}

static void write_level(drafting *draft) {
    static const char *const kept[] = {"kind",   "placement", "footprint", "values",
                                       "points", "zones",     "paths",     "links"};
    static const char *const fields[] = {"name",      "kind",      "scale",   "libraries", "pieces",
                                         "placement", "footprint", "values",  "points",    "zones",
                                         "paths",     "links",     "preview", "encounter"};
    const ens_doc_place *place = draft->packed->place;
    ens_json_writer *writer = &draft->writer;
    ens_write_object(writer, NULL);
    ens_write_string(writer, "name", ens_get_string(place->ensemble, "name", place->id));
    copy_members(draft, place->ensemble, kept, ENS_COUNT(kept));
    copy_extras(draft, place->ensemble, fields, ENS_COUNT(fields));
    add_meshes_of_features(draft, ens_json_get(place->ensemble, "libraries"));
    write_pieces(draft, ens_json_get(place->ensemble, "pieces"));
    ens_write_array(writer, "libraries");
    for (size_t i = 0; i < draft->packed->bundle.libraries.count; i++) {
        ens_write_object(writer, NULL);
        ens_write_string(writer, "name", draft->packed->bundle.libraries.items[i].name);
        ens_write_string(writer, "url", ".");
        ens_write_object_end(writer);
    }
    ens_write_array_end(writer);
    ens_write_object_end(writer);
}

/* ---- Loading ---- */

bool ens_place_level_report(const ens_place_level *packed, const ens_report *found,
                            ens_report *report) {
    /* They are about how a level is written, and this one was written just now. */
    static const char *const of_no_use[] = {"unknown-field", "non-positive-scale", "no-pieces",
                                            "below-origin", "nothing-to-move"};
    if (found->out_of_memory) return ens_report_out_of_memory(report);
    bool had_run_out = report && report->out_of_memory;
    for (size_t i = 0; i < found->count; i++) {
        const ens_problem *problem = &found->problems[i];
        if (problem->severity == ENS_WARNING &&
            ens_is_among(problem->code, of_no_use, ENS_COUNT(of_no_use)))
            continue;
        const ens_json *within = packed->place->ensemble;
        if (ens_same(problem->file, PROJECT_PATH)) within = ens_json_get(within, "project");
        ens_json_fault fault = {problem->severity, problem->code, within, .below = problem->path};
        if (packed->doc->takes_faults) fault.severity = ENS_WARNING;
        ens_json_report(packed->doc->json, report, fault, "%s", problem->message);
    }
    return !report || had_run_out || !report->out_of_memory;
}

static ens_string_list list_objectives(ens_place_level *packed) {
    const ens_json *ids = ens_json_get(packed->place->ensemble, "objectives");
    const char **items = ENS_NEW(&packed->arena, const char *, ens_json_count(ids));
    size_t count = 0;
    ENS_JSON_EACH (id, ids) {
        if (items) items[count++] = ens_as_string(id, "");
    }
    return (ens_string_list){items, count};
}

static bool load_text(ens_place_level *packed, const ens_buffer *text, const ens_live_desc *desc,
                      ens_report *report) {
    ens_string_list objectives = list_objectives(packed);
    if (text->failed || packed->project.failed || packed->arena.failed) {
        return ens_report_out_of_memory(report);
    }
    ens_load_desc load = {
        .path = LEVEL_PATH,
        .text = text->bytes,
        .text_size = text->size,
        .registry = desc->registry,
        .models = ens_kit_loader(),
        .project = packed->project.size > 0 ? PROJECT_PATH : "",
        .presets = desc->presets,
        .preset_count = desc->preset_count,
        .env = {desc->env.alloc,
                {describe_file, read_file, .user = packed},
                .regex = desc->env.regex},
    };
    ens_report found = {.alloc = desc->env.alloc};
    packed->level = ens_load_bundled(&load, &packed->bundle, &found);
    if (packed->level) packed->level->content->objectives = objectives;
    /* Its author has heard of those, from the level that it was packed from. */
    if (packed->level && packed->doc->takes_faults && !found.out_of_memory) ens_report_free(&found);
    bool is_loaded = packed->level && found.errors == 0;
    is_loaded &= ens_place_level_report(packed, &found, report);
    ens_report_free(&found);
    return is_loaded;
}

bool ens_place_level_load(ens_place_level *packed, const ens_world_doc *doc,
                          const ens_doc_place *place, const ens_live_desc *desc,
                          ens_report *report) {
    ens_allocator alloc = desc->env.alloc;
    *packed = (ens_place_level){.arena.alloc = alloc,
                                .doc = doc,
                                .place = place,
                                .object_by_piece.alloc = alloc,
                                .bundle.library_by_name.alloc = alloc,
                                .project.alloc = alloc};
    const ens_json *project = ens_json_get(place->ensemble, "project");
    if (project) ens_write_value(&(ens_json_writer){.out = &packed->project}, NULL, project);

    ens_buffer text = {.alloc = alloc};
    drafting draft = {packed, {.out = &text}, .mesh_by_key.alloc = alloc};
    draft.piece_of = ENS_NEW(&packed->arena, const char *, place->object_count);
    if (draft.piece_of) write_level(&draft);
    ens_array_free(&alloc, &draft.meshes);
    ens_map_free(&draft.mesh_by_key);
    bool is_loaded = load_text(packed, &text, desc, report);
    ens_buffer_free(&text);
    return is_loaded;
}

void ens_place_level_free(ens_place_level *packed) {
    const ens_allocator *alloc = &packed->arena.alloc;
    ens_unload(packed->level);
    for (size_t i = 0; i < packed->bundle.libraries.count; i++) {
        ens_array_free(alloc, &packed->bundle.libraries.items[i].meshes);
    }
    ens_array_free(alloc, &packed->bundle.libraries);
    ens_map_free(&packed->bundle.library_by_name);
    ens_map_free(&packed->object_by_piece);
    ens_buffer_free(&packed->project);
    ens_arena_free(&packed->arena);
}
