/* The system's fonts, for characters that our own lack. fontconfig is loaded when first needed. */
#ifndef ENS_PLATFORM_FONTS_H
#define ENS_PLATFORM_FONTS_H

#include "ensemble/core.h"

/* Start with {.alloc = allocator}. */
typedef struct ens_system_fonts {
    ens_allocator alloc;
    struct ens_font_list *list;
} ens_system_fonts;

/* As ens_services.find_font. One font always gives the same bytes, which last until the free. */
const void *ens_system_font_find(ens_system_fonts *fonts, uint32_t character, size_t *size);
void ens_system_fonts_free(ens_system_fonts *fonts);

#endif
