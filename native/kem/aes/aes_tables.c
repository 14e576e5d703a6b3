/* AES-256 by one table, which holds the S-box times a column of MixColumns: bytes 2s, s, s, 3s.
 * Its addresses depend on the key. */
#include "aes.h"
#include "aes_constants.h"

static const uint32_t aes_table[256] = {AES_TABLE};

static inline uint32_t rol(uint32_t x, int n) {
  return n ? x << n | x >> (32 - n) : x;
}

/* What row r of a column adds to a column of the next round, with MixColumns and without. */
static inline uint32_t mixed(uint32_t column, int r) {
  return rol(aes_table[column >> 8 * r & 255], 8 * r);
}
static inline uint32_t plain(uint32_t column, int r) {
  return (uint32_t)((const uint8_t *)aes_table)[4 * (column >> 8 * r & 255) + 1] << 8 * r;
}

#define COLUMN(s, c)                                                                               \
  (mixed(s[c], 0) ^ mixed(s[(c + 1) % 4], 1) ^ mixed(s[(c + 2) % 4], 2) ^ mixed(s[(c + 3) % 4], 3))
#define ROUND(s, k)                                                                                \
  {COLUMN(s, 0) ^ (k)[0], COLUMN(s, 1) ^ (k)[1], COLUMN(s, 2) ^ (k)[2], COLUMN(s, 3) ^ (k)[3]}

/* Rounds 3 to 14. */
void aes_rounds(uint32_t block[4], const uint32_t keys[60], const uint32_t table[256]);

void public_aes256_ctr(uint8_t *out, size_t n, const uint8_t key[32]) {
  uint32_t keys[60];
  __builtin_memcpy(keys, key, 32);
  for (int i = 8; i < 60; i++) {
    uint32_t x = keys[i - 1];
    if (i % 4 == 0)
      x = plain(x, 0) ^ plain(x, 1) ^ plain(x, 2) ^ plain(x, 3);
    keys[i] = keys[i - 8] ^ (i % 8 ? x : rol(x, 24) ^ 1u << (i / 8 - 1));
  }
  /* For 256 blocks only the counter's last byte changes. That reaches one lookup of the first round
   * and four of the second, and the other lookups are done once. */
  for (uint32_t high = 0; n; high++) {
    uint32_t start[4] = {keys[0], keys[1], keys[2], keys[3] ^ high << 16};
    uint32_t first[4] = ROUND(start, keys + 4), second[4] = ROUND(first, keys + 8);
    for (int r = 0; r < 4; r++)
      second[(4 - r) % 4] ^= mixed(first[0], r);
    first[0] ^= mixed(start[3], 3);
    for (uint32_t low = 0; low < 256 && n; low++) {
      uint32_t x = first[0] ^ mixed(start[3] ^ low << 24, 3);
      uint32_t block[4] = {second[0] ^ mixed(x, 0), second[1] ^ mixed(x, 3),
                           second[2] ^ mixed(x, 2), second[3] ^ mixed(x, 1)};
      aes_rounds(block, keys, aes_table);
      if (n < 16) {
        __builtin_memcpy(out, block, n);
        return;
      }
      __builtin_memcpy(out, block, 16);
      out += 16, n -= 16;
    }
  }
}
