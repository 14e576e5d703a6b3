#include "sha512.h"

#include "sha512_constants.h"

void sha512_init(sha512_state *s) {
  static const uint64_t start[8] = {SHA512_START};
  __builtin_memcpy(s->h, start, sizeof start);
  s->length = 0;
}

void sha512_absorb(sha512_state *s, const uint8_t *in, size_t n) {
  while (n) {
    size_t held = s->length % 128, taken = n < 128 - held ? n : 128 - held;
    if (taken < 128)
      __builtin_memcpy(s->block + held, in, taken);
    if (held + taken == 128)
      sha512_block(s->h, held ? s->block : in);
    s->length += taken, in += taken, n -= taken;
  }
}

void sha512_finish(sha512_state *s, uint8_t out[64]) {
  size_t held = s->length % 128;
  uint64_t bits = s->length * 8;
  s->block[held++] = 0x80;
  __builtin_memset(s->block + held, 0, 128 - held);
  if (held > 112) {
    sha512_block(s->h, s->block);
    __builtin_memset(s->block, 0, 128);
  }
  sha512_swap(s->block + 120, &bits, 1);
  sha512_block(s->h, s->block);
  sha512_swap(out, s->h, 8);
}

void sha512(uint8_t out[64], const uint8_t *in, size_t n) {
  sha512_state s;
  sha512_init(&s);
  sha512_absorb(&s, in, n);
  sha512_finish(&s, out);
}
