/* An OpenGL ES 3 context with no window and no display, which draws into framebuffers. */
#ifndef ENS_PLATFORM_HEADLESS_H
#define ENS_PLATFORM_HEADLESS_H

#include "ensemble/core.h"

typedef struct ens_headless ens_headless;

/* Loads EGL and makes a context current on this thread. NULL after "no-graphics", which says what
 * to install, or "out-of-memory". */
ens_headless *ens_headless_open(const ens_allocator *alloc, ens_report *report);
void ens_headless_close(ens_headless *headless);

/* The get_proc of an ens_renderer_desc, whose `user` is the context. */
void *ens_headless_get_proc(void *headless, const char *name);

#endif
