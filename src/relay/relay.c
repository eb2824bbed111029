/* Drives the hub with libwebsockets. */
#define _DEFAULT_SOURCE

#include "ensemble/relay.h"

#include "base/arena.h"
#include "base/report.h"
#include "base/shared_library.h"
#include "base/text.h"
#include "relay/hub.h"
#include "relay/listener.h"

#include <libwebsockets.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* A send costs about the same for one message as for ten. So a round begins no sooner than this
 * after the last, and each client gets all of its messages in one. A few players feel no delay. */
#define GATHER_SECONDS_A_CONNECTION 40e-6
#define MOST_GATHER_SECONDS 10e-3

enum { WAKE_MICROSECONDS = 100000, PEEK_MICROSECONDS = 5000 };
enum { ACCEPTS_A_ROUND = 64, READ_BYTES = 16 << 10 };

typedef struct websockets_library {
    void (*set_log_level)(int, void (*)(int, const char *));
    struct lws_context *(*create_context)(const struct lws_context_creation_info *);
    struct lws_vhost *(*create_vhost)(struct lws_context *,
                                      const struct lws_context_creation_info *);
    void (*destroy_context)(struct lws_context *);
    int (*service)(struct lws_context *, int);
    void (*cancel_service)(struct lws_context *);
    void (*schedule)(struct lws_context *, int, lws_sorted_usec_list_t *, sul_cb_t, lws_usec_t);
    struct lws *(*adopt)(struct lws_vhost *, lws_adoption_type, lws_sock_file_fd_type, const char *,
                         struct lws *);
    void (*set_user)(struct lws *, void *);
    int (*header_length)(struct lws *, enum lws_token_indexes);
    int (*copy_header)(struct lws *, char *, int, enum lws_token_indexes);
    int (*is_final_fragment)(struct lws *);
    size_t (*remaining_payload)(struct lws *);
    int (*is_binary)(struct lws *);
    int (*call_when_writable)(struct lws *);
    int (*write)(struct lws *, unsigned char *, size_t, enum lws_write_protocol);
    int (*holds_output)(struct lws *);
} websockets_library;

typedef struct connection {
    ens_relay *relay;
    ens_hub_peer *peer; /* NULL for the listener */
    int descriptor;
    struct lws *socket; /* NULL until the path of its request has come */
    bool has_plain_path, is_websocket, is_hung_up;
} connection;

struct ens_relay {
    ens_arena arena;
    websockets_library lws;
    struct lws_protocols protocols[2];
    struct lws_context *context;
    struct lws_vhost *vhost;
    lws_sorted_usec_list_t wake;
    ens_listener listener;
    bool owns_listener;
    connection door;
    ens_string_list origins;
    ens_hub hub;
    double round_began;
    atomic_bool is_stopped;
};

static bool load_websockets(websockets_library *lws, ens_report *report) {
    static const char *const files[] = {ENS_WEBSOCKETS_FILE, NULL};
    const ens_shared_function functions[] = {
        {"lws_set_log_level", &lws->set_log_level},
        {"lws_create_context", &lws->create_context},
        {"lws_create_vhost", &lws->create_vhost},
        {"lws_context_destroy", &lws->destroy_context},
        {"lws_service", &lws->service},
        {"lws_cancel_service", &lws->cancel_service},
        {"lws_sul_schedule", &lws->schedule},
        {"lws_adopt_descriptor_vhost", &lws->adopt},
        {"lws_set_wsi_user", &lws->set_user},
        {"lws_hdr_total_length", &lws->header_length},
        {"lws_hdr_copy", &lws->copy_header},
        {"lws_is_final_fragment", &lws->is_final_fragment},
        {"lws_remaining_packet_payload", &lws->remaining_payload},
        {"lws_frame_is_binary", &lws->is_binary},
        {"lws_callback_on_writable", &lws->call_when_writable},
        {"lws_write", &lws->write},
        {"lws_partial_buffered", &lws->holds_output},
    };
    return ens_shared_library_load(files, functions, ENS_COUNT(functions)) ||
           ens_report_error(report, "missing-library", NULL,
                            "the relay needs " ENS_WEBSOCKETS_FILE ", which is not installed");
}

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* ---- HTTP ---- */

enum { GO_ON = 0, CLOSE = -1 };

