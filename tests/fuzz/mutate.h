/* Changes JSON a value at a time, so that most inputs get past the syntax and on to the rules. */
#ifndef TEST_FUZZ_MUTATE_H
#define TEST_FUZZ_MUTATE_H

#include "fuzz.h"

/* Start with {0}. */
typedef struct fuzz_mutator {
    ENS_ARRAY(ens_json_doc *) documents;
    ENS_ARRAY(const ens_json *) values; /* every one of every sample */
    ENS_ARRAY(const char *) words;      /* their keys and strings, and those of the dictionary */
    ens_arena arena;
} fuzz_mutator;

void fuzz_learn_sample(fuzz_mutator *mutator, fuzz_input sample);
void fuzz_learn_dictionary(fuzz_mutator *mutator, const char *text);

/* Appends a changed copy of the input. False if the part that it picked is no JSON. */
bool fuzz_mutate(const fuzz_mutator *mutator, fuzz_input input, unsigned seed, ens_buffer *changed);

#endif
