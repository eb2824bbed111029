/* The editor in a page: our presets, and the page's files. */
#include "ensemble/editor.h"
#include "base/text.h"
#include "loading.h"

#include <stdlib.h>

typedef struct web_editor {
    web_loading loading;
    ens_editor *editor;
    ens_page *page;
} web_editor;

/* The options are those of loading.h, "state" for the state folder, and "panels", which may be
 * "scene". NULL after a problem. */
ENS_EXPORTED web_editor *web_editor_make(const char *options);
ENS_EXPORTED ens_page *web_editor_page(const web_editor *host);
ENS_EXPORTED void web_editor_free(web_editor *host);

/* The page says that the files have changed once they are here. */
static bool fetch_libraries(void *user, const ens_level *level, ens_report *report) {
    (void)user;
    (void)report;
    web_ask_for_libraries(level);
    return true;
}

web_editor *web_editor_make(const char *options) {
    ens_report report = {0};
    web_editor *host = calloc(1, sizeof *host);
    if (host && web_read_options(options, &host->loading, &report)) {
        const ens_json *given = &host->loading.options->root;
        ens_editor_desc desc = {.load = host->loading.desc,
                                .state_folder = ens_get_string(given, "state", NULL),
                                .fetch = fetch_libraries};
        desc.panels_in_scene = ens_same(ens_get_string(given, "panels", NULL), "scene");
        host->editor = ens_editor_make(&desc, &report);
    }
    if (host && host->editor) host->page = ens_page_make(ens_editor_app(host->editor));
    ens_page_tell(&report);
    if (host && host->page) return host;
    web_editor_free(host);
    return NULL;
}

ens_page *web_editor_page(const web_editor *host) {
    return host->page;
}

void web_editor_free(web_editor *host) {
    if (!host) return;
    ens_page_free(host->page);
    ens_editor_free(host->editor);
    ens_json_free(host->loading.options);
    free(host);
}
