#include "editor/model/commands/references.h"

#include "base/text.h"
#include "editor/model/commands/tiles.h"
#include "json/merge.h"

#include <string.h>

typedef struct finder {
    ens_job *job;
    ens_references found;
    const char *inner_prefix; /* within an override: what its ids lack */
    bool finds_meshes;
    /* The feature that is being read. */
    const ens_entry *entry;
    const char *pointer;
    const ens_json *settings, *own;
} finder;

static void add_reference(finder *find, const ens_json *value, ens_reference reference) {
    reference.text = ens_as_string(value, "");
    if (!reference.text[0] || (reference.names != ENS_NAMES_ITEM && !find->finds_meshes)) return;
    if (reference.names == ENS_NAMES_ITEM && find->inner_prefix) {
        reference.names = ENS_NAMES_INNER_ITEM;
        reference.text = ens_job_text(find->job, "%s%s", find->inner_prefix, reference.text);
    }
    ens_job_push(find->job, &find->found, reference);
}

static const char *below(const finder *find, const char *pointer, const char *key) {
    return ens_job_pointer(find->job, pointer, key);
}

static void add_member(finder *find, const char *pointer, const ens_json *object, const char *key,
                       ens_reference reference) {
    const ens_json *value = ens_json_get(object, key);
    if (!ens_json_is(value, ENS_JSON_STRING)) return;
    reference.field = below(find, pointer, key);
    add_reference(find, value, reference);
}

/* ---- Settings ---- */

static ens_item_kind target_of_widget(const char *widget) {
    if (ens_same(widget, "ref")) return ENS_ITEM_PIECE;
    if (ens_same(widget, "point")) return ENS_ITEM_POINT;
    if (ens_same(widget, "zone")) return ENS_ITEM_ZONE;
    return ens_same(widget, "path") ? ENS_ITEM_PATH : ENS_NO_ITEM;
}

static void take_finding(void *user, const ens_finding *finding) {
    finder *find = user;
    if (finding->kind == ENS_FOUND_FILE && ens_json_find(find->own, finding->pointer)) {
        const char *field = ens_job_text(find->job, "%s%s", find->pointer, finding->pointer);
        add_reference(find, finding->value,
                      (ens_reference){.field = field, .names = ENS_NAMES_FILE});
    }
    if (finding->kind != ENS_FOUND_WIDGET) return;
    /* A part of a setting that the piece has not written cannot be written alone. */
    if (!ens_json_find(find->own, finding->pointer) && finding->pointer[0] &&
        strchr(finding->pointer + 1, '/'))
        return;
    const char *widget = ens_get_string(finding->schema, "x-widget", "");
    ens_reference reference = {.field =
                                   ens_job_text(find->job, "%s%s", find->pointer, finding->pointer),
                               .target = target_of_widget(widget),
                               .is_peer = find->entry->generator.expand != NULL};
    if (ens_same(widget, "mesh")) {
        const char *setting = ens_get_string(finding->schema, "x-library-setting", NULL);
        reference.names = ENS_NAMES_MESH;
        reference.library = setting ? ens_get_string(find->settings, setting, NULL)
                                    : ens_get_string(finding->schema, "x-library", NULL);
        if (setting) reference.library_field = below(find, find->pointer, setting);
    } else if (reference.target == ENS_NO_ITEM) {
        return;
    }
    add_reference(find, finding->value, reference);
}

static void read_feature(finder *find, const char *pointer, const char *name, const ens_json *own,
                         const ens_json *given) {
    ens_job *job = find->job;
    const ens_entry *entry = name ? ens_registry_find(job->registry, ENS_FEATURES, name) : NULL;
    if (!entry || !entry->schema || !ens_as_bool(own ? own : given, true)) return;
    const ens_json *layers[] = {find->inner_prefix ? NULL : ens_schema_defaults(entry->schema),
                                given, own};
    ens_json settings = ens_json_overlay(&job->arena, layers, ENS_COUNT(layers));
    if (own && own->type != ENS_JSON_OBJECT && own->type != ENS_JSON_BOOL) settings = *own;
    find->entry = entry;
    find->pointer = below(find, below(find, pointer, "features"), name);
    find->settings = &settings;
    find->own = own;
    ens_schema_visitor visitor = {take_finding, find, job->env->alloc};
    if (ens_schema_validate(entry->schema, &settings, &visitor) == ENS_VALIDITY_OUT_OF_MEMORY ||
        !ens_schema_find_files(entry->schema, &settings, &visitor)) {
        job->arena.failed = true;
    }
    find->settings = NULL;

    if (ens_json_get(entry->json, "x-cells")) {
        add_member(find, find->pointer, &settings, ens_tile_setting(entry, "set"),
                   (ens_reference){.names = ENS_NAMES_TILE_SET});
    }
}

