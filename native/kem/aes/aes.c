/* AES-256 in bit slices. state[r][b] holds bit b of row r for eight blocks: byte c of it is column
 * c, and bit k of that byte is block k. So ShiftRows rotates words, and MixColumns only adds them.
 * Where the machine has vectors, each lane holds eight more blocks. */
#include "aes.h"

#if defined __ARM_NEON || defined __SSE2__
typedef uint32_t word __attribute__((vector_size(16)));
#define FIRST_BLOCKS ((word){0, 8, 16, 24})
#define LANE(x, i) (x)[i]
#else
typedef uint32_t word;
#define FIRST_BLOCKS 0
#define LANE(x, i) (x)
#endif

#ifdef __AVR__
#define UNROLLED
#else
#define UNROLLED _Pragma("GCC unroll 8")
#endif

#include "aes_sbox.h"

enum { ROUNDS = 14, LANES = sizeof(word) / 4 };
typedef word slices[4][8];

static const word zero;

static inline word shift_row(word x, int row) {
  return row ? x >> 8 * row | x << (32 - 8 * row) : x;
}

/* A round key is kept as a state whose eight blocks are equal. */
static void aes_schedule(slices keys[ROUNDS + 1], const uint8_t key[32]) {
  for (int i = 0; i < 2; i++)
    for (int r = 0; r < 4; r++) {
      uint32_t row = 0;
      for (int c = 0; c < 4; c++)
        row |= (uint32_t)key[16 * i + 4 * c + r] << 8 * c;
      for (int b = 0; b < 8; b++)
        keys[i][r][b] = zero + (row >> b & 0x01010101) * 255;
    }
  for (int i = 2; i <= ROUNDS; i++) {
    word(*last)[8] = keys[i - 1], column[8];
    for (int b = 0; b < 8; b++)
      column[b] = last[0][b] >> 24 | last[1][b] >> 24 << 8 | last[2][b] >> 24 << 16 |
                  last[3][b] >> 24 << 24;
    aes_sbox(column);
    for (int b = 0; b < 8; b++) {
      word added = i % 2 ? column[b] : shift_row(column[b], 1) ^ (b == i / 2 - 1 ? 255 : 0);
      for (int r = 0; r < 4; r++, added >>= 8) {
        word x = keys[i - 2][r][b] ^ (added & 255);
        x ^= x << 8;
        keys[i][r][b] = x ^ x << 16;
      }
    }
  }
}

/* ShiftRows, MixColumns and AddRoundKey. With t[r] the sum of rows r and r + 1, row r becomes
 * 2 t[r] + row r + 1 + t[r + 2]. Doubling moves bit 7 to bits 0, 1, 3 and 4. */
static __attribute__((noinline)) void aes_mix(word s[restrict 4][8], word key[restrict 4][8]) {
  word top[4], below[4];
  UNROLLED for (int r = 0; r < 4; r++) below[r] = top[r] =
      shift_row(s[r][7], r) ^ shift_row(s[(r + 1) % 4][7], (r + 1) % 4);
  UNROLLED for (int b = 0; b < 8; b++) {
    word a[4], t[4];
    UNROLLED for (int r = 0; r < 4; r++) a[r] = shift_row(s[r][b], r);
    UNROLLED for (int r = 0; r < 4; r++) t[r] = b == 7 ? top[r] : a[r] ^ a[(r + 1) % 4];
    UNROLLED for (int r = 0; r < 4; r++) {
      word twice = b == 1 || b == 3 || b == 4 ? below[r] ^ top[r] : below[r];
      s[r][b] = twice ^ a[(r + 1) % 4] ^ t[(r + 2) % 4] ^ key[r][b];
      below[r] = t[r];
    }
  }
}

/* Exchanges the bits of y under the mask with those of x that lie `shift` higher. */
static inline void exchange(word *x, word *y, int shift, uint32_t mask) {
  word differ = (*x >> shift ^ *y) & mask;
  *y ^= differ;
  *x ^= differ << shift;
}

/* The last ShiftRows and key, and back from slices: s[c][k] becomes column c of block k. */
static void aes_unslice(slices s, slices key) {
  static const uint32_t masks[3] = {0x55555555, 0x33333333, 0x0f0f0f0f};
  UNROLLED for (int r = 0; r < 4; r++) {
    UNROLLED for (int b = 0; b < 8; b++) s[r][b] = shift_row(s[r][b], r) ^ key[r][b];
    UNROLLED for (int level = 0; level < 3; level++) {
      UNROLLED for (int b = 0; b < 8; b++) {
        if (!(b >> level & 1))
          exchange(&s[r][b], &s[r][b + (1 << level)], 1 << level, masks[level]);
      }
    }
  }
  for (int k = 0; k < 8; k++) {
    exchange(&s[0][k], &s[1][k], 8, 0x00ff00ff);
    exchange(&s[2][k], &s[3][k], 8, 0x00ff00ff);
    exchange(&s[0][k], &s[2][k], 16, 0x0000ffff);
    exchange(&s[1][k], &s[3][k], 16, 0x0000ffff);
  }
}

void aes256_ctr(uint8_t *out, size_t n, const uint8_t key[32]) {
  static const uint8_t lowest_bits[3] = {0xaa, 0xcc, 0xf0};
  slices keys[ROUNDS + 1], s, start;
  aes_schedule(keys, key);
  /* The counter is the last column of rows 2 and 3, so the other rows' first S-boxes never change.
   */
  __builtin_memcpy(start, keys[0], sizeof start);
  aes_sbox(start[0]);
  aes_sbox(start[1]);
  for (word first = FIRST_BLOCKS; n; first += 8 * LANES) {
    __builtin_memcpy(s, start, sizeof s);
    for (int b = 0; b < 12; b++)
      s[3 - b / 8][b % 8] ^= (b < 3 ? zero + lowest_bits[b] : zero - (first >> b & 1)) << 24;
    for (int round = 1; round <= ROUNDS; round++) {
      for (int r = round == 1 ? 2 : 0; r < 4; r++)
        aes_sbox(s[r]);
      if (round < ROUNDS)
        aes_mix(s, keys[round]);
    }
    aes_unslice(s, keys[ROUNDS]);
    uint32_t blocks[8 * LANES][4];
    for (int k = 0; k < 8 * LANES; k++) {
      UNROLLED for (int c = 0; c < 4; c++) blocks[k][c] = LANE(s[c][k % 8], k / 8);
    }
    size_t taken = n < sizeof blocks ? n : sizeof blocks;
    __builtin_memcpy(out, blocks, taken);
    out += taken, n -= taken;
  }
}
