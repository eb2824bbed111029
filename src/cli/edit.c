/* A host of the editor: our presets, the disk, and a desktop window. */
#include "cli/cli.h"

#include "cli/examples.h"
#include "cli/web.h"
#include "ensemble/editor.h"
#include "ensemble/platform.h"

#include <stdlib.h>

const char *cli_state_folder(cli_call *call) {
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    if (state && state[0] == '/') return ens_arena_format(&call->arena, "%s/ensemble", state);
    if (home && home[0]) return ens_arena_format(&call->arena, "%s/.local/state/ensemble", home);
    return NULL;
}

static void run_edit(cli_call *call) {
    const char *path = call->operand_count > 0 ? call->operands[0] : NULL;
    ens_editor_desc desc = {.state_folder = cli_state_folder(call), .fetch = cli_fetch_level};
    static const char *const presentations[] = {"window", "scene"};
    size_t presentation = 0;
    if (!cli_choice(call, "--panels", presentations, ENS_COUNT(presentations), &presentation) ||
        !cli_load_desc(call, path, &desc.load)) {
        return;
    }
    if (cli_has(call, "--browser")) {
        cli_edit_in_browser(call, desc.load);
        return;
    }
    if (cli_has(call, "--port")) {
        cli_wrong_call(call, "--port needs --browser");
        return;
    }
    desc.panels_in_scene = presentation == 1;
    desc.examples = cli_examples(call, desc.state_folder, !path);
    ens_editor *editor = ens_editor_make(&desc, &call->report);
    if (editor) ens_run_window(ens_editor_app(editor), NULL, &call->report);
    ens_editor_free(editor);
}

const cli_command cli_edit = {
    .name = "edit",
    .operands = "[FILE]",
    .summary = "Open the editor.",
    .details = "With no FILE it opens on its start page, and a FILE that does not exist yet is a\n"
               "new level. F1 lists the shortcuts. Its layout and unsaved edits are kept in\n"
               "ensemble/ in XDG_STATE_HOME. ENSEMBLE_SCALE=2 draws everything twice as large.",
    .example = "edit level.json",
    .options =
        (const cli_option[]){
            {"--panels", "window|scene", .choices = "window scene",
             .help = "Panels around the view, which is the default, or on boards in it."},
            {"--browser", .help = "Serve it to a browser, with only the project's folder."},
            {"--port", "N", .help = "For that; 7421 by default, if it is free. 0 picks one."},
            {0},
        },
    .shared_options = CLI_READS,
    .run = run_edit,
};
