#include "cli/world_files.h"

#include <string.h>

static void describe_import(cli_call *call, const ens_artifact *artifact) {
    ens_json_writer writer = cli_json(call);
    ens_write_object(&writer, NULL);
    ens_write_string(&writer, "format", artifact->format);
    ens_write_string(&writer, "sha256", artifact->sha256);
    ens_write_number(&writer, "bytes", (double)artifact->size);
    cli_write_problems(&writer, &call->report);
    ens_write_object_end(&writer);
}

/* The first node that has the name, as it stands or as a public one. */
static bool choose_node(cli_call *call, const char *name, ens_artifact_desc *desc) {
    for (size_t i = 0; i < desc->model->node_count; i++) {
        const char *own = desc->model->nodes[i].name;
        char *public_name = ens_arena_string(&call->arena, own);
        if (!public_name) return false;
        ens_public_name(own, public_name);
        if (strcmp(public_name, name) != 0 && strcmp(own, name) != 0) continue;
        desc->has_node = true;
        desc->node = (int32_t)i;
        return true;
    }
    return ens_report_error(&call->report, "unknown-mesh", desc->model->path,
                            "it has no mesh \"%s\"; \"ensemble kit\" lists those it has", name);
}

static void run_import_model(cli_call *call) {
    if (!cli_output_is_new(call)) return;
    cli_progress(call, "Reading %s", call->operands[0]);
    ens_model *model = ens_model_load(&(ens_model_desc){.path = call->operands[0]}, &call->report);
    ens_artifact_desc desc = {.model = model, .at_rest = cli_has(call, "--static")};
    const char *mesh = cli_value(call, "--mesh");
    bool is_chosen = model && (!mesh || choose_node(call, mesh, &desc));
    ens_artifact *artifact = is_chosen ? ens_artifact_make(&desc, &call->report) : NULL;
    if (artifact && cli_write_new(call, artifact->json, strlen(artifact->json))) {
        describe_import(call, artifact);
    }
    ens_artifact_free(artifact);
    ens_model_release(model);
}

const cli_command cli_world_import_model = {
    .name = "world import-model",
    .operands = "MODEL OUT",
    .summary = "Make a glTF model into an artifact, as world documents hold them.",
    .details = "The artifact has its textures inside, and the same model always gives the same\n"
               "bytes. It is glb-animated.1 if there is a skin or a clip to keep, and otherwise\n"
               "glb-static.1. OUT must not exist.",
    .example = "world import-model urn.glb urn.model.json",
    .options =
        (const cli_option[]){
            {"--mesh", "NAME", .help = "only this mesh of a library file"},
            {"--static", .help = "drop the clips, and keep the shape that it rests in"},
            {0},
        },
    .run = run_import_model,
};
