/* PCRE2, set to read patterns as ECMAScript does, on the caller's allocator. */
#include "base/memory.h"
#include "base/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { MOST_STEPS = 1000000, MOST_KIBIBYTES = 16384 };

typedef struct pcre2_pattern {
    ens_allocator alloc;
    pcre2_general_context *memory;
    pcre2_code *code;
} pcre2_pattern;

static void *pcre2_hook_alloc(PCRE2_SIZE size, void *alloc) {
    return ens_alloc(alloc, size, 1);
}

static void pcre2_hook_free(void *block, void *alloc) {
    ens_free(alloc, block);
}

static void pcre2_hook_release(void *user, void *compiled) {
    (void)user;
    pcre2_pattern *pattern = compiled;
    ens_allocator alloc = pattern->alloc;
    pcre2_code_free(pattern->code);
    pcre2_general_context_free(pattern->memory);
    ens_free(&alloc, pattern);
}

static void *pcre2_hook_compile(void *user, const ens_allocator *alloc, const char *source,
                                char *why, size_t why_capacity) {
    why[0] = '\0';
    pcre2_pattern *pattern = ens_alloc_zeroed(alloc, 1, sizeof *pattern);
    if (!pattern) return NULL;
    pattern->alloc = *alloc;
    pattern->memory =
        pcre2_general_context_create(pcre2_hook_alloc, pcre2_hook_free, &pattern->alloc);
    pcre2_compile_context *context =
        pattern->memory ? pcre2_compile_context_create(pattern->memory) : NULL;
    if (context) {
        uint32_t options = PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | PCRE2_ALT_BSUX |
                           PCRE2_ALLOW_EMPTY_CLASS | PCRE2_MATCH_UNSET_BACKREF |
                           PCRE2_DOLLAR_ENDONLY | PCRE2_NEVER_BACKSLASH_C;
        pcre2_set_compile_extra_options(context, PCRE2_EXTRA_ALT_BSUX);
        int error;
        PCRE2_SIZE offset;
        pattern->code = pcre2_compile((PCRE2_SPTR)source, PCRE2_ZERO_TERMINATED, options, &error,
                                      &offset, context);
        if (!pattern->code && error != PCRE2_ERROR_HEAP_FAILED) {
            pcre2_get_error_message(error, (PCRE2_UCHAR *)why, why_capacity);
        }
        pcre2_compile_context_free(context);
    }
    if (pattern->code) return pattern;
    pcre2_hook_release(user, pattern);
    return NULL;
}

/* The match data is made for each call, so that threads can share a pattern. */
static ens_match pcre2_hook_match(void *user, const void *compiled, const char *text) {
    (void)user;
    const pcre2_pattern *pattern = compiled;
    pcre2_match_context *limits = pcre2_match_context_create(pattern->memory);
    pcre2_match_data *data = pcre2_match_data_create(1, pattern->memory);
    int result = PCRE2_ERROR_NOMEMORY;
    if (limits && data) {
        pcre2_set_match_limit(limits, MOST_STEPS);
        pcre2_set_heap_limit(limits, MOST_KIBIBYTES);
        result =
            pcre2_match(pattern->code, (PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, 0, 0, data, limits);
    }
    pcre2_match_data_free(data);
    pcre2_match_context_free(limits);
    if (result >= 0) return ENS_MATCH;
    return result == PCRE2_ERROR_NOMATCH ? ENS_NO_MATCH : ENS_MATCH_GAVE_UP;
}

ens_regex ens_pcre2_regex(void) {
    return (ens_regex){
        .compile = pcre2_hook_compile, .match = pcre2_hook_match, .release = pcre2_hook_release};
}
