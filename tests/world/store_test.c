#include "support/support.h"

#include "base/math.h"
#include "world/components.h"
#include "world/store.h"

static const ens_pose rest = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};

static void open_store(ens_store *store, ens_allocator alloc) {
    assert_true(ens_store_init(store, alloc));
}

static ens_entity create(ens_store *store, const char *id) {
    assert_true(ens_store_apply(store, &(ens_op){ENS_OP_CREATE, .id = id}, 1, NULL));
    return ens_store_find(store, id);
}

static void expect(ens_store *store, ens_op op, const char *codes) {
    ens_report report = {0};
    assert_int_equal(ens_store_apply(store, &op, 1, &report), *codes == '\0');
    assert_codes(&report, codes);
    ens_report_free(&report);
}

static void offer(ens_store *store, uint32_t component, const void *value, bool accepted) {
    expect(store, (ens_op){ENS_OP_SET, .id = "x", .component = component, .value = value},
           accepted ? "" : "invalid-value");
}

static void values_are_held_to_their_bounds(void **state) {
    (void)state;
    ens_store store;
    open_store(&store, (ens_allocator){0});
    ens_entity x = create(&store, "x");

    const ens_pose refused[] = {
        {{1000001, 0, 0}, rest.rotation, rest.scale}, {{0, 0, -1000001}, rest.rotation, rest.scale},
        {{0, NAN, 0}, rest.rotation, rest.scale},     {rest.at, {0, 0, 0, 1.000002}, rest.scale},
        {rest.at, {0, 0, 0, 0}, rest.scale},          {rest.at, {INFINITY, 0, 0, 1}, rest.scale},
        {rest.at, rest.rotation, {1, 0, 1}},          {rest.at, rest.rotation, {-1, 1, 1}},
        {rest.at, rest.rotation, {1, 1, 0.00009}},    {rest.at, rest.rotation, {10001, 1, 1}},
    };
    for (size_t i = 0; i < ENS_COUNT(refused); i++) {
        offer(&store, ENS_TRANSFORM, &refused[i], false);
    }
    ens_pose edge = {{1e6, 0, -1e6}, {0, 0.6000003, 0, -0.8000004}, {1e-4, 1, 1e4}}, stored;
    offer(&store, ENS_TRANSFORM, &edge, true);
    assert_true(ens_store_get(&store, x, ENS_TRANSFORM, &stored));
    assert_memory_equal(&stored, &edge, sizeof edge);
    assert_int_equal(store.tables.items[ENS_TRANSFORM].columns.count, 10);

    offer(&store, ENS_LIGHT, &(ens_light_source){.kind = ENS_SOURCE_SPOT}, true);
    offer(&store, ENS_LIGHT, &(ens_light_source){.kind = 3}, false);
    offer(&store, ENS_PARENT, &(ens_parent){""}, false);
    offer(&store, ENS_PARENT, &(ens_parent){NULL}, false);
    offer(&store, ENS_PARENT, NULL, false);
    offer(&store, ENS_FIRST_OWN_COMPONENT, &rest, false);

    ens_material_slot slots[17];
    for (size_t i = 0; i < ENS_COUNT(slots); i++) slots[i] = (ens_material_slot){"", "oak"};
    offer(&store, ENS_MATERIAL_REF, &(ens_material_ref){{slots, 16}}, true);
    offer(&store, ENS_MATERIAL_REF, &(ens_material_ref){{slots, 17}}, false);
    slots[3].material = "";
    offer(&store, ENS_MATERIAL_REF, &(ens_material_ref){{slots, 16}}, false);
    ens_store_free(&store);
}

