#include "base/arena.h"

#include <stdio.h>
#include <string.h>

enum { ARENA_ALIGNMENT = 8, FIRST_BLOCK_SIZE = 512, LARGEST_BLOCK_SIZE = 1 << 24 };

typedef struct ens_arena_block {
    _Alignas(ARENA_ALIGNMENT) struct ens_arena_block *previous;
} ens_arena_block;

static char *add_block(ens_arena *arena, size_t size) {
    ens_arena_block *block = ens_alloc(&arena->alloc, sizeof *block + size, 1);
    if (!block) {
        arena->failed = true;
        return NULL;
    }
    block->previous = arena->blocks;
    arena->blocks = block;
    return (char *)(block + 1);
}

static void *take_from_new_block(ens_arena *arena, size_t size) {
    size_t block_size = arena->block_size ? arena->block_size : FIRST_BLOCK_SIZE;
    if (block_size < LARGEST_BLOCK_SIZE) arena->block_size = block_size * 2;
    /* A large request gets a block of its own, so that the current one is not wasted. */
    if (size > block_size / 2) return add_block(arena, size);
    char *start = add_block(arena, block_size);
    if (!start) return NULL;
    arena->next = start + size;
    arena->left = block_size - size;
    return start;
}

void *ens_arena_alloc(ens_arena *arena, size_t count, size_t size) {
    bool might_overflow = (count | size) >> (sizeof(size_t) * 4 - 1) != 0;
    if (might_overflow && size != 0 && count > SIZE_MAX / 2 / size) {
        arena->failed = true;
        return NULL;
    }
    size_t bytes = (count * size + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
    if (bytes > arena->left || !arena->next) return take_from_new_block(arena, bytes);
    char *start = arena->next;
    arena->next += bytes;
    arena->left -= bytes;
    return start;
}

void *ens_arena_zeroed(ens_arena *arena, size_t count, size_t size) {
    void *items = ens_arena_alloc(arena, count, size);
    if (items) memset(items, 0, count * size);
    return items;
}

void *ens_arena_copy(ens_arena *arena, const void *items, size_t count, size_t size) {
    void *copy = ens_arena_alloc(arena, count, size);
    if (copy && count > 0) memcpy(copy, items, count * size);
    return copy;
}

char *ens_arena_text(ens_arena *arena, const char *text, size_t length) {
    char *copy = ens_arena_alloc(arena, length + 1, 1);
    if (!copy) return NULL;
    if (length > 0) memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

char *ens_arena_string(ens_arena *arena, const char *text) {
    return text ? ens_arena_text(arena, text, strlen(text)) : NULL;
}

char *ens_arena_vformat(ens_arena *arena, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *text = ens_arena_alloc(arena, length < 0 ? SIZE_MAX : (size_t)length + 1, 1);
    if (text) vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

char *ens_arena_format(ens_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = ens_arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

void ens_arena_free(ens_arena *arena) {
    /* The arena itself may live in one of its blocks. */
    ens_arena old = *arena;
    *arena = (ens_arena){.alloc = old.alloc};
    while (old.blocks) {
        ens_arena_block *previous = old.blocks->previous;
        ens_free(&old.alloc, old.blocks);
        old.blocks = previous;
    }
}
