/* What one command works with: memory that is freed at its end, its change, paths and fresh ids. */
#ifndef ENS_EDITOR_MODEL_COMMANDS_JOB_H
#define ENS_EDITOR_MODEL_COMMANDS_JOB_H

#include "editor/model/commands.h"
#include "format/project.h"

/* Running out of memory fails the whole job at its end, so until then every function carries on
 * with an empty result: a text is "", never NULL. */
typedef struct ens_job {
    ens_workspace *workspace;
    ens_change *change; /* NULL in a job that only reads */
    const ens_env *env;
    const ens_registry *registry;
    const ens_project *project;
    const char *path, *folder; /* of the document that is edited */
    bool is_refused;

    ens_arena arena;
    ens_allocator scratch;            /* in the arena: for arrays, maps and buffers */
    ens_shelf shelf;                  /* for libraries that the level has not read */
    ENS_ARRAY(ens_json_doc *) parsed; /* freed with the job */
    ens_map parsed_by_path;           /* into `parsed` */
    ens_map given_ids[ENS_ITEM_LINK]; /* by kind: handed out, or set free, in this job */
} ens_job;

/* Each is false, with nothing to end, while no level is open. The first begins a change of that
 * name, the second adds to one of the caller's, or with NULL only reads. */
bool ens_job_begin(ens_job *job, ens_workspace *workspace, const char *name);
bool ens_job_join(ens_job *job, ens_workspace *workspace, ens_change *change);

/* Each ends the job, and is false if it failed. The first commits its change. */
bool ens_job_commit(ens_job *job);
bool ens_job_end(ens_job *job);

/* Only the first refusal is told. Returns false. */
bool ens_job_refuse(ens_job *job, const char *format, ...) ENS_PRINTF(2, 3);

#define ens_job_push(job, array, ...) ((void)ens_array_push(&(job)->scratch, (array), __VA_ARGS__))

/* ---- Text ---- */

const char *ens_job_text(ens_job *job, const char *format, ...) ENS_PRINTF(2, 3);

/* JSON on one line, in the house style. Vectors are tidied. */
const char *ens_job_quoted(ens_job *job, const char *text);
const char *ens_job_vec3(ens_job *job, ens_vec3 value);
const char *ens_job_json(ens_job *job, const ens_json *value);

/* `pointer` and one more step. */
const char *ens_job_pointer(ens_job *job, const char *pointer, const char *key);

/* NULL if it is not JSON. The second reads each file once, however it is named. */
ens_json_doc *ens_job_parse(ens_job *job, const char *text, size_t size, ens_report *report);
ens_json_doc *ens_job_load(ens_job *job, const char *path);

/* ---- Paths ---- */

const char *ens_job_folder_of(ens_job *job, const char *path);
const char *ens_job_real_path(ens_job *job, const char *path);

/* What a document in `folder` means by a url, or by the name of an ensemble. */
const char *ens_job_locate(ens_job *job, const char *folder, const char *written);
const char *ens_job_locate_ensemble(ens_job *job, const char *folder, const char *written);

/* The reverse. With a NULL folder, the way is one that leads there from anywhere. */
const char *ens_job_way_to(ens_job *job, const char *folder, const char *path);
const char *ens_job_way_to_ensemble(ens_job *job, const char *folder, const char *path);

/* ---- Ids ---- */

/* Every new id is made here. The first is for a new thing, and ends in the workspace's tag. The
 * second keeps `wanted` if nothing of that kind has it. Both add a number where they must. */
const char *ens_new_id(ens_job *job, ens_item_kind kind, const char *name);
const char *ens_fresh_id(ens_job *job, ens_item_kind kind, const char *wanted);

/* Says that the change takes away whatever has this id. */
void ens_release_id(ens_job *job, ens_item_kind kind, const char *id);
bool ens_is_released(const ens_job *job, ens_item_kind kind, const char *id);

/* As references give it: a piece's own point is "piece/point". "" for an item with none. */
const char *ens_id_of(ens_job *job, ens_item item);

/* "pieces", "points" and so on. */
const char *ens_list_name(ens_item_kind kind);

#endif
