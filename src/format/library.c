#include "format/library.h"

#include "base/disk.h"
#include "base/math.h"
#include "base/path.h"
#include "base/sha256.h"
#include "base/text.h"

#include <string.h>

enum { DEEPEST_FOLDER = 32 };

/* An outline's links downward, so that listing a mesh's parts costs only its own nodes. */
typedef struct ens_node_tree {
    int32_t first_child, next_sibling;
    bool holds_mesh; /* it, or a node below it */
} ens_node_tree;

ens_library_entry *ens_library_find(const ens_library *library, const char *name) {
    uint32_t index = ens_map_get(&library->by_name, name);
    return index != ENS_NONE && library->entries.items ? &library->entries.items[index] : NULL;
}

/* The first entry of a name keeps it. */
static void add_entry(ens_shelf *shelf, ens_library *library, ens_library_entry entry) {
    if (!entry.name || !entry.name[0] || ens_library_find(library, entry.name)) return;
    if (!entry.category) entry.category = "";
    uint32_t index = (uint32_t)library->entries.count;
    if (!ens_array_push(&shelf->env.alloc, &library->entries, entry) ||
        !ens_map_put(&library->by_name, entry.name, index)) {
        shelf->arena.failed = true;
    }
}

static bool is_model_name(const char *name) {
    return ens_ends_with_nocase(name, ".glb") || ens_ends_with_nocase(name, ".gltf");
}

char *ens_without_model_endings(ens_arena *arena, const char *name) {
    char *stem = ens_arena_string(arena, name);
    while (stem && is_model_name(stem)) *strrchr(stem, '.') = '\0';
    return stem;
}

/* ---- A folder ---- */

typedef struct folder_walk {
    ens_shelf *shelf;
    ENS_ARRAY(ens_library_entry) files; /* each named by its path in the library */
    ens_map visited;                    /* real paths, against loops of symbolic links */
} folder_walk;

static bool is_first_visit(folder_walk *walk, const char *folder) {
    char real[ENS_MAX_PATH];
    if (ens_file_resolve(&walk->shelf->env, folder, real) != ENS_IO_OK) return false;
    if (ens_map_get(&walk->visited, real) != ENS_NONE) return false;
    const char *key = ens_arena_string(&walk->shelf->arena, real);
    if (!key || !ens_map_put(&walk->visited, key, 0)) walk->shelf->arena.failed = true;
    return true;
}

static ens_io walk_folder(folder_walk *walk, const char *folder, const char *inside, int depth) {
    ens_shelf *shelf = walk->shelf;
    if (depth > DEEPEST_FOLDER || !is_first_visit(walk, folder)) return ENS_IO_OK;
    ens_shelf_look(shelf, folder);
    ens_string_list names;
    ens_io status = ens_folder_list(&shelf->env, &shelf->arena, folder, &names);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (name[0] == '.' || ens_same(name, "__MACOSX")) continue;
        const char *path = ens_path_join(&shelf->arena, folder, name);
        const char *relative = ens_path_join(&shelf->arena, inside, name);
        ens_file_info info;
        if (!path || !relative || ens_file_stat(&shelf->env, path, &info) != ENS_IO_OK) continue;
        if (info.kind == ENS_FILE_FOLDER) {
            walk_folder(walk, path, relative, depth + 1);
        } else if (info.kind == ENS_FILE_REGULAR && is_model_name(name)) {
            ens_library_entry file = {.name = ens_without_model_endings(&shelf->arena, relative),
                                      .path = path,
                                      .node = ENS_WHOLE_SCENE,
                                      .category = inside};
            if (!file.name || !ens_array_push(&shelf->env.alloc, &walk->files, file)) {
                shelf->arena.failed = true;
            }
        }
    }
    return status;
}

