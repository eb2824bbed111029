/* SHA-256 (FIPS 180-4), for content addresses and fingerprints. */
#ifndef ENS_BASE_SHA256_H
#define ENS_BASE_SHA256_H

#include <stddef.h>
#include <stdint.h>

typedef struct ens_sha256 {
    uint32_t state[8];
    uint64_t size;
    unsigned char block[64];
} ens_sha256;

typedef struct ens_digest {
    char hex[65];
} ens_digest;

ens_sha256 ens_sha256_begin(void);
void ens_sha256_add(ens_sha256 *hash, const void *bytes, size_t size);
ens_digest ens_sha256_end(ens_sha256 *hash);
ens_digest ens_sha256_of(const void *bytes, size_t size);

#endif
