/* What Python calls on the host beside a multiplier: batches, and the timing of its parts. */
#include "harness.h"
#include "polymul.h"

/* Strides are in bytes. A stride of 0 uses one operand for every row. */
void ringlab_batch(char *c, const char *a, const char *b, size_t rows, size_t c_stride,
                   size_t a_stride, size_t b_stride) {
  for (size_t i = 0; i < rows; i++)
    polymul((polymul_t *)(c + i * c_stride), (const polymul_t *)(a + i * a_stride),
            (const polymul_b_t *)(b + i * b_stride));
}

/* Each sample is five times: `repeats` whole calls, then each part summed over as many. */
void ringlab_time(uint64_t *times, size_t samples, size_t repeats, polymul_t *c, const polymul_t *a,
                  const polymul_b_t *b, polymul_a_hat *a_hat, polymul_b_hat *b_hat,
                  polymul_c_hat *c_hat) {
  for (; samples--; times += 5) {
    uint64_t start = ringlab_ticks();
    for (size_t i = 0; i < repeats; i++)
      polymul(c, a, b);
    times[0] = ringlab_ticks() - start;
    for (size_t i = 0; i < repeats; i++) {
      uint64_t at[5];
      at[0] = ringlab_ticks();
      polymul_forward_a(a_hat, a);
      at[1] = ringlab_ticks();
      polymul_forward_b(b_hat, b);
      at[2] = ringlab_ticks();
      polymul_multiply(c_hat, a_hat, b_hat);
      at[3] = ringlab_ticks();
      polymul_inverse(c, c_hat);
      at[4] = ringlab_ticks();
      for (int part = 1; part < 5; part++)
        times[part] += at[part] - at[part - 1];
    }
  }
}
