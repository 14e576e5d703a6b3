/* SHA-512's compression function, for machines whose registers hold its whole state. */
#include "sha512.h"
#include "sha512_constants.h"

static const uint64_t sha512_keys[80] = {SHA512_KEYS};

static inline uint64_t ror(uint64_t x, int n) {
  return x >> n | x << (64 - n);
}

void sha512_block(uint64_t state[8], const uint8_t *block) {
  uint64_t w[16], a = state[0], b = state[1], c = state[2], d = state[3];
  uint64_t e = state[4], f = state[5], g = state[6], h = state[7];
  sha512_swap(w, block, 16);
  for (const uint64_t *k = sha512_keys; k < sha512_keys + 80; k += 16) {
#pragma GCC unroll 16
    for (int i = 0; i < 16; i++) {
      if (k > sha512_keys) {
        uint64_t x = w[(i + 1) % 16], y = w[(i + 14) % 16];
        w[i] += (ror(x, 1) ^ ror(x, 8) ^ x >> 7) + (ror(y, 19) ^ ror(y, 61) ^ y >> 6);
        w[i] += w[(i + 9) % 16];
      }
      uint64_t t = h + k[i] + w[i] + (g ^ (e & (f ^ g))) + (ror(e, 14) ^ ror(e, 18) ^ ror(e, 41));
      uint64_t u = (b ^ ((a ^ b) & (b ^ c))) + (ror(a, 28) ^ ror(a, 34) ^ ror(a, 39));
      h = g, g = f, f = e, e = d + t, d = c, c = b, b = a, a = t + u;
    }
  }
  state[0] += a, state[1] += b, state[2] += c, state[3] += d;
  state[4] += e, state[5] += f, state[6] += g, state[7] += h;
}
