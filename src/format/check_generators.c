/* Generators. What one emits becomes a piece's JSON, and is read like any nested piece. */
#include "format/check.h"

#include "base/math.h"
#include "base/path.h"
#include "format/expansion.h"
#include "json/merge.h"

struct ens_expansion {
    ens_level_check *check;
    const ens_instance *inner; /* that its pieces are in */
    const ens_json *piece;
    const char *name;
    ens_arena scratch;
};

static const ens_entry *entry_of(const ens_level_check *check, const ens_json *settings) {
    return ens_registry_find(check->content->project.registry, ENS_FEATURES, settings->key);
}

static double count_of(const ens_entry *entry, const ens_json *settings) {
    const ens_generator *generator = &entry->generator;
    double count = generator->count ? generator->count(settings, generator->user) : 0;
    return count > 0 ? count : 0;
}

double ens_count_generated(ens_level_check *check, const ens_json *piece) {
    const ens_json *generators = ens_check_generators(check, piece, true);
    double count = 0;
    ENS_JSON_EACH (settings, generators) count += count_of(entry_of(check, settings), settings);
    return count;
}

void ens_run_generators(ens_level_check *check, const ens_instance *inner) {
    const ens_json *piece = inner->place;
    const ens_json *generators = ens_check_generators(check, piece, false);
    ENS_JSON_EACH (settings, generators) {
        const ens_entry *entry = entry_of(check, settings);
        const ens_json *own = ens_json_get(ens_json_get(piece, "features"), settings->key);
        ens_instance *made = ens_arena_copy(check->arena, inner, 1, sizeof *inner);
        if (!made) return;
        made->place = own ? own : piece;
        ens_expansion expansion = {
            check, made, piece, settings->key, {.alloc = check->arena->alloc}};
        check->checker.instance = made;
        if (ens_has_room(check, (ens_tally){.pieces = count_of(entry, settings)})) {
            entry->generator.expand(&expansion, settings, entry->generator.user);
        }
        check->checker.instance = inner->outer;
        ens_allocated(&check->checker, !expansion.scratch.failed);
        ens_arena_free(&expansion.scratch);
    }
}

static bool names_mesh(const ens_json *value, const ens_json *schema, const char *name) {
    return ens_same(ens_as_string(value, NULL), name) &&
           ens_same(ens_get_string(schema, "x-widget", NULL), "mesh");
}

const ens_json *ens_setting_with_mesh(const ens_level_check *check, const char *name) {
    const ens_json *settings = check->checker.instance->place;
    const ens_entry *entry = ens_json_key(settings) ? entry_of(check, settings) : NULL;
    if (!entry || !ens_json_is(settings, ENS_JSON_OBJECT)) return NULL;
    ENS_JSON_EACH (setting, settings) {
        const ens_json *schema =
            ens_json_get(ens_json_get(entry->json, "properties"), setting->key);
        const ens_json *items = ens_json_get(schema, "items");
        if (names_mesh(setting, schema, name)) return setting;
        for (size_t i = 0; ens_json_get(items, "x-widget") && i < ens_json_count(setting); i++) {
            if (names_mesh(&setting->items[i], items, name)) return &setting->items[i];
        }
    }
    return NULL;
}

/* ---- What a generator can do ---- */

typedef struct emitted_fields {
    ens_arena *arena;
    ens_json items[10];
    size_t count;
} emitted_fields;

static void add_field(emitted_fields *fields, const char *key, ens_json value) {
    value.key = key;
    value.start = ENS_NO_TEXT;
    fields->items[fields->count++] = value;
}

static void add_text(emitted_fields *fields, const char *key, const char *text) {
    text = ens_arena_string(fields->arena, text);
    if (text) add_field(fields, key, (ens_json){.string = text, .type = ENS_JSON_STRING});
}

static void add_vector(emitted_fields *fields, const char *key, ens_vec3 v, double usual) {
    if (ens_vec3_equal(v, (ens_vec3){usual, usual, usual})) return;
    ens_json *numbers = ens_arena_alloc(fields->arena, 3, sizeof(ens_json));
    if (!numbers) return;
    const double parts[] = {v.x, v.y, v.z};
    for (size_t i = 0; i < 3; i++) {
        numbers[i] = (ens_json){.number = parts[i], .start = ENS_NO_TEXT, .type = ENS_JSON_NUMBER};
    }
    add_field(fields, key, ens_json_container(ENS_JSON_ARRAY, numbers, 3));
}

