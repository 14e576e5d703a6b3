/* From NumPy's rows to a kernel and back, with no work in Python for each row. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

enum kind { INT8, UINT8, INT16, UINT16, INT32, UINT32, INT64, UINT64 };

/* A stride of 0 uses one row for every product. */
struct rows {
  int64_t kind, length, stride;
  int64_t low; /* the kernel's residues are low..low + q - 1 */
};

/* kernels/arrays.py fills this in, as one row of 64-bit words. */
struct job {
  int64_t polymul, avx2, q, word, n, length, ternary, count;
  struct rows c, operands[2];
};

#define INLINE static inline __attribute__((always_inline))
#define MAX(x, y) ((x) > (y) ? (x) : (y))
#define MIN(x, y) ((x) < (y) ? (x) : (y))

INLINE int64_t size_of(int64_t kind) {
  return 1 << kind / 2;
}

/* Values within q of zero need one correction, which vectorises. Only others are divided. */
#define REDUCE(word_t, from_t, WORD_MAX, FROM_MAX)                                                 \
  do {                                                                                             \
    word_t *y = to, low = (word_t)rows->low, high = (word_t)(rows->low + q - 1);                   \
    const from_t *x = from;                                                                        \
    from_t most = (from_t)MIN((uint64_t)MIN(q, WORD_MAX), (uint64_t)FROM_MAX);                     \
    from_t least = (from_t) - 1 < 1 ? -most : 0, far = 0;                                          \
    for (int64_t i = 0; i < length; i++) {                                                         \
      word_t v = (word_t)x[i], step = v < low ? (word_t)q : v > high ? (word_t) - q : 0;           \
      far |= (x[i] < least) | (x[i] > most);                                                       \
      y[i] = (word_t)((uint32_t)v + (uint32_t)step);                                               \
    }                                                                                              \
    for (int64_t i = 0; far && i < length; i++) {                                                  \
      int64_t v = x[i] % q;                                                                        \
      y[i] = (word_t)(v < low ? v + q : v > high ? v - q : v);                                     \
    }                                                                                              \
  } while (0)

