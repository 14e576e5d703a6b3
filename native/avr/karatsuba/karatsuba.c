/* CDG19's multiplier: Karatsuba's levels, depth first, so that few of their values exist at once.
 * A transformed operand is therefore just the padded operand, and a transformed product is the
 * plain product. Only lengths steer this code; the coefficients pass through assembly. */
#include "constants.h"
#include "polymul.h"

#if Q == 3
typedef uint8_t word;
#else
typedef int16_t word;
#endif

void polymul_positive(word *c, const word *a, int count);
void polymul_add(word *c, const word *a, const word *b, int count);
void polymul_recombine(word *c, const word *middle, int half);
void polymul_leaf(word *c, const word *a, const word *b, word *work);

/* The middle products below the first, and then the working space of a leaf. */
enum { REST = PADDED - 2 * LEAF + LEAF_WORK };

/* c = a b, in 2n entries. The middle product takes n entries, and those below it take `rest`. */
static void karatsuba(word *c, const word *a, const word *b, int n, word *middle, word *rest) {
  if (n == LEAF) {
#if Q == 3
    polymul_leaf(c, a, b, middle);
#else
    /* The leaf is unsigned: -1 becomes q - 1. Doing that here saves a copy of each operand. */
    polymul_positive(middle, a, LEAF);
    polymul_positive(middle + LEAF, b, LEAF);
    polymul_leaf(c, middle, middle + LEAF, middle + 2 * LEAF);
#endif
    return;
  }
  int half = n >> 1;
  /* The sums of the halves borrow c, until the outer products need it. */
  polymul_add(c, a, a + half, half);
  polymul_add(c + half, b, b + half, half);
  karatsuba(middle, c, c + half, half, rest, rest + half);
  karatsuba(c, a, b, half, rest, rest + half);
  karatsuba(c + n, a + half, b + half, half, rest, rest + half);
  polymul_recombine(c, middle, half);
}

void polymul_multiply(polymul_c_hat *c_hat, const polymul_a_hat *a_hat,
                      const polymul_b_hat *b_hat) {
  word middle[PADDED], rest[REST];
  karatsuba(c_hat->leaf0, a_hat->leaf0, b_hat->leaf0, PADDED, middle, rest);
}

void polymul_forward_b(polymul_b_hat *b_hat, const polymul_b_t *b) {
  polymul_forward_a((polymul_a_hat *)b_hat, b);
}

#if Q == 3
void polymul_accumulate(polymul_c_hat *c_hat, const polymul_a_hat *a_hat,
                        const polymul_b_hat *b_hat) {
  polymul_c_hat term;
  polymul_multiply(&term, a_hat, b_hat);
  for (int i = 0; i < 2 * PADDED; i++) {
    uint16_t sum = c_hat->leaf0[i] + term.leaf0[i];
    c_hat->leaf0[i] = (uint8_t)(sum + (sum >> 8));
  }
}

/* Until the end, c holds both operands as bytes. */
void polymul(polymul_t *c, const polymul_t *a, const polymul_b_t *b) {
  polymul_a_hat *a_hat = (polymul_a_hat *)c;
  polymul_b_hat *b_hat = (polymul_b_hat *)(a_hat + 1);
  polymul_c_hat c_hat;
  polymul_forward_a(a_hat, a);
  polymul_forward_b(b_hat, b);
  polymul_multiply(&c_hat, a_hat, b_hat);
  polymul_inverse(c, &c_hat);
}

#else
void polymul_forward_a(polymul_a_hat *a_hat, const polymul_t *a) {
  polymul_positive(a_hat->leaf0, a, PADDED);
}

void polymul_accumulate(polymul_c_hat *c_hat, const polymul_a_hat *a_hat,
                        const polymul_b_hat *b_hat) {
  polymul_c_hat term;
  polymul_multiply(&term, a_hat, b_hat);
  polymul_add(c_hat->leaf0, c_hat->leaf0, term.leaf0, 2 * PADDED);
}

/* The operands are used where they are, and until the end c holds the first middle product. */
void polymul(polymul_t *c, const polymul_t *a, const polymul_b_t *b) {
  polymul_c_hat c_hat;
  word rest[REST];
  karatsuba(c_hat.leaf0, a, b, PADDED, c, rest);
  polymul_inverse(c, &c_hat);
}
#endif
