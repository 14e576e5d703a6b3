/* First in each file of the AVX2 path. Only these files are compiled for AVX2, and their entry
 * points step aside for those of dispatch.c. */
#if defined(__clang__)
#include <immintrin.h>
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#define POLYMUL_AVX2_END _Pragma("clang attribute pop")
#else
#pragma GCC target("avx2")
#define POLYMUL_AVX2_END
#endif

#define polymul polymul_avx2
#define polymul_forward_a polymul_avx2_forward_a
#define polymul_forward_b polymul_avx2_forward_b
#define polymul_multiply polymul_avx2_multiply
#define polymul_accumulate polymul_avx2_accumulate
#define polymul_inverse polymul_avx2_inverse
