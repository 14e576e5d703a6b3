/* The driver on the emulated Cortex-M4 board, whose files are the host's through semihosting. After
 * a fault, stop.bin holds the fault's status register, and the address that it names. */
#include "driver.h"

/* The user's own memcpy and memset go first. */
#pragma weak memcpy
#pragma weak memset
#include "memory.inc"

enum { SYS_OPEN = 1, SYS_WRITE = 5, SYS_READ = 6, SYS_EXIT = 0x18, APPLICATION_EXIT = 0x20026 };
enum { READ_BINARY = 1, WRITE_BINARY = 5 };

#define CFSR (*(volatile uint32_t *)0xE000ED28)
#define BFAR (*(volatile uint32_t *)0xE000ED38)

static int ask_host(int operation, uintptr_t argument) {
  register int r0 __asm__("r0") = operation;
  register uintptr_t r1 __asm__("r1") = argument;
  __asm__ volatile("bkpt 0xAB" : "+r"(r0) : "r"(r1) : "memory");
  return r0;
}

static int ask_host_with(int operation, uintptr_t first, uintptr_t second, uintptr_t third) {
  uintptr_t words[] = {first, second, third};
  return ask_host(operation, (uintptr_t)words);
}

int ringlab_open(const char *name, bool writing) {
  size_t length = 0;
  while (name[length])
    length++;
  return ask_host_with(SYS_OPEN, (uintptr_t)name, writing ? WRITE_BINARY : READ_BINARY, length);
}

void ringlab_read(int file, void *bytes, size_t size) {
  ask_host_with(SYS_READ, (uintptr_t)file, (uintptr_t)bytes, size);
}

void ringlab_write(int file, const void *bytes, size_t size) {
  ask_host_with(SYS_WRITE, (uintptr_t)file, (uintptr_t)bytes, size);
}

void ringlab_map(uintptr_t start, size_t size) {
  (void)start, (void)size;
}

/* From board.ld. A kernel may fill its tables in a constructor, as it may on the other targets. */
extern void (*const ringlab_constructors[])(void), (*const ringlab_constructors_end[])(void);

void ringlab_main(void) {
  for (void (*const *each)(void) = ringlab_constructors; each < ringlab_constructors_end; each++)
    (*each)();
  ringlab_drive();
  ask_host(SYS_EXIT, APPLICATION_EXIT);
}

/* The C library's exit wants this of the start-up code. */
__attribute__((weak)) void _fini(void) {}

/* picolibc keeps errno among the data of a thread, which it finds through this pointer. */
static uint64_t thread_data[32];
__attribute__((weak)) void *__tls = thread_data;

/* Where the C library's abort and exit end. */
__attribute__((weak)) void _exit(int status) {
  for (;;)
    ask_host(SYS_EXIT, status ? 0 : APPLICATION_EXIT);
}

void ringlab_report_fault(void) {
  uint64_t stop[] = {CFSR, 0, BFAR, 0};
  ringlab_write(ringlab_open("stop.bin", true), stop, sizeof stop);
  ask_host(SYS_EXIT, 0);
}
