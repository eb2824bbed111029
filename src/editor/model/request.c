#include "editor/model/request.h"

#include "base/math.h"
#include "base/number.h"
#include "base/text.h"
#include "editor/model/member_order.h"
#include "editor/model/overrides.h"

#include <string.h>

static bool starts_in(const char *field, const char *names) {
    size_t length = field[0] ? 1 + strcspn(field + 1, "/") : 0;
    for (; *names; names += 1 + strcspn(names + 1, "/")) {
        if (strncmp(names, field, length) == 0 && (!names[length] || names[length] == '/'))
            return true;
    }
    return false;
}

ens_reach ens_request_reach(const ens_request *request) {
    static const char *const structural[ENS_ITEM_KINDS] = {
        [ENS_ITEM_DOCUMENT] = "/pieces/preview/points/zones/paths/links/name/encounter/overrides",
        [ENS_ITEM_PIECE] = "/id/parent/points/zones/ensemble/features/role/enabled",
        [ENS_ITEM_PREVIEW] = "/id/parent/points/zones/ensemble/features/role/enabled",
        [ENS_ITEM_POINT] = "/id",
        [ENS_ITEM_ZONE] = "/id",
        [ENS_ITEM_PATH] = "/id",
        [ENS_ITEM_LINK] = "/from/to/kind"};
    const char *field = request->field, *names = structural[request->item.kind % ENS_ITEM_KINDS];
    if (!names || !field[0]) return ENS_REACH_STRUCTURE;
    /* Which features a piece has says whether it has an inside; their settings do not. */
    bool is_setting = ens_starts_with(field, "/features/") && strchr(field + 10, '/');
    if (starts_in(field, names) && !is_setting) return ENS_REACH_STRUCTURE;
    return starts_in(field, "/at/rot/scale/facing/radius/size/points") ? ENS_REACH_POSES
                                                                       : ENS_REACH_FIELDS;
}

typedef struct edited_document {
    ens_document *document;
    ens_edit_node *root;
} edited_document;

/* A piece of an instance is edited as it is shown, and the difference becomes its override. */
typedef struct edited_piece {
    ens_item item;
    ens_edit_node *root;
} edited_piece;

typedef struct request_resolver {
    ens_workspace *workspace;
    ens_arena *arena;
    ens_edit_tree tree;
    ENS_ARRAY(edited_document) documents;
    ENS_ARRAY(edited_piece) pieces;
    ens_map piece_by_key;
    ENS_ARRAY(ens_revision) revisions;
} request_resolver;

static bool resolver_has_stopped(const request_resolver *resolver) {
    return resolver->tree.fault || resolver->arena->failed;
}

static ens_edit_node *root_of_document(request_resolver *resolver, ens_document *document) {
    for (size_t i = 0; i < resolver->documents.count; i++) {
        if (resolver->documents.items[i].document == document)
            return resolver->documents.items[i].root;
    }
    const ens_json *value = ens_document_root(resolver->workspace, document);
    edited_document edited = {document, value ? ens_edit_root(&resolver->tree, value) : NULL};
    if (edited.root && ens_array_push(&resolver->arena->alloc, &resolver->documents, edited))
        return edited.root;
    resolver->arena->failed = true;
    return NULL;
}

static ens_edit_node *root_of_piece(request_resolver *resolver, ens_item piece) {
    uint32_t index = ens_map_get(&resolver->piece_by_key, piece.key);
    if (index < resolver->pieces.count) return resolver->pieces.items[index].root;
    const ens_json *shown = ens_item_json(resolver->workspace, piece);
    edited_piece edited = {piece, ens_edit_root(&resolver->tree, shown)};
    if (ens_map_put(&resolver->piece_by_key, piece.key, (uint32_t)resolver->pieces.count) &&
        ens_array_push(&resolver->arena->alloc, &resolver->pieces, edited))
        return edited.root;
    resolver->arena->failed = true;
    return NULL;
}

