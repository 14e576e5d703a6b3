/* Neon and floating-point instructions. A scalar form is timed as the 64-bit vector one. */
#include "a64.h"

struct fields {
  struct a64 *a;
  bool scalar, q, u;
  int d, n, m;
};

static struct uop *plain(struct fields f, struct timing timing) {
  return a64_add_vector(f.a, timing, f.q, f.d, f.n, f.m);
}

static void accumulating(struct fields f, struct timing timing) {
  plain(f, timing)->accumulator = (uint8_t)f.d;
}

/* It keeps a part of its destination. */
static void merging(struct fields f, struct timing timing) {
  plain(f, timing)->in[2] = (uint8_t)f.d;
}

/* Either form writes 64 bits, and the upper one keeps the lower half. */
static void narrowing(struct fields f, struct timing timing) {
  a64_add_vector(f.a, timing, false, f.d, f.n, f.m)->in[2] = (uint8_t)(f.q ? f.d : NONE);
}

static struct fields widened(struct fields f) {
  f.q = !f.scalar;
  return f;
}

static struct fields unary(struct fields f) {
  f.m = NONE;
  return f;
}

static void float_division(struct fields f) {
  plain(f, FLOAT_DIVIDE);
  f.a->divides = true;
}

static void three_same(struct fields f, unsigned opcode, unsigned size) {
  if (opcode == 0x03 && f.u && size) /* bsl, bit, bif */
    merging(f, VECTOR);
  else if (opcode >> 2 == 2) /* sshl and its kin */
    plain(f, SHIFT_BY_REGISTER(f.q));
  else if (opcode == 0x0F) /* saba */
    accumulating(f, ACCUMULATE);
  else if (opcode == 0x12) /* mla, mls */
    accumulating(f, VECTOR_MULTIPLY(f.q));
  else if (opcode == 0x13 || opcode == 0x16) /* mul, pmul, sqdmulh, sqrdmulh */
    plain(f, VECTOR_MULTIPLY(f.q));
  else if (opcode == 0x19) /* fmla, fmls */
    accumulating(f, FLOAT_FUSED);
  else if (opcode == 0x1F && f.u)
    float_division(f);
  else
    plain(f, opcode < 0x18 ? VECTOR : FLOAT);
}

static void three_different(struct fields f, unsigned opcode) {
  struct timing product = opcode & 1 ? DOUBLING_LONG_MULTIPLY : LONG_MULTIPLY;
  if (opcode == 4 || opcode == 6) /* addhn, subhn */
    narrowing(f, VECTOR);
  else if (opcode == 5) /* sabal */
    accumulating(widened(f), ACCUMULATE);
  else if (opcode < 8) /* saddl, saddw, ssubl, ssubw, sabdl */
    plain(widened(f), VECTOR);
  else if (opcode < 12) /* smlal, sqdmlal, smlsl, sqdmlsl */
    accumulating(widened(f), product);
  else /* smull, sqdmull, pmull */
    plain(widened(f), product);
}

static void two_registers(struct fields f, unsigned opcode) {
  if (opcode == 0x03) /* suqadd */
    merging(f, VECTOR);
  else if (opcode == 0x06) /* sadalp */
    accumulating(f, ACCUMULATE);
  else if (opcode < 0x10)
    plain(f, opcode < 0x0C ? VECTOR : FLOAT);
  else if (opcode == 0x12 || opcode == 0x14) /* xtn; sqxtun, sqxtn, uqxtn */
    narrowing(f, opcode == 0x12 && !f.u ? VECTOR : ROUNDING_SHIFT);
  else if (opcode == 0x13) /* shll */
    plain(widened(f), SHIFT);
  else if (opcode == 0x16) /* fcvtn */
    narrowing(f, FLOAT_CONVERT);
  else if (opcode == 0x1F && f.u) /* fsqrt */
    float_division(f);
  else
    plain(opcode == 0x17 ? widened(f) : f, FLOAT_CONVERT);
}

static void shift_by_immediate(struct fields f, unsigned opcode) {
  if (opcode == 0x02 || opcode == 0x06) /* ssra, srsra */
    accumulating(f, ACCUMULATE);
  else if (opcode == 0x08 || (opcode == 0x0A && f.u)) /* sri, sli */
    merging(f, SHIFT_BY_REGISTER(f.q));
  else if (opcode < 0x10) /* sshr, shl; srshr, sqshl */
    plain(f, opcode == 0x00 || opcode == 0x0A ? SHIFT : ROUNDING_SHIFT);
  else if (opcode < 0x14) /* shrn; rshrn and the saturating ones */
    narrowing(f, opcode == 0x10 && !f.u ? SHIFT : ROUNDING_SHIFT);
  else if (opcode == 0x14) /* sshll, sxtl */
    plain(widened(f), SHIFT);
  else
    plain(f, FLOAT_CONVERT);
}

static void by_lane(struct fields f, unsigned opcode, unsigned size) {
  struct timing product = opcode & 1 ? DOUBLING_LONG_MULTIPLY : LONG_MULTIPLY;
  f.m = size == 1 ? V0 + (f.m - V0) % 16 : f.m;
  if (opcode == 0 || opcode == 4) /* mla, mls */
    accumulating(f, VECTOR_MULTIPLY(f.q));
  else if (opcode == 1 || opcode == 5) /* fmla, fmls */
    accumulating(f, FLOAT_FUSED);
  else if (opcode < 8) /* smlal, sqdmlal, smlsl, sqdmlsl */
    accumulating(widened(f), product);
  else if (opcode == 10 || opcode == 11) /* smull, sqdmull */
    plain(widened(f), product);
  else /* fmul; mul, sqdmulh, sqrdmulh */
    plain(f, opcode == 9 ? FLOAT : VECTOR_MULTIPLY(f.q));
}

