/* Keccak-f[1600] for an 8-bit processor, where a 64-bit shift goes bit by bit. A lane rotates by
 * whole bytes through its addresses, and by the remaining bits through the multiplier. */
#include "keccak.h"
#include "sha3.h"

typedef uint8_t lane[8];

static const uint64_t iota[24] = {KECCAK_IOTA};
static const uint8_t rho[25] = {KECCAK_RHO};

static inline uint8_t next(uint8_t x, uint8_t by) {
  return x + by < 5 ? x + by : x + by - 5;
}

/* out = a + b, rotated. */
static void keccak_rotate(lane out, const lane a, const lane b, uint8_t by) {
  uint8_t factor = (uint8_t)(1 << by % 8), at = by / 8;
  uint8_t carry = (uint8_t)((uint16_t)(uint8_t)(a[7] ^ b[7]) * factor >> 8);
  for (uint8_t i = 8; i; i--) {
    uint16_t shifted = (uint16_t)(uint8_t)(*a++ ^ *b++) * factor;
    out[at++ & 7] = (uint8_t)shifted | carry;
    carry = (uint8_t)(shifted >> 8);
  }
}

void keccak_permute(uint64_t lanes[25]) {
  static const lane zero;
  lane *a = (lane *)lanes, b[25], *c = b, d[5];
  for (uint8_t round = 0; round < 24; round++) {
    for (uint8_t i = 0; i < 40; i++) {
      const uint8_t *column = (uint8_t *)a + i;
      ((uint8_t *)c)[i] = column[0] ^ column[40] ^ column[80] ^ column[120] ^ column[160];
    }
    for (uint8_t x = 0; x < 5; x++) {
      keccak_rotate(d[x], c[next(x, 1)], zero, 1);
      for (uint8_t i = 0; i < 8; i++)
        d[x][i] ^= c[next(x, 4)][i];
    }
    for (uint8_t y = 0, first = 0; y < 5; y++, first = next(first, 3))
      for (uint8_t x = 0; x < 5; x++) {
        uint8_t column = next(first, x), from = column + 5 * x;
        keccak_rotate(b[x + 5 * y], a[from], d[column], rho[from]);
      }
    for (uint8_t y = 0; y < 25; y += 5)
      for (uint8_t i = 0; i < 8; i++) {
        const uint8_t *in = (uint8_t *)(b + y) + i;
        uint8_t *out = (uint8_t *)(a + y) + i;
        uint8_t b0 = in[0], b1 = in[8], b2 = in[16], b3 = in[24], b4 = in[32];
        out[0] = b0 ^ (~b1 & b2);
        out[8] = b1 ^ (~b2 & b3);
        out[16] = b2 ^ (~b3 & b4);
        out[24] = b3 ^ (~b4 & b0);
        out[32] = b4 ^ (~b0 & b1);
      }
    lanes[0] ^= iota[round];
  }
}
