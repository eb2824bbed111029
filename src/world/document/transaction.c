/* Transactions: the operations change a draft, which is then written and compiled as any text. */
#include "base/report.h"
#include "base/text.h"
#include "json/merge.h"
#include "world/document/compiler.h"
#include "world/document/draft.h"
#include "world/value_json.h"

#include <inttypes.h>

/* More than an object has, so that no run of operations grows one without end. */
enum { MOST_OBJECT_KEYS = 64 };

typedef struct doc_transaction {
    ens_doc_compiler own; /* for problems in the transaction's own text */
    ens_json_source source;
    ens_draft draft;
} doc_transaction;

/* NULL after a problem. */
static const ens_json *need_member(doc_transaction *transaction, const ens_json *object,
                                   const char *key, ens_json_type type) {
    const ens_json *member = ens_json_get(object, key);
    if (ens_json_is(member, type)) return member;
    ens_doc_refuse(&transaction->own, "invalid-value", member ? member : object,
                   "\"%s\" must be %s", key, ens_json_type_name(&(ens_json){.type = type & 7}));
    return NULL;
}

static ens_draft_item *need_object(doc_transaction *transaction, const ens_json *op) {
    const ens_json *id = need_member(transaction, op, "entityId", ENS_JSON_STRING);
    ens_draft_item *item = id ? ens_draft_find(&transaction->draft.objects, id->string) : NULL;
    if (item) item->op = op;
    if (id && !item) {
        ens_doc_refuse(&transaction->own, "unknown-entity", id, "there is no object \"%s\"",
                       id->string);
    }
    return item;
}

/* ---- The operations ---- */

static bool put_model(doc_transaction *transaction, const ens_json *op) {
    const ens_json *alias = need_member(transaction, op, "alias", ENS_JSON_STRING);
    if (!alias) return false;
    ens_draft_put_model(&transaction->draft, alias->string, ens_json_get(op, "artifact"), op);
    return true;
}

static bool remove_model(doc_transaction *transaction, const ens_json *op) {
    const ens_json *alias = need_member(transaction, op, "alias", ENS_JSON_STRING);
    if (!alias) return false;
    ens_draft_item *item = ens_draft_find(&transaction->draft.models, alias->string);
    if (!item) {
        return ens_doc_refuse(&transaction->own, "unknown-model", alias, "there is no model \"%s\"",
                              alias->string);
    }
    *item = (ens_draft_item){.op = op};
    return true;
}

static bool create_object(doc_transaction *transaction, const ens_json *op) {
    ens_draft *draft = &transaction->draft;
    const ens_json *name = need_member(transaction, op, "place", ENS_JSON_STRING);
    const ens_json *object = name ? need_member(transaction, op, "object", ENS_JSON_OBJECT) : NULL;
    const ens_json *id =
        object ? need_member(transaction, object, "entityId", ENS_JSON_STRING) : NULL;
    if (!id) return false;
    const ens_map *places = &draft->base->place_by_id;
    uint32_t place = ens_map_get(places, name->string);
    if (place == ENS_NONE) {
        return ens_doc_refuse_name(&transaction->own, "unknown-place", name, "place", places);
    }
    if (ens_draft_find(&draft->objects, id->string)) {
        return ens_doc_refuse(&transaction->own, "duplicate-id", id, "the id \"%s\" is taken",
                              id->string);
    }
    ens_draft_add_object(draft, place, id->string, object, op);
    return true;
}

static bool set_property(doc_transaction *transaction, const ens_json *op) {
    ens_draft_item *item = need_object(transaction, op);
    const ens_json *key = item ? need_member(transaction, op, "property", ENS_JSON_STRING) : NULL;
    if (!key) return false;
    if (ens_same(key->string, "entityId")) {
        return ens_doc_refuse(&transaction->own, "invalid-value", key,
                              "an object keeps its \"entityId\"; set its \"name\"");
    }
    if (item->value.count > MOST_OBJECT_KEYS) {
        return ens_doc_refuse(&transaction->own, "invalid-value", op,
                              "the object has more properties than any may have");
    }
    ens_members members;
    if (!ens_members_begin(&members, transaction->draft.arena, item->value.count + 1u))
        return false;
    const ens_json *object = &item->value, *value = ens_json_get(op, "value");
    ENS_JSON_EACH (member, object) *ens_members_claim(&members, member->key) = *member;
    ens_json *property = ens_members_claim(&members, key->string);
    /* A misspelt key keeps its null, for the check of the result to find. */
    bool takes_away = value->type == ENS_JSON_NULL &&
                      (ens_json_get(object, key->string) ||
                       ens_doc_has_field(&transaction->own, "object", key->string));
    *property = takes_away ? (ens_json){0} : *value;
    property->key = key->string;
    item->value = ens_members_end(&members);
    return true;
}

static bool remove_object(doc_transaction *transaction, const ens_json *op) {
    ens_draft_item *item = need_object(transaction, op);
    if (item) item->value = (ens_json){0};
    return item != NULL;
}

static bool run_operation(doc_transaction *transaction, const ens_json *op) {
    static const char *const names[] = {"put-model", "remove-model", "create", "set", "remove"};
    static const struct {
        bool (*run)(doc_transaction *transaction, const ens_json *op);
        size_t key_count;
        const char *keys[4];
    } kinds[] = {
        {put_model, 3, {"op", "alias", "artifact"}},
        {remove_model, 2, {"op", "alias"}},
        {create_object, 3, {"op", "place", "object"}},
        {set_property, 4, {"op", "entityId", "property", "value"}},
        {remove_object, 2, {"op", "entityId"}},
    };
    const ens_json_source *source = &transaction->source;
    const ens_json *name = need_member(transaction, op, "op", ENS_JSON_STRING);
    uint32_t kind = 0;
    if (!name || !ens_source_choice(source, name, "\"op\"",
                                    (ens_string_list){names, ENS_COUNT(names)}, &kind)) {
        return false;
    }
    ens_string_list keys = {kinds[kind].keys, kinds[kind].key_count};
    return ens_source_has_keys(source, op, names[kind], keys, keys.count) &&
           kinds[kind].run(transaction, op);
}

