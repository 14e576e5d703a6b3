/* The NTT on packed halves (ABCG20, section 3.1): the parts, from the stages in assembly. */
#include "polymul.h"
#include "rlwe.h"

/* The parts stay calls, so that each is measured as a stage. */
#define PART __attribute__((noipa))

void polymul_add(int16_t *x, const int16_t *y);

PART void polymul_forward_a(polymul_a_hat *a_hat, const polymul_t *a) {
  RLWE_FORWARD(a_hat->leaf0, a);
}

PART void polymul_forward_b(polymul_b_hat *b_hat, const polymul_b_t *b) {
  RLWE_FORWARD(b_hat->leaf0, b);
}

PART void polymul_inverse(polymul_t *c, polymul_c_hat *c_hat) {
  RLWE_INVERSE(c, c_hat->leaf0);
}

#if !RLWE_FUSED
void polymul_accumulate(polymul_c_hat *c_hat, const polymul_a_hat *a_hat,
                        const polymul_b_hat *b_hat) {
  _Alignas(4) polymul_c_hat term;
  polymul_multiply(&term, a_hat, b_hat);
  polymul_add(c_hat->leaf0, term.leaf0);
}
#endif

/* Every stage can work in place, so c holds the transform of a. */
void polymul(polymul_t *c, const polymul_t *a, const polymul_b_t *b) {
  polymul_a_hat *hat = (polymul_a_hat *)c;
  _Alignas(4) polymul_b_hat b_hat;
  polymul_forward_a(hat, a);
  polymul_forward_b(&b_hat, b);
  polymul_multiply(hat, hat, &b_hat);
  polymul_inverse(c, hat);
}
