#include "cli/web.h"

#include "base/disk.h"
#include "base/path.h"
#include "cli/system.h"

/* It is the same for every level, so no text of a user's is ever part of a page. */
const char cli_start_page[] =
    "<!doctype html>\n"
    "<html lang=\"en\">\n"
    "<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<title>Ensemble</title>\n"
    "<link rel=\"icon\" href=\"data:,\">\n"
    "<script type=\"module\" src=\"ensemble/lib/start.js\"></script>\n"
    "<body>This page needs JavaScript, and a web server: it cannot run from a file.</body>\n"
    "</html>\n";

static bool is_package(ens_arena *arena, const char *folder) {
    const char *script = folder ? ens_path_join(arena, folder, "lib/start.js") : NULL;
    ens_file_info info;
    return script && ens_file_stat(NULL, script, &info) == ENS_IO_OK;
}

const char *cli_find_web_package(cli_call *call) {
    /* From build/ensemble, from the program of a preset, and from an installed one. */
    static const char *const places[] = {"web/package", "../web/package", "../share/ensemble/web"};
    const char *named = ens_variable(&call->arena, "ENSEMBLE_WEB");
    if (named) {
        if (is_package(&call->arena, named)) return named;
        ens_report_error(&call->report, "missing-package", named,
                         "ENSEMBLE_WEB names this folder, and it is not the web package; "
                         "\"./dev web\" builds that in build/web/package");
        return NULL;
    }
    char program[ENS_MAX_PATH];
    bool is_known = cli_program_path(program);
    const char *beside = is_known ? ens_path_folder(&call->arena, program) : NULL;
    for (size_t i = 0; beside && i < ENS_COUNT(places); i++) {
        const char *folder = ens_path_join(&call->arena, beside, places[i]);
        if (is_package(&call->arena, folder)) return folder;
    }
    ens_report_error(&call->report, "missing-package", NULL,
                     "the web package is not built: run \"./dev web\" in Ensemble's folder, or set "
                     "ENSEMBLE_WEB to a copy of it");
    return NULL;
}

void cli_write_load_options(ens_json_writer *writer, const ens_load_desc *load) {
    ens_write_string(writer, "level", load->path);
    ens_write_string(writer, "project", load->project);
    ens_write_object(writer, "libraries");
    for (size_t i = 0; i < load->library_count; i++) {
        ens_write_string(writer, load->libraries[i].name, load->libraries[i].url);
    }
    ens_write_object_end(writer);
    ens_write_array(writer, "presets");
    for (size_t i = 0; i < load->preset_count; i++) {
        if (load->presets[i].use == ENS_PRESET_ALWAYS)
            ens_write_string(writer, NULL, load->presets[i].name);
    }
    ens_write_array_end(writer);
}
