#include "json/problems.h"

const char *ens_severity_name(ens_severity severity) {
    return severity == ENS_ERROR ? "error" : "warning";
}

void ens_write_problems(ens_json_writer *writer, const char *key, const ens_report *report) {
    ens_write_array(writer, key);
    for (size_t i = 0; i < report->count; i++) {
        const ens_problem *problem = &report->problems[i];
        ens_write_object(writer, NULL);
        ens_write_string(writer, "severity", ens_severity_name(problem->severity));
        ens_write_string(writer, "code", problem->code);
        ens_write_string(writer, "message", problem->message);
        ens_write_string(writer, "path", problem->path);
        ens_write_string(writer, "file", problem->file);
        ens_write_number(writer, "line", problem->line);
        ens_write_number(writer, "column", problem->column);
        ens_write_object_end(writer);
    }
    ens_write_array_end(writer);
}
