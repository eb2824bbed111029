/* Prints the results of the data contracts, as the diagnostics page offers them for download.
 * Run it in web/contracts. With --renew, it writes checkpoint.json and digests.json there anew. */
#include "../../web/wasm/contracts.h"

#include "base/files.h"
#include "base/sha256.h"
#include "base/text.h"
#include "json/writer.h"

#include <stdio.h>

int main(int count, char **words) {
    bool renews = count > 1 && ens_same(words[1], "--renew");
    const ens_env disk = {0};
    ens_report report = {0};
    if (renews) web_renew_checkpoint(&disk, &report);

    ens_buffer digests = {0};
    ens_json_writer writer = {.out = &digests, .open_levels = 1};
    ens_write_object(&writer, NULL);
    for (size_t i = 0; web_contract_name(i); i++) {
        ens_buffer result = {0};
        web_run_contract(i, &disk, &result, &report);
        if (!renews) fputs(ens_buffer_text(&result), stdout);
        ens_digest digest = ens_sha256_of(ens_buffer_text(&result), result.size);
        ens_write_string(&writer, web_contract_name(i), digest.hex);
        ens_buffer_free(&result);
    }
    ens_write_object_end(&writer);
    ens_buffer_add_char(&digests, '\n');
    if (renews && report.count == 0 && !digests.failed) {
        ens_file_save(&disk, "digests.json", digests.bytes, digests.size, &report);
    }
    ens_buffer_free(&digests);

    for (size_t i = 0; i < report.count; i++) fprintf(stderr, "%s\n", report.problems[i].summary);
    int status = report.count > 0;
    ens_report_free(&report);
    return status;
}
