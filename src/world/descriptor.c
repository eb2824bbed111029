#include "world/descriptor.h"

#include "base/number.h"
#include "base/report.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

#define QUATERNION_TOLERANCE 1e-6
#define NOT_TEXT SIZE_MAX

ens_field_layout ens_layout_of_field(ens_field_type type) {
#define CELLS(count, cell)                                                                         \
    { count, sizeof(cell), _Alignof(cell) }
    static const ens_field_layout layouts[ENS_FIELD_TYPES] = {
        [ENS_FIELD_BOOL] = CELLS(1, bool),       [ENS_FIELD_NUMBER] = CELLS(1, double),
        [ENS_FIELD_UINT32] = CELLS(1, uint32_t), [ENS_FIELD_UINT64] = CELLS(1, uint64_t),
        [ENS_FIELD_VEC3] = CELLS(3, double),     [ENS_FIELD_QUAT] = CELLS(4, double),
        [ENS_FIELD_CHOICE] = CELLS(1, uint32_t), [ENS_FIELD_STRING] = CELLS(1, const char *),
        [ENS_FIELD_LIST] = CELLS(1, ens_list),
    };
#undef CELLS
    return layouts[type];
}

/* NOT_TEXT for bytes that JSON could not hold. */
static size_t utf16_length(const char *text) {
    size_t length = 0, size = text ? strlen(text) : 0;
    for (size_t at = 0; at < size; length++) {
        uint32_t code_point = (unsigned char)text[at];
        size_t bytes = code_point < 0x80 ? 1 : ens_utf8_decode(text + at, size - at, &code_point);
        if (bytes == 0 && ens_starts_with(text + at, "\xC0\x80")) bytes = 2;
        if (bytes == 0) return NOT_TEXT;
        if (bytes == 4) length++;
        at += bytes;
    }
    return length;
}

static int rank_of(char byte) {
    int value = (unsigned char)byte;
    if (value == 0xC0) return 1;
    return value == 0 ? 0 : value + 1;
}

int ens_compare_ids(const char *a, const char *b) {
    for (; *a && *a == *b; a++) b++;
    return rank_of(*a) - rank_of(*b);
}

bool ens_check_id(const char *id, ens_report *report) {
    size_t length = utf16_length(id);
    if (length >= 1 && length <= ENS_MAX_ID_LENGTH) return true;
    if (length == NOT_TEXT) {
        return ens_report_error(report, "invalid-value", NULL, "an id must be UTF-8");
    }
    return ens_report_error(report, "invalid-value", NULL,
                            "an id must be 1 to %d UTF-16 code units long, and this one is %zu",
                            ENS_MAX_ID_LENGTH, length);
}

typedef struct subject {
    const char *component, *field;
    ens_report *report;
} subject;

static bool refuse_range(const subject *of, const char *measure, double value, double min,
                         double max) {
    return ens_report_error(of->report, "invalid-value", NULL,
                            "%s%s.%s must be from %s to %s, and is %s", measure, of->component,
                            of->field, ens_number(min).text, ens_number(max).text,
                            isfinite(value) ? ens_number(value).text : "not finite");
}

static inline bool check_range(const subject *of, const char *measure, double value, double min,
                               double max) {
    return (value >= min && value <= max) || refuse_range(of, measure, value, min, max);
}

static bool check_record(subject of, const ens_record *record, const char *value);

static bool check_list(const subject *of, const ens_field *field, const ens_list *list) {
    if (!check_range(of, "the length of ", (double)list->count, 0, field->max)) return false;
    if (list->count > 0 && !list->items) {
        return ens_report_error(of->report, "invalid-value", NULL, "%s.%s has a count and no items",
                                of->component, of->field);
    }
    for (size_t i = 0; i < list->count; i++) {
        const char *value = (const char *)list->items + i * field->item.size;
        if (!check_record(*of, &field->item, value)) return false;
    }
    return true;
}

static bool check_string(const subject *of, const ens_field *field, const char *text) {
    size_t length = utf16_length(text);
    if (length == NOT_TEXT) {
        return ens_report_error(of->report, "invalid-value", NULL, "%s.%s must be UTF-8",
                                of->component, of->field);
    }
    const char *measure = field->name ? "the length of " : "the length of each of ";
    return check_range(of, measure, (double)length, field->min, field->max);
}

static bool check_field(const subject *of, const ens_field *field, const void *value) {
    double min = field->min, max = field->max;
    switch (field->type) {
    case ENS_FIELD_BOOL:
    case ENS_FIELD_UINT64: return true;
    case ENS_FIELD_NUMBER: return check_range(of, "", *(const double *)value, min, max);
    case ENS_FIELD_UINT32: return check_range(of, "", *(const uint32_t *)value, min, max);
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
        return check_range(of, "", *(const uint32_t *)value, 0, (double)field->choices.count - 1);
    case ENS_FIELD_STRING: return check_string(of, field, *(const char *const *)value);
    case ENS_FIELD_LIST: return check_list(of, field, value);
    case ENS_FIELD_TYPES: break;
    }
    return false;
}

static bool check_record(subject of, const ens_record *record, const char *value) {
    for (size_t i = 0; i < record->field_count; i++) {
        const ens_field *field = &record->fields[i];
        if (field->name) of.field = field->name;
        if (!check_field(&of, field, value + field->offset)) return false;
    }
    return true;
}

bool ens_check_field(const char *component, const ens_field *field, const void *value,
                     ens_report *report) {
    return check_field(&(subject){component, field->name, report}, field, value);
}

bool ens_check_value(const ens_descriptor *descriptor, const void *value, ens_report *report) {
    if (!value && descriptor->value.field_count > 0) {
        return ens_report_error(report, "invalid-value", NULL, "%s has no value", descriptor->name);
    }
    return check_record((subject){descriptor->name, "", report}, &descriptor->value, value);
}
