/* From a mesh's name to a library's mesh. Each name is worked out once, however often it is used.
 */
#include "format/check.h"

#include <string.h>

struct ens_mesh_choice {
    uint32_t mesh;
    const char *right_name;
    /* The problem that every use of the name gets, if any. */
    const char *code, *message, *fix;
    ens_severity severity;
};

/* The libraries in which a name is looked for. */
typedef struct library_range {
    ens_content *content;
    ens_source *source;
    size_t first, end;
} library_range;

static ens_library *library_at(const library_range *range, size_t index) {
    return &range->content->libraries.items[range->source->libraries.items[index]];
}

static uint32_t add_mesh(ens_level_check *check, const ens_mesh *mesh) {
    ens_content *content = check->content;
    bool is_added = mesh && ens_array_push(&check->arena->alloc, &content->meshes, mesh);
    return ens_allocated(&check->checker, is_added) ? (uint32_t)content->meshes.count - 1
                                                    : ENS_NONE;
}

static uint32_t use_entry(ens_level_check *check, ens_library *library, ens_library_entry *entry,
                          ens_json_fault place) {
    if (entry->use == 0) {
        const ens_model_file *model;
        const ens_mesh *mesh = ens_library_mesh(&check->content->shelf, library, entry, &model);
        entry->use = add_mesh(check, mesh) + 1;
        for (size_t i = 0; model && i < model->problems.count; i++) {
            const ens_problem *problem = &model->problems.problems[i];
            place.severity = problem->severity;
            place.code = problem->code;
            ens_fault(&check->checker, place, "%s: %s", model->path, problem->message);
        }
    }
    return entry->use - 1;
}

static char *lower_copy(ens_arena *arena, const char *text) {
    char *copy = ens_arena_string(arena, text);
    for (char *at = copy; at && *at; at++) *at = ens_lower(*at);
    return copy;
}

/* The library's one name that differs only in case; "" if there are several, NULL if none. */
static const char *find_in_any_case(ens_level_check *check, const library_range *range,
                                    size_t library_index, const char *lower) {
    const ens_library *library = library_at(range, library_index);
    ens_map *by_lower = &range->source->entry_by_lower[library_index];
    uint32_t count = (uint32_t)library->entries.count;
    for (uint32_t i = 0, unfilled = by_lower->count == 0 ? count : 0; i < unfilled; i++) {
        const char *key = lower_copy(&check->checker.scratch, library->entries.items[i].name);
        ens_map_entry *entry = key ? ens_map_claim(by_lower, key) : NULL;
        if (!ens_allocated(&check->checker, entry)) return NULL;
        entry->value = entry->value == ENS_NONE ? i : count;
    }
    uint32_t index = ens_map_get(by_lower, lower);
    if (index == ENS_NONE) return NULL;
    return index == count ? "" : library->entries.items[index].name;
}

/* What a raw node name, or a name in the wrong case, must have meant. */
static const char *find_right_name(ens_level_check *check, library_range range, const char *name) {
    char *public_name = ens_arena_string(&check->checker.scratch, name);
    if (!public_name) return NULL;
    ens_public_name(public_name, public_name);
    for (size_t i = range.first; i < range.end; i++) {
        const ens_library_entry *entry = ens_library_find(library_at(&range, i), public_name);
        if (entry) return entry->name;
    }
    const char *spellings[] = {name, public_name};
    for (size_t spelling = 0; spelling < ENS_COUNT(spellings); spelling++) {
        const char *lower = lower_copy(&check->checker.scratch, spellings[spelling]), *right = NULL;
        for (size_t i = range.first; lower && i < range.end; i++) {
            const char *found = find_in_any_case(check, &range, i, lower);
            if (found && (!found[0] || (right && !ens_same(right, found)))) return NULL;
            if (found) right = found;
        }
        if (right) return right;
    }
    return NULL;
}

