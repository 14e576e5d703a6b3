#include "program.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { BUCKETS = 1 << 15 };

static struct site *sites[BUCKETS];
static struct section *sections;
static uint64_t section_count;

static void *allocate(size_t size) {
  void *memory = calloc(size + 1, 1);
  if (!memory)
    abort();
  return memory;
}

static bool read_word(FILE *file, uint64_t *word) {
  return fread(word, sizeof *word, 1, file) == 1;
}

bool program_read(FILE *file, uint64_t *entry) {
  if (!read_word(file, entry) || !read_word(file, &section_count))
    return false;
  sections = allocate(section_count * sizeof *sections);
  for (struct section *s = sections; s < sections + section_count; s++) {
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

struct section *program_section(uint64_t address) {
  for (struct section *s = sections; s < sections + section_count; s++)
    if (address - s->start < s->size)
      return s;
  return NULL;
}

struct site *program_site(uint64_t address) {
  struct site **bucket = &sites[address / 4 % BUCKETS], *site = *bucket;
  while (site && site->address != address)
    site = site->next;
  if (site)
    return site;
  const struct section *s = program_section(address);
  site = allocate(sizeof *site);
  site->address = address;
  site->in_file = s && address - s->start + 4 <= s->stored;
  if (site->in_file) {
    uint32_t word;
    memcpy(&word, s->data + (address - s->start), sizeof word);
    site->a64 = a64_decode(word);
  }
  site->next = *bucket;
  return *bucket = site;
}

static void report_site(FILE *file, struct site *s) {
  fprintf(file, "site %" PRIu64 " 4 %" PRIu64 " %" PRIu64 " %d %" PRIu64, s->address, s->count,
          s->cycles, s->in_file, s->load.slots);
  for (int p = 0; p < PIPES; p++)
    fprintf(file, " %" PRIu64, s->load.busy[p]);
  fputs(s->a64.guessed ? "\nguessed\n" : "\n", file);
  s->count = s->cycles = 0;
  s->load = (struct load){0};
}

void program_report(FILE *file) {
  for (int i = 0; i < BUCKETS; i++)
    for (struct site *s = sites[i]; s; s = s->next)
      if (s->count)
        report_site(file, s);
  for (const struct section *s = sections; s < sections + section_count; s++)
    for (uint64_t end = 0; end < s->size; end++) {
      uint64_t start = end;
      while (s->touched[end])
        s->touched[end++] = 0;
      if (end > start)
        fprintf(file, "touched %" PRIu64 " %" PRIu64 "\n", s->start + start, s->start + end);
    }
}
