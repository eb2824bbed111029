#define _DEFAULT_SOURCE

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

/* Touching new memory 4 KiB at a time takes a third of a large level's load, so on Linux a large
 * block is aligned to large pages and asks for them. It is still one that realloc and free take. */
static void *allocate_new(size_t size) {
#ifdef MADV_HUGEPAGE
    const size_t page = (size_t)2 << 20;
    if (size >= page && size <= SIZE_MAX - page) {
        void *block = aligned_alloc(page, (size + page - 1) / page * page);
        if (block) madvise(block, size / page * page, MADV_HUGEPAGE);
        return block;
    }
#endif
    return malloc(size);
}

void *ens_resize(const ens_allocator *alloc, void *block, size_t count, size_t size) {
    if (size != 0 && count > SIZE_MAX / size) return NULL;
    size_t bytes = count * size == 0 ? 1 : count * size;
    if (alloc && alloc->resize) return alloc->resize(alloc->user, block, bytes);
    return block ? realloc(block, bytes) : allocate_new(bytes);
}

void *ens_alloc(const ens_allocator *alloc, size_t count, size_t size) {
    return ens_resize(alloc, NULL, count, size);
}

void *ens_alloc_zeroed(const ens_allocator *alloc, size_t count, size_t size) {
    void *block = ens_alloc(alloc, count, size);
    if (block) memset(block, 0, count * size);
    return block;
}

void ens_free(const ens_allocator *alloc, void *block) {
    if (!block) return;
    if (alloc && alloc->resize) {
        alloc->resize(alloc->user, block, 0);
    } else {
        free(block);
    }
}

char *ens_copy_string(const ens_allocator *alloc, const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = ens_alloc(alloc, size, 1);
    if (copy) memcpy(copy, text, size);
    return copy;
}

/* Without the empty asm, GCC drops a loop that does nothing but prefetch. */
void ens_prefetch(const void *block, ptrdiff_t from, ptrdiff_t to) {
#ifdef __GNUC__
    for (ptrdiff_t at = from; block && at < to; at += 64) {
        __builtin_prefetch((const void *)((uintptr_t)block + (uintptr_t)at));
        __asm__ volatile("");
    }
#else
    (void)block, (void)from, (void)to;
#endif
}

bool ens_array_grow(const ens_allocator *alloc, void *items_pointer, size_t *capacity,
                    size_t wanted, size_t item_size) {
    size_t doubled = *capacity < 4 ? 8 : *capacity * 2;
    size_t grown = wanted > doubled ? wanted : doubled;
    /* The pointer is copied as bytes because its real type is the caller's. */
    void *items;
    memcpy(&items, items_pointer, sizeof items);
    items = ens_resize(alloc, items, grown, item_size);
    if (!items) return false;
    memcpy(items_pointer, &items, sizeof items);
    *capacity = grown;
    return true;
}

void ens_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    if (count > 1) qsort(items, count, size, compare);
}
