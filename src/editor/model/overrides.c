#include "editor/model/overrides.h"

#include "base/text.h"
#include "editor/model/state.h"

#include <stdio.h>
#include <string.h>

/* The first of the contexts that are edited as instances, up to the innermost. */
static size_t first_instance(const ens_workspace *workspace) {
    size_t first = workspace->contexts.count;
    while (first > 0 && workspace->contexts.items[first - 1].shown.edits_instance) first--;
    return first;
}

/* It is mostly where it was the last time, which spares a drag the search. */
static size_t find_holder(const ens_json *pieces, ens_context_state *context) {
    size_t count = ens_json_count(pieces);
    for (size_t i = 0; i < count; i++) {
        size_t index = (context->entry_index + i) % count;
        if (!ens_same(ens_get_string(ens_json_at(pieces, index), "id", NULL), context->entry.key))
            continue;
        context->entry_index = index;
        return index;
    }
    return SIZE_MAX;
}

ens_override_site ens_find_override_site(ens_workspace *workspace) {
    size_t first = first_instance(workspace);
    ens_override_site site = {.document = ens_own_document(workspace)};
    if (first == 0) site.holder = ens_level_document(workspace->level);
    if (first == 0 || first == workspace->contexts.count) return site;

    ens_context_state *context = &workspace->contexts.items[first];
    const char *list = ens_list_pointer(context->entry.kind);
    site.document = workspace->contexts.items[first - 1].document;
    const ens_json *pieces = ens_json_find(ens_document_root(workspace, site.document), list);
    size_t index = find_holder(pieces, context);
    site.holder = ens_json_at(pieces, index);
    site.prefix_length = strlen(context->shown.prefix);
    snprintf(site.pointer, sizeof site.pointer, "%s/%lu", list, (unsigned long)index);
    return site;
}

const ens_json *ens_beneath_override(ens_workspace *workspace, ens_item piece) {
    const ens_context_state *context = ens_innermost(workspace);
    if (context->shown.is_generator || first_instance(workspace) + 1 != workspace->contexts.count)
        return NULL;
    const ens_json *pieces =
        ens_json_get(ens_document_root(workspace, context->document), "pieces");
    return ens_json_at(pieces, ens_item_index(workspace, piece));
}

static bool has_null_member(const ens_json *value) {
    if (value->type != ENS_JSON_OBJECT) return value->type == ENS_JSON_NULL;
    ENS_JSON_EACH (member, value) {
        if (has_null_member(member)) return true;
    }
    return false;
}

static void override_member(ens_edit_tree *tree, ens_edit_node *patch, const char *key,
                            const ens_json *beneath, const ens_json *wanted) {
    if (wanted && has_null_member(wanted))
        tree->fault = "an override cannot set a field to null, which there means to remove it";
    ens_edit edit = {ENS_EDIT_SET, "", wanted ? ens_json_line(tree->arena, wanted) : "null"};
    /* What is as it would be anyway needs no override, and then follows the definition again. */
    const ens_json *usual = ens_json_get(beneath, key);
    if (beneath && (usual && wanted ? ens_json_equal(usual, wanted) : usual == wanted))
        edit.op = ENS_EDIT_REMOVE;
    if (edit.json) ens_edit_at(tree, ens_edit_member(tree, patch, key, false), edit);
}

void ens_write_override(ens_edit_tree *tree, ens_edit_node *patch, const ens_json *beneath,
                        const ens_json *shown, const ens_json *wanted) {
    ENS_JSON_EACH (member, wanted) {
        const ens_json *old = ens_json_get(shown, member->key);
        const ens_json *below = ens_json_get(beneath, member->key);
        if (old && ens_json_equal(old, member)) continue;
        bool is_below = ens_json_is(below, ENS_JSON_OBJECT);
        if (member->type == ENS_JSON_OBJECT && ens_json_is(old, ENS_JSON_OBJECT)) {
            ens_write_override(tree, ens_edit_member(tree, patch, member->key, is_below),
                               is_below ? below : NULL, old, member);
        } else {
            override_member(tree, patch, member->key, beneath, member);
        }
    }
    ENS_JSON_EACH (old, shown) {
        if (!ens_json_get(wanted, old->key)) override_member(tree, patch, old->key, beneath, NULL);
    }
}

void ens_revert_override(ens_edit_tree *tree, ens_edit_node *patch, const ens_json *written,
                         const char *field) {
    while (*field && ens_json_is(written, ENS_JSON_OBJECT)) {
        written = ens_json_step(written, &field);
        if (written) patch = ens_edit_member(tree, patch, written->key, true);
    }
    if (written) ens_edit_at(tree, patch, (ens_edit){ENS_EDIT_REMOVE, "", NULL});
}
