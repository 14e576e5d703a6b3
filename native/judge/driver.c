#include "driver.h"

enum { PAINTED_BYTES = 1 << 17, FRAME_BYTES = FRAME_WORDS * sizeof(uintptr_t) };

struct job ringlab_drive(void) {
  int in = ringlab_open("job.in", false), out = ringlab_open("job.out", true);
  struct job job;
  ringlab_read(in, &job, sizeof job);
  ringlab_map(FRAME, FRAME_BYTES);
  ringlab_map(job.stack, job.window + job.window_bytes - job.stack);
  uint8_t *window = (uint8_t *)(uintptr_t)job.window;
  /* A fresh stack is zero, which would hide a local array that is never cleared. */
  __builtin_memset(window - PAINTED_BYTES, 0x5b, PAINTED_BYTES);
  for (uint32_t i = 0; i < job.calls; i++) {
    ringlab_read(in, (void *)FRAME, FRAME_BYTES);
    ringlab_read(in, window, job.window_bytes);
    ringlab_call();
    ringlab_write(out, (void *)FRAME, FRAME_BYTES);
    ringlab_write(out, window, job.window_bytes);
  }
  return job;
}
