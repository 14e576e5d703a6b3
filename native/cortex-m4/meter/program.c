#include "program.h"

#include <inttypes.h>
#include <stdlib.h>

enum { BUCKETS = 1 << 16 };

static struct site *sites[BUCKETS];
static struct section *sections;
static uint32_t section_count;

static void *allocate(size_t size) {
  void *memory = calloc(size + 1, 1);
  if (!memory)
    abort();
  return memory;
}

static bool read_word(FILE *file, uint32_t *word) {
  return fread(word, sizeof *word, 1, file) == 1;
}

bool program_read(FILE *file, uint32_t *initial_sp) {
  if (!read_word(file, initial_sp) || !read_word(file, &section_count))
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
  for (uint32_t address, marks; read_word(file, &address) && read_word(file, &marks);)
    program_site(address)->marks |= marks;
  return true;
}

struct section *program_section(uint32_t address) {
  for (struct section *s = sections; s < sections + section_count; s++)
    if (address - s->start < s->size)
      return s;
  return NULL;
}

static bool halfword(uint32_t address, uint32_t *value) {
  const struct section *s = program_section(address);
  if (!s || address - s->start + 2 > s->stored)
    return false;
  *value = s->data[address - s->start] | (uint32_t)s->data[address - s->start + 1] << 8;
  return true;
}

struct site *program_site(uint32_t address) {
  struct site **bucket = &sites[address / 2 % BUCKETS], *site = *bucket;
  while (site && site->thumb.address != address)
    site = site->next;
  if (site)
    return site;
  uint32_t first = 0, second = 0;
  site = allocate(sizeof *site);
  site->in_file = halfword(address, &first);
  halfword(address + 2, &second);
  site->thumb = thumb_decode(address, first, second);
  site->next = *bucket;
  return *bucket = site;
}

void program_report(FILE *file) {
  for (int i = 0; i < BUCKETS; i++)
    for (struct site *s = sites[i]; s; s = s->next) {
      if (s->count)
        fprintf(file, "site %" PRIu32 " %" PRIu32 " %" PRIu64 " %" PRIu64 " %d\n", s->thumb.address,
                s->thumb.size, s->count, s->cycles, s->in_file);
      s->count = s->cycles = 0;
    }
  for (const struct section *s = sections; s < sections + section_count; s++)
    for (uint32_t end = 0; end < s->size; end++) {
      uint32_t start = end;
      while (s->touched[end])
        s->touched[end++] = 0;
      if (end > start)
        fprintf(file, "touched %" PRIu32 " %" PRIu32 "\n", s->start + start, s->start + end);
    }
}
