#include "platform/download.h"

#include <stdio.h>

static void fail(ens_download *download, ens_download_status status, const char *format, ...)
    ENS_PRINTF(3, 4);

static void fail(ens_download *download, ens_download_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(download->reason, sizeof download->reason, format, arguments);
    va_end(arguments);
    download->status = status;
}

void ens_download_free(ens_download *download) {
    ens_buffer_free(&download->bytes);
    ens_buffer_free(&download->url);
}

#ifndef ENS_HAVE_CURL

ens_download ens_download_run(const ens_download_desc *desc) {
    (void)desc;
    ens_download download = {0};
    fail(&download, ENS_DOWNLOAD_FAILED, "this build has no libcurl (ENSEMBLE_WITH_CURL)");
    return download;
}

#else

#include "base/shared_library.h"
#include "base/text.h"

/* The options that replace CURLOPT_PROTOCOLS are newer than some libcurls that we may load. */
#define CURL_DISABLE_DEPRECATION
#include <curl/curl.h>
#include <stdlib.h>

enum { DEFAULT_STALL_SECONDS = 30, MAX_REDIRECTS = 10, STALL_BYTES_A_SECOND = 100 };

typedef struct libcurl {
    CURL *(*init)(void);
    CURLcode (*set)(CURL *, CURLoption, ...);
    CURLcode (*perform)(CURL *);
    CURLcode (*get)(CURL *, CURLINFO, ...);
    void (*cleanup)(CURL *);
    const char *(*describe)(CURLcode);
    CURLU *(*url)(void);
    CURLUcode (*url_set)(CURLU *, CURLUPart, const char *, unsigned);
    CURLUcode (*url_get)(CURLU *, CURLUPart, char **, unsigned);
    void (*url_cleanup)(CURLU *);
    void (*release)(void *);
} libcurl;

typedef struct transfer {
    libcurl curl;
    CURL *handle;
    const ens_download_desc *desc;
    ens_download *download;
    long stall_seconds;
    bool too_large;
    char detail[CURL_ERROR_SIZE];
} transfer;

static bool load_libcurl(libcurl *curl) {
    static const char *const file_names[] = {"libcurl.so.4", "libcurl-gnutls.so.4",
                                             "libcurl.4.dylib", NULL};
    const ens_shared_function functions[] = {
        {"curl_easy_init", &curl->init},
        {"curl_easy_setopt", &curl->set},
        {"curl_easy_perform", &curl->perform},
        {"curl_easy_getinfo", &curl->get},
        {"curl_easy_cleanup", &curl->cleanup},
        {"curl_easy_strerror", &curl->describe},
        {"curl_url", &curl->url},
        {"curl_url_set", &curl->url_set},
        {"curl_url_get", &curl->url_get},
        {"curl_url_cleanup", &curl->url_cleanup},
        {"curl_free", &curl->release},
    };
    return ens_shared_library_load(file_names, functions, ENS_COUNT(functions));
}

/* ---- Addresses ---- */

/* People and exporters leave spaces, accents and backslashes in addresses; servers want none. */
static void add_escaped(ens_buffer *escaped, const char *url) {
    for (; *url; url++) {
        unsigned char byte = (unsigned char)*url;
        if (byte == '\\') {
            ens_buffer_add_char(escaped, '/');
        } else if (byte <= ' ' || byte >= 0x7F) {
            ens_buffer_format(escaped, "%%%02X", byte);
        } else {
            ens_buffer_add_char(escaped, *url);
        }
    }
}

