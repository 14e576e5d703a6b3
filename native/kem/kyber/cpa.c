/* See cpa.h. No variant stores the matrix. The one that saves stack holds three polynomials
 * whatever K is: it makes each entry of the secret vector again for each row. */
#include "cpa.h"
#include "sha3.h"

#define SLOTS (SAVE_STACK ? 1 : K)
#define NOISE_WORDS(eta) (BYTES(2 * (eta)) / 4)

static const order natural = ORDER_COEFFICIENTS;

APART static void sample_bytes(word *bytes, unsigned eta, const uint8_t *seed, unsigned nonce) {
  _Alignas(word) uint8_t input[SEED + 1];
  copy_seed(input, seed);
  input[SEED] = (uint8_t)nonce;
  shake256((uint8_t *)bytes, 4 * NOISE_WORDS(eta), input, sizeof input);
}

APART static void sample_expand(poly *a, const word *bytes) {
  for (unsigned b = 0; b < N / BLOCK; b++)
    binomial(a->x + BLOCK * b, &natural, bytes + 2 * ETA1 * b, ETA1, false);
}

APART static void sample_secret(poly *a, const uint8_t *seed, unsigned nonce) {
  word bytes[NOISE_WORDS(ETA1)];
  sample_bytes(bytes, ETA1, seed, nonce);
  sample_expand(a, bytes);
}

/* a += noise. The bytes pass through `spare`. */
APART static void sample_add(poly *a, poly *spare, const uint8_t *seed, unsigned nonce) {
  sample_bytes((word *)spare, ETA2, seed, nonce);
  for (unsigned b = 0; b < N / BLOCK; b++)
    binomial(a->x + BLOCK * b, &natural, (word *)spare + 2 * ETA2 * b, ETA2, true);
}

INLINE void sample_matrix(poly *a, const uint8_t *rho, unsigned row, unsigned column) {
  public_sample_uniform(a, 0, rho, row << 8 | column);
}

APART static void encode_u(sink *ct, size_t at,
                           const poly *u){SEND(ct, at, DU, down(u -> x[BLOCK * b + i], DU))}

APART static void encode_v(sink *ct, const poly *v, const word *m){
    SEND(ct, K *BYTES(DU), DV,
         down(v->x[BLOCK * b + i] + (signed_field(m[b], i, 1) & (Q + 1) / 2), DV))}

APART static void decode_u(poly *u, const uint8_t *bytes) {
  for (unsigned b = 0; b < N / BLOCK; b++) {
    reader r = reading(bytes + 4 * DU * b);
    EACH(i, BLOCK) u->x[BLOCK * b + i] = up(take(&r, DU), DU);
  }
}

/* The bits of v - w. */
APART static void decode_message(word *m, const uint8_t *v, const poly *w) {
  for (unsigned b = 0; b < N / BLOCK; b++) {
    reader r = reading(v + 4 * DV * b);
    writer bits = {m + b, 0, 0};
    EACH(i, BLOCK) put(&bits, down(up(take(&r, DV), DV) - w->x[BLOCK * b + i], 1), 1);
  }
}

/* Term j of a sum of products. */
static void cpa_term(poly *sum, poly *a, const factor *b, unsigned j) {
  (j ? ring_accumulate : ring_multiply)(sum, a, b);
}

void cpa_keygen(uint8_t *pk, uint8_t *secret, const uint8_t rho[SEED], const uint8_t sigma[SEED]) {
  factor s[SLOTS];
  poly a, t;
  for (unsigned j = 0; j < K; j++) {
    sample_secret(&s[j % SLOTS].p, sigma, j);
    ring_forward(&s[j % SLOTS].p);
    if (!SEED_ONLY)
      encode_values(&(sink){.out = secret}, j * BYTES(VALUE_BITS), &s[j % SLOTS].p);
    if (!SAVE_STACK)
      ring_factor_of_values(&s[j]);
  }
  if (SEED_ONLY)
    copy_seed(secret, sigma);
  for (unsigned i = 0; i < K; i++) {
    for (unsigned j = 0; j < K; j++) {
      if (SAVE_STACK) {
        decode_values(&s->p, secret + j * BYTES(VALUE_BITS));
        ring_factor_of_values(s);
      }
      sample_matrix(&a, rho, i, j);
      cpa_term(&t, &a, &s[j % SLOTS], j);
    }
    ring_product_values(&t);
    sample_secret(&a, sigma, K + i);
    ring_forward(&a);
    encode_sum(&(sink){.out = pk}, i * BYTES(VALUE_BITS), &t, &a);
  }
  copy_seed(pk + VECTOR_BYTES, rho);
}

/* Rows 0 to K - 1 are those of the transposed matrix, and give u. Row K is t, and gives v. */
void cpa_encrypt(sink *ct, const uint8_t *pk, const uint8_t m[SEED], const uint8_t coins[SEED]) {
  word bytes[SAVE_STACK ? K : 1][NOISE_WORDS(ETA1)];
  factor y[SLOTS];
  poly a, sum;
  for (unsigned i = 0; i <= K; i++) {
    for (unsigned j = 0; j < K; j++) {
      word *kept = bytes[SAVE_STACK ? j : 0];
      if (i == 0)
        sample_bytes(kept, ETA1, coins, j);
      if (i == 0 || SAVE_STACK) {
        sample_expand(&y[j % SLOTS].p, kept);
        ring_factor_of_coefficients(&y[j % SLOTS]);
      }
      if (i < K)
        sample_matrix(&a, pk + VECTOR_BYTES, j, i);
      else
        decode_values(&a, pk + j * BYTES(VALUE_BITS));
      cpa_term(&sum, &a, &y[j % SLOTS], j);
    }
    ring_product_coefficients(&sum);
    sample_add(&sum, &a, coins, K + i);
    if (i < K)
      encode_u(ct, i * BYTES(DU), &sum);
  }
  encode_v(ct, &sum, (const word *)m);
}

void cpa_decrypt(uint8_t m[SEED], const uint8_t *secret, const uint8_t *ct) {
  factor u;
  poly s, w;
  for (unsigned j = 0; j < K; j++) {
    decode_u(&u.p, ct + j * BYTES(DU));
    ring_factor_of_coefficients(&u);
    if (SEED_ONLY) {
      sample_secret(&s, secret, j);
      ring_forward(&s);
    } else {
      decode_values(&s, secret + j * BYTES(VALUE_BITS));
    }
    cpa_term(&w, &s, &u, j);
  }
  ring_product_coefficients(&w);
  decode_message((word *)m, ct + K * BYTES(DU), &w);
}
