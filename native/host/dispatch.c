/* Each entry point takes the AVX2 path where the processor has it, and else the portable one.
 * Define POLYMUL_NO_AVX2 to take the portable one everywhere. */
#include "polymul.h"
#include "portable.h"

#if defined(__x86_64__) && !defined(POLYMUL_NO_AVX2)
void polymul_avx2(polymul_t *, const polymul_t *, const polymul_b_t *);
void polymul_avx2_forward_a(polymul_a_hat *, const polymul_t *);
void polymul_avx2_forward_b(polymul_b_hat *, const polymul_b_t *);
void polymul_avx2_multiply(polymul_c_hat *, const polymul_a_hat *, const polymul_b_hat *);
void polymul_avx2_accumulate(polymul_c_hat *, const polymul_a_hat *, const polymul_b_hat *);
void polymul_avx2_inverse(polymul_t *, polymul_c_hat *);

/* The compiler's runtime has asked the processor and the system once, so this is one load. */
#define RETURN_IF_AVX2(call)                                                                       \
  if (__builtin_cpu_supports("avx2")) {                                                            \
    call;                                                                                          \
    return;                                                                                        \
  }
#else
#define RETURN_IF_AVX2(call)
#endif

void polymul(polymul_t *c, const polymul_t *a, const polymul_b_t *b) {
  RETURN_IF_AVX2(polymul_avx2(c, a, b))
  polymul_portable(c, a, b);
}

/* The structures of polymul.h have room for those of either path. */

void polymul_forward_a(polymul_a_hat *a_hat, const polymul_t *a) {
  RETURN_IF_AVX2(polymul_avx2_forward_a(a_hat, a))
  polymul_portable_forward_a((void *)a_hat, a);
}

void polymul_forward_b(polymul_b_hat *b_hat, const polymul_b_t *b) {
  RETURN_IF_AVX2(polymul_avx2_forward_b(b_hat, b))
  polymul_portable_forward_b((void *)b_hat, b);
}

void polymul_multiply(polymul_c_hat *c_hat, const polymul_a_hat *a_hat,
                      const polymul_b_hat *b_hat) {
  RETURN_IF_AVX2(polymul_avx2_multiply(c_hat, a_hat, b_hat))
#if POLYMUL_IN_PLACE && !POLYMUL_PORTABLE_IN_PLACE
  polymul_portable_c_hat aside;
  polymul_portable_multiply(&aside, (const void *)a_hat, (const void *)b_hat);
  __builtin_memcpy(c_hat, &aside, sizeof aside);
#else
  polymul_portable_multiply((void *)c_hat, (const void *)a_hat, (const void *)b_hat);
#endif
}

void polymul_accumulate(polymul_c_hat *c_hat, const polymul_a_hat *a_hat,
                        const polymul_b_hat *b_hat) {
  RETURN_IF_AVX2(polymul_avx2_accumulate(c_hat, a_hat, b_hat))
  polymul_portable_accumulate((void *)c_hat, (const void *)a_hat, (const void *)b_hat);
}

void polymul_inverse(polymul_t *c, polymul_c_hat *c_hat) {
  RETURN_IF_AVX2(polymul_avx2_inverse(c, c_hat))
  polymul_portable_inverse(c, (void *)c_hat);
}
