/* An exporter writes a model bit by bit, and a level may be checked at any moment in between. */
#include "base/report.h"
#include "base/text.h"
#include "editor/model/state.h"
#include "ensemble/kit.h"

#include <string.h>

static ens_kept_model *latest_model(const ens_workspace *workspace, const char *path) {
    for (size_t i = workspace->models.count; i-- > 0;) {
        if (ens_same(workspace->models.items[i].path, path)) return &workspace->models.items[i];
    }
    return NULL;
}

static bool open_patiently(void *user, const ens_env *env, const char *path, ens_outline *outline,
                           ens_report *report) {
    ens_workspace *workspace = user;
    ens_model_loader kit = ens_kit_loader();
    ens_kept_model fresh = {ens_intern(workspace, path), .references = 1};
    if (!fresh.path ||
        !ens_array_reserve(&workspace->env.alloc, &workspace->models, workspace->models.count + 1))
        return ens_report_out_of_memory(report);

    ens_report found = {.alloc = workspace->env.alloc};
    bool is_open = kit.open(kit.user, env, path, &fresh.outline, &found);
    ens_kept_model *last = is_open || found.out_of_memory ? NULL : latest_model(workspace, path);
    if (last) {
        last->references++;
        *outline = last->outline;
        ens_report_warning(report, "bad-model", path,
                           "it is shown as it last was, since it cannot be read now: %s",
                           found.count > 0 ? found.problems[found.count - 1].message : "");
    } else {
        ens_report_append(report, &found);
        *outline = fresh.outline;
        if (is_open) workspace->models.items[workspace->models.count++] = fresh;
    }
    ens_report_free(&found);
    return is_open || last;
}

static ens_bounds measure_kept(void *user, void *model, int32_t node) {
    (void)user;
    ens_model_loader kit = ens_kit_loader();
    return kit.measure(kit.user, model, node);
}

static void close_kept(void *user, void *model) {
    ens_workspace *workspace = user;
    ens_kept_model *kept = workspace->models.items;
    while (kept->outline.model != model) kept++;
    if (--kept->references > 0) return;
    const ens_kept_model *last = &workspace->models.items[--workspace->models.count];
    memmove(kept, kept + 1, (size_t)(last - kept) * sizeof *kept);
    ens_model_loader kit = ens_kit_loader();
    kit.close(kit.user, model);
}

ens_model_loader ens_patient_loader(ens_workspace *workspace) {
    return (ens_model_loader){open_patiently, measure_kept, close_kept, workspace};
}
