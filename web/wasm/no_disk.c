/* The viewer has no disk. Linked ahead of the libraries, these leave out all that would use one. */
#include "base/disk.h"
#include "platform/page/page.h"
#include "play/identity.h"
#include "play/walk.h"

ens_files ens_disk_files(void) {
    return ens_page_env().files;
}

const char *ens_variable(ens_arena *arena, const char *name) {
    (void)arena, (void)name;
    return NULL;
}

static bool refuse_save(ens_walk *walk) {
    ens_walk_notice(walk, ENS_BAD, "There are no quick saves in a page");
    return false;
}

bool ens_quick_save(ens_walk *walk) {
    return refuse_save(walk);
}

bool ens_quick_load(ens_walk *walk) {
    return refuse_save(walk);
}

/* The page keeps a player's secret: see web/lib/showing.js. */
ens_identity ens_identity_recall(ens_allocator alloc, const char *state_folder, const char *url,
                                 const char *name) {
    (void)state_folder, (void)url, (void)name;
    return (ens_identity){.folder.alloc = alloc};
}

void ens_identity_keep(ens_identity *identity, const char *secret) {
    (void)identity, (void)secret;
}

void ens_identity_release(ens_identity *identity) {
    (void)identity;
}
