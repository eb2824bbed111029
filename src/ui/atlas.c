#include "ui/atlas.h"

#include <math.h>
#include <string.h>

enum { DEFAULT_SIDE = 1024, SMALLEST_SIDE = 64, WHITE_SIDE = 3, BUILT_IN_FACES = 3 };

#define BOX_ADVANCE 0.7F

/* ---- Letters -------------------------------------------------------------------------------- */

static bool find_in_face(const ens_ui_atlas *atlas, size_t face, uint32_t character,
                         ens_ui_letter *letter) {
    int glyph = atlas->faces[face] ? ens_font_glyph(atlas->faces[face], character) : 0;
    if (!glyph) return false;
    *letter = (ens_ui_letter){ens_font_advance(atlas->faces[face], glyph), (uint16_t)glyph,
                              (uint8_t)face};
    return true;
}

static bool open_system_face(ens_ui_atlas *atlas, uint32_t character) {
    const ens_services *services = atlas->services;
    if (!services || !services->find_font || atlas->face_count == ENS_UI_MOST_FACES) return false;
    size_t size = 0;
    const void *bytes = services->find_font(services->user, character, &size);
    if (!bytes) return false;
    for (size_t i = 0; i < atlas->face_count; i++) {
        if (atlas->face_bytes[i] == bytes) return false;
    }
    atlas->face_bytes[atlas->face_count] = bytes;
    atlas->faces[atlas->face_count++] = ens_font_open(&atlas->alloc, bytes, &atlas->out_of_memory);
    return true;
}

static bool is_invisible(uint32_t character) {
    return (character >= 0x200B && character <= 0x200F) ||
           (character >= 0xFE00 && character <= 0xFE0F);
}

static ens_ui_letter find_letter(ens_ui_atlas *atlas, ens_ui_font font, uint32_t character) {
    ens_ui_letter letter = {BOX_ADVANCE, 0, ENS_UI_NO_FACE};
    if (is_invisible(character)) {
        letter = atlas->ascii[font][' '];
        letter.advance = 0;
        return letter;
    }
    if (find_in_face(atlas, font, character, &letter)) return letter;
    for (size_t face = BUILT_IN_FACES; face < atlas->face_count; face++) {
        if (find_in_face(atlas, face, character, &letter)) return letter;
    }
    if (open_system_face(atlas, character)) {
        find_in_face(atlas, atlas->face_count - 1, character, &letter);
    }
    return letter;
}

ens_ui_letter ens_ui_letter_of(ens_ui_atlas *atlas, ens_ui_font font, uint32_t character) {
    if (character < ENS_UI_ASCII) return atlas->ascii[font][character];
    uint64_t id = (uint64_t)font << 32 | character;
    uint32_t index = ens_ui_ids_get(&atlas->letter_ids, id);
    if (index != ENS_NONE) return atlas->letters.items[index];
    ens_ui_letter letter = find_letter(atlas, font, character);
    index = (uint32_t)atlas->letters.count;
    if (!ens_array_push(&atlas->alloc, &atlas->letters, letter) ||
        !ens_ui_ids_put(&atlas->alloc, &atlas->letter_ids, id, index)) {
        atlas->out_of_memory = true;
    }
    return letter;
}

float ens_ui_kerning(ens_ui_atlas *atlas, ens_ui_font font, uint32_t before, uint32_t after) {
    if (!before) return 0;
    float *known =
        (before | after) < ENS_UI_ASCII ? &atlas->ascii_kerning[font][before][after] : NULL;
    if (known && !isnan(*known)) return *known;
    ens_ui_letter first = ens_ui_letter_of(atlas, font, before);
    ens_ui_letter second = ens_ui_letter_of(atlas, font, after);
    bool is_pair = first.face == second.face && first.face != ENS_UI_NO_FACE;
    float kerning =
        is_pair ? ens_font_kerning(atlas->faces[first.face], first.glyph, second.glyph) : 0;
    if (known) *known = kerning;
    return kerning;
}

static void read_ascii(ens_ui_atlas *atlas, ens_ui_font font) {
    for (uint32_t character = 0; character < ENS_UI_ASCII; character++) {
        ens_ui_letter *letter = &atlas->ascii[font][character];
        bool is_blank = character == '\t' || character == '\n' || character == '\r';
        *letter = (ens_ui_letter){BOX_ADVANCE, 0, ENS_UI_NO_FACE};
        if (is_blank || character >= ' ') {
            find_in_face(atlas, font, is_blank ? ' ' : character, letter);
        }
        if (character == '\t') letter->advance *= 4;
        for (size_t i = 0; i < ENS_UI_ASCII; i++) atlas->ascii_kerning[font][character][i] = NAN;
    }
}

/* ---- Sprites -------------------------------------------------------------------------------- */

