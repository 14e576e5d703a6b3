#include <stdint.h>

typedef uint32_t item;
#define LANES 1

/* 13 cycles either way: a taken branch and five idle cycles, or four moves and a jump. */
static inline __attribute__((always_inline)) void sort_exchange(item *low, item *high) {
  item spare;
  __asm__("movw %A2, %A0\n movw %C2, %C0\n"
          "cp %A0, %A1\n cpc %B0, %B1\n cpc %C0, %C1\n cpc %D0, %D1\n"
          "brlo 1f\n"
          "movw %A0, %A1\n movw %C0, %C1\n movw %A1, %A2\n movw %C1, %C2\n"
          "rjmp 2f\n"
          "1: rjmp .\n rjmp .\n nop\n"
          "2:"
          : "+r"(*low), "+r"(*high), "=&r"(spare));
}
