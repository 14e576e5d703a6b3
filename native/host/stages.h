/* What the generated AVX2 stages are written with. */
#include <immintrin.h>
#include <stdint.h>

/* The order of the sums is what keeps their terms in registers. */
#if !defined(__clang__)
#pragma GCC optimize("no-tree-reassoc")
#endif

#define BYTES(name) __attribute__((unused)) char *name = (char *)given_##name

#define LOAD(at) _mm256_loadu_si256((const __m256i *)(at))
#define STORE(at, x) _mm256_storeu_si256((__m256i *)(at), x)
#define LOAD_HALF(at) _mm256_set_m128i(_mm_setzero_si128(), _mm_loadu_si128((const __m128i *)(at)))
#define STORE_HALF(at, x) _mm_storeu_si128((__m128i *)(at), _mm256_castsi256_si128(x))

typedef int16_t __attribute__((may_alias)) any16;
typedef int32_t __attribute__((may_alias, aligned(2))) any32;
#define BROADCAST16(at) _mm256_set1_epi16(*(const any16 *)(at))
#define BROADCAST32(at) _mm256_set1_epi32(*(const any32 *)(at))

/* A compiler that sees a constant builds it with shuffles, or multiplies by it with shifts. Both
 * take the vector units, and a load does not. */
static inline const int32_t *opaque(const int32_t *table) {
  __asm__("" : "+r"(table));
  return table;
}
