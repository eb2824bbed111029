/* A WebSocket client that never waits: libwebsockets gets a turn whenever the transport is used. */
#define _DEFAULT_SOURCE
#include "base/buffer.h"
#include "base/shared_library.h"
#include "ensemble/platform.h"
#include "platform/socket_url.h"

#include <libwebsockets.h>
#include <stdio.h>
#include <string.h>

#define MAX_RECEIVED ((size_t)256 << 20)
#define MAX_UNSENT ((size_t)64 << 20)
enum { CHUNK = 16384, SECONDS_AN_ADDRESS = 4, MAX_TURNS = 256 };

static const char *const library_files[] = {ENS_WEBSOCKETS_FILE, NULL};

typedef struct functions {
    __typeof__(&lws_set_log_level) set_log_level;
    __typeof__(&lws_create_context) create_context;
    __typeof__(&lws_context_destroy) context_destroy;
    __typeof__(&lws_client_connect_via_info) client_connect_via_info;
    __typeof__(&lws_service) service;
    __typeof__(&lws_callback_on_writable) callback_on_writable;
    __typeof__(&lws_write) write;
    __typeof__(&lws_is_final_fragment) is_final_fragment;
    __typeof__(&lws_frame_is_binary) frame_is_binary;
    __typeof__(&lws_http_client_http_response) http_client_http_response;
    __typeof__(&lws_close_reason) close_reason;
    __typeof__(&lws_set_timeout) set_timeout;
} functions;

/* Each message is its size, LWS_PRE bytes for its frame's header, and its text. */
typedef struct queue {
    ens_buffer bytes;
    size_t first, end; /* of the whole messages; one that is still coming lies past them */
} queue;

typedef enum phase { IDLE, RESOLVING, NEXT_ADDRESS, CONNECTING, OPEN, LEAVING, OVER } phase;

struct ens_websocket {
    ens_allocator alloc;
    functions lws;
    struct lws_protocols protocols[2];
    struct lws_context *context; /* kept for the next connection: reading certificates is slow */
    bool context_is_secure;

    phase phase;
    ens_socket_url url;
    ens_lookup *lookup;
    ens_addresses addresses;
    size_t addresses_tried;
    struct lws *connection;
    bool has_news_of_opening;
    size_t activity; /* counts callbacks, to tell whether a turn did anything */
    queue received, unsent;
    ens_transport_event_kind ending;
    char reason[512];
};

/* ---- Queues ---- */

enum { HEADER = sizeof(size_t) + LWS_PRE };

static bool is_empty(const queue *messages) {
    return messages->first == messages->end;
}

static bool add_fragment(queue *messages, const void *bytes, size_t size, bool is_last) {
    ens_buffer *all = &messages->bytes;
    if (messages->first > all->size / 2) {
        memmove(all->bytes, all->bytes + messages->first, all->size - messages->first);
        ens_buffer_truncate(all, all->size - messages->first);
        messages->end -= messages->first;
        messages->first = 0;
    }
    if (all->size == messages->end) ens_buffer_repeat(all, '\0', HEADER);
    ens_buffer_add(all, bytes, size);
    if (all->failed) return false;
    if (is_last) {
        size_t whole = all->size - messages->end - HEADER;
        memcpy(all->bytes + messages->end, &whole, sizeof whole);
        messages->end = all->size;
    }
    return true;
}

static char *take_message(queue *messages, size_t *size) {
    char *start = messages->bytes.bytes + messages->first;
    memcpy(size, start, sizeof *size);
    messages->first += HEADER + *size;
    return start + HEADER;
}

static void clear(queue *messages, ens_allocator alloc) {
    ens_buffer_free(&messages->bytes);
    *messages = (queue){.bytes.alloc = alloc};
}

/* ---- What libwebsockets tells ---- */

/* The first cause stands. Returns what makes libwebsockets close the connection. */
static int end(ens_websocket *socket, ens_transport_event_kind ending, const char *format, ...)
    ENS_PRINTF(3, 4);

