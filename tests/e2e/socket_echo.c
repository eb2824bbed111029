/* usage: socket_echo URL...
 * Connects to each in turn with one transport, sends every message back, and prints what happens.
 * It hangs up on the message "bye", and almost at once where "-" comes before the URL. */
#include "ensemble/platform.h"

#include <stdio.h>
#include <string.h>
#include <threads.h>

static void converse(ens_transport transport, const char *url) {
    transport.open(transport.user, url);
    for (bool goes_on = true; goes_on; fflush(stdout)) {
        ens_transport_event event = transport.poll(transport.user);
        switch (event.kind) {
        case ENS_TRANSPORT_IDLE: thrd_sleep(&(struct timespec){.tv_nsec = 2000000}, NULL); break;
        case ENS_TRANSPORT_OPENED: puts("opened"); break;
        case ENS_TRANSPORT_MESSAGE:
            goes_on = event.size != 3 || memcmp(event.text, "bye", 3) != 0;
            transport.send(transport.user, event.text, event.size);
            break;
        case ENS_TRANSPORT_CLOSED:
        case ENS_TRANSPORT_FAILED:
            printf("%s: %.*s\n", event.kind == ENS_TRANSPORT_CLOSED ? "closed" : "failed",
                   (int)event.size, event.text);
            goes_on = false;
        }
    }
    transport.close(transport.user);
}

/* Whatever the other end does, this takes no waiting. */
static void glance(ens_transport transport, const char *url) {
    transport.open(transport.user, url);
    for (int i = 0; i < 100; i++) {
        if (transport.poll(transport.user).kind != ENS_TRANSPORT_IDLE) return;
    }
    transport.close(transport.user);
    puts("idle");
}

int main(int count, char **words) {
    ens_websocket *socket = ens_websocket_make(NULL);
    if (!socket) return 1;
    for (int i = 1; i < count; i++) {
        if (words[i][0] == '-') {
            glance(ens_websocket_transport(socket), words[i] + 1);
        } else {
            converse(ens_websocket_transport(socket), words[i]);
        }
    }
    ens_websocket_free(socket);
    return 0;
}
