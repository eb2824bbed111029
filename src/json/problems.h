/* Problems as JSON, the same from the command and in a page. */
#ifndef ENS_JSON_PROBLEMS_H
#define ENS_JSON_PROBLEMS_H

#include "json/writer.h"

const char *ens_severity_name(ens_severity severity);
void ens_write_problems(ens_json_writer *writer, const char *key, const ens_report *report);

#endif
