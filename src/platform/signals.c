/* A thread waits for the signals, since a handler would need a global and could wake nothing. */
#define _XOPEN_SOURCE 700

#include "platform/signals.h"

#include "base/memory.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

struct ens_signals {
    ens_allocator alloc;
    void (*wake)(void *user);
    void *user;
    sigset_t set;
    int member; /* any one of the set */
    pthread_t thread;
    atomic_int caught;
    atomic_bool is_released;
};

static void give_way(const ens_signals *signals, int number) {
    pthread_sigmask(SIG_UNBLOCK, &signals->set, NULL);
    raise(number);
}

static void *wait_for_signals(void *user) {
    ens_signals *signals = user;
    for (int number = 0; sigwait(&signals->set, &number) == 0 && !signals->is_released;) {
        if (atomic_exchange(&signals->caught, number) != 0) give_way(signals, number);
        signals->wake(signals->user);
    }
    return NULL;
}

ens_signals *ens_signals_catch(const ens_allocator *alloc, void (*wake)(void *user), void *user) {
    static const int numbers[] = {SIGINT, SIGTERM};
    ens_signals *signals = ens_alloc(alloc, 1, sizeof *signals);
    if (!signals) return NULL;
    *signals = (ens_signals){.alloc = *alloc, .wake = wake, .user = user};
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    sigemptyset(&signals->set);
    for (size_t i = 0; i < ENS_COUNT(numbers); i++) {
        struct sigaction action;
        sigaction(numbers[i], NULL, &action);
        if (action.sa_handler != SIG_DFL || sigismember(&blocked, numbers[i])) continue;
        sigaddset(&signals->set, numbers[i]);
        signals->member = numbers[i];
    }
    pthread_sigmask(SIG_BLOCK, &signals->set, NULL);
    if (signals->member && pthread_create(&signals->thread, NULL, wait_for_signals, signals) == 0) {
        return signals;
    }
    pthread_sigmask(SIG_UNBLOCK, &signals->set, NULL);
    ens_free(alloc, signals);
    return NULL;
}

void ens_signals_give_way(const ens_signals *signals) {
    if (signals && signals->caught) give_way(signals, signals->caught);
}

void ens_signals_release(ens_signals *signals) {
    if (!signals) return;
    const ens_allocator alloc = signals->alloc;
    signals->is_released = true;
    pthread_kill(signals->thread, signals->member);
    pthread_join(signals->thread, NULL);
    pthread_sigmask(SIG_UNBLOCK, &signals->set, NULL);
    ens_free(&alloc, signals);
}
