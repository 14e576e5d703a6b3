/* SHA-3 and SHAKE (FIPS 202). Buffers may have any alignment, and an output may be the input. */
#ifndef RINGLAB_SHA3_H
#define RINGLAB_SHA3_H

#include <stddef.h>
#include <stdint.h>

#define SHAKE128_RATE 168
#define SHAKE256_RATE 136
#define SHA3_256_RATE 136
#define SHA3_512_RATE 72
#define SHA3_DOMAIN 0x06
#define SHAKE_DOMAIN 0x1f

typedef struct {
  uint64_t lanes[25];
  unsigned rate, position;
} keccak_state;

void keccak_permute(uint64_t lanes[25]);

/* Absorb any number of times, finish once, and squeeze any number of times. */
void keccak_init(keccak_state *s, unsigned rate);
void keccak_absorb(keccak_state *s, const uint8_t *in, size_t n);
void keccak_finish(keccak_state *s, uint8_t domain);
void keccak_squeeze(keccak_state *s, uint8_t *out, size_t n);

void sha3_256(uint8_t out[32], const uint8_t *in, size_t n);
void sha3_512(uint8_t out[64], const uint8_t *in, size_t n);
void shake256(uint8_t *out, size_t outlen, const uint8_t *in, size_t n);

#endif
