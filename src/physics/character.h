/* An upright capsule that walks. It knows collision, and nothing of what its surroundings mean. */
#ifndef ENS_PHYSICS_CHARACTER_H
#define ENS_PHYSICS_CHARACTER_H

#include "ensemble/collision.h"
#include "world/document/document.h"

/* All of its state: nothing else is carried from one tick to the next. */
typedef struct ens_character {
    ens_vec3 feet, velocity;
    bool grounded, crouched;
    ens_entity support; /* no entity in the air, and on the land */
    ens_vec3 drift;     /* in the air: the level velocity of the support that it left */
    ens_vec3 ridden;    /* how far its support has taken it since its last step */
} ens_character;

typedef struct ens_character_wish {
    double move_x, move_z; /* in its place; a length of 1 or more is full speed */
    bool jump;             /* in this tick, if it can: the caller finds the key's edge */
    bool crouch;
} ens_character_wish;

/* What it is, and where. `filter` ignores its own entity. */
typedef struct ens_character_setting {
    const ens_collision *collision;
    ens_filter filter;
    const ens_doc_player *body;
} ens_character_setting;

/* One tick of 1/60 s. One that starts inside something is first put where it fits: to place a
 * character, zero all but its feet. It allocates nothing, and takes some 45 KB of stack. */
void ens_character_step(const ens_character_setting *setting, const ens_character_wish *wish,
                        ens_character *character);

/* After things have moved, and the collision has been updated: slides it by `carried`, which is how
 * far its support took its feet, and lets whatever now overlaps it push it aside. False, with the
 * character as it was, if there is no room: the move would crush it. So it is too for a
 * thing that came as far as the capsule's axis in one move. */
bool ens_character_give_way(const ens_character_setting *setting, ens_vec3 carried,
                            ens_character *character);

double ens_character_height(const ens_doc_player *body, bool crouched);
ens_capsule ens_character_capsule(const ens_doc_player *body, const ens_character *character);

#endif
