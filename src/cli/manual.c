#include "cli/manual.h"

#include "base/files.h"

static void run_manual(cli_call *call) {
    static const char *const readers[] = {"man", "bash", "zsh", "fish"};
    static void (*const writers[])(ens_buffer *) = {cli_write_man_page, cli_write_bash_completion,
                                                    cli_write_zsh_completion,
                                                    cli_write_fish_completion};
    size_t reader = 0;
    if (!cli_choice(call, "--for", readers, ENS_COUNT(readers), &reader)) return;
    const char *output = cli_value(call, "-o");
    ens_buffer text = {0};
    writers[reader](output ? &text : &call->out);
    if (text.failed) {
        ens_report_out_of_memory(&call->report);
    } else if (output) {
        ens_file_save(NULL, output, text.bytes, text.size, &call->report);
    }
    ens_buffer_free(&text);
}

const cli_command cli_manual = {
    .name = "manual",
    .operands = "",
    .summary = "Print the man page, or completions for a shell.",
    .details = "An installed Ensemble has them in place already.",
    .example = "manual --for fish -o ~/.config/fish/completions/ensemble.fish",
    .options =
        (const cli_option[]){
            {"--for", "READER", .help = "man (the default), bash, zsh or fish",
             .choices = "man bash zsh fish"},
            {"-o", "OUT", .help = "the file to write; standard output by default"},
            {0},
        },
    .run = run_manual,
};
