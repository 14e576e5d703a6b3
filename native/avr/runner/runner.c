/* `runner DEVICE SECONDS` runs job.in, as simulator.py lays it out, and writes report.txt.
 *
 * With no calls, the program runs from reset until it halts. Otherwise it runs to `main`, so that
 * its static data is set, and then each function is called directly. Only the buffers of that call
 * are in RAM. They all go to job.out at the end.
 *
 * A job with a budget of cycles is a user's kernel that is being checked. It ends when it has made
 * `fewest` calls and has spent the budget. Each call then has the whole time limit, and stray
 * stores and changed registers are noted in the report. */
#include "meter.h"

#include <stdlib.h>
#include <string.h>

#include <simavr/avr_uart.h>
#include <simavr/sim_io.h>

/* Each read of the register GPIOR2 gives the next byte of the tape, a buffer that takes no RAM.
 * Free RAM is not zero, so that relying on it changes the result. */
enum { TAPE_REGISTER = 0x4b, FILL = 0x5b, ARGUMENTS = 4 };

typedef struct {
  uint32_t start, size;
} Extent;

typedef struct {
  uint32_t function, outputs;
  struct {
    Extent in_job;
    uint32_t address;
  } arguments[ARGUMENTS];
} Call;

static struct {
  uint32_t flash_bytes, static_end, main, calls, apart, buffer_bytes;
  Extent tape;
  uint32_t fewest, budget;
} job;
static uint8_t *buffers;

static void *read_bytes(FILE *file, void *bytes, size_t size) {
  if (!file || !bytes || fread(bytes, 1, size, file) != size)
    fail("could not be loaded");
  return bytes;
}

static uint8_t read_tape(avr_t *avr, avr_io_addr_t address, void *unused) {
  (void)avr, (void)address, (void)unused;
  return job.tape.size ? (job.tape.size--, buffers[job.tape.start++]) : 0;
}

/* libsimavr would wait in real time. */
static void skip_sleep(avr_t *avr, avr_cycle_count_t cycles) {
  (void)avr, (void)cycles;
}

/* It would also wait whenever a program polls a serial port. */
static void never_wait(avr_t *avr) {
  uint32_t no_flags = 0;
  avr->sleep = skip_sleep;
  avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &no_flags);
  avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('1'), &no_flags);
}

/* libsimavr only logs an undefined instruction, and carries on. */
static void watch_log(avr_t *avr, const int level, const char *format, va_list values) {
  (void)avr, (void)level, (void)values;
  if (strstr(format, "Invalid Opcode"))
    fail("stopped on an undefined instruction");
}

static void set_pair(uint8_t *bytes, uint32_t value) {
  bytes[0] = value & 0xff;
  bytes[1] = value >> 8;
}

static uint8_t marker(int r) {
  return r == 1 ? 0 : 0xa5 + 7 * r;
}

static void place_arguments(avr_t *avr, const Call *call) {
  uint32_t free_bytes = avr->ramend + 1 - rules.static_end;
  memset(avr->data + rules.static_end, FILL, free_bytes);
  memset(rules.read_only + rules.static_end, true, free_bytes);
  rules.data_end = rules.static_end;
  for (uint32_t i = 0; i < ARGUMENTS; i++) {
    uint32_t address = call->arguments[i].address;
    Extent in_job = call->arguments[i].in_job;
    set_pair(avr->data + 24 - 2 * i, address);
    memcpy(avr->data + address, buffers + in_job.start, in_job.size);
    if (i < call->outputs)
      memset(rules.read_only + address, false, in_job.size);
    if (in_job.size && address + in_job.size > rules.data_end)
      rules.data_end = address + in_job.size;
  }
}

static void check_registers(const avr_t *avr) {
  for (int r = 1; r < 30; r++) {
    if ((r >= 18 && r < 28) || avr->data[r] == marker(r))
      continue;
    if (!rules.lenient)
      fail("must restore r%d, and did not", r);
    fprintf(rules.report, "changed %u %d\n", (unsigned)calls_made() - 1, r);
  }
}

/* This runs after a failure too, so that the results of the earlier calls are kept. */
static void write_buffers(void) {
  FILE *out = fopen("job.out", "wb");
  if (!out || fwrite(buffers, 1, job.buffer_bytes, out) != job.buffer_bytes || fclose(out))
    _Exit(1);
}

static void make_call(avr_t *avr, const Call *call) {
  for (int r = 0; r < 32; r++)
    avr->data[r] = marker(r);
  place_arguments(avr, call);
  /* The return address counts words, and has its high byte first. */
  avr->data[avr->ramend - 1] = job.main / 2 >> 8;
  avr->data[avr->ramend] = job.main / 2 & 0xff;
  set_pair(avr->data + R_SPL, avr->ramend - 2);
  avr->pc = call->function;
  do
    if (!step(avr))
      fail("halted or hung, and did not return to its caller");
  while (in_call());

  if (avr->pc != job.main || stack_pointer(avr) != avr->ramend)
    fail("must restore sp, and did not");
  check_registers(avr);
  for (uint32_t i = 0; i < call->outputs && i < ARGUMENTS; i++) {
    Extent in_job = call->arguments[i].in_job;
    memcpy(buffers + in_job.start, avr->data + call->arguments[i].address, in_job.size);
  }
}

int main(int count, char **words) {
  avr_global_logger_set(watch_log);
  avr_t *avr = count == 3 ? avr_make_mcu_by_name(words[1]) : NULL;
  if (!avr || avr_init(avr) || avr->flashend >= FLASH_BYTES)
    fail("is for a device that the simulator does not have");
  FILE *in = fopen("job.in", "rb");
  read_bytes(in, &job, sizeof job);
  rules.report = fopen("report.txt", "w");
  if (!rules.report)
    fail("could not be reported on");
  if (job.flash_bytes > avr->flashend + 1 || job.static_end > avr->ramend + 1u)
    fail("is too large for the %s", words[1]);
  read_bytes(in, avr->flash, job.flash_bytes);
  read_bytes(in, rules.marks, job.flash_bytes / 2);
  buffers = read_bytes(in, malloc(job.buffer_bytes + 1), job.buffer_bytes);
  atexit(write_buffers);
  rules.static_end = job.static_end > avr->ioend ? job.static_end : avr->ioend + 1u;
  rules.data_end = rules.static_end;
  rules.seconds = atof(words[2]);
  avr->codeend = avr->flashend;
  never_wait(avr);

  while (!(job.calls && avr->pc == job.main) && step(avr))
    ;
  if (job.calls) {
    rules.guard_stores = true;
    avr_register_io_read(avr, TAPE_REGISTER, read_tape, NULL);
  }
  /* A kernel may not store to a register's address, apart from those of RAMPZ, SP and SREG. */
  if ((rules.lenient = job.budget))
    for (uint32_t at = 0; at <= avr->ioend; at++)
      rules.read_only[at] = at != avr->rampz && (at < R_SPL || at > R_SREG);
  for (uint32_t i = 0; i < job.calls; i++) {
    if (rules.lenient && i >= job.fewest && avr->cycle >= job.budget)
      break;
    rules.started = rules.lenient ? clock() : 0;
    Call call;
    make_call(avr, read_bytes(in, &call, sizeof call));
    if (job.apart) {
      report_sums(avr);
      fputs("apart\n", rules.report);
    }
  }
  report_sums(avr);
  fprintf(rules.report, "end %u %d\n", (unsigned)last_instruction(), in_call());
  return fclose(rules.report) != 0;
}
