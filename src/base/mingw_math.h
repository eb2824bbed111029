/* Mends MinGW's math.h. The build puts it before every source that MinGW compiles. */
#ifndef ENS_BASE_MINGW_MATH_H
#define ENS_BASE_MINGW_MATH_H

#ifdef __MINGW32__

#include <math.h>

/* Its own name a float's function too, in a branch that is not taken, and -Wconversion objects. */
#undef isfinite
#undef isnan
#undef isinf
#undef isnormal
#undef signbit
#define isfinite(x) __builtin_isfinite(x)
#define isnan(x) __builtin_isnan(x)
#define isinf(x) __builtin_isinf(x)
#define isnormal(x) __builtin_isnormal(x)
#define signbit(x) __builtin_signbit(x)

#ifdef __x86_64__
/* Its own works in 80 bits and so rounds twice, which now and then gives another last bit. */
static inline double ens_sqrt_rounded_once(double x) {
    __asm__("sqrtsd %0, %0" : "+x"(x));
    return x;
}
#define sqrt(x) ens_sqrt_rounded_once(x)
#endif

#endif

#endif
