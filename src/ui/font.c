/* Our own copy of stb_truetype. All of it is static, so a game can have another. */
#include "ui/font.h"

#ifdef ENS_HAVE_STB_TRUETYPE

#include "base/arena.h"

#include <setjmp.h>

typedef struct stb_heap {
    ens_arena arena;
    jmp_buf escape;
} stb_heap;

/* stb_truetype does not check every allocation, so a failed one never returns to it. */
static void *stb_allocate(stb_heap *heap, size_t size) {
    void *block = ens_arena_alloc(&heap->arena, size, 1);
    if (!block) longjmp(heap->escape, 1);
    return block;
}

#define STBTT_malloc(size, user) stb_allocate((user), (size))
#define STBTT_free(block, user) ((void)(block), (void)(user))
#define STBTT_assert(condition) ((void)0)
#ifndef __clang_analyzer__
#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#endif
#include <stb/stb_truetype.h>

struct ens_font {
    stbtt_fontinfo info;
    float em; /* of one of its units */
    ens_allocator alloc;
};

ens_font *ens_font_open(const ens_allocator *alloc, const void *bytes, bool *out_of_memory) {
    ens_font font = {.alloc = alloc ? *alloc : (ens_allocator){0}};
    int offset = bytes ? stbtt_GetFontOffsetForIndex(bytes, 0) : -1;
    if (offset < 0 || !stbtt_InitFont(&font.info, bytes, offset)) return NULL;
    font.em = stbtt_ScaleForMappingEmToPixels(&font.info, 1);
    ens_font *opened = ens_alloc(alloc, 1, sizeof font);
    if (opened) *opened = font;
    if (!opened) *out_of_memory = true;
    return opened;
}

int ens_font_glyph(const ens_font *font, uint32_t character) {
    return stbtt_FindGlyphIndex(&font->info, (int)character);
}

float ens_font_advance(const ens_font *font, int glyph) {
    int advance = 0;
    stbtt_GetGlyphHMetrics(&font->info, glyph, &advance, NULL);
    return (float)advance * font->em;
}

float ens_font_kerning(const ens_font *font, int before, int after) {
    return (float)stbtt_GetGlyphKernAdvance(&font->info, before, after) * font->em;
}

ens_glyph_box ens_font_box(const ens_font *font, int glyph, float size, float shift) {
    int left = 0, top = 0, right = 0, bottom = 0;
    float scale = size * font->em;
    stbtt_GetGlyphBitmapBoxSubpixel(&font->info, glyph, scale, scale, shift, 0, &left, &top, &right,
                                    &bottom);
    return (ens_glyph_box){left, top, right - left, bottom - top};
}

static bool draw_in(stb_heap *heap, const ens_font *font, int glyph, float size, float shift,
                    uint8_t *coverage) {
    if (setjmp(heap->escape)) return false;
    stbtt_fontinfo info = font->info;
    info.userdata = heap;
    ens_glyph_box box = ens_font_box(font, glyph, size, shift);
    float scale = size * font->em;
    stbtt_MakeGlyphBitmapSubpixel(&info, coverage, box.width, box.height, box.width, scale, scale,
                                  shift, 0, glyph);
    return true;
}

bool ens_font_draw(const ens_font *font, int glyph, float size, float shift, uint8_t *coverage) {
    stb_heap heap = {.arena = {.alloc = font->alloc}};
    bool drew = draw_in(&heap, font, glyph, size, shift, coverage);
    ens_arena_free(&heap.arena);
    return drew;
}

#else

/* No font opens, so the rest is there only to be linked. */
ens_font *ens_font_open(const ens_allocator *alloc, const void *bytes, bool *out_of_memory) {
    (void)alloc, (void)bytes, (void)out_of_memory;
    return NULL;
}

int ens_font_glyph(const ens_font *font, uint32_t character) {
    (void)font, (void)character;
    return 0;
}

float ens_font_advance(const ens_font *font, int glyph) {
    (void)font, (void)glyph;
    return 0;
}

float ens_font_kerning(const ens_font *font, int before, int after) {
    (void)font, (void)before, (void)after;
    return 0;
}

ens_glyph_box ens_font_box(const ens_font *font, int glyph, float size, float shift) {
    (void)font, (void)glyph, (void)size, (void)shift;
    return (ens_glyph_box){0};
}

bool ens_font_draw(const ens_font *font, int glyph, float size, float shift, uint8_t *coverage) {
    (void)font, (void)glyph, (void)size, (void)shift, (void)coverage;
    return false;
}

#endif
