/* The words of a call, and --help. */
#include "cli/cli.h"

#include "base/files.h"
#include "base/number.h"
#include "base/text.h"

#include <string.h>

static const struct shared_option {
    unsigned group;
    cli_option option;
} shared_options[] = {
    {CLI_BUILDS, {"--at", "X,Y,Z", .help = "where the level's origin stands"}},
    {CLI_BUILDS, {"--rot", "X,Y,Z", .help = "how it is turned, in degrees"}},
    {CLI_BUILDS, {"--scale", "S", .help = "how it is scaled"}},
    {CLI_BUILDS,
     {"--on", "FILE", .help = "an ensemble whose ground, water and meshes it lands on"}},
    {CLI_BUILDS, {"--preview", .help = "also build the pieces of its preview"}},
    {CLI_READS, {"--library", "NAME=PATH", .help = "replace or add a library; may be repeated"}},
    {CLI_REGISTRY,
     {"--preset", "NAME", .help = "add a preset: scene, interactive or combat",
      .choices = "scene interactive combat"}},
    {CLI_REGISTRY, {"--project", "FILE", .help = "use this project file, not the nearest one"}},
    {CLI_READS, {"--root", "DIR", .help = "read nothing outside this folder"}},
    {0, {"--help", NULL, .help = "show this"}},
};

const cli_option *cli_option_at(const cli_command *command, size_t index) {
    for (const cli_option *option = command->options; option && option->name; option++) {
        if (index-- == 0) return option;
    }
    for (size_t i = 0; i < ENS_COUNT(shared_options); i++) {
        unsigned group = shared_options[i].group;
        if ((command->shared_options & group) != group) continue;
        if (index-- == 0) return &shared_options[i].option;
    }
    return NULL;
}

static void show_help(cli_call *call) {
    const cli_command *command = call->command;
    ens_buffer *out = &call->out;
    const cli_option *option;
    ens_buffer_format(out, "Usage: ensemble %s%s%s", command->name, command->operands[0] ? " " : "",
                      command->operands);
    for (size_t i = 0; (option = cli_option_at(command, i)); i++) {
        if (option->is_required) ens_buffer_format(out, " %s %s", option->name, option->value);
    }
    ens_buffer_format(out, " [options]\n\n%s\n", command->summary);
    if (command->details) ens_buffer_format(out, "\n%s\n", command->details);
    ens_buffer_add_string(out, "\nOptions:\n");
    for (size_t i = 0; (option = cli_option_at(command, i)); i++) {
        int width = 22 - (int)strlen(option->name);
        cli_say(call, "  %s %-*s %s", option->name, width, option->value ? option->value : "",
                option->help);
    }
    ens_buffer_format(out, "\nExample:\n  ensemble %s\n", command->example);
}

bool cli_wrong_call(cli_call *call, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = ens_arena_vformat(&call->arena, format, arguments);
    va_end(arguments);
    return ens_report_error(&call->report, "wrong-call", NULL, "%s", message ? message : format);
}

static const cli_option *find_option(cli_call *call, const char *name) {
    if (ens_same(name, "--output") || ens_same(name, "--out")) name = "-o";
    ens_suggestion nearest = {.wanted = name};
    const cli_option *option;
    for (size_t i = 0; (option = cli_option_at(call->command, i)); i++) {
        if (ens_same(option->name, name)) return option;
        ens_suggest(&nearest, option->name);
    }
    const char *command = call->command->name;
    if (nearest.best) {
        cli_wrong_call(call, "%s has no option %s; did you mean %s?", command, name, nearest.best);
    } else {
        cli_wrong_call(call, "%s has no option %s; see \"ensemble %s --help\"", command, name,
                       command);
    }
    return NULL;
}

/* Returns how many words it took, or 0 after a problem. */
static int parse_option(cli_call *call, const char *word, const char *next) {
    size_t length = strcspn(word, "=");
    const char *name = ens_arena_text(&call->arena, word, length);
    const cli_option *option = name ? find_option(call, name) : NULL;
    if (!option) return 0;
    const char *value = word[length] ? word + length + 1 : NULL;
    if (value && !option->value) return cli_wrong_call(call, "%s takes no value", name);
    bool takes_next = option->value && !value;
    if (takes_next && !next) {
        return cli_wrong_call(call, "%s needs a value: %s %s", name, name, option->value);
    }
    call->given[call->given_count++] = (cli_given){option->name, takes_next ? next : value};
    return takes_next ? 2 : 1;
}