static struct fields from_integer(struct fields f, uint32_t w) {
  a64_add_vector(f.a, TRANSFER, false, TEMPORARY, x(w, 5), NONE);
  f.n = TEMPORARY;
  return f;
}

static void copy(struct fields f, uint32_t w) {
  unsigned opcode = bits(w, 14, 11);
  if (f.u) /* ins of a lane */
    merging(f, VECTOR);
  else if (opcode <= 1) /* dup */
    plain(opcode ? from_integer(f, w) : f, VECTOR);
  else if (opcode == 3) /* ins */
    merging(from_integer(f, w), VECTOR);
  else /* smov, umov */
    a64_add(f.a, TRANSFER, x(w, 0), f.n, NONE);
}

/* tbl and tbx: a chain with a link for each table register, and one more for 128 bits. */
static void table(struct fields f, uint32_t w) {
  int registers = 1 + (int)bits(w, 14, 13), links = registers + f.q;
  for (int i = 0; i < links; i++) {
    int source = i < registers ? V0 + (f.n - V0 + i) % 32 : NONE;
    struct uop *u = a64_add_vector(f.a, VECTOR, f.q, i + 1 < links ? TEMPORARY : f.d, source, f.m);
    u->in[2] = (uint8_t)(i ? TEMPORARY : bit(w, 12) ? f.d : NONE);
  }
}

static void float_and_integer(struct fields f, uint32_t w) {
  unsigned opcode = bits(w, 18, 16);
  if (opcode == 6) { /* fmov */
    a64_add(f.a, TRANSFER, x(w, 0), f.n, NONE);
  } else if (opcode == 7) { /* fmov, to the lower half or the upper */
    a64_add_vector(f.a, TRANSFER, false, f.d, x(w, 5), bit(w, 19) ? f.d : NONE);
  } else if (opcode >> 1 == 1) { /* scvtf */
    plain(from_integer(f, w), FLOAT_CONVERT);
  } else { /* fcvtzs and its kin */
    a64_add_vector(f.a, FLOAT_CONVERT, false, TEMPORARY, f.n, NONE);
    a64_add(f.a, TRANSFER, x(w, 0), TEMPORARY, NONE);
  }
}

static void floating_point(struct fields f, uint32_t w) {
  unsigned low = bits(w, 15, 10), opcode = bits(w, 20, 15);
  if (bit(w, 24)) /* fmadd */
    plain(f, FLOAT_FUSED)->accumulator = (uint8_t)v(w, 10);
  else if (!bit(w, 21) || !low)
    float_and_integer(unary(f), w);
  else if (low % 4 == 1) /* fccmp */
    a64_add(f.a, FLOAT, FLAGS, f.n, f.m)->in[2] = FLAGS;
  else if (low == 6) /* fdiv */
    float_division(f);
  else if (low % 4) /* fadd, fmul and their kin; fcsel */
    plain(f, FLOAT)->in[2] = low % 4 == 3 ? FLAGS : NONE;
  else if (low & 4) /* fmov of a constant */
    a64_add_vector(f.a, VECTOR, false, f.d, NONE, NONE);
  else if (low & 8) /* fcmp */
    a64_add(f.a, FLOAT, FLAGS, f.n, bit(w, 3) ? NONE : f.m);
  else if (opcode == 3) /* fsqrt */
    float_division(unary(f));
  else /* fmov, fabs, fneg; fcvt, frint */
    plain(unary(f), opcode < 3 ? VECTOR : FLOAT_CONVERT);
}

void a64_vector(struct a64 *a, uint32_t w) {
  bool scalar = bit(w, 28);
  struct fields f = {a, scalar, !scalar && bit(w, 30), bit(w, 29), v(w, 0), v(w, 5), v(w, 16)};
  unsigned size = bits(w, 23, 22), low = bits(w, 11, 10), opcode = bits(w, 15, 12);
  if (scalar && !bit(w, 30)) {
    floating_point(f, w);
  } else if (bit(w, 31)) { /* the hashes of later processors */
  } else if (bit(w, 24)) {
    if (!bit(w, 10))
      by_lane(f, opcode, size);
    else if (bits(w, 22, 19))
      shift_by_immediate(unary(f), bits(w, 15, 11));
    else /* movi; orr and bic of a constant */
      a64_add_vector(a, VECTOR, f.q, f.d, opcode & 1 && opcode < 12 ? f.d : NONE, NONE);
  } else if (bit(w, 21)) {
    if (bit(w, 10))
      three_same(f, bits(w, 15, 11), size);
    else if (low == 0)
      three_different(f, opcode);
    else if (bits(w, 20, 17) == 0)
      two_registers(unary(f), bits(w, 16, 12));
    else if (bits(w, 20, 17) == 8) /* addv and its kin; addp of two lanes. The rest is AES, SHA. */
      a64_add_vector(a, scalar ? VECTOR : ACROSS_LANES, false, f.d, f.n, NONE);
  } else if (!bit(w, 15)) {
    if (bit(w, 10))
      copy(unary(f), w);
    else if (!scalar && (f.u || low)) /* ext; trn, zip, uzp */
      plain(f, VECTOR);
    else if (!scalar)
      table(f, w);
  }
}