static int answer(const connection *from, const char *status, const char *text) {
    char response[512];
    int size = snprintf(response, sizeof response,
                        "HTTP/1.1 %s\r\nContent-Type: text/plain\r\nContent-Length: %zu\r\n"
                        "Cache-Control: no-store\r\nConnection: close\r\n\r\n%s\n",
                        status, strlen(text) + 1, text);
    from->relay->lws.write(from->socket, (unsigned char *)response, (size_t)size, LWS_WRITE_HTTP);
    return CLOSE;
}

static int answer_not_found(const connection *from) {
    return answer(from, "404 Not Found",
                  "A room is at /rooms/NAME, where NAME is 1 to 64 letters, digits, _ and -.");
}

static const char *room_at(const connection *from, const char *path) {
    if (!from->has_plain_path) return NULL;
    const char *name = ens_starts_with(path, ENS_ROOM_PATH) ? path + strlen(ENS_ROOM_PATH) : "";
    return ens_is_room_name(name) ? name : NULL;
}

static int on_request(const connection *from, const char *path) {
    if (ens_same(path, "/healthz")) return answer(from, "200 OK", "ok");
    if (!path || !room_at(from, path)) return answer_not_found(from);
    return answer(from, "426 Upgrade Required\r\nUpgrade: websocket", "A room is a WebSocket.");
}

static bool has_allowed_origin(const connection *from) {
    const websockets_library *lws = &from->relay->lws;
    char origin[512];
    if (lws->header_length(from->socket, WSI_TOKEN_ORIGIN) == 0) return true;
    return lws->copy_header(from->socket, origin, sizeof origin, WSI_TOKEN_ORIGIN) > 0 &&
           ens_is_origin_allowed(origin, from->relay->origins);
}

static int on_upgrade(const connection *from, const char *protocol) {
    char path[sizeof ENS_ROOM_PATH + ENS_MAX_ROOM_NAME + 1];
    if (from->relay->lws.copy_header(from->socket, path, sizeof path, WSI_TOKEN_GET_URI) <= 0)
        return answer_not_found(from);
    const char *room = room_at(from, path);
    if (!room || !ens_same_nocase(protocol, "websocket")) return on_request(from, path);
    if (!has_allowed_origin(from))
        return answer(from, "403 Forbidden", "This Origin is not allowed; see --origin.");
    memcpy(from->peer->room_name, room, strlen(room) + 1);
    return GO_ON;
}

/* ---- Connections ---- */

static void add_connection(ens_relay *relay, int descriptor) {
    connection *made = ens_alloc(&relay->hub.alloc, 1, sizeof *made);
    ens_hub_peer *peer = made ? ens_hub_connect(&relay->hub, seconds_now()) : NULL;
    if (!peer) {
        close(descriptor);
        ens_free(&relay->hub.alloc, made);
        return;
    }
    *made = (connection){.relay = relay, .peer = peer, .descriptor = descriptor};
    peer->link = made;
}

static void on_gone(connection *gone) {
    if (!gone->peer) return;
    ens_hub_disconnect(&gone->relay->hub, gone->peer);
    ens_free(&gone->relay->hub.alloc, gone);
}

/* The library resolves ".." before it shows us a path. So it gets a connection only once we have
 * seen that ourselves. False while the path is still to come. */
static bool hand_over(connection *link) {
    ens_relay *relay = link->relay;
    if (link->peer->stage != ENS_PEER_ARRIVING) {
        close(link->descriptor);
        on_gone(link);
        return true;
    }
    ens_path_sight path = ens_peek_at_path(link->descriptor);
    if (path == ENS_PATH_TO_COME) return false;
    link->has_plain_path = path == ENS_PATH_PLAIN;
    /* It closes the socket if this fails. */
    link->socket =
        relay->lws.adopt(relay->vhost, LWS_ADOPT_SOCKET | LWS_ADOPT_HTTP,
                         (lws_sock_file_fd_type){.sockfd = link->descriptor}, NULL, NULL);
    if (link->socket) {
        relay->lws.set_user(link->socket, link);
    } else {
        on_gone(link);
    }
    return true;
}

/* Whether any is left to wait for. */
static bool hand_over_arrivals(ens_relay *relay) {
    bool is_any_left = false;
    for (size_t i = relay->hub.peers.count; i-- > 0;) {
        connection *link = relay->hub.peers.items[i]->link;
        if (!link->socket && !hand_over(link)) is_any_left = true;
    }
    return is_any_left;
}