#define REDUCE_FROM(kind, from_t)                                                                  \
  case kind:                                                                                       \
    if (job->word == INT16)                                                                        \
      REDUCE(int16_t, from_t, INT16_MAX, kind##_MAX);                                              \
    else                                                                                           \
      REDUCE(int32_t, from_t, INT32_MAX, kind##_MAX);                                              \
    break

INLINE void reduce(const struct job *job, void *to, const void *from, const struct rows *rows) {
  const int64_t q = job->q, length = rows->length;
  switch (rows->kind) {
    REDUCE_FROM(INT8, int8_t);
    REDUCE_FROM(UINT8, uint8_t);
    REDUCE_FROM(INT16, int16_t);
    REDUCE_FROM(UINT16, uint16_t);
    REDUCE_FROM(INT32, int32_t);
    REDUCE_FROM(UINT32, uint32_t);
    REDUCE_FROM(INT64, int64_t);
    REDUCE_FROM(UINT64, uint64_t);
  }
}

/* Whether all words of a padded row lie in low..high. */
INLINE int within(const struct job *job, const void *row, int64_t low, int64_t high) {
  if (job->word == INT32) {
    uint32_t most = 0;
    for (const uint32_t *x = row, *end = x + job->length; x < end; x++)
      most = MAX(most, *x - (uint32_t)low);
    return most <= high - low;
  }
  uint16_t most = 0;
#pragma GCC unroll 4
  for (const uint16_t *x = row, *end = x + job->length; x < end; x++) {
    uint16_t above = (uint16_t)(*x - low);
    most = MAX(most, above);
  }
  return most <= high - low;
}

/* Whether the kernel can work on this row where it lies. */
INLINE int fits(const struct job *job, const void *row, const struct rows *rows) {
  return rows->kind == job->word && rows->length == job->length && (uintptr_t)row % 32 == 0;
}

INLINE void prefetch(const char *row, int64_t bytes) {
  for (int64_t at = 0; at < bytes; at += 64)
    __builtin_prefetch(row + at, 0, 2);
}

typedef void widener(int64_t *, const int16_t *, int64_t);

INLINE void widen(int64_t *y, const int16_t *x, int64_t n) {
  for (int64_t i = 0; i < n; i++)
    y[i] = x[i];
}

INLINE int products(const struct job *job, char *c, const char *a, const char *b, widener *wide) {
  void (*polymul)(void *, const void *, const void *);
  polymul = (void (*)(void *, const void *, const void *))(uintptr_t)job->polymul;
  const int64_t n = job->n, width = job->word == INT16 ? 2 : 4;
  const int64_t room = (job->length * width + 63) / 64 * 64;
  _Alignas(64) char aside[3 * room];
  char *w = aside + 2 * room;
  const char *given[2] = {a, b}, *ready[2] = {NULL, NULL};
  for (int side = 0; side < 2; side++) {
    int64_t filled = job->operands[side].length * width;
    memset(aside + side * room + filled, 0, room - filled);
  }
  for (int64_t row = 0; row < job->count; row++) {
#pragma GCC unroll 1
    for (int side = 0; side < 2; side++) {
      const struct rows *rows = &job->operands[side];
      if (row && !rows->stride)
        continue;
      const char *x = ready[side] = given[side] + row * rows->stride;
      char *own = aside + side * room;
      if (rows->kind == job->word && !fits(job, x, rows))
        ready[side] = memcpy(own, x, rows->length * width);
      if (rows->kind != job->word || !within(job, ready[side], rows->low, rows->low + job->q - 1)) {
        reduce(job, own, x, rows);
        ready[side] = own;
      }
    }
    const void *x = ready[0], *y = ready[1];
    if (job->ternary && !within(job, y, -1, 1))
      return 0;
    char *z = c + row * job->c.stride;
    /* A long batch comes from memory: let that work while the kernel does. */
    for (int side = 0; side < 2 && row + 1 < job->count; side++) {
      const struct rows *rows = &job->operands[side];
      if (rows->stride)
        prefetch(given[side] + (row + 1) * rows->stride, rows->length * size_of(rows->kind));
    }
    prefetch(z, MIN(n * width, 1024));
    if (fits(job, z, &job->c)) {
      polymul(z, x, y);
      continue;
    }
    polymul(w, x, y);
    if (job->c.kind == job->word)
      memcpy(z, w, n * width);
    else if (job->word == INT16)
      wide((int64_t *)z, (const int16_t *)w, n);
    else
      for (int64_t i = 0; i < n; i++)
        ((int64_t *)z)[i] = ((const int32_t *)w)[i];
  }
  return 1;
}

#ifdef __x86_64__
#define AVX2 __attribute__((target("avx2")))

/* Compilers go by way of 32 bits, in twice the shuffles. */
AVX2 static void widen_avx2(int64_t *y, const int16_t *x, int64_t n) {
  int64_t i = MIN(n, (int64_t)(-(uintptr_t)y % 32 / 8));
  widen(y, x, i);
#pragma GCC unroll 8
  for (; i + 4 <= n; i += 4)
    _mm256_storeu_si256((void *)(y + i), _mm256_cvtepi16_epi64(_mm_loadl_epi64((void *)(x + i))));
  widen(y + i, x + i, n - i);
}

AVX2 static int products_avx2(const struct job *job, char *c, const char *a, const char *b) {
  return products(job, c, a, b, widen_avx2);
}
#endif

static int misaligned(const char *start, const struct rows *rows) {
  return ((uintptr_t)start | (uintptr_t)rows->stride) % size_of(rows->kind) != 0;
}

/* Returns 0 for entries that C may not read, and at the first b that fails to be ternary. */
int ringlab_products(const struct job *job, char *c, const char *a, const char *b) {
  if (misaligned(c, &job->c) || misaligned(a, job->operands) || misaligned(b, job->operands + 1))
    return 0;
#ifdef __x86_64__
  if (job->avx2)
    return products_avx2(job, c, a, b);
#endif
  return products(job, c, a, b, widen);
}
