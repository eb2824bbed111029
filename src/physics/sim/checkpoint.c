/* The checkpoint format. Users keep these files: a change to what a member means needs a new FORMAT
 * or PROFILE, and a step in `migrate` for the old one. */
#include "base/files.h"
#include "base/report.h"
#include "base/text.h"
#include "build/scene.h"
#include "physics/sim/difference.h"

#include <string.h>

#define FORMAT "checkpoint.1"
/* The rules that the state was made under: which helper entities a world has, and what they hold.
 */
#define PROFILE "walker.1"
#define LAST_TICK 9007199254740991.0
#define KEYS(array) ((ens_string_list){(array), ENS_COUNT(array)})

/* The SHA-256 of all its other members as canonical JSON, so that layout does not matter. */
static bool checksum_of(ens_json_doc *doc, ens_digest *checksum) {
    ens_json *members = ENS_NEW(&doc->arena, ens_json, ens_json_count(&doc->root));
    if (!members) return false;
    size_t count = 0;
    ENS_JSON_EACH (member, &doc->root) {
        if (!ens_same(member->key, "checksum")) members[count++] = *member;
    }
    ens_json rest = ens_json_container(ENS_JSON_OBJECT, members, count);
    ens_buffer text = {.alloc = doc->arena.alloc};
    ens_write_value(&(ens_json_writer){.out = &text, .canonical = true}, NULL, &rest);
    bool is_summed = !text.failed;
    if (is_summed) *checksum = ens_sha256_of(text.bytes, text.size);
    ens_buffer_free(&text);
    return is_summed;
}

typedef struct controller_setting {
    const char *name;
    double value;
} controller_setting;

typedef struct controller {
    controller_setting settings[7];
} controller;

static controller controller_of(const ens_sim *sim) {
    const ens_doc_player *player = &sim->live->doc->player;
    return (controller){{{"height", player->height},
                         {"radius", player->radius},
                         {"speed", player->speed},
                         {"jumpSpeed", player->jump_speed},
                         {"gravity", player->gravity},
                         {"stepHeight", player->step_height},
                         {"maxSlope", player->max_slope}}};
}

/* ---- Writing ---- */

static void write_scalars(ens_json_writer *writer, const ens_sim *sim) {
    const ens_live *live = sim->live;
    ens_write_number(writer, "tick", (double)sim->tick);
    ens_write_number(writer, "worldClock", (double)live->tick);
    ens_write_array(writer, "placeClocks");
    for (size_t i = 0; i < live->doc->place_count; i++) {
        const ens_scene *scene = live->places[i].scene;
        ens_write_number(writer, NULL, scene ? (double)scene->clock.tick : 0);
    }
    ens_write_array_end(writer);

    controller own = controller_of(sim);
    ens_write_object(writer, "controller");
    for (size_t i = 0; i < ENS_COUNT(own.settings); i++)
        ens_write_number(writer, own.settings[i].name, own.settings[i].value);
    ens_write_object_end(writer);

    ens_write_object(writer, "held");
    ens_write_bool(writer, "jump", sim->held.jump);
    ens_write_bool(writer, "use", sim->held.use);
    ens_write_object_end(writer);

    ens_write_array(writer, "inside");
    for (size_t i = 0; i < sim->inside.count; i++) {
        const ens_region *region = &sim->inside.items[i];
        ens_write_object(writer, NULL);
        ens_write_string(writer, "place", live->doc->places[region->place].id);
        ens_write_string(writer, "id", region->id);
        ens_write_bool(writer, "sensor", region->is_sensor);
        ens_write_object_end(writer);
    }
    ens_write_array_end(writer);
}

/* With no signed zeros, which some tools drop. */
static void write_ride(ens_json_writer *writer, const ens_sim *sim) {
    ens_person player = *ens_sim_self(sim);
    ens_sim_read_person(sim, &player);
    if (!ens_vec3_equal(player.character.drift, (ens_vec3){0}))
        ens_write_vec3(writer, "drift", ens_vec3_add(player.character.drift, (ens_vec3){0}));
    if (!ens_sim_is_left_behind(sim)) return;
    ens_write_array(writer, "supportWas");
    for (size_t i = 0; i < ENS_COUNT(sim->stood.matrix.m); i++)
        ens_write_number(writer, NULL, sim->stood.matrix.m[i] + 0.0);
    ens_write_array_end(writer);
}

