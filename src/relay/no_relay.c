/* In place of the relay, where a library that it needs is switched off. */
#include "ensemble/relay.h"

#include "base/report.h"

ens_relay *ens_relay_open(ens_live *live, const ens_relay_desc *desc, ens_report *report) {
    (void)live;
    (void)desc;
    ens_report_error(report, "missing-library", NULL,
                     "this build has no relay, which needs libwebsockets and SQLite "
                     "(ENSEMBLE_WITH_WEBSOCKETS, ENSEMBLE_WITH_SQLITE)");
    return NULL;
}

const char *ens_relay_address(const ens_relay *relay) {
    (void)relay;
    return "";
}

bool ens_relay_serve(ens_relay *relay, ens_report *report) {
    (void)relay;
    (void)report;
    return false;
}

void ens_relay_stop(ens_relay *relay) {
    (void)relay;
}

void ens_relay_close(ens_relay *relay) {
    (void)relay;
}
