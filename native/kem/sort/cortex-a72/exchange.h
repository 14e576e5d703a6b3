#include <arm_neon.h>

typedef uint32x4_t item;
#define LANES 4

static inline void sort_exchange(item *low, item *high) {
  item least = vminq_u32(*low, *high);
  *high = vmaxq_u32(*low, *high);
  *low = least;
}