static bool write_checkpoint(ens_sim *sim, ens_buffer *text) {
    const ens_world_doc_info *info = &sim->live->doc->info;
    const char *catalog = ens_catalog_fingerprint(sim->world);
    if (!catalog) return false;
    ens_json_writer writer = {.out = text, .open_levels = 2};
    ens_write_object(&writer, NULL);
    ens_write_string(&writer, "format", FORMAT);
    ens_write_string(&writer, "profile", PROFILE);
    ens_write_string(&writer, "catalog", catalog);
    ens_write_string(&writer, "signature", info->signature);
    ens_write_string(&writer, "fingerprint", info->fingerprint);
    write_scalars(&writer, sim);
    write_ride(&writer, sim);
    ens_write_difference(&writer, sim);

    /* It is closed to be read back, and then opened again for its last member. */
    ens_json_writer closer = writer;
    size_t size = text->size;
    ens_write_object_end(&closer);
    ens_json_doc *doc =
        text->failed ? NULL : ens_json_parse(&sim->alloc, "", text->bytes, text->size, NULL);
    ens_digest checksum;
    bool is_summed = doc && checksum_of(doc, &checksum);
    ens_json_free(doc);
    if (!is_summed) return false;
    ens_buffer_truncate(text, size);
    ens_write_string(&writer, "checksum", checksum.hex);
    ens_write_object_end(&writer);
    return !text->failed;
}

const char *ens_sim_checkpoint(ens_sim *sim) {
    if (!sim) return NULL;
    ens_buffer_free(&sim->checkpoint);
    return write_checkpoint(sim, &sim->checkpoint) ? sim->checkpoint.bytes : NULL;
}

const char *ens_sim_digest(ens_sim *sim) {
    if (!sim) return NULL;
    ens_buffer text = {.alloc = sim->alloc};
    bool is_written = write_checkpoint(sim, &text);
    if (is_written) sim->digest = ens_sha256_of(text.bytes, text.size);
    ens_buffer_free(&text);
    return is_written ? sim->digest.hex : NULL;
}

bool ens_sim_save(ens_sim *sim, const ens_env *env, const char *path, ens_report *report) {
    if (!sim) return ens_report_out_of_memory(report);
    ens_buffer text = {.alloc = sim->alloc};
    bool is_saved = write_checkpoint(sim, &text)
                        ? ens_file_save(env, path, text.bytes, text.size, report)
                        : ens_report_out_of_memory(report);
    ens_buffer_free(&text);
    return is_saved;
}

/* ---- Reading ---- */

static bool refuse(const ens_json_source *source, const char *code, const char *key,
                   const char *message) {
    ens_json_source coded = {source->doc, source->report, code};
    const ens_json *at = ens_json_get(&source->doc->root, key);
    return ens_source_refuse(&coded, at ? at : &source->doc->root, "%s", message);
}

static bool is_intact(const ens_json_source *source) {
    const ens_json *root = &source->doc->root;
    if (!ens_starts_with(ens_get_string(root, "format", ""), "checkpoint."))
        return refuse(source, "unknown-format", "format", "this is no checkpoint");
    if (!ens_same(ens_get_string(root, "format", ""), FORMAT)) {
        return refuse(source, "unsupported-version", "format",
                      "this version reads only checkpoints of the format \"" FORMAT "\"");
    }
    ens_digest checksum;
    if (!checksum_of(source->doc, &checksum)) return ens_report_out_of_memory(source->report);
    return ens_same(ens_get_string(root, "checksum", ""), checksum.hex) ||
           refuse(source, "bad-checkpoint", "checksum",
                  "the checkpoint has been altered or damaged: its checksum does not match");
}

/* Gives the checkpoint as one of today's profile. Each older profile gets a step here that rewrites
 * it as the next. The catalog needs none: each component's value names its version, and its
 * descriptor migrates or refuses that. */
static const ens_json *migrate(const ens_json_source *source) {
    const ens_json *root = &source->doc->root;
    if (ens_same(ens_get_string(root, "profile", ""), PROFILE)) return root;
    refuse(source, "unsupported-version", "profile",
           "this version goes on only from the profile \"" PROFILE "\"");
    return NULL;
}

