/* In steps.S. */
#if PLANES == 1
#define invert_steps invert_steps_mod2
#else
#define invert_steps invert_steps_mod3
#endif
int invert_steps(state *s);
