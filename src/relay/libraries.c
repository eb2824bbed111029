#include "relay/libraries.h"

#include "base/report.h"

#include <dlfcn.h>
#include <string.h>

bool ens_relay_load_library(const char *const *files, const ens_relay_function *functions,
                            size_t count, ens_report *report) {
    for (const char *const *file = files; *file; file++) {
        void *library = dlopen(*file, RTLD_NOW | RTLD_LOCAL);
        if (!library) continue;
        size_t found = 0;
        for (void *address; found < count && (address = dlsym(library, functions[found].name));) {
            memcpy(functions[found++].pointer, &address, sizeof address);
        }
        if (found == count) return true;
        dlclose(library);
    }
    return ens_report_error(report, "missing-library", NULL,
                            "the relay needs %s, which is not installed", files[0]);
}
