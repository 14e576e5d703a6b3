/* The passes p >= 4 sort each of the four lanes. For p = 2 and p = 1, the words without bit p are
 * gathered in one array and the others in a second, so that whole vectors meet again. */
#include "network.h"

#define HALF (SORT_LEN / 2)

/* What follows a pass's first pairs: high[i] meets low[i + q / 2], where word i + p met i + q.
 * A vector may reach past the end of low, which is followed by the largest words. */
static inline __attribute__((always_inline)) void sort_gathered(uint32_t *low, uint32_t *high,
                                                                unsigned p) {
  vst1q_u32(low + HALF, vdupq_n_u32(UINT32_MAX));
  unsigned i = 0;
  POWERS(far, SORT_TOP / 2, p / 2)
  for (; i + far / LANES * LANES < HALF; i += LANES) {
    item kept = vld1q_u32(high + i);
    POWERS(q, far, p / 2) {
      item other = vld1q_u32(low + i + q);
      sort_exchange(&kept, &other);
      vst1q_u32(low + i + q, other);
    }
    vst1q_u32(high + i, kept);
  }
}

void sort_uint32(uint32_t x[SORT_LEN]) {
  _Alignas(16) uint32_t low[HALF + LANES], high[HALF];
  for (unsigned i = SORT_N; i < SORT_LEN; i++)
    x[i] = UINT32_MAX;
  sort_items((item *)x);

  for (unsigned i = 0; i < HALF; i += LANES) {
    uint64x2_t first = vreinterpretq_u64_u32(vld1q_u32(x + 2 * i));
    uint64x2_t second = vreinterpretq_u64_u32(vld1q_u32(x + 2 * i + LANES));
    item a = vreinterpretq_u32_u64(vtrn1q_u64(first, second)); /* Words 0, 1, 4, 5. */
    item b = vreinterpretq_u32_u64(vtrn2q_u64(first, second)); /* Words 2, 3, 6, 7. */
    sort_exchange(&a, &b);
    vst1q_u32(low + i, a), vst1q_u32(high + i, b);
  }
  sort_gathered(low, high, 2);

  for (unsigned i = 0; i < HALF; i += LANES) {
    item first = vld1q_u32(low + i), second = vld1q_u32(high + i);
    item a = vtrn1q_u32(first, second), b = vtrn2q_u32(first, second); /* Even and odd words. */
    sort_exchange(&a, &b);
    vst1q_u32(low + i, a), vst1q_u32(high + i, b);
  }
  sort_gathered(low, high, 1);

  for (unsigned i = 0; i < HALF; i += LANES) {
    item even = vld1q_u32(low + i), odd = vld1q_u32(high + i);
    vst1q_u32(x + 2 * i, vzip1q_u32(even, odd));
    vst1q_u32(x + 2 * i + LANES, vzip2q_u32(even, odd));
  }
}
