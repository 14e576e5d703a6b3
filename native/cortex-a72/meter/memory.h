/* What the model remembers of memory: the lines in the cache, and the stores still under way. */
#ifndef RINGLAB_MEMORY_H
#define RINGLAB_MEMORY_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Uses the lines of these bytes, and tells whether one of them missed. */
bool cache_touch(uint64_t address, unsigned bytes);
void cache_empty(void);
/* One run saves the cache at the end of each call, and the next starts that call with it. */
void cache_save(FILE *file);
void cache_restore(FILE *file);

void store_record(uint64_t address, unsigned bytes, uint64_t done);
/* When the last store to each 8-byte cell of these bytes is done. */
uint64_t stores_done(uint64_t address, unsigned bytes);

#endif
