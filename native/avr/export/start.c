/* Around main: simavr has no exit status, so a pass is said on the serial port. */
#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/sleep.h>

int __real_main(void);

/* Sleep with interrupts off ends the simulation. */
void abort(void) {
  cli();
  for (;;)
    sleep_mode();
}

int __wrap_main(void) {
  UCSR0B = 1 << TXEN0;
  for (const char *text = __real_main() ? "failed\n" : "passed\n"; *text; text++) {
    loop_until_bit_is_set(UCSR0A, UDRE0);
    UDR0 = (uint8_t)*text;
  }
  abort();
}
