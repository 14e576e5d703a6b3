/* Sorting by a network: which words are compared depends on their number alone. */
#ifndef SORT_H
#define SORT_H

#include <stdint.h>

#include "sort_size.h"

/* Sorts the first SORT_N words, ascending. x is aligned to 16 bytes, and its tail is scratch. */
void sort_uint32(uint32_t x[SORT_LEN]);

#endif