/* A bare name maps to its one file, or to `count` where files in different folders share it. */
static void find_clashes(const folder_walk *walk, ens_map *owners) {
    uint32_t count = (uint32_t)walk->files.count;
    for (uint32_t i = 0; i < count; i++) {
        const char *name = walk->files.items[i].name;
        ens_map_entry *owner = ens_map_claim(owners, ens_path_name(name));
        if (!owner) {
            walk->shelf->arena.failed = true;
        } else if (owner->value == ENS_NONE) {
            owner->value = i;
        } else if (owner->value < count && !ens_same(walk->files.items[owner->value].name, name)) {
            owner->value = count;
        }
    }
}

static ens_io list_folder(ens_shelf *shelf, ens_library *library) {
    folder_walk walk = {.shelf = shelf, .visited.alloc = shelf->env.alloc};
    ens_io status = walk_folder(&walk, library->path, "", 0);
    ens_map owners = {.alloc = shelf->env.alloc};
    find_clashes(&walk, &owners);
    for (size_t i = 0; i < walk.files.count; i++) {
        ens_library_entry whole = walk.files.items[i], bare = whole;
        bare.name = ens_path_name(whole.name);
        bare.is_listed = !(ens_public_name(bare.name, NULL) & ENS_NAME_IGNORE);
        if (ens_map_get(&owners, bare.name) == walk.files.count) {
            whole.is_listed = bare.is_listed;
        } else {
            add_entry(shelf, library, bare);
        }
        /* "dir/name" always works, so that it outlives the clash that called for it. */
        add_entry(shelf, library, whole);
    }
    ens_map_free(&owners);
    ens_map_free(&walk.visited);
    ens_array_free(&shelf->env.alloc, &walk.files);
    return status;
}

/* ---- One file ---- */

/* The scene itself is the entry after the last node. */
static ens_node_tree *link_nodes(ens_arena *arena, const ens_outline *outline) {
    size_t count = outline->node_count;
    ens_node_tree *tree = ens_arena_alloc(arena, count + 1, sizeof *tree);
    if (!tree) return NULL;
    for (size_t i = 0; i <= count; i++) tree[i] = (ens_node_tree){-1, -1, false};
    for (size_t i = count; i-- > 0;) {
        const ens_outline_node *node = &outline->nodes[i];
        ens_node_tree *parent = &tree[node->parent < 0 ? count : (size_t)node->parent];
        tree[i].holds_mesh |= node->has_mesh;
        tree[i].next_sibling = parent->first_child;
        parent->first_child = (int32_t)i;
        parent->holds_mesh |= tree[i].holds_mesh;
    }
    return tree;
}

static ens_part part_of_node(ens_arena *arena, const ens_outline *outline, int32_t node) {
    char *name = ens_arena_string(arena, outline->nodes[node].name);
    return (ens_part){.name = name, .node = node, .flags = name ? ens_public_name(name, name) : 0};
}

static void add_node_entry(ens_shelf *shelf, ens_library *library, const ens_outline *outline,
                           int32_t node, bool is_listed) {
    ens_part part = part_of_node(&shelf->arena, outline, node);
    add_entry(shelf, library,
              (ens_library_entry){.name = part.name,
                                  .path = library->path,
                                  .node = node,
                                  .category = outline->nodes[node].category,
                                  .is_listed = is_listed && !(part.flags & ENS_NAME_IGNORE)});
}

static void list_top_nodes(ens_shelf *shelf, ens_library *library, const ens_outline *outline) {
    const ens_node_tree *tree = library->tree;
    int32_t first = tree[outline->node_count].first_child;
    while (first >= 0 && tree[first].next_sibling < 0 && tree[first].first_child >= 0 &&
           !outline->nodes[first].has_mesh) {
        first = tree[first].first_child;
    }
    /* Cameras and lights stand at the top too, and are no meshes. */
    for (int32_t node = first; node >= 0; node = tree[node].next_sibling) {
        if (tree[node].holds_mesh) add_node_entry(shelf, library, outline, node, true);
    }
}

