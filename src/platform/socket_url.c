#include "platform/socket_url.h"

#include "base/text.h"

#include <string.h>

static bool copy(char *to, size_t capacity, const char *from, size_t size) {
    if (size >= capacity) return false;
    memcpy(to, from, size);
    to[size] = '\0';
    return true;
}

static bool read_port(const char *digits, int *port) {
    for (*port = 0; ens_is_digit(*digits) && *port <= 65535; digits++) {
        *port = *port * 10 + (*digits - '0');
    }
    return !*digits && *port >= 1 && *port <= 65535;
}

const char *ens_socket_url_read(const char *text, ens_socket_url *url) {
    *url = (ens_socket_url){.is_secure = ens_starts_with_nocase(text, "wss://")};
    if (!url->is_secure && !ens_starts_with_nocase(text, "ws://")) {
        return "the address must start with ws:// or wss://";
    }
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at <= ' ' || *at >= 0x7F || *at == '#' || *at == '@') {
            return "the address may hold only plain ASCII, with no space, # or @";
        }
    }
    text += url->is_secure ? strlen("wss://") : strlen("ws://");
    size_t size = strcspn(text, "/");
    const char *path = text[size] ? text + size : "/";
    if (!copy(url->authority, sizeof url->authority, text, size) ||
        !copy(url->path, sizeof url->path, path, strlen(path))) {
        return "the address is too long";
    }

    bool has_brackets = url->authority[0] == '[';
    const char *host = url->authority + has_brackets;
    size = strcspn(host, has_brackets ? "]" : ":");
    if (size == 0 || (has_brackets && !host[size]) ||
        !copy(url->host, sizeof url->host, host, size)) {
        return "the address has no valid host";
    }
    const char *rest = host + size + has_brackets;
    url->port = url->is_secure ? 443 : 80;
    if (*rest && (*rest != ':' || !read_port(rest + 1, &url->port))) {
        return "the address's port must be from 1 to 65535";
    }
    return NULL;
}