/* The way to an item from its piece, if it has one, or else from its document. */
static const char *pointer_to_item(request_resolver *resolver, ens_item item, const char *field) {
    if (item.kind == ENS_ITEM_DOCUMENT) return field;
    return ens_arena_format(resolver->arena, "%s/%lu%s", ens_list_pointer(item.kind),
                            (unsigned long)ens_item_index(resolver->workspace, item), field);
}

/* A number that is as good as the one written stays as it is, however long. */
static const char *vector_text(request_resolver *resolver, const ens_request *request) {
    const ens_json *old =
        ens_json_find(ens_item_json(resolver->workspace, request->item), request->field);
    double parts[] = {request->vector.x, request->vector.y, request->vector.z};
    for (size_t i = 0; i < 3; i++) {
        double was = ens_as_number(ens_json_at(old, i), NAN);
        parts[i] = ens_tidy_number(parts[i]);
        if (parts[i] == ens_tidy_number(was)) parts[i] = was;
        if (!isfinite(parts[i])) resolver->tree.fault = "a number is too large, or is none";
    }
    return ens_arena_format(resolver->arena, "[%s, %s, %s]", ens_number(parts[0]).text,
                            ens_number(parts[1]).text, ens_number(parts[2]).text);
}

static ens_edit_node *override_of(request_resolver *resolver, ens_item piece) {
    ens_edit_tree *tree = &resolver->tree;
    ens_override_site site = ens_find_override_site(resolver->workspace);
    const char *id = ens_arena_string(resolver->arena, ens_flat_id(resolver->workspace, piece));
    if (!site.holder || !id || !id[0]) {
        resolver->arena->failed = true;
        return NULL;
    }
    ens_edit_node *holder =
        ens_edit_find(tree, root_of_document(resolver, site.document), site.pointer);
    return ens_edit_member(tree, ens_edit_member(tree, holder, "overrides", true),
                           id + site.prefix_length, true);
}

static void edit_instance_item(request_resolver *resolver, const ens_request *request,
                               ens_edit edit) {
    ens_workspace *workspace = resolver->workspace;
    ens_item piece = request->item;
    if (piece.owner) {
        edit.path = pointer_to_item(resolver, piece, edit.path);
        piece = ens_item_parent(workspace, piece);
    }
    const char *id = ens_get_string(ens_item_json(workspace, piece), "id", NULL);
    if (piece.kind != ENS_ITEM_PIECE || !ens_same(id, piece.key)) {
        resolver->tree.fault = "an instance can only override the pieces that it has, by their ids";
    } else if (edit.path && request->verb == ENS_VERB_REVERT) {
        const ens_json *written = ens_item_override(workspace, piece);
        if (written)
            ens_revert_override(&resolver->tree, override_of(resolver, piece), written, edit.path);
    } else if (edit.path) {
        if (edit.op == ENS_EDIT_REMOVE && !edit.path[0])
            edit = (ens_edit){ENS_EDIT_SET, "/enabled", "false"};
        ens_edit_at(&resolver->tree, root_of_piece(resolver, piece), edit);
    }
}

static void write_overrides(request_resolver *resolver) {
    for (size_t i = 0; i < resolver->pieces.count && !resolver_has_stopped(resolver); i++) {
        ens_item piece = resolver->pieces.items[i].item;
        const ens_json *shown = ens_item_json(resolver->workspace, piece);
        ens_json wanted = ens_edited_value(&resolver->tree, resolver->pieces.items[i].root);
        if (!ens_same(ens_get_string(&wanted, "id", NULL), piece.key)) {
            resolver->tree.fault = "an override cannot change a piece's id";
        } else if (!ens_json_equal(shown, &wanted)) {
            ens_write_override(&resolver->tree, override_of(resolver, piece),
                               ens_beneath_override(resolver->workspace, piece), shown, &wanted);
        }
    }
}

static void create_file(request_resolver *resolver, const ens_request *request) {
    ens_workspace *workspace = resolver->workspace;
    ens_file_info info;
    if (ens_file_stat(&workspace->env, request->field, &info) == ENS_IO_OK) {
        resolver->tree.fault =
            ens_arena_format(resolver->arena, "there is a file %s already", request->field);
        return;
    }
    ens_document *document =
        ens_add_document(workspace, request->field, request->json, strlen(request->json));
    ens_revision revision = {document, .exists = true};
    if (document) document->exists = false;
    if (!document || !ens_array_push(&resolver->arena->alloc, &resolver->revisions, revision))
        resolver->arena->failed = true;
}

