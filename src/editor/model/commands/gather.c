/* What goes along with the selection. */
#include "base/math.h"
#include "build/scene.h"
#include "editor/model/commands/clip.h"
#include "editor/model/commands/pose.h"

/* Parents may form a loop, which has its own problem. */
enum { MOST_ANCESTORS = 1024 };

static ens_item holder_in_field(ens_job *job, ens_item item, const char *key) {
    const char *id = ens_get_string(ens_item_json(job->workspace, item), key, NULL);
    return ens_holder_of(job, item.kind, ENS_ITEM_PIECE, id);
}

ens_item ens_parent_holder(ens_job *job, ens_item piece) {
    return holder_in_field(job, piece, "parent");
}

bool ens_is_gathered(ens_job *job, const ens_gathering *gathering, ens_item item) {
    if (item.owner) item = ens_item_parent(job->workspace, item);
    size_t index = gathering->has[item.kind] ? ens_item_index(job->workspace, item) : SIZE_MAX;
    return index != SIZE_MAX && gathering->has[item.kind][index];
}

static bool descends_from_gathered(ens_job *job, const ens_gathering *gathering, ens_item piece) {
    for (int i = 0; i < MOST_ANCESTORS; i++) {
        piece = ens_parent_holder(job, piece);
        if (piece.kind == ENS_NO_ITEM) break;
        if (ens_is_gathered(job, gathering, piece)) return true;
    }
    return false;
}

static bool comes_along(ens_job *job, const ens_gathering *gathering, ens_item item,
                        bool takes_loose_ends) {
    if (ens_is_piece(item)) return descends_from_gathered(job, gathering, item);
    if (item.kind != ENS_ITEM_LINK) return false;
    int ends = ens_is_gathered(job, gathering, holder_in_field(job, item, "from")) +
               ens_is_gathered(job, gathering, holder_in_field(job, item, "to"));
    return ends >= (takes_loose_ends ? 1 : 2);
}

ens_gathering ens_gather(ens_job *job, bool takes_loose_ends) {
    ens_workspace *workspace = job->workspace;
    ens_item_list selection = ens_selection(workspace);
    ens_gathering gathering = {0};
    for (ens_item_kind kind = ENS_ITEM_PIECE; kind <= ENS_ITEM_LINK; kind++)
        gathering.has[kind] = ENS_NEW(&job->arena, bool, ens_item_count(workspace, kind));
    if (job->arena.failed) return (ens_gathering){0};
    for (size_t i = 0; i < selection.count; i++) {
        ens_item item = selection.items[i];
        size_t index = gathering.has[item.kind] ? ens_item_index(workspace, item) : SIZE_MAX;
        if (!item.owner && index != SIZE_MAX) gathering.has[item.kind][index] = true;
    }
    for (ens_item_kind kind = ENS_ITEM_PIECE; kind <= ENS_ITEM_LINK; kind++) {
        for (size_t i = 0, count = ens_item_count(workspace, kind); i < count; i++) {
            ens_item item = ens_item_at(workspace, kind, i);
            bool *has = &gathering.has[kind][i];
            *has = *has || comes_along(job, &gathering, item, takes_loose_ends);
            if (*has) ens_job_push(job, &gathering.items, item);
        }
    }
    for (size_t i = 0; i < selection.count; i++) {
        ens_item item = selection.items[i];
        if (item.owner && !ens_is_gathered(job, &gathering, item))
            ens_job_push(job, &gathering.items, item);
    }
    return gathering;
}

ens_mat4 ens_written_frame(ens_job *job, ens_item item) {
    ens_workspace *workspace = job->workspace;
    ens_mat4 frame = ENS_MAT4_IDENTITY;
    for (int i = 0; i < MOST_ANCESTORS; i++) {
        const char *id = ens_get_string(ens_item_json(workspace, item), "parent", NULL);
        ens_item above =
            item.owner ? ens_item_parent(workspace, item) : ens_parent_holder(job, item);
        if (above.kind == ENS_NO_ITEM || (!item.owner && !ens_is_piece(item))) break;
        if (!item.owner && !ens_item_equal(above, ens_item_find(workspace, above.kind, id))) {
            /* Its parent lies in a nested piece, so only the build knows where. */
            ens_mat4 context = ens_context_matrix(workspace),
                     built = ens_item_frame(workspace, item);
            ens_mat4_invert_affine(&context, &context);
            built = ens_mat4_mul_affine(&context, &built);
            return ens_mat4_mul_affine(&built, &frame);
        }
        ens_euler_pose pose = ens_written_pose(above.kind, ens_item_json(workspace, above));
        ens_mat4 local = ens_mat4_from_degrees(pose.at, pose.rot, pose.scale);
        frame = ens_mat4_mul_affine(&local, &frame);
        item = above;
    }
    return frame;
}

typedef struct grounding {
    const ens_scene *scene;
    bool is_by_province;
} grounding;

static void note_grounding(void *user, ens_piece piece) {
    grounding *found = user;
    uint32_t index = ens_scene_index(found->scene, piece);
    if (index != ENS_NONE)
        found->is_by_province |=
            found->scene->layout.content->pieces[index].is_grounded_by_province;
}

bool ens_is_grounded_by_province(ens_job *job, ens_item piece) {
    grounding found = {.scene = ens_workspace_scene(job->workspace)};
    ens_item_each_piece(job->workspace, piece, note_grounding, &found);
    return found.is_by_province;
}