static void mark_dirty(ens_ui_atlas *atlas, int top, int bottom) {
    if (atlas->dirty_top == atlas->dirty_bottom || top < atlas->dirty_top) atlas->dirty_top = top;
    if (bottom > atlas->dirty_bottom) atlas->dirty_bottom = bottom;
}

static uint8_t *alpha_at(ens_ui_atlas *atlas, int x, int y) {
    return &atlas->rgba[4 * ((size_t)y * (size_t)atlas->side + (size_t)x) + 3];
}

/* Finds room, with a clear texel on every side. Rows are cleared as the shelves reach them. */
static bool pack(ens_ui_atlas *atlas, ens_ui_sprite *sprite) {
    int width = sprite->width + 1, height = sprite->height + 1;
    if (width > atlas->side / 2 || height > atlas->side / 2) return false;
    if (atlas->shelf_x + width > atlas->side) {
        atlas->shelf_y += atlas->shelf_height;
        atlas->shelf_x = atlas->shelf_height = 0;
    }
    if (atlas->shelf_y + height > atlas->side) {
        atlas->is_full = true;
        return false;
    }
    for (; atlas->shelf_height < height; atlas->shelf_height++) {
        uint8_t *row = alpha_at(atlas, 0, atlas->shelf_y + atlas->shelf_height) - 3;
        memset(row, 255, 4 * (size_t)atlas->side);
        for (int x = 0; x < atlas->side; x++) row[4 * x + 3] = 0;
    }
    sprite->x = atlas->shelf_x;
    sprite->y = atlas->shelf_y;
    atlas->shelf_x += width;
    mark_dirty(atlas, sprite->y, sprite->y + height);
    return true;
}

static ens_ui_sprite remember(ens_ui_atlas *atlas, uint64_t id, ens_ui_sprite sprite) {
    uint32_t index = (uint32_t)atlas->sprites.count;
    if (!ens_array_push(&atlas->alloc, &atlas->sprites, sprite) ||
        !ens_ui_ids_put(&atlas->alloc, &atlas->sprite_ids, id, index)) {
        atlas->out_of_memory = true;
    }
    return sprite;
}

/* Light strokes on a dark ground look too thin when they are blended as sRGB. */
static uint8_t thickened(uint8_t coverage) {
    return (uint8_t)(coverage + coverage * (255 - coverage) / 640);
}

ens_ui_sprite ens_ui_glyph_sprite(ens_ui_atlas *atlas, ens_ui_letter letter, float size,
                                  int quarter) {
    uint64_t eighths = (uint64_t)(fminf(size, 4096) * 8);
    uint64_t id =
        eighths << 32 | (uint64_t)letter.face << 24 | (uint64_t)quarter << 16 | letter.glyph;
    uint32_t index = ens_ui_ids_get(&atlas->sprite_ids, id);
    if (index != ENS_NONE) return atlas->sprites.items[index];

    const ens_font *font = atlas->faces[letter.face];
    float shift = (float)quarter / 4;
    ens_glyph_box box = ens_font_box(font, letter.glyph, size, shift);
    ens_ui_sprite sprite = {0, 0, box.width, box.height, box.left, box.top};
    if (box.width <= 0 || box.height <= 0) return remember(atlas, id, (ens_ui_sprite){0});
    if (!pack(atlas, &sprite)) return (ens_ui_sprite){0};

    uint8_t *coverage = ens_alloc_zeroed(&atlas->alloc, (size_t)box.width, (size_t)box.height);
    bool drew = coverage && ens_font_draw(font, letter.glyph, size, shift, coverage);
    for (int i = 0; drew && i < box.width * box.height; i++) {
        *alpha_at(atlas, sprite.x + i % box.width, sprite.y + i / box.width) =
            thickened(coverage[i]);
    }
    ens_free(&atlas->alloc, coverage);
    if (drew) return remember(atlas, id, sprite);
    atlas->out_of_memory = true;
    return (ens_ui_sprite){0};
}

static float unit(float value) {
    return fminf(fmaxf(value, 0), 1);
}

