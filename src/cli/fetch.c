#include "cli/cli.h"

#include "base/text.h"
#include "format/level.h"
#include "platform/fetch.h"

enum { MAX_TIMEOUT_SECONDS = 3600 };

typedef struct fetch_job {
    cli_call *call;
    const ens_env *env;
    ens_download_options options;
    const char *current;    /* the name of the library that is coming down */
    ens_json_writer writer; /* used with --json */
} fetch_job;

static void show_progress(void *user, uint64_t done, uint64_t total) {
    const fetch_job *job = user;
    unsigned long long kilobytes = done / 1000;
    if (total == 0 || done > total) {
        cli_progress(job->call, "fetching %s: %llu kB", job->current, kilobytes);
    } else {
        cli_progress(job->call, "fetching %s: %llu kB, %d%%", job->current, kilobytes,
                     (int)(100 * done / total));
    }
}

static void fetch_library(fetch_job *job, const ens_library *library) {
    cli_call *call = job->call;
    size_t size = 0;
    job->current = library->name;
    if (library->path) {
        size = ens_fetch_model(job->env, library->url, library->path, job->options, &call->report);
    } else {
        ens_report_error(&call->report, "cannot-write", library->url,
                         "there is no cache folder to keep it in: set XDG_CACHE_HOME");
    }

    if (call->wants_json) {
        ens_write_object(&job->writer, NULL);
        ens_write_string(&job->writer, "name", library->name);
        ens_write_string(&job->writer, "url", library->url);
        ens_write_string(&job->writer, "path", library->path);
        ens_write_bool(&job->writer, "fetched", size > 0);
        ens_write_object_end(&job->writer);
    } else if (size > 0) {
        cli_say(call, "%s: %zu kB in %s", library->name, (size + 999) / 1000, library->path);
    }
}

/* Returns how many addresses there were. Libraries that share one share a download. */
static size_t fetch_libraries(fetch_job *job, const ens_content *content) {
    ens_map seen = {0};
    for (size_t i = 0; i < content->libraries.count; i++) {
        const ens_library *library = &content->libraries.items[i];
        if (!library->url || !ens_starts_with_nocase(library->url, "https://")) continue;
        if (ens_map_get(&seen, library->url) != ENS_NONE) continue;
        if (!ens_map_put(&seen, library->url, 0)) {
            ens_report_out_of_memory(&job->call->report);
            break;
        }
        fetch_library(job, library);
    }
    size_t count = seen.count;
    ens_map_free(&seen);
    return count;
}

bool cli_fetch_level(void *user, const ens_level *level, ens_report *report) {
    /* A call of its own, so that nothing of this is printed when the editor ends. */
    (void)user;
    cli_call inner = {0};
    fetch_job job = {.call = &inner, .env = &level->desc.env};
    fetch_libraries(&job, level->content);
    bool is_whole = inner.report.errors == 0;
    ens_report_append(report, &inner.report);
    ens_report_free(&inner.report);
    ens_buffer_free(&inner.out);
    return is_whole;
}

/* Whether a problem of the level means that a library cannot even be asked for. */
static bool hinders_fetching(const ens_problem *problem) {
    static const char *const codes[] = {
        "no-library-name",
        "no-library-url",
        "duplicate-library",
        "insecure-library-url",
        "cannot-read",
        "unsupported-library-url",
        "syntax",
    };
    for (size_t i = 0; i < ENS_COUNT(codes); i++) {
        if (ens_same(problem->code, codes[i])) return true;
    }
    return ens_same(problem->code, "bad-field") && ens_starts_with(problem->path, "/libraries");
}

/* The rest of a level's problems are for `check`; many will be gone once its libraries are here. */
static ens_level *load_for_fetching(cli_call *call, ens_load_desc *desc) {
    if (!cli_load_desc(call, call->operands[0], desc)) return NULL;
    desc->models = (ens_model_loader){0};
    ens_report found = {0};
    ens_level *level = ens_load(desc, &found);
    if (!level) ens_report_append(&call->report, &found);
    for (size_t i = 0; level && i < found.count; i++) {
        if (hinders_fetching(&found.problems[i])) ens_report_add(&call->report, &found.problems[i]);
    }
    ens_report_free(&found);
    return level;
}

static void run_fetch(cli_call *call) {
    double timeout = 0;
    if (!cli_number(call, "--timeout", &timeout)) return;
    if (cli_has(call, "--timeout") && (timeout < 1 || timeout > MAX_TIMEOUT_SECONDS)) {
        cli_wrong_call(call, "--timeout takes 1 to %d seconds", MAX_TIMEOUT_SECONDS);
        return;
    }
    ens_load_desc desc;
    ens_level *level = load_for_fetching(call, &desc);
    if (!level) return;

    fetch_job job = {.call = call, .env = &desc.env, .writer = cli_json(call)};
    job.options = (ens_download_options){
        .stall_seconds = (int)timeout, .progress = show_progress, .user = &job};
    if (call->wants_json) {
        ens_write_object(&job.writer, NULL);
        ens_write_array(&job.writer, "libraries");
    }
    size_t count = fetch_libraries(&job, level->content);
    if (call->wants_json) {
        ens_write_array_end(&job.writer);
        cli_write_problems(&job.writer, &call->report);
        ens_write_object_end(&job.writer);
    } else if (count == 0) {
        cli_say(call, "%s has no https libraries", call->operands[0]);
    }
    ens_unload(level);
}

const cli_command cli_fetch = {
    .name = "fetch",
    .operands = "FILE",
    .summary = "Download a level's https libraries into the cache.",
    .details = "Only this and the editor's Download button fetch anything. A download, with the\n"
               "buffers and textures that it names, replaces the cached copy only if it is whole\n"
               "and is a model. The cache is ensemble/ in XDG_CACHE_HOME. SSL_CERT_FILE names\n"
               "other certificates to trust.",
    .example = "fetch level.json",
    .options =
        (const cli_option[]){
            {"--timeout", "SECONDS", .help = "give up on a silent server (default 30)"},
            {"--json", .help = "print {\"libraries\": [...], \"problems\": [...]}"},
            {0},
        },
    .shared_options = CLI_READS,
    .run = run_fetch,
};
