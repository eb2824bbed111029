/* The items of the innermost context: their keys, their order and their JSON. */
#include "base/text.h"
#include "editor/model/overrides.h"
#include "editor/model/state.h"

#include <string.h>

/* No UTF-8 text holds this byte, so a key that is made up starts with it. */
#define MADE_UP "\xff"

static bool is_listed_kind(ens_item_kind kind) {
    return kind >= ENS_ITEM_PIECE && kind <= ENS_ITEM_LINK;
}

const char *ens_list_pointer(ens_item_kind kind) {
    static const char *const pointers[ENS_ITEM_KINDS] = {
        "", "", "/pieces", "/preview/pieces", "/points", "/zones", "/paths", "/links"};
    return pointers[is_listed_kind(kind) ? kind : 0];
}

/* ---- In the flat level ---- */

const char *ens_flat_id(ens_workspace *workspace, ens_item item) {
    ens_buffer *id = &workspace->flat_id;
    const ens_context_state *context = ens_innermost(workspace);
    if (id->failed) ens_buffer_free(id);
    ens_buffer_truncate(id, 0);
    if (!context || !item.key) return "";
    ens_buffer_add_string(id, context->shown.prefix);
    if (item.owner) {
        ens_buffer_add_string(id, item.owner);
        ens_buffer_add_char(id, '/');
    }
    ens_buffer_add_string(id, item.key);
    if (id->failed) ens_log_out_of_memory(workspace);
    return id->failed ? "" : ens_buffer_text(id);
}

uint32_t ens_content_index(const ens_content *content, ens_item_kind kind, const char *flat_id) {
    uint32_t index = ens_map_get(&content->piece_by_id, flat_id);
    if (index != ENS_NONE && (kind != ENS_ITEM_PREVIEW || index >= content->preview_start))
        return index;
    /* The preview's pieces are in that map only if they are built. */
    for (size_t i = content->preview_start; i < content->piece_count; i++) {
        if (ens_same(content->pieces[i].id, flat_id)) return (uint32_t)i;
    }
    return ENS_NONE;
}

bool ens_piece_expands(const ens_content_piece *piece) {
    if (ens_get_string(piece->source, "ensemble", NULL)) return !piece->mesh;
    return piece->traits & ENS_TRAIT_GENERATOR;
}

size_t ens_end_of_inside(const ens_content *content, size_t index) {
    const ens_content_piece *piece = &content->pieces[index];
    size_t end = index + 1, length = strlen(piece->id);
    for (; end < content->piece_count; end++) {
        const char *prefix = content->pieces[end].instance->prefix;
        if (strncmp(prefix, piece->id, length) != 0 || prefix[length] != '/') break;
    }
    return end;
}

static const ens_content_piece *content_piece_of(ens_workspace *workspace, ens_item item) {
    const ens_content *content = workspace->level->content;
    uint32_t index = ens_content_index(content, item.kind, ens_flat_id(workspace, item));
    return index == ENS_NONE ? NULL : &content->pieces[index];
}

/* ---- The tables ---- */

static const ens_json *array_at(const ens_json *object, ens_item_kind kind) {
    const ens_json *list = ens_json_find(object, ens_list_pointer(kind));
    return ens_json_is(list, ENS_JSON_ARRAY) ? list : NULL;
}

/* A nested document's preview is never built, so it is not shown either. */
static const ens_json *written_list(ens_workspace *workspace, ens_item_kind kind) {
    const ens_context_state *context = ens_innermost(workspace);
    if (context->shown.is_generator || (kind == ENS_ITEM_PREVIEW && context->id)) return NULL;
    return array_at(ens_document_root(workspace, context->document), kind);
}

/* A link is known by what it joins, so that it stays itself when others come and go. `repeats`
 * counts those that are alike. NULL if memory runs out. */
static const char *make_up_key(ens_workspace *workspace, const ens_json *json, bool is_link,
                               size_t index, ens_map *repeats) {
    ens_buffer text = {.alloc = workspace->env.alloc};
    if (is_link) {
        ens_buffer_format(&text, MADE_UP "%s\n%s\n%s", ens_get_string(json, "from", ""),
                          ens_get_string(json, "to", ""), ens_get_string(json, "kind", ""));
        const char *alike = text.failed ? NULL : ens_intern(workspace, text.bytes);
        ens_map_entry *entry = alike ? ens_map_claim(repeats, alike) : NULL;
        index = entry ? ++entry->value : 0;
        text.failed |= !entry;
    }
    ens_buffer_format(&text, MADE_UP "%lu", (unsigned long)index);
    const char *key = text.failed ? NULL : ens_intern(workspace, text.bytes);
    ens_buffer_free(&text);
    return key;
}

