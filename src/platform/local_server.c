#define _DEFAULT_SOURCE

#include "platform/local_server.h"

#include "base/report.h"
#include "base/shared_library.h"
#include "base/text.h"
#include "relay/listener.h"

#include <inttypes.h>
#include <libwebsockets.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

enum { TOKEN_BYTES = 16, TOKEN_LENGTH = 2 * TOKEN_BYTES, MOST_HEADER_BYTES = 16 << 10 };
enum { CHUNK = 64 << 10, MOST_CONNECTIONS = 128, SECONDS_A_CHUNK = 60 };
enum { GO_ON = 0, CLOSE = -1 };

/* A page may run only what is served as a script, and may reach out for https libraries and rooms.
 */
static const char safety_headers[] =
    "Cache-Control: no-store\r\n"
    "Referrer-Policy: no-referrer\r\n"
    "X-Content-Type-Options: nosniff\r\n"
    "Cross-Origin-Resource-Policy: same-origin\r\n"
    "Content-Security-Policy: default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; "
    "style-src 'self'; img-src 'self' blob: data:; connect-src 'self' blob: data: https: ws: wss:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'\r\n";

typedef struct functions {
    __typeof__(&lws_set_log_level) set_log_level;
    __typeof__(&lws_create_context) create_context;
    __typeof__(&lws_create_vhost) create_vhost;
    __typeof__(&lws_context_destroy) context_destroy;
    __typeof__(&lws_service) service;
    __typeof__(&lws_cancel_service) cancel_service;
    __typeof__(&lws_adopt_descriptor_vhost) adopt;
    __typeof__(&lws_set_wsi_user) set_user;
    __typeof__(&lws_hdr_total_length) header_length;
    __typeof__(&lws_hdr_copy) copy_header;
    __typeof__(&lws_callback_on_writable) callback_on_writable;
    __typeof__(&lws_write) write;
    __typeof__(&lws_set_timeout) set_timeout;
    __typeof__(&lws_http_transaction_completed) transaction_completed;
} functions;

typedef struct connection {
    ens_local_server *server;
    struct lws *socket;
    ens_buffer path, posted;
    size_t posted_size; /* of the body that is still coming; else 0 */
    ens_buffer head, body;
    size_t sent; /* of the body */
    bool is_answering, is_last;
} connection;

struct ens_local_server {
    ens_local_server_desc desc;
    functions lws;
    struct lws_protocols protocols[2];
    struct lws_context *context;
    struct lws_vhost *vhost;
    ens_listener listener;
    connection door;
    size_t connection_count;
    char token[TOKEN_LENGTH + 1];
    char address[128];
    atomic_bool is_stopped;
};

/* ---- Answering ---- */

static void respond(connection *to, ens_local_response response) {
    int status = response.body.failed ? 500 : response.status;
    if (response.body.failed) ens_buffer_free(&response.body);
    to->body = response.body;
    to->is_answering = true;
    ens_buffer_format(&to->head, "HTTP/1.1 %d \r\nContent-Type: %s\r\nContent-Length: %zu\r\n%s",
                      status ? status : 200,
                      response.type ? response.type : "text/plain; charset=utf-8", to->body.size,
                      safety_headers);
    if (response.tag) ens_buffer_format(&to->head, "ETag: \"%016" PRIx64 "\"\r\n", response.tag);
    ens_buffer_add_string(&to->head, to->is_last ? "Connection: close\r\n\r\n" : "\r\n");
    to->server->lws.callback_on_writable(to->socket);
}

/* At once, so that no body is taken from whoever is refused. */
static int refuse(connection *to, int status, const char *reason) {
    ens_local_response response = {status, .body.alloc = to->server->desc.alloc};
    ens_buffer_add_string(&response.body, reason);
    to->is_last = true;
    respond(to, response);
    ens_buffer_add(&to->head, to->body.bytes, to->body.size);
    if (!to->head.failed) {
        to->server->lws.write(to->socket, (unsigned char *)to->head.bytes, to->head.size,
                              LWS_WRITE_HTTP);
    }
    return CLOSE;
}

