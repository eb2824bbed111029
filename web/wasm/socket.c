#include "socket.h"

static void open_socket(void *user, const char *url) {
    (void)user;
    ens_js_socket_open(url);
}

static void send_text(void *user, const char *text, size_t size) {
    (void)user;
    ens_js_socket_send(text, size);
}

static ens_transport_event poll_socket(void *user) {
    (void)user;
    ens_transport_event event = {.text = ""};
    event.kind = ens_js_socket_poll(&event.text, &event.size);
    return event;
}

static void close_socket(void *user) {
    (void)user;
    ens_js_socket_close();
}

ens_transport web_socket_transport(void) {
    return (ens_transport){open_socket, send_text, poll_socket, close_socket, NULL};
}
