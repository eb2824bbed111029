/* A finished model as the bytes of a .glb file. */
#ifndef STARTER_GLB_H
#define STARTER_GLB_H

#include "base/buffer.h"
#include "model.h"

bool encode_glb(const model *m, ens_buffer *out, ens_report *report);

#endif
