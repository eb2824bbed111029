/* What stands around the level and is never saved: the backdrop, the preview, the site, the time.
 */
#include "base/math.h"
#include "base/report.h"
#include "editor/model/state.h"
#include "ensemble/preset_scene.h"

#include <stdio.h>
#include <string.h>

/* Each piece is one part, with one feature. */
#define BACKDROP_SKY                                                                               \
    "{\"name\": \"backdrop\", \"pieces\": ["                                                       \
    "{\"id\": \"(backdrop sun)\", \"at\": [-0.5, 0.8, 0.4], \"features\": {\"sun\": {}}},"         \
    "{\"id\": \"(backdrop light)\", \"features\": {\"light\": {}}},"                               \
    "{\"id\": \"(backdrop sky)\", \"features\": {\"skybox\": {}}},"

/* Terrain rises from a valley floor at its piece, so the land is at y = 0 there. */
static const char *const backdrop_texts[] = {
    [ENS_BACKDROP_LAND] = BACKDROP_SKY
    "{\"id\": \"(backdrop land)\", \"features\": {\"terrain\": {\"seed\": 7, \"biome\": true,"
    "\"grossAmplitude\": 40, \"detailAmplitude\": 3, \"biomeSeaLevel\": -8}}}]}",
    [ENS_BACKDROP_AQUATIC] = BACKDROP_SKY
    "{\"id\": \"(backdrop sea)\", \"features\": {\"water\": {}}},"
    "{\"id\": \"(backdrop seabed)\", \"at\": [0, -18, 0], \"features\": {\"terrain\": {\"seed\": 7,"
    "\"grossAmplitude\": 10, \"detailAmplitude\": 1.5, \"biome\": true}}}]}",
};

void ens_free_backdrop(ens_surroundings *around) {
    ens_dispose(around->scene);
    ens_unload(around->level);
    ens_registry_free(around->registry);
    around->scene = NULL;
    around->level = NULL;
    around->registry = NULL;
    around->left_out = 0;
}

/* Ground gives way to any ground and water to any water; all else to its own namesake. */
static bool gives_way(const ens_entry *part, const ens_content *content) {
    for (size_t i = 0; part->height.at && i < content->surfaces.count; i++) {
        if (content->surfaces.items[i].entry->height.is_water == part->height.is_water) return true;
    }
    for (size_t i = 0; !part->height.at && i < content->built_count; i++) {
        const ens_content_piece *piece = &content->pieces[content->built[i]];
        if (piece->traits && ens_json_get(piece->features, part->name)) return true;
    }
    return false;
}

static unsigned parts_giving_way(const ens_workspace *workspace) {
    const ens_surroundings *around = &workspace->around;
    const ens_json *parts = ens_json_get(ens_level_document(around->level), "pieces");
    unsigned left_out = 0;
    for (size_t i = 0; workspace->level && i < ens_json_count(parts); i++) {
        const ens_json *feature = ens_json_first(ens_json_get(ens_json_at(parts, i), "features"));
        const ens_entry *part = ens_registry_find(around->registry, ENS_FEATURES, feature->key);
        if (gives_way(part, workspace->level->content)) left_out |= 1U << i;
    }
    return left_out;
}

static bool leave_out_parts(ens_surroundings *around, unsigned left_out, ens_report *report) {
    enum { MOST_PARTS = 8 };
    char paths[MOST_PARTS][32];
    ens_edit edits[MOST_PARTS];
    size_t count = ens_json_count(ens_json_get(ens_level_document(around->level), "pieces"));
    for (unsigned i = 0; i < count && i < MOST_PARTS; i++) {
        snprintf(paths[i], sizeof paths[i], "/pieces/%u/enabled", i);
        edits[i] = (ens_edit){ENS_EDIT_SET, paths[i], left_out & 1U << i ? "false" : "true"};
    }
    return ens_level_edit(around->level, edits, count, report) &&
           ens_rebuild(around->scene, NULL, report);
}

