/* Putting what a piece nests or generates in its place, as plain entries. */
#include "base/math.h"
#include "base/text.h"
#include "editor/model/commands/clip.h"
#include "editor/model/commands/neighbours.h"
#include "editor/model/commands/pose.h"
#include "format/level.h"
#include "format/shapes.h"

#include <string.h>

/* The contents of one piece: what it nests, what it generates, or its own points and zones. */
typedef struct contents {
    ens_item piece;
    ens_clip clip;
    double scale;
} contents;

typedef struct unpacking {
    ens_job *job;
    ens_home home;
    ENS_ARRAY(contents) contents;
    ens_renaming renaming; /* from "pier/crane" to its new id */
} unpacking;

static bool is_group(const ens_job *job, ens_item piece) {
    return ens_get_bool(ens_item_json(job->workspace, piece), "group", false);
}

/* ---- Overrides ---- */

/* Lays a patch over the one at `field`, so that the result does what both did. */
static void add_patch(ens_job *job, ens_snippet *snippet, const char *field,
                      const ens_json *patch) {
    if (patch->type != ENS_JSON_OBJECT ||
        !ens_json_is(ens_json_find(snippet->json, field), ENS_JSON_OBJECT)) {
        ens_snippet_set(job, snippet, field, ens_job_json(job, patch));
        return;
    }
    ENS_JSON_EACH (member, patch)
        add_patch(job, snippet, ens_job_pointer(job, field, member->key), member);
}

/* One for a piece further down goes to the piece that nests it. A null disables. */
static void pass_override_down(ens_job *job, ens_snippet *snippet, const char *id,
                               const ens_json *patch) {
    const char *field = ens_job_pointer(job, "/overrides", id);
    if (ens_json_is(ens_json_find(snippet->json, field), ENS_JSON_NULL))
        ens_snippet_set(job, snippet, field, "{ \"enabled\": false }");
    if (patch->type == ENS_JSON_NULL) {
        ens_snippet_set(job, snippet, ens_job_pointer(job, field, "enabled"), "false");
    } else {
        add_patch(job, snippet, field, patch);
    }
}

static void apply_overrides(ens_job *job, ens_clip *clip, const ens_json *overrides,
                            bool has_direct_ones) {
    ens_map pieces = {.alloc = job->scratch};
    for (size_t i = clip->snippets.count; i-- > 0;) {
        const ens_snippet *snippet = &clip->snippets.items[i];
        if (snippet->kind == ENS_ITEM_PIECE)
            ens_map_put(&pieces, ens_snippet_id(snippet), (uint32_t)i);
    }
    for (size_t i = 0; ens_json_is(overrides, ENS_JSON_OBJECT) && i < overrides->count; i++) {
        const ens_json *patch = &overrides->items[i];
        uint32_t index = has_direct_ones ? ENS_NONE : ens_map_get(&pieces, patch->key);
        if (index >= clip->snippets.count) continue;
        ens_snippet *snippet = &clip->snippets.items[index];
        if (patch->type == ENS_JSON_NULL) ens_snippet_set(job, snippet, "/enabled", "false");
        ens_snippet_patch(job, snippet, patch);
    }
    for (size_t i = 0; ens_json_is(overrides, ENS_JSON_OBJECT) && i < overrides->count; i++) {
        const ens_json *patch = &overrides->items[i];
        if (ens_map_get(&pieces, patch->key) != ENS_NONE) continue;
        for (const char *slash = strchr(patch->key, '/'); slash; slash = strchr(slash + 1, '/')) {
            uint32_t index = ens_map_get(
                &pieces, ens_job_text(job, "%.*s", (int)(slash - patch->key), patch->key));
            if (index >= clip->snippets.count) continue;
            pass_override_down(job, &clip->snippets.items[index], slash + 1, patch);
            break;
        }
    }
}

/* ---- Reading the contents ---- */

