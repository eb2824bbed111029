#include "cli/cli.h"

#include "world/snapshot.h"

static void write_nodes(cli_call *call, const ens_world *world) {
    size_t count = world->hierarchy.node_count;
    ens_entity *entities = ENS_NEW(&call->arena, ens_entity, count);
    if (!entities) return;
    ens_find_entities(world, &(ens_entity_query){.with = {ENS_TRANSFORM}}, entities, count);

    ens_json_writer writer = cli_json(call);
    ens_write_object(&writer, NULL);
    ens_write_array(&writer, "nodes");
    for (size_t i = 0; i < count; i++) {
        const ens_hierarchy_node *node = &world->hierarchy.nodes.items[entities[i].slot];
        ens_write_object(&writer, NULL);
        ens_write_string(&writer, "id", ens_entity_id(world, entities[i]));
        ens_write_string(&writer, "place", node->place);
        ens_write_number(&writer, "depth", node->depth);
        ens_write_numbers(&writer, "matrix", node->matrix.m, ENS_COUNT(node->matrix.m));
        ens_write_object_end(&writer);
    }
    ens_write_array_end(&writer);
    ens_write_object_end(&writer);
}

static void run_transforms(cli_call *call) {
    static const char *const names[] = {
        [ENS_LARGE_LIMITS] = "large", [ENS_STANDARD_LIMITS] = "standard"};
    size_t limits = ENS_STANDARD_LIMITS;
    if (!cli_choice(call, "--limits", names, ENS_COUNT(names), &limits)) return;
    ens_world *world = ens_world_make(&(ens_world_desc){.limits = (ens_world_limits)limits});
    if (!world) {
        ens_report_out_of_memory(&call->report);
        return;
    }
    ens_json_doc *doc = ens_json_load(&(ens_env){0}, call->operands[0], &call->report);
    if (doc && call->report.errors == 0 &&
        ens_restore_value(world, doc, &doc->root, &call->report)) {
        write_nodes(call, world);
    }
    ens_json_free(doc);
    ens_world_free(world);
}

const cli_command cli_world_transforms = {
    .name = "world transforms",
    .operands = "SNAPSHOT",
    .summary = "Check a snapshot, and print the world matrix of each entity.",
    .details = "Older values are migrated first. The nodes come in the order of their ids, with\n"
               "column-major matrices. One bad entity refuses the whole snapshot.",
    .example = "world transforms snapshot.json",
    .options =
        (const cli_option[]){
            {"--limits", "LIMITS", .help = "standard (65,536 nodes; the default) or large",
             .choices = "standard large"},
            {0},
        },
    .run = run_transforms,
};
