/* What a player held down, and when: [{"tick": 0, "move": [x, z], "jump": false}, ...]. */
#ifndef ENS_PHYSICS_SIM_RECORDING_H
#define ENS_PHYSICS_SIM_RECORDING_H

#include "base/memory.h"
#include "ensemble/simulation.h"

typedef struct ens_timed_input {
    uint64_t tick;
    ens_input input;
} ens_timed_input;

/* Start with {.alloc = allocator}. Each input is held until the next. */
typedef struct ens_recording {
    ens_allocator alloc;
    ENS_ARRAY(ens_timed_input) inputs; /* in the order of their ticks */
    uint64_t end;                      /* the tick of its last entry, or after the last one added */
} ens_recording;

/* A whole number, from 0 up to the last that JSON holds exactly. */
bool ens_is_tick(double number);

/* Into an empty one. False after a problem; free it either way. */
bool ens_recording_load(ens_recording *recording, const ens_env *env, const char *path,
                        ens_report *report);
void ens_recording_free(ens_recording *recording);

/* What is held down when so many ticks have run; NULL before the first input. */
const ens_input *ens_recording_at(const ens_recording *recording, uint64_t tick);

/* For ticks that rise. Only a change takes room. False if memory runs out. */
bool ens_recording_add(ens_recording *recording, uint64_t tick, const ens_input *input);

/* Its last entry lets go of everything, at `end`. */
bool ens_recording_save(const ens_recording *recording, const ens_env *env, const char *path,
                        ens_report *report);

#endif