bool ens_fit_backdrop(ens_workspace *workspace) {
    ens_surroundings *around = &workspace->around;
    unsigned left_out = around->scene ? parts_giving_way(workspace) : 0;
    if (left_out == around->left_out) return false;
    ens_report report = {.alloc = workspace->env.alloc};
    if (!ens_log_outcome(workspace, leave_out_parts(around, left_out, &report), &report))
        return false;
    around->left_out = left_out;
    return true;
}

static bool build_backdrop(ens_workspace *workspace, ens_surroundings *around) {
    const ens_env env = {.alloc = workspace->env.alloc, .files = workspace->host.files};
    const char *text = backdrop_texts[around->backdrop];
    ens_report report = {.alloc = env.alloc};
    around->registry = ens_registry_make(&env);
    if (!around->registry) return ens_log_out_of_memory(workspace);
    ens_load_desc desc = {.text = text,
                          .text_size = strlen(text),
                          .registry = around->registry,
                          .project = "",
                          .env = env};
    if (ens_add_scene_preset(around->registry, &report)) around->level = ens_load(&desc, &report);
    ens_build_desc build = {.host = ens_world_host(workspace->world)};
    around->scene = ens_build(around->level, &build, &report);
    ens_advance(around->scene, around->time);
    return ens_log_outcome(workspace, around->scene && report.errors == 0, &report);
}

ens_backdrop ens_workspace_backdrop(const ens_workspace *workspace) {
    return workspace->around.backdrop;
}

ens_level *ens_workspace_backdrop_level(ens_workspace *workspace) {
    return workspace->around.level;
}

/* The level stands on the old backdrop until it has landed on the new one. */
static bool replace_backdrop(ens_workspace *workspace, ens_backdrop backdrop) {
    ens_surroundings old = workspace->around;
    ens_surroundings fresh = {backdrop, .site = old.site, .hides_preview = old.hides_preview,
                              .time = old.time};
    if (backdrop != ENS_BACKDROP_NONE && !build_backdrop(workspace, &fresh)) {
        ens_free_backdrop(&fresh);
        return false;
    }
    workspace->around = fresh;
    ens_dispose(workspace->scene);
    workspace->scene = NULL;
    ens_free_backdrop(&old);
    if (workspace->level) return ens_build_anew(workspace);
    ens_tell_listeners(workspace, NULL);
    return true;
}

bool ens_set_backdrop(ens_workspace *workspace, ens_backdrop backdrop) {
    if (backdrop == workspace->around.backdrop) return true;
    return (size_t)backdrop < ENS_COUNT(backdrop_texts) && replace_backdrop(workspace, backdrop);
}

bool ens_shows_preview(const ens_workspace *workspace) {
    return !workspace->around.hides_preview;
}

bool ens_show_preview(ens_workspace *workspace, bool is_shown) {
    if (is_shown == ens_shows_preview(workspace)) return true;
    if (workspace->level) {
        workspace->level->desc.preview = is_shown;
        if (!ens_reread(workspace, NULL, 0)) {
            workspace->level->desc.preview = !is_shown;
            return false;
        }
    }
    workspace->around.hides_preview = !is_shown;
    workspace->revisions.any++;
    return true;
}

ens_insertion ens_workspace_site(const ens_workspace *workspace) {
    ens_insertion site = workspace->around.site;
    if (site.scale == 0) site.scale = 1;
    return site;
}

bool ens_set_site(ens_workspace *workspace, ens_insertion site) {
    ens_report found = {.alloc = workspace->env.alloc};
    if (!workspace->scene || !ens_relocate(workspace->scene, &site, &found))
        return ens_log_outcome(workspace, false, &found);
    workspace->around.site = site;
    ens_keep_faults(workspace, &found, &(ens_changes){0});
    ens_tell_listeners(workspace, NULL);
    return true;
}

double ens_workspace_time(const ens_workspace *workspace) {
    return workspace->around.time;
}

void ens_set_time(ens_workspace *workspace, double seconds) {
    ens_surroundings *around = &workspace->around;
    double before = around->time;
    around->time = seconds > 0 && isfinite(seconds) ? seconds : 0;
    if (around->time < before) {
        replace_backdrop(workspace, around->backdrop);
    } else if (around->time > before) {
        ens_advance(around->scene, around->time - before);
        ens_advance(workspace->scene, around->time - before);
        workspace->revisions.any++;
    }
}