/* `prefix` begins the new ids. */
static void take_contents(unpacking *unpack, contents made, const char *prefix) {
    ens_job *job = unpack->job;
    const char *outer_id = ens_id_of(job, made.piece);
    size_t count = made.clip.snippets.count;
    const char **old_ids = ENS_NEW(&job->arena, const char *, count);
    if (!old_ids) return;
    for (size_t i = 0; i < count; i++) old_ids[i] = ens_snippet_id(&made.clip.snippets.items[i]);
    ens_clip_carry(job, &made.clip, &unpack->home);
    ens_clip_refresh_ids(job, &made.clip, prefix);
    for (size_t i = 0; i < count; i++) {
        const ens_snippet *snippet = &made.clip.snippets.items[i];
        if (snippet->kind == ENS_ITEM_LINK) continue;
        ens_renaming_add(job, &unpack->renaming, snippet->kind,
                         ens_job_text(job, "%s/%s", outer_id, old_ids[i]), ens_snippet_id(snippet));
    }
    ens_job_push(job, &unpack->contents, made);
}

static void take_nested(unpacking *unpack, ens_item piece, const char *name) {
    static const ens_item_kind kinds[] = {ENS_ITEM_PIECE, ENS_ITEM_POINT, ENS_ITEM_ZONE,
                                          ENS_ITEM_PATH, ENS_ITEM_LINK};
    ens_job *job = unpack->job;
    const char *path = ens_job_locate_ensemble(job, job->folder, name);
    const ens_json_doc *doc = ens_job_load(job, path);
    if (!doc || !ens_is_ensemble(&doc->root)) {
        ens_job_refuse(job, "%s is no ensemble that can be read.", path);
        return;
    }
    const char *folder = ens_job_folder_of(job, ens_job_real_path(job, path));
    double scale = ens_get_number(&doc->root, "scale", 1);
    contents made = {piece, {.home = ens_home_of(job, &doc->root, folder)}, scale > 0 ? scale : 1};
    for (size_t i = 0; i < ENS_COUNT(kinds); i++)
        ens_clip_add_list(job, &made.clip, kinds[i], doc, &doc->root);
    apply_overrides(job, &made.clip,
                    ens_json_get(ens_item_json(job->workspace, piece), "overrides"), false);
    take_contents(unpack, made, "");
}

/* The level has run the generator, and has its pieces with their overrides. */
static void take_generated(unpacking *unpack, ens_item piece) {
    ens_job *job = unpack->job;
    const ens_content *content = ens_workspace_level(job->workspace)->content;
    const char *id = ens_id_of(job, piece);
    ens_edit_context context =
        ens_context_at(job->workspace, ens_context_count(job->workspace) - 1);
    const char *prefix = ens_job_text(job, "%s%s/", context.prefix, id);
    contents made = {piece, {.home = ens_own_home(job)}, 1};
    for (size_t i = 0; i < content->piece_count; i++) {
        const ens_content_piece *generated = &content->pieces[i];
        const ens_instance *instance = generated->instance;
        if (!generated->id || !instance->outer || instance->doc != instance->outer->doc ||
            !ens_same(instance->prefix, prefix))
            continue;
        ens_snippet snippet = ens_snippet_of(job, ENS_ITEM_PIECE, NULL, generated->source);
        const char *library = ens_get_string(snippet.json, "library", NULL);
        const char *mesh = ens_get_string(snippet.json, "mesh", "");
        if (library && !ens_must_name_kit(job, &made.clip.home, mesh, library))
            ens_snippet_set(job, &snippet, "/library", NULL);
        ens_job_push(job, &made.clip.snippets, snippet);
    }
    if (made.clip.snippets.count == 0) ens_job_refuse(job, "\"%s\" makes no pieces.", id);
    apply_overrides(job, &made.clip,
                    ens_json_get(ens_item_json(job->workspace, piece), "overrides"), true);
    take_contents(unpack, made, ens_job_text(job, "%s-", id));
}

