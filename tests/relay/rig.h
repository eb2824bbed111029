/* A hub with no sockets, whose clock the test turns. Its store is "rooms" in the working folder.
 *
 * In every text here, ' stands for ", and @a to @z for the id of the player with that letter.
 */
#ifndef TEST_RELAY_RIG_H
#define TEST_RELAY_RIG_H

#include "support/support.h"

#include "relay/hub.h"

#define POSE "'Transform':{'position':[1,2,3],'rotation':[0,0,0,1],'scale':[1,1,1]}"

typedef struct rig {
    ens_live *live;
    ens_hub hub;
    double now;
    ens_hub_peer *peers[26];
    ens_buffer heard;
} rig;

/* The entities "floor", "door" and "lamp", in the places "hall" and "yard". */
ens_live *rig_world(void);

/* Registers a component whose one field is `n`, from 0 to 100. */
void rig_register(ens_live *live, const char *name, const char *authority, const char *visibility,
                  const char *persistence);

/* With no `live` yet, it gets the world above. Starting after a stop is a restart. */
void rig_start(rig *r, ens_relay_desc desc);
void rig_stop(rig *r);
void rig_free(rig *r);

ens_hub_peer *rig_peer(const rig *r, char who);
void rig_connect(rig *r, char who, const char *room);
void rig_disconnect(rig *r, char who);

void rig_say(rig *r, char who, const char *format, ...) ENS_PRINTF(3, 4);

/* Connects, and says a right hello with the secret of that letter. */
void rig_hello(rig *r, char who, const char *room);

/* The same for each of the letters, in the room "one". Nobody has anything left to hear. */
void rig_join(rig *r, const char *players);

/* A write with the current epoch. */
void rig_write(rig *r, char who, int id, const char *changes);

/* Ends the round after some seconds. */
void rig_pass(rig *r, double seconds);

/* Takes all that the player was sent, a line a message. A refusal is its code, then " write N" or
 * " request N", and " and closed" where a close frame follows. Valid until the next call. */
const char *rig_hear(rig *r, char who);

#define assert_hears(r, who, text) assert_string_equal(rig_hear((r), (who)), (text))

#endif
