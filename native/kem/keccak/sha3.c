/* The sponge, a lane at a time. All four targets are little-endian. */
#include "sha3.h"
#include "keccak.h"
#include "unrolled.h"

#if KECCAK_INTERLEAVED
/* A lane keeps its even bits in one word and its odd bits in the other, so that it rotates as two
 * words do. Five exchanges between the words interleave a lane, and the same five undo that. */
static inline void exchange(uint32_t *a, uint32_t *b, unsigned shift, uint32_t mask) {
  uint32_t t = (*a >> shift ^ *b) & mask;
  *b ^= t;
  *a ^= t << shift;
}

static inline void exchange_halves(uint32_t *a, uint32_t *b) {
  uint32_t low;
  __asm__("pkhbt %0, %1, %2, lsl #16" : "=r"(low) : "r"(*a), "r"(*b));
  __asm__("pkhtb %0, %0, %1, asr #16" : "+r"(*b) : "r"(*a));
  *a = low;
}

__attribute__((always_inline)) static inline uint64_t lane_from(const uint8_t *bytes) {
  uint32_t a, b;
  __builtin_memcpy(&a, bytes, 4);
  __builtin_memcpy(&b, bytes + 4, 4);
  exchange_halves(&a, &b);
  exchange(&a, &b, 8, 0x00ff00ff);
  exchange(&a, &b, 4, 0x0f0f0f0f);
  exchange(&a, &b, 2, 0x33333333);
  exchange(&a, &b, 1, 0x55555555);
  return (uint64_t)b << 32 | a;
}

__attribute__((always_inline)) static inline void lane_to(uint8_t *bytes, uint64_t lane) {
  uint32_t a = (uint32_t)lane, b = (uint32_t)(lane >> 32);
  exchange(&a, &b, 1, 0x55555555);
  exchange(&a, &b, 2, 0x33333333);
  exchange(&a, &b, 4, 0x0f0f0f0f);
  exchange(&a, &b, 8, 0x00ff00ff);
  exchange_halves(&a, &b);
  __builtin_memcpy(bytes, &a, 4);
  __builtin_memcpy(bytes + 4, &b, 4);
}
#else
static inline uint64_t lane_from(const uint8_t *bytes) {
  uint64_t lane;
  __builtin_memcpy(&lane, bytes, 8);
  return lane;
}

static inline void lane_to(uint8_t *bytes, uint64_t lane) {
  __builtin_memcpy(bytes, &lane, 8);
}
#endif

/* How many of n bytes to move at once: whole lanes up to the end of the block, or part of one. */
static inline unsigned keccak_step(const keccak_state *s, size_t n) {
  unsigned within = s->position % 8, room = s->rate - s->position;
  if (within || n < 8)
    return n < 8 - within ? (unsigned)n : 8 - within;
  return n < room ? (unsigned)n / 8 * 8 : room;
}

void keccak_init(keccak_state *s, unsigned rate) {
  EACH(i, 25) s->lanes[i] = 0;
  s->rate = rate;
  s->position = 0;
}

void keccak_absorb(keccak_state *s, const uint8_t *in, size_t n) {
  while (n) {
    unsigned step = keccak_step(s, n);
    uint64_t *lane = s->lanes + s->position / 8;
    if (step < 8) {
      uint8_t bytes[8] = {0};
      for (unsigned i = 0; i < step; i++)
        bytes[s->position % 8 + i] = *in++;
      *lane ^= lane_from(bytes);
    } else {
      for (const uint8_t *end = in + step; in != end; in += 8)
        *lane++ ^= lane_from(in);
    }
    n -= step;
    s->position += step;
    if (s->position == s->rate) {
      keccak_permute(s->lanes);
      s->position = 0;
    }
  }
}

void keccak_finish(keccak_state *s, uint8_t domain) {
  uint8_t bytes[8] = {0};
  bytes[s->position % 8] = domain;
  s->lanes[s->position / 8] ^= lane_from(bytes);
  /* Interleaving leaves the top bit where it is. */
  s->lanes[s->rate / 8 - 1] ^= (uint64_t)1 << 63;
  s->position = s->rate;
}

void keccak_squeeze(keccak_state *s, uint8_t *out, size_t n) {
  while (n) {
    if (s->position == s->rate) {
      keccak_permute(s->lanes);
      s->position = 0;
    }
    unsigned step = keccak_step(s, n);
    const uint64_t *lane = s->lanes + s->position / 8;
    if (step < 8) {
      uint8_t bytes[8];
      lane_to(bytes, *lane);
      for (unsigned i = 0; i < step; i++)
        *out++ = bytes[s->position % 8 + i];
    } else {
      for (const uint8_t *end = out + step; out != end; out += 8)
        lane_to(out, *lane++);
    }
    n -= step;
    s->position += step;
  }
}

static void keccak(uint8_t *out, size_t outlen, const uint8_t *in, size_t n, unsigned rate,
                   uint8_t domain) {
  keccak_state s;
  keccak_init(&s, rate);
  keccak_absorb(&s, in, n);
  keccak_finish(&s, domain);
  keccak_squeeze(&s, out, outlen);
}

void sha3_256(uint8_t out[32], const uint8_t *in, size_t n) {
  keccak(out, 32, in, n, SHA3_256_RATE, SHA3_DOMAIN);
}

void sha3_512(uint8_t out[64], const uint8_t *in, size_t n) {
  keccak(out, 64, in, n, SHA3_512_RATE, SHA3_DOMAIN);
}

void shake256(uint8_t *out, size_t outlen, const uint8_t *in, size_t n) {
  keccak(out, outlen, in, n, SHAKE256_RATE, SHAKE_DOMAIN);
}
