/* Remembers who a player was in a room, so that they come back to their items another day. Each
 * window holds its own, so two with the same name are two players. */
#ifndef ENS_PLAY_IDENTITY_H
#define ENS_PLAY_IDENTITY_H

#include "room/protocol.h"

typedef struct ens_identity {
    ens_buffer folder;
    char secret[ENS_SECRET_LENGTH + 1]; /* "" for a newcomer */
    bool has_file;
    int file;
} ens_identity;

/* Whatever goes wrong, such as a NULL `state_folder`, only makes the player a newcomer. */
ens_identity ens_identity_recall(ens_allocator alloc, const char *state_folder, const char *url,
                                 const char *name);

/* Keeps a newcomer's secret, where only this user can read it. */
void ens_identity_keep(ens_identity *identity, const char *secret);
void ens_identity_release(ens_identity *identity);

#endif
