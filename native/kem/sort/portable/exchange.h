#include <stdint.h>

typedef uint32_t item;
#define LANES 1

static inline void sort_exchange(item *low, item *high) {
  uint64_t difference = (uint64_t)*high - *low;
  item move = (item)difference & (item)(difference >> 32);
  *low += move;
  *high -= move;
}
