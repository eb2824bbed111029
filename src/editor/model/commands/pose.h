/* From matrices back to the poses that a document writes. */
#ifndef ENS_EDITOR_MODEL_COMMANDS_POSE_H
#define ENS_EDITOR_MODEL_COMMANDS_POSE_H

#include "editor/model/commands/job.h"
#include "format/frame.h"

/* The field that turns an item of this kind. */
static inline const char *ens_turn_field(ens_item_kind kind) {
    return kind == ENS_ITEM_POINT ? "facing" : "rot";
}

/* Only a piece has a scale; that of the others is 1. */
ens_euler_pose ens_written_pose(ens_item_kind kind, const ens_json *json);

/* The pose of a matrix, less any shear. It mirrors the axes that `like` mirrors, and keeps the
 * angles of `like` if they give the same rotation. */
ens_euler_pose ens_pose_like(const ens_mat4 *matrix, const ens_euler_pose *like);

/* Gets each field that differs, with its JSON, or with NULL where it is back at its default. */
typedef void ens_field_setter(void *user, const char *field, const char *json);

/* The fields that give an item this matrix, in the frame that it is written in. A zone grows by the
 * matrix's scale, and a path's points go through it. */
void ens_pose_fields(ens_job *job, ens_item_kind kind, const ens_json *json, const ens_mat4 *matrix,
                     ens_field_setter *set, void *user);

/* Puts those in the job's change. */
void ens_job_set_local(ens_job *job, ens_item item, const ens_mat4 *matrix);
void ens_job_set_matrix(ens_job *job, ens_item item, const ens_mat4 *matrix);

#endif
