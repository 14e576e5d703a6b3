/* See cpa.h. No variant stores the matrix. The one that saves stack does not even hold one of its
 * entries, if the kernel can multiply a span at a time; and its key generation holds one entry of
 * the secret vector, and reads the others back from the secret key. */
#include "cpa.h"

static const order natural = ORDER_COEFFICIENTS;

INLINE void noise(poly *a, const uint8_t *seed, unsigned nonce, unsigned eta, word *bytes,
                  bool add) {
  copy_seed((uint8_t *)bytes, seed);
  bytes[SEED / 4] = nonce;
  shake256((uint8_t *)bytes, BYTES(2 * eta), (uint8_t *)bytes, SEED + 1);
  for (unsigned b = 0; b < N / BLOCK; b++)
    binomial(a->x + BLOCK * b, &natural, bytes + 2 * eta * b, eta, add);
}

APART static void sample_secret(poly *a, const uint8_t *seed, unsigned nonce) {
  word bytes[BYTES(2 * ETA1) / 4];
  noise(a, seed, nonce, ETA1, bytes, false);
}

APART static void sample_add(poly *a, const uint8_t *seed, unsigned nonce) {
  word bytes[BYTES(2 * ETA2) / 4];
  noise(a, seed, nonce, ETA2, bytes, true);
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

/* The same, where a is encoded. */
APART static void cpa_encoded_term(poly *sum, const uint8_t *bytes, const factor *b, unsigned j) {
  poly a;
  decode_values(&a, bytes + j * BYTES(VALUE_BITS));
  cpa_term(sum, &a, b, j);
}

#if SAVE_STACK && RING_SPAN
_Static_assert(VALUES_IN_ORDER, "a span of the stream is a span of the kernel");

typedef struct {
  keccak_state s;
  _Alignas(word) int16_t x[RING_SPAN + BATCH];
  unsigned surplus;
} stream;

APART static void public_sample_span(stream *a) {
  for (unsigned i = 0; i < a->surplus; i++)
    a->x[i] = a->x[RING_SPAN + i];
  a->surplus = public_sample_uniform(&a->s, a->x, a->surplus, RING_SPAN, N) - RING_SPAN;
}
#endif

/* The same, where a is an entry of the matrix. Its index is 256 row + column. */
APART static void cpa_matrix_term(poly *sum, const uint8_t *rho, unsigned index, const factor *b,
                                  unsigned j) {
#if SAVE_STACK && RING_SPAN
  stream a;
  a.surplus = 0;
  public_sample_start(&a.s, rho, index);
  for (unsigned at = 0; at < N; at += RING_SPAN) {
    public_sample_span(&a);
    (j ? polymul_accumulate_span : polymul_multiply_span)(sum->x + at, a.x, b->p.x + at, at);
  }
#else
  keccak_state s;
  poly a;
  public_sample_start(&s, rho, index);
  public_sample_uniform(&s, a.x, 0, N, N);
  cpa_term(sum, &a, b, j);
#endif
}

void cpa_keygen(uint8_t *pk, uint8_t *secret, const uint8_t rho[SEED], const uint8_t sigma[SEED]) {
  /* The last slot also serves the noise. */
  enum { SLOTS = SAVE_STACK ? 1 : K + 1 };
  factor s[SLOTS];
  poly t, *e = &s[SLOTS - 1].p;
  for (unsigned j = 0; j < K; j++) {
    sample_secret(&s[j % SLOTS].p, sigma, j);
    ring_forward(&s[j % SLOTS].p);
    if (!SEED_ONLY)
      encode_values(&(sink){.out = secret}, j * BYTES(VALUE_BITS), &s[j % SLOTS].p);
    if (!SAVE_STACK)
      ring_factor_of_values(&s[j % SLOTS]);
  }
  if (SEED_ONLY)
    copy_seed(secret, sigma);
  for (unsigned i = 0; i < K; i++) {
    for (unsigned j = 0; j < K; j++) {
      if (SAVE_STACK) {
        decode_values(&s->p, secret + j * BYTES(VALUE_BITS));
        ring_factor_of_values(s);
      }
      cpa_matrix_term(&t, rho, i << 8 | j, &s[j % SLOTS], j);
    }
    ring_product_values(&t);
    sample_secret(e, sigma, K + i);
    ring_forward(e);
    encode_sum(&(sink){.out = pk}, i * BYTES(VALUE_BITS), &t, e);
  }
  copy_seed(pk + VECTOR_BYTES, rho);
}

void cpa_encrypt(sink *ct, const uint8_t *pk, const uint8_t m[SEED], const uint8_t coins[SEED]) {
  factor y[K];
  poly sum;
  for (unsigned j = 0; j < K; j++) {
    sample_secret(&y[j].p, coins, j);
    ring_factor_of_coefficients(&y[j]);
  }
  for (unsigned i = 0; i < K; i++) {
    for (unsigned j = 0; j < K; j++)
      cpa_matrix_term(&sum, pk + VECTOR_BYTES, j << 8 | i, &y[j], j);
    ring_product_coefficients(&sum);
    sample_add(&sum, coins, K + i);
    encode_u(ct, i * BYTES(DU), &sum);
  }
  for (unsigned j = 0; j < K; j++)
    cpa_encoded_term(&sum, pk, &y[j], j);
  ring_product_coefficients(&sum);
  sample_add(&sum, coins, 2 * K);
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
