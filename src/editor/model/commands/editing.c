/* Deleting, duplicating, the clipboard, renaming and linking. */
#include "base/path.h"
#include "base/text.h"
#include "editor/model/commands/clip.h"
#include "editor/model/commands/neighbours.h"

#include <string.h>

static ens_gathering gather_or_refuse(ens_job *job, bool takes_loose_ends, const char *verb) {
    ens_gathering gathering = ens_gather(job, takes_loose_ends);
    if (gathering.items.count == 0) ens_job_refuse(job, "Select something to %s.", verb);
    return gathering;
}

static ens_clip clip_of_gathering(ens_job *job, const ens_gathering *gathering) {
    return ens_clip_of_items(job, (ens_item_list){gathering->items.items, gathering->items.count});
}

bool ens_delete(ens_workspace *workspace) {
    enum { MOST_LINKS_TOLD = 12 };
    ens_job job;
    if (!ens_job_begin(&job, workspace, "Delete")) return false;
    /* An instance only switches a piece off, and its children and links are then not built. */
    bool edits_instance =
        ens_context_at(workspace, ens_context_count(workspace) - 1).edits_instance;
    ens_gathering gathering = gather_or_refuse(&job, true, "delete");
    ens_buffer links = {.alloc = job.env->alloc};
    size_t link_count = 0;
    for (size_t i = 0; i < gathering.items.count; i++) {
        ens_item item = gathering.items.items[i];
        bool comes_along = !ens_is_selected(workspace, item);
        if (!comes_along || !edits_instance) ens_change_remove(job.change, item, "");
        if (item.kind != ENS_ITEM_LINK || !comes_along || link_count++ >= MOST_LINKS_TOLD) continue;
        ens_buffer_format(&links, "%s%s", link_count > 1 ? ", " : "",
                          ens_item_label(workspace, item));
    }
    if (link_count > MOST_LINKS_TOLD)
        ens_buffer_format(&links, " and %zu more", link_count - MOST_LINKS_TOLD);
    job.arena.failed |= links.failed;
    bool is_done = ens_job_commit(&job);
    if (is_done && link_count > 0) {
        ens_log(workspace, ENS_LOG_NOTE, "%s went with it: %s.",
                link_count > 1 ? "These links" : "This link", ens_buffer_text(&links));
    }
    ens_buffer_free(&links);
    return is_done;
}

bool ens_duplicate(ens_workspace *workspace) {
    ens_job job;
    if (!ens_job_begin(&job, workspace, "Duplicate")) return false;
    ens_gathering gathering = gather_or_refuse(&job, false, "duplicate");
    ens_clip clip = clip_of_gathering(&job, &gathering);
    ens_clip_refresh_ids(&job, &clip, "");
    ens_clip_insert(&job, &clip);
    return ens_job_commit(&job);
}

/* Written whole, since a list that is made on the way to an entry would lose its comments. */
static void start_preview(ens_job *job, const ens_clip *clip) {
    ens_buffer text = {.alloc = job->scratch};
    for (size_t i = 0; i < clip->snippets.count; i++) {
        const ens_snippet *snippet = &clip->snippets.items[i];
        ens_buffer_format(&text, "%s\n  %s", i ? "," : "", ens_snippet_text(job, snippet));
        if (ens_is_selected(job->workspace, snippet->item))
            ens_change_select(job->change, ENS_ITEM_PREVIEW, ens_snippet_id(snippet));
    }
    ens_change_set(job->change, ENS_DOCUMENT_ITEM, "/preview",
                   ens_job_text(job, "{ \"pieces\": [%s\n] }", ens_buffer_text(&text)));
}

