/* Rewriting a level's relative paths for another folder. */
#include "base/path.h"
#include "base/report.h"
#include "base/text.h"
#include "editor/model/edit_tree.h"
#include "editor/model/state.h"

#include <string.h>

/* ---- Origins ---- */

static const char *real_folder_of(ens_workspace *workspace, ens_arena *scratch, const char *file) {
    const char *folder = ens_path_folder(scratch, file);
    char real[ENS_MAX_PATH];
    if (folder) ens_real_path(workspace, folder, real);
    return folder ? ens_intern(workspace, real) : NULL;
}

/* One of each, so that they compare by address. */
static const ens_origin *keep_origin(ens_workspace *workspace, ens_origin origin) {
    for (const ens_origin *known = workspace->origins; known; known = known->earlier) {
        if (known->folder == origin.folder && known->project == origin.project &&
            ens_json_equal(known->libraries, origin.libraries))
            return known;
    }
    const ens_json *libraries = origin.libraries;
    origin.libraries = ens_json_copy(&workspace->lasting, libraries);
    origin.earlier = workspace->origins;
    const ens_origin *kept = ens_arena_copy(&workspace->lasting, &origin, 1, sizeof origin);
    if (!kept || (libraries && !origin.libraries)) return NULL;
    workspace->origins = kept;
    return kept;
}

const ens_origin *ens_origin_of(ens_workspace *workspace, const char *path) {
    ens_load_desc desc = {.path = path, .project = workspace->desc.load.project};
    ens_shelf shelf = ens_shelf_make(&workspace->host, (ens_model_loader){0});
    ens_report report = {.alloc = workspace->env.alloc};
    ens_project project;
    ens_project_open(&project, &desc, &shelf, &report);
    ens_origin origin = {.folder = real_folder_of(workspace, &shelf.arena, path),
                         .libraries = project.libraries};
    if (project.doc) origin.project = real_folder_of(workspace, &shelf.arena, project.doc->file);
    bool has_memory = origin.folder && (origin.project || !project.doc) && !report.out_of_memory;
    const ens_origin *kept = has_memory ? keep_origin(workspace, origin) : NULL;
    ens_project_free(&project);
    ens_report_free(&report);
    ens_shelf_free(&shelf);
    return kept;
}

/* ---- Paths ---- */

typedef struct path_mover {
    ens_workspace *workspace;
    const char *from, *to; /* real folders */
    ens_arena arena;
    ens_edit_tree tree;
    ens_json_doc *doc;
    ens_edit_node *root;
} path_mover;

/* The last step keeps its name: it may be a link, or lack its ".json". NULL if the path stays. */
static const char *moved_path(path_mover *mover, const char *from, const char *written) {
    ens_arena *arena = &mover->arena;
    char *path = ens_arena_string(arena, written);
    for (char *at = path; at && (at = strchr(at, '\\'));) *at = '/';
    if (!path || !path[0] || ens_path_is_absolute(path) || ens_url_scheme_length(path) > 0 ||
        ens_same(from, mover->to))
        return NULL;
    const char *name = ens_path_name(path), *folder = ens_path_folder(arena, path);
    if (ens_same(name, ".") || ens_same(name, "..")) {
        folder = path;
        name = "";
    }
    if (folder) folder = ens_file_locate(&mover->workspace->env, arena, from, folder);
    if (!folder) return NULL;
    char real[ENS_MAX_PATH];
    ens_real_path(mover->workspace, folder, real);
    const char *way = ens_path_between(arena, mover->to, real);
    return way ? ens_path_join(arena, way, name) : NULL;
}

static void edit_text(path_mover *mover, const ens_json *value, const char *below, ens_edit edit) {
    ens_buffer pointer = {.alloc = mover->arena.alloc};
    ens_json_pointer_to(mover->doc, value, &pointer);
    ens_buffer_add_string(&pointer, below);
    mover->arena.failed |= pointer.failed;
    edit.path = ens_buffer_text(&pointer);
    if (!mover->arena.failed) ens_edit_at(&mover->tree, mover->root, edit);
    ens_buffer_free(&pointer);
}

static const char *string_json(path_mover *mover, const char *text) {
    return ens_json_line(&mover->arena, &(ens_json){.string = text, .type = ENS_JSON_STRING});
}

static void set_path(path_mover *mover, const ens_json *value, const char *path) {
    if (path)
        edit_text(mover, value, "", (ens_edit){ENS_EDIT_SET, .json = string_json(mover, path)});
}

