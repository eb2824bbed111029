/* Completions for three shells. A group is a command with subcommands, or NULL for the top. */
#include "cli/manual.h"

#include "base/text.h"

#include <string.h>

typedef enum offer { OFFER_NOTHING, OFFER_FILES, OFFER_FOLDERS, OFFER_CHOICES } offer;

static offer offer_for_operands(const cli_command *command) {
    if (!command->operands[0]) return OFFER_NOTHING;
    return ens_same(command->operands, "DIR") ? OFFER_FOLDERS : OFFER_FILES;
}

/* By what the help calls its value. */
static offer offer_for_value(const cli_option *option) {
    if (option->choices) return OFFER_CHOICES;
    if (ens_same(option->value, "DIR")) return OFFER_FOLDERS;
    bool is_file = ens_starts_with(option->value, "OUT") || ens_same(option->value, "FILE") ||
                   ens_same(option->value, "CHECKPOINT");
    return is_file ? OFFER_FILES : OFFER_NOTHING;
}

/* For the inside of single quotes, with a backslash before each of `special`. */
static void add_quoted(ens_buffer *out, const char *text, const char *special) {
    for (; *text; text++) {
        if (strchr(special, *text)) ens_buffer_add_char(out, '\\');
        if (*text == '\'') {
            ens_buffer_add_string(out, "'\\''");
        } else {
            ens_buffer_add_char(out, *text);
        }
    }
}

/* ---- bash ---- */

static const char bash_opening[] =
    "# Written by `ensemble manual --for bash`.\n"
    "_ensemble() {\n"
    "  local word=${COMP_WORDS[COMP_CWORD]} last=${COMP_WORDS[COMP_CWORD - 1]}\n"
    "  # --view=top comes as three words.\n"
    "  [[ $last == = ]] && last=${COMP_WORDS[COMP_CWORD - 2]}\n"
    "  [[ $word == = ]] && word=\n"
    "  local before=\"${COMP_WORDS[*]:1:COMP_CWORD-1} \" options=--help choices='' paths=''\n"
    "  case $before in\n";

static const char bash_closing[] =
    "  esac\n"
    "  [[ $word == -* ]] && choices=$options paths=''\n"
    "  [[ $paths ]] && compopt -o \"$paths\"\n"
    "  # shellcheck disable=SC2207 # macOS has a bash with no mapfile\n"
    "  COMPREPLY=($(compgen -W \"$choices\" -- \"$word\"))\n"
    "}\n"
    "complete -F _ensemble ensemble\n";

static void add_bash_command(ens_buffer *out, const cli_command *command) {
    static const char *const paths[] = {"''", "default", "dirnames", "''"}; /* by offer */
    const cli_option *option;
    ens_buffer_format(out, "  '%s '*)\n    paths=%s options='", command->name,
                      paths[offer_for_operands(command)]);
    for (size_t i = 0; (option = cli_option_at(command, i)); i++) {
        ens_buffer_format(out, "%s%s", i > 0 ? " " : "", option->name);
    }
    ens_buffer_add_string(out, "'\n");
    for (size_t i = 0; (option = cli_option_at(command, i)); i++) {
        if (!option->value) continue;
        ens_buffer_format(out, "    [[ $last == %s ]] && options='' paths=%s choices='%s'\n",
                          option->name, paths[offer_for_value(option)],
                          option->choices ? option->choices : "");
    }
    ens_buffer_add_string(out, "    ;;\n");
}

static void add_bash_group(ens_buffer *out, const cli_command *group) {
    const cli_command *command;
    ens_buffer_format(out, "  '%s ') %schoices='", group ? group->name : "",
                      group ? "" : "options='--help --version' ");
    for (size_t i = 0; (command = cli_command_at(group, i)); i++) {
        ens_buffer_format(out, "%s%s", i > 0 ? " " : "", cli_last_word(command));
    }
    ens_buffer_add_string(out, "' ;;\n");
    for (size_t i = 0; (command = cli_command_at(group, i)); i++) {
        (command->subcommands ? add_bash_group : add_bash_command)(out, command);
    }
}

void cli_write_bash_completion(ens_buffer *out) {
    ens_buffer_add_string(out, bash_opening);
    add_bash_group(out, NULL);
    ens_buffer_add_string(out, bash_closing);
}

/* ---- zsh ---- */

static const char zsh_opening[] = "#compdef ensemble\n"
                                  "# Written by `ensemble manual --for zsh`.\n"
                                  "local -a commands\n"
                                  "case \"${words[2,CURRENT-1]} \" in\n";

