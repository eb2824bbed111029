/* The tag that tells one sitting's new ids from everyone else's. There are 64,000. */
#include "editor/model/state.h"

#include <string.h>

/* With no vowel and with a digit inside, a tag spells nothing and is like no word of a name. */
#define CONSONANTS "bcdfghjkmnpqrstvwxyz"
static const char *const tag_characters[] = {"-", CONSONANTS, "23456789", CONSONANTS, CONSONANTS};
enum { TAG_LENGTH = ENS_COUNT(tag_characters) };

void ens_seed_ids(ens_workspace *workspace, uint64_t seed) {
    uint64_t bits = ens_hash(&seed, sizeof seed, 0);
    for (size_t i = 0; i < TAG_LENGTH; i++) {
        size_t count = strlen(tag_characters[i]);
        workspace->id_tag[i] = tag_characters[i][bits % count];
        bits /= count;
    }
    if (seed == 0) workspace->id_tag[0] = '\0';
}

const char *ens_id_tag(const ens_workspace *workspace) {
    return workspace->id_tag;
}

size_t ens_length_without_tag(const char *id, size_t length) {
    if (length <= TAG_LENGTH) return length;
    for (size_t i = 0; i < TAG_LENGTH; i++) {
        if (!strchr(tag_characters[i], id[length - TAG_LENGTH + i])) return length;
    }
    return length - TAG_LENGTH;
}
