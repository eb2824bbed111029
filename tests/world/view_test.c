/* Hiding entities in one feed, and finding their draws. */
#include "stage.h"

#include "world/view.h"

#define MILL "{'id': 'mill', 'mesh': 'mill', 'at': [0, 0, 0]}"
#define WEDGE "{'id': 'wedge', 'mesh': 'wedge', 'at': [5, 0, 0]}"

static size_t id_count(const stage *s, ens_entity entity) {
    ens_draw_ids ids = {0};
    assert_true(ens_feed_draw_ids(s->seen.feed, entity, NULL, &ids));
    size_t count = ids.count;
    ens_array_free(NULL, &ids);
    return count;
}

static void hiding_is_a_delta_of_one_entity_in_one_feed(void **state) {
    (void)state;
    stage s = {0};
    show(&s, MILL "," WEDGE, "");
    ens_entity mill = ens_find_entity(s.world, "mill");
    size_t parts = s.seen.count - 1;
    const ens_envelope *delta = &s.seen.last.envelope;

    assert_true(ens_feed_hide(s.seen.feed, mill, true) && watch(&s.seen, NULL));
    assert_int_equal(delta->kind, ENS_DELTA);
    assert_int_equal(delta->removed_count, parts);
    assert_int_equal(delta->draw_count, 0);
    assert_int_equal(id_count(&s, mill), 0);
    ens_feed *other = ens_feed_make(s.world, NULL);
    ens_feed_update update;
    assert_true(ens_feed_next(other, &update, NULL));
    assert_int_equal(update.envelope.draw_count, parts + 1);
    ens_feed_free(other);

    reshow(&s, "{'id': 'mill', 'mesh': 'mill', 'at': [0, 1, 0]}," WEDGE);
    assert_int_equal(s.seen.count, 1);

    /* Changes of mind and a move in one update give each draw once. */
    for (int i = 0; i < 5; i++) assert_true(ens_feed_hide(s.seen.feed, mill, i % 2));
    reshow(&s, MILL "," WEDGE);
    assert_int_equal(delta->draw_count, parts);
    assert_like_a_baseline(&s);
    close_stage(&s);
}

static void the_next_entity_of_a_slot_is_not_hidden(void **state) {
    (void)state;
    stage s = {0};
    show(&s, WEDGE, "");
    ens_entity wedge = ens_find_entity(s.world, "wedge");
    assert_true(ens_feed_hide(s.seen.feed, wedge, true));
    reshow(&s, "");
    reshow(&s, MILL);
    assert_int_equal(ens_find_entity(s.world, "mill").slot, wedge.slot);
    assert_true(ens_feed_hide(s.seen.feed, wedge, true) && watch(&s.seen, NULL));
    assert_int_equal(id_count(&s, wedge), 0);
    assert_like_a_baseline(&s);
    close_stage(&s);
}

static void ids_are_those_of_the_envelope(void **state) {
    (void)state;
    stage s = {0};
    show(&s, MILL "," WEDGE, "");
    ens_draw_ids ids = {0};
    assert_true(ens_feed_draw_ids(s.seen.feed, ens_find_entity(s.world, "mill"), NULL, &ids));
    assert_true(ens_feed_draw_ids(s.seen.feed, ens_find_entity(s.world, "wedge"), NULL, &ids));
    assert_int_equal(ids.count, s.seen.count);
    for (size_t i = 0; i < ids.count; i++) {
        const seen_draw *seen =
            i + 1 < ids.count ? draw_of(&s, "mill", i) : draw_of(&s, "wedge", 0);
        assert_non_null(seen);
        assert_true(ids.items[i] == seen->draw.id);
    }
    ens_array_free(NULL, &ids);
    close_stage(&s);
}

static bool hide_the_wedge(ens_allocator alloc, void *user) {
    (void)user;
    stage s = {.alloc = alloc};
    ens_draw_ids ids = {0};
    bool done = open_stage(&s);
    ens_entity wedge = ens_find_entity(s.world, "wedge");
    done = done && ens_feed_draw_ids(s.seen.feed, wedge, &alloc, &ids) &&
           ens_feed_hide(s.seen.feed, wedge, true) && watch(&s.seen, NULL);
    ens_array_free(&alloc, &ids);
    close_stage(&s);
    return done;
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    write_kit();
    write_level(1, WEDGE);
    test_fail_each_allocation(hide_the_wedge, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(hiding_is_a_delta_of_one_entity_in_one_feed),
        test_in_folder(the_next_entity_of_a_slot_is_not_hidden),
        test_in_folder(ids_are_those_of_the_envelope),
        test_in_folder(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
