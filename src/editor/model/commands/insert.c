/* Writing a thing of the palette as an entry of a document. */
#include "base/math.h"
#include "base/path.h"
#include "base/text.h"
#include "editor/model/commands/libraries.h"
#include "editor/model/commands/neighbours.h"
#include "editor/model/commands/pose.h"
#include "editor/model/commands/tiles.h"
#include "format/level.h"

#include <string.h>

static const ens_vec3 zeros = {0, 0, 0};

static ens_item_kind kind_of_thing(const ens_thing *thing) {
    if (thing->kind == ENS_THING_POINT) return ENS_ITEM_POINT;
    if (thing->kind == ENS_THING_ZONE) return ENS_ITEM_ZONE;
    return thing->kind == ENS_THING_PATH ? ENS_ITEM_PATH : ENS_ITEM_PIECE;
}

/* Each of these gives members, with a comma before each. */

static const char *member(ens_job *job, const char *key, const char *json) {
    return ens_job_text(job, ", %s: %s", ens_job_quoted(job, key), json);
}

static const char *text_member(ens_job *job, const char *key, const char *text) {
    return member(job, key, ens_job_quoted(job, text));
}

static const char *unless_zero(ens_job *job, const char *key, ens_vec3 value) {
    const char *json = ens_job_vec3(job, value);
    return ens_same(json, "[0, 0, 0]") ? "" : member(job, key, json);
}

static const char *pose_members(ens_job *job, ens_vec3 at, ens_vec3 rot) {
    return ens_job_text(job, "%s%s", member(job, "at", ens_job_vec3(job, at)),
                        unless_zero(job, "rot", rot));
}

static const char *object_of(ens_job *job, const char *members) {
    return members[0] ? ens_job_text(job, "{%s }", members + 1) : "{}";
}

static const char *feature_member(ens_job *job, const char *name, const char *settings) {
    return member(job, "features", object_of(job, member(job, name, object_of(job, settings))));
}

/* ---- Pieces ---- */

static const char *mesh_members(ens_job *job, const ens_home *home, const ens_thing *thing) {
    bool names_library = ens_must_name_kit(job, home, thing->name, thing->library);
    return ens_job_text(job, "%s%s", text_member(job, "mesh", thing->name),
                        names_library ? text_member(job, "library", thing->library) : "");
}

static const char *ensemble_member(ens_job *job, const ens_thing *thing) {
    ens_map seen = {.alloc = job->scratch};
    if (job->change && ens_would_hold_itself(job, thing->path, &seen))
        ens_job_refuse(job, "An ensemble cannot hold itself, and \"%s\" holds this one.",
                       thing->name);
    return text_member(job, "ensemble", ens_job_way_to_ensemble(job, job->folder, thing->path));
}

/* The first mesh whose name starts with the word; NULL if there is none. */
static const char *mesh_with_word(ens_job *job, const ens_home *home, const char *word,
                                  const char **library) {
    for (size_t i = 0; i < home->kits.count; i++) {
        const ens_library *listing = ens_kit_listing(job, &home->kits.items[i]);
        for (size_t j = 0; j < listing->entries.count; j++) {
            const ens_library_entry *entry = &listing->entries.items[j];
            if (!entry->is_listed || !ens_starts_with_nocase(ens_path_name(entry->name), word))
                continue;
            *library = home->kits.items[i].name;
            return entry->name;
        }
    }
    return NULL;
}

/* A setting that must hold a mesh, or a list of them, starts with one that the utility likes. */
static const char *starting_mesh(ens_job *job, const ens_home *home, const ens_json *utility,
                                 const ens_json *property) {
    const ens_json *items = ens_json_get(property, "items"), *schema = items ? items : property;
    if (!ens_same(ens_get_string(schema, "x-widget", NULL), "mesh")) return "";
    const ens_json *words = ens_json_get(utility, "meshes");
    const char *mesh = NULL, *library = NULL;
    for (size_t i = 0; !mesh && i <= ens_json_count(words); i++)
        mesh = mesh_with_word(job, home, ens_as_string(ens_json_at(words, i), ""), &library);
    if (!mesh) {
        if (job->change) ens_job_refuse(job, "This needs a mesh: add a library first.");
        return "";
    }
    const char *json = ens_job_quoted(job, mesh);
    const char *setting = ens_get_string(schema, "x-library-setting", NULL);
    bool names_library = setting && ens_must_name_kit(job, home, mesh, library);
    return ens_job_text(job, "%s%s",
                        member(job, property->key, items ? ens_job_text(job, "[%s]", json) : json),
                        names_library ? text_member(job, setting, library) : "");
}

