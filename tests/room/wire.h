/* A real relay in a process of its own, and real sockets to it that a test can tamper with. */
#ifndef TEST_ROOM_WIRE_H
#define TEST_ROOM_WIRE_H

#include "client.h"

#include "base/buffer.h"
#include "ensemble/platform.h"
#include "ensemble/relay.h"

#include <sys/types.h>

typedef struct relay_process {
    pid_t id;
    uint16_t port;
    char url[64];
} relay_process;

/* Its store is "rooms" in the working folder. One that ran before gets its port again. */
void relay_start(relay_process *relay, const ens_live *live, ens_relay_desc desc);

/* With SIGKILL. It takes one that is not running. */
void kill_process(pid_t *id);

/* Like fork, but the child keeps none of our sockets open, except `kept`. */
pid_t fork_alone(int kept);

typedef ENS_ARRAY(char *) text_list;

typedef struct wire {
    ens_websocket *socket;
    ens_transport inner;
    bool is_open;
    bool is_severed;          /* the connection ends, and no other can be made */
    bool holds_in, holds_out; /* messages wait */
    text_list in, out;
    char *last;
    ens_transport_event news; /* of opening or closing */
    size_t own_pings, opens;
    double allowance, sent_at;
    ens_buffer heard; /* every message so far */
} wire;

ens_transport wire_make(wire *w);
void wire_free(wire *w);

/* Waits until the relay has dealt with all that was sent, and its answers are here. That keeps a
 * test's clock from running away from the relay, however loaded the machine is. */
void wire_catch_up(wire *w);

double real_time(void);
void nap(void);

#endif
