/* Snapshots as a part of another document, such as a checkpoint. */
#ifndef ENS_WORLD_SNAPSHOT_H
#define ENS_WORLD_SNAPSHOT_H

#include "json/document.h"
#include "json/writer.h"
#include "world/state.h"
#include "world/value_json.h"

/* Running out of memory fails the writer's buffer. */
void ens_write_snapshot(ens_json_writer *writer, const char *key, const ens_world *world);

/* Reads the member `"Name": {"version", "value"}` into room for any component, and migrates it. */
bool ens_read_component(const ens_json_source *source, const ens_store *store,
                        const ens_json *entry, void *value);

/* ens_restore for a value of a document, in whose arena it leaves some scratch. */
bool ens_restore_value(ens_world *world, ens_json_doc *doc, const ens_json *snapshot,
                       ens_report *report);

#endif
