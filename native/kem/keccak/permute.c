/* Keccak-f[1600] on 64-bit lanes. Lane (x, y) is entry x + 5 y. */
#include "keccak.h"
#include "sha3.h"
#include "unrolled.h"

static const uint64_t iota[24] = {KECCAK_IOTA};
static const uint8_t rho[25] = {KECCAK_RHO};

static inline uint64_t rotate(uint64_t lane, unsigned by) {
  return lane << by | lane >> (-by & 63);
}

void keccak_permute(uint64_t lanes[25]) {
  uint64_t a[25], b[25], c[5], d[5];
  EACH(i, 25) a[i] = lanes[i];
  for (unsigned round = 0; round < 24; round++) {
    EACH(x, 5) c[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
    EACH(x, 5) d[x] = c[(x + 4) % 5] ^ rotate(c[(x + 1) % 5], 1);
    EACH(y, 5) EACH(x, 5) {
      unsigned column = (x + 3 * y) % 5, from = column + 5 * x;
      b[x + 5 * y] = rotate(a[from] ^ d[column], rho[from]);
    }
    EACH(y, 5) EACH(x, 5) {
      const uint64_t *row = b + 5 * y;
      a[x + 5 * y] = row[x] ^ (~row[(x + 1) % 5] & row[(x + 2) % 5]);
    }
    a[0] ^= iota[round];
  }
  EACH(i, 25) lanes[i] = a[i];
}
