/* Sums of products wrap at 16 bits, as everything before the last division does. */
#include "polymul.h"

void polymul_accumulate(polymul_c_hat *c_hat, const polymul_a_hat *a_hat,
                        const polymul_b_hat *b_hat) {
  _Alignas(4) polymul_c_hat term;
  polymul_multiply(&term, a_hat, b_hat);
  for (unsigned i = 0; i < sizeof term.leaf0 / sizeof *term.leaf0; i++)
    c_hat->leaf0[i] += term.leaf0[i];
}