static const char *utility_members(ens_job *job, const ens_home *home, const ens_thing *thing,
                                   ens_vec3 at, ens_vec3 rot) {
    const ens_entry *entry = ens_registry_find(job->registry, ENS_FEATURES, thing->name);
    const ens_json *schema = entry ? entry->json : NULL;
    const ens_json *utility = ens_json_get(schema, "x-utility");
    const ens_json *given = ens_json_get(utility, "settings");
    const ens_json *required = ens_json_get(schema, "required");
    const char *settings = "";
    ENS_JSON_EACH (name, required) {
        const char *key = ens_as_string(name, "");
        const ens_json *property = ens_json_get(ens_json_get(schema, "properties"), key);
        if (!ens_json_get(given, key))
            settings =
                ens_job_text(job, "%s%s", settings, starting_mesh(job, home, utility, property));
    }
    for (size_t i = 0; ens_json_is(given, ENS_JSON_OBJECT) && i < given->count; i++) {
        const ens_json *setting = &given->items[i];
        settings = ens_job_text(job, "%s%s", settings,
                                member(job, setting->key, ens_job_json(job, setting)));
    }
    at = ens_get_vec3(utility, "at", ens_vec3_add(at, ens_get_vec3(utility, "offset", zeros)));
    if (entry && (entry->traits & (ENS_TRAIT_WORLD_WIDE | ENS_TRAIT_DIRECTION))) rot = zeros;
    return ens_job_text(job, "%s%s", pose_members(job, at, rot),
                        feature_member(job, thing->name, settings));
}

/* A set with walls starts as a room, and any other as a strip. */
static const char *tile_set_member(ens_job *job, const ens_home *home, const ens_thing *thing) {
    const ens_entry *entry = ens_tile_feature(job->registry);
    if (!entry) {
        ens_job_refuse(job, "No registered feature lays tiles.");
        return "";
    }
    const char *name;
    ens_kit_use *kit = ens_kit_with_set(job, home, thing->name, &name);
    const ens_json *set = kit ? ens_json_get(ens_kit_tile_sets(job, kit), name) : NULL;
    const char *area = ens_json_get(set, "edges") ? "[[-1, -1, 3, 3]]" : "[[-1, 0, 3, 1]]";
    return feature_member(
        job, entry->name,
        ens_job_text(job, "%s%s", text_member(job, ens_tile_setting(entry, "set"), thing->name),
                     member(job, ens_tile_setting(entry, "area"), area)));
}

/* ---- Points, zones and paths ---- */

static const char *marker_members(ens_job *job, const ens_thing *thing, ens_vec3 at, ens_vec3 rot) {
    bool is_point = thing->kind == ENS_THING_POINT;
    bool is_plain =
        ens_same(thing->name, is_point ? "point" : "zone") &&
        !ens_registry_find(job->registry, is_point ? ENS_POINT_KINDS : ENS_ZONE_KINDS, thing->name);
    return ens_job_text(job, "%s%s%s", member(job, "at", ens_job_vec3(job, at)),
                        is_point ? unless_zero(job, "facing", rot) : member(job, "radius", "2"),
                        is_plain ? "" : text_member(job, "kind", thing->name));
}

static const char *path_member(ens_job *job, ens_vec3 at, ens_vec3 rot) {
    ens_mat4 matrix = ens_mat4_from_degrees(at, rot, (ens_vec3){1, 1, 1});
    return member(job, "points",
                  ens_job_text(job, "[%s, %s]", ens_job_vec3(job, at),
                               ens_job_vec3(job, ens_mat4_point(&matrix, (ens_vec3){4, 0, 0}))));
}

/* ---- Any of them ---- */

static const char *entry_of_thing(ens_job *job, const ens_thing *thing, const char *id, ens_vec3 at,
                                  ens_vec3 rot) {
    ens_home home = ens_own_home(job);
    const char *before = "", *pose = "", *after = "";
    switch (thing->kind) {
    case ENS_THING_MESH:
    case ENS_THING_ENSEMBLE:
        before = thing->kind == ENS_THING_MESH ? mesh_members(job, &home, thing)
                                               : ensemble_member(job, thing);
        pose = pose_members(job, at, rot);
        break;
    case ENS_THING_TILE_SET:
        pose = pose_members(job, at, rot);
        after = tile_set_member(job, &home, thing);
        break;
    case ENS_THING_FEATURE: after = utility_members(job, &home, thing, at, rot); break;
    case ENS_THING_POINT:
    case ENS_THING_ZONE: after = marker_members(job, thing, at, rot); break;
    case ENS_THING_PATH: after = path_member(job, at, rot); break;
    }
    return ens_job_text(job, "{ \"id\": %s%s%s%s }", ens_job_quoted(job, id), before, pose, after);
}