static void move_path(path_mover *mover, const ens_json *value) {
    if (ens_json_is(value, ENS_JSON_STRING))
        set_path(mover, value, moved_path(mover, mover->from, value->string));
}

/* Such a setting may also be a word, as "checker" is for a texture. */
static bool names_a_file(path_mover *mover, const char *text) {
    const ens_env *env = &mover->workspace->env;
    const char *path = ens_file_locate(env, &mover->arena, mover->from, text);
    ens_file_info info;
    return strpbrk(text, "./\\") ||
           (path && ens_file_stat(env, path, &info) == ENS_IO_OK && info.kind == ENS_FILE_REGULAR);
}

static void move_file(void *mover, const ens_finding *finding) {
    if (names_a_file(mover, finding->value->string)) move_path(mover, finding->value);
}

static void move_settings(path_mover *mover, const ens_schema *schema, const ens_json *settings) {
    ens_schema_visitor visitor = {move_file, mover, mover->arena.alloc};
    if (schema && !ens_schema_find_files(schema, settings, &visitor)) mover->arena.failed = true;
}

static void move_features(path_mover *mover, const ens_json *owner) {
    const ens_json *features = ens_json_get(owner, "features");
    ENS_JSON_EACH (settings, features) {
        const ens_entry *entry = settings->key
                                     ? ens_registry_find(ens_workspace_registry(mover->workspace),
                                                         ENS_FEATURES, settings->key)
                                     : NULL;
        if (entry) move_settings(mover, entry->schema, settings);
    }
}

static void move_piece(path_mover *mover, const ens_json *piece) {
    const ens_json *nested = ens_json_get(piece, "ensemble");
    const ens_json *subsystems = ens_json_get(piece, "subsystems");
    move_path(mover, nested);
    move_features(mover, piece);
    ENS_JSON_EACH (subsystem, subsystems) move_features(mover, subsystem);
    /* A path in an override starts where its piece's document lies. That is here only for the
     * pieces that a generator makes itself. */
    const ens_json *overrides = nested ? NULL : ens_json_get(piece, "overrides");
    ENS_JSON_EACH (patch, overrides) {
        if (patch->key && !strchr(patch->key, '/')) move_piece(mover, patch);
    }
}

/* ---- Libraries ---- */

/* The url of a project's library as seen from the new folder, or NULL. */
static const char *project_url(path_mover *mover, const ens_origin *origin, const char *name) {
    const char *url = name ? ens_get_string(origin->libraries, name, NULL) : NULL;
    const char *moved = url ? moved_path(mover, origin->project, url) : NULL;
    return moved ? moved : url;
}

/* Those that the old project gave, and the new one does not, are written into the level. */
static void move_libraries(path_mover *mover, const ens_origin *from, const ens_origin *to) {
    const ens_json *root = &mover->doc->root, *declared = ens_json_get(root, "libraries");
    ENS_JSON_EACH (library, declared) {
        const char *name = ens_get_string(library, "name", NULL);
        const ens_json *url = ens_json_get(library, "url");
        const char *given = project_url(mover, from, name);
        move_path(mover, url);
        if (url && !ens_same(given, project_url(mover, to, name))) set_path(mover, url, given);
    }
    if (ens_json_count(declared) > 0 || ens_json_get(root, "encounter")) return;
    bool is_any_lost = false;
    ENS_JSON_EACH (library, from->libraries) {
        is_any_lost |=
            !ens_same(project_url(mover, from, library->key), project_url(mover, to, library->key));
    }
    ENS_JSON_EACH (library, from->libraries) {
        const char *url = is_any_lost ? project_url(mover, from, library->key) : NULL;
        const ens_json members[] = {{"name", {.string = library->key}, .type = ENS_JSON_STRING},
                                    {"url", {.string = url}, .type = ENS_JSON_STRING}};
        ens_json entry = ens_json_container(ENS_JSON_OBJECT, members, ENS_COUNT(members));
        if (!url) continue;
        edit_text(mover, root, "/libraries/-",
                  (ens_edit){ENS_EDIT_INSERT, .json = ens_json_line(&mover->arena, &entry)});
    }
}

/* ---- Whole texts ---- */

static bool begin_moving(path_mover *mover, const char *text, size_t size) {
    ens_allocator alloc = mover->workspace->env.alloc;
    mover->arena.alloc = alloc;
    mover->tree = (ens_edit_tree){.arena = &mover->arena, .by_step.alloc = alloc};
    mover->doc = ens_json_parse(&alloc, "", text, size, NULL);
    if (mover->doc) mover->root = ens_edit_root(&mover->tree, &mover->doc->root);
    return mover->root != NULL;
}

