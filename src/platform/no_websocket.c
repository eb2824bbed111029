/* The transport of a build without libwebsockets. */
#include "base/memory.h"
#include "ensemble/platform.h"

struct ens_websocket {
    ens_allocator alloc;
};

ens_websocket *ens_websocket_make(const ens_websocket_desc *desc) {
    ens_allocator alloc = desc ? desc->alloc : (ens_allocator){0};
    ens_websocket *socket = ens_alloc(&alloc, 1, sizeof *socket);
    if (socket) socket->alloc = alloc;
    return socket;
}

void ens_websocket_free(ens_websocket *socket) {
    if (socket) ens_free(&socket->alloc, socket);
}

static void open_nothing(void *user, const char *url) {
    (void)user;
    (void)url;
}

static void send_nothing(void *user, const char *text, size_t size) {
    (void)user;
    (void)text;
    (void)size;
}

static ens_transport_event fail(void *user) {
    static const char reason[] = "this build has no libwebsockets (ENSEMBLE_WITH_WEBSOCKETS)";
    (void)user;
    return (ens_transport_event){ENS_TRANSPORT_FAILED, reason, sizeof reason - 1};
}

static void close_nothing(void *user) {
    (void)user;
}

ens_transport ens_websocket_transport(ens_websocket *socket) {
    if (!socket) return (ens_transport){0};
    return (ens_transport){open_nothing, send_nothing, fail, close_nothing, socket};
}
