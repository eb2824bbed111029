/* Places: the table of identities, lights, the frame of a packed ensemble; and the player. */
#include "base/math.h"
#include "base/text.h"
#include "world/document/compiler.h"

/* NULL for a piece that stands for no object. */
static const ens_json *object_name_of(const ens_json *piece) {
    const ens_json *name = ens_json_get(piece, "entityId");
    return name || !ens_json_get(piece, "mesh") ? name : ens_json_get(piece, "id");
}

static uint64_t count_nodes(const ens_json *place) {
    uint64_t count = ens_json_count(ens_json_get(place, "objects"));
    count += ens_json_count(ens_json_get(place, "lights"));
    const ens_json *pieces = ens_json_get(ens_json_get(place, "ensemble"), "pieces");
    ENS_JSON_EACH (piece, pieces) count += !object_name_of(piece);
    return count;
}

static void claim_id(ens_doc_compiler *compiler, ens_map *map, const ens_json *id, size_t index) {
    ens_map_entry *entry = ens_map_claim(map, ens_doc_id(compiler, id));
    bool is_light = map == &compiler->light_by_id;
    if (!entry) {
        ens_doc_out_of_memory(compiler);
    } else if (entry->value != ENS_NONE ||
               (is_light && ens_map_get(&compiler->doc->object_by_id, id->string) != ENS_NONE)) {
        ens_doc_refuse(compiler, "duplicate-id", id, "the id \"%s\" is taken", id->string);
    } else {
        entry->value = (uint32_t)index;
    }
}

static void index_place(ens_doc_compiler *compiler, const ens_json *json) {
    ens_world_doc *doc = compiler->doc;
    const ens_json *objects = ens_json_get(json, "objects"), *id = ens_json_get(json, "id");
    uint32_t index = (uint32_t)doc->place_count++;
    claim_id(compiler, &doc->place_by_id, id, index);
    doc->places[index] = (ens_doc_place){
        .id = id->string,
        .source = json,
        .spawn = ens_doc_vec3(ens_doc_filled(compiler, "place", json), "spawn"),
        .first_object = (uint32_t)doc->object_count,
        .object_count = (uint32_t)ens_json_count(objects),
        .ensemble = ens_json_get(json, "ensemble"),
    };
    ENS_JSON_EACH (object, objects) {
        id = ens_json_get(object, "entityId");
        claim_id(compiler, &doc->object_by_id, id, doc->object_count);
        doc->objects[doc->object_count++] =
            (ens_doc_object){.id = id->string, .source = object, .place = index};
    }
}

void ens_doc_index_places(ens_doc_compiler *compiler) {
    ens_world_doc *doc = compiler->doc;
    const ens_json *places = ens_json_get(&compiler->json->root, "places");
    uint64_t nodes = 0;
    size_t objects = 0;
    ENS_JSON_EACH (place, places) {
        nodes += count_nodes(place);
        objects += ens_json_count(ens_json_get(place, "objects"));
    }
    if (!ENS_DOC_USE(compiler, places, "hierarchy nodes", nodes, nodes)) return;
    const char **ids = ENS_DOC_KEEP(compiler, const char *, places->count);
    doc->places = ENS_DOC_KEEP(compiler, ens_doc_place, places->count);
    doc->objects = ENS_DOC_KEEP(compiler, ens_doc_object, objects);
    if (!ids || !doc->places || !doc->objects || !ens_map_reserve(&doc->object_by_id, objects)) {
        ens_doc_out_of_memory(compiler);
        return;
    }
    for (size_t i = 0; i < places->count; i++) {
        index_place(compiler, &places->items[i]);
        ids[i] = doc->places[i].id;
    }
    doc->info.places = (ens_string_list){ids, doc->place_count};

    const ens_json *start = ens_json_get(&compiler->json->root, "start");
    doc->info.start = start->string;
    doc->start = ens_map_get(&doc->place_by_id, start->string);
    if (doc->start == ENS_NONE) {
        ens_doc_refuse_name(compiler, "unknown-place", start, "place", &doc->place_by_id);
    }
}

static ens_doc_light read_light(ens_doc_compiler *compiler, const ens_json *json, uint32_t place) {
    const ens_json *id = ens_json_get(json, "entityId");
    const ens_json *all = ens_doc_filled(compiler, "light", json);
    claim_id(compiler, &compiler->light_by_id, id, 0);
    ens_light light = {
        .kind = (ens_light_kind)ENS_DOC_CHOICE(all, "kind", "point", "spot", "directional"),
        .cast_shadow = ens_get_bool(all, "castShadow", false),
        .at = ens_doc_vec3(all, "position"),
        .direction = ens_vec3_normalize(ens_doc_vec3(all, "direction")),
        .color = ens_doc_vec3(all, "color"),
        .intensity = ens_get_number(all, "intensity", 0),
        .range = ens_get_number(all, "range", 0),
        .inner_cone = ens_get_number(all, "innerCone", 0),
        .outer_cone = ens_get_number(all, "outerCone", 0),
    };
    if (!(fabs(ens_vec3_length(light.direction) - 1) < 1e-9)) {
        ens_doc_refuse(compiler, "invalid-value", ens_json_get(json, "direction"),
                       "\"direction\" must have a length");
    }
    if (light.inner_cone > light.outer_cone) {
        ens_doc_refuse(compiler, "invalid-value", ens_json_get(json, "innerCone"),
                       "\"innerCone\" must be at most \"outerCone\"");
    }
    uint32_t parent = ens_doc_parent(compiler, ens_json_get(json, "parent"), place);
    return (ens_doc_light){id->string, parent, light};
}

