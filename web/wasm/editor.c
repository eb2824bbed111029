/* The editor in a page: our presets, and the page's files. */
#include "ensemble/editor.h"
#include "platform/page/page.h"
#include "presets.h"

#include <stdlib.h>

typedef struct web_editor {
    ens_editor *editor;
    ens_page *page;
} web_editor;

/* `path` may be NULL, for the start page, and must outlive the editor. NULL after a problem. */
ENS_EXPORTED web_editor *web_editor_make(const char *path);
ENS_EXPORTED ens_page *web_editor_page(const web_editor *host);
ENS_EXPORTED void web_editor_free(web_editor *host);

web_editor *web_editor_make(const char *path) {
    ens_report report = {0};
    ens_editor_desc desc = {.load = web_load_desc(path)};
    web_editor *host = calloc(1, sizeof *host);
    if (host) host->editor = ens_editor_make(&desc, &report);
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
    free(host);
}
