/* Puts off SIGINT and SIGTERM, so that a program can end in good order. Those that the process
 * already handles or ignores are left alone. */
#ifndef ENS_PLATFORM_SIGNALS_H
#define ENS_PLATFORM_SIGNALS_H

#include "ensemble/core.h"

typedef struct ens_signals ens_signals;

/* Call it before other threads start. The first signal calls `wake` from another thread; a second
 * takes its usual course at once. NULL leaves them all to theirs, and every call below takes it. */
ens_signals *ens_signals_catch(const ens_allocator *alloc, void (*wake)(void *user), void *user);

/* Lets the one that was caught take its usual course, which ends the process. */
void ens_signals_give_way(const ens_signals *signals);
void ens_signals_release(ens_signals *signals);

#endif
