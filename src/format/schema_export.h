/* JSON Schemas of our files, for text editors and other tools. */
#ifndef ENS_FORMAT_SCHEMA_EXPORT_H
#define ENS_FORMAT_SCHEMA_EXPORT_H

#include "base/buffer.h"

typedef enum ens_schema_of {
    ENS_SCHEMA_OF_ENSEMBLE,
    ENS_SCHEMA_OF_PROJECT,
    ENS_SCHEMA_OF_SCENARIO
} ens_schema_of;

/* Appends JSON Schema 2020-12 with the features, roles and kinds that a level loaded by `desc`
 * would get; its path need not exist. The schema uses standard keywords only, and lets pass what a
 * check only warns of. A scenario's has the actions and facts instead: give the runner's own as the
 * description's registry. False if the project file has errors, or memory runs out. */
bool ens_export_schema(const ens_load_desc *desc, ens_schema_of of, ens_buffer *text,
                       ens_report *report);

/* Opens that same project for an exporter of your own, which runs only if it has no errors. */
struct ens_project;
typedef bool ens_project_exporter(const ens_load_desc *desc, const struct ens_project *project,
                                  void *user, ens_buffer *text, ens_report *report);
bool ens_export_project(const ens_load_desc *desc, ens_project_exporter *exporter, void *user,
                        ens_buffer *text, ens_report *report);

/* The parts that no registry changes (schema_frames.c). The $defs that they refer to and lack,
 * such as "features" and "role", are written by the export. */
const char *ens_schema_frame(ens_schema_of of);

#endif
