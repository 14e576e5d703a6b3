#define PLANES 1
#include "steps.S"
