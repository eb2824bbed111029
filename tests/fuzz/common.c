#include "fuzz.h"

#include "ensemble/preset_combat.h"
#include "ensemble/preset_interactive.h"
#include "ensemble/preset_scene.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fuzz_fail(const char *rule, const char *file, int line) {
    fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, rule);
    abort();
}

fuzz_input fuzz_next_part(fuzz_input *rest) {
    if (!rest->bytes) return (fuzz_input){"", 0};
    const char *end = memchr(rest->bytes, '\f', rest->size);
    fuzz_input part = {rest->bytes, end ? (size_t)(end - rest->bytes) : rest->size};
    *rest = end ? (fuzz_input){end + 1, rest->size - part.size - 1} : (fuzz_input){0};
    return part;
}

fuzz_label fuzz_take_label(fuzz_input *part) {
    fuzz_label label = {0};
    size_t from = part->size > 0 && part->bytes[0] == '\n';
    if (from == part->size || part->bytes[from++] != '#') return label;
    const char *end = memchr(part->bytes + from, '\n', part->size - from);
    size_t to = end ? (size_t)(end - part->bytes) : 0;
    if (!end || to - from >= sizeof label.text) return label;
    memcpy(label.text, part->bytes + from, to - from);
    *part = (fuzz_input){end + 1, part->size - to - 1};
    return label;
}

/* Asks the C library for a block's size: a header of our own would hide underruns from ASan. */
static void *resize(void *user, void *block, size_t size) {
    fuzz_heap *heap = user;
    size_t room = heap->left + malloc_usable_size(block);
    if (size > room) return NULL;
    if (size == 0) free(block);
    block = size ? realloc(block, size) : NULL;
    size_t taken = malloc_usable_size(block);
    heap->left = taken < room ? room - taken : 0;
    return block;
}

ens_allocator fuzz_allocator(fuzz_heap *heap) {
    return (ens_allocator){resize, heap};
}

ens_json_doc *fuzz_parse(fuzz_input text) {
    return ens_json_parse(&(ens_allocator){0}, "input", text.bytes, text.size, NULL);
}

static bool is_printable(const char *text) {
    for (; *text; text++) {
        if ((unsigned char)*text < ' ' || *text == 0x7f) return false;
    }
    return true;
}

static size_t failure_count;

size_t fuzz_failure_count(void) {
    return failure_count;
}

void fuzz_check_problems(ens_report *report) {
    failure_count += report->errors > 0;
    for (size_t i = 0; i < report->count; i++) {
        const ens_problem *problem = &report->problems[i];
        FUZZ_CHECK(problem->code[0] && problem->message[0] && problem->file && problem->path);
        FUZZ_CHECK(is_printable(problem->summary) && is_printable(problem->excerpt));
        FUZZ_CHECK(problem->caret >= 0 && (size_t)problem->caret <= strlen(problem->excerpt));
    }
    ens_report_free(report);
}

void fuzz_put_digest(ens_json_doc *doc, const ens_json *value, const char *hex) {
    enum { LENGTH = 64 };
    if (!ens_json_is(value, ENS_JSON_STRING)) return;
    char *text = doc->text.bytes + value->start + 1;
    if (strcspn(text, "\"\\") == LENGTH && text[LENGTH] == '"') memcpy(text, hex, LENGTH);
}

ens_live_desc fuzz_live_desc(void) {
    static ens_registry *registry;
    if (!registry) {
        registry = ens_registry_make(NULL);
        FUZZ_CHECK(ens_add_scene_preset(registry, NULL));
        FUZZ_CHECK(ens_add_interactive_preset(registry, NULL));
        FUZZ_CHECK(ens_add_combat_preset(registry, NULL));
    }
    return (ens_live_desc){.registry = registry};
}

ens_world_doc *fuzz_stored_world(void) {
    static ens_world_doc *doc;
    if (!doc) {
        ens_world_doc_desc file = {.path = TEST_SOURCE "/tests/stored/world-1.json"};
        doc = ens_world_doc_load(&file, NULL);
        FUZZ_CHECK(doc);
    }
    return doc;
}

void fuzz_draw(ens_feed *feed) {
    ens_report report = {0};
    ens_feed_update update;
    fuzz_check_outcome(ens_feed_next(feed, &update, &report), &report);
}

bool fuzz_walk(ens_sim *sim, int ticks) {
    ens_report report = {0};
    for (int i = 0; i < ticks; i++) {
        ens_input input = {.move_z = -1, .use = i % 2 == 1, .jump = i == 2, .crouch = i == 3};
        if (!fuzz_check_outcome(ens_sim_tick(sim, &input, &report), &report)) return false;
        FUZZ_CHECK(ens_sim_player(sim).prompt);
    }
    return true;
}

void fuzz_check_own_checkpoint(ens_sim *sim) {
    const char *written = ens_sim_checkpoint(sim);
    if (!written) return;
    char *before = strdup(written);
    FUZZ_CHECK(before);
    ens_report report = {0};
    bool is_restored = ens_sim_restore(sim, before, strlen(before), &report);
    if (!is_restored && !report.out_of_memory)
        fuzz_fail(report.problems[0].summary, __FILE__, __LINE__);
    written = ens_sim_checkpoint(sim);
    FUZZ_CHECK(!written || report.out_of_memory || strcmp(written, before) == 0);
    ens_report_free(&report);
    free(before);
}