static void resolve_request(request_resolver *resolver, const ens_request *request) {
    ens_workspace *workspace = resolver->workspace;
    const ens_context_state *context = ens_innermost(workspace);
    ens_edit edit = {(ens_edit_op)request->verb, request->field, request->json};
    if (request->verb == ENS_VERB_CREATE_FILE) {
        create_file(resolver, request);
        return;
    }
    if (!request->document && ens_item_index(workspace, request->item) == SIZE_MAX) {
        resolver->tree.fault = "what it would change is not there";
        return;
    }
    if (request->verb == ENS_VERB_SET_VEC3)
        edit = (ens_edit){ENS_EDIT_SET, request->field, vector_text(resolver, request)};
    if (resolver_has_stopped(resolver)) return;

    ens_document *document = request->document;
    /* An encounter's own fields stand where its ensemble's document would. */
    if (request->item.kind == ENS_ITEM_DOCUMENT && !context->id && context->shown.edits_instance &&
        !starts_in(edit.path, "/pieces/preview/points/zones/paths/links/libraries"))
        document = ens_own_document(workspace);
    if (!document && context->shown.edits_instance) {
        edit_instance_item(resolver, request, edit);
        return;
    }
    if (!document) {
        document = context->document;
        edit.path = pointer_to_item(resolver, request->item, edit.path);
        if (edit.path && request->item.owner)
            edit.path =
                pointer_to_item(resolver, ens_item_parent(workspace, request->item), edit.path);
    }
    if (edit.path && request->verb != ENS_VERB_REVERT)
        ens_edit_at(&resolver->tree, root_of_document(resolver, document), edit);
}

static bool splice_document(request_resolver *resolver, edited_document edited) {
    const ens_allocator *alloc = &resolver->arena->alloc;
    ens_edits edits = {0};
    ens_list_edits(&resolver->tree, edited.root, &edits);
    ens_report report = {.alloc = *alloc};
    ens_revision revision = {edited.document, .exists = true};
    bool is_done = true;
    if (edits.count > 0 && !resolver->arena->failed) {
        is_done = ens_splice_in_order(resolver->workspace, edited.document, &edits, resolver->arena,
                                      &revision.splices, &report);
        if (!ens_array_push(alloc, &resolver->revisions, revision)) resolver->arena->failed = true;
    }
    ens_array_free(alloc, &edits);
    return ens_log_outcome(resolver->workspace, is_done, &report);
}

bool ens_resolve_requests(ens_workspace *workspace, ens_request_list requests, ens_arena *arena,
                          ens_revision_list *revisions) {
    request_resolver resolver = {workspace,
                                 arena,
                                 {.arena = arena, .by_step.alloc = arena->alloc},
                                 .piece_by_key.alloc = arena->alloc};
    for (size_t i = 0; i < requests.count && !resolver_has_stopped(&resolver); i++)
        resolve_request(&resolver, &requests.items[i]);
    write_overrides(&resolver);
    bool is_done = !resolver_has_stopped(&resolver);
    for (size_t i = 0; is_done && i < resolver.documents.count; i++)
        is_done = splice_document(&resolver, resolver.documents.items[i]);
    *revisions = (ens_revision_list){ens_arena_copy(arena, resolver.revisions.items,
                                                    resolver.revisions.count, sizeof(ens_revision)),
                                     resolver.revisions.count};
    if (arena->failed) {
        is_done = ens_log_out_of_memory(workspace);
    } else if (resolver.tree.fault) {
        ens_log(workspace, ENS_LOG_ERROR, "That cannot be done: %s.", resolver.tree.fault);
    }
    ens_edit_tree_free(&resolver.tree);
    ens_array_free(&arena->alloc, &resolver.documents);
    ens_array_free(&arena->alloc, &resolver.pieces);
    ens_array_free(&arena->alloc, &resolver.revisions);
    ens_map_free(&resolver.piece_by_key);
    return is_done;
}
