#include "wire.h"

#include "base/text.h"

#include <math.h>
#include <signal.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

double real_time(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void nap(void) {
    nanosleep(&(struct timespec){.tv_nsec = 500000}, NULL);
}

/* ---- Processes ---- */

pid_t fork_alone(int kept) {
    pid_t id = fork();
    assert_true(id >= 0);
    for (int file = 3; id == 0 && file < 256; file++) {
        if (file != kept) close(file);
    }
    return id;
}

void kill_process(pid_t *id) {
    if (*id <= 0) return;
    kill(*id, SIGKILL);
    waitpid(*id, NULL, 0);
    *id = 0;
}

void relay_start(relay_process *relay, const ens_live *live, ens_relay_desc desc) {
    int ends[2];
    char address[32] = "";
    pid_t parent = getpid();
    assert_int_equal(pipe(ends), 0);
    desc.store = "rooms";
    desc.port = relay->port;
    relay->id = fork_alone(ends[1]);
    if (relay->id == 0) {
        ens_relay *served = ens_relay_open((ens_live *)live, &desc, NULL);
        if (served) snprintf(address, sizeof address, "%s", ens_relay_address(served));
        if (!served || write(ends[1], address, sizeof address) < 0) _exit(1);
        while (getppid() == parent && ens_relay_serve(served, NULL)) continue;
        _exit(0);
    }
    close(ends[1]);
    assert_int_equal(read(ends[0], address, sizeof address), sizeof address);
    close(ends[0]);
    relay->port = (uint16_t)strtol(strchr(address, ':') + 1, NULL, 10);
    snprintf(relay->url, sizeof relay->url, "ws://%s/rooms/hall", address);
}

/* ---- Wires ---- */

static void push(text_list *list, const char *text, size_t size) {
    assert_true(ens_array_push(NULL, list, strndup(text, size)));
}

static char *shift(text_list *list) {
    char *first = list->items[0];
    memmove(list->items, list->items + 1, --list->count * sizeof *list->items);
    return first;
}

/* The test's clock is faster than the relay's, whose limit on the rate is by its own. */
static void send_paced(wire *w, const char *text) {
    for (;; nap()) {
        double now = real_time();
        w->allowance = fmin(w->allowance + 150 * (now - w->sent_at), 700);
        w->sent_at = now;
        if (w->allowance >= 1) break;
    }
    w->allowance--;
    w->inner.send(w->inner.user, text, strlen(text));
}

static void pump(wire *w) {
    while (!w->holds_out && w->out.count > 0) {
        char *text = shift(&w->out);
        send_paced(w, text);
        free(text);
    }
    while (w->news.kind == ENS_TRANSPORT_IDLE) {
        ens_transport_event event = w->inner.poll(w->inner.user);
        if (event.kind == ENS_TRANSPORT_IDLE) return;
        if (event.kind != ENS_TRANSPORT_MESSAGE) {
            w->news = event;
            w->is_open = event.kind == ENS_TRANSPORT_OPENED;
            return;
        }
        push(&w->in, event.text, event.size);
        char *text = w->in.items[w->in.count - 1];
        if (w->own_pings > 0 && strstr(text, "\"pong\"")) {
            w->own_pings--;
            free(w->in.items[--w->in.count]);
        } else {
            ens_buffer_add_string(&w->heard, text);
        }
    }
}

void wire_catch_up(wire *w) {
    if (!w->is_open || w->is_severed || w->holds_out || w->news.kind != ENS_TRANSPORT_IDLE) return;
    pump(w);
    w->own_pings++;
    send_paced(w, "{\"type\":\"ping\"}");
    for (double deadline = real_time() + 60; pump(w), w->is_open && w->own_pings > 0; nap()) {
        assert_true(real_time() < deadline);
    }
}

static void open_wire(void *user, const char *url) {
    wire *w = user;
    w->opens++;
    if (!w->is_severed) w->inner.open(w->inner.user, url);
}

static void send_on_wire(void *user, const char *text, size_t size) {
    wire *w = user;
    if (w->is_severed) return;
    push(&w->out, text, size);
    pump(w);
}

static ens_transport_event poll_wire(void *user) {
    wire *w = user;
    if (w->is_severed) return (ens_transport_event){ENS_TRANSPORT_CLOSED, "severed", 7};
    pump(w);
    if (w->holds_in) return (ens_transport_event){0};
    if (w->in.count > 0) {
        free(w->last);
        w->last = shift(&w->in);
        return (ens_transport_event){ENS_TRANSPORT_MESSAGE, w->last, strlen(w->last)};
    }
    ens_transport_event news = w->news;
    w->news = (ens_transport_event){0};
    return news;
}

static void close_wire(void *user) {
    wire *w = user;
    w->inner.close(w->inner.user);
    while (w->in.count > 0) free(shift(&w->in));
    while (w->out.count > 0) free(shift(&w->out));
    w->is_open = false;
    w->own_pings = 0;
    w->news = (ens_transport_event){0};
}

ens_transport wire_make(wire *w) {
    *w = (wire){.socket = ens_websocket_make(NULL)};
    w->inner = ens_websocket_transport(w->socket);
    return (ens_transport){open_wire, send_on_wire, poll_wire, close_wire, w};
}

void wire_free(wire *w) {
    ens_websocket_free(w->socket);
    ens_array_free(NULL, &w->in);
    ens_array_free(NULL, &w->out);
    ens_buffer_free(&w->heard);
    free(w->last);
    *w = (wire){0};
}
