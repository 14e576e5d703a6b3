#include "mod2.h"

#define PLANES 1
#include "divsteps.h"

int invert_mod2(int8_t *out, const int8_t *a) {
  return divsteps(out, a);
}
