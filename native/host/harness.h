#include <stddef.h>
#include <stdint.h>

uint64_t ringlab_nanoseconds(void);
uint64_t ringlab_ticks(void);
