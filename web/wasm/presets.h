/* How every program of the package loads a level. */
#ifndef WEB_PRESETS_H
#define WEB_PRESETS_H

#include "ensemble/core.h"

/* From the page's files, with the presets that the command has. */
ens_load_desc web_load_desc(const char *path);

#endif
