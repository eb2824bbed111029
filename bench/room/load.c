/* The players of the room benchmark, in C so that they leave the machine to the server.
 *
 *     bench_room PORT SERVER_PID ROOMS PLAYERS_A_ROOM SECONDS [HELLO]
 *
 * Each sends a pose 20 times a second, at its own phase, and the first of each room also writes a
 * tag once a second. A pose carries its sender and number in `supportId`. With no HELLO, the server
 * is one that needs none. It prints what it measured as JSON.
 */
#define _GNU_SOURCE

#include "../stopwatch.h"

#include <arpa/inet.h>
#include <math.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

enum { RATE = 20, WARM_SECONDS = 1, MOST_IN_A_ROOM = 64, MOST_PLAYERS = 1024, PATIENCE_MS = 60000 };

typedef struct player {
    int socket;
    char id[32], epoch[24];
    char inbox[32 << 10];
    size_t inbox_size;
    long next_from[MOST_IN_A_ROOM];
} player;

typedef struct load {
    player *players;
    long count, room_size, updates; /* the last is of each player */
    double *sent_at;                /* by turn: update * count + player */
    double *delays;
    size_t delay_count;
    long delivered, out_of_turn;
    int poller;
} load;

static _Noreturn void die(const char *reason) {
    fprintf(stderr, "bench_room: %s\n", reason);
    exit(1);
}

static void send_all(const player *from, const char *bytes, size_t size) {
    if (send(from->socket, bytes, size, MSG_NOSIGNAL) != (ssize_t)size) die("cannot send");
}

static void send_message(const player *from, const char *text) {
    static const char mask[4] = {0x12, 0x34, 0x56, 0x78};
    size_t size = strlen(text), start = size < 126 ? 2 : 4;
    char frame[1024] = {(char)0x81, (char)(0x80 | (size < 126 ? size : 126)), (char)(size >> 8),
                        (char)size};
    if (size > sizeof frame - 8) die("a message is too long");
    memcpy(frame + start, mask, 4);
    for (size_t i = 0; i < size; i++) frame[start + 4 + i] = (char)(text[i] ^ mask[i % 4]);
    send_all(from, frame, start + 4 + size);
}

static void receive(player *to) {
    size_t room = sizeof to->inbox - 1 - to->inbox_size;
    ssize_t size = recv(to->socket, to->inbox + to->inbox_size, room, 0);
    if (size <= 0) die("the server closed a connection");
    to->inbox_size += (size_t)size;
}

/* Skips what comes up to `mark`, and the mark. */
static void skip_past(player *to, const char *mark) {
    const char *found;
    while (!(found = memmem(to->inbox, to->inbox_size, mark, strlen(mark)))) {
        if (poll(&(struct pollfd){to->socket, POLLIN, 0}, 1, PATIENCE_MS) != 1) die("no answer");
        receive(to);
    }
    const char *rest = found + strlen(mark);
    to->inbox_size -= (size_t)(rest - to->inbox);
    memmove(to->inbox, rest, to->inbox_size);
}

static void on_message(load *all, player *to, const char *text) {
    const char *mark = strstr(text, "\"supportId\":\"");
    if (strstr(text, "\"type\":\"refused\"") == text + 1) die(text);
    if (strstr(text, "\"type\":\"welcome\"") == text + 1) {
        sscanf(strstr(text, "\"playerId\""), "\"playerId\":\"%31[^\"]", to->id);
        sscanf(strstr(text, "\"epoch\""), "\"epoch\":\"%23[0-9]", to->epoch);
    } else if (mark) {
        long turn = strtol(mark + strlen("\"supportId\":\""), NULL, 10);
        long sender = turn % all->count, update = turn / all->count, own = to - all->players;
        long *next = &to->next_from[sender % all->room_size];
        bool is_neighbour = sender != own && sender / all->room_size == own / all->room_size;
        if (!is_neighbour || update != *next || update >= all->updates) {
            all->out_of_turn++;
            return;
        }
        (*next)++;
        all->delivered++;
        if (update >= (long)WARM_SECONDS * RATE)
            all->delays[all->delay_count++] = milliseconds() - all->sent_at[turn];
    }
}

static void read_frames(load *all, player *to) {
    receive(to);
    size_t at = 0;
    while (at + 4 <= to->inbox_size) {
        const unsigned char *header = (const unsigned char *)to->inbox + at;
        if (header[0] != 0x81 || header[1] > 126) die("a frame is no short text");
        size_t start = at + (header[1] == 126 ? 4 : 2);
        size_t end = start + (header[1] == 126 ? (size_t)(header[2] << 8 | header[3]) : header[1]);
        if (end > to->inbox_size) break;
        char following = to->inbox[end];
        to->inbox[end] = '\0';
        on_message(all, to, to->inbox + start);
        to->inbox[end] = following;
        at = end;
    }
    to->inbox_size -= at;
    memmove(to->inbox, to->inbox + at, to->inbox_size);
}

static void listen_for(load *all, double wait_ms) {
    struct epoll_event events[64];
    struct pollfd poller = {all->poller, POLLIN, 0};
    if (wait_ms > 0) ppoll(&poller, 1, &(struct timespec){0, (long)(wait_ms * 1e6)}, NULL);
    int count = epoll_wait(all->poller, events, ENS_COUNT(events), 0);
    for (int i = 0; i < count; i++) read_frames(all, events[i].data.ptr);
}

