/* The cycles are libsimavr's own, from a function's first instruction through its `ret`. This file
 * only adds them up, and checks each access before the simulator makes it. */
#include "meter.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { RET = 0x9508, JUMP_TO_ITSELF = 0xcfff, DATA_IN_ELF = 0x800000, WORDS = FLASH_BYTES / 2 };

Rules rules;

/* From a function's entry until it returns. */
typedef struct {
  bool open;
  uint32_t word, sp;
} Span;

static Span call, stage, public;
static uint64_t cycles, secret_cycles, instructions;
static uint32_t last, lowest_sp, calls;

static struct {
  uint64_t executions[WORDS], cycles[WORDS], stages[WORDS];
  bool flash[FLASH_BYTES], data[DATA_BYTES];
} sums;

void fail(const char *format, ...) {
  va_list values;
  va_start(values, format);
  printf("problem %" PRIu32 " ", last);
  vprintf(format, values);
  va_end(values);
  exit(1);
}

static uint32_t pair(const uint8_t *bytes) {
  return bytes[0] | bytes[1] << 8;
}

uint32_t stack_pointer(const avr_t *avr) {
  return pair(avr->data + R_SPL);
}

bool in_call(void) {
  return call.open;
}

uint32_t calls_made(void) {
  return calls;
}

uint32_t last_instruction(void) {
  return last;
}

typedef struct {
  enum { NONE, LOAD, STORE, FLASH } kind;
  uint32_t address;
} Access;

/* What an instruction is about to read or write, apart from pushes and pops. */
static Access access_of(const avr_t *avr, uint32_t op) {
  const uint8_t *r = avr->data;
  uint32_t kind = op & 0x200 ? STORE : LOAD, far = avr->rampz ? r[avr->rampz] << 16 : 0;
  if ((op & 0xd000) == 0x8000) /* ldd, std */
    return (Access){kind, pair(r + (op & 8 ? R_YL : R_ZL)) +
                              ((op & 7) | (op >> 7 & 0x18) | (op >> 8 & 0x20))};
  if (op == 0x95c8 || (op & 0xfe0e) == 0x9004) /* lpm */
    return (Access){FLASH, pair(r + R_ZL)};
  if (op == 0x95d8 || (op & 0xfe0e) == 0x9006) /* elpm */
    return (Access){FLASH, far | pair(r + R_ZL)};
  if ((op & 0xfc00) != 0x9000 || (op & 15) == 15)
    return (Access){NONE, 0};
  if ((op & 15) == 0) /* lds, sts */
    return (Access){kind, pair(avr->flash + avr->pc + 2)};
  uint32_t pointer = pair(r + ((op & 12) == 12 ? R_XL : op & 8 ? R_YL : R_ZL));
  return (Access){kind, (pointer - ((op & 3) == 2)) & 0xffff};
}

static void note_stray(uint32_t address) {
  static bool noted[WORDS];
  if (!noted[last / 2])
    fprintf(rules.report, "stored %" PRIu32 " %" PRIu32 " %" PRIu32 "\n", calls, last, address);
  noted[last / 2] = true;
}

static void check_access(const avr_t *avr, Access access, bool counted) {
  uint32_t at = access.address;
  if (at > (access.kind == FLASH ? avr->flashend : avr->ramend))
    fail("stopped on an access to memory that is not there (address %#" PRIx32 ")", at);
  if (!counted)
    return;
  (access.kind == FLASH ? sums.flash : sums.data)[at] = true;
  if (access.kind != STORE || !rules.guard_stores)
    return;
  bool stray = at < rules.data_end ? rules.read_only[at] : at <= stack_pointer(avr) || at > call.sp;
  if (stray && rules.lenient)
    note_stray(at);
  else if (stray)
    fail("wrote outside its output, its stack and its static data (address %#" PRIx32 ")", at);
}

/* A frame is made by writing the two halves of SP, up to two instructions apart. Between them SP
 * is wrong by up to 255 bytes. */
static void check_stack(const avr_t *avr, uint32_t op, bool counted) {
  static int unsettled;
  if (unsettled)
    unsettled--;
  else if ((op & 0xfe0f) == 0xbe0d || (op & 0xfe0f) == 0xbe0e)
    unsettled = 2;
  if (unsettled)
    return;
  uint32_t sp = stack_pointer(avr);
  if (sp + 1 < rules.data_end || sp > avr->ramend)
    fail("ran out of RAM: its stack reached its data, which leaves it %" PRIu32 " bytes",
         avr->ramend + 1 - rules.data_end);
  if (counted && sp < lowest_sp)
    lowest_sp = sp;
}

