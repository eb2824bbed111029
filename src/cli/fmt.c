#include "cli/cli.h"

#include "base/files.h"
#include "json/layout.h"

/* Whether the texts differ, and if so from which offset on. */
static bool find_difference(const ens_buffer *a, const ens_buffer *b, size_t *offset) {
    size_t at = 0;
    while (at < a->size && at < b->size && a->bytes[at] == b->bytes[at]) at++;
    *offset = at;
    return at < a->size || at < b->size;
}

static void save_layout(cli_call *call, const ens_json_doc *doc, const ens_buffer *text) {
    ens_buffer bytes = {0};
    ens_encode_text(doc->encoding, text->bytes, text->size, &bytes);
    if (bytes.failed) {
        ens_report_out_of_memory(&call->report);
    } else if (bytes.size > ENS_MAX_FILE_SIZE || text->size > ENS_MAX_FILE_SIZE) {
        ens_report_error(&call->report, "limit-exceeded", doc->file, "cannot lay the file out: %s",
                         "it would grow past the limit of 512 MiB");
    } else if (ens_file_save(NULL, doc->file, bytes.bytes, bytes.size, &call->report) &&
               !call->wants_json) {
        cli_say(call, "%s: laid out", doc->file);
    }
    ens_buffer_free(&bytes);
}

static void format_file(cli_call *call, const char *path) {
    size_t errors_before = call->report.errors, offset;
    ens_json_doc *doc = ens_json_load(NULL, path, &call->report);
    ens_buffer text = {0};
    if (doc && call->report.errors == errors_before) ens_json_lay_out(doc, &text);
    if (text.failed) {
        ens_report_out_of_memory(&call->report);
    } else if (doc && text.size > 0 && find_difference(&doc->text, &text, &offset)) {
        if (cli_has(call, "--check")) {
            const char *message = "the layout differs from here on; \"ensemble fmt\" mends it";
            ens_json_report_at(doc, &call->report, offset,
                               (ens_problem){.code = "not-formatted", .message = message});
        } else {
            save_layout(call, doc, &text);
        }
    }
    ens_buffer_free(&text);
    ens_json_free(doc);
}

static void run_fmt(cli_call *call) {
    for (size_t i = 0; i < call->operand_count; i++) {
        cli_progress(call, "laying out %s", call->operands[i]);
        format_file(call, call->operands[i]);
    }
}

const cli_command cli_fmt = {
    .name = "fmt",
    .operands = "FILE...",
    .summary = "Lay files out: a line a field, and a line a piece where it fits.",
    .details = "Comments, values, the encoding and line ends stay as they are. A file that would\n"
               "not change is not written.",
    .example = "fmt level.json",
    .options =
        (const cli_option[]){
            {"--check", .help = "write nothing, and fail if a file would change"},
            {"--json", .help = "print {\"problems\": [...]}"},
            {0},
        },
    .run = run_fmt,
};
