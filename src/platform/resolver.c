#define _POSIX_C_SOURCE 200809L
#include "platform/resolver.h"

#include <netdb.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>

/* getaddrinfo cannot be cut short, so its thread may outlive the caller and the caller's allocator.
 * Like getaddrinfo's own memory, this comes from the C library, and its last user frees it. */
struct ens_lookup {
    char host[ENS_MAX_HOST];
    ens_addresses addresses;
    atomic_bool is_answered;
    atomic_int users;
};

static bool look_up(ens_lookup *lookup, int flags) {
    struct addrinfo wanted = {.ai_flags = flags, .ai_socktype = SOCK_STREAM}, *found;
    if (getaddrinfo(lookup->host, NULL, &wanted, &found) != 0) return false;
    ens_addresses *addresses = &lookup->addresses;
    for (struct addrinfo *at = found; at && addresses->count < ENS_MAX_ADDRESSES;
         at = at->ai_next) {
        addresses->count +=
            getnameinfo(at->ai_addr, at->ai_addrlen, addresses->items[addresses->count],
                        sizeof addresses->items[0], NULL, 0, NI_NUMERICHOST) == 0;
    }
    freeaddrinfo(found);
    return true;
}

static void *look_up_name(void *user) {
    ens_lookup *lookup = user;
    look_up(lookup, 0);
    atomic_store(&lookup->is_answered, true);
    ens_lookup_end(lookup);
    return NULL;
}

/* Signals stay with the threads that expect them. */
static bool start_thread(ens_lookup *lookup) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    bool started = pthread_create(&thread, NULL, look_up_name, lookup) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started) pthread_detach(thread);
    return started;
}

ens_lookup *ens_lookup_begin(const char *host) {
    ens_lookup *lookup = calloc(1, sizeof *lookup);
    if (!lookup) return NULL;
    snprintf(lookup->host, sizeof lookup->host, "%s", host);
    bool is_number = look_up(lookup, AI_NUMERICHOST);
    atomic_init(&lookup->is_answered, is_number);
    atomic_init(&lookup->users, is_number ? 1 : 2);
    if (is_number || start_thread(lookup)) return lookup;
    free(lookup);
    return NULL;
}

bool ens_lookup_answer(ens_lookup *lookup, ens_addresses *addresses) {
    if (!atomic_load(&lookup->is_answered)) return false;
    *addresses = lookup->addresses;
    return true;
}

void ens_lookup_end(ens_lookup *lookup) {
    if (lookup && atomic_fetch_sub(&lookup->users, 1) == 1) free(lookup);
}
