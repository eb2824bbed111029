#include "world/binding.h"

static void free_binding(void *handle) {
    const ens_binding *binding = handle;
    ens_free(&binding->world->alloc, handle);
}

void *ens_bind_to_world(ens_context *context, size_t size) {
    ens_world *world = ens_world_of(context->host);
    if (!world) return NULL;
    ens_binding *binding = ens_alloc_zeroed(&world->alloc, 1, size);
    if (!binding) {
        ens_fail(context, ENS_NO_MEMORY);
        return NULL;
    }
    *binding = (ens_binding){world, ens_node_entity(context->node)};
    return ens_on_dispose(context, free_binding, binding) ? binding : NULL;
}

void *ens_finish_bind(ens_context *context, const char *refusal, void (*undo)(void *handle),
                      void *handle) {
    if (!refusal) return ens_on_dispose(context, undo, handle) ? handle : NULL;
    ens_fail(context, refusal);
    return NULL;
}
