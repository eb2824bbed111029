/* The parts of a ws:// or wss:// address. */
#ifndef ENS_PLATFORM_SOCKET_URL_H
#define ENS_PLATFORM_SOCKET_URL_H

#include "platform/resolver.h"

typedef struct ens_socket_url {
    bool is_secure;
    char authority[ENS_MAX_HOST + 8]; /* the host and port as they were written */
    char host[ENS_MAX_HOST];          /* without the brackets of an IPv6 address */
    int port;
    char path[1024];
} ens_socket_url;

/* Returns NULL, or what is wrong with it. */
const char *ens_socket_url_read(const char *text, ens_socket_url *url);

#endif