/* Leaves the absolute address in the download's url. */
static void resolve(transfer *t) {
    ens_buffer escaped = {.alloc = t->desc->alloc};
    add_escaped(&escaped, t->desc->url);
    CURLU *parts = t->curl.url();
    char *absolute = NULL;
    const char *steps[] = {t->desc->base, ens_buffer_text(&escaped)};
    bool valid = parts != NULL;
    for (size_t i = 0; valid && i < ENS_COUNT(steps); i++) {
        if (!steps[i]) continue;
        valid = t->curl.url_set(parts, CURLUPART_URL, steps[i], CURLU_NON_SUPPORT_SCHEME) == 0;
    }
    valid = valid && t->curl.url_get(parts, CURLUPART_URL, &absolute, 0) == 0;
    if (valid) ens_buffer_add_string(&t->download->url, absolute);

    if (!parts || escaped.failed || t->download->url.failed) {
        fail(t->download, ENS_DOWNLOAD_OUT_OF_MEMORY, "memory ran out");
    } else if (!valid) {
        fail(t->download, ENS_DOWNLOAD_FAILED, "it is not a valid address");
    } else if (!ens_starts_with_nocase(absolute, "https://")) {
        fail(t->download, ENS_DOWNLOAD_NOT_HTTPS, "it is not an https address");
    }
    t->curl.release(absolute);
    t->curl.url_cleanup(parts);
    ens_buffer_free(&escaped);
}

/* ---- The transfer ---- */

static size_t on_bytes(char *bytes, size_t size, size_t count, void *user) {
    transfer *t = user;
    ens_buffer *body = &t->download->bytes;
    size *= count;
    t->too_large = size > t->desc->max_bytes - body->size;
    if (t->too_large) return 0;
    ens_buffer_add(body, bytes, size);
    return body->failed ? 0 : size;
}

static int on_progress(void *user, curl_off_t total, curl_off_t done, curl_off_t total_up,
                       curl_off_t done_up) {
    (void)total_up;
    (void)done_up;
    const ens_download_options *options = &((transfer *)user)->desc->options;
    if (options->progress) options->progress(options->user, (uint64_t)done, (uint64_t)total);
    return 0;
}

static const char *setting(const char *name) {
    const char *value = getenv(name);
    return value && value[0] ? value : NULL;
}

/* libcurl leaves these variables to its callers. */
static void choose_certificates(transfer *t) {
    const char *file = setting("CURL_CA_BUNDLE"), *folder = setting("SSL_CERT_DIR");
    if (!file) file = setting("SSL_CERT_FILE");
    if (file) t->curl.set(t->handle, CURLOPT_CAINFO, file);
    if (file || folder) t->curl.set(t->handle, CURLOPT_CAPATH, folder);
}

static CURLcode perform(transfer *t) {
    CURLcode (*set)(CURL *, CURLoption, ...) = t->curl.set;
    /* This holds for redirects too. */
    CURLcode code = set(t->handle, CURLOPT_PROTOCOLS, (long)CURLPROTO_HTTPS);
    if (code != CURLE_OK) return code;
    choose_certificates(t);
    set(t->handle, CURLOPT_URL, t->download->url.bytes);
    set(t->handle, CURLOPT_USERAGENT, "ensemble/" ENS_VERSION);
    set(t->handle, CURLOPT_ACCEPT_ENCODING, "");
    set(t->handle, CURLOPT_FOLLOWLOCATION, 1L);
    set(t->handle, CURLOPT_MAXREDIRS, (long)MAX_REDIRECTS);
    set(t->handle, CURLOPT_FAILONERROR, 1L);
    set(t->handle, CURLOPT_MAXFILESIZE_LARGE, (curl_off_t)t->desc->max_bytes);
    set(t->handle, CURLOPT_NOSIGNAL, 1L);
    set(t->handle, CURLOPT_CONNECTTIMEOUT, t->stall_seconds);
    set(t->handle, CURLOPT_LOW_SPEED_TIME, t->stall_seconds);
    set(t->handle, CURLOPT_LOW_SPEED_LIMIT, (long)STALL_BYTES_A_SECOND);
    set(t->handle, CURLOPT_ERRORBUFFER, t->detail);
    set(t->handle, CURLOPT_WRITEFUNCTION, on_bytes);
    set(t->handle, CURLOPT_WRITEDATA, t);
    set(t->handle, CURLOPT_XFERINFOFUNCTION, on_progress);
    set(t->handle, CURLOPT_XFERINFODATA, t);
    set(t->handle, CURLOPT_NOPROGRESS, 0L);
    return t->curl.perform(t->handle);
}

