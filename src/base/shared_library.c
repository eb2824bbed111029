#include "base/shared_library.h"

#include <dlfcn.h>
#include <string.h>

static bool find_all(void *library, const ens_shared_function *functions, size_t count) {
    for (size_t i = 0; i < count; i++) {
        void *address = dlsym(library, functions[i].name);
        if (!address) return false;
        /* ISO C has no cast from this to a function pointer. */
        memcpy(functions[i].pointer, &address, sizeof address);
    }
    return true;
}

bool ens_shared_library_load(const char *const *file_names, const ens_shared_function *functions,
                             size_t count) {
    for (; *file_names; file_names++) {
        void *library = dlopen(*file_names, RTLD_NOW | RTLD_LOCAL);
        if (!library) continue;
        if (find_all(library, functions, count)) return true;
        dlclose(library);
    }
    return false;
}
