/* SHA-512, as in FIPS 180-4, of fewer than 2^29 bytes. */
#ifndef SHA512_H
#define SHA512_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
  uint64_t h[8];
  uint8_t block[128];
  uint32_t length;
} sha512_state;

void sha512_init(sha512_state *s);
void sha512_absorb(sha512_state *s, const uint8_t *in, size_t n);
void sha512_finish(sha512_state *s, uint8_t out[64]);
void sha512(uint8_t out[64], const uint8_t *in, size_t n);

/* The compression function, on 128 bytes at any address. */
void sha512_block(uint64_t h[8], const uint8_t *block);

/* Copies eight-byte words between the standard's byte order and a little-endian machine's. */
static inline void sha512_swap(void *to, const void *from, unsigned words) {
  typedef uint32_t __attribute__((aligned(1), may_alias)) half;
  half *out = to;
  for (const half *in = from; words--; in += 2, out += 2) {
    uint32_t high = in[0], low = in[1];
    out[0] = __builtin_bswap32(low);
    out[1] = __builtin_bswap32(high);
  }
}

#endif
