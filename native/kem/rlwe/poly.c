/* See poly.h. */
#include "poly.h"

static const order values = ORDER_VALUES;

APART void public_sample_start(keccak_state *s, const uint8_t rho[SEED], unsigned index) {
  keccak_init(s, SHAKE128_RATE);
  keccak_absorb(s, rho, SEED);
  keccak_absorb(s, (uint8_t *)&index, UNIFORM_INDEX_BYTES);
  keccak_finish(s, SHAKE_DOMAIN);
}

APART unsigned public_sample_uniform(keccak_state *s, int16_t *x, unsigned at, unsigned end,
                                     unsigned room) {
  word bytes[BATCH_BYTES / 4];
  while (at < end) {
    keccak_squeeze(s, (uint8_t *)bytes, BATCH_BYTES);
    reader r = reading(bytes);
    EACH(i, BATCH) {
      uint32_t field = take(&r, UNIFORM_BITS);
      if (field >= UNIFORM_BOUND)
        continue;
      if (UNIFORM_SIGNED_FACTOR)
        field = canonical(times((int16_t)field, UNIFORM_SIGNED_FACTOR));
      else if (UNIFORM_BOUND > Q)
        field -= Q * quotient(field);
      int place = values.block[at / BLOCK] + values.within[at % BLOCK];
      x[VALUES_IN_ORDER ? at : (unsigned)place] = (int16_t)field;
      if (++at == room)
        return at;
    }
  }
  return at;
}

void decode_values(poly *a, const uint8_t *bytes) {
  for (unsigned b = 0; b < N / BLOCK; b++) {
    reader r = reading(bytes + 4 * VALUE_BITS * b);
    int16_t *x = a->x + values.block[b];
    /* A field is below 2 Q even in a damaged key, so this is at most Q. */
    EACH(i, BLOCK) x[values.within[i]] = (int16_t)((int16_t)take(&r, VALUE_BITS) - Q);
  }
}

void encode_values(sink *to, size_t at, const poly *a) {
  SEND(to, at, VALUE_BITS, canonical(ENTRY(a, values)))
}

void encode_sum(sink *to, size_t at, const poly *c, const poly *e) {
  SEND(to, at, VALUE_BITS,
       canonical(times(ENTRY(c, values), RING_PRODUCT_FACTOR) + ENTRY(e, values)))
}

void select_key(uint8_t key[SEED], const uint8_t z[SEED], uint32_t difference) {
  uint32_t mask = -((difference | -difference) >> 31);
  /* The compiler must not learn that the mask has two values, or it may branch. */
  __asm__("" : "+r"(mask));
  for (unsigned i = 0; i < SEED / 4; i++)
    ((word *)key)[i] ^= mask & (((word *)key)[i] ^ ((const word *)z)[i]);
}