static void ids_are_measured_in_utf16(void **state) {
    (void)state;
    ens_store store;
    open_store(&store, (ens_allocator){0});
    char id[4 * 128 + 2] = "";
    expect(&store, (ens_op){ENS_OP_CREATE, .id = id}, "invalid-value");
    for (size_t i = 0; i < 128; i++) memcpy(&id[4 * i], "\xF0\x9F\x98\x80", 5);
    expect(&store, (ens_op){ENS_OP_CREATE, .id = id}, "");
    expect(&store, (ens_op){ENS_OP_CREATE, .id = id}, "duplicate-id");
    id[sizeof id - 2] = 'a';
    expect(&store, (ens_op){ENS_OP_CREATE, .id = id}, "invalid-value");
    ens_store_free(&store);
}

static void a_stale_handle_is_refused(void **state) {
    (void)state;
    ens_store store;
    open_store(&store, (ens_allocator){0});
    ens_entity old = create(&store, "x");
    assert_true(ens_store_destroy(&store, old, NULL));
    expect(&store, (ens_op){ENS_OP_DESTROY, .id = "x"}, "unknown-entity");

    ens_entity fresh = create(&store, "x");
    assert_int_equal(fresh.slot, old.slot);
    assert_true(ens_store_set(&store, fresh, ENS_TRANSFORM, &rest, NULL));
    assert_false(ens_store_get(&store, old, ENS_TRANSFORM, NULL));
    expect(&store, (ens_op){ENS_OP_DESTROY, .entity = old}, "stale-handle");
    expect(&store, (ens_op){ENS_OP_DESTROY, .entity = {99, 1}}, "stale-handle");
    expect(&store, (ens_op){.kind = ENS_OP_DESTROY}, "stale-handle");
    assert_true(ens_store_holds(&store, fresh));
    ens_store_free(&store);
}

static void a_cursor_gets_each_change_once(void **state) {
    (void)state;
    ens_store store;
    open_store(&store, (ens_allocator){0});
    ens_entity a = create(&store, "a"), b = create(&store, "b"), c = create(&store, "c");
    uint64_t cursor = store.revision;
    assert_int_equal(ens_store_next_change(&store, cursor, 0), 0);

    assert_true(ens_store_set(&store, a, ENS_TRANSFORM, &rest, NULL));
    assert_true(ens_store_destroy(&store, c, NULL));
    assert_true(ens_store_set(&store, a, ENS_TRANSFORM, &rest, NULL));
    assert_int_equal(ens_store_next_change(&store, cursor, 0), a.slot);
    assert_int_equal(ens_store_next_change(&store, cursor, a.slot), c.slot);
    assert_int_equal(ens_store_next_change(&store, cursor, c.slot), 0);
    assert_int_equal(ens_store_next_change(&store, 0, c.slot), b.slot);
    ens_store_free(&store);
}

enum { IDS = 12 };
static const char *const ids[IDS] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"};

/* What the store should hold. An `x` of 0, or a NULL material, is an absent component. */
typedef struct plain_entity {
    bool alive;
    double x;
    const char *material;
} plain_entity;

typedef struct plain_store {
    plain_entity entities[IDS];
} plain_store;

static void assert_holds(const ens_store *store, const plain_store *plain) {
    size_t alive = 0;
    for (size_t i = 0; i < IDS; i++) {
        const plain_entity *wanted = &plain->entities[i];
        ens_entity entity = ens_store_find(store, ids[i]);
        ens_pose pose = {0};
        ens_material_ref ref = {0};
        ens_store_get(store, entity, ENS_TRANSFORM, &pose);
        ens_store_get(store, entity, ENS_MATERIAL_REF, &ref);
        const ens_material_slot *slots = ref.slots.items;
        assert_int_equal(entity.slot != 0, wanted->alive);
        assert_true(pose.at.x == wanted->x);
        assert_string_equal(slots ? slots[1].material : "",
                            wanted->material ? wanted->material : "");
        alive += wanted->alive;
    }
    assert_int_equal(store->entity_count, alive);
}

