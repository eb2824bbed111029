#include "loading.h"

#include "base/path.h"
#include "base/report.h"
#include "ensemble/kit.h"
#include "ensemble/world.h"
#include "format/level.h"
#include "platform/page/imports.h"
#include "presets/built_in.h"

#include <string.h>

bool web_read_options(const char *json, web_loading *loading, ens_report *report) {
    *loading = (web_loading){ens_json_parse(&report->alloc, "options", json, strlen(json), report),
                             .desc.path = NULL};
    if (!loading->options) return false;
    ens_arena *arena = &loading->options->arena;
    const ens_json *options = &loading->options->root, *urls = ens_json_get(options, "libraries");
    ens_preset *presets = ens_arena_copy(arena, ens_built_in_presets,
                                         ENS_COUNT(ens_built_in_presets), sizeof *presets);
    ens_library_desc *libraries = ENS_NEW(arena, ens_library_desc, ens_json_count(urls));
    if (arena->failed) return ens_report_out_of_memory(report);
    for (size_t i = 0; i < ENS_COUNT(ens_built_in_presets); i++) {
        if (ens_json_lists(ens_json_get(options, "presets"), presets[i].name))
            presets[i].use = ENS_PRESET_ALWAYS;
    }
    for (size_t i = 0; i < ens_json_count(urls); i++) {
        const ens_json *url = ens_json_at(urls, i);
        libraries[i] = (ens_library_desc){ens_json_key(url), ens_as_string(url, "")};
    }
    loading->desc = (ens_load_desc){.path = ens_get_string(options, "path", NULL),
                                    .models = ens_kit_loader(),
                                    .project = ens_get_string(options, "project", NULL),
                                    .libraries = libraries,
                                    .library_count = ens_json_count(urls),
                                    .presets = presets,
                                    .preset_count = ENS_COUNT(ens_built_in_presets),
                                    .env = ens_page_env()};
    return true;
}

void web_ask_for_libraries(const ens_level *level) {
    ens_arena arena = {0};
    for (size_t i = 0; level && i < level->content->libraries.count; i++) {
        const ens_library *library = &level->content->libraries.items[i];
        if (library->state != ENS_LIBRARY_UNAVAILABLE || !library->path || !library->url ||
            ens_url_scheme_length(library->url) == 0) {
            continue;
        }
        const char *path = ens_library_cache_path(&level->desc.env, &arena, library->url);
        if (path) ens_js_remote(path, library->url);
    }
    ens_arena_free(&arena);
}

void web_try_level(const char *json) {
    ens_report report = {0};
    web_loading loading;
    if (web_read_options(json, &loading, &report) && loading.desc.path) {
        ens_level *level = ens_load(&loading.desc, NULL);
        web_ask_for_libraries(level);
        /* A feature reads its files when it binds. */
        ens_world *world = ens_world_make(NULL);
        ens_dispose(ens_build(level, &(ens_build_desc){.host = ens_world_host(world)}, NULL));
        ens_world_free(world);
        ens_unload(level);
    }
    ens_json_free(loading.options);
    ens_report_free(&report);
}
