#include "editor/model/commands/snippet.h"

#include "base/math.h"
#include "base/text.h"
#include "editor/model/commands/pose.h"
#include "editor/model/commands/references.h"
#include "json/edit.h"

#include <string.h>

static bool has_comment(const ens_json_doc *doc, size_t start, size_t end) {
    for (size_t at = start; at < end; at++) {
        if (doc->text.bytes[at] == '/') return true;
        if (doc->text.bytes[at] != '"') continue;
        at = ens_json_end(doc, &(ens_json){.start = (uint32_t)at, .type = ENS_JSON_STRING}) - 1;
    }
    return false;
}

/* Its further lines lose the indentation of its first. */
static const char *lifted_text(ens_job *job, const char *text, size_t start, size_t end) {
    size_t line = start;
    while (line > 0 && text[line - 1] != '\n') line--;
    size_t indent = strspn(text + line, " \t");
    ens_buffer out = {.alloc = job->scratch};
    for (size_t at = start; at < end;) {
        char character = text[at++];
        if (character != '\r' || text[at] != '\n') ens_buffer_add_char(&out, character);
        size_t blanks = character == '\n' ? strspn(text + at, " \t") : 0;
        at += blanks < indent ? blanks : indent;
    }
    return ens_buffer_text(&out);
}

ens_snippet ens_snippet_of(ens_job *job, ens_item_kind kind, const ens_json_doc *doc,
                           const ens_json *json) {
    ens_snippet snippet = {kind, .json = json};
    size_t end = doc && json ? ens_json_end(doc, json) : 0;
    if (end > 0 && has_comment(doc, json->start, end))
        snippet.text = lifted_text(job, doc->text.bytes, json->start, end);
    return snippet;
}

const char *ens_snippet_text(ens_job *job, const ens_snippet *snippet) {
    return snippet->text ? snippet->text : ens_job_json(job, snippet->json);
}

/* ---- Editing ---- */

static size_t rank_of(const char *key) {
    static const char *const order[] = {"id",  "mesh",   "ensemble", "library",  "parent", "at",
                                        "rot", "facing", "scale",    "grounded", "enabled"};
    size_t rank = 0;
    while (rank < ENS_COUNT(order) && !ens_same(order[rank], key)) rank++;
    return rank;
}

/* Moves the last member up, to follow the last of those that usually come before it. */
static void put_in_place(ens_json *members, size_t count) {
    ens_json added = members[count - 1];
    size_t at = count - 1;
    while (at > 0 && rank_of(members[at - 1].key) > rank_of(added.key)) at--;
    memmove(members + at + 1, members + at, (count - 1 - at) * sizeof *members);
    members[at] = added;
}

/* `steps` is what a pointer has left after the last value that is there. */
static const char *wrapped(ens_job *job, const char *steps, const char *json) {
    if (!steps[0]) return json;
    ens_buffer key = {.alloc = job->scratch};
    for (steps++; *steps && *steps != '/'; steps++) {
        bool is_escape = *steps == '~' && steps[1];
        steps += is_escape;
        ens_buffer_add_char(&key, (char)(!is_escape ? *steps : *steps == '1' ? '/' : '~'));
    }
    return ens_job_text(job, "{ %s: %s }", ens_job_quoted(job, ens_buffer_text(&key)),
                        wrapped(job, steps, json));
}

static ens_edit edit_for(ens_job *job, const ens_json *root, const char *field, const char *json) {
    if (!json) return (ens_edit){ENS_EDIT_REMOVE, field, NULL};
    const char *rest = field;
    for (const ens_json *next; (next = ens_json_step(root, &rest));) root = next;
    if (rest[0] && root->type == ENS_JSON_OBJECT) rest += 1 + strcspn(rest + 1, "/");
    return (ens_edit){ENS_EDIT_SET, ens_job_text(job, "%.*s", (int)(rest - field), field),
                      wrapped(job, rest, json)};
}

