/* The editor of a build that lacks the renderer or the widgets' fonts. */
#include "ensemble/editor.h"

#include "base/report.h"

ens_editor *ens_editor_make(const ens_editor_desc *desc, ens_report *report) {
    (void)desc;
    ens_report_error(report, "no-editor", NULL,
                     "this build has no editor: it needs the renderer, stb, the font Inter and "
                     "Material Design Icons");
    return NULL;
}

void ens_editor_free(ens_editor *editor) {
    (void)editor;
}

static bool refuse_to_start(void *user, const ens_services *services, ens_report *report) {
    (void)user;
    (void)services;
    (void)report;
    return false;
}

ens_app ens_editor_app(ens_editor *editor) {
    return (ens_app){.start = refuse_to_start, .user = editor};
}
