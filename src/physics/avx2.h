/* Code for x86 processors with AVX2 sits behind ENS_HAS_AVX2, and is chosen at run time. Not on
 * Windows, where GCC does not align the stack for it. */
#ifndef ENS_PHYSICS_AVX2_H
#define ENS_PHYSICS_AVX2_H

#if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32)
#define ENS_HAS_AVX2
#define ENS_AVX2 __attribute__((target("avx2")))
#define ENS_AVX2_INLINE inline __attribute__((target("avx2"), always_inline))
#define ens_can_run_avx2() __builtin_cpu_supports("avx2")
#endif

#endif
