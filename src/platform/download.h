/* Reading one https address into memory. No other scheme is ever spoken, even after a redirect.
 * CURL_CA_BUNDLE or SSL_CERT_FILE, and SSL_CERT_DIR, replace the certificates that are trusted. */
#ifndef ENS_PLATFORM_DOWNLOAD_H
#define ENS_PLATFORM_DOWNLOAD_H

#include "base/buffer.h"

typedef struct ens_download_options {
    int stall_seconds; /* gives up after this long with next to no data; 0: 30 */
    /* Called often. `total` is 0 where it is not known. */
    void (*progress)(void *user, uint64_t done, uint64_t total);
    void *user;
} ens_download_options;

typedef struct ens_download_desc {
    const char *url;
    const char *base; /* the address that `url` is relative to, or NULL */
    size_t max_bytes;
    ens_download_options options;
    ens_allocator alloc;
} ens_download_desc;

typedef enum ens_download_status {
    ENS_DOWNLOAD_OK,
    ENS_DOWNLOAD_FAILED,
    ENS_DOWNLOAD_NOT_HTTPS,
    ENS_DOWNLOAD_TOO_LARGE,
    ENS_DOWNLOAD_OUT_OF_MEMORY
} ens_download_status;

typedef struct ens_download {
    ens_download_status status;
    char reason[400]; /* after a failure, such as "the server answered 404 (not found)" */
    ens_buffer bytes;
    ens_buffer url; /* where they came from, after any redirects */
} ens_download;

/* Free the result whatever its status. */
ens_download ens_download_run(const ens_download_desc *desc);
void ens_download_free(ens_download *download);

#endif
