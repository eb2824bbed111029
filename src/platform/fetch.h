/* Bringing an https model into the cache, which is all that loading ever reads of it. */
#ifndef ENS_PLATFORM_FETCH_H
#define ENS_PLATFORM_FETCH_H

#include "platform/download.h"

/* Downloads a .glb or .gltf with the buffers and images that it names, and saves them at `path` as
 * one self-contained file, making folders as needed. Returns its size.
 *
 * It saves only what is whole and reads as a model. Otherwise it returns 0 and leaves `path` as it
 * was, after "library-unavailable", "insecure-library-url", "bad-model", "limit-exceeded",
 * "cannot-write" or "out-of-memory". */
size_t ens_fetch_model(const ens_env *env, const char *url, const char *path,
                       ens_download_options options, ens_report *report);

#endif