static bool add_key(ens_workspace *workspace, ens_item_table *table, const char *key) {
    return key && ens_map_put(&table->by_key, key, (uint32_t)table->keys.count) &&
           ens_array_push(&workspace->env.alloc, &table->keys, key);
}

static bool list_written(ens_workspace *workspace, ens_item_kind kind) {
    ens_item_table *table = &workspace->items[kind];
    const ens_json *list = written_list(workspace, kind);
    ens_map repeats = {.alloc = workspace->env.alloc};
    bool has_memory = !list || ens_map_reserve(&table->by_key, list->count);
    for (size_t i = 0; has_memory && i < ens_json_count(list); i++) {
        const ens_json *json = ens_json_at(list, i);
        const char *id = kind == ENS_ITEM_LINK ? "" : ens_get_string(json, "id", "");
        bool is_own = id[0] && ens_map_get(&table->by_key, id) == ENS_NONE;
        has_memory =
            add_key(workspace, table,
                    is_own ? ens_intern(workspace, id)
                           : make_up_key(workspace, json, kind == ENS_ITEM_LINK, i, &repeats));
    }
    ens_map_free(&repeats);
    return has_memory;
}

static bool list_generated(ens_workspace *workspace, const ens_context_state *context) {
    const ens_content *content = workspace->level->content;
    size_t index = ens_content_index(content, context->entry.kind, context->id);
    size_t end = ens_end_of_inside(content, index), length = strlen(context->shown.prefix);
    for (size_t i = index + 1; i < end; i++) {
        const ens_content_piece *piece = &content->pieces[i];
        if (!piece->id || !ens_same(piece->instance->prefix, context->shown.prefix)) continue;
        if (!add_key(workspace, &workspace->items[ENS_ITEM_PIECE],
                     ens_intern(workspace, piece->id + length)))
            return false;
    }
    return true;
}

void ens_free_items(ens_workspace *workspace) {
    for (size_t kind = 0; kind < ENS_ITEM_KINDS; kind++) {
        ens_array_free(&workspace->env.alloc, &workspace->items[kind].keys);
        ens_map_free(&workspace->items[kind].by_key);
    }
    workspace->items_are_fresh = false;
}

/* The tables are made when they are first wanted after a change of structure. */
static const ens_item_table *table_of(ens_workspace *workspace, ens_item_kind kind) {
    const ens_context_state *context = ens_innermost(workspace);
    if (!workspace->items_are_fresh) {
        ens_free_items(workspace);
        bool has_memory =
            !context || !context->shown.is_generator || list_generated(workspace, context);
        for (ens_item_kind each = ENS_ITEM_PIECE; context && each <= ENS_ITEM_LINK; each++)
            has_memory = has_memory && list_written(workspace, each);
        if (!has_memory) ens_free_items(workspace);
        workspace->items_are_fresh = has_memory || ens_log_out_of_memory(workspace);
    }
    return &workspace->items[is_listed_kind(kind) ? kind : 0];
}

size_t ens_item_count(ens_workspace *workspace, ens_item_kind kind) {
    if (kind == ENS_ITEM_DOCUMENT) return workspace->level != NULL;
    return table_of(workspace, kind)->keys.count;
}

ens_item ens_item_at(ens_workspace *workspace, ens_item_kind kind, size_t index) {
    if (index >= ens_item_count(workspace, kind)) return (ens_item){0};
    if (kind == ENS_ITEM_DOCUMENT) return ENS_DOCUMENT_ITEM;
    return (ens_item){.kind = kind, .key = workspace->items[kind].keys.items[index]};
}

static ens_item find_listed(ens_workspace *workspace, ens_item_kind kind, const char *key) {
    uint32_t index = key ? ens_map_get(&table_of(workspace, kind)->by_key, key) : ENS_NONE;
    return ens_item_at(workspace, kind, index);
}

static ens_item find_any_piece(ens_workspace *workspace, const char *key) {
    ens_item piece = find_listed(workspace, ENS_ITEM_PIECE, key);
    return piece.kind != ENS_NO_ITEM ? piece : find_listed(workspace, ENS_ITEM_PREVIEW, key);
}

