#include "play/identity.h"

#include "base/disk.h"
#include "base/sha256.h"

#include <string.h>

static void take_up(ens_identity *identity, const ens_env *env, const char *path) {
    if (!path || ens_disk_claim(path, &identity->file) != ENS_IO_OK) return;
    ens_buffer text = {.alloc = env->alloc};
    identity->has_file =
        ens_file_read(env, path, &text) == ENS_IO_OK && ens_is_room_secret(ens_buffer_text(&text));
    if (identity->has_file) {
        memcpy(identity->secret, text.bytes, sizeof identity->secret);
    } else {
        ens_disk_release(identity->file);
    }
    ens_buffer_free(&text);
}

ens_identity ens_identity_recall(ens_allocator alloc, const char *state_folder, const char *url,
                                 const char *name) {
    ens_identity identity = {.folder.alloc = alloc};
    if (!state_folder) return identity;
    /* No relay is told the secret that another gave, so the hash must be a strong one. */
    ens_sha256 hash = ens_sha256_begin();
    ens_sha256_add(&hash, url, strlen(url) + 1);
    ens_sha256_add(&hash, name, strlen(name));
    ens_buffer_format(&identity.folder, "%s/rooms/%.32s/", state_folder, ens_sha256_end(&hash).hex);

    const ens_env env = {.alloc = alloc};
    const char *folder = identity.folder.bytes;
    ens_arena arena = {.alloc = alloc};
    ens_string_list names = {0};
    if (!identity.folder.failed && ens_folder_list(&env, &arena, folder, &names) == ENS_IO_OK) {
        for (size_t i = 0; i < names.count && !identity.has_file; i++) {
            take_up(&identity, &env, ens_arena_format(&arena, "%s%s", folder, names.items[i]));
        }
    }
    ens_arena_free(&arena);
    return identity;
}

void ens_identity_keep(ens_identity *identity, const char *secret) {
    ens_buffer *path = &identity->folder;
    if (identity->has_file || path->size == 0 || path->failed) return;
    identity->has_file = ens_disk_make_folders(path->bytes, NULL) == ENS_IO_OK &&
                         ens_disk_claim_new(path, ".secret", &identity->file) == ENS_IO_OK;
    if (identity->has_file) ens_disk_append(identity->file, secret, strlen(secret));
    ens_buffer_free(path);
}

void ens_identity_release(ens_identity *identity) {
    if (identity->has_file) ens_disk_release(identity->file);
    ens_buffer_free(&identity->folder);
    identity->has_file = false;
}
