#include "platform/fonts.h"

#ifdef ENS_HAVE_FONTCONFIG

#include "base/files.h"
#include "base/shared_library.h"
#include "base/text.h"

#include <fontconfig/fontconfig.h>

#define FONTCONFIG_FUNCTIONS(X)                                                                    \
    X(CharSetHasChar)                                                                              \
    X(ConfigDestroy)                                                                               \
    X(ConfigSubstitute)                                                                            \
    X(DefaultSubstitute)                                                                           \
    X(FontSetDestroy)                                                                              \
    X(FontSort)                                                                                    \
    X(InitLoadConfigAndFonts)                                                                      \
    X(NameParse)                                                                                   \
    X(PatternDestroy)                                                                              \
    X(PatternGetBool)                                                                              \
    X(PatternGetCharSet)                                                                           \
    X(PatternGetString)

typedef struct loaded_font {
    const char *path; /* the sorted set's */
    ens_buffer bytes; /* none if it could not be read */
} loaded_font;

typedef struct ens_font_list {
#define MEMBER(name) __typeof__(Fc##name) *name;
    FONTCONFIG_FUNCTIONS(MEMBER)
#undef MEMBER
    FcConfig *config;
    FcFontSet *sorted; /* the most like a plain sans serif first; NULL without fontconfig */
    ENS_ARRAY(loaded_font) loaded;
} ens_font_list;

static void sort_fonts(ens_font_list *list) {
    static const char *const names[] = {"libfontconfig.so.1", "libfontconfig.1.dylib", NULL};
    const ens_shared_function functions[] = {
#define ENTRY(name) {"Fc" #name, &list->name},
        FONTCONFIG_FUNCTIONS(ENTRY)
#undef ENTRY
    };
    if (!ens_shared_library_load(names, functions, ENS_COUNT(functions))) return;
    list->config = list->InitLoadConfigAndFonts();
    FcPattern *wanted = list->config ? list->NameParse((const FcChar8 *)"sans-serif") : NULL;
    if (!wanted) return;
    FcResult result;
    list->ConfigSubstitute(list->config, wanted, FcMatchPattern);
    list->DefaultSubstitute(wanted);
    list->sorted = list->FontSort(list->config, wanted, FcFalse, NULL, &result);
    list->PatternDestroy(wanted);
}

/* NULL unless the font has the character as an outline, in a kind of file that we can read. */
static const char *path_with(const ens_font_list *list, const FcPattern *font, uint32_t character) {
    FcCharSet *characters = NULL;
    FcChar8 *file = NULL;
    FcBool is_outline = FcTrue, has_color = FcFalse;
    list->PatternGetBool(font, FC_OUTLINE, 0, &is_outline);
    list->PatternGetBool(font, FC_COLOR, 0, &has_color);
    list->PatternGetCharSet(font, FC_CHARSET, 0, &characters);
    list->PatternGetString(font, FC_FILE, 0, &file);
    if (!is_outline || has_color || !file || !characters) return NULL;
    const char *path = (const char *)file;
    bool is_readable = ens_ends_with_nocase(path, ".ttf") || ens_ends_with_nocase(path, ".otf") ||
                       ens_ends_with_nocase(path, ".ttc");
    return is_readable && list->CharSetHasChar(characters, character) ? path : NULL;
}

static const ens_buffer *load(ens_system_fonts *fonts, const char *path) {
    ens_font_list *list = fonts->list;
    for (size_t i = 0; i < list->loaded.count; i++) {
        if (ens_same(list->loaded.items[i].path, path)) return &list->loaded.items[i].bytes;
    }
    if (!ens_array_push(&fonts->alloc, &list->loaded,
                        (loaded_font){path, {.alloc = fonts->alloc}})) {
        return NULL;
    }
    ens_buffer *bytes = &list->loaded.items[list->loaded.count - 1].bytes;
    ens_io status = ens_file_read(NULL, path, bytes);
    if (status != ENS_IO_OK) ens_buffer_free(bytes);
    if (status != ENS_IO_OUT_OF_MEMORY) return bytes;
    list->loaded.count--; /* to try again another time */
    return NULL;
}

const void *ens_system_font_find(ens_system_fonts *fonts, uint32_t character, size_t *size) {
    if (!fonts->list) {
        fonts->list = ens_alloc_zeroed(&fonts->alloc, 1, sizeof *fonts->list);
        if (!fonts->list) return NULL;
        sort_fonts(fonts->list);
    }
    const FcFontSet *sorted = fonts->list->sorted;
    for (int i = 0; sorted && i < sorted->nfont; i++) {
        const char *path = path_with(fonts->list, sorted->fonts[i], character);
        if (!path) continue;
        const ens_buffer *bytes = load(fonts, path);
        if (!bytes) return NULL;
        if (bytes->size == 0) continue;
        *size = bytes->size;
        return bytes->bytes;
    }
    return NULL;
}

void ens_system_fonts_free(ens_system_fonts *fonts) {
    ens_font_list *list = fonts->list;
    if (!list) return;
    for (size_t i = 0; i < list->loaded.count; i++) ens_buffer_free(&list->loaded.items[i].bytes);
    ens_array_free(&fonts->alloc, &list->loaded);
    if (list->sorted) list->FontSetDestroy(list->sorted);
    if (list->config) list->ConfigDestroy(list->config);
    ens_free(&fonts->alloc, list);
    fonts->list = NULL;
}

#else

const void *ens_system_font_find(ens_system_fonts *fonts, uint32_t character, size_t *size) {
    (void)fonts, (void)character, (void)size;
    return NULL;
}

void ens_system_fonts_free(ens_system_fonts *fonts) {
    (void)fonts;
}

#endif