static const char *add_thing(ens_job *job, const ens_thing *thing, ens_vec3 at, ens_vec3 rot) {
    ens_item_kind kind = kind_of_thing(thing);
    const char *name = ens_path_name(thing->name);
    const char *id = ens_new_id(job, kind, name[0] ? name : "piece");
    ens_change_add(job->change, kind, (ens_item){0}, entry_of_thing(job, thing, id, at, rot));
    return id;
}

void ens_add_own_marker(ens_workspace *workspace, ens_change *change, ens_item piece,
                        ens_item_kind kind) {
    ens_job job;
    if (!change || !ens_job_join(&job, workspace, change)) return;
    bool is_zone = kind == ENS_ITEM_ZONE;
    const char *name = ens_job_text(&job, "%s/%s", piece.key, is_zone ? "zone" : "point");
    const char *id = ens_new_id(&job, kind, name);
    ens_change_add(change, kind, piece,
                   ens_job_text(&job, "{\"id\":\"%s\",\"at\":[0,1,0]%s}", ens_path_name(id),
                                is_zone ? ",\"radius\":2" : ""));
    ens_change_select(change, kind, id);
    ens_job_end(&job);
}

const char *ens_add_thing(ens_workspace *workspace, ens_change *change, const ens_thing *thing,
                          ens_vec3 at, ens_vec3 rot) {
    ens_job job;
    if (!change || !ens_job_join(&job, workspace, change)) return NULL;
    const char *id = ens_arena_string(ens_change_arena(change), add_thing(&job, thing, at, rot));
    return ens_job_end(&job) ? id : NULL;
}

bool ens_insert_thing(ens_workspace *workspace, const ens_thing *thing, ens_vec3 at, ens_vec3 rot) {
    return ens_insert_row(workspace, thing, at, rot, zeros, 1);
}

bool ens_insert_row(ens_workspace *workspace, const ens_thing *thing, ens_vec3 at, ens_vec3 rot,
                    ens_vec3 step, int count) {
    ens_job job;
    if (!ens_job_begin(&job, workspace, "Insert")) return false;
    for (int i = 0; i < count; i++) {
        ens_vec3 place = ens_vec3_add(at, ens_vec3_scale(step, i));
        ens_change_select(job.change, kind_of_thing(thing), add_thing(&job, thing, place, rot));
    }
    return ens_job_commit(&job);
}

/* It takes the document's own path, so that urls mean the same. */
bool ens_thing_sample(ens_workspace *workspace, const ens_thing *thing, ens_buffer *text,
                      ens_load_desc *desc) {
    ens_job job;
    if (!ens_job_join(&job, workspace, NULL)) return false;
    ens_home home = ens_own_home(&job);
    const char *ignored;
    const ens_kit_use *only = NULL;
    if (thing->kind == ENS_THING_MESH) only = ens_kit_named(&home, thing->library);
    if (thing->kind == ENS_THING_TILE_SET)
        only = ens_kit_with_set(&job, &home, thing->name, &ignored);

    ens_buffer_add_string(text, "{ \"name\": \"sample\", \"libraries\": [");
    size_t written = 0;
    for (size_t i = 0; thing->kind != ENS_THING_ENSEMBLE && i < home.kits.count; i++) {
        const ens_kit_use *kit = &home.kits.items[i];
        if (only && kit != only) continue;
        ens_buffer_format(text, "%s%s", written++ ? ", " : "", ens_kit_entry(&job, &home, kit));
    }
    ens_item_kind kind = kind_of_thing(thing);
    ens_buffer_format(text, "], %s\"%s\": [%s] }", kind == ENS_ITEM_PIECE ? "" : "\"pieces\": [], ",
                      ens_list_name(kind), entry_of_thing(&job, thing, "sample", zeros, zeros));

    const ens_level *level = ens_workspace_level(workspace);
    const char *path = ens_context_at(workspace, ens_context_count(workspace) - 1).path;
    *desc = level->desc;
    if (path) desc->path = path;
    desc->text = NULL;
    desc->text_size = 0;
    desc->preview = false;
    if (job.project->doc) desc->project = job.project->doc->file;
    return ens_job_end(&job) && !text->failed;
}
