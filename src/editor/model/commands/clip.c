#include "editor/model/commands/clip.h"

#include "base/path.h"
#include "base/text.h"
#include "editor/model/files.h"
#include "json/layout.h"

#include <string.h>

/* The document's text, read anew, if there may be comments in it to keep. */
static const ens_json_doc *commented_document(ens_job *job) {
    size_t size = 0;
    const char *text = ens_workspace_text(job->workspace, &size);
    for (const char *at = text; at && (at = memchr(at, '/', size - (size_t)(at - text))); at++) {
        if (at[1] == '*' || (at[1] == '/' && (at == text || at[-1] != ':')))
            return ens_job_parse(job, text, size, NULL);
    }
    return NULL;
}

ens_clip ens_clip_of_items(ens_job *job, ens_item_list items) {
    ens_clip clip = {.home = ens_own_home(job)};
    const ens_json_doc *doc = commented_document(job);
    for (size_t i = 0; i < items.count; i++) {
        ens_item item = items.items[i];
        const ens_json *json = ens_item_json(job->workspace, item);
        const ens_json *owner = doc && !item.owner ? &doc->root : NULL;
        if (item.kind == ENS_ITEM_PREVIEW) owner = ens_json_get(owner, "preview");
        const ens_json *written = ens_json_at(ens_json_get(owner, ens_list_name(item.kind)),
                                              ens_item_index(job->workspace, item));
        ens_snippet snippet = written && ens_json_equal(written, json)
                                  ? ens_snippet_of(job, item.kind, doc, written)
                                  : ens_snippet_of(job, item.kind, NULL, json);
        snippet.item = item;
        if (item.owner) snippet.owner = ens_item_parent(job->workspace, item);
        if (ens_json_is(json, ENS_JSON_OBJECT)) ens_job_push(job, &clip.snippets, snippet);
    }
    return clip;
}

void ens_clip_add_list(ens_job *job, ens_clip *clip, ens_item_kind kind, const ens_json_doc *doc,
                       const ens_json *owner) {
    const ens_json *entries = ens_json_get(owner, ens_list_name(kind));
    ENS_JSON_EACH (entry, entries) {
        if (entry->type == ENS_JSON_OBJECT)
            ens_job_push(job, &clip->snippets, ens_snippet_of(job, kind, doc, entry));
    }
}

/* ---- Carrying ---- */

typedef struct carrier {
    ens_job *job;
    const ens_home *from;
    ens_home *to;
    const char **taken_names; /* by the kits of `from` */
    bool writes;              /* the first pass only takes libraries, since names depend on all */
} carrier;

static const char *take_kit(carrier *carry, const ens_kit_use *kit) {
    const char **name = &carry->taken_names[kit - carry->from->kits.items];
    if (!*name) *name = ens_home_take(carry->job, carry->to, kit);
    return *name;
}

static void carry_mesh(carrier *carry, ens_snippet *snippet, const ens_reference *mesh) {
    ens_job *job = carry->job;
    const ens_kit_use *kit = mesh->library ? ens_kit_named(carry->from, mesh->library) : NULL;
    if (!kit) kit = ens_kit_with_mesh(job, carry->from, mesh->text);
    /* It may be in any library that cannot be read now. */
    for (size_t i = 0; !kit && i < carry->from->kits.count; i++) {
        ens_kit_use *unread = &carry->from->kits.items[i];
        if (ens_kit_listing(job, unread)->state != ENS_LIBRARY_LISTED) take_kit(carry, unread);
    }
    const char *name = kit ? take_kit(carry, kit) : NULL;
    if (name && carry->writes && mesh->library_field &&
        (mesh->library || ens_must_name_kit(job, carry->to, mesh->text, name)))
        ens_snippet_set_string(job, snippet, mesh->library_field, name);
}

