/* Functions of every shape, each called from main. */
#define KEPT __attribute__((noipa))

volatile int sink;

/* 3n + 2 cycles with the return, and 2n + 1 instructions. */
__attribute__((naked, noipa, aligned(4))) void spin(int n __attribute__((unused))) {
  __asm__("1: subs r0, #1; bne 1b; bx lr");
}

/* Both take 4 cycles. */
__attribute__((naked, noipa, aligned(4))) void leaf(void) {
  __asm__("nop; bx lr");
}

__attribute__((naked, noipa, aligned(4))) static void hidden(void) {
  __asm__("nop; bx lr");
}

__attribute__((naked, noipa, aligned(4))) void tail(void) {
  __asm__("nop; b.n leaf");
}

/* 8 bytes of stack at each of n + 1 levels. */
__attribute__((naked, noipa)) void recursive(int n __attribute__((unused))) {
  __asm__("push {r4, lr}; cbz r0, 1f; subs r0, #1; bl recursive; 1: pop {r4, pc}");
}

KEPT void fill(volatile int *words, int n) {
  while (n--)
    words[n] = n;
}

KEPT void local_buffers(void) {
  int a[1536], b[1536];
  fill(a, 1536);
  fill(b, 1536);
}

KEPT void static_buffers(void) {
  static int a[1536], b[1536];
  fill(a, 1536);
  fill(b, 1536);
}

KEPT void allocating(int n) {
  fill(__builtin_alloca(4 * n), n);
}

static const short table[50] = {1, 2, 3};
int global_argument[25] = {1};

KEPT void looks_up(int *out, int i) {
  out[0] = table[i] + out[1];
}

KEPT static void pointed_at(void) {
  sink = 1;
}

__attribute__((section(".rodata.pointers"))) void (*const pointers[])(void) = {pointed_at};

KEPT void by_pointer(void (*const *pointer)(void), int n) {
  for (int i = 0; i < n; i++)
    (*pointer)();
}

KEPT void never_called(void) {
  sink = 2;
}

int main(void) {
  spin(1), spin(100), spin(2), spin(4);
  tail();
  hidden();
  recursive(9);
  local_buffers();
  static_buffers();
  allocating(1000);
  looks_up(global_argument, 2);
  by_pointer(pointers, 5);
  return 0;
}