/* ---- The whole ---- */

static bool check_base(doc_transaction *transaction, const ens_world_doc *doc) {
    static const char *const keys[] = {"baseRevision", "baseHash", "operations"};
    const ens_json *root = &transaction->source.doc->root;
    if (!ens_source_has_keys(&transaction->source, root, "a transaction",
                             (ens_string_list){keys, ENS_COUNT(keys)}, ENS_COUNT(keys)) ||
        !ens_doc_check_finite(&transaction->own, root)) {
        return false;
    }
    const ens_json *revision = need_member(transaction, root, "baseRevision", ENS_JSON_NUMBER);
    const ens_json *hash = need_member(transaction, root, "baseHash", ENS_JSON_STRING);
    if (!need_member(transaction, root, "operations", ENS_JSON_ARRAY) || !revision || !hash) {
        return false;
    }
    if (revision->number != (double)doc->info.revision) {
        return ens_doc_refuse(&transaction->own, "stale-revision", revision,
                              "the document is at revision %" PRIu64, doc->info.revision);
    }
    return ens_same(hash->string, doc->info.hash) ||
           ens_doc_refuse(&transaction->own, "stale-revision", hash, "the document's hash is %s",
                          doc->info.hash);
}

static bool is_still_there(doc_transaction *transaction, const ens_json *alias, const char *user) {
    const ens_draft_list *models = &transaction->draft.models;
    if (!ens_json_is(alias, ENS_JSON_STRING)) return true;
    uint32_t model = ens_map_get(&models->by_name, alias->string);
    return model == ENS_NONE || models->items[model].value.type != ENS_JSON_ABSENT ||
           ens_doc_refuse(&transaction->own, "model-in-use", models->items[model].op,
                          "\"%s\" still uses the model \"%s\"", user, alias->string);
}

static bool check_removed_models(doc_transaction *transaction) {
    const ens_draft *draft = &transaction->draft;
    for (uint32_t i = 0; i < draft->objects.count; i++) {
        const ens_json *object = &draft->objects.items[i].value;
        const char *id = ens_get_string(object, "entityId", "");
        if (!is_still_there(transaction, ens_json_get(object, "model"), id)) return false;
    }
    for (size_t i = 0; i < draft->base->place_count; i++) {
        const ens_doc_place *place = &draft->base->places[i];
        const ens_json *libraries = ens_json_get(place->ensemble, "libraries");
        ENS_JSON_EACH (library, libraries) {
            const ens_json *meshes = ens_json_get(library, "meshes");
            ENS_JSON_EACH (alias, meshes) {
                if (!is_still_there(transaction, alias, place->id)) return false;
            }
        }
    }
    return true;
}

/* The result is no file that anyone has, so its problems go on the operations that made it. */
static void blame_operations(doc_transaction *transaction, const ens_report *found) {
    if (found->out_of_memory) ens_doc_out_of_memory(&transaction->own);
    for (size_t i = 0; i < found->count; i++) {
        const ens_problem *problem = &found->problems[i];
        const ens_json *op = ens_draft_blame(&transaction->draft, problem->path);
        ens_doc_refuse(&transaction->own, problem->code, op ? op : transaction->draft.operations,
                       "in the result%s%s: %s", problem->path[0] ? ", at " : "", problem->path,
                       problem->message);
    }
}

static ens_world_doc *publish(doc_transaction *transaction) {
    const ens_world_doc *base = transaction->draft.base;
    ens_buffer text = {.alloc = base->json->arena.alloc};
    ens_draft_write(&transaction->draft, false, &text);
    /* Our own white space must not be what takes it past the limit. */
    if (text.size > ens_doc_limits(base->info.limits)->document_bytes) {
        ens_buffer_truncate(&text, 0);
        ens_draft_write(&transaction->draft, true, &text);
    }
    if (text.failed || transaction->own.scratch.failed) {
        ens_buffer_free(&text);
        ens_doc_out_of_memory(&transaction->own);
        return NULL;
    }
    ens_report found = {.alloc = text.alloc};
    ens_json_doc *json = ens_json_adopt(base->json->file, &text, &found);
    ens_world_doc *next = ens_doc_compile(json, base, NULL, &found);
    if (!next) blame_operations(transaction, &found);
    ens_report_free(&found);
    return next;
}

ens_world_doc *ens_world_doc_apply(const ens_world_doc *doc, const ens_world_doc_desc *desc,
                                   ens_report *report) {
    ens_json_doc *json = doc ? ens_doc_read_text(desc, report) : NULL;
    if (!json) return NULL;
    doc_transaction transaction = {.own = ens_doc_compiler_make(json, report),
                                   .source = {json, report, "invalid-value"}};
    const ens_json *operations = ens_json_get(&json->root, "operations");
    bool goes_on = check_base(&transaction, doc) &&
                   ens_draft_begin(&transaction.draft, doc, operations, &transaction.own.scratch);
    ENS_JSON_EACH (op, operations) goes_on = goes_on && run_operation(&transaction, op);
    ens_world_doc *next =
        goes_on && check_removed_models(&transaction) ? publish(&transaction) : NULL;
    ens_draft_free(&transaction.draft);
    ens_doc_compiler_end(&transaction.own);
    ens_json_free(json);
    return next;
}