static int answer(connection *to, bool is_post) {
    const ens_local_server_desc *desc = &to->server->desc;
    if (to->path.failed || to->posted.failed) return refuse(to, 500, "memory ran out");
    ens_local_request request = {ens_buffer_text(&to->path), is_post ? &to->posted : NULL};
    ens_local_response response = {.body.alloc = desc->alloc};
    desc->answer(desc->user, &request, &response);
    respond(to, response);
    return GO_ON;
}

static void forget_request(connection *of) {
    ens_buffer_free(&of->path);
    ens_buffer_free(&of->posted);
    ens_buffer_free(&of->head);
    ens_buffer_free(&of->body);
    ens_buffer empty = {.alloc = of->server->desc.alloc};
    *of = (connection){of->server, of->socket, empty, empty, .head = empty, .body = empty};
}

/* One write a turn. The library keeps what the socket does not take, and then calls again. */
static int on_writable(connection *to) {
    const functions *lws = &to->server->lws;
    if (!to->is_answering) return GO_ON;
    if (to->head.size == 0 && to->sent == to->body.size) {
        bool is_last = to->is_last;
        forget_request(to);
        return is_last || lws->transaction_completed(to->socket) ? CLOSE : GO_ON;
    }
    size_t size = to->body.size - to->sent < CHUNK ? to->body.size - to->sent : CHUNK;
    ens_buffer_add(&to->head, ens_buffer_text(&to->body) + to->sent, size);
    to->sent += size;
    if (to->head.failed || lws->write(to->socket, (unsigned char *)to->head.bytes, to->head.size,
                                      LWS_WRITE_HTTP) < 0) {
        return CLOSE;
    }
    ens_buffer_truncate(&to->head, 0);
    lws->set_timeout(to->socket, PENDING_TIMEOUT_HTTP_CONTENT, SECONDS_A_CHUNK);
    lws->callback_on_writable(to->socket);
    return GO_ON;
}

/* ---- Who is let in ---- */

static bool has_header(const connection *from, enum lws_token_indexes name) {
    return from->server->lws.header_length(from->socket, name) > 0;
}

typedef struct header {
    char text[64]; /* "" if it is absent or longer */
} header;

static header header_of(const connection *from, enum lws_token_indexes name) {
    header found;
    if (from->server->lws.copy_header(from->socket, found.text, sizeof found.text, name) <= 0)
        found.text[0] = '\0';
    return found;
}

/* A foreign name may point here. The port can be any, since adb or ssh may forward another. */
static bool is_loopback(const char *host) {
    size_t length = strcspn(host, ":");
    const char *port = host + length + (host[length] == ':');
    return length == strlen("localhost") && port[strspn(port, "0123456789")] == '\0' &&
           (ens_starts_with(host, "127.0.0.1") || ens_starts_with_nocase(host, "localhost"));
}

static bool is_own_origin(const char *origin, const char *host) {
    return ens_starts_with(origin, "http://") && ens_same_nocase(origin + strlen("http://"), host);
}

/* It takes as long wherever the first difference is. */
static bool has_token(const ens_local_server *server, const char *path, size_t size) {
    if (size < TOKEN_LENGTH + 2 || path[0] != '/' || path[TOKEN_LENGTH + 1] != '/') return false;
    int difference = 0;
    for (size_t i = 0; i < TOKEN_LENGTH; i++) difference |= path[1 + i] ^ server->token[i];
    return difference == 0;
}

static int expect_body(connection *from) {
    header length = header_of(from, WSI_TOKEN_HTTP_CONTENT_LENGTH);
    size_t digits = strspn(length.text, "0123456789");
    if (digits == 0 || length.text[digits]) return refuse(from, 411, "it needs a Content-Length");
    unsigned long long size = strtoull(length.text, NULL, 10);
    if (size > ENS_MAX_POSTED) return refuse(from, 413, "it is larger than the limit of 256 MiB");
    from->posted_size = (size_t)size;
    /* The library does not end a request with an empty body as it does others. */
    from->is_last = size == 0;
    return size == 0 ? answer(from, true) : GO_ON;
}

