/* A player with a simulation and a room of its own, for tests with any transport. */
#ifndef TEST_ROOM_CLIENT_H
#define TEST_ROOM_CLIENT_H

#include "support/support.h"

#include "ensemble/room.h"
#include "ensemble/store.h"

#define TICK (1.0 / 60)

typedef struct client {
    ens_live *live;
    ens_world *world;
    ens_sim *sim;
    ens_room *room;
    ens_input input; /* held; `use` goes up after one tick */
    double now;
    ens_report report;
    char events[512]; /* such as "+Ben -Ben host:Ana " */
} client;

ens_world_doc *load_museum(void);

/* With no room yet. */
void client_open(client *c, ens_world_doc *doc, ens_allocator alloc);
void client_close(client *c);

/* A tick and an update. False if memory ran out. */
bool client_step(client *c);

void client_put(client *c, ens_vec3 feet);
bool client_is_joined(const client *c);
bool client_is_host(const client *c);
bool client_has(const client *c, const char *item);

/* NULL if it knows of none by that name. */
const ens_peer *client_peer(const client *c, const char *name);

/* What a renderer would be told of an entity. The first is "" for the model's own colours. */
const char *client_material(const client *c, const char *id);
bool client_shows(const client *c, const char *id);
ens_vec3 client_position_of(const client *c, const char *id);

#endif
