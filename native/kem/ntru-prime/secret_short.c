/* f in Short, as the specification has it. */
#include "encode.h"
#include "sample.h"
#include "secret.h"

void sample_secret(poly *f, uint8_t encoded[F_BYTES]) {
  sample_short(f);
  encode_small(encoded, f);
}

void secretmul(poly *a, const uint8_t encoded[F_BYTES]) {
  poly f;
  decode_small(&f, encoded);
  modqmul(a, &f);
}
