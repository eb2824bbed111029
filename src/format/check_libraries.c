/* A document's libraries: where each one's url comes from, and whether it can be listed. */
#include "format/check.h"

#include "base/path.h"
#include "base/report.h"

#include <string.h>

/* A url, and the place for its problems. One from the caller has no document. */
typedef struct library_url {
    const char *text;
    ens_json_doc *doc;
    const ens_json *value;
} library_url;

static void report_library(ens_level_check *check, library_url url, ens_severity severity,
                           const char *code, const char *message) {
    if (!message) return;

    if (url.doc) {
        ens_json_report(url.doc, check->checker.report,
                        (ens_json_fault){severity, code, .value = url.value}, "%s", message);
    } else {
        ens_report_add(check->checker.report,
                       &(ens_problem){severity, code, message, .file = check->content->doc->file});
    }
}

static bool is_https(const char *url) {
    return ens_starts_with_nocase(url, "https://");
}

static const char *locate_library(ens_level_check *check, library_url url) {
    ens_shelf *shelf = &check->content->shelf;
    ens_arena *scratch = &check->checker.scratch;
    if (is_https(url.text)) {
        const char *path = ens_library_cache_path(&shelf->env, &shelf->arena, url.text);
        if (path) return path;
        report_library(check, url, ENS_WARNING, "library-unavailable",
                       "there is no cache for https libraries: set XDG_CACHE_HOME");
    } else if (ens_starts_with_nocase(url.text, "http:")) {
        report_library(check, url, ENS_ERROR, "insecure-library-url",
                       "a library must not come over plain http: use https");
    } else if (ens_url_scheme_length(url.text) > 0) {
        report_library(check, url, ENS_ERROR, "unsupported-library-url",
                       ens_arena_format(scratch,
                                        "a library is a folder, a .glb or .gltf file, or an https "
                                        "address; \"%.*s:\" is none of those",
                                        (int)ens_url_scheme_length(url.text), url.text));
    } else {
        const char *folder = url.doc ? ens_path_folder(scratch, url.doc->file) : "";
        if (folder)
            return ens_listings_locate(&check->listings, &shelf->env, &shelf->arena, folder,
                                       url.text);
    }
    return NULL;
}

static void open_library(ens_level_check *check, ens_library *library, library_url url) {
    ens_arena *scratch = &check->checker.scratch;
    const ens_model_file *model;
    ens_io status = ens_library_list(&check->content->shelf, library, &model);
    if (is_https(url.text) && status == ENS_IO_MISSING) {
        report_library(check, url, ENS_WARNING, "library-unavailable",
                       ens_arena_format(scratch,
                                        "the library \"%s\" is not downloaded yet: run \"ensemble "
                                        "fetch\" on this file",
                                        library->name));
    } else if (status != ENS_IO_OK) {
        report_library(check, url, ENS_ERROR, "library-unavailable",
                       ens_arena_format(scratch, "cannot read the library \"%s\" at %s: %s",
                                        library->name, library->path, ens_io_reason(status)));
    }
    for (size_t i = 0; model && i < model->problems.count; i++) {
        const ens_problem *problem = &model->problems.problems[i];
        report_library(check, url, problem->severity, problem->code,
                       ens_arena_format(scratch, "%s: %s", model->path, problem->message));
    }
}

static library_url url_in_project(ens_level_check *check, const ens_json *member) {
    library_url url = {ens_as_string(member, NULL), check->content->project.doc, member};
    if (member && (!url.text || !url.text[0])) {
        report_library(check, url, ENS_ERROR, "no-library-url",
                       "a project's library must be a url, such as \"kits/town\"");
        url.text = NULL;
    }
    return url;
}

static bool is_same_library(const ens_env *env, const ens_library *a, const ens_library *b) {
    if (!a->path || !b->path || a->scale != b->scale ||
        !ens_json_equal(a->own_tilesets, b->own_tilesets))
        return false;
    return ens_same(a->path, b->path) || ens_is_same_file(env, a->path, b->path);
}

/* Documents that mean the same by a name share the library. Otherwise the later gets its prefix. */
static uint32_t share_library(ens_level_check *check, ens_library library, library_url url) {
    ens_content *content = check->content;
    for (uint32_t taken; library.name && (taken = ens_map_get(&check->library_by_name,
                                                              library.name)) != ENS_NONE;) {
        const ens_library *other = &content->libraries.items[taken];
        if (ens_same(other->declared_name, library.declared_name) &&
            is_same_library(&content->shelf.env, other, &library))
            return taken;
        library.name =
            ens_arena_format(check->arena, "%s%s", check->checker.instance->prefix, library.name);
    }
    uint32_t index = (uint32_t)content->libraries.count;
    bool is_added = library.name &&
                    ens_array_push(&check->arena->alloc, &content->libraries, library) &&
                    ens_map_put(&check->library_by_name, library.name, index);
    if (!ens_allocated(&check->checker, is_added)) return ENS_NONE;
    if (library.path) open_library(check, &content->libraries.items[index], url);
    return index;
}

