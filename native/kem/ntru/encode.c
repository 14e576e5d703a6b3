/* Coefficients 0 to n - 2 as bytes: five trits to a byte, or eight coefficients to log q bytes. */
#include "ntru.h"

#include "bits.h"

INLINED uint8_t encode_five(const int16_t *c, int count) {
  unsigned byte = 0;
  WHOLLY_UNROLLED
  for (int i = count - 1; i >= 0; i--)
    byte = 3 * byte + residue_of((uint16_t)c[i]);
  return (uint8_t)byte;
}

void encode_trits(uint8_t out[TRITS_BYTES], const ternary *a) {
  for (int i = 0; i < (N - 1) / 5; i++)
    out[i] = encode_five(a->c + 5 * i, 5);
  if ((N - 1) % 5)
    out[TRITS_BYTES - 1] = encode_five(a->c + (N - 1) / 5 * 5, (N - 1) % 5);
}

INLINED void decode_five(int16_t *c, unsigned byte, int count) {
  WHOLLY_UNROLLED
  for (int i = 0; i < count; i++) {
    unsigned third = byte * 171 >> 9; /* 2^9 / 3, rounded up. */
    c[i] = from_residue(byte - 3 * third);
    byte = third;
  }
}

void decode_trits(ternary *a, const uint8_t in[TRITS_BYTES]) {
  for (int i = 0; i < (N - 1) / 5; i++)
    decode_five(a->c + 5 * i, in[i], 5);
  decode_five(a->c + (N - 1) / 5 * 5, in[TRITS_BYTES - 1], (N - 1) % 5);
  clear_from(a, N - 1);
}

INLINED void encode_eight(uint8_t *restrict out, const int16_t *restrict c, int count) {
  uint32_t pending = 0;
  int have = 0;
  WHOLLY_UNROLLED
  for (int i = 0; i < count; i++) {
    pending |= (uint32_t)(uint16_t)c[i] << have;
    WHOLLY_UNROLLED
    for (have += NTRU_LOG_Q; have >= 8; have -= 8, pending >>= 8)
      *out++ = (uint8_t)pending;
  }
  if (have)
    *out = (uint8_t)pending;
}

void encode_wide(uint8_t out[WIDE_BYTES], const poly *a) {
  const int16_t *c = a->c;
  for (int i = 0; i < (N - 1) / 8; i++, c += 8, out += NTRU_LOG_Q)
    encode_eight(out, c, 8);
  encode_eight(out, c, (N - 1) % 8);
}

INLINED void decode_eight(int16_t *restrict c, const uint8_t *restrict in, int count) {
  WHOLLY_UNROLLED
  for (int i = 0; i < count; i++)
    c[i] = (int16_t)bits_at(in, NTRU_LOG_Q * i, NTRU_LOG_Q);
}

void decode_sq(poly *a, const uint8_t in[WIDE_BYTES]) {
  int16_t *c = a->c;
  for (int i = 0; i < (N - 1) / 8; i++, c += 8, in += NTRU_LOG_Q)
    decode_eight(c, in, 8);
  decode_eight(c, in, (N - 1) % 8);
  clear_from(a, N - 1);
}

/* Public keys and ciphertexts vanish at x = 1, which gives the last coefficient. */
void decode_rq(poly *a, const uint8_t in[WIDE_BYTES]) {
  decode_sq(a, in);
  uint16_t sum = 0;
  for (int i = 0; i < N - 1; i++)
    sum += (uint16_t)a->c[i];
  a->c[N - 1] = (int16_t)(-sum & (Q - 1));
}
