/* A client of a small world whose relay is the test itself. In texts, ' stands for ", and @A, @B
 * and @C for the ids of three players. The client is the first. */
#ifndef TEST_ROOM_SCRIPT_H
#define TEST_ROOM_SCRIPT_H

#include "client.h"

#include "base/buffer.h"

typedef struct script {
    client client;
    ens_transport_event_kind on_open; /* what comes of opening; ENS_TRANSPORT_OPENED at first */
    ens_transport_event_kind news;
    bool is_open;
    size_t opens;
    ens_buffer inbox; /* each message ends in a NUL */
    size_t read;
    ens_buffer sent; /* a message a line */
} script;

/* A floor, "lift" (up 4 m and down again in 8 s), "switch", "statue", "key"; and the place "yard".
 */
int script_load_world(void **state);
int script_free_world(void **state);
ens_world_doc *script_world(void);

ens_transport script_transport(script *s);

/* In two steps, between which a test may add to the world. */
void script_open(script *s, ens_allocator alloc);
bool script_join(script *s);
void script_close(script *s);

/* The message is polled in the next update. */
void say(script *s, const char *format, ...) ENS_PRINTF(2, 3);
void say_bytes(script *s, const char *bytes, size_t size);

/* For @A in a room with @B, "Ben", at epoch 1. */
void say_welcome(script *s, const char *host, const char *state);

/* Steps until it has said hello, welcomes it, and forgets what it had sent until then. */
void welcome(script *s, const char *host, const char *state);

void run(script *s, double seconds);

/* How often a text is in what was sent. */
size_t sent(const script *s, const char *text);
void forget_sent(script *s);

/* The text with ' and @ spelt out. */
test_path spelt(const char *text);

#endif
