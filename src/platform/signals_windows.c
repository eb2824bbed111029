/* In place of signals.c. Windows calls a handler on a thread of its own, and passes it nothing, so
 * the one catcher of the process is a global. */
#include "platform/signals.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

struct ens_signals {
    SRWLOCK lock;
    void (*wake)(void *user); /* NULL while nobody catches */
    void *user;
    bool has_caught;
};

static ens_signals catcher = {.lock = SRWLOCK_INIT};

static BOOL WINAPI put_off(DWORD event) {
    AcquireSRWLockExclusive(&catcher.lock);
    bool is_taken =
        catcher.wake && !catcher.has_caught && (event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT);
    if (is_taken) {
        catcher.has_caught = true;
        catcher.wake(catcher.user);
    }
    ReleaseSRWLockExclusive(&catcher.lock);
    return is_taken;
}

ens_signals *ens_signals_catch(const ens_allocator *alloc, void (*wake)(void *user), void *user) {
    (void)alloc;
    if (catcher.wake) return NULL;
    catcher.wake = wake;
    catcher.user = user;
    catcher.has_caught = false;
    SetConsoleCtrlHandler(put_off, TRUE);
    return &catcher;
}

void ens_signals_give_way(const ens_signals *signals) {
    AcquireSRWLockShared(&catcher.lock);
    bool has_caught = signals && signals->has_caught;
    ReleaseSRWLockShared(&catcher.lock);
    if (has_caught) ExitProcess(STATUS_CONTROL_C_EXIT);
}

void ens_signals_release(ens_signals *signals) {
    if (!signals) return;
    SetConsoleCtrlHandler(put_off, FALSE);
    AcquireSRWLockExclusive(&signals->lock);
    signals->wake = NULL;
    ReleaseSRWLockExclusive(&signals->lock);
}

#endif
