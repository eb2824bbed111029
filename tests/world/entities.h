/* Short ways to use the public store in tests. In JSON texts, ' stands for ". */
#ifndef TEST_WORLD_ENTITIES_H
#define TEST_WORLD_ENTITIES_H

#include "support/support.h"

#include "base/math.h"
#include "ensemble/store.h"

#define AT_REST ((ens_pose){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}})

typedef struct quoted_text {
    char text[8192];
} quoted_text;

static inline quoted_text quoted(const char *json) {
    quoted_text result;
    assert_true(strlen(json) < sizeof result.text);
    memcpy(result.text, json, strlen(json) + 1);
    for (char *at = result.text; (at = strchr(at, '\''));) *at = '"';
    return result;
}

/* `codes` are those of the refusal; "" for none. */
static inline void expect_ops(ens_world *world, const ens_op *ops, size_t count,
                              const char *codes) {
    ens_report report = {0};
    bool accepted = ens_transact(world, ops, count, &report);
    assert_codes(&report, codes);
    assert_int_equal(accepted, *codes == '\0');
    ens_report_free(&report);
}

static inline void expect_json(ens_world *world, const char *id, ens_component component,
                               const char *json, const char *codes) {
    quoted_text text = quoted(json);
    expect_ops(world, &(ens_op){ENS_OP_SET, component, id, .json = text.text}, 1, codes);
}

/* A call that takes `&report` must fail with just this code. */
#define assert_refused(call, code)                                                                 \
    do {                                                                                           \
        ens_report report = {0};                                                                   \
        assert_false(call);                                                                        \
        assert_codes(&report, code);                                                               \
        ens_report_free(&report);                                                                  \
    } while (0)

static inline ens_entity add_bare(ens_world *world, const char *id) {
    expect_ops(world, &(ens_op){ENS_OP_CREATE, .id = id}, 1, "");
    return ens_find_entity(world, id);
}

/* In the place "scene". */
static inline ens_entity add_node(ens_world *world, const char *id, const char *parent,
                                  ens_pose pose) {
    ens_op ops[] = {
        {ENS_OP_CREATE, .id = id},
        {ENS_OP_SET, ENS_TRANSFORM, .value = &pose},
        {ENS_OP_SET, ENS_PLACE_MEMBERSHIP, .value = &(ens_place_membership){"scene"}},
        {ENS_OP_SET, ENS_PARENT, .value = &(ens_parent){parent}},
    };
    expect_ops(world, ops, parent ? 4 : 3, "");
    return ens_find_entity(world, id);
}

/* To be freed. */
static inline char *copy_snapshot(ens_world *world) {
    const char *text = ens_snapshot(world);
    assert_non_null(text);
    char *copy = strdup(text);
    assert_non_null(copy);
    return copy;
}

static inline size_t drain(const ens_world *world, ens_change_cursor *cursor) {
    size_t count = 0;
    for (ens_entity entity; ens_read_changes(world, cursor, &entity, 1);) count++;
    return count;
}

static inline int make_world(void **state) {
    *state = ens_world_make(NULL);
    return *state ? 0 : 1;
}

static inline int free_world(void **state) {
    ens_world_free(*state);
    return 0;
}

#define in_a_world(test) cmocka_unit_test_setup_teardown(test, make_world, free_world)

#endif
