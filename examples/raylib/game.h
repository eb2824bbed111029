/* A level with a feature of its own and live reload, for any engine: see docs/engines.md. */
#ifndef GAME_H
#define GAME_H

#include "settings.h" /* ensemble schema --c > settings.h */

typedef struct beacon {
    feature_beacon settings;
    ens_vec3 at;
    bool is_lit;
} beacon;

typedef struct game {
    ens_registry *registry;
    ens_level *level;
    ens_scene *scene;
} game;

/* Problems go to stderr. False if there is an error among them. Close the game either way. */
bool game_open(game *self, const char *path);
void game_close(game *self);

/* True if the level was reloaded, which ends the life of the batches and beacons taken before. */
bool game_update(game *self, double seconds);

/* That of a piece, by an index below ens_piece_count; NULL if the piece has none. */
const beacon *game_beacon(const game *self, size_t index);

#endif