static int end(ens_websocket *socket, ens_transport_event_kind ending, const char *format, ...) {
    if (socket->phase == OVER) return -1;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(socket->reason, sizeof socket->reason, format, arguments);
    va_end(arguments);
    socket->ending = ending;
    socket->phase = OVER;
    return -1;
}

static void on_no_connection(ens_websocket *socket, struct lws *connection) {
    const char *host = socket->url.authority;
    unsigned status = socket->lws.http_client_http_response(connection);
    /* A proxy answers 502 and the like while its relay restarts. */
    bool may_pass = status >= 500 || status == 408 || status == 429;
    if (status >= 200) {
        end(socket, may_pass ? ENS_TRANSPORT_CLOSED : ENS_TRANSPORT_FAILED,
            "%s answers HTTP %u for %s", host, status, socket->url.path);
    } else if (socket->phase == CONNECTING) {
        socket->phase = NEXT_ADDRESS;
    }
}

/* This one callback is not given the socket, and so none of the functions that are kept there. */
static int on_bad_certificate(struct lws *connection) {
    void *(*user_of)(struct lws *);
    const ens_shared_function wanted = {"lws_wsi_user", &user_of};
    if (!ens_shared_library_load(library_files, &wanted, 1)) return -1;
    ens_websocket *socket = user_of(connection);
    return end(socket, ENS_TRANSPORT_FAILED,
               "the certificate of %s is not trusted, has expired, or is for another host",
               socket->url.authority);
}

static int on_fragment(ens_websocket *socket, const void *bytes, size_t size) {
    queue *received = &socket->received;
    if (socket->lws.frame_is_binary(socket->connection)) {
        return end(socket, ENS_TRANSPORT_CLOSED, "the other end sent something that is not text");
    }
    if (received->bytes.size - received->first + size > MAX_RECEIVED) {
        return end(socket, ENS_TRANSPORT_CLOSED, "the other end sent more than 256 MiB at once");
    }
    bool is_last = socket->lws.is_final_fragment(socket->connection);
    if (add_fragment(received, bytes, size, is_last)) return 0;
    return end(socket, ENS_TRANSPORT_CLOSED, "memory ran out");
}

/* libwebsockets keeps what the system does not take at once. */
static int on_writable(ens_websocket *socket) {
    if (is_empty(&socket->unsent)) return 0;
    size_t size;
    char *text = take_message(&socket->unsent, &size);
    if (socket->lws.write(socket->connection, (unsigned char *)text, size, LWS_WRITE_TEXT) < 0) {
        return end(socket, ENS_TRANSPORT_CLOSED, "the connection was lost");
    }
    if (!is_empty(&socket->unsent)) socket->lws.callback_on_writable(socket->connection);
    return 0;
}

static int on_news(struct lws *connection, enum lws_callback_reasons what, void *user, void *bytes,
                   size_t size) {
    ens_websocket *socket = user;
    switch (what) {
    case LWS_CALLBACK_CLIENT_ESTABLISHED:
        socket->phase = OPEN;
        socket->has_news_of_opening = true;
        return 0;
    case LWS_CALLBACK_CLIENT_RECEIVE:
        socket->activity++;
        if (socket->phase == LEAVING) return 0;
        return socket->phase == OPEN ? on_fragment(socket, bytes, size) : -1;
    case LWS_CALLBACK_CLIENT_WRITEABLE:
        socket->activity++;
        if (socket->phase == LEAVING)
            socket->lws.close_reason(connection, LWS_CLOSE_STATUS_NORMAL, NULL, 0);
        return socket->phase == OPEN ? on_writable(socket) : -1;
    case LWS_CALLBACK_CLIENT_CONNECTION_ERROR: on_no_connection(socket, connection); return 0;
    case LWS_CALLBACK_OPENSSL_PERFORM_SERVER_CERT_VERIFICATION:
        return size ? 0 : on_bad_certificate(connection); /* `size` is OpenSSL's verdict */
    case LWS_CALLBACK_WSI_DESTROY:
        if (!socket || socket->connection != connection) return 0;
        socket->connection = NULL;
        if (socket->phase == OPEN) end(socket, ENS_TRANSPORT_CLOSED, "the connection was lost");
        if (socket->phase == CONNECTING) socket->phase = NEXT_ADDRESS;
        return 0;
    default: return 0;
    }
}

