/* Adding problems to a report. Every function takes a NULL report. */
#ifndef ENS_BASE_REPORT_H
#define ENS_BASE_REPORT_H

#include "base/memory.h"

/* Copies the problem and writes its summary. NULL strings become "". */
void ens_report_add(ens_report *report, const ens_problem *problem);

/* A problem with a whole file, or with no file if that is NULL. For a place in a JSON text, see
 * ens_json_report. ens_report_error returns false, so that it can end a function that fails. */
bool ens_report_error(ens_report *report, const char *code, const char *file, const char *format,
                      ...) ENS_PRINTF(4, 5);
void ens_report_warning(ens_report *report, const char *code, const char *file, const char *format,
                        ...) ENS_PRINTF(4, 5);

/* Adds "out-of-memory", once. Returns false. */
bool ens_report_out_of_memory(ens_report *report);

/* False for one whose message was so long that adding it again might cut it further. */
bool ens_problem_copies_exactly(const ens_problem *problem);

/* Copies every problem of `from`. */
void ens_report_append(ens_report *report, const ens_report *from);

#endif
