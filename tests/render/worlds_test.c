/* World documents, from their text to real pixels. */
#include "stage.h"

#include "ensemble/store.h"
#include "ensemble/world_live.h"
#include "support/levels.h"

/* A yellow square that faces +Z and is a metre across, and gives a little blue light of its own. */
static ens_artifact *make_panel(void) {
    const float corners[] = {-0.5f, -0.5f, 0, 0.5f, -0.5f, 0, 0.5f,  0.5f, 0,
                             -0.5f, -0.5f, 0, 0.5f, 0.5f,  0, -0.5f, 0.5f, 0};
    test_write_bytes("panel.bin", corners, sizeof corners);
    test_write_json("panel.gltf",
                    "{'asset':{'version':'2.0'},'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],"
                    "'buffers':[{'uri':'panel.bin','byteLength':72}],'bufferViews':[{'buffer':0,'"
                    "byteLength':72}],"
                    "'accessors':[{'bufferView':0,'componentType':5126,'count':6,'type':'VEC3'}],"
                    "'materials':[{'emissiveFactor':[0,0,0.2],'pbrMetallicRoughness':"
                    "{'baseColorFactor':[0.4,0.4,0,1],'metallicFactor':0}}],"
                    "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'material':0}]}]}");
    ens_model *model = ens_model_load(&(ens_model_desc){.path = "panel.gltf"}, NULL);
    ens_artifact *artifact = ens_artifact_make(&(ens_artifact_desc){.model = model}, NULL);
    ens_model_release(model);
    assert_non_null(artifact);
    return artifact;
}

typedef struct shown {
    ens_live *live;
    ens_feed *feed;
    ens_feed_update update;
} shown;

/* The hall holds `objects`, and is lit from the front. The annex has a panel and a green lamp. */
static shown open_world(const char *objects, const char *place) {
    ens_artifact *panel = make_panel();
    test_write_json(
        "world.json",
        "{'format':3,'id':'w','revision':0,'start':'hall','models':{'panel':%s},'places':["
        "{'id':'hall','objects':[%s],'environment':{'sun':{'toward':[0,0,1],'intensity':0.5}}},"
        "{'id':'annex','objects':[{'entityId':'far','mesh':'model','model':'panel','position':[0,-"
        "2,0]}],"
        "'environment':{'fill':{'intensity':0}},'lights':[{'entityId':'lamp','kind':'spot',"
        "'position':[0,-2,1],'direction':[0,0,-1],'color':[0,1,0]}]}]}",
        panel->json, objects);
    ens_artifact_free(panel);
    ens_report report = {0};
    ens_world_doc *doc = ens_world_doc_load(&(ens_world_doc_desc){.path = "world.json"}, &report);
    shown view = {.live = ens_live_open(doc, NULL, &report)};
    ens_world_doc_free(doc);
    view.feed = ens_feed_make(ens_live_world(view.live), place);
    assert_true(ens_feed_next(view.feed, &view.update, &report));
    assert_codes(&report, "");
    return view;
}

static uint64_t install(const shown *view) {
    assert_true(ens_renderer_install(stage, &view->update.catalog, &view->update.envelope, NULL));
    return stage_hash(stage_shoot(stage_front()));
}

static void close_world(const shown *view) {
    ens_feed_free(view->feed);
    ens_live_close(view->live);
}

#define PANEL(id, x, y, rest)                                                                      \
    "{'entityId':'" id "','mesh':'model','model':'panel','position':[" #x "," #y ",0]" rest "},"
#define BALL "{'entityId':'ball','mesh':'sphere','position':[3,-3,0]}"

static void a_move_is_a_delta_that_carries_the_children(void **state) {
    (void)state;
    shown view = open_world(
        PANEL("a", -2, 0, ",'scale':[-1,1,1]") PANEL("b", 1, 2, ",'parent':'a'") BALL, "hall");
    install(&view);
    stage_color panel = stage_at(-2, 0), ball = stage_at(3, -3);
    assert_true(panel.red > panel.blue - 40 && panel.red != STAGE_GREY.red);
    assert_color(stage_at(-3, 2), panel);

    ens_world *world = ens_live_world(view.live);
    ens_pose pose = {{2, -1, 0}, ENS_QUAT_IDENTITY, {1, 1, 1}};
    assert_true(ens_set_component(world, ens_find_entity(world, "a"), ENS_TRANSFORM, &pose, NULL));
    assert_true(ens_feed_next(view.feed, &view.update, NULL));
    assert_true(view.update.envelope.draw_count == 2 && !view.update.catalog_changed);
    assert_true(ens_renderer_apply(stage, &view.update.envelope, NULL));
    stage_shoot(stage_front());
    assert_color(stage_at(-2, 0), STAGE_GREY);
    assert_color(stage_at(2, -1), panel);
    assert_color(stage_at(1, 1), panel);
    assert_color(stage_at(3, -3), ball);
    close_world(&view);
}