/* ---- Connecting ---- */

static bool load(functions *lws) {
    const ens_shared_function all[] = {
        {"lws_set_log_level", &lws->set_log_level},
        {"lws_create_context", &lws->create_context},
        {"lws_context_destroy", &lws->context_destroy},
        {"lws_client_connect_via_info", &lws->client_connect_via_info},
        {"lws_service", &lws->service},
        {"lws_callback_on_writable", &lws->callback_on_writable},
        {"lws_write", &lws->write},
        {"lws_is_final_fragment", &lws->is_final_fragment},
        {"lws_frame_is_binary", &lws->frame_is_binary},
        {"lws_http_client_http_response", &lws->http_client_http_response},
        {"lws_close_reason", &lws->close_reason},
        {"lws_set_timeout", &lws->set_timeout},
    };
    return ens_shared_library_load(library_files, all, ENS_COUNT(all));
}

static void drop_context(ens_websocket *socket) {
    if (socket->context) socket->lws.context_destroy(socket->context);
    socket->context = NULL;
}

static void make_context(ens_websocket *socket) {
    bool is_secure = socket->url.is_secure;
    if (socket->context && socket->context_is_secure == is_secure) return;
    drop_context(socket);
    if (!load(&socket->lws)) {
        end(socket, ENS_TRANSPORT_FAILED, "libwebsockets is not installed");
        return;
    }
    socket->lws.set_log_level(0, NULL);
    socket->protocols[0] =
        (struct lws_protocols){.name = "room", .callback = on_news, .rx_buffer_size = CHUNK};
    socket->context_is_secure = is_secure;
    socket->context = socket->lws.create_context(&(struct lws_context_creation_info){
        .port = CONTEXT_PORT_NO_LISTEN,
        .protocols = socket->protocols,
        .options = is_secure ? LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT : 0,
        .http_proxy_address = "", /* or it would send even loopback to $http_proxy */
        .fd_limit_per_thread = 8,
        .pt_serv_buf_size = CHUNK,
        .connect_timeout_secs = SECONDS_AN_ADDRESS,
        .uid = -1,
        .gid = -1,
    });
    if (!socket->context) end(socket, ENS_TRANSPORT_CLOSED, "libwebsockets could not start");
}

static void drop_connection(ens_websocket *socket) {
    struct lws *connection = socket->connection;
    socket->connection = NULL;
    if (connection) socket->lws.set_timeout(connection, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_SYNC);
}

static void try_next_address(ens_websocket *socket) {
    const ens_socket_url *url = &socket->url;
    drop_connection(socket);
    if (socket->addresses_tried == socket->addresses.count) {
        end(socket, ENS_TRANSPORT_CLOSED,
            socket->addresses.count ? "nothing answers at %s" : "the host of %s is not known",
            url->authority);
        return;
    }
    socket->phase = CONNECTING;
    socket->connection = socket->lws.client_connect_via_info(&(struct lws_client_connect_info){
        .context = socket->context,
        .address = socket->addresses.items[socket->addresses_tried++],
        .port = url->port,
        .host = url->authority, /* which the certificate must name */
        .path = url->path,
        .ssl_connection = LCCSCF_HTTP_NO_FOLLOW_REDIRECT | (url->is_secure ? LCCSCF_USE_SSL : 0),
        .alpn = "http/1.1",
        .local_protocol_name = socket->protocols[0].name,
        .userdata = socket,
    });
    if (!socket->connection && socket->phase == CONNECTING) socket->phase = NEXT_ADDRESS;
}

