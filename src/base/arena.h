/* Many allocations with one owner and one free. */
#ifndef ENS_BASE_ARENA_H
#define ENS_BASE_ARENA_H

#include "base/memory.h"

#include <stdarg.h>

/* Start with {.alloc = allocator}. */
typedef struct ens_arena {
    ens_allocator alloc;
    struct ens_arena_block *blocks;
    char *next;
    size_t left;
    size_t block_size;
    bool failed; /* some allocation gave NULL, so a long job can ask once, at its end */
} ens_arena;

/* Aligned for any scalar up to eight bytes. Only ens_arena_zeroed and ENS_NEW clear the memory. */
void *ens_arena_alloc(ens_arena *arena, size_t count, size_t size);
void *ens_arena_zeroed(ens_arena *arena, size_t count, size_t size);
void *ens_arena_copy(ens_arena *arena, const void *items, size_t count, size_t size);
#define ENS_NEW(arena, type, count) ((type *)ens_arena_zeroed((arena), (count), sizeof(type)))

/* Each result ends in a NUL. ens_arena_string gives NULL for NULL. */
char *ens_arena_text(ens_arena *arena, const char *text, size_t length);
char *ens_arena_string(ens_arena *arena, const char *text);
char *ens_arena_format(ens_arena *arena, const char *format, ...) ENS_PRINTF(2, 3);
char *ens_arena_vformat(ens_arena *arena, const char *format, va_list arguments) ENS_PRINTF(2, 0);

/* Frees everything. The arena can be used again. */
void ens_arena_free(ens_arena *arena);

#endif
