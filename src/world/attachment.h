/* The part of a behaviour's handle that every feature on a world needs. */
#ifndef ENS_WORLD_ATTACHMENT_H
#define ENS_WORLD_ATTACHMENT_H

#include "world/host.h"

typedef struct ens_attachment {
    ens_world *world;
    ens_entity entity; /* the piece's */
} ens_attachment;

/* A zeroed handle of `size` bytes that starts with an ens_attachment, and is freed with the
 * feature. NULL under a host that is no world; and if memory runs out, which fails the bind. */
void *ens_bind_to_world(ens_context *context, size_t size);

/* Fails the bind if there is a `refusal`, and otherwise arranges for `undo(handle)`. Returns what
 * the bind should. */
void *ens_finish_bind(ens_context *context, const char *refusal, void (*undo)(void *handle),
                      void *handle);

#endif
