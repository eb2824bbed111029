#include "world/descriptor.h"

#include "base/number.h"
#include "base/report.h"
#include "base/text.h"

#include <math.h>

#define QUATERNION_TOLERANCE 1e-6

static size_t utf16_length(const char *text) {
    size_t length = 0;
    for (; *text; text++) {
        if (ens_utf8_continues(*text)) continue;
        length += ((unsigned char)*text & 0xF8) == 0xF0 ? 2 : 1;
    }
    return length;
}

bool ens_check_id(const char *id, ens_report *report) {
    size_t length = id ? utf16_length(id) : 0;
    if (length >= 1 && length <= ENS_MAX_ID_LENGTH) return true;
    return ens_report_error(report, "invalid-value", NULL,
                            "an id must be 1 to %d UTF-16 code units long, and this one is %zu",
                            ENS_MAX_ID_LENGTH, length);
}

typedef struct subject {
    const char *component;
    const ens_field *field;
    ens_report *report;
} subject;

static bool check_range(const subject *of, const char *measure, double value, double min,
                        double max) {
    if (value >= min && value <= max) return true;
    return ens_report_error(of->report, "invalid-value", NULL,
                            "%s%s.%s must be from %s to %s, and is %s", measure, of->component,
                            of->field->name, ens_number(min).text, ens_number(max).text,
                            isfinite(value) ? ens_number(value).text : "not finite");
}

static bool check_record(const char *component, const ens_record *record, const char *value,
                         ens_report *report);

static bool check_list(const subject *of, const ens_list *list) {
    const ens_record *item = &of->field->item;
    if (!check_range(of, "the length of ", (double)list->count, 0, of->field->max)) return false;
    for (size_t i = 0; i < list->count; i++) {
        const char *value = (const char *)list->items + i * item->size;
        if (!check_record(of->component, item, value, of->report)) return false;
    }
    return true;
}

static bool check_field(const subject *of, const void *value) {
    double min = of->field->min, max = of->field->max;
    switch (of->field->type) {
    case ENS_FIELD_BOOL: return true;
    case ENS_FIELD_NUMBER: return check_range(of, "", *(const double *)value, min, max);
    case ENS_FIELD_VEC3: {
        const ens_vec3 *v = value;
        return check_range(of, "", v->x, min, max) && check_range(of, "", v->y, min, max) &&
               check_range(of, "", v->z, min, max);
    }
    case ENS_FIELD_QUAT: {
        const ens_quat *q = value;
        double norm = sqrt(q->x * q->x + q->y * q->y + q->z * q->z + q->w * q->w);
        return check_range(of, "the norm of ", norm, 1 - QUATERNION_TOLERANCE,
                           1 + QUATERNION_TOLERANCE);
    }
    case ENS_FIELD_CHOICE:
        return check_range(of, "", *(const uint32_t *)value, 0,
                           (double)of->field->choices.count - 1);
    case ENS_FIELD_STRING: {
        const char *text = *(const char *const *)value;
        if (text) return check_range(of, "the length of ", (double)utf16_length(text), min, max);
        return ens_report_error(of->report, "invalid-value", NULL, "%s.%s is missing",
                                of->component, of->field->name);
    }
    case ENS_FIELD_LIST: return check_list(of, value);
    }
    return false;
}

static bool check_record(const char *component, const ens_record *record, const char *value,
                         ens_report *report) {
    for (size_t i = 0; i < record->field_count; i++) {
        subject of = {component, &record->fields[i], report};
        if (!check_field(&of, value + of.field->offset)) return false;
    }
    return true;
}

bool ens_check_value(const ens_descriptor *descriptor, const void *value, ens_report *report) {
    if (value) return check_record(descriptor->name, &descriptor->value, value, report);
    return ens_report_error(report, "invalid-value", NULL, "%s has no value", descriptor->name);
}
