/* The data contracts in a worker, on the page's files. */
#include "base/sha256.h"
#include "contracts.h"
#include "json/writer.h"
#include "platform/page/page.h"

/* {"name", "text", "digest"}, for the caller to free; NULL past the last, or if memory runs out.
 * The page is told of any problems. */
ENS_EXPORTED char *web_diagnose(size_t index);

char *web_diagnose(size_t index) {
    if (!web_contract_name(index)) return NULL;
    ens_env env = ens_page_env();
    ens_report report = {0};
    ens_buffer result = {0}, answer = {0};
    web_run_contract(index, &env, &result, &report);
    ens_page_tell(&report);

    ens_json_writer writer = {.out = &answer};
    ens_write_object(&writer, NULL);
    ens_write_string(&writer, "name", web_contract_name(index));
    ens_write_string(&writer, "text", ens_buffer_text(&result));
    ens_write_string(&writer, "digest", ens_sha256_of(ens_buffer_text(&result), result.size).hex);
    ens_write_object_end(&writer);
    ens_buffer_free(&result);
    if (answer.failed) ens_buffer_free(&answer);
    return answer.bytes;
}
