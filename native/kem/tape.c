/* randombytes, from a tape that was drawn beforehand: so a cost holds the copy, and no generator.
 *
 * The tape is a row of draws, each a 16-bit size and that many bytes, and ends with size 0. NIST's
 * generator depends on the sizes asked of it. So the first request of another size is noted, the
 * run ends on filler, and ringlab repeats it with a tape that has that draw. */
#include "kem.h"

#ifdef __AVR__
/* The tape would not fit in RAM, and the simulator feeds it through a register. */
#define NEXT() (*(volatile uint8_t *)0x4b)
#else
#define NEXT() (*tape.next++)
#endif

static struct {
  const uint8_t *next;
  uint16_t draws, wanted;
  uint32_t filler;
} tape;

void tape_load(uint16_t *status, const uint8_t *draws);
void tape_status(uint16_t *status);

void tape_load(uint16_t *status, const uint8_t *draws) {
  tape.next = draws;
  tape.draws = tape.wanted = 0;
  tape_status(status);
}

/* The draws that were used, and the size that was wanted next, or 0. */
void tape_status(uint16_t *status) {
  status[0] = tape.draws;
  status[1] = tape.wanted;
}

void randombytes(uint8_t *out, size_t n) {
  if (!tape.wanted) {
    uint16_t size = NEXT();
    size |= (uint16_t)((uint16_t)NEXT() << 8);
    tape.wanted = size == n ? 0 : (uint16_t)n;
  }
  if (tape.wanted) {
    while (n--)
      *out++ = (uint8_t)((tape.filler = tape.filler * 1664525 + 1013904223) >> 24);
    return;
  }
  tape.draws++;
#ifdef __AVR__
  while (n--)
    *out++ = NEXT();
#else
  __builtin_memcpy(out, tape.next, n);
  tape.next += n;
#endif
}
