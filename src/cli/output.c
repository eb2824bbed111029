/* What a command prints, and its exit status. */
#include "cli/cli.h"

#include "base/math.h"
#include "base/text.h"
#include "cli/system.h"
#include "json/problems.h"

#include <stdlib.h>
#include <string.h>

void cli_say(cli_call *call, const char *format, ...) {
    ens_buffer line = {0};
    va_list arguments;
    va_start(arguments, format);
    ens_buffer_vformat(&line, format, arguments);
    va_end(arguments);
    ens_buffer_add_printable(&call->out, ens_buffer_text(&line), line.size);
    ens_buffer_add_char(&call->out, '\n');
    call->out.failed |= line.failed;
    ens_buffer_free(&line);
}

const char *cli_plural(size_t count) {
    return count == 1 ? "" : "s";
}

ens_json_writer cli_json(cli_call *call) {
    return (ens_json_writer){.out = &call->out, .open_levels = 2};
}

void cli_write_problems(ens_json_writer *writer, const ens_report *report) {
    ens_write_problems(writer, "problems", report);
}

void cli_write_bounds(ens_json_writer *writer, ens_bounds bounds) {
    if (ens_bounds_is_empty(bounds)) {
        ens_write_null(writer, "bounds");
        return;
    }
    ens_write_object(writer, "bounds");
    ens_write_vec3(writer, "min", bounds.min);
    ens_write_vec3(writer, "max", bounds.max);
    ens_write_object_end(writer);
}

/* Terminals draw East Asian characters and emoji two cells wide, and combining marks in none. */
static int cells_of(uint32_t code_point) {
    static const uint32_t wide[][2] = {{0x1100, 0x115F},  {0x2E80, 0xA4CF}, {0xAC00, 0xD7A3},
                                       {0xF900, 0xFAFF},  {0xFF00, 0xFF60}, {0x1F300, 0x1FAFF},
                                       {0x20000, 0x3FFFD}};
    for (size_t i = 0; i < ENS_COUNT(wide); i++) {
        if (code_point >= wide[i][0] && code_point <= wide[i][1]) return 2;
    }
    return code_point >= 0x300 && code_point <= 0x36F ? 0 : 1;
}

static int cells_before_caret(const ens_problem *problem) {
    const char *at = problem->excerpt;
    int cells = 0;
    for (int i = 0; i < problem->caret && *at; i++) {
        uint32_t code_point = 0;
        at += ens_utf8_decode(at, strlen(at), &code_point);
        cells += cells_of(code_point);
    }
    return cells;
}

static void print_problem(const ens_problem *problem, bool in_colour) {
    const char *tint = problem->severity == ENS_ERROR ? "\033[1;31m" : "\033[1;33m";
    const char *bold = "\033[1m", *plain = "\033[0m";
    if (!in_colour) tint = bold = plain = "";
    /* The summary is "PLACE SEVERITY: MESSAGE [CODE]", and the place is already safe to print. */
    const char *severity = ens_severity_name(problem->severity);
    size_t tail = strlen(severity) + strlen(problem->message) + strlen(problem->code) + 5;
    size_t length = strlen(problem->summary), place = length > tail ? length - tail : 0;
    cli_print_error("%s%s%.*s%s%s:%s%s\n", bold, place ? "" : "ensemble: ", (int)place,
                    problem->summary, tint, severity, plain,
                    problem->summary + place + strlen(severity) + 1);
    if (!problem->excerpt[0]) return;
    cli_print_error("%5d | %s\n      | %*s%s^%s\n", problem->line, problem->excerpt,
                    cells_before_caret(problem), "", tint, plain);
}

static void print_problems(const ens_report *report) {
    const char *no_colour = getenv("NO_COLOR");
    bool in_colour =
        cli_has_terminal() && !(no_colour && no_colour[0]) && !ens_same(getenv("TERM"), "dumb");
    for (size_t i = 0; i < report->count; i++) print_problem(&report->problems[i], in_colour);
    if (report->out_of_memory && report->count == 0) cli_print_error("ensemble: out of memory\n");
}

void cli_flush_problems(cli_call *call) {
    print_problems(&call->report);
    ens_report_free(&call->report);
}

static int status_of(const cli_call *call) {
    const ens_report *report = &call->report;
    for (size_t i = 0; i < report->count; i++) {
        const char *code = report->problems[i].code;
        bool is_outside_content = ens_same(code, "wrong-call") || ens_same(code, "cannot-read") ||
                                  ens_same(code, "cannot-write");
        if (is_outside_content && report->problems[i].severity == ENS_ERROR) return 2;
    }
    return report->errors > 0 || (report->count > 0 && cli_has(call, "--strict")) ? 1 : 0;
}

int cli_finish(cli_call *call) {
    cli_progress_end(call);
    ens_buffer *out = &call->out;
    if (call->arena.failed || out->failed) {
        ens_buffer_free(out);
        ens_report_out_of_memory(&call->report);
    }
    if (!call->wants_json) {
        print_problems(&call->report);
    } else if (out->size == 0) {
        ens_json_writer writer = cli_json(call);
        ens_write_object(&writer, NULL);
        cli_write_problems(&writer, &call->report);
        ens_write_object_end(&writer);
    }
    if (out->size > 0 && out->bytes[out->size - 1] != '\n') ens_buffer_add_char(out, '\n');

    int status = status_of(call);
    if (!cli_write_output(ens_buffer_text(out), out->size)) {
        cli_print_error("ensemble: error: cannot write to standard output [cannot-write]\n");
        status = 2;
    }
    ens_buffer_free(out);
    ens_report_free(&call->report);
    ens_arena_free(&call->arena);
    return status;
}
