/* Random transactions on a whole world, against a model that checks everything from scratch. */
#include "world/entities.h"

#include "base/text.h"

enum { IDS = 10, MOST_OPS = 16, NO_PARENT = -1, MOST_X = 40 };
static const char *const ids[IDS] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j"};
static const char *const places[] = {NULL, "hall", "yard", "nowhere"};
static const char *const tag_words[] = {"red", "round"};

typedef struct plain_entity {
    bool alive, has_pose, is_new;
    double x;
    size_t place; /* an index into `places` */
    int parent;
    size_t tags;      /* so many of `tag_words`; 0: no Tags */
    unsigned written; /* a bit for each component that this transaction set or removed */
} plain_entity;

typedef struct plain_world {
    plain_entity entities[IDS];
} plain_world;

/* NAN in a loop. */
static double world_x(const plain_world *plain, int index) {
    double x = 0;
    for (int steps = 0; index != NO_PARENT; index = plain->entities[index].parent) {
        if (++steps > IDS) return NAN;
        x += plain->entities[index].x;
    }
    return x;
}

static bool is_lawful(const plain_world *plain) {
    for (int i = 0; i < IDS; i++) {
        const plain_entity *entity = &plain->entities[i];
        if (!entity->alive) continue;
        if (entity->place == 3 || (entity->has_pose && !entity->place)) return false;
        if (entity->has_pose && !(world_x(plain, i) <= MOST_X)) return false;
        if (entity->parent == NO_PARENT) continue;
        const plain_entity *parent = &plain->entities[entity->parent];
        if (!entity->has_pose || !parent->has_pose || parent->place != entity->place) return false;
    }
    return true;
}

static const char *stays_near(const ens_world *world, ens_entity entity, void *user) {
    (void)user;
    ens_mat4 matrix;
    return ens_entity_matrix(world, entity, &matrix) && matrix.m[12] > MOST_X ? "too far" : NULL;
}

typedef struct draft {
    plain_world plain;
    bool is_valid;
    ens_op ops[MOST_OPS];
    union {
        ens_pose pose;
        ens_place_membership member;
        ens_parent parent;
        ens_tags tags;
    } values[MOST_OPS];
    size_t count;
} draft;

static void add_op(draft *d, int index, ens_op_kind kind, ens_component component) {
    plain_entity *entity = &d->plain.entities[index];
    d->is_valid &= entity->alive != (kind == ENS_OP_CREATE);
    d->ops[d->count] = (ens_op){kind, component, ids[index], .value = &d->values[d->count]};
    d->count++;
    if (component) entity->written |= 1u << component;
    if (kind == ENS_OP_DESTROY) *entity = (plain_entity){.parent = NO_PARENT};
    if (kind == ENS_OP_CREATE) entity->alive = entity->is_new = true;
}

static void set_pose(draft *d, int index, double x) {
    d->values[d->count].pose = (ens_pose){{x, 0, 0}, ENS_QUAT_IDENTITY, {1, 1, 1}};
    add_op(d, index, ENS_OP_SET, ENS_TRANSFORM);
    d->plain.entities[index].has_pose = true;
    d->plain.entities[index].x = x;
    d->is_valid &= x >= -1e6;
}

static void set_place(draft *d, int index, size_t place) {
    d->values[d->count].member.place_id = places[place];
    add_op(d, index, place ? ENS_OP_SET : ENS_OP_REMOVE, ENS_PLACE_MEMBERSHIP);
    d->plain.entities[index].place = place;
}

static void add_random_change(draft *d, test_random *random) {
    int index = (int)test_below(random, IDS);
    plain_entity *entity = &d->plain.entities[index];
    size_t choice = test_below(random, 16);
    /* Some are destroyed and made again at once, under their children's feet. */
    if (choice < 2 && entity->alive) add_op(d, index, ENS_OP_DESTROY, ENS_NO_COMPONENT);
    if (choice == 0) return;
    if (entity->alive == (test_below(random, 30) == 0)) {
        add_op(d, index, ENS_OP_CREATE, ENS_NO_COMPONENT);
        set_pose(d, index, 1);
        set_place(d, index, 1);
    } else if (choice < 5) {
        set_pose(d, index, test_below(random, 9) ? (double)test_below(random, 25) : -1000001);
    } else if (choice < 11) {
        entity->parent = choice == 5 ? NO_PARENT : (int)test_below(random, IDS);
        if (choice > 5) d->values[d->count].parent.parent_id = ids[entity->parent];
        add_op(d, index, choice == 5 ? ENS_OP_REMOVE : ENS_OP_SET, ENS_PARENT);
    } else if (choice < 13) {
        set_place(d, index, test_below(random, 2) ? 1 : test_below(random, ENS_COUNT(places)));
    } else if (choice == 13) {
        add_op(d, index, ENS_OP_REMOVE, ENS_TRANSFORM);
        entity->has_pose = false;
        entity->x = 0;
    } else {
        entity->tags = 1 + test_below(random, 2);
        d->values[d->count].tags = (ens_tags){{tag_words, entity->tags}};
        add_op(d, index, ENS_OP_SET, ENS_TAGS);
    }
}