static void list_file(ens_shelf *shelf, ens_library *library, const ens_outline *outline) {
    library->tree = link_nodes(&shelf->arena, outline);
    if (!library->tree) return;
    int32_t count = (int32_t)outline->node_count;
    bool any_is_marked = false;
    for (int32_t i = 0; i < count; i++) {
        const ens_outline_node *node = &outline->nodes[i];
        if (!node->category && !(ens_public_name(node->name, NULL) & ENS_NAME_MODEL)) continue;
        any_is_marked = true;
        add_node_entry(shelf, library, outline, i, true);
    }
    if (!any_is_marked) list_top_nodes(shelf, library, outline);
    /* The file's name comes before the inner nodes, one of which often bears it too. */
    add_entry(shelf, library,
              (ens_library_entry){
                  .name = ens_without_model_endings(&shelf->arena, ens_path_name(library->path)),
                  .path = library->path,
                  .node = ENS_WHOLE_SCENE,
                  .is_listed = library->entries.count == 0});
    for (int32_t i = 0; i < count; i++) add_node_entry(shelf, library, outline, i, false);
}

static const ens_model_file *open_model_file(ens_shelf *shelf, const char *path,
                                             const ens_model_file **opened) {
    bool is_new;
    const ens_model_file *model = ens_shelf_model(shelf, path, &is_new);
    if (is_new) *opened = model;
    return model;
}

static ens_io list_bundled(ens_shelf *shelf, ens_library *library) {
    uint32_t index = ens_map_get(&shelf->bundle->library_by_name, library->name);
    if (index == ENS_NONE) return ENS_IO_MISSING;
    const ens_bundled_library *bundled = &shelf->bundle->libraries.items[index];
    for (size_t i = 0; i < bundled->meshes.count; i++) {
        const ens_mesh *mesh = bundled->meshes.items[i];
        add_entry(shelf, library,
                  (ens_library_entry){mesh->name, mesh->path, mesh->node, .is_listed = true,
                                      .mesh = mesh});
    }
    library->state = ENS_LIBRARY_LISTED;
    return ENS_IO_OK;
}

ens_io ens_library_list(ens_shelf *shelf, ens_library *library, const ens_model_file **model) {
    *model = NULL;
    library->by_name.alloc = shelf->env.alloc;
    if (shelf->bundle) return list_bundled(shelf, library);
    ens_stamp stamp = ens_shelf_look(shelf, library->path);
    if (stamp.status != ENS_IO_OK) return stamp.status;
    if (stamp.info.kind == ENS_FILE_FOLDER) {
        ens_io status = list_folder(shelf, library);
        if (status == ENS_IO_OK) library->state = ENS_LIBRARY_LISTED;
        return status;
    }
    if (stamp.info.kind != ENS_FILE_REGULAR) return ENS_IO_NOT_REGULAR;
    const ens_model_file *file = open_model_file(shelf, library->path, model);
    if (!file) return ENS_IO_OUT_OF_MEMORY;
    if (file->problems.errors == 0) {
        library->state = file->is_open ? ENS_LIBRARY_LISTED : ENS_LIBRARY_UNOPENED;
        list_file(shelf, library, &file->outline);
    }
    return ENS_IO_OK;
}

void ens_library_free(ens_shelf *shelf, ens_library *library) {
    ens_array_free(&shelf->env.alloc, &library->entries);
    ens_map_free(&library->by_name);
}

/* ---- Meshes ---- */

/* The next node, depth first, among `top` and all below it; -1 after the last. */
static int32_t next_below(const ens_outline *outline, const ens_node_tree *tree, int32_t top,
                          int32_t node) {
    if (top == ENS_WHOLE_SCENE) return node + 1 < (int32_t)outline->node_count ? node + 1 : -1;
    if (tree[node].first_child >= 0) return tree[node].first_child;
    while (node != top && tree[node].next_sibling < 0) node = outline->nodes[node].parent;
    return node == top ? -1 : tree[node].next_sibling;
}