bool ens_emit(ens_expansion *expansion, const ens_emitted *piece) {
    ens_level_check *check = expansion->check;
    if (ens_check_has_stopped(check)) return false;
    emitted_fields fields = {.arena = check->arena, .count = 1};
    add_text(&fields, "id", piece->id);
    add_text(&fields, "mesh", piece->mesh);
    add_text(&fields, "library", piece->library);
    add_text(&fields, "ensemble", piece->ensemble);
    add_text(&fields, "role", piece->role);
    add_vector(&fields, "at", piece->at, 0);
    add_vector(&fields, "rot", piece->rot, 0);
    if (!ens_vec3_equal(piece->scale, (ens_vec3){0, 0, 0}))
        add_vector(&fields, "scale", piece->scale, 1);
    if (piece->grounded)
        add_field(&fields, "grounded", (ens_json){.boolean = true, .type = ENS_JSON_BOOL});

    /* The object stands first, before its own members. */
    ens_json *object = ens_arena_copy(check->arena, fields.items, fields.count, sizeof(ens_json));
    if (!object || check->arena->failed) return false;
    *object = ens_json_container(ENS_JSON_OBJECT, object + 1, fields.count - 1);
    object->start = ENS_NO_TEXT;
    ens_check_piece(check, object);
    return !ens_check_has_stopped(check);
}

bool ens_expansion_has_room(ens_expansion *expansion, size_t count) {
    return ens_has_room(expansion->check, (ens_tally){.pieces = (double)count});
}

void ens_expansion_report(ens_expansion *expansion, const char *field, ens_severity severity,
                          const char *code, const char *message) {
    ens_checker *checker = &expansion->check->checker;
    if (!ens_allocated(checker, !ens_same(code, "out-of-memory"))) return;
    ens_json_fault fault = {severity, code, expansion->inner->place,
                            .below = expansion->inner->place == expansion->piece ? "/role" : field};
    ens_fault(checker, fault, "%s", message ? message : "");
}

void *ens_expansion_alloc(ens_expansion *expansion, size_t count, size_t size) {
    return ens_arena_zeroed(&expansion->scratch, count, size);
}

/* What a kit says of itself: ensemble.kit.json in its folder, or its scene's extras. */
static const ens_json_doc *read_kit_notes(ens_level_check *check, const ens_library *library) {
    ens_content *content = check->content;
    const ens_model_file *model =
        ens_mesh_file(&content->shelf, &(ens_mesh){.path = library->path});
    if (model) {
        const char *extras = model->outline.extras;
        ens_buffer text = {.alloc = check->arena->alloc};
        if (extras) ens_buffer_add_string(&text, extras);
        return extras ? ens_content_keep(content,
                                         ens_json_adopt(model->path, &text, check->checker.report))
                      : NULL;
    }
    const char *path = ens_path_join(&check->checker.scratch, library->path, ENS_KIT_FILE);
    bool exists = path && ens_shelf_look(&content->shelf, path).status == ENS_IO_OK;
    return exists ? ens_content_load(content, path, check->checker.report) : NULL;
}

ens_library_info ens_expansion_library(ens_expansion *expansion, size_t index) {
    ens_level_check *check = expansion->check;
    const ens_source *source = expansion->inner->source;
    if (index >= source->libraries.count) return (ens_library_info){0};
    ens_library *library = &check->content->libraries.items[source->libraries.items[index]];
    bool is_loaded = library->state != ENS_LIBRARY_UNAVAILABLE;
    if (!library->tilesets) {
        const ens_json_doc *notes = is_loaded ? read_kit_notes(check, library) : NULL;
        const ens_json *layers[] = {notes ? ens_json_get(&notes->root, "tilesets") : NULL,
                                    library->own_tilesets};
        ens_json tilesets = ens_json_overlay(check->arena, layers, ENS_COUNT(layers));
        library->tilesets = ens_arena_copy(check->arena, &tilesets, 1, sizeof tilesets);
    }
    return (ens_library_info){library->declared_name, is_loaded, library->scale,
                              ens_json_count(library->tilesets) > 0 ? library->tilesets : NULL};
}

