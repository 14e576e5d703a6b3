/* What every meter under qemu-user does for ringlab.targets.qemu_user. In the current folder,
 *   program.bin  describes the program, and outputs.bin, if it is there, what each call may write;
 *   last.bin     holds the latest instruction's address, even after a crash;
 *   report.txt   gets the results.
 * Like calls.h, it is for one file of a meter, which defines _POSIX_C_SOURCE first. */
#ifndef RINGLAB_USER_H
#define RINGLAB_USER_H

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "calls.h"

enum { OUTPUTS = 4 };

/* The meter sets `*last` as each instruction starts. */
static volatile uint64_t *last;
static FILE *outputs;
static struct {
  uint64_t start, end;
} allowed[OUTPUTS];

static inline bool open_files(uint64_t *entry) {
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  outputs = fopen("outputs.bin", "rb");
  last = mmap(NULL, sizeof *last, PROT_READ | PROT_WRITE, MAP_SHARED, open("last.bin", O_RDWR), 0);
  return last != MAP_FAILED && program_read(entry) && (report = fopen("report.txt", "w"));
}

static inline void give_up(const char *reason, uint64_t address) {
  fprintf(report, "%s %" PRIu64 " %" PRIu64 "\n", reason, *last, address);
  fflush(report);
  _exit(0);
}

/* Reads the addresses that the next measured call may write to. */
static inline void read_outputs(void) {
  if (outputs && !fread(allowed, sizeof allowed, 1, outputs))
    memset(allowed, 0, sizeof allowed);
}

/* Ends the run unless this store, which is not to the stack or to static RAM, is to an output. */
static inline void check_output(uint64_t address, unsigned bytes) {
  if (!outputs)
    return;
  for (int i = 0; i < OUTPUTS; i++)
    if (allowed[i].start <= address && address < allowed[i].end) {
      if (address + bytes <= allowed[i].end)
        return;
      give_up("stray", allowed[i].end);
    }
  give_up("stray", address);
}

#endif
