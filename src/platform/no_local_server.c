#include "platform/local_server.h"

#include "base/report.h"

ens_local_server *ens_local_server_open(const ens_local_server_desc *desc, ens_report *report) {
    (void)desc;
    ens_report_error(report, "missing-library", NULL,
                     "this build has no server: it was made without libwebsockets");
    return NULL;
}

void ens_local_server_close(ens_local_server *server) {
    (void)server;
}

const char *ens_local_server_address(const ens_local_server *server) {
    (void)server;
    return "";
}

void ens_local_server_run(ens_local_server *server) {
    (void)server;
}

void ens_local_server_stop(ens_local_server *server) {
    (void)server;
}
