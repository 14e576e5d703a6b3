/* The remainder of every 16-bit number, as C writes it. The compiler chooses how to divide. */
#include <stdint.h>

#ifdef COLD
__attribute__((cold))
#endif
__attribute__((noinline, noclone)) uint16_t modulo_3(uint16_t x) {
  return x % 3;
}

volatile uint16_t result;

int main(void) {
  uint16_t x = 0;
  do
    result = modulo_3(x);
  while (++x);
}
