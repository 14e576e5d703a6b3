#include "network.h"

void sort_uint32(uint32_t x[SORT_LEN]) {
  sort_items(x);
}
