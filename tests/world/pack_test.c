/* Packing levels. What a game sees of the level itself is the judge of what it sees of the world.
 */
#include "likeness.h"

#include "base/math.h"
#include "base/text.h"
#include "ensemble/store.h"
#include "format/flatten.h"
#include "format/level.h"
#include "stage.h"
#include "support/levels.h"
#include "world/live/live.h"
#include "world/pack/pack.h"

#include <string.h>

#define KIT "'libraries':[{'name':'kit','url':'kit','scale':1.5}]"

static void poses_of_every_kind_survive(void **state) {
    (void)state;
    write_kit();
    test_random random = {6};
    ens_buffer pieces = {0};
    for (int i = 0; i < 120; i++) {
        int turn[3], size[3];
        for (size_t j = 0; j < 3; j++) {
            /* Quarter turns lock the gimbals of both orders. */
            turn[j] = i % 2 ? 90 * (int)test_below(&random, 8) : (int)test_below(&random, 720);
            size[j] = test_below(&random, 5) ? 5 + (int)test_below(&random, 10) : -10;
        }
        ens_buffer_format(
            &pieces, "{'id':'p%d','at':[%d,1,2],'rot':[%d,%d,%d],'scale':[%de-1,%de-1,%de-1],", i,
            i, turn[0] - 360, turn[1] - 360, turn[2] - 360, size[0], size[1], size[2]);
        if (i > 20)
            ens_buffer_format(&pieces, "'parent':'p%d',", (int)test_below(&random, (size_t)i));
        if (i % 7 == 0) ens_buffer_add_string(&pieces, "'features':{'spin':{'axis':'x'}},");
        if (i % 7) ens_buffer_add_string(&pieces, "'mesh':'wedge',");
        ens_buffer_add_string(&pieces, "'points':[{'id':'tip','at':[1,2,3],'facing':[10,20,0]}]},");
    }
    test_write_json("level.json",
                    "{'name':'a','scale':2," KIT
                    ",'pieces':[%s{'id':'flat','mesh':'mill','scale':[1,0,1]}]}",
                    ens_buffer_text(&pieces));
    ens_buffer_free(&pieces);
    assert_int_equal(assert_packs_whole(packable("level.json")), 120 - 18);
}

static void write_rich_level(void) {
    write_kit();
    test_write_json(
        "ensemble.project.json",
        "{'features':{'hose':{'type':'object','properties':{'reach':{'type':'number','default':6},"
        "'tap':{'type':'string','x-widget':'ref'},'spare':{'type':'string','x-widget':'mesh'}}}},"
        "'roles':{'wet':{'features':{'hose':{'reach':2},'spin':{}}}},'player':{'height':2,'"
        "maxSlope':30}}");
    test_write_json(
        "inner/yard.json",
        "{'name':'yard','libraries':[{'name':'kit','url':'../kit'}],'pieces':["

        "{'id':'ground','features':{'ground':{'texture':'../red.png','width':90,'height':90}}},"
        "{'id':'cart','mesh':'wedge','at':[1,0,0]}],'paths':[{'id':'lane','points':[[0,0,0],[1,0,1]"
        "]}]}");
    test_write_json(
        "level.json",
        "{'name':'farm','kind':'site','scale':2,'mood':'calm','values':{'day':3}," KIT ",'pieces':["
        "{'id':'sun','at':[-1,2,1],'features':{'sun':{}}},"

        "{'id':'eye','at':[0,1,0],'features':{'camera':{}}},"
        "{'id':'yard','ensemble':'inner/yard','group':true,'at':[2,0,2],'rot':[0,40,0]},"
        "{'id':'mound','features':{'province':{'footprint':[[-9,-9],[9,-9],[9,9],[-9,9]],'"
        "amplitude':8,"
        "'shape':[[0,0.9],[1,0.9]]}}},"
        "{'id':'mill','mesh':'mill','at':[3,0,1],'role':'wet','note':'old','values':{'age':9},"
        "'features':{'animation':{},'spin':false,'hose':{'tap':'shut','spare':'blob'}},"
        "'subsystems':[{'match':'^Cloth','label':'flag','features':{'spin':{}},'values':{'wind':1}}"
        "],"
        "'zones':[{'id':'door','at':[0,0,1],'radius':1}]},"
        "{'id':'lamp','parent':'mill','at':[0,3,0],'features':{'lamp':{'settings':{'kind':'spot'}}}"
        "},"
        "{'id':'shut','mesh':'wedge','enabled':false,'subsystems':[{'node':'x','label':'x'}]},"
        "{'id':'ghost','mesh':'wedge','at':[20,0,0],'features':{'collidable':{'enabled':false}}},"
        "{'id':'wall','mesh':'wedge','at':[-4,0,0]}],"
        "'points':[{'id':'in','kind':'spawn','at':[15,1,2],'meta':{'a':1}},{'id':'up','at':[1,0,1]}"
        "],"
        "'zones':[{'id':'pen','at':[1,0,0],'size':[1,2,3],'rot':[0,30,0]},{'id':'far','at':[30,0,0]"
        ",'radius':2}],"
        "'paths':[{'id':'round','points':[[0,0,0],[5,0,0],[20,0,5]],'closed':true}],"
        "'links':[{'from':'mill','to':'yard/cart','kind':'feeds','rate':2}]}");
}

