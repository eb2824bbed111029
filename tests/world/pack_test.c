/* Packing levels. What a game sees of the level itself is the judge of what it sees of the world.
 */
#include "likeness.h"

#include "base/text.h"
#include "ensemble/store.h"
#include "stage.h"
#include "support/levels.h"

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
    test_write_json("inner/field.json",
                    "{'name':'field','pieces':[{'id':'ground','features':"
                    "{'ground':{'texture':'../red.png','width':90,'height':90}}}]}");
    test_write_json(
        "inner/yard.json",
        "{'name':'yard','libraries':[{'name':'kit','url':'../kit'}],'pieces':["

        "{'id':'cart','mesh':'wedge','at':[1,0,0]}],'paths':[{'id':'lane','points':[[0,0,0],[1,0,1]"
        "]}]}");
    test_write_json(
        "level.json",
        "{'name':'farm','kind':'site','scale':2,'mood':'calm','values':{'day':3}," KIT ",'pieces':["
        "{'id':'sun','at':[-1,2,1],'features':{'sun':{}}},"
        "{'id':'field','ensemble':'inner/field'},"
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
    assert_string_equal(proxy_of(live, "mill"), "bounds");
    assert_string_equal(proxy_of(live, "ghost"), "none");
    ens_live_close(live);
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

static void large_limits_are_asked_for_only_when_needed(void **state) {
    (void)state;
    write_kit();
    for (int extra = 0; extra < 2; extra++) {
        ens_buffer pieces = {0};
        /* A mill is three draws. */
        for (int i = 0; i < 1365; i++) ens_buffer_format(&pieces, "{'id':'m%d','mesh':'mill'},", i);
        ens_buffer_format(&pieces, "{'id':'w','mesh':'wedge'}%s",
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
        test_in_folder(the_meshes_of_one_file_stand_as_they_did),
        test_in_folder(a_later_level_gives_way_on_a_shared_id),
        test_in_folder(what_a_world_cannot_hold_is_refused),
        test_in_folder(large_limits_are_asked_for_only_when_needed),
        test_in_folder(an_edited_object_takes_its_piece_along),
        test_in_folder(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
