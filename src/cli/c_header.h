/* `ensemble schema --c`. It is part of the command, so no game links it. */
#ifndef ENS_CLI_C_HEADER_H
#define ENS_CLI_C_HEADER_H

#include "base/buffer.h"

/* Appends a C header with a struct and a decoder for each feature that a level loaded by `desc`
 * would get; its path need not exist. False if the project file has errors or is past the limit, or
 * if memory runs out. */
bool c_write_header(const ens_load_desc *desc, ens_buffer *text, ens_report *report);

#endif
