/* Descriptors as JSON: the form that the manifest has, and that games register. */
#ifndef ENS_WORLD_DESCRIPTOR_JSON_H
#define ENS_WORLD_DESCRIPTOR_JSON_H

#include "world/value_json.h"

enum { ENS_MAX_CHOICES = 256, ENS_MAX_LIST_ITEMS = 65536, ENS_MAX_STRING_LENGTH = 65536 };

/* The descriptor then lies in the document. Its fields are laid out as a C compiler would. */
bool ens_descriptor_from_json(const ens_json_source *source, const ens_json *json,
                              ens_descriptor *descriptor);

/* All that the fingerprint covers, and nothing else. */
void ens_descriptor_to_json(ens_json_writer *writer, const ens_descriptor *descriptor);

#endif
