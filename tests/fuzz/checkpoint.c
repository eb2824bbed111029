/* A checkpoint, given a right checksum, restored and walked on from. */
#include "fuzz.h"

#include "base/sha256.h"
#include "base/text.h"

#include <string.h>

static void put_checksum(ens_json_doc *doc) {
    if (!ens_json_is(&doc->root, ENS_JSON_OBJECT)) return;
    ens_json *members = ENS_NEW(&doc->arena, ens_json, doc->root.count + 1);
    size_t count = 0;
    ENS_JSON_EACH (member, &doc->root) {
        if (!ens_same(member->key, "checksum")) members[count++] = *member;
    }
    ens_json rest = ens_json_container(ENS_JSON_OBJECT, members, count);
    ens_buffer text = {0};
    ens_write_value(&(ens_json_writer){.out = &text, .canonical = true}, NULL, &rest);
    ens_digest checksum = ens_sha256_of(text.bytes, text.size);
    fuzz_put_digest(doc, ens_json_get(&doc->root, "checksum"), checksum.hex);
    ens_buffer_free(&text);
}

void fuzz_checkpoint(fuzz_input input) {
    ens_json_doc *doc = fuzz_parse(input);
    if (doc) {
        put_checksum(doc);
        input = (fuzz_input){doc->text.bytes, doc->text.size};
    }
    ens_live_desc desc = fuzz_live_desc();
    ens_live *live = ens_live_open(fuzz_stored_world(), &desc, NULL);
    ens_sim *sim = ens_sim_make(live, NULL, NULL);
    FUZZ_CHECK(sim);
    ens_digest before;
    memcpy(before.hex, ens_sim_digest(sim), sizeof before.hex);

    ens_report report = {0};
    if (fuzz_check_outcome(ens_sim_restore(sim, input.bytes, input.size, &report), &report)) {
        ens_feed *feed = ens_feed_make(ens_live_world(live), ens_sim_player(sim).place);
        fuzz_draw(feed);
        if (fuzz_walk(sim, 4)) fuzz_check_own_checkpoint(sim);
        fuzz_draw(feed);
        ens_feed_free(feed);
    } else {
        FUZZ_CHECK(ens_same(ens_sim_digest(sim), before.hex));
    }
    ens_sim_free(sim);
    ens_live_close(live);
    ens_json_free(doc);
}