static ens_patch *finish_moving(path_mover *mover, const char *text, size_t size,
                                ens_buffer *moved) {
    ens_allocator alloc = mover->arena.alloc;
    ens_edits edits = {0};
    ens_list_edits(&mover->tree, mover->root, &edits);
    ens_splice_list splices;
    ens_patch *unmove = NULL;
    if (mover->root && !mover->arena.failed &&
        ens_json_splices(mover->doc, edits.items, edits.count, &mover->arena, &splices, NULL)) {
        ens_add_spliced(moved, text, 0, size, splices);
        if (!moved->failed)
            unmove = ens_patch_undoing(&alloc, (ens_text_view){.bytes = text}, splices, NULL);
    }
    ens_array_free(&alloc, &edits);
    ens_edit_tree_free(&mover->tree);
    ens_json_free(mover->doc);
    ens_arena_free(&mover->arena);
    return unmove;
}

ens_patch *ens_relocate_text(ens_workspace *workspace, const ens_buffer *text,
                             const ens_origin *from, const ens_origin *to, ens_buffer *moved) {
    path_mover mover = {.workspace = workspace, from->folder, to->folder};
    if (begin_moving(&mover, text->bytes, text->size)) {
        const ens_json *root = &mover.doc->root;
        const ens_json *pieces = ens_json_get(root, "pieces");
        const ens_json *preview = ens_json_find(root, "/preview/pieces");
        move_path(&mover, ens_json_get(root, "$schema"));
        move_path(&mover, ens_json_get(root, "encounter"));
        move_libraries(&mover, from, to);
        ENS_JSON_EACH (piece, pieces) move_piece(&mover, piece);
        ENS_JSON_EACH (piece, preview) move_piece(&mover, piece);
    }
    return finish_moving(&mover, text->bytes, text->size, moved);
}

/* A level can declare libraries for itself, but not for what it nests, and nothing else. */
static bool needs_project(const ens_content *content) {
    const ens_json *project = &content->project.doc->root;
    ENS_JSON_EACH (member, project) {
        if (!ens_same(member->key, "libraries") && !ens_same(member->key, "$schema")) return true;
    }
    for (size_t i = 0; i < content->other_docs.count; i++) {
        if (ens_json_get(&content->other_docs.items[i]->root, "pieces")) return true;
    }
    return false;
}

bool ens_carry_project(ens_workspace *workspace, const ens_origin *to) {
    const ens_content *content = workspace->level->content;
    const ens_json_doc *project = content->project.doc;
    if (!project || to->project || !needs_project(content)) return true;
    ens_arena scratch = {.alloc = workspace->env.alloc};
    ens_buffer moved = {.alloc = scratch.alloc};
    ens_report report = {.alloc = scratch.alloc};
    path_mover mover = {
        .workspace = workspace, real_folder_of(workspace, &scratch, project->file), to->folder};
    if (begin_moving(&mover, project->text.bytes, project->text.size) && mover.from) {
        const ens_json *libraries = ens_json_get(&mover.doc->root, "libraries");
        const ens_json *scenarios = ens_json_get(&mover.doc->root, "scenarios");
        move_path(&mover, ens_json_get(&mover.doc->root, "$schema"));
        ENS_JSON_EACH (url, libraries) move_path(&mover, url);
        ENS_JSON_EACH (scenario, scenarios) move_path(&mover, scenario);
    }
    ens_patch *unmove = finish_moving(&mover, project->text.bytes, project->text.size, &moved);
    const char *path = ens_path_join(&scratch, to->folder, ENS_PROJECT_FILE);
    ens_file_info info;
    bool is_done = (unmove && path && mover.from) || ens_report_out_of_memory(&report);
    /* One that is there but cannot be read is still the user's. */
    if (is_done && ens_file_stat(&workspace->host, path, &info) != ENS_IO_OK) {
        is_done = ens_file_save(&workspace->host, path, moved.bytes, moved.size, &report);
        if (is_done)
            ens_log(workspace, ENS_LOG_NOTE,
                    "The level needs its project, so that was copied to %s.", path);
    }
    ens_free(&scratch.alloc, unmove);
    ens_buffer_free(&moved);
    ens_arena_free(&scratch);
    return ens_log_outcome(workspace, is_done, &report);
}
