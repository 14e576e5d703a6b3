/* Loads and stores. Each uop takes the next bytes of the instruction's access. */
#include "a64.h"

struct address {
  int base, index;
};

static int32_t signed_bits(uint32_t word, int high, int low) {
  return (int32_t)bits(word, high, low) - (int32_t)(bit(word, high) << (high - low + 1));
}

static void take_bytes(struct a64 *a, struct uop *u, enum access access, int bytes) {
  a->access = u->access = access;
  u->offset = a->bytes;
  u->bytes = (uint8_t)bytes;
  a->bytes += u->bytes;
}

static struct uop *load(struct a64 *a, struct address at, int target, int bytes) {
  struct uop *u = target >= V0 ? a64_add_vector(a, LOAD(1), bytes == 16, target, at.base, at.index)
                               : a64_add(a, LOAD(0), target, at.base, at.index);
  take_bytes(a, u, READS, bytes);
  return u;
}

static struct uop *store(struct a64 *a, struct address at, int source, int bytes) {
  struct uop *u = 0;
  for (int start = a->bytes; a->bytes < start + bytes;) {
    u = a64_add(a, STORE, NONE, at.base, at.index);
    u->in[2] = (uint8_t)source;
    u->register_offset = (uint8_t)start;
    u->register_bytes = (uint8_t)bytes;
    take_bytes(a, u, WRITES, bytes < 8 ? bytes : 8);
  }
  return u;
}

/* The access starts at base + offset. With `writes_back`, the base then moves by `change`. */
static void addressed(struct a64 *a, int base, int32_t offset, bool writes_back, int32_t change) {
  if (writes_back)
    a64_add(a, INTEGER, base, base, NONE);
  if (base == SP) {
    a->sp_relative = true;
    a->sp_offset = offset;
    a->sp_effect = writes_back ? SP_MOVED : SP_KEPT;
    a->sp_change = change;
  }
}

static void one_register(struct a64 *a, uint32_t w) {
  bool vector = bit(w, 26), indexed = !bit(w, 24) && bit(w, 21);
  unsigned opcode = bits(w, 23, 22), mode = bits(w, 11, 10);
  int bytes = vector && opcode >= 2 ? 16 : 1 << bits(w, 31, 30), t = vector ? v(w, 0) : x(w, 0);
  struct address at = {x_or_sp(w, 5), indexed ? x(w, 16) : NONE};
  if (indexed && mode != 2) /* the atomics of later processors */
    return;
  if (!vector && bytes == 8 && opcode == 2) /* prfm */
    a64_add(a, LOAD(0), NONE, at.base, at.index);
  else if (vector ? opcode & 1 : opcode)
    load(a, at, t, bytes);
  else
    store(a, at, t, bytes);
  int32_t offset = signed_bits(w, 20, 12);
  if (bit(w, 24))
    addressed(a, at.base, (int32_t)bits(w, 21, 10) * bytes, false, 0);
  else if (!indexed)
    addressed(a, at.base, mode == 1 ? 0 : offset, mode & 1, offset);
}

static void pair(struct a64 *a, uint32_t w) {
  bool vector = bit(w, 26), loads = bit(w, 22);
  int bytes = vector ? 4 << bits(w, 31, 30) : 4 << bit(w, 31);
  int first = vector ? v(w, 0) : x(w, 0), second = vector ? v(w, 10) : x(w, 10);
  struct address at = {x_or_sp(w, 5), NONE};
  if (loads && bytes == 16) {
    load(a, at, first, bytes);
    load(a, at, second, bytes);
  } else if (loads) {
    struct uop *u = load(a, at, first, 2 * bytes);
    u->out[1] = (uint8_t)second;
    u->halves = 2 * vector;
    u->slots = 1;
  } else if (bytes == 4) {
    store(a, at, first, 2 * bytes)->in[3] = (uint8_t)second;
  } else {
    store(a, at, first, bytes);
    store(a, at, second, bytes);
  }
  int32_t offset = signed_bits(w, 21, 15) * bytes;
  addressed(a, at.base, bits(w, 24, 23) == 1 ? 0 : offset, bit(w, 23), offset);
}

static void literal(struct a64 *a, uint32_t w) {
  struct address at = {NONE, NONE};
  if (bit(w, 26))
    load(a, at, v(w, 0), 4 << bits(w, 31, 30));
  else if (bits(w, 31, 30) == 3) /* prfm */
    a64_add(a, LOAD(0), NONE, NONE, NONE);
  else
    load(a, at, x(w, 0), 4 << bit(w, 30));
}

/* The C library's locks, timed as plain accesses. */
static void exclusive(struct a64 *a, uint32_t w) {
  struct address at = {x_or_sp(w, 5), NONE};
  if (bit(w, 22))
    load(a, at, x(w, 0), 1 << bits(w, 31, 30));
  else
    store(a, at, x(w, 0), 1 << bits(w, 31, 30))->out[0] = (uint8_t)x(w, 16);
  a->guessed = true;
}

/* ld1 to ld4 and st1 to st4: of whole registers, of one lane, or replicating. */
static void structures(struct a64 *a, uint32_t w) {
  static const uint8_t whole_registers[16] = {4, 0, 4, 0, 3, 0, 3, 1, 2, 0, 2};
  bool q = bit(w, 30), loads = bit(w, 22), single = bit(w, 24);
  unsigned opcode = bits(w, 15, 12), scale = opcode >> 2;
  bool lane = single && scale < 3, shuffles = single || !(opcode & 2);
  int count = single ? 1 + (int)(opcode & 2) + bit(w, 21) : whole_registers[opcode];
  int bytes =
      !single ? 8 << q : 1 << (!lane ? bits(w, 11, 10) : scale + (scale == 2 && bit(w, 10)));
  struct address at = {x_or_sp(w, 5), NONE};
  for (int i = 0; i < count; i++) {
    int t = v(w + (uint32_t)i, 0), moved = shuffles ? TEMPORARY + i : t;
    if (!loads && shuffles)
      a64_add_vector(a, VECTOR, bytes == 16, moved, t, NONE);
    (loads ? load : store)(a, at, moved, bytes);
  }
  for (int i = 0; loads && shuffles && i < count; i++) {
    int t = v(w + (uint32_t)i, 0);
    struct uop *u = a64_add_vector(a, VECTOR, q || lane, t, NONE, NONE);
    for (int k = 0; k < count; k++)
      u->in[k] = (uint8_t)(TEMPORARY + k);
    /* The other lanes are kept. */
    u->in[4] = (uint8_t)(lane ? t : NONE);
  }
  addressed(a, at.base, 0, bit(w, 23), a->bytes);
  if (bit(w, 23) && x(w, 16)) {
    a->uops[a->count - 1].in[1] = (uint8_t)x(w, 16);
    a->sp_effect = at.base == SP ? SP_LOST : SP_KEPT;
  }
}

void a64_memory(struct a64 *a, uint32_t w) {
  unsigned group = bits(w, 29, 28);
  if (group == 3)
    one_register(a, w);
  else if (group == 2)
    pair(a, w);
  else if (group == 1 && !bit(w, 24))
    literal(a, w);
  else if (group == 0 && bit(w, 26))
    structures(a, w);
  else if (group == 0 && !bit(w, 21))
    exclusive(a, w);
}