static ens_world_doc *pack_files(const char *const *paths, size_t count, ens_report *report) {
    ens_level *levels[4];
    for (size_t i = 0; i < count; i++) {
        ens_load_desc desc = packable(paths[i]);
        levels[i] = ens_load(&desc, NULL);
    }
    ens_world_doc *doc = ens_pack(&(ens_pack_desc){levels, .level_count = count}, report);
    for (size_t i = 0; i < count; i++) ens_unload(levels[i]);
    return doc;
}

static ens_live *open_doc(ens_world_doc *doc, const char *codes) {
    ens_report report = {0};
    ens_live_desc desc = openable();
    ens_live *live = ens_live_open(doc, &desc, &report);
    assert_codes(&report, codes);
    ens_report_free(&report);
    ens_world_doc_free(doc);
    return live;
}

static const char *proxy_of(ens_live *live, const char *id) {
    ens_world *world = ens_live_world(live);
    ens_collider collider = {.proxy_asset_id = "none"};
    ens_get_component(world, ens_find_entity(world, id), ENS_COLLIDER, &collider);
    return collider.proxy_asset_id;
}

static void nothing_that_an_author_wrote_is_lost(void **state) {
    (void)state;
    write_rich_level();
    assert_true(assert_packs_whole(packable("level.json")) > 6);

    ens_world_doc *doc = pack_files((const char *const[]){"level.json"}, 1, NULL);
    const char *text = ens_world_doc_text(doc, NULL);
    assert_contains(text, "\"spawn\": [");
    assert_contains(text, "\"maxSlope\": 0.523598775598298");
    assert_int_equal(ens_world_doc_describe(doc).assets.count, 3);
    assert_int_equal(remove("red.png") + remove("kit/data.bin") + remove("ensemble.project.json"),
                     0);
    ens_live *live = open_doc(doc, "");
    const ens_json *level = ens_level_document(ens_live_level(live, "farm"));
    assert_string_equal(ens_get_string(level, "mood", ""), "calm");
    assert_string_equal(ens_get_string(level, "kind", ""), "site");
    assert_string_equal(proxy_of(live, "wall"), "");
    assert_contains(proxy_of(live, "mill"), "/cut:"); /* all but its sails */
    assert_string_equal(proxy_of(live, "ghost"), "none");
    ens_live_close(live);
}

static void a_lifted_group_leaves_its_ground_where_it_was(void **state) {
    (void)state;
    write_rich_level();
    ens_live *live = open_doc(pack_files((const char *const[]){"level.json"}, 1, NULL), "");
    ens_scene *scene = ens_live_scene(live, "farm");
    ens_mat4 cart = ens_describe(scene, ens_find_piece(scene, "yard/cart")).matrix;
    double outside = 1;
    assert_true(ens_place_ground_height(ens_live_world(live), "farm", 30, 0, &outside));
    assert_true(fabs(outside) < 1e-9 && cart.m[13] > 1);
    ens_live_close(live);
}