/* ---- The points and zones of a piece ---- */

static const ens_json *owned_list(ens_workspace *workspace, ens_item piece, ens_item_kind kind) {
    bool can_own = ens_is_piece(piece) && (kind == ENS_ITEM_POINT || kind == ENS_ITEM_ZONE);
    return can_own ? array_at(ens_item_json(workspace, piece), kind) : NULL;
}

static size_t first_with_id(const ens_json *list, const char *id) {
    for (size_t i = 0; id[0] && i < ens_json_count(list); i++) {
        if (ens_same(ens_get_string(ens_json_at(list, i), "id", NULL), id)) return i;
    }
    return SIZE_MAX;
}

ens_item ens_item_owned(ens_workspace *workspace, ens_item piece, ens_item_kind kind,
                        size_t index) {
    const ens_json *list = owned_list(workspace, piece, kind);
    if (index >= ens_json_count(list)) return (ens_item){0};
    const char *id = ens_get_string(ens_json_at(list, index), "id", "");
    const char *key = first_with_id(list, id) == index
                          ? ens_intern(workspace, id)
                          : make_up_key(workspace, NULL, false, index, NULL);
    if (!key) ens_log_out_of_memory(workspace);
    return key ? (ens_item){kind, key, piece.key} : (ens_item){0};
}

static size_t owned_index(ens_workspace *workspace, ens_item item) {
    ens_item owner = find_any_piece(workspace, item.owner);
    const ens_json *list = owned_list(workspace, owner, item.kind);
    if (item.key[0] != MADE_UP[0]) return first_with_id(list, item.key);
    for (size_t i = 0; i < ens_json_count(list); i++) {
        if (ens_item_owned(workspace, owner, item.kind, i).key == item.key) return i;
    }
    return SIZE_MAX;
}

/* ---- Finding ---- */

/* The piece whose id, and then a slash, `id` starts with. `rest` gets what follows. */
static ens_item find_piece_before(ens_workspace *workspace, const char *id, const char **rest) {
    char start[1025];
    for (const char *slash = id; (slash = strchr(slash, '/')); slash++) {
        if ((size_t)(slash - id) >= sizeof start) break;
        memcpy(start, id, (size_t)(slash - id));
        start[slash - id] = '\0';
        ens_item piece = find_any_piece(workspace, start);
        *rest = slash + 1;
        if (piece.kind != ENS_NO_ITEM) return piece;
    }
    return (ens_item){0};
}

ens_item ens_item_find(ens_workspace *workspace, ens_item_kind kind, const char *id) {
    if (kind == ENS_ITEM_DOCUMENT) return ens_item_at(workspace, kind, 0);
    ens_item item = find_listed(workspace, kind, id);
    if (item.kind != ENS_NO_ITEM || !id) return item;
    const char *rest = "";
    ens_item owner = find_piece_before(workspace, id, &rest);
    size_t index = first_with_id(owned_list(workspace, owner, kind), rest);
    return ens_item_owned(workspace, owner, kind, index);
}

const char *ens_local_id(const ens_workspace *workspace, const char *flat_id) {
    const ens_context_state *context = ens_innermost(workspace);
    if (!context || !flat_id || !ens_starts_with(flat_id, context->shown.prefix)) return NULL;
    return flat_id + strlen(context->shown.prefix);
}

ens_item ens_item_of_id(ens_workspace *workspace, ens_item_kind kind, const char *flat_id) {
    const char *id = ens_local_id(workspace, flat_id), *rest = "";
    if (!id) return (ens_item){0};
    ens_item item = ens_is_piece_kind(kind) ? find_any_piece(workspace, id)
                                            : ens_item_find(workspace, kind, id);
    return item.kind != ENS_NO_ITEM ? item : find_piece_before(workspace, id, &rest);
}

ens_item ens_item_of_piece(ens_workspace *workspace, ens_piece piece) {
    uint32_t index = ens_scene_index(workspace->scene, piece);
    if (index == ENS_NONE) return (ens_item){0};
    const char *id = workspace->scene->layout.content->pieces[index].id;
    return ens_item_of_id(workspace, ENS_ITEM_PIECE, id);
}

