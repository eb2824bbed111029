#define _CRT_RAND_S

#include "cli/system.h"

#ifdef _WIN32

#include "base/text.h"

#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* No shell of Windows expands levels\*.json, so the C library is asked to. */
int _dowildcard = -1;

static char *to_utf8(ens_arena *arena, const wchar_t *wide) {
    int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = ens_arena_alloc(arena, (size_t)size, 1);
    if (text) WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    return text;
}

int wmain(int count, wchar_t **wide_words);

int wmain(int count, wchar_t **wide_words) {
    /* Or else each LF would become CRLF, and the bytes would differ from other systems'. */
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode = 0;
    bool has_console = GetConsoleMode(console, &mode);
    if (has_console) SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);

    ens_arena arena = {0};
    char **words = ENS_NEW(&arena, char *, (size_t)count + 1);
    for (int i = 0; words && i < count; i++) words[i] = to_utf8(&arena, wide_words[i]);
    int status = arena.failed ? 1 : cli_main(count, words);
    ens_arena_free(&arena);
    if (has_console) SetConsoleMode(console, mode);
    return status;
}

bool cli_system_has(ens_report *report, const cli_command *command) {
    if (command == &cli_edit || command == &cli_play || command == &cli_render) {
        return ens_report_error(report, "no-graphics", NULL,
                                "%s needs graphics, which Ensemble for Windows lacks; \"ensemble "
                                "web\" writes a site that shows, walks or edits a level",
                                command->name);
    }
    if (command == &cli_fetch || command == &cli_relay) {
        return ens_report_error(report, "no-network", NULL,
                                "%s needs a network, which Ensemble for Windows does not use",
                                command->name);
    }
    return true;
}

/* A console reads bytes in its own code page, so it is given UTF-16, in whole characters. */
static bool write_to_console(HANDLE console, const char *bytes, size_t size) {
    enum { MOST_AT_ONCE = 4096, LONGEST_CHARACTER = 4 };
    while (size > 0) {
        size_t count = size < MOST_AT_ONCE ? size : MOST_AT_ONCE;
        while (count < size && count > MOST_AT_ONCE - LONGEST_CHARACTER &&
               ens_utf8_continues(bytes[count])) {
            count--;
        }
        wchar_t wide[MOST_AT_ONCE];
        int length = MultiByteToWideChar(CP_UTF8, 0, bytes, (int)count, wide, MOST_AT_ONCE);
        DWORD written;
        if (!WriteConsoleW(console, wide, (DWORD)length, &written, NULL)) return false;
        bytes += count;
        size -= count;
    }
    return true;
}

static bool write_text(FILE *stream, DWORD which, const char *bytes, size_t size) {
    HANDLE handle = GetStdHandle(which);
    DWORD mode;
    if (GetConsoleMode(handle, &mode)) return write_to_console(handle, bytes, size);
    return fwrite(bytes, 1, size, stream) == size && fflush(stream) == 0;
}

bool cli_write_output(const char *bytes, size_t size) {
    return write_text(stdout, STD_OUTPUT_HANDLE, bytes, size);
}

void cli_print_error(const char *format, ...) {
    ens_buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    ens_buffer_vformat(&text, format, arguments);
    va_end(arguments);
    const char *shown = text.failed ? "ensemble: out of memory\n" : ens_buffer_text(&text);
    write_text(stderr, STD_ERROR_HANDLE, shown, strlen(shown));
    ens_buffer_free(&text);
}

/* The console of Windows before 10 refuses that mode. */
bool cli_has_terminal(void) {
    DWORD mode;
    return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) &&
           (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

static BOOL WINAPI ignore_interruption(DWORD event) {
    return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
}

bool cli_without_interruption(bool (*work)(void *user), void *user) {
    SetConsoleCtrlHandler(ignore_interruption, TRUE);
    bool result = work(user);
    SetConsoleCtrlHandler(ignore_interruption, FALSE);
    return result;
}

bool cli_random_bytes(unsigned char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        unsigned number;
        if (rand_s(&number) != 0) return false;
        bytes[i] = (unsigned char)number;
    }
    return true;
}

bool cli_program_path(char path[ENS_MAX_PATH]) {
    wchar_t wide[ENS_MAX_PATH];
    char name[ENS_MAX_PATH];
    DWORD length = GetModuleFileNameW(NULL, wide, ENS_MAX_PATH);
    return length > 0 && length < ENS_MAX_PATH &&
           WideCharToMultiByte(CP_UTF8, 0, wide, -1, name, ENS_MAX_PATH, NULL, NULL) > 0 &&
           ens_file_resolve(NULL, name, path) == ENS_IO_OK;
}

/* Both cmd and PowerShell take double quotes, and no name of a file has one in it. Each
 * expands some signs even there. */
bool cli_add_shell_word(ens_buffer *out, const char *path) {
    static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
                                "_-+./\\:";
    const char *quote = path[strspn(path, plain)] ? "\"" : "";
    ens_buffer_format(out, "%s%s%s%s", quote, path[0] == '-' ? "./" : "", path, quote);
    return !strpbrk(path, "$%`");
}

/* Nothing is served here: see cli_system_has. */
void cli_open_in_browser(const char *address) {
    (void)address;
}

#endif
