#include "build/scenario_list.h"

#include "base/path.h"
#include "format/level.h"

ens_scenario_list ens_list_scenarios(const ens_level *level, ens_arena *arena, ens_report *report) {
    const ens_project *project = &level->content->project;
    const ens_json *paths = project->doc ? ens_json_get(&project->doc->root, "scenarios") : NULL;
    const ens_table *registered = &project->registry->tables[ENS_SCENARIOS];
    ens_scenario_list list = {
        ENS_NEW(arena, ens_scenario_desc, ens_json_count(paths) + registered->entries.count), 0};
    const char *folder = ens_path_folder(arena, project->doc ? project->doc->file : "");
    if (!list.items || !folder) return (ens_scenario_list){0};

    ENS_JSON_EACH (path, paths) {
        if (ens_as_string(path, "")[0]) {
            list.items[list.count++].path =
                ens_file_locate(&level->content->shelf.env, arena, folder, path->string);
        } else {
            ens_json_report(project->doc, report,
                            (ens_json_fault){.code = "bad-field", .value = path},
                            "a scenario is listed by its path, such as \"scenarios/dry-day.json\"");
        }
    }
    for (size_t i = 0; i < registered->entries.count; i++) {
        ens_scenario_desc desc = registered->entries.items[i].scenario;
        desc.name = ens_arena_string(arena, desc.name);
        desc.path = ens_arena_string(arena, desc.path);
        if (desc.text) desc.text = ens_arena_text(arena, desc.text, desc.text_size);
        list.items[list.count++] = desc;
    }
    return arena->failed ? (ens_scenario_list){0} : list;
}