static void take_piece(unpacking *unpack, ens_item piece) {
    ens_job *job = unpack->job;
    const ens_json *json = ens_item_json(job->workspace, piece);
    const char *name = ens_get_string(json, "ensemble", NULL);
    if (!ens_get_bool(json, "enabled", true)) {
        ens_job_refuse(job, "\"%s\" is switched off.", ens_item_label(job->workspace, piece));
        return;
    }
    if (name) take_nested(unpack, piece, name);
    if (ens_piece_traits(job, json) & ENS_TRAIT_GENERATOR) take_generated(unpack, piece);
    if (is_group(job, piece)) return;
    contents own = {piece, {.home = ens_own_home(job)}, 1};
    ens_clip_add_list(job, &own.clip, ENS_ITEM_POINT, NULL, json);
    ens_clip_add_list(job, &own.clip, ENS_ITEM_ZONE, NULL, json);
    take_contents(unpack, own, "");
}

/* ---- Putting them in place ---- */

static void place_contents(unpacking *unpack, contents *made) {
    ens_job *job = unpack->job;
    const ens_json *json = ens_item_json(job->workspace, made->piece);
    bool stays = is_group(job, made->piece);
    ens_euler_pose pose = ens_written_pose(ENS_ITEM_PIECE, json), none = {.scale = {1, 1, 1}};
    ens_nest_frame frame = ens_frame_enter(NULL, stays ? &none : &pose, made->scale);
    /* Points, zones and paths of the document have no parent. */
    ens_mat4 outer = ens_written_frame(job, made->piece);
    ens_nest_frame above = ens_frame_of(&outer);
    ens_nest_frame loose =
        ens_frame_enter(ens_json_get(json, "parent") ? &above : NULL, &pose, made->scale);

    const char *parent = stays ? ens_id_of(job, made->piece) : ens_get_string(json, "parent", NULL);
    const char *renamed =
        parent ? ens_renamed(job, &unpack->renaming, ENS_ITEM_PIECE, ENS_ITEM_PIECE, parent) : NULL;
    bool grounds = !stays && ens_get_bool(json, "grounded", false);
    for (size_t i = 0; i < made->clip.snippets.count; i++) {
        ens_snippet *snippet = &made->clip.snippets.items[i];
        bool is_piece = snippet->kind == ENS_ITEM_PIECE;
        if (ens_snippet_follows_frame(job, snippet))
            ens_snippet_place(job, snippet, is_piece ? &frame : &loose);
        if (!is_piece || ens_json_get(snippet->json, "parent")) continue;
        if (parent) ens_snippet_set_string(job, snippet, "/parent", renamed ? renamed : parent);
        if (grounds && !ens_json_get(snippet->json, "grounded") &&
            !(ens_piece_traits(job, snippet->json) & ENS_TRAIT_WORLD_WIDE))
            ens_snippet_set(job, snippet, "/grounded", "true");
    }
}

/* A province grounds the pieces of its own document, so those that it joins must now opt out. */
static void keep_off_province(ens_job *job, const ens_json *province, const ens_json *footprint) {
    ens_euler_pose pose = ens_written_pose(ENS_ITEM_PIECE, province);
    ens_mat4 inverse = ens_mat4_from_degrees(pose.at, pose.rot, pose.scale);
    if (ens_json_get(province, "parent") || !ens_mat4_invert_affine(&inverse, &inverse)) return;
    for (size_t i = 0, count = ens_item_count(job->workspace, ENS_ITEM_PIECE); i < count; i++) {
        ens_item piece = ens_item_at(job->workspace, ENS_ITEM_PIECE, i);
        const ens_json *json = ens_item_json(job->workspace, piece);
        ens_vec3 at = ens_mat4_point(&inverse, ens_written_pose(piece.kind, json).at);
        if (ens_footprint_reach(footprint, at.x, at.z) > 1 || ens_json_get(json, "parent") ||
            ens_json_get(json, "grounded") || ens_item_has_inside(job->workspace, piece) ||
            (ens_piece_traits(job, json) & ENS_TRAIT_WORLD_WIDE) ||
            ens_is_grounded_by_province(job, piece))
            continue;
        ens_change_set(job->change, piece, "/grounded", "false");
    }
}