static void carry_tile_set(carrier *carry, ens_snippet *snippet, const ens_reference *set) {
    ens_job *job = carry->job;
    const char *bare, *ignored;
    const ens_kit_use *kit = ens_kit_with_set(job, carry->from, set->text, &bare);
    const char *name = kit ? take_kit(carry, kit) : NULL;
    if (name && carry->writes &&
        ens_kit_with_set(job, carry->to, set->text, &ignored) != ens_kit_named(carry->to, name))
        ens_snippet_set_string(job, snippet, set->field, ens_job_text(job, "%s/%s", name, bare));
}

static void carry_path(carrier *carry, ens_snippet *snippet, const ens_reference *file) {
    ens_job *job = carry->job;
    const char *folder = carry->from->folder, *way = NULL;
    if (!carry->writes || ens_url_scheme_length(file->text) > 0) return;
    if (ens_same(folder, carry->to->folder) && !ens_path_is_absolute(file->text)) return;
    if (file->names == ENS_NAMES_ENSEMBLE) {
        way = ens_job_way_to_ensemble(job, carry->to->folder,
                                      ens_job_locate_ensemble(job, folder, file->text));
    } else {
        const char *path = ens_job_locate(job, folder, file->text);
        ens_file_info info;
        if (ens_file_stat(job->env, path, &info) == ENS_IO_OK && info.kind == ENS_FILE_REGULAR)
            way = ens_job_way_to(job, carry->to->folder, path);
    }
    if (way) ens_snippet_set_string(job, snippet, file->field, way);
}

void ens_clip_carry(ens_job *job, ens_clip *clip, ens_home *home) {
    carrier carry = {job, &clip->home, home,
                     .taken_names = ENS_NEW(&job->arena, const char *, clip->home.kits.count)};
    ens_references *found = ENS_NEW(&job->arena, ens_references, clip->snippets.count);
    for (int pass = 0; !job->arena.failed && pass < 2; pass++) {
        carry.writes = pass == 1;
        for (size_t i = 0; i < clip->snippets.count; i++) {
            ens_snippet *snippet = &clip->snippets.items[i];
            if (pass == 0) found[i] = ens_references_of(job, snippet->kind, snippet->json);
            for (size_t j = 0; j < found[i].count; j++) {
                const ens_reference *reference = &found[i].items[j];
                if (reference->names == ENS_NAMES_MESH) carry_mesh(&carry, snippet, reference);
                if (reference->names == ENS_NAMES_TILE_SET)
                    carry_tile_set(&carry, snippet, reference);
                if (reference->names >= ENS_NAMES_ENSEMBLE) carry_path(&carry, snippet, reference);
            }
        }
    }
}

/* ---- Inserting ---- */

static const char *owner_prefix(ens_job *job, const ens_snippet *snippet) {
    if (snippet->owner.kind == ENS_NO_ITEM) return "";
    return ens_job_text(job, "%s/", ens_id_of(job, snippet->owner));
}

static const char *wanted_id(const ens_snippet *snippet) {
    static const char *const sources[] = {"id", "mesh", "ensemble", "kind"};
    for (size_t i = 0; i < ENS_COUNT(sources); i++) {
        const char *text = ens_get_string(snippet->json, sources[i], "");
        if (i > 0) text = ens_path_name(text);
        if (text[0]) return text;
    }
    return "piece";
}

void ens_clip_refresh_ids(ens_job *job, ens_clip *clip, const char *prefix) {
    /* Copies of the document's own entries keep naming those that stay behind. */
    ens_renaming renaming = {.is_of_document = clip->snippets.count > 0 &&
                                               clip->snippets.items[0].item.kind != ENS_NO_ITEM};
    for (size_t i = 0; i < clip->snippets.count; i++) {
        ens_snippet *snippet = &clip->snippets.items[i];
        if (snippet->kind == ENS_ITEM_LINK) continue;
        const char *owner = owner_prefix(job, snippet);
        const char *id = ens_fresh_id(
            job, snippet->kind, ens_job_text(job, "%s%s%s", owner, prefix, wanted_id(snippet)));
        if (job->arena.failed) return;
        ens_renaming_add(job, &renaming, snippet->kind,
                         ens_job_text(job, "%s%s", owner, ens_snippet_id(snippet)), id);
        ens_snippet_set_string(job, snippet, "/id", id + strlen(owner));
    }
    for (size_t i = 0; i < clip->snippets.count; i++) {
        ens_snippet *snippet = &clip->snippets.items[i];
        ens_references found = ens_references_of(job, snippet->kind, snippet->json);
        for (size_t j = 0; j < found.count; j++) {
            const ens_reference *reference = &found.items[j];
            if (reference->names != ENS_NAMES_ITEM) continue;
            const char *id =
                ens_renamed(job, &renaming, snippet->kind, reference->target, reference->text);
            if (id) ens_snippet_set_string(job, snippet, reference->field, id);
        }
    }
}

