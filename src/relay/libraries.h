/* Loads the relay's libraries when it opens, so that a program starts without them. */
#ifndef ENS_RELAY_LIBRARIES_H
#define ENS_RELAY_LIBRARIES_H

#include "base/memory.h"

typedef struct ens_relay_function {
    const char *name;
    void *pointer; /* the address of the function pointer to fill */
} ens_relay_function;

/* From the first of the files, up to a NULL, that has them all. False after "missing-library". */
bool ens_relay_load_library(const char *const *files, const ens_relay_function *functions,
                            size_t count, ens_report *report);

#endif
