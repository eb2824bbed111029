/* The project file, and the registry that a level gets from it, its presets and the game. */
#ifndef ENS_FORMAT_PROJECT_H
#define ENS_FORMAT_PROJECT_H

#include "format/registry.h"
#include "format/shelf.h"

#define ENS_PROJECT_FILE "ensemble.project.json"

typedef struct ens_project {
    ens_json_doc *doc; /* NULL where there is no project file */
    const ens_json *libraries;
    ens_registry *registry;
} ens_project;

/* Uses the description's path (which need not exist), project, presets and registry. False if the
 * project file cannot be read or memory runs out. Free the project either way. */
bool ens_project_open(ens_project *project, const ens_load_desc *desc, ens_shelf *shelf,
                      ens_report *report);
void ens_project_free(ens_project *project);

/* `listed` is the project file's `presets`, or NULL. */
bool ens_preset_is_on(const ens_preset *preset, const ens_json *listed);

#endif
