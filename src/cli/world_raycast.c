#include "cli/cli.h"

#include "base/math.h"
#include "ensemble/simulation.h"

static void answer_ray(cli_call *call, const ens_live *live, const ens_sim *sim, const char *place,
                       const ens_ray *ray) {
    ens_filter filter = {place, .ignored = ens_sim_player(sim).entity};
    ens_contact contact = {0};
    bool is_hit = ens_collide_ray(ens_sim_collision(sim), &filter, ray, &contact);
    ens_json_writer writer = cli_json(call);
    ens_write_object(&writer, NULL);
    ens_write_bool(&writer, "hit", is_hit);
    if (is_hit) {
        ens_write_number(&writer, "distance", contact.distance);
        ens_write_vec3(&writer, "point", contact.point);
        ens_write_vec3(&writer, "normal", contact.normal);
    } else {
        ens_write_null(&writer, "distance");
        ens_write_null(&writer, "point");
        ens_write_null(&writer, "normal");
    }
    ens_write_string(&writer, "entityId", ens_entity_id(ens_live_world(live), contact.entity));
    ens_write_object_end(&writer);
}

static void run_world_raycast(cli_call *call) {
    ens_ray ray = {0};
    if (!cli_vec3(call, "--from", &ray.from) || !cli_vec3(call, "--dir", &ray.direction)) return;
    if (ens_vec3_equal(ray.direction, (ens_vec3){0})) {
        cli_wrong_call(call, "--dir must not be 0,0,0");
        return;
    }
    const char *place = NULL;
    ens_live *live = cli_open_world(call, call->operands[0], &place);
    if (!live) return;
    /* A simulation puts doors and platforms where they start, and gives them their colliders. */
    ens_sim *sim = ens_sim_make(live, &(ens_sim_desc){.place = place}, &call->report);
    if (sim) answer_ray(call, live, sim, place, &ray);
    ens_sim_free(sim);
    ens_live_close(live);
}

const cli_command cli_world_raycast = {
    .name = "world raycast",
    .operands = "WORLD",
    .summary = "Find the first solid thing along a ray.",
    .details = "Doors and platforms stand where they start. The normal is the triangle's outward\n"
               "one, whichever side the ray comes from. The land has no entityId.",
    .example = "world raycast museum.json --place gallery --from 0,50,0 --dir 0,-1,0",
    .options =
        (const cli_option[]){
            {"--place", "ID", .help = "the world's start by default"},
            {"--from", "X,Y,Z", "where the ray starts", .is_required = true},
            {"--dir", "X,Y,Z", "its direction, of any length", .is_required = true},
            {0},
        },
    .run = run_world_raycast,
};
