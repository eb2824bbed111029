#include "base/regex.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

typedef struct plain_pattern {
    ens_allocator alloc;
    bool at_start, at_end;
    size_t length;
    char text[];
} plain_pattern;

static void plain_release(void *user, void *compiled) {
    (void)user;
    ens_allocator alloc = ((plain_pattern *)compiled)->alloc;
    ens_free(&alloc, compiled);
}

static void *plain_compile(void *user, const ens_allocator *alloc, const char *source, char *why,
                           size_t why_capacity) {
    why[0] = '\0';
    plain_pattern *pattern = ens_alloc_zeroed(alloc, sizeof *pattern + strlen(source) + 1, 1);
    if (!pattern) return NULL;
    pattern->alloc = *alloc;
    pattern->at_start = source[0] == '^';
    for (const char *at = source + pattern->at_start; *at; at++) {
        if (at[0] == '$' && at[1] == '\0') {
            pattern->at_end = true;
        } else if (at[0] == '\\' && at[1] && !ens_is_letter(at[1]) && !ens_is_digit(at[1])) {
            pattern->text[pattern->length++] = *++at;
        } else if (!strchr("\\^$.|?*+()[]{}", *at)) {
            pattern->text[pattern->length++] = *at;
        } else {
            snprintf(why, why_capacity,
                     "\"%c\" needs a regex engine, and this build has none: it matches only plain "
                     "text, with ^ and $",
                     *at);
            plain_release(user, pattern);
            return NULL;
        }
    }
    return pattern;
}

static ens_match plain_match(void *user, const void *compiled, const char *text) {
    (void)user;
    const plain_pattern *pattern = compiled;
    size_t length = strlen(text);
    bool matches;
    if (pattern->at_end) {
        bool fits = pattern->at_start ? length == pattern->length : length >= pattern->length;
        matches = fits && ens_same(text + length - pattern->length, pattern->text);
    } else if (pattern->at_start) {
        matches = ens_starts_with(text, pattern->text);
    } else {
        matches = strstr(text, pattern->text) != NULL;
    }
    return matches ? ENS_MATCH : ENS_NO_MATCH;
}

ens_regex ens_plain_regex(void) {
    return (ens_regex){.compile = plain_compile, .match = plain_match, .release = plain_release};
}

ens_regex ens_regex_of(const ens_env *env) {
    if (env && env->regex.compile && env->regex.match && env->regex.release) return env->regex;
#ifdef ENS_HAVE_PCRE2
    return ens_pcre2_regex();
#else
    return ens_plain_regex();
#endif
}
