#define _DEFAULT_SOURCE

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

/* Touching new memory 4 KiB at a time takes a third of a large level's load. Only a hint. */
static void prefer_large_pages(char *block, size_t size) {
#ifdef MADV_HUGEPAGE
    const size_t page = (size_t)2 << 20, skipped = (page - (uintptr_t)block % page) % page;
    if (size >= skipped + page)
        madvise(block + skipped, (size - skipped) / page * page, MADV_HUGEPAGE);
#else
    (void)block;
    (void)size;
#endif
}

void *ens_resize(const ens_allocator *alloc, void *block, size_t count, size_t size) {
    if (size != 0 && count > SIZE_MAX / size) return NULL;
    size_t bytes = count * size == 0 ? 1 : count * size;
    if (alloc && alloc->resize) return alloc->resize(alloc->user, block, bytes);
    bool is_new = !block;
    block = realloc(block, bytes);
    if (block && is_new) prefer_large_pages(block, bytes);
    return block;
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
