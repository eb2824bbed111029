/* What our own hosts ask of a play, beyond <ensemble/play.h>. */
#ifndef ENS_PLAY_PLAY_H
#define ENS_PLAY_PLAY_H

#include "ensemble/play.h"
#include "play/company.h"

/* All that it points to must outlive the play. */
typedef struct ens_play_extras {
    ens_insertion insertion;
    const char *backdrop; /* the path of a level to land on */
    const char *inputs;   /* the path of a recording to replay */
    double speed;         /* of that; 0: 1 */
    const char *record;   /* the path of one to write when the app stops */
    ens_company company;
} ens_play_extras;

ens_play *ens_play_make_with(const ens_play_desc *desc, const ens_play_extras *extras,
                             ens_report *report);

bool ens_play_is_world(const ens_play *play); /* and not a level */

#endif
