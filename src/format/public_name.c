/* From a node's name, with its exporter's suffixes, to the name that documents use. */
#include "base/text.h"

#include <string.h>

static const struct name_suffix {
    const char *text;
    uint32_t flag;
} name_suffixes[] = {
    {"_collide", ENS_NAME_COLLIDE},
    {"_collide_box", ENS_NAME_COLLIDE_BOX},
    {"_collide_sphere", ENS_NAME_COLLIDE_SPHERE},
    {"_collide_cylinder", ENS_NAME_COLLIDE_CYLINDER},
    {"_collide_mesh", ENS_NAME_COLLIDE_MESH},
    {"_center_of_gravity", ENS_NAME_CENTER_OF_GRAVITY},
    {"_noshadow", ENS_NAME_NO_SHADOW},
    {"_nocast", ENS_NAME_NO_CAST},
    {"_mirror", ENS_NAME_MIRROR},
};

/* Each of these returns the length that is left, or `length` if the name does not end so. */

/* The underscores between a suffix's words are optional. */
static size_t without_suffix(const char *name, size_t length, const char *suffix) {
    size_t left = length;
    for (size_t i = strlen(suffix); i-- > 0;) {
        if (left > 0 && ens_lower(name[left - 1]) == suffix[i]) {
            left--;
        } else if (suffix[i] != '_' || i == 0) {
            return length;
        }
    }
    return left;
}

static size_t without_ending(const char *name, size_t length, const char *ending) {
    size_t size = strlen(ending);
    return length >= size && memcmp(name + length - size, ending, size) == 0 ? length - size
                                                                             : length;
}

static size_t without_numbered(const char *name, size_t length, const char *prefix) {
    size_t digits_at = length;
    while (digits_at > 0 && ens_is_digit(name[digits_at - 1])) digits_at--;
    size_t left = without_ending(name, digits_at, prefix);
    return digits_at < length && left < digits_at ? left : length;
}

static size_t without_flags(const char *name, size_t length, uint32_t *flags) {
    for (size_t before = length + 1; length < before;) {
        before = length;
        length = without_ending(name, length, ".model");
        if (length < before) *flags |= ENS_NAME_MODEL;
        for (size_t i = 0; i < ENS_COUNT(name_suffixes); i++) {
            size_t left = without_suffix(name, length, name_suffixes[i].text);
            if (left < length) *flags |= name_suffixes[i].flag;
            length = left;
        }
    }
    return length;
}

uint32_t ens_public_name(const char *node_name, char *public_name) {
    uint32_t flags = 0;
    if (strstr(node_name, "_ignore") || strstr(node_name, "-ignore")) flags |= ENS_NAME_IGNORE;

    /* ".model" may stand before or after each of the other endings. */
    size_t length = strlen(node_name);
    size_t end = without_ending(node_name, length, ".model");
    size_t unnumbered = without_numbered(node_name, end, "_primitive");
    size_t digits_end = without_ending(node_name, unnumbered, ".model");
    if (end < length || digits_end < unnumbered) flags |= ENS_NAME_MODEL;
    size_t digits_at = without_numbered(node_name, digits_end, ".");
    size_t stem = without_flags(node_name, digits_at, &flags);

    if (public_name) {
        memmove(public_name, node_name, stem);
        memmove(public_name + stem, node_name + digits_at, digits_end - digits_at);
        public_name[stem + digits_end - digits_at] = '\0';
    }
    return flags;
}
