#include "world/stage.h"

#include "ensemble/preset_interactive.h"
#include "ensemble/preset_scene.h"

static void write_busy_level(void) {
    write_kit();
    write_level(2, "{'id':'sky','at':[1,2,3],'features':{'sun':{},'light':{},'skybox':{},'fog':{},"
                   "'camera':{},'water':{},'ground':{'texture':'red.png'},'lamp':{},"
                   "'clouds':{},'ambient':{}}},"
                   "{'id':'mill','mesh':'mill','features':{'animation':{},'spin':{}},"
                   "'subsystems':[{'node':'Sails','label':'s','features':{'spin':{},'lamp':{}}}]},"
                   "{'id':'blob','mesh':'blob','parent':'mill','features':{'animation':{}}}");
}

static void cycle(stage *s) {
    ens_dispose(s->scene);
    s->scene = ens_build(s->level, &(ens_build_desc){.host = ens_world_host(s->world)}, &s->report);
    ens_advance(s->scene, 0.05);
    assert_true(watch(&s->seen, &s->report));
}

static void a_thousand_cycles_leave_every_count_as_it_began(void **state) {
    (void)state;
    test_heap heap = {0};
    stage s = {test_allocator(&heap),
               .presets = {ens_add_scene_preset, ens_add_interactive_preset}};
    write_busy_level();
    assert_true(open_stage(&s));
    for (int i = 0; i < 4; i++) cycle(&s); /* until every array has grown to its size */
    test_heap before = heap;
    size_t slots = s.world->store.slots.count;
    for (int i = 0; i < 1000; i++) cycle(&s);
    assert_codes(&s.report, "");
    assert_int_equal(heap.live_blocks, before.live_blocks);
    assert_int_equal(heap.live_bytes, before.live_bytes);
    assert_int_equal(s.world->store.slots.count, slots);
    assert_like_a_baseline(&s);

    /* Disposal needs no memory, so it cannot fail. */
    size_t calls = heap.calls;
    ens_dispose(s.scene);
    s.scene = NULL;
    assert_int_equal(heap.calls, calls);
    assert_true(watch(&s.seen, NULL) && watch(&s.seen, NULL));
    assert_int_equal(s.seen.count + s.seen.last.catalog.count + s.world->scenery.count +
                         s.world->hierarchy.node_count + s.world->store.names.map.count,
                     0);
    close_stage(&s);
    assert_int_equal(heap.live_blocks, 0);
}

static bool build_and_watch(ens_allocator alloc, void *user) {
    stage *loaded = user;
    ens_report report = {0};
    ens_world *world = ens_world_make(&(ens_world_desc){.alloc = alloc});
    ens_scene *scene =
        ens_build(loaded->level, &(ens_build_desc){.host = ens_world_host(world)}, &report);
    ens_advance(scene, 0.1);
    ens_feed *feed = ens_feed_make(world, NULL);
    ens_feed_update update;
    bool whole = ens_feed_next(feed, &update, &report) && report.errors == 0;
    ens_feed_free(feed);
    ens_dispose(scene);
    assert_int_equal(ens_entity_count(world), 0);
    ens_world_free(world);
    ens_report_free(&report);
    return whole;
}

static void each_allocation_of_a_world_may_fail(void **state) {
    (void)state;
    stage s = {.presets = {ens_add_scene_preset, ens_add_interactive_preset}};
    write_busy_level();
    assert_true(open_stage(&s));
    test_fail_each_allocation(build_and_watch, &s);
    close_stage(&s);
}

static bool open_and_close(ens_allocator alloc, void *user) {
    (void)user;
    stage s = {alloc, .presets = {ens_add_scene_preset, ens_add_interactive_preset}};
    bool whole = open_stage(&s);
    close_stage(&s);
    return whole;
}

static void each_allocation_around_it_may_fail(void **state) {
    (void)state;
    write_busy_level();
    test_fail_each_allocation(open_and_close, NULL);
}

static const char *count_node(void *user, ens_node parent, const ens_piece_info *piece,
                              ens_node *node) {
    (void)parent, (void)piece;
    node->id = ++*(uint64_t *)user;
    return NULL;
}

static void under_another_host_the_features_do_nothing(void **state) {
    (void)state;
    stage s = {.presets = {ens_add_scene_preset, ens_add_interactive_preset}};
    write_busy_level();
    assert_true(open_stage(&s));
    uint64_t nodes = 0;
    const ens_host hosts[] = {{0}, {.make_node = count_node, .user = &nodes}};
    for (size_t i = 0; i < ENS_COUNT(hosts); i++) {
        ens_scene *scene = ens_build(s.level, &(ens_build_desc){.host = hosts[i]}, &s.report);
        ens_advance(scene, 1);
        assert_int_equal(ens_piece_count(scene), 3);
        assert_null(ens_find_handle(scene, ens_find_piece(scene, "sky"), NULL, "sun"));
        ens_dispose(scene);
    }
    assert_int_equal(nodes, 3);
    assert_codes(&s.report, "");
    close_stage(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(a_thousand_cycles_leave_every_count_as_it_began),
        test_in_folder(each_allocation_of_a_world_may_fail),
        test_in_folder(each_allocation_around_it_may_fail),
        test_in_folder(under_another_host_the_features_do_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
