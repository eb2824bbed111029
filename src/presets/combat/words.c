/* Names, factions and the log. */
#include "combat.h"

#include <stdio.h>

/* Cuts between two characters where there is no room for all of it. */
static void append(char *text, size_t capacity, const char *more, size_t size) {
    size_t used = strlen(text);
    if (size >= capacity - used) {
        size = capacity - used - 1;
        while (size > 0 && ((unsigned char)more[size] & 0xC0) == 0x80) size--;
    }
    memcpy(text + used, more, size);
    text[used + size] = 0;
}

label ens_combat_join(const char *first, const char *between, const char *second) {
    label joined;
    joined.text[0] = 0;
    append(joined.text, sizeof joined.text, first, strlen(first));
    append(joined.text, sizeof joined.text, between, strlen(between));
    append(joined.text, sizeof joined.text, second, strlen(second));
    return joined;
}

label ens_combat_label(const char *text) {
    return ens_combat_join(text, "", "");
}

/* To two places, and with no help from the locale. */
label ens_combat_number(double value) {
    unsigned long long hundredths = (unsigned long long)(clamp(value, 0, 1e15) * 100 + 0.5);
    label number;
    size_t end = (size_t)snprintf(number.text, sizeof number.text, "%llu.%02llu", hundredths / 100,
                                  hundredths % 100);
    while (number.text[end - 1] == '0') end--;
    number.text[number.text[end - 1] == '.' ? end - 1 : end] = 0;
    return number;
}

/* FNV-1a, with the NUL, so that two texts in a row cannot be taken for another two. */
uint64_t ens_combat_hash(uint64_t so_far, const char *text) {
    uint64_t hash = so_far ^ 0xCBF29CE484222325u;
    do hash = (hash ^ (unsigned char)*text) * 0x100000001B3u;
    while (*text++);
    return hash;
}

enum { NEUTRAL = 1 };

side ens_combat_side(const char *faction) {
    return strcmp(faction, "neutral") == 0 ? NEUTRAL : ens_combat_hash(0, faction) | (side)1 << 63;
}

bool ens_combat_are_foes(side a, side b) {
    return a != b && a != NEUTRAL && b != NEUTRAL;
}

void ens_combat_set_faction(body *self, const char *faction) {
    self->faction = ens_combat_label(faction);
    self->side = ens_combat_side(self->faction.text);
}

void ens_combat_log(const arena *self, const char *line, const char *const *strings) {
    ens_run *run = ens_scene_run(self->scene);
    if (!run) return;
    char text[4 * sizeof(label)] = "";
    for (const char *gap; (gap = strchr(line, '%')); line = gap + 1, strings++) {
        append(text, sizeof text, line, (size_t)(gap - line));
        append(text, sizeof text, *strings, strlen(*strings));
    }
    append(text, sizeof text, line, strlen(line));
    ens_run_log(run, text);
}
