/* What Python calls on the host beside the kernel: batches, a clock, and a stack gauge. */
#define _DEFAULT_SOURCE
#include <pthread.h>
#include <stddef.h>
#include <string.h>
#include <time.h>

#include "polymul.h"

/* Strides are in bytes. A stride of 0 uses one operand for every row. */
void ringlab_batch(char *c, const char *a, const char *b, size_t rows, size_t c_stride,
                   size_t a_stride, size_t b_stride) {
  for (size_t i = 0; i < rows; i++)
    polymul((polymul_t *)(c + i * c_stride), (const polymul_t *)(a + i * a_stride),
            (const polymul_b_t *)(b + i * b_stride));
}

uint64_t ringlab_nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* Only x86 lets a program read a counter that runs near the core's clock. */
uint64_t ringlab_ticks(void) {
#if defined(__x86_64__)
  __builtin_ia32_lfence();
  return __builtin_ia32_rdtsc();
#else
  return ringlab_nanoseconds();
#endif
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

enum { PAINT = 0xA5 };

struct gauge {
  polymul_t *c;
  const polymul_t *a;
  const polymul_b_t *b;
  unsigned char *stack;
  size_t used;
};

static void *ringlab_gauged_call(void *argument) {
  struct gauge *gauge = argument;
  const unsigned char *top = __builtin_frame_address(0);
  polymul(gauge->c, gauge->a, gauge->b);
  const unsigned char *lowest = gauge->stack;
  while (*lowest == PAINT)
    lowest++;
  gauge->used = (size_t)(top - lowest);
  return NULL;
}

/* The bytes that one call writes on a thread whose painted stack is `stack`; 0 on failure. */
size_t ringlab_stack(unsigned char *stack, size_t size, polymul_t *c, const polymul_t *a,
                     const polymul_b_t *b) {
  struct gauge gauge = {c, a, b, stack, 0};
  pthread_attr_t attributes;
  pthread_t thread;
  memset(stack, PAINT, size);
  if (pthread_attr_init(&attributes))
    return 0;
  if (!pthread_attr_setstack(&attributes, stack, size) &&
      !pthread_create(&thread, &attributes, ringlab_gauged_call, &gauge))
    pthread_join(thread, NULL);
  pthread_attr_destroy(&attributes);
  return gauge.used;
}
