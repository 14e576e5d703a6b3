/* See cpa.h. NewHope-Compact differs in its parameters and orders only. Each operation holds two
 * polynomials: a product overwrites one operand, and the noise then takes the other's place. */
#include "cpa.h"

/* NewHope's forward transform reads its list in another order than the inverse one writes. */
static const order inputs = ORDER_INPUTS, coefficients = ORDER_COEFFICIENTS;

INLINE void noise(poly *a, const order *o, const uint8_t *seed, unsigned nonce, bool add) {
  enum { BLOCKS = 128 / (8 * ETA) };
  _Alignas(word) uint8_t input[SEED + 2];
  word bytes[BLOCKS][2 * ETA];
  copy_seed(input, seed);
  input[SEED] = (uint8_t)nonce;
  for (unsigned b = 0; b < N / BLOCK; b++) {
    input[SEED + 1] = (uint8_t)(b / BLOCKS);
    if (b % BLOCKS == 0)
      shake256((uint8_t *)bytes, sizeof bytes, input, sizeof input);
    binomial(a->x + o->block[b], o, bytes[b % BLOCKS], ETA, add);
  }
}

APART static void sample_input(poly *a, const uint8_t *seed, unsigned nonce) {
  noise(a, &inputs, seed, nonce, false);
}

APART static void sample_add(poly *a, const uint8_t *seed, unsigned nonce) {
  noise(a, &coefficients, seed, nonce, true);
}

APART static void sample_public(poly *a, const uint8_t *rho) {
  keccak_state s;
  for (unsigned at = 0; at < N; at += 64) {
    public_sample_start(&s, rho, at / 64);
    public_sample_uniform(&s, a->x, at, at + 64, at + 64);
  }
}

APART static void encode_v(sink *ct, const poly *v, const word *m){
    SEND(ct, POLY_BYTES, DV,
         down(ENTRY(v, coefficients) + (signed_field(m[b % (SEED / 4)], i, 1) & Q / 2), DV))}

/* A bit is 1 if its copies in w - v lie near Q / 2. `sums` is working space. */
APART static void decode_message(word *m, const uint8_t *v, const poly *w, int16_t *sums) {
  for (unsigned i = 0; i < 8 * SEED; i++)
    sums[i] = -((int32_t)Q * (N / (8 * SEED)) / 4);
  for (unsigned b = 0; b < N / BLOCK; b++) {
    reader r = reading(v + 4 * DV * b);
    int16_t *sum = sums + BLOCK * b % (8 * SEED);
    EACH(i, BLOCK) {
      /* Both are centred, so one conditional addition brings the difference into 0..Q - 1. */
      int32_t x = ENTRY(w, coefficients) - up(take(&r, DV), DV);
      x += (x >> 31 & Q) - Q / 2;
      sum[i] = (int16_t)(sum[i] + ((x ^ x >> 31) - (x >> 31)));
    }
  }
  for (unsigned b = 0; b < SEED / 4; b++) {
    writer bits = {m + b, 0, 0};
    EACH(i, BLOCK) put(&bits, (uint16_t)sums[BLOCK * b + i] >> 15, 1);
  }
}

/* Send a s + e, for the public a and the noise e with nonce 1. It takes the place of s. */
static void cpa_send_sample(sink *to, poly *a, factor *s, const uint8_t *rho, const uint8_t *seed) {
  sample_public(a, rho);
  ring_multiply(a, a, s);
  ring_product_values(a);
  sample_input(&s->p, seed, 1);
  ring_forward(&s->p);
  encode_sum(to, 0, a, &s->p);
}

#if SAVE_STACK && RING_DIRECT
/* Out: centred, as a transform needs. */
APART static void sample_add_input(poly *a, const uint8_t *seed, unsigned nonce) {
  noise(a, &inputs, seed, nonce, true);
  for (unsigned b = 0; b < N / BLOCK; b++)
    EACH(i, BLOCK) a->x[BLOCK * b + i] = centred(a->x[BLOCK * b + i]);
}

/* ABCG20, section 3.2: the noise joins the coefficients as it is made, at the price of an inverse
 * transform. The kernel multiplies whole polynomials, so the public one borrows sk meanwhile, and
 * the inner secret key waits in pk. */
void cpa_keygen(uint8_t *pk, uint8_t *sk, const uint8_t rho[SEED], const uint8_t sigma[SEED]) {
  poly b;
  sample_input(&b, sigma, 0);
  ring_forward(&b);
  encode_values(&(sink){.out = pk}, 0, &b);
  sample_public((poly *)sk, rho);
  ring_multiply(&b, &b, (factor *)sk);
  __builtin_memcpy(sk, pk, POLY_BYTES);
  ring_product_coefficients(&b);
  sample_add_input(&b, sigma, 1);
  ring_forward(&b);
  encode_values(&(sink){.out = pk}, 0, &b);
  copy_seed(pk + POLY_BYTES, rho);
}
#else
void cpa_keygen(uint8_t *pk, uint8_t *sk, const uint8_t rho[SEED], const uint8_t sigma[SEED]) {
  factor s;
  poly b;
  sample_input(&s.p, sigma, 0);
  ring_forward(&s.p);
  if (SEED_ONLY)
    copy_seed(sk, sigma);
  else
    encode_values(&(sink){.out = sk}, 0, &s.p);
  ring_factor_of_values(&s);
  cpa_send_sample(&(sink){.out = pk}, &b, &s, rho, sigma);
  copy_seed(pk + POLY_BYTES, rho);
}
#endif

void cpa_encrypt(sink *ct, const uint8_t *pk, const uint8_t m[SEED], const uint8_t coins[SEED]) {
  factor y;
  poly v;
  sample_input(&y.p, coins, 0);
  ring_factor_of_coefficients(&y);
  decode_values(&v, pk);
  ring_multiply(&v, &v, &y);
  ring_product_coefficients(&v);
  sample_add(&v, coins, 2);
  encode_v(ct, &v, (const word *)m);
  cpa_send_sample(ct, &v, &y, pk + POLY_BYTES, coins);
}

void cpa_decrypt(uint8_t m[SEED], const uint8_t *sk, const uint8_t *ct) {
  factor s;
  poly w;
  if (SEED_ONLY) {
    sample_input(&s.p, sk, 0);
    ring_factor_of_coefficients(&s);
  } else {
    decode_values(&s.p, sk);
    ring_factor_of_values(&s);
  }
  decode_values(&w, ct);
  ring_multiply(&w, &w, &s);
  ring_product_coefficients(&w);
  decode_message((word *)m, ct + POLY_BYTES, &w, s.p.x);
}