static void assert_like(const ens_world *world, const plain_world *plain) {
    size_t round_ones = 0;
    for (int i = 0; i < IDS; i++) {
        const plain_entity *wanted = &plain->entities[i];
        ens_entity entity = ens_find_entity(world, ids[i]);
        ens_place_membership member = {0};
        ens_parent parent = {0};
        ens_mat4 matrix = {0};
        ens_get_component(world, entity, ENS_PLACE_MEMBERSHIP, &member);
        ens_get_component(world, entity, ENS_PARENT, &parent);
        assert_int_equal(entity.slot != 0, wanted->alive);
        assert_int_equal(ens_entity_matrix(world, entity, &matrix), wanted->has_pose);
        assert_near(matrix.m[12], world_x(plain, i), 0);
        assert_true(ens_same(member.place_id, places[wanted->place]));
        assert_true(ens_same(parent.parent_id, wanted->parent < 0 ? NULL : ids[wanted->parent]));
        round_ones += wanted->tags == 2;

        size_t children = 0;
        for (int j = 0; j < IDS; j++) children += plain->entities[j].parent == i;
        ens_entity_query below = {.parent = entity};
        if (entity.slot) assert_int_equal(ens_find_entities(world, &below, NULL, 0), children);
    }
    ens_entity_query round = {.tag = "round"};
    assert_int_equal(ens_find_entities(world, &round, NULL, 0), round_ones);
}

/* A reader that copies each world x that it is told of must end up knowing them all. */
typedef struct mirror {
    ens_change_cursor all, tags;
    double x[1024];
} mirror;

static void follow(mirror *m, const ens_world *world, const plain_world *plain) {
    ens_mat4 matrix;
    for (ens_entity entity; ens_read_changes(world, &m->all, &entity, 1);) {
        assert_true(entity.slot < ENS_COUNT(m->x));
        m->x[entity.slot] = ens_entity_matrix(world, entity, &matrix) ? matrix.m[12] : 0;
    }
    ens_entity tagged[2 * IDS];
    size_t count = ens_read_changes(world, &m->tags, tagged, ENS_COUNT(tagged));
    for (int i = 0; i < IDS; i++) {
        const plain_entity *wanted = &plain->entities[i];
        if (!wanted->alive) continue;
        uint32_t slot = ens_find_entity(world, ids[i]).slot;
        assert_near(m->x[slot], world_x(plain, i), 0);
        bool is_told = false;
        for (size_t j = 0; j < count; j++) is_told |= tagged[j].slot == slot;
        assert_int_equal(is_told, (wanted->written & 1u << ENS_TAGS) != 0);
    }
}

typedef struct tally {
    size_t accepted, unlawful, starved;
} tally;

static void run_rounds(uint64_t seed, bool is_padded, tally *seen) {
    test_heap heap = {0};
    test_random random = {seed};
    ens_world *world = ens_world_make(&(ens_world_desc){.alloc = test_allocator(&heap)});
    assert_true(ens_declare_places(world, &places[1], 2, NULL));
    assert_true(ens_add_invariant(world, "too-far", stays_near, NULL, NULL));
    /* With many empty slots the hierarchy walks down its links; with few it sweeps. */
    for (int pass = 0; is_padded && pass < 2; pass++) {
        for (int i = 0; i < 900; i++) {
            char id[16];
            snprintf(id, sizeof id, "%d", i);
            expect_ops(world, &(ens_op){pass ? ENS_OP_DESTROY : ENS_OP_CREATE, .id = id}, 1, "");
        }
    }
    plain_world plain;
    for (int i = 0; i < IDS; i++) plain.entities[i] = (plain_entity){.parent = NO_PARENT};
    mirror reader = {.tags.component = ENS_TAGS};
    follow(&reader, world, &plain);
    char *before = copy_snapshot(world);

    for (int round = 0; round < 1500; round++) {
        ens_entity handles[IDS];
        for (int i = 0; i < IDS; i++) {
            handles[i] = ens_find_entity(world, ids[i]);
            plain.entities[i].written = 0;
            plain.entities[i].is_new = false;
        }
        draft d = {.plain = plain, .is_valid = true};
        for (size_t n = 1 + test_below(&random, 3); n > 0; n--) add_random_change(&d, &random);

        heap.fail_at = heap.calls + 1 + test_below(&random, 12);
        bool accepted = ens_transact(world, d.ops, d.count, NULL);
        bool starved = heap.calls >= heap.fail_at;
        heap.fail_at = 0;
        assert_int_equal(accepted, d.is_valid && is_lawful(&d.plain) && !starved);
        if (accepted) {
            plain = d.plain;
            free(before);
            before = copy_snapshot(world);
        } else {
            assert_string_equal(ens_snapshot(world), before);
            assert_int_equal(drain(world, &reader.all) + drain(world, &reader.tags), 0);
        }
        for (int i = 0; i < IDS; i++) {
            bool is_same = plain.entities[i].alive && !plain.entities[i].is_new;
            assert_true(ens_same(ens_entity_id(world, handles[i]), is_same ? ids[i] : NULL));
        }
        assert_like(world, &plain);
        follow(&reader, world, &plain);
        seen->accepted += accepted;
        seen->unlawful += d.is_valid && !is_lawful(&d.plain);
        seen->starved += starved;
    }

    /* A world with none of that history gives the same bytes. */
    ens_world *twin = ens_world_make(NULL);
    assert_true(ens_restore(twin, before, strlen(before), NULL));
    assert_string_equal(ens_snapshot(twin), before);
    assert_like(twin, &plain);
    ens_world_free(twin);
    free(before);
    ens_world_free(world);
    assert_int_equal(heap.live_blocks, 0);
}