bool ens_move_to_preview(ens_workspace *workspace, bool goes_in) {
    ens_job job;
    if (!ens_job_begin(&job, workspace, goes_in ? "Move to preview" : "Move to level"))
        return false;
    ens_item_kind from = goes_in ? ENS_ITEM_PIECE : ENS_ITEM_PREVIEW;
    if (ens_context_count(workspace) > 1)
        ens_job_refuse(&job, "Only the level's own preview is shown: drill out first.");
    ens_gathering gathering = gather_or_refuse(&job, true, "move");
    ens_clip clip = clip_of_gathering(&job, &gathering);
    for (size_t i = 0; i < clip.snippets.count; i++) {
        ens_snippet *snippet = &clip.snippets.items[i];
        const char *label = ens_item_label(workspace, snippet->item);
        ens_item parent = ens_parent_holder(&job, snippet->item);
        if (snippet->kind == ENS_ITEM_LINK) {
            ens_job_refuse(&job, "A preview has no links: delete %s first.", label);
        } else if (snippet->kind != from) {
            ens_job_refuse(&job, "\"%s\" is no piece of the %s.", label,
                           goes_in ? "level" : "preview");
        } else if (parent.kind == from && !ens_is_gathered(&job, &gathering, parent)) {
            ens_job_refuse(&job, "\"%s\" cannot leave its parent behind.", label);
        }
        ens_change_remove(job.change, snippet->item, "");
        snippet->kind = goes_in ? ENS_ITEM_PREVIEW : ENS_ITEM_PIECE;
    }
    if (ens_json_get(ens_item_json(workspace, ENS_DOCUMENT_ITEM), "preview")) {
        ens_clip_insert(&job, &clip);
    } else {
        start_preview(&job, &clip);
    }
    return ens_job_commit(&job);
}

/* ---- The clipboard ---- */

/* What hangs from something that stays behind is cut loose where it stands. */
static void cut_loose(ens_job *job, const ens_gathering *gathering, ens_snippet *snippet) {
    ens_item item = snippet->item;
    bool has_parent = ens_is_piece(item) && ens_json_get(snippet->json, "parent");
    if (!item.owner &&
        (!has_parent || ens_is_gathered(job, gathering, ens_parent_holder(job, item))))
        return;
    ens_mat4 matrix = ens_written_frame(job, item);
    ens_nest_frame frame = ens_frame_of(&matrix);
    ens_snippet_place(job, snippet, &frame);
    ens_snippet_set(job, snippet, "/parent", NULL);
}

bool ens_copy(ens_workspace *workspace, ens_buffer *text) {
    ens_job job;
    if (!ens_job_join(&job, workspace, NULL)) return false;
    ens_gathering gathering = gather_or_refuse(&job, false, "copy");
    ens_clip clip = clip_of_gathering(&job, &gathering);
    for (size_t i = 0; i < clip.snippets.count; i++)
        cut_loose(&job, &gathering, &clip.snippets.items[i]);
    ens_home anywhere = {0};
    ens_clip_carry(&job, &clip, &anywhere);
    if (!job.is_refused) ens_clip_write(&job, &clip, &anywhere, "clipboard", text);
    return ens_job_end(&job);
}

static bool looks_like_piece(const ens_json *json) {
    static const char *const keys[] = {"mesh", "ensemble", "features", "role"};
    for (size_t i = 0; i < ENS_COUNT(keys); i++) {
        if (ens_json_get(json, keys[i])) return true;
    }
    return ens_json_get(json, "id") && !ens_json_get(json, "pieces");
}

static ens_clip clip_of_document(ens_job *job, const ens_json_doc *doc, const char *folder) {
    const ens_json *root = &doc->root;
    ens_clip clip = {.home = ens_own_home(job)};
    if (root->type == ENS_JSON_ARRAY || looks_like_piece(root)) {
        ens_json one = ens_json_container(ENS_JSON_ARRAY, root, 1);
        const ens_json *pieces = root->type == ENS_JSON_ARRAY ? root : &one;
        ENS_JSON_EACH (piece, pieces) {
            if (looks_like_piece(piece))
                ens_job_push(job, &clip.snippets, ens_snippet_of(job, ENS_ITEM_PIECE, doc, piece));
        }
        return clip;
    }
    if (ens_json_count(ens_json_get(root, "libraries")) > 0)
        clip.home = ens_home_of(job, root, folder);
    clip.home.folder = folder;
    for (ens_item_kind kind = ENS_ITEM_PIECE; kind <= ENS_ITEM_LINK; kind++) {
        ens_clip_add_list(job, &clip, kind, doc,
                          kind == ENS_ITEM_PREVIEW ? ens_json_get(root, "preview") : root);
    }
    return clip;
}