static void files_deep_in_a_setting_come_along(void **state) {
    (void)state;
    test_write_json("ensemble.project.json",
                    "{'features':{'choir':{'$defs':{'file':{'type':'string','x-file':true}},"
                    "'properties':{'songs':{'items':{'anyOf':[{'$ref':'#/$defs/file'},"
                    "{'type':'object','properties':{'words':{'$ref':'#/$defs/file'}}}]}}}}}}");
    test_write_json("inner/a.txt", "one");
    test_write_json("inner/deep/b.txt", "two");
    test_write_json("inner/hall.json",
                    "{'name':'hall','pieces':[{'id':'c','features':{'choir':{'songs':"
                    "['a.txt','silence',{'words':'deep/b.txt'}]}}}]}");
    test_write_json("level.json", "{'name':'a','pieces':[{'id':'h','ensemble':'inner/hall'}]}");
    ens_world_doc *doc = pack_files((const char *const[]){"level.json"}, 1, NULL);
    const char *text = ens_world_doc_text(doc, NULL);
    assert_contains(text, "\"a.txt\": \"b25l\"");
    assert_contains(text, "\"b.txt\": \"dHdv\"");
    assert_contains(text, "[\"a.txt\", \"silence\", {\"words\": \"b.txt\"}]");
    ens_world_doc_free(doc);

    ens_level *level = ens_load(&(ens_load_desc){.path = "level.json"}, NULL);
    ens_buffer flat = {0};
    ens_flatten(level->content, "", &flat);
    assert_contains(flat.bytes, "\"inner/a.txt\",\"silence\"");
    assert_contains(flat.bytes, "\"inner/deep/b.txt\"");
    ens_buffer_free(&flat);
    ens_unload(level);
}

static void a_level_that_is_half_done_is_packed_as_it_builds(void **state) {
    (void)state;
    write_kit();
    test_write_json(
        "level.json",
        "{'name':'a','values':3,'placement':{'mode':'up'},'scale':'big'," KIT ",'pieces':["
        "{'id':'good','mesh':'wedge','at':[1,2,3]},{'id':'good','mesh':'mill'},{'mesh':'wedge'},7,"
        "{'id':'lost','mesh':'wedg','at':[5,0,0],'features':{'spin':{}}},"
        "{'id':'orphan','mesh':'wedge','parent':'nobody','at':'here','values':[]},"
        "{'id':'far','ensemble':'missing'},{'id':'empty'},"
        "{'id':'odd','mesh':'mill','features':{'spin':{'axis':'w'},'platform':{'route':'no'}},"
        "'subsystems':[{'match':'(','label':'x'},4]}],"
        "'points':[{'at':[0,0,0]}],'links':[{'from':'good','to':'nobody'}]}");
    ens_load_desc desc = packable("level.json");
    ens_level *level = ens_load(&desc, NULL);
    ens_pack_desc pack = {&level, .level_count = 1};
    assert_null(ens_pack(&pack, NULL));
    ens_report report = {0};
    ens_world_doc *doc = ens_pack_at(&pack, NULL, &report);
    assert_codes(&report, "");
    ens_live *live = open_doc(doc, "");
    ens_world *world = ens_live_world(live);
    ens_mat4 matrix;
    assert_true(ens_entity_matrix(world, ens_find_entity(world, "good"), &matrix));
    assert_at(ens_mat4_column(&matrix, 3), 1, 2, 3);
    assert_true(ens_entity_matrix(world, ens_find_entity(world, "lost/placeholder"), &matrix));
    assert_at(ens_mat4_column(&matrix, 3), 5, 0.5, 0);
    assert_string_equal(proxy_of(live, "lost/placeholder"), "");
    ens_live_close(live);
    ens_unload(level);

    write_rich_level();
    level = ens_load(&desc, NULL);
    ens_world_doc *strict = ens_pack(&pack, NULL), *as_built = ens_pack_at(&pack, NULL, NULL);
    assert_string_equal(ens_world_doc_text(as_built, NULL), ens_world_doc_text(strict, NULL));
    ens_world_doc_free(strict);
    ens_world_doc_free(as_built);
    ens_unload(level);
}

static bool slope(void *user, double x, double z, double *y) {
    (void)user;
    *y = x / 4 - z / 8;
    return true;
}

