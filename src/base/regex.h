/* The regular expressions that come with the core. */
#ifndef ENS_BASE_REGEX_H
#define ENS_BASE_REGEX_H

#include "ensemble/core.h"

/* The env's hook; else PCRE2, where the core was built with it; else the plain matcher. */
ens_regex ens_regex_of(const ens_env *env);

/* Plain text, with ^ and $ and escaped punctuation. It refuses anything more, and says why. */
ens_regex ens_plain_regex(void);

ens_regex ens_pcre2_regex(void);

#endif