static void join(load *all, long index, uint16_t port, const char *hello) {
    player *own = &all->players[index];
    struct sockaddr_in server = {AF_INET, htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    own->socket = socket(AF_INET, SOCK_STREAM, 0);
    if (own->socket < 0 || connect(own->socket, (struct sockaddr *)&server, sizeof server) != 0)
        die("cannot connect");
    setsockopt(own->socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    char request[256];
    snprintf(request, sizeof request,
             "GET /rooms/r%ld HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\n"
             "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
             "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n",
             index / all->room_size);
    send_all(own, request, strlen(request));
    skip_past(own, "\r\n\r\n");
    epoll_ctl(all->poller, EPOLL_CTL_ADD, own->socket, &(struct epoll_event){EPOLLIN, {own}});
    if (hello) {
        send_message(own, hello);
    } else {
        snprintf(own->id, sizeof own->id, "p-%024ld", index);
        snprintf(own->epoch, sizeof own->epoch, "1");
    }
    for (double end = milliseconds() + PATIENCE_MS; !own->id[0]; listen_for(all, 10)) {
        if (milliseconds() > end) die("no welcome");
    }
}

/* Numbers have all the digits that a simulation gives them. */
static void take_turn(load *all, long turn) {
    /* 7919 is prime, so this visits every player, with those of a room spread over the period. */
    long index = turn % all->count * 7919 % all->count, update = turn / all->count;
    const player *own = &all->players[index];
    turn = update * all->count + index;
    double angle = (double)turn * 1e-4, x = sin(angle), z = cos(angle);
    char text[768];
    snprintf(text, sizeof text,
             "{\"type\":\"write\",\"changes\":{\"%s\":{\"Transform\":{\"position\":[%.17g,0,%.17g],"
             "\"rotation\":[0,%.17g,0,%.17g],\"scale\":[1,1,1]},\"CharacterMotor\":{\"velocity\":"
             "[%.17g,0,%.17g],\"grounded\":true,\"crouched\":false,\"supportId\":\"%ld\"}}}}",
             own->id, 20 * x, 20 * z, x, z, 4 * z, -4 * x, turn);
    all->sent_at[turn] = milliseconds();
    send_message(own, text);
    if (index % all->room_size != 0 || update % RATE != index / all->room_size % RATE) return;
    snprintf(text, sizeof text,
             "{\"type\":\"write\",\"id\":%ld,\"epoch\":\"%s\",\"changes\":{\"floor\":{\"Tags\":"
             "{\"tags\":[\"%ld\"]}}}}",
             update + 1, own->epoch, update);
    send_message(own, text);
}

static double cpu_seconds(pid_t process) {
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(process, &clock) != 0 || clock_gettime(clock, &used) != 0)
        die("cannot read the server's processor time");
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

static void measure(load *all, pid_t server) {
    long turns = all->updates * all->count, wanted = turns * (all->room_size - 1);
    double start = milliseconds(), warm_cpu = 0;
    for (long turn = 0; turn < turns;) {
        double wait = start + (double)turn * 1000 / RATE / (double)all->count - milliseconds();
        if (wait > 0) {
            listen_for(all, wait);
            continue;
        }
        if (turn == (long)WARM_SECONDS * RATE * all->count) warm_cpu = cpu_seconds(server);
        take_turn(all, turn++);
    }
    for (double end = milliseconds() + PATIENCE_MS;
         all->delivered < wanted && !all->out_of_turn && milliseconds() < end;) {
        listen_for(all, 10);
    }
    double cpu = cpu_seconds(server) - warm_cpu;
    double middle = median(all->delays, all->delay_count);
    printf("{\"wanted\":%ld,\"delivered\":%ld,\"outOfTurn\":%ld,\"cpuSeconds\":%.4f,"
           "\"medianDelay\":%.3f,\"p99Delay\":%.3f}\n",
           wanted, all->delivered, all->out_of_turn, cpu, middle,
           all->delays[all->delay_count * 99 / 100]);
}

int main(int count, char **words) {
    if (count < 6) die("usage: bench_room PORT SERVER_PID ROOMS PLAYERS_A_ROOM SECONDS [HELLO]");
    long numbers[5];
    for (int i = 0; i < 5; i++) numbers[i] = strtol(words[i + 1], NULL, 10);
    long rooms = numbers[2], room_size = numbers[3], seconds = numbers[4];
    if (rooms < 1 || room_size < 2 || room_size > MOST_IN_A_ROOM ||
        rooms > MOST_PLAYERS / room_size || seconds < 1 || seconds > 600) {
        die("it takes 2 to 64 players a room, 1,024 in all, and 1 to 600 seconds");
    }
    load all = {.count = rooms * room_size,
                .room_size = room_size,
                .updates = (WARM_SECONDS + seconds) * RATE,
                .poller = epoll_create1(0)};
    size_t turns = (size_t)(all.count * all.updates);
    all.players = calloc((size_t)all.count, sizeof *all.players);
    all.sent_at = calloc(turns, sizeof(double));
    all.delays = calloc(turns * (size_t)room_size, sizeof(double));
    if (!all.players || !all.sent_at || !all.delays) die("out of memory");

    for (long i = 0; i < all.count; i++) join(&all, i, (uint16_t)numbers[0], words[6]);
    measure(&all, (pid_t)numbers[1]);
    free(all.players);
    free(all.sent_at);
    free(all.delays);
    return 0;
}