/* A turn reads one chunk and writes one message. */
static void take_turns(ens_websocket *socket) {
    for (int turn = 0; socket->connection && turn < MAX_TURNS; turn++) {
        size_t before = socket->activity;
        socket->lws.service(socket->context, -1);
        if (socket->activity == before) return;
    }
}

/* ---- The transport ---- */

/* Sends a close frame if the system takes it now, and waits for no answer. */
static void say_goodbye(ens_websocket *socket) {
    socket->phase = LEAVING;
    socket->lws.callback_on_writable(socket->connection);
    take_turns(socket);
}

static void close_socket(void *user) {
    ens_websocket *socket = user;
    /* This also reads what has come: closing with that unread would discard what was sent. */
    if (socket->phase == OPEN) take_turns(socket);
    if (socket->phase == OPEN) say_goodbye(socket);
    socket->phase = OVER;
    drop_connection(socket);
    ens_lookup_end(socket->lookup);
    socket->lookup = NULL;
    clear(&socket->received, socket->alloc);
    clear(&socket->unsent, socket->alloc);
    socket->has_news_of_opening = false;
    socket->phase = IDLE;
}

static void open_socket(void *user, const char *url) {
    ens_websocket *socket = user;
    close_socket(socket);
    const char *fault = ens_socket_url_read(url, &socket->url);
    if (fault) end(socket, ENS_TRANSPORT_FAILED, "%s", fault);
    if (!fault) make_context(socket);
    if (socket->phase == OVER) return;
    socket->phase = RESOLVING;
    socket->addresses_tried = 0;
    socket->lookup = ens_lookup_begin(socket->url.host);
    if (!socket->lookup) end(socket, ENS_TRANSPORT_CLOSED, "the host could not be looked up");
}

static void send_text(void *user, const char *text, size_t size) {
    ens_websocket *socket = user;
    queue *unsent = &socket->unsent;
    if (socket->phase != OPEN) return;
    if (unsent->end - unsent->first + size > MAX_UNSENT) {
        end(socket, ENS_TRANSPORT_CLOSED, "the other end has stopped reading");
    } else if (!add_fragment(unsent, text, size, true)) {
        end(socket, ENS_TRANSPORT_CLOSED, "memory ran out");
    } else {
        socket->lws.callback_on_writable(socket->connection);
        take_turns(socket);
    }
}

static ens_transport_event poll_socket(void *user) {
    ens_websocket *socket = user;
    if (socket->phase == RESOLVING && ens_lookup_answer(socket->lookup, &socket->addresses)) {
        socket->phase = NEXT_ADDRESS;
    }
    if (socket->phase != OVER && is_empty(&socket->received)) take_turns(socket);
    while (socket->phase == NEXT_ADDRESS) try_next_address(socket);

    ens_transport_event event = {ENS_TRANSPORT_IDLE, "", 0};
    if (socket->has_news_of_opening) {
        socket->has_news_of_opening = false;
        event.kind = ENS_TRANSPORT_OPENED;
    } else if (!is_empty(&socket->received)) {
        event.kind = ENS_TRANSPORT_MESSAGE;
        event.text = take_message(&socket->received, &event.size);
    } else if (socket->phase == OVER) {
        event = (ens_transport_event){socket->ending, socket->reason, strlen(socket->reason)};
    }
    return event;
}

ens_websocket *ens_websocket_make(const ens_websocket_desc *desc) {
    ens_allocator alloc = desc ? desc->alloc : (ens_allocator){0};
    ens_websocket *socket = ens_alloc_zeroed(&alloc, 1, sizeof *socket);
    if (socket) socket->alloc = alloc;
    return socket;
}

void ens_websocket_free(ens_websocket *socket) {
    if (!socket) return;
    close_socket(socket);
    drop_context(socket);
    ens_free(&socket->alloc, socket);
}

ens_transport ens_websocket_transport(ens_websocket *socket) {
    if (!socket) return (ens_transport){0};
    return (ens_transport){open_socket, send_text, poll_socket, close_socket, socket};
}
