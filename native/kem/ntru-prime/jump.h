/* What the inversion modulo q shares with its inner loop, which a target may replace. */
#ifndef JUMP_H
#define JUMP_H

/* The division steps in one jump. */
#define JUMP 24
/* The inner loop makes a multiple of so many pairs. */
#define GROUP 3

#ifndef __ASSEMBLER__
#include <stdint.h>

/* The 2 x 2 matrix of a jump. A row interleaves its two polynomials, highest degree first.
 * The top row has degrees JUMP down to 1, and the bottom row JUMP - 1 down to 0. */
typedef struct {
  _Alignas(4) int16_t top[2 * JUMP], bottom[2 * JUMP];
} matrix;

/* x interleaves two polynomials. Its first n pairs become those of m x / (R x^JUMP).
 * It reads n + JUMP pairs. In and out: centred. */
void invert_apply(int16_t *x, const matrix *m, int n);
#endif

#endif