static const char zsh_closing[] = "esac\n";

static void add_zsh_command(ens_buffer *out, const cli_command *command) {
    static const char *const actions[] = {" ", "_files", "_files -/"}; /* by offer */
    int depth = strchr(command->name, ' ') ? 2 : 1;
    ens_buffer_format(out, "'%s '*)\n  shift %d words\n  (( CURRENT -= %d ))\n  _arguments -S",
                      command->name, depth, depth);
    const cli_option *option;
    for (size_t i = 0; (option = cli_option_at(command, i)); i++) {
        bool takes_equals = option->value && option->name[1] == '-';
        ens_buffer_format(out, " \\\n    '*%s%s[", option->name, takes_equals ? "=" : "");
        add_quoted(out, option->help, "[]\\");
        ens_buffer_add_char(out, ']');
        if (option->choices) {
            ens_buffer_format(out, ":%s:(%s)", option->value, option->choices);
        } else if (option->value) {
            ens_buffer_add_char(out, ':');
            add_quoted(out, option->value, ":");
            ens_buffer_format(out, ":%s", actions[offer_for_value(option)]);
        }
        ens_buffer_add_char(out, '\'');
    }
    if (command->operands[0]) {
        ens_buffer_format(out, " \\\n    '*:%s:%s'", command->operands,
                          actions[offer_for_operands(command)]);
    }
    ens_buffer_add_string(out, "\n  ;;\n");
}

static void add_zsh_group(ens_buffer *out, const cli_command *group) {
    const cli_command *command;
    ens_buffer_format(out, "'%s ')\n  commands=(\n", group ? group->name : "");
    for (size_t i = 0; (command = cli_command_at(group, i)); i++) {
        ens_buffer_format(out, "    '%s:", cli_last_word(command));
        add_quoted(out, command->summary, "\\");
        ens_buffer_add_string(out, "'\n");
    }
    ens_buffer_add_string(out, "  )\n  _describe command commands\n  ;;\n");
    for (size_t i = 0; (command = cli_command_at(group, i)); i++) {
        (command->subcommands ? add_zsh_group : add_zsh_command)(out, command);
    }
}

void cli_write_zsh_completion(ens_buffer *out) {
    ens_buffer_add_string(out, zsh_opening);
    add_zsh_group(out, NULL);
    ens_buffer_add_string(out, zsh_closing);
}

/* ---- fish ---- */

static const char fish_opening[] = "# Written by `ensemble manual --for fish`.\n"
                                   "function __ensemble_after\n"
                                   "    set -l words (commandline -opc)\n"
                                   "    set -e words[1]\n"
                                   "    string match -q -- $argv[1] \"$words \"\n"
                                   "end\n"
                                   "complete -c ensemble -f\n";

static void end_fish_line(ens_buffer *out, const char *description) {
    ens_buffer_add_string(out, " -d '");
    add_quoted(out, description, "\\");
    ens_buffer_add_string(out, "'\n");
}

static void add_fish_command(ens_buffer *out, const cli_command *command) {
    static const char start[] = "complete -c ensemble -n '__ensemble_after \"%s *\"'";
    static const char *const offers[] = {"-f", "-F", "-f -a '(__fish_complete_directories)'", "-f"};
    ens_buffer_format(out, start, command->name);
    ens_buffer_format(out, " %s\n", offers[offer_for_operands(command)]);
    const cli_option *option;
    for (size_t i = 0; (option = cli_option_at(command, i)); i++) {
        bool is_long = option->name[1] == '-';
        ens_buffer_format(out, start, command->name);
        ens_buffer_format(out, " %s %s", is_long ? "-l" : "-s", option->name + (is_long ? 2 : 1));
        if (option->value) ens_buffer_format(out, " -r %s", offers[offer_for_value(option)]);
        if (option->choices) ens_buffer_format(out, " -a '%s'", option->choices);
        end_fish_line(out, option->help);
    }
}

static void add_fish_group(ens_buffer *out, const cli_command *group) {
    const cli_command *command;
    for (size_t i = 0; (command = cli_command_at(group, i)); i++) {
        ens_buffer_format(out, "complete -c ensemble -n '__ensemble_after \"%s \"' -a %s",
                          group ? group->name : "", cli_last_word(command));
        end_fish_line(out, command->summary);
        (command->subcommands ? add_fish_group : add_fish_command)(out, command);
    }
}

void cli_write_fish_completion(ens_buffer *out) {
    ens_buffer_add_string(out, fish_opening);
    add_fish_group(out, NULL);
}
