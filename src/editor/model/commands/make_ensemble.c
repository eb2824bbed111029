/* Turning the selection into a file of its own and a piece that nests it. */
#include "base/math.h"
#include "base/text.h"
#include "editor/model/commands/clip.h"
#include "editor/model/commands/pose.h"
#include "editor/model/files.h"

#include <string.h>

typedef struct making {
    ens_job *job;
    ens_gathering gathering;
    ens_clip clip;
    const char *parent; /* that all of them hang from, outside; or NULL */
} making;

static bool is_inside(making *make, ens_item_kind target, const char *id) {
    ens_item holder = ens_holder_of(make->job, ENS_ITEM_PIECE, target, id);
    return ens_is_gathered(make->job, &make->gathering, holder);
}

/* The preview stays, as does a piece's own point, and a link with an end outside. */
static ens_item_list leaving_items(making *make) {
    ens_workspace *workspace = make->job->workspace;
    ens_gathering *gathering = &make->gathering;
    size_t count = 0;
    for (size_t i = 0; i < gathering->items.count; i++) {
        ens_item item = gathering->items.items[i];
        const ens_json *json = ens_item_json(workspace, item);
        if (item.owner) continue;
        bool stays = item.kind == ENS_ITEM_PREVIEW || !ens_json_is(json, ENS_JSON_OBJECT) ||
                     (item.kind == ENS_ITEM_LINK &&
                      (!is_inside(make, ENS_ITEM_PIECE, ens_get_string(json, "from", NULL)) ||
                       !is_inside(make, ENS_ITEM_PIECE, ens_get_string(json, "to", NULL))));
        gathering->has[item.kind][ens_item_index(workspace, item)] = !stays;
        if (!stays) gathering->items.items[count++] = item;
    }
    return (ens_item_list){gathering->items.items, count};
}

/* An ensemble cannot name what is outside it, but the piece that nests it can have a parent. */
static void cut_ties(making *make) {
    ens_job *job = make->job;
    size_t top_count = 0;
    for (size_t i = 0; i < make->clip.snippets.count; i++) {
        ens_snippet *snippet = &make->clip.snippets.items[i];
        const char *label = ens_item_label(job->workspace, snippet->item);
        const char *parent = ens_get_string(snippet->json, "parent", NULL);
        if (snippet->kind == ENS_ITEM_LINK) continue;
        if (!parent || !is_inside(make, ENS_ITEM_PIECE, parent)) {
            if (top_count++ > 0 && !ens_same(parent, make->parent)) {
                ens_job_refuse(job, "Only some of these hang from \"%s\": select that too.",
                               parent ? parent : make->parent);
            }
            make->parent = parent;
            ens_snippet_set(job, snippet, "/parent", NULL);
        }
        ens_references found = ens_references_of(job, snippet->kind, snippet->json);
        for (size_t j = 0; j < found.count; j++) {
            const ens_reference *reference = &found.items[j];
            if (reference->names == ENS_NAMES_ITEM &&
                !is_inside(make, reference->target, reference->text))
                ens_job_refuse(job, "\"%s\" names \"%s\": select that too.", label,
                               reference->text);
        }
    }
}

/* On whole metres under the middle, and at the height of the lowest, so that numbers stay short. */
static ens_vec3 choose_origin(making *make) {
    ens_bounds bounds = ENS_BOUNDS_EMPTY;
    for (size_t i = 0; i < make->clip.snippets.count; i++) {
        const ens_snippet *snippet = &make->clip.snippets.items[i];
        if (!ens_snippet_follows_frame(make->job, snippet)) continue;
        const ens_json *points = ens_json_get(snippet->json, "points");
        ens_vec3 at = ens_written_pose(snippet->kind, snippet->json).at;
        if (snippet->kind != ENS_ITEM_PATH) ens_bounds_add(&bounds, at);
        for (size_t j = 0; snippet->kind == ENS_ITEM_PATH && j < ens_json_count(points); j++)
            ens_bounds_add(&bounds, ens_as_vec3(ens_json_at(points, j), at));
    }
    if (ens_bounds_is_empty(bounds)) return (ens_vec3){0, 0, 0};
    ens_vec3 middle = ens_vec3_scale(ens_vec3_add(bounds.min, bounds.max), 0.5);
    return (ens_vec3){ens_clamp(round(middle.x), bounds.min.x, bounds.max.x), bounds.min.y,
                      ens_clamp(round(middle.z), bounds.min.z, bounds.max.z)};
}

/* A province grounds the pieces of its own document only, so those that it leaves must say so. */
static void keep_grounding(making *make) {
    ens_job *job = make->job;
    unsigned traits = 0;
    for (size_t i = 0; i < make->clip.snippets.count; i++)
        traits |= ens_piece_traits(job, make->clip.snippets.items[i].json);
    size_t count = traits & ENS_TRAIT_PROVINCE ? ens_item_count(job->workspace, ENS_ITEM_PIECE) : 0;
    for (size_t i = 0; i < count; i++) {
        ens_item piece = ens_item_at(job->workspace, ENS_ITEM_PIECE, i);
        const ens_json *json = ens_item_json(job->workspace, piece);
        if (ens_is_gathered(job, &make->gathering, piece) || ens_json_get(json, "parent") ||
            ens_json_get(json, "grounded"))
            continue;
        if (ens_is_grounded_by_province(job, piece))
            ens_change_set(job->change, piece, "/grounded", "true");
    }
}

