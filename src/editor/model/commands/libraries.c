#include "editor/model/commands/libraries.h"

#include "base/path.h"
#include "base/text.h"
#include "editor/model/commands/references.h"
#include "format/level.h"
#include "json/merge.h"

#include <string.h>

static bool is_address(const char *url) {
    return ens_url_scheme_length(url) > 0;
}

static const char *locate_url(ens_job *job, const char *folder, const char *url) {
    return is_address(url) ? url : ens_job_locate(job, folder, url);
}

/* The path that the host or the project gives to every library of this name; or NULL. */
static const char *imposed_path(ens_job *job, const char *name) {
    const ens_load_desc *desc = &ens_workspace_level(job->workspace)->desc;
    for (size_t i = desc->library_count; i-- > 0;) {
        const ens_library_desc *given = &desc->libraries[i];
        if (ens_same(given->name, name) && given->url) return locate_url(job, "", given->url);
    }
    const char *url = ens_get_string(job->project->libraries, name, NULL);
    return url ? locate_url(job, ens_job_folder_of(job, job->project->doc->file), url) : NULL;
}

static void add_kit(ens_job *job, ens_home *home, const char *name, const ens_json *entry) {
    if (!name || ens_kit_named(home, name)) return;
    const char *path = imposed_path(job, name), *url = ens_get_string(entry, "url", "");
    if (!path) path = url[0] ? locate_url(job, home->folder, url) : "";
    ens_job_push(job, &home->kits, (ens_kit_use){name, path, .entry = entry});
}

ens_home ens_home_of(ens_job *job, const ens_json *document, const char *folder) {
    const ens_json *declared = ens_json_get(document, "libraries");
    ens_home home = {folder, .declares_none = ens_json_count(declared) == 0};
    ENS_JSON_EACH (entry, declared) add_kit(job, &home, ens_get_string(entry, "name", NULL), entry);
    const ens_json *shared = home.declares_none ? job->project->libraries : NULL;
    ENS_JSON_EACH (member, shared) add_kit(job, &home, member->key, NULL);
    const ens_load_desc *desc = &ens_workspace_level(job->workspace)->desc;
    for (size_t i = 0; i < desc->library_count; i++)
        add_kit(job, &home, desc->libraries[i].name, NULL);
    return home;
}

ens_home ens_own_home(ens_job *job) {
    return ens_home_of(job, ens_item_json(job->workspace, ENS_DOCUMENT_ITEM), job->folder);
}

/* ---- What is in them ---- */

static bool is_same_place(ens_job *job, const char *a, const char *b) {
    if (ens_same(a, b)) return true;
    if (is_address(a) || is_address(b) || !a[0] || !b[0]) return false;
    return ens_same(ens_job_real_path(job, a), ens_job_real_path(job, b));
}

/* Its arrays and its map lie in the shelf's allocator, so they move to the job's. */
static const ens_library *list_anew(ens_job *job, const ens_kit_use *kit) {
    const char *path = kit->path;
    if (is_address(path)) path = ens_library_cache_path(job->env, &job->arena, path);
    ens_library *kept = ENS_NEW(&job->arena, ens_library, 1);
    if (!kept || !path || !path[0]) return NULL;
    ens_library listed = {.name = kit->name, .path = path, .scale = 1};
    const ens_model_file *model;
    ens_library_list(&job->shelf, &listed, &model);
    *kept = (ens_library){.path = path, .state = listed.state, .by_name.alloc = job->scratch};
    for (size_t i = 0; i < listed.entries.count; i++)
        ens_job_push(job, &kept->entries, listed.entries.items[i]);
    for (size_t i = 0; !job->arena.failed && i < listed.by_name.capacity; i++) {
        const ens_map_entry *entry = &listed.by_name.entries[i];
        if (entry->key) ens_map_put(&kept->by_name, entry->key, entry->value);
    }
    ens_library_free(&job->shelf, &listed);
    return kept;
}

