/* KPC22's Algorithms 1 to 3. The secret key holds f, 1 / f in S3, and 1 / h in Sq. */
#include "ntru.h"

/* With G = 3g, or 3(x - 1)g, one inverse u = 1 / (Gf) gives both h = uGG and 1 / h = uff.
 * The inversion needs all four polynomials, so f and g wait as bytes: g where h will go. */
void pke_keygen(uint8_t *pk, uint8_t *sk, const uint8_t seed[SEED_BYTES]) {
  poly u, a, b;
  ternary key;
  sample_keys(&b, &key, seed);
  encode_trits(sk, &b);
  encode_trits(pk, &key);
  invert_s3(&a, &b);
  encode_trits(sk + TRITS_BYTES, &a);

  for (int i = 0; i < N; i++)
    b.c[i] &= Q - 1;
  ring_small_product(&a, &b, &key);
  ring_scale(&a);
  invert_sq(&u, &a, &b, &key);

  decode_trits(&key, sk);
  ring_small_product(&a, &u, &key);
  ring_small_product(&b, &a, &key);
  ring_to_sq(&b);
  encode_wide(sk + 2 * TRITS_BYTES, &b);

  decode_trits(&key, pk);
  ring_small_product(&a, &u, &key);
  ring_scale(&a);
  ring_small_product(&b, &a, &key);
  ring_scale(&b);
  encode_wide(pk, &b);
}

void pke_encrypt(uint8_t *ct, const ternary *r, const ternary *m, const uint8_t *pk) {
  poly h, c;
  decode_rq(&h, pk);
  ring_small_product(&c, &h, r);
  ring_add_lift(&c, m, 1);
  encode_wide(ct, &c);
}

/* Each check gives 0 for a pass, and otherwise a number below 2^15. */
static unsigned check_padding(const uint8_t *ct) {
  enum { USED = (N - 1) * NTRU_LOG_Q - 8 * (WIDE_BYTES - 1) };
  return ct[WIDE_BYTES - 1] >> USED;
}

static unsigned check_weight(const ternary *m) {
  uint16_t nonzero = 0, negative = 0;
  for (int i = 0; i < N; i++)
    nonzero += m->c[i] & 1, negative += m->c[i] & 2;
  return (nonzero ^ NTRU_WEIGHT) | (negative ^ NTRU_WEIGHT);
}

static unsigned check_ternary(const poly *r) {
  uint16_t beyond = 0;
  for (int i = 0; i < N; i++) {
    uint16_t shifted = (r->c[i] + 1) & (Q - 1); /* Must be 0, 1 or 2. */
    beyond |= (shifted + 1) & ~3;
  }
  return beyond;
}

uint8_t pke_decrypt(uint8_t rm[2 * TRITS_BYTES], const uint8_t *ct, const uint8_t *sk) {
  poly c, key, a, m;
  decode_rq(&c, ct);
  decode_trits(&key, sk);
  ring_small_product(&a, &c, &key);
  ring_to_s3(&a, Q - 1);

  /* A product of two ternary polynomials stays below n < q / 2, so Rq holds it exactly. */
  decode_trits(&key, sk + TRITS_BYTES);
  ring_small_product(&m, &a, &key);
  ring_to_s3(&m, MINUS_ONE);

  ring_add_lift(&c, &m, -1);
  decode_sq(&key, sk + 2 * TRITS_BYTES);
  ring_product(&a, &c, &key);
  ring_to_sq(&a);

  encode_trits(rm, &a);
  encode_trits(rm + TRITS_BYTES, &m);
  unsigned faults = check_padding(ct) | check_ternary(&a) | (HRSS ? 0 : check_weight(&m));
  return (uint8_t)(-(uint32_t)faults >> 16);
}