static bool is_left_behind(void *user, ens_item item, const ens_reference *reference,
                           const char *new_id) {
    making *make = user;
    (void)new_id;
    if (ens_is_gathered(make->job, &make->gathering, item)) return false;
    if (!reference->is_peer) return true;
    return ens_job_refuse(make->job, "\"%s\" can only name \"%s\" in the same file: select it too.",
                          ens_item_label(make->job->workspace, item), reference->text);
}

static void replace_with_piece(making *make, const char *name, const char *way, ens_vec3 origin) {
    ens_job *job = make->job;
    for (size_t i = 0; i < make->clip.snippets.count; i++) {
        const ens_snippet *snippet = &make->clip.snippets.items[i];
        ens_change_remove(job->change, snippet->item, "");
        if (snippet->kind == ENS_ITEM_PIECE)
            ens_release_id(job, snippet->kind, ens_snippet_id(snippet));
    }
    const char *id = ens_fresh_id(job, ENS_ITEM_PIECE, name);
    ens_renaming renaming = {.is_of_document = true};
    for (size_t i = 0; i < make->clip.snippets.count; i++) {
        const ens_snippet *snippet = &make->clip.snippets.items[i];
        const char *old_id = ens_snippet_id(snippet);
        if (snippet->kind == ENS_ITEM_LINK || !old_id[0]) continue;
        ens_renaming_add(job, &renaming, snippet->kind, old_id,
                         ens_job_text(job, "%s/%s", id, old_id));
    }
    ens_rewrite_references(job, &renaming, is_left_behind, make);
    ens_log_mentions(job, &renaming);

    const char *parent =
        make->parent ? ens_job_text(job, ", \"parent\": %s", ens_job_quoted(job, make->parent))
                     : "";
    ens_change_add(job->change, ENS_ITEM_PIECE, (ens_item){0},
                   ens_job_text(job, "{ \"id\": %s, \"ensemble\": %s%s, \"at\": %s }",
                                ens_job_quoted(job, id), ens_job_quoted(job, way), parent,
                                ens_job_vec3(job, origin)));
    ens_change_select(job->change, ENS_ITEM_PIECE, id);
}

static void make_ensemble(ens_job *job, const char *name, const char *path) {
    making make = {job, .gathering = ens_gather(job, false)};
    make.clip = ens_clip_of_items(job, leaving_items(&make));
    if (make.clip.snippets.count == 0 || make.clip.snippets.items[0].kind != ENS_ITEM_PIECE) {
        ens_job_refuse(job, "Select the pieces to make an ensemble of.");
        return;
    }
    cut_ties(&make);
    ens_vec3 origin = choose_origin(&make);
    origin =
        (ens_vec3){ens_tidy_number(origin.x), ens_tidy_number(origin.y), ens_tidy_number(origin.z)};
    ens_euler_pose shift = {ens_vec3_scale(origin, -1), .scale = {1, 1, 1}};
    ens_nest_frame frame = ens_frame_enter(NULL, &shift, 1);
    for (size_t i = 0; i < make.clip.snippets.count; i++) {
        ens_snippet *snippet = &make.clip.snippets.items[i];
        if (ens_snippet_follows_frame(job, snippet)) ens_snippet_place(job, snippet, &frame);
    }
    ens_home home = {.folder = job->folder};
    if (make.clip.home.declares_none) home = make.clip.home;
    ens_clip_carry(job, &make.clip, &home);
    ens_buffer text = {.alloc = job->scratch};
    ens_clip_write(job, &make.clip, &home, name, &text);
    ens_change_create_file(job->change, path, ens_buffer_text(&text));
    keep_grounding(&make);
    replace_with_piece(&make, name, ens_job_way_to_ensemble(job, job->folder, path), origin);
}

bool ens_make_ensemble(ens_workspace *workspace, const char *name) {
    ens_job job;
    if (!ens_job_begin(&job, workspace, "Make ensemble")) return false;
    size_t length = name ? strlen(name) : 0;
    if (length > 0 && ens_ends_with_nocase(name, ".json")) length -= strlen(".json");
    name = ens_job_text(&job, "%.*s", (int)length, name ? name : "");
    const char *path = ens_job_locate(&job, job.folder, ens_job_text(&job, "%s.json", name));
    ens_file_info info;
    if (!name[0] || name[0] == '.' || strpbrk(name, "/\\:%")) {
        ens_job_refuse(&job, "Give the ensemble a plain file name, with no folder.");
    } else if (!ens_workspace_path(workspace) && ens_context_count(workspace) == 1) {
        ens_job_refuse(&job, "Save the level first: the new file goes beside it.");
    } else if (ens_file_stat(job.env, path, &info) != ENS_IO_MISSING) {
        ens_job_refuse(&job, "There is a file %s.json already.", name);
    } else if (ens_context_at(workspace, ens_context_count(workspace) - 1).edits_instance) {
        ens_job_refuse(&job, "An instance cannot be taken apart: edit the definition.");
    } else {
        make_ensemble(&job, name, path);
    }
    return ens_job_commit(&job);
}
