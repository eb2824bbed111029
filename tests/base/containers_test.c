#include "support/support.h"

#include "base/arena.h"
#include "base/buffer.h"
#include "base/map.h"

enum { KEY_COUNT = 300 };

static void a_map_behaves_as_an_array_of_its_keys(void **state) {
    (void)state;
    char keys[KEY_COUNT][16];
    uint32_t model[KEY_COUNT];
    for (int i = 0; i < KEY_COUNT; i++) {
        snprintf(keys[i], sizeof keys[i], "%.0d", i); /* the first is "" */
        model[i] = ENS_NONE;
    }
    test_random random = {1};
    ens_map map = {0};
    assert_true(ens_map_reserve(&map, 19)); /* so that its capacity is no power of two */
    for (uint32_t step = 0; step < 3000; step++) {
        size_t key = test_below(&random, KEY_COUNT), count = 0;
        if (test_below(&random, 5) < 2) {
            ens_map_remove(&map, keys[key]);
            model[key] = ENS_NONE;
        } else {
            assert_true(ens_map_put(&map, keys[key], step));
            model[key] = step;
        }
        for (size_t i = 0; i < KEY_COUNT; i++) {
            assert_int_equal(ens_map_get(&map, keys[i]), model[i]);
            count += model[i] != ENS_NONE;
        }
        assert_int_equal(map.count, count);
    }
    ens_map_free(&map);
}

static void a_reserved_map_does_not_allocate(void **state) {
    (void)state;
    test_heap heap = {0};
    ens_map map = {.alloc = test_allocator(&heap)};
    char keys[KEY_COUNT][16];
    assert_true(ens_map_reserve(&map, KEY_COUNT));
    size_t calls = heap.calls;
    for (int i = 0; i < KEY_COUNT; i++) {
        snprintf(keys[i], sizeof keys[i], "%d", i);
        assert_int_equal(ens_map_claim(&map, keys[i])->value, ENS_NONE);
    }
    assert_int_equal(heap.calls, calls);
    ens_map_free(&map);
}

static void arena_blocks_are_aligned_and_apart(void **state) {
    (void)state;
    test_random random = {2};
    ens_arena arena = {0};
    unsigned char *blocks[200];
    size_t sizes[200];
    for (size_t i = 0; i < ENS_COUNT(blocks); i++) {
        sizes[i] = test_below(&random, i % 10 ? 40 : 5000);
        blocks[i] = ens_arena_alloc(&arena, sizes[i], 1);
        assert_non_null(blocks[i]);
        assert_int_equal((uintptr_t)blocks[i] % 8, 0);
        memset(blocks[i], (int)i, sizes[i]);
    }
    for (size_t i = 0; i < ENS_COUNT(blocks); i++) {
        for (size_t j = 0; j < sizes[i]; j++) assert_int_equal(blocks[i][j], i);
    }
    ens_arena_free(&arena);
}

static void sizes_that_overflow_are_refused(void **state) {
    (void)state;
    ens_arena arena = {0};
    ens_buffer buffer = {0};
    assert_null(ens_alloc(NULL, SIZE_MAX / 2, 4));
    assert_null(ens_arena_alloc(&arena, SIZE_MAX / 2, 4));
    assert_null(ens_buffer_extend(&buffer, SIZE_MAX));
    assert_true(arena.failed && buffer.failed);
}

static bool fill_each_container(ens_allocator alloc, void *user) {
    (void)user;
    ens_arena arena = {.alloc = alloc};
    ens_buffer buffer = {.alloc = alloc};
    ens_map map = {.alloc = alloc};
    ENS_ARRAY(uint32_t) array = {0};
    bool has_memory = true;
    for (uint32_t i = 0; has_memory && i < KEY_COUNT; i++) {
        const char *key = ens_arena_format(&arena, "key %u", (unsigned)i);
        has_memory = key && ens_map_put(&map, key, i) && ens_array_push(&alloc, &array, i);
        ens_buffer_format(&buffer, "%u,", (unsigned)i);
    }
    /* What was there before a failure is still there. */
    for (size_t i = 0; i < array.count; i++) assert_int_equal(array.items[i], i);
    if (array.count > 0) assert_int_equal(ens_map_get(&map, "key 0"), 0);
    assert_int_equal(strlen(ens_buffer_text(&buffer)), buffer.size);
    has_memory &= !buffer.failed;
    ens_array_free(&alloc, &array);
    ens_map_free(&map);
    ens_buffer_free(&buffer);
    ens_arena_free(&arena);
    return has_memory;
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    test_fail_each_allocation(fill_each_container, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_behaves_as_an_array_of_its_keys),
        cmocka_unit_test(a_reserved_map_does_not_allocate),
        cmocka_unit_test(arena_blocks_are_aligned_and_apart),
        cmocka_unit_test(sizes_that_overflow_are_refused),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
