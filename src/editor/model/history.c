/* The draft, and the steps that can be undone. */
#include "editor/model/state.h"

static void free_step(ens_workspace *workspace, ens_history_step *step) {
    const ens_allocator *alloc = &workspace->env.alloc;
    for (size_t i = 0; i < step->swaps.count; i++) ens_free(alloc, step->swaps.items[i].patch);
    ens_array_free(alloc, &step->swaps);
    ens_free(alloc, step->move);
    ens_release_standpoint(workspace, step->before);
    ens_release_standpoint(workspace, step->after);
    *step = (ens_history_step){0};
}

static void forget_draft(ens_workspace *workspace) {
    free_step(workspace, &workspace->history.draft);
    ens_change_drop(workspace->drafted);
    workspace->drafted = NULL;
}

static void forget_steps_from(ens_workspace *workspace, size_t first) {
    ens_history *history = &workspace->history;
    while (history->steps.count > first)
        free_step(workspace, &history->steps.items[--history->steps.count]);
}

void ens_free_history(ens_workspace *workspace) {
    forget_draft(workspace);
    forget_steps_from(workspace, 0);
    ens_array_free(&workspace->env.alloc, &workspace->history.steps);
    ens_free(&workspace->env.alloc, workspace->history.unmove);
    workspace->history = (ens_history){0};
}

/* ---- The draft ---- */

bool ens_has_draft(const ens_workspace *workspace) {
    return workspace->history.draft.name != NULL;
}

static ens_swap *swap_of(ens_workspace *workspace, ens_history_step *step, ens_document *document) {
    for (size_t i = 0; i < step->swaps.count; i++) {
        if (step->swaps.items[i].document == document) return &step->swaps.items[i];
    }
    /* History is long, so a step takes no more room than it needs. */
    ens_swap *swaps =
        ens_resize(&workspace->env.alloc, step->swaps.items, step->swaps.count + 1, sizeof *swaps);
    if (!swaps) return NULL;
    step->swaps.items = swaps;
    swaps[step->swaps.count] =
        (ens_swap){document, NULL, document->state, document->exists, !document->exists};
    return &swaps[step->swaps.count++];
}

bool ens_draft_revisions(ens_workspace *workspace, const char *name, const ens_revision *revisions,
                         size_t count, ens_reach reach) {
    const ens_allocator *alloc = &workspace->env.alloc;
    ens_history *history = &workspace->history;
    ens_history_step *draft = &history->draft;
    if (!draft->before) draft->before = ens_hold_standpoint(workspace);
    ens_patch **undos = (ens_patch **)ens_alloc_zeroed(alloc, count, sizeof(ens_patch *));
    bool is_ready =
        draft->before && undos && ens_array_reserve(alloc, &history->steps, history->done + 1);
    for (size_t i = 0; is_ready && i < count; i++) {
        ens_document *document = revisions[i].document;
        const ens_swap *swap = swap_of(workspace, draft, document);
        if (swap) {
            undos[i] = ens_patch_undoing(alloc, ens_document_view(workspace, document),
                                         revisions[i].splices, swap->patch);
        }
        is_ready = undos[i] != NULL;
    }
    bool is_made = is_ready ? count == 0 || ens_revise(workspace, revisions, count, reach)
                            : ens_log_out_of_memory(workspace);
    for (size_t i = 0; undos && i < count; i++) {
        ens_swap *swap = is_made ? swap_of(workspace, draft, revisions[i].document) : NULL;
        ens_free(alloc, swap ? swap->patch : undos[i]);
        if (swap) swap->patch = undos[i];
    }
    ens_free(alloc, (void *)undos);
    if (is_made) {
        draft->name = name;
        if (reach > draft->reach) draft->reach = reach;
    } else if (!draft->name) {
        free_step(workspace, draft);
    }
    return is_made;
}

static void drop_idle_swaps(ens_workspace *workspace, ens_history_step *step) {
    size_t kept = 0;
    for (size_t i = 0; i < step->swaps.count; i++) {
        ens_swap swap = step->swaps.items[i];
        if (ens_patch_splices(swap.patch).count > 0 || swap.exists != swap.document->exists) {
            step->swaps.items[kept++] = swap;
        } else {
            ens_free(&workspace->env.alloc, swap.patch);
        }
    }
    step->swaps.count = kept;
}

