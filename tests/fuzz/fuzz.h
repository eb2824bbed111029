/* Each target takes any bytes, gives them to one of our parsers, uses what comes of them, and
 * aborts if a rule is broken. libFuzzer drives them through main.c, and the tests through
 * samples_test.c.
 *
 * Where a target needs several texts, a form feed parts them, and a text may begin with a line such
 * as "#door.json", its label.
 */
#ifndef TEST_FUZZ_H
#define TEST_FUZZ_H

#include "ensemble/simulation.h"
#include "json/document.h"
#include "json/writer.h"

#define FUZZ_FOLDER TEST_SOURCE "/tests/fuzz/"

typedef struct fuzz_input {
    const char *bytes;
    size_t size;
} fuzz_input;

typedef struct fuzz_target {
    const char *name;
    void (*run)(fuzz_input input);
    const char *words;         /* its dictionary, in words/ */
    unsigned bytewise_percent; /* of mutations; the rest keep the JSON whole */
    size_t quick_to_cut;       /* the tests cut its samples of up to this size at every length */
    /* Patterns of files in the source tree, besides its own in seeds/ and found/. */
    const char *borrowed[2];
} fuzz_target;

enum { FUZZ_TARGET_COUNT = 8 };
extern const fuzz_target fuzz_targets[FUZZ_TARGET_COUNT];

/* Calls `each` with the path of every sample of a target. */
void fuzz_each_sample(const fuzz_target *target, void (*each)(void *user, const char *path),
                      void *user);

void fuzz_json(fuzz_input input);
void fuzz_schema(fuzz_input input);
void fuzz_ensemble(fuzz_input input);
void fuzz_gltf(fuzz_input input);
void fuzz_world(fuzz_input input);
void fuzz_snapshot(fuzz_input input);
void fuzz_checkpoint(fuzz_input input);
void fuzz_room(fuzz_input input);

/* ---- For the targets (common.c) ---- */

#define FUZZ_CHECK(rule) ((rule) ? (void)0 : fuzz_fail(#rule, __FILE__, __LINE__))
_Noreturn void fuzz_fail(const char *rule, const char *file, int line);

/* Takes the next text off the front. Once there are none, `rest->bytes` is NULL. */
fuzz_input fuzz_next_part(fuzz_input *rest);

typedef struct fuzz_label {
    char text[48]; /* "" if there is none */
} fuzz_label;

fuzz_label fuzz_take_label(fuzz_input *part);

/* NULL if it is no JSON. */
ens_json_doc *fuzz_parse(fuzz_input text);

/* Each problem must be whole and safe to print. It empties the report. */
void fuzz_check_problems(ens_report *report);

/* The same, and a failure must come with an error. Returns `succeeded`. */
static inline bool fuzz_check_outcome(bool succeeded, ens_report *report) {
    FUZZ_CHECK(succeeded || report->errors > 0);
    fuzz_check_problems(report);
    return succeeded;
}

/* How many of those reports had an error. */
size_t fuzz_failure_count(void);

/* Overwrites a string of 64 plain characters in the document's text, and leaves any other alone. */
void fuzz_put_digest(ens_json_doc *doc, const ens_json *value, const char *hex);

/* A heap that runs out at `left` bytes. Within the limits, a few bytes may ask for a million
 * pieces, and this keeps such a run short. */
typedef struct fuzz_heap {
    size_t left;
} fuzz_heap;

ens_allocator fuzz_allocator(fuzz_heap *heap);

/* These are made once and kept. The world is that of tests/stored/world-1.json. */
ens_live_desc fuzz_live_desc(void);
ens_world_doc *fuzz_stored_world(void);

/* Takes an update as a renderer would. */
void fuzz_draw(ens_feed *feed);

/* Walks, jumps and uses for some ticks. False if the simulation cannot go on. */
bool fuzz_walk(ens_sim *sim, int ticks);

/* A checkpoint of the simulation must restore, and change nothing. */
void fuzz_check_own_checkpoint(ens_sim *sim);

#endif
