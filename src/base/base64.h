/* Base64 (RFC 4648), in the one spelling that has padding and no white space. */
#ifndef ENS_BASE_BASE64_H
#define ENS_BASE_BASE64_H

#include "base/buffer.h"

void ens_base64_encode(ens_buffer *out, const void *bytes, size_t size);

/* Appends the bytes. False for any other text than the encoder's; ask out->failed too. */
bool ens_base64_decode(ens_buffer *out, const char *text);

#endif
