/* Memory, and arrays that grow. */
#ifndef ENS_COMBAT_LIST_H
#define ENS_COMBAT_LIST_H

#include <ensemble/core.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

typedef struct heap {
    ens_allocator alloc;
    bool ran_out; /* since that was last told */
} heap;

/* To a size above 0. */
static inline void *resize(heap *memory, void *block, size_t size) {
    const ens_allocator *alloc = &memory->alloc;
    void *resized = alloc->resize ? alloc->resize(alloc->user, block, size) : realloc(block, size);
    if (!resized) memory->ran_out = true;
    return resized;
}

static inline void release(const heap *memory, void *block) {
    if (!memory->alloc.resize) {
        free(block);
    } else if (block) {
        memory->alloc.resize(memory->alloc.user, block, 0);
    }
}

#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* The items, with new ones zeroed; or as they were, with `capacity`, if memory runs out. */
static inline void *grown(heap *memory, void *items, size_t *capacity, size_t wanted, size_t size) {
    if (wanted <= *capacity) return items;
    size_t room = wanted + wanted / 2 + 8;
    char *bytes = resize(memory, items, room * size);
    if (!bytes) return items;
    memset(bytes + *capacity * size, 0, (room - *capacity) * size);
    *capacity = room;
    return bytes;
}

#define RESERVE(memory, list, wanted)                                                              \
    ((list)->items =                                                                               \
         grown(memory, (list)->items, &(list)->capacity, wanted, sizeof *(list)->items),           \
     (list)->capacity >= (wanted))

/* Room for one more, which the caller fills in; or NULL. */
#define APPEND(memory, list)                                                                       \
    (RESERVE(memory, list, (list)->count + 1) ? &(list)->items[(list)->count++] : NULL)

#endif
