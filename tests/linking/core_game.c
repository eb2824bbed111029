/* A game with its own engine, its own model loader and its own words. */
#include "game.h"

int main(void) {
    return play(&(ens_load_desc){.path = "level.json"}, NULL);
}