static void paste_clip(ens_job *job, ens_clip *clip) {
    ens_home home = ens_own_home(job);
    ens_clip_carry(job, clip, &home);
    ens_map seen = {.alloc = job->scratch};
    for (size_t i = 0; i < clip->snippets.count; i++) {
        const char *name = ens_get_string(clip->snippets.items[i].json, "ensemble", NULL);
        if (name &&
            ens_would_hold_itself(job, ens_job_locate_ensemble(job, job->folder, name), &seen))
            ens_job_refuse(job, "An ensemble cannot hold itself, and \"%s\" holds this one.", name);
    }
    ens_declare_kits(job, &home);
    ens_clip_refresh_ids(job, clip, "");
    ens_clip_insert(job, clip);
}

bool ens_paste(ens_workspace *workspace, const char *text) {
    ens_job job;
    if (!ens_job_begin(&job, workspace, "Paste")) return false;
    /* A line that is copied out of a file ends in a comma. */
    size_t size = text ? strlen(text) : 0;
    while (size > 0 && strchr(" \t\r\n,", text[size - 1])) size--;
    const ens_json_doc *doc = ens_job_parse(&job, text ? text : "", size, NULL);
    if (!doc && size > 0) {
        text = ens_job_text(&job, "[%s\n]", text);
        doc = ens_job_parse(&job, text, strlen(text), NULL);
    }
    /* Where the host's files have no absolute paths, those of a copy start at its working folder.
     */
    bool has_root = ens_path_is_absolute(ens_job_real_path(&job, job.folder));
    ens_clip clip = doc ? clip_of_document(&job, doc, has_root ? job.folder : "") : (ens_clip){0};
    if (clip.snippets.count == 0) ens_job_refuse(&job, "The clipboard holds no pieces.");
    paste_clip(&job, &clip);
    return ens_job_commit(&job);
}

bool ens_import(ens_workspace *workspace, const char *path) {
    if (!ens_ends_with_nocase(path, ".json") && !ens_ends_with_nocase(path, ".jsonc"))
        return ens_add_library(workspace, path);
    ens_job job;
    if (!ens_job_begin(&job, workspace, "Import")) return false;
    const ens_json_doc *doc = ens_job_load(&job, path);
    if (!doc || !ens_is_ensemble(&doc->root)) {
        ens_job_refuse(&job, "%s is no ensemble that can be read.", path);
        return ens_job_commit(&job);
    }
    ens_clip whole = clip_of_document(&job, doc, ens_job_folder_of(&job, path));
    ens_clip clip = {.home = whole.home};
    /* Each piece keeps the size that it has in the world. Its preview stays behind. */
    double scale = ens_get_number(&doc->root, "scale", 1) /
                   ens_get_number(ens_item_json(workspace, ENS_DOCUMENT_ITEM), "scale", 1);
    ens_nest_frame frame = ens_frame_enter(NULL, &(ens_euler_pose){.scale = {1, 1, 1}}, scale);
    for (size_t i = 0; i < whole.snippets.count; i++) {
        ens_snippet snippet = whole.snippets.items[i];
        if (snippet.kind == ENS_ITEM_PREVIEW) continue;
        if (scale > 0 && ens_snippet_follows_frame(&job, &snippet))
            ens_snippet_place(&job, &snippet, &frame);
        ens_job_push(&job, &clip.snippets, snippet);
    }
    if (clip.snippets.count == 0) ens_job_refuse(&job, "%s holds no pieces.", path);
    paste_clip(&job, &clip);
    return ens_job_commit(&job);
}

/* ---- Ids ---- */

static bool can_take_id(ens_job *job, ens_item item, const char *id) {
    ens_item twin = ens_item_find(job->workspace, item.kind, id);
    if (twin.kind != ENS_NO_ITEM) return ens_job_refuse(job, "The id \"%s\" is taken.", id);
    ens_item holder = ens_holder_of(job, item.kind, ENS_ITEM_PIECE, id);
    if (!item.owner && strchr(id, '/') && ens_item_has_inside(job->workspace, holder)) {
        return ens_job_refuse(job, "The id \"%s\" would lie inside \"%s\".", id,
                              ens_item_label(job->workspace, holder));
    }
    return true;
}

