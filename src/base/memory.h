/* Allocation through the caller's hook, and arrays that grow. */
#ifndef ENS_BASE_MEMORY_H
#define ENS_BASE_MEMORY_H

#include "ensemble/core.h"

#define ENS_COUNT(array) (sizeof(array) / sizeof((array)[0]))

#if defined(__GNUC__) && !defined(_WIN32)
#define ENS_PRINTF(format_at, arguments_at) __attribute__((format(printf, format_at, arguments_at)))
#else
#define ENS_PRINTF(format_at, arguments_at)
#endif

/* For the few functions that run for every token of a text. */
#ifdef __GNUC__
#define ENS_ALWAYS_INLINE inline __attribute__((always_inline))
#else
#define ENS_ALWAYS_INLINE inline
#endif

/* A NULL or zeroed allocator is the C library's. Each gives NULL when memory runs out or
 * count * size overflows, and never for a count of 0. */
void *ens_alloc(const ens_allocator *alloc, size_t count, size_t size);
void *ens_alloc_zeroed(const ens_allocator *alloc, size_t count, size_t size);
void *ens_resize(const ens_allocator *alloc, void *block, size_t count, size_t size);
void ens_free(const ens_allocator *alloc, void *block);
char *ens_copy_string(const ens_allocator *alloc, const char *text);

/* Says that the bytes from `from` to `to` about `block` will soon be read. They need not exist. */
void ens_prefetch(const void *block, ptrdiff_t from, ptrdiff_t to);

/* An array that grows; {0} is empty. The macros evaluate `array` more than once. */
#define ENS_ARRAY(type)                                                                            \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* Makes room for `wanted` items in all. False leaves the array as it was. */
#define ens_array_reserve(alloc, array, wanted)                                                    \
    ((wanted) <= (array)->capacity || ens_array_grow((alloc), &(array)->items, &(array)->capacity, \
                                                     (wanted), sizeof(*(array)->items)))

/* Appends a value. False leaves the array as it was. */
#define ens_array_push(alloc, array, ...)                                                          \
    (ens_array_reserve((alloc), (array), (array)->count + 1) &&                                    \
     ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++, true))

#define ens_array_free(alloc, array)                                                               \
    (ens_free((alloc), (void *)(array)->items), (array)->items = NULL,                             \
     (array)->count = (array)->capacity = 0)

bool ens_array_grow(const ens_allocator *alloc, void *items_pointer, size_t *capacity,
                    size_t wanted, size_t item_size);

/* qsort that takes an empty, NULL array. */
void ens_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

#endif
