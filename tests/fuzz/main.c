/* `fuzz --NAME [libFuzzer's arguments]` fuzzes one target, starting from its samples. Given files
 * in place of a folder, it runs just those. With no argument, it lists the targets. */
#include "mutate.h"

#include "base/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

static const fuzz_target *target;
static fuzz_mutator mutator;
static ens_buffer seeds_flag, dictionary_flag;
static char **arguments;

static void add_sample(void *user, const char *path) {
    (void)user;
    ens_buffer_format(&seeds_flag, "%s%s", seeds_flag.size ? "," : "-seed_inputs=", path);
    ens_buffer sample = {0};
    FUZZ_CHECK(ens_file_load(NULL, path, &sample, NULL));
    fuzz_learn_sample(&mutator, (fuzz_input){ens_buffer_text(&sample), sample.size});
    ens_buffer_free(&sample);
}

static void add_dictionary(void) {
    ens_buffer words = {0};
    ens_buffer_format(&dictionary_flag, "-dict=" FUZZ_FOLDER "words/%s.dict", target->words);
    FUZZ_CHECK(ens_file_load(NULL, strchr(dictionary_flag.bytes, '=') + 1, &words, NULL));
    fuzz_learn_dictionary(&mutator, ens_buffer_text(&words));
    ens_buffer_free(&words);
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    /* libFuzzer ignores a flag with two dashes, but hands it on to any process that it starts. */
    for (size_t i = 0; i < FUZZ_TARGET_COUNT; i++) {
        const char *flag = *argc > 1 ? (*argv)[1] : "";
        if (strncmp(flag, "--", 2) == 0 && strcmp(flag + 2, fuzz_targets[i].name) == 0)
            target = &fuzz_targets[i];
    }
    if (!target) {
        for (size_t i = 0; i < FUZZ_TARGET_COUNT; i++) puts(fuzz_targets[i].name);
        exit(*argc > 1 ? 2 : 0);
    }
    fuzz_each_sample(target, add_sample, NULL);
    add_dictionary();

    arguments = calloc((size_t)*argc + 3, sizeof *arguments);
    FUZZ_CHECK(arguments);
    memcpy(arguments, *argv, (size_t)*argc * sizeof *arguments);
    arguments[(*argc)++] = seeds_flag.bytes;
    arguments[(*argc)++] = dictionary_flag.bytes;
    *argv = arguments;
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    target->run((fuzz_input){size ? (const char *)data : "", size});
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    ens_buffer changed = {0};
    fuzz_input input = {(const char *)data, size};
    bool is_changed = seed % 100 >= target->bytewise_percent &&
                      fuzz_mutate(&mutator, input, seed, &changed) && changed.size <= max_size;
    if (is_changed) memcpy(data, changed.bytes, changed.size);
    size = is_changed ? changed.size : LLVMFuzzerMutate(data, size, max_size);
    ens_buffer_free(&changed);
    return size;
}
