/* Saving a picture. */
#ifndef ENS_KIT_PNG_H
#define ENS_KIT_PNG_H

#include "ensemble/kit.h"

/* Without its alpha, whole or not at all. False after "cannot-write" or "out-of-memory". */
bool ens_save_png(const ens_env *env, const char *path, const ens_pixels *pixels,
                  ens_report *report);

#endif
