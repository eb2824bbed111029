#include "platform/sdl.h"

#include "base/memory.h"
#include "base/shared_library.h"

bool ens_sdl_load(ens_sdl *sdl) {
    static const char *const names[] = {"libSDL2-2.0.so.0", "libSDL2.so", "libSDL2-2.0.0.dylib",
                                        NULL};
    const ens_shared_function functions[] = {
#define ENTRY(name) {"SDL_" #name, &sdl->name},
        ENS_SDL_FUNCTIONS(ENTRY)
#undef ENTRY
    };
    return ens_shared_library_load(names, functions, ENS_COUNT(functions));
}