void ens_snippet_set(ens_job *job, ens_snippet *snippet, const char *field, const char *json) {
    if (!ens_json_is(snippet->json, ENS_JSON_OBJECT) || job->arena.failed) return;
    if (!json && !ens_json_find(snippet->json, field)) return;
    const ens_allocator *alloc = &job->env->alloc;
    const char *text = ens_snippet_text(job, snippet);
    ens_edit edit = edit_for(job, snippet->json, field, json);
    ens_report problems = {.alloc = *alloc};
    ens_buffer edited = {.alloc = *alloc};
    ens_json_doc *before = ens_json_parse(alloc, "", text, strlen(text), &problems), *after = NULL;
    if (before && ens_json_edit(before, &edit, 1, &edited, &problems))
        after = ens_json_parse(alloc, "", edited.bytes, edited.size, &problems);
    const ens_json *result = after ? ens_json_copy(&job->arena, &after->root) : NULL;
    if (result) {
        if (result->count > snippet->json->count)
            put_in_place((ens_json *)result->items, result->count);
        snippet->json = result;
        if (snippet->text) snippet->text = ens_job_text(job, "%s", edited.bytes);
    } else {
        job->arena.failed |= problems.out_of_memory;
        ens_job_refuse(job, "%s", problems.count > 0 ? problems.problems[0].message : "");
    }
    ens_json_free(before);
    ens_json_free(after);
    ens_buffer_free(&edited);
    ens_report_free(&problems);
}

void ens_snippet_set_string(ens_job *job, ens_snippet *snippet, const char *field,
                            const char *text) {
    if (!ens_same(ens_as_string(ens_json_find(snippet->json, field), NULL), text))
        ens_snippet_set(job, snippet, field, ens_job_quoted(job, text));
}

static void patch_at(ens_job *job, ens_snippet *snippet, const char *field, const ens_json *patch) {
    if (patch->type != ENS_JSON_OBJECT) {
        ens_snippet_set(job, snippet, field,
                        patch->type == ENS_JSON_NULL ? NULL : ens_job_json(job, patch));
        return;
    }
    if (!ens_json_is(ens_json_find(snippet->json, field), ENS_JSON_OBJECT))
        ens_snippet_set(job, snippet, field, "{}");
    ENS_JSON_EACH (member, patch)
        patch_at(job, snippet, ens_job_pointer(job, field, member->key), member);
}

void ens_snippet_patch(ens_job *job, ens_snippet *snippet, const ens_json *patch) {
    if (ens_json_is(patch, ENS_JSON_OBJECT)) patch_at(job, snippet, "", patch);
}

/* ---- Poses ---- */

typedef struct posed_snippet {
    ens_job *job;
    ens_snippet *snippet;
} posed_snippet;

static void set_snippet_field(void *user, const char *field, const char *json) {
    const posed_snippet *posed = user;
    ens_snippet_set(posed->job, posed->snippet, field, json);
}

bool ens_snippet_follows_frame(ens_job *job, const ens_snippet *snippet) {
    if (snippet->kind > ENS_ITEM_PREVIEW) return snippet->kind != ENS_ITEM_LINK;
    unsigned traits = ens_piece_traits(job, snippet->json);
    bool vanishes = (ens_json_get(snippet->json, "ensemble") || (traits & ENS_TRAIT_GENERATOR)) &&
                    !ens_get_bool(snippet->json, "group", false);
    return !ens_json_get(snippet->json, "parent") && (vanishes || !(traits & ENS_TRAIT_DIRECTION));
}

void ens_snippet_place(ens_job *job, ens_snippet *snippet, const ens_nest_frame *frame) {
    ens_mat4 matrix = frame->matrix;
    if (snippet->kind != ENS_ITEM_PATH) {
        ens_euler_pose pose = ens_written_pose(snippet->kind, snippet->json);
        ens_frame_place(frame, &pose);
        double most = fmax(fabs(pose.scale.x), fmax(fabs(pose.scale.y), fabs(pose.scale.z)));
        if (snippet->kind == ENS_ITEM_ZONE && ens_json_get(snippet->json, "radius"))
            pose.scale = (ens_vec3){most, most, most};
        matrix = ens_mat4_from_degrees(pose.at, pose.rot, pose.scale);
    }
    ens_pose_fields(job, snippet->kind, snippet->json, &matrix, set_snippet_field,
                    &(posed_snippet){job, snippet});
}
