/* From a change of the texts to the level, the scene, and all that follows those. */
#include "base/report.h"
#include "base/text.h"
#include "editor/model/state.h"
#include "format/splice.h"

#include <string.h>

/* ---- What follows the level ---- */

static uint64_t hash_string(const char *text, uint64_t seed) {
    return text ? ens_hash(text, strlen(text), seed) : seed;
}

/* A document's version is left out, since it rises with each frame of a drag. */
static uint64_t hash_files_read(const ens_workspace *workspace) {
    const ens_content *content = workspace->level->content;
    uint64_t hash = workspace->documents.count;
    for (size_t i = 0; i < content->libraries.count; i++) {
        const ens_library *library = &content->libraries.items[i];
        hash = hash_string(library->name, hash_string(library->path, hash + library->state));
        hash = ens_hash(&library->scale, sizeof library->scale, hash);
        if (library->own_tilesets) hash += ens_json_hash(library->own_tilesets);
    }
    for (size_t i = 0; i < content->shelf.files.stamps.count; i++) {
        const ens_stamp *stamp = &content->shelf.files.stamps.items[i];
        bool is_document = ens_ends_with_nocase(stamp->path, ".json") ||
                           ens_same(stamp->path, ens_own_document(workspace)->path);
        if (is_document) {
            hash += hash_string(stamp->path, 0);
        } else {
            hash += hash_string(stamp->path, stamp->info.version + stamp->status);
        }
    }
    return hash;
}

/* Brings the documents, the contexts and the items up to a level that has changed. */
static void follow_level(ens_workspace *workspace, ens_reach reach) {
    if (!ens_adopt_documents(workspace)) ens_log_out_of_memory(workspace);
    uint64_t files_read = hash_files_read(workspace);
    workspace->revisions.libraries += files_read != workspace->files_read;
    workspace->files_read = files_read;
    workspace->problems_are_fresh = false;
    workspace->revisions.any++;
    if (reach == ENS_REACH_STRUCTURE) {
        workspace->items_are_fresh = false;
        workspace->revisions.structure++;
    }
    ens_renew_contexts(workspace);
    if (!workspace->items_are_fresh) ens_prune_selection(workspace);
}

/* ---- The scene ---- */

static bool make_scene_anew(ens_workspace *workspace) {
    /* The old one goes first, so that its entities leave their ids free. */
    ens_dispose(workspace->scene);
    ens_build_desc desc = {.insertion = workspace->around.site,
                           .host = ens_world_host(workspace->world),
                           .samplers = ens_scene_samplers(workspace->around.scene)};
    ens_report found = {.alloc = workspace->env.alloc};
    workspace->scene = ens_build(workspace->level, &desc, &found);
    bool is_built = workspace->scene && !found.out_of_memory;
    ens_keep_faults(workspace, &found, NULL);
    ens_advance(workspace->scene, workspace->around.time);
    return is_built;
}

bool ens_build_anew(ens_workspace *workspace) {
    ens_fit_backdrop(workspace);
    bool is_built = make_scene_anew(workspace);
    follow_level(workspace, ENS_REACH_FIELDS);
    ens_tell_listeners(workspace, NULL);
    return is_built;
}

/* An edit holds even if its scene cannot be built: that is a problem, until the next one can. */
static void follow_edit(ens_workspace *workspace, ens_reach reach) {
    ens_changes changes = {0};
    bool is_anew = (reach > ENS_REACH_POSES && ens_fit_backdrop(workspace)) || !workspace->scene;
    if (is_anew) {
        make_scene_anew(workspace);
    } else {
        ens_report found = {.alloc = workspace->env.alloc};
        ens_rebuild(workspace->scene, &changes, &found);
        ens_keep_faults(workspace, &found, &changes);
    }
    follow_level(workspace, reach);
    ens_tell_listeners(workspace, is_anew ? NULL : &changes);
}

/* ---- The texts ---- */

static bool splice_own_text(ens_workspace *workspace, const ens_revision *revision) {
    ens_report report = {.alloc = workspace->env.alloc};
    bool is_done = ens_level_splice(workspace->level, revision->splices.items,
                                    revision->splices.count, &report);
    return ens_log_outcome(workspace, is_done, &report);
}

typedef struct other_text {
    ens_buffer text;
    bool exists;
} other_text;

static void swap_texts(const ens_revision *revisions, other_text *others, size_t count) {
    for (size_t i = 0; i < count; i++) {
        ens_document *document = revisions[i].document;
        other_text held = {document->text, document->exists};
        document->text = others[i].text;
        document->exists = others[i].exists;
        others[i] = held;
    }
}

/* The new texts are served to the level, which takes them all in one reading or keeps the old. */
static bool reread_texts(ens_workspace *workspace, const ens_revision *revisions, size_t count) {
    const ens_allocator *alloc = &workspace->env.alloc;
    other_text *others = ens_alloc_zeroed(alloc, count, sizeof *others);
    if (!others) return ens_log_out_of_memory(workspace);
    ens_report report = {.alloc = *alloc};
    for (size_t i = 0; i < count; i++) {
        size_t size;
        const char *text = ens_document_text(workspace, revisions[i].document, &size);
        others[i] = (other_text){{.alloc = *alloc}, revisions[i].exists};
        if (text) ens_add_spliced(&others[i].text, text, 0, size, revisions[i].splices);
        if (!text || others[i].text.failed) ens_report_out_of_memory(&report);
    }
    bool is_done = !report.out_of_memory;
    if (is_done) {
        swap_texts(revisions, others, count);
        is_done = ens_level_reread(workspace->level, &report);
        if (!is_done) swap_texts(revisions, others, count);
    }
    for (size_t i = 0; i < count; i++) ens_buffer_free(&others[i].text);
    ens_free(alloc, others);
    ens_buffer_free(&ens_own_document(workspace)->text);
    return ens_log_outcome(workspace, is_done, &report);
}

static bool revise_texts(ens_workspace *workspace, const ens_revision *revisions, size_t count,
                         ens_reach reach, bool is_spliced) {
    for (size_t i = 0; i < count; i++) revisions[i].document->version = ++workspace->serial;
    if (is_spliced ? !splice_own_text(workspace, revisions)
                   : !reread_texts(workspace, revisions, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        ens_json_free(revisions[i].document->json);
        revisions[i].document->json = NULL;
    }
    follow_edit(workspace, reach);
    return true;
}

bool ens_revise(ens_workspace *workspace, const ens_revision *revisions, size_t count,
                ens_reach reach) {
    bool is_own_alone = count == 1 && revisions->document == ens_own_document(workspace);
    return revise_texts(workspace, revisions, count, reach, is_own_alone);
}

bool ens_reread(ens_workspace *workspace, const ens_revision *revisions, size_t count) {
    return revise_texts(workspace, revisions, count, ENS_REACH_STRUCTURE, false);
}
