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
#define UNROLLED _Pragma("GCC unroll 12")
#endif

/* aes_sbox(s) is SubBytes on one row, without the addition of SBOX_CONSTANT.
 * aes_middle(s, keys + 1) is all that lies after the first SubBytes, up to the last one. */
#include "aes_round.h"

enum { ROUNDS = 14, SBOX_CONSTANT = 0x63, LANES = sizeof(word) / 4 };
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
      column[b] ^= -(uint32_t)(SBOX_CONSTANT >> b & 1);
      word added = i % 2 ? column[b] : shift_row(column[b], 1) ^ (b == i / 2 - 1 ? 255 : 0);
      UNROLLED for (int r = 0; r < 4; r++, added >>= 8) {
        word x = keys[i - 2][r][b] ^ (added & 255);
        x ^= x << 8;
        keys[i][r][b] = x ^ x << 16;
      }
    }
  }
  /* MixColumns leaves a constant state as it is, so the next key can add the S-box's constant. */
  for (int i = 1; i <= ROUNDS; i++)
    for (int r = 0; r < 4; r++) {
      UNROLLED for (int b = 0; b < 8; b++) keys[i][r][b] ^= -(uint32_t)(SBOX_CONSTANT >> b & 1);
    }
}

/* Exchanges the bits of y under the mask with those of x that lie `shift` higher. */
static inline void exchange(word *x, word *y, int shift, uint32_t mask) {
  word differ = (*x >> shift ^ *y) & mask;
  *y ^= differ;
  *x ^= differ << shift;
}

/* The last ShiftRows and key, and back from slices: s[r][k] becomes row r of block k. */
static void aes_unslice(slices s, slices key) {
  static const uint32_t masks[3] = {0x55555555, 0x33333333, 0x0f0f0f0f};
  UNROLLED for (int r = 0; r < 4; r++) {
    word x[8];
    UNROLLED for (int b = 0; b < 8; b++) x[b] = shift_row(s[r][b], r) ^ key[r][b];
    UNROLLED for (int level = 0; level < 3; level++) {
      UNROLLED for (int b = 0; b < 8; b++) {
        if (!(b >> level & 1))
          exchange(&x[b], &x[b + (1 << level)], 1 << level, masks[level]);
      }
    }
    UNROLLED for (int k = 0; k < 8; k++) s[r][k] = x[k];
  }
}

/* From the rows of block k to its columns, and out. */
static inline void aes_store(uint32_t blocks[][4], slices s, int k) {
  word x[4] = {s[0][k], s[1][k], s[2][k], s[3][k]};
  exchange(&x[0], &x[1], 8, 0x00ff00ff);
  exchange(&x[2], &x[3], 8, 0x00ff00ff);
  exchange(&x[0], &x[2], 16, 0x0000ffff);
  exchange(&x[1], &x[3], 16, 0x0000ffff);
  UNROLLED for (int lane = 0; lane < LANES; lane++) {
    UNROLLED for (int c = 0; c < 4; c++) blocks[8 * lane + k][c] = LANE(x[c], lane);
  }
}

void aes256_ctr(uint8_t *out, size_t n, const uint8_t key[32]) {
  static const uint8_t lowest_bits[3] = {0xaa, 0xcc, 0xf0};
  slices keys[ROUNDS + 1], s, start;
  aes_schedule(keys, key);
  for (word first = FIRST_BLOCKS; n; first += 8 * LANES) {
    /* The counter's low byte lies in row 3. The other rows' first S-boxes last for 256 blocks. */
    if (LANE(first, 0) % 256 == 0)
      for (int r = 0; r < 3; r++) {
        for (int b = 0; b < 8; b++)
          start[r][b] = keys[0][r][b] ^ (r == 2 ? zero - (first >> (8 + b) & 1) : zero) << 24;
        aes_sbox(start[r]);
      }
    UNROLLED for (int r = 0; r < 3; r++) {
      UNROLLED for (int b = 0; b < 8; b++) s[r][b] = start[r][b];
    }
    UNROLLED for (int b = 0; b < 8; b++) s[3][b] =
        keys[0][3][b] ^ (b < 3 ? zero + lowest_bits[b] : zero - (first >> b & 1)) << 24;
    aes_sbox(s[3]);
    aes_middle((word *)s, (word *)(keys + 1));
    aes_unslice(s, keys[ROUNDS]);
    uint32_t blocks[8 * LANES][4];
    for (int k = 0; k < 8; k++)
      aes_store(blocks, s, k);
    size_t taken = n < sizeof blocks ? n : sizeof blocks;
    __builtin_memcpy(out, blocks, taken);
    out += taken, n -= taken;
  }
}
