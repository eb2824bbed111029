/* An HTTP server for one user of this machine. It listens on loopback, and lets a request through
 * only if its address starts with a random token, its Host is loopback, and any Origin is its own.
 */
#ifndef ENS_PLATFORM_LOCAL_SERVER_H
#define ENS_PLATFORM_LOCAL_SERVER_H

#include "base/buffer.h"

#define ENS_MAX_POSTED ((size_t)256 << 20)

typedef struct ens_local_request {
    const char *path;         /* decoded; what follows the token and its slash */
    const ens_buffer *posted; /* NULL for a GET */
} ens_local_request;

typedef struct ens_local_response {
    int status;       /* 0: 200 */
    const char *type; /* NULL: plain text */
    uint64_t tag;     /* its ETag, unless 0 */
    ens_buffer body;  /* the server frees it */
} ens_local_response;

typedef struct ens_local_server_desc {
    uint16_t port; /* 0 picks one */
    void (*answer)(void *user, const ens_local_request *request, ens_local_response *response);
    void *user;
    ens_allocator alloc;
} ens_local_server_desc;

typedef struct ens_local_server ens_local_server;

/* NULL after "cannot-listen", "missing-library" or "out-of-memory". */
ens_local_server *ens_local_server_open(const ens_local_server_desc *desc, ens_report *report);
void ens_local_server_close(ens_local_server *server);

/* Such as "http://127.0.0.1:7421/TOKEN/". */
const char *ens_local_server_address(const ens_local_server *server);

/* Serves until another thread stops it. */
void ens_local_server_run(ens_local_server *server);
void ens_local_server_stop(ens_local_server *server);

#endif
