/* ensemble::relay serves the rooms of one world. `ensemble relay` is this and little more:
 *
 *     ens_live *live = ens_live_open(doc, &(ens_live_desc){.registry = registry}, &report);
 *     // Register your own components in ens_live_world(live), as your clients do.
 *     ens_relay *relay = ens_relay_open(live, &(ens_relay_desc){.store = "rooms"}, &report);
 *     if (relay) printf("listening on %s\n", ens_relay_address(relay));
 *     while (ens_relay_serve(relay, &report)) ens_report_free(&report);
 *     ens_relay_close(relay);
 *
 * docs/relay.md is the operator's page, and docs/protocol.md the client's. The rules of
 * <ensemble/world.h> hold here too. libwebsockets and SQLite are loaded when a relay opens. They
 * have their own allocators, and the first is silenced, and ignores SIGPIPE, for the whole process.
 */
#ifndef ENSEMBLE_RELAY_H
#define ENSEMBLE_RELAY_H

#include "ensemble/world_live.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ens_relay ens_relay;

typedef struct ens_relay_desc {
    const char *store;  /* a folder, which is made if it is missing */
    const char *listen; /* an IPv4 or IPv6 address, or "localhost"; NULL: "127.0.0.1" */
    uint16_t port;      /* 0: any that is free */
    const char *token;  /* that every client must give; NULL: none */
    /* Whose web pages may connect, besides those from loopback: "https://example.org", or "*". */
    ens_string_list origins;
    uint32_t max_players;     /* in a room; 0: 64, and at most 256 */
    uint32_t max_rooms;       /* that have players; 0: 256 */
    uint64_t max_store_bytes; /* beyond which it is as if the disk were full; 0: 1 GiB */
    double handoff_seconds;   /* for which a host may be silent, or ignore a request; 0: 10 */
    ens_allocator alloc;
} ens_relay_desc;

/* Checks the store and listens. `live` must outlive the relay, and keep its entities and its
 * catalog. NULL after "invalid-value", "cannot-listen", "cannot-write", "missing-library" or
 * "out-of-memory"; or, with the store untouched, after "content-mismatch", "catalog-mismatch",
 * "store-version", "store-damaged" or "store-in-use". */
ens_relay *ens_relay_open(ens_live *live, const ens_relay_desc *desc, ens_report *report);

/* Such as "127.0.0.1:7420" or "[::1]:7420". It is the relay's. */
const char *ens_relay_address(const ens_relay *relay);

/* Deals with all that has come, after waiting a tenth of a second at most for something to. It adds
 * the warning "store-failed" when the store begins to fail. False once the relay is stopped. */
bool ens_relay_serve(ens_relay *relay, ens_report *report);

/* The one call that another thread may make. */
void ens_relay_stop(ens_relay *relay);

/* Stores what is pending, and takes up to a second to tell the clients. */
void ens_relay_close(ens_relay *relay);

#ifdef __cplusplus
}
#endif

#endif
