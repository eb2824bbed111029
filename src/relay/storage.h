/* A relay's store: one SQLite file for all its rooms, so that one sync serves them all. */
#ifndef ENS_RELAY_STORAGE_H
#define ENS_RELAY_STORAGE_H

#include "base/memory.h"

enum { ENS_REMEMBERED_ASKERS = 256 };

typedef struct ens_storage ens_storage;

typedef struct ens_stored_value {
    const char *room, *entity, *component;
    uint32_t version;
    const char *json;
} ens_stored_value;

typedef struct ens_storage_reader {
    bool (*read)(void *user, const ens_stored_value *value, ens_report *report);
    void *user;
} ens_storage_reader;

typedef struct ens_storage_desc {
    const char *folder;
    const char *fingerprint;
    uint64_t max_bytes;
    ens_storage_reader check; /* sees every value before anything is written */
    ens_allocator alloc;
} ens_storage_desc;

/* It is the caller's alone until it is closed. One that is refused stays byte for byte as it is. */
ens_storage *ens_storage_open(const ens_storage_desc *desc, ens_report *report);
void ens_storage_close(ens_storage *storage);

/* A NULL `room` is all of them. */
bool ens_storage_read_room(ens_storage *storage, const char *room, ens_storage_reader reader,
                           ens_report *report);

/* The id of the player's last settled request, or 0. */
bool ens_storage_read_asker(ens_storage *storage, const char *room, const char *player,
                            uint64_t *request);

/* The first of these begins a transaction. A failure shows when that is committed. */
void ens_storage_put_value(ens_storage *storage, const ens_stored_value *value);
void ens_storage_put_asker(ens_storage *storage, const char *room, const char *player,
                           uint64_t request);

/* True once all that was put is on the disk. Otherwise it is all taken back. */
bool ens_storage_commit(ens_storage *storage);

/* Why the last call failed, such as "database or disk is full". */
const char *ens_storage_failure(const ens_storage *storage);

/* No run before this one gave out a higher epoch. */
uint64_t ens_storage_earlier_epochs(const ens_storage *storage);

/* Makes sure that no later run gives this epoch out. It seldom needs the disk, so that a room with
 * a full one still gets new hosts. */
bool ens_storage_reserve_epoch(ens_storage *storage, uint64_t epoch);

#endif
