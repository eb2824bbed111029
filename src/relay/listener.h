/* The relay's door: the socket that it listens on, and the web pages that may come in. */
#ifndef ENS_RELAY_LISTENER_H
#define ENS_RELAY_LISTENER_H

#include "base/memory.h"

typedef struct ens_listener {
    int socket;
    char address[64]; /* with the port */
} ens_listener;

/* False after "cannot-listen". Otherwise the caller closes the socket. */
bool ens_listen(ens_listener *listener, const char *address, uint16_t port, ens_report *report);

/* A connection that never blocks, or -1 if none is waiting. */
int ens_listener_accept(const ens_listener *listener);

typedef enum ens_path_sight {
    ENS_PATH_TO_COME,
    ENS_PATH_PLAIN, /* a GET, whose path has no dot in any spelling */
    ENS_PATH_OTHER
} ens_path_sight;

/* Looks at the start of an HTTP request, and leaves it to be read. */
ens_path_sight ens_peek_at_path(int connection);

/* Ends a connection at once, with all that waits to be sent. Its socket is still to be closed. */
void ens_hang_up(int connection);

/* Whether it is "*", or a scheme and a host with no path. */
bool ens_is_origin(const char *text);
bool ens_is_origin_allowed(const char *origin, ens_string_list allowed);

#endif