size_t ens_item_index(ens_workspace *workspace, ens_item item) {
    if (item.kind == ENS_ITEM_DOCUMENT) return workspace->level ? 0 : SIZE_MAX;
    if (!item.key) return SIZE_MAX;
    if (item.owner) return owned_index(workspace, item);
    uint32_t index = ens_map_get(&table_of(workspace, item.kind)->by_key, item.key);
    return index == ENS_NONE ? SIZE_MAX : index;
}

ens_item ens_item_parent(ens_workspace *workspace, ens_item item) {
    if (item.owner) return find_any_piece(workspace, item.owner);
    const ens_json *json = ens_is_piece(item) ? ens_item_json(workspace, item) : NULL;
    const char *id = ens_get_string(json, "parent", NULL), *rest = "";
    if (!id) return (ens_item){0};
    ens_item parent = item.kind == ENS_ITEM_PIECE ? find_listed(workspace, ENS_ITEM_PIECE, id)
                                                  : find_any_piece(workspace, id);
    if (parent.kind == ENS_NO_ITEM) parent = find_piece_before(workspace, id, &rest);
    /* The level cuts a loop of parents, so that whoever climbs them comes to an end. */
    const ens_content_piece *piece = content_piece_of(workspace, item);
    bool is_cut = piece && piece->parent == ENS_NONE && parent.kind != ENS_NO_ITEM &&
                  ens_json_get(ens_item_json(workspace, parent), "parent");
    return is_cut || ens_item_equal(parent, item) ? (ens_item){0} : parent;
}

/* ---- Reading ---- */

const ens_json *ens_item_json(ens_workspace *workspace, ens_item item) {
    size_t index = ens_item_index(workspace, item);
    if (index == SIZE_MAX) return NULL;
    const ens_context_state *context = ens_innermost(workspace);
    if (item.kind == ENS_ITEM_DOCUMENT) {
        bool is_encounters = !context->id && context->shown.edits_instance;
        return is_encounters ? ens_level_document(workspace->level)
                             : ens_document_root(workspace, context->document);
    }
    if (item.owner) {
        ens_item owner = find_any_piece(workspace, item.owner);
        return ens_json_at(owned_list(workspace, owner, item.kind), index);
    }
    const ens_content_piece *piece = item.kind == ENS_ITEM_PIECE && context->shown.edits_instance
                                         ? content_piece_of(workspace, item)
                                         : NULL;
    return piece ? piece->source : ens_json_at(written_list(workspace, item.kind), index);
}

const ens_json *ens_item_override(ens_workspace *workspace, ens_item item) {
    const ens_context_state *context = ens_innermost(workspace);
    if (!context || !context->shown.edits_instance || item.kind != ENS_ITEM_PIECE) return NULL;
    ens_override_site site = ens_find_override_site(workspace);
    const char *id = ens_flat_id(workspace, item);
    if (!site.holder || !id[0]) return NULL;
    return ens_json_get(ens_json_get(site.holder, "overrides"), id + site.prefix_length);
}

const char *ens_item_label(ens_workspace *workspace, ens_item item) {
    const ens_context_state *context = ens_innermost(workspace);
    const ens_json *json = ens_item_json(workspace, item);
    if (item.kind == ENS_ITEM_DOCUMENT && context)
        return ens_get_string(json, "name", context->shown.label);
    if (!item.key || item.key[0] != MADE_UP[0]) return item.key ? item.key : "";
    if (item.kind != ENS_ITEM_LINK) {
        const char *id = ens_get_string(json, "id", "");
        return id[0] ? id : "(no id)";
    }
    ens_buffer text = {.alloc = workspace->env.alloc};
    ens_buffer_format(&text, "%s → %s", ens_get_string(json, "from", "?"),
                      ens_get_string(json, "to", "?"));
    const char *label = text.failed ? NULL : ens_intern(workspace, text.bytes);
    ens_buffer_free(&text);
    return label ? label : "";
}

const ens_json *ens_role_features(ens_workspace *workspace, const ens_json *piece) {
    const char *name = ens_get_string(piece, "role", NULL);
    const ens_entry *role =
        name ? ens_registry_find(ens_workspace_registry(workspace), ENS_ROLES, name) : NULL;
    return role ? ens_json_get(role->json, "features") : NULL;
}

bool ens_item_has_inside(ens_workspace *workspace, ens_item item) {
    if (!ens_is_piece(item) || ens_item_index(workspace, item) == SIZE_MAX) return false;
    const ens_content_piece *piece = content_piece_of(workspace, item);
    return piece && ens_piece_expands(piece);
}