static bool is_of_this_world(const ens_sim *sim, const ens_json_source *source,
                             const ens_json *root) {
    const ens_world_doc_info *info = &sim->live->doc->info;
    if (!ens_same(ens_get_string(root, "signature", ""), info->signature) ||
        !ens_same(ens_get_string(root, "fingerprint", ""), info->fingerprint)) {
        return refuse(source, "content-mismatch", "fingerprint",
                      "the checkpoint was taken in another world, or before this one was changed");
    }
    controller own = controller_of(sim);
    const ens_json *saved = ens_json_get(root, "controller");
    bool is_same = ens_json_count(saved) == ENS_COUNT(own.settings);
    for (size_t i = 0; i < ENS_COUNT(own.settings); i++)
        is_same &= ens_get_number(saved, own.settings[i].name, NAN) == own.settings[i].value;
    return is_same || refuse(source, "content-mismatch", "controller",
                             "the checkpoint's player has another size or speed than this world's");
}

static bool check_tick(const ens_json_source *source, const ens_json *json) {
    double tick = ens_as_number(json, -1);
    return (tick >= 0 && tick <= LAST_TICK && tick == floor(tick)) ||
           ens_source_refuse(source, json, "a tick must be a whole number, and not negative");
}

/* The member may be absent. */
static bool check_numbers(const ens_json_source *source, const ens_json *list, size_t count,
                          double largest) {
    if (!list) return true;
    bool is_right = list->type == ENS_JSON_ARRAY && list->count == count;
    ENS_JSON_EACH (number, list) is_right &= fabs(ens_as_number(number, NAN)) <= largest;
    return is_right ||
           ens_source_refuse(source, list, "\"%s\" must be %zu numbers within its bounds",
                             list->key, count);
}

static bool check_scalars(const ens_sim *sim, const ens_json_source *source, const ens_json *root) {
    static const char *const keys[] = {"format",      "profile",  "catalog",    "signature",
                                       "fingerprint", "tick",     "worldClock", "placeClocks",
                                       "controller",  "held",     "inside",     "entities",
                                       "destroyed",   "checksum", "drift",      "supportWas"};
    enum { OPTIONAL_KEYS = 2 };
    static const char *const held_keys[] = {"jump", "use"};
    const ens_json *held = ens_json_get(root, "held"), *clocks = ens_json_get(root, "placeClocks");
    if (!ens_source_has_keys(source, root, "a checkpoint", KEYS(keys),
                             ENS_COUNT(keys) - OPTIONAL_KEYS) ||
        !check_numbers(source, ens_json_get(root, "drift"), 3, 1e6) ||
        !check_numbers(source, ens_json_get(root, "supportWas"), 16, 1e9) ||
        !ens_source_has_keys(source, held, "\"held\"", KEYS(held_keys), 2) ||
        !check_tick(source, ens_json_get(root, "tick")) ||
        !check_tick(source, ens_json_get(root, "worldClock"))) {
        return false;
    }
    ENS_JSON_EACH (key, held) {
        if (key->type != ENS_JSON_BOOL)
            return ens_source_refuse(source, key, "\"%s\" must be true or false", key->key);
    }
    if (!ens_json_is(clocks, ENS_JSON_ARRAY) || clocks->count != sim->live->doc->place_count)
        return ens_source_refuse(source, clocks, "\"placeClocks\" must have a tick for each place");
    ENS_JSON_EACH (clock, clocks) {
        if (!check_tick(source, clock)) return false;
    }
    return true;
}

static bool read_regions(const ens_sim *sim, const ens_json_source *source, const ens_json *list,
                         ens_regions *regions) {
    static const char *const keys[] = {"place", "id", "sensor"};
    if (!ens_json_is(list, ENS_JSON_ARRAY))
        return ens_source_refuse(source, list, "\"inside\" must be an array");
    ENS_JSON_EACH (json, list) {
        if (!ens_source_has_keys(source, json, "a zone or a sensor", KEYS(keys), 3)) return false;
        uint32_t place =
            ens_map_get(&sim->live->doc->place_by_id, ens_get_string(json, "place", ""));
        const char *id = ens_get_string(json, "id", NULL);
        const ens_json *sensor = ens_json_get(json, "sensor");
        if (place == ENS_NONE || !id || !ens_json_is(sensor, ENS_JSON_BOOL))
            return ens_source_refuse(source, json, "this is no zone or sensor of this world");
        if (!ens_regions_add(&sim->alloc, regions, id, place, sensor->boolean))
            return ens_report_out_of_memory(source->report);
        const ens_region *last = &regions->items[regions->count - 1];
        if (regions->count > 1 && ens_compare_regions(last - 1, last) >= 0)
            return ens_source_refuse(source, json, "\"inside\" is out of order");
    }
    return true;
}

