#include "program.h"

#include <inttypes.h>
#include <stdlib.h>

enum { BUCKETS = 1 << 16 };

static struct site *sites[BUCKETS];
struct section *sections, *sections_end;

static void *allocate(size_t size) {
  void *memory = calloc(size + 1, 1);
  if (!memory)
    abort();
  return memory;
}

static bool read_word(FILE *file, uint64_t *word) {
  return fread(word, sizeof *word, 1, file) == 1;
}

static bool read_program(FILE *file, uint64_t *start) {
  uint64_t section_count;
  if (!read_word(file, start) || !read_word(file, &section_count))
    return false;
  sections = allocate(section_count * sizeof *sections);
  sections_end = sections + section_count;
  for (struct section *s = sections; s < sections_end; s++) {
    if (!read_word(file, &s->start) || !read_word(file, &s->size) ||
        !read_word(file, &s->writable) || !read_word(file, &s->stored))
      return false;
    s->data = allocate(s->stored);
    s->touched = allocate(s->size);
    if (fread(s->data, 1, s->stored, file) != s->stored)
      return false;
  }
  for (uint64_t address, marks; read_word(file, &address) && read_word(file, &marks);)
    program_site(address)->marks |= (unsigned)marks;
  return true;
}

bool program_read(uint64_t *start) {
  FILE *file = fopen("program.bin", "rb");
  return file && read_program(file, start) && !fclose(file);
}

static bool halfword(uint64_t address, uint32_t *value) {
  const struct section *s = program_section(address);
  if (!s || address - s->start + 2 > s->stored)
    return false;
  *value = s->data[address - s->start] | (uint32_t)s->data[address - s->start + 1] << 8;
  return true;
}

struct site *program_site(uint64_t address) {
  struct site **bucket = &sites[address / 2 % BUCKETS], *site = *bucket;
  while (site && site->address != address)
    site = site->next;
  if (site)
    return site;
  uint32_t first = 0, second = 0;
  site = allocate(sizeof *site);
  site->address = address;
  site->in_file = halfword(address, &first);
  halfword(address + 2, &second);
  site->instruction = instruction_decode(address, first, second);
  site->next = *bucket;
  return *bucket = site;
}

static void report_site(FILE *file, struct site *s) {
  fprintf(file, "site %" PRIu64 " %u %" PRIu64 " %" PRIu64 " %d", s->address,
          instruction_size(&s->instruction), s->count, s->cycles, s->in_file);
  instruction_report(file, &s->instruction);
  s->count = s->cycles = 0;
}

void program_report(FILE *file) {
  for (int i = 0; i < BUCKETS; i++)
    for (struct site *s = sites[i]; s; s = s->next)
      if (s->count)
        report_site(file, s);
  for (const struct section *s = sections; s < sections_end; s++)
    for (uint64_t end = 0; end < s->size; end++) {
      uint64_t start = end;
      while (s->touched[end])
        s->touched[end++] = 0;
      if (end > start)
        fprintf(file, "touched %" PRIu64 " %" PRIu64 "\n", s->start + start, s->start + end);
    }
}
