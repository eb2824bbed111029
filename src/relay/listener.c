#define _XOPEN_SOURCE 700

#include "relay/listener.h"

#include "base/path.h"
#include "base/report.h"
#include "base/text.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* Left alone, the system would hold megabytes for each client that does not read. */
enum { SEND_BUFFER_BYTES = 128 << 10, BACKLOG = 1024 };

typedef union socket_address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} socket_address;

static bool set_option(int socket, int level, int name, int value) {
    return setsockopt(socket, level, name, &value, sizeof value) == 0;
}

static bool set_flags(int socket) {
    return fcntl(socket, F_SETFL, O_NONBLOCK) == 0 && fcntl(socket, F_SETFD, FD_CLOEXEC) == 0;
}

/* Its size, or 0 if the text is no address. */
static socklen_t parse_address(const char *text, uint16_t port, socket_address *address) {
    if (!text || ens_same(text, "localhost")) text = "127.0.0.1";
    address->v4 = (struct sockaddr_in){.sin_family = AF_INET, .sin_port = htons(port)};
    if (inet_pton(AF_INET, text, &address->v4.sin_addr) == 1) return sizeof address->v4;

    char bare[INET6_ADDRSTRLEN];
    size_t length = strlen(text);
    if (text[0] == '[' && text[length - 1] == ']' && length - 2 < sizeof bare) {
        snprintf(bare, sizeof bare, "%.*s", (int)length - 2, text + 1);
        text = bare;
    }
    address->v6 = (struct sockaddr_in6){.sin6_family = AF_INET6, .sin6_port = htons(port)};
    return inet_pton(AF_INET6, text, &address->v6.sin6_addr) == 1 ? sizeof address->v6 : 0;
}

static void name_address(ens_listener *listener, const socket_address *address) {
    char host[INET6_ADDRSTRLEN] = "";
    if (address->any.sa_family == AF_INET) {
        inet_ntop(AF_INET, &address->v4.sin_addr, host, sizeof host);
        snprintf(listener->address, sizeof listener->address, "%s:%d", host,
                 ntohs(address->v4.sin_port));
    } else {
        inet_ntop(AF_INET6, &address->v6.sin6_addr, host, sizeof host);
        snprintf(listener->address, sizeof listener->address, "[%s]:%d", host,
                 ntohs(address->v6.sin6_port));
    }
}

bool ens_listen(ens_listener *listener, const char *address, uint16_t port, ens_report *report) {
    socket_address own;
    socklen_t size = parse_address(address, port, &own);
    if (size == 0) {
        return ens_report_error(report, "cannot-listen", NULL,
                                "\"%s\" is no address, such as 127.0.0.1, 0.0.0.0 or ::", address);
    }
    int made = socket(own.any.sa_family, SOCK_STREAM, 0);
    bool listens = made >= 0 && set_flags(made) && set_option(made, SOL_SOCKET, SO_REUSEADDR, 1) &&
                   bind(made, &own.any, size) == 0 && listen(made, BACKLOG) == 0 &&
                   getsockname(made, &own.any, &size) == 0;
    int cause = errno;
    name_address(listener, &own);
    listener->socket = listens ? made : -1;
    if (listens) return true;
    if (made >= 0) close(made);
    return ens_report_error(report, "cannot-listen", NULL, "cannot listen on %s: %s",
                            listener->address, strerror(cause));
}

int ens_listener_accept(const ens_listener *listener) {
    int connection = accept(listener->socket, NULL, NULL);
    if (connection < 0) return -1;
    if (set_flags(connection) && set_option(connection, IPPROTO_TCP, TCP_NODELAY, 1) &&
        set_option(connection, SOL_SOCKET, SO_SNDBUF, SEND_BUFFER_BYTES)) {
        return connection;
    }
    close(connection);
    return -1;
}

ens_path_sight ens_peek_at_path(int connection) {
    static const char method[] = "GET ";
    char start[256]; /* enough for the longest room's path, with every character escaped */
    ssize_t size = recv(connection, start, sizeof start - 1, MSG_PEEK);
    if (size < 0 && (errno == EAGAIN || errno == EINTR)) return ENS_PATH_TO_COME;
    if (size <= 0) return ENS_PATH_OTHER;
    if ((size_t)size < strlen(method)) return ENS_PATH_TO_COME;
    start[size] = '\0';
    if (!ens_starts_with(start, method)) return ENS_PATH_OTHER;

    char *path = start + strlen(method), *end = path + strcspn(path, " ?\r\n");
    if (end == start + size && (size_t)size < sizeof start - 1) return ENS_PATH_TO_COME;
    bool is_whole = *end == ' ' || *end == '?';
    *end = '\0';
    bool has_dot = strchr(path, '.') || strstr(path, "%2e") || strstr(path, "%2E");
    return is_whole && path[0] == '/' && !has_dot ? ENS_PATH_PLAIN : ENS_PATH_OTHER;
}

void ens_hang_up(int connection) {
    struct linger no_wait = {.l_onoff = 1};
    setsockopt(connection, SOL_SOCKET, SO_LINGER, &no_wait, sizeof no_wait);
    shutdown(connection, SHUT_RDWR);
}

/* ---- Origins ---- */

bool ens_is_origin(const char *text) {
    size_t scheme = ens_url_scheme_length(text);
    const char *host = scheme ? text + scheme + strlen("://") : "";
    return ens_same(text, "*") || (host[0] && !strpbrk(host, "/?#*@ "));
}

static bool is_loopback(const char *origin) {
    static const char *const hosts[] = {"localhost", "127.0.0.1", "[::1]"};
    if (!ens_starts_with(origin, "http://") && !ens_starts_with(origin, "https://")) return false;
    const char *host = strstr(origin, "://") + strlen("://");
    for (size_t i = 0; i < ENS_COUNT(hosts); i++) {
        if (!ens_starts_with(host, hosts[i])) continue;
        const char *rest = host + strlen(hosts[i]);
        if (rest[0] == ':') rest += 1 + strspn(rest + 1, "0123456789");
        return rest[0] == '\0';
    }
    return false;
}

/* That a page's host is the one it connects to proves nothing: its name may point here. */
bool ens_is_origin_allowed(const char *origin, ens_string_list allowed) {
    for (size_t i = 0; i < allowed.count; i++) {
        if (ens_same(allowed.items[i], "*") || ens_same_nocase(allowed.items[i], origin))
            return true;
    }
    return is_loopback(origin);
}
