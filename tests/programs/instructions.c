/* Draws a wide sample of instructions from the compiler and from the C library. */
#include <arm_acle.h>
#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

void *const volatile library[] = {printf, sscanf, qsort, strtod, strftime, memmove, strcmp,
                                  strlen, powf,   sinf,  erf,    fmaf,     setjmp,  longjmp};

long long products(const int *a, const short *b, signed char *c, int n) {
  long long sum = 0;
  int large[3000];
  for (int i = 0; i < n; i++) {
    large[i] = __smlad(a[i], a[n - i], b[i]) + __smuadx(a[i], b[2 * i]) / c[i];
    c[i] = (signed char)__ssat(__sadd16(a[i], large[n - i]), 8);
    sum = __smlald(a[i], b[i], sum) + (long long)a[i] * large[i / 2];
  }
  return sum;
}

float horner(const float *f, int n, float x, int *count) {
  float copy[n], sum = 0;
  memcpy(copy, f, sizeof copy);
  while (n--)
    sum = sinf(sum) * x + copy[n] / (float)__atomic_fetch_add(count, 1, __ATOMIC_SEQ_CST);
  return sum;
}

/* Forms that only people write. */
__attribute__((naked)) void by_hand(void) {
  __asm__("umaal r0, r1, r2, r3; smmulr r4, r5, r6; smlawt r7, r8, r9, r10; pkhtb r1, r2, r3;"
          "usada8 r0, r1, r2, r3; sel r2, r3, r4; qdadd r1, r2, r3; rbit r5, r6; revsh r1, r2;"
          "ldmdb r0!, {r1, r2}; stmdb r3, {r4, r5}; ldrd r0, r1, [sp, #-8]!; pld [r0, #4];"
          "strd r2, r3, [sp], #8; ldrsh r0, [r1], #-6; ldr pc, [r0, r1, lsl #2]; tbh [r0, r1];"
          "vldmia r0!, {s0-s5}; vstmdb r1!, {d2-d3}; vmov r1, r2, s4, s5; vmov s0, s1, r3, r4;"
          "vmrs r3, fpscr; vmsr fpscr, r3; mrs r2, primask; ldrexb r0, [r1]; strexh r0, r1, [r2];"
          "addw sp, sp, #1028; sub.w sp, sp, #0x12000; add sp, r1; mov pc, lr; svc #1");
}

int main(void) {
  return 0;
}