static void on_arrivals(ens_relay *relay) {
    for (int i = 0; i < ACCEPTS_A_ROUND; i++) {
        int socket = ens_listener_accept(&relay->listener);
        if (socket < 0) return;
        if (relay->is_stopped) {
            close(socket);
        } else {
            add_connection(relay, socket);
        }
    }
}

static void on_part(const connection *from, const void *bytes, size_t size) {
    const websockets_library *lws = &from->relay->lws;
    bool is_last = lws->is_final_fragment(from->socket) && !lws->remaining_payload(from->socket);
    ens_message_part part = {bytes, size, is_last, lws->is_binary(from->socket) != 0};
    ens_hub_receive(&from->relay->hub, from->peer, part, seconds_now());
}

/* The outbox holds whole frames, so the library's own, such as pongs, never land inside one. */
static int on_writable(const connection *to) {
    const websockets_library *lws = &to->relay->lws;
    ens_hub_peer *peer = to->peer;
    size_t size = peer->outbox.size;
    if (size > 0 &&
        lws->write(to->socket, (unsigned char *)peer->outbox.bytes, size, LWS_WRITE_RAW) < 0) {
        return CLOSE;
    }
    ens_hub_sent(peer, lws->holds_output(to->socket) ? size : 0);
    if (peer->in_flight > 0) lws->call_when_writable(to->socket);
    return GO_ON;
}

static int on_event(struct lws *socket, enum lws_callback_reasons event, void *user, void *bytes,
                    size_t size) {
    (void)socket;
    connection *own = user;
    if (!own) return GO_ON;
    switch (event) {
    case LWS_CALLBACK_RAW_RX_FILE: on_arrivals(own->relay); break;
    case LWS_CALLBACK_HTTP: return on_request(own, bytes);
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE: return on_upgrade(own, bytes);
    case LWS_CALLBACK_ESTABLISHED: own->is_websocket = true; break;
    case LWS_CALLBACK_RECEIVE: on_part(own, bytes, size); break;
    case LWS_CALLBACK_SERVER_WRITEABLE: return on_writable(own);
    case LWS_CALLBACK_WS_PEER_INITIATED_CLOSE:
        return own->peer->stage == ENS_PEER_REFUSED ? CLOSE : GO_ON;
    case LWS_CALLBACK_WSI_DESTROY: on_gone(own); break;
    default: break;
    }
    return GO_ON;
}

/* ---- Rounds ---- */

/* Whether any connection has something to send or is to be closed. */
static bool tend_connections(ens_relay *relay) {
    bool has_work = false;
    for (size_t i = 0; i < relay->hub.peers.count; i++) {
        const ens_hub_peer *peer = relay->hub.peers.items[i];
        connection *link = peer->link;
        bool is_refused = peer->stage == ENS_PEER_REFUSED;
        if (!link->socket || link->is_hung_up) continue;
        if (peer->stage == ENS_PEER_CUT || (is_refused && !link->is_websocket)) {
            ens_hang_up(link->descriptor);
            link->is_hung_up = has_work = true;
        } else if (peer->outbox.size > 0 && !peer->in_flight) {
            relay->lws.call_when_writable(link->socket);
            has_work = true;
        }
    }
    return has_work;
}

static void gather(const ens_relay *relay) {
    double period = (double)relay->hub.peers.count * GATHER_SECONDS_A_CONNECTION;
    double rest = relay->round_began + fmin(period, MOST_GATHER_SECONDS) - seconds_now();
    if (rest > 0) nanosleep(&(struct timespec){.tv_nsec = (long)(rest * 1e9)}, NULL);
}

static void on_wake(lws_sorted_usec_list_t *timer) {
    (void)timer;
}

static void run_round(ens_relay *relay) {
    enum { WAIT = 0, DO_NOT_WAIT = -1 };
    gather(relay);
    lws_usec_t patience = hand_over_arrivals(relay) ? PEEK_MICROSECONDS : WAKE_MICROSECONDS;
    bool has_work = tend_connections(relay) || relay->hub.writes.count > 0;
    relay->lws.schedule(relay->context, 0, &relay->wake, on_wake, patience);
    relay->lws.service(relay->context, has_work ? DO_NOT_WAIT : WAIT);
    relay->round_began = seconds_now();
    ens_hub_end_round(&relay->hub, relay->round_began);
    if (tend_connections(relay)) relay->lws.service(relay->context, DO_NOT_WAIT);
}