static const char *meaning_of(long http_status) {
    if (http_status == 404 || http_status == 410) return " (not found)";
    if (http_status == 401 || http_status == 403) return " (access denied)";
    return http_status == 429 || http_status >= 500 ? " (try again later)" : "";
}

static void conclude(transfer *t, CURLcode code) {
    ens_download *download = t->download;
    long http_status = 0;
    char *reached = NULL;
    t->curl.get(t->handle, CURLINFO_RESPONSE_CODE, &http_status);
    t->curl.get(t->handle, CURLINFO_EFFECTIVE_URL, &reached);
    if (reached) {
        ens_buffer_truncate(&download->url, 0);
        ens_buffer_add_string(&download->url, reached);
    }
    const char *detail = t->detail[0] ? t->detail : t->curl.describe(code);
    bool is_https = ens_starts_with_nocase(ens_buffer_text(&download->url), "https://");

    if (download->bytes.failed || download->url.failed || code == CURLE_OUT_OF_MEMORY) {
        fail(download, ENS_DOWNLOAD_OUT_OF_MEMORY, "memory ran out");
    } else if (t->too_large || code == CURLE_FILESIZE_EXCEEDED) {
        fail(download, ENS_DOWNLOAD_TOO_LARGE, "it is too large");
    } else if (!is_https) {
        fail(download, ENS_DOWNLOAD_NOT_HTTPS, "it redirects to %.200s, which is not https",
             ens_buffer_text(&download->url));
    } else if (code == CURLE_HTTP_RETURNED_ERROR || (code == CURLE_OK && http_status != 200)) {
        fail(download, ENS_DOWNLOAD_FAILED, "the server answered %ld%s", http_status,
             meaning_of(http_status));
    } else if (code == CURLE_PEER_FAILED_VERIFICATION) {
        fail(download, ENS_DOWNLOAD_FAILED,
             "the server's certificate is not trusted (%s); SSL_CERT_FILE can name one that is",
             detail);
    } else if (code == CURLE_OPERATION_TIMEDOUT) {
        fail(download, ENS_DOWNLOAD_FAILED, "the server stalled for %ld s", t->stall_seconds);
    } else if (code == CURLE_PARTIAL_FILE || (code == CURLE_RECV_ERROR && download->bytes.size)) {
        fail(download, ENS_DOWNLOAD_FAILED, "the download was cut off after %zu bytes",
             download->bytes.size);
    } else if (code != CURLE_OK) {
        fail(download, ENS_DOWNLOAD_FAILED, "%s", detail);
    }
}

ens_download ens_download_run(const ens_download_desc *desc) {
    ens_download download = {.bytes.alloc = desc->alloc, .url.alloc = desc->alloc};
    int stall_seconds = desc->options.stall_seconds;
    transfer t = {.desc = desc,
                  .download = &download,
                  .stall_seconds = stall_seconds > 0 ? stall_seconds : DEFAULT_STALL_SECONDS};
    if (!load_libcurl(&t.curl)) {
        fail(&download, ENS_DOWNLOAD_FAILED,
             "downloads need libcurl 7.62 or later, which is not installed (Debian: libcurl4)");
        return download;
    }
    resolve(&t);
    if (download.status != ENS_DOWNLOAD_OK) return download;

    t.handle = t.curl.init();
    if (t.handle) {
        conclude(&t, perform(&t));
        t.curl.cleanup(t.handle);
    } else {
        fail(&download, ENS_DOWNLOAD_FAILED, "libcurl could not start");
    }
    return download;
}

#endif
