/* Drilling into nested ensembles and generators, and out again. */
#include "base/path.h"
#include "base/text.h"
#include "editor/model/state.h"

#include <string.h>

ens_context_state *ens_innermost(const ens_workspace *workspace) {
    size_t count = workspace->contexts.count;
    return count > 0 ? &workspace->contexts.items[count - 1] : NULL;
}

bool ens_is_encounter(const ens_workspace *workspace) {
    const ens_content *content = workspace->level ? workspace->level->content : NULL;
    return content && content->top->outer;
}

static void note_other_context(ens_workspace *workspace) {
    ens_select(workspace, (ens_item_list){0}, ENS_SELECT_ONLY);
    ens_leave_standpoint(workspace);
    workspace->items_are_fresh = false;
    workspace->revisions.structure++;
    workspace->revisions.any++;
}

/* The file that a piece nests, found as the level finds it: there may be no piece inside to ask. */
static ens_document *nested_document(ens_workspace *workspace, const ens_content_piece *piece) {
    const char *name = ens_get_string(piece->source, "ensemble", "");
    ens_arena scratch = {.alloc = workspace->env.alloc};
    const char *folder = ens_path_folder(&scratch, piece->instance->doc->file);
    if (!ens_ends_with_nocase(name, ".json")) name = ens_arena_format(&scratch, "%s.json", name);
    const char *path =
        folder && name ? ens_file_locate(&workspace->env, &scratch, folder, name) : NULL;
    ens_document *document = path ? ens_find_document(workspace, path) : NULL;
    if (scratch.failed) ens_log_out_of_memory(workspace);
    ens_arena_free(&scratch);
    return piece->hides_unknown_pieces ? NULL : document;
}

/* Finds a context's document in the level as it is now. False if its piece has no inside. */
static bool renew_context(ens_workspace *workspace, ens_context_state *context) {
    const ens_content *content = workspace->level->content;
    if (context->id) {
        uint32_t index = ens_content_index(content, context->entry.kind, context->id);
        if (index == ENS_NONE) return false;
        const ens_content_piece *piece = &content->pieces[index];
        bool nests = ens_get_string(piece->source, "ensemble", NULL) != NULL;
        if (!ens_piece_expands(piece)) return false;
        context->document = nests ? nested_document(workspace, piece)
                                  : ens_find_document(workspace, piece->instance->doc->file);
        context->shown.is_generator = !nests;
        context->shown.edits_instance |= !nests;
    } else {
        const char *name = ens_get_string(ens_level_document(workspace->level), "name", "");
        context->shown.label = ens_intern(workspace, name[0] ? name : "untitled");
        if (!context->shown.label) context->shown.label = "";
        context->shown.edits_instance &= ens_is_encounter(workspace);
        context->document = ens_find_document(workspace, content->top->doc->file);
        if (!context->document) context->document = ens_own_document(workspace);
    }
    if (context->document) context->shown.path = context->document->path;
    return context->document != NULL;
}

void ens_renew_contexts(ens_workspace *workspace) {
    for (size_t i = 0; i < workspace->contexts.count; i++) {
        ens_context_state *context = &workspace->contexts.items[i], old = *context;
        if (!renew_context(workspace, context)) {
            workspace->contexts.count = i;
        } else if (context->document == old.document) {
            continue;
        }
        note_other_context(workspace);
    }
}

/* Opening a level has made room for the one context. */
void ens_reset_contexts(ens_workspace *workspace) {
    workspace->contexts.count = 0;
    if (workspace->level) {
        workspace->contexts.items[workspace->contexts.count++] =
            (ens_context_state){.shown = {.prefix = "", .edits_instance = true}};
        renew_context(workspace, workspace->contexts.items);
    }
    note_other_context(workspace);
}

/* There is room for them, since they were all there before. */
void ens_return_to_contexts(ens_workspace *workspace, const ens_context_state *contexts,
                            size_t count) {
    bool is_same = count == workspace->contexts.count;
    for (size_t i = 0; is_same && i < count; i++) {
        const ens_context_state *now = &workspace->contexts.items[i];
        is_same = now->id == contexts[i].id &&
                  now->shown.edits_instance == contexts[i].shown.edits_instance;
    }
    if (is_same) return;
    memcpy(workspace->contexts.items, contexts, count * sizeof *contexts);
    workspace->contexts.count = count;
    note_other_context(workspace);
    ens_renew_contexts(workspace);
}

size_t ens_context_count(const ens_workspace *workspace) {
    return workspace->contexts.count;
}

ens_edit_context ens_context_at(const ens_workspace *workspace, size_t index) {
    if (index >= workspace->contexts.count)
        return (ens_edit_context){.label = "", .prefix = "", .path = ""};
    return workspace->contexts.items[index].shown;
}

bool ens_drill_in(ens_workspace *workspace, ens_item piece) {
    ens_discard_draft(workspace);
    if (!ens_item_has_inside(workspace, piece)) {
        ens_log(workspace, ENS_LOG_ERROR, "\"%s\" nests and generates nothing.",
                ens_item_label(workspace, piece));
        return false;
    }
    ens_context_state context = {.id = ens_intern(workspace, ens_flat_id(workspace, piece)),
                                 .entry = piece};
    ens_buffer_add_char(&workspace->flat_id, '/');
    context.shown =
        (ens_edit_context){.label = piece.key,
                           .prefix = ens_intern(workspace, ens_buffer_text(&workspace->flat_id)),
                           .edits_instance = ens_innermost(workspace)->shown.edits_instance};
    if (!context.id || !context.shown.prefix || workspace->flat_id.failed)
        return ens_log_out_of_memory(workspace);
    if (!renew_context(workspace, &context)) {
        ens_log(workspace, ENS_LOG_ERROR, "What \"%s\" nests cannot be read: see its problem.",
                ens_item_label(workspace, piece));
        return false;
    }
    if (!ens_array_push(&workspace->env.alloc, &workspace->contexts, context))
        return ens_log_out_of_memory(workspace);
    note_other_context(workspace);
    return true;
}

void ens_drill_out_to(ens_workspace *workspace, size_t index) {
    if (index >= workspace->contexts.count || index + 1 == workspace->contexts.count) return;
    ens_discard_draft(workspace);
    ens_item entry = workspace->contexts.items[index + 1].entry;
    /* What shows the nested ensembles catches up now, and not after each edit of one. */
    workspace->revisions.libraries += ens_innermost(workspace)->document->has_history;
    workspace->contexts.count = index + 1;
    note_other_context(workspace);
    ens_select(workspace, (ens_item_list){&entry, 1}, ENS_SELECT_ONLY);
}

bool ens_edit_instance(ens_workspace *workspace, bool edits_instance) {
    ens_context_state *context = ens_innermost(workspace);
    if (!context || context->shown.edits_instance == edits_instance) return context != NULL;
    if (context->shown.is_generator || (!context->id && !ens_is_encounter(workspace))) {
        ens_log(workspace, ENS_LOG_ERROR, "%s",
                context->id ? "A generator's pieces have no definition to edit."
                            : "The level itself is no instance of anything.");
        return false;
    }
    ens_discard_draft(workspace);
    ens_innermost(workspace)->shown.edits_instance = edits_instance;
    ens_leave_standpoint(workspace);
    workspace->revisions.structure++;
    workspace->revisions.any++;
    return true;
}