static void offer_meshes(const void *libraries, ens_suggestion *suggestion) {
    const library_range *range = libraries;
    for (size_t i = range->first; i < range->end; i++) {
        for (size_t j = 0; j < library_at(range, i)->entries.count; j++) {
            const ens_library_entry *entry = &library_at(range, i)->entries.items[j];
            const char *slash = strrchr(entry->name, '/');
            size_t length = strlen(entry->name);
            /* A name that lost its folder, or kept its file's ending, is too far off to spell. */
            bool is_meant = (slash && ens_same(slash + 1, suggestion->wanted)) ||
                            (ens_starts_with(suggestion->wanted, entry->name) &&
                             ens_starts_with_nocase(suggestion->wanted + length, ".gl"));
            if (is_meant) {
                suggestion->best = entry->name;
                return;
            }
            if (entry->is_listed) ens_suggest(suggestion, entry->name);
        }
    }
}

static void explain_unknown(ens_level_check *check, library_range range, const char *library,
                            const char *name, ens_mesh_choice *choice) {
    ens_checker *checker = &check->checker;
    const char *right = find_right_name(check, range, name), *hint;
    if (right) {
        hint = ens_did_you_mean(checker, right);
        choice->right_name = right;
        choice->fix = ens_quote(checker, right);
    } else if (range.end == 0) {
        hint = ": the document declares no \"libraries\"";
    } else {
        const char *family = ens_arena_format(&checker->scratch, "mesh %s %s",
                                              range.source->doc->file, library ? library : "");
        hint = ens_hint(checker, family ? family : "", name, offer_meshes, &range);
    }
    choice->code = "unknown-mesh";
    choice->message =
        library ? ens_arena_format(&checker->scratch, "no mesh \"%s\" in the library \"%s\"%s",
                                   name, library, hint)
                : ens_arena_format(&checker->scratch, "no mesh \"%s\"%s", name, hint);
}

/* With no loader, the game's own is trusted to find the node in a one-file library. */
static const ens_mesh *trust_unopened(ens_shelf *shelf, const ens_library *library,
                                      const char *name) {
    const ens_model_file *model;
    ens_library_entry entry = {.name = name, .path = library->path, .node = ENS_WHOLE_SCENE};
    ens_library unlisted = {.name = library->name, .scale = library->scale};
    const ens_mesh *whole = ens_library_mesh(shelf, &unlisted, &entry, &model);
    ens_mesh *mesh = whole ? ens_arena_copy(&shelf->arena, whole, 1, sizeof *whole) : NULL;
    if (mesh) mesh->node_name = name;
    return mesh;
}

static void choose_missing(ens_level_check *check, library_range range, const char *library,
                           const char *name, ens_json_fault place, ens_mesh_choice *choice) {
    const ens_library *unloaded = NULL;
    for (size_t i = range.end; i-- > range.first;) {
        if (library_at(&range, i)->state != ENS_LIBRARY_LISTED) unloaded = library_at(&range, i);
    }
    bool is_trusted = unloaded && unloaded->state == ENS_LIBRARY_UNOPENED;
    choice->mesh =
        add_mesh(check, is_trusted ? trust_unopened(&check->content->shelf, unloaded, name)
                                   : ens_placeholder_mesh(&check->content->shelf, name));
    if (!unloaded && (library || !range.source->lacks_a_library)) {
        explain_unknown(check, range, library, name, choice);
    } else if (!check->said_unchecked) {
        check->said_unchecked = true;
        place.severity = ENS_WARNING;
        place.code = "meshes-unchecked";
        ens_fault(&check->checker, place, "\"%s\" and any other mesh not found are unchecked: %s",
                  name,
                  is_trusted ? "there is no model loader to look inside a one-file library"
                             : "a library that could hold them is not loaded");
    }
}

static ens_mesh_choice choose_mesh(ens_level_check *check, library_range range, const char *library,
                                   const char *name, ens_json_fault place) {
    ens_mesh_choice choice = {.right_name = name};
    const ens_library *supplier = NULL;
    for (size_t i = range.first; i < range.end; i++) {
        ens_library_entry *entry = ens_library_find(library_at(&range, i), name);
        if (!entry) continue;
        if (supplier) {
            choice.severity = ENS_WARNING;
            choice.code = "ambiguous-mesh";
            choice.message = ens_arena_format(
                &check->checker.scratch,
                "\"%s\" is in both \"%s\" and \"%s\"; the first is used unless \"library\" says",
                name, supplier->declared_name, library_at(&range, i)->declared_name);
            break;
        }
        supplier = library_at(&range, i);
        choice.mesh = use_entry(check, library_at(&range, i), entry, place);
    }
    if (!supplier) choose_missing(check, range, library, name, place, &choice);
    return choice;
}

