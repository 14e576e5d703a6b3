/* The model's table: for each kind of micro-operation (uop) its pipe, the cycles for which it
 * keeps the pipe busy, its latency, and how soon it forwards to an accumulator on the same pipe. */
#ifndef RINGLAB_TIMING_H
#define RINGLAB_TIMING_H

#include <stdbool.h>
#include <stdint.h>

/* I and F stand for either pipe of a pair. */
enum pipe { B, I0, I1, M, F0, F1, L, S, PIPES, I = PIPES, F };

struct timing {
  uint8_t pipe, busy, latency, forward;
  /* No published figure was held against it. */
  bool guessed;
};

#define CALIBRATED(pipe, busy, latency, forward) ((struct timing){pipe, busy, latency, forward, 0})
#define GUESSED(pipe, busy, latency, forward) ((struct timing){pipe, busy, latency, forward, 1})

/* `q` is 1 for the 128-bit form of an instruction, and 0 for the 64-bit one. */
#define VECTOR CALIBRATED(F, 1, 3, 0)
#define VECTOR_MULTIPLY(q) CALIBRATED(F0, 1 + (q), 4 + (q), 1 + (q))
#define LONG_MULTIPLY CALIBRATED(F0, 1, 4, 1)
#define DOUBLING_LONG_MULTIPLY CALIBRATED(F0, 1, 4, 2)
#define SHIFT CALIBRATED(F1, 1, 3, 0)
#define ROUNDING_SHIFT CALIBRATED(F1, 1, 4, 0)
#define ACCUMULATE CALIBRATED(F1, 1, 4, 1)
#define SHIFT_BY_REGISTER(q) CALIBRATED(F1, 1 + (q), 3 + (q), 0)
#define ACROSS_LANES CALIBRATED(F1, 2, 7, 0)
#define TRANSFER CALIBRATED(L, 1, 5, 0)
#define LOAD(vector) CALIBRATED(L, 1, 4 + (vector), 0)
#define STORE CALIBRATED(S, 1, 1, 0)
#define ZERO_LINE CALIBRATED(S, 4, 1, 0)
#define INTEGER CALIBRATED(I, 1, 1, 0)
#define SHIFTED_INTEGER CALIBRATED(M, 1, 2, 0)
#define MULTIPLY_32 CALIBRATED(M, 1, 3, 1)
#define MULTIPLY_64 CALIBRATED(M, 3, 5, 3)
#define MULTIPLY_HIGH CALIBRATED(M, 4, 6, 0)
#define DIVIDE CALIBRATED(M, 12, 12, 0)
#define BRANCH CALIBRATED(B, 1, 1, 0)

/* No multiplier needs these, but other compiled code does. */
#define FLOAT GUESSED(F, 1, 4, 0)
#define FLOAT_FUSED GUESSED(F, 1, 7, 3)
#define FLOAT_CONVERT GUESSED(F0, 1, 3, 0)
#define FLOAT_CONTROL GUESSED(M, 1, 3, 0)
#define FLOAT_DIVIDE GUESSED(F0, 12, 12, 0)

#endif
