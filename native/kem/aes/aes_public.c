#include "aes.h"

void public_aes256_ctr(uint8_t *out, size_t n, const uint8_t key[32]) {
  aes256_ctr(out, n, key);
}
