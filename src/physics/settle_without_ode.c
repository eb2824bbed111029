#include "base/report.h"
#include "physics/settle.h"

bool ens_can_settle(void) {
    return false;
}

bool ens_settle_bodies(const ens_allocator *alloc, const ens_settle_desc *desc, bool *is_still,
                       ens_report *report) {
    (void)alloc, (void)desc;
    *is_still = false;
    return ens_report_error(report, "no-physics", NULL,
                            "settling needs the library ODE, which this build was made without");
}
