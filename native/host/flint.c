/* The baseline for host kernels: FLINT's nmod_poly_mul, then the fold. Nothing is converted or
 * allocated while the clock runs. */
#include <flint/nmod_poly.h>
#include <flint/nmod_vec.h>
#include <string.h>

/* x^n is the sum of `terms` monomials, given as pairs of an exponent and a residue. */
struct baseline {
  nmod_poly_t a, b, plain;
  slong n, terms;
  const ulong *relation;
};

const char *ringlab_flint_version(void) {
  return flint_version;
}

struct baseline *ringlab_flint_new(ulong q, slong n, const ulong *a, const ulong *b,
                                   const ulong *relation, slong terms) {
  struct baseline *self = flint_malloc(sizeof *self);
  nmod_poly_init2(self->a, q, n);
  nmod_poly_init2(self->b, q, n);
  nmod_poly_init2(self->plain, q, 2 * n);
  for (slong i = 0; i < n; i++) {
    nmod_poly_set_coeff_ui(self->a, i, a[i]);
    nmod_poly_set_coeff_ui(self->b, i, b[i]);
  }
  self->n = n, self->terms = terms, self->relation = relation;
  return self;
}

void ringlab_flint_free(struct baseline *self) {
  nmod_poly_clear(self->a);
  nmod_poly_clear(self->b);
  nmod_poly_clear(self->plain);
  flint_free(self);
}

/* y += factor * x, with no product where the factor is 1 or -1. */
static void add_multiple(ulong *y, const ulong *x, slong length, ulong factor, nmod_t mod) {
  if (factor == 1)
    _nmod_vec_add(y, y, x, length, mod);
  else if (factor == mod.n - 1)
    _nmod_vec_sub(y, y, x, length, mod);
  else
    _nmod_vec_scalar_addmul_nmod(y, x, length, factor, mod);
}

void ringlab_flint_multiply(ulong *c, struct baseline *self) {
  nmod_poly_mul(self->plain, self->a, self->b);
  ulong *plain = self->plain->coeffs;
  slong n = self->n, length = self->plain->length;
  /* The top coefficients fold in runs that stay clear of their own images. */
  slong run = n - (self->terms ? (slong)self->relation[2 * self->terms - 2] : 0);
  while (length > n) {
    slong start = FLINT_MAX(n, length - run);
    for (const ulong *term = self->relation; term < self->relation + 2 * self->terms; term += 2)
      add_multiple(plain + start - n + term[0], plain + start, length - start, term[1],
                   self->plain->mod);
    length = start;
  }
  memcpy(c, plain, length * sizeof *c);
  memset(c + length, 0, (n - length) * sizeof *c);
}