bool ens_rename(ens_workspace *workspace, ens_item item, const char *id) {
    ens_job job;
    if (!ens_job_begin(&job, workspace, "Rename")) return false;
    const char *old_id = ens_id_of(&job, item), *new_id = id ? id : "";
    if (item.owner)
        new_id =
            ens_job_text(&job, "%s/%s", ens_id_of(&job, ens_item_parent(workspace, item)), new_id);
    if (item.kind < ENS_ITEM_PIECE || item.kind > ENS_ITEM_PATH ||
        !ens_item_json(workspace, item)) {
        ens_job_refuse(&job, "That has no id to change.");
    } else if (!id || !id[0]) {
        ens_job_refuse(&job, "An id cannot be empty.");
    } else if (ens_context_at(workspace, ens_context_count(workspace) - 1).edits_instance) {
        ens_job_refuse(&job, "An instance cannot change an id: edit the definition.");
    } else if (!ens_same(old_id, new_id) && can_take_id(&job, item, new_id)) {
        ens_change_set_string(job.change, item, "/id", id);
        /* Of two with one id, references mean the first. */
        if (ens_item_equal(item, ens_item_find(workspace, item.kind, old_id))) {
            ens_renaming renaming = {.is_of_document = true};
            ens_renaming_add(&job, &renaming, item.kind, old_id, new_id);
            ens_rewrite_references(&job, &renaming, NULL, NULL);
            ens_log_mentions(&job, &renaming);
        }
        ens_change_select(job.change, item.kind, new_id);
    }
    return ens_job_commit(&job);
}

/* The piece must be there after nesting, or else its link would be a problem at once. */
static bool can_be_linked(ens_job *job, const char *id) {
    ens_item holder = ens_holder_of(job, ENS_ITEM_LINK, ENS_ITEM_PIECE, id);
    if (holder.kind == ENS_NO_ITEM) return ens_job_refuse(job, "No piece has the id \"%s\".", id);
    bool is_whole = ens_same(ens_id_of(job, holder), id);
    bool has_inside = ens_item_has_inside(job->workspace, holder);
    if (!is_whole && !has_inside) return ens_job_refuse(job, "No piece has the id \"%s\".", id);
    if (is_whole && has_inside &&
        !ens_get_bool(ens_item_json(job->workspace, holder), "group", false))
        ens_change_set(job->change, holder, "/group", "true");
    return true;
}

static bool has_link(ens_workspace *workspace, const char *from, const char *to, const char *kind) {
    for (size_t i = 0, count = ens_item_count(workspace, ENS_ITEM_LINK); i < count; i++) {
        const ens_json *link = ens_item_json(workspace, ens_item_at(workspace, ENS_ITEM_LINK, i));
        if (ens_same(ens_get_string(link, "from", ""), from) &&
            ens_same(ens_get_string(link, "to", ""), to) &&
            ens_same(ens_get_string(link, "kind", ""), kind))
            return true;
    }
    return false;
}

bool ens_add_link(ens_workspace *workspace, const char *from, const char *to, const char *kind) {
    ens_job job;
    if (!ens_job_begin(&job, workspace, "Add link")) return false;
    if (!kind) kind = "";
    if (!from || !to || ens_same(from, to)) {
        ens_job_refuse(&job, "A link joins two pieces.");
    } else if (has_link(workspace, from, to, kind)) {
        ens_job_refuse(&job, "\"%s\" has that link to \"%s\" already.", from, to);
    } else if (can_be_linked(&job, from) && can_be_linked(&job, to)) {
        const char *rest =
            kind[0] ? ens_job_text(&job, ", \"kind\": %s", ens_job_quoted(&job, kind)) : "";
        ens_change_add(job.change, ENS_ITEM_LINK, (ens_item){0},
                       ens_job_text(&job, "{ \"from\": %s, \"to\": %s%s }",
                                    ens_job_quoted(&job, from), ens_job_quoted(&job, to), rest));
    }
    return ens_job_commit(&job);
}
