#include "world/entities.h"

#include "base/buffer.h"

static void assert_found(const ens_world *world, ens_entity_query query, const char *wanted) {
    ens_entity found[8];
    ens_buffer ids = {0};
    size_t count = ens_find_entities(world, &query, found, ENS_COUNT(found));
    for (size_t i = 0; i < count; i++) ens_buffer_add_string(&ids, ens_entity_id(world, found[i]));
    assert_string_equal(ens_buffer_text(&ids), wanted);
    ens_buffer_free(&ids);
}

static void each_condition_narrows_a_query(void **state) {
    ens_world *world = *state;
    ens_entity d = add_node(world, "d", NULL, AT_REST), e = add_node(world, "e", NULL, AT_REST);
    add_node(world, "b", "d", AT_REST);
    add_node(world, "c", "d", AT_REST);
    add_bare(world, "a");
    assert_true(ens_set_place(world, e, "yard", NULL));
    expect_json(world, "c", ENS_TAGS, "{'tags': ['red', 'round']}", "");
    expect_json(world, "a", ENS_TAGS, "{'tags': ['red']}", "");

    assert_found(world, (ens_entity_query){0}, "abcde");
    assert_found(world, (ens_entity_query){.with = {ENS_TRANSFORM, ENS_TAGS}}, "c");
    assert_found(world, (ens_entity_query){.without = {ENS_PARENT, ENS_TAGS}}, "de");
    assert_found(world, (ens_entity_query){.with = {999}}, "");
    assert_found(world, (ens_entity_query){.tag = "red"}, "ac");
    assert_found(world, (ens_entity_query){.tag = "red", .place = "scene"}, "c");
    assert_found(world, (ens_entity_query){.place = "yard"}, "e");
    assert_found(world, (ens_entity_query){.parent = d}, "bc");
    assert_found(world, (ens_entity_query){.parent = d, .tag = "round"}, "c");
    assert_true(ens_destroy_entity(world, e, NULL));
    assert_found(world, (ens_entity_query){.parent = e}, "");
}

static void any_capacity_gets_the_lowest_ids(void **state) {
    enum { COUNT = 53 };
    ens_world *world = *state;
    char id[16];
    for (int i = 0; i < COUNT; i++) {
        snprintf(id, sizeof id, "%02d", i * 17 % COUNT);
        add_bare(world, id);
    }
    for (int capacity = 0; capacity <= COUNT + 1; capacity++) {
        ens_entity found[COUNT + 2] = {0};
        assert_int_equal(ens_find_entities(world, NULL, found, (size_t)capacity), COUNT);
        for (int i = 0; i < capacity && i < COUNT; i++) {
            snprintf(id, sizeof id, "%02d", i);
            assert_string_equal(ens_entity_id(world, found[i]), id);
        }
        assert_int_equal(found[capacity].slot, 0);
    }
}

static ens_entity next_change(const ens_world *world, ens_change_cursor *cursor) {
    ens_entity entity = {0};
    ens_read_changes(world, cursor, &entity, 1);
    return entity;
}

static void a_cursor_can_stop_anywhere(void **state) {
    ens_world *world = *state;
    ens_entity a = add_bare(world, "a"), b = add_bare(world, "b"), c = add_bare(world, "c");
    ens_change_cursor all = {0}, routes = {.component = ENS_PLATFORM_ROUTE};
    assert_int_equal(drain(world, &all), 3);
    assert_int_equal(drain(world, &routes), 0);

    /* The last change to a is to another component, and must not hide the first. */
    expect_json(world, "a", ENS_PLATFORM_ROUTE, "{'time': 1}", "");
    expect_json(world, "b", ENS_PLATFORM_ROUTE, "{'time': 1}", "");
    expect_json(world, "c", ENS_TAGS, "{'tags': []}", "");
    expect_json(world, "a", ENS_TAGS, "{'tags': []}", "");
    assert_int_equal(next_change(world, &routes).slot, b.slot);
    assert_true(ens_destroy_entity(world, b, NULL));
    assert_int_equal(next_change(world, &routes).slot, a.slot);
    ens_entity gone = next_change(world, &routes);
    assert_memory_equal(&gone, &b, sizeof b);
    assert_int_equal(drain(world, &routes), 0);

    assert_int_equal(next_change(world, &all).slot, c.slot);
    assert_int_equal(drain(world, &all), 2);
    expect_json(world, "a", ENS_TAGS, "{'tags': []}", "");
    assert_int_equal(drain(world, &routes), 0);
}

static void a_null_world_is_empty(void **state) {
    (void)state;
    assert_int_equal(ens_find_entities(NULL, NULL, NULL, 0), 0);
    assert_int_equal(drain(NULL, &(ens_change_cursor){0}), 0);
    assert_null(ens_snapshot(NULL));
    assert_null(ens_component_json(NULL, (ens_entity){0}, ENS_TAGS));
    assert_refused(ens_transact(NULL, NULL, 0, &report), "out-of-memory");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        in_a_world(each_condition_narrows_a_query),
        in_a_world(any_capacity_gets_the_lowest_ids),
        in_a_world(a_cursor_can_stop_anywhere),
        cmocka_unit_test(a_null_world_is_empty),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
