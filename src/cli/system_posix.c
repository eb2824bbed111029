#define _DEFAULT_SOURCE

#include "cli/system.h"

#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

extern char **environ;

int main(int count, char **words) {
    /* A file-size limit should fail the write, which cleans up, and not end the program. */
    signal(SIGXFSZ, SIG_IGN);
    return cli_main(count, words);
}

bool cli_system_has(ens_report *report, const cli_command *command) {
    (void)report, (void)command;
    return true;
}

bool cli_write_output(const char *bytes, size_t size) {
    return fwrite(bytes, 1, size, stdout) == size && fflush(stdout) == 0;
}

void cli_print_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
}

bool cli_has_terminal(void) {
    return isatty(STDERR_FILENO);
}

bool cli_without_interruption(bool (*work)(void *user), void *user) {
    sigset_t interruptions, before;
    sigemptyset(&interruptions);
    sigaddset(&interruptions, SIGINT);
    sigaddset(&interruptions, SIGTERM);
    sigaddset(&interruptions, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &interruptions, &before);
    bool result = work(user);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return result;
}

bool cli_random_bytes(unsigned char *bytes, size_t size) {
    return getentropy(bytes, size) == 0;
}

bool cli_program_path(char path[ENS_MAX_PATH]) {
    return ens_file_resolve(NULL, "/proc/self/exe", path) == ENS_IO_OK;
}

bool cli_add_shell_word(ens_buffer *out, const char *path) {
    static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
                                "_-+./";
    bool needs_quotes = path[strspn(path, plain)] != '\0';
    if (path[0] == '-') ens_buffer_add_string(out, "./");
    if (needs_quotes) ens_buffer_add_char(out, '\'');
    for (const char *at = path; *at; at++) {
        if (*at == '\'') ens_buffer_add_string(out, "'\\'");
        ens_buffer_add_char(out, *at);
    }
    if (needs_quotes) ens_buffer_add_char(out, '\'');
    return true;
}

/* The browser is in a group of its own, so that Ctrl+C here does not end it. */
void cli_open_in_browser(const char *address) {
    const char *x11 = getenv("DISPLAY"), *wayland = getenv("WAYLAND_DISPLAY");
    posix_spawnattr_t manner;
    if (!((x11 && x11[0]) || (wayland && wayland[0])) || posix_spawnattr_init(&manner) != 0) return;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_setsigmask(&manner, &none);
    posix_spawnattr_setflags(&manner, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    char *words[] = {"xdg-open", (char *)address, NULL};
    pid_t child;
    posix_spawnp(&child, words[0], NULL, &manner, words, environ);
    posix_spawnattr_destroy(&manner);
}