void ens_finish_draft(ens_workspace *workspace) {
    ens_history *history = &workspace->history;
    ens_history_step *draft = &history->draft;
    drop_idle_swaps(workspace, draft);
    if (draft->swaps.count > 0) {
        for (size_t i = 0; i < draft->swaps.count; i++) {
            draft->swaps.items[i].document->state = ++workspace->serial;
            draft->swaps.items[i].document->has_history = true;
        }
        draft->after = ens_hold_standpoint(workspace);
        if (!draft->after) ens_log_out_of_memory(workspace);
        if (history->origin != workspace->origin) {
            draft->move = history->unmove;
            draft->other_origin = history->origin;
            history->unmove = NULL;
            history->origin = workspace->origin;
        }
        forget_steps_from(workspace, history->done);
        history->steps.items[history->done++] = *draft;
        history->steps.count = history->done;
        ens_journal_step(workspace, draft);
        *draft = (ens_history_step){0};
        workspace->revisions.any++;
    }
    forget_draft(workspace);
}

/* ---- Taking a step, either way ---- */

/* What taking a step will do, and what the step then holds instead. */
typedef struct step_turn {
    ens_revision *revisions;
    ens_patch **opposites;
    ens_buffer own_text; /* the level's, where its paths are rewritten */
    ens_splice own_splice;
    ens_patch *move, *unmove;
} step_turn;

/* Makes a patch in the text, and gives its opposite. */
static ens_patch *patch_text(ens_buffer *text, const ens_patch *patch) {
    ens_buffer patched = {.alloc = text->alloc};
    ens_splice_list splices = ens_patch_splices(patch);
    if (text->failed) return NULL;
    ens_patch *opposite =
        ens_patch_undoing(&text->alloc, (ens_text_view){.bytes = text->bytes}, splices, NULL);
    ens_add_spliced(&patched, text->bytes, 0, text->size, splices);
    patched.failed |= !opposite;
    ens_buffer_free(text);
    *text = patched;
    return opposite;
}

/* The step was made in another folder. So it is taken in the text as it stood there, and the paths
 * of the outcome are rewritten anew: those that it brings back need that too. */
static bool turn_elsewhere(ens_workspace *workspace, const ens_history_step *step, bool is_undo,
                           size_t own, step_turn *turn) {
    const ens_allocator *alloc = &workspace->env.alloc;
    size_t size;
    const char *shown = ens_document_text(workspace, ens_own_document(workspace), &size);
    if (!shown) return false;
    ens_buffer text = {.alloc = *alloc};
    ens_add_spliced(&text, shown, 0, size, ens_patch_splices(workspace->history.unmove));
    if (!is_undo && step->move) turn->move = patch_text(&text, step->move);
    if (own < step->swaps.count)
        turn->opposites[own] = patch_text(&text, step->swaps.items[own].patch);
    if (is_undo && step->move) turn->move = patch_text(&text, step->move);

    const ens_origin *origin = step->other_origin ? step->other_origin : workspace->history.origin;
    if (!text.failed)
        turn->unmove =
            ens_relocate_text(workspace, &text, origin, workspace->origin, &turn->own_text);
    ens_buffer_free(&text);
    if (!turn->unmove) return false;
    turn->own_splice = ens_splice_between(shown, size, turn->own_text.bytes, turn->own_text.size);
    turn->revisions[own] =
        (ens_revision){ens_own_document(workspace), {&turn->own_splice, 1}, true};
    return true;
}

/* Returns how many revisions there are, or 0 if memory runs out. */
static size_t plan_turn(ens_workspace *workspace, const ens_history_step *step, bool is_undo,
                        bool is_elsewhere, step_turn *turn) {
    size_t count = step->swaps.count, own = count;
    for (size_t i = 0; i < count; i++) {
        const ens_swap *swap = &step->swaps.items[i];
        ens_splice_list splices = ens_patch_splices(swap->patch);
        turn->revisions[i] = (ens_revision){swap->document, splices, swap->exists};
        if (is_elsewhere && swap->document == ens_own_document(workspace)) {
            own = i;
            continue;
        }
        turn->opposites[i] = ens_patch_undoing(
            &workspace->env.alloc, ens_document_view(workspace, swap->document), splices, NULL);
        if (!turn->opposites[i]) return 0;
    }
    if (!is_elsewhere) return count;
    return turn_elsewhere(workspace, step, is_undo, own, turn) ? count + (own == count) : 0;
}

