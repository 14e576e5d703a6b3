/* Reading a little-endian string of bits. With constant arguments this is a few shifts. */
INLINED uint32_t bits_at(const uint8_t *in, unsigned at, unsigned width) {
  uint32_t value = in[at / 8] >> at % 8;
  WHOLLY_UNROLLED
  for (unsigned have = 8 - at % 8; have < width; have += 8)
    value |= (uint32_t)in[(at + have) / 8] << have;
  return value & ((UINT32_C(1) << width) - 1);
}