static void a_level_at_a_site_is_packed_where_it_lands(void **state) {
    (void)state;
    write_kit();
    test_write_json("level.json",
                    "{'name':'a','scale':2,'placement':{'mode':'ground'}," KIT ",'pieces':["
                    "{'id':'hut','mesh':'mill','at':[4,0,2],'rot':[10,20,30],'grounded':true},"
                    "{'id':'flag','mesh':'wedge','parent':'hut','at':[0,3,0],'scale':[-1,2,1]},"
                    "{'id':'sign','at':[1,1,1],'points':[{'id':'tip','at':[0,1,0]}]}],"
                    "'preview':{'pieces':[{'id':'dummy','mesh':'wedge','at':[7,0,0]}]},"
                    "'points':[{'id':'p','at':[1,2,3]},{'id':'q','at':[0,0,0],'facing':[5,40,0]}],"
                    "'zones':[{'id':'ball','at':[1,0,0],'radius':2},"
                    "{'id':'box','at':[0,0,5],'size':[1,2,3]}],"
                    "'paths':[{'id':'lane','points':[[0,0,0],[1,0,1]]}]}");
    ens_load_desc desc = packable("level.json");
    desc.preview = true;
    ens_level *level = ens_load(&desc, NULL);
    const ens_insertion sites[] = {{{40, 0, -8}, {0, 70, 0}, 1.5}, {{1, 2, 3}, {20, 30, 40}, 1}};
    for (size_t i = 0; i < ENS_COUNT(sites); i++) {
        ens_build_desc site = {sites[i], .samplers = {.ground = slope}};
        ens_world_doc *doc = ens_pack_at(&(ens_pack_desc){&level, .level_count = 1}, &site, NULL);
        ens_live *live = open_doc(doc, "");
        ens_scene *built = ens_build(level, &site, NULL);
        assert_int_equal(ens_piece_count(built), 4);
        ens_vec3 at = sites[i].at;
        assert_at(live->doc->places[0].spawn, at.x, ens_scene_placement(built).y + 1, at.z);
        assert_scenes_are_alike(ens_live_scene(live, "a"), built);
        ens_dispose(built);
        ens_live_close(live);
    }
    ens_unload(level);
}

static void a_feature_may_say_that_its_piece_moves(void **state) {
    (void)state;
    write_kit();
    test_write_json(
        "ensemble.project.json",
        "{'features':{'sink':{'type':'object','x-moves':true},'rust':{'type':'object'}}}");
    test_write_json("level.json", "{'name':'a'," KIT ",'pieces':["
                                  "{'id':'boat','mesh':'wedge','features':{'sink':{}}},"
                                  "{'id':'mast','mesh':'wedge','parent':'boat'},"
                                  "{'id':'pier','mesh':'wedge','features':{'rust':{}}}]}");
    ens_load_desc desc = packable("level.json");
    ens_level *level = ens_load(&desc, NULL);
    ens_live *live = open_doc(ens_pack(&(ens_pack_desc){&level, .level_count = 1}, NULL), "");
    assert_string_equal(proxy_of(live, "boat"), "bounds");
    assert_string_equal(proxy_of(live, "mast"), "bounds");
    assert_string_equal(proxy_of(live, "pier"), "");
    ens_live_close(live);
    ens_unload(level);
}

static void gather_pointers(const ens_json_doc *doc, const ens_json *value, ens_buffer *pointers) {
    ENS_JSON_EACH (item, value) {
        ens_json_pointer_to(doc, item, pointers);
        ens_buffer_add_char(pointers, '\0');
        gather_pointers(doc, item, pointers);
    }
}

static void a_slip_in_any_value_still_leaves_a_world(void **state) {
    (void)state;
    static const char *const slips[] = {"\"x\"", "-3",   "[1]",  "{\"a\":[]}",
                                        "null",  "\"\"", "[[2]]"};
    write_rich_level();
    ens_json_doc *json = ens_json_load(NULL, "level.json", NULL);
    ens_buffer pointers = {0};
    gather_pointers(json, &json->root, &pointers);
    size_t count = 0, faulty = 0;
    for (size_t at = 0; at < pointers.size; at += strlen(pointers.bytes + at) + 1) {
        ens_edit edit = {ENS_EDIT_SET, pointers.bytes + at, slips[count++ % ENS_COUNT(slips)]};
        ens_load_desc desc = packable("level.json");
        ens_level *level = ens_load(&desc, NULL);
        ens_report report = {0};
        ens_level_edit(level, &edit, 1, &report);
        faulty += report.errors > 0;
        ens_report_free(&report);
        ens_world_doc *doc = ens_pack_at(&(ens_pack_desc){&level, .level_count = 1}, NULL, &report);
        ens_live_desc open = openable();
        ens_live *live = ens_live_open(doc, &open, &report);
        if (!live) fail_msg("with %s at %s: %s", edit.json, edit.path, report.problems[0].summary);
        ens_report_free(&report);
        ens_live_close(live);
        ens_world_doc_free(doc);
        ens_unload(level);
    }
    assert_true(faulty > 100);
    ens_buffer_free(&pointers);
    ens_json_free(json);
}

