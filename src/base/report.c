#include "base/report.h"

#include "base/text.h"

#include <string.h>

enum { LONGEST_MESSAGE = 1000, MESSAGE_END_KEPT = 200 };

static const char *or_empty(const char *text) {
    return text ? text : "";
}

static void add_printable_string(ens_buffer *block, const char *text) {
    ens_buffer_add_printable(block, text, strlen(text));
}

/* A message quotes what the user wrote, which can be of any length; its middle is dropped. */
static void add_message(ens_buffer *block, const char *message) {
    size_t length = strlen(message);
    if (length > LONGEST_MESSAGE) {
        size_t head = LONGEST_MESSAGE - MESSAGE_END_KEPT, tail = length - MESSAGE_END_KEPT;
        while (head > 0 && ens_utf8_continues(message[head])) head--;
        while (ens_utf8_continues(message[tail])) tail++;
        ens_buffer_add_printable(block, message, head);
        ens_buffer_add_string(block, "...");
        message += tail;
    }
    add_printable_string(block, message);
}

static void add_summary(ens_buffer *block, const ens_problem *problem) {
    if (problem->file && problem->file[0]) {
        add_printable_string(block, problem->file);
        if (problem->line > 0) ens_buffer_format(block, ":%d:%d", problem->line, problem->column);
        ens_buffer_add_string(block, ": ");
    }
    ens_buffer_add_string(block, problem->severity == ENS_ERROR ? "error: " : "warning: ");
    add_message(block, or_empty(problem->message));
    ens_buffer_add_string(block, " [");
    add_printable_string(block, or_empty(problem->code));
    ens_buffer_add_char(block, ']');
}

static const char *after(const char *text) {
    return text + strlen(text) + 1;
}

/* A problem's strings lie in one block, which `code` points to. */
static bool store_problem(ens_report *report, const ens_problem *problem) {
    ens_buffer block = {.alloc = report->alloc};
    const char *plain[] = {problem->code, problem->file, problem->path, problem->fix};
    for (size_t i = 0; i < ENS_COUNT(plain); i++) {
        ens_buffer_add(&block, or_empty(plain[i]), strlen(or_empty(plain[i])) + 1);
    }
    add_printable_string(&block, or_empty(problem->excerpt));
    ens_buffer_add_char(&block, '\0');
    add_message(&block, or_empty(problem->message));
    ens_buffer_add_char(&block, '\0');
    add_summary(&block, problem);
    bool has_room = report->count < report->capacity ||
                    ens_array_grow(&report->alloc, &report->problems, &report->capacity,
                                   report->count + 1, sizeof(ens_problem));
    if (block.failed || !has_room) {
        ens_buffer_free(&block);
        return false;
    }
    ens_problem copy = *problem;
    copy.code = block.bytes;
    copy.file = after(copy.code);
    copy.path = after(copy.file);
    copy.fix = problem->fix ? after(copy.path) : NULL;
    copy.excerpt = after(after(copy.path));
    copy.message = after(copy.excerpt);
    copy.summary = after(copy.message);
    report->problems[report->count++] = copy;
    return true;
}

bool ens_report_out_of_memory(ens_report *report) {
    if (!report || report->out_of_memory) return false;
    report->out_of_memory = true;
    report->errors++;
    store_problem(report, &(ens_problem){.code = "out-of-memory", .message = "out of memory"});
    return false;
}

void ens_report_add(ens_report *report, const ens_problem *problem) {
    if (!report) return;
    if (ens_same(problem->code, "out-of-memory") || !store_problem(report, problem)) {
        ens_report_out_of_memory(report);
    } else if (problem->severity == ENS_ERROR) {
        report->errors++;
    }
}

ENS_PRINTF(3, 0)
static void add_formatted(ens_report *report, ens_problem problem, const char *format,
                          va_list arguments) {
    if (!report) return;
    ens_buffer message = {.alloc = report->alloc};
    ens_buffer_vformat(&message, format, arguments);
    problem.message = message.bytes;
    if (message.failed) {
        ens_report_out_of_memory(report);
    } else {
        ens_report_add(report, &problem);
    }
    ens_buffer_free(&message);
}

bool ens_report_error(ens_report *report, const char *code, const char *file, const char *format,
                      ...) {
    va_list arguments;
    va_start(arguments, format);
    add_formatted(report, (ens_problem){.severity = ENS_ERROR, .code = code, .file = file}, format,
                  arguments);
    va_end(arguments);
    return false;
}

void ens_report_warning(ens_report *report, const char *code, const char *file, const char *format,
                        ...) {
    va_list arguments;
    va_start(arguments, format);
    add_formatted(report, (ens_problem){.severity = ENS_WARNING, .code = code, .file = file},
                  format, arguments);
    va_end(arguments);
}

bool ens_problem_copies_exactly(const ens_problem *problem) {
    return strlen(problem->message) <= LONGEST_MESSAGE;
}

void ens_report_append(ens_report *report, const ens_report *from) {
    for (size_t i = 0; i < from->count; i++) ens_report_add(report, &from->problems[i]);
    if (from->out_of_memory) ens_report_out_of_memory(report);
}

void ens_report_free(ens_report *report) {
    if (!report) return;
    for (size_t i = 0; i < report->count; i++) {
        ens_free(&report->alloc, (void *)report->problems[i].code);
    }
    ens_free(&report->alloc, report->problems);
    *report = (ens_report){.alloc = report->alloc};
}
