#include "cli/system.h"
#include "cli/world_files.h"

/* A random UUID (RFC 9562), so that authors who never meet do not pick the same. */
static const char *fresh_id(cli_call *call) {
    unsigned char bytes[16];
    if (!cli_random_bytes(bytes, sizeof bytes)) {
        ens_report_error(&call->report, "cannot-read", NULL, "the system gave no random numbers");
        return NULL;
    }
    bytes[6] = (unsigned char)((bytes[6] & 0x0F) | 0x40);
    bytes[8] = (unsigned char)((bytes[8] & 0x3F) | 0x80);
    char *id = ens_arena_string(&call->arena, "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx");
    for (size_t at = 0, digit = 0; id && id[at]; at++) {
        if (id[at] == '-') continue;
        id[at] = "0123456789abcdef"[bytes[digit / 2] >> (digit % 2 ? 0 : 4) & 15];
        digit++;
    }
    return id;
}

static void run_prepare(cli_call *call) {
    ens_world_doc_desc object = {.path = call->operands[0]};
    const char *id = fresh_id(call);
    if (id && !ens_doc_prepare_object(&object, id, &call->out, &call->report)) {
        ens_buffer_truncate(&call->out, 0);
    }
}

const cli_command cli_world_prepare = {
    .name = "world prepare",
    .operands = "OBJECT",
    .summary = "Print an object with its defaults filled in and a fresh entityId.",
    .details =
        "OBJECT is a JSON file, such as {\"model\": \"urn\", \"position\": [0, 1, 0]}. With no\n"
        "mesh and no model it is a box. The result is ready for a create operation.",
    .example = "world prepare urn.json",
    .run = run_prepare,
};
