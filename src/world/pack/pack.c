#include "world/pack/pack.h"

#include "base/math.h"
#include "base/report.h"
#include "base/text.h"
#include "build/scene.h"
#include "world/document/compiler.h"
#include "world/live/place_level.h"
#include "world/pack/packer.h"

#include <string.h>

/* ---- Places, and the ids of their objects ---- */

static void note_root(ens_packed_place *place) {
    static const ens_vec3 zero = {0, 0, 0};
    ens_insertion landed = place->scene->layout.landing.insertion;
    ens_euler_pose pose = {landed.at, landed.rot, {landed.scale, landed.scale, landed.scale}};
    place->root = ens_frame_enter(NULL, &pose, place->content->scale);
    place->is_moved =
        !ens_vec3_equal(landed.at, zero) || !ens_vec3_equal(landed.rot, zero) || landed.scale != 1;
}

static bool begin_place(ens_packer *packer, const ens_level *level, const ens_build_desc *site,
                        ens_packed_place *place) {
    if (!level)
        return ens_report_error(&packer->problems, "cannot-pack", NULL, "a level is missing");
    ens_content *content = level->content;
    const char *name = ens_get_string(&content->doc->root, "name", "");
    *place = (ens_packed_place){
        .packer = packer,
        .level = level,
        .content = content,
        .id = name[0] ? name : "level",
        .piece_count = site ? content->piece_count : content->preview_start,
        .entity_ids = ENS_NEW(&packer->arena, const char *, content->piece_count),
        .aliases = ENS_NEW(&packer->arena, const char *, content->meshes.count),
        .named_meshes = ENS_NEW(&packer->arena, bool, content->meshes.count),
        .file_by_path.alloc = packer->arena.alloc,
    };
    const char *fault = NULL;
    if (content->problems.errors > 0 && !packer->takes_faults)
        fault = "a level with errors is not packed";
    if (content->meshes.count > 0 && content->shelf.loader.open != ens_kit_loader().open) {
        fault = "a level must be loaded with ens_kit_loader() to be packed";
    }
    if (fault)
        return ens_report_error(&packer->problems, "cannot-pack", content->doc->file, "%s", fault);
    place->scene = site ? ens_scene_landed(content, site, &packer->problems)
                        : ens_scene_for_checks(content, &packer->problems);
    if (place->scene && site) note_root(place);
    return place->scene && !packer->arena.failed;
}

static bool check_names(ens_packer *packer, const ens_packed_place *places, size_t count) {
    ens_map seen = {.alloc = packer->arena.alloc};
    for (size_t i = 0; i < count; i++) {
        uint32_t earlier = ens_map_get(&seen, places[i].id);
        if (earlier != ENS_NONE) {
            ens_json_fault fault = {.code = "cannot-pack", .below = "/name"};
            ens_json_report(places[i].content->doc, &packer->problems, fault,
                            "each place needs a name of its own, and %s is \"%s\" too",
                            places[earlier].content->doc->file, places[i].id);
        } else if (!ens_map_put(&seen, places[i].id, (uint32_t)i)) {
            packer->arena.failed = true;
        }
    }
    ens_map_free(&seen);
    return packer->problems.errors == 0;
}

/* A piece with a mesh is an object, and so is each piece above one. */
static void claim_ids(ens_packed_place *place, uint32_t number) {
    const ens_content_piece *pieces = place->content->pieces;
    for (uint32_t i = 0; i < place->piece_count; i++) {
        if (!pieces[i].is_built || !pieces[i].mesh) continue;
        for (uint32_t at = i; at != ENS_NONE && !place->entity_ids[at]; at = pieces[at].parent) {
            place->entity_ids[at] = pieces[at].id;
            ens_map_entry *entry = ens_map_claim(&place->packer->place_by_entity, pieces[at].id);
            if (!entry) place->packer->arena.failed = true;
            if (entry && entry->value == ENS_NONE) entry->value = number;
        }
    }
}

/* After every claim, so that a made-up id never takes one that an author wrote. */
static void rename_shared_ids(ens_packed_place *place, uint32_t number) {
    ens_packer *packer = place->packer;
    size_t count = 0, first = 0;
    for (size_t i = 0; i < place->piece_count && !packer->arena.failed; i++) {
        const char **id = &place->entity_ids[i];
        if (!*id || ens_map_get(&packer->place_by_entity, *id) == number) continue;
        const char *wanted = ens_arena_format(&packer->arena, "%s/%s", place->id, *id);
        do {
            *id = ens_free_name(&packer->arena, &packer->place_by_entity, wanted);
            if (!*id || !ens_map_put(&packer->place_by_entity, *id, number))
                packer->arena.failed = true;
        } while (!packer->arena.failed &&
                 ens_map_get(&place->content->piece_by_id, *id) != ENS_NONE);
        if (count++ == 0) first = i;
    }
    if (count == 0 || packer->arena.failed) return;
    ens_report_warning(
        &packer->problems, "shared-id", place->content->doc->file,
        "an earlier level has taken %zu of its ids, so the object of \"%s\" is \"%s\"%s", count,
        place->content->pieces[first].id, place->entity_ids[first], count > 1 ? ", and so on" : "");
}