static int on_request(connection *from, const char *path, size_t size) {
    header host = header_of(from, WSI_TOKEN_HOST), origin = header_of(from, WSI_TOKEN_ORIGIN);
    forget_request(from);
    if (!is_loopback(host.text)) return refuse(from, 403, "the Host is not this machine");
    if (has_header(from, WSI_TOKEN_ORIGIN) && !is_own_origin(origin.text, host.text))
        return refuse(from, 403, "the Origin is another site");
    if (!path || !has_token(from->server, path, size))
        return refuse(from, 403, "the token is missing or old: use the address that was printed");
    if (memchr(path, '\0', size)) return refuse(from, 400, "the path has a NUL in it");
    if (has_header(from, WSI_TOKEN_HTTP_TRANSFER_ENCODING))
        return refuse(from, 411, "it needs a Content-Length");

    ens_buffer_add(&from->path, path + TOKEN_LENGTH + 2, size - TOKEN_LENGTH - 2);
    if (has_header(from, WSI_TOKEN_POST_URI)) return expect_body(from);
    if (!has_header(from, WSI_TOKEN_GET_URI)) return refuse(from, 405, "it takes GET and POST");
    return answer(from, false);
}

static int on_body(connection *from, const void *bytes, size_t size) {
    if (from->posted_size == 0) return size > 0 ? CLOSE : GO_ON;
    ens_buffer_add(&from->posted, bytes, size);
    return GO_ON;
}

static int on_body_end(connection *from) {
    if (from->posted_size == 0) return GO_ON;
    bool is_whole = from->posted.failed || from->posted.size == from->posted_size;
    from->posted_size = 0;
    return is_whole ? answer(from, true) : CLOSE;
}

/* ---- Connections ---- */

static void on_arrivals(ens_local_server *server) {
    for (int socket; (socket = ens_listener_accept(&server->listener)) >= 0;) {
        bool has_room = server->connection_count < MOST_CONNECTIONS;
        connection *made = has_room ? ens_alloc(&server->desc.alloc, 1, sizeof *made) : NULL;
        if (!made) {
            close(socket);
            continue;
        }
        *made = (connection){.server = server};
        made->socket = server->lws.adopt(server->vhost, LWS_ADOPT_SOCKET | LWS_ADOPT_HTTP,
                                         (lws_sock_file_fd_type){.sockfd = socket}, NULL, NULL);
        if (made->socket) {
            forget_request(made);
            server->lws.set_user(made->socket, made);
            server->connection_count++;
        } else {
            ens_free(&server->desc.alloc, made);
        }
    }
}

static void on_gone(connection *gone) {
    ens_local_server *server = gone->server;
    if (gone == &server->door) return;
    forget_request(gone);
    server->connection_count--;
    ens_free(&server->desc.alloc, gone);
}

static int on_event(struct lws *socket, enum lws_callback_reasons event, void *user, void *bytes,
                    size_t size) {
    (void)socket;
    connection *own = user;
    if (!own) return GO_ON;
    switch (event) {
    case LWS_CALLBACK_RAW_RX_FILE: on_arrivals(own->server); break;
    case LWS_CALLBACK_HTTP: return on_request(own, bytes, size);
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE: return refuse(own, 400, "it speaks only HTTP/1.1");
    case LWS_CALLBACK_HTTP_BODY: return on_body(own, bytes, size);
    case LWS_CALLBACK_HTTP_BODY_COMPLETION: return on_body_end(own);
    case LWS_CALLBACK_HTTP_WRITEABLE: return on_writable(own);
    case LWS_CALLBACK_WSI_DESTROY: on_gone(own); break;
    default: break;
    }
    return GO_ON;
}

/* ---- Opening and closing ---- */