const ens_library *ens_kit_listing(ens_job *job, ens_kit_use *kit) {
    static const ens_library nothing = {0};
    const ens_content *content = ens_workspace_level(job->workspace)->content;
    for (size_t i = 0; !kit->listing && i < content->libraries.count; i++) {
        const ens_library *library = &content->libraries.items[i];
        const char *place = library->url && is_address(library->url) ? library->url : library->path;
        if (!place || !ens_same(library->declared_name, kit->name)) continue;
        if (is_same_place(job, place, kit->path)) kit->listing = library;
        kit->shelf = &content->shelf;
    }
    if (!kit->listing) {
        kit->listing = list_anew(job, kit);
        kit->shelf = &job->shelf;
    }
    if (!kit->listing) kit->listing = &nothing;
    return kit->listing;
}

const ens_json_doc *ens_kit_notes(ens_job *job, ens_kit_use *kit) {
    const ens_library *library = ens_kit_listing(job, kit);
    if (library->state != ENS_LIBRARY_LISTED) return NULL;
    const ens_model_file *model = ens_mesh_file(kit->shelf, &(ens_mesh){.path = library->path});
    if (!model) return ens_job_load(job, ens_job_text(job, "%s/" ENS_KIT_FILE, library->path));
    const char *extras = model->outline.extras;
    return extras ? ens_job_parse(job, extras, strlen(extras), NULL) : NULL;
}

const ens_json *ens_kit_tile_sets(ens_job *job, ens_kit_use *kit) {
    const ens_library *library = ens_kit_listing(job, kit);
    const ens_json *own = ens_json_get(kit->entry, "tilesets");
    if (library->tilesets && ens_json_equal(library->own_tilesets, own)) return library->tilesets;
    const ens_json_doc *notes = ens_kit_notes(job, kit);
    const ens_json *layers[] = {notes ? ens_json_get(&notes->root, "tilesets") : NULL, own};
    ens_json sets = ens_json_overlay(&job->arena, layers, ENS_COUNT(layers));
    return ens_arena_copy(&job->arena, &sets, 1, sizeof sets);
}

ens_kit_use *ens_kit_named(const ens_home *home, const char *name) {
    for (size_t i = 0; i < home->kits.count; i++) {
        if (ens_same(home->kits.items[i].name, name)) return &home->kits.items[i];
    }
    return NULL;
}

static bool has_mesh(ens_job *job, ens_kit_use *kit, const char *mesh) {
    return ens_library_find(ens_kit_listing(job, kit), mesh) != NULL;
}

ens_kit_use *ens_kit_with_mesh(ens_job *job, const ens_home *home, const char *mesh) {
    for (size_t i = 0; i < home->kits.count; i++) {
        if (has_mesh(job, &home->kits.items[i], mesh)) return &home->kits.items[i];
    }
    return NULL;
}

ens_kit_use *ens_kit_with_set(ens_job *job, const ens_home *home, const char *set,
                              const char **name) {
    for (size_t i = 0; i < home->kits.count; i++) {
        ens_kit_use *kit = &home->kits.items[i];
        size_t length = strlen(kit->name);
        if (!ens_starts_with(set, kit->name) || set[length] != '/') continue;
        *name = set + length + 1;
        return kit;
    }
    *name = set;
    for (size_t i = 0; i < home->kits.count; i++) {
        ens_kit_use *kit = &home->kits.items[i];
        if (ens_json_get(ens_kit_tile_sets(job, kit), set)) return kit;
    }
    return NULL;
}

bool ens_must_name_kit(ens_job *job, const ens_home *home, const char *mesh, const char *kit) {
    for (size_t i = 0; i < home->kits.count; i++) {
        ens_kit_use *other = &home->kits.items[i];
        if (!ens_same(other->name, kit) && has_mesh(job, other, mesh)) return true;
    }
    return false;
}

/* ---- Adding to them ---- */

static bool is_same_kit(ens_job *job, const ens_kit_use *a, const ens_kit_use *b) {
    return ens_get_number(a->entry, "scale", 1) == ens_get_number(b->entry, "scale", 1) &&
           ens_json_equal(ens_json_get(a->entry, "tilesets"), ens_json_get(b->entry, "tilesets")) &&
           is_same_place(job, a->path, b->path);
}