/* ---- The text ---- */

static void write_place(ens_packed_place *place) {
    ens_json_writer *writer = &place->packer->writer;
    ens_write_object(writer, NULL);
    ens_write_string(writer, "id", place->id);
    ens_vec3 spawn = {0, 1, 0};
    if (place->is_moved) spawn = ens_vec3_add(spawn, ens_mat4_column(&place->root.matrix, 3));
    for (size_t i = ens_point_count(place->scene); i-- > 0;) {
        const ens_point *point = ens_point_at(place->scene, i);
        if (point && ens_same(point->kind, "spawn")) spawn = point->at;
    }
    ens_write_vec3(writer, "spawn", spawn);
    ens_pack_objects(place);
    ens_pack_remainder(place);
    ens_write_object_end(writer);
}

static void write_player(ens_json_writer *writer, const ens_json_doc *project) {
    static const char *const plain[] = {"height",    "radius",  "speed",
                                        "jumpSpeed", "gravity", "stepHeight"};
    const ens_json *player = project ? ens_json_get(&project->root, "player") : NULL;
    if (!player) return;
    ens_write_object(writer, "player");
    ENS_JSON_EACH (member, player) {
        if (ens_same(member->key, "maxSlope") && member->type == ENS_JSON_NUMBER) {
            ens_write_number(writer, member->key, member->number * (ENS_PI / 180));
        } else if (ens_is_among(member->key, plain, ENS_COUNT(plain))) {
            ens_write_value(writer, member->key, member);
        }
    }
    ens_write_object_end(writer);
}

/* Returns where the value of "limits" ends. */
static size_t write_world(ens_packer *packer, const ens_pack_desc *desc, ens_packed_place *places) {
    ens_json_writer *writer = &packer->writer;
    ens_write_object(writer, NULL);
    ens_write_number(writer, "format", 3);
    ens_write_string(writer, "id", desc->id ? desc->id : places[0].id);
    ens_write_number(writer, "revision", 0);
    ens_write_string(writer, "limits", "standard");
    size_t limits_end = writer->out->size;
    ens_write_string(writer, "start", places[0].id);
    write_player(writer, places[0].content->project.doc);
    ens_write_array(writer, "places");
    for (size_t i = 0; i < desc->level_count; i++) write_place(&places[i]);
    ens_write_array_end(writer);
    ens_cargo_write(&packer->models, writer, "models");
    if (packer->files.items.count > 0) ens_cargo_write(&packer->files, writer, "files");
    ens_write_object_end(writer);
    ens_buffer_add_char(writer->out, '\n');
    return limits_end;
}

/* ---- Proving it ---- */

/* The text is in no file yet, so its problems go by their paths. */
static bool blame(ens_packer *packer, ens_report *found, const char *file) {
    bool is_sound = found->errors == 0;
    if (found->out_of_memory) ens_report_out_of_memory(&packer->problems);
    for (size_t i = 0; i < found->count && !found->out_of_memory; i++) {
        const ens_problem *problem = &found->problems[i];
        if (problem->severity != ENS_ERROR) continue;
        const char *code =
            ens_same(problem->code, "limit-exceeded") ? problem->code : "cannot-pack";
        ens_report_error(&packer->problems, code, file, "as a world it would be wrong%s%s: %s",
                         problem->path[0] ? " at " : "", problem->path, problem->message);
    }
    ens_report_free(found);
    return is_sound;
}

static bool is_past_a_limit(const ens_report *found) {
    for (size_t i = 0; i < found->count && !found->out_of_memory; i++) {
        if (ens_same(found->problems[i].code, "limit-exceeded")) return true;
    }
    return false;
}

static void ask_for_large_limits(ens_buffer *text, size_t limits_end) {
    static const char standard[] = "\"standard\"", large[] = "\"large\"";
    char *start = text->bytes + limits_end - (sizeof standard - 1);
    memcpy(start, large, sizeof large - 1);
    memmove(start + sizeof large - 1, text->bytes + limits_end, text->size - limits_end);
    ens_buffer_truncate(text, text->size - (sizeof standard - sizeof large));
}

