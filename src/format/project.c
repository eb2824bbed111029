#include "format/project.h"

#include "base/path.h"
#include "base/report.h"
#include "format/checker.h"

#include <string.h>

enum { MOST_FOLDERS_CLIMBED = 256 };

/* By name while the path has names left, so that problems show paths as the user wrote them. NULL
 * at the top. */
static const char *folder_above(ens_shelf *shelf, const char *folder) {
    const char *name = ens_path_name(folder);
    if (name[0] && !ens_same(name, ".") && !ens_same(name, "..")) {
        return ens_path_folder(&shelf->arena, folder);
    }
    char real[ENS_MAX_PATH];
    bool can_climb = ens_file_resolve(&shelf->env, folder[0] ? folder : ".", real) == ENS_IO_OK &&
                     ens_path_is_absolute(real) && ens_path_name(real)[0];
    return can_climb ? ens_path_join(&shelf->arena, folder, "..") : NULL;
}

static const char *find_project_file(ens_shelf *shelf, const char *document) {
    const char *folder = ens_path_folder(&shelf->arena, document);
    for (int climbed = 0; folder && climbed < MOST_FOLDERS_CLIMBED; climbed++) {
        const char *path = ens_path_join(&shelf->arena, folder, ENS_PROJECT_FILE);
        if (path && ens_shelf_look(shelf, path).status == ENS_IO_OK) return path;
        folder = folder_above(shelf, folder);
    }
    return NULL;
}

static void check_preset_names(ens_checker *checker, const ens_load_desc *desc,
                               const ens_json *names) {
    ENS_JSON_EACH (name, names) {
        if (!ens_expect(checker, name, ENS_JSON_STRING) || desc->preset_count == 0) continue;
        ens_suggestion nearest = {.wanted = name->string};
        for (size_t i = 0; i < desc->preset_count; i++)
            ens_suggest(&nearest, desc->presets[i].name);
        if (ens_same(nearest.best, name->string)) continue;
        ens_fault(checker, (ens_json_fault){.code = "bad-field", .value = name},
                  "there is no preset \"%s\"%s", name->string,
                  ens_did_you_mean(checker, nearest.best));
    }
}

bool ens_preset_is_on(const ens_preset *preset, const ens_json *listed) {
    if (preset->use == ENS_PRESET_ALWAYS) return true;
    return listed ? ens_json_lists(listed, preset->name) : preset->use == ENS_PRESET_DEFAULT;
}

static bool add_presets(ens_project *project, const ens_load_desc *desc, const ens_json *names,
                        ens_report *report) {
    for (size_t i = 0; i < desc->preset_count; i++) {
        const ens_preset *preset = &desc->presets[i];
        if (ens_preset_is_on(preset, names) && !preset->add(project->registry, report))
            return false;
    }
    return true;
}

static bool read_project(ens_project *project, const ens_load_desc *desc, ens_checker *checker) {
    /* The tables come first, in the order of ens_table_id. */
    enum { PRESETS = ENS_ROLES + 1, LIBRARIES, SCENARIOS, PLAYER, SCHEMA, FIELD_COUNT };
    static const char *const names[FIELD_COUNT] = {
        "pointKinds", "zoneKinds", "linkKinds", "features", "roles",
        "presets",    "libraries", "scenarios", "player",   "$schema"};
    const ens_json *fields[FIELD_COUNT];
    if (!ens_expect_object(checker, &project->doc->root, "a project file")) return false;
    ens_read_fields(checker, &project->doc->root, names, fields, FIELD_COUNT);
    ens_expect(checker, fields[SCENARIOS], ENS_JSON_ARRAY);
    ens_expect(checker, fields[PLAYER], ENS_JSON_OBJECT);
    project->libraries = ens_expect(checker, fields[LIBRARIES], ENS_JSON_OBJECT);

    const ens_json *presets = ens_expect(checker, fields[PRESETS], ENS_JSON_ARRAY);
    check_preset_names(checker, desc, presets);
    if (!add_presets(project, desc, presets, checker->report)) return false;
    for (ens_table_id table = 0; table <= ENS_ROLES; table++) {
        const ens_json *entries = ens_expect(checker, fields[table], ENS_JSON_OBJECT);
        ENS_JSON_EACH (member, entries) {
            ens_registry_add_member(project->registry, table, project->doc, member,
                                    checker->report);
        }
    }
    return true;
}

bool ens_project_open(ens_project *project, const ens_load_desc *desc, ens_shelf *shelf,
                      ens_report *report) {
    *project = (ens_project){.registry = ens_registry_make(&shelf->env)};
    const char *path = desc->project;
    if (!path) path = find_project_file(shelf, desc->path ? desc->path : "");
    if (!project->registry || shelf->arena.failed) return ens_report_out_of_memory(report);

    if (path && path[0]) {
        ens_shelf_look(shelf, path);
        project->doc = ens_json_load(&shelf->env, path, report);
        if (!project->doc) return false;
        ens_instance whole = {.doc = project->doc, .prefix = ""};
        ens_checker checker = ens_checker_make(&whole, report);
        bool is_read = read_project(project, desc, &checker);
        if (!ens_checker_finish(&checker) || !is_read) return false;
    } else if (!add_presets(project, desc, NULL, report)) {
        return false;
    }
    return !desc->registry || ens_registry_borrow(project->registry, desc->registry) ||
           ens_report_out_of_memory(report);
}

void ens_project_free(ens_project *project) {
    ens_registry_free(project->registry);
    ens_json_free(project->doc);
    *project = (ens_project){0};
}
