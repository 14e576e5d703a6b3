#include "mod3.h"

#define PLANES 2
#include "divsteps.h"

int invert_mod3(int8_t *out, const int8_t *a) {
  return divsteps(out, a);
}
