/* Toom-Cook over Karatsuba, and the fold by x^n = 1, from the stages in assembly.
 * Words wrap at 16 bits, so any values may enter a stage. The last one divides and reduces. */
#include "polymul.h"

void polymul_interpolate(uint16_t plain[2 * POLYMUL_LEN], const polymul_c_hat *c_hat);
void polymul_fold(polymul_t *c, const uint16_t plain[2 * POLYMUL_LEN]);

void polymul_inverse(polymul_t *c, polymul_c_hat *c_hat) {
  _Alignas(4) uint16_t plain[2 * POLYMUL_LEN];
  polymul_interpolate(plain, c_hat);
  polymul_fold(c, plain);
}

void polymul(polymul_t *c, const polymul_t *a, const polymul_b_t *b) {
  _Alignas(4) polymul_c_hat c_hat;
  _Alignas(4) union {
    struct {
      polymul_a_hat a_hat;
      polymul_b_hat b_hat;
    };
    uint16_t plain[2 * POLYMUL_LEN];
  } work;
  polymul_forward_a(&work.a_hat, a);
  polymul_forward_b(&work.b_hat, b);
  polymul_multiply(&c_hat, &work.a_hat, &work.b_hat);
  polymul_interpolate(work.plain, &c_hat);
  polymul_fold(c, work.plain);
}
