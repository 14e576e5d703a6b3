/* SHA-512's compression function, for machines that must keep its state in memory. There a round
 * moves nothing: it writes a new first word below the eight, and the window slides down. */
#include "sha512.h"
#include "sha512_constants.h"

#ifdef __AVR__
__attribute__((progmem))
#endif
static const uint64_t sha512_keys[80] = {SHA512_KEYS};

/* Sixteen rounds, from the state in v[0..8) to that in v[-16..-8). */
void sha512_rounds(uint64_t *v, const uint64_t w[16], const uint64_t keys[16]);
/* The next sixteen words of the schedule, into w[16..32). */
void sha512_expand(uint64_t w[32]);

void sha512_block(uint64_t h[8], const uint8_t *block) {
  uint64_t w[80], v[80 + 8];
  sha512_swap(w, block, 16);
  __builtin_memcpy(v + 80, h, 8 * sizeof *v);
  for (unsigned round = 0; round < 80; round += 16) {
    if (round)
      sha512_expand(w + round - 16);
    sha512_rounds(v + 80 - round, w + round, sha512_keys + round);
  }
  for (unsigned i = 0; i < 8; i++)
    h[i] += v[i];
}
