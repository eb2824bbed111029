/* Looking up a host's addresses without waiting for the answer. */
#ifndef ENS_PLATFORM_RESOLVER_H
#define ENS_PLATFORM_RESOLVER_H

#include <stdbool.h>
#include <stddef.h>

enum { ENS_MAX_HOST = 256, ENS_MAX_ADDRESSES = 8 };

typedef struct ens_addresses {
    char items[ENS_MAX_ADDRESSES][64]; /* as numbers, the best first */
    size_t count;
} ens_addresses;

typedef struct ens_lookup ens_lookup;

/* NULL if the system has no thread or memory to spare. */
ens_lookup *ens_lookup_begin(const char *host);

/* False while there is no answer yet. A host that is not found has no addresses. */
bool ens_lookup_answer(ens_lookup *lookup, ens_addresses *addresses);

/* At any time. It takes NULL. */
void ens_lookup_end(ens_lookup *lookup);

#endif
