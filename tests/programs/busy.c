/* Calls, returns and jumps of every kind, for interrupts to fall between. */
#define KEPT __attribute__((noipa))

static volatile unsigned state[4];

KEPT static unsigned twice(unsigned x) {
  return 2 * x + state[x & 3];
}

static unsigned (*volatile pointer)(unsigned) = twice;

KEPT static unsigned onwards(unsigned x) {
  return pointer(x + 1);
}

KEPT void work(void) {
  for (unsigned i = 0; i < 2000; i++) {
    switch (i & 7) {
    case 0:
      state[0] = twice(i);
      break;
    case 1:
      state[1] = i;
      break;
    case 2:
      state[2] += 3;
      break;
    case 3:
      state[3] = state[0];
      break;
    case 4:
      state[0] = state[1] * 5;
      break;
    }
    state[1] = onwards(pointer(i));
  }
}

int main(void) {
  work();
  return 0;
}