static void a_refusal_changes_nothing_and_the_rest_keep_the_rules(void **state) {
    (void)state;
    tally seen = {0};
    for (uint64_t seed = 1; seed <= 4; seed++) run_rounds(seed, seed % 2, &seen);
    assert_in_range(seen.accepted, 1000, 6000);
    assert_in_range(seen.unlawful, 1000, 6000);
    assert_in_range(seen.starved, 30, 2000);
}

static const char *meddles(const ens_world *seen, ens_entity entity, void *world) {
    (void)seen;
    assert_refused(ens_destroy_entity(world, entity, &report), "in-transaction");
    return NULL;
}

static void a_game_adds_and_removes_invariants(void **state) {
    ens_world *world = *state;
    ens_pose far = AT_REST;
    far.at.x = MOST_X + 1;
    ens_entity entity = add_node(world, "a", NULL, far);
    assert_refused(ens_add_invariant(world, "too-far", stays_near, NULL, &report), "too-far");
    assert_true(ens_set_component(world, entity, ENS_TRANSFORM, &AT_REST, NULL));
    assert_true(ens_add_invariant(world, "too-far", stays_near, NULL, NULL));
    assert_true(ens_add_invariant(world, "too-far", stays_near, NULL, NULL));
    assert_true(ens_add_invariant(world, "meddles", meddles, world, NULL));
    assert_refused(ens_set_component(world, entity, ENS_TRANSFORM, &far, &report), "too-far");
    ens_remove_invariant(world, "too-far");
    assert_true(ens_set_component(world, entity, ENS_TRANSFORM, &far, NULL));
}

static void a_world_with_no_hierarchy_checks_only_values(void **state) {
    (void)state;
    ens_world *world = ens_world_make(&(ens_world_desc){.no_hierarchy = true});
    assert_true(ens_declare_places(world, &places[1], 1, NULL));
    ens_entity orphan = add_node(world, "a", "nobody", AT_REST);
    ens_entity loop = add_node(world, "b", "b", AT_REST);
    assert_false(ens_entity_matrix(world, orphan, &(ens_mat4){0}));
    assert_int_equal(ens_find_entities(world, &(ens_entity_query){.parent = loop}, NULL, 0), 1);
    expect_json(world, "a", ENS_PARENT, "{'parentId': ''}", "invalid-value");
    ens_world_free(world);
}

static void standard_limits_hold_65536_nodes(void **state) {
    (void)state;
    enum { NODES = 65536 };
    ens_world *world = ens_world_make(&(ens_world_desc){.limits = ENS_STANDARD_LIMITS});
    char(*names)[8] = calloc(NODES + 1, sizeof *names);
    ens_op *ops = calloc(NODES + 1, 3 * sizeof *ops);
    assert_true(names && ops);
    ens_pose pose = AT_REST;
    ens_place_membership hall = {"hall"};
    for (size_t i = 0; i <= NODES; i++) {
        snprintf(names[i], sizeof names[i], "%zu", i);
        ops[3 * i] = (ens_op){ENS_OP_CREATE, .id = names[i]};
        ops[3 * i + 1] = (ens_op){ENS_OP_SET, ENS_TRANSFORM, .value = &pose};
        ops[3 * i + 2] = (ens_op){ENS_OP_SET, ENS_PLACE_MEMBERSHIP, .value = &hall};
    }
    const ens_op *one_more = &ops[(size_t)3 * NODES];
    expect_ops(world, ops, (size_t)3 * NODES, "");
    expect_ops(world, one_more, 3, "too-many-nodes");
    /* Only the result counts. */
    ens_op swap[] = {one_more[0], one_more[1], one_more[2], {ENS_OP_DESTROY, .id = "0"}};
    expect_ops(world, swap, ENS_COUNT(swap), "");
    free(ops);
    free(names);
    ens_world_free(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_refusal_changes_nothing_and_the_rest_keep_the_rules),
        in_a_world(a_game_adds_and_removes_invariants),
        cmocka_unit_test(a_world_with_no_hierarchy_checks_only_values),
        cmocka_unit_test(standard_limits_hold_65536_nodes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
