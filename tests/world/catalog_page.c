#include "world/catalog_page.h"

#include "base/number.h"
#include "world/components.h"

static const char introduction[] =
    "# Components\n\n"
    "<!-- Generated from src/world/components.c. See \"Changing a component\" in world.md. -->\n\n"
    "Every [world](world.md) has these. `ensemble world catalog` prints them as JSON, and\n"
    "[`components.h`](../include/ensemble/components.h) has their structs. A value holds every "
    "field\n"
    "and no other, and nothing that is not finite. Lengths are metres, angles are radians, and "
    "the\n"
    "length of a string is in UTF-16 code units.\n\n";

static const char metadata[] =
    "\nThe last four columns are for a program that shares a world between players. A snapshot "
    "holds\n"
    "every component, whatever they say.\n\n"
    "| Metadata | Says | Values |\n|---|---|---|\n"
    "| `persistence` | whether it outlasts the players' visit | `durable`, `transient` |\n"
    "| `visibility` | who is told of it | `all`, `owner`, `local` (nobody else) |\n"
    "| `authority` | who may write it | `host`, `owner` (or the host, where there is none), "
    "`server` |\n"
    "| `prediction` | what the others do between updates | `held`, `interpolated`, `predicted` |\n";

static void write_range(ens_buffer *page, const char *before, const ens_field *field) {
    ens_buffer_format(page, "%s %s to %s", before, ens_number(field->min).text,
                      ens_number(field->max).text);
}

static void write_type(ens_buffer *page, const ens_field *field) {
    switch (field->type) {
    case ENS_FIELD_BOOL: ens_buffer_add_string(page, "true or false"); break;
    case ENS_FIELD_NUMBER: write_range(page, "a number from", field); break;
    case ENS_FIELD_UINT32: write_range(page, "a whole number from", field); break;
    case ENS_FIELD_UINT64:
        ens_buffer_add_string(page, "a uint64, as a string of digits with no leading zero");
        break;
    case ENS_FIELD_VEC3: write_range(page, "`[x, y, z]`, each from", field); break;
    case ENS_FIELD_QUAT:
        ens_buffer_add_string(page, "`[x, y, z, w]`, whose norm is within 1e-6 of one");
        break;
    case ENS_FIELD_CHOICE:
        for (size_t i = 0; i < field->choices.count; i++) {
            if (i > 0) ens_buffer_add_string(page, i + 1 < field->choices.count ? ", " : " or ");
            ens_buffer_format(page, "`%s`", field->choices.items[i]);
        }
        break;
    case ENS_FIELD_STRING: write_range(page, "a string of length", field); break;
    case ENS_FIELD_LIST:
        ens_buffer_format(page, "a list of up to %s", ens_number(field->max).text);
        if (!ens_record_is_bare(&field->item)) break;
        ens_buffer_add_string(page, ", each ");
        write_type(page, field->item.fields);
        break;
    case ENS_FIELD_TYPES: break;
    }
}

static void write_rows(ens_buffer *page, const char *list, const ens_record *record) {
    for (size_t i = 0; !ens_record_is_bare(record) && i < record->field_count; i++) {
        const ens_field *field = &record->fields[i];
        ens_buffer_format(page, "| `%s%s%s` | ", list, *list ? "[]." : "", field->name);
        write_type(page, field);
        ens_buffer_format(page, " | %s%s|\n", field->about ? field->about : "",
                          field->about ? " " : "");
        write_rows(page, field->name, &field->item);
    }
}

void write_catalog_page(ens_world *world, ens_buffer *page) {
    static const char *const persistences[] = {"durable", "transient"};
    static const char *const visibilities[] = {"all", "owner", "local"};
    static const char *const authorities[] = {"host", "owner", "server"};
    static const char *const predictions[] = {"held", "interpolated", "predicted"};
    const ens_descriptor *first = ens_component_descriptors() + 1;
    const ens_descriptor *end = ens_component_descriptors() + ENS_FIRST_OWN_COMPONENT;
    ens_buffer_format(page, "%sThe catalog's fingerprint is\n`%s`.\n\n", introduction,
                      ens_catalog_fingerprint(world));
    ens_buffer_add_string(page, "| Component | Version | Persistence | Visibility | Authority | "
                                "Prediction |\n|---|---|---|---|---|---|\n");
    for (const ens_descriptor *d = first; d < end; d++) {
        ens_buffer_format(page, "| `%s` | %u | %s | %s | %s | %s |\n", d->name,
                          (unsigned)d->version, persistences[d->persistence],
                          visibilities[d->visibility], authorities[d->authority],
                          predictions[d->prediction]);
    }
    ens_buffer_add_string(page, metadata);
    for (const ens_descriptor *d = first; d < end; d++) {
        ens_buffer_format(page, "\n## %s\n\n%s\n\n| Field | Is | |\n|---|---|---|\n", d->name,
                          d->about);
        write_rows(page, "", &d->value);
    }
}
