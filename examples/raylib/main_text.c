/* The game with no engine. For each line that it reads, a second passes and it prints a frame. */
#include "game.h"

#include <stdio.h>

static void print_frame(const game *state) {
    ens_batch_list batches = ens_batches(state->scene);
    for (size_t i = 0; i < batches.count; i++) {
        const ens_batch *batch = &batches.items[i];
        for (size_t k = 0; k < batch->count; k++) {
            const float *rows = batch->matrices + 16 * k;
            printf("%s at %g %g %g; ", batch->mesh->name, rows[3], rows[7], rows[11]);
        }
    }
    for (size_t i = 0; i < ens_piece_count(state->scene); i++) {
        const beacon *light = game_beacon(state, i);
        if (!light) continue;
        ens_vec3 color = light->settings.color;
        printf("%s beacon at %g %g %g, radius %g, color %.2f %.2f %.2f; ",
               light->is_lit ? "lit" : "dark", light->at.x, light->at.y, light->at.z,
               light->settings.radius, color.x, color.y, color.z);
    }
    putchar('\n');
    fflush(stdout);
}

int main(int argc, char **argv) {
    game state;
    bool is_open = game_open(&state, argc > 1 ? argv[1] : "level.json");
    char line[256];
    while (is_open && fgets(line, sizeof line, stdin)) {
        bool is_reloaded = false;
        for (int frame = 0; frame < 10; frame++) is_reloaded |= game_update(&state, 0.1);
        if (is_reloaded) printf("reloaded; ");
        print_frame(&state);
    }
    game_close(&state);
    return is_open ? 0 : 1;
}