static void read_features(finder *find, const char *pointer, const ens_json *owner) {
    const ens_json *own = ens_json_get(owner, "features");
    const ens_json *given = ens_role_features(find->job->workspace, owner);
    ENS_JSON_EACH (feature, own) {
        if (feature->key)
            read_feature(find, pointer, feature->key, feature, ens_json_get(given, feature->key));
    }
    ENS_JSON_EACH (feature, given) {
        if (!ens_json_get(own, feature->key))
            read_feature(find, pointer, feature->key, NULL, feature);
    }
}

unsigned ens_piece_traits(ens_job *job, const ens_json *piece) {
    const ens_json *layers[] = {ens_json_get(piece, "features"),
                                ens_role_features(job->workspace, piece)};
    unsigned traits = 0;
    for (size_t i = 0; i < ENS_COUNT(layers); i++) {
        ENS_JSON_EACH (feature, layers[i]) {
            if (!feature->key) break;
            const ens_entry *entry = ens_registry_find(job->registry, ENS_FEATURES, feature->key);
            const ens_json *own = ens_json_get(layers[0], feature->key);
            if (entry && ens_as_bool(own ? own : feature, true)) traits |= entry->traits;
        }
    }
    return traits;
}

/* ---- Entries ---- */

static void read_piece(finder *find, const char *pointer, const ens_json *piece);

/* A generator's pieces take their meshes from this document; a nested ensemble's do not. */
static void read_overrides(finder *find, const char *pointer, const ens_json *owner,
                           const char *prefix) {
    const ens_json *overrides = ens_json_get(owner, "overrides");
    if (!ens_json_is(overrides, ENS_JSON_OBJECT)) return;
    finder inner = *find;
    inner.finds_meshes &= !ens_json_get(owner, "ensemble") && !ens_json_get(owner, "encounter");
    ENS_JSON_EACH (patch, overrides) {
        const char *id = ens_job_text(find->job, "%s%s", prefix, patch->key);
        const char *field = below(find, below(find, pointer, "overrides"), patch->key);
        const char *slash = strrchr(id, '/');
        ens_job_push(find->job, &inner.found,
                     (ens_reference){ENS_NAMES_INNER_ITEM, id, field, .target = ENS_ITEM_PIECE});
        inner.inner_prefix = ens_job_text(find->job, "%.*s", slash ? (int)(slash + 1 - id) : 0, id);
        read_piece(&inner, field, patch);
        read_overrides(&inner, field, patch, ens_job_text(find->job, "%s/", id));
    }
    find->found = inner.found;
}

static void read_piece(finder *find, const char *pointer, const ens_json *piece) {
    add_member(find, pointer, piece, "parent", (ens_reference){.target = ENS_ITEM_PIECE});
    add_member(find, pointer, piece, "ensemble", (ens_reference){.names = ENS_NAMES_ENSEMBLE});
    if (find->finds_meshes) {
        add_member(find, pointer, piece, "mesh",
                   (ens_reference){ENS_NAMES_MESH,
                                   .library = ens_get_string(piece, "library", NULL),
                                   .library_field = below(find, pointer, "library")});
    }
    read_features(find, pointer, piece);
    const ens_json *subsystems = ens_json_get(piece, "subsystems");
    for (size_t i = 0; ens_json_is(subsystems, ENS_JSON_ARRAY) && i < subsystems->count; i++) {
        read_features(find, ens_job_text(find->job, "%s/subsystems/%zu", pointer, i),
                      &subsystems->items[i]);
    }
}

static void read_id_list(finder *find, const ens_json *document, const char *key,
                         ens_item_kind target) {
    const ens_json *ids = ens_json_get(document, key);
    for (size_t i = 0; ens_json_is(ids, ENS_JSON_ARRAY) && i < ids->count; i++) {
        const char *field = ens_job_text(find->job, "/%s/%zu", key, i);
        add_reference(find, &ids->items[i], (ens_reference){.field = field, .target = target});
    }
}

