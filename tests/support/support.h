/* What the tests share. Include this first: it brings in cmocka. */
#ifndef TEST_SUPPORT_H
#define TEST_SUPPORT_H

#include "base/memory.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// clang-format off
#include <cmocka.h> /* needs the headers above */
// clang-format on

#ifdef __clang_analyzer__
/* cmocka's assertions leave by longjmp, which the analyser cannot see. */
#undef assert_non_null
#undef assert_true
#define assert_non_null(pointer) ((pointer) ? (void)0 : abort())
#define assert_true(condition) ((condition) ? (void)0 : abort())
#endif

#define assert_near(actual, expected, tolerance)                                                   \
    test_assert_near((actual), (expected), (tolerance), #actual, __FILE__, __LINE__)
void test_assert_near(double actual, double expected, double tolerance, const char *what,
                      const char *file, int line);

#define assert_contains(text, part) test_assert_contains((text), (part), __FILE__, __LINE__)
void test_assert_contains(const char *text, const char *part, const char *file, int line);

/* The report's codes must be exactly these, in order and parted by spaces; "" for none. */
#define assert_codes(report, codes) test_assert_codes((report), (codes), __FILE__, __LINE__)
void test_assert_codes(const ens_report *report, const char *codes, const char *file, int line);

/* A heap that counts, and whose allocation number `fail_at` (from 1) fails. */
typedef struct test_heap {
    size_t fail_at;
    size_t calls;
    size_t live_blocks, live_bytes, peak_bytes;
} test_heap;

ens_allocator test_allocator(test_heap *heap);

/* Runs `attempt` with its first allocation failing, then its second, and so on until none does.
 * It must return whether it wholly succeeded, which it must not after a failed allocation, and
 * must leave nothing allocated. */
void test_fail_each_allocation(bool (*attempt)(ens_allocator alloc, void *user), void *user);

typedef struct test_path {
    char text[1024];
} test_path;

/* A file of the outside test data. Without that data the test is skipped, or fails if
 * ENSEMBLE_REQUIRE_DATA is set, so call this before allocating anything. */
test_path test_data(const char *name);

/* A test declared with this runs in a new, empty working folder, which is removed afterwards. */
#define test_in_folder(test)                                                                       \
    cmocka_unit_test_setup_teardown(test, test_enter_folder, test_leave_folder)
int test_enter_folder(void **state);
int test_leave_folder(void **state);

/* These make the file's folders as needed. */
void test_write(const char *path, const char *text);
void test_write_bytes(const char *path, const void *bytes, size_t size);

/* The whole file and a NUL, to be freed. `size` may be NULL. */
char *test_read(const char *path, size_t *size);

/* Seeded random numbers: start with {seed}. */
typedef struct test_random {
    uint64_t state;
} test_random;

uint64_t test_bits(test_random *random);
size_t test_below(test_random *random, size_t limit);
double test_between(test_random *random, double low, double high);

#endif
