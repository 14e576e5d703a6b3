/* A Toeplitz matrix times a vector (KPC22, section 3), from the stages in assembly.
 * Words wrap at 16 bits, so any values may enter a stage. The last one divides and reduces. */
#include "polymul.h"

void polymul_lay_out(uint16_t diagonals[2 * POLYMUL_LEN], const polymul_t *a);
void polymul_split_matrix(polymul_a_hat *a_hat, const uint16_t diagonals[2 * POLYMUL_LEN]);

void polymul_forward_a(polymul_a_hat *a_hat, const polymul_t *a) {
  _Alignas(4) uint16_t diagonals[2 * POLYMUL_LEN];
  polymul_lay_out(diagonals, a);
  polymul_split_matrix(a_hat, diagonals);
}

void polymul(polymul_t *c, const polymul_t *a, const polymul_b_t *b) {
  _Alignas(4) polymul_a_hat a_hat;
  /* The vectors start one block after the products, so each product overwrites a spent vector. */
  _Alignas(4) union {
    uint16_t diagonals[2 * POLYMUL_LEN];
    polymul_c_hat c_hat;
    struct {
      uint16_t block[2 * POLYMUL_LEN - sizeof(polymul_b_hat) / sizeof(uint16_t)];
      polymul_b_hat b_hat;
    };
  } work;
  polymul_lay_out(work.diagonals, a);
  polymul_split_matrix(&a_hat, work.diagonals);
  polymul_forward_b(&work.b_hat, b);
  polymul_multiply(&work.c_hat, &a_hat, &work.b_hat);
  polymul_inverse(c, &work.c_hat);
}
