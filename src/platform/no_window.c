/* In place of window.c, in a build without SDL2. */
#include "base/report.h"
#include "ensemble/platform.h"

bool ens_run_window(ens_app app, const ens_window_desc *desc, ens_report *report) {
    (void)app, (void)desc;
    return ens_report_error(report, "no-display", NULL,
                            "this build has no windows; build it with SDL2's header (libsdl2-dev)");
}
