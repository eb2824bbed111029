/* A room's transport, on the browser's WebSocket: see web/lib/socket.js. A program has one. */
#ifndef WEB_SOCKET_H
#define WEB_SOCKET_H

#include "ensemble/room.h"

ens_transport web_socket_transport(void);

void ens_js_socket_open(const char *url);
void ens_js_socket_send(const char *text, size_t size);
/* The page owns `*text`, until its next call. */
ens_transport_event_kind ens_js_socket_poll(const char **text, size_t *size);
void ens_js_socket_close(void);

#endif
