/* The behaviours of the interactive preset. */
#ifndef ENS_PRESETS_INTERACTIVE_FEATURES_H
#define ENS_PRESETS_INTERACTIVE_FEATURES_H

#include "ensemble/core.h"

void *ens_bind_animation(ens_context *context);
void ens_update_animation(ens_context *context, void *handle);
void *ens_bind_spin(ens_context *context);
void ens_update_spin(ens_context *context, void *handle);

#endif