static void list_parts(ens_shelf *shelf, const ens_outline *outline, const ens_node_tree *tree,
                       ens_mesh *mesh) {
    ENS_ARRAY(ens_part) parts = {0};
    int32_t top = mesh->node;
    int32_t node = top == ENS_WHOLE_SCENE ? next_below(outline, tree, top, -1) : top;
    for (; node >= 0; node = next_below(outline, tree, top, node)) {
        ens_part part = part_of_node(&shelf->arena, outline, node);
        if (node == top) mesh->flags = part.flags;
        if (!part.name || !part.name[0]) continue;
        if (!ens_array_push(&shelf->env.alloc, &parts, part)) shelf->arena.failed = true;
    }
    mesh->parts = ens_arena_copy(&shelf->arena, parts.items, parts.count, sizeof(ens_part));
    mesh->part_count = mesh->parts ? parts.count : 0;
    ens_array_free(&shelf->env.alloc, &parts);
}

const ens_mesh *ens_placeholder_mesh(ens_shelf *shelf, const char *name) {
    ens_mesh mesh = {.name = name,
                     .node = ENS_WHOLE_SCENE,
                     .scale = 1,
                     .bounds = {{-0.5, 0, -0.5}, {0.5, 1, 0.5}}};
    return ens_arena_copy(&shelf->arena, &mesh, 1, sizeof mesh);
}

const ens_mesh *ens_library_mesh(ens_shelf *shelf, ens_library *library, ens_library_entry *entry,
                                 const ens_model_file **model) {
    *model = NULL;
    if (entry->mesh) return entry->mesh;
    const ens_model_file *file = open_model_file(shelf, entry->path, model);
    if (!file) return NULL;
    if (file->problems.errors > 0) {
        entry->mesh = ens_placeholder_mesh(shelf, entry->name);
        return entry->mesh;
    }
    ens_mesh mesh = {.name = entry->name,
                     .library = library->name,
                     .path = file->path,
                     .node = entry->node,
                     .model = file->outline.model,
                     .scale = library->scale,
                     .bounds = ENS_BOUNDS_EMPTY,
                     .flags = ens_public_name(entry->name, NULL)};
    if (entry->node != ENS_WHOLE_SCENE) mesh.node_name = file->outline.nodes[entry->node].name;
    list_parts(shelf, &file->outline, library->tree, &mesh);
    if (file->is_open && shelf->loader.measure) {
        ens_bounds bounds = shelf->loader.measure(shelf->loader.user, mesh.model, mesh.node);
        mesh.bounds = (ens_bounds){ens_vec3_scale(bounds.min, mesh.scale),
                                   ens_vec3_scale(bounds.max, mesh.scale)};
    }
    entry->mesh = ens_arena_copy(&shelf->arena, &mesh, 1, sizeof mesh);
    return entry->mesh;
}

const ens_model_file *ens_mesh_file(const ens_shelf *shelf, const ens_mesh *mesh) {
    uint32_t index = mesh->path ? ens_map_get(&shelf->model_by_path, mesh->path) : ENS_NONE;
    return index < shelf->models.count ? shelf->models.items[index] : NULL;
}

/* ---- The cache ---- */

static const char *cache_folder(const ens_env *env, ens_arena *arena) {
    if (env && env->cache) return env->cache;
    const char *base = ens_variable(arena, "XDG_CACHE_HOME");
#ifdef _WIN32
    if (!base) base = ens_variable(arena, "LOCALAPPDATA");
#endif
    if (base) return ens_path_join(arena, base, "ensemble");
    const char *home = ens_variable(arena, "HOME");
    return home ? ens_path_join(arena, home, ".cache/ensemble") : NULL;
}

const char *ens_library_cache_path(const ens_env *env, ens_arena *arena, const char *url) {
    const char *folder = cache_folder(env, arena);
    const char *address = ens_arena_text(arena, url, strcspn(url, "?#"));
    char *name = address ? ens_path_unescape(arena, ens_path_name(address)) : NULL;
    if (!folder || !name) return NULL;
    for (char *at = name; *at; at++) {
        if ((unsigned char)*at < ' ' || strchr("/\\:*?\"<>|", *at)) *at = '_';
    }
    bool is_usable = name[0] && name[0] != '.' && strlen(name) < 200;
    return ens_arena_format(arena, "%s/%.32s/%s", folder, ens_sha256_of(url, strlen(url)).hex,
                            is_usable ? name : "library.glb");
}