/* Everything that a reader can see: handles, the order of rows, and the order of changes. */
static uint64_t digest(const ens_store *store) {
    uint64_t hash = store->revision + store->names.map.count;
    for (uint32_t slot = 0; (slot = ens_store_next_change(store, 0, slot));) {
        uint32_t seen[] = {slot, ens_store_at(store, slot).generation};
        hash = ens_hash(seen, sizeof seen, hash);
    }
    for (size_t i = 0; i < store->tables.count; i++) {
        const ens_dense_table *table = &store->tables.items[i];
        for (size_t row = 0; row < table->slots.count; row++) {
            hash = ens_hash(&table->slots.items[row], sizeof(uint32_t), hash);
        }
    }
    return hash;
}

typedef struct op_values {
    ens_pose pose;
    ens_material_slot slots[2];
    ens_material_ref ref;
} op_values;

/* Makes an operation and applies it to the plain store. False if it should be refused. */
static bool random_op(test_random *random, plain_store *plain, ens_op *op, op_values *values) {
    size_t index = test_below(random, IDS), choice = test_below(random, 6);
    plain_entity *entity = &plain->entities[index];
    bool was_alive = entity->alive;
    *op = (ens_op){ENS_OP_SET, .id = ids[index], .component = ENS_TRANSFORM};
    if (test_below(random, 20) == 0 ? was_alive : !was_alive) {
        op->kind = ENS_OP_CREATE;
        entity->alive = true;
        return !was_alive;
    }
    if (choice == 0) {
        op->kind = ENS_OP_DESTROY;
        *entity = (plain_entity){0};
    } else if (choice == 1) {
        op->kind = ENS_OP_REMOVE;
        entity->x = 0;
    } else if (choice == 2) {
        entity->material = ids[test_below(random, IDS)];
        values->slots[0] = (ens_material_slot){"trim", "oak"};
        values->slots[1] = (ens_material_slot){"", entity->material};
        values->ref = (ens_material_ref){{values->slots, 2}};
        op->component = ENS_MATERIAL_REF;
        op->value = &values->ref;
    } else {
        values->pose = rest;
        values->pose.at.x = entity->x = test_between(random, 1, 1.1e6);
        op->value = &values->pose;
    }
    return was_alive && entity->x <= 1e6;
}

static bool veto(void *user, const ens_store *store, ens_report *report) {
    (void)store, (void)report;
    return !*(const bool *)user;
}

static void random_transactions_are_all_or_nothing(void **state) {
    (void)state;
    test_heap heap = {0};
    test_random random = {7};
    ens_store store;
    plain_store plain = {0};
    bool vetoed = false;
    size_t accepted = 0, starved = 0;
    open_store(&store, test_allocator(&heap));
    assert_true(ens_store_install(&store, (ens_invariant){.check = veto, .user = &vetoed}));

    for (int round = 0; round < 20000; round++) {
        ens_op ops[8];
        op_values values[8];
        plain_store next = plain;
        size_t count = 1 + test_below(&random, ENS_COUNT(ops));
        vetoed = test_below(&random, 5) == 0;
        bool valid = !vetoed;
        for (size_t i = 0; i < count; i++) valid &= random_op(&random, &next, &ops[i], &values[i]);

        uint64_t before = digest(&store);
        heap.fail_at = heap.calls + 1 + test_below(&random, round % 2 ? 4 : 40);
        bool applied = ens_store_apply(&store, ops, count, NULL);
        bool ran_out = heap.calls >= heap.fail_at;
        assert_int_equal(applied, valid && !ran_out);
        if (applied) {
            plain = next;
        } else {
            assert_true(digest(&store) == before);
        }
        assert_holds(&store, &plain);
        accepted += applied;
        starved += ran_out;
    }
    /* Each outcome must have come up often. */
    assert_in_range(accepted, 5000, 15000);
    assert_in_range(starved, 500, 10000);
    ens_store_free(&store);
    assert_int_equal(heap.live_blocks, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_held_to_their_bounds),
        cmocka_unit_test(ids_are_measured_in_utf16),
        cmocka_unit_test(a_stale_handle_is_refused),
        cmocka_unit_test(a_cursor_gets_each_change_once),
        cmocka_unit_test(random_transactions_are_all_or_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