/* The caller's url for a name comes first, then the project's, then the document's. */
static void add_library(ens_level_check *check, ens_library library, library_url url) {
    const char *name = library.declared_name = library.name;
    library_url replacement = {0};
    for (size_t i = 0; i < check->desc->library_count; i++) {
        const ens_library_desc *given = &check->desc->libraries[i];
        if (ens_same(given->name, name)) replacement.text = given->url;
    }
    if (!replacement.text) {
        replacement = url_in_project(check, ens_json_get(check->content->project.libraries, name));
    }
    if (replacement.text) url = replacement;
    library.url = url.text;
    if (url.text) library.path = locate_library(check, url);

    ens_source *source = ens_current_source(check);
    uint32_t index = share_library(check, library, url), place = (uint32_t)source->libraries.count;
    ens_allocated(&check->checker,
                  index != ENS_NONE &&
                      ens_array_push(&check->arena->alloc, &source->libraries, index) &&
                      ens_array_push(&check->arena->alloc, &check->content->library_uses,
                                     (ens_library_use){source->doc, index}) &&
                      ens_map_put(&source->library_by_name, name, place));
}

static bool is_declared(const ens_level_check *check, const char *name) {
    return ens_map_get(&ens_current_source(check)->library_by_name, name) != ENS_NONE;
}

static void check_declared_library(ens_level_check *check, const ens_json *source) {
    enum { NAME, URL, SCALE, TILESETS, FIELD_COUNT };
    static const char *const names[FIELD_COUNT] = {"name", "url", "scale", "tilesets"};
    ens_checker *checker = &check->checker;
    const ens_json *fields[FIELD_COUNT];
    if (!ens_expect_object(checker, source, "a library")) return;
    ens_read_fields(checker, source, names, fields, FIELD_COUNT);
    const ens_json *tilesets = ens_expect(checker, fields[TILESETS], ENS_JSON_OBJECT);
    const char *name = ens_require_text(checker, source, "name", "no-library-name", "a library");
    const char *url = ens_require_text(checker, source, "url", "no-library-url", "a library");
    double scale = 1;
    if (ens_read_finite(checker, fields[SCALE], "bad-scale", &scale) && scale <= 0) {
        ens_fault(checker, (ens_json_fault){.code = "bad-scale", .value = fields[SCALE]},
                  "a library's scale must be above 0");
        scale = 1;
    }
    if (name && is_declared(check, name)) {
        ens_fault(checker, (ens_json_fault){.code = "duplicate-library", .value = fields[NAME]},
                  "there is already a library named \"%s\"", name);
    } else if (name) {
        add_library(check, (ens_library){.name = name, .scale = scale, .own_tilesets = tilesets},
                    (library_url){url, checker->instance->doc, fields[URL]});
    }
}

void ens_check_libraries(ens_level_check *check, const ens_json *libraries) {
    ens_source *source = ens_current_source(check);
    libraries = ens_expect(&check->checker, libraries, ENS_JSON_ARRAY);
    ENS_JSON_EACH (declared, libraries) check_declared_library(check, declared);
    source->lacks_a_library = source->libraries.count < ens_json_count(libraries);

    const ens_json *shared =
        ens_json_count(libraries) == 0 ? check->content->project.libraries : NULL;
    ENS_JSON_EACH (member, shared) {
        if (!is_declared(check, member->key))
            add_library(check, (ens_library){.name = member->key, .scale = 1}, (library_url){0});
    }
    for (size_t i = 0; i < check->desc->library_count; i++) {
        const char *name = check->desc->libraries[i].name;
        if (name && !is_declared(check, name))
            add_library(check, (ens_library){.name = name, .scale = 1}, (library_url){0});
    }

    size_t count = source->libraries.count + 1;
    ens_map *maps = ENS_NEW(&check->checker.scratch, ens_map, 2 * count);
    if (!maps) return;
    for (size_t i = 0; i < 2 * count; i++) maps[i].alloc = check->arena->alloc;
    source->choice_by_name = maps;
    source->entry_by_lower = maps + count;
}