/* Refuses what would be passed over in silence. */
static void check_piece_keys(ens_doc_compiler *compiler, const ens_doc_place *place,
                             const ens_json *piece) {
    static const char *const own[] = {"at", "rot", "scale", "parent", "enabled"};
    if (object_name_of(piece)) {
        ENS_JSON_EACH (member, piece) {
            if (!ens_is_among(member->key, own, ENS_COUNT(own))) continue;
            ens_doc_refuse(compiler, "invalid-value", member,
                           "a piece that stands for an object has no \"%s\"; change the object",
                           member->key);
        }
        return;
    }
    const ens_json *id = ens_json_get(piece, "id");
    uint32_t at = ens_map_get(&compiler->doc->object_by_id, id->string) - place->first_object;
    if (at >= place->object_count) return;
    ens_doc_refuse(compiler, "duplicate-id", id,
                   "an object has the id \"%s\" too; a piece needs \"entityId\" to stand for it",
                   id->string);
}

static void check_pieces(ens_doc_compiler *compiler, const ens_doc_place *place) {
    const ens_json *pieces = ens_json_get(place->ensemble, "pieces");
    bool *is_taken = pieces ? ENS_NEW(&compiler->scratch, bool, place->object_count) : NULL;
    ENS_JSON_EACH (piece, is_taken ? pieces : NULL) {
        check_piece_keys(compiler, place, piece);
        const ens_json *name = object_name_of(piece);
        if (!name) continue;
        uint32_t at = ens_map_get(&compiler->doc->object_by_id, name->string) - place->first_object;
        if (at >= place->object_count) {
            ens_doc_refuse(compiler, "unknown-entity", name, "the place has no object \"%s\"",
                           name->string);
        } else if (is_taken[at]) {
            ens_doc_refuse(compiler, "duplicate-id", name, "another piece stands for \"%s\"",
                           name->string);
        } else {
            is_taken[at] = true;
        }
    }
}

static void check_libraries(ens_doc_compiler *compiler, const ens_json *libraries) {
    const ens_map *aliases = &compiler->doc->model_by_alias;
    ENS_JSON_EACH (library, libraries) {
        const ens_json *meshes = ens_json_get(library, "meshes");
        ENS_JSON_EACH (alias, meshes) {
            if (ens_map_get(aliases, alias->string) != ENS_NONE) continue;
            ens_doc_refuse_name(compiler, "unknown-model", alias, "model", aliases);
        }
    }
}

static void read_player(ens_doc_compiler *compiler, const ens_json *json) {
    const ens_json *all = ens_doc_filled(compiler, "player", json);
    ens_doc_player player = {
        .height = ens_get_number(all, "height", 0),
        .radius = ens_get_number(all, "radius", 0),
        .speed = ens_get_number(all, "speed", 0),
        .jump_speed = ens_get_number(all, "jumpSpeed", 0),
        .gravity = ens_get_number(all, "gravity", 0),
        .step_height = ens_get_number(all, "stepHeight", 0),
        .max_slope = ens_get_number(all, "maxSlope", 0),
    };
    if (2 * player.radius > player.height) {
        ens_doc_refuse(compiler, "invalid-value", json,
                       "the player's radius must be at most half of its height");
    }
    compiler->doc->player = player;
}

void ens_doc_compile_places(ens_doc_compiler *compiler) {
    ens_world_doc *doc = compiler->doc;
    read_player(compiler, ens_json_get(&compiler->json->root, "player"));
    for (uint32_t i = 0; i < doc->place_count; i++) {
        ens_doc_place *place = &doc->places[i];
        const ens_json *list = ens_json_get(place->source, "lights");
        ens_doc_light *lights = ENS_DOC_KEEP(compiler, ens_doc_light, ens_json_count(list));
        if (!lights) return;
        place->lights = lights;
        ENS_JSON_EACH (light, list) lights[place->light_count++] = read_light(compiler, light, i);
        ens_doc_read_environment(compiler, ens_json_get(place->source, "environment"),
                                 &place->environment);
        check_pieces(compiler, place);
        check_libraries(compiler, ens_json_get(place->ensemble, "libraries"));
        /* The schema does not look inside it, and canonical JSON has no word for infinity. */
        ens_doc_check_finite(compiler, place->ensemble);
    }
}
