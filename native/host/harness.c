/* What Python calls on the host beside any library: a clock, and a stack gauge. */
#define _DEFAULT_SOURCE
#include <pthread.h>
#include <string.h>
#include <time.h>

#include "harness.h"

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

/* A function of fewer buffers ignores the other registers. */
struct call {
  void (*function)(void *, void *, void *, void *);
  void *buffers[4];
};

/* Makes each call `repeats` times, and writes the total ticks of each to `times`. */
void ringlab_calls(uint64_t *times, const struct call *calls, size_t count, size_t repeats) {
  for (const struct call *call = calls; call < calls + count; call++) {
    uint64_t start = ringlab_ticks();
    for (size_t i = 0; i < repeats; i++)
      call->function(call->buffers[0], call->buffers[1], call->buffers[2], call->buffers[3]);
    *times++ = ringlab_ticks() - start;
  }
}

enum { PAINT = 0xA5 };

struct gauge {
  const struct call *call;
  unsigned char *stack;
  size_t used;
};

static void *ringlab_gauged_call(void *argument) {
  struct gauge *gauge = argument;
  void *const *buffers = gauge->call->buffers;
  const unsigned char *top = __builtin_frame_address(0);
  gauge->call->function(buffers[0], buffers[1], buffers[2], buffers[3]);
  const unsigned char *lowest = gauge->stack;
  while (*lowest == PAINT)
    lowest++;
  gauge->used = (size_t)(top - lowest);
  return NULL;
}

/* Makes the call on a thread whose painted stack is `stack`, and returns the bytes that it wrote
 * there. With no thread to be had, it makes the call here and returns 0. */
size_t ringlab_stack(unsigned char *stack, size_t size, const struct call *call) {
  struct gauge gauge = {call, stack, 0};
  pthread_attr_t attributes;
  pthread_t thread;
  uint64_t unused;
  memset(stack, PAINT, size);
  if (!pthread_attr_init(&attributes)) {
    if (!pthread_attr_setstack(&attributes, stack, size) &&
        !pthread_create(&thread, &attributes, ringlab_gauged_call, &gauge))
      pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
  }
  if (!gauge.used)
    ringlab_calls(&unused, call, 1, 1);
  return gauge.used;
}
