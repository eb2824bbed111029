#include "world/document/draft.h"

#include "base/text.h"
#include "json/writer.h"
#include "world/hierarchy.h"

#include <string.h>

static bool begin_list(ens_draft_list *list, ens_arena *arena, size_t most) {
    *list = (ens_draft_list){.items = ENS_NEW(arena, ens_draft_item, most),
                             .by_name.alloc = arena->alloc};
    if (!ens_map_reserve(&list->by_name, most)) arena->failed = true;
    return !arena->failed;
}

bool ens_draft_begin(ens_draft *draft, const ens_world_doc *base, const ens_json *operations,
                     ens_arena *arena) {
    const ens_json *models = ens_json_get(&base->json->root, "models");
    *draft = (ens_draft){.base = base,
                         .arena = arena,
                         .places = ENS_NEW(arena, ens_draft_place, base->place_count),
                         .format = base->info.format,
                         .op_by_pointer.alloc = arena->alloc,
                         .operations = operations};
    if (!draft->places ||
        !begin_list(&draft->objects, arena, base->object_count + operations->count) ||
        !begin_list(&draft->models, arena, ens_json_count(models) + operations->count)) {
        return false;
    }
    for (size_t i = 0; i < base->place_count; i++) draft->places[i].first = ENS_NONE;
    for (size_t i = 0; i < base->object_count; i++) {
        const ens_doc_object *object = &base->objects[i];
        ens_draft_add_object(draft, object->place, object->id, object->source, NULL);
    }
    ENS_JSON_EACH (artifact, models) ens_draft_put_model(draft, artifact->key, artifact, NULL);
    return true;
}

void ens_draft_free(ens_draft *draft) {
    ens_map_free(&draft->objects.by_name);
    ens_map_free(&draft->models.by_name);
    ens_map_free(&draft->op_by_pointer);
}

ens_draft_item *ens_draft_find(const ens_draft_list *list, const char *name) {
    uint32_t index = ens_map_get(&list->by_name, name);
    if (index == ENS_NONE || list->items[index].value.type == ENS_JSON_ABSENT) return NULL;
    return &list->items[index];
}

void ens_draft_add_object(ens_draft *draft, uint32_t place, const char *id, const ens_json *object,
                          const ens_json *op) {
    ens_draft_place *owner = &draft->places[place];
    ens_draft_item *items = draft->objects.items;
    uint32_t index = draft->objects.count++;
    items[index] = (ens_draft_item){*object, op, ENS_NONE, place};
    ens_map_put(&draft->objects.by_name, id, index);
    *(owner->first == ENS_NONE ? &owner->first : &items[owner->last].next) = index;
    owner->last = index;
}

void ens_draft_put_model(ens_draft *draft, const char *alias, const ens_json *artifact,
                         const ens_json *op) {
    ens_draft_list *models = &draft->models;
    uint32_t index = ens_map_get(&models->by_name, alias);
    if (index == ENS_NONE) index = models->count++;
    ens_map_put(&models->by_name, alias, index);
    models->items[index] = (ens_draft_item){*artifact, op, ENS_NONE, ENS_NONE};
    models->items[index].value.key = alias;
    draft->format = 3;
}

/* ---- Writing ---- */

typedef struct draft_writer {
    ens_draft *draft;
    ens_json_writer json;
    ens_buffer pointer;
} draft_writer;

/* Gives an item a line so many levels below the container that is open. */
static void open_levels(draft_writer *out, int below) {
    if (out->json.open_levels > 0) out->json.open_levels = out->json.depth + below;
}

/* Takes the pointer that has been built. */
static void note_operation(draft_writer *out, const ens_json *op) {
    ens_draft *draft = out->draft;
    const char *key = ens_arena_string(draft->arena, ens_buffer_text(&out->pointer));
    uint32_t index = (uint32_t)(op - draft->operations->items);
    if (!key || out->pointer.failed || !ens_map_put(&draft->op_by_pointer, key, index)) {
        draft->arena->failed = true;
    }
    ens_buffer_truncate(&out->pointer, 0);
}

static void write_draft_models(draft_writer *out) {
    const ens_draft_list *models = &out->draft->models;
    open_levels(out, 1);
    ens_write_object(&out->json, "models");
    for (uint32_t i = 0; i < models->count; i++) {
        const ens_draft_item *item = &models->items[i];
        if (item->value.type == ENS_JSON_ABSENT) continue;
        ens_write_value(&out->json, item->value.key, &item->value);
        if (!item->op) continue;
        ens_buffer_add_string(&out->pointer, "/models");
        ens_pointer_add_key(&out->pointer, item->value.key);
        note_operation(out, item->op);
    }
    ens_write_object_end(&out->json);
}

static void write_draft_objects(draft_writer *out, size_t place) {
    const ens_draft_item *items = out->draft->objects.items;
    size_t written = 0;
    open_levels(out, 1);
    ens_write_array(&out->json, "objects");
    for (uint32_t at = out->draft->places[place].first; at != ENS_NONE; at = items[at].next) {
        if (items[at].value.type == ENS_JSON_ABSENT) continue;
        ens_write_value(&out->json, NULL, &items[at].value);
        if (items[at].op) {
            ens_buffer_format(&out->pointer, "/places/%zu/objects/%zu", place, written);
            note_operation(out, items[at].op);
        }
        written++;
    }
    ens_write_array_end(&out->json);
}

/* Whether it was an object of that place, and is none now. */
static bool has_left(const ens_draft *draft, size_t place, const char *id) {
    uint32_t before = id ? ens_map_get(&draft->base->object_by_id, id) : ENS_NONE;
    if (before == ENS_NONE || draft->base->objects[before].place != place) return false;
    const ens_draft_item *now = ens_draft_find(&draft->objects, id);
    return !now || now->place != place;
}

