/* What the tests of merges share. */
#ifndef TEST_MERGING_H
#define TEST_MERGING_H

#include "support/support.h"

#include "format/merge.h"

typedef struct test_merge {
    ens_buffer text;
    ens_conflicts conflicts;
} test_merge;

static inline ens_merge_input input_of(const char *text) {
    return (ens_merge_input){"test.json", text, strlen(text)};
}

static inline test_merge merge_texts(const char *base, const char *ours, const char *theirs) {
    test_merge merge = {0};
    ens_merge_desc desc = {input_of(base), input_of(ours), input_of(theirs)};
    size_t count = SIZE_MAX;
    assert_true(ens_merge(&desc, &merge.text, &count, NULL));
    assert_true(
        ens_conflicts_read(&merge.conflicts, NULL, input_of(ens_buffer_text(&merge.text)), NULL));
    assert_int_equal(merge.conflicts.count, count);
    return merge;
}

static inline void end_merge(test_merge *merge) {
    ens_buffer_free(&merge->text);
    ens_conflicts_free(&merge->conflicts);
}

/* Theirs for each conflict whose bit is set, and mine for the rest. */
static inline ens_buffer choose(const ens_conflicts *conflicts, uint64_t bits) {
    ens_conflict_choice *choices = calloc(conflicts->count + 1, sizeof *choices);
    assert_non_null(choices);
    for (size_t i = 0; i < conflicts->count; i++) {
        choices[i] = bits >> i % 64 & 1 ? ENS_TAKE_THEIRS : ENS_TAKE_MINE;
    }
    ens_buffer text = {0};
    ens_conflicts_resolve(conflicts, choices, &text);
    free(choices);
    assert_false(text.failed);
    return text;
}

#endif