static void exchange_patches(ens_patch **a, ens_patch **b) {
    ens_patch *held = *a;
    *a = *b;
    *b = held;
}

static void become_opposite(ens_history *history, ens_history_step *step, step_turn *turn) {
    for (size_t i = 0; i < step->swaps.count; i++) {
        ens_swap *swap = &step->swaps.items[i];
        uint64_t state = swap->document->state;
        swap->document->state = swap->state;
        swap->state = state;
        if (swap->makes_file) swap->exists = !swap->exists;
        exchange_patches(&swap->patch, &turn->opposites[i]);
    }
    if (!turn->unmove) return;
    exchange_patches(&step->move, &turn->move);
    exchange_patches(&history->unmove, &turn->unmove);
    const ens_origin *origin = history->origin;
    if (!step->other_origin) return;
    history->origin = step->other_origin;
    step->other_origin = origin;
}

static bool take_turn(ens_workspace *workspace, ens_history_step *step, bool is_undo) {
    const ens_allocator *alloc = &workspace->env.alloc;
    ens_history *history = &workspace->history;
    bool is_draft = step == &history->draft;
    bool is_elsewhere = !is_draft && (step->other_origin || history->origin != workspace->origin);
    step_turn turn = {.revisions = ens_alloc(alloc, step->swaps.count + 1, sizeof(ens_revision)),
                      (ens_patch **)ens_alloc_zeroed(alloc, step->swaps.count, sizeof(ens_patch *)),
                      {.alloc = *alloc}};
    size_t count = turn.revisions && turn.opposites
                       ? plan_turn(workspace, step, is_undo, is_elsewhere, &turn)
                       : 0;
    /* The step's reach is that in its own context. */
    if (count > 0 && !is_draft) ens_return_to(workspace, is_undo ? step->after : step->before);
    bool is_taken = count > 0 ? ens_revise(workspace, turn.revisions, count, step->reach)
                              : ens_log_out_of_memory(workspace);
    if (is_taken) {
        become_opposite(history, step, &turn);
        if (!is_draft) ens_journal_edit(workspace, turn.revisions, count);
    }
    for (size_t i = 0; turn.opposites && i < step->swaps.count; i++)
        ens_free(alloc, turn.opposites[i]);
    ens_free(alloc, (void *)turn.opposites);
    ens_free(alloc, turn.revisions);
    ens_free(alloc, turn.move);
    ens_free(alloc, turn.unmove);
    ens_buffer_free(&turn.own_text);
    return is_taken;
}

bool ens_take_back_draft(ens_workspace *workspace) {
    ens_history_step *draft = &workspace->history.draft;
    drop_idle_swaps(workspace, draft);
    if (draft->swaps.count > 0 && !take_turn(workspace, draft, true)) return false;
    for (size_t i = 0; i < draft->swaps.count; i++)
        ens_free(&workspace->env.alloc, draft->swaps.items[i].patch);
    draft->swaps.count = 0;
    return true;
}

/* One that cannot be taken back becomes a step, so that the texts and their history agree. */
void ens_discard_draft(ens_workspace *workspace) {
    ens_history_step *draft = &workspace->history.draft;
    if (!draft->name) return;
    if (ens_take_back_draft(workspace) && draft->reach == ENS_REACH_STRUCTURE)
        ens_return_to(workspace, draft->before);
    ens_finish_draft(workspace);
}

bool ens_undo(ens_workspace *workspace) {
    ens_history *history = &workspace->history;
    ens_discard_draft(workspace);
    if (history->done == 0 || !take_turn(workspace, &history->steps.items[history->done - 1], true))
        return false;
    ens_return_to(workspace, history->steps.items[--history->done].before);
    return true;
}

bool ens_redo(ens_workspace *workspace) {
    ens_history *history = &workspace->history;
    ens_discard_draft(workspace);
    if (history->done == history->steps.count ||
        !take_turn(workspace, &history->steps.items[history->done], false))
        return false;
    ens_return_to(workspace, history->steps.items[history->done++].after);
    return true;
}

const char *ens_undo_name(const ens_workspace *workspace) {
    const ens_history *history = &workspace->history;
    return history->done > 0 ? history->steps.items[history->done - 1].name : NULL;
}

const char *ens_redo_name(const ens_workspace *workspace) {
    const ens_history *history = &workspace->history;
    return history->done < history->steps.count ? history->steps.items[history->done].name : NULL;
}
