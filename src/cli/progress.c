/* A line on the terminal during long work. A thread keeps it alive, so that the libraries need no
 * progress callbacks. */
#define _POSIX_C_SOURCE 200809L

#include "cli/cli.h"

#include "base/text.h"
#include "cli/system.h"

#include <pthread.h>
#include <stdio.h>
#include <time.h>

enum { BEATS_A_SECOND = 5, WIDEST_LABEL = 64 };

typedef struct cli_progress {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t ended;
    bool has_ended;
    ens_buffer label;
} cli_progress_line;

static void wait_a_beat(cli_progress_line *line) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += 1000000000 / BEATS_A_SECOND;
    until.tv_sec += until.tv_nsec / 1000000000;
    until.tv_nsec %= 1000000000;
    pthread_cond_timedwait(&line->ended, &line->lock, &until);
}

static void *keep_line(void *line_pointer) {
    cli_progress_line *line = line_pointer;
    pthread_mutex_lock(&line->lock);
    int beats = 0;
    for (; !line->has_ended; beats++) {
        if (beats >= BEATS_A_SECOND) {
            cli_print_error("\r\033[K%c %s (%d s)", "|/-\\"[beats % 4],
                            ens_buffer_text(&line->label), beats / BEATS_A_SECOND);
        }
        wait_a_beat(line);
    }
    if (beats > BEATS_A_SECOND) cli_print_error("\r\033[K");
    pthread_mutex_unlock(&line->lock);
    return NULL;
}

static cli_progress_line *start_line(cli_call *call) {
    cli_progress_line *line = ENS_NEW(&call->arena, cli_progress_line, 1);
    if (!line) return NULL;
    pthread_mutex_init(&line->lock, NULL);
    pthread_cond_init(&line->ended, NULL);
    return pthread_create(&line->thread, NULL, keep_line, line) == 0 ? line : NULL;
}

void cli_progress(cli_call *call, const char *format, ...) {
    if (!call->progress && cli_has_terminal()) call->progress = start_line(call);
    cli_progress_line *line = call->progress;
    if (!line) return;
    char label[WIDEST_LABEL + 1];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(label, sizeof label, format, arguments);
    va_end(arguments);
    if (length < 0) return;
    pthread_mutex_lock(&line->lock);
    ens_buffer_truncate(&line->label, 0);
    ens_buffer_add_printable(&line->label, label,
                             length < WIDEST_LABEL ? (size_t)length : WIDEST_LABEL);
    pthread_mutex_unlock(&line->lock);
}

void cli_progress_end(cli_call *call) {
    cli_progress_line *line = call->progress;
    if (!line) return;
    pthread_mutex_lock(&line->lock);
    line->has_ended = true;
    pthread_cond_signal(&line->ended);
    pthread_mutex_unlock(&line->lock);
    pthread_join(line->thread, NULL);
    pthread_cond_destroy(&line->ended);
    pthread_mutex_destroy(&line->lock);
    ens_buffer_free(&line->label);
    call->progress = NULL;
}