static bool can_take_name(ens_job *job, const ens_home *home, const char *name, const char *path) {
    const char *imposed = imposed_path(job, name);
    return !ens_kit_named(home, name) && (!imposed || is_same_place(job, imposed, path));
}

const char *ens_home_take(ens_job *job, ens_home *home, const ens_kit_use *kit) {
    const ens_kit_use *namesake = ens_kit_named(home, kit->name);
    if (namesake && is_same_kit(job, namesake, kit)) return kit->name;
    for (size_t i = 0; i < home->kits.count; i++) {
        if (is_same_kit(job, &home->kits.items[i], kit)) return home->kits.items[i].name;
    }
    ens_kit_use taken = *kit;
    taken.is_new = true;
    for (int number = 2; !job->arena.failed && !can_take_name(job, home, taken.name, kit->path);)
        taken.name = ens_job_text(job, "%s-%d", kit->name, number++);
    ens_job_push(job, &home->kits, taken);
    return taken.name;
}

static const char *url_from(ens_job *job, const char *folder, const char *path) {
    return is_address(path) || !path[0] ? path : ens_job_way_to(job, folder, path);
}

const char *ens_kit_entry(ens_job *job, const ens_home *home, const ens_kit_use *kit) {
    const char *rest = "";
    ENS_JSON_EACH (member, kit->entry) {
        if (ens_same(member->key, "name") || ens_same(member->key, "url")) continue;
        rest = ens_job_text(job, "%s, %s: %s", rest, ens_job_quoted(job, member->key),
                            ens_job_json(job, member));
    }
    return ens_job_text(job, "{ \"name\": %s, \"url\": %s%s }", ens_job_quoted(job, kit->name),
                        ens_job_quoted(job, url_from(job, home->folder, kit->path)), rest);
}

/* A mesh that a new library has too must now say which is meant. */
static void keep_mesh_plain(ens_job *job, const ens_home *home, ens_item piece) {
    if (ens_is_released(job, piece.kind, piece.key)) return;
    ens_references found = ens_references_of(job, piece.kind, ens_item_json(job->workspace, piece));
    for (size_t i = 0; i < found.count; i++) {
        const ens_reference *mesh = &found.items[i];
        if (mesh->names != ENS_NAMES_MESH || mesh->library || !mesh->library_field) continue;
        const ens_kit_use *kit = ens_kit_with_mesh(job, home, mesh->text);
        for (size_t j = 0; kit && !kit->is_new && j < home->kits.count; j++) {
            if (home->kits.items[j].is_new && has_mesh(job, &home->kits.items[j], mesh->text))
                ens_change_set_string(job->change, piece, mesh->library_field, kit->name);
        }
    }
}

/* A document that declares a library loses the project's, so it then declares those too. */
void ens_declare_kits(ens_job *job, const ens_home *home) {
    size_t count = home->kits.count;
    if (count == 0 || !home->kits.items[count - 1].is_new) return;
    for (size_t i = 0; i < count; i++) {
        const ens_kit_use *kit = &home->kits.items[i];
        if (kit->is_new ||
            (home->declares_none && ens_json_get(job->project->libraries, kit->name)))
            ens_change_insert(job->change, ENS_DOCUMENT_ITEM, "/libraries/-",
                              ens_kit_entry(job, home, kit));
    }
    for (ens_item_kind kind = ENS_ITEM_PIECE; kind <= ENS_ITEM_PREVIEW; kind++) {
        for (size_t i = 0; i < ens_item_count(job->workspace, kind); i++)
            keep_mesh_plain(job, home, ens_item_at(job->workspace, kind, i));
    }
}

/* ---- Commands ---- */