static void the_meshes_of_one_file_stand_as_they_did(void **state) {
    (void)state;
    write_kit();
    test_write_json("level.json",
                    "{'name':'a','libraries':[{'name':'mill','url':'kit/"
                    "mill.gltf'},{'name':'kit','url':'kit'}],'pieces':["
                    "{'id':'a','mesh':'Sails','features':{'animation':{}}},{'id':'b','mesh':'Flag',"
                    "'at':[1,0,0]},"
                    "{'id':'c','mesh':'blob','features':{'animation':{'speed':0.3}}}]}");
    assert_int_equal(assert_packs_whole(packable("level.json")), 3);
}

static void a_later_level_gives_way_on_a_shared_id(void **state) {
    (void)state;
    write_rich_level();
    test_write_json("b.json",
                    "{'name':'b'," KIT
                    ",'pieces':[{'id':'sun','at':[1,1,0],'features':{'sun':{},'ground':{}}},"
                    "{'id':'wall','mesh':'wedge','at':[7,0,0],'features':{'spin':{}}},"
                    "{'id':'b/wall','mesh':'wedge','parent':'wall'},{'id':'lamp','mesh':'wedge'}],"
                    "'links':[{'from':'wall','to':'lamp'}]}");
    const char *const paths[] = {"level.json", "b.json"};
    for (size_t i = 0; i < ENS_COUNT(paths); i++) {
        ens_report report = {0};
        ens_world_doc *doc = pack_files(paths, 2, &report);
        assert_codes(&report, "shared-id");
        ens_report_free(&report);
        assert_int_equal(ens_world_doc_describe(doc).assets.count, 3);
        ens_live *live = open_doc(doc, "");
        ens_scene *scene = ens_live_scene(live, "b");
        const char *const ids[][2] = {{"wall", "b/wall-2"}, {"b/wall", "b/wall"}, {"lamp", "lamp"}};
        for (size_t j = 0; j < ENS_COUNT(ids); j++) {
            ens_node node = ens_describe(scene, ens_find_piece(scene, ids[j][0])).node;
            assert_string_equal(ens_entity_id(ens_live_world(live), ens_node_entity(node)),
                                ids[j][1]);
        }
        /* The mound is in the farm alone. */
        double here = 0, there = 1;
        assert_true(ens_place_ground_height(ens_live_world(live), "farm", 0, 0, &here) && here > 1);
        assert_true(ens_place_ground_height(ens_live_world(live), "b", 0, 0, &there) && there == 1);

        ens_load_desc desc = packable(paths[i]);
        ens_level *level = ens_load(&desc, NULL);
        assert_place_is_like(live, level);
        ens_unload(level);
        ens_live_close(live);
    }
}

static void assert_refused(const char *members, const char *codes, const char *words) {
    test_write_json("a.json", "{'name':'a',%s}", members);
    ens_report report = {0};
    assert_null(pack_files((const char *const[]){"a.json", "a.json"},
                           ens_same(words, "name") ? 2 : 1, &report));
    assert_codes(&report, codes);
    assert_contains(report.problems[0].summary, words);
    ens_report_free(&report);
}

static void what_a_world_cannot_hold_is_refused(void **state) {
    (void)state;
    write_kit();
    assert_refused(KIT ",'pieces':[{'id':'a','mesh':'wedg'}]", "cannot-pack", "errors");
    assert_refused(KIT ",'pieces':[{'id':'a','mesh':'wedge'}]", "cannot-pack", "name");
    assert_refused(KIT ",'pieces':[{'id':'a','mesh':'wedge','scale':1e-5}]", "cannot-pack",
                   "0.0001");
    assert_refused(KIT ",'scale':2,'pieces':[{'id':'a','mesh':'wedge','at':[500001,0,0]}]",
                   "cannot-pack", "position");
    assert_refused("'libraries':[{'name':'k','url':'https://kits.invalid/"
                   "k.glb'}],'pieces':[{'id':'a','mesh':'wedge'}]",
                   "cannot-pack", "fetch");
}

static void an_encounter_may_not_pass_the_bounds_of_a_setting(void **state) {
    (void)state;
    write_kit();
    write_level(1, "{'id':'top','mesh':'wedge','features':{'spin':{}}}");
    assert_refused("'encounter':'level','multiply':{'spin.degreesPerSecond':1e9}", "cannot-pack",
                   "degreesPerSecond");
}

