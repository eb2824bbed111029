#include "cli/cli.h"

#include "format/diff.h"
#include "json/entries.h"

typedef struct diff_printer {
    cli_call *call;
    ens_json_writer writer;
    ens_buffer sentence;
    size_t count;
} diff_printer;

/* Two long numbers that are one double would else read the same. */
static void write_version(diff_printer *printer, const char *key, const ens_json *value,
                          ens_slice digits) {
    bool is_long = digits.size > 0 && ens_json_is(value, ENS_JSON_NUMBER);
    const char *text =
        is_long ? ens_arena_text(&printer->call->arena, digits.at, digits.size) : NULL;
    if (text) {
        ens_write_raw(&printer->writer, key, text);
    } else if (value) {
        ens_write_value(&printer->writer, key, value);
    }
}

static void print_difference(void *user, const ens_difference *difference) {
    static const char *const kinds[] = {"added", "removed", "changed", "renamed", "reordered"};
    diff_printer *printer = user;
    printer->count++;
    ens_buffer_truncate(&printer->sentence, 0);
    ens_describe_difference(difference, &printer->sentence);
    if (!printer->call->wants_json) {
        cli_say(printer->call, "%s", ens_buffer_text(&printer->sentence));
        return;
    }
    ens_json_writer *writer = &printer->writer;
    ens_write_object(writer, NULL);
    ens_write_string(writer, "kind", kinds[difference->kind]);
    ens_write_string(writer, "list", difference->list);
    ens_write_string(writer, "id", difference->id);
    ens_write_string(writer, "field", difference->field);
    if (difference->kind != ENS_DIFF_REORDERED) {
        write_version(printer, "before", difference->before, difference->digits[0]);
        write_version(printer, "after", difference->after, difference->digits[1]);
    }
    ens_write_string(writer, "message", ens_buffer_text(&printer->sentence));
    ens_write_object_end(writer);
}

static void print_differences(cli_call *call, const ens_json_doc *a, const ens_json_doc *b) {
    diff_printer printer = {.call = call, .writer = cli_json(call)};
    if (call->wants_json) {
        ens_write_object(&printer.writer, NULL);
        ens_write_array(&printer.writer, "changes");
    }
    call->out.failed |= !ens_diff(a, b, &(ens_diff_visitor){print_difference, .user = &printer});
    call->out.failed |= printer.sentence.failed;
    ens_buffer_free(&printer.sentence);
    ens_slice first = {a->text.bytes, a->text.size}, second = {b->text.bytes, b->text.size};
    if (call->wants_json) {
        ens_write_array_end(&printer.writer);
        cli_write_problems(&printer.writer, &call->report);
        ens_write_object_end(&printer.writer);
    } else if (!ens_same_comments(first, second)) {
        cli_say(call, "comments changed");
    } else if (printer.count == 0 && !ens_slices_equal(first, second)) {
        cli_say(call, "only the layout changed");
    }
}

static void run_diff(cli_call *call) {
    cli_progress(call, "comparing %s with %s", call->operands[0], call->operands[1]);
    ens_json_doc *a = ens_json_load(NULL, call->operands[0], &call->report);
    ens_json_doc *b = ens_json_load(NULL, call->operands[1], &call->report);
    if (a && b) print_differences(call, a, b);
    ens_json_free(a);
    ens_json_free(b);
}

const cli_command cli_diff = {
    .name = "diff",
    .operands = "A B",
    .summary = "Say what changed from one file to another, by id.",
    .details =
        "It prints a line a change, such as \"crane moved 2 m\", and nothing for equal files.\n"
        "The status is 0 either way. Content is not checked, and no kit is read.",
    .example = "diff old.json level.json",
    .options =
        (const cli_option[]){
            {"--json", .help = "print {\"changes\": [...], \"problems\": [...]}"},
            {0},
        },
    .run = run_diff,
};
