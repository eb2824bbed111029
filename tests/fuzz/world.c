/* A world document, and then a transaction on it. Each is given the hashes that it needs, and each
 * world is opened, drawn and walked in. */
#include "fuzz.h"

#include "base/text.h"

#include <string.h>

static void play(ens_world_doc *doc) {
    ens_report report = {0};
    fuzz_heap heap = {24 << 20};
    ens_live_desc desc = fuzz_live_desc();
    desc.env.alloc = fuzz_allocator(&heap);
    ens_live *live = ens_live_open(doc, &desc, &report);
    if (!fuzz_check_outcome(live != NULL, &report)) return;
    ens_feed *feed = ens_feed_make(ens_live_world(live), ens_world_doc_describe(doc).start);
    fuzz_draw(feed);
    ens_sim *sim = ens_sim_make(live, NULL, &report);
    if (fuzz_check_outcome(sim != NULL, &report) && fuzz_walk(sim, 4))
        fuzz_check_own_checkpoint(sim);
    ens_sim_free(sim);
    ens_feed_free(feed);
    ens_live_close(live);
}

static ens_world_doc *revise(const ens_world_doc *doc, fuzz_input text) {
    ens_json_doc *json = fuzz_parse(text);
    if (json) {
        const char *hash = ens_world_doc_describe(doc).hash;
        fuzz_put_digest(json, ens_json_get(&json->root, "baseHash"), hash);
        text = (fuzz_input){json->text.bytes, json->text.size};
    }
    ens_report report = {0};
    ens_world_doc_desc desc = {.path = "transaction", .text = text.bytes, .text_size = text.size};
    ens_world_doc *next = ens_world_doc_apply(doc, &desc, &report);
    ens_json_free(json);
    if (!fuzz_check_outcome(next != NULL, &report)) return NULL;

    desc.text = ens_world_doc_text(next, &desc.text_size);
    ens_world_doc *again = ens_world_doc_load(&desc, NULL);
    FUZZ_CHECK(again);
    FUZZ_CHECK(ens_same(ens_world_doc_describe(again).hash, ens_world_doc_describe(next).hash));
    ens_world_doc_free(again);
    return next;
}

void fuzz_world(fuzz_input input) {
    fuzz_input text = fuzz_next_part(&input);
    ens_report report = {0};
    ens_world_doc_desc desc = {.path = "world.json", .text = text.bytes, .text_size = text.size};
    ens_world_doc *doc = ens_world_doc_load(&desc, &report);
    if (!fuzz_check_outcome(doc != NULL, &report)) return;
    ens_world_doc *next = input.bytes ? revise(doc, input) : NULL;
    play(next ? next : doc);
    ens_world_doc_free(next);
    ens_world_doc_free(doc);
}