static void large_limits_are_asked_for_only_when_needed(void **state) {
    (void)state;
    write_kit();
    for (int extra = 0; extra < 2; extra++) {
        ens_buffer pieces = {0};
        /* A mill is three draws, and the player is one. */
        for (int i = 0; i < 1365; i++) ens_buffer_format(&pieces, "{'id':'m%d','mesh':'mill'},", i);
        ens_buffer_format(&pieces, "{'id':'w','features':{'spin':{}}}%s",
                          extra ? ",{'id':'x','mesh':'wedge'}" : "");
        write_level(1, ens_buffer_text(&pieces));
        ens_buffer_free(&pieces);
        ens_world_doc *doc = pack_files((const char *const[]){"level.json"}, 1, NULL);
        assert_non_null(doc);
        assert_int_equal(ens_world_doc_describe(doc).limits,
                         extra ? ENS_LARGE_LIMITS : ENS_STANDARD_LIMITS);
        ens_world_doc_free(doc);
    }
}

static void an_edited_object_takes_its_piece_along(void **state) {
    (void)state;
    write_rich_level();
    ens_world_doc *doc = pack_files((const char *const[]){"level.json"}, 1, NULL);
    test_write_json("edit.json",
                    "{'baseRevision':0,'baseHash':'%s','operations':["
                    "{'op':'set','entityId':'mill','property':'position','value':[50,0,0]},"
                    "{'op':'set','entityId':'wall','property':'model','value':'blob'},"
                    "{'op':'create','place':'farm','object':{'entityId':'raft','mesh':'box','"
                    "position':[0,7,0]}},"
                    "{'op':'set','entityId':'mill','property':'parent','value':'raft'}]}",
                    ens_world_doc_describe(doc).hash);
    ens_live *live =
        open_doc(ens_world_doc_apply(doc, &(ens_world_doc_desc){.path = "edit.json"}, NULL), "");
    ens_world_doc_free(doc);
    ens_scene *scene = ens_live_scene(live, "farm");
    assert_at(ens_find_zone(scene, "mill/door")->at, 50, 7, 2);
    const ens_mesh *wall = ens_describe(scene, ens_find_piece(scene, "wall")).mesh;
    const ens_mesh *ghost = ens_describe(scene, ens_find_piece(scene, "ghost")).mesh;
    assert_int_equal(((const ens_model *)wall->model)->clip_count, 1);
    assert_int_equal(((const ens_model *)ghost->model)->clip_count, 0);
    ens_live_close(live);
}

static bool pack_open_and_export(ens_allocator alloc, void *level) {
    ens_report report = {0};
    ens_level *levels[] = {level};
    ens_world_doc *doc = ens_pack(&(ens_pack_desc){levels, 1, .alloc = alloc}, &report);
    ens_live *live = ens_live_open(doc, &(ens_live_desc){.env.alloc = alloc}, &report);
    bool is_whole =
        live && ens_world_doc_export_glb(doc, &(ens_env){.alloc = alloc}, "a.glb", &report);
    assert_true(is_whole != report.out_of_memory);
    ens_live_close(live);
    ens_world_doc_free(doc);
    ens_report_free(&report);
    return is_whole;
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    write_kit();
    test_write_json(
        "ensemble.project.json",
        "{'features':{'sign':{'properties':{'picture':{'type':'string','x-file':true}}}}}");
    write_level(1,
                "{'id':'a','mesh':'wedge','parent':'b','features':{'sign':{'picture':'red.png'}}},"
                "{'id':'b','points':[{'id':'p','at':[0,0,0]}]}");
    ens_level *level = ens_load(&(ens_load_desc){"level.json", .models = ens_kit_loader()}, NULL);
    test_fail_each_allocation(pack_open_and_export, level);
    ens_unload(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(poses_of_every_kind_survive),
        test_in_folder(nothing_that_an_author_wrote_is_lost),
        test_in_folder(a_lifted_group_leaves_its_ground_where_it_was),
        test_in_folder(files_deep_in_a_setting_come_along),
        test_in_folder(a_level_that_is_half_done_is_packed_as_it_builds),
        test_in_folder(a_level_at_a_site_is_packed_where_it_lands),
        test_in_folder(a_feature_may_say_that_its_piece_moves),
        test_in_folder(a_slip_in_any_value_still_leaves_a_world),
        test_in_folder(the_meshes_of_one_file_stand_as_they_did),
        test_in_folder(a_later_level_gives_way_on_a_shared_id),
        test_in_folder(what_a_world_cannot_hold_is_refused),
        test_in_folder(an_encounter_may_not_pass_the_bounds_of_a_setting),
        test_in_folder(large_limits_are_asked_for_only_when_needed),
        test_in_folder(an_edited_object_takes_its_piece_along),
        test_in_folder(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
