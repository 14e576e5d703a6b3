/* The driver makes the calls that job.in lists, and writes what each leaves behind to job.out. It
 * checks nothing: ringlab.judge.running.layout lays the memory out, and reads it afterwards. */
#ifndef RINGLAB_DRIVER_H
#define RINGLAB_DRIVER_H

/* The frame describes one call, in FRAME_WORDS words at the address FRAME. It holds the function's
 * address, its SP, six arguments, room for the driver's SP, and then the callee-saved registers. */
#define FRAME_WORDS 40

#ifndef __ASSEMBLER__
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct job {
  /* The window holds the caller's frame, the buffers and their margins. It follows the stack. */
  uint32_t stack, window, window_bytes, calls, timed;
};

/* Loads the frame, calls its function, and stores SP and the kept registers back. */
void ringlab_call(void);
struct job ringlab_drive(void);

/* linux.c and mps2.c each define these for their system. */
int ringlab_open(const char *name, bool writing);
void ringlab_read(int file, void *bytes, size_t size);
void ringlab_write(int file, const void *bytes, size_t size);
void ringlab_map(uintptr_t start, size_t size);
#endif

#endif
