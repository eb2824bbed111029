/* Opening a system library when it is first needed, so that the program starts without it. */
#ifndef ENS_BASE_SHARED_LIBRARY_H
#define ENS_BASE_SHARED_LIBRARY_H

#include <stdbool.h>
#include <stddef.h>

typedef struct ens_shared_function {
    const char *name;
    void *pointer; /* the address of the function pointer to fill */
} ens_shared_function;

/* Tries each file name up to a NULL, and fills every pointer from the first library that has them
 * all. The library then stays loaded. */
bool ens_shared_library_load(const char *const *file_names, const ens_shared_function *functions,
                             size_t count);

#endif
