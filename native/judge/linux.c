/* The driver as a Linux program. After a signal, stop.bin holds its number, its code, the address
 * that it names, and the instruction's. A timed job leaves its samples in ticks.bin. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#include "driver.h"

enum { BROKEN = 70, SAMPLES = 1001, SAMPLE_NANOSECONDS = 20000, ALL_NANOSECONDS = 100000000 };

int ringlab_open(const char *name, bool writing) {
  return open(name, writing ? O_WRONLY | O_CREAT | O_TRUNC : O_RDONLY, 0600);
}

void ringlab_read(int file, void *bytes, size_t size) {
  if (read(file, bytes, size) != (ssize_t)size)
    _exit(BROKEN);
}

void ringlab_write(int file, const void *bytes, size_t size) {
  if (write(file, bytes, size) != (ssize_t)size)
    _exit(BROKEN);
}

/* Nothing is mapped on either side, so the neighbouring pages are guards. */
void ringlab_map(uintptr_t start, size_t size) {
  if (mmap((void *)start, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) !=
      (void *)start)
    _exit(BROKEN);
}

#if defined(__x86_64__)
/* QEMU 7.2 enters a handler with a misaligned stack. */
__attribute__((force_align_arg_pointer))
#endif
void ringlab_stopped(int signal, siginfo_t *info, void *context) {
  const mcontext_t *machine = &((ucontext_t *)context)->uc_mcontext;
#if defined(__x86_64__)
  uint64_t pc = (uint64_t)machine->gregs[REG_RIP];
#else
  uint64_t pc = machine->pc;
#endif
  uint64_t stop[] = {(uint64_t)signal, (uint64_t)info->si_code, (uintptr_t)info->si_addr, pc};
  ringlab_write(ringlab_open("stop.bin", true), stop, sizeof stop);
  _exit(1);
}

static uint64_t nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static uint64_t ticks(void) {
#if defined(__x86_64__)
  __builtin_ia32_lfence();
  return __builtin_ia32_rdtsc();
#else
  return nanoseconds();
#endif
}

static double mean_ticks(uint64_t repeats) {
  const uintptr_t *frame = (uintptr_t *)FRAME;
  typedef void Function(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t);
  Function *function = (Function *)frame[0];
  uint64_t start = ticks();
  for (uint64_t i = 0; i < repeats; i++)
    function(frame[2], frame[3], frame[4], frame[5], frame[6], frame[7]);
  return (double)(ticks() - start) / (double)repeats;
}

/* Repeats the last call. As for ringlab's own kernels, a sample is a mean over 20 microseconds. */
static void time_calls(void) {
  double samples[SAMPLES];
  uint64_t start = nanoseconds();
  mean_ticks(1);
  uint64_t repeats = 1 + SAMPLE_NANOSECONDS / (nanoseconds() - start + 1);
  size_t count = 0;
  while (count < 3 || (count < SAMPLES && nanoseconds() - start < ALL_NANOSECONDS))
    samples[count++] = mean_ticks(repeats);
  ringlab_write(ringlab_open("ticks.bin", true), samples, count * sizeof *samples);
}

/* Linked with --wrap=main, so the user's files may keep a main of their own. */
int __wrap_main(void) {
  char room[1 << 16];
  sigaltstack(&(stack_t){.ss_sp = room, .ss_size = sizeof room}, NULL);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  struct sigaction action = {.sa_sigaction = ringlab_stopped, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT, SIGTERM};
  for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
    sigaction(signals[i], &action, NULL);
  if (ringlab_drive().timed)
    time_calls();
  _exit(0);
}
