/* Good's trick at length 1536 (ACC21, section 4.1): the parts, from the stages in assembly. */
#include "polymul.h"

void good_layers_0_to_2_big(int32_t *x, const polymul_t *a);
void good_layers_0_to_2_small(int32_t *x, const polymul_b_t *b);
void good_layers_3_to_5(int32_t *x);
void good_layers_6_to_8(int32_t *x);
void good_inverse_layers_8_to_6(int32_t *x);
void good_inverse_layers_5_to_3(int32_t *x);
void good_inverse_layers_2_to_0(int32_t *x);
void good_fold(polymul_t *c, const int32_t *x);

void polymul_forward_a(polymul_a_hat *a_hat, const polymul_t *a) {
  good_layers_0_to_2_big(a_hat->leaf0, a);
  good_layers_3_to_5(a_hat->leaf0);
  good_layers_6_to_8(a_hat->leaf0);
}

void polymul_forward_b(polymul_b_hat *b_hat, const polymul_b_t *b) {
  good_layers_0_to_2_small(b_hat->leaf0, b);
  good_layers_3_to_5(b_hat->leaf0);
  good_layers_6_to_8(b_hat->leaf0);
}

void polymul_inverse(polymul_t *c, polymul_c_hat *c_hat) {
  good_inverse_layers_8_to_6(c_hat->leaf0);
  good_inverse_layers_5_to_3(c_hat->leaf0);
  good_inverse_layers_2_to_0(c_hat->leaf0);
  good_fold(c, c_hat->leaf0);
}