static bool check_whole_call(cli_call *call) {
    const cli_command *command = call->command;
    size_t most = command->operands[0] ? 1 : 0;
    for (const char *at = command->operands; *at; at++) most += *at == ' ';
    size_t least = strchr(command->operands, '[') ? most - 1 : most;
    if (call->operand_count < least) {
        return cli_wrong_call(call, "%s needs %s, as in: ensemble %s", command->name,
                              command->operands, command->example);
    }
    if (call->operand_count > most && !strstr(command->operands, "...")) {
        return cli_wrong_call(call, "\"%s\" is one word too many; try: ensemble %s",
                              call->operands[most], command->example);
    }
    for (const cli_option *option = command->options; option && option->name; option++) {
        if (!option->is_required || cli_has(call, option->name)) continue;
        return cli_wrong_call(call, "%s needs %s %s", command->name, option->name, option->value);
    }
    return true;
}

bool cli_parse(cli_call *call, int count, char **words) {
    call->operands = ENS_NEW(&call->arena, const char *, (size_t)count);
    call->given = ENS_NEW(&call->arena, cli_given, (size_t)count);
    if (call->arena.failed) return false;
    bool takes_options = true;
    for (int i = 0, taken = 1; i < count; i += taken) {
        const char *word = words[i];
        taken = 1;
        if (!takes_options || word[0] != '-' || !word[1]) {
            call->operands[call->operand_count++] = word;
        } else if (ens_same(word, "--")) {
            takes_options = false;
        } else if (ens_same(word, "--json") && strchr(call->command->name, ' ')) {
            continue; /* a subcommand has it anyway */
        } else if (ens_same(word, "--help") || ens_same(word, "-h")) {
            show_help(call);
            return false;
        } else {
            taken = parse_option(call, word, i + 1 < count ? words[i + 1] : NULL);
            if (taken == 0) return false;
        }
    }
    return check_whole_call(call);
}

bool cli_has(const cli_call *call, const char *option) {
    for (size_t i = 0; i < call->given_count; i++) {
        if (ens_same(call->given[i].name, option)) return true;
    }
    return false;
}

const char *cli_value(const cli_call *call, const char *option) {
    for (size_t i = call->given_count; i-- > 0;) {
        if (ens_same(call->given[i].name, option)) return call->given[i].value;
    }
    return NULL;
}

bool cli_number(cli_call *call, const char *option, double *number) {
    const char *text = cli_value(call, option);
    return !text || ens_parse_number(text, number) ||
           cli_wrong_call(call, "%s needs a number such as 1.5, not \"%s\"", option, text);
}

bool cli_vec3(cli_call *call, const char *option, ens_vec3 *vector) {
    const char *text = cli_value(call, option), *at = text;
    if (!text) return true;
    double v[3];
    for (size_t i = 0; i < 3; i++) {
        size_t length = strcspn(at, ",");
        const char *part = ens_arena_text(&call->arena, at, length);
        if (!part || !ens_parse_number(part, &v[i]) || at[length] != (i < 2 ? ',' : '\0')) {
            return cli_wrong_call(call, "%s needs three numbers such as 10,0,-2.5, not \"%s\"",
                                  option, text);
        }
        at += length + 1;
    }
    *vector = (ens_vec3){v[0], v[1], v[2]};
    return true;
}

bool cli_choice(cli_call *call, const char *option, const char *const *choices, size_t count,
                size_t *chosen) {
    const char *text = cli_value(call, option);
    return !text || cli_choose(call, option, text, choices, count, chosen);
}

bool cli_choose(cli_call *call, const char *option, const char *text, const char *const *choices,
                size_t count, size_t *chosen) {
    for (size_t i = 0; i < count; i++) {
        if (!ens_same(choices[i], text)) continue;
        *chosen = i;
        return true;
    }
    ens_buffer list = {0};
    for (size_t i = 0; i < count; i++) {
        if (i > 0) ens_buffer_add_string(&list, i + 1 < count ? ", " : " or ");
        ens_buffer_add_string(&list, choices[i]);
    }
    cli_wrong_call(call, "%s must be %s, not \"%s\"", option, ens_buffer_text(&list), text);
    ens_buffer_free(&list);
    return false;
}

bool cli_spares(cli_call *call, const char *option, ens_string_list sources) {
    const char *output = cli_value(call, option);
    if (!output || !ens_file_is_among(NULL, output, sources)) return true;
    return cli_wrong_call(call, "%s names %s, which the result is made from", option, output);
}