static bool load_library(functions *lws, ens_report *report) {
    static const char *const files[] = {ENS_WEBSOCKETS_FILE, NULL};
    const ens_shared_function wanted[] = {
        {"lws_set_log_level", &lws->set_log_level},
        {"lws_create_context", &lws->create_context},
        {"lws_create_vhost", &lws->create_vhost},
        {"lws_context_destroy", &lws->context_destroy},
        {"lws_service", &lws->service},
        {"lws_cancel_service", &lws->cancel_service},
        {"lws_adopt_descriptor_vhost", &lws->adopt},
        {"lws_set_wsi_user", &lws->set_user},
        {"lws_hdr_total_length", &lws->header_length},
        {"lws_hdr_copy", &lws->copy_header},
        {"lws_callback_on_writable", &lws->callback_on_writable},
        {"lws_write", &lws->write},
        {"lws_set_timeout", &lws->set_timeout},
        {"lws_http_transaction_completed", &lws->transaction_completed},
    };
    return ens_shared_library_load(files, wanted, ENS_COUNT(wanted)) ||
           ens_report_error(report, "missing-library", NULL,
                            "the server needs %s, which is not installed", files[0]);
}

static bool make_token(ens_local_server *server, ens_report *report) {
    unsigned char bytes[TOKEN_BYTES];
    if (getentropy(bytes, sizeof bytes) != 0)
        return ens_report_error(report, "cannot-listen", NULL, "the system gave no random token");
    for (size_t i = 0; i < sizeof bytes; i++) snprintf(server->token + 2 * i, 3, "%02x", bytes[i]);
    return true;
}

static bool start_service(ens_local_server *server, ens_report *report) {
    const functions *lws = &server->lws;
    server->protocols[0] = (struct lws_protocols){.name = "local", .callback = on_event};
    struct lws_context_creation_info info = {
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = server->protocols,
        .options = LWS_SERVER_OPTION_EXPLICIT_VHOSTS | LWS_SERVER_OPTION_SKIP_SERVER_CANONICAL_NAME,
        .gid = -1,
        .uid = -1,
        .pt_serv_buf_size = CHUNK,
        .max_http_header_data = MOST_HEADER_BYTES,
        .timeout_secs = SECONDS_A_CHUNK,
        .keepalive_timeout = SECONDS_A_CHUNK,
    };
    lws->set_log_level(0, NULL);
    server->context = lws->create_context(&info);
    server->vhost = server->context ? lws->create_vhost(server->context, &info) : NULL;
    if (!server->vhost) return ens_report_out_of_memory(report);
    if (!ens_listen(&server->listener, "127.0.0.1", server->desc.port, report)) return false;

    /* The library closes it from here on, also if this fails. */
    lws_sock_file_fd_type file = {.filefd = server->listener.socket};
    server->door = (connection){.server = server};
    server->door.socket = lws->adopt(server->vhost, LWS_ADOPT_RAW_FILE_DESC, file, "local", NULL);
    if (!server->door.socket) return ens_report_out_of_memory(report);
    lws->set_user(server->door.socket, &server->door);
    snprintf(server->address, sizeof server->address, "http://%s/%s/", server->listener.address,
             server->token);
    return true;
}

ens_local_server *ens_local_server_open(const ens_local_server_desc *desc, ens_report *report) {
    ens_local_server *server = ens_alloc_zeroed(&desc->alloc, 1, sizeof *server);
    if (!server) {
        ens_report_out_of_memory(report);
        return NULL;
    }
    server->desc = *desc;
    if (load_library(&server->lws, report) && make_token(server, report) &&
        start_service(server, report)) {
        return server;
    }
    ens_local_server_close(server);
    return NULL;
}

void ens_local_server_close(ens_local_server *server) {
    if (!server) return;
    if (server->context) server->lws.context_destroy(server->context);
    const ens_allocator alloc = server->desc.alloc;
    ens_free(&alloc, server);
}

const char *ens_local_server_address(const ens_local_server *server) {
    return server->address;
}

void ens_local_server_run(ens_local_server *server) {
    while (!server->is_stopped && server->lws.service(server->context, 0) >= 0) continue;
}

void ens_local_server_stop(ens_local_server *server) {
    server->is_stopped = true;
    server->lws.cancel_service(server->context);
}