static void each_object_has_its_own_material(void **state) {
    (void)state;
    shown view = open_world(
        PANEL("plain", -3, 2, "") PANEL("white", -1, 2, ",'material':{'color':[1,1,1]}")
            PANEL("tinted", 1, 2, ",'material':{'color':[1,0,1]}")
                PANEL("smooth", 3, 2, ",'material':{'roughness':0.3}")
                    PANEL("bright", -3, 0, ",'material':{'emission':1}")
                        PANEL("metal", -1, 0,
                              ",'material':{'metalness':1}") "{'entityId':'board','mesh':'box','"
                                                             "position':[0,-2.5,0],'scale':[2,2,1],"
                                                             "'material':{'texture':'checker'}}",
        "hall");
    install(&view);
    stage_color plain = stage_at(-3, 2), tinted = stage_at(1, 2), bright = stage_at(-3, 0);
    assert_color(stage_at(-1, 2), plain);
    assert_true(abs(tinted.red - plain.red) < 8 && tinted.green < plain.green - 40);
    /* The sun stands behind the camera, so a smoother panel shines back at it. */
    assert_true(stage_at(3, 2).red > plain.red + 30);
    assert_true(abs(stage_at(-1, 0).red - plain.red) > 10);
    assert_true(bright.red > plain.red + 40 && bright.green > plain.green + 40);
    /* Its colour has no blue: that is the model's own light, which stays. */
    assert_true(plain.blue > 90 && tinted.blue > 90 && bright.blue > 90);
    assert_true(abs(stage_at(-0.5, -2).red - stage_at(0.5, -2).red) > 10);
    close_world(&view);
}

static void each_place_has_its_own_feed_and_shares_the_geometry(void **state) {
    (void)state;
    shown hall = open_world(PANEL("near", 0, 2, "") BALL, "hall"), annex = hall;
    annex.feed = ens_feed_make(ens_live_world(hall.live), "annex");
    assert_true(ens_feed_next(annex.feed, &annex.update, NULL));
    assert_string_equal(hall.update.envelope.draws[0].geometry,
                        annex.update.envelope.draws[0].geometry);
    install(&hall);
    assert_true(stage_at(0, 2).red == stage_at(0, 2).green && stage_at(0, 2).red != STAGE_GREY.red);
    assert_color(stage_at(0, -2), STAGE_GREY);
    install(&annex);
    assert_true(stage_at(0, -2).green > stage_at(0, -2).red + 60);
    assert_color(stage_at(0, 2), stage_at(3, -3));
    ens_feed_free(annex.feed);
    close_world(&hall);
}

static void another_world_comes_in_one_step_or_not_at_all(void **state) {
    (void)state;
    shown old = open_world(BALL, "hall");
    shown next = open_world("{'entityId':'cone','mesh':'cone'}", "hall");
    uint64_t before = install(&old);
    ens_report report = {0};
    assert_false(ens_renderer_apply(stage, &next.update.envelope, &report));
    assert_false(ens_renderer_install(stage, &next.update.catalog, NULL, &report));
    assert_codes(&report, "missing-geometry geometry-in-use");
    ens_report_free(&report);
    assert_true(stage_hash(stage_shoot(stage_front())) == before);

    /* A catalog alone adds no draws. */
    ens_geometry both[8];
    size_t count = 0;
    for (size_t i = 0; i < old.update.catalog.count; i++)
        both[count++] = old.update.catalog.items[i];
    for (size_t i = 0; i < next.update.catalog.count; i++)
        both[count++] = next.update.catalog.items[i];
    assert_true(ens_renderer_install(stage, &(ens_geometry_catalog){both, count}, NULL, NULL));
    assert_true(stage_hash(stage_shoot(stage_front())) == before);

    close_world(&old);
    install(&next);
    assert_color(stage_at(3, -3), STAGE_GREY);
    assert_int_not_equal(stage_at(0, -0.25).red, STAGE_GREY.red);
    close_world(&next);
}

static void a_lost_context_loses_nothing(void **state) {
    shown view = open_world(PANEL("a", 0, 0, "") BALL, "hall");
    uint64_t before = install(&view);
    ens_renderer *lost = stage;
    stage = NULL;
    stage_close(state);
    assert_int_equal(stage_open(state), 0);

    ens_feed_restart(view.feed);
    assert_true(ens_feed_next(view.feed, &view.update, NULL));
    assert_true(install(&view) == before);
    /* Its names are those of the new renderer's objects by now. */
    size_t objects = stage_object_count();
    ens_renderer_abandon(lost);
    assert_int_equal(stage_object_count(), objects);
    assert_true(stage_hash(stage_shoot(stage_front())) == before);

    ens_renderer_free(stage);
    stage = NULL;
    assert_int_equal(stage_object_count(), 0);
    close_world(&view);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(a_move_is_a_delta_that_carries_the_children),
        test_in_folder(each_object_has_its_own_material),
        test_in_folder(each_place_has_its_own_feed_and_shares_the_geometry),
        test_in_folder(another_world_comes_in_one_step_or_not_at_all),
        test_in_folder(a_lost_context_loses_nothing),
    };
    return cmocka_run_group_tests(tests, stage_open, stage_close);
}
