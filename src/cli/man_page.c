#include "cli/manual.h"

static const char opening[] = ".TH ENSEMBLE 1 \"\" \"Ensemble " ENS_VERSION "\" \"User Commands\"\n"
                              ".nh\n"
                              ".ad l\n"
                              ".SH NAME\n"
                              "ensemble \\- arrange glTF models into levels\n"
                              ".SH SYNOPSIS\n"
                              ".B ensemble\n"
                              ".I COMMAND\n"
                              "\\&...\n"
                              ".br\n"
                              ".B ensemble \\-\\-version\n"
                              ".SH DESCRIPTION\n"
                              "A level is a JSON file that places glTF models.\n"
                              "This command edits, checks, draws and plays levels.\n"
                              "To begin, run\n"
                              ".B ensemble new my\\-game\n"
                              "and\n"
                              ".BR \"ensemble edit my\\-game/level.json\" .\n"
                              ".SH COMMANDS\n";

static const char closing[] =
    ".SH EXIT STATUS\n"
    ".TP\n.B 0\nFine, perhaps with warnings.\n"
    ".TP\n.B 1\nThe content has errors, or the operation was refused.\n"
    ".TP\n.B 2\nA wrong call, or a file that cannot be read or written.\n"
    ".SH ENVIRONMENT\n"
    ".TP\n.B ENSEMBLE_SCALE\nHow large windows draw their widgets, from 0.5 to 8.\n"
    ".TP\n.B ENSEMBLE_TOKEN\nThe token of a relay.\n"
    ".TP\n.B ENSEMBLE_WEB\nThe folder of the web package, in place of the installed one.\n"
    ".TP\n.B NO_COLOR\nPrints problems without colour.\n"
    ".TP\n.B XDG_CACHE_HOME\nDownloaded libraries are kept in ensemble/ there.\n"
    ".TP\n.B XDG_STATE_HOME\nUnsaved edits, the layout and quick saves are kept in ensemble/ "
    "there.\n"
    ".SH SEE ALSO\n"
    "The manual, in share/doc/ensemble.\n";

/* Lines that roff prints as they are. */
static void add_lines(ens_buffer *out, const char *text) {
    for (const char *at = text; *at; at++) {
        bool starts_line = at == text || at[-1] == '\n';
        if (starts_line && *at == '.') ens_buffer_add_string(out, "\\&");
        switch (*at) {
        case '\\': ens_buffer_add_string(out, "\\e"); break;
        case '-': ens_buffer_add_string(out, "\\-"); break;
        case '\'': ens_buffer_add_string(out, "\\(aq"); break;
        case '`': ens_buffer_add_string(out, "\\(ga"); break;
        case '~': ens_buffer_add_string(out, "\\(ti"); break;
        case '\n': ens_buffer_add_string(out, starts_line ? ".PP\n" : "\n"); break;
        default: ens_buffer_add_char(out, *at);
        }
    }
}

/* A request, and the paragraph that follows it. */
static void add_paragraph(ens_buffer *out, const char *request, const char *text) {
    ens_buffer_add_string(out, request);
    add_lines(out, text);
    ens_buffer_add_char(out, '\n');
}

static void add_option(ens_buffer *out, const cli_option *option) {
    ens_buffer_add_string(out, ".TP\n\\fB");
    add_lines(out, option->name);
    if (option->value) {
        ens_buffer_add_string(out, " \\fI");
        add_lines(out, option->value);
    }
    add_paragraph(out, option->is_required ? "\\fR (required)\n" : "\\fR\n", option->help);
}

static void add_commands(ens_buffer *out, const cli_command *group) {
    const cli_command *command;
    for (size_t i = 0; (command = cli_command_at(group, i)); i++) {
        if (command->subcommands) {
            add_commands(out, command);
            continue;
        }
        ens_buffer_add_string(out, ".SS ensemble ");
        add_lines(out, command->name);
        add_paragraph(out, command->operands[0] ? " " : "", command->operands);
        add_paragraph(out, "", command->summary);
        if (command->details) add_paragraph(out, ".PP\n", command->details);
        const cli_option *option;
        for (size_t k = 0; (option = cli_option_at(command, k)); k++) add_option(out, option);
        add_paragraph(out, ".PP\nExample: ensemble ", command->example);
    }
}

void cli_write_man_page(ens_buffer *out) {
    ens_buffer_add_string(out, opening);
    add_commands(out, NULL);
    ens_buffer_add_string(out, closing);
}