static bool holds_meshes(ens_job *job, ens_kit_use *kit) {
    if (ens_starts_with_nocase(kit->path, "https://")) return true;
    ens_file_info info;
    ens_io status = ens_file_stat(job->env, kit->path, &info);
    if (status != ENS_IO_OK)
        return ens_job_refuse(job, "Cannot read %s: %s.", kit->path, ens_io_reason(status));
    if (ens_kit_listing(job, kit)->entries.count > 0) return true;
    return ens_job_refuse(job, "%s %s.", kit->path,
                          info.kind == ENS_FILE_FOLDER
                              ? "holds no .glb or .gltf model"
                              : "is no .glb or .gltf model that can be read");
}

/* Kits keep their models in folders such as "Models/GLB format", which say nothing. */
static const char *name_for_library(ens_job *job, const char *path) {
    static const char *const dull[] = {"models",     "glb",         "gltf",
                                       "glb format", "gltf format", "assets"};
    if (!is_address(path) && ens_path_name(path)[0] == '.') path = ens_job_real_path(job, path);
    const char *name = ens_without_model_endings(&job->arena, ens_path_name(path));
    if (!name || !name[0]) return "kit";
    const char *above = ens_job_folder_of(job, path);
    for (size_t i = 0; ens_path_name(above)[0] && i < ENS_COUNT(dull); i++) {
        if (ens_same_nocase(name, dull[i])) return name_for_library(job, above);
    }
    return name;
}

static const char *without_slashes(ens_job *job, const char *path) {
    const char *plain = is_address(path) ? path : ens_path_join(&job->arena, "", path);
    return plain ? plain : "";
}

bool ens_add_library(ens_workspace *workspace, const char *path) {
    ens_job job;
    if (!ens_job_begin(&job, workspace, "Add library")) return false;
    path = without_slashes(&job, path);
    ens_home home = ens_own_home(&job);
    ens_kit_use kit = {name_for_library(&job, path), .path = path};
    for (size_t i = 0; i < home.kits.count; i++) {
        if (!is_same_place(&job, home.kits.items[i].path, path)) continue;
        ens_log(workspace, ENS_LOG_NOTE, "That is the library \"%s\" already.",
                home.kits.items[i].name);
        return ens_job_commit(&job);
    }
    if (holds_meshes(&job, &kit)) {
        ens_home_take(&job, &home, &kit);
        ens_declare_kits(&job, &home);
    }
    return ens_job_commit(&job);
}

bool ens_locate_library(ens_workspace *workspace, const char *name, const char *path) {
    ens_job job;
    if (!ens_job_begin(&job, workspace, "Locate library")) return false;
    const ens_json *declared =
        ens_json_get(ens_item_json(workspace, ENS_DOCUMENT_ITEM), "libraries");
    ens_home home = ens_own_home(&job);
    const ens_kit_use *lost = ens_kit_named(&home, name);
    ens_kit_use found = {name, .path = without_slashes(&job, path)};
    if (ens_json_get(job.project->libraries, name)) {
        ens_job_refuse(&job, "%s says where \"%s\" is: change it there.", job.project->doc->file,
                       name);
    } else if (!lost || !lost->entry || imposed_path(&job, name)) {
        ens_job_refuse(&job, "This document does not say where a library \"%s\" is.", name);
    } else if (holds_meshes(&job, &found)) {
        const char *field = ens_job_text(&job, "/libraries/%td/url", lost->entry - declared->items);
        ens_change_set_string(job.change, ENS_DOCUMENT_ITEM, field,
                              url_from(&job, job.folder, found.path));
    }
    return ens_job_commit(&job);
}

const char *ens_lost_library(ens_workspace *workspace) {
    const ens_level *level = ens_workspace_level(workspace);
    const ens_json *declared =
        ens_json_get(ens_item_json(workspace, ENS_DOCUMENT_ITEM), "libraries");
    for (size_t i = 0; level && i < level->content->libraries.count; i++) {
        const ens_library *library = &level->content->libraries.items[i];
        if (library->state != ENS_LIBRARY_UNAVAILABLE || !library->path || is_address(library->url))
            continue;
        ENS_JSON_EACH (entry, declared) {
            if (ens_same(ens_get_string(entry, "name", NULL), library->declared_name) &&
                ens_same(ens_get_string(entry, "url", NULL), library->url))
                return library->declared_name;
        }
    }
    return NULL;
}
