#include "cli/world_files.h"

#include "base/files.h"

ens_world_doc *cli_read_world(cli_call *call, const char *path) {
    cli_progress(call, "Compiling %s", path);
    return ens_world_doc_load(&(ens_world_doc_desc){.path = path}, &call->report);
}

static const char *output_of(const cli_call *call) {
    return call->operands[call->operand_count - 1];
}

bool cli_output_is_new(cli_call *call) {
    ens_files disk = ens_disk_files();
    ens_file_info info;
    if (disk.info(disk.user, output_of(call), &info) != ENS_FILE_OK) return true;
    return ens_check_written(ENS_IO_EXISTS, output_of(call), &call->report);
}

bool cli_write_new(cli_call *call, const void *bytes, size_t size) {
    const char *path = output_of(call);
    cli_progress(call, "Writing %s", path);
    return ens_check_written(ens_disk_create(path, bytes, size), path, &call->report);
}

void cli_describe_world(cli_call *call, const ens_world_doc *doc) {
    ens_json_writer writer = cli_json(call);
    ens_write_object(&writer, NULL);
    ens_write_number(&writer, "format", doc->info.format);
    ens_write_number(&writer, "revision", (double)doc->info.revision);
    ens_write_string(&writer, "hash", doc->info.hash);
    ens_write_string(&writer, "fingerprint", doc->info.fingerprint);
    ens_write_string(&writer, "signature", doc->info.signature);
    ens_write_array(&writer, "assets");
    for (size_t i = 0; i < doc->model_count; i++)
        ens_write_string(&writer, NULL, doc->models[i].key);
    ens_write_array_end(&writer);
    ens_write_array(&writer, "places");
    for (size_t i = 0; i < doc->place_count; i++) {
        ens_write_object(&writer, NULL);
        ens_write_string(&writer, "id", doc->places[i].id);
        ens_write_number(&writer, "draws", (double)doc->places[i].draws);
        ens_write_number(&writer, "triangles", (double)doc->places[i].triangles);
        ens_write_object_end(&writer);
    }
    ens_write_array_end(&writer);
    ens_write_object_end(&writer);
}

void cli_write_revision(cli_call *call, const ens_world_doc *next) {
    size_t size = 0;
    const char *text = ens_world_doc_text(next, &size);
    if (cli_write_new(call, text, size)) cli_describe_world(call, next);
}