void ens_clip_insert(ens_job *job, const ens_clip *clip) {
    ens_map pieces = {.alloc = job->scratch};
    for (size_t i = 0; i < clip->snippets.count; i++) {
        const ens_snippet *snippet = &clip->snippets.items[i];
        if (snippet->kind <= ENS_ITEM_PREVIEW) ens_map_put(&pieces, ens_snippet_id(snippet), 0);
    }
    for (size_t i = 0; i < clip->snippets.count; i++) {
        const ens_snippet *snippet = &clip->snippets.items[i];
        ens_change_add(job->change, snippet->kind, snippet->owner, ens_snippet_text(job, snippet));
        const char *parent = ens_get_string(snippet->json, "parent", NULL);
        if (snippet->kind == ENS_ITEM_LINK || (parent && ens_map_get(&pieces, parent) != ENS_NONE))
            continue;
        ens_change_select(
            job->change, snippet->kind,
            ens_job_text(job, "%s%s", owner_prefix(job, snippet), ens_snippet_id(snippet)));
    }
}

/* ---- Writing ---- */

static void write_list(ens_job *job, const ens_clip *clip, ens_item_kind kind, ens_buffer *text) {
    const char *opening = kind == ENS_ITEM_PREVIEW ? "\"preview\": { " : "";
    size_t count = 0;
    for (size_t i = 0; i < clip->snippets.count; i++) {
        const ens_snippet *snippet = &clip->snippets.items[i];
        if (snippet->kind != kind) continue;
        if (count++ == 0) ens_buffer_format(text, ",\n%s\"%s\": [\n", opening, ens_list_name(kind));
        ens_buffer_format(text, "%s,\n", ens_snippet_text(job, snippet));
    }
    if (count > 0) ens_buffer_add_string(text, opening[0] ? "] }" : "]");
    if (count == 0 && kind == ENS_ITEM_PIECE) ens_buffer_add_string(text, ",\n\"pieces\": []");
}

void ens_clip_write(ens_job *job, const ens_clip *clip, const ens_home *home, const char *name,
                    ens_buffer *text) {
    static const ens_item_kind kinds[] = {ENS_ITEM_PIECE, ENS_ITEM_LINK, ENS_ITEM_POINT,
                                          ENS_ITEM_ZONE,  ENS_ITEM_PATH, ENS_ITEM_PREVIEW};
    ens_buffer rough = {.alloc = job->scratch};
    ens_buffer_format(&rough, "{\n\"name\": %s", ens_job_quoted(job, name));
    for (size_t i = 0; !home->declares_none && i < home->kits.count; i++) {
        ens_buffer_format(&rough, "%s%s%s", i == 0 ? ",\n\"libraries\": [" : ", ",
                          ens_kit_entry(job, home, &home->kits.items[i]),
                          i + 1 == home->kits.count ? "]" : "");
    }
    for (size_t i = 0; i < ENS_COUNT(kinds); i++) write_list(job, clip, kinds[i], &rough);
    ens_buffer_add_string(&rough, "\n}\n");
    const ens_json_doc *doc = ens_job_parse(job, ens_buffer_text(&rough), rough.size, NULL);
    if (doc) ens_json_lay_out(doc, text);
    job->arena.failed |= text->failed;
    if (!doc) ens_job_refuse(job, "The selection is too large or too deep to be written.");
}