static void keep_off_provinces(ens_job *job, const ens_clip *clip) {
    for (size_t i = 0; i < clip->snippets.count; i++) {
        const ens_json *piece = clip->snippets.items[i].json;
        const ens_json *features = ens_json_get(piece, "features");
        ENS_JSON_EACH (settings, features) {
            const ens_json *footprint = ens_json_get(settings, "footprint");
            const ens_entry *entry =
                footprint && settings->key && !ens_footprint_fault(footprint)
                    ? ens_registry_find(job->registry, ENS_FEATURES, settings->key)
                    : NULL;
            if (entry && (entry->traits & ENS_TRAIT_PROVINCE))
                keep_off_province(job, piece, footprint);
        }
    }
}

/* A group stays, as the plain parent of what it brought. */
static void empty_group(ens_job *job, ens_item piece) {
    static const char *const fields[] = {"/ensemble", "/overrides", "/group"};
    const ens_json *json = ens_item_json(job->workspace, piece);
    for (size_t i = 0; i < ENS_COUNT(fields); i++) {
        if (ens_json_find(json, fields[i])) ens_change_remove(job->change, piece, fields[i]);
    }
    const ens_json *given = ens_role_features(job->workspace, json);
    const ens_table *features = &job->registry->tables[ENS_FEATURES];
    for (size_t i = 0; i < features->entries.count; i++) {
        const ens_entry *entry = &features->entries.items[i];
        const char *field = ens_job_pointer(job, "/features", entry->name);
        if (!entry->generator.expand) continue;
        if (ens_json_get(given, entry->name)) {
            ens_change_set(job->change, piece, field, "false");
        } else if (ens_json_find(json, field)) {
            ens_change_remove(job->change, piece, field);
        }
    }
}

static bool can_unpack(const ens_job *job, ens_item item) {
    return item.kind == ENS_ITEM_PIECE && ens_is_selected(job->workspace, item) &&
           ens_item_has_inside(job->workspace, item);
}

static bool is_kept(void *job, ens_item item, const ens_reference *reference, const char *new_id) {
    (void)new_id;
    return !can_unpack(job, item) || (is_group(job, item) && !reference->is_peer);
}

static bool refuse_peer(void *user, ens_item item, const ens_reference *reference,
                        const char *new_id) {
    ens_job *job = user;
    (void)new_id;
    if (!reference->is_peer || can_unpack(job, item)) return false;
    return ens_job_refuse(job, "\"%s\" depends on \"%s\": unpack them together.",
                          ens_item_label(job->workspace, item), reference->text);
}

bool ens_unpack(ens_workspace *workspace) {
    ens_job job;
    if (!ens_job_begin(&job, workspace, "Unpack")) return false;
    unpacking unpack = {&job, ens_own_home(&job), .renaming.is_of_document = true};
    ens_item_list selection = ens_selection(workspace);
    ens_renaming unpacked = {.is_of_document = true};
    for (size_t i = 0; i < selection.count; i++) {
        ens_item piece = selection.items[i];
        if (!can_unpack(&job, piece)) continue;
        const char *id = ens_id_of(&job, piece);
        ens_renaming_add(&job, &unpacked, ENS_ITEM_PIECE, id, id);
        if (is_group(&job, piece)) {
            empty_group(&job, piece);
            ens_change_select(job.change, ENS_ITEM_PIECE, id);
        } else {
            ens_release_id(&job, ENS_ITEM_PIECE, id);
            ens_change_remove(job.change, piece, "");
        }
    }
    if (unpacked.new_ids.count == 0)
        ens_job_refuse(&job, "Select a nested ensemble or a generator to unpack.");
    ens_rewrite_references(&job, &unpacked, refuse_peer, &job);
    for (size_t i = 0; i < selection.count && !job.is_refused; i++) {
        if (can_unpack(&job, selection.items[i])) take_piece(&unpack, selection.items[i]);
    }
    ens_declare_kits(&job, &unpack.home);
    for (size_t i = 0; i < unpack.contents.count; i++) {
        place_contents(&unpack, &unpack.contents.items[i]);
        keep_off_provinces(&job, &unpack.contents.items[i].clip);
        ens_clip_insert(&job, &unpack.contents.items[i].clip);
    }
    ens_rewrite_references(&job, &unpack.renaming, is_kept, &job);
    ens_log_mentions(&job, &unpack.renaming);
    return ens_job_commit(&job);
}
