/* Snapshots, each restored over the last, and then drawn and collided with. */
#include "fuzz.h"

#include "ensemble/store.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool restore(ens_world *world, fuzz_input text) {
    ens_report report = {0};
    return fuzz_check_outcome(ens_restore(world, text.bytes, text.size, &report), &report);
}

static char *snapshot_of(ens_world *world) {
    char *text = strdup(ens_snapshot(world));
    FUZZ_CHECK(text);
    return text;
}

static void check_reads_back(ens_world *world) {
    char *written = snapshot_of(world);
    ens_world *fresh = ens_world_make(NULL);
    FUZZ_CHECK(restore(fresh, (fuzz_input){written, strlen(written)}));
    FUZZ_CHECK(strcmp(ens_snapshot(fresh), written) == 0);
    ens_world_free(fresh);
    free(written);
}

static void define_assets(ens_world *world) {
    FUZZ_CHECK(ens_define_mesh(world, "box", &(ens_mesh_desc){.shape = ENS_SOLID_BOX}, NULL));
    FUZZ_CHECK(ens_define_mesh(world, "cone", &(ens_mesh_desc){.shape = ENS_SOLID_CONE}, NULL));
}

static void collide(ens_collision *collision) {
    ens_report report = {0};
    if (!fuzz_check_outcome(ens_collision_update(collision, "hall", &report), &report)) return;
    ens_capsule capsule = {{1, 9, 1}, {1, 10, 1}, 0.3};
    ens_contact contact = {0};
    ens_collide_sweep(collision, &(ens_filter){.place = "hall"}, &capsule, (ens_vec3){1, -20, 1},
                      &contact);
    FUZZ_CHECK(isfinite(contact.distance));
}

void fuzz_snapshot(fuzz_input input) {
    ens_world *world = ens_world_make(NULL);
    define_assets(world);
    ens_feed *feed = ens_feed_make(world, "hall");
    ens_collision *collision = ens_collision_make(world, NULL);
    for (int i = 0; i < 4 && input.bytes; i++) {
        char *before = snapshot_of(world);
        if (restore(world, fuzz_next_part(&input))) {
            check_reads_back(world);
            fuzz_draw(feed);
            collide(collision);
        } else {
            FUZZ_CHECK(strcmp(ens_snapshot(world), before) == 0);
        }
        free(before);
    }
    ens_collision_free(collision);
    ens_feed_free(feed);
    ens_world_free(world);
}