uint32_t ens_check_mesh(ens_level_check *check, const char *name, const char *library,
                        ens_json_fault place, const char **right_name) {
    ens_content *content = check->content;
    ens_source *source = ens_current_source(check);
    library_range range = {content, source, 0, source->libraries.count};
    size_t scope = range.end;
    *right_name = name;
    if (library) {
        uint32_t index = ens_map_get(&source->library_by_name, library);
        if (index == ENS_NONE) return add_mesh(check, ens_placeholder_mesh(&content->shelf, name));
        scope = range.first = index;
        range.end = range.first + 1;
    }
    uint32_t index = ens_look_up(check, &source->choice_by_name[scope], name);
    if (index == ENS_NONE) {
        ens_mesh_choice made = choose_mesh(check, range, library, name, place);
        index = (uint32_t)check->choices.count;
        bool is_kept = ens_array_push(&check->arena->alloc, &check->choices, made) &&
                       ens_map_put(&source->choice_by_name[scope], name, index);
        if (!ens_allocated(&check->checker, is_kept)) return ENS_NONE;
    }
    const ens_mesh_choice *choice = &check->choices.items[index];
    if (choice->message) {
        bool is_generated = place.value && place.value->start == ENS_NO_TEXT;
        const ens_json *setting = is_generated ? ens_setting_with_mesh(check, name) : NULL;
        if (setting) place.value = setting;
        place.severity = choice->severity;
        place.code = choice->code;
        place.fix = choice->fix;
        ens_fault(&check->checker, place, "%s", choice->message);
    }
    *right_name = choice->right_name;
    return choice->mesh;
}

/* ---- Once the level has been checked ---- */

static ens_library *next_library(ens_content *content, const ens_json_doc *doc,
                                 const char *declared_name, size_t *use) {
    while (*use < content->library_uses.count) {
        ens_library_use at = content->library_uses.items[(*use)++];
        ens_library *library = &content->libraries.items[at.library];
        if ((!doc || at.doc == doc) &&
            (!declared_name || ens_same(library->declared_name, declared_name)))
            return library;
    }
    return NULL;
}

static const ens_mesh *find_mesh(ens_content *content, const ens_json_doc *doc,
                                 const char *declared_name, const char *name, bool *is_known) {
    ens_shelf *shelf = &content->shelf;
    const ens_library *unopened = NULL;
    ens_library *library;
    *is_known = true;
    for (size_t use = 0; (library = next_library(content, doc, declared_name, &use));) {
        ens_library_entry *entry = ens_library_find(library, name);
        const ens_model_file *model;
        if (entry) return ens_library_mesh(shelf, library, entry, &model);
        if (!unopened && library->state == ENS_LIBRARY_UNOPENED) unopened = library;
    }
    name = ens_arena_string(&shelf->arena, name);
    if (!name) return NULL;
    *is_known = unopened != NULL;
    return unopened ? trust_unopened(shelf, unopened, name) : ens_placeholder_mesh(shelf, name);
}

const ens_mesh *ens_content_mesh(ens_content *content, const ens_json_doc *doc, const char *library,
                                 const char *name, bool *is_known) {
    if (!next_library(content, doc, library, &(size_t){0})) library = NULL;
    const ens_mesh *mesh = find_mesh(content, doc, library, name, is_known);
    return content->shelf.arena.failed ? NULL : mesh;
}

const ens_model_file *ens_content_model(ens_content *content, const char *name) {
    ens_library *library;
    for (size_t use = 0; (library = next_library(content, NULL, NULL, &use));) {
        const ens_library_entry *entry = ens_library_find(library, name);
        if (entry) return ens_mesh_file(&content->shelf, &(ens_mesh){.path = entry->path});
    }
    return NULL;
}

bool ens_content_lacks_a_library(ens_content *content) {
    const ens_library *library;
    for (size_t use = 0; (library = next_library(content, NULL, NULL, &use));) {
        if (library->state == ENS_LIBRARY_UNAVAILABLE) return true;
    }
    return false;
}
