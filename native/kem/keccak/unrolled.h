/* A loop whose counter the compiler is to treat as a constant. An AVR has no room for that. */
#ifndef RINGLAB_UNROLLED_H
#define RINGLAB_UNROLLED_H

#include <stdint.h>

#if UINTPTR_MAX > 0xffff
#define UNROLLED _Pragma("GCC unroll 32")
#else
#define UNROLLED
#endif
#define EACH(i, count) UNROLLED for (unsigned i = 0; i < (count); i++)

#endif