bool ens_relay_serve(ens_relay *relay, ens_report *report) {
    if (!relay || relay->is_stopped) return false;
    run_round(relay);
    ens_report_append(report, &relay->hub.warnings);
    ens_report_free(&relay->hub.warnings);
    return !relay->is_stopped;
}

void ens_relay_stop(ens_relay *relay) {
    if (!relay) return;
    relay->is_stopped = true;
    relay->lws.cancel_service(relay->context);
}

/* ---- Opening and closing ---- */

static bool copy_origins(ens_relay *relay, ens_string_list origins, ens_report *report) {
    const char **copies = ENS_NEW(&relay->arena, const char *, origins.count);
    for (size_t i = 0; copies && i < origins.count; i++) {
        if (!origins.items[i] || !ens_is_origin(origins.items[i])) {
            return ens_report_error(report, "invalid-value", NULL,
                                    "\"%s\" is no origin, such as https://example.org or *",
                                    origins.items[i] ? origins.items[i] : "");
        }
        copies[i] = ens_arena_string(&relay->arena, origins.items[i]);
    }
    relay->origins = (ens_string_list){copies, origins.count};
    return !relay->arena.failed || ens_report_out_of_memory(report);
}

/* We listen ourselves, to say why that fails, and to count connections from their first moment. */
static bool start_service(ens_relay *relay, ens_report *report) {
    const websockets_library *lws = &relay->lws;
    relay->protocols[0] = (struct lws_protocols){.name = "room",
                                                 .callback = on_event,
                                                 .rx_buffer_size = READ_BYTES,
                                                 .tx_packet_size = ENS_MAX_QUEUE};
    struct lws_context_creation_info info = {
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = relay->protocols,
        .options = LWS_SERVER_OPTION_EXPLICIT_VHOSTS | LWS_SERVER_OPTION_VALIDATE_UTF8 |
                   LWS_SERVER_OPTION_SKIP_SERVER_CANONICAL_NAME,
        .gid = -1,
        .uid = -1,
        .pt_serv_buf_size = READ_BYTES,
        .max_http_header_data = 8192,
    };
    lws->set_log_level(0, NULL);
    relay->context = lws->create_context(&info);
    relay->vhost = relay->context ? lws->create_vhost(relay->context, &info) : NULL;
    if (!relay->vhost) return ens_report_out_of_memory(report);

    /* The library closes it from here on, also if this fails. */
    relay->owns_listener = false;
    lws_sock_file_fd_type file = {.filefd = relay->listener.socket};
    relay->door = (connection){.relay = relay};
    relay->door.socket = lws->adopt(relay->vhost, LWS_ADOPT_RAW_FILE_DESC, file, "room", NULL);
    if (!relay->door.socket) return ens_report_out_of_memory(report);
    lws->set_user(relay->door.socket, &relay->door);
    return true;
}

ens_relay *ens_relay_open(ens_live *live, const ens_relay_desc *desc, ens_report *report) {
    const ens_relay_desc d = desc ? *desc : (ens_relay_desc){0};
    ens_arena arena = {.alloc = d.alloc};
    ens_relay *relay = ENS_NEW(&arena, ens_relay, 1);
    if (!relay) {
        ens_report_out_of_memory(report);
        return NULL;
    }
    relay->arena = arena;
    if (copy_origins(relay, d.origins, report) && load_websockets(&relay->lws, report) &&
        ens_hub_open(&relay->hub, live, &d, report)) {
        relay->owns_listener = ens_listen(&relay->listener, d.listen, d.port, report);
        if (relay->owns_listener && start_service(relay, report)) return relay;
    }
    ens_relay_close(relay);
    return NULL;
}

const char *ens_relay_address(const ens_relay *relay) {
    return relay ? relay->listener.address : "";
}

void ens_relay_close(ens_relay *relay) {
    if (!relay) return;
    relay->is_stopped = true;
    ens_hub_stop(&relay->hub);
    for (double end = seconds_now() + 1; relay->hub.peers.count > 0 && seconds_now() < end;) {
        run_round(relay);
    }
    hand_over_arrivals(relay); /* all are refused by now, so this closes them */
    if (relay->context) relay->lws.destroy_context(relay->context);
    if (relay->owns_listener) close(relay->listener.socket);
    ens_hub_close(&relay->hub);
    ens_arena_free(&relay->arena);
}