static ens_references find_references(finder find, ens_item_kind kind, const ens_json *entry) {
    if (ens_is_piece_kind(kind)) {
        read_piece(&find, "", entry);
        if (ens_json_get(entry, "overrides")) {
            read_overrides(&find, "", entry,
                           ens_job_text(find.job, "%s/", ens_get_string(entry, "id", "")));
        }
    } else if (kind == ENS_ITEM_LINK) {
        add_member(&find, "", entry, "from", (ens_reference){.target = ENS_ITEM_PIECE});
        add_member(&find, "", entry, "to", (ens_reference){.target = ENS_ITEM_PIECE});
    } else if (kind == ENS_ITEM_DOCUMENT && ens_json_get(entry, "encounter")) {
        read_id_list(&find, entry, "objectives", ENS_ITEM_PIECE);
        read_id_list(&find, entry, "activeZones", ENS_ITEM_ZONE);
        read_overrides(&find, "", entry, "");
    }
    return find.found;
}

ens_references ens_references_of(ens_job *job, ens_item_kind kind, const ens_json *entry) {
    return find_references((finder){job, .finds_meshes = true}, kind, entry);
}

/* ---- Ids ---- */

/* Up to its last slash; NULL if it has none. */
static const char *outer_id(ens_job *job, const char *id) {
    const char *slash = strrchr(id, '/');
    return slash ? ens_arena_text(&job->arena, id, (size_t)(slash - id)) : NULL;
}

ens_item ens_holder_of(ens_job *job, ens_item_kind from, ens_item_kind target, const char *id) {
    for (; id; id = outer_id(job, id), target = ENS_ITEM_PIECE) {
        ens_item item = {0};
        if (from == ENS_ITEM_PREVIEW && target == ENS_ITEM_PIECE)
            item = ens_item_find(job->workspace, ENS_ITEM_PREVIEW, id);
        if (item.kind == ENS_NO_ITEM) item = ens_item_find(job->workspace, target, id);
        if (item.kind != ENS_NO_ITEM && !item.owner) return item;
    }
    return (ens_item){0};
}

void ens_renaming_add(ens_job *job, ens_renaming *renaming, ens_item_kind kind, const char *id,
                      const char *new_id) {
    ens_map *ids = &renaming->by_id[kind];
    uint32_t index = (uint32_t)renaming->new_ids.count;
    ids->alloc = job->scratch;
    if (ens_map_get(ids, id) == ENS_NONE &&
        ens_array_push(&job->scratch, &renaming->new_ids, new_id))
        ens_map_put(ids, id, index);
}

const char *ens_renamed(ens_job *job, const ens_renaming *renaming, ens_item_kind from,
                        ens_item_kind target, const char *id) {
    for (const char *head = id; head; head = outer_id(job, head), target = ENS_ITEM_PIECE) {
        const ens_item_kind kinds[] = {ENS_ITEM_PREVIEW, target};
        for (size_t i = from == ENS_ITEM_PREVIEW && target == ENS_ITEM_PIECE ? 0 : 1; i < 2; i++) {
            uint32_t index = ens_map_get(&renaming->by_id[kinds[i]], head);
            if (index != ENS_NONE)
                return ens_job_text(job, "%s%s", renaming->new_ids.items[index], id + strlen(head));
            /* An entry's own id may have a slash in it, and then it lies in nothing. */
            if (!renaming->is_of_document) continue;
            ens_item own = ens_item_find(job->workspace, kinds[i], head);
            if (own.kind != ENS_NO_ITEM && !own.owner) return NULL;
        }
    }
    return NULL;
}

void ens_rewrite_references(ens_job *job, const ens_renaming *renaming,
                            ens_reference_filter *filter, void *user) {
    static const ens_item_kind kinds[] = {ENS_ITEM_PIECE, ENS_ITEM_PREVIEW, ENS_ITEM_LINK};
    for (size_t list = 0; list < ENS_COUNT(kinds); list++) {
        ens_item_kind kind = kinds[list];
        for (size_t i = 0, count = ens_item_count(job->workspace, kind); i < count; i++) {
            ens_item item = ens_item_at(job->workspace, kind, i);
            ens_references found =
                find_references((finder){.job = job}, kind, ens_item_json(job->workspace, item));
            for (size_t j = 0; j < found.count; j++) {
                const ens_reference *reference = &found.items[j];
                if (reference->names != ENS_NAMES_ITEM) continue;
                const char *id =
                    ens_renamed(job, renaming, kind, reference->target, reference->text);
                if (id && (!filter || filter(user, item, reference, id)))
                    ens_change_set_string(job->change, item, reference->field, id);
            }
        }
    }
}