static const ens_json *find_written_piece(ens_level_check *check, ens_source *source,
                                          const char *id) {
    for (uint32_t i = 0,
                  count = source->piece_by_id.count ? 0 : (uint32_t)ens_json_count(source->pieces);
         i < count; i++) {
        const char *key = ens_get_string(&source->pieces->items[i], "id", "");
        if (!ens_allocated(&check->checker, ens_map_put(&source->piece_by_id, key, i))) return NULL;
    }
    return ens_json_at(source->pieces, ens_map_get(&source->piece_by_id, id));
}

static const ens_json *find_peer(ens_expansion *expansion, const char *id) {
    ens_level_check *check = expansion->check;
    const ens_json *peer = id ? find_written_piece(check, expansion->inner->source, id) : NULL;
    const char *full_id = peer ? ens_full_id(check, &expansion->scratch, id) : NULL;
    return full_id ? ens_apply_overrides(check, full_id, peer) : NULL;
}

/* Parents are not resolved yet, so they are followed by name, and a loop of them is cut off. */
static ens_mat4 matrix_in_document(ens_expansion *expansion, const ens_json *piece) {
    enum { MOST_PARENTS = 128 };
    ens_mat4 matrix = ENS_MAT4_IDENTITY;
    for (int i = 0; piece && i <= MOST_PARENTS; i++) {
        double all = ens_get_number(piece, "scale", 1);
        ens_mat4 local =
            ens_mat4_from_degrees(ens_get_vec3(piece, "at", (ens_vec3){0, 0, 0}),
                                  ens_get_vec3(piece, "rot", (ens_vec3){0, 0, 0}),
                                  ens_get_vec3(piece, "scale", (ens_vec3){all, all, all}));
        matrix = ens_mat4_mul_affine(&local, &matrix);
        piece = find_peer(expansion, ens_get_string(piece, "parent", NULL));
    }
    return matrix;
}

/* A peer is resolved once, or a piece that thousands join would be validated for each of them. */
struct ens_known_peer {
    const ens_instance *instance; /* the use of its document that the rest is true of */
    const ens_json *generators;
    ens_mat4 matrix;
    const void *note;
};

static ens_known_peer *know_peer(ens_expansion *expansion, const char *id) {
    ens_level_check *check = expansion->check;
    ens_source *source = expansion->inner->source;
    ens_arena *scratch = &check->checker.scratch;
    const ens_json *written = id ? find_written_piece(check, source, id) : NULL;
    if (!written) return NULL;
    if (!source->peers) source->peers = ENS_NEW(scratch, ens_known_peer *, source->pieces->count);
    ens_known_peer **known = source->peers ? &source->peers[written - source->pieces->items] : NULL;
    if (known && !*known) *known = ENS_NEW(scratch, ens_known_peer, 1);
    if (!known || !*known) return NULL;
    if ((*known)->instance == expansion->inner->outer) return *known;

    check->checker.instance = expansion->inner->outer;
    const ens_json *peer = find_peer(expansion, id);
    **known = (ens_known_peer){expansion->inner->outer,
                               peer ? ens_check_generators(check, peer, true) : NULL,
                               .matrix = matrix_in_document(expansion, peer)};
    check->checker.instance = expansion->inner;
    return *known;
}

const ens_json *ens_expansion_peer(ens_expansion *expansion, const char *id, ens_mat4 *matrix) {
    ens_level_check *check = expansion->check;
    const ens_known_peer *peer = know_peer(expansion, id);
    const ens_json *settings = peer ? ens_json_get(peer->generators, expansion->name) : NULL;
    check->checker.instance = expansion->inner->outer;
    ens_mat4 ours = matrix_in_document(expansion, expansion->piece);
    check->checker.instance = expansion->inner;
    if (!ens_mat4_invert_affine(&ours, &ours)) ours = ENS_MAT4_IDENTITY;
    if (matrix) *matrix = settings ? ens_mat4_mul_affine(&ours, &peer->matrix) : ENS_MAT4_IDENTITY;
    check->content->has_peers |= settings && expansion->inner->outer == check->content->top;
    return settings;
}

const void **ens_expansion_peer_note(ens_expansion *expansion, const char *id) {
    ens_known_peer *peer = know_peer(expansion, id);
    return peer ? &peer->note : NULL;
}

void *ens_expansion_alloc_note(ens_expansion *expansion, size_t size) {
    return ens_arena_zeroed(&expansion->check->checker.scratch, 1, size);
}