static void set_scalars(ens_sim *sim, const ens_json *root) {
    const ens_json *held = ens_json_get(root, "held"), *clocks = ens_json_get(root, "placeClocks");
    sim->tick = (uint64_t)ens_get_number(root, "tick", 0);
    sim->held =
        (struct ens_held_keys){ens_get_bool(held, "jump", false), ens_get_bool(held, "use", false)};
    ens_live_set_tick(sim->live, (uint64_t)ens_get_number(root, "worldClock", 0));
    sim->live->spare_ticks = 0;
    for (size_t i = 0; i < sim->live->doc->place_count; i++) {
        ens_scene *scene = sim->live->places[i].scene;
        if (scene) ens_scene_set_tick(scene, (uint64_t)ens_as_number(ens_json_at(clocks, i), 0));
    }
}

static void set_ride(ens_sim *sim, const ens_json *root) {
    ens_person *player = ens_sim_self(sim);
    player->character.drift = ens_get_vec3(root, "drift", (ens_vec3){0});
    ens_sim_read_person(sim, player);
    ens_sim_note_standing(sim);
    const ens_json *was = ens_json_get(root, "supportWas");
    for (size_t i = 0; i < ens_json_count(was); i++)
        sim->stood.matrix.m[i] = ens_as_number(ens_json_at(was, i), 0);
}

/* There is no way back now. What lack of memory leaves undone, the next tick does. */
static void finish(ens_sim *sim, ens_report *report) {
    ens_report found = {.alloc = sim->alloc};
    if (ens_sim_start_over(sim, &found) && found.count > 0) ens_report_append(report, &found);
    ens_report_free(&found);
}

static bool restore(ens_sim *sim, ens_json_doc *doc, ens_report *report) {
    ens_json_source source = {doc, report, "bad-checkpoint"};
    const ens_json *root = is_intact(&source) ? migrate(&source) : NULL;
    ens_regions inside = {0};
    bool is_restored = root && is_of_this_world(sim, &source, root) &&
                       check_scalars(sim, &source, root) &&
                       read_regions(sim, &source, ens_json_get(root, "inside"), &inside) &&
                       ens_apply_difference(sim, &source, root);
    if (is_restored) {
        ens_regions before = sim->inside;
        sim->inside = inside;
        inside = before;
        set_scalars(sim, root);
        set_ride(sim, root);
        finish(sim, report);
    }
    ens_regions_free(&sim->alloc, &inside);
    return is_restored;
}

static bool restore_text(ens_sim *sim, const char *file, const char *text, size_t size,
                         ens_report *report) {
    if (!ens_store_is_idle(&sim->world->store, report)) return false;
    ens_report found = {.alloc = sim->alloc};
    ens_json_doc *doc = ens_json_parse(&sim->alloc, file, text, size, &found);
    bool is_read = doc && found.errors == 0;
    ens_report_append(report, &found);
    ens_report_free(&found);
    bool is_restored = is_read && restore(sim, doc, report);
    ens_json_free(doc);
    return is_restored;
}

bool ens_sim_restore(ens_sim *sim, const char *text, size_t size, ens_report *report) {
    if (!sim) return ens_report_out_of_memory(report);
    return restore_text(sim, "checkpoint", text ? text : "", text ? size : 0, report);
}

bool ens_sim_load(ens_sim *sim, const ens_env *env, const char *path, ens_report *report) {
    if (!sim) return ens_report_out_of_memory(report);
    ens_buffer text = {.alloc = sim->alloc};
    bool is_loaded = ens_file_load(env, path, &text, report) &&
                     restore_text(sim, path, ens_buffer_text(&text), text.size, report);
    ens_buffer_free(&text);
    return is_loaded;
}