static ens_world_doc *compile(ens_packer *packer, ens_buffer *text, size_t limits_end,
                              const char *file) {
    ens_report found = {.alloc = text->alloc};
    ens_world_doc_desc desc = {"world", text->bytes, text->size, {.alloc = text->alloc}};
    ens_world_doc *doc = ens_world_doc_load(&desc, &found);
    bool lacks_room_for_player = doc && doc->used.draws == ens_doc_limits(doc->info.limits)->draws;
    if (lacks_room_for_player || (!doc && is_past_a_limit(&found))) {
        ens_world_doc_free(doc);
        ens_report_free(&found);
        ask_for_large_limits(text, limits_end);
        desc.text_size = text->size;
        ens_doc_budget limits = *ens_doc_limits(ENS_LARGE_LIMITS);
        if (packer->takes_faults)
            limits.aliases = limits.geometry_bytes = limits.draws = limits.triangles = UINT64_MAX;
        doc = ens_doc_compile(ens_doc_read_text(&desc, &found), NULL, &limits, &found);
    }
    blame(packer, &found, file);
    if (doc) doc->takes_faults = packer->takes_faults;
    return doc;
}

/* An encounter can ask for what no plain level may hold, such as a setting past its bounds. */
static bool loads_again(ens_packer *packer, const ens_world_doc *doc, size_t index,
                        const ens_level *level) {
    const ens_load_desc *first = &level->desc;
    ens_live_desc desc = {first->registry, first->presets, first->preset_count, first->env};
    desc.env.alloc = packer->arena.alloc;
    ens_report found = {.alloc = packer->arena.alloc};
    ens_place_level packed;
    ens_place_level_load(&packed, doc, &doc->places[index], &desc, &found);
    ens_place_level_free(&packed);
    return blame(packer, &found, level->content->doc->file);
}

static ens_world_doc *pack_places(ens_packer *packer, const ens_pack_desc *desc,
                                  ens_packed_place *places) {
    size_t count = desc->level_count;
    for (size_t i = 0; i < count; i++) {
        const ens_build_desc *site = i == 0 ? packer->site : NULL;
        if (!begin_place(packer, desc->levels[i], site, &places[i])) return NULL;
    }
    if (!check_names(packer, places, count)) return NULL;
    for (uint32_t i = 0; i < count; i++) claim_ids(&places[i], i);
    for (uint32_t i = 0; i < count; i++) rename_shared_ids(&places[i], i);
    size_t limits_end = write_world(packer, desc, places);
    packer->arena.failed |= packer->writer.out->failed;
    if (packer->arena.failed || packer->problems.errors > 0) return NULL;

    const char *file = count == 1 ? places[0].content->doc->file : NULL;
    ens_world_doc *doc = compile(packer, packer->writer.out, limits_end, file);
    for (size_t i = 0; doc && !packer->takes_faults && i < count; i++) {
        if (loads_again(packer, doc, i, desc->levels[i])) continue;
        ens_world_doc_free(doc);
        doc = NULL;
    }
    return doc;
}

static ens_world_doc *pack(const ens_pack_desc *desc, bool takes_faults, const ens_build_desc *site,
                           ens_report *report) {
    if (!desc || !desc->levels || desc->level_count == 0) {
        ens_report_error(report, "cannot-pack", NULL, "there is no level to pack");
        return NULL;
    }
    ens_allocator alloc = desc->alloc;
    ens_buffer text = {.alloc = alloc};
    ens_cargo empty = {.by_name.alloc = alloc, .by_hash.alloc = alloc};
    ens_packer packer = {.arena.alloc = alloc,
                         .problems.alloc = alloc,
                         .writer = {&text, .open_levels = 4},
                         .models = empty,
                         .files = empty,
                         .takes_faults = takes_faults,
                         .site = site,
                         .place_by_entity.alloc = alloc};
    ens_packed_place *places = ENS_NEW(&packer.arena, ens_packed_place, desc->level_count);
    ens_world_doc *doc = places ? pack_places(&packer, desc, places) : NULL;
    if (packer.arena.failed) ens_report_out_of_memory(&packer.problems);
    ens_report_append(report, &packer.problems);

    for (size_t i = 0; places && i < desc->level_count; i++) {
        ens_dispose(places[i].scene);
        ens_map_free(&places[i].file_by_path);
    }
    ens_cargo_free(&packer.models);
    ens_cargo_free(&packer.files);
    ens_map_free(&packer.place_by_entity);
    ens_report_free(&packer.problems);
    ens_arena_free(&packer.arena);
    ens_buffer_free(&text);
    return doc;
}

ens_world_doc *ens_pack(const ens_pack_desc *desc, ens_report *report) {
    return pack(desc, false, NULL, report);
}

ens_world_doc *ens_pack_at(const ens_pack_desc *desc, const ens_build_desc *site,
                           ens_report *report) {
    return pack(desc, true, site, report);
}