static void enter(uint32_t word, uint32_t sp) {
  uint8_t marks = rules.marks[word];
  Span span = {true, word, sp};
  if (!call.open && marks & MEASURED) {
    call = span;
    cycles = secret_cycles = instructions = 0;
    lowest_sp = sp;
  }
  if (call.open && !stage.open && marks & FUNCTION && word != call.word)
    stage = span;
  if (call.open && !public.open && marks & PUBLIC)
    public = span;
}

static void leave(uint32_t sp) {
  stage.open &= sp <= stage.sp;
  public.open &= sp <= public.sp;
  call.open = sp <= call.sp;
  calls += !call.open;
  /* The stack includes the return address. No instruction divides. */
  if (!call.open)
    fprintf(rules.report, "call %" PRIu64 " %" PRIu64 " %" PRIu32 " 0 %" PRIu64 "\n", cycles,
            instructions, call.sp + 2 - lowest_sp, secret_cycles);
}

static void count(uint32_t word, uint64_t spent) {
  instructions++;
  cycles += spent;
  secret_cycles += public.open ? 0 : spent;
  sums.executions[word]++;
  sums.cycles[word] += spent;
  sums.stages[stage.open ? stage.word : call.word] += spent;
}

bool step(avr_t *avr) {
  static uint32_t steps;
  if (++steps % (1 << 20) == 0 && clock() - rules.started > rules.seconds * CLOCKS_PER_SEC)
    fail("did not end within %g seconds", rules.seconds);
  uint32_t word = avr->pc / 2;
  if (avr->pc > avr->flashend || !(rules.marks[word] & CODE))
    fail("stopped on a jump to memory that holds no code (address %#" PRIx32 ")", avr->pc);
  last = avr->pc;
  /* A sleeping processor runs nothing, and an interrupt's handler is no part of a call. */
  bool awake = avr->state == cpu_Running, own = awake && !avr->interrupts.running_ptr;
  uint32_t op = awake ? pair(avr->flash + avr->pc) : 0, sp = stack_pointer(avr);
  if (op == JUMP_TO_ITSELF && !avr->sreg[S_I])
    return false;
  if (own && rules.marks[word] != CODE)
    enter(word, sp);
  bool counted = own && call.open;
  Access access = access_of(avr, op);
  if (access.kind != NONE)
    check_access(avr, access, counted);

  uint64_t before = avr->cycle;
  int state = avr_run(avr);
  if (state == cpu_Crashed)
    fail("crashed the simulator");
  check_stack(avr, op, counted && !avr->interrupts.running_ptr);
  if (counted)
    count(word, avr->cycle - before);
  if (counted && op == RET)
    leave(sp + 2);
  return state != cpu_Done;
}

static void report_touched(const bool *touched, uint32_t size, uint32_t offset) {
  for (uint32_t start = 0, end; start < size; start = end + 1) {
    for (end = start; end < size && touched[end];)
      end++;
    if (end > start)
      fprintf(rules.report, "touched %" PRIu32 " %" PRIu32 "\n", offset + start, offset + end);
  }
}

void report_sums(const avr_t *avr) {
  for (uint32_t word = 0; word < WORDS; word++) {
    if (sums.executions[word]) {
      uint32_t op = pair(avr->flash + 2 * word);
      bool wide = (op & 0xfc0f) == 0x9000 || (op & 0xfe0c) == 0x940c; /* lds, sts, jmp, call */
      fprintf(rules.report, "site %" PRIu32 " %d %" PRIu64 " %" PRIu64 " 1\n", 2 * word,
              wide ? 4 : 2, sums.executions[word], sums.cycles[word]);
    }
    if (sums.stages[word])
      fprintf(rules.report, "stage %" PRIu32 " %" PRIu64 "\n", 2 * word, sums.stages[word]);
  }
  memset(sums.data, 0, avr->ioend + 1);
  report_touched(sums.flash, FLASH_BYTES, 0);
  report_touched(sums.data, rules.static_end, DATA_IN_ELF);
  memset(&sums, 0, sizeof sums);
}
