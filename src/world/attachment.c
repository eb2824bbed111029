#include "world/attachment.h"

static void free_attachment(void *handle) {
    const ens_attachment *attachment = handle;
    ens_free(&attachment->world->alloc, handle);
}

void *ens_bind_to_world(ens_context *context, size_t size) {
    ens_world *world = ens_world_of(context->host);
    if (!world) return NULL;
    ens_attachment *attachment = ens_alloc_zeroed(&world->alloc, 1, size);
    if (!attachment) {
        ens_fail(context, ENS_NO_MEMORY);
        return NULL;
    }
    *attachment = (ens_attachment){world, ens_node_entity(context->node)};
    return ens_on_dispose(context, free_attachment, attachment) ? attachment : NULL;
}

void *ens_finish_bind(ens_context *context, const char *refusal, void (*undo)(void *handle),
                      void *handle) {
    if (!refusal) return ens_on_dispose(context, undo, handle) ? handle : NULL;
    ens_fail(context, refusal);
    return NULL;
}