/* The object's id, or NULL for a piece that stands for none. */
static const char *object_id_of(const ens_json *piece) {
    const char *own = ens_json_get(piece, "mesh") ? ens_get_string(piece, "id", "") : NULL;
    return ens_get_string(piece, "entityId", own);
}

/* The pieces of the objects that have left, and the pieces with no object below those. */
static void find_gone_pieces(ens_draft *draft, size_t place, const ens_json *pieces,
                             ens_map *gone) {
    ens_map by_id = {.alloc = draft->arena->alloc};
    for (uint32_t i = 0; i < ens_json_count(pieces); i++) {
        if (!ens_map_put(&by_id, ens_get_string(&pieces->items[i], "id", ""), i))
            draft->arena->failed = true;
    }
    ENS_JSON_EACH (piece, pieces) {
        const ens_json *top = piece;
        for (int depth = 0; depth < ENS_MAX_NODE_DEPTH && !object_id_of(top); depth++) {
            uint32_t parent = ens_map_get(&by_id, ens_get_string(top, "parent", ""));
            if (parent == ENS_NONE) break;
            top = &pieces->items[parent];
        }
        if (has_left(draft, place, object_id_of(top)) &&
            !ens_map_put(gone, ens_get_string(piece, "id", ""), 0)) {
            draft->arena->failed = true;
        }
    }
    ens_map_free(&by_id);
}

static bool is_gone(const ens_map *gone, const ens_json *id) {
    return ens_json_is(id, ENS_JSON_STRING) && ens_map_get(gone, id->string) != ENS_NONE;
}

static bool goes_along(const ens_map *gone, const char *list, const ens_json *item) {
    if (ens_same(list, "pieces")) return is_gone(gone, ens_json_get(item, "id"));
    if (ens_same(list, "objectives")) return is_gone(gone, item);
    return is_gone(gone, ens_json_get(item, "from")) || is_gone(gone, ens_json_get(item, "to"));
}

/* No operation reaches into it, so what hangs on a removed object goes with that. */
static void write_draft_ensemble(draft_writer *out, size_t place, const ens_json *ensemble) {
    static const char *const lists[] = {"pieces", "links", "objectives"};
    ens_map gone = {.alloc = out->draft->arena->alloc};
    find_gone_pieces(out->draft, place, ens_json_get(ensemble, "pieces"), &gone);
    open_levels(out, 1);
    ens_write_object(&out->json, "ensemble");
    ENS_JSON_EACH (member, ensemble) {
        open_levels(out, ens_json_is(ens_json_first(member), ENS_JSON_OBJECT) ? 1 : 0);
        if (!ens_is_among(member->key, lists, ENS_COUNT(lists))) {
            ens_write_value(&out->json, member->key, member);
            continue;
        }
        ens_write_array(&out->json, member->key);
        ENS_JSON_EACH (item, member) {
            if (!goes_along(&gone, member->key, item)) ens_write_value(&out->json, NULL, item);
        }
        ens_write_array_end(&out->json);
    }
    ens_write_object_end(&out->json);
    ens_map_free(&gone);
}

static void write_draft_place(draft_writer *out, size_t index) {
    const ens_json *place = out->draft->base->places[index].source;
    open_levels(out, 1);
    ens_write_object(&out->json, NULL);
    ENS_JSON_EACH (member, place) {
        if (ens_same(member->key, "objects")) {
            write_draft_objects(out, index);
        } else if (ens_same(member->key, "ensemble")) {
            write_draft_ensemble(out, index, member);
        } else {
            open_levels(out, ens_same(member->key, "spawn") ? 0 : 1);
            ens_write_value(&out->json, member->key, member);
        }
    }
    if (!ens_json_get(place, "objects") && out->draft->places[index].first != ENS_NONE) {
        write_draft_objects(out, index);
    }
    ens_write_object_end(&out->json);
}

void ens_draft_write(ens_draft *draft, bool is_compact, ens_buffer *text) {
    const ens_json *root = &draft->base->json->root;
    draft_writer out = {.draft = draft,
                        .json = {.out = text, .open_levels = is_compact ? 0 : 1},
                        .pointer.alloc = draft->arena->alloc};
    ens_write_object(&out.json, NULL);
    ENS_JSON_EACH (member, root) {
        const char *key = member->key;
        open_levels(&out, 1);
        if (ens_same(key, "format")) {
            ens_write_number(&out.json, key, draft->format);
        } else if (ens_same(key, "revision")) {
            ens_write_number(&out.json, key, (double)(draft->base->info.revision + 1));
        } else if (ens_same(key, "models")) {
            write_draft_models(&out);
        } else if (ens_same(key, "places")) {
            ens_write_array(&out.json, key);
            for (size_t i = 0; i < member->count; i++) write_draft_place(&out, i);
            ens_write_array_end(&out.json);
        } else {
            ens_write_value(&out.json, key, member);
        }
    }
    if (!ens_json_get(root, "models") && draft->models.count > 0) write_draft_models(&out);
    ens_write_object_end(&out.json);
    if (!is_compact) ens_buffer_add_char(text, '\n');
    ens_buffer_free(&out.pointer);
}

const ens_json *ens_draft_blame(ens_draft *draft, const char *pointer) {
    char *start = ens_arena_string(draft->arena, pointer);
    for (char *cut = start ? start + strlen(start) : NULL; cut; cut = strrchr(start, '/')) {
        *cut = '\0';
        uint32_t index = ens_map_get(&draft->op_by_pointer, start);
        if (index != ENS_NONE) return &draft->operations->items[index];
    }
    return NULL;
}
