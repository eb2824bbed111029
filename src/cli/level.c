/* Loading and building a level by the options that commands share. */
#include "cli/cli.h"

#include "base/files.h"
#include "base/text.h"
#include "cli/backdrop.h"
#include "ensemble/kit.h"
#include "ensemble/world_live.h"
#include "presets/built_in.h"

#include <string.h>

static bool switch_preset_on(cli_call *call, const char *name, ens_preset *presets) {
    const char *names[ENS_COUNT(ens_built_in_presets)];
    for (size_t i = 0; i < ENS_COUNT(names); i++) names[i] = presets[i].name;
    size_t chosen;
    if (!cli_choose(call, "--preset", name, names, ENS_COUNT(names), &chosen)) return false;
    presets[chosen].use = ENS_PRESET_ALWAYS;
    return true;
}

static bool parse_library(cli_call *call, const char *text, ens_library_desc *library) {
    size_t length = strcspn(text, "=");
    if (length == 0 || !text[length] || !text[length + 1]) {
        return cli_wrong_call(call, "--library needs NAME=PATH, such as town=kits/town, not \"%s\"",
                              text);
    }
    *library = (ens_library_desc){ens_arena_text(&call->arena, text, length), text + length + 1};
    return library->name != NULL;
}

static bool check_root(cli_call *call, const char *root) {
    ens_file_info info;
    return !root ||
           (ens_file_stat(NULL, root, &info) == ENS_IO_OK && info.kind == ENS_FILE_FOLDER) ||
           cli_wrong_call(call, "--root needs a folder, and \"%s\" is none", root);
}

bool cli_load_desc(cli_call *call, const char *path, ens_load_desc *desc) {
    ens_library_desc *libraries = ENS_NEW(&call->arena, ens_library_desc, call->given_count);
    ens_preset *presets = ens_arena_copy(&call->arena, ens_built_in_presets,
                                         ENS_COUNT(ens_built_in_presets), sizeof(ens_preset));
    *desc = (ens_load_desc){.path = path,
                            .models = ens_kit_loader(),
                            .project = cli_value(call, "--project"),
                            .libraries = libraries,
                            .presets = presets,
                            .preset_count = ENS_COUNT(ens_built_in_presets),
                            .env.root = cli_value(call, "--root"),
                            .preview = cli_has(call, "--preview")};
    bool is_right = libraries && presets && check_root(call, desc->env.root);
    for (size_t i = 0; is_right && i < call->given_count; i++) {
        cli_given given = call->given[i];
        if (ens_same(given.name, "--preset")) {
            is_right = switch_preset_on(call, given.value, presets);
        } else if (ens_same(given.name, "--library")) {
            is_right = parse_library(call, given.value, &libraries[desc->library_count++]);
        }
    }
    return is_right;
}

bool cli_insertion(cli_call *call, ens_insertion *insertion) {
    *insertion = (ens_insertion){.scale = 1};
    return cli_vec3(call, "--at", &insertion->at) && cli_vec3(call, "--rot", &insertion->rot) &&
           cli_number(call, "--scale", &insertion->scale) &&
           (insertion->scale > 0 || cli_wrong_call(call, "--scale must be above 0"));
}

ens_level *cli_load(cli_call *call, const char *path) {
    ens_load_desc desc;
    ens_insertion insertion;
    if (!cli_load_desc(call, path, &desc) || !cli_insertion(call, &insertion)) return NULL;
    cli_progress(call, "reading %s", path);
    return ens_load(&desc, &call->report);
}

ens_scene *cli_build(cli_call *call, ens_level *level, ens_host host) {
    ens_build_desc desc = {.host = host};
    if (!level || !cli_insertion(call, &desc.insertion)) return NULL;
    if (!cli_spares(call, "-o", ens_level_files(level))) return NULL;
    if (!cli_open_backdrop(call, level, &desc)) return NULL;
    cli_progress(call, "building");
    return ens_build(level, &desc, &call->report);
}

bool cli_found_a_world(cli_call *call) {
    for (size_t i = 0; i < call->report.count; i++) {
        if (!ens_same(call->report.problems[i].code, "not-an-ensemble")) continue;
        ens_report_free(&call->report);
        return true;
    }
    return false;
}

bool cli_has_only_options_of_worlds(cli_call *call, const char *path) {
    static const char *const of_ensembles[] = {"--at",      "--rot",     "--scale",  "--on",
                                               "--preview", "--library", "--project"};
    for (size_t i = 0; i < ENS_COUNT(of_ensembles); i++) {
        if (!cli_has(call, of_ensembles[i])) continue;
        return cli_wrong_call(call, "%s is for an ensemble, and %s is a world document",
                              of_ensembles[i], path);
    }
    return true;
}

struct ens_live *cli_open_world(cli_call *call, const char *path, const char **place) {
    ens_load_desc load;
    if (!cli_has_only_options_of_worlds(call, path) || !cli_load_desc(call, path, &load))
        return NULL;
    cli_progress(call, "reading %s", path);
    ens_world_doc *doc =
        ens_world_doc_load(&(ens_world_doc_desc){path, .env = load.env}, &call->report);
    if (!doc) return NULL;
    ens_world_doc_info info = ens_world_doc_describe(doc);
    size_t chosen = SIZE_MAX;
    ens_live *live = NULL;
    if (cli_choice(call, "--place", info.places.items, info.places.count, &chosen)) {
        *place = chosen == SIZE_MAX ? info.start : info.places.items[chosen];
        ens_live_desc desc = {.presets = load.presets, .preset_count = load.preset_count};
        live = ens_live_open(doc, &desc, &call->report);
    }
    ens_world_doc_free(doc);
    return live;
}
