"""ACC21's multipliers that stay modulo q, in 16 bits: the two mixed radices and Toom-4."""
