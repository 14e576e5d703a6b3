/* Start-up code of the usual kind. The tests choose its variants with -D. */
#include <stdint.h>
#include <stdlib.h>

#define REGISTER(address) (*(volatile uint32_t *)(address))

typedef void handler(void);
extern uint32_t data_load[], data_start[], data_end[], stack_top[];
int main(void);
handler reset, initialise_monitor_handles;

static void leave(uint32_t status) {
#ifdef NEWLIB
  exit((int)status);
#else
  uint32_t block[] = {0x20026, status};
  __asm__ volatile("movs r0, #0x20; mov r1, %0; bkpt 0xAB" : : "r"(block) : "r0", "r1", "memory");
#endif
}

static void fault(void) {
#ifdef ON_FAULT
  ON_FAULT;
#endif
  leave(0);
}

static volatile uint32_t ticks;

__attribute__((noinline)) static void count(void) {
  ticks++;
}

static void tick(void) {
  volatile uint32_t deep[64];
  deep[0] = deep[63];
  count();
  deep[1] = deep[0];
}

#ifdef RELOCATED
static _Alignas(256) handler *volatile in_ram[16];
#define TICK fault
#else
#define TICK tick
#endif

#ifdef STACK_IN_BSS
static uint64_t stack[4096];
#define stack_top (stack + 4096)
#endif

__attribute__((section(".vectors"), used)) static handler *const vectors[16] = {
    (handler *)stack_top, reset, fault, fault, fault, fault, fault, [15] = TICK};

void _fini(void) {}

void reset(void) {
  for (volatile uint32_t *from = data_load, *to = data_start; to < data_end;)
    *to++ = *from++;
#ifndef FPU_OFF
  REGISTER(0xE000ED88) = 0xF << 20;
  __asm__ volatile("dsb; isb");
#endif
#ifdef NEWLIB
  initialise_monitor_handles();
#endif
#ifdef RELOCATED
  in_ram[3] = fault;
  in_ram[15] = tick;
  REGISTER(0xE000ED08) = (uint32_t)in_ram;
#endif
#ifdef SYSTICK
  REGISTER(0xE000E014) = SYSTICK;
  REGISTER(0xE000E010) = 7;
  /* A run with too few interrupts would show nothing, so the work is repeated until it has them. */
  while (ticks < 300)
    main();
#endif
  leave((uint32_t)main());
}