ens_ui_sprite ens_ui_shape_sprite(ens_ui_atlas *atlas, int radius, int thickness, int blur) {
    uint64_t id =
        UINT64_C(1) << 63 | (uint64_t)radius << 40 | (uint64_t)thickness << 20 | (uint64_t)blur;
    uint32_t index = ens_ui_ids_get(&atlas->sprite_ids, id);
    if (index != ENS_NONE) return atlas->sprites.items[index];

    int corner = (radius > thickness ? radius : thickness) + blur;
    ens_ui_sprite sprite = {.width = 2 * corner + 2, .height = 2 * corner + 2};
    if (!pack(atlas, &sprite)) return (ens_ui_sprite){0};
    float straight = (float)(corner + 1 - blur - radius);
    for (int y = 0; y < sprite.height; y++) {
        for (int x = 0; x < sprite.width; x++) {
            float dx = fabsf((float)(x - corner) - 0.5F) - straight;
            float dy = fabsf((float)(y - corner) - 0.5F) - straight;
            float outside =
                hypotf(fmaxf(dx, 0), fmaxf(dy, 0)) + fminf(fmaxf(dx, dy), 0) - (float)radius;
            float alpha = unit(0.5F - outside);
            if (thickness) alpha -= unit(0.5F - outside - (float)thickness);
            if (blur) alpha = powf(unit(1 - outside / (float)blur), 3);
            *alpha_at(atlas, sprite.x + x, sprite.y + y) = (uint8_t)(255 * alpha + 0.5F);
        }
    }
    return remember(atlas, id, sprite);
}

void ens_ui_atlas_start_afresh(ens_ui_atlas *atlas) {
    ens_ui_ids_clear(&atlas->sprite_ids);
    atlas->sprites.count = 0;
    atlas->shelf_x = atlas->shelf_y = atlas->shelf_height = 0;
    atlas->is_full = false;
    atlas->generation++;
    pack(atlas, &(ens_ui_sprite){.width = WHITE_SIDE, .height = WHITE_SIDE});
    for (int i = 0; i < WHITE_SIDE * WHITE_SIDE; i++) {
        *alpha_at(atlas, i % WHITE_SIDE, i / WHITE_SIDE) = 255;
    }
}

/* ---- The whole ------------------------------------------------------------------------------ */

bool ens_ui_has_fonts(void) {
    return ens_font_bytes(ENS_FONT_REGULAR) && ens_font_bytes(ENS_FONT_STRONG) &&
           ens_font_bytes(ENS_FONT_ICONS);
}

ens_ui_atlas *ens_ui_atlas_make(const ens_ui_atlas_desc *desc) {
    ens_ui_atlas_desc given = desc ? *desc : (ens_ui_atlas_desc){0};
    ens_ui_atlas *atlas = ens_alloc_zeroed(&given.alloc, 1, sizeof *atlas);
    if (!atlas) return NULL;
    atlas->alloc = given.alloc;
    atlas->services = given.services;
    atlas->side = given.side ? given.side : DEFAULT_SIDE;
    if (atlas->side < SMALLEST_SIDE) atlas->side = SMALLEST_SIDE;
    atlas->rgba = ens_alloc_zeroed(&atlas->alloc, (size_t)atlas->side, 4 * (size_t)atlas->side);
    bool is_whole = atlas->rgba != NULL;
    for (; is_whole && atlas->face_count < BUILT_IN_FACES; atlas->face_count++) {
        const void *bytes = ens_font_bytes((ens_font_file)atlas->face_count);
        atlas->faces[atlas->face_count] =
            ens_font_open(&atlas->alloc, bytes, &atlas->out_of_memory);
        is_whole = atlas->faces[atlas->face_count] != NULL;
    }
    if (!is_whole) {
        ens_ui_atlas_free(atlas);
        return NULL;
    }
    read_ascii(atlas, ENS_UI_REGULAR);
    read_ascii(atlas, ENS_UI_STRONG);
    ens_ui_atlas_start_afresh(atlas);
    return atlas;
}

void ens_ui_atlas_free(ens_ui_atlas *atlas) {
    if (!atlas) return;
    ens_allocator alloc = atlas->alloc;
    for (size_t i = 0; i < atlas->face_count; i++) ens_free(&alloc, atlas->faces[i]);
    ens_ui_ids_free(&alloc, &atlas->letter_ids);
    ens_ui_ids_free(&alloc, &atlas->sprite_ids);
    ens_array_free(&alloc, &atlas->letters);
    ens_array_free(&alloc, &atlas->sprites);
    ens_free(&alloc, atlas->rgba);
    ens_free(&alloc, atlas);
}

int ens_ui_atlas_side(const ens_ui_atlas *atlas) {
    return atlas->side;
}

void ens_ui_atlas_set_texture(ens_ui_atlas *atlas, ens_texture texture) {
    atlas->texture = texture;
    atlas->generation++;
    mark_dirty(atlas, 0, atlas->shelf_y + atlas->shelf_height);
}

ens_ui_texels ens_ui_atlas_take_dirty(ens_ui_atlas *atlas) {
    ens_ui_texels dirty = {atlas->dirty_top, atlas->side, atlas->dirty_bottom - atlas->dirty_top,
                           alpha_at(atlas, 0, atlas->dirty_top) - 3};
    atlas->dirty_top = atlas->dirty_bottom = 0;
    return dirty;
}

ens_ui_texels ens_ui_atlas_texels(const ens_ui_atlas *atlas) {
    return (ens_ui_texels){0, atlas->side, atlas->side, atlas->rgba};
}
